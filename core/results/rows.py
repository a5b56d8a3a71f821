"""The columns that Sugarcube adds to each row, and the order in which rows are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.analysis.study import Study
from core.arrays import Amount, Floats, Ints
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.confusion import Cell
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.evaluation.scope import NO_OUTCOME
from core.reading.cells import trimmed
from core.reading.column import Column, as_text
from core.reading.labels import label_order
from core.reading.table import unique_names
from core.wording import number

PREDICTION = "Model prediction"
ACCURACY = "Prediction accuracy"
ACCURACY_TYPE = "Accuracy type"
BLANK = -1

Rows = Ints | slice


@dataclass(frozen=True, eq=False)
class Added:
    """`values` gives numbers, or with `labels`, places among those or `BLANK`."""

    name: str
    values: Callable[[Rows], Amount]
    labels: tuple[str, ...] = ()
    follows_cutoff: bool = False

    def cells(self, rows: Ints) -> pa.Array:
        """As they are exported."""
        values = self.values(rows)
        if self.labels:
            return pa.array(["", *self.labels], pa.string()).take(values + 1)
        return as_text(pa.array(values, mask=~np.isfinite(values)))

    def texts(self, rows: Ints) -> list[str]:
        """As they are shown."""
        if self.labels:
            return ["" if code == BLANK else self.labels[code] for code in self.values(rows).tolist()]
        return [number(value, 6) if np.isfinite(value) else "" for value in self.values(rows).tolist()]


def binary_columns(evaluation: Binary, cutoff: float, with_outcomes: bool) -> list[Added]:
    def prediction(rows: Rows) -> Ints:
        return np.where(np.isnan(evaluation.scores[rows]), np.int8(BLANK), evaluation.flags(cutoff, rows))

    def accuracy(rows: Rows) -> Ints:
        return np.array([*(cell.is_correct for cell in Cell), BLANK], np.int8)[evaluation.cells(cutoff, rows)]

    columns = [
        Added(PREDICTION, prediction, (evaluation.negative, evaluation.positive), True),
        Added(ACCURACY, accuracy, ("Incorrect", "Correct"), True),
        Added(ACCURACY_TYPE, lambda rows: evaluation.cells(cutoff, rows), tuple(v.label for v in Cell), True),
    ]
    return columns if with_outcomes else columns[:1]


def _model_columns(evaluation: Evaluation, cutoff: float, with_outcomes: bool) -> list[Added]:
    if isinstance(evaluation, Binary):
        return binary_columns(evaluation, cutoff, with_outcomes)
    if isinstance(evaluation, Multiclass):
        truth, predicted = evaluation.truth, evaluation.predicted

        def accuracy(rows: Rows) -> Ints:
            return np.where(truth[rows] < 0, np.int8(BLANK), truth[rows] == predicted[rows])

        columns = [Added(PREDICTION, predicted.__getitem__, evaluation.classes)]
        return columns + [Added(ACCURACY, accuracy, ("Incorrect", "Correct"))] * with_outcomes
    assert isinstance(evaluation, Regression)

    def residual(rows: Rows) -> Floats:
        with np.errstate(all="ignore"):
            return evaluation.actual[rows] - evaluation.predicted[rows]

    return [Added("Residual", residual), Added("Absolute error", lambda rows: np.abs(residual(rows)))]


def with_unique_names(columns: Sequence[Added], taken: Sequence[str]) -> list[Added]:
    names = unique_names((column.name for column in columns), taken)
    return [
        column if column.name == name else replace(column, name=name)
        for column, name in zip(columns, names, strict=True)
    ]


def added_columns(study: Study) -> list[Added]:
    """For the model in focus, and then for each other model under its name."""
    with_outcomes = study.roles.actual is not None
    columns = _model_columns(study.evaluation, study.cutoff, with_outcomes)
    for evaluation, cutoff in zip(study.evaluations, study.cutoffs, strict=True):
        if evaluation is not study.evaluation:
            first = _model_columns(evaluation, cutoff, with_outcomes)[0]
            columns.append(replace(first, name=f"{first.name} ({evaluation.name})"))
    scope = study.prepared.scope
    if set(scope.reasons) - {NO_OUTCOME}:
        columns.append(
            Added("Left out because", lambda rows: scope.status[rows].astype(np.int16) - 1, tuple(scope.reasons))
        )
    return with_unique_names(columns, study.table.names)


def sorted_order(column: Column | Added, descending: bool) -> Ints:
    """Ties keep the file's order, and blank cells come last either way."""
    if isinstance(column, Added) and column.labels:
        by_name = sorted(
            range(len(column.labels)), key=lambda code: label_order(column.labels[code]), reverse=descending
        )
        ranks = np.append(np.argsort(by_name), len(by_name)).astype(np.int16)
        return np.argsort(ranks[column.values(slice(None))], kind="stable").astype(np.int32)
    if isinstance(column, Added) or column.is_numeric:
        values = column.values(slice(None)) if isinstance(column, Added) else column.numbers
        return np.argsort(-values if descending else values, kind="stable").astype(np.int32)
    keys = pc.utf8_lower(trimmed(column.cells)) if column.is_text else column.cells
    order = pc.array_sort_indices(keys, order="descending" if descending else "ascending")
    return np.asarray(order).astype(np.int32)


def shown_order(order: Ints | None, mask: np.ndarray | None) -> Ints | None:
    """None stands for every row, in the file's order."""
    if mask is None:
        return order
    return np.flatnonzero(mask) if order is None else order[mask[order]]
