"""How a model's output becomes a prediction. A rule is made once, and then only applied."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

import numpy as np

from core.arrays import Ints, Mask
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Confusion
from core.evaluation.groups import GroupBy

NO_CELL = -1
Rows = Ints | Mask | slice
EVERY_ROW = slice(None)


class Zone(IntEnum):
    NEGATIVE = 0
    POSITIVE = 1
    REVIEW = 2

    @property
    def key(self) -> str:
        return self.name.lower()


ZONES = (Zone.NEGATIVE, Zone.REVIEW, Zone.POSITIVE)


class Handle(Enum):
    """A number of a rule that can be typed and dragged."""

    CUTOFF = auto()
    REVIEW = auto()
    TOP = auto()


class Rule(ABC):
    """Whatever counts, lists or exports flagged rows asks the rule, so a new kind needs only these methods."""

    @property
    def handles(self) -> dict[Handle, float]:
        return {}

    @abstractmethod
    def counts(self, evaluation: Binary) -> Confusion:
        """Fast enough for every frame."""

    @abstractmethod
    def flags(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Mask:
        """Which of these rows are predicted positive."""

    @abstractmethod
    def flagged_rows(self, evaluation: Binary) -> list[int]:
        """How many rows of each side of the ranking are flagged, whatever their weights."""

    @property
    def with_review(self) -> "Rule":
        """Flags the rows under review as well, if there are any."""
        return self

    def zones(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Ints:
        """Each row's `Zone`, which is its prediction."""
        return self.flags(evaluation, rows).view(np.int8)

    def cells(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Ints:
        """Each row's `Cell`, or `NO_CELL`."""
        truth = evaluation.truth[rows]
        cells: Ints = (~self.flags(evaluation, rows)).view(np.int8) * np.int8(2) + (truth == 0)
        cells[truth < 0] = NO_CELL
        return cells

    def decided_cells(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Ints:
        """The cells that the user is told of. A row under review is neither right nor wrong yet, so it has none."""
        cells = self.cells(evaluation, rows)
        if self.with_review is not self:
            cells[self.zones(evaluation, rows) == Zone.REVIEW] = NO_CELL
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

    @property
    def handles(self) -> dict[Handle, float]:
        return {Handle.CUTOFF: self.cutoff}

    def counts(self, evaluation: Binary) -> Confusion:
        return evaluation.at(self.cutoff)

    def flags(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Mask:
        scores = evaluation.scores[rows]
        return scores <= self.cutoff if evaluation.columns.lower_is_positive else scores >= self.cutoff

    def flagged_rows(self, evaluation: Binary) -> list[int]:
        return [len(side) - int(side.rank_of(evaluation.oriented(self.cutoff))) for side in evaluation.ranking.sides]


@dataclass(frozen=True, eq=False)
class Zones(Cutoff):
    """A cutoff with a review zone on its unflagged side, which starts at `review_from` and includes it.

    Rows under review are not flagged, so the counts are those of the cutoff alone.
    """

    review_from: float

    @property
    def _text(self) -> str:
        return f"{super()._text} {self.with_review._text}"

    @property
    def handles(self) -> dict[Handle, float]:
        return {Handle.CUTOFF: self.cutoff, Handle.REVIEW: self.review_from}

    @property
    def with_review(self) -> Cutoff:
        return Cutoff(self.review_from)

    def zones(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Ints:
        flagged = self.flags(evaluation, rows)
        zones: Ints = flagged + (self.with_review.flags(evaluation, rows) & ~flagged) * np.int8(Zone.REVIEW)
        return zones

    def band(self, zone: Zone, evaluation: Binary) -> "Band":
        edges = (Cutoff(evaluation.oriented(-np.inf)), self.with_review, Cutoff(self.cutoff), Cutoff(FLAG_NOTHING))
        place = ZONES.index(zone)
        return Band(edges[place], edges[place + 1])


@dataclass(frozen=True)
class Top(Rule):
    """Flags at most `top` rows of the file, or of each period of the column `time`. Ties go in or stay out together.

    It is a cutoff on each row's place in line, so any part of the file gets the flags that it has in the whole.
    """

    top: int
    per: GroupBy | None = None
    time: str | None = None

    @property
    def handles(self) -> dict[Handle, float]:
        return {Handle.TOP: self.top}

    def counts(self, evaluation: Binary) -> Confusion:
        return evaluation.by_place.at(float(self.top))

    def flags(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Mask:
        assert evaluation.places is not None
        return evaluation.places[rows] <= self.top

    def flagged_rows(self, evaluation: Binary) -> list[int]:
        return Cutoff(self.top).flagged_rows(evaluation.by_place)


@dataclass(frozen=True)
class Band(Rule):
    """Flags what the `wider` rule does and the `narrower` does not, such as one zone or one more place.

    Its precision is then the share of positives among those rows, with an interval that suits the sampling.
    """

    wider: Rule
    narrower: Rule

    def counts(self, evaluation: Binary) -> Confusion:
        return self.wider.counts(evaluation).without(self.narrower.counts(evaluation))

    def flags(self, evaluation: Binary, rows: Rows = EVERY_ROW) -> Mask:
        return self.wider.flags(evaluation, rows) & ~self.narrower.flags(evaluation, rows)

    def flagged_rows(self, evaluation: Binary) -> list[int]:
        pairs = zip(self.wider.flagged_rows(evaluation), self.narrower.flagged_rows(evaluation), strict=True)
        return [more - fewer for more, fewer in pairs]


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
