"""Picks a scale that suits some values: whether an axis is logarithmic, and where a histogram's bars meet."""

import math
from dataclasses import replace

import numpy as np

from core.analysis.analysis import Axes
from core.arrays import Amount, Floats
from core.charts.axis import Axis

# Values are crowded when half of them lie within this share of the axis.
CROWDED = 0.04
FEWEST_TO_CROWD = 6
MOST_DECIMALS = 6
LOG_SCALES = (" (log scale)", " (log scale, linear near 0)")


def log_axis(label: str, ends: Amount, sample: Floats, percent: bool = False, margin: float = 0.04) -> Axis:
    """Where there are zeros or negative values, the axis runs evenly through zero, up to the smallest tenth or so."""
    plain = Axis.spanning(label, ends, percent, margin=0)
    sizes = np.abs(sample[np.isfinite(sample) & (sample != 0)])
    if not len(sizes):
        return Axis.spanning(label, ends, percent, margin)
    small = max(float(np.quantile(sizes, 0.1)), 1e-14 * max(-plain.start, plain.end), 1e-290)
    even_within = plain.start / 1e4 if plain.start > small / 1e3 else 10.0 ** math.floor(math.log10(small))
    scale = LOG_SCALES[plain.start <= 0 <= plain.end]
    axis = replace(plain, label=label + scale, log_beyond=even_within)
    return replace(axis, start=axis.value_at(-margin), end=axis.value_at(1 + margin))


def axis_for(label: str, ends: Amount, sample: Floats, log: bool) -> Axis:
    return log_axis(label, ends, sample) if log else Axis.spanning(label, ends)


def _crowding(axis: Axis, values: Floats) -> float:
    """The largest share of the values that any short stretch of the axis holds."""
    places = np.sort(axis.share_at(values))
    return float(np.max(np.searchsorted(places, places + CROWDED) - np.arange(len(places)))) / len(places)


def wants_log(choice: Axes | None, ends: Amount, sample: Floats) -> bool:
    """Unless the user says, that is when an even axis crowds the values and a logarithmic one spreads them out.

    Ties count once, since no scale parts them. Values on both sides of zero are crowded by outliers, not by sizes.
    """
    if choice:
        return choice is Axes.LOG
    values = np.unique(sample[np.isfinite(sample)])
    if len(values) < FEWEST_TO_CROWD or np.mean(values < 0) > 0.2:
        return False
    even, logarithmic = (_crowding(axis, values) for axis in (Axis.spanning("", ends), log_axis("", ends, values)))
    return even >= 0.5 and logarithmic <= 0.6 * even


def grain_of(sample: Floats) -> float:
    """The step that the values come in, such as 1 for whole numbers. 0 if they have none."""
    values = np.unique(sample[np.abs(sample) < 1e12])
    for decimals in range(MOST_DECIMALS + 1 if len(values) > 1 else 0):
        whole = np.round(values * 10**decimals)
        if np.all(np.abs(values * 10**decimals - whole) < 1e-6) and (common := np.gcd.reduce(whole.astype(np.int64))):
            return float(common if len(np.unique(whole)) > 2 else 1) / 10.0**decimals
    return 0.0


def bar_edges(low: float, high: float, about: int, grain: float, centred: bool = False) -> Floats:
    """Round edges for about this many bars. Each bar spans the same number of grains, so that none is falsely empty.

    Bars that are one grain wide are centred on their values. With `centred`, no edge ever falls on a value.
    """
    wanted = max((high - low) / about, 1e-13 * max(-low, high), 1e-290)
    unit = grain or 10.0 ** math.floor(math.log10(wanted))
    power = 10 ** max(0, math.floor(math.log10(wanted / unit)))
    width = unit * min((power * factor for factor in (1, 2, 4, 5, 10)), key=lambda n: abs(math.log(n * unit / wanted)))
    shift = grain / 2 if centred or width == grain else 0.0
    first = math.floor((low + shift) / width + 1e-9)
    last = max(math.ceil((high + shift) / width - 1e-9), first + 1)
    return np.array([float(f"{place * width - shift:.15g}") for place in range(first, last + 1)])


def even_edges(axis: Axis, low: float, high: float, count: int) -> Floats:
    """Evenly spaced as they are drawn."""
    return np.clip(axis.value_at(np.linspace(axis.share_at(low), axis.share_at(high), count + 1)), low, high)
