"""What a capacity comes to: the places that it uses, and what one more would bring."""

import math

import numpy as np

from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import top_in_words
from core.evaluation.groups import GroupBy
from core.evaluation.places import Queue
from core.evaluation.rule import Band, Rule, Top
from core.metrics import counts
from core.metrics.metric import Effort
from core.results.figures import caveat
from core.results.note import Note
from core.results.plain import Json, plain_number
from core.results.sheet import Entry, Number, Sheet
from core.results.zones import Batch
from core.wording import amount, capitalised, counted, number, quoted

# One more place is a few rows, and so mostly luck. The next so many of the capacity show what to expect of it.
NEXT_SHARE = 0.2
FEWEST_NEXT_ROWS = 20


def _queue(evaluation: Binary) -> Queue:
    assert evaluation.queue
    return evaluation.queue


def _more(rule: Top, places: int) -> Top:
    return Top(rule.top + places, rule.per, rule.time)


def _each(rule: Top) -> str:
    return f" a {rule.per}" if rule.per else ""


def _gain(wider: Rule, narrower: Rule, evaluation: Binary) -> float:
    after, before = (one.counts(evaluation).at_prevalence(evaluation.prevalence) for one in (wider, narrower))
    return float(counts.value.of(after) - counts.value.of(before))


def unused_text(rule: Top, evaluation: Binary) -> str:
    """Empty unless rows were waiting for places that they could not have."""
    if not (unused := _queue(evaluation).unused(rule.top)):
        return ""
    where = f" over all the {rule.per}s" if rule.per else ""
    stay = "stays" if unused == 1 else "stay"
    return f"{counted(unused, 'place')} {stay} unused{where}, as rows with the same score go in or stay out together."


def elsewhere_text(rule: Top, evaluation: Binary) -> str:
    """Empty unless some flagged rows are out of view."""
    taken, here = _queue(evaluation).taken(rule.top), rule.counts(evaluation).flagged
    if here >= taken:
        return ""
    return (
        f"The top is picked in the whole file, where {counted(taken)} get a place. The rows in use hold {amount(here)}."
    )


def one_more_text(rule: Top, evaluation: Binary) -> str:
    queue, subject = _queue(evaluation), f"One more place{_each(rule)}"
    if (step := queue.next_place(rule.top) - rule.top) == math.inf:
        return f"{subject} would change nothing, as no row is left waiting."
    wider = _more(rule, int(step))
    found = Band(wider, rule).counts(evaluation)
    if step > 1:
        subject = f"{subject} would change nothing, as the next rows tie. {amount(step)} more"
    parts = [f"flag {counted(found.flagged, 'more row')}"]
    if evaluation.size:
        parts.append(f"catch {amount(found.tp) if found.tp else 'no'} more {quoted(evaluation.positive)}")
    if evaluation.size and evaluation.payoffs and math.isfinite(gain := _gain(wider, rule, evaluation)):
        parts.append(f"{'lose' if gain < 0 else 'earn'} {counts.value.spell(abs(gain))}")
    return f"{subject} would {', '.join(parts[:-1])}{' and ' * (len(parts) > 1)}{parts[-1]}."


def _following(rule: Top, evaluation: Binary) -> int:
    lines = max(1, int(np.count_nonzero(_queue(evaluation).lines.sizes)))
    return max(2, math.ceil(NEXT_SHARE * rule.top), math.ceil(FEWEST_NEXT_ROWS / lines))


def on_average_text(rule: Top, evaluation: Binary) -> str:
    places = _following(rule, evaluation)
    wider = _more(rule, places)
    found = Band(wider, rule).counts(evaluation)
    if not found.tp + found.fp:
        return ""
    text = f"Over the next {places:,} places{_each(rule)}, each catches {number(found.tp / places, 2)}"
    if evaluation.payoffs and math.isfinite(gain := _gain(wider, rule, evaluation) / places):
        text += f" and {'loses' if gain < 0 else 'earns'} {counts.value.spell(abs(gain))}"
    return f"{text} on average. That is a safer guide, as one place is mostly luck."


def capacity_verdicts(rule: Top, evaluation: Binary) -> list[str]:
    more = f"{one_more_text(rule, evaluation)} {on_average_text(rule, evaluation)}".strip()
    return list(filter(None, (elsewhere_text(rule, evaluation), unused_text(rule, evaluation), more)))


def capacity_sheet(rule: Top, evaluation: Binary, effort: Effort) -> Sheet:
    """The rows that get a place, and those that just miss one."""
    following = _following(rule, evaluation)
    steps = {
        capitalised(top_in_words(rule)): (rule, _more(rule, -rule.top)),
        f"One more{_each(rule)}": (_more(rule, 1), rule),
        f"{following:,} more{_each(rule)}": (_more(rule, following), rule),
    }
    judged, rows, tips = bool(evaluation.size), list[tuple[Entry, ...]](), []
    is_paid = judged and bool(evaluation.payoffs)
    for name, (wider, narrower) in steps.items():
        batch = Batch.of(Band(wider, narrower) if narrower.top else wider, evaluation, effort)
        gain = [Number(_gain(wider, narrower, evaluation), counts.value.spell)] if is_paid else []
        rows.append((name, *batch.entries(evaluation), *gain))
        tips.append(caveat(batch.share) * judged)
    headers = ("Places", *Batch.headers(evaluation), *["Value"] * is_paid)
    return Sheet(headers, tuple(rows), tuple(tips), f"What the places bring for {quoted(evaluation.name)}")


def capacity_notes(evaluation: Binary) -> list[Note]:
    """These hold for any number of places."""
    lines, notes = _queue(evaluation).lines, []
    if lines.time:
        starts = ", and starts on Monday" * (lines.per is GroupBy.WEEK)
        notes.append(Note(f"Each row's {lines.per} comes from {quoted(lines.time)}{starts}."))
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
