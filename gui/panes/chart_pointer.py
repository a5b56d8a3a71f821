"""What the mouse does on a chart.

A plain drag moves the cutoff where a chart has one, and otherwise selects rows. Shift always selects, and Ctrl moves
the view. The wheel zooms only with Ctrl, so that it can still scroll whatever the chart is in.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from core.analysis import edits
from core.charts.axis import Viewport
from core.charts.chart import Hit
from core.charts.inks import BLUE, TEXT
from core.charts.layers import Boxes, Dots
from core.charts.zoom import WHOLE_AXIS, Span, part_of
from core.evaluation.rule import Handle
from core.results.rows.ranges import Picked
from core.results.rows.row_sets import RowSet
from gui.faults import survivable
from gui.panes.chart_tools import Tool

if TYPE_CHECKING:
    from gui.panes.chart_pane import ChartPane

ZOOM_EACH_NOTCH = 1.4
NOTCH = 120
# A click with the Select tool takes in this many pixels around it.
CLICK_REACH = QPoint(4, 4)
Cursor = Qt.CursorShape
_CURSORS = {Tool.SELECT: Cursor.CrossCursor, Tool.ZOOM: Cursor.CrossCursor, Tool.MOVE: Cursor.OpenHandCursor}


@dataclass
class _Drag:
    """It keeps to what it began with: a tool, or one of the rule's lines. `is_plain` is with no tool asked for."""

    does: Tool | Handle
    start: QPoint
    last: QPoint
    is_plain: bool
    has_moved: bool = False


