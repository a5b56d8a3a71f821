"""Rows cut into periods along a time axis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.comparison.segments import Segment, parts_of
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.calendar import first_days, period_names, period_numbers
from core.evaluation.groups import PERIODS, GroupBy
from core.memo import once
from core.reading.column import Column
from core.reading.dates import days_of, holds_dates
from core.roles.periods import moments_of
from core.roles.roles import Task

MOST_PERIODS = 160
# The usual period is the shortest that leaves no more than so many, with enough rows in each for a steady figure.
MOST_USUAL_PERIODS, FEWEST_USUAL_PERIODS = 40, 4
ROWS_FOR_CLASSES, ROWS_FOR_AMOUNTS = 300, 30
STRETCHES = 20
# A slow decay shows best between the halves, and a recent one in the last rows.
CUTS = (0.5, 0.85)


@dataclass(frozen=True, eq=False)
class Timed:
    """Some models on the same rows, with the column that says when each row is from."""

    column: Column
    evaluations: Sequence[Evaluation]

    @property
    def rows(self) -> Ints:
        """Those that have a prediction."""
        first = self.evaluations[0]
        return np.flatnonzero(first.rows_where(first.truth >= UNKNOWN))


@dataclass(frozen=True, eq=False)
class Track:
    """One side's periods. `places` are their places among all the periods, and `sizes` their numbers of rows.

    `codes` has that place for each row of the table, or one past the last. `undated` rows are in no period.
    """

    parts: tuple[Segment, ...]
    places: Ints
    sizes: Floats
    codes: Ints
    undated: int

    @once
    def judged(self) -> Floats:
        """How many of each period's rows have an outcome."""
        return np.array([next(iter(part.evaluations.values())).size for part in self.parts])


@dataclass(frozen=True, eq=False)
class Timeline:
    """Periods run from `starts` to `ends`: in days since 1970 if they are `by` the calendar, and else by their order.

    `ways` are the other periods that would suit. `earlier` is the reference, if its rows are from other periods.
    """

    column: str
    by: GroupBy | None
    ways: tuple[GroupBy, ...]
    names: tuple[str, ...]
    starts: Floats
    ends: Floats
    own: Track
    earlier: Track | None

    @property
    def middles(self) -> Floats:
        return (self.starts + self.ends) / 2

    @property
    def unit(self) -> str:
        return self.by.value if self.by else "period"


def _times(column: Column, as_days: bool) -> Floats:
    if not as_days:
        return moments_of(column)
    days = days_of(column)
    return np.where(np.isnat(days), np.nan, days.astype(np.int64))


def _numbers(days: Floats, by: GroupBy) -> Ints:
    return period_numbers(days.astype(np.int64).astype("datetime64[D]"), by)


def _ways(days: Floats) -> dict[GroupBy, int]:
    """How many periods each way gives. Dates that all start a month are months, and not days."""
    numbers = [np.unique(_numbers(days, by)) for by in PERIODS]
    found = {
        by: len(own)
        for by, own, longer in zip(PERIODS, numbers, [*map(len, numbers[1:]), 0], strict=True)
        if 1 < len(own) <= MOST_PERIODS and (len(own) > longer or np.diff(own).min() == 1)
    }
    return found or {GroupBy.YEAR if len(days) > 1 else GroupBy.DAY: 1}


def _usual(ways: dict[GroupBy, int], own_days: Floats, evaluation: Evaluation, rows: int) -> GroupBy:
    needed = ROWS_FOR_AMOUNTS if evaluation.task is Task.REGRESSION else ROWS_FOR_CLASSES
    own = {by: len(np.unique(_numbers(own_days, by))) for by in ways}
    several = [by for by in ways if own[by] >= FEWEST_USUAL_PERIODS] or [next(iter(ways))]
    steady = (by for by in several if ways[by] <= MOST_USUAL_PERIODS and (evaluation.size or rows) >= needed * own[by])
    return next(steady, several[-1])


def _span_name(first: str, last: str) -> str:
    """Either may itself be a span."""
    return " to ".join(dict.fromkeys((first.partition(" to ")[0], last.rpartition(" to ")[2])))


