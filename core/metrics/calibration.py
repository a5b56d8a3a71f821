"""Does 30% mean 30%? A logistic recalibration (Cox, 1958) and a reliability diagram."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Amount, Floats
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.inference.estimate import Z, student
from core.inference.ranking import FEWEST_IN_CLASS, TOO_FEW, smaller_class
from core.inference.resampling import draw_totals
from core.metrics.counts import ONE_CLASS, lacks_probabilities, precision
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined
from core.progress import checkpoint
from core.roles.roles import Task

FEWEST_REWEIGHTED = 50
BINS = 10
ROWS_PER_BIN = 25


@dataclass(frozen=True, eq=False)
class _Class:
    """One class's rows, without those whose probability is exactly 0 or 1."""

    outcome: int
    logits: Floats
    weights: Floats
    squares: Floats


def _probabilities(evaluation: Binary, oriented: Floats) -> Floats:
    return 1 + oriented if evaluation.columns.lower_is_positive else oriented


def certain_rows(evaluation: Binary) -> int:
    """How many rows have a probability of exactly 0 or 1."""
    low, high = sorted((evaluation.oriented(0.0), evaluation.oriented(1.0)))
    sides = evaluation.ranking.sides[:2]
    return sum(int(np.searchsorted(side.scores, low, "right") + len(side) - side.rank_of(high)) for side in sides)


def _classes(evaluation: Binary) -> list[_Class]:
    found = []
    for outcome, side, factor in zip((1, 0), evaluation.ranking.sides, evaluation.class_factors(), strict=False):
        chances = _probabilities(evaluation, side.scores)
        inside = slice(np.searchsorted(chances, 0, "right"), np.searchsorted(chances, 1))
        chances = chances[inside]
        weights = np.ones(len(chances)) if side.weights is None else side.weights[inside]
        logits = np.log(chances) - np.log1p(-chances)
        found.append(_Class(outcome, logits, weights * factor, evaluation.squares_of(weights) * factor**2))
    return found


def _fitted(rows: _Class, line: Floats) -> Amount:
    return 0.5 + 0.5 * np.tanh((line[0] + line[1] * rows.logits) / 2)


def _sums(rows: _Class, amounts: Floats) -> Floats:
    """Σ amount × (1, logit)(1, logit)ᵀ."""
    weighted = amounts * rows.logits
    return np.array([[amounts.sum(), weighted.sum()], [weighted.sum(), weighted @ rows.logits]])


def _recalibrate(evaluation: Binary, free: int) -> Result:
    """Newton's method for the intercept alone, or with the slope. The error is the sandwich estimate."""
    classes = _classes(evaluation)
    positives, negatives = (rows.logits for rows in classes)
    if not (len(positives) and len(negatives)):
        return Undefined(f"{ONE_CLASS}, leaving aside probabilities of exactly 0 or 1")
    if free == 2 and (positives[0] >= negatives[-1] or negatives[0] >= positives[-1]):
        return Undefined("the two classes' scores don't overlap, so no finite slope fits")
    reach = max(np.abs(logits[[0, -1]]).max() for logits in (positives, negatives))
    line = np.array([0.0, 1.0 if free == 1 else 0.0])
    if free == 2 and len(positives) + len(negatives) > 100_000:
        line[1] = min(1.0, 10 / reach)  # A start near the usual answer saves passes over many rows.
    for _ in range(200):
        checkpoint()
        fits = [_fitted(rows, line) for rows in classes]
        residuals = [rows.weights * (rows.outcome - fit) for rows, fit in zip(classes, fits, strict=True)]
        gradient = sum(
            np.array([part.sum(), part @ rows.logits]) for rows, part in zip(classes, residuals, strict=True)
        )
        curvature = sum(_sums(rows, rows.weights * fit * (1 - fit)) for rows, fit in zip(classes, fits, strict=True))
        inverse = np.linalg.pinv(np.asarray(curvature)[:free, :free])
        step = inverse @ np.asarray(gradient)[:free]
        # Far from the answer a full step can overshoot into a flat region.
        line[:free] += step / max(1.0, np.abs(step).max() / max(1.0, np.abs(line).max()))
        if np.abs(step).max() < 1e-9 * max(1.0, np.abs(line).max()):
            break
    else:
        return Undefined("the fit does not settle on these rows")
    if not np.any(inverse):
        return Undefined("the probabilities are too close to 0 or 1")

    evaluation.memo["calibration line", free] = line
    spread = np.zeros((free, free))
    for rows, fit in zip(classes, fits, strict=True):
        design = np.array([np.ones(len(fit)), rows.logits])[:free]
        # A heavy row pulls the fit towards itself, and so hides part of its residual (MacKinnon and White's HC3).
        leverage = rows.squares / rows.weights * fit * (1 - fit) * np.sum(design * (inverse @ design), axis=0)
        scores = design * ((rows.outcome - fit) / np.maximum(1 - leverage, 0.1))
        if evaluation.prevalence is not None:
            scores -= np.average(scores, axis=1, weights=rows.weights)[:, None]
        spread += (scores * rows.squares) @ scores.T
    value, error = float(line[free - 1]), float(np.sqrt((inverse @ spread @ inverse)[-1, -1]))
    rows_each, reweighted = smaller_class(evaluation), not evaluation.counted or evaluation.prevalence is not None
    if reweighted and rows_each < FEWEST_REWEIGHTED:
        lack = f"with weights or a stated prevalence, an interval needs {FEWEST_REWEIGHTED} rows in each class"
        return Estimate(value, no_interval=lack)
    if rows_each < FEWEST_IN_CLASS:
        return Estimate(value, no_interval=TOO_FEW)
    reach = student(rows_each / 4) if evaluation.prevalence else Z
    return Estimate(value, value - reach * error, value + reach * error, error)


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


