"""The columns that Sugarcube adds to each row, and the order in which rows are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Amount, Ints
from core.derived.equation import Computed
from core.reading.column import Column, as_text
from core.reading.labels import label_order
from core.reading.table import unique_names
from core.results.digits import column_texts

PREDICTION = "Model prediction"
ACCURACY = "Prediction accuracy"
ACCURACY_TYPE = "Accuracy type"
PLACE = "Place in line"
BLANK = -1

FIRST_ROWS = slice(500)

Rows = Ints | slice
Values = Callable[[Rows], Amount]


@dataclass(frozen=True, eq=False)
class Added:
    """`values` gives numbers, or with `labels`, places among those or `BLANK`."""

    name: str
    values: Values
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
        return _rounded(self.values, rows)


def _rounded(values: Values, rows: Ints) -> list[str]:
    shown, typical = (np.asarray(values(some), float) for some in (rows, FIRST_ROWS))
    return column_texts(shown, typical)


def shown_cells(column: Column | Added, rows: Ints) -> list[str]:
    """The file's own cells are shown as they were written."""
    if isinstance(column, Added):
        return column.texts(rows)
    if isinstance(column, Computed):
        return _rounded(column.numbers.__getitem__, rows)
    return list(column.text(rows).to_pylist())


def with_unique_names(columns: Sequence[Added], taken: Sequence[str]) -> list[Added]:
    names = unique_names((column.name for column in columns), taken)
    return [
        column if column.name == name else replace(column, name=name)
        for column, name in zip(columns, names, strict=True)
    ]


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
    if pa.types.is_dictionary(column.cells.type):  # Long text that repeats.
        keys = pa.array(column.labels.codes, mask=column.labels.codes < 0)
    else:
        keys = pc.utf8_lower(column.filled(column.cells)) if column.is_text else column.cells
    order = pc.array_sort_indices(keys, order="descending" if descending else "ascending")
    return np.asarray(order).astype(np.int32)


def shown_order(order: Ints | None, mask: np.ndarray | None) -> Ints | None:
    """None stands for every row, in the file's order."""
    if mask is None:
        return order
    return np.flatnonzero(mask) if order is None else order[mask[order]]


def same_order(first: Ints | None, second: Ints | None) -> bool:
    return first is second or (first is not None and second is not None and np.array_equal(first, second))
