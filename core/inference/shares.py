"""Intervals for the share of rows that pass some test, and for the median, which half of them pass."""

import math
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Mask
from core.evaluation.base import Evaluation
from core.inference import methods
from core.inference.cells import GroupedCells
from core.inference.estimate import UNBOUNDED, Estimate, Z
from core.inference.means import FEWEST_ROWS, TOO_FEW_ROWS
from core.inference.resampling import share_interval, share_method
from core.inference.sampling import Sampling, Variance, sampling_of
from core.inference.unpaired import unpaired_test

# Two medians scatter apart a little even when the same rows lie below both.
MOST_ALIKE = 0.8


def _cells(sampling: Sampling, passes: Mask, among: Mask | None = None) -> tuple[GroupedCells, Variance]:
    """Rows fail, pass, or don't count."""
    cells = GroupedCells.of(sampling, passes * 1 if among is None else np.where(among, passes, 2), 3)
    return cells, cells.variance(lambda totals: totals[1] / (totals[0] + totals[1]), is_share=True)


def share_of(evaluation: Evaluation, passes: Mask, among: Mask | None = None) -> Estimate:
    """Wilson's interval at the effective number of rows. The masks are over the judged rows."""
    cells, variance = _cells(sampling_of(evaluation), passes, among)
    misses, hits = cells.totals[:2].tolist()
    found = Estimate(hits / (hits + misses), fraction=(hits, hits + misses) if evaluation.counted else None)
    if variance.lack:
        return replace(found, no_interval=variance.lack)
    is_plain = evaluation.counted and not cells.tables
    squares = None if is_plain else (cells.squares[1] * variance.inflation, cells.squares[0] * variance.inflation)
    low, high = share_interval(np.float64(hits), np.float64(misses), squares)
    return replace(found, low=low, high=high, method=share_method(squares))


def _from_each_end(values: Floats, weights: Floats | None, share: float) -> tuple[float, float]:
    """The values that have this share of the weight at or below them, and at or above them."""
    if weights is None:
        place = max(math.ceil(share * len(values)) - 1, 0)
        low, high = np.partition(values, (place, -place - 1))[[place, -place - 1]]
        return float(low), float(high)
    order = np.argsort(values)
    rows = (own[np.searchsorted(np.cumsum(weights[own]), share * weights.sum())] for own in (order, order[::-1]))
    low, high = values[list(rows)]
    return float(low), float(high)


def median_of(evaluation: Evaluation, values: Floats) -> float:
    """`values` are those of the judged rows."""
    low, high = _from_each_end(
        values, None if evaluation.weights is None else evaluation.weights[evaluation.judged], 0.5
    )
    return low / 2 + high / 2


def median_estimate(evaluation: Evaluation, values: Floats, sampling: Sampling) -> Estimate:
    """The share of rows below the median has an interval, and the values at its ends bound the median (Woodruff, 1952).

    It goes by ranks alone, so heavy tails don't matter.
    """
    median = median_of(evaluation, values)
    cells, variance = _cells(sampling, values <= median)
    if lack := variance.lack or (evaluation.size < FEWEST_ROWS and TOO_FEW_ROWS):
        return Estimate(median, no_interval=lack)
    reach = Z / 2 * math.sqrt(cells.squares.sum() * variance.inflation) / cells.totals.sum()
    if reach >= 0.5:
        return Estimate(median, no_interval=UNBOUNDED)
    low, high = _from_each_end(values, sampling.weights, 0.5 - reach)
    return Estimate(median, low, high, method=methods.WOODRUFF)


def median_test(evaluations: tuple[Evaluation, Evaluation], values: tuple[Floats, Floats]) -> Estimate:
    """Second − first, on the same rows. The medians are as alike as the rows that lie below each.

    That does not hold for a median that many rows share, which moves in jumps. Those are taken as unrelated.
    """
    sampling, weights = sampling_of(*evaluations), evaluations[0].weights_of(evaluations[0].judged)
    first, second = (median_estimate(one, own, sampling) for one, own in zip(evaluations, values, strict=True))
    medians = list(zip(values, (first.value, second.value), strict=True))
    below = [(own <= median) - np.average(own <= median, weights=weights) for own, median in medians]
    one, other, apart = (sampling.variance(pulls) for pulls in (*below, below[1] - below[0]))
    tied = max(np.average(own == median, weights=weights) for own, median in medians)
    alike = 0.0
    if one.value * other.value > 0 and tied < 1 / math.sqrt(evaluations[0].size):
        alike = (one.value + other.value - apart.value) / (2 * math.sqrt(one.value * other.value))
    found = unpaired_test(first, second, apart.freedom, are_shares=False, alike=min(alike, MOST_ALIKE))
    return replace(found, method=methods.PAIRED_MEDIANS) if found.interval else found
