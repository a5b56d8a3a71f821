"""Which rows count, and the reason for each one that does not."""

from collections import defaultdict

import numpy as np
import pyarrow.compute as pc

from core.arrays import Ints, Mask
from core.evaluation.groups import rows_with
from core.memo import once
from core.reading.column import Column
from core.reading.labels import label_key
from core.reading.table import Table
from core.roles.roles import Pairs, Roles

USED = 0
FILTERED_OUT = "filtered out"
NO_OUTCOME = "no outcome"

TRAINING = frozenset({"train", "training", "trn", "train set", "training set"})
HELD_OUT = frozenset(
    {"test", "testing", "tst", "val", "valid", "validate", "validation", "holdout", "hold-out", "dev", "eval"}
    | {"test set", "validation set", "oot"}
)


class Scope:
    """`status` is `USED`, or 1 + the place in `reasons` of the first reason that applied to the row."""

    def __init__(self, row_count: int) -> None:
        self.status = np.zeros(row_count, np.uint8)
        self.reasons: list[str] = []

    def leave_out(self, rows: Mask, reason: str) -> None:
        if not rows.any():
            return
        rows = rows & (self.status == USED)
        if rows.any():
            if reason not in self.reasons:
                self.reasons.append(reason)
            self.status[rows] = self.code_of(reason)

    def leave_out_unusable(self, rows: Mask, column: Column, if_blank: str, otherwise: str) -> None:
        """Tells an empty cell from one that holds something else than a number."""
        if rows.any():
            blank = np.zeros_like(rows)
            places: Ints = np.flatnonzero(rows)
            blank[places] = column.is_blank(places)
            self.leave_out(blank, if_blank)
            self.leave_out(rows, otherwise)

    def code_of(self, reason: str) -> int:
        """For a reason that never applied, a code that no row has."""
        return self.reasons.index(reason) + 1 if reason in self.reasons else 255

    @once
    def left_out(self) -> dict[str, int]:
        return {reason: int(np.count_nonzero(self.status == self.code_of(reason))) for reason in self.reasons}

    @property
    def used(self) -> int:
        return len(self.status) - sum(self.left_out.values())


def matching(table: Table, filters: Pairs) -> Mask:
    """Filters on one column are alternatives, and filters on different columns must all hold."""
    values: dict[Column, list[str]] = defaultdict(list)
    for name, value in filters:
        values[table[name]].append(value)
    rows = np.ones(table.row_count, bool)
    for column, wanted in values.items():
        rows &= np.logical_or.reduce([rows_with(column, value) for value in wanted])
    return rows


def split_columns(table: Table, roles: Roles) -> list[Column]:
    """The columns that mark some rows as training rows, and others as test or validation rows."""
    found, taken = [], {roles.actual, *(model.label for model in roles.models)}
    for column in table.columns:
        if column.name in taken or not column.is_text:
            continue
        if pc.match_substring(column.sample.cells, "tr", ignore_case=True).chunk(0).true_count:
            keys = set(column.labels.code_by_key) if column.variety <= 12 else set()
            if keys & TRAINING and keys & HELD_OUT:
                found.append(column)
    return found


def training_rows(column: Column) -> Mask:
    return column.labels.mapped([label_key(name) in TRAINING for name in column.labels.names], 0, np.int8).view(bool)
