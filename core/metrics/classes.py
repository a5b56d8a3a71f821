"""Metrics for several classes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from core.arrays import Amount, Floats, Ints
from core.evaluation.confusion import Confusion
from core.evaluation.multiclass import Matrix, Multiclass
from core.evaluation.rule import Rule
from core.inference.resampling import bootstrap_test, draw_totals, mcnemar, percentile_interval, share_interval
from core.metrics import counts, ranks
from core.metrics.metric import Effort, Estimate, Metric, Result, Undefined, Unit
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
        return Margins(*(np.array([np.bincount(codes, row, size) for row in totals], float) for totals, codes in parts))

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


def _resampled(matrix: Matrix) -> Margins:
    # Two rows in all, half right and half wrong, keep a faultless small file from passing for certainty.
    size, present = len(matrix.labels), np.flatnonzero(matrix.counts.sum(1))
    prior = np.zeros((size, size))
    prior[present, present] = 1 / len(present)
    prior[present, np.roll(present, 1) if len(present) > 1 else (present + 1) % size] += 1 / len(present)
    actual, predicted = cells = np.nonzero(matrix.counts + prior)
    squares = None if matrix.squares is None else matrix.squares[cells]
    draws = draw_totals(matrix.counts[cells], squares, _draws_for(len(actual)), prior[cells], actual)
    return Margins.of(draws, actual, predicted, size)


def has_a_tiny_class(evaluation: Multiclass) -> bool:
    def check() -> bool:
        rows = evaluation.judged
        sizes = np.bincount(evaluation.truth[rows], evaluation.weights_of(rows) if evaluation.counted else None)
        return bool(sizes[sizes > 0].min() < ranks.FEWEST_IN_CLASS)

    return evaluation.remembered("has a tiny class", check)


def margins_of(evaluation: Multiclass) -> Margins:
    cells = evaluation.matrix.counts
    return Margins(np.diag(cells), cells.sum(1), cells.sum(0))


def resampled_margins(evaluation: Multiclass) -> Margins:
    return evaluation.remembered("resampled margins", lambda: _resampled(evaluation.matrix))


def _paired_margins(baseline: Multiclass, model: Multiclass) -> tuple[Margins, Margins, float | None]:
    """Both models' margins in the same resamples, and McNemar's p-value if the rows are not weighted."""
    rows, size = model.judged, len(model.classes)
    codes = np.ravel_multi_index((model.truth[rows], baseline.predicted[rows], model.predicted[rows]), (size,) * 3)
    cells, places = np.unique(codes, return_inverse=True)
    weights = model.weights_of(rows)
    totals = np.bincount(places, weights) * 1.0
    draws = draw_totals(
        totals, None if model.counted else np.bincount(places, weights**2) * 1.0, _draws_for(len(cells))
    )
    actual, before, after = np.unravel_index(cells, (size,) * 3)
    gained, lost = totals[(after == actual) & (before != actual)], totals[(before == actual) & (after != actual)]
    p_value = mcnemar(gained.sum(), lost.sum()) if model.counted else None
    return Margins.of(draws, actual, before, size), Margins.of(draws, actual, after, size), p_value


@dataclass(frozen=True, kw_only=True, eq=False)
class MatrixMetric(Metric):
    task: ClassVar[Task] = Task.MULTICLASS

    def of(self, margins: Margins) -> Amount:
        with np.errstate(all="ignore"):
            return self.compute(margins)

    def _on_examples(self) -> tuple[float, float]:
        sizes = np.array([50.0, 30, 20])
        return float(self.of(Margins(0.9 * sizes, sizes, sizes))), float(self.of(Margins(0.2 * sizes, sizes, sizes)))

    def _measure(self, evaluation: Multiclass, with_interval: bool) -> Result:
        value, matrix = float(self.of(margins_of(evaluation))), evaluation.matrix
        if not with_interval:
            return Estimate(value)
        if self in (accuracy, recall_weighted):
            right, squares = np.trace(matrix.counts), matrix.squares
            split = None if squares is None else (np.trace(squares), squares.sum() - np.trace(squares))
            return Estimate(value, *share_interval(right, matrix.counts.sum() - right, split))
        if len(matrix.labels) < 2:
            return Estimate(value, no_interval=counts.ONE_CLASS)
        if self.key.endswith("_macro") and has_a_tiny_class(evaluation):
            return Estimate(value, no_interval=ranks.TOO_FEW)
        return percentile_interval(value, self.of(resampled_margins(evaluation)))

    def paired(self, baseline: Multiclass, model: Multiclass, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        before, after, p_value = model.remembered(("paired", baseline.name), lambda: _paired_margins(baseline, model))
        found = bootstrap_test(difference, self.of(after) - self.of(before))
        return replace(found, p_value=p_value) if self is accuracy and p_value is not None else found


def _against_rest(cells: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    tp = np.diag(cells)
    fp, fn = cells.sum(0) - tp, cells.sum(1) - tp
    return tp, fp, fn, cells.sum() - tp - fp - fn


def class_figures(evaluation: Multiclass, effort: Effort) -> list[dict[str, Result]]:
    """Each class's precision, recall and F1 against the rest."""
    matrix = evaluation.matrix
    rest = Confusion(
        *_against_rest(matrix.counts), squares=None if matrix.squares is None else _against_rest(matrix.squares)
    )
    figures: list[dict[str, Result]] = [{} for _ in matrix.labels]
    for metric, lack in ((counts.precision, "predicted"), (counts.recall, "the actual class"), (counts.f1, "seen")):
        interval = metric.quick_interval(rest, None) if effort else None
        with np.errstate(all="ignore"):
            draws = resampled_margins(evaluation).f1 if metric is counts.f1 and effort is Effort.FULL else None
        for place, value in enumerate(metric.of(rest).tolist()):
            found = Estimate(value, interval[0][place], interval[1][place]) if interval else Estimate(value)
            found = found if draws is None else percentile_interval(value, draws[:, place])
            figures[place][metric.key] = Undefined(f"it is never {lack}") if np.isnan(value) else metric.checked(found)
    return figures


