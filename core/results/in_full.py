"""A sheet as it leaves the window, with what the window says around it: counts, reasons, cutoffs and rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from core.analysis.study import Study
from core.decisions.model import Model
from core.evaluation.cutoff_text import review_edge, rule_text, shown_cutoff
from core.evaluation.rule import Zones
from core.evaluation.scope import filter_text
from core.metrics.metric import Estimate, Unit
from core.results.figures import caveat, fraction_text, positive_in_words, prevalence_remark
from core.results.left_out import rows_used
from core.results.rules.second_cutoff import REVIEWED_ARE_UNFLAGGED, has_review
from core.results.sheet import Entry, Figure, Number, Part, Sheet
from core.wording import joined, quoted, shortened, with_a_decimal

COUNT = "Count"
MOST_NAMED = 6


def figures_in(sheet: Sheet) -> Iterator[Figure]:
    return (entry for row in sheet.entries for entry in row if isinstance(entry, Figure))


def _counts(sheet: Sheet, place: int) -> list[str]:
    """Such as 48/77, for each row of a column. There are none if other columns already hold them all."""
    counts, are_new = [], False
    for row in sheet.entries:
        entry = row[place]
        has_value = isinstance(entry, Figure) and entry.part in (Part.VALUE, Part.BOTH)
        counts.append(fraction_text(entry.result) if isinstance(entry, Figure) and has_value else "")
        are_new |= not {"", *(str(one) for one in row if isinstance(one, Number))}.issuperset(counts[-1].split("/"))
    return [count * are_new for count in counts]


def _counted_columns(sheet: Sheet) -> list[int]:
    return [place for place in range(len(sheet.headers)) if any(_counts(sheet, place))]


def _column_with_counts(sheet: Sheet) -> int | None:
    """Counts get a column of their own if they are all of one column of bare values. Else they go in brackets."""
    places = _counted_columns(sheet)
    entries = (row[place] for row in sheet.entries for place in places)
    are_bare = not any(isinstance(one, Figure) and one.part is Part.BOTH for one in entries)
    return places[0] if len(places) == 1 and are_bare else None


def _spelled(entry: Entry, minus: str) -> str:
    """Every share has one decimal and every index three, so that those in a column look alike."""
    if isinstance(entry, str):
        return entry
    if isinstance(entry, Figure) and caveat(entry.result) and entry.part is Part.INTERVAL_OR_REASON:
        return str(entry)
    if isinstance(entry, Figure) and entry.metric.unit is not Unit.AMOUNT:
        is_share = entry.metric.unit is Unit.SHARE
        text = str(replace(entry, precise=is_share))
        text = with_a_decimal(text) if is_share else text
    else:
        text = str(entry)
    return re.sub(r"(?<!\w)-", minus, text)


def in_full(sheet: Sheet, minus: str = "-") -> Sheet:
    """As text, with counts such as 48/77. Excel reads only a hyphen as a minus, and Word breaks lines after one."""
    columns, apart = list[Sequence[str]](), _column_with_counts(sheet)
    for place, header in enumerate(sheet.headers):
        cells = zip((_spelled(row[place], minus) for row in sheet.entries), _counts(sheet, place), strict=True)
        if place == apart:
            columns += zip((header, COUNT), *cells, strict=True)
        else:
            columns.append((header, *(f"{text} [{count}]" if count else text for text, count in cells)))
    headers, *rows = zip(*columns, strict=True)
    return replace(sheet, headers=headers, entries=tuple(rows))


def footnotes(sheet: Sheet) -> list[str]:
    """What the brackets hold, and why any figure or interval is missing. On screen, tooltips say that."""
    paired = [one.result for one in figures_in(sheet) if one.part is Part.BOTH and isinstance(one.result, Estimate)]
    notes = ["Round brackets hold 95% intervals."] * any(one.interval for one in paired)
    if _column_with_counts(sheet) is None and _counted_columns(sheet):
        notes.append("Square brackets hold the counts.")
    notes += filter(None, [sheet.note])
    places: dict[str, dict[str, None]] = {}
    for row, tip in zip_longest(sheet.entries, sheet.tips, fillvalue=""):
        figures = [entry for entry in row if isinstance(entry, Figure)]
        if not any(one.part is Part.INTERVAL_OR_REASON for one in figures):
            told = [line for line in tip.splitlines() if re.search("Undefined: |No interval: ", line)]
            for reason in list(filter(None, (caveat(one.result) for one in figures))) or told:
                places.setdefault(reason, {})[shortened(str(row[0]))] = None
    return notes + [f"{reason[:-1]} ({joined(rows, MOST_NAMED)})." for reason, rows in places.items()]


def rule_of(model: Model) -> str:
    if isinstance(rule := model.rule, Zones):
        start = shown_cutoff(rule.review_from, model.binary)
        return f"{rule_text(rule, model.binary)}; {review_edge(model.binary)} {start}"
    return rule_text(rule, model.binary) if model.decision else ""


def with_its_rule(model: Model) -> str:
    return quoted(model.name) + (f" (positive when {rule})" if (rule := rule_of(model)) else "")


def rows_setting(study: Study) -> str:
    """The outcome, and the rows that were judged."""
    scenario, text = study.analysis.scenario, ""
    if study.binary:
        text = f"{positive_in_words(study.roles)} against {quoted(study.binary.negative)}"
        text += f"{prevalence_remark(scenario.prevalence)}. "
    elif study.roles.actual:
        text = f"The outcome is {quoted(study.roles.actual)}. "
    text += rows_used(study)
    text += f", where {joined(map(filter_text, scenario.where))}" if scenario.where else ""
    text += f", without those where {filter_text(scenario.tune_on)}" if scenario.tune_on else ""
    text += f", weighted by {quoted(study.roles.weight)}." if study.roles.weight else "."
    is_reviewed = study.has_outcomes and any(map(has_review, study.models))
    return text + f" {REVIEWED_ARE_UNFLAGGED}, unless they say otherwise." * is_reviewed


def setting(study: Study, every_model: bool = False) -> str:
    """The same, after the models with their cutoffs."""
    models = study.models if every_model else [study.model]
    return f"Model{'s' * (len(models) > 1)} {joined(map(with_its_rule, models))}. {rows_setting(study)}"
