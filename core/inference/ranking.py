"""Intervals and paired tests for figures of how scores order the rows."""

import math
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.ranking import Ranking, Tally
from core.inference.cells import FEWEST_GROUPS_IN_CLASS, TOO_FEW_GROUPS_IN_CLASS
from core.inference.resampling import MOST_ROWS_SHARED, draw_shared_totals, draw_totals, halves, sums_by
from core.inference.sampling import Grouping, Variance, between_groups, is_grouped, sampling_of

FEWEST_IN_CLASS = 10
TOO_FEW = f"an interval needs at least {FEWEST_IN_CLASS} rows in each class"
LEVELS_RESAMPLED = 250
LEVELS_PAIRED = 81
DRAWS = 500


def smaller_class(evaluation: Binary) -> float:
    return float(min(side.total if evaluation.counted else len(side) for side in evaluation.ranking.sides[:2]))


def lacks_rows(evaluation: Evaluation, *others: Evaluation) -> str | None:
    """Why a figure that sets classes against each other can have no interval, if so."""

    def check() -> str | None:
        rows = evaluation.judged
        truth = evaluation.truth[rows]
        sizes = np.bincount(truth, evaluation.weights_of(rows) if evaluation.counted else None)
        if sizes[sizes > 0].min() < FEWEST_IN_CLASS:
            return TOO_FEW
        for grouping in sampling.groupings:
            groups = np.count_nonzero(grouping.folded.table(truth, len(sizes), None), axis=0)
            if groups[sizes > 0].min() < FEWEST_GROUPS_IN_CLASS:
                return TOO_FEW_GROUPS_IN_CLASS
        return None

    if isinstance(evaluation, Binary):
        if smaller_class(evaluation) < FEWEST_IN_CLASS:
            return TOO_FEW
        if not any(map(is_grouped, (evaluation, *others))):
            return None
    sampling = sampling_of(evaluation, *others)
    return sampling.lack or evaluation.remembered(("lacks rows", len(sampling.groupings)), check)


def _of_independent_rows(evaluation: Binary, value: float) -> Variance:
    """With uneven weights the error itself is uncertain, so an interval takes more of them."""
    if evaluation.counted:
        return Variance(value, math.inf, value)
    kish = min(side.total**2 / side.squares_below(len(side)) for side in evaluation.ranking.sides[:2])
    return Variance(value, max(float(kish) / 2, 2), value)


def _placements(tally: Tally, squares: Tally) -> Floats:
    """For each class: its weight, its mean placement, and the sum of squares around that mean."""
    beaten_by, beats = tally.fp - tally.negatives / 2, tally.tp - tally.positives / 2
    sides = (beaten_by, tally.positives, squares.positives), (beats, tally.negatives, squares.negatives)
    found = np.zeros((2, 3))
    for sums, (placements, weights, squared) in zip(found, sides, strict=True):
        if weight := weights.sum():
            placements -= (mean := placements @ weights / weight)
            sums[:] = weight, mean, squared @ (placements * placements)
    return found


def _delong(evaluation: Binary) -> float:
    """DeLong, DeLong and Clarke-Pearson (1988). A row's placement is the weight of the other class above it."""
    ranking = evaluation.ranking
    if evaluation.counted:
        parts = ranking.in_stretches(lambda tally: _placements(tally, tally))
    else:
        levels = ranking.levels()
        parts = [_placements(ranking.tally(levels), ranking.tally(levels, squared=True))]
    weights, means, squares = np.transpose(parts)
    between = weights * (means - np.average(means, axis=1, weights=weights, keepdims=True)) ** 2
    rows = np.array([side.total if evaluation.counted else len(side) for side in ranking.sides[:2]])
    return float((squares + between).sum(1) @ (rows / (rows - 1)) / weights.sum(1).prod() ** 2)


def area_influence(ranking: Ranking, scores: Floats, is_positive: Mask) -> Floats:
    """How far each row pulls the area under the ROC curve, for each unit of its weight."""
    influence = np.empty(len(scores))
    positives, negatives = ranking.positives, ranking.negatives
    for rows, own, other in ((is_positive, positives, negatives), (~is_positive, negatives, positives)):
        places = np.flatnonzero(rows)
        places = places[np.argsort(scores[places])]
        ranks = (np.searchsorted(other.scores, own.scores, side=side) for side in ("left", "right"))
        below = sum(map(other.weight_below, ranks)) / 2 / other.total
        wins = below if own is positives else 1 - below
        influence[places] = (wins - np.average(wins, weights=own.weights)) / own.total
    return influence


def _own_influence(evaluation: Binary) -> Floats:
    rows = evaluation.judged
    return area_influence(evaluation.ranking, evaluation.oriented(evaluation.scores[rows]), evaluation.truth[rows] == 1)


