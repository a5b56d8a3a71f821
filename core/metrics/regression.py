"""Metrics for predicted amounts. A residual is actual − predicted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from core.arrays import Amount
from core.evaluation.regression import Regression
from core.evaluation.rule import Rule
from core.inference.means import Means, difference_of
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined, Unit
from core.roles.roles import ModelColumns, Task
from core.rounding import without_noise
from core.wording import counted

CONSTANT = "the actual values are all the same"
MOST_ROWS_KEPT = 2_000_000
# Large values with small misses leave more noise than a long sum alone does.
_CANCELLED = 1e-9
# An interval is the root of a variance, and so is this wide where that is only noise.
_NO_SPREAD = 1e-7
_ANY = (-np.inf, np.inf)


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
class _Summary:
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


def _summarise(evaluation: Regression) -> _Summary:
    means = _kept_means(evaluation)
    features = Moments(*means.features)
    with np.errstate(all="ignore"):
        cross = 2 * float(np.sum(means.weights * features.residual * (features.y - features.residual)))
        zeros = int(np.count_nonzero(evaluation.judged & (evaluation.actual == 0)))
        moments, weight = Moments(*means.values), float(means.weights.sum())
        # Misses that cancel leave noise in both sums.
        moments = moments._replace(residual=without_noise(moments.residual, _CANCELLED * moments.absolute))
        cross = float(without_noise(cross, _CANCELLED * weight * np.sqrt(moments.squared) * np.sqrt(moments.yy)))
        return _Summary(moments, weight, zeros, cross)


def _summary(evaluation: Regression) -> _Summary:
    return evaluation.remembered("summary", lambda: _summarise(evaluation))


@dataclass(frozen=True, kw_only=True, eq=False)
class MomentMetric(Metric):
    """A smooth function of `Moments`."""

    task: ClassVar[Task] = Task.REGRESSION

    unit: Unit = Unit.AMOUNT
    better: Better = Better.LOWER
    bounds: tuple[float, float] = (0, np.inf)
    undefined: str = "the values are too large to square"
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

    def _measure(self, evaluation: Regression, with_interval: bool) -> Result:
        if lack := self.requires(evaluation):
            return Undefined(lack)
        with np.errstate(all="ignore"):
            value = float(self._formula(evaluation)(_summary(evaluation).moments))
        if not (with_interval and np.isfinite(value)):
            return Estimate(value)
        found = _kept_means(evaluation).estimate(self._formula(evaluation), value, self.shape(self.long_tailed))
        if self.unit is Unit.INDEX and found.interval and found.interval[1] - found.interval[0] < _NO_SPREAD:
            found = replace(found, low=value, high=value)
        return replace(found, standard_error=None)

    def paired(self, baseline: Regression, model: Regression, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        formula = difference_of(self._formula(baseline), self._formula(model))
        found = _paired_means(baseline, model).test(formula, difference)
        # A bias can be 0, and then says nothing of the size of the misses behind it.
        return found.tidied(_CANCELLED * float(_summary(baseline).moments.absolute)) if self is bias else found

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
class AdjustedMetric(MomentMetric):
    def _formula(self, evaluation: Regression) -> Callable[[Amount], Amount]:
        return lambda means: self.compute(Moments(*means), evaluation.size, evaluation.predictors)


@dataclass(frozen=True, kw_only=True, eq=False)
class SumMetric(Metric):
    """A total over these very rows, which estimates nothing and so has no interval."""

    task: ClassVar[Task] = Task.REGRESSION

    unit: Unit = Unit.AMOUNT
    better: Better = Better.NEITHER
    undefined: str = "the values are too large to square"

    def _measure(self, evaluation: Regression, with_interval: bool) -> Result:
        with np.errstate(all="ignore"):
            return Estimate(float(self.compute(_summary(evaluation))))


def _lacks_spread(evaluation: Regression) -> str | None:
    return None if _summary(evaluation).moments.yy else CONSTANT


def _lacks_predictors(evaluation: Regression) -> str | None:
    if evaluation.held_out:
        return "it is meant for the rows that the model was fitted on"
    if evaluation.predictors is None:
        return "the number of predictors is not set"
    if evaluation.size <= evaluation.predictors + 1:
        return f"{counted(evaluation.predictors, 'predictor')} need more than {counted(evaluation.predictors + 1)}"
    return _lacks_spread(evaluation)


def _has_zeros(evaluation: Regression) -> str | None:
    zeros = _summary(evaluation).zeros
    return f"the actual value is 0 in {counted(zeros)}" if zeros else None


def _lacks_size(evaluation: Regression) -> str | None:
    return None if _summary(evaluation).moments.size else "the actual values are all 0"


@MomentMetric.define(
    label="R²",
    formula="1 − SS residual / SS total",
    bounds=(-np.inf, 1),
    requires=_lacks_spread,
    unit=Unit.INDEX,
    better=Better.HIGHER,
)
def r2(m: Moments) -> Amount:
    """The share of the variation that the predictions account for. Below 0, guessing the mean does better."""
    return 1 - m.squared / m.actual_variance


@AdjustedMetric.define(
    label="Adjusted R²",
    formula="1 − (1 − R²)(n − 1) / (n − p − 1)",
    bounds=(-np.inf, 1),
    requires=_lacks_predictors,
    unit=Unit.INDEX,
    better=Better.HIGHER,
)
def adjusted_r2(m: Moments, rows: float, predictors: int) -> Amount:
    """R² less what p predictors would gain by luck, on the rows that the model was fitted on."""
    return 1 - (1 - r2.compute(m)) * (rows - 1) / (rows - predictors - 1)


@MomentMetric.define(label="MAE", formula="mean |actual − predicted|")
def mae(m: Moments) -> Amount:
    """Mean absolute error: how far off a prediction is on average, in the outcome's own units."""
    return m.absolute


