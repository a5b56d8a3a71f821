"""Where each part of a figure goes. Lengths are in points, from the top left corner.

Each chart has a frame, with margins around it for its texts. The frames of one figure have one size and line up. The
texts depend on the frame's size and it on theirs, so margins are widened in turns until the texts fit.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np

from core.analysis.style import FONT_POINTS, Legend, Style
from core.charts.axis import Axis
from core.charts.layers import Dots, Part
from core.charts.ticks import Tick, ticks_of
from core.export.free_places import free_corner
from core.export.legends import SMALLEST_SCALE, Block, block_of
from core.export.panels import Panel
from core.export.wrapping import Type
from core.problems import InputError
from core.wording import listed

POINTS_PER_INCH = 72
# In sizes of the font.
EDGE, GUTTER, GAP, TICK = 0.45, 1.3, 0.5, 0.6
NARROWEST_PANEL, SMALLEST_FRAME, TALLEST_FRAME = 19, 4, 36
SMALL, LARGE = 0.9, 1.2
OBLONG = 0.68


@dataclass(frozen=True)
class Scale:
    """An axis's texts, as they are drawn."""

    ticks: list[Tick]
    type: Type
    label: str


@dataclass(frozen=True)
class Fitted:
    """A panel's texts, fitted to a frame. `corner` is the legend's place inside the frame, as shares of it."""

    panel: Panel
    letter: str
    title: str
    subtitle: str
    x: Scale
    y: Scale
    legend: Block
    legend_place: Legend
    corner: tuple[float, float] | None
    margins: tuple[float, float, float, float]


@dataclass(frozen=True)
class Placed:
    """`left`, `top`, `width` and `height` are the frame's. The title starts at `start`, the legend at `legend_at`."""

    fitted: Fitted
    left: float
    top: float
    width: float
    height: float
    start: tuple[float, float]
    legend_at: tuple[float, float]


@dataclass(frozen=True)
class Page:
    """`footnote` is what the subtitles of several panels would all have said."""

    width: float
    height: float
    type: Type
    panels: list[Placed]
    footnote: str
    footnote_at: tuple[float, float]


def _across(axis: Axis, length: float, usual: Type) -> Scale:
    type = usual.times(SMALL)
    ticks = ticks_of(axis, length, lambda text: type.width(text) + 0.8 * type.size)
    if axis.names:
        each = 0.94 * length / len(ticks)
        longest = max((type.width(word) for _, name in ticks for word in name.split()), default=1)
        type = type.times(min(max(each / longest, 0.7), 1, each / type.width("00")))
        ticks = [(at, type.wrapped(name, each, 3)) for at, name in ticks]
    return Scale(ticks, type, usual.wrapped(axis.label, length, 2))


def _up(axis: Axis, length: float, breadth: float, usual: Type) -> Scale:
    type = usual.times(SMALL)
    ticks = ticks_of(axis, length, lambda text: 1.9 * type.size)
    if axis.names:
        each = length / len(ticks)
        type = Type(min(type.size, 0.85 * each))
        ticks = [(at, type.wrapped(name, breadth, int(np.clip(each / type.line - 0.3, 1, 3)))) for at, name in ticks]
    return Scale(ticks, type, usual.wrapped(axis.label, length, 2))


def _inside(panel: Panel, frame: tuple[float, float], usual: Type) -> tuple[Block, tuple[float, float]] | None:
    """The legend with a free corner, in a smaller font if it must be. Among dots, its own dot would pass for data."""
    if any(isinstance(one.layer, Dots) and one.layer.part is Part.DATA for one in panel.entries):
        return None
    for scale in np.linspace(1, SMALLEST_SCALE, 3).tolist():
        block = block_of(panel, usual.times(scale), math.inf, stacked=True)
        if corner := free_corner(panel, block.width / frame[0], block.height / frame[1], usual.size / 2 / min(frame)):
            return block, corner
    return None


