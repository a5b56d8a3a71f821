"""Tests of a difference between two separate sets of rows, from each side's own estimate and interval.

The intervals already allow for weights, clusters and skew, so whatever has one can be tested.
"""

import math

from core.inference.estimate import Estimate, Z, student
from core.inference.fisher import fisher_tail


def _rows_behind(share: Estimate) -> float:
    """The number of independent rows that gives a share this Wilson interval."""
    assert share.interval
    end = max(share.interval, key=lambda end: abs(end - share.value))
    return Z * Z * end * (1 - end) / (end - share.value) ** 2


def _fisher(first: Estimate, second: Estimate) -> float:
    """Twice the smaller tail of Fisher's exact test, at each side's effective number of rows."""
    sizes = [max(round(_rows_behind(one)), 1) for one in (first, second)]
    hits = [round(one.value * size) for one, size in zip((first, second), sizes, strict=True)]
    ours, theirs = ((own, size - own) for own, size in zip(hits, sizes, strict=True))
    return min(1.0, 2 * min(fisher_tail(*ours, *theirs), fisher_tail(*theirs, *ours)))


def _distance_of(p_value: float) -> float:
    from scipy.special import ndtri

    return abs(float(ndtri(p_value / 2))) / Z


def _p_value(distance: float, freedom: float) -> float:
    """`distance` is 1 where the 95% interval ends."""
    from scipy.special import stdtr

    return 2 * float(stdtr(freedom, -distance * student(freedom)))


def unpaired_test(first: Estimate, second: Estimate, freedom: float, are_shares: bool, alike: float = 0) -> Estimate:
    """Second − first. Each end of the interval adds up the two sides' reach that way (Zou and Donner, 2008).

    The p-value is 0.05 where an end touches 0, and falls from there as slowly as Student's t with this `freedom`.
    Shares with Wilson intervals also take Fisher's exact test, and the larger p-value counts.
    `alike` is the correlation of the two, for sides that do share their rows.
    """

    def together(one: float, other: float) -> float:
        return math.hypot(one - alike * other, other * math.sqrt(1 - alike * alike))

    difference = second.value - first.value
    if not (first.interval and second.interval):
        reason = first.no_interval or second.no_interval or "no test is offered for this figure"
        return Estimate(difference, no_interval=reason)
    down = together(second.value - second.interval[0], first.interval[1] - first.value)
    up = together(second.interval[1] - second.value, first.value - first.interval[0])
    reach = down if difference > 0 else up
    if not reach > 1e-12 * max(abs(first.value), abs(second.value)):
        return Estimate(difference, no_interval="it does not vary with the rows")
    distance = abs(difference) / reach
    if are_shares:
        distance = min(distance, _distance_of(_fisher(first, second)))
    return Estimate(difference, difference - down, difference + up, p_value=_p_value(distance, freedom))


def binomial_test(share: Estimate, expected: float, freedom: float) -> float:
    """Twice the smaller tail of the exact test, at the effective number of rows of a share with a Wilson interval."""
    from scipy.special import betainc

    rows = _rows_behind(share)
    sides = ((share.value * rows, expected), ((1 - share.value) * rows, 1 - expected))
    tail = min(float(betainc(hits, rows - hits + 1, chance)) if hits > 1e-9 else 1.0 for hits, chance in sides)
    return _p_value(_distance_of(min(2 * tail, 1)), freedom)
