"""The isotonic reliability curve, its band, and the split of the Brier score (Dimitriadis, Gneiting and Jordan, 2021).

The curve is the best guess at how often each score comes true, among those that never fall as the score rises.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.binary import Binary
from core.evaluation.ranking import Ranking
from core.inference.sampling import is_grouped, sampling_of, seeded
from core.metrics.bins import coarse_bins, design_effects, fine_bins, probabilities
from core.parallel import in_parallel
from core.progress import checkpoint

DRAWS = 400
MOST_BINS_DRAWN = 1_000


@dataclass(frozen=True, eq=False)
class Reliability:
    """The curve's steps, lowest first. Scores are the probability of the positive class, or else as the ranking's.

    Each step runs from `low` to `high`, holds `rows` and `weights`, and was positive `observed` of the time.
    """

    low: Floats
    high: Floats
    rows: Floats
    weights: Floats
    observed: Floats

    @property
    def brier(self) -> float:
        """That of the curve's own values."""
        return float(np.average(self.observed * (1 - self.observed), weights=self.weights))

    @property
    def base_rate(self) -> float:
        return float(np.average(self.observed, weights=self.weights))


def _pooled(positives: Floats, totals: Floats) -> tuple[Ints, Floats, Floats]:
    """Where each step of the isotonic fit starts, and its weight of positives and of all rows."""
    from scipy.optimize import isotonic_regression

    filled = np.flatnonzero(totals > 0)
    firsts = filled[isotonic_regression(positives[filled] / totals[filled], weights=totals[filled]).blocks[:-1]]
    return firsts, np.add.reduceat(positives, firsts), np.add.reduceat(totals, firsts)


def _steps(ranking: Ranking, factors: tuple[float, float], counted: bool) -> Floats:
    """Each step's lowest and highest score, its rows, and its weight of positives and of all rows."""
    # A run of negatives between two positives always ends up in one step, so it can start as one level.
    levels = ranking.levels()
    tally = ranking.tally(levels)
    positives = tally.positives[::-1] * factors[0]
    firsts, *weights = _pooled(positives, positives + tally.negatives[::-1] * factors[1])
    low, high, rows = np.full(len(firsts), np.inf), np.full(len(firsts), -np.inf), np.zeros(len(firsts))
    for side, ranks in zip(ranking.sides, (levels.positive_ranks, levels.negative_ranks), strict=False):
        bounds: Ints = np.append(ranks[::-1][firsts], len(side))
        has = np.diff(bounds) > 0
        low[has] = np.minimum(low[has], side.scores[bounds[:-1][has]])
        high[has] = np.maximum(high[has], side.scores[bounds[1:][has] - 1])
        rows += np.diff(side.weight_below(bounds) if counted else bounds)
    return np.array([low, high, rows, *weights])


def _reliability(evaluation: Binary) -> Reliability:
    """Rows that share a step within a stretch share one in the whole, so the stretches' steps are pooled again."""
    parts = [part for part in evaluation.ranking.stretches() if any(map(len, part.sides))]
    steps = partial(_steps, factors=evaluation.class_factors(), counted=evaluation.counted)
    low, high, rows, *weights = np.hstack(list(in_parallel(steps, parts)))
    firsts, positives, totals = _pooled(*weights)
    low, high = low[firsts], np.maximum.reduceat(high, firsts)
    if evaluation.has_probabilities:
        low, high = probabilities(evaluation, low), probabilities(evaluation, high)
    return Reliability(low, high, np.add.reduceat(rows, firsts), totals, positives / totals)


def reliability(evaluation: Binary) -> Reliability:
    return evaluation.remembered("reliability", lambda: _reliability(evaluation))


@dataclass(frozen=True, eq=False)
class Band:
    """At each of `predicted`, the range that holds 95% of the curves that right probabilities would give."""

    predicted: Floats
    low: Floats
    high: Floats


def _band(evaluation: Binary) -> Band:
    from scipy.optimize import isotonic_regression

    fine, coarse = fine_bins(evaluation), coarse_bins(evaluation)
    places = np.arange(len(coarse.edges))
    effects, _ = design_effects(evaluation, 1.0 * (np.abs(places[:, None] - places) <= len(places) // 8))
    within = np.searchsorted(coarse.edges, fine.edges, "right") - 1
    sizes = fine.totals * (coarse.sizes / coarse.totals / effects)[within]
    # Each bin must be worth a whole row, for its outcomes to be drawn.
    reached = np.floor(np.cumsum(sizes) - sizes / 2)
    kept = np.unique(reached, return_inverse=True)[1]
    kept = kept * min(MOST_BINS_DRAWN, kept[-1] + 1) // (kept[-1] + 1)
    bins, sizes = fine.merged(kept), np.maximum(np.round(np.bincount(kept, sizes)), 1)
    checkpoint()
    shares = seeded().binomial(sizes.astype(np.int64), bins.predicted, (DRAWS, len(sizes))) / sizes
    curves = [isotonic_regression(one, weights=bins.totals).x for one in shares]
    low, high = np.sort(curves, axis=0)[[DRAWS // 40 - 1, -DRAWS // 40]]
    return Band(bins.predicted, low, high)


def consistency_band(evaluation: Binary) -> Band | None:
    """Outcomes are drawn from the probabilities themselves, and the curve is fitted to each draw.

    Weights and clusters count through the number of independent rows that each bin is worth.
    """
    if not evaluation.has_probabilities or (is_grouped(evaluation) and sampling_of(evaluation).lack):
        return None
    return evaluation.remembered("consistency band", lambda: _band(evaluation))
