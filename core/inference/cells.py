"""Intervals for functions of a few totals, such as the four counts, when rows come in groups.

The groups show how many rows it takes to tell as much as one independent row. Each cell's sum of squared weights is
multiplied by that number, and the methods for independent rows then work at the effective size (Korn and
Graubard, 1998).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.inference.sampling import Sampling, Variance, between_groups
from core.inference.slopes import Formula, slopes_of

FEWEST_GROUPS_IN_CLASS = 3
TOO_FEW_GROUPS_IN_CLASS = (
    f"the rows that it rests on are in fewer than {FEWEST_GROUPS_IN_CLASS} clusters or blocks of time"
)
# With few errors, the rows can't show whether errors come together. This many rows' worth of belief says that they do.
WARY_ROWS = 4


@dataclass(frozen=True, eq=False)
class GroupedCells:
    """Each cell's total and sum of squared weights, and for each grouping a table of groups by cells."""

    totals: Floats
    squares: Floats
    tables: Sequence[Floats]
    lack: str | None = None

    @staticmethod
    def of(sampling: Sampling, cells: Ints, size: int) -> "GroupedCells":
        """`cells` has each judged row's cell."""
        weights = sampling.weights
        tables = [grouping.table(cells, size, weights) for grouping in sampling.groupings]
        totals = np.ones(len(tables[0])) @ tables[0] if tables else np.bincount(cells, weights, size) * 1.0
        squares = totals if sampling.counted or weights is None else np.bincount(cells, weights**2, size) * 1.0
        return GroupedCells(totals, squares, tables, sampling.lack)

    def variance(self, figure: Formula, classes: Sequence[Sequence[int]] = (), is_share: bool = False) -> Variance:
        """Relative to that of independent rows. Each of `classes` lists cells that the figure needs rows in.

        The figure must stay the same when all the totals are scaled. For a share, every row counts alike towards the
        degrees of freedom, since Wilson's interval already allows for having few misses.
        """
        found = [Variance(1, np.inf, 1, self.lack)]
        if self.lack:
            return found[0]
        typical = self.squares.sum() / self.totals.sum()
        slopes = np.nan_to_num(slopes_of(figure, self.totals, np.sqrt(self.squares)))
        padded = self.totals + typical / 2
        weighs = np.abs(np.nan_to_num(slopes_of(figure, padded, np.sqrt(padded * typical))))
        matters = (weighs > 1e-6 * weighs.max()) * 1.0
        alone = float(self.squares @ slopes**2)
        rows = float(self.totals @ np.abs(slopes)) ** 2 / alone if alone > 0 else 0.0
        for table in self.tables:
            sizes = table @ matters
            needed = (sizes, *(table[:, list(cells)].sum(1) for cells in classes))
            if min(map(np.count_nonzero, needed)) < FEWEST_GROUPS_IN_CLASS:
                return Variance(1, np.inf, 1, TOO_FEW_GROUPS_IN_CLASS)
            value, freedom = between_groups(table @ slopes, sizes if is_share else table @ weighs)
            seen = max(value / alone, 1) if alone > 0 else 1
            at_worst, doubt = max(sizes @ sizes / (self.squares @ matters), seen), WARY_ROWS / (WARY_ROWS + rows)
            found.append(Variance(float(seen ** (1 - doubt) * at_worst**doubt), float(freedom), 1))
        return max(found, key=lambda one: one.inflation)
