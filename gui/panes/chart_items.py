"""Paints a chart's shapes and text inside a pyqtgraph view that runs from 0 to 1 on both axes."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsObject, QStyleOptionGraphicsItem, QWidget

from core.arrays import Amount
from core.charts.chart import Axis, Boxes, Dots, Layer, Line, Strokes, Text, columns
from gui import theme

UNIT_SQUARE = QRectF(0, 0, 1, 1)
SMALLEST_TEXT_SCALE = 0.62


def pen_for(layer: Line | Strokes) -> QPen:
    pen = QPen(theme.on_paper(layer.ink, layer.opacity if isinstance(layer, Line) else 1), layer.width)
    pen.setCosmetic(True)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap if layer.dashed else Qt.PenCapStyle.RoundCap)
    if layer.dashed:
        pen.setDashPattern([4, 3])
    return pen


class _Canvas:
    """Works in pixels, so that text and dots keep their shape."""

    def __init__(self, painter: QPainter, frame: QRectF, x: Axis, y: Axis) -> None:
        self._painter, self._frame, self._x, self._y = painter, frame, x, y

    def _across(self, values: Amount) -> Amount:
        return self._frame.left() + self._x.share_at(values) * self._frame.width()

    def _up(self, values: Amount) -> Amount:
        return self._frame.bottom() - self._y.share_at(values) * self._frame.height()

    def boxes(self, layer: Boxes) -> None:
        left, right, bottom, top, opacity = columns(layer.left, layer.right, layer.bottom, layer.top, layer.opacity)
        corners = np.array([self._across(left), self._up(top), self._across(right), self._up(bottom)]).round().T
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        shades = (opacity * 50).round()
        for shade in set(shades.tolist()):
            self._painter.setBrush(theme.colour(layer.ink, shade / 50))
            rectangles = [QRectF(x0, y0, x1 - x0, y1 - y0) for x0, y0, x1, y1 in corners[shades == shade].tolist()]
            self._painter.drawRects(rectangles)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def strokes(self, layer: Strokes) -> None:
        x0, y0, x1, y1 = columns(layer.x0, layer.y0, layer.x1, layer.y1)
        ends = np.array([self._across(x0), self._up(y0), self._across(x1), self._up(y1)]).T.tolist()
        self._painter.setPen(pen_for(layer))
        if ends:
            self._painter.drawLines([QLineF(*line) for line in ends])

    def dots(self, layer: Dots) -> None:
        x, y = columns(layer.x, layer.y)
        points: QPolygonF = pg.functions.arrayToQPolygonF(self._across(x), self._up(y))
        rings = [(theme.paper(), layer.size + 2)] if layer.opacity == 1 else []
        for colour, size in (*rings, (theme.colour(layer.ink, layer.opacity), layer.size)):
            self._painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
            self._painter.drawPoints(points)

    def text(self, layer: Text) -> None:
        point, font = QPointF(self._across(layer.x), self._up(layer.y)), theme.font(layer.scale, layer.bold)
        size = QFontMetricsF(font).size(Qt.TextFlag.TextSingleLine, layer.text)
        box = QRectF(point, size)
        if layer.room:
            width = abs(self._across(layer.x + layer.room[0]) - point.x())
            height = abs(self._up(layer.y + layer.room[1]) - point.y())
            scale = layer.scale * min(1, width / max(size.width(), 1), 1.15 * height / size.height())
            if scale < SMALLEST_TEXT_SCALE:
                return
            font = theme.font(scale, layer.bold)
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
        self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, layer.text)


class LayersItem(QGraphicsObject):
    """Every kind of layer but lines, which pyqtgraph's own curve item draws."""

    def __init__(self) -> None:
        super().__init__()
        self.layers: Sequence[Layer] = ()
        self._axes = Axis("", 0, 1), Axis("", 0, 1)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def show_layers(self, layers: Sequence[Layer], x: Axis, y: Axis) -> None:
        self.layers, self._axes = layers, (x, y)
        self.update()

    def boundingRect(self) -> QRectF:
        return UNIT_SQUARE

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        canvas = _Canvas(painter, painter.transform().mapRect(UNIT_SQUARE), *self._axes)
        painter.save()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for layer in self.layers:
            match layer:
                case Boxes():
                    canvas.boxes(layer)
                case Strokes():
                    canvas.strokes(layer)
                case Dots():
                    canvas.dots(layer)
                case Text():
                    canvas.text(layer)
        painter.restore()
