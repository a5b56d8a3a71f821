"""A `Chart` on screen. What does not follow the cutoff is painted once, and kept as a picture."""

import html
import math
from dataclasses import replace
from itertools import takewhile
from operator import is_

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QWidget

from core.charts.axis import Axis, Viewport
from core.charts.chart import Chart, Live
from core.charts.inks import FAINT, MUTED, TEXT
from core.charts.layers import Dots, Layer, Line, Part, Strokes
from core.charts.ticks import Tick, ticks_of
from core.charts.zoom import Zoom, kept_in_view, path_of
from gui import theme
from gui.faults import survivable
from gui.panes.chart_items import LayersItem, pen_for
from gui.widgets import column

CELL_PIXELS = (24, 18)
LONGEST_NAME_PIXELS = 150
RIGHT_MARGIN = 16
CURVE_STEPS = 800
CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache


def _thinned(names: list[Tick], length: int, least: int) -> tuple[list[Tick], int]:
    """Every name, or every second one and so on if they would overprint. Also gives the room that each then has."""
    skip = math.ceil(least * len(names) / max(length, 1)) or 1
    return names[::skip], length * skip // max(len(names), 1)


class Plot(QWidget):
    """Shows the part of `chart` that `zoom` says, with the layers of a closer look at it once there is one.

    It only draws. Whoever wants the mouse watches `surface`.
    """

    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.zoom = Zoom()
        self._closer: Chart | None = None
        self._live, self._steady = Live(), 0
        self._pointer: tuple[Layer, ...] = ()
        self._view = pg.PlotWidget(enableMenu=False)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setAcceptDrops(False)
        self._view.setMinimumSize(120, 90)
        self._item = self._view.getPlotItem()
        self._item.hideButtons()
        self._item.setMouseEnabled(False, False)
        self._item.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self._item.layout.setContentsMargins(2, 6, RIGHT_MARGIN - 2, 2)
        self._fixed, self._lit, self._moving = LayersItem(), LayersItem(), LayersItem()
        self._curves: list[pg.PlotCurveItem] = []
        for item, depth in ((self._fixed, 0), (self._lit, 900), (self._moving, 1000)):
            item.setParentItem(self._item.vb.childGroup)
            item.setZValue(depth)
        for unchanging in (self._fixed, self._lit, *map(self._item.getAxis, ("left", "bottom", "top"))):
            unchanging.setCacheMode(CACHED)
        self.surface: QWidget = self._view.viewport()
        self.surface.installEventFilter(self)
        self.setLayout(column(self._view))
        self._redraw()

    @property
    def shown(self) -> Chart:
        """The chart whose layers are drawn."""
        assert self.chart
        return self._closer or self.chart

    @property
    def layers(self) -> tuple[Layer, ...]:
        return (*self.shown.layers, *self._live.layers, *self._lit.layers) if self.chart else ()

    @property
    def whole(self) -> Viewport:
        assert self.chart
        return Viewport(self._live.x or self.chart.x, self._live.y or self.chart.y)

    @property
    def view(self) -> Viewport:
        view = self.zoom.of(self.whole)
        return Viewport(view.x, self.shown.y) if view.y.fits_view else view

    @property
    def centre_of_interest(self) -> tuple[float, float]:
        """In shares of the view: the cutoff's largest dot, if one is in sight, or else the middle."""
        view = self.view
        dots = [one for one in self._live.layers if isinstance(one, Dots) and one.part is Part.CUTOFF]
        for dot in sorted(dots, key=lambda one: -one.size):
            if np.ndim(dot.x) == 0 and view.holds(dot.x, dot.y):
                return float(view.x.share_at(dot.x)), float(view.y.share_at(dot.y))
        return 0.5, 0.5

    def show_chart(self, chart: Chart | None, zoom: Zoom | None = None) -> None:
        self.chart, self.zoom, self._closer, self._live, self._pointer = chart, zoom or Zoom(), None, Live(), ()
        self._lit.layers, self._steady = (), 0
        columns, rows = chart.cells if chart else (0, 0)
        self._view.setMinimumSize(
            max(120, (170 if columns > 12 else 70) + CELL_PIXELS[0] * columns), max(90, 50 + CELL_PIXELS[1] * rows)
        )
        self._redraw()

    def show_part(self, zoom: Zoom) -> None:
        if self.chart and zoom != self.zoom:
            self.zoom, self._closer = zoom, None if zoom == Zoom() else self._closer
            self._redraw()
            self.zoomed.emit()

    def show_closer(self, chart: Chart) -> None:
        self._closer = chart
        self._redraw()

    def show_live(self, live: Live) -> None:
        """Leading layers that are the very ones of the last frame join the picture that is kept."""
        before, self._live = self._live, live
        same = sum(1 for _ in takewhile(bool, map(is_, before.layers, live.layers)))
        if (live.x, live.y, same) != (before.x, before.y, self._steady):
            self._steady = same
            self._lay_out()
        self._paint_moving()

    def show_lit(self, layers: tuple[Layer, ...]) -> None:
        self._lit.setVisible(bool(layers))
        self._lit.show_layers(layers, self.view)

    def show_pointer(self, *layers: Layer) -> None:
        if layers or self._pointer:
            self._pointer = layers
            self._paint_moving()

    def position_of(self, x: float, y: float) -> tuple[QWidget, QPoint]:
        """The widget that takes the mouse, and where a point of the chart is in it."""
        point = QPointF(float(self.view.x.share_at(x)), float(self.view.y.share_at(y)))
        return self.surface, self._view.mapFromScene(self._item.vb.mapViewToScene(point))

    def shares_at(self, position: QPoint) -> tuple[float, float]:
        """How far across and up the view a point of `surface` is."""
        point = self._item.vb.mapSceneToView(self._view.mapToScene(position))
        return point.x(), point.y()

    def _paint_moving(self) -> None:
        if self.chart:
            view, moving = self.view, self._live.layers[self._steady :]
            self._moving.show_layers((*kept_in_view(moving, self.whole.y, view.y), *self._pointer), view)

    def _redraw(self) -> None:
        self._view.setBackground(theme.paper())
        lines = [layer for layer in self.shown.layers if isinstance(layer, Line)] if self.chart else []
        while len(self._curves) < len(lines):
            self._curves.append(pg.PlotCurveItem(antialias=True))
            self._curves[-1].setCacheMode(CACHED)
            self._item.addItem(self._curves[-1], ignoreBounds=True)
        for place, curve in enumerate(self._curves):
            curve.setVisible(place < len(lines))
        for curve, line in zip(self._curves, lines, strict=False):
            pen = pen_for(line)
            pen.setCosmetic(True)
            pen.setWidthF(line.width * self.devicePixelRatioF())
            x, y = path_of(line, self.view, CURVE_STEPS)
            # One long path has smooth joins, but takes far longer to paint than its pieces.
            curve.setSegmentedLineMode("off" if line.dashed or len(x) < 700 else "on")
            curve.setData(x, y, pen=pen, connect="finite")
        for item in (self._fixed, self._moving, *map(self._item.getAxis, ("left", "bottom", "top"))):
            item.setVisible(self.chart is not None)
        if self.chart:
            self._lay_out()
            self._paint_moving()
        else:
            self._fixed.layers = self._moving.layers = ()
            self._lit.hide()

    def _style_axis(self, item: pg.AxisItem, axis: Axis, ticks: list[Tick]) -> None:
        item.setPen(theme.paper())
        item.setTextPen(theme.colour(TEXT if axis.names else MUTED))
        item.setStyle(tickLength=0, tickFont=self.font(), hideOverlappingLabels=False, tickTextOffset=4)
        item.setTicks([[(float(axis.share_at(at)), text) for at, text in ticks]])

    def _ticks(self, view: Viewport) -> tuple[list[Tick], list[Tick], int]:
        """Those across and those up, and the room that the latter need."""
        metrics, elide = self.fontMetrics(), Qt.TextElideMode.ElideMiddle
        line, advance = metrics.height(), metrics.horizontalAdvance
        up = ticks_of(view.y, self.height() - 2 * line, lambda text: 1.8 * line)
        if view.y.names:
            room = min(LONGEST_NAME_PIXELS, self.width() * 2 // 5)
            up, _ = _thinned(up, self.height() - 2 * line, line)
            up = [(at, metrics.elidedText(text, elide, room)) for at, text in up]
        left = max((advance(text) for _, text in up), default=0) + line + 14
        width = max(self.width() - left - RIGHT_MARGIN, 40)
        across = ticks_of(view.x, width, lambda text: advance(text) + 12)
        if view.x.names:
            across, room = _thinned(across, width, min(advance("00") + 4, CELL_PIXELS[0] - 4))
            return [(at, metrics.elidedText(text, elide, room - 2)) for at, text in across], up, left
        # Half a number would be read as another.
        fits = [
            (at, text) for at, text in across if (1 - view.x.share_at(at)) * width + RIGHT_MARGIN > advance(text) / 2
        ]
        return fits, up, left

    def _lay_out(self) -> None:
        view, metrics = self.view, self.fontMetrics()
        x, y, line = view.x, view.y, metrics.height()
        x_ticks, y_ticks, left = self._ticks(view)
        # A chart that scrolls has its foot out of view, so it gets its ticks at both ends, and their title at the top.
        (columns, rows), width = self.shown.cells, max(self.width() - left - RIGHT_MARGIN, 40)
        scrolls = columns > 12 or (rows > 0 and self.height() <= self._view.minimumHeight())
        self._item.showAxis("top", scrolls)
        sides = [("left", y, y_ticks, self.height() - 2 * line), ("top" if scrolls else "bottom", x, x_ticks, width)]
        for side, axis, ticks, length in sides + [("bottom", replace(x, label=""), x_ticks, width)] * scrolls:
            item, label = self._item.getAxis(side), metrics.elidedText(axis.label, Qt.TextElideMode.ElideMiddle, length)
            self._style_axis(item, axis, ticks)
            item.setLabel(html.escape(label), color=theme.colour(TEXT).name())
            if side != "left":
                item.setHeight(line + 2 if scrolls and side == "bottom" else 2 * line + 6)
            item.resizeEvent()  # Only this centres a new label.
        self._item.getAxis("left").setWidth(left)
        across, up = ([at for at, _ in ticks if not axis.names] for axis, ticks in ((x, x_ticks), (y, y_ticks)))
        grid = Strokes(across, y.start, across, y.end, FAINT, width=1), Strokes(x.start, up, x.end, up, FAINT, width=1)
        fixed = (*self.shown.layers, *self._live.layers[: self._steady])
        self._fixed.show_layers((*grid, *kept_in_view(fixed, self.whole.y, y)), view)
        self.show_lit(tuple(self._lit.layers))

    @survivable
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.chart:
            self._lay_out()

    @survivable
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._redraw()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keeps pyqtgraph from acting on the mouse. The wheel and the menu are left to the widgets around."""
        if event.type() in (QEvent.Type.Wheel, QEvent.Type.ContextMenu):
            event.ignore()
            return True
        return isinstance(event, QMouseEvent)
