"""The parts of a chart, and the list of charts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import TypeVar

import numpy as np

from core.analysis.study import Study
from core.arrays import Amount, Floats
from core.charts.inks import MUTED, TEXT, Ink
from core.evaluation.rule import Handle
from core.metrics.metric import Effort
from core.results.row_sets import RowSet
from core.words import worded

Share = TypeVar("Share", float, Floats)


@dataclass(frozen=True)
class Axis:
    """With `names`, the axis has a category at each whole number from 0. It may run from high to low.

    With `spread_from`, places go by the square root of the distance from that value, which spreads out what is near it.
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


class Part(Flag):
    """What a layer is for. An exported chart may be asked to leave out the cutoff, or the intervals."""

    DATA = auto()
    CUTOFF = auto()
    INTERVAL = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class _Layer:
    """Where a label goes on with a figure, `name` is its start, which the user may rename."""

    part: Part = Part.DATA
    name: str = ""


@dataclass(frozen=True, eq=False)
class Line(_Layer):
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
class Dots(_Layer):
    x: Amount
    y: Amount
    ink: Ink
    label: str = ""
    size: float = 9
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Boxes(_Layer):
    """Rectangles. `opacity` is one number, or one for each."""

    left: Amount
    right: Amount
    bottom: Amount
    top: Amount
    ink: Ink
    label: str = ""
    opacity: Amount = 1.0


@dataclass(frozen=True, eq=False)
class Band(_Layer):
    """The area between two lines. It breaks off where either is undefined."""

    x: Floats
    low: Floats
    high: Floats
    ink: Ink
    label: str = ""
    opacity: float = 0.2

    def outlines(self) -> list[tuple[Floats, Floats]]:
        """The corners of each unbroken stretch."""
        known = np.isfinite(self.x) & np.isfinite(self.low) & np.isfinite(self.high)
        ends = np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2)
        return [
            (np.append(self.x[a:b], self.x[a:b][::-1]), np.append(self.low[a:b], self.high[a:b][::-1])) for a, b in ends
        ]


@dataclass(frozen=True, eq=False)
class Strokes(_Layer):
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
class Text(_Layer):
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


Shape = Line | Dots | Boxes | Band | Strokes
Layer = Shape | Text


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
    y: Axis | None = None


@dataclass(frozen=True)
class Hit:
    """What is under the pointer, and what a click there picks. `cutoff` is a new value for the rule's `handle`."""

    text: str
    point: tuple[float, float] | None = None
    cutoff: float | None = None
    rows: RowSet | None = None
    segment: str | None = None
    handle: Handle = Handle.CUTOFF


@dataclass(frozen=True)
class LegendFigures:
    """What follows the names in a legend, in place of the rest of their labels, and a `heading` that explains it."""

    heading: str = ""
    by_name: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Chart:
    """`live` is cheap below full effort. `cells` is the number of columns and rows that each need room of their own.

    `finding` is a conclusion that the window shows beside the chart. With `names_models`, its legend names each model.
    `rows` says which rows it shows, if they are not those that are judged. A `square` chart is exported as tall as it
    is wide, and with the `legend_figures` that take too long for the screen.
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
    square: bool = False
    legend_figures: Callable[[Effort], LegendFigures] = lambda effort: LegendFigures()


def fixed_caption(caption: str) -> Callable[[Study, Effort], Live]:
    return lambda study, effort: Live(caption=caption)


def legend_of(*layers: Layer) -> list[Shape]:
    return [layer for layer in layers if not isinstance(layer, Text) and layer.label]


@dataclass(frozen=True, eq=False)
class ChartKind:
    """`needs` says what the chart is drawn from, for a study that it does not apply to.

    `quick` says that it is built at once, however many rows the study has.
    """

    name: str
    title_template: str
    needs: str
    applies: Callable[[Study], object]
    build: Callable[[Study], Chart]
    quick: Callable[[Study], object]

    @property
    def title(self) -> str:
        return worded(self.title_template)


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