class ChartPointer(QObject):
    def __init__(self, pane: "ChartPane") -> None:
        super().__init__(pane)
        self._pane, self._plot, self._session = pane, pane.plot, pane.session
        self._drag: _Drag | None = None
        self._plot.surface.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._show(None)
        elif isinstance(event, QMouseEvent | QWheelEvent | QNativeGestureEvent) and self._plot.chart:
            return bool(self._take(event))
        return False

    @survivable
    def _take(self, event: QMouseEvent | QWheelEvent | QNativeGestureEvent) -> bool:
        at = event.position().toPoint()
        if isinstance(event, QWheelEvent):
            return self._scroll(event)
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._pane.zoom_by(1 + event.value(), self._plot.shares_at(at))
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._release(at)
        elif event.type() != QEvent.Type.MouseMove:
            self._press(at, event)
        elif self._drag and event.buttons():
            self._move(self._drag, at)
        else:
            self._drag = None
            self._show(self._hit_at(at) if self._is_inside(at) else None)
        return True

    def _scroll(self, event: QWheelEvent) -> bool:
        area = self._pane.area
        can_scroll = area.verticalScrollBar().maximum() or area.horizontalScrollBar().maximum()
        if Qt.KeyboardModifier.ControlModifier in event.modifiers() or (self._pane.fills_window and not can_scroll):
            about = self._plot.shares_at(event.position().toPoint())
            self._pane.zoom_by(ZOOM_EACH_NOTCH ** (event.angleDelta().y() / NOTCH), about)
            event.accept()
            return True
        if not can_scroll:
            self._pane.say("To zoom, hold Ctrl and scroll")
        return False

    def _is_inside(self, at: QPoint) -> bool:
        return all(-0.02 <= share <= 1.02 for share in self._plot.shares_at(at))

    def _hit_at(self, at: QPoint) -> Hit | None:
        study, view, (x, y) = self._session.study, self._plot.view, self._plot.shares_at(at)
        return self._plot.shown.hit(study, view.x.value_at(x), view.y.value_at(y)) if study else None

    def _show(self, hit: Hit | None) -> None:
        self._pane.say(hit.text if hit else "")
        self._plot.show_pointer(*(Dots(*hit.point, TEXT, size=7),) if hit and hit.point else ())
        acts = hit and (hit.cutoff is not None or hit.rows or hit.segment is not None)
        tool = self._pane.tools.tool
        self._plot.surface.setCursor(
            _CURSORS[tool] if tool else Cursor.PointingHandCursor if acts else Cursor.ArrowCursor
        )

    def _press(self, at: QPoint, event: QMouseEvent) -> None:
        button, keys = event.button(), event.modifiers()
        self._pane.setFocus()
        if button not in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton) or not self._is_inside(at):
            return
        tool = Tool.SELECT if Qt.KeyboardModifier.ShiftModifier in keys else self._pane.tools.tool
        if button == Qt.MouseButton.MiddleButton or Qt.KeyboardModifier.ControlModifier in keys:
            tool = Tool.MOVE
        if tool is None and (hit := self._hit_at(at)) and hit.cutoff is not None:
            self._drag = _Drag(hit.handle, at, at, is_plain=True)
            self._move(self._drag, at)
        else:
            self._drag = _Drag(tool or (Tool.SELECT if self._plot.shown.link else Tool.MOVE), at, at, tool is None)

    def _move(self, drag: _Drag, at: QPoint) -> None:
        drag.has_moved |= (at - drag.start).manhattanLength() >= QApplication.startDragDistance() // 2
        if isinstance(drag.does, Handle):
            if (hit := self._hit_at(at)) and hit.cutoff is not None:
                self._session.set_cutoff(hit.cutoff, drag.does)
                self._pane.say(hit.text if hit.handle is drag.does else "")
                self._plot.show_pointer()
        elif drag.has_moved and drag.does is Tool.MOVE:
            (x0, y0), (x1, y1), drag.last = self._plot.shares_at(drag.last), self._plot.shares_at(at), at
            self._pane.move_by(x0 - x1, y0 - y1)
        elif drag.has_moved:
            box = self._box(*self._spans(drag.start, at, drag.does))
            self._plot.show_pointer(Boxes(*box.x.span, *box.y.span, BLUE, opacity=0.2))
            study, link = self._session.study, self._plot.shown.link
            if drag.does is Tool.SELECT and study and link and (rows := link.rows_in(study, box)):
                self._pane.say(rows.label(study))

    def _spans(self, start: QPoint, end: QPoint, tool: Tool) -> tuple[Span, Span]:
        """In shares of the view. An axis that has no say in the outcome is spanned whole."""
        pairs = zip(self._plot.shares_at(start), self._plot.shares_at(end), strict=True)
        x, y = ((max(min(pair), 0), min(max(pair), 1)) for pair in pairs)
        link = self._plot.shown.link
        along = link.along if link and tool is Tool.SELECT else "x" if self._plot.view.y.fits_view else None
        return WHOLE_AXIS if along == "y" else x, WHOLE_AXIS if along == "x" else y

    def _box(self, x: Span, y: Span) -> Viewport:
        return Viewport(part_of(self._plot.view.x, x), part_of(self._plot.view.y, y))

    def _release(self, at: QPoint) -> None:
        drag, self._drag = self._drag, None
        if drag is None or isinstance(drag.does, Handle):
            self._session.end_move()
            return
        self._plot.show_pointer()
        if drag.does is Tool.ZOOM and drag.has_moved:
            x, y = (span if span[1] - span[0] > 0.02 else WHOLE_AXIS for span in self._spans(drag.start, at, Tool.ZOOM))
            self._plot.show_part(self._plot.zoom.to(x, y, self._plot.whole))
        elif drag.does is Tool.ZOOM:
            self._pane.zoom_by(2, self._plot.shares_at(at))
        elif drag.does is Tool.SELECT and drag.has_moved:
            self.brush(self._box(*self._spans(drag.start, at, Tool.SELECT)))
        elif not drag.has_moved and (drag.is_plain or drag.does is Tool.SELECT):
            self._click(at, drag.is_plain)

    def _click(self, at: QPoint, is_plain: bool) -> None:
        hit, study = self._hit_at(at), self._session.study
        if hit and hit.rows:
            self._session.show_rows(hit.rows)
        elif not is_plain:
            self.brush(self._box(*self._spans(at - CLICK_REACH, at + CLICK_REACH, Tool.SELECT)))
        elif hit and study and hit.segment is not None:
            column, value = str(study.analysis.segment), hit.segment
            self._session.edit(lambda analysis: edits.with_filter(analysis, column, value, alone=True))
        elif isinstance(self._session.shown, Picked):
            self._session.show_rows(RowSet())

    def brush(self, box: Viewport) -> None:
        """An empty box leaves the table as it is."""
        study, link = self._session.study, self._plot.shown.link
        if not (study and link):
            return

        def find() -> RowSet | None:
            rows = link.rows_in(study, box)
            mask = rows.mask(study) if rows else None
            return rows if rows and (mask is None or mask.any()) else None

        def done(rows: RowSet | None) -> None:
            self._pane.say("" if rows else "No rows lie there")
            if rows:
                self._session.show_rows(rows)

        self._pane.do("pick", study, find, done)
