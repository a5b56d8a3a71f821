"""Lays out a legend, in which no entry is ever broken across lines."""

from dataclasses import dataclass

import numpy as np

from core.charts.layers import Shape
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
    """Entries follow each other along a row while they fit, unless they are `stacked` or have figures under a heading.

    One that is wider than the `room` makes the font a little smaller, and then loses part of its name.
    """
    indent = SAMPLE + AFTER_SAMPLE
    wholes = [on_one_line(entry.name + entry.figures) for entry in panel.entries]
    widest = max((usual.width(text) + indent * usual.size for text in wholes), default=1)
    type = usual.times(float(np.clip(room / widest, SMALLEST_SCALE, 1)))
    heading = panel.legend_heading if any(entry.figures for entry in panel.entries) else ""
    items = [Item(None, heading, 0, 0)] if heading else []
    x, y, width = 0.0, len(items) * ROW * type.size, indent * type.size + type.width(heading)
    for place, entry in enumerate(panel.entries):
        name_room = room - indent * type.size - type.width(entry.figures)
        text = type.wrapped(on_one_line(entry.name), name_room, 1) + entry.figures
        length = indent * type.size + type.width(text)
        if x and (stacked or (heading and panel.entries[place - 1].figures) or x + length > room):
            x, y = 0, y + ROW * type.size
        items.append(Item(entry.layer, text, x, y))
        width, x = max(width, x + length), x + length + BETWEEN * type.size
    height = y + ROW * type.size if panel.entries else 0
    return Block(tuple(items), width, height, type, room / widest >= SMALLEST_SCALE)
