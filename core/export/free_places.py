"""Finds places in a chart's frame that cover none of its ink, or little. All lengths are shares of the frame."""

from collections.abc import Iterable

import numpy as np

from core.arrays import Floats
from core.charts.layers import Band, Boxes, Dots, Layer, Line, Strokes, Text, columns
from core.export.panels import Panel

# How far ink reaches from its points. A label beside a point may stand on any side of it.
_REACH, _LABEL_REACH = 0.012, 0.12


def _pieces(panel: Panel, layers: Iterable[Layer]) -> Floats:
    """The left, bottom, right and top of each piece of ink."""
    pieces = [np.empty((4, 0))]
    for layer in layers:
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
            steps = np.linspace(0, 1, 41)[:, None]
            x, y = x0 + steps * np.subtract(x1, x0), y0 + steps * np.subtract(y1, y0)
            x0, y0, x1, y1 = x[:-1].ravel(), y[:-1].ravel(), x[1:].ravel(), y[1:].ravel()
        reach = _LABEL_REACH if isinstance(layer, Text) and not layer.room else _REACH
        pieces.append(np.vstack((np.minimum((x0, y0), (x1, y1)) - reach, np.maximum((x0, y0), (x1, y1)) + reach)))
    return np.hstack(pieces)


def _covers(pieces: Floats, left: float, top: float, width: float, height: float) -> bool:
    return bool(
        np.any((pieces[0] < left + width) & (pieces[2] > left) & (pieces[1] < top) & (pieces[3] > top - height))
    )


def free_corner(panel: Panel, width: float, height: float, inset: float) -> tuple[float, float] | None:
    """The left and top of a place of this size along the frame's sides."""
    if max(width, height) > 1 - inset:
        return None
    pieces = _pieces(panel, panel.layers)
    places = ((x, y) for y in (inset + height, 1 - inset, (1 + height) / 2) for x in (1 - inset / 2 - width, inset))
    return next((place for place in places if not _covers(pieces, *place, width, height)), None)


def clearest(panel: Panel, places: Iterable[tuple[float, float]], width: float, height: float) -> tuple[float, float]:
    """The first of these lefts and tops at which a label covers the fewest lines and dots."""
    layers = [_pieces(panel, [one]) for one in panel.layers if isinstance(one, Line | Strokes | Dots)]
    return min(places, key=lambda place: sum(_covers(pieces, place[0], place[1], width, height) for pieces in layers))
