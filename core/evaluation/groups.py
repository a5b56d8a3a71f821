"""Splits rows by a column's values. Every group's name also works as a filter for its rows."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from core.arrays import Ints, Mask
from core.problems import InputError
from core.reading.column import SAMPLE_ROWS, Column, as_text
from core.reading.dates import days_of, holds_dates, order_is_unclear
from core.reading.labels import NO_LABEL
from core.reading.numbers import looks_numeric, typed_number
from core.wording import listed, quoted

OTHER = "Other"
MISSING = "(missing)"
ALWAYS_KEPT = 12
MOST_GROUPS = 50
FEWEST_ROWS = 10
QUANTILE_BINS = 5


class GroupBy(StrEnum):
    VALUES = "values"
    QUANTILES = "quantiles"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


PERIODS = (GroupBy.MONTH, GroupBy.QUARTER, GroupBy.YEAR)
_PERIOD_NAMES = {GroupBy.MONTH: r"\d{4}-\d\d", GroupBy.QUARTER: r"\d{4}-Q\d", GroupBy.YEAR: r"\d{4}"}
_RANGE = re.compile(r"under (?P<below>\S+)|(?P<least>\S+) or more|(?P<low>\S+) to (?P<open>under )?(?P<high>\S+)")


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` holds each row's place in `names`."""

    by: GroupBy
    names: tuple[str, ...]
    codes: Ints


def ways_to_group(column: Column) -> tuple[GroupBy, ...]:
    """The usual way comes first."""
    is_few = column.variety <= ALWAYS_KEPT
    if holds_dates(column):
        # A few dates need no question about their order, and a few numbers such as 202601 may be codes.
        as_they_are = is_few and (column.is_numeric or order_is_unclear(column))
        return (GroupBy.VALUES, *PERIODS) if as_they_are else PERIODS
    return (GroupBy.QUANTILES, GroupBy.VALUES) if column.is_numeric and not is_few else (GroupBy.VALUES,)


def _is_nearly_unique(column: Column) -> bool:
    return column.variety > SAMPLE_ROWS / 2


def _by_value(column: Column) -> tuple[list[str], Ints]:
    if _is_nearly_unique(column):
        raise InputError(f"Nearly every row has its own value of {quoted(column.name)}, so it forms no groups.")
    labels = column.labels
    kept = list(range(len(labels.names)))
    if len(kept) <= ALWAYS_KEPT:
        return list(labels.names), labels.codes
    commonest = np.argsort(-labels.counts, kind="stable")[:MOST_GROUPS]
    kept = sorted(code for code in commonest.tolist() if labels.counts[code] >= FEWEST_ROWS)
    place = {code: index for index, code in enumerate(kept)}
    codes = labels.mapped([place.get(code, len(kept)) for code in range(len(labels.names))], NO_LABEL)
    other = OTHER if labels.code_of(OTHER) is None else f"{OTHER} (rare values)"
    return [*(labels.names[code] for code in kept), other], codes


def _by_quantile(column: Column) -> tuple[list[str], Ints]:
    values = column.numbers
    finite = values[np.isfinite(values)]
    if not len(finite):
        return _by_value(column)
    exact = np.unique(np.quantile(finite, np.arange(1, QUANTILE_BINS) / QUANTILE_BINS, method="higher"))
    exact = exact[exact > finite.min()]
    if not len(exact):  # Most rows share the lowest value.
        exact = np.array([np.min(finite[finite > finite.min()], initial=np.inf)])
    gap = np.min(np.diff(exact, prepend=finite.min()))
    digits = 1 - int(np.floor(np.log10(gap))) if np.isfinite(gap) else 0
    edges = [round(float(edge), digits) for edge in exact]
    texts = [repr(edge).removesuffix(".0") for edge in edges]
    if column.is_percent:
        texts = [f"{edge * 100:.12g}%" for edge in edges]
    middle = [f"{low} to under {high}" for low, high in pairwise(texts)]
    codes = np.searchsorted([typed_number(text) for text in texts], values, side="right")
    return [f"under {texts[0]}", *middle, f"{texts[-1]} or more"], np.where(np.isnan(values), NO_LABEL, codes)


def _by_period(column: Column, by: GroupBy) -> tuple[list[str], Ints]:
    days = days_of(column)
    dated = ~np.isnat(days)
    span = {GroupBy.MONTH: 1, GroupBy.QUARTER: 3, GroupBy.YEAR: 12}[by]
    periods = days[dated].astype("datetime64[M]").astype(np.int64) // span
    distinct = np.unique(periods)
    codes = np.full(len(days), NO_LABEL, np.int32)
    codes[dated] = np.searchsorted(distinct, periods)
    names = []
    for year, month in (divmod(period * span, 12) for period in distinct.tolist()):
        within = {GroupBy.MONTH: f"-{month + 1:02}", GroupBy.QUARTER: f"-Q{month // 3 + 1}", GroupBy.YEAR: ""}
        names.append(f"{1970 + year}{within[by]}")
    return names, codes


def groups_of(column: Column, by: GroupBy | None = None) -> Groups:
    """Made from the whole column, so that a filter or a new cutoff never moves the bins."""
    ways = ways_to_group(column)
    if by and by not in (*ways, GroupBy.VALUES) and not (by is GroupBy.QUANTILES and column.is_numeric):
        raise InputError(f"{quoted(column.name)} can't be grouped by {by.value}. Try {listed(ways, joiner='or')}.")
    for way in (by,) if by else ways:
        if way in PERIODS:
            names, codes = _by_period(column, way)
        else:
            names, codes = _by_quantile(column) if way is GroupBy.QUANTILES else _by_value(column)
        if way not in PERIODS or len(names) <= MOST_GROUPS:
            break
    return Groups(way, (*names, MISSING), np.where(codes == NO_LABEL, len(names), codes).astype(np.int32))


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


def rows_with(column: Column, value: str) -> Mask:
    """The rows that have this value, or that are in the range, the period or the group that it names."""
    value = value.strip()
    rows: Mask | None = None
    if value == MISSING or column.missing.covers(value):
        rows = np.isnan(column.numbers) if column.is_numeric else np.asarray(column.filled(column.cells).is_null())
    elif _is_nearly_unique(column):
        rows = np.asarray(pc.equal(pc.utf8_lower(pc.utf8_trim_whitespace(as_text(column.cells))), value.lower()))
    elif (code := column.labels.code_of(value)) is not None:
        rows = column.labels.codes == code
    if rows is not None and rows.any():
        return rows
    period = next((by for by, pattern in _PERIOD_NAMES.items() if re.fullmatch(pattern, value)), None)
    if value.startswith(OTHER):
        rows = _in_group(groups_of(column, GroupBy.VALUES), value)
    elif period and holds_dates(column):
        rows = _in_group(groups_of(column, period), value)
    elif column.is_numeric:
        rows = _in_range(column, value)
    if rows is None or not rows.any():
        examples = listed(column.sample.labels.names)
        raise InputError(f"No row has {quoted(value)} in {quoted(column.name)}. Its values include {examples}.")
    return rows


def suggested_values(column: Column) -> list[str]:
    groups = groups_of(column)
    sizes = np.bincount(groups.codes, minlength=len(groups.names))
    return [name for name, size in zip(groups.names, sizes, strict=True) if size]