def _fitted(panel: Panel, letter: str, room: float, frame: tuple[float, float], type: Type, place: Legend) -> Fitted:
    """`room` is the width of the whole panel."""
    (width, height), size, small, large = frame, type.size, type.times(SMALL), type.times(LARGE, bold=True)
    x, y = _across(panel.x, width, type), _up(panel.y, height, 0.36 * room, type)
    if panel.square and panel.x.span == panel.y.span:
        x, y = (replace(one, ticks=min(x.ticks, y.ticks, key=len)) for one in (x, y))
    title = large.wrapped(panel.title, room - large.width(f"{letter}  ") * bool(letter), 3)
    subtitle = small.wrapped(panel.subtitle, room, 6)
    top = large.height(title or letter) + small.height(subtitle) + GAP * size * (1 + bool(title or subtitle) / 2)
    left = max((y.type.width(text) for _, text in y.ticks), default=0) + TICK * size
    left += type.height(y.label) + GAP * size * bool(y.label)
    bottom = max((x.type.height(text) for _, text in x.ticks), default=0) + TICK * size
    bottom += type.height(x.label) + GAP * size / 2 * bool(x.label)
    ends = [(float(panel.x.share_at(at)) * width, x.type.width(text) / 2) for at, text in x.ticks]
    left, right = max([left, *(half - at for at, half in ends)]), max([0, *(at + half - width for at, half in ends)])

    legend, corner = block_of(panel, small, 0.42 * room, stacked=True), None
    if place is Legend.INSIDE and (inside := _inside(panel, frame, small)):
        legend, corner = inside
    if place is Legend.RIGHT and legend.is_whole and legend.height <= height + bottom:
        right += legend.width + size * bool(legend.items)
    elif not corner:
        place, legend = Legend.BELOW, block_of(panel, small, room, stacked=False)
        bottom += legend.height + GAP * size * bool(legend.items)
    return Fitted(panel, letter, title, subtitle, x, y, legend, place, corner, (left, top, right, bottom))


def _grid(count: int, width: float, height: float | None, size: float) -> tuple[int, int]:
    """Columns and rows."""
    if height:
        columns = max(range(count, 0, -1), key=lambda n: min(width / n, height / math.ceil(count / n)))
    else:
        columns = max(1, min(2 if count == 4 else 3, count, int(width / size / NARROWEST_PANEL)))
    return columns, math.ceil(count / columns)


def _with_footnote(panels: Sequence[Panel]) -> tuple[list[Panel], str]:
    own = [panel.subtitle.splitlines() for panel in panels]
    shared = [line for line in own[0] if len(own) > 1 and all(line in lines for lines in own)]
    rest = ("\n".join(line for line in lines if line not in shared) for lines in own)
    return [replace(panel, subtitle=text) for panel, text in zip(panels, rest, strict=True)], "\n".join(shared)


def _natural_height(panels: Sequence[Panel], width: float, size: float) -> float:
    is_square = len(panels) > 1 or panels[0].square
    height = min(width, TALLEST_FRAME * size) * (1 if is_square else OBLONG)
    return max(height, *(panel.cells[1] * 1.5 * size for panel in panels))


