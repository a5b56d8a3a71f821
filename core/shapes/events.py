"""Outcomes from a file that lists only the events, as a file of chargebacks does."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats, Mask
from core.problems import InputError, Question, Topic
from core.reading.cells import spelled
from core.reading.column import NO_ROW, Column
from core.reading.dates import holds_dates
from core.reading.join import join_outcomes, key_codes
from core.reading.keys import key_columns, their_key
from core.reading.labels import label_key
from core.reading.table import Table, near_the_ends, unique_names
from core.roles.class_names import answer_in, opposite_of
from core.roles.evidence import lies_in_unit_range
from core.roles.names import Says, name_of
from core.roles.tracking import correlation
from core.shapes.layout import Shaped
from core.wording import counted, quoted

# In place of a class: the rows that the file does not list have no outcome yet.
UNKNOWN = "unknown"
_MOST_RANKED, _CLEAR_Z = 200_000, 2.5


def _has_one_class(column: Column) -> bool:
    return column.variety == 1 and len(column.labels.names) == 1


def _likeliest_outcome(columns: list[Column]) -> Column:
    named = max(columns, key=lambda one: name_of(one.name).outcome)
    answers = (one for one in columns if one.variety <= 2 and any(map(answer_in, one.labels.names)))
    pairs = (one for one in columns if one.variety == 2)
    return named if name_of(named.name).outcome >= Says.LIKELY else next(answers, next(pairs, named))


def _scores_in(table: Table) -> list[Column]:
    """Empty unless every prediction is a number."""
    named = [one for one in near_the_ends(table) if name_of(one.name).prediction > 0]
    return named if all(one.is_numeric and one.variety > 2 for one in named) else []


def _tracks(scores: Floats, marks: Mask) -> bool:
    """Whether the marked rows rank apart from the others, by more than chance would have it."""
    known = np.flatnonzero(~np.isnan(scores))
    known = known[:: len(known) // _MOST_RANKED + 1]
    ranks = np.unique(scores[known], return_inverse=True)[1]
    return abs(correlation(ranks.astype(float), marks[known].astype(float)).z) > _CLEAR_Z


def _only_describes(column: Column, outcomes: Table, table: Table, key: str) -> bool:
    """Whether a column says what kind of event each was, as a reason or an amount does, and not whether it happened."""
    if not (scores := _scores_in(table)):
        return False
    if column.variety > 2:
        is_one_probability = sum(map(lies_in_unit_range, scores)) == 1
        return is_one_probability or (not column.is_numeric and len(scores) < column.variety)
    # "Returned" beside "Didn't" says whether it happened, and "not received" is a reason.
    classes = [name_of(label) for label in column.labels.names if answer_in(label) is None]
    if any((one.is_negated and len(one.words) == 1) or one.words == name_of(column.name).words for one in classes):
        return False
    ours, theirs = key_codes(*key_columns(table, outcomes, key))
    is_listed = np.isin(ours, theirs) & (ours != NO_ROW)
    is_first_class = np.isin(ours, theirs[column.labels.codes == 0])
    if any(_tracks(one.numbers[is_listed], is_first_class[is_listed]) for one in scores):
        return False
    # Yes and no may be a poor model's outcomes, unless it is being listed that the model predicts.
    are_answers = any(answer_in(label) is not None for label in column.labels.names)
    return not are_answers or any(_tracks(one.numbers, is_listed) for one in scores)


def outcome_in(outcomes: Table, table: Table, key: str, actual: str | None, unmatched: str | None) -> Column | None:
    """None if what happened to a case of `table` is that it is listed."""
    if picked := actual and (outcomes.find(actual) or outcomes.find(actual.removesuffix(" (outcomes)"))):
        return picked
    key_column = their_key(table, outcomes, key)
    undated = [one for one in near_the_ends(outcomes) if one is not key_column and not holds_dates(one)]
    if actual == listed_name(outcomes) or not undated:
        return None
    likely = _likeliest_outcome(undated)
    if name_of(likely.name).outcome >= Says.LIKELY or likely.variety < 2 or table.find(likely.name):
        return likely
    if unmatched == UNKNOWN or (unmatched and likely.variety == 2 and likely.labels.code_of(unmatched) is not None):
        return likely
    is_short = outcomes.row_count * 2 < table.row_count or unmatched is not None
    return None if is_short and _only_describes(likely, outcomes, table, key) else likely


def listed_name(outcomes: Table) -> str:
    """The same for every file, so that next month's has it too."""
    return unique_names(["Listed as an event"], outcomes.names)[0]


