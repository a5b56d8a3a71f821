"""Draws a `Chart` with matplotlib."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Scale
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from core.charts.chart import Axis, Band, Boxes, Chart, Dots, Line, Live, Strokes, Text, columns, legend_of
from core.charts.inks import FAINT, MUTED, TEXT
from core.charts.ticks import ticks_of
from core.export.wrapping import LETTER_WIDTH, width_of, wrapped

POINTS_PER_PIXEL = 0.8
SMALLEST_FONT = 4


def _draw_shape(axes: Axes, layer: Line | Dots | Boxes | Band | Strokes, order: int) -> Artist:
    """Returns what stands for the layer in the legend."""
    colour = layer.ink.on_light
    if isinstance(layer, Dots):
        size, edge = layer.size * POINTS_PER_PIXEL, 0.8 * (layer.opacity == 1)
        x, y = columns(layer.x, layer.y)
        return axes.plot(
            x, y, "o", ms=size + edge, color=colour, alpha=layer.opacity, mec="white", mew=edge, zorder=order
        )[0]
    if isinstance(layer, Boxes):
        left, right, bottom, top, opacity = columns(layer.left, layer.right, layer.bottom, layer.top, layer.opacity)
        corners = np.array([[left, bottom], [left, top], [right, top], [right, bottom]]).transpose(2, 0, 1)
        faces = to_rgba_array([colour] * len(opacity), opacity) if len(opacity) else "none"
        axes.add_collection(PolyCollection(list(corners), facecolors=faces, edgecolors="none", zorder=order))
        return Patch(facecolor=colour, alpha=float(opacity.max(initial=0.15)))
    if isinstance(layer, Band):
        outlines = [np.column_stack(corners) for corners in layer.outlines()]
        axes.add_collection(PolyCollection(outlines, facecolors=colour, alpha=layer.opacity, lw=0, zorder=order))
        return Patch(facecolor=colour, alpha=layer.opacity)
    width = layer.width * POINTS_PER_PIXEL
    style = (0, (4.0, 3.0)) if layer.dashed else "solid"
    if isinstance(layer, Line):
        return axes.plot(layer.x, layer.y, color=colour, lw=width, ls=style, alpha=layer.opacity, zorder=order)[0]
    x0, y0, x1, y1 = columns(layer.x0, layer.y0, layer.x1, layer.y1)
    pieces = np.array([[x0, y0], [x1, y1]]).transpose(2, 0, 1)
    axes.add_collection(LineCollection(list(pieces), colors=colour, linewidths=width, linestyles=[style], zorder=order))
    return Line2D([], [], color=colour, lw=width, ls=style)


def _draw_text(axes: Axes, layer: Text, font_size: float) -> None:
    """After the layout is settled, since the text must fit the room that it has."""
    size, weight = font_size * layer.scale, "bold" if layer.bold else "normal"
    text = axes.annotate(layer.text, (layer.x, layer.y), (0, 0), textcoords="offset points", annotation_clip=False)
    text.set(color=layer.ink.on_light, size=size, weight=weight, ha="center", va="center", zorder=100, in_layout=False)
    extent, frame = text.get_window_extent(), axes.get_window_extent()
    point = axes.transData.transform((layer.x, layer.y))
    if layer.room:
        room = np.abs(axes.transData.transform((layer.x + layer.room[0], layer.y + layer.room[1])) - point)
        fitting = size * min(1, room[0] / max(extent.width, 1), room[1] / max(extent.height, 1))
        text.set(size=fitting, visible=fitting >= SMALLEST_FONT)
        return
    near_top, near_bottom = (abs(point[1] - edge) < extent.height + 12 for edge in (frame.y1, frame.y0))
    leftwards, downwards = point[0] + extent.width + 12 > frame.x1, near_top or (layer.below and not near_bottom)
    text.xyann = (-6 if leftwards else 6, -5 if downwards else 5)
    text.set(ha="right" if leftwards else "left", va="top" if downwards else "bottom")
    text.set_bbox({"facecolor": "white", "alpha": 0.75, "edgecolor": "none", "pad": 1})


def _label_axis(own: Scale, axis: Axis, length: float, breadth: float, font_size: float) -> float:
    """`length` is the axis's own, and `breadth` the room for names beside it, in points. Returns the room used."""
    across, size = breadth == 0, font_size * 0.95
    ticks = ticks_of(axis, length / size, lambda text: width_of(text) * LETTER_WIDTH + 1 if across else 2)
    texts = [text for _, text in ticks]
    if axis.names:
        each = length / len(ticks)
        size = min(size, each * (0.5 if across else 0.85))
        lines = 3 if across else int(np.clip(each / size / 1.4, 1, 3))
        texts = [wrapped(text, each * 0.92 if across else breadth, size, lines) for text in texts]
    else:
        own.grid(color=FAINT.on_light, linewidth=0.7)
    own.set_ticks([place for place, _ in ticks], texts, size=size, color=TEXT.on_light)
    own.set_label_text(wrapped(axis.label, length, font_size, 2), size=font_size, color=TEXT.on_light)
    own.set_tick_params(length=0, pad=5)
    return max((width_of(line) for text in texts for line in text.splitlines()), default=0) * size * LETTER_WIDTH


def _add_legend(figure: Figure, handles: list[Artist], labels: list[str], width: float, font_size: float) -> None:
    labels = [wrapped(label, width * 0.85, font_size, 2) for label in labels]
    lengths = np.array([(width_of(label) + 7) * font_size * LETTER_WIDTH for label in labels])
    fitting = (n for n in range(1, len(labels) + 1) if sum(map(max, np.array_split(lengths, n))) < width * 1.05)
    count = max(fitting, default=1)
    figure.legend(handles, labels, loc="outside lower center", ncols=count, frameon=False, fontsize=font_size)


def draw(title: str, context: str, chart: Chart, live: Live, width: float, height: float) -> Figure:
    font_size = float(np.clip(min(width * 1.65, height * 2.3), 6, 15))
    figure = Figure((width, height), layout="constrained", facecolor="white")
    FigureCanvasAgg(figure)
    axes = figure.add_subplot()
    x, y, layers, across = live.x or chart.x, live.y or chart.y, (*chart.layers, *live.layers), width * 72
    for axis, set_scale in ((x, axes.set_xscale), (y, axes.set_yscale)):
        if axis.spread_from is not None:
            set_scale("function", functions=(axis.share_at, axis.value_at))
    handles = {id(one): _draw_shape(axes, one, 2 + at) for at, one in enumerate(layers) if not isinstance(one, Text)}

    inner = across - 4 * font_size - _label_axis(axes.yaxis, y, height * 72 * 0.68, across * 0.22, font_size)
    _label_axis(axes.xaxis, x, inner, 0, font_size)
    axes.set(xlim=(x.start, x.end), ylim=(y.start, y.end), axisbelow=True)
    axes.spines[:].set_visible(False)

    figure.suptitle(title, size=font_size * 1.3, weight="bold", color=TEXT.on_light, x=0.02, ha="left")
    lines = dict.fromkeys((*context.splitlines(), live.caption, chart.finding))
    remarks = (wrapped(line, inner, font_size * 0.84, 3) for line in lines if line)
    axes.set_title("\n".join(remarks), size=font_size * 0.84, color=MUTED.on_light, loc="left")
    if entries := legend_of(*layers):
        _add_legend(
            figure, [handles[id(one)] for one in entries], [one.label for one in entries], across, font_size * 0.9
        )

    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for layer in layers:
        if isinstance(layer, Text):
            _draw_text(axes, layer, font_size)
    return figure
