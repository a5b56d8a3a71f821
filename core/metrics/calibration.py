"""Do the probabilities hold? A logistic recalibration (Cox, 1958) and the parts of the Brier score."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Amount, Floats
from core.evaluation.binary import Binary
from core.evaluation.ranking import SCORES_AT_ONCE
from core.inference import methods
from core.inference.estimate import Z, student
from core.inference.ranking import FEWEST_IN_CLASS, TOO_FEW, smaller_class
from core.inference.sampling import Variance, is_grouped, sampling_of
from core.metrics.bins import probabilities
from core.metrics.counts import ONE_CLASS, lacks_probabilities
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined
from core.metrics.probability import brier
from core.metrics.reliability import reliability
from core.progress import checkpoint
from core.roles.roles import Task

FEWEST_REWEIGHTED = 50


@dataclass(frozen=True, eq=False)
class _Class:
    """Some of one class's rows, without those whose probability is exactly 0 or 1."""

    outcome: int
    logits: Floats
    weights: Floats
    squares: Floats


def certain_rows(evaluation: Binary) -> int:
    """How many rows have a probability of exactly 0 or 1."""
    low, high = sorted((evaluation.oriented(0.0), evaluation.oriented(1.0)))
    sides = evaluation.ranking.sides[:2]
    return sum(int(np.searchsorted(side.scores, low, "right") + len(side) - side.rank_of(high)) for side in sides)


def _classes(evaluation: Binary) -> list[_Class]:
    """In stretches, which stay in the processor's cache."""
    found, (zero, one) = [], sorted((evaluation.oriented(0.0), evaluation.oriented(1.0)))
    for outcome, side, factor in zip((1, 0), evaluation.ranking.sides, evaluation.class_factors(), strict=False):
        end = int(side.rank_of(one))
        for start in range(np.searchsorted(side.scores, zero, "right"), end, SCORES_AT_ONCE):
            rows = slice(start, min(start + SCORES_AT_ONCE, end))
            chances = np.minimum(probabilities(evaluation, side.scores[rows]), np.nextafter(1, 0))
            weights = np.ones(len(chances)) if side.weights is None else side.weights[rows]
            logits = np.log(chances) - np.log1p(-chances)
            found.append(_Class(outcome, logits, weights * factor, evaluation.squares_of(weights) * factor**2))
    return found


def _fitted(rows: _Class, line: Floats) -> Amount:
    return 0.5 + 0.5 * np.tanh((line[0] + line[1] * rows.logits) / 2)


def _sums(rows: _Class, amounts: Floats) -> Floats:
    """Σ amount × (1, logit)(1, logit)ᵀ."""
    weighted = amounts * rows.logits
    return np.array([[amounts.sum(), weighted.sum()], [weighted.sum(), weighted @ rows.logits]])


def _grouped_variance(evaluation: Binary, line: Floats, pull: Floats) -> Variance:
    """`pull` turns a row's residual × (1, logit) into its influence on the figure."""
    judged = evaluation.judged
    truth, chances = evaluation.truth[judged], probabilities(evaluation, evaluation.oriented(evaluation.scores[judged]))
    inside = (chances > 0) & (chances < 1)
    chances = np.where(inside, chances, 0.5)
    logits = np.log(chances) - np.log1p(-chances)
    residuals = truth - 0.5 - 0.5 * np.tanh((line[0] + line[1] * logits) / 2)
    influence = inside * residuals * np.polyval(pull[::-1], logits) * np.where(truth, *evaluation.class_factors())
    if evaluation.prevalence is not None:
        weights = evaluation.weights_of(judged)
        influence -= (np.bincount(truth, weights * influence) / np.bincount(truth, weights))[truth]
    return sampling_of(evaluation).variance(influence)


