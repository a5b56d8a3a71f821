"""Scores sorted once, so that any cutoff is a binary search. Here a higher score is always more positive."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise, repeat, starmap
from typing import TypeVar

import numpy as np

from core.arrays import Amount, Floats, Ints, Mask
from core.memo import once
from core.parallel import in_parallel

Value = TypeVar("Value")
Payoff = float | Floats
SCORES_AT_ONCE = 30_000


def _running(values: Floats) -> Floats:
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, out=sums[1:])
    return sums


@dataclass(frozen=True, eq=False)
class Side:
    """One class's rows in ascending order of score. `payoffs` is what a row earns if flagged, and if not."""

    scores: Floats
    weights: Floats | None = None
    payoffs: tuple[Payoff, Payoff] = (0.0, 0.0)

    @staticmethod
    def sorting(scores: Floats, weights: Floats | None, payoffs: tuple[Payoff, Payoff] = (0.0, 0.0)) -> "Side":
        """Takes over `scores`. Ties are ordered by weight and payoff, so the file's row order leaves no trace."""
        companions = [values for values in (weights, *payoffs) if isinstance(values, np.ndarray)]
        if not companions:
            scores.sort()
            return Side(scores, None, payoffs)
        order = np.lexsort((*companions, scores))
        flagged, unflagged = (payoff[order] if isinstance(payoff, np.ndarray) else payoff for payoff in payoffs)
        return Side(scores[order], None if weights is None else weights[order], (flagged, unflagged))

    def __len__(self) -> int:
        return len(self.scores)

    def rank_of(self, cutoff: Amount) -> Amount:
        # side="left" keeps a score equal to the cutoff on the flagged side. NaN sorts last, and flags nothing.
        return self.scores.searchsorted(cutoff, side="left")

    @once
    def _weight_sums(self) -> Floats | None:
        return None if self.weights is None else _running(self.weights)

    @once
    def _square_sums(self) -> Floats | None:
        return None if self.weights is None else _running(self.weights**2)

    @once
    def _payoff_sums(self) -> list[Floats | None]:
        weights = 1.0 if self.weights is None else self.weights
        return [_running(payoff * weights) if isinstance(payoff, np.ndarray) else None for payoff in self.payoffs]

    def weight_below(self, rank: Amount) -> Amount:
        return np.float64(1) * rank if self._weight_sums is None else self._weight_sums[rank]

    def squares_below(self, rank: Amount) -> Amount:
        return np.float64(1) * rank if self._square_sums is None else self._square_sums[rank]

    @property
    def total(self) -> Amount:
        return self.weight_below(len(self))

    def earned(self, rank: Amount) -> Amount:
        """The total payoff when the rows from this rank up are flagged."""
        below = self.weight_below(rank)
        flagged, unflagged = self._payoff_sums
        return (self.payoffs[0] * (self.total - below) if flagged is None else flagged[-1] - flagged[rank]) + (
            self.payoffs[1] * below if unflagged is None else unflagged[rank]
        )

    def quantiles(self, shares: Floats) -> Floats:
        """Scores that occur, with about these shares of the weight below them."""
        if not len(self):
            return np.empty(0)
        sums = self._weight_sums
        ranks = shares * len(self) if sums is None else np.searchsorted(sums, shares * sums[-1], side="right") - 1
        return self.scores[np.minimum(ranks.astype(np.int64), len(self) - 1)]


@dataclass(frozen=True, eq=False)
class Tally:
    """The positives' and negatives' weight at each level of score, highest first, along the last axis.

    For a stretch of a longer tally, `above` is each class's weight before it, and `whole` its weight in all.
    """

    positives: Floats
    negatives: Floats
    above: tuple[Amount, Amount] = (0.0, 0.0)
    whole: tuple[Amount, Amount] | None = None

    @once
    def tp(self) -> Amount:
        return np.cumsum(self.positives, axis=-1) + self.above[0]

    @once
    def fp(self) -> Amount:
        return np.cumsum(self.negatives, axis=-1) + self.above[1]

    @property
    def totals(self) -> tuple[Amount, Amount]:
        """Shaped to divide `tp` and `fp`."""
        return self.whole or (self.tp[..., -1:], self.fp[..., -1:])

    def at_prevalence(self, prevalence: float | None) -> "Tally":
        if prevalence is None:
            return self
        with np.errstate(all="ignore"):
            up, down = prevalence / self.totals[0], (1 - prevalence) / self.totals[1]
            above, whole = (self.above[0] * up, self.above[1] * down), (self.totals[0] * up, self.totals[1] * down)
            return Tally(self.positives * up, self.negatives * down, above, whole)


