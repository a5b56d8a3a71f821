"""A chart with its title, caption and legend, which can be zoomed, and lights up the selected rows."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QContextMenuEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget

from core.analysis.study import Study
from core.charts.chart import Chart, ChartKind, Live
from core.charts.layers import Layer, legend_of
from core.charts.zoom import Zoom, lit
from core.metrics.metric import Effort
from gui.faults import survivable
from gui.panes.chart_pointer import ChartPointer
from gui.panes.chart_tools import ChartTools
from gui.panes.legend import Legend
from gui.session import Session
from gui.view import SMALL_TABLE, Value, View
from gui.widgets import Caption, column, configured, passing_menu, row, scrolling

if TYPE_CHECKING:
    from gui.panes.plot import Plot

_WATCHED = (QEvent.Type.Enter, QEvent.Type.Leave, QEvent.Type.FocusIn, QEvent.Type.FocusOut)


class ChartPane(View):
    """Its object name is its chart's name."""

    def __init__(self, session: Session, kind: ChartKind, name: str | None = None, fills_window: bool = False) -> None:
        super().__init__(session)
        self.kind, self.fills_window = kind, fills_window
        self.setObjectName(name or kind.name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._caption_text = ""
        self._plot: Plot | None = None
        self._kept: tuple[Zoom, tuple[object, ...]] | None = None

        self._title = Caption(scale=1.1, bold=True, muted=False)
        self.caption, self.legend, self.tools = Caption(), Legend(), ChartTools(self)
        self._menu = QMenu(self)
        self._menu.addAction("Save…", lambda: session.request("export chart", kind))
        self._menu.addAction("Copy as image", lambda: session.request("copy chart", kind))
        self._menu.addAction("Add to the report…", lambda: session.request("add to report", kind))
        button = configured(QToolButton(), text="Export", autoRaise=True, accessibleName="Export this chart")
        configured(button, objectName="export-chart", toolTip="Save or copy this chart. A right-click offers more.")
        button.clicked.connect(lambda: session.request("export chart", kind))
        self.area = scrolling(QWidget(), sideways=True)
        heading = row((self._title, 1), self.tools, button, spacing=2)
        # Over the chart's corner, the ways back from a zoom take no room from the title.
        stack = QGridLayout()
        stack.setContentsMargins(0, 0, 0, 3)  # Keeps the legend clear of the axis.
        stack.addWidget(self.area, 0, 0)
        stack.addWidget(self.tools.ways_back, 0, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self.setLayout(column(heading, self.caption, (stack, 1), self.legend, margin=8, spacing=1))
        self.tools.ways_back.raise_()

        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        session.selected_changed.connect(self._light)
        self.clear()

    @property
    def plot(self) -> "Plot":
        """Made when first needed, so that the window need not wait for pyqtgraph to load."""
        if self._plot is None:
            from gui.panes.plot import Plot

            self._plot = Plot()
            self._plot.zoomed.connect(self._zoomed)
            self._pointer = ChartPointer(self)
            self.area.setWidget(self._plot)
            self._plot.show()
        return self._plot

    @property
    def chart(self) -> Chart | None:
        return self._plot.chart if self._plot else None

    def applies(self, study: Study) -> object:
        return self.kind.applies(study)

    def forget(self) -> None:
        self.clear()
        self._kept = None
        self.tools.put_down()

    def clear(self) -> None:
        if self.chart:
            self._kept = self.plot.zoom, _extent(self.chart)
            self.plot.show_chart(None)
        for channel in ("closer", "light", "pick"):
            self.session.jobs.cancel((id(self), channel))
        self._title.setText(self.kind.title)
        self.setAccessibleName(self.kind.title)
        self.caption.setText("Drawing…")
        self.setAccessibleDescription("")
        self.legend.show_layers(())

    def rebuild(self, study: Study) -> None:
        if self.kind.quick(study):
            self._show_chart(self.kind.build(study))
        else:
            self.prepare(study, lambda: self.kind.build(study), self._show_chart)

    def _show_chart(self, chart: Chart) -> None:
        """The zoom stays, as long as the axes do."""
        self.plot.show_chart(chart, self._kept[0] if self._kept and self._kept[1] == _extent(chart) else None)
        self.tools.update_buttons()
        if self.plot.zoom != Zoom():
            self._look_closer()

    def follow(self, study: Study) -> None:
        if self.chart:
            self._show_live(self.plot.shown.live(study, Effort.QUICK))
            # The grid's rows change cells with the cutoff. In a large table they are marked once it rests.
            if self.session.selected and self.kind.quick(study) and study.table.row_count <= SMALL_TABLE:
                self._light()

    def settle(self, study: Study) -> None:
        if self.chart:
            chart = self.plot.shown
            self.refine(lambda: chart.live(study, Effort.FULL), self._show_live)
            self._light()

    def _show_live(self, live: Live) -> None:
        self.plot.show_live(live)
        self._caption_text = live.caption
        self.say()
        names = ". ".join(entry.label for entry in legend_of(*self.plot.layers))
        self.setAccessibleDescription(live.description or f"{self.kind.title}. {live.caption}. {names}")
        self.legend.show_layers(self.plot.layers)

    def say(self, text: str = "") -> None:
        """In place of the chart's own caption, or with no text, that again."""
        if self.chart:
            self.caption.setText(text or self._caption_text)

    def use_zoom(self, other: "ChartPane") -> None:
        """Shows the part that another pane of the same chart does, now or once it is drawn."""
        if other.chart:
            self._kept = other.plot.zoom, _extent(other.chart)
            self.plot.show_part(other.plot.zoom)

    def zoom_by(self, times: float, about: tuple[float, float] = (0.5, 0.5)) -> None:
        self.plot.show_part(self.plot.zoom.scaled(times, about, self.plot.whole))

    def move_by(self, right: float, up: float) -> None:
        self.plot.show_part(self.plot.zoom.moved(right, up, self.plot.whole))

    def toggle_filling(self) -> None:
        self.session.request("fill window", None if self.fills_window else self)

    def show_rows_in_view(self) -> None:
        self._pointer.brush(self.plot.view)

    def _zoomed(self) -> None:
        self.tools.update_buttons()
        self.say()
        self._look_closer()

    def _look_closer(self) -> None:
        study, closer = self.session.study, self.chart and self.chart.closer
        self.session.jobs.cancel((id(self), "closer"))
        if not (study and closer):
            self._light()
        elif self.plot.zoom == Zoom():
            self._show_closer(None)
        else:
            view = self.plot.zoom.of(self.plot.whole)
            self.do("closer", study, lambda: closer(view), self._show_closer)

    def _show_closer(self, chart: Chart | None) -> None:
        if chart:
            self.plot.show_closer(chart)
        if study := self.session.study:
            self.follow(study)
            self.settle(study)

    def do(self, channel: str, study: Study, work: Callable[[], Value], done: Callable[[Value], object]) -> None:
        """A pass over the rows: at once if they are few, and otherwise in the background."""
        if study.table.row_count * len(study.models) <= SMALL_TABLE:
            done(work())
        else:
            self.session.jobs.run((id(self), channel), work, done)

    def _light(self) -> None:
        study, selection = self.session.study, self.session.selected
        if not (study and self.chart):
            return
        self.session.jobs.cancel((id(self), "light"))
        if selection and self.isVisible():
            chart, view = self.plot.shown, self.plot.view
            self.do("light", study, lambda: lit(chart, study, selection, view), self._show_lit)
        else:
            self._show_lit(())

    def _show_lit(self, layers: tuple[Layer, ...]) -> None:
        self.plot.show_lit(layers)
        self.legend.show_layers(self.plot.layers)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = passing_menu(self)
        menu.addActions(self._menu.actions())
        menu.addSeparator()
        self.tools.fill_menu(menu)
        menu.popup(event.globalPos())

    @survivable
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._light()

    def event(self, event: QEvent) -> bool:
        if event.type() in _WATCHED:
            self.tools.update_buttons()
        return super().event(event)


def _extent(chart: Chart) -> tuple[object, ...]:
    return tuple((axis.start, axis.end, axis.log_beyond) for axis in (chart.x, chart.y))
