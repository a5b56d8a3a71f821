"""How a model's output becomes a prediction. A rule is made once, and then only applied."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from core.arrays import Ints, Mask
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion

NO_CELL = -1
Rows = Ints | Mask | slice
EVERY_ROW = slice(None)


class Rule(ABC):
    """Whatever counts, lists or exports flagged rows asks the rule, so a new kind needs only these methods."""

    @abstractmethod
    def counts(self, evaluation: Binary) -> Confusion:
        """Fast enough for every frame."""

    @abstractmethod
    def flags(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Mask:
        """Which of these rows are predicted positive."""

    @abstractmethod
    def flagged_rows(self, evaluation: Binary) -> list[int]:
        """How many rows of each side of the ranking are flagged, whatever their weights."""

    def cells(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Ints:
        """Each row's `Cell`, or `NO_CELL`."""
        truth = evaluation.truth[rows]
        cells: Ints = (~self.flags(evaluation, rows)).view(np.int8) * np.int8(2) + (truth == 0)
        cells[truth < 0] = NO_CELL
        return cells


@dataclass(frozen=True, eq=False)
class Cutoff(Rule):
    """Flags the scores at the cutoff and beyond it, in the model's direction. NaN flags nothing."""

    cutoff: float

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cutoff) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    @property
    def _text(self) -> str:
        """Unlike the number, this equals itself for NaN."""
        return repr(float(self.cutoff) + 0.0)

    def counts(self, evaluation: Binary) -> Confusion:
        return evaluation.at(self.cutoff)

    def flags(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Mask:
        scores = evaluation.scores[rows]
        return scores <= self.cutoff if evaluation.columns.lower_is_positive else scores >= self.cutoff

    def flagged_rows(self, evaluation: Binary) -> list[int]:
        return [len(side) - int(side.rank_of(evaluation.oriented(self.cutoff))) for side in evaluation.ranking.sides]


class AsPredicted(Rule):
    """The model wrote its own labels or amounts, and there is nothing to choose."""

    # Labels of two classes are held as scores of 1 and 0.
    between = Cutoff(0.5)

    def counts(self, evaluation: Binary) -> Confusion:
        return self.between.counts(evaluation)

    def flags(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Mask:
        return self.between.flags(evaluation, rows)

    def flagged_rows(self, evaluation: Binary) -> list[int]:
        return self.between.flagged_rows(evaluation)


AS_PREDICTED = AsPredicted()
