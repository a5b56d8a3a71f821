"""Splits rows by a column's values. Every group's name also works as a filter for its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats, Ints, Mask
from core.evaluation.calendar import in_period, period_names, period_numbers
from core.problems import InputError
from core.reading.column import SAMPLE_ROWS, Column, as_text
from core.reading.dates import Days, days_of, holds_dates, order_is_unclear
from core.reading.labels import NO_LABEL
from core.reading.numbers import looks_numeric, typed_number
from core.wording import listed, quoted

OTHER = "Other"
MISSING = "(missing)"
FEW_VALUES = 12
# The longest rating scales have about this many grades. A rare grade is still a grade.
MOST_GRADES = 30
MOST_GROUPS = 50
FEWEST_ROWS = 10
QUANTILE_BINS = 5


class NoSuchRows(InputError):
    """A filter names a value that the column does not have."""


class GroupBy(StrEnum):
    VALUES = "values"
    QUANTILES = "quantiles"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


PERIODS = (GroupBy.DAY, GroupBy.WEEK, GroupBy.MONTH, GroupBy.QUARTER, GroupBy.YEAR)
_RANGE = re.compile(r"under (?P<below>\S+)|(?P<least>\S+) or more|(?P<low>\S+) to (?P<open>under )?(?P<high>\S+)")


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` holds each row's place in `names`."""

    by: GroupBy
    names: tuple[str, ...]
    codes: Ints


def _holds_grades(column: Column) -> bool:
    """A short run of whole numbers with few gaps."""
    numbers = np.unique(column.sample.numbers[np.isfinite(column.sample.numbers)])
    is_whole = 0 < len(numbers) <= MOST_GRADES and (numbers == np.floor(numbers)).all()
    return bool(is_whole and np.median(np.diff(numbers, prepend=numbers[0] - 1)) == 1)


def ways_to_group(column: Column) -> tuple[GroupBy, ...]:
    """Unless it is a period, the first is the usual way."""
    is_few = column.variety <= FEW_VALUES
    if holds_dates(column):
        # A few dates need no question about their order, and a few numbers such as 202601 may be codes.
        as_they_are = is_few and (column.is_numeric or order_is_unclear(column))
        return (GroupBy.VALUES, *PERIODS) if as_they_are else PERIODS
    if is_few or not column.is_numeric:
        return (GroupBy.VALUES,)
    return (GroupBy.VALUES, GroupBy.QUANTILES) if _holds_grades(column) else (GroupBy.QUANTILES, GroupBy.VALUES)


def _is_nearly_unique(column: Column) -> bool:
    return column.variety > SAMPLE_ROWS / 2


def forms_groups(column: Column) -> bool:
    return not (_is_nearly_unique(column) and ways_to_group(column) == (GroupBy.VALUES,))


def _by_value(column: Column) -> tuple[list[str], Ints]:
    if _is_nearly_unique(column):
        raise InputError(f"Nearly every row has its own value of {quoted(column.name)}, so it forms no groups.")
    labels = column.labels
    count = len(labels.names)
    if count <= FEW_VALUES or (count <= MOST_GRADES and (column.is_numeric or np.median(labels.counts) >= FEWEST_ROWS)):
        return list(labels.names), labels.codes
    commonest = np.argsort(-labels.counts, kind="stable")[:MOST_GROUPS]
    kept = sorted(code for code in commonest.tolist() if labels.counts[code] >= FEWEST_ROWS)
    place = {code: index for index, code in enumerate(kept)}
    codes = labels.mapped([place.get(code, len(kept)) for code in range(len(labels.names))], NO_LABEL)
    other = OTHER if labels.code_of(OTHER) is None else f"{OTHER} (rare values)"
    return [*(labels.names[code] for code in kept), other], codes


def edge_text(edge: float, column: Column) -> str:
    return f"{edge * 100:.12g}%" if column.is_percent else repr(edge + 0.0).removesuffix(".0")


def quantile_edges(values: Floats, bins: int = QUANTILE_BINS) -> list[float]:
    """Round numbers that cut finite values into about equal parts. There are none if all are the same."""
    lowest = values.min()
    exact = np.unique(np.quantile(values, np.arange(1, bins) / bins, method="higher"))
    exact = exact[exact > lowest]
    if not len(exact):  # Most rows share the lowest value.
        exact = np.sort(values[values > lowest])[:1]
    gap = np.min(np.diff(exact, prepend=lowest), initial=np.inf)
    digits = 1 - int(np.floor(np.log10(gap))) if np.isfinite(gap) else 0
    return [round(float(edge), digits) for edge in exact]


def band_name(low: str | None, high: str | None) -> str:
    return f"{low} to under {high}" if low and high else f"{low} or more" if low else f"under {high}"


