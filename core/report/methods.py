"""The methods paragraph. It is read off the results that are handed over, so it names only what was used."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from core import VERSION
from core.analysis.study import Study
from core.citing import Comparing, Method, Reference
from core.document import Section
from core.inference.estimate import SIGNIFICANCE, Estimate
from core.report.procedure import dependence, steps
from core.results.sheet import Figure, Part, Sheet
from core.wording import joined, lowered, quoted

# Of the later methods that serve more figures than this, the busiest is given last, for "the other figures".
MOST_LISTED = 7
_AS_BEFORE = ", treated in the same way"


@dataclass(frozen=True)
class MethodsParagraph:
    text: str
    references: tuple[str, ...]


def _inline(label: str) -> str:
    """In a list, "F1, macro" would read as two figures."""
    figure, _, kind = label.partition(", ")
    return f"{kind} {lowered(figure)}" if kind else label


@dataclass
class _Uses:
    """Each method, with the labels of the figures that it served, and where if another served them elsewhere."""

    labels: dict[Method, dict[str, str]] = field(default_factory=dict)

    def add(self, method: Method, label: str, place: str = "") -> None:
        own, label = Method(method.text, method.references, method.after), lowered(_inline(label))
        is_taken = any(label in labels for other, labels in self.labels.items() if other != own)
        self.labels.setdefault(own, {}).setdefault(label, place * is_taken)

    def _served(self, method: Method) -> str:
        by_place: dict[str, list[str]] = {}
        for label, place in self.labels[method].items():
            by_place.setdefault(place, []).append(label)
        return ", and for ".join(joined(own) + f" (in {quoted(at)})" * bool(at) for at, own in by_place.items())

    def __str__(self) -> str:
        busy = [method for method, labels in list(self.labels.items())[1:] if len(labels) > MOST_LISTED]
        last = max(busy, key=lambda method: len(self.labels[method]), default=None)
        parts, afters = [], set[str]()
        for method in sorted(self.labels, key=lambda one: one == last):
            figures = "the other figures" if method == last else self._served(method)
            is_again = method.after in afters and len(method.after) > len(_AS_BEFORE)
            parts.append(f"for {figures} by {replace(method, after=_AS_BEFORE) if is_again else method}")
            afters.add(method.after)
        return "; ".join(parts[:-1]) + "; and " * (len(parts) > 1) + parts[-1]


def _placed_figures(sheet: Sheet) -> Iterator[tuple[Figure, str]]:
    """Each with its column's header, if the row names the figure, and else with the table's title."""
    for row in sheet.entries:
        for header, entry in zip(sheet.headers, row, strict=True):
            if isinstance(entry, Figure):
                is_column = str(row[0]).startswith(entry.metric.label) and entry.part is Part.BOTH
                yield entry, header if is_column else sheet.title


def _own_sentences(study: Study, with_inference: bool) -> list[Method]:
    return [*steps(study), *(dependence(study) if with_inference else ())]


def methods_paragraph(
    study: Study, sections: Iterable[Section], others: Sequence[tuple[str, Study]] = ()
) -> MethodsParagraph:
    """`others` are the titles and studies of added views. What they did otherwise is told under their titles."""
    intervals, tests, further = _Uses(), _Uses(), list[Method]()
    for section in sections:
        for figure, place in (one for sheet in section.sheets for one in _placed_figures(sheet)):
            found = figure.result
            if isinstance(found, Estimate) and found.interval and found.method and figure.part is not Part.VALUE:
                intervals.add(found.method, figure.metric.label, place)
        for method in (*section.methods, *(method for sheet in section.sheets for method in sheet.methods)):
            if isinstance(method, Comparing):
                tests.add(method, method.figure)
            else:
                further.append(method)

    sentences = list(steps(study))
    if intervals.labels:
        sentences.append(Method(f"Two-sided 95% confidence intervals were obtained {intervals}"))
    if tests.labels:
        level = f"on the same rows, two-sided at the {SIGNIFICANCE:.0%} level"
        sentences.append(Method(f"Paired differences were tested {level}, {tests}"))
    if with_inference := bool(intervals.labels or tests.labels):
        sentences += dependence(study)
    sentences += dict.fromkeys(further)
    texts, used = [f"{one}." for one in sentences], [*sentences, *intervals.labels, *tests.labels]
    for title, own in others:
        if unlike := [one for one in _own_sentences(own, with_inference) if one not in sentences]:
            texts.append(f"For {quoted(title)}: {'; '.join(str(one)[0].lower() + str(one)[1:] for one in unlike)}.")
            used += unlike
    references: set[Reference] = {reference for method in used for reference in method.references}
    texts.append(f"The analysis was done in Sugarcube {VERSION}.")
    return MethodsParagraph(" ".join(texts), tuple(sorted(one.full for one in references)))