def _as_events(outcomes: Table, unmatched: str | None) -> Table:
    event = (unmatched and answer_in(unmatched) is False and opposite_of(unmatched)) or "yes"
    cells = pa.chunked_array([pa.repeat(event, outcomes.row_count)])
    return outcomes.with_columns([Column(listed_name(outcomes), cells)])


def _once_each(outcomes: Table, key: Column) -> Table:
    """A case may have the same event twice."""
    (codes,) = key_codes(key)
    rows = np.sort(np.unique(codes, return_index=True)[1])
    if len(rows) == np.count_nonzero(codes != NO_ROW) + (NO_ROW in codes):
        return outcomes
    note = f"{counted(outcomes.row_count - len(rows))} with the key of an earlier one counted only once."
    return replace(outcomes, columns=tuple(one.at(rows) for one in outcomes.columns), notes=(*outcomes.notes, note))


def likely_unmatched(outcome: Column | None) -> list[str]:
    """What rows that are not listed could be, the likeliest first."""
    classes = outcome.labels.names if outcome and outcome.variety <= 50 else ()
    if outcome and len(classes) != 1:
        return [*classes, *["0" if outcome.is_numeric else "none"] * (not {"0", "none"} & set(classes))]
    return [(opposite_of(classes[0]) or f"not {classes[0]}") if classes else "no"]


def with_outcomes(shaped: Shaped, outcomes: Table, key: str, outcome: Column | None, unmatched: str | None) -> Shaped:
    """`outcome` is as `outcome_in` gives it, and `unmatched` that of the rows whose keys the file does not list."""
    table = shaped.table
    options = [*likely_unmatched(outcome), UNKNOWN]
    is_a_list = outcome is None
    if outcome is None:
        outcomes = _as_events(outcomes, unmatched)
        outcome = outcomes.columns[-1]
    only_events = _has_one_class(outcome)
    keys = key_columns(table, outcomes, key)
    joined = join_outcomes(table, _once_each(outcomes, keys[1]) if only_events else outcomes, key)
    if is_a_list:
        joined = replace(joined, joined=joined.joined[-1:])
    shaped = replace(shaped, table=joined)
    if unmatched == UNKNOWN or not (unmatched or only_events):
        return shaped
    ours, theirs = key_codes(*keys)
    is_unlisted = ~np.isin(ours, theirs) & (ours != NO_ROW)
    if not (count := int(is_unlisted.sum())):
        return shaped
    if unmatched is None:
        what = "the events" if is_a_list else f"rows where {quoted(outcome.name)} is {quoted(outcome.labels.names[0])}"
        text = f"{outcomes.path.name} lists only {what}. What happened in the other {counted(count)}?"
        return shaped.asking(Question(Topic.UNMATCHED, text, options))
    if only_events and label_key(unmatched) == label_key(outcome.labels.names[0]):
        raise InputError(
            f"The rows that {outcomes.path.name} lists are all {quoted(unmatched)}, so the others need another class."
        )
    old = joined[dict(joined.joined)[outcome.name]]
    new = replace(old, cells=pc.if_else(pa.array(is_unlisted), unmatched, spelled(old.cells)))
    note = f"The {counted(count)} that {outcomes.path.name} does not list count as {quoted(unmatched)}."
    return shaped.with_columns((new if one is old else one for one in joined.columns), {}, note)
