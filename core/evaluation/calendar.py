"""Calendar periods: how they are numbered and named, and which days a name or a range of names covers."""

import datetime
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from core.arrays import Ints, Mask
from core.problems import InputError
from core.reading.column import Column, as_text
from core.reading.dates import Days, days_of, holds_dates
from core.wording import quoted

EPOCH = datetime.datetime(1970, 1, 1)
MINUTES_IN_A_DAY = 1_440
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
# Day 0 was a Thursday, and ISO weeks start on Mondays.
_DAYS_SINCE_MONDAY = 3
_NAME = re.compile(r"(?i)(\d{4})(?:-?W(?P<week>\d\d?)|-?Q(?P<quarter>[1-4])|-(?P<month>\d\d?)(?:-(?P<day>\d\d?))?)?")
_RANGE = re.compile(
    r"(?i)before (?P<before>.+)|after (?P<after>.+)|(?P<since>.+) or later|(?P<until>.+) or earlier"
    r"|(?P<first>.+) to (?P<last>.+)"
)
_WHOLE_DATE = re.compile(r"\w+\W+\w+\W+\w+")


def moment_at(day: float) -> datetime.datetime:
    """From days since 1970, to the minute."""
    return EPOCH + datetime.timedelta(minutes=round(day * MINUTES_IN_A_DAY))


def date_text(day: float, with_year: bool = True) -> str:
    """With the time of day, unless that is midnight."""
    at = moment_at(day)
    return f"{at.day} {MONTHS[at.month - 1]}" + f" {at.year}" * with_year + f" {at:%H:%M}" * bool(at.hour or at.minute)


def period_numbers(days: Days, period: str) -> Ints:
    """Each day's day, week, month, quarter or year. Periods that follow each other have numbers that do."""
    if period in _MONTHS_IN:
        return days.astype("datetime64[M]").astype(np.int64) // _MONTHS_IN[period]
    numbers = days.astype(np.int64)
    return (numbers + _DAYS_SINCE_MONDAY) // 7 if period == "week" else numbers


def first_days(numbers: Ints, period: str) -> Days:
    if period in _MONTHS_IN:
        return (numbers * _MONTHS_IN[period]).astype("datetime64[M]").astype("datetime64[D]")
    return (numbers * 7 - _DAYS_SINCE_MONDAY if period == "week" else numbers).astype("datetime64[D]")


def period_names(numbers: Ints, period: str) -> list[str]:
    """Such as 2026-03-05, 2026-W10, 2026-03, 2026-Q1 and 2026."""

    def name(day: datetime.date) -> str:
        if period == "week":
            return "{:04}-W{:02}".format(*day.isocalendar())
        if period == "quarter":
            return f"{day.year:04}-Q{(day.month + 2) // 3}"
        return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[period]]

    return list(map(name, first_days(numbers, period).tolist()))


def _named_span(found: re.Match[str]) -> Days:
    year, period = int(found[1]), found.lastgroup or "year"
    if period == "week":
        start = datetime.date.fromisocalendar(year, int(found["week"]), 1)
    else:
        month = int(found["quarter"]) * 3 if period == "quarter" else int(found["month"] or 1)
        start = datetime.date(year, month, int(found["day"] or 1))
    return first_days(period_numbers(np.array([start], "datetime64[D]"), period) + np.arange(2), period)


def _span(text: str, column: Column) -> Days:
    """The first day, and the day after the last. A whole date may also be spelled as the column's own are."""
    if found := _NAME.fullmatch(text):
        with suppress(ValueError):
            return _named_span(found)
    elif _WHOLE_DATE.fullmatch(text) and not column.is_numeric:
        cells = pa.chunked_array([as_text(column.sample.cells.chunk(0)), pa.array([text])])
        if not np.isnat(day := days_of(replace(column, cells=cells))[-1]):
            return np.array([day, day + 1])
    raise InputError(
        f"{quoted(text)} is no date or period. For {quoted(column.name)}, write one such as 2026-03-05, 2026-W10, "
        "2026-03, 2026-Q1 or 2026."
    )


def in_period(column: Column, text: str) -> Mask | None:
    """The rows in a period, or in a range of them with both ends included. None if the text is about no dates."""
    found = _RANGE.fullmatch(text)
    ends = {side: end.strip() for side, end in found.groupdict().items() if end} if found else {"within": text}
    are_named = all(map(_NAME.fullmatch, ends.values()))
    if not (are_named or (found and not column.is_numeric)) or not holds_dates(column):
        return None
    days = days_of(column)
    inside = ~np.isnat(days)
    for side, end in ends.items():
        start, stop = _span(end, column)
        if side not in ("before", "until", "last"):
            inside &= days >= (stop if side == "after" else start)
        if side not in ("after", "since", "first"):
            inside &= days < (start if side == "before" else stop)
    return inside
