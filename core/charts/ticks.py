"""Chooses and writes an axis's ticks, for the screen and for export alike."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from core import wording
from core.charts.axis import Axis
from core.charts.date_ticks import date_ticks

Tick = tuple[float, str]

MOST_TICKS = 8
_LARGE = {6: "M", 9: "B", 12: "T"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _in_units_of(power: int, values: Sequence[float], last_digit: int) -> list[str]:
    unit = _LARGE.get(power) or (f"×10{str(power).translate(_RAISED)}" if power else "")
    decimals = max(0, power - last_digit)
    return [f"{value / 10.0**power:,.{decimals}f}{unit}".replace("-", "−") if value else "0" for value in values]


def written(values: Sequence[float], last_digit: int) -> list[str]:
    """In one notation, down to the power of ten of the `last_digit`. Long numbers share a unit, as in 5M and 10M."""
    largest = max(map(abs, values), default=0)
    plain = _in_units_of(0, values, last_digit)
    if not largest or 1e-4 <= largest < 1e6:
        return plain
    power = math.floor(math.log10(largest) + 1e-9)
    short = _in_units_of(power - power % 3 if 6 <= power < 15 else power, values, last_digit)
    return min(plain, short, key=lambda texts: max(map(len, texts)))


def _even_ticks(axis: Axis, most: int) -> list[Tick]:
    """Multiples of 1, 2 or 5 times a power of ten."""
    low, high = sorted((axis.start, axis.end))
    # Doubles hold about 15 digits, so finer steps would only write their rounding.
    least = max((high - low) / most, 1e-14 * max(-low, high), float(axis.whole), 1e-300)
    first = math.floor(math.log10(least))
    factor, power = next((f, p) for p in (first, first + 1) for f in (1, 2, 5) if f * 10.0**p >= least * (1 - 1e-9))
    step = factor * 10.0**power
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    places = [at for one in multiples if axis.ticks_from <= (at := float(f"{one * factor}e{power}")) <= axis.ticks_to]
    if axis.percent:
        return [
            (at, f"{text}%") for at, text in zip(places, written([at * 100 for at in places], power + 2), strict=True)
        ]
    return list(zip(places, written(places, power), strict=True))


def _spread_ticks(axis: Axis, origin: float, most: int) -> list[Tick]:
    """Round distances from the origin, the roundest first, as long as their texts keep clear of each other."""
    distances = (factor * 10.0**-power for factor in (1, 5, 2, 3) for power in range(12))
    low, high = max(axis.start, axis.ticks_from), min(axis.end, axis.ticks_to)
    found: dict[float, str] = {}
    # The farthest round distance comes second, so that the long end of the axis is never left without a tick.
    reach = max(high - origin, low - origin, key=abs)
    unit = 10.0 ** math.floor(math.log10(abs(reach) or 1) + 1e-9)
    far = origin + math.trunc(reach / unit * (1 + 1e-9)) * unit
    for at in (origin, far, *(origin + side * distance for distance in distances for side in (1, -1))):
        text = f"{wording.number(at * 100, 13)}%"
        gaps = (abs(axis.share_at(at) - axis.share_at(one)) / max(len(text), len(found[one]), 3) for one in found)
        if low <= at <= high and all(gap > 0.15 / most for gap in gaps):
            found[at] = text
    return sorted(found.items())


def _is_nearly_even(axis: Axis) -> bool:
    """As a short stretch of any scale is."""
    return bool(abs(axis.share_at((axis.start + axis.end) / 2) - 0.5) < 0.08)


def _as_power(value: float, power: int) -> str:
    text = f"{value / 10.0**power:.0f}×10{str(power).translate(_RAISED)}".replace("1×", "").replace("-", "−")
    return text if value else "0"


def _log_ticks(axis: Axis, smallest: float, most: int) -> list[Tick]:
    """Zero and the powers of ten, with 2 and 5 times them where there is room, and every few of them where not."""
    powers = range(math.ceil(math.log10(smallest) - 1e-9), math.floor(math.log10(max(map(abs, axis.span)))) + 1)

    def texts(places: list[tuple[float, int]]) -> list[str]:
        """If one needs a power of ten, all get one."""
        shift = 2 * axis.percent
        own = [written([at * 10**shift], power + shift)[0] for at, power in places]
        if any("×" in text for text in own):
            own = [_as_power(at * 10**shift, power + shift) for at, power in places]
        return [text + "%" * axis.percent for text in own]

    for skip, factors in ((1, (1, 2, 5)), *((skip, (1,)) for skip in range(1, len(powers) + 1))):
        found = {float(f"{sign * one}e{at}"): at for at in powers[::-skip] for one in factors for sign in (1, -1)}
        places = sorted(place for place in (found | {0.0: 0}).items() if axis.holds(place[0]))
        if len(places) <= most + 1:
            return [(at, text) for (at, _), text in zip(places, texts(places), strict=True)]
    return []


def _proposed(axis: Axis, most: int) -> list[Tick]:
    """About `most` ticks, or fewer. Each kind of scale has its line here."""
    if axis.log_beyond is not None and len(ticks := _log_ticks(axis, axis.log_beyond, most)) >= min(most, 3):
        return ticks
    if axis.spread_from is not None and not _is_nearly_even(axis):
        return _spread_ticks(axis, axis.spread_from, most)
    if axis.dates:
        return date_ticks(axis.start, axis.end, most)
    if axis.stops:
        shown = [(at, text) for at, text in enumerate(axis.stops) if axis.start <= at <= axis.end]
        return list(shown[:: len(shown) // (most + 1) + 1])
    return _even_ticks(axis, most)


def ticks_of(axis: Axis, length: float, room_for: Callable[[str], float]) -> list[Tick]:
    """The most ticks whose texts keep clear of each other. Names all get a tick, and are shortened by who draws them.

    `room_for` says how much of the axis's `length` a text takes, with the space that it wants around it.
    """
    if axis.names:
        return [(at, name) for at, name in enumerate(axis.names) if axis.holds(at)]

    def are_clear(ticks: list[Tick]) -> bool:
        spans = [(float(axis.share_at(at)) * length, room_for(text) / 2) for at, text in ticks]
        return all(abs(second - first) >= one + other for (first, one), (second, other) in pairwise(spans))

    ticks: list[Tick] = []
    for most in range(MOST_TICKS, 1, -1):
        fewer = _proposed(axis, most)
        if ticks and len(fewer) < 2:
            break
        if are_clear(ticks := fewer):
            return ticks
    # No round step is long enough, so only some of the ticks are kept.
    return next((some for skip in range(2, len(ticks)) if are_clear(some := ticks[::skip])), ticks[:1])
