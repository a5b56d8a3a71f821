"""Which column to draw figures along, and which columns tell one series from another."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from core.arrays import Ints, Mask
from core.reading.column import Column
from core.reading.dates import holds_dates, order_is_unclear
from core.reading.table import Table
from core.roles import evidence
from core.roles.belonging import MOST_COLUMNS_TRIED, columns_in_use
from core.roles.periods import NOT_OF_THE_ROW, NUMBERED_PERIOD, periods_of
from core.roles.roles import Roles, Task
from core.roles.vocabulary import words

FEWEST_PERIODS = 3
# As in 190001, for January 1900.
SMALLEST_DATE = 190_000
MOST_SERIES_COLUMNS_TRIED = 6
MOST_ROWS_TRIED = 100_000
# A table of forecasts has about one row for each series and time, and most series run most of the time.
SHARE_UNIQUE, SHARE_FILLED = 0.95, 0.4

_COUNTED_PERIODS = frozenset(["week", "period", "year"])
_PERIODS = _COUNTED_PERIODS | {"month", "quarter", "qtr", "vintage", "cohort", "yyyymm"}
_TIME_WORDS = _PERIODS | {"date", "time", "datetime", "timestamp", "ds", "day", "at", "dt"}


def _holds_numbered_periods(column: Column) -> bool:
    """Such as 2026Q1 or 2026-W10."""
    cells = column.filled(column.sample.cells).drop_null()[:50].to_pylist() if column.is_text else []
    return bool(cells) and all(re.match(NUMBERED_PERIOD, cell) for cell in cells)


def tells_time(column: Column) -> bool:
    """Whether its values are bound to differ between one stretch of time and another."""
    named = words(column.name)
    if len(named) == 1 and named[0] in _PERIODS:
        return True
    is_amount = (
        column.is_numeric and _TIME_WORDS.isdisjoint(named) and not np.all(evidence.sampled(column) > SMALLEST_DATE)
    )
    return not is_amount and (holds_dates(column) or _holds_numbered_periods(column))


def _gives_an_order(column: Column) -> bool:
    if holds_dates(column):
        return not order_is_unclear(column)
    is_counted = column.is_numeric and _COUNTED_PERIODS.issuperset(words(column.name)) and evidence.is_whole(column)
    return is_counted or _holds_numbered_periods(column)


def guess_axis(table: Table, roles: Roles) -> Column | None:
    """For a table whose roles have no time order, as it has no outcomes, or has periods in place of dates.

    Only columns with a telling name are looked into, so that other files pay nothing for it.
    """
    taken = columns_in_use(roles)
    named = (one for one in table.columns[:MOST_COLUMNS_TRIED] if not _TIME_WORDS.isdisjoint(words(one.name)))
    own = (one for one in named if one.name not in taken and NOT_OF_THE_ROW.isdisjoint(words(one.name)))
    found = [one for one in own if one.variety >= FEWEST_PERIODS and _gives_an_order(one)]
    found = [one for one in found if holds_dates(one)] or found
    return found[0] if len(found) == 1 else None


def series_codes(columns: Sequence[Column], rows: Mask | slice) -> Ints:
    """A number for each row's series. There may be gaps between them."""
    first, *others = (column.labels for column in columns)
    codes: Ints = first.codes[rows].astype(np.int64) + 1
    for labels in others:
        codes = codes * (len(labels.names) + 1) + labels.codes[rows] + 1
    return codes


def series_columns(table: Table, roles: Roles, times: Ints, rows: Mask) -> tuple[Column, ...]:
    """The column, or the two, within whose values each time comes once. `times` numbers the times of `rows`."""
    taken, moments = columns_in_use(roles), int(times.max()) + 1
    if moments > SHARE_UNIQUE * len(times):
        return ()
    places_of_rows = np.flatnonzero(rows)
    if (step := min(len(times) // MOST_ROWS_TRIED, moments // FEWEST_PERIODS)) > 1:  # Some of the times show it.
        kept = times % step == 0
        places_of_rows, times, moments = places_of_rows[kept], times[kept] // step, -(-moments // step)
    free = (one for one in table.columns[:MOST_COLUMNS_TRIED] if one.name not in taken)
    few = (one for one in free if 1 < one.variety <= len(times) / moments / SHARE_FILLED)
    labels = [one for one in few if not (evidence.has_fractions(one) or tells_time(one))]
    tried = sorted(labels, key=lambda one: one.is_numeric)[:MOST_SERIES_COLUMNS_TRIED]
    parts = {column: column.at(places_of_rows) for column in tried}
    for columns in (*combinations(tried, 1), *combinations(tried, 2)):
        series = np.unique(series_codes([parts[one] for one in columns], slice(None)), return_inverse=True)[1]
        places = (int(series.max()) + 1) * moments
        if len(times) >= SHARE_FILLED * places:
            filled = np.count_nonzero(np.bincount(series * moments + times))
            if filled >= SHARE_UNIQUE * len(times):
                return columns
    return ()


def with_series(roles: Roles, table: Table) -> Roles:
    if not (roles.task is Task.REGRESSION and roles.actual and roles.time):
        return replace(roles, series=())
    found = series_columns(table, roles, periods_of(table[roles.time]), np.ones(table.row_count, bool))
    return replace(roles, series=tuple(column.name for column in found))