def _recalibrate(evaluation: Binary, free: int) -> Result:
    """Newton's method for the intercept alone, or with the slope. The error is the sandwich estimate."""
    classes = _classes(evaluation)
    positives, negatives = (
        np.ravel([rows.logits[[0, -1]] for rows in classes if rows.outcome == outcome]) for outcome in (1, 0)
    )
    if not (len(positives) and len(negatives)):
        return Undefined(f"{ONE_CLASS}, leaving aside probabilities of exactly 0 or 1")
    if free == 2 and (positives[0] >= negatives[-1] or negatives[0] >= positives[-1]):
        return Undefined("the two classes' scores don't overlap, so no finite slope fits")
    reach = max(np.abs(logits[[0, -1]]).max() for logits in (positives, negatives))
    line = np.array([0.0, 1.0 if free == 1 else 0.0])
    if free == 2 and len(evaluation.truth) > 100_000:
        line[1] = min(1.0, 10 / reach)  # A start near the usual answer saves passes over many rows.
    for _ in range(200):
        checkpoint()
        gradient, curvature = np.zeros(2), np.zeros((2, 2))
        for rows in classes:
            fit = _fitted(rows, line)
            residuals = rows.weights * (rows.outcome - fit)
            gradient += residuals.sum(), residuals @ rows.logits
            curvature += _sums(rows, rows.weights * fit * (1 - fit))
        inverse = np.linalg.pinv(curvature[:free, :free])
        step = inverse @ gradient[:free]
        # Far from the answer a full step can overshoot into a flat region.
        line[:free] += step / max(1.0, np.abs(step).max() / max(1.0, np.abs(line).max()))
        if np.abs(step).max() < 1e-7 * max(1.0, np.abs(line).max()):
            break
    else:
        return Undefined("the fit does not settle on these rows")
    if not np.any(inverse):
        return Undefined("the probabilities are too close to 0 or 1")

    spread, (sums, squared_sums), (weights, squares) = np.zeros((free, free)), np.zeros((2, 2, free)), np.zeros((2, 2))
    for rows in classes:
        fit = _fitted(rows, line)
        design = np.array([np.ones(len(fit)), rows.logits])[:free]
        # A heavy row pulls the fit towards itself, and so hides part of its residual (MacKinnon and White's HC3).
        leverage = rows.squares / rows.weights * fit * (1 - fit) * np.sum(design * (inverse @ design), axis=0)
        scores = design * ((rows.outcome - fit) / np.maximum(1 - leverage, 0.1))
        spread += (scores * rows.squares) @ scores.T
        if evaluation.prevalence is not None:
            sums[rows.outcome] += scores @ rows.weights
            squared_sums[rows.outcome] += scores @ rows.squares
            weights[rows.outcome] += rows.weights.sum()
            squares[rows.outcome] += rows.squares.sum()
    # A stated prevalence fixes each class's share, so only the spread around each class's own mean counts.
    for outcome in np.flatnonzero(weights):
        mean = sums[outcome] / weights[outcome]
        cross = np.outer(mean, squared_sums[outcome])
        spread += squares[outcome] * np.outer(mean, mean) - cross - cross.T
    value, error = float(line[free - 1]), float(np.sqrt(max((inverse @ spread @ inverse)[-1, -1], 0)))
    rows_each, reweighted = smaller_class(evaluation), not evaluation.counted or evaluation.prevalence is not None
    if reweighted and rows_each < FEWEST_REWEIGHTED:
        lack = f"with weights or a stated prevalence, an interval needs {FEWEST_REWEIGHTED} rows in each class"
        return Estimate(value, no_interval=lack)
    if rows_each < FEWEST_IN_CLASS:
        return Estimate(value, no_interval=TOO_FEW)
    reach = student(rows_each / 4) if evaluation.prevalence else Z
    if is_grouped(evaluation):
        grouped = _grouped_variance(evaluation, line, inverse[-1])
        if grouped.lack:
            return Estimate(value, no_interval=grouped.lack)
        error, reach = max(error, grouped.error), max(reach, grouped.reach)
    return Estimate(value, value - reach * error, value + reach * error, error, method=methods.SANDWICH)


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


_UNBOUNDED = (-np.inf, np.inf)


@CalibrationMetric.define(
    label="Calibration slope", formula="b in logit P(y = 1) = a + b·logit p", better=Better.NEITHER, bounds=_UNBOUNDED
)
def calibration_slope(evaluation: Binary) -> Result:
    """1 is ideal. Below 1 the probabilities are too extreme, and above 1 too timid."""
    return _recalibrate(evaluation, free=2)


@CalibrationMetric.define(
    label="Calibration intercept", formula="a in logit P(y = 1) = a + logit p", better=Better.NEITHER, bounds=_UNBOUNDED
)
def calibration_intercept(evaluation: Binary) -> Result:
    """0 is ideal. Below 0 the probabilities are too high overall, and above 0 too low."""
    return _recalibrate(evaluation, free=1)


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
    # Summed in the file's order, so that every model gets the very same figure.
    up, down = (
        factor * evaluation.weights_of(evaluation.truth == outcome).sum()
        for outcome, factor in zip((1, 0), evaluation.class_factors(), strict=True)
    )
    share = float(up / (up + down))
    return Estimate(share * (1 - share), no_interval="it describes the outcomes, not the model")


BRIER_PARTS = (miscalibration, discrimination, uncertainty)
