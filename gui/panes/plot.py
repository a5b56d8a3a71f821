"""A `Chart` on screen. What does not follow the cutoff is painted once, and kept as a picture."""

import html

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QWidget

from core.charts.chart import Axis, Chart, Dots, Layer, Line, Live, Strokes
from core.charts.inks import FAINT, MUTED, TEXT
from core.charts.ticks import ticks_of
from gui import theme
from gui.faults import survivable
from gui.panes.chart_items import LayersItem, pen_for
from gui.widgets import column

CELL_PIXELS = (24, 18)
LONGEST_NAME_PIXELS = 150
CURVE_STEPS = 800
CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache


class Plot(QWidget):
    """`pointed` gives the pointer's place on the axes, and whether the button went down or is held."""

    pointed = Signal(float, float, bool, bool)
    released = Signal()
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._live = Live()
        self._pointer: tuple[Layer, ...] = ()
        self._view = pg.PlotWidget(enableMenu=False)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setAcceptDrops(False)
        self._view.setMinimumSize(120, 90)
        self._item = self._view.getPlotItem()
        self._item.hideButtons()
        self._item.setMouseEnabled(False, False)
        self._item.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self._item.layout.setContentsMargins(2, 6, 14, 2)
        self._fixed, self._moving = LayersItem(), LayersItem()
        self._curves: list[pg.PlotCurveItem] = []
        for item, depth in ((self._fixed, 0), (self._moving, 1000)):
            item.setParentItem(self._item.vb.childGroup)
            item.setZValue(depth)
        for unchanging in (self._fixed, self._item.getAxis("left"), self._item.getAxis("bottom")):
            unchanging.setCacheMode(CACHED)
        self._view.viewport().installEventFilter(self)
        self.setLayout(column(self._view))
        self._restyle()

    @property
    def layers(self) -> tuple[Layer, ...]:
        return (*self.chart.layers, *self._live.layers) if self.chart else ()

    @property
    def _x(self) -> Axis:
        assert self.chart
        return self._live.x or self.chart.x

    @property
    def _y(self) -> Axis:
        assert self.chart
        return self._live.y or self.chart.y

    def show_chart(self, chart: Chart | None) -> None:
        self.chart, self._live, self._pointer = chart, Live(), ()
        columns, rows = chart.cells if chart else (0, 0)
        self._view.setMinimumSize(
            max(120, (170 if columns > 12 else 70) + CELL_PIXELS[0] * columns), max(90, 50 + CELL_PIXELS[1] * rows)
        )
        self._restyle()

    def show_live(self, live: Live) -> None:
        before, self._live = (self._live.x, self._live.y), live
        if (live.x, live.y) != before:
            self._lay_out()
        self._paint_moving()

    def show_pointer(self, point: tuple[float, float] | None) -> None:
        if point or self._pointer:
            self._pointer = (Dots(*point, TEXT, size=7),) if point else ()
            self._paint_moving()

    def position_of(self, x: float, y: float) -> tuple[QWidget, QPoint]:
        """The widget that takes the mouse, and where a point of the chart is in it."""
        assert self.chart
        point = QPointF(float(self._x.share_at(x)), float(self._y.share_at(y)))
        return self._view.viewport(), self._view.mapFromScene(self._item.vb.mapViewToScene(point))

    def _paint_moving(self) -> None:
        if self.chart:
            self._moving.show_layers((*self._live.layers, *self._pointer), self._x, self._y)

    def _restyle(self) -> None:
        self._view.setBackground(theme.paper())
        chart = self.chart
        lines = [layer for layer in chart.layers if isinstance(layer, Line)] if chart else []
        while len(self._curves) < len(lines):
            self._curves.append(pg.PlotCurveItem(antialias=True))
            self._curves[-1].setCacheMode(CACHED)
            self._item.addItem(self._curves[-1], ignoreBounds=True)
        for place, curve in enumerate(self._curves):
            curve.setVisible(place < len(lines))
            if chart and place < len(lines):
                line = lines[place]
                pen = pen_for(line)
                pen.setCosmetic(True)
                pen.setWidthF(line.width * self.devicePixelRatioF())
                x, y = line.shares(chart.x, chart.y, CURVE_STEPS)
                # One long path has smooth joins, but takes far longer to paint than its pieces.
                curve.setSegmentedLineMode("off" if line.dashed or len(x) < 700 else "on")
                curve.setData(x, y, pen=pen, connect="finite")
        for item in (self._fixed, self._moving, self._item.getAxis("left"), self._item.getAxis("bottom")):
            item.setVisible(chart is not None)
        if chart:
            self._lay_out()
            self._paint_moving()
        else:
            self._fixed.layers = self._moving.layers = ()

    def _style_axis(self, item: pg.AxisItem, axis: Axis, ticks: list[tuple[float, str]]) -> None:
        item.setPen(theme.paper())
        item.setTextPen(theme.colour(TEXT if axis.names else MUTED))
        item.setStyle(tickLength=0, tickFont=self.font(), hideOverlappingLabels=False, tickTextOffset=4)
        item.setTicks([[(float(axis.share_at(at)), text) for at, text in ticks]])

    def _lay_out(self) -> None:
        assert self.chart
        metrics, x, y = self.fontMetrics(), self._x, self._y
        line, elide = metrics.height(), Qt.TextElideMode.ElideMiddle
        room = min(LONGEST_NAME_PIXELS, self.width() // 4)
        y_ticks = ticks_of(y, self.height() - 2 * line, lambda text: 1.8 * line)
        if y.names:
            y_ticks = [(at, metrics.elidedText(text, elide, room)) for at, text in y_ticks]
        left = max((metrics.horizontalAdvance(text) for _, text in y_ticks), default=0) + line + 14
        width = max(self.width() - left - 16, 40)
        x_ticks = ticks_of(x, width, lambda text: metrics.horizontalAdvance(text) + 12)
        if x.names:
            x_ticks = [(at, metrics.elidedText(text, elide, width // len(x.names))) for at, text in x_ticks]
        for side, axis, ticks, length in (
            ("left", y, y_ticks, self.height() - 2 * line),
            ("bottom", x, x_ticks, width),
        ):
            item = self._item.getAxis(side)
            self._style_axis(item, axis, ticks)
            item.setLabel(html.escape(metrics.elidedText(axis.label, elide, length)), color=theme.colour(TEXT).name())
        # A grid that scrolls needs its column names at both ends.
        top, scrolls = self._item.getAxis("top"), self.chart.cells[0] > 12
        self._item.showAxis("top", scrolls)
        if scrolls:
            self._style_axis(top, x, x_ticks)
        self._item.getAxis("left").setWidth(left)
        self._item.getAxis("bottom").setHeight(2 * line + 6)
        grid = [
            Strokes(
                [at for at, _ in x_ticks if not x.names],
                y.start,
                [at for at, _ in x_ticks if not x.names],
                y.end,
                FAINT,
                width=1,
            ),
            Strokes(
                x.start,
                [at for at, _ in y_ticks if not y.names],
                x.end,
                [at for at, _ in y_ticks if not y.names],
                FAINT,
                width=1,
            ),
        ]
        self._fixed.show_layers((*grid, *self.chart.layers), x, y)

    @survivable
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.chart:
            self._lay_out()

    @survivable
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._restyle()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.left.emit()
        elif event.type() in (QEvent.Type.Wheel, QEvent.Type.ContextMenu):
            event.ignore()
            return True
        if not (isinstance(event, QMouseEvent) and self.chart):
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            self.released.emit()
            return True
        point = self._item.vb.mapSceneToView(self._view.mapToScene(event.position().toPoint()))
        held = bool(event.buttons() & Qt.MouseButton.LeftButton)
        pressed = held and event.type() != QEvent.Type.MouseMove
        if (held and not pressed) or (-0.02 <= point.x() <= 1.02 and -0.02 <= point.y() <= 1.02):
            self.pointed.emit(self._x.value_at(point.x()), self._y.value_at(point.y()), pressed, held)
        else:
            self.left.emit()
        return True