def recalibrated(evaluation: Binary, probability: float) -> float:
    """How often this probability comes true, by the fitted line. Needs a defined slope."""
    calibration_slope.overall(evaluation)
    intercept, slope = evaluation.memo["calibration line", 2]
    return float(0.5 + 0.5 * np.tanh((intercept + slope * np.log(probability / (1 - probability))) / 2))


@dataclass(frozen=True, eq=False)
class Reliability:
    """For bins of about equal size: the mean probability, and the share that was positive with its interval."""

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats


def reliability(evaluation: Binary) -> Reliability:
    sides, factors = evaluation.ranking.sides[:2], evaluation.class_factors()
    marks = evaluation.ranking.landmarks[::-1]
    below = sum(side.weight_below(side.rank_of(marks)) for side in sides) / sum(side.total for side in sides)
    bins = int(np.clip(evaluation.size // ROWS_PER_BIN, 2, BINS))
    edges = np.unique(marks[np.minimum(np.searchsorted(below, np.arange(bins) / bins), len(marks) - 1)])
    totals, squares, chances = [], [], []
    for side, factor in zip(sides, factors, strict=True):
        ranks = np.append(side.rank_of(edges), len(side))
        totals.append(np.diff(side.weight_below(ranks)))
        squares.append(np.diff(side.squares_below(ranks)))
        weighted = _probabilities(evaluation, side.scores) * (1 if side.weights is None else side.weights)
        chances.append(factor * np.diff(np.append(0, np.cumsum(weighted))[ranks]))
    filled = totals[0] + totals[1] > 0
    (tp, fp), (tp2, fp2) = np.array(totals)[:, filled], np.array(squares)[:, filled]
    fn, tn = tp.sum() - tp, fp.sum() - fp
    sampled = None if evaluation.counted else (tp2, fp2, tp2.sum() - tp2, fp2.sum() - fp2)
    # A bin's share of positives is the precision of flagging that bin alone.
    interval = precision.quick_interval(Confusion(tp, fp, fn, tn, squares=sampled), evaluation.prevalence)
    if interval is None:
        classes = np.repeat((1, 0), len(tp))
        draws = draw_totals(
            np.append(tp, fp), None if sampled is None else np.append(tp2, fp2), prior=0.5, classes=classes
        )
        ups, downs = np.split(draws, 2, axis=1)
        resampled = Confusion(ups, downs, ups.sum(1, keepdims=True) - ups, downs.sum(1, keepdims=True) - downs)
        shares = precision.of(resampled.at_prevalence(evaluation.prevalence))
        interval = np.nanquantile(shares, 0.025, axis=0), np.nanquantile(shares, 0.975, axis=0)
    size = tp * factors[0] + fp * factors[1]
    observed = tp * factors[0] / size
    low, high = np.minimum(interval[0], observed), np.maximum(interval[1], observed)
    return Reliability((chances[0] + chances[1])[filled] / size, observed, low, high)
