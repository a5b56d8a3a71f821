"""Paints a chart's shapes and text inside a pyqtgraph view that runs from 0 to 1 on both axes."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QGraphicsObject, QStyleOptionGraphicsItem, QWidget

from core.arrays import Amount, Floats
from core.charts.axis import Axis, Viewport
from core.charts.layers import Band, Boxes, Dots, Layer, Line, Strokes, Text, columns
from core.charts.zoom import OVERHANG, cut_to_view
from gui import theme
from gui.faults import survivable

UNIT_SQUARE = QRectF(0, 0, 1, 1)
SMALLEST_TEXT_SCALE = 0.62
FARTHEST_PIXEL = 1e7
SHADES = 50
MANY_DOTS = 300

Cut = Callable[[Floats, Floats, Floats, Floats], Floats]


def pen_for(layer: Line | Strokes) -> QPen:
    pen = QPen(theme.on_paper(layer.ink, layer.opacity if isinstance(layer, Line) else 1), layer.width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap if layer.dashed else Qt.PenCapStyle.RoundCap)
    if layer.dashed:
        pen.setDashPattern([4, 3])
    return pen


@lru_cache(maxsize=64)
def _font(scale: float, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = theme.font(scale, bold)
    return font, QFontMetricsF(font)


def _is_near(share: Amount) -> Amount:
    return abs(share - 0.5) <= 0.5 + OVERHANG


def _boxes_in_view(*corners: Floats) -> Floats:
    x0, y0, x1, y1 = cut = np.clip(corners, -OVERHANG, 1 + OVERHANG)
    return np.where((x0 == x1) | (y0 == y1), np.nan, cut)


class _Canvas:
    """Works in pixels, so that text and dots keep their shape."""

    def __init__(self, painter: QPainter, frame: QRectF, view: Viewport) -> None:
        self._painter, self._frame, self._x, self._y = painter, frame, view.x, view.y
        self._left, self._bottom, self._width, self._height = (
            frame.left(),
            frame.bottom(),
            frame.width(),
            frame.height(),
        )

    def _across(self, values: Amount) -> Amount:
        return self._left + self._x.share_at(values) * self._width

    def _up(self, values: Amount) -> Amount:
        return self._bottom - self._y.share_at(values) * self._height

    def _pixels(self, x_share: Amount, y_share: Amount) -> tuple[Amount, Amount]:
        return self._left + x_share * self._width, self._bottom - y_share * self._height

    def _corners(self, cut: Cut, *values: Amount) -> list[Floats]:
        """Two corners in pixels and any further values, for what `cut` leaves of each shape."""
        x0, y0, x1, y1, *rest = columns(*values)
        shares = cut(self._x.share_at(x0), self._y.share_at(y0), self._x.share_at(x1), self._y.share_at(y1))
        x0, y0, x1, y1, *rest = columns(*shares, *rest)
        return [*self._pixels(x0, y0), *self._pixels(x1, y1), *rest]

    def boxes(self, layer: Boxes) -> None:
        *corners, opacity = self._corners(
            _boxes_in_view, layer.left, layer.top, layer.right, layer.bottom, layer.opacity
        )
        (x0, y0, x1, y1), shades = np.round(corners), np.round(opacity * SHADES)
        rectangles = np.array([x0, y0, x1 - x0, y1 - y0])
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for shade in set(shades.tolist()):
            self._painter.setBrush(theme.colour(layer.ink, shade / SHADES))
            self._painter.drawRects(list(map(QRectF, *rectangles[:, shades == shade].tolist())))
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def band(self, layer: Band) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(theme.colour(layer.ink, layer.opacity))
        for x, y in layer.outlines():
            across, up = np.clip((self._across(x), self._up(y)), -FARTHEST_PIXEL, FARTHEST_PIXEL)
            self._painter.drawPolygon(pg.functions.arrayToQPolygonF(across, up))

    def strokes(self, layer: Strokes) -> None:
        x0, y0, x1, y1 = ends = layer.x0, layer.y0, layer.x1, layer.y1
        self._painter.setPen(pen_for(layer))
        if all(isinstance(value, float | int) for value in ends):
            # Strokes that follow the cutoff come one at a time, and arrays would take ten times as long.
            shares = self._x.share_at(x0), self._y.share_at(y0), self._x.share_at(x1), self._y.share_at(y1)
            if all(map(_is_near, shares)):
                self._painter.drawLine(QLineF(*self._pixels(*shares[:2]), *self._pixels(*shares[2:])))
                return
        if lines := list(map(QLineF, *(values.tolist() for values in self._corners(cut_to_view, *ends)))):
            self._painter.drawLines(lines)

    def dots(self, layer: Dots) -> None:
        x, y = columns(self._x.share_at(layer.x), self._y.share_at(layer.y))
        if not (near := _is_near(x) & _is_near(y)).any():
            return
        x, y = self._pixels(x[near], y[near])
        rings = [(theme.paper(), layer.size + 2)] if layer.opacity == 1 else []
        for colour, size in (*rings, (theme.colour(layer.ink, layer.opacity), layer.size)):
            pen = QPen(colour, size, c=Qt.PenCapStyle.RoundCap)
            if len(x) > MANY_DOTS:
                self._stamp(pen, x, y)
            else:
                self._painter.setPen(pen)
                self._painter.drawPoints(pg.functions.arrayToQPolygonF(x, y))

    def _stamp(self, pen: QPen, x: Floats, y: Floats) -> None:
        """Copying a picture of one dot is several times as fast as drawing each."""
        reach, ratio = int(pen.widthF() / 2) + 1, self._painter.device().devicePixelRatioF()
        dot = QPixmap(QSize(2 * reach, 2 * reach) * ratio)
        dot.setDevicePixelRatio(ratio)
        dot.fill(Qt.GlobalColor.transparent)
        with QPainter(dot) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            painter.drawPoint(QPointF(reach, reach))
        for left, top in (np.round([x, y]).astype(int).T - reach).tolist():
            self._painter.drawPixmap(left, top, dot)

    def text(self, layer: Text) -> None:
        shares = self._x.share_at(layer.x), self._y.share_at(layer.y)
        if not all(map(_is_near, shares)):
            return
        point, (font, metrics) = QPointF(*self._pixels(*shares)), _font(layer.scale, layer.bold)
        size = QSizeF(metrics.horizontalAdvance(layer.text), metrics.height())
        box = QRectF(point, size)
        if layer.room:
            width = abs(self._across(layer.x + layer.room[0]) - point.x())
            height = abs(self._up(layer.y + layer.room[1]) - point.y())
            scale = layer.scale * min(1, width / max(size.width(), 1), 1.15 * height / size.height())
            if scale < SMALLEST_TEXT_SCALE:
                return
            if scale != layer.scale:
                font, metrics = _font(round(scale, 2), layer.bold)
                box.setSize(QSizeF(metrics.horizontalAdvance(layer.text), metrics.height()))
            box.moveCenter(point)
        else:
            leftwards = point.x() + size.width() + 10 > self._frame.right()
            near_top, near_bottom = (
                abs(point.y() - edge) < size.height() + 6 for edge in (self._frame.top(), self._frame.bottom())
            )
            downwards = near_top or (layer.below and not near_bottom)
            box.translate(-size.width() - 8 if leftwards else 8, 4 if downwards else -size.height() - 5)
            backing = theme.paper()
            backing.setAlphaF(0.75)
            self._painter.fillRect(box.adjusted(-2, 0, 2, 0), backing)
        self._painter.setFont(font)
        self._painter.setPen(theme.colour(layer.ink))
        self._painter.drawText(QPointF(box.left(), box.top() + metrics.ascent()), layer.text)


class LayersItem(QGraphicsObject):
    """Every kind of layer but lines, which pyqtgraph's own curve item draws."""

    def __init__(self) -> None:
        super().__init__()
        self.layers: Sequence[Layer] = ()
        self._view = Viewport(Axis("", 0, 1), Axis("", 0, 1))
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def show_layers(self, layers: Sequence[Layer], view: Viewport) -> None:
        self.layers, self._view = layers, view
        self.update()

    def boundingRect(self) -> QRectF:
        return UNIT_SQUARE

    @survivable
    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        canvas = _Canvas(painter, painter.transform().mapRect(UNIT_SQUARE), self._view)
        painter.resetTransform()  # The view restores the painter after each item.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for layer in self.layers:
            match layer:
                case Boxes():
                    canvas.boxes(layer)
                case Band():
                    canvas.band(layer)
                case Strokes():
                    canvas.strokes(layer)
                case Dots():
                    canvas.dots(layer)
                case Text():
                    canvas.text(layer)
