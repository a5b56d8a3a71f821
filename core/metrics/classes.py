"""Metrics for several classes."""

from collections.abc import Callable

import numpy as np

from core.arrays import Amount, Floats
from core.evaluation.confusion import Confusion
from core.evaluation.multiclass import Multiclass
from core.inference.cells import GroupedCells
from core.inference.resampling import share_method
from core.inference.sampling import is_grouped, sampling_of
from core.metrics import counts
from core.metrics.matrix_family import Margins, MatrixMetric, resampled_figures
from core.metrics.metric import Effort, Estimate, Result, Undefined, Unit


def _against_rest(cells: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    tp = np.diag(cells)
    fp, fn = cells.sum(0) - tp, cells.sum(1) - tp
    return tp, fp, fn, cells.sum() - tp - fp - fn


def _cells_by_class(evaluation: Multiclass, rest: Confusion) -> list[GroupedCells]:
    """Each class's four counts against the rest, by group."""
    sampling, rows, size = sampling_of(evaluation), evaluation.judged, len(evaluation.classes)
    truth, guess = evaluation.truth[rows], evaluation.predicted[rows]
    weights, tables = evaluation.weights_of(rows), []
    for groups in (grouping.folded for grouping in sampling.groupings):
        actual, predicted = (groups.table(codes, size, weights) for codes in (truth, guess))
        tp = groups.table(truth, size, weights * (truth == guess))
        tn = actual.sum(1, keepdims=True) - actual - predicted + tp
        tables.append(np.stack((tp, predicted - tp, actual - tp, tn), axis=2))
    totals, squares = np.array(rest.cells).T, np.array(rest.squares or rest.cells).T
    return [
        GroupedCells(totals[place], squares[place], [table[:, code] for table in tables], sampling.lack)
        for place, code in enumerate(evaluation.matrix.codes)
    ]


def _of_grouped_rows(evaluation: Multiclass, rest: Confusion, effort: Effort) -> list[dict[str, Result]]:
    figures = class_figures(evaluation, Effort.NONE)
    for own, cells in zip(figures, _cells_by_class(evaluation, rest), strict=True):
        for metric in (counts.precision, counts.recall, counts.f1):
            if isinstance(found := own[metric.key], Estimate):
                own[metric.key] = metric.with_interval(found.value, Confusion(*cells.totals), None, cells, effort)
    return figures


def class_figures(evaluation: Multiclass, effort: Effort) -> list[dict[str, Result]]:
    """Each class's precision, recall and F1 against the rest."""
    matrix, squares = evaluation.matrix, evaluation.matrix.squares
    rest = Confusion(*_against_rest(matrix.counts), squares=None if squares is None else _against_rest(squares))
    if effort and is_grouped(evaluation):
        return evaluation.remembered(("classes", effort), lambda: _of_grouped_rows(evaluation, rest, effort))
    figures: list[dict[str, Result]] = [{} for _ in matrix.labels]
    for metric, lack in ((counts.precision, "predicted"), (counts.recall, "the actual class"), (counts.f1, "seen")):
        interval = metric.quick_interval(rest, None) if effort else None
        resampled = resampled_figures(evaluation)[1] if metric is counts.f1 and effort is Effort.FULL else None
        for place, value in enumerate(metric.of(rest).tolist()):
            low, high = (interval[0][place], interval[1][place]) if interval else (None, None)
            found = resampled[place] if resampled else Estimate(value, low, high, method=share_method(rest.squares))
            result = Undefined(f"it is never {lack}") if np.isnan(value) else metric.checked(found)
            own = Confusion(*(cells[place] for cells in (rest.tp, rest.fp, rest.fn, rest.tn)))
            figures[place][metric.key] = metric.with_fraction(result, own) if evaluation.counted else result
    return figures


def _share(
    label: str, formula: str, is_proportion: bool = False
) -> Callable[[Callable[[Margins], Amount]], MatrixMetric]:
    return MatrixMetric.define(label=label, formula=formula, unit=Unit.SHARE, is_proportion=is_proportion)


@_share("Accuracy", "rows predicted correctly / n", is_proportion=True)
def accuracy(m: Margins) -> Amount:
    """The share of all rows that are predicted correctly."""
    return m.right.sum(-1) / m.total


@_share("Balanced accuracy", "mean {recall} of the classes that occur")
def balanced_accuracy(m: Margins) -> Amount:
    """Accuracy if every class were equally common."""
    return np.nan_to_num(m.recall).sum(-1) / np.count_nonzero(m.actual, axis=-1)


@_share("{Precision}, macro", "mean of the classes' {precision}")
def precision_macro(m: Margins) -> Amount:
    """How often a predicted class is right, with every class counting the same."""
    return m.macro(m.precision)


@_share("{Recall}, macro", "mean of the classes' {recall}")
def recall_macro(m: Margins) -> Amount:
    """How much of a class is found, with every class counting the same."""
    return m.macro(m.recall)


@MatrixMetric.define(label="F1, macro", formula="mean of the classes' F1")
def f1_macro(m: Margins) -> Amount:
    """{Precision} and {recall} in one figure, with every class counting the same."""
    return m.macro(m.f1)


@_share("{Precision}, weighted", "Σ class share × its {precision}")
def precision_weighted(m: Margins) -> Amount:
    """How often a predicted class is right, with larger classes counting more."""
    return m.weighted(m.precision)


@_share("{Recall}, weighted", "Σ class share × its {recall}", is_proportion=True)
def recall_weighted(m: Margins) -> Amount:
    """How much of a class is found, with larger classes counting more. It equals accuracy."""
    return m.weighted(m.recall)


@MatrixMetric.define(label="F1, weighted", formula="Σ class share × its F1")
def f1_weighted(m: Margins) -> Amount:
    """{Precision} and {recall} in one figure, with larger classes counting more."""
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
