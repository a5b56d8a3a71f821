"""Whether a model's prediction intervals hold as many actual values as they are meant to."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial

import numpy as np

from core.analysis.study import Study
from core.arrays import Mask
from core.evaluation.regression import Regression
from core.metrics.metric import Effort, Estimate, Result
from core.metrics.misses import interval_coverage, interval_width
from core.results.figures import full_text, value_text
from core.results.note import Note
from core.results.plain import Json, plain_figures
from core.results.results import Results
from core.results.rows.row_sets import RowSet
from core.results.sheet import Figure, Number, Part, Sheet
from core.roles.roles import Interval
from core.wording import capitalised, counted, percent, quoted

# Coverage is about right within this share of the rows that are meant to fall outside, and this many points at most.
NEAR_SHARE, NEAR_AT_MOST = 0.25, 0.05
MOST_ROWS_COUNTED = 100_000


class Holds(StrEnum):
    TOO_FEW = "holds too few"
    MORE = "holds more than stated"
    ABOUT_RIGHT = "about right"
    UNCLEAR = "too few rows to tell"
    NOT_TESTED = "not tested"
    NO_LEVEL = "no level is stated"


def verdict_on(found: Result, level: float | None) -> Holds:
    """Each verdict needs the whole 95% interval on its side, so a small file gets none and a huge one no quibble."""
    if level is None:
        return Holds.NO_LEVEL
    if not (isinstance(found, Estimate) and found.interval):
        return Holds.NOT_TESTED
    (low, high), near = found.interval, min(NEAR_SHARE * (1 - level), NEAR_AT_MOST)
    if level - near <= low and high <= level + near:
        return Holds.ABOUT_RIGHT
    return Holds.TOO_FEW if high < level else Holds.MORE if low > level else Holds.UNCLEAR


def coverage_meaning(found: Estimate, interval: Interval) -> str:
    if interval.level is None:
        return "No level is stated, so it isn't known how many actual values the interval should hold."
    level, verdict = percent(interval.level, 4), verdict_on(found, interval.level)
    return {
        Holds.TOO_FEW: f"The {level} interval holds too few of the actual values.",
        Holds.MORE: f"The {level} interval holds more of the actual values than it states.",
        Holds.ABOUT_RIGHT: f"The {level} interval holds about as many actual values as it should.",
        Holds.UNCLEAR: f"That is consistent with the stated {level}, as far as these rows show.",
    }.get(verdict, f"It should be {level}.")


@dataclass(frozen=True, eq=False)
class Coverage:
    """For the first interval of `evaluation`."""

    evaluation: Regression
    effort: Effort

    @property
    def interval(self) -> Interval:
        return self.evaluation.columns.intervals[0]

    @property
    def held(self) -> Result:
        return interval_coverage.overall(self.evaluation, self.effort)

    @property
    def width(self) -> Result:
        return interval_width.overall(self.evaluation, self.effort)

    @property
    def verdict(self) -> Holds:
        return verdict_on(self.held, self.interval.level)

    def outside(self) -> tuple[float, float] | tuple[None, None]:
        """The shares of actual values below the interval, and above it."""
        evaluation = self.evaluation
        if not (rows := evaluation.judged & evaluation.has_ends()).any():
            return None, None
        below, weights = (evaluation.actual < evaluation.ends[0][0])[rows], evaluation.weights_of(rows)
        above = ~below & ~evaluation.covered()[rows]
        return float(np.average(below, weights=weights)), float(np.average(above, weights=weights))

    def text(self) -> str:
        held, level = self.held, self.interval.level
        if not isinstance(held, Estimate):
            return f"The {self.interval.title} can't be judged: {held.reason}."
        ending = {
            Holds.TOO_FEW: ", which is too few",
            Holds.MORE: ", which is more than it states",
            Holds.ABOUT_RIGHT: ", which is about right",
            Holds.UNCLEAR: f", which is consistent with {percent(level or 0, 4)} as far as these rows show",
            Holds.NO_LEVEL: ". Its names give no level to hold that against (--interval-level)",
        }.get(self.verdict, "")
        return f"The {self.interval.title} holds {full_text(interval_coverage, held)} of the actual values{ending}."

    def short_text(self) -> str:
        return f"Holds {value_text(interval_coverage, self.held)} of the actual values"

    def plain(self) -> Json:
        below, above = self.outside()
        figures = plain_figures({interval_coverage: self.held, interval_width: self.width})
        return {"verdict": self.verdict.value, "below": below, "above": above, "metrics": figures}


def coverages(evaluation: Regression, effort: Effort) -> list[Coverage]:
    return [Coverage(one, effort) for one in evaluation.by_interval()]


def coverage_sheet(evaluation: Regression, effort: Effort) -> Sheet:
    """A column for each level."""
    share, found = partial(percent, decimals=1), coverages(evaluation, effort)
    found.sort(key=lambda one: one.interval.level or 0)
    columns = (
        (
            Figure(interval_coverage, one.held),
            "Not clearly off" if one.verdict is Holds.UNCLEAR else capitalised(one.verdict.value),
            *(Number(side, share) for side in one.outside()),
            Figure(interval_width, one.width, Part.VALUE),
        )
        for one in found
    )
    labels = (interval_coverage.label, "Verdict", "Actual below", "Actual above", interval_width.label)
    levels = (percent(one.interval.level, 4) if one.interval.level else "Not stated" for one in found)
    rows = tuple(zip(labels, *columns, strict=True))
    return Sheet(("Level", *levels), rows, title=f"Prediction intervals of {quoted(evaluation.name)}")


def has_intervals(study: Study) -> bool:
    return study.has_outcomes and bool(study.model.columns.intervals)


def intervals_sheet(results: Results) -> Sheet:
    return coverage_sheet(results.study.model.regression, results.effort)


def coverage_notes(evaluation: Regression) -> list[Note]:
    if not (evaluation.ends and evaluation.size):
        return []
    interval, (lower, upper), judged = evaluation.columns.intervals[0], evaluation.ends[0], evaluation.judged
    low, high, notes = quoted(interval.lower), quoted(interval.upper), []
    if lacking := int(np.count_nonzero(judged & ~evaluation.has_ends())):
        text = f"The figures of the {interval.title} leave out {counted(lacking)} with no number in {low} or {high}."
        notes.append(Note(text, shown=True))
    if crossed := int(np.count_nonzero(judged & (lower > upper))):
        text = f"In {counted(crossed)}, {low} is above {high}. Such an interval holds nothing, and has no width."
        notes.append(Note(text, shown=True))
    return notes


@dataclass(frozen=True)
class _Missed(RowSet):
    """A set may stay on show when the focus moves to a model that has no such limits. It is then empty."""

    def count(self, study: Study) -> int | None:
        return (
            int(np.count_nonzero(np.asarray(self.mask(study)))) if study.table.row_count <= MOST_ROWS_COUNTED else None
        )


@dataclass(frozen=True)
class OutsideInterval(_Missed):
    def label(self, study: Study) -> str:
        return "Outside the interval"

    def mask(self, study: Study) -> Mask:
        evaluation = study.model.regression
        return evaluation.judged & (evaluation.has_ends() & ~evaluation.covered() if evaluation.ends else False)


@dataclass(frozen=True)
class BeyondTolerance(_Missed):
    def label(self, study: Study) -> str:
        return "Beyond the tolerance"

    def mask(self, study: Study) -> Mask:
        evaluation = study.model.regression
        return evaluation.judged & (~evaluation.tolerated() if evaluation.tolerance else False)
