"""Ticks for an axis of dates, whose values are days since 1970."""

import math
from datetime import datetime, timedelta

_EPOCH = datetime(1970, 1, 1)
_FIRST_DAY, _LAST_DAY = -719_000, 2_932_000  # About the years 1 and 9999.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_A_MONDAY = 4
_MINUTES_IN_A_DAY = 1_440
_STEPS_IN_MINUTES = (1, 5, 15, 30, 60, 180, 360, 720, *(days * _MINUTES_IN_A_DAY for days in (1, 2, 7, 14)))
_STEPS_IN_MONTHS = (1, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 500, 5_000)))


def _moment(day: float) -> datetime:
    return _EPOCH + timedelta(minutes=round(day * _MINUTES_IN_A_DAY))


def date_text(day: float, with_year: bool = True) -> str:
    """With the time of day, unless that is midnight."""
    at = _moment(day)
    return f"{at.day} {_MONTHS[at.month - 1]}" + f" {at.year}" * with_year + f" {at:%H:%M}" * bool(at.hour or at.minute)


def date_ticks(start: float, end: float, most: int) -> list[tuple[float, str]]:
    """At the starts of hours, days, weeks, months or years: the shortest that give no more than `most` steps."""
    start, end = (min(max(day, _FIRST_DAY), _LAST_DAY) for day in (start, end))
    for minutes in _STEPS_IN_MINUTES:
        step = minutes / _MINUTES_IN_A_DAY
        if end - start <= step * most:
            counts = range(math.ceil((start - _A_MONDAY) / step), math.floor((end - _A_MONDAY) / step) + 1)
            days = [_A_MONDAY + count * step for count in counts]
            return [(day, date_text(day, with_year=step >= 1 and day == days[0])) for day in days]
    first, last = (at.year * 12 + at.month - 1 for at in map(_moment, (start, end)))
    months = next(step for step in _STEPS_IN_MONTHS if last - first <= step * (most + 0.5))
    starts = (datetime(month // 12, month % 12 + 1, 1) for month in range(first, last + 1) if month % months == 0)
    ticks = (((at - _EPOCH).days, f"{_MONTHS[at.month - 1]} " * (months < 12) + str(at.year)) for at in starts)
    return [(day, text) for day, text in ticks if day >= start]
