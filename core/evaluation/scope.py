"""Which rows count, and the reason for each one that does not."""

from collections import defaultdict

import numpy as np

from core.arrays import Ints, Mask
from core.evaluation.groups import rows_with
from core.memo import once
from core.reading.column import Column
from core.reading.table import Table
from core.roles.roles import Pairs

USED = 0
FILTERED_OUT = "filtered out"
NO_OUTCOME = "no outcome"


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


def training_rows(table: Table, marks: Pairs) -> Mask:
    rows = np.zeros(table.row_count, bool)
    for name, value in marks:
        if (code := table[name].labels.code_of(value)) is not None:
            rows |= table[name].labels.codes == code
    return rows