@MomentMetric.define(label="MSE", formula="mean (actual − predicted)²")
def mse(m: Moments) -> Amount:
    """Mean squared error. Large misses count far more than small ones."""
    return m.squared


@MomentMetric.define(label="RMSE", formula="√MSE")
def rmse(m: Moments) -> Amount:
    """Root mean squared error: a typical miss in the outcome's own units, with large misses counting more."""
    return np.sqrt(m.squared)


@MomentMetric.define(label="Bias", formula="mean (predicted − actual)", better=Better.NEITHER, bounds=_ANY)
def bias(m: Moments) -> Amount:
    """Above 0 the predictions run high on average, and below 0 they run low."""
    return 0 - m.residual


@MomentMetric.define(label="MAPE", formula="mean |(actual − predicted) / actual|", unit=Unit.SHARE, requires=_has_zeros)
def mape(m: Moments) -> Amount:
    """Mean absolute percentage error: the average miss as a share of the actual value."""
    return m.relative


@MomentMetric.define(label="WAPE", formula="Σ|actual − predicted| / Σ|actual|", unit=Unit.SHARE, requires=_lacks_size)
def wape(m: Moments) -> Amount:
    """Weighted absolute percentage error: all the misses as a share of the actual total. Zeros don't trouble it."""
    return m.absolute / m.size


@MomentMetric.define(
    label="Percent bias",
    formula="Σ(predicted − actual) / Σ|actual|",
    unit=Unit.SHARE,
    better=Better.NEITHER,
    bounds=_ANY,
    requires=_lacks_size,
)
def percent_bias(m: Moments) -> Amount:
    """How far the predicted total is above the actual total, or below it, as a share of that total."""
    return (0 - m.residual) / m.size


@MomentMetric.define(
    label="Squared correlation",
    formula="corr(actual, predicted)²",
    bounds=(0, 1),
    requires=_lacks_spread,
    undefined="the predictions are all the same",
    unit=Unit.INDEX,
    better=Better.HIGHER,
)
def correlation_squared(m: Moments) -> Amount:
    """What R² would be after the best rescaling of the predictions. Unlike R², it is blind to bias."""
    covariance = m.yp - m.y * m.p
    return covariance / m.actual_variance * covariance / m.predicted_variance


@SumMetric.define(label="Total sum of squares", formula="Σ(y − ȳ)²")
def ss_total(s: _Summary) -> Amount:
    """All the variation of the actual values around their mean."""
    return s.moments.actual_variance * s.total_weight


@SumMetric.define(label="Explained sum of squares", formula="Σ(ŷ − ȳ)²")
def ss_explained(s: _Summary) -> Amount:
    """The variation of the predictions around the actual mean. Also called the treatment sum of squares."""
    return (s.moments.predicted_variance + s.moments.residual**2) * s.total_weight


@SumMetric.define(label="Residual sum of squares", formula="Σ(y − ŷ)²")
def ss_residual(s: _Summary) -> Amount:
    """The variation that the predictions miss."""
    return s.moments.squared * s.total_weight


@SumMetric.define(label="Cross term", formula="2·Σ(y − ŷ)(ŷ − ȳ)")
def ss_cross(s: _Summary) -> Amount:
    """What makes the parts add up to the total. It is 0 for a least-squares fit on its own training rows."""
    return s.cross
