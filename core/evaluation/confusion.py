"""The four counts at a cutoff."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from core.arrays import Amount


class Cell(IntEnum):
    TP = 0
    FP = 1
    FN = 2
    TN = 3

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def label(self) -> str:
        return ("True positive", "False positive", "False negative", "True negative")[self]

    @property
    def is_correct(self) -> bool:
        return self in (Cell.TP, Cell.TN)


Counts = tuple[Amount, Amount, Amount, Amount]


@dataclass(frozen=True)
class Confusion:
    """Each field is one number, or an array with an entry for each cutoff or resample.

    `flagged` also counts rows with no outcome. `threshold` is the cutoff as a probability of the positive class.
    `squares` is each cell's sum of squared sampling weights. `earned` is the payoff from positives and negatives.
    `pending` has the rows with no outcome, if there are any, as if they were negatives.
    """

    tp: Amount
    fp: Amount
    fn: Amount
    tn: Amount
    flagged: Amount = np.nan
    threshold: Amount = np.nan
    squares: Counts | None = None
    earned: tuple[Amount, Amount] | None = None
    pending: "Confusion | None" = None

    @property
    def cells(self) -> Counts:
        return self.tp, self.fp, self.fn, self.tn

    @property
    def positives(self) -> Amount:
        return self.tp + self.fn

    @property
    def negatives(self) -> Amount:
        return self.fp + self.tn

    @property
    def total(self) -> Amount:
        return self.positives + self.negatives

    def without(self, fewer: "Confusion") -> "Confusion":
        """The counts if the rows that `fewer` flags, all of which are flagged here, were passed over."""

        def less(own: Counts, other: Counts) -> Counts:
            return own[0] - other[0], own[1] - other[1], own[2] + other[0], own[3] + other[1]

        squares = self.squares and fewer.squares and less(self.squares, fewer.squares)
        pending = self.pending and fewer.pending and self.pending.without(fewer.pending)
        return Confusion(*less(self.cells, fewer.cells), self.flagged - fewer.flagged, squares=squares, pending=pending)

    @property
    def every_row(self) -> "Confusion":
        """With the rows that have no outcome among the negatives, for a figure that needs no outcomes."""
        if (more := self.pending) is None:
            return self
        squares = self.squares and more.squares and tuple(map(np.add, self.squares, more.squares))
        return replace(self, fp=self.fp + more.fp, tn=self.tn + more.tn, squares=squares, pending=None)

    def at_prevalence(self, prevalence: float | None) -> "Confusion":
        """With the classes reweighted to this share of positives, and the same total."""
        if prevalence is None:
            return self
        with np.errstate(all="ignore"):
            up = prevalence * self.total / self.positives
            down = (1 - prevalence) * self.total / self.negatives
            earned = self.earned and (self.earned[0] * up, self.earned[1] * down)
            tp, fp, fn, tn = self.tp * up, self.fp * down, self.fn * up, self.tn * down
        return replace(self, tp=tp, fp=fp, fn=fn, tn=tn, earned=earned, pending=None)
