"""Text becomes calendar days. A month with no day stands for its first."""

import datetime
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.memo import once_each
from core.problems import InputError, Question, Topic
from core.reading.column import Column
from core.reading.options import DATE_ORDERS, DAY_FIRST
from core.wording import quoted

Days = NDArray[np.datetime64]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORD = "(?P<month>" + "|".join(_MONTHS) + ")(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?[.]?"
_MONTH, _DAY = "(?P<month>[0-9]{1,2})", "(?P<day>[0-9]{1,2})"
_YEAR, _ANY_YEAR = "(?P<year>[0-9]{4})", "(?P<year>[0-9]{4}|[0-9]{2})"
_NTH = "(?:st|nd|rd|th|[.])?"
_EITHER_ORDER = f"{_DAY}[-/.] ?{_MONTH}[-/.] ?{_ANY_YEAR}"
_MONTH_AND_YEAR = f"{_WORD}[-/ ]?'?{_ANY_YEAR}"
# These patterns are read by both Python's and Arrow's regular expressions. The first that fits is taken.
_SPELLINGS = (
    f"{_YEAR}[-/.年] ?{_MONTH}[-/.月] ?{_DAY}[日.]?",
    _EITHER_ORDER,
    f"{_DAY}{_NTH}[-/ ]?{_WORD},?[-/ ]?{_ANY_YEAR}",  # Also 01JAN2025, from SAS and Stata.
    f"{_WORD}[-/ ]{_DAY}{_NTH}(?:, ?|[-/ ]){_ANY_YEAR}",
    f"{_YEAR}[-/ ]{_WORD}(?:[-/ ]{_DAY})?",
    _MONTH_AND_YEAR,
    "(?P<year>(?:19|20)[0-9]{2})(?P<month>0[1-9]|1[0-2])(?P<day>[0-3][0-9])?",
    f"{_YEAR}[-/m年](?P<month>1[0-2]|0?[1-9])月?",
    f"{_MONTH}[-/]{_YEAR}",
)
_ANY_SPELLING = re.sub(r"\?P<\w+>", "?:", "|".join(_SPELLINGS))
_WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_NAMES_A_DATE = re.compile(r"(?i:(?<![a-z])(?:date|datum|fecha)(?![a-z]))|[a-z]Date(?![a-z])")
_DAY_NUMBERS = range(25_569, 73_051)  # Excel's numbers for the years 1970 to 2099.
_TIME = "(?:$|[T:][0-9]|,? )"


def _date_part(column: Column, cells: pa.Array) -> pa.Array:
    """The date without its weekday and time of day, or null."""
    found = pc.extract_regex(column.filled(cells), rf"(?i)^{_WEEKDAY}(?P<date>{_ANY_SPELLING}){_TIME}")
    return pc.struct_field(found, "date")


def _fields(text: str) -> re.Match[str]:
    return next(filter(None, (re.fullmatch(spelling, text, re.IGNORECASE) for spelling in _SPELLINGS)))


def _lacks_years(spellings: list[str]) -> bool:
    """Jan-26 is a month of 2026, unless the numbers run through the days of a month."""
    numbers = {int(found["year"]) for found in map(_fields, spellings) if found.re.pattern == _MONTH_AND_YEAR}
    return len(numbers) > 12 and min(numbers) >= 1 and 28 <= max(numbers) <= 31


def _holds_day_numbers(column: Column) -> bool:
    """A spreadsheet's date that has lost its format is a count of days, which only the name tells from an amount."""
    if not (column.is_numeric and _NAMES_A_DATE.search(column.name)):
        return False
    numbers = column.sample.numbers[~np.isnan(column.sample.numbers)]
    return bool(len(numbers) and _are_day_numbers(numbers).all())


def _are_day_numbers(numbers: Floats) -> Mask:
    return (numbers >= _DAY_NUMBERS.start) & (numbers < _DAY_NUMBERS.stop)


def holds_dates(column: Column) -> bool:
    if _holds_day_numbers(column):
        return True
    cells = column.filled(column.sample.cells).drop_null()
    dates = _date_part(column, cells)
    # Numbers such as 20250101 are dates only if all of them are.
    strays = 0 if column.is_numeric else len(cells) // 10
    if not len(cells) or dates.null_count > strays:
        return False
    return not _lacks_years(pc.unique(dates.drop_null()).to_pylist())


def _day_comes_first(dates: list[re.Match[str]], column: Column) -> bool:
    pairs = [(int(date["day"]), int(date["month"]), date[0]) for date in dates if date.re.pattern == _EITHER_ORDER]
    day_first = next((text for first, _, text in pairs if first > 12), None)
    month_first = next((text for _, second, text in pairs if second > 12), None)
    if day_first and month_first:
        raise InputError(
            f"In {quoted(column.name)}, {day_first} has the day first and {month_first} has the month first. "
            "Save the dates as year-month-day, such as 2026-03-01."
        )
    if day_first or month_first:
        return bool(day_first)
    if column.date_order:
        return column.date_order == DAY_FIRST
    # Those who write dates with points put the day first.
    if unclear := next((text for first, second, text in pairs if first != second and "." not in text), None):
        text = f"In {quoted(column.name)}, {unclear} could be day-month or month-day. Which comes first in this file?"
        raise Question(Topic.DATE_ORDER, text, DATE_ORDERS, is_toss_up=True)
    return True


def order_is_unclear(column: Column) -> bool:
    try:
        days_of(column.sample)
    except InputError:
        return True
    return False


def _day(date: re.Match[str], day_first: bool) -> datetime.date | None:
    year, month, day = int(date["year"]), date["month"].casefold(), int(date.groupdict().get("day") or 1)
    if len(date["year"]) == 2:
        year += 2000 if year < 69 else 1900  # As POSIX reads two digits.
    number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
    if date.re.pattern == _EITHER_ORDER and not day_first:
        number, day = day, number
    try:
        return datetime.date(year, number, day)
    except ValueError:
        return None


@once_each
def days_of(column: Column) -> Days:
    """NaT where a cell is no date. Asks a `Question` if no date shows whether the day or the month comes first."""
    days = _days(column)
    days.flags.writeable = False
    return days


def _days(column: Column) -> Days:
    if _holds_day_numbers(column):
        since_1970 = np.where(_are_day_numbers(column.numbers), column.numbers - _DAY_NUMBERS.start, np.nan)
        return since_1970.astype("datetime64[D]")
    encoded = pc.dictionary_encode(_date_part(column, column.cells)).combine_chunks()
    dates = [_fields(text) for text in encoded.dictionary.to_pylist()]
    day_first = _day_comes_first(dates, column)
    days = np.array([*(_day(date, day_first) for date in dates), None], "datetime64[D]")
    each_row: Days = days[np.asarray(pc.fill_null(encoded.indices, len(dates)))]
    return each_row
