"""Ticks for an axis of dates, whose values are days since 1970."""

import math
from datetime import datetime

from core.evaluation.calendar import EPOCH, MINUTES_IN_A_DAY, MONTHS, date_text, moment_at

_FIRST_DAY, _LAST_DAY = -719_000, 2_932_000  # About the years 1 and 9999.
_A_MONDAY = 4
_STEPS_IN_MINUTES = (1, 5, 15, 30, 60, 180, 360, 720, *(days * MINUTES_IN_A_DAY for days in (1, 2, 7, 14)))
_STEPS_IN_MONTHS = (1, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 500, 5_000)))


def date_ticks(start: float, end: float, most: int) -> list[tuple[float, str]]:
    """At the starts of hours, days, weeks, months or years: the shortest that give no more than `most` steps."""
    start, end = (min(max(day, _FIRST_DAY), _LAST_DAY) for day in (start, end))
    for minutes in _STEPS_IN_MINUTES:
        step = minutes / MINUTES_IN_A_DAY
        if end - start <= step * most:
            counts = range(math.ceil((start - _A_MONDAY) / step), math.floor((end - _A_MONDAY) / step) + 1)
            days = [_A_MONDAY + count * step for count in counts]
            return [(day, date_text(day, with_year=step >= 1 and day == days[0])) for day in days]
    first, last = (at.year * 12 + at.month - 1 for at in map(moment_at, (start, end)))
    months = next(step for step in _STEPS_IN_MONTHS if last - first <= step * (most + 0.5))
    starts = (datetime(month // 12, month % 12 + 1, 1) for month in range(first, last + 1) if month % months == 0)
    ticks = (((at - EPOCH).days, f"{MONTHS[at.month - 1]} " * (months < 12) + str(at.year)) for at in starts)
    return [(day, text) for day, text in ticks if day >= start]
