"""What a validator asks of segments: do the predicted rates hold, who is flagged how often, and how folds vary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.comparison.segments import Breakdown
from core.comparison.unpaired import freedom_of
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.groups import MISSING
from core.evaluation.regression import Regression
from core.evaluation.rule import AS_PREDICTED
from core.inference.estimate import SIGNIFICANCE
from core.inference.holm import corrected
from core.inference.resampling import ratio_interval
from core.inference.unpaired import binomial_test
from core.metrics.counts import flagged_share
from core.metrics.metric import Effort, Estimate, Result, Undefined
from core.metrics.rates import actual_rate, predicted_rate

# A smaller group's share is too much down to luck to be the one that the others are held to.
FEWEST_ROWS_TO_LEAD = 30


@dataclass(frozen=True)
class BackTest:
    """`gap` is the actual rate less the predicted one, with its own p-value."""

    gap: Result
    p_value_holm: float | None

    @property
    def p_value(self) -> float | None:
        return self.gap.p_value if isinstance(self.gap, Estimate) else None

    @property
    def fails(self) -> bool:
        return self.p_value_holm is not None and self.p_value_holm < SIGNIFICANCE

    @property
    def verdict(self) -> str:
        """On the predicted rate."""
        if isinstance(self.gap, Undefined) or self.p_value is None:
            return "not tested"
        return "within chance" if not self.fails else "too low" if self.gap.value > 0 else "too high"


def _gap(evaluation: Evaluation) -> Result:
    def test() -> Result:
        assert isinstance(evaluation, Binary)
        actual = actual_rate.measure(evaluation, AS_PREDICTED, Effort.FULL)
        predicted = predicted_rate.measure(evaluation, AS_PREDICTED, Effort.NONE)
        if isinstance(actual, Undefined) or isinstance(predicted, Undefined):
            return actual if isinstance(actual, Undefined) else predicted
        p_value = binomial_test(actual, predicted.value, freedom_of(evaluation, True)) if actual.interval else None
        return Estimate(actual.value - predicted.value, p_value=p_value, no_interval=actual.no_interval)

    return evaluation.remembered("back-test", test)


def back_tests(evaluations: Sequence[Evaluation]) -> list[BackTest]:
    """The exact binomial test of each one's positives against its mean probability."""
    gaps = list(map(_gap, evaluations))
    return list(map(BackTest, gaps, corrected(gaps)))


def _complement(share: Result) -> Result:
    if isinstance(share, Undefined):
        return share
    low, high = (None if end is None else 1 - end for end in (share.high, share.low))
    return Estimate(1 - share.value, low, high, no_interval=share.no_interval)


def _ratio(share: Result, highest: Estimate) -> Result:
    if isinstance(share, Undefined):
        return share
    if not highest.value:
        return Undefined("the share is 0 in every group")
    if share is highest or not (share.interval and highest.interval):
        return Estimate(share.value / highest.value, no_interval=share.no_interval or highest.no_interval)
    above, below = np.array([share.value, *share.interval]), np.array([highest.value, *highest.interval])
    low, high = ratio_interval(tuple(above), tuple(below))
    return Estimate(share.value / highest.value, float(low), float(high))


@dataclass(frozen=True)
class Impact:
    """Each segment's share, as a ratio to that of the segment at the place `highest`."""

    ratios: list[Result]
    highest: int | None


def impact(breakdown: Breakdown, effort: Effort, flagged: bool) -> Impact:
    """Of the share that is `flagged`, or that is not. Either may be the one that people hope to be in."""
    shares = breakdown.results(flagged_share, effort)
    shares = shares if flagged else list(map(_complement, shares))
    parts = breakdown.segments.parts
    known = {place: one for place, one in enumerate(shares) if isinstance(one, Estimate)}
    if not known:
        return Impact(shares, None)

    def can_lead(place: int) -> bool:
        evaluation = breakdown.parts[place]
        rows = breakdown.counts[place].every_row.total if evaluation.counted else parts[place].predicted
        return bool(rows >= FEWEST_ROWS_TO_LEAD and parts[place].value != MISSING)

    highest = max(known, key=lambda place: (can_lead(place), known[place].value))
    return Impact([_ratio(one, known[highest]) for one in shares], highest)


@dataclass(frozen=True)
class FoldSpread:
    mean: float
    standard_deviation: float
    folds: int


def across_folds(breakdown: Breakdown, results: Sequence[Result]) -> FoldSpread | None:
    """Over the folds in which the figure is defined."""
    pairs = zip(breakdown.segments.parts, results, strict=True)
    values = [one.value for part, one in pairs if isinstance(one, Estimate) and part.value != MISSING]
    if not breakdown.segments.are_folds or len(values) < 2:
        return None
    return FoldSpread(float(np.mean(values)), float(np.std(values, ddof=1)), len(values))


def volumes(breakdown: Breakdown) -> list[float]:
    """For amounts: the total of the actual values in each segment, over the rows that are judged."""

    def total(part: Evaluation) -> float:
        assert isinstance(part, Regression)
        return float(part.weights_of(part.judged) @ part.actual[part.judged])

    return breakdown.segments.remembered("volumes", lambda: list(map(total, breakdown.parts)))
