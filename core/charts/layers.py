"""The shapes and texts that a chart is drawn from."""

from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from core.arrays import Amount, Floats
from core.charts.inks import MUTED, TEXT, Ink


class Part(Flag):
    """What a layer is for. An exported chart may be asked to leave out the cutoff, or the intervals.

    It never has what only makes sense on the `SCREEN`, beside the controls.
    """

    DATA = auto()
    CUTOFF = auto()
    INTERVAL = auto()
    SCREEN = auto()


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


def legend_of(*layers: Layer) -> list[Shape]:
    return [layer for layer in layers if not isinstance(layer, Text) and layer.label]
