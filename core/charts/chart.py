"""The parts of a chart, and the list of charts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from core import wording
from core.analysis.study import Study
from core.arrays import Amount, Floats
from core.charts.inks import MUTED, TEXT, Ink
from core.metrics.metric import Effort
from core.results.row_sets import RowSet

Share = TypeVar("Share", float, Floats)


@dataclass(frozen=True)
class Axis:
    """With `names`, the axis has a category at each whole number from 0. It may run from high to low.

    With `spread_from`, places go by the square root of the distance from that value, which spreads out what is near it.
    """

    label: str
    start: float
    end: float
    percent: bool = False
    names: tuple[str, ...] = ()
    ticks_from: float = -np.inf
    ticks_to: float = np.inf
    spread_from: float | None = None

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

    def _placed(self, values: Amount) -> Amount:
        if self.spread_from is None:
            return values
        return np.sign(values - self.spread_from) * np.sqrt(np.abs(values - self.spread_from))

    def share_at(self, values: Amount) -> Amount:
        """From 0 at the axis's start to 1 at its end. What lies far outside is drawn in, to keep it drawable."""
        if self.spread_from is not None:
            start, end = self._placed(self.start), self._placed(self.end)
            return (self._placed(np.asarray(values, float)) - start) / (end - start)
        if isinstance(values, float | int):
            return min(max((float(values) - self.start) / (self.end - self.start), -20.0), 20.0)
        reach = 20 * abs(self.end - self.start)
        near = np.minimum(np.maximum(values, self.start - reach), self.start + reach)
        return (near - self.start) / (self.end - self.start)

    def value_at(self, share: Share) -> Share:
        start, end = float(self._placed(self.start)), float(self._placed(self.end))
        place = start + share * (end - start)
        return place if self.spread_from is None else self.spread_from + place * abs(place)

    def _spread_ticks(self, origin: float, most: int) -> list[tuple[float, str]]:
        """Round distances from the origin, the roundest first, as long as their texts keep clear of each other."""
        distances = (factor * 10.0**-power for factor in (1, 5, 2, 3) for power in range(12))
        low, high = max(self.start, self.ticks_from), min(self.end, self.ticks_to)
        found: dict[float, str] = {}
        for at in (origin, *(origin + side * distance for distance in distances for side in (1, -1))):
            text = f"{wording.number(at * 100, 13)}%"
            gaps = (abs(self.share_at(at) - self.share_at(one)) / max(len(text), len(found[one]), 3) for one in found)
            if low <= at <= high and all(gap > 0.15 / most for gap in gaps):
                found[at] = text
        return sorted(found.items())

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if self.names:
            return [(place, name) for place, name in enumerate(self.names)]
        if self.spread_from is not None:
            return self._spread_ticks(self.spread_from, most)
        low, high = sorted((self.start, self.end))
        power = 10.0 ** np.floor(np.log10((high - low) / most))
        step = next(factor * power for factor in (1, 2, 5, 10) if (high - low) / (factor * power) <= most)
        places = (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step).tolist()
        digits = int(np.clip(np.ceil(np.log10(max(abs(low), abs(high)) / step)) + 2, 4, 15))
        places = [at for at in places if self.ticks_from <= at <= self.ticks_to]
        return [
            (at, f"{wording.number(at * 100, digits)}%" if self.percent else wording.number(at, digits))
            for at in places
        ]


@dataclass(frozen=True, eq=False)
class Line:
    x: Floats
    y: Floats
    ink: Ink
    label: str = ""
    dashed: bool = False
    width: float = 2
    opacity: float = 1

    def shares(self, x: Axis, y: Axis, steps: int) -> tuple[Floats, Floats]:
        """As shares of the axes, without the points that stay in one cell of a grid this fine."""
        points = np.array([x.share_at(self.x), y.share_at(self.y)])
        kept = np.any(np.diff(np.round(points * steps), prepend=np.nan) != 0, axis=0)
        return points[0, kept], points[1, kept]


@dataclass(frozen=True, eq=False)
class Dots:
    x: Amount
    y: Amount
    ink: Ink
    label: str = ""
    size: float = 9
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Boxes:
    """Rectangles. `opacity` is one number, or one for each."""

    left: Amount
    right: Amount
    bottom: Amount
    top: Amount
    ink: Ink
    label: str = ""
    opacity: Amount = 1.0


@dataclass(frozen=True, eq=False)
class Strokes:
    """Straight pieces, such as intervals and rules."""

    x0: Amount
    y0: Amount
    x1: Amount
    y1: Amount
    ink: Ink = MUTED
    label: str = ""
    dashed: bool = False
    width: float = 1.4


@dataclass(frozen=True)
class Text:
    """Centred on its point, and shrunk or dropped to fit `room`, a width and height on the axes.

    Without `room`, it stands beside its point, on whichever side keeps it in the chart.
    """

    x: float
    y: float
    text: str
    ink: Ink = TEXT
    scale: float = 1
    bold: bool = False
    room: tuple[float, float] | None = None
    below: bool = False


Layer = Line | Dots | Boxes | Strokes | Text


def columns(*values: Amount) -> list[Floats]:
    """Numbers and arrays as arrays of one length, without the entries where any is undefined."""
    arrays = np.array(np.broadcast_arrays(*map(np.atleast_1d, values)), float)
    return list(arrays[:, np.isfinite(arrays).all(axis=0)])


@dataclass(frozen=True)
class Live:
    """The part of a chart that follows the cutoff. `description` is what a screen reader says."""

    layers: tuple[Layer, ...] = ()
    caption: str = ""
    description: str = ""
    x: Axis | None = None


@dataclass(frozen=True)
class Hit:
    """What is under the pointer, and what a click there picks."""

    text: str
    point: tuple[float, float] | None = None
    cutoff: float | None = None
    rows: RowSet | None = None
    segment: str | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """`live` is cheap below full effort. `cells` is the number of columns and rows that each need room of their own.

    `finding` is a conclusion that the window shows beside the chart. With `names_models`, its legend names each model.
    `rows` says which rows it shows, if they are not those that are judged.
    """

    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    live: Callable[[Study, Effort], Live]
    hit: Callable[[Study, float, float], Hit | None] = lambda study, x, y: None
    cells: tuple[int, int] = (0, 0)
    finding: str = ""
    names_models: bool = False
    rows: str = ""


def fixed_caption(caption: str) -> Callable[[Study, Effort], Live]:
    return lambda study, effort: Live(caption=caption)


def legend_of(*layers: Layer) -> list[Line | Dots | Boxes | Strokes]:
    return [layer for layer in layers if not isinstance(layer, Text) and layer.label]


@dataclass(frozen=True, eq=False)
class ChartKind:
    """`needs` says what the chart is drawn from, for a study that it does not apply to.

    `quick` says that it is built at once, however many rows the study has.
    """

    name: str
    title: str
    needs: str
    applies: Callable[[Study], object]
    build: Callable[[Study], Chart]
    quick: Callable[[Study], object]


KINDS: dict[str, ChartKind] = {}


def chart(
    name: str,
    title: str,
    needs: str,
    applies: Callable[[Study], object],
    quick: Callable[[Study], object] = lambda study: False,
) -> Callable[[Callable[[Study], Chart]], ChartKind]:
    def register(build: Callable[[Study], Chart]) -> ChartKind:
        KINDS[name] = ChartKind(name, title, needs, applies, build, quick)
        return KINDS[name]

    return register
