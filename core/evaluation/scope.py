"""Which rows count, and the reason for each one that does not."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from core.arrays import Ints, Mask
from core.evaluation.groups import rows_with
from core.memo import once
from core.problems import InputError
from core.reading.column import Column
from core.reading.table import Table
from core.roles.roles import Pairs
from core.wording import quoted

USED = 0
FILTERED_OUT = "filtered out"
NO_OUTCOME = "no outcome"
REFERENCE_ROW = "reference row"
# A filter pairs a column with a value. With this before the value, it keeps the other rows.
IS_NOT = "≠ "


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


def is_negated(value: str) -> bool:
    return value.startswith(IS_NOT)


def filter_text(pair: tuple[str, str], spell: Callable[[str], str] = quoted) -> str:
    name, value = pair
    return f"{spell(name)} is {'not ' * is_negated(value)}{spell(value.removeprefix(IS_NOT))}"


def spelled_filter(pair: tuple[str, str]) -> str:
    """As a flag takes it."""
    name, value = pair
    return f"{name}{'!' * is_negated(value)}={value.removeprefix(IS_NOT)}"


def matching(table: Table, filters: Pairs) -> Mask:
    """Values of one column are alternatives. Filters on different columns must all hold, and so must every "is not"."""
    values: dict[Column, list[str]] = defaultdict(list)
    rows = np.ones(table.row_count, bool)
    for name, value in filters:
        if is_negated(value):
            rows &= ~rows_with(table[name], value.removeprefix(IS_NOT))
        else:
            values[table[name]].append(value)
    for column, wanted in values.items():
        rows &= np.logical_or.reduce([rows_with(column, value) for value in wanted])
    return rows


def splits(table: Table, filters: Pairs) -> bool:
    """Whether some rows match, and some don't."""
    try:
        rows = matching(table, filters)
    except InputError:
        return False
    return bool(rows.any() and not rows.all())


def training_rows(table: Table, marks: Pairs) -> Mask:
    rows = np.zeros(table.row_count, bool)
    for name, value in marks:
        if (code := table[name].labels.code_of(value)) is not None:
            rows |= table[name].labels.codes == code
    return rows
