"""Numbers such as -999, which many programs write in place of a missing value."""

from weakref import WeakKeyDictionary

import numpy as np

from core.reading.column import Column

_NINES = [10.0**digits - 1 for digits in range(3, 10)] + [999.9, 999.99, 9999.9, 9999.99]
USUAL = frozenset({-99.0, -99.9, -99.99, -888.0, -8888.0, *_NINES, *(-nines for nines in _NINES)})
# A sentinel lies at least this many times the range of the other values beyond them.
FAR = 2
_FOUND: WeakKeyDictionary[Column, dict[str, int]] = WeakKeyDictionary()


def _found_in(column: Column) -> dict[str, int]:
    values = column.numbers
    if USUAL.isdisjoint((np.fmin.reduce(values), np.fmax.reduce(values))):
        return {}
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


def sentinels_in(column: Column) -> dict[str, int]:
    """Each with its number of rows. It repeats, and is far outside the other values or the only one below zero."""
    if column not in _FOUND:
        _FOUND[column] = _found_in(column) if column.is_numeric else {}
    return _FOUND[column]
