"""Do the probabilities hold? A logistic recalibration (Cox, 1958) and the parts of the Brier score."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.evaluation.binary import Binary
from core.metrics.counts import lacks_probabilities
from core.metrics.logit_line import logit_line
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined
from core.metrics.probability import brier
from core.metrics.reliability import reliability
from core.roles.roles import Task


@dataclass(frozen=True, kw_only=True, eq=False)
class CalibrationMetric(Metric):
    task: ClassVar[Task] = Task.BINARY

    def applies_to(self, evaluation: Binary) -> bool:
        return evaluation.has_probabilities

    def _measure(self, evaluation: Binary, with_interval: bool) -> Result:
        if lack := lacks_probabilities(evaluation):
            return Undefined(lack)
        result: Result = evaluation.remembered(self.key, lambda: self.compute(evaluation))
        return result if with_interval or isinstance(result, Undefined) else Estimate(result.value)


_ANY = (-np.inf, np.inf)


@CalibrationMetric.define(
    label="Calibration slope", formula="b in logit P(y = 1) = a + b·logit p", better=Better.NEITHER, bounds=_ANY
)
def calibration_slope(evaluation: Binary) -> Result:
    """1 is ideal. Below 1 the probabilities are too extreme, and above 1 too timid."""
    return logit_line(evaluation, with_slope=True)


@CalibrationMetric.define(
    label="Calibration intercept", formula="a in logit P(y = 1) = a + logit p", better=Better.NEITHER, bounds=_ANY
)
def calibration_intercept(evaluation: Binary) -> Result:
    """0 is ideal. Below 0 the probabilities are too high overall, and above 0 too low."""
    return logit_line(evaluation, with_slope=False)


_FITTED_HERE = "the reliability curve is fitted to these same rows, so chance alone puts this figure above 0"


@CalibrationMetric.define(
    label="Miscalibration", formula="Brier score − that of the reliability curve", better=Better.LOWER
)
def miscalibration(evaluation: Binary) -> Result:
    """The part of the Brier score that comes from probabilities being off. Few rows make it look larger."""
    score = brier.overall(evaluation)
    if isinstance(score, Undefined):
        return score
    return Estimate(max(score.value - reliability(evaluation).brier, 0.0), no_interval=_FITTED_HERE)


@CalibrationMetric.define(label="Discrimination", formula="uncertainty − the reliability curve's Brier score")
def discrimination(evaluation: Binary) -> Result:
    """How much the model takes off the Brier score by telling the classes apart."""
    curve = reliability(evaluation)
    return Estimate(max(curve.base_rate * (1 - curve.base_rate) - curve.brier, 0.0), no_interval=_FITTED_HERE)


@CalibrationMetric.define(label="Uncertainty", formula="ȳ(1 − ȳ), for the share ȳ of positives", better=Better.NEITHER)
def uncertainty(evaluation: Binary) -> Result:
    """The Brier score of giving every row the overall share of positives.

    Brier score = miscalibration − discrimination + uncertainty.
    """
    # Weights are summed in the file's order, so that every model gets the very same figure.
    totals = (
        np.count_nonzero(rows) if evaluation.weights is None else evaluation.weights[rows].sum()
        for rows in (evaluation.truth == 1, evaluation.truth == 0)
    )
    up, down = (factor * total for factor, total in zip(evaluation.class_factors(), totals, strict=True))
    share = float(up / (up + down))
    return Estimate(share * (1 - share), no_interval="it describes the outcomes, not the model")


BRIER_PARTS = (miscalibration, discrimination, uncertainty)
