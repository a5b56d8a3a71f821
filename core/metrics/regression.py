"""Metrics for predicted amounts. A residual is actual − predicted."""

import numpy as np

from core.arrays import Amount
from core.evaluation.regression import Regression
from core.metrics.metric import Better, Unit
from core.metrics.moment_family import (
    AdjustedMetric,
    MomentMetric,
    Moments,
    SquareMetric,
    Summary,
    SumMetric,
    summary_of,
)
from core.wording import counted

CONSTANT = "the actual values are all the same"
_ANY = (-np.inf, np.inf)


def _lacks_spread(evaluation: Regression) -> str | None:
    return None if summary_of(evaluation).moments.yy else CONSTANT


def _lacks_predictors(evaluation: Regression) -> str | None:
    if evaluation.held_out:
        return "it is meant for the rows that the model was fitted on"
    if evaluation.predictors is None:
        return "the number of predictors is not set"
    if evaluation.size <= evaluation.predictors + 1:
        return f"{counted(evaluation.predictors, 'predictor')} need more than {counted(evaluation.predictors + 1)}"
    return _lacks_spread(evaluation)


def _has_zeros(evaluation: Regression) -> str | None:
    zeros = summary_of(evaluation).zeros
    return f"the actual value is 0 in {counted(zeros)}" if zeros else None


def _lacks_size(evaluation: Regression) -> str | None:
    return None if summary_of(evaluation).moments.size else "the actual values are all 0"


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


@SquareMetric.define(label="MSE", formula="mean (actual − predicted)²")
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
def ss_total(s: Summary) -> Amount:
    """All the variation of the actual values around their mean."""
    return s.moments.actual_variance * s.total_weight


@SumMetric.define(label="Explained sum of squares", formula="Σ(ŷ − ȳ)²")
def ss_explained(s: Summary) -> Amount:
    """The variation of the predictions around the actual mean. Also called the treatment sum of squares."""
    return (s.moments.predicted_variance + s.moments.residual**2) * s.total_weight


@SumMetric.define(label="Residual sum of squares", formula="Σ(y − ŷ)²")
def ss_residual(s: Summary) -> Amount:
    """The variation that the predictions miss."""
    return s.moments.squared * s.total_weight


@SumMetric.define(label="Cross term", formula="2·Σ(y − ŷ)(ŷ − ȳ)")
def ss_cross(s: Summary) -> Amount:
    """What makes the parts add up to the total. It is 0 for a least-squares fit on its own training rows."""
    return s.cross
