"""What a capacity comes to: the places that it uses, and what more would bring."""

import math
from functools import partial

import numpy as np

from core.evaluation.base import UNKNOWN
from core.evaluation.binary import Binary
from core.evaluation.groups import GroupBy
from core.evaluation.places import NO_LINE, Queue
from core.evaluation.rule import Band, Rule, Top
from core.metrics import counts
from core.metrics.metric import Effort
from core.results.figures import caveat
from core.results.note import Note
from core.results.plain import Json, plain_number
from core.results.rules.money import value_of
from core.results.rules.zones import Batch
from core.results.sheet import Entry, Number, Sheet
from core.wording import amount, counted, joined, money, number, quoted

# One more place is a few rows, and so mostly luck. The next so many of the capacity show what to expect of it.
NEXT_SHARE = 0.2
FEWEST_NEXT_ROWS = 20
NOTABLE_VOLUME = 0.02


def _queue(evaluation: Binary) -> Queue:
    assert evaluation.queue
    return evaluation.queue


def _more(rule: Top, places: int) -> Top:
    return Top(rule.top + places, rule.per, rule.time)


def _each(rule: Top) -> str:
    return f" a {rule.per}" if rule.per else ""


def _gain(wider: Rule, narrower: Rule, evaluation: Binary) -> float:
    return value_of(wider, evaluation) - value_of(narrower, evaluation)


def _periods(evaluation: Binary) -> int:
    """How many days, weeks or months have a row in use."""

    def count() -> int:
        lines = _queue(evaluation).lines
        codes = lines.codes[(evaluation.truth >= UNKNOWN) & (lines.codes != NO_LINE)]
        return len({lines.names[code] for code in np.flatnonzero(np.bincount(codes))})

    return evaluation.remembered("periods in line", count)


def volume_text(rule: Top, now: Binary, then: Binary) -> str:
    """Empty unless the same places were shared among clearly more or fewer rows than in the reference."""

    def volume(evaluation: Binary) -> float:
        lines = _queue(evaluation).lines
        rows = lines.needs[(evaluation.truth >= UNKNOWN) & (lines.codes != NO_LINE)].sum()
        return float(rows) / max(_periods(evaluation) if rule.per else 1, 1)

    after, before = (one.remembered("rows in line", partial(volume, one)) for one in (now, then))
    if not before or abs(change := after / before - 1) < NOTABLE_VOLUME:
        return ""
    first, second = (number(one, 3) for one in (before, after))
    return (
        f"The volume {'rose' if change > 0 else 'fell'} from {first} to {second} rows{_each(rule)} ({change:+.0%}), "
        f"while the places stayed at {rule.top:,}."
    )


def all_periods(rule: Top, evaluation: Binary) -> str:
    """Empty unless figures are totals of several periods."""
    periods = _periods(evaluation) if rule.per else 1
    return f" over all {periods:,} {rule.per}s" if periods > 1 else ""


def unused_text(rule: Top, evaluation: Binary) -> str:
    """Empty unless rows were waiting for places that they could not have."""
    if not (unused := _queue(evaluation).unused(rule.top)):
        return ""
    stay = "stays" if unused == 1 else "stay"
    text = f"{counted(unused, 'place')} {stay} unused in all, as rows with the same score go in or stay out together."
    has_amounts = any(isinstance(payoff, np.ndarray) for payoff in evaluation.payoffs or ())
    return text + " Ranking by expected value tells them apart." * (has_amounts and not evaluation.columns.is_gain)


def elsewhere_text(rule: Top, evaluation: Binary) -> str:
    """Empty unless some flagged rows are out of view."""
    taken, here = _queue(evaluation).taken(rule.top), rule.counts(evaluation).flagged
    if here >= taken:
        return ""
    return (
        f"The top is picked in the whole file, where {counted(taken)} get a place. The rows in use hold {amount(here)}."
    )


def _following(rule: Top, evaluation: Binary) -> int:
    lines = max(1, int(np.count_nonzero(_queue(evaluation).lines.sizes)))
    return max(2, math.ceil(NEXT_SHARE * rule.top), math.ceil(FEWEST_NEXT_ROWS / lines))


def _telling_step(rule: Top, evaluation: Binary) -> int:
    """The fewest more places whose yield is not mostly luck: one, if there are many periods to have it in."""
    has_many = rule.per and _periods(evaluation) >= FEWEST_NEXT_ROWS
    return 1 if has_many else _following(rule, evaluation)


