"""Whether probabilities are good, off, or not yet known to be either.

Stretches of scores of every width are tested for a miss, and so is a tilt from one end to the other. Bonferroni's
correction keeps the chance of a false alarm, over all the tests, under `OFF_BELOW`. A calibration slope that is far
from 1 counts too, as small misses all along can add up to one.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.arrays import Floats
from core.evaluation.binary import Binary
from core.inference.estimate import Z
from core.inference.sampling import is_grouped, sampling_of
from core.metrics.bins import Bins, coarse_bins, design_effects, probabilities
from core.metrics.calibration import calibration_slope
from core.metrics.metric import Effort, Estimate

OFF_BELOW = 0.05
GOOD_FROM = 0.4
TILT_SHARE = 0.25
# A miss matters from a quarter of the risk, and always from 5 points.
RELATIVE_MISS, LARGEST_MISS = 0.25, 0.05
# The tests allow for this much of a miss that matters, so that many rows can't make a small one count.
ALLOWANCE = 0.25
# Enough to show, most of the time, an overall miss of 5 points or of half the risk.
FEWEST_ROWS, FEWEST_RARE = 1_000, 50
# Times the reach of the slope's 95% interval, which makes about 3 standard errors.
CLEAR_SLOPE = 1.5
SLOPE_MISS = 0.1


class Verdict(StrEnum):
    GOOD = "good"
    OFF = "off"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Stretch:
    """The rows with probabilities from `low` to `high`: their mean probability, and the share that was positive."""

    low: float
    high: float
    rows: float
    predicted: float
    observed: float


@dataclass(frozen=True)
class CalibrationCheck:
    """`worst` is the stretch with the clearest miss, if there is a sign of one.

    `shortfall` is how many times as many rows like these a verdict of good would take. `lack` is any other obstacle.
    `slope` is the calibration slope, if it is clearly not 1. `overall` is all the rows, if they miss as a whole.
    """

    verdict: Verdict
    worst: Stretch | None = None
    shortfall: float = 0.0
    lack: str | None = None
    slope: float | None = None
    overall: Stretch | None = None


def _stretches(count: int) -> tuple[Floats, Floats]:
    """Runs of 1, 2, 4… bins that overlap by half, as columns of marks, and each one's share of the false alarms."""
    widths = sorted(
        {min(2**power, count) for power in range(count.bit_length() + 1) if 2**power < 0.8 * count} | {count}
    )
    runs = [sorted({*range(0, count - width, max(width // 2, 1)), count - width}) for width in widths]
    places = np.arange(count)
    marks = [
        (start <= places) & (places < start + width) for width, own in zip(widths, runs, strict=True) for start in own
    ]
    return np.array(marks, float).T, np.array([1 / len(widths) / len(own) for own in runs for _ in own])


def _miss_that_matters(predicted: Floats, rarer: float) -> Floats:
    """Near 0 and 1 it stays a fifth of the overall risk, or 1 point, so that rounding to 0 is no fault."""
    return np.clip(RELATIVE_MISS * np.minimum(predicted, 1 - predicted), min(rarer / 5, 0.01), LARGEST_MISS)


def _binomial_z(observed: Floats, predicted: Floats, allowed: Floats, sizes: Floats) -> Floats:
    """The exact tail beyond the allowance, as a number of standard errors. Few events make that tail long."""
    from scipy.special import betainc, ndtri

    above = observed > predicted
    seen, bound = np.where(above, observed, 1 - observed), np.where(above, predicted, 1 - predicted) + allowed
    bound = np.minimum(bound, 1)
    tail = betainc(np.maximum(sizes * seen, 1e-300), sizes * (1 - seen) + 1, bound)
    with np.errstate(all="ignore"):
        rough = np.maximum((seen - bound) * np.sqrt(sizes / (bound * (1 - bound))), 37)
    return np.where(tail > 1e-300, -ndtri(np.clip(tail, 1e-300, 0.5)), rough)


def _tilt_z(bins: Bins, chances: Floats, variances: Floats, allowed: Floats) -> float:
    """For probabilities that are too extreme or too timid, which miss one way at each end."""
    logits = np.log(chances / (1 - chances))
    lever = np.clip(logits - np.average(logits, weights=variances), -2.5, 2.5)
    lever -= np.average(lever, weights=variances)
    tilt = abs(lever @ (bins.weights[0] - bins.expected)) - np.abs(lever) @ (allowed * bins.totals)
    return float(max(tilt, 0) / np.sqrt(lever**2 @ variances)) if tilt > 0 and np.ptp(logits) > 0 else 0.0


def _wrong_slope(evaluation: Binary) -> float | None:
    slope = calibration_slope.overall(evaluation, Effort.FULL)
    if not (isinstance(slope, Estimate) and slope.interval):
        return None
    return slope.value if abs(slope.value - 1) > CLEAR_SLOPE * (slope.interval[1] - slope.value) else None


def _check(evaluation: Binary) -> CalibrationCheck:
    from scipy.special import stdtr

    if is_grouped(evaluation) and (lack := sampling_of(evaluation).lack):
        return CalibrationCheck(Verdict.UNSURE, lack=lack)
    bins = coarse_bins(evaluation)
    marks, shares = _stretches(len(bins.edges))
    totals = bins.totals @ marks
    observed, predicted = (np.clip(part @ marks / totals, 0, 1) for part in (bins.weights[0], bins.expected))
    rarer = max(min(predicted[-1], 1 - predicted[-1]), 1e-9)
    matters, in_bins = _miss_that_matters(predicted, rarer), _miss_that_matters(bins.predicted, rarer)

    chances = np.clip(bins.predicted, ALLOWANCE * in_bins, 1 - ALLOWANCE * in_bins)
    variances = bins.totals**2 * chances * (1 - chances) / bins.sizes
    means = chances * bins.totals @ marks / totals
    effects, freedom = design_effects(evaluation, marks)
    sizes = totals**2 * means * (1 - means) / (variances @ marks) / effects
    z, gaps = _binomial_z(observed, predicted, ALLOWANCE * matters, sizes), np.abs(observed - predicted)
    overall = None
    if stdtr(freedom[-1], -z[-1]) < OFF_BELOW / 2 and gaps[-1] >= matters[-1] / 2:
        overall = Stretch(0, 1, evaluation.size, float(predicted[-1]), float(observed[-1]))
    z *= gaps >= matters
    rows = float(totals[-1] * (bins.totals @ (chances * (1 - chances))) / variances.sum() / effects[-1])
    tilt = 0.0
    # The tilt's test is a normal one, which needs some events. It must also show in some stretch.
    if rows * rarer >= 10 and z.max() > Z:
        wide = marks.sum(axis=0) >= len(bins.edges) / 3
        tilt = _tilt_z(bins, chances, variances * effects[wide].max(), ALLOWANCE * in_bins)

    def corrected_p(freedom: Floats) -> float:
        in_stretches = np.min(stdtr(freedom, -z) / shares) / (1 - TILT_SHARE)
        return 2 * float(min(in_stretches, stdtr(freedom[-1], -tilt) / TILT_SHARE))

    shortfall = max(FEWEST_ROWS / rows, FEWEST_RARE / (rows * rarer))
    # The fit takes several passes over the rows, so it is made only where the bins hint at a tilt.
    slope = _wrong_slope(evaluation) if _tilt_z(bins, chances, variances, 0 * in_bins) > Z else None
    is_tilted = slope is not None and abs(slope - 1) >= SLOPE_MISS
    # Few clusters make a miss hard to prove, which must not make it easier to be called good.
    if corrected_p(np.full(len(z), np.inf)) >= GOOD_FROM:
        verdict = Verdict.OFF if is_tilted else Verdict.GOOD if shortfall < 1 + 1e-9 else Verdict.UNSURE
        return CalibrationCheck(verdict, None, shortfall, slope=slope, overall=overall)
    at = int(np.lexsort((-z, stdtr(freedom, -z)))[0])
    inside = marks[:, at] > 0
    low, high = probabilities(evaluation, np.array([bins.edges[inside][0], bins.tops[inside][-1]])).tolist()
    worst = Stretch(low, high, float(bins.rows[:, inside].sum()), float(predicted[at]), float(observed[at]))
    verdict = Verdict.OFF if is_tilted or corrected_p(freedom) < OFF_BELOW else Verdict.UNSURE
    return CalibrationCheck(verdict, worst, shortfall, slope=slope, overall=overall)


def check_calibration(evaluation: Binary) -> CalibrationCheck:
    """For probabilities, on at least one row with an outcome."""
    return evaluation.remembered("calibration check", lambda: _check(evaluation))