def _by_band(column: Column, edges: Sequence[float]) -> tuple[list[str], Ints]:
    """A value on an edge goes up."""
    texts = [edge_text(edge, column) for edge in edges]
    codes = np.searchsorted([typed_number(text) for text in texts], column.numbers, side="right")
    names = [band_name(low, high) for low, high in pairwise([None, *texts, None])]
    return names, np.where(np.isnan(column.numbers), NO_LABEL, codes)


def _by_quantile(column: Column) -> tuple[list[str], Ints]:
    finite = column.numbers[np.isfinite(column.numbers)]
    return _by_band(column, edges) if len(finite) and (edges := quantile_edges(finite)) else _by_value(column)


def _usual_period(days: Days) -> GroupBy:
    """Months, unless there would be too many of them, or only one."""

    def count(period: GroupBy) -> int:
        return len(np.unique(period_numbers(days, period)))

    days = np.unique(days)
    if count(GroupBy.MONTH) == 1 and len(days) > 1:
        return GroupBy.WEEK if count(GroupBy.WEEK) > 2 else GroupBy.DAY
    return next((one for one in (GroupBy.MONTH, GroupBy.QUARTER) if count(one) <= MOST_GROUPS), GroupBy.YEAR)


def _by_period(column: Column, by: GroupBy | None) -> Groups:
    days = days_of(column)
    dated = ~np.isnat(days)
    by = by or _usual_period(days[dated])
    periods = period_numbers(days[dated], by)
    distinct = np.unique(periods)
    codes = np.full(len(days), NO_LABEL, np.int32)
    codes[dated] = np.searchsorted(distinct, periods)
    return _with_missing(by, period_names(distinct, by), codes)


def _with_missing(by: GroupBy, names: list[str], codes: Ints) -> Groups:
    return Groups(by, (*names, MISSING), np.where(codes == NO_LABEL, len(names), codes.astype(np.int32)))


def groups_of(column: Column, by: GroupBy | None = None, edges: Sequence[float] = ()) -> Groups:
    """Made from the whole column, so that a filter or a new cutoff never moves the bins.

    Typed `edges` take the place of quantiles.
    """
    if edges:
        if not column.is_numeric:
            raise InputError(f"{quoted(column.name)} does not hold numbers, so it can't be cut into bands (--edges).")
        return _with_missing(GroupBy.QUANTILES, *_by_band(column, sorted(set(edges))))
    ways = ways_to_group(column)
    if by and by not in (*ways, GroupBy.VALUES) and not (by is GroupBy.QUANTILES and column.is_numeric):
        raise InputError(f"{quoted(column.name)} can't be grouped by {by.value}. Try {listed(ways, joiner='or')}.")
    if (way := by or ways[0]) in PERIODS:
        return _by_period(column, by)
    return _with_missing(way, *(_by_quantile(column) if way is GroupBy.QUANTILES else _by_value(column)))


def _in_range(column: Column, value: str) -> Mask | None:
    if looks_numeric(value):
        same: Mask = column.numbers == typed_number(value, mark=column.mark)
        return same
    if not (found := _RANGE.fullmatch(value.lower())):
        return None
    low, high = found["least"] or found["low"], found["below"] or found["high"]
    inside = column.numbers >= (typed_number(low) if low else -np.inf)
    if high:
        compare = np.less if found["below"] or found["open"] else np.less_equal
        inside &= compare(column.numbers, typed_number(high))
    return inside


def _in_group(groups: Groups, value: str) -> Mask | None:
    return groups.codes == groups.names.index(value) if value in groups.names else None


def _with_value(column: Column, value: str) -> Mask | None:
    if value == MISSING or column.missing.covers(value):
        return np.isnan(column.numbers) if column.is_numeric else np.asarray(column.filled(column.cells).is_null())
    if _is_nearly_unique(column):
        return np.asarray(pc.equal(pc.utf8_lower(pc.utf8_trim_whitespace(as_text(column.cells))), value.lower()))
    code = column.labels.code_of(value)
    return None if code is None else column.labels.codes == code


def _in_other(column: Column, value: str) -> Mask | None:
    return _in_group(groups_of(column, GroupBy.VALUES), value) if value.startswith(OTHER) else None


def rows_with(column: Column, value: str) -> Mask:
    """The rows that have this value, or that are in the range, the period or the group that it names."""
    value = value.strip()
    for find in (in_period, _with_value, _in_other, *[_in_range] * column.is_numeric):
        if (rows := find(column, value)) is not None and rows.any():
            return rows
    examples = listed(column.sample.labels.names)
    raise NoSuchRows(f"No row has {quoted(value)} in {quoted(column.name)}. Its values include {examples}.")


def suggested_values(column: Column) -> list[str]:
    groups = groups_of(column)
    sizes = np.bincount(groups.codes, minlength=len(groups.names))
    return [name for name, size in zip(groups.names, sizes, strict=True) if size]