def more_places_text(rule: Top, evaluation: Binary) -> str:
    if (untied := _queue(evaluation).next_place(rule.top) - rule.top) == math.inf:
        return f"More places{_each(rule)} would change nothing, as no row is left waiting."
    step = max(int(untied), _telling_step(rule, evaluation))
    found = Band(wider := _more(rule, step), rule).counts(evaluation)
    parts = [f"flag {counted(found.flagged, 'more row')}"]
    if evaluation.size:
        parts.append(f"catch {amount(found.tp) if found.tp else 'no'} more {quoted(evaluation.positive)}")
    if evaluation.size and evaluation.payoffs and math.isfinite(gain := _gain(wider, rule, evaluation)):
        parts.append(f"{'lose' if gain < 0 else 'earn'} {counts.value.spell(abs(gain))}")
    subject = "One more place" if step == 1 else f"Another {step:,} places"
    return f"{subject}{_each(rule)} would {joined(parts)}{all_periods(rule, evaluation)}."


def capacity_cautions(rule: Top, evaluation: Binary) -> list[str]:
    return list(filter(None, (elsewhere_text(rule, evaluation), unused_text(rule, evaluation))))


def capacity_verdicts(rule: Top, evaluation: Binary) -> list[str]:
    return [*capacity_cautions(rule, evaluation), more_places_text(rule, evaluation)]


def capacity_sheet(rule: Top, evaluation: Binary, effort: Effort) -> Sheet:
    """The rows that get a place, and those that just miss one."""
    steps = {f"Top {rule.top:,}": (rule, _more(rule, -rule.top))}
    for places in (_telling_step(rule, evaluation), _following(rule, evaluation)):
        name = f"Places {rule.top + 1:,} to {rule.top + places:,}" if places > 1 else f"Place {rule.top + 1:,}"
        steps[name] = _more(rule, places), rule
    judged, rows, tips = bool(evaluation.size), list[tuple[Entry, ...]](), []
    gains = {name: _gain(*rules, evaluation) for name, rules in steps.items() if judged and evaluation.payoffs}
    spell = partial(money, cents=all(abs(gain) < 1000 for gain in gains.values()))
    for name, (wider, narrower) in steps.items():
        batch = Batch.of(Band(wider, narrower) if narrower.top else wider, evaluation, effort)
        rows.append((name, *batch.entries(evaluation), *([Number(gains[name], spell)] if gains else [])))
        tips.append(caveat(batch.share) * judged)
    headers = (f"Places{_each(rule)}", *Batch.headers(evaluation), *["Value"] * bool(gains))
    title = f"What the places bring for {quoted(evaluation.name)}{all_periods(rule, evaluation)}"
    return Sheet(headers, tuple(rows), tuple(tips), title)


def capacity_notes(evaluation: Binary) -> list[Note]:
    """These hold for any number of places."""
    lines, notes = _queue(evaluation).lines, []
    if lines.time:
        starts = ", and starts on Monday" * (lines.per is GroupBy.WEEK)
        covered = f"The rows in use cover {counted(_periods(evaluation), str(lines.per))}."
        notes.append(Note(f"Each row's {lines.per} comes from {quoted(lines.time)}{starts}. {covered}"))
    if lines.undated:
        have = "has" if lines.undated == 1 else "have"
        text = f"{counted(lines.undated)} {have} no date in {quoted(str(lines.time))}, and so can't get a place"
        notes.append(Note(f"{text} in any {lines.per}. Such rows count as not flagged.", urgent=True))
    if evaluation.prevalence:
        text = "The top is picked among the file's own rows. At another prevalence, the figures are for the same scores"
        notes.append(Note(f"{text}, which would fill another number of places.", urgent=True))
    return notes


def plain_capacity(rule: Top, evaluation: Binary, with_outcomes: bool) -> Json:
    found = Band(_more(rule, 1), rule).counts(evaluation)
    one_more: Json = {"rows": plain_number(found.flagged)}
    if with_outcomes:
        one_more["positives"] = plain_number(found.tp)
    if with_outcomes and evaluation.payoffs:
        one_more["value"] = plain_number(_gain(_more(rule, 1), rule, evaluation))
    unused = plain_number(_queue(evaluation).unused(rule.top))
    return {"top": rule.top, "per": rule.per, "unused_places": unused, "one_more_place": one_more}
