"""What the metrics of a grid of several classes share: how each is measured, and what it hands to inference."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from core.arrays import Amount, Floats, Ints
from core.evaluation.multiclass import Matrix, Multiclass
from core.evaluation.rule import Rule
from core.inference import methods
from core.inference.cells import GroupedCells
from core.inference.ranking import lacks_rows
from core.inference.resampling import (
    bootstrap_test,
    draw_totals,
    mcnemar,
    percentile_interval,
    share_interval,
    share_method,
    sums_by,
)
from core.inference.sampling import is_grouped, sampling_of
from core.inference.slopes import slopes_of
from core.metrics import counts
from core.metrics.metric import Estimate, Metric, Result, defined_metrics
from core.roles.roles import Task

DRAWS = 1_000
CELLS_DRAWN_AT_MOST = 20_000_000


@dataclass(frozen=True, eq=False)
class Margins:
    """For each class, along the last axis: rows rightly predicted, rows that are it, and rows predicted as it."""

    right: Floats
    actual: Floats
    predicted: Floats

    @staticmethod
    def of(cells: Floats, actual: Ints, predicted: Ints, size: int) -> "Margins":
        """From the totals of some cells of the matrix, with a row of totals for each resample."""
        hits = actual == predicted
        parts = ((cells[:, hits], actual[hits]), (cells, actual), (cells, predicted))
        return Margins(*(sums_by(codes, size, totals) for totals, codes in parts))

    @property
    def total(self) -> Amount:
        return self.actual.sum(-1)

    @property
    def precision(self) -> Floats:
        return self.right / self.predicted

    @property
    def recall(self) -> Floats:
        return self.right / self.actual

    @property
    def f1(self) -> Floats:
        return 2 * self.right / (self.actual + self.predicted)

    def macro(self, figures: Floats) -> Amount:
        """An undefined figure counts as 0, so that never predicting a hard class is not rewarded."""
        return np.nan_to_num(figures).sum(-1) / np.count_nonzero(self.actual + self.predicted, axis=-1)

    def weighted(self, figures: Floats) -> Amount:
        return np.vecdot(np.nan_to_num(figures), self.actual) / self.total


def _draws_for(cell_count: int) -> int:
    return int(np.clip(CELLS_DRAWN_AT_MOST // cell_count, 200, DRAWS))


def _resampled(matrix: Matrix, inflation: float = 1) -> Margins:
    # Two rows in all, half right and half wrong, keep a faultless small file from passing for certainty.
    size, present, totals, squared = len(matrix.labels), np.unique(matrix.filled[0]), matrix.counts, matrix.squares
    prior = np.zeros((size, size))
    prior[present, present] = 1 / len(present)
    prior[present, np.roll(present, 1) if len(present) > 1 else (present + 1) % size] += 1 / len(present)
    actual, predicted = cells = np.nonzero(totals + prior)
    squares = None if squared is None else squared[cells]
    if inflation > 1:
        squares = inflation * (totals[cells] if squares is None else squares)
    draws = draw_totals(totals[cells], squares, _draws_for(len(actual)), prior[cells], actual)
    return Margins.of(draws, actual, predicted, size)


def margins_of(evaluation: Multiclass) -> Margins:
    def margins(cells: Floats) -> Margins:
        return Margins(cells.diagonal().copy(), cells.sum(1), cells.sum(0))

    return evaluation.remembered("margins", lambda: margins(evaluation.matrix.counts))


Draws = dict["MatrixMetric", Floats]


def _figures_in(margins: Margins) -> Draws:
    """Every metric in each resample. That is kept in place of the margins, which grow with the classes."""
    return {metric: metric.of(margins) for metric in defined_metrics() if isinstance(metric, MatrixMetric)}


def resampled_figures(evaluation: Multiclass) -> tuple[Draws, list[Estimate]]:
    """Each metric's draws, and the interval of each class's F1."""

    def compute() -> tuple[Draws, list[Estimate]]:
        margins = _resampled(evaluation.matrix)
        with np.errstate(all="ignore"):
            by_class = map(percentile_interval, margins_of(evaluation).f1.tolist(), margins.f1.T)
        return _figures_in(margins), list(by_class)

    return evaluation.remembered("resampled figures", compute)


def _paired_draws(baseline: Multiclass, model: Multiclass, inflation: float = 1) -> tuple[Draws, Draws, float | None]:
    """Both models' figures in the same resamples, and McNemar's p-value if the rows are plain."""
    rows, size = model.judged, len(model.classes)
    codes = np.ravel_multi_index((model.truth[rows], baseline.predicted[rows], model.predicted[rows]), (size,) * 3)
    cells, places = np.unique(codes, return_inverse=True)
    weights = model.weights_of(rows)
    totals = np.bincount(places, weights) * 1.0
    is_plain = model.counted and inflation == 1
    squares = None if is_plain else np.bincount(places, model.squares_of(weights)) * inflation
    draws = draw_totals(totals, squares, _draws_for(len(cells)))
    actual, before, after = np.unravel_index(cells, (size,) * 3)
    gained, lost = totals[(after == actual) & (before != actual)], totals[(before == actual) & (after != actual)]
    p_value = mcnemar(gained.sum(), lost.sum()) if is_plain else None
    first, second = (_figures_in(Margins.of(draws, actual, predicted, size)) for predicted in (before, after))
    return first, second, p_value


@dataclass(frozen=True, kw_only=True, eq=False)
class MatrixMetric(Metric):
    """A function of `Margins`. `is_proportion` says that it equals the share of rows that are right."""

    task: ClassVar[Task] = Task.MULTICLASS

    is_proportion: bool = False

    def of(self, margins: Margins) -> Amount:
        with np.errstate(all="ignore"):
            return self.compute(margins)

    def _on_examples(self) -> tuple[float, float]:
        sizes = np.array([50.0, 30, 20])
        return float(self.of(Margins(0.9 * sizes, sizes, sizes))), float(self.of(Margins(0.2 * sizes, sizes, sizes)))

    def _influence(self, evaluation: Multiclass) -> Floats:
        """A row adds to its actual class, to its predicted class, and to the rows that are right if those agree."""
        margins, rows, codes = margins_of(evaluation), evaluation.judged, evaluation.matrix.codes
        totals = np.concatenate((margins.right, margins.actual, margins.predicted))
        found = slopes_of(lambda moved: self.of(Margins(*np.split(moved.T, 3, axis=1))), totals, totals / 100)
        right, actual, predicted = slopes = np.zeros((3, len(evaluation.classes)))
        slopes[:, codes] = np.nan_to_num(found).reshape(3, -1)
        truth, guess = evaluation.truth[rows], evaluation.predicted[rows]
        influence: Floats = actual[truth] + predicted[guess] + right[truth] * (truth == guess)
        return influence

    def _of_grouped_rows(self, evaluation: Multiclass, value: float) -> Result:
        sampling, rows = sampling_of(evaluation), evaluation.judged
        # The rows that are wrong show what any figure of the grid needs when there are few of them.
        wrong = GroupedCells.of(sampling, (evaluation.truth[rows] != evaluation.predicted[rows]) * 1, 2)
        variance = wrong.variance(lambda totals: totals[0] / totals.sum(0), is_share=True)
        if variance.lack:
            return Estimate(value, no_interval=variance.lack)
        if self.is_proportion:
            (hits, misses), (first, second) = wrong.totals, wrong.squares * variance.inflation
            return Estimate(value, *share_interval(hits, misses, (first, second)), method=methods.WILSON_EFFECTIVE)
        inflation = max(variance.inflation, sampling.variance(self._influence(evaluation)).inflation)
        return percentile_interval(value, self.of(_resampled(evaluation.matrix, inflation)))

    def _measure(self, evaluation: Multiclass, with_interval: bool) -> Result:
        value, matrix = float(self.of(margins_of(evaluation))), evaluation.matrix
        if not (with_interval and np.isfinite(value)):
            return Estimate(value)
        if len(matrix.labels) < 2 and not self.is_proportion:
            return Estimate(value, no_interval=counts.ONE_CLASS)
        if self.key.endswith("_macro") and (lack := lacks_rows(evaluation)):
            return Estimate(value, no_interval=lack)
        if is_grouped(evaluation):
            return self._of_grouped_rows(evaluation, value)
        if self.is_proportion:
            is_right, squares = np.equal(*matrix.filled), matrix.squared_totals
            right, total = matrix.totals[is_right].sum(), matrix.totals.sum()
            split = None if squares is None else (squares[is_right].sum(), squares[~is_right].sum())
            interval, fraction = share_interval(right, total - right, split), None if split else (right, total)
            return Estimate(value, *interval, method=share_method(split), fraction=fraction)
        return percentile_interval(value, resampled_figures(evaluation)[0][self])

    def paired(self, baseline: Multiclass, model: Multiclass, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        if is_grouped(model) or is_grouped(baseline):
            variance = sampling_of(model, baseline).variance(self._influence(model) - self._influence(baseline))
            if variance.lack:
                return Estimate(difference, no_interval=variance.lack)
            before, after, p_value = _paired_draws(baseline, model, variance.inflation)
        else:
            before, after, p_value = model.remembered(("paired", baseline.name), lambda: _paired_draws(baseline, model))
        found = bootstrap_test(difference, after[self] - before[self])
        is_exact = self.is_proportion and p_value is not None
        return replace(found, p_value=p_value, p_value_is_bound=None, method=methods.MCNEMAR) if is_exact else found
