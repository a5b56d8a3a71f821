"""Rows in bins by probability: what each bin promised, what happened, and how far chance alone would move that."""

from dataclasses import dataclass, fields

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.binary import Binary
from core.inference.sampling import Grouping, between_groups, is_grouped, sampling_of
from core.memo import once

BINS = 32


@dataclass(frozen=True, eq=False)
class Bins:
    """Lowest first, with none empty. `edges` and `tops` are their lowest and highest scores, as the ranking has them.

    `rows`, `weights` and `squares` have a row for the positives and one for the negatives. `expected` is the weight of
    positives that the probabilities promise.
    """

    edges: Floats
    tops: Floats
    rows: Floats
    weights: Floats
    squares: Floats
    expected: Floats

    @once
    def totals(self) -> Floats:
        return np.asarray(self.weights.sum(axis=0))

    @once
    def predicted(self) -> Floats:
        return np.clip(self.expected / self.totals, 0, 1)

    @once
    def sizes(self) -> Floats:
        """How many unweighted rows would pin each bin's share of positives as well, if its probability is right.

        Sampling may have favoured one class. A bin can lack that class by chance, so the ratio between the two classes'
        weights is pooled over the bins.
        """
        both = (self.rows > 0).all(axis=0)
        means, trust = self.weights[:, both] / self.rows[:, both], 1 / (1 / self.rows[:, both]).sum(axis=0)
        ratio = np.exp(np.average(np.log(means[0] / means[1]), weights=trust)) if both.any() else 1.0
        usual = (self.squares[0] / ratio**2 + self.squares[1]) / (self.weights[0] / ratio + self.weights[1])
        return np.asarray(self.totals / (usual * (ratio * (1 - self.predicted) + self.predicted)))

    def merged(self, places: Floats | Ints) -> "Bins":
        """Neighbours with the same place become one."""
        starts = np.flatnonzero(np.diff(places, prepend=np.nan))
        sums = (np.add.reduceat(getattr(self, part.name), starts, axis=-1) for part in fields(self)[2:])
        return Bins(self.edges[starts], np.maximum.reduceat(self.tops, starts), *sums)


def probabilities(evaluation: Binary, oriented: Floats) -> Floats:
    return 1 + oriented if evaluation.columns.lower_is_positive else oriented


def _fine_bins(evaluation: Binary) -> Bins:
    zero, one = sorted((evaluation.oriented(0.0), evaluation.oriented(1.0)))
    edges = np.unique(np.append(evaluation.ranking.landmarks, [zero, np.nextafter(zero, 1), one]))
    lows, tops = np.full(len(edges), np.inf), np.full(len(edges), -np.inf)
    (rows, weights, squares), expected = np.zeros((3, 2, len(edges))), np.zeros(len(edges))
    for place, (side, factor) in enumerate(zip(evaluation.ranking.sides, evaluation.class_factors(), strict=False)):
        ranks = np.append(side.rank_of(edges), len(side))
        filled = np.diff(ranks) > 0
        starts, ends = ranks[:-1][filled], ranks[1:][filled]
        chances = probabilities(evaluation, side.scores)
        if side.weights is None:
            own = squared = ends - starts
        else:
            own, squared = (np.add.reduceat(one, starts) for one in (side.weights, evaluation.squares_of(side.weights)))
            chances = chances * side.weights
        rows[place, filled] = own if evaluation.counted else ends - starts
        weights[place, filled], squares[place, filled] = own * factor, squared * factor**2
        expected[filled] += np.add.reduceat(chances, starts) * factor
        lows[filled] = np.minimum(lows[filled], side.scores[starts])
        tops[filled] = np.maximum(tops[filled], side.scores[ends - 1])
    kept = rows.any(axis=0)
    return Bins(*(part[..., kept] for part in (lows, tops, rows, weights, squares, expected)))


def fine_bins(evaluation: Binary) -> Bins:
    """A bin for each score, or for a large file a few thousand bins."""
    return evaluation.remembered("fine bins", lambda: _fine_bins(evaluation))


def _coarse_bins(evaluation: Binary) -> Bins:
    fine = fine_bins(evaluation)
    if len(fine.edges) <= BINS:
        return fine
    chances = np.clip(fine.predicted, 1e-12, 1 - 1e-12)
    logits = np.clip(np.log(chances / (1 - chances)), -9, 9)
    # Bins are narrow where rows are many, where outcomes are in doubt, and where a few rows lie far from the rest.
    parts = (fine.totals, fine.totals * chances * (1 - chances), np.gradient(logits) + 1e-12)
    share = sum(part / part.sum() for part in parts) / len(parts)
    places = np.floor((np.cumsum(share) - share / 2) * BINS)
    places[fine.predicted == 0], places[fine.predicted == 1] = -1, BINS + 1
    return fine.merged(places)


def coarse_bins(evaluation: Binary) -> Bins:
    """About `BINS` of them. Probabilities of exactly 0 and exactly 1 have their own."""
    return evaluation.remembered("coarse bins", lambda: _coarse_bins(evaluation))


def _effects_of(grouping: Grouping, evaluation: Binary, stretches: Floats) -> tuple[Floats, Floats]:
    judged, edges = evaluation.judged, coarse_bins(evaluation).edges
    truth, oriented = evaluation.truth[judged], evaluation.oriented(evaluation.scores[judged])
    places: Ints = np.digitize(oriented, edges) - 1
    misses = truth - probabilities(evaluation, oriented)
    own, factors = evaluation.weights_of(judged), np.where(truth, *evaluation.class_factors())
    weights, squares = own * factors, evaluation.squares_of(own) * factors**2
    everything = np.column_stack((stretches, np.ones(len(edges))))
    stakes, pulls = (grouping.table(places, len(edges), one) @ everything for one in (weights, weights * misses))
    none, first, second = (np.bincount(places, squares * misses**n, len(edges)) @ everything for n in range(3))
    mean = pulls.sum(axis=0) / stakes.sum(axis=0)
    variance, freedom = between_groups(pulls - stakes * mean, stakes)
    with np.errstate(all="ignore"):
        alone = second - 2 * mean * first + mean**2 * none
        around_mean = np.where(alone > 1e-9 * second, variance / alone, 1)
        around_zero = np.nan_to_num((pulls**2).sum(axis=0) / second, nan=np.inf)
    # Where a stretch has only one class, its misses hardly vary around their mean, and so hide how alike they are.
    effects = np.maximum(np.maximum(around_mean, np.minimum(around_zero, around_mean[-1])), 1)
    return effects[:-1], freedom[:-1]


def design_effects(evaluation: Binary, stretches: Floats) -> tuple[Floats, Floats]:
    """How many rows it takes to say as much as one independent row, and the degrees of freedom of that estimate.

    Each column of `stretches` marks some of the coarse bins, and gets one of each.
    """
    effects, freedom = np.ones(stretches.shape[1]), np.full(stretches.shape[1], np.inf)
    for grouping in sampling_of(evaluation).groupings if is_grouped(evaluation) else ():
        own_effects, own_freedom = _effects_of(grouping.folded, evaluation, stretches)
        effects, freedom = np.maximum(effects, own_effects), np.minimum(freedom, own_freedom)
    return effects, freedom
