"""A model that scores two classes."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from core.arrays import Amount, Floats, Mask
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.confusion import Cell, Confusion
from core.evaluation.places import Queue
from core.evaluation.ranking import Payoff, Ranking, Side
from core.memo import once
from core.parallel import in_parallel
from core.reading.numbers import complement
from core.roles.roles import Scale, Task

# No score is at least NaN, or at most NaN, so this cutoff flags nothing even among infinite scores.
FLAG_NOTHING = math.nan


def _picked(values: Floats, rows: Mask) -> Floats:
    """`values[rows]`, a few times faster for a mask with no pattern to it."""
    picked, filled = np.empty(np.count_nonzero(rows)), 0
    for start in range(0, len(rows), 1 << 16):
        places = np.flatnonzero(rows[start : start + (1 << 16)])
        picked[filled : filled + len(places)] = values[start:].take(places)
        filled += len(places)
    return picked


@dataclass(frozen=True, eq=False, kw_only=True)
class Binary(Evaluation):
    """`truth` is 1 or 0. A model with labels only has scores of 1 and 0. `payoffs` follows `Cell`.

    Under a capacity, `places` has these rows' places in the whole file's `queue`. Rules call the scores `score_word`.
    """

    task: ClassVar[Task] = Task.BINARY

    scores: Floats
    positive: str
    negative: str
    prevalence: float | None = None
    payoffs: tuple[Payoff, ...] | None = None
    currency: str = ""
    score_word: str = "score"
    places: Floats | None = None
    queue: Queue | None = None

    @property
    def has_scores(self) -> bool:
        return self.columns.score is not None

    @property
    def has_probabilities(self) -> bool:
        return self.has_scores and self.columns.scale.is_probability

    @property
    def all_scores(self) -> tuple[Floats, ...]:
        return (self.scores,) if self.has_scores else ()

    def unscored(self) -> Mask:
        return np.isnan(self.scores)

    def warm_up(self) -> None:
        super().warm_up()
        self.at(FLAG_NOTHING)
        if self.places is not None:
            self.by_place.at(FLAG_NOTHING)
        if self.columns.is_gain and (self.places is not None or not self.size):
            (self.as_expected if self.places is None else self.as_expected.by_place).at(FLAG_NOTHING)

    @once
    def as_expected(self) -> "Binary":
        """For scores that are expected gains. Each row earns its score if flagged, and is positive if that pays."""
        truth = np.where(self.truth >= UNKNOWN, (self.scores >= 0).view(np.int8), self.truth)
        return replace(self, truth=truth, prevalence=None, payoffs=(self.scores, self.scores, 0.0, 0.0))

    @property
    def holds_places(self) -> bool:
        """Whether this is another's `by_place`."""
        return self.queue is not None and self.places is None

    @once
    def by_place(self) -> "Binary":
        """The same rows with their places for scores, so that any capacity is a cutoff."""
        assert self.places is not None
        columns = replace(self.columns, scale=Scale.SCORE, lower_is_positive=True)
        return replace(self, columns=columns, scores=self.places, places=None)

    def oriented(self, scores: Amount) -> Amount:
        """From the file's direction to the ranking's, or back."""
        return 0.0 - scores if self.columns.lower_is_positive else scores

    def as_probability(self, scores: Amount) -> Amount:
        return complement(scores) if self.columns.lower_is_positive else scores

    def _side(self, truth: int) -> Side:
        rows = self.rows_where(self.truth == truth)
        cells = {1: (Cell.TP, Cell.FN), 0: (Cell.FP, Cell.TN)}.get(truth)
        payoffs = [self.payoffs[cell] for cell in cells] if self.payoffs and cells else [0.0, 0.0]
        flagged, unflagged = (payoff[rows] if isinstance(payoff, np.ndarray) else payoff for payoff in payoffs)
        weights = None if self.weights is None else self.weights[rows]
        return Side.sorting(self.oriented(_picked(self.scores, rows)), weights, (flagged, unflagged))

    @once
    def ranking(self) -> Ranking:
        spread = in_parallel if len(self.truth) > 500_000 else map
        return Ranking(*spread(self._side, (1, 0, UNKNOWN)))

    @once
    def score_range(self) -> tuple[float, float]:
        """The lowest and highest finite score."""
        ends = [
            self.oriented(side.scores[rank])
            for side in self.ranking.sides
            for rank in (np.searchsorted(side.scores, -np.inf, side="right"), side.rank_of(np.inf) - 1)
            if 0 <= rank < len(side) and np.isfinite(side.scores[rank])
        ]
        return float(min(ends, default=0)), float(max(ends, default=1))

    @once
    def first_cutoff(self) -> float:
        if self.columns.own_cutoff is not None:
            return self.columns.own_cutoff
        if self.has_probabilities or not self.has_scores:
            return 0.5
        rows = self.rows_where(self.truth >= UNKNOWN)
        scores = self.scores[rows]
        if not len(scores) or scores.min() < 0 < scores.max():
            return 0.0
        if self.weights is None:
            return float(np.median(scores))
        weights = self.weights[rows]
        middle = [np.quantile(sign * scores, 0.5, weights=weights, method="inverted_cdf") * sign for sign in (1, -1)]
        return float(np.mean(middle))

    def at(self, cutoff: Amount) -> Confusion:
        """The counts on these rows at one cutoff, or at each of an array of them, in O(log n) each."""
        positives, negatives, unknown = self.ranking.sides
        ranks = [side.rank_of(self.oriented(cutoff)) for side in self.ranking.sides]
        fn, tn = positives.weight_below(ranks[0]), negatives.weight_below(ranks[1])
        tp, fp = positives.total - fn, negatives.total - tn
        squares = None
        if self.counted:
            flagged = tp + fp + unknown.total - unknown.weight_below(ranks[2])
        else:
            flagged = 1.0 * sum(len(side) - rank for side, rank in zip(self.ranking.sides, ranks, strict=True))
            fn2, tn2 = positives.squares_below(ranks[0]), negatives.squares_below(ranks[1])
            tp2, fp2 = positives.squares_below(len(positives)) - fn2, negatives.squares_below(len(negatives)) - tn2
            squares = (tp2, fp2, fn2, tn2)
        threshold = self.as_probability(np.float64(1) * cutoff) if self.has_probabilities else np.nan
        earned = (positives.earned(ranks[0]), negatives.earned(ranks[1])) if self.payoffs else None
        return Confusion(tp, fp, fn, tn, flagged, threshold, squares, earned, self._pending(ranks[2]))

    def _pending(self, rank: Amount) -> Confusion | None:
        if not len(unknown := self.ranking.unknown):
            return None
        below, squares = unknown.weight_below(rank), None
        if not self.counted:
            below2 = unknown.squares_below(rank)
            squares = (0.0, unknown.squares_below(len(unknown)) - below2, 0.0, below2)
        return Confusion(0.0, unknown.total - below, 0.0, below, squares=squares)

    @once
    def every_row(self) -> "Binary":
        """With the rows that have no outcome among the negatives, for a figure that needs no outcomes."""
        return replace(self, truth=self.truth + (self.truth == UNKNOWN), prevalence=None, payoffs=None)

    def in_use(self, cutoff: Amount) -> Confusion:
        """As `at`, at the stated prevalence if there is one."""
        return self.at(cutoff).at_prevalence(self.prevalence)

    def class_factors(self) -> tuple[float, float]:
        """What the stated prevalence multiplies a positive's and a negative's weight by."""
        unit = self.at(FLAG_NOTHING)
        stated = unit.at_prevalence(self.prevalence)
        if self.prevalence is None or not (unit.positives and unit.negatives):
            return 1.0, 1.0
        return stated.positives / unit.positives, stated.negatives / unit.negatives