def _page(panels: Sequence[Panel], width: float, height: float | None, type: Type, legend: Legend) -> Page | None:
    """None if the texts leave the frames no room."""
    size, small = type.size, type.times(SMALL)
    edge, gutter = EDGE * size * (2.5 if height else 1), GUTTER * size
    panels, footnote = _with_footnote(panels)
    footnote = small.wrapped(footnote, width - 2 * edge, 4)
    foot = small.height(footnote) + GAP * size * bool(footnote)
    columns, rows = _grid(len(panels), width, height, size)
    room = (width - 2 * edge - (columns - 1) * gutter) / columns
    letters = ascii_uppercase if len(panels) > 1 else [""]
    # Left and right margins belong to a column of panels, and top and bottom ones to a row.
    sides, ends = np.zeros((columns, 2)), np.zeros((rows, 2))
    places, has_grown = [legend] * len(panels), True
    while has_grown:
        across = room - sides.sum() / columns
        up = _natural_height(panels, across, size)
        if height:
            up = (height - 2 * edge - foot - (rows - 1) * gutter - ends.sum()) / rows
        if min(across, up) < SMALLEST_FRAME * size:
            return None
        if any(panel.square for panel in panels) and not any(panel.cells[1] * 1.5 * size > across for panel in panels):
            across = up = min(across, up)
        fitted, has_grown = [], False
        for at, panel in enumerate(panels):
            frame = (min(across, up),) * 2 if panel.square else (across, up)
            fitted.append(one := _fitted(panel, letters[at], room, frame, type, places[at]))
            for margins, needed in ((sides[at % columns], one.margins[::2]), (ends[at // columns], one.margins[1::2])):
                has_grown |= bool(np.any(needed > margins + 0.25))
                np.maximum(margins, needed, out=margins)
            places[at] = one.legend_place

    widths, heights = sides.sum(1) + across + gutter, ends.sum(1) + up + gutter
    height = height or heights.sum() - gutter + 2 * edge + foot
    spare = (width - 2 * edge + gutter - widths.sum()) / columns
    first_top = (height - foot + gutter - heights.sum()) / 2
    placed = []
    for at, one in enumerate(fitted):
        row, column = divmod(at, columns)
        start = edge + widths[:column].sum() + column * spare, first_top + heights[:row].sum()
        frame = (min(across, up),) * 2 if one.panel.square else (across, up)
        left, top = start[0] + spare / 2 + sides[column, 0], start[1] + ends[row, 0]
        limits = start[0], start[0] + widths[column] + spare - gutter
        placed.append(Placed(one, left, top, *frame, start, _legend_at(one, left, top, frame, limits)))
    return Page(width, height, type, placed, footnote, (edge, height - edge - small.height(footnote)))


def _legend_at(
    fitted: Fitted, left: float, top: float, frame: tuple[float, float], limits: tuple[float, float]
) -> tuple[float, float]:
    (width, height), block = frame, fitted.legend
    if fitted.corner:
        return left + fitted.corner[0] * width, top + (1 - fitted.corner[1]) * height
    if fitted.legend_place is Legend.RIGHT:
        return left + width + fitted.margins[2] - block.width, top + max(0, height - block.height) / 2
    centred = left + (width - block.width) / 2
    return max(limits[0], min(centred, limits[1] - block.width)), top + height + fitted.margins[3] - block.height


def _natural_width(panels: Sequence[Panel], size: float) -> float:
    columns, _ = _grid(len(panels), 3 * NARROWEST_PANEL * size + 1, None, size)
    usual = 27 if columns > 1 else 38 if panels[0].square else 44
    return columns * size * max(usual, *(17 + 2.1 * panel.cells[0] for panel in panels))


def laid_out(panels: Sequence[Panel], style: Style) -> Page:
    """A font whose size was left open is made smaller until the texts fit."""
    width, height = _natural_width(panels, style.font_size or 10.5), None
    size = 10.5
    if style.size:
        points = POINTS_PER_INCH / style.size.unit.per_inch(style.dpi)
        width, height = style.size.width * points, style.size.height and style.size.height * points
        size = float(np.clip(min(width / 44, (height or width) / 30) / math.sqrt(len(panels)), 8, 18))
    for tried in [style.font_size] if style.font_size else np.arange(round(2 * size) / 2, FONT_POINTS[0] - 0.1, -0.5):
        if page := _page(panels, width, height, Type(float(tried)), style.legend):
            return page
    raise InputError(
        f"At this size, the texts leave no room to draw {listed(panel.key for panel in panels)}. Make charts larger "
        "(--chart-size), make their font smaller (--chart-font-size), or hide their titles (--chart-headings hide)."
    )
