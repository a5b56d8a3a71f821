"""Metrics for predicted amounts that go by each row's miss: its rank, and whether it stays within some limits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from core.arrays import Amount, Floats, Mask
from core.evaluation.regression import Regression
from core.evaluation.rule import Rule
from core.inference.means import Means, Shape, difference_of
from core.inference.sampling import sampling_of
from core.inference.shares import median_estimate, median_of, median_test, share_of
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined, Unit
from core.roles.roles import Task

NO_ENDS = Undefined("no row has both ends of the prediction interval")


@dataclass(frozen=True, kw_only=True, eq=False)
class MedianMetric(Metric):
    """The median of what `compute` gives for each judged row."""

    task: ClassVar[Task] = Task.REGRESSION

    unit: Unit = Unit.AMOUNT
    better: Better = Better.LOWER
    bounds: tuple[float, float] = (0, np.inf)
    undefined: str = "the values are too large"

    def _measure(self, evaluation: Regression, with_interval: bool) -> Result:
        if not with_interval:
            return Estimate(median_of(evaluation, self.compute(evaluation)))
        return median_estimate(evaluation, self.compute(evaluation), sampling_of(evaluation))

    def paired(self, baseline: Regression, model: Regression, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        return median_test((baseline, model), (self.compute(baseline), self.compute(model)))


def _ratio(means: Amount) -> Amount:
    return means[0] / means[1]


@dataclass(frozen=True, kw_only=True, eq=False)
class RowMeanMetric(Metric):
    """`compute` gives a value for every row, and the rows that have one. Marks make a share, and amounts a mean."""

    task: ClassVar[Task] = Task.REGRESSION

    unit: Unit = Unit.SHARE
    undefined: str = "some intervals have no end"
    requires: Callable[[Regression], str | None]

    def applies_to(self, evaluation: Any) -> bool:
        return not self.requires(evaluation)

    def _rows(self, evaluation: Regression) -> tuple[Amount, Mask]:
        (values, known), judged = self.compute(evaluation), evaluation.judged
        return values[judged], known[judged]

    def _means(self, evaluation: Regression) -> Means:
        values, known = self._rows(evaluation)
        return Means([np.where(known, values, 0.0), known * 1.0], evaluation)

    def _measure(self, evaluation: Regression, with_interval: bool) -> Result:
        if lack := self.requires(evaluation):
            return Undefined(lack)
        values, known = self._rows(evaluation)
        if not known.any():
            return NO_ENDS
        if with_interval and self.unit is Unit.SHARE:
            return share_of(evaluation, values, known)
        with np.errstate(all="ignore"):
            value = float(np.average(values[known], weights=evaluation.weights_of(evaluation.judged)[known]))
        if not (with_interval and np.isfinite(value)):
            return Estimate(value)
        found = self._means(evaluation).estimate(_ratio, value, Shape(self.bounds, long_tail=1))
        return replace(found, standard_error=None)

    def paired(self, baseline: Regression, model: Regression, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        return self._means(model).against(self._means(baseline)).test(difference_of(_ratio, _ratio), difference)


def _lacks_tolerance(evaluation: Regression) -> str | None:
    return None if evaluation.tolerance else "no tolerance is set"


def _lacks_interval(evaluation: Regression) -> str | None:
    return None if evaluation.ends else "the model has no prediction interval"


@MedianMetric.define(label="Median absolute error", formula="median |actual − predicted|")
def median_absolute_error(evaluation: Regression) -> Floats:
    """Half the predictions are off by no more than this. A few huge misses can't move it."""
    actual, predicted, _ = evaluation.pairs()
    with np.errstate(over="ignore"):
        return np.abs(actual - predicted)


@RowMeanMetric.define(
    label="Within tolerance", formula="share with |actual − predicted| ≤ tolerance", requires=_lacks_tolerance
)
def within_tolerance(evaluation: Regression) -> tuple[Mask, Mask]:
    """The share of predictions that are close enough to the actual value."""
    return evaluation.tolerated(), evaluation.judged


@RowMeanMetric.define(
    label="Interval coverage",
    formula="share with lower ≤ actual ≤ upper",
    better=Better.NEITHER,
    requires=_lacks_interval,
)
def interval_coverage(evaluation: Regression) -> tuple[Mask, Mask]:
    """The share of actual values that the prediction interval holds. It should be near the interval's level."""
    return evaluation.covered(), evaluation.has_ends()


@RowMeanMetric.define(
    label="Interval width",
    formula="mean (upper − lower)",
    unit=Unit.AMOUNT,
    better=Better.NEITHER,
    bounds=(0, np.inf),
    requires=_lacks_interval,
)
def interval_width(evaluation: Regression) -> tuple[Floats, Mask]:
    """How wide the prediction interval is on average. Narrower is better only if it still holds its level."""
    lower, upper = evaluation.ends[0]
    with np.errstate(all="ignore"):
        return np.maximum(upper - lower, 0), evaluation.has_ends()
