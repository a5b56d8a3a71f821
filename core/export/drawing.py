"""Draws a laid-out figure with matplotlib. A frame runs from 0 to 1 both ways, so every scale is drawn alike."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from core.analysis.style import Style
from core.charts.axis import Axis
from core.charts.inks import FAINT, MUTED, TEXT, Ink
from core.charts.layers import Band, Boxes, Dots, Line, Part, Shape, Strokes, Text, columns
from core.export.free_places import clearest
from core.export.layout import GAP, LARGE, POINTS_PER_INCH, SMALL, TICK, Page, Placed
from core.export.legends import AFTER_SAMPLE, ROW, SAMPLE
from core.export.pens import Pen, Pens
from core.export.wrapping import Type

# Layers are measured in the screen's pixels, where the font is about this many tall.
FONT_PIXELS = 13
SMALLEST_FONT = 4
_GREYS = {TEXT: "#000000", MUTED: "#4d4d4d", FAINT: "#e6e6e6"}


def _boxes(layer: Boxes, x: Axis, y: Axis, pen: Pen, pixel: float) -> Artist:
    left, right, bottom, top, opacity = columns(layer.left, layer.right, layer.bottom, layer.top, layer.opacity)
    (x0, x1), (y0, y1) = (
        np.sort([axis.share_at(one) for one in ends], 0) for axis, ends in ((x, (left, right)), (y, (bottom, top)))
    )
    corners = np.array([[x0, y0], [x0, y1], [x1, y1], [x1, y0]]).transpose(2, 0, 1)
    if np.ndim(layer.opacity):
        faces = to_rgba_array([pen.colour] * len(opacity), opacity) if len(opacity) else "none"
        return PolyCollection(list(corners), facecolors=faces, edgecolors="none")
    # As one path, boxes that touch show no seams.
    path, strength = Path.make_compound_path_from_polys(corners), float(layer.opacity)
    if pen.hatch:
        edge = to_rgba(pen.colour, min(1, 2 * strength))
        return PathPatch(path, fill=False, edgecolor=edge, hatch=pen.hatch, linewidth=0.6 * pixel)
    return PathPatch(path, facecolor=to_rgba(pen.colour, strength), linewidth=0, snap=False)


def _shape(layer: Shape, x: Axis, y: Axis, pen: Pen, pixel: float) -> Artist:
    if isinstance(layer, Boxes):
        return _boxes(layer, x, y, pen, pixel)
    if isinstance(layer, Band):
        outlines = [np.column_stack((x.share_at(across), y.share_at(up))) for across, up in layer.outlines()]
        return PolyCollection(outlines, facecolors=pen.colour, alpha=layer.opacity, linewidths=0)
    if isinstance(layer, Dots):
        across, up = columns(layer.x, layer.y)
        edge = pixel * (layer.opacity == 1)
        marks: dict[str, Any] = {"marker": pen.mark, "ms": layer.size * pixel + edge, "mec": "white", "mew": edge}
        return Line2D(x.share_at(across), y.share_at(up), ls="none", color=pen.colour, alpha=layer.opacity, **marks)
    if isinstance(layer, Line):
        (across, up), opacity = (layer.x, layer.y), layer.opacity
    else:
        x0, y0, x1, y1 = columns(layer.x0, layer.y0, layer.x1, layer.y1)
        across, up, opacity = np.ravel([x0, x1, x0 * np.nan], "F"), np.ravel([y0, y1, y0 * np.nan], "F"), 1
    stroke: dict[str, Any] = {"lw": layer.width * pixel * pen.weight, "ls": (0, pen.dashes) if pen.dashes else "-"}
    return Line2D(x.share_at(across), y.share_at(up), color=pen.colour, alpha=opacity, solid_capstyle="butt", **stroke)


def _sample(layer: Shape, left: float, y: float, size: float) -> Shape:
    """What stands for a layer in the legend, in sizes of the page."""
    right = left + SAMPLE * size
    match layer:
        case Boxes() | Band():
            darkest = float(np.max(layer.opacity, initial=0.15))
            return Boxes(left, right, y - 0.4 * size, y + 0.4 * size, layer.ink, opacity=darkest)
        case Dots():
            return replace(layer, x=(left + right) / 2, y=y, size=min(layer.size, 9))
        case Line():
            return replace(layer, x=np.array([left, right]), y=np.array([y, y]))
        case Strokes() if layer.part == Part.CUTOFF | Part.INTERVAL:  # A cross.
            middle, arm = (left + right) / 2, 0.5 * size * np.eye(2)
            return replace(layer, x0=middle - arm[0], y0=y - arm[1], x1=middle + arm[0], y1=y + arm[1])
        case Strokes():
            return replace(layer, x0=left, y0=y, x1=right, y1=y)


class _Painter:
    def __init__(self, page: Page, style: Style) -> None:
        self._page, self._style, self._pixel = page, style, page.type.size / FONT_PIXELS
        # A hair more keeps a size in pixels from being rounded down.
        self.figure = Figure(np.array([page.width, page.height]) / POINTS_PER_INCH + 1e-9, facecolor="white")
        FigureCanvasAgg(self.figure)
        self._points = Affine2D().scale(1 / page.width, -1 / page.height).translate(0, 1) + self.figure.transFigure

    def _colour(self, ink: Ink) -> str:
        return _GREYS[ink] if self._style.greyscale else ink.on_light

    def write(self, text: str, x: float, y: float, type: Type, ink: Ink = TEXT) -> None:
        """From its top left corner."""
        font: dict[str, Any] = {"size": type.size, "weight": "bold" if type.bold else "normal"}
        for place, line in enumerate(text.splitlines()):
            baseline = y + place * type.line + 0.95 * type.size
            self.figure.text(x, baseline, line, transform=self._points, color=self._colour(ink), **font)

    def _frame(self, placed: Placed) -> Axes:
        page, fitted, size = self._page, placed.fitted, self._page.type.size
        box = (placed.left, page.height - placed.top - placed.height, placed.width, placed.height)
        axes = self.figure.add_axes(tuple(np.divide(box, (page.width, page.height) * 2)))
        axes.spines[:].set(visible=False, color=self._colour(TEXT), linewidth=self._pixel)
        sides = (axes.xaxis, fitted.panel.x, fitted.x, "bottom"), (axes.yaxis, fitted.panel.y, fitted.y, "left")
        for own, axis, scale, side in sides:
            places, texts = [float(axis.share_at(at)) for at, _ in scale.ticks], [text for _, text in scale.ticks]
            own.set_ticks(places, texts, size=scale.type.size, color=self._colour(TEXT))
            own.set_label_text(scale.label, size=size, color=self._colour(TEXT))
            own.labelpad = GAP * size * (0.8 if side == "left" else 0.7)
            if self._style.grid and not axis.names:
                own.grid(color=self._colour(FAINT), linewidth=0.9 * self._pixel)
            # Without a grid, a line with ticks shows where the values are.
            has_line = not (self._style.grid or (fitted.panel.x.names and fitted.panel.y.names))
            axes.spines[side].set_visible(has_line)
            length = 0.35 * size * (has_line and not axis.names)
            own.set_tick_params(length=length, pad=TICK * size - length, width=self._pixel, color=self._colour(TEXT))
        axes.set(xlim=(0, 1), ylim=(0, 1), axisbelow=True)
        return axes

    def _text(self, axes: Axes, placed: Placed, layer: Text, pen: Pen) -> None:
        x, y, size = placed.fitted.panel.x, placed.fitted.panel.y, self._page.type.size
        type, point = Type(size * layer.scale, layer.bold), (float(x.share_at(layer.x)), float(y.share_at(layer.y)))
        if not all(-0.01 <= share <= 1.01 for share in point):
            return
        width = max(type.width(layer.text), 1)
        text = axes.annotate(layer.text, point, (0, 0), textcoords="offset points", annotation_clip=False, zorder=100)
        text.set(color=pen.colour, size=type.size, weight="bold" if layer.bold else "normal", ha="center", va="center")
        if layer.room:
            across = abs(x.share_at(layer.x + layer.room[0]) - point[0]) * placed.width
            up = abs(y.share_at(layer.y + layer.room[1]) - point[1]) * placed.height
            fitting = type.size * min(1, across / width, up / type.size)
            text.set(size=fitting, visible=fitting >= SMALLEST_FONT)
            return
        # It stands at one of its point's four corners, as far as the frame lets it.
        wide, gap = width / placed.width, 0.55 * size / placed.width
        tall, lift = type.size / placed.height, 0.55 * size / placed.height if point[1] < 0.99 else 0
        tops = (point[1] - lift, point[1] + lift + tall)[:: 1 if layer.below else -1]
        lefts = (point[0] + gap, point[0] - gap - wide)
        places = [(left, top) for left in lefts for top in tops if 0 <= left <= 1 - wide and tall <= top <= 1]
        left, top = clearest(placed.fitted.panel, places or [(max(0, 1 - wide), max(tall, tops[0]))], wide, tall)
        text.set(anncoords="data", position=(left, min(top, 1) - tall / 2), ha="left")
        text.set_bbox({"facecolor": "white", "alpha": 0.75, "edgecolor": "none", "pad": 0.3})

    def _legend(self, placed: Placed, pens: Pens) -> None:
        block, (left, top), page = placed.fitted.legend, placed.legend_at, self._page
        size, x, y = block.type.size, Axis("", 0, page.width), Axis("", page.height, 0)
        marks = [one for one in placed.fitted.panel.layers if isinstance(one, Dots) and Part.CUTOFF in one.part]
        for item in block.items:
            indent = (SAMPLE + AFTER_SAMPLE) * size
            self.write(item.text, left + item.x + indent, top + item.y, block.type)
            if not item.layer:
                continue
            # In greyscale, only its shape tells whose mark a cutoff's is.
            own = [one for one in marks if one.ink == item.layer.ink and self._style.greyscale and len(marks) > 1]
            for layer in (item.layer, *(replace(one, size=6) for one in own if isinstance(item.layer, Line))):
                sample = _sample(layer, left + item.x, top + item.y + ROW * size / 2, size)
                self.figure.add_artist(_shape(sample, x, y, pens.of(layer), self._pixel))

    def panel(self, placed: Placed) -> None:
        fitted, panel, (left, top) = placed.fitted, placed.fitted.panel, placed.start
        axes, pens = self._frame(placed), Pens(panel.layers, self._style.greyscale)
        for order, layer in enumerate(panel.layers):
            if isinstance(layer, Text):
                self._text(axes, placed, layer, pens.of(layer))
            else:
                axes.add_artist(_shape(layer, panel.x, panel.y, pens.of(layer), self._pixel)).set_zorder(2 + order)
        large = self._page.type.times(LARGE, bold=True)
        self.write(fitted.letter, left, top, large)
        self.write(fitted.title, left + large.width(f"{fitted.letter}  ") * bool(fitted.letter), top, large)
        below_title = top + large.height(fitted.title or fitted.letter)
        self.write(fitted.subtitle, left, below_title, self._page.type.times(SMALL), MUTED)
        self._legend(placed, pens)


def draw(page: Page, style: Style) -> Figure:
    painter = _Painter(page, style)
    for placed in page.panels:
        painter.panel(placed)
    painter.write(page.footnote, *page.footnote_at, page.type.times(SMALL), MUTED)
    return painter.figure
