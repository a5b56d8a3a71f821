"""The methods paragraph. It is read off the results that are handed over, so it names only what was used."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from core import VERSION
from core.analysis.study import Study
from core.citing import Comparing, Method, Reference
from core.document import Section
from core.inference.estimate import SIGNIFICANCE, Estimate
from core.report.procedure import dependence, steps
from core.results.in_full import figures_in
from core.results.sheet import Part
from core.wording import joined, lowered, quoted

# Of the later methods that serve more figures than this, the busiest is given last, for "the other figures".
MOST_LISTED = 5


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
    """Each method, with the labels of the figures that it served."""

    labels: dict[Method, dict[str, None]] = field(default_factory=dict)

    def add(self, method: Method, label: str) -> None:
        self.labels.setdefault(Method(method.text, method.references, method.after), {})[lowered(_inline(label))] = None

    def __str__(self) -> str:
        busy = [method for method, labels in list(self.labels.items())[1:] if len(labels) > MOST_LISTED]
        last = max(busy, key=lambda method: len(self.labels[method]), default=None)
        parts = [f"for {joined(labels)} by {method}" for method, labels in self.labels.items() if method != last]
        parts += [f"for the other figures by {last}"] if last else []
        return "; ".join(parts[:-1]) + "; and " * (len(parts) > 1) + parts[-1]


def _own_sentences(study: Study, with_inference: bool) -> list[Method]:
    return [*steps(study), *(dependence(study) if with_inference else ())]


def methods_paragraph(
    study: Study, sections: Iterable[Section], others: Sequence[tuple[str, Study]] = ()
) -> MethodsParagraph:
    """`others` are the titles and studies of added views. What they did otherwise is told under their titles."""
    intervals, tests, further = _Uses(), _Uses(), list[Method]()
    for section in sections:
        for figure in (figure for sheet in section.sheets for figure in figures_in(sheet)):
            found = figure.result
            if isinstance(found, Estimate) and found.interval and found.method and figure.part is not Part.VALUE:
                intervals.add(found.method, figure.metric.label)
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
