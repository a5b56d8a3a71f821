"""Numbers such as -999, which many programs write in place of a missing value."""

import numpy as np

from core.memo import once_each
from core.reading.column import Column

_NINES = [10.0**digits - 1 for digits in range(3, 10)] + [999.9, 999.99, 9999.9, 9999.99]
USUAL = frozenset({-99.0, -99.9, -99.99, -888.0, -8888.0, *_NINES, *(-nines for nines in _NINES)})
# A sentinel lies at least this many times the range of the other values beyond them.
FAR = 2


@once_each
def sentinels_in(column: Column) -> dict[str, int]:
    """Each with its number of rows. It repeats, and is far outside the other values or the only one below zero."""
    if not column.is_numeric or USUAL.isdisjoint(column.span):
        return {}
    values = column.numbers
    is_usual = np.isin(values, list(USUAL))
    others = values[~is_usual & np.isfinite(values)]
    if not len(others) or (low := others.min()) == (high := others.max()):
        return {}
    margin = FAR * (high - low)
    return {
        f"{value:.15g}": int(rows)
        for value, rows in zip(*np.unique(values[is_usual], return_counts=True), strict=True)
        if rows > 1 and (value > high + margin or value < low - margin or value < 0 <= low)
    }
