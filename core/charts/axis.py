"""An axis with its scale, and the part of a chart that two of them span."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from core.arrays import Amount, Floats, Mask

Share = TypeVar("Share", float, Floats)

FARTHEST = 1e11


@dataclass(frozen=True)
class Axis:
    """With `names`, the axis has a category at each whole number from 0. It may run from high to low.

    With `spread_from`, places go by the square root of the distance from that value, which spreads out what is near it.
    With `log_beyond`, they go by the logarithm, except within that distance of zero, where they go evenly.
    An axis that `fits_view` is never zoomed: a closer look at the chart gives it a new length, as bars need.
    With `whole`, only whole numbers get a tick. With `dates`, values are days since 1970. `stops` name the whole
    numbers from 0 too, but follow each other as periods do, so that only some need a tick.
    """

    label: str
    start: float
    end: float
    percent: bool = False
    names: tuple[str, ...] = ()
    ticks_from: float = -np.inf
    ticks_to: float = np.inf
    spread_from: float | None = None
    log_beyond: float | None = None
    fits_view: bool = False
    whole: bool = False
    dates: bool = False
    stops: tuple[str, ...] = ()

    @staticmethod
    def spanning(label: str, values: Amount, percent: bool = False, margin: float = 0.04) -> "Axis":
        finite = np.asarray(values, float)
        finite = np.clip(finite[np.isfinite(finite)], -1e300, 1e300)
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
        room = (high - low) * margin if high - low > 1e-12 * abs(high) else abs(high) * 0.05 or 0.5
        return Axis(label, low - room, high + room, percent)

    @staticmethod
    def of_shares(label: str) -> "Axis":
        return Axis(label, -0.02, 1.03, percent=True)

    @staticmethod
    def of_names(label: str, names: tuple[str, ...], downwards: bool = False) -> "Axis":
        ends = (-0.5, len(names) - 0.5)
        return Axis(label, ends[downwards], ends[not downwards], names=names)

    @property
    def span(self) -> tuple[float, float]:
        return min(self.start, self.end), max(self.start, self.end)

    def holds(self, values: Amount) -> Mask:
        inside: Mask = (values >= self.span[0]) & (values <= self.span[1])
        return inside

    def _placed(self, values: Amount) -> Amount:
        if self.log_beyond is not None:
            return np.arcsinh(np.divide(values, self.log_beyond))
        if self.spread_from is not None:
            return np.sign(values - self.spread_from) * np.sqrt(np.abs(values - self.spread_from))
        return values

    def share_at(self, values: Amount) -> Amount:
        """From 0 at the axis's start to 1 at its end. What lies very far outside is drawn in, to keep it finite."""
        start, end = float(self._placed(self.start)), float(self._placed(self.end))
        if isinstance(values, float | int):
            return min(max((float(self._placed(values)) - start) / (end - start), -FARTHEST), FARTHEST)
        with np.errstate(over="ignore"):
            return np.clip((self._placed(np.asarray(values, float)) - start) / (end - start), -FARTHEST, FARTHEST)

    def value_at(self, share: Share) -> Share:
        start, end = float(self._placed(self.start)), float(self._placed(self.end))
        place = start + share * (end - start)
        if self.log_beyond is not None:
            value: Share = self.log_beyond * np.sinh(np.clip(place, -700, 700))
            return value
        return place if self.spread_from is None else self.spread_from + place * abs(place)


@dataclass(frozen=True)
class Viewport:
    """The part of a chart that is in view, or a box that was drawn on it."""

    x: Axis
    y: Axis

    def holds(self, x: Amount, y: Amount) -> Mask:
        return self.x.holds(x) & self.y.holds(y)
