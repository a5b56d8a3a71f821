"""What the metrics of means over rows share: how each is measured, and what it hands to inference."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from core.arrays import Amount
from core.evaluation.regression import Regression
from core.evaluation.rule import Rule
from core.inference.estimate import TOO_LARGE
from core.inference.means import Means, difference_of
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined, Unit
from core.roles.roles import ModelColumns, Task
from core.rounding import OF_MANY_STEPS, without_noise

MOST_ROWS_KEPT = 2_000_000
# Large values with small misses leave more noise than a long sum alone does.
_CANCELLED = 1e-9
# An interval is the root of a variance, and so is this wide where that is only noise.
_NO_SPREAD = 1e-7


class Moments(NamedTuple):
    """Means over the rows. `size` is the actual value without its sign.

    `y` and `p` are the actual and predicted values less their means, which keeps digits.
    """

    residual: Amount
    absolute: Amount
    squared: Amount
    relative: Amount
    size: Amount
    y: Amount
    p: Amount
    yy: Amount
    pp: Amount
    yp: Amount

    @property
    def actual_variance(self) -> Amount:
        return self.yy - self.y**2

    @property
    def predicted_variance(self) -> Amount:
        return self.pp - self.p**2


@dataclass(frozen=True)
class Summary:
    moments: Moments
    total_weight: float
    zeros: int
    cross: float


def _means(evaluation: Regression) -> Means:
    actual, predicted, weights = evaluation.pairs()
    with np.errstate(all="ignore"):
        residual = actual - predicted
        # Subtracting a value that occurs first makes a constant column exactly 0.
        y, p = (
            shifted - np.average(shifted, weights=weights) for shifted in (v - v.min() for v in (actual, predicted))
        )
        relative = np.abs(np.divide(residual, actual, out=np.zeros_like(actual), where=actual != 0))
        errors = (residual, np.abs(residual), residual**2, relative)
        return Means(Moments(*errors, np.abs(actual), y, p, y * y, p * p, y * p), evaluation)


def _kept_means(evaluation: Regression) -> Means:
    """The metrics share one set of features, unless those are too big to keep."""
    small = len(evaluation.truth) <= MOST_ROWS_KEPT
    return evaluation.remembered("means", lambda: _means(evaluation)) if small else _means(evaluation)


def _paired_means(baseline: Regression, model: Regression) -> Means:
    def both() -> Means:
        return _kept_means(model).against(_kept_means(baseline))

    return model.remembered(("paired", baseline.name), both) if len(model.truth) <= MOST_ROWS_KEPT // 10 else both()


def _summarise(evaluation: Regression) -> Summary:
    means = _kept_means(evaluation)
    features = Moments(*means.features)
    with np.errstate(all="ignore"):
        cross = 2 * float(np.sum(means.weights * features.residual * (features.y - features.residual)))
        zeros = int(np.count_nonzero(evaluation.judged & (evaluation.actual == 0)))
        moments, weight = Moments(*means.values), float(means.weights.sum())
        # Misses that cancel leave noise in both sums.
        moments = moments._replace(residual=without_noise(moments.residual, _CANCELLED * moments.absolute))
        cross = float(without_noise(cross, _CANCELLED * weight * np.sqrt(moments.squared) * np.sqrt(moments.yy)))
        return Summary(moments, weight, zeros, cross)


def summary_of(evaluation: Regression) -> Summary:
    return evaluation.remembered("summary", lambda: _summarise(evaluation))


@dataclass(frozen=True, kw_only=True, eq=False)
class MomentMetric(Metric):
    """A smooth function of `Moments`."""

    task: ClassVar[Task] = Task.REGRESSION

    unit: Unit = Unit.AMOUNT
    better: Better = Better.LOWER
    bounds: tuple[float, float] = (0, np.inf)
    undefined: str = TOO_LARGE
    long_tailed: bool = True
    requires: Callable[[Regression], str | None] = lambda evaluation: None

    def _formula(self, evaluation: Regression) -> Callable[[Amount], Amount]:
        return lambda means: self.compute(Moments(*means))

    def _on_examples(self) -> tuple[float, float]:
        actual, misses = np.arange(1.0, 21), np.resize([1.0, -2, 0.5], 20)
        good, poor = (
            Regression(
                columns=ModelColumns(""),
                truth=np.zeros(20, int),
                actual=actual,
                predicted=actual + size * misses,
                outcome="",
                predictors=1,
            )
            for size in (0.1, 20)
        )
        return float(self._formula(good)(_means(good).values)), float(self._formula(poor)(_means(poor).values))

    def _with_interval(self, evaluation: Regression, value: float) -> Estimate:
        return _kept_means(evaluation).estimate(self._formula(evaluation), value, self.shape(self.long_tailed))

    def _measure(self, evaluation: Regression, with_interval: bool) -> Result:
        if lack := self.requires(evaluation):
            return Undefined(lack)
        with np.errstate(all="ignore"):
            value = float(self._formula(evaluation)(summary_of(evaluation).moments))
        if not (with_interval and np.isfinite(value)):
            return Estimate(value)
        found = self._with_interval(evaluation, value)
        if self.unit is Unit.INDEX and found.interval and found.interval[1] - found.interval[0] < _NO_SPREAD:
            found = replace(found, low=value, high=value)
        return replace(found, standard_error=None)

    def paired(self, baseline: Regression, model: Regression, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        formula = difference_of(self._formula(baseline), self._formula(model))
        found = _paired_means(baseline, model).test(formula, difference)
        # A bias can be 0, and then says nothing of the size of the misses behind it.
        noise = _CANCELLED * float(summary_of(baseline).moments.absolute) if self.unit is Unit.AMOUNT else OF_MANY_STEPS
        return found.tidied(noise) if self.better is Better.NEITHER else found

    def skill(self, baseline: Regression, model: Regression, with_interval: bool) -> Result:
        """The share of the baseline's error that the model does away with. Its interval is that of the log ratio."""
        before, after = self.overall(baseline), self.overall(model)
        if isinstance(before, Undefined) or isinstance(after, Undefined):
            return before if isinstance(before, Undefined) else after
        if not before.value:
            return Undefined("the baseline makes no error")
        if not np.isfinite(ratio := after.value / before.value):
            return Undefined(self.undefined)
        if not (with_interval and ratio):
            return Estimate(1 - ratio, no_interval="the model makes no error" if with_interval else None)

        def logarithm(means: Amount) -> Amount:
            return np.log(np.maximum(self.compute(Moments(*means)), 1e-300))

        found = _paired_means(baseline, model).test(difference_of(logarithm, logarithm), float(np.log(ratio)))
        if found.interval is None:
            return Estimate(1 - ratio, no_interval=found.no_interval)
        high, low = (1 - np.exp(np.minimum(found.interval, 700))).tolist()
        return Estimate(1 - ratio, low, high, method=found.method)