@dataclass(frozen=True, eq=False)
class Levels:
    """Levels of score, as the rank on each side at which each level starts, from the top down."""

    positive_ranks: Ints
    negative_ranks: Ints


@dataclass(frozen=True, eq=False)
class Ranking:
    positives: Side
    negatives: Side
    unknown: Side

    @property
    def sides(self) -> tuple[Side, Side, Side]:
        return self.positives, self.negatives, self.unknown

    def levels(self, most: int | None = None) -> Levels:
        """Each distinct positive score is a level, and so is each run of negatives between two of them.

        Merging those runs loses nothing that a ranking metric sees. `most` merges positive scores too.
        """
        ours, theirs = self.positives.scores, self.negatives.scores
        starts = np.flatnonzero(np.concatenate(([len(ours) > 0], ours[1:] != ours[:-1])))
        if most is not None and len(starts) > most:
            # Precision changes fastest among the top scores, so they get finer levels.
            shares = 1 - np.linspace(0, 1, 2 * most + 1)[1:] ** 2
            edges = np.unique(np.append(self.positives.quantiles(shares), -np.inf))[::-1]
            return Levels(self.positives.rank_of(edges), self.negatives.rank_of(edges))
        positive_ranks, negative_ranks = np.zeros((2, 2 * len(starts) + 1), np.int32)
        positive_ranks[1::2] = positive_ranks[2::2] = starts[::-1]
        positive_ranks[0] = len(ours)
        distinct = ours[starts]
        ranks = np.searchsorted(theirs, distinct)
        negative_ranks[1::2] = ranks[::-1]
        if len(theirs):
            tied = np.flatnonzero(theirs[np.minimum(ranks, len(theirs) - 1)] == distinct)
            ranks[tied] = np.searchsorted(theirs, distinct[tied], side="right")
        negative_ranks[:-1:2] = ranks[::-1]
        return Levels(positive_ranks, negative_ranks)

    def tally(self, levels: Levels, squared: bool = False) -> Tally:
        def between(side: Side, ranks: Ints) -> Floats:
            weigh = side.squares_below if squared else side.weight_below
            below, amounts = ranks if side.weights is None else weigh(ranks), np.empty(len(ranks))
            amounts[0] = weigh(len(side)) - below[0]
            np.subtract(below[:-1], below[1:], out=amounts[1:])
            return amounts

        return Tally(between(self.positives, levels.positive_ranks), between(self.negatives, levels.negative_ranks))

    def stretches(self) -> list["Ranking"]:
        """The rows with an outcome in parts that stay in the processor's cache, lowest first. Ties stay together."""
        edges = np.unique(self.positives.scores[SCORES_AT_ONCE::SCORES_AT_ONCE])

        def cut(side: Side) -> list[Side]:
            spans = starmap(slice, pairwise([0, *side.rank_of(edges).tolist(), len(side)]))
            return [Side(side.scores[span], None if side.weights is None else side.weights[span]) for span in spans]

        return list(map(Ranking, cut(self.positives), cut(self.negatives), repeat(Side(np.empty(0)))))

    def in_stretches(self, work: Callable[[Tally], Value]) -> list[Value]:
        """Works through the exact tally a stretch at a time."""
        parts, whole = self.stretches(), (self.positives.total, self.negatives.total)
        ends = np.cumsum([(len(part.positives), len(part.negatives)) for part in parts], axis=0)

        def stretch(place: int) -> Value:
            part = parts[place]
            tp, fp = (side.total - side.weight_below(end) for side, end in zip(self.sides, ends[place], strict=False))
            return work(replace(part.tally(part.levels()), above=(tp, fp), whole=whole))

        return list(in_parallel(stretch, range(len(parts))))

    def distinct_scores(self) -> Floats:
        """Highest first."""
        scores = np.concatenate([side.scores for side in self.sides])
        scores.sort()
        is_last: Mask = np.append(scores[1:] != scores[:-1], True)[: len(scores)]
        return np.flip(scores[is_last])

    @once
    def landmarks(self) -> Floats:
        """About two thousand scores, highest first, that trace every curve to within a pixel."""
        if sum(map(len, self.sides)) <= 2_000:
            return self.distinct_scores()
        shares = np.concatenate((np.linspace(0, 1, 600), 1 - np.geomspace(1e-8, 0.1, 200)))
        found = [side.quantiles(shares) for side in self.sides]
        found += [side.scores[-100:] for side in self.sides]
        finite = np.concatenate(found)[np.isfinite(np.concatenate(found))]
        evenly = np.linspace(finite.min(), finite.max(), 150) if len(finite) else np.empty(0)
        found += [side.scores[np.minimum(side.rank_of(evenly), len(side) - 1)] for side in self.sides if len(side)]
        return np.unique(np.concatenate(found))[::-1]