def _stretches(sides: Sequence[Timed], times: Sequence[Floats], distinct: Floats) -> tuple[Floats, list[str]]:
    """For times that are no dates: where each period starts, and its name. Many times are taken several at once."""
    step = 1 if len(distinct) <= MOST_PERIODS else -(-len(distinct) // STRETCHES)
    firsts = np.arange(0, len(distinct), step)

    def spelled(place: int) -> str:
        found = ((side, np.flatnonzero(own == distinct[place])[:1]) for side, own in zip(sides, times, strict=True))
        return next(str(side.column.text(row)[0].as_py()).strip() for side, row in found if len(row))

    ends = ((first, min(first + step, len(distinct)) - 1) for first in firsts.tolist())
    return distinct[firsts], [_span_name(spelled(first), spelled(last)) for first, last in ends]


def _track(side: Timed, times: Floats, starts: Floats, names: Sequence[str]) -> Track:
    rows, first = side.rows, side.evaluations[0]
    dated = rows[np.isfinite(times[rows])]
    codes = np.full(len(times), len(names), np.int16)
    codes[dated] = np.searchsorted(starts, times[dated], side="right") - 1
    counts = first.weights[dated] if first.counted and first.weights is not None else None
    sizes = np.bincount(codes[dated], counts, len(names)) * 1.0
    places = np.flatnonzero(sizes)
    return Track(parts_of(side.evaluations, names, codes), places, sizes[places], codes, len(rows) - len(dated))


def timeline_of(current: Timed, reference: Timed | None, by: GroupBy | None) -> Timeline:
    """A period that would give too many gives way to the usual one."""
    is_dated = holds_dates(current.column)
    sides = [current, *([reference] if reference and holds_dates(reference.column) == is_dated else [])]
    times = [_times(side.column, is_dated) for side in sides]
    seen = [np.unique(own[side.rows]) for side, own in zip(sides, times, strict=True)]
    seen = [own[np.isfinite(own)] for own in seen]
    # A reference from the same stretch of time would be drawn on top of the rows in use.
    if len(seen) > 1 and not (all(map(len, seen)) and (seen[1][-1] <= seen[0][0] or seen[0][-1] <= seen[1][0])):
        sides, times, seen = sides[:1], times[:1], seen[:1]
    distinct, ways = np.unique(np.concatenate(seen)), {}
    if is_dated:
        ways = _ways(distinct)
        if not (by and len(np.unique(_numbers(distinct, by))) <= MOST_PERIODS):
            by = _usual(ways, seen[0], current.evaluations[0], len(current.rows))
        numbers = np.unique(_numbers(distinct, by))
        starts, ends = (first_days(numbers + after, by).astype(np.int64) * 1.0 for after in (0, 1))
        lowest, names = starts, period_names(numbers, by)
    else:
        by, (lowest, names) = None, _stretches(sides, times, distinct)
        starts, ends = (np.arange(len(names)) + half for half in (-0.5, 0.5))
    own, *earlier = (_track(side, own, lowest, names) for side, own in zip(sides, times, strict=True))
    return Timeline(
        current.column.name,
        by,
        tuple(one for one in PERIODS if one in ways or one is by),
        tuple(names),
        starts,
        ends,
        own,
        next(iter(earlier), None),
    )


def before_and_after(line: Timeline, evaluation: Evaluation) -> list[tuple[Segment, ...]]:
    """The earlier and the later periods: cut about halfway through the rows with outcomes, and again near their end."""
    track, found = line.own, []
    sizes = track.judged if evaluation.size else track.sizes
    places, totals = track.places[sizes > 0], np.cumsum(sizes[sizes > 0])
    cuts = {int(np.argmin(np.abs(totals[:-1] - totals[-1] * share))) + 1 for share in CUTS if len(places) > 1}
    for cut in sorted(cuts):
        names = [_span_name(line.names[own[0]], line.names[own[-1]]) for own in (places[:cut], places[cut:])]
        codes = (track.codes >= places[cut]).view(np.int8) + (track.codes == len(line.names))
        found.append(parts_of([evaluation], names, codes))
    return found