def area_variance(evaluation: Binary, baseline: Binary | None = None) -> Variance:
    """Of the area under the ROC curve, or of its difference from a baseline's."""

    def compute() -> Variance:
        if baseline is None and not is_grouped(evaluation):
            return _of_independent_rows(evaluation, _delong(evaluation))
        influence = _own_influence(evaluation) - (_own_influence(baseline) if baseline else 0)
        sampling = sampling_of(evaluation, *filter(None, [baseline]))
        found = sampling.variance(influence, evaluation.truth[evaluation.judged])
        return max(found, _of_independent_rows(evaluation, found.if_independent), key=lambda one: one.inflation)

    return evaluation.remembered(("area variance", baseline and baseline.name), compute)


def _levels(evaluation: Binary, most: int) -> Ints:
    """Each judged row's level of score, from 0 at the top to under `most`. The top levels are the finest."""
    edges = np.unique(evaluation.ranking.positives.quantiles(1 - np.linspace(0, 1, most)[1:] ** 1.5))
    scores: Floats = evaluation.oriented(evaluation.scores[evaluation.judged])
    return len(edges) - np.searchsorted(edges, scores, "right")


def _drawn_alone(evaluation: Binary) -> list[Tally]:
    levels = evaluation.ranking.levels(LEVELS_RESAMPLED)
    tally, squared = evaluation.ranking.tally(levels), evaluation.ranking.tally(levels, squared=True)
    squares = None if evaluation.counted else np.append(squared.positives, squared.negatives)
    positives, negatives = np.split(draw_totals(np.append(tally.positives, tally.negatives), squares, DRAWS), 2, axis=1)
    return [Tally(positives, negatives)]


def _tally_of(draws: Floats) -> Tally:
    """From each draw's totals at the negatives' levels, and then at the positives'."""
    negatives, positives = np.split(draws, 2, axis=1)
    return Tally(positives, negatives)


def _drawn_together(baseline: Binary, model: Binary, among_many: bool) -> list[Tally]:
    """Over cells of class, level and level."""
    rows, size = baseline.judged, LEVELS_PAIRED
    shape = (2, size, size)
    cells = np.ravel_multi_index((baseline.truth[rows], _levels(baseline, size), _levels(model, size)), shape)
    weights = baseline.weights_of(rows)
    totals = np.bincount(cells, weights) * 1.0
    filled = np.flatnonzero(totals)
    if among_many and baseline.counted and baseline.size <= MOST_ROWS_SHARED:
        draws = draw_shared_totals(totals[filled], DRAWS)
    else:
        draws = draw_totals(totals[filled], None if baseline.counted else np.bincount(cells, weights**2)[filled], DRAWS)
    truth, *levels = np.unravel_index(filled, shape)
    return [_tally_of(sums_by(truth * size + level, 2 * size, draws)) for level in levels]


def _halved(models: Sequence[Binary], grouping: Grouping, weights: Floats | None) -> tuple[list[Tally], float]:
    """Tallies of random halves of the groups, which scatter as much as resamples do, and the degrees of freedom."""
    groups, truth = grouping.folded, models[0].truth[models[0].judged].astype(np.intp)
    size = LEVELS_PAIRED if len(truth) < 20_000 else LEVELS_RESAMPLED
    tables = [groups.table(truth * size + _levels(one, size), 2 * size, weights) for one in models]
    by_class = tables[0].reshape(-1, 2, size).sum(2)
    freedom = float(between_groups(by_class, by_class)[1].min())
    return [_tally_of(halves(groups.count, DRAWS) @ table) for table in tables], freedom


def resampled_tallies(models: Sequence[Binary], among_many: bool) -> list[tuple[list[Tally], float]]:
    """One or two models' tallies in the same resamples, with degrees of freedom: by row, and then by each grouping."""
    rows = _drawn_together(models[0], models[1], among_many) if len(models) > 1 else _drawn_alone(*models)
    found = [(rows, _of_independent_rows(models[0], 1).freedom)]
    if any(map(is_grouped, models)):
        sampling = sampling_of(*models)
        found += [_halved(models, grouping, sampling.weights) for grouping in sampling.groupings]
    return found


def variance_of_draws(draws: Sequence[tuple[Floats, float]]) -> Variance:
    """From a figure's value in each set of `resampled_tallies`."""
    alone, *_ = spreads = [float(np.nanvar(values, ddof=1)) for values, _ in draws]
    found = (Variance(max(own, alone), freedom, alone) for own, (_, freedom) in zip(spreads, draws, strict=True))
    return max(found, key=lambda one: one.inflation)