@dataclass(frozen=True, kw_only=True, eq=False)
class SquareMetric(MomentMetric):
    """Its interval is the square of its root's, so that the two agree. That scale holds more often in heavy tails."""

    def _with_interval(self, evaluation: Regression, value: float) -> Estimate:
        square, shape = self._formula(evaluation), self.shape(self.long_tailed)
        root = _kept_means(evaluation).estimate(lambda means: np.sqrt(square(means)), value**0.5, shape)
        low, high = (end and end * end for end in (root.low, root.high))
        return replace(root, value=value, low=low, high=high)


@dataclass(frozen=True, kw_only=True, eq=False)
class AdjustedMetric(MomentMetric):
    def _formula(self, evaluation: Regression) -> Callable[[Amount], Amount]:
        return lambda means: self.compute(Moments(*means), evaluation.size, evaluation.predictors)


@dataclass(frozen=True, kw_only=True, eq=False)
class SumMetric(Metric):
    """A total over these very rows, which estimates nothing and so has no interval."""

    task: ClassVar[Task] = Task.REGRESSION

    unit: Unit = Unit.AMOUNT
    better: Better = Better.NEITHER
    undefined: str = TOO_LARGE

    def _measure(self, evaluation: Regression, with_interval: bool) -> Result:
        with np.errstate(all="ignore"):
            return Estimate(float(self.compute(summary_of(evaluation))))
