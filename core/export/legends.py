"""Lays out a legend, in which no entry is ever broken across lines, and finds it a free corner of the chart."""

from dataclasses import dataclass

import numpy as np

from core.charts.chart import Band, Boxes, Dots, Line, Part, Shape, Strokes, Text, columns
from core.export.panels import Panel
from core.export.wrapping import Type, on_one_line

# In sizes of the font.
SAMPLE, AFTER_SAMPLE, BETWEEN, ROW = 2.1, 0.5, 1.4, 1.3
SMALLEST_SCALE = 0.85


@dataclass(frozen=True)
class Item:
    """At `x` from the legend's left and `y` from its top. A heading has no `layer`."""

    layer: Shape | None
    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Block:
    items: tuple[Item, ...]
    width: float
    height: float
    type: Type
    is_whole: bool


def block_of(panel: Panel, usual: Type, room: float, stacked: bool) -> Block:
    """Entries follow each other along a row while they fit, unless they are `stacked`.

    One that is wider than the `room` makes the font a little smaller, and then loses the end of its name.
    """
    indent = SAMPLE + AFTER_SAMPLE
    wholes = [on_one_line(entry.name + entry.figures) for entry in panel.entries]
    widest = max((usual.width(text) + indent * usual.size for text in wholes), default=1)
    type = usual.times(float(np.clip(room / widest, SMALLEST_SCALE, 1)))
    heading = panel.legend_heading if any(entry.figures for entry in panel.entries) else ""
    items = [Item(None, heading, 0, 0)] if heading else []
    x, y, width = 0.0, len(items) * ROW * type.size, indent * type.size + type.width(heading)
    for entry in panel.entries:
        name_room = room - indent * type.size - type.width(entry.figures)
        text = type.wrapped(on_one_line(entry.name), name_room, 1) + entry.figures
        length = indent * type.size + type.width(text)
        if x and (stacked or heading or x + length > room):
            x, y = 0, y + ROW * type.size
        items.append(Item(entry.layer, text, x, y))
        width, x = max(width, x + length), x + length + BETWEEN * type.size
    height = y + ROW * type.size if panel.entries else 0
    return Block(tuple(items), width, height, type, room / widest >= SMALLEST_SCALE)


def _extents(panel: Panel) -> np.ndarray:
    """Left, bottom, right and top of each piece of ink that a legend must not cover, as shares of the frame."""
    pieces, steps = [np.empty((4, 0))], np.linspace(0, 1, 41)[:, None]
    for layer in panel.layers:
        match layer:
            case Line():
                corners = columns(layer.x[:-1], layer.y[:-1], layer.x[1:], layer.y[1:])
            case Strokes():
                corners = columns(layer.x0, layer.y0, layer.x1, layer.y1)
            case Boxes():
                corners = columns(layer.left, layer.bottom, layer.right, layer.top)
            case Band():
                corners = columns(layer.x[:-1], layer.low[:-1], layer.x[1:], layer.high[1:])
            case Dots() | Text():
                corners = columns(layer.x, layer.y, layer.x, layer.y)
        x0, y0, x1, y1 = (axis.share_at(one) for axis, one in zip((panel.x, panel.y) * 2, corners, strict=True))
        if isinstance(layer, Line | Strokes):  # A slanting line covers little of the box around it.
            x, y = x0 + steps * np.subtract(x1, x0), y0 + steps * np.subtract(y1, y0)
            x0, y0, x1, y1 = x[:-1].ravel(), y[:-1].ravel(), x[1:].ravel(), y[1:].ravel()
        reach = 0.12 if isinstance(layer, Text) and Part.CUTOFF in layer.part else 0.012
        low, high = np.minimum((x0, y0), (x1, y1)) - reach, np.maximum((x0, y0), (x1, y1)) + reach
        pieces.append(np.vstack((low, high)))
    return np.hstack(pieces)


def free_corner(panel: Panel, width: float, height: float, inset: float) -> tuple[float, float] | None:
    """The left and top of a place of this size that covers nothing. All are shares of the frame."""
    if max(width, height) > 1 - inset:
        return None
    left, bottom, right, top = _extents(panel)
    for y in (inset + height, 1 - inset, (1 + height) / 2):
        for x in (1 - inset / 2 - width, inset):
            if not np.any((left < x + width) & (right > x) & (bottom < y) & (top > y - height)):
                return x, y
    return None
