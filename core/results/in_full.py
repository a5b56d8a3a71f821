"""A sheet as it leaves the window, with what the window says around it: counts, reasons, cutoffs and rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.analysis.study import Study
from core.decisions.model import Model
from core.evaluation.cutoff_text import rule_text
from core.evaluation.scope import filter_text
from core.metrics.metric import Estimate
from core.results.figures import caveat, fraction_text
from core.results.notes import rows_used
from core.results.sheet import Entry, Figure, Part, Sheet
from core.results.verdicts import positive_in_words
from core.wording import joined, percent, quoted, shortened

COUNT = "Count"
MOST_NAMED = 6


def figures_in(sheet: Sheet) -> Iterator[Figure]:
    return (entry for row in sheet.entries for entry in row if isinstance(entry, Figure))


def _count(entry: Entry) -> str:
    return fraction_text(entry.result) if isinstance(entry, Figure) and entry.part is Part.VALUE else ""


def _in_full(entry: Entry) -> Entry:
    if not isinstance(entry, Figure):
        return entry
    return replace(entry, precise=True, part=Part.WITH_COUNT if entry.part is Part.BOTH else entry.part)


def in_full(sheet: Sheet) -> Sheet:
    """With one more digit, and with counts such as 48/77: beside an interval, or else in a column of their own."""
    columns: list[Sequence[Entry]] = []
    for header, *entries in zip(sheet.headers, *sheet.entries, strict=True):
        columns.append((header, *map(_in_full, entries)))
        if any(counts := list(map(_count, entries))):
            columns.append((COUNT, *counts))
    headers, *rows = zip(*columns, strict=True)
    return replace(sheet, headers=tuple(map(str, headers)), entries=tuple(rows))


def footnotes(sheet: Sheet) -> list[str]:
    """What the brackets hold, and why any figure or interval is missing. On screen, tooltips say that."""
    paired = [one.result for one in figures_in(sheet) if one.part in (Part.BOTH, Part.WITH_COUNT)]
    held = {
        "the count behind a share": any(map(fraction_text, paired)),
        "the 95% interval": any(isinstance(one, Estimate) and one.interval for one in paired),
    }
    notes = [f"In brackets: {text}."] if (text := ", and ".join(part for part in held if held[part])) else []
    places: dict[str, dict[str, None]] = {}
    for row in sheet.entries:
        figures = [entry for entry in row if isinstance(entry, Figure)]
        if not any(one.part is Part.INTERVAL_OR_REASON for one in figures):
            for reason in filter(None, (caveat(one.result) for one in figures)):
                places.setdefault(reason, {})[shortened(str(row[0]))] = None
    return notes + [f"{reason[:-1]} ({joined(rows, MOST_NAMED)})." for reason, rows in places.items()]


def rule_of(model: Model) -> str:
    return rule_text(model.rule, model.binary) if model.decision else ""


def setting(study: Study, every_model: bool = False) -> str:
    """The models with their cutoffs, the classes and the rows."""
    models = study.models if every_model else [study.model]
    names = [quoted(one.name) + (f" (positive when {rule})" if (rule := rule_of(one)) else "") for one in models]
    text, scenario = f"Model{'s' * (len(models) > 1)} {joined(names)}", study.analysis.scenario
    if study.binary:
        text += f", for {positive_in_words(study.roles)} against {quoted(study.binary.negative)}"
        text += f" at {percent(scenario.prevalence, 4)} prevalence" if scenario.prevalence else ""
    elif study.roles.actual:
        text += f", for {quoted(study.roles.actual)}"
    text += f". {rows_used(study)}"
    text += f", where {joined(map(filter_text, scenario.where))}" if scenario.where else ""
    text += f", without those where {filter_text(scenario.tune_on)}" if scenario.tune_on else ""
    return text + (f", weighted by {quoted(study.roles.weight)}." if study.roles.weight else ".")