def _share(label: str, formula: str) -> Callable[[Callable[[Margins], Amount]], MatrixMetric]:
    return MatrixMetric.define(label=label, formula=formula, unit=Unit.SHARE)


@_share("Accuracy", "rows predicted correctly / n")
def accuracy(m: Margins) -> Amount:
    """The share of all rows that are predicted correctly."""
    return m.right.sum(-1) / m.total


@_share("Balanced accuracy", "mean recall of the classes that occur")
def balanced_accuracy(m: Margins) -> Amount:
    """Accuracy if every class were equally common."""
    return np.nan_to_num(m.recall).sum(-1) / np.count_nonzero(m.actual, axis=-1)


@_share("Precision, macro", "mean of the classes' precision")
def precision_macro(m: Margins) -> Amount:
    """How often a predicted class is right, with every class counting the same."""
    return m.macro(m.precision)


@_share("Recall, macro", "mean of the classes' recall")
def recall_macro(m: Margins) -> Amount:
    """How much of a class is found, with every class counting the same."""
    return m.macro(m.recall)


@MatrixMetric.define(label="F1, macro", formula="mean of the classes' F1")
def f1_macro(m: Margins) -> Amount:
    """Precision and recall in one figure, with every class counting the same."""
    return m.macro(m.f1)


@_share("Precision, weighted", "Σ class share × its precision")
def precision_weighted(m: Margins) -> Amount:
    """How often a predicted class is right, with larger classes counting more."""
    return m.weighted(m.precision)


@_share("Recall, weighted", "Σ class share × its recall")
def recall_weighted(m: Margins) -> Amount:
    """How much of a class is found, with larger classes counting more. It equals accuracy."""
    return m.weighted(m.recall)


@MatrixMetric.define(label="F1, weighted", formula="Σ class share × its F1")
def f1_weighted(m: Margins) -> Amount:
    """Precision and recall in one figure, with larger classes counting more."""
    return m.weighted(m.f1)


def _chance_disagreement(first: Floats, second: Floats) -> Amount:
    # Σ a·(n − b) is exactly 0 where it should be, which n² − Σ a·b need not be with weights.
    return np.vecdot(first, second.sum(-1, keepdims=True) - second)


def _excess_agreement(m: Margins) -> Amount:
    return m.right.sum(-1) * m.total - np.vecdot(m.actual, m.predicted)


@MatrixMetric.define(
    label=counts.kappa.label, formula=counts.kappa.formula, bounds=(-1, 1), undefined=counts.kappa.undefined
)
def kappa(m: Margins) -> Amount:
    """How much predictions and outcomes agree beyond chance: 1 is perfect, and 0 is chance."""
    return _excess_agreement(m) / _chance_disagreement(m.actual, m.predicted)


@MatrixMetric.define(
    label=counts.mcc.label,
    formula="cov(actual, predicted) / √(var(actual)·var(predicted)), over class indicators",
    bounds=(-1, 1),
    undefined=counts.mcc.undefined,
)
def mcc(m: Margins) -> Amount:
    """The correlation of predictions and outcomes: 1 is perfect, and 0 is no better than chance."""
    return _excess_agreement(m) / np.sqrt(
        _chance_disagreement(m.actual, m.actual) * _chance_disagreement(m.predicted, m.predicted)
    )
