"""The rows that were picked in a chart: those within some ranges, those in some groups, or a few by their numbers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats, Ints, Mask
from core.evaluation.base import UNKNOWN
from core.evaluation.cutoff_text import is_percent
from core.evaluation.regression import Regression
from core.progress import checkpoint
from core.results.rows.columns import Rows
from core.results.rows.row_sets import RowSet
from core.wording import capitalised, counted, number, shortened

ROWS_AT_ONCE = 1 << 17
NO_GROUP = -1

Codes = Callable[[Study, Rows], Ints]


def stretches(row_count: int) -> Iterator[slice]:
    """A pass in pieces stays in the processor's cache, and can be cancelled."""
    for start in range(0, row_count, ROWS_AT_ONCE):
        checkpoint()
        yield slice(start, start + ROWS_AT_ONCE)


@dataclass(frozen=True)
class Quantity:
    """An amount that rows have. `values` gives NaN for a row that is not charted."""

    name: str
    values: Callable[[Study, Rows], Floats]
    is_percent: Callable[[Study], bool] = lambda study: False

    def spell(self, study: Study, value: float, digits: int = 6) -> str:
        return f"{number(value * 100, digits)}%" if self.is_percent(study) else number(value, digits)


def where_charted(study: Study, rows: Rows, values: Floats) -> Floats:
    """Charts show the rows that are judged or, in a file without outcomes, those that have a prediction."""
    evaluation = study.evaluation
    charted = evaluation.truth[rows] >= (0 if study.has_outcomes else UNKNOWN)
    if evaluation.weights is not None:
        charted &= evaluation.weights[rows] > 0
    return np.where(charted, values, np.nan)


def _of_amounts(name: str, values_of: Callable[[Regression, Rows], Floats]) -> Quantity:
    def values(study: Study, rows: Rows) -> Floats:
        return where_charted(study, rows, values_of(study.model.regression, rows))

    return Quantity(name, values)


ACTUAL = _of_amounts("actual", lambda evaluation, rows: evaluation.actual[rows])
PREDICTED = _of_amounts("predicted", lambda evaluation, rows: evaluation.predicted[rows])
RESIDUAL = _of_amounts("residual", Regression.residuals)
ERROR = _of_amounts("absolute error", lambda evaluation, rows: np.abs(evaluation.residuals(rows)))
SCORE = Quantity(
    "score",
    lambda study, rows: where_charted(study, rows, study.model.binary.scores[rows]),
    lambda study: is_percent(study.model.binary),
)


def _places(study: Study, rows: Rows) -> Floats:
    evaluation = study.model.dialled
    return np.where(evaluation.holds_places, where_charted(study, rows, evaluation.scores[rows]), np.nan)


PLACE = Quantity("place", _places)


@dataclass(frozen=True)
class Range:
    """Both ends belong to it, unless they are said to be open. So do values within `slack` of them."""

    quantity: Quantity
    low: float
    high: float
    open_low: bool = False
    open_high: bool = False
    slack: float = 0

    @staticmethod
    def drawn(quantity: Quantity, start: float, end: float) -> "Range":
        """For ends that come from the pointer. They are rounded, so that the label says just which rows it holds."""

        def rounded(value: float) -> float:
            size = min(abs(end - start), max(abs(value), abs(end - start) / 1e6))
            return round(value, 2 - math.floor(math.log10(size))) if size else value

        return Range(quantity, rounded(min(start, end)), rounded(max(start, end)))

    def holds(self, study: Study, rows: Rows) -> Mask:
        values, low, high = self.quantity.values(study, rows), self.low - self.slack, self.high + self.slack
        return (values > low if self.open_low else values >= low) & (
            values < high if self.open_high else values <= high
        )

    def text(self, study: Study) -> str:
        name, spell = shortened(self.quantity.name, 20), partial(self.quantity.spell, study)
        digits = next((digits for digits in range(6, 16) if spell(self.low, digits) != spell(self.high, digits)), None)
        if digits is None:
            return f"{name} {spell(self.low)}"
        low, high = (
            "over " * self.open_low + spell(self.low, digits),
            "under " * self.open_high + spell(self.high, digits),
        )
        if math.isinf(self.low) and math.isinf(self.high):
            return f"any {name}"
        if math.isinf(self.low):
            return f"{name} {high}" + " or less" * (not self.open_high)
        return f"{name} {low}" + (" or more" * (not self.open_low) if math.isinf(self.high) else f" to {high}")


@dataclass(frozen=True)
class Picked(RowSet):
    """Rows that were pointed at, which light up in the other charts."""

    def holds(self, study: Study, rows: slice) -> Mask:
        raise NotImplementedError

    def mask(self, study: Study) -> Mask:
        mask = np.empty(study.table.row_count, bool)
        for rows in stretches(len(mask)):
            mask[rows] = self.holds(study, rows)
        study.evaluation.memo["picked"] = self._key(study), int(np.count_nonzero(mask))
        return mask

    def _key(self, study: Study) -> tuple[object, ...]:
        return self, self.follows_cutoff and study.model.rule

    def count(self, study: Study) -> int | None:
        """In a large table, it is known once the mask has been made."""
        key, count = study.evaluation.memo.get("picked", (None, 0))
        if key == self._key(study):
            return int(count)
        return int(np.count_nonzero(self.mask(study))) if study.table.row_count <= ROWS_AT_ONCE else None


@dataclass(frozen=True)
class InRanges(Picked):
    ranges: tuple[Range, ...]

    def label(self, study: Study) -> str:
        return capitalised(", ".join(one.text(study) for one in self.ranges))

    def holds(self, study: Study, rows: slice) -> Mask:
        held: Mask = np.logical_and.reduce([one.holds(study, rows) for one in self.ranges])
        return held


@dataclass(frozen=True)
class Listed(Picked):
    rows: tuple[int, ...]

    def label(self, study: Study) -> str:
        others = len(self.rows) - 1
        return f"Row {self.rows[0] + 1}" + (f" and {counted(others, 'other')}" if others else "")

    def holds(self, study: Study, rows: slice) -> Mask:
        return np.isin(np.arange(*rows.indices(study.table.row_count)), self.rows)


@dataclass(frozen=True)
class InGroups(Picked):
    """`codes` gives each row's group."""

    title: str
    codes: Codes
    wanted: tuple[int, ...]

    @staticmethod
    def codes_in_use(codes: Codes, study: Study, rows: Rows) -> Ints:
        return np.where(study.evaluation.truth[rows] >= UNKNOWN, codes(study, rows), NO_GROUP)

    def label(self, study: Study) -> str:
        return self.title

    def holds(self, study: Study, rows: slice) -> Mask:
        return np.isin(self.codes_in_use(self.codes, study, rows), self.wanted)


class InCells(InGroups):
    follows_cutoff: ClassVar[bool] = True


def row_name(study: Study, row: int) -> str:
    """Its number in the table, and its cell in the first column, if that can be a name."""
    first, roles = study.table.columns[0], study.roles
    is_charted = first.name in (roles.actual, *(name for model in roles.models for name in model.listed))
    text = "" if is_charted else shortened(first.text(np.array([row]))[0].as_py(), 24)
    return f"Row {row + 1}" + (f" ({shortened(first.name, 16)} {text})" if text else "")
