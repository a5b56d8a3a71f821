"""The machinery of intervals. Everything random is seeded, and resamples counts in place of rows."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.arrays import Amount, Floats, Ints
from core.citing import Method
from core.inference import methods
from core.inference.estimate import MOSTLY_UNDEFINED, UNBOUNDED, Estimate, Z
from core.inference.sampling import seeded

DRAWS = 2_000
PAIRED_DRAWS = 1_000
MOST_ROWS_SHARED = np.iinfo(np.uint16).max


def draw_totals(
    totals: Amount, squares: Amount | None, draws: int = DRAWS, prior: Amount = 0.0, classes: Amount = 0
) -> Floats:
    """Each cell's total in each resample of the rows. `prior` adds that many typical rows to each cell first.

    Plain rows give a multinomial draw. With sampling weights, `squares` is each cell's sum of squared weights,
    and totals are drawn from the gamma distribution with the mean and variance that resampling gives them.
    """
    if squares is None:
        shares = totals + prior
        return seeded().multinomial(round(totals.sum()), shares / shares.sum(), draws).astype(float)
    typical = _typical_weights(totals, squares, np.broadcast_to(classes, totals.shape))
    means, variances = totals + prior * typical, squares + prior * typical**2
    scale = np.divide(variances, means, out=np.ones_like(means), where=means > 0)
    # Rounding keeps the stream of random numbers the same when all weights are scaled.
    return seeded().gamma(np.round(means / scale, 8), scale, (draws, len(totals)))


@lru_cache(maxsize=1)
def _running_uses(rows: int, draws: int) -> Ints:
    """For each place among the rows, how many of each resample's picks fall before it."""
    random, uses = seeded(), np.zeros((draws, rows + 1), np.uint16)
    for own in uses:
        own[1:] = np.bincount(random.integers(rows, size=rows), minlength=rows).cumsum()
    return np.ascontiguousarray(uses.T)


def draw_shared_totals(totals: Floats, draws: int) -> Floats:
    """As `draw_totals` for plain rows, and far quicker for many tables of the same number of rows.

    That many rows are resampled once. Each table lays its cells end to end along them.
    """
    ends = np.append(0, totals.cumsum()).astype(np.intp)
    return np.ascontiguousarray(np.diff(_running_uses(int(ends[-1]), draws)[ends], axis=0).T, float)


def sums_by(codes: Ints, size: int, draws: Floats) -> Floats:
    """In each draw, the total of the cells that have each code."""
    return np.array([np.bincount(codes, one, size) for one in draws], float)


@lru_cache(maxsize=4)
def halves(units: int, draws: int) -> Floats:
    """For each draw, 1 for the units in a random half of them. A figure scatters over halves as over samples."""
    return seeded().integers(0, 2, (draws, units), dtype=np.int8).astype(float)


def _typical_weights(totals: Floats, squares: Floats, classes: Ints) -> Floats:
    """The weight of a further row in each cell. Weights often differ by class, so its own class is the guide."""
    in_class, squares_in_class = np.bincount(classes, totals)[classes], np.bincount(classes, squares)[classes]
    overall = np.full(len(totals), squares.sum() / totals.sum())
    np.divide(squares_in_class, in_class, out=overall, where=in_class > 0)
    return overall


def _with_count(method: Method, draws: int) -> Method:
    return replace(method, text=f"{method.text} of {draws:,} resamples")


def percentile_interval(value: float, draws: Floats) -> Estimate:
    method, draws = _with_count(methods.BOOTSTRAP, len(draws)), draws[~np.isnan(draws)]
    if len(draws) < 100:
        return Estimate(value, no_interval=MOSTLY_UNDEFINED)
    low, high = np.quantile(draws, (0.025, 0.975), method="nearest")
    return Estimate(value, float(low), float(high), method=method)


def wilson(share: Amount, rows: Amount) -> tuple[Amount, Amount]:
    """Wilson (1927)."""
    centre = (share + Z * Z / (2 * rows)) / (1 + Z * Z / rows)
    half = Z * np.sqrt(share * (1 - share) / rows + Z * Z / (4 * rows * rows)) / (1 + Z * Z / rows)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)


def share_interval(hits: Amount, misses: Amount, squares: tuple[Amount, Amount] | None) -> tuple[Amount, Amount]:
    """Wilson's interval. With sampling weights, at the number of rows that gives the linearised variance."""
    with np.errstate(all="ignore"):
        share, rows = hits / (hits + misses), hits + misses
        if squares is not None:
            # One more typical row on each side keeps the variance sound when a side has few rows, or none.
            typical = (squares[0] + squares[1]) / rows
            hit_weight = (squares[0] + typical**2) / (hits + typical)
            miss_weight = (squares[1] + typical**2) / (misses + typical)
            rows = rows / ((1 - share) * hit_weight + share * miss_weight)
        return wilson(share, rows)


def share_method(squares: object) -> Method:
    """What `share_interval` amounts to, given these `squares`."""
    return methods.WILSON if squares is None else methods.WILSON_EFFECTIVE


def ratio_interval(above: tuple[Amount, ...], below: tuple[Amount, ...]) -> tuple[Amount, Amount]:
    """For a ratio of two shares, each given as its value and the ends of its score interval (Donner and Zou, 2012)."""
    (first, first_low, first_high), (second, second_low, second_high) = above, below

    def lower_end(top: Amount, top_low: Amount, bottom: Amount, bottom_high: Amount) -> Amount:
        near, far = top_low * (2 * top - top_low), bottom_high * (2 * bottom - bottom_high)
        return near / (top * bottom + np.sqrt((top * bottom) ** 2 - near * far))

    with np.errstate(all="ignore"):
        low = np.nan_to_num(lower_end(first, first_low, second, second_high))
        return low, 1 / lower_end(second, second_low, first, first_high)


def logit_interval(value: float, standard_error: float, reach: float = Z) -> Estimate:
    centre, half = math.log(value / (1 - value)), min(reach * standard_error / (value * (1 - value)), 50)
    low, high = (1 / (1 + math.exp(-end)) for end in (centre - half, centre + half))
    return Estimate(value, low, high, standard_error, method=methods.LINEARISED)


def bootstrap_test(difference: float, draws: Floats, method: Method = methods.PAIRED_BOOTSTRAP) -> Estimate:
    """The p-value is below 0.05 just when the percentile interval leaves out 0."""
    found = percentile_interval(difference, draws)
    if found.interval is None or not np.isfinite(found.interval).all():
        return Estimate(difference, no_interval=UNBOUNDED)
    method, draws = _with_count(method, len(draws)), draws[~np.isnan(draws)]
    beyond = int(min(np.sum(draws <= 0), np.sum(draws >= 0)))
    p_value = min(1.0, 2 * (beyond + 1) / (len(draws) + 1))
    low, high = min(found.interval[0], difference), max(found.interval[1], difference)
    return Estimate(difference, low, high, p_value=p_value, p_value_is_bound=not beyond or None, method=method)


def mcnemar(gained: float, lost: float) -> float:
    """The exact two-sided test, from the rows that only one of two models gets right."""
    from scipy.special import betainc

    fewer = min(gained, lost)
    return min(1.0, 2 * float(betainc(gained + lost - fewer, fewer + 1, 0.5))) if gained + lost else 1.0
