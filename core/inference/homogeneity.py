"""Whether two sets of rows fall into some bins in different shares, by more than chance."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.inference.sampling import FEWEST_GROUPS, Grouping


@dataclass(frozen=True, eq=False)
class Binned:
    """One set of rows. `totals` is its weight in each bin, and `rows` how many independent rows that is worth.

    `covariance` is that of the bins' shares, where sampling weights or clusters make it other than for plain rows.
    `freedom` is how many independent units it was estimated from, less one.
    """

    totals: Floats
    rows: float
    covariance: Floats | None = None
    freedom: float = np.inf

    @property
    def shares(self) -> Floats:
        return self.totals / float(self.totals.sum())

    @staticmethod
    def of(bins: Ints, size: int, weights: Floats | None, counted: bool, clusters: Grouping | None) -> "Binned":
        totals = np.bincount(bins, weights, size) * 1.0
        whole = float(totals.sum())
        shares = totals / whole
        squares = None if counted or weights is None else np.bincount(bins, (weights / whole) ** 2, size)
        rows = whole if squares is None else 1 / float(squares.sum())
        if clusters:
            table = clusters.folded.table(bins, size, weights) / whole
            sizes = table.sum(1)
            pulls = (table - np.outer(sizes, shares)) / np.sqrt(1 - np.minimum(sizes, 0.75))[:, None]
            return Binned(totals, rows, pulls.T @ pulls, 1 / float(sizes @ sizes) - 1)
        if squares is None:
            return Binned(totals, rows)
        pulls = np.eye(size) - shares
        return Binned(totals, rows, pulls.T @ (pulls * squares[:, None]), rows - 1)


def stability_index(reference: Binned, current: Binned) -> Floats:
    """Each bin's part of the population stability index: (current − reference) × ln(current ÷ reference).

    A bin that is empty on one side would make it infinite, so it is given half a row there.
    """
    before, after = (
        np.where(own.totals > 0, own.shares, np.minimum(0.5 / own.rows, other.shares))
        for own, other in ((reference, current), (current, reference))
    )
    with np.errstate(all="ignore"):
        parts: Floats = np.nan_to_num((after - before) * np.log(after / before))
    return parts


def same_spread_p_value(first: Binned, second: Binned) -> float | None:
    """The chi-squared test of homogeneity, or None if there are too few clusters for one.

    Pearson's statistic runs high where a bin expects less than a row, and the likelihood ratio where it expects a
    few, so the smaller counts. Weights and clusters stretch the statistic, which Rao and Scott's (1984) second-order
    correction undoes. They never make the p-value smaller.
    """
    from scipy.special import chdtrc, fdtrc, xlogy

    sides = (first, second)
    if any(side.covariance is not None and side.freedom < FEWEST_GROUPS - 1.5 for side in sides):
        return None
    pooled = sum(side.shares * side.rows for side in sides) / (first.rows + second.rows)
    used = np.flatnonzero(pooled)
    if len(used) < 2:
        return 1.0
    pooled, unit = np.take(pooled, used), 1 / first.rows + 1 / second.rows
    pearson = np.sum((first.shares - second.shares)[used] ** 2 / pooled) / unit
    ratio = 2 * sum(side.rows * xlogy(side.shares[used], side.shares[used] / pooled).sum() for side in sides)
    statistic = max(float(min(pearson, ratio)), 0)
    p_value = float(chdtrc(len(used) - 1, statistic))
    if first.covariance is None and second.covariance is None:
        return p_value

    plain = np.diag(pooled) - np.outer(pooled, pooled)
    parts = [plain / side.rows if side.covariance is None else side.covariance[np.ix_(used, used)] for side in sides]
    effects = (parts[0] + parts[1]) / np.sqrt(np.outer(pooled, pooled)) / unit
    total = float(np.trace(effects))
    if total < 1e-12:
        return p_value
    freedom = total**2 / float(np.sum(effects**2))
    return max(p_value, float(fdtrc(freedom, freedom * min(first.freedom, second.freedom), statistic / total)))
