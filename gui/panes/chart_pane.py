"""A chart with its title, caption and legend, which answers to the pointer."""

import html
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QContextMenuEvent, QPalette
from PySide6.QtWidgets import QLabel, QMenu, QToolButton, QWidget

from core.analysis import edits
from core.analysis.study import Study
from core.charts.chart import Band, Boxes, ChartKind, Dots, Live, legend_of
from core.evaluation.rule import Handle
from core.metrics.metric import Effort
from gui import theme
from gui.session import Session
from gui.view import View
from gui.widgets import Caption, column, configured, row, scrolling

if TYPE_CHECKING:
    from gui.panes.plot import Plot


class ChartPane(View):
    """Its object name is its chart's name."""

    def __init__(self, session: Session, kind: ChartKind, name: str | None = None) -> None:
        super().__init__(session)
        self.kind = kind
        self.setObjectName(name or kind.name)
        self.setAccessibleName(kind.title)
        self._caption_text = ""
        self._dragged: Handle | None = None

        title = Caption(scale=1.1, bold=True, muted=False)
        title.setText(kind.title)
        self.caption = Caption()
        self._menu = QMenu(self)
        self._menu.addAction("Export…", lambda: session.request("export chart", kind))
        self._menu.addAction("Copy as image", lambda: session.request("copy chart", kind))
        button = configured(QToolButton(), text="Export", autoRaise=True, accessibleName=f"Export {kind.title}")
        button.setMenu(self._menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._plot: Plot | None = None
        self._legend = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignHCenter)
        self._legend.setMinimumWidth(60)
        self._area = scrolling(QWidget(), sideways=True)
        self.setLayout(
            column(row((title, 1), button), self.caption, (self._area, 1), self._legend, margin=8, spacing=1)
        )

        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.clear()

    @property
    def plot(self) -> "Plot":
        """Made when first needed, so that the window need not wait for pyqtgraph to load."""
        if self._plot is None:
            from gui.panes.plot import Plot

            self._plot = Plot()
            self._plot.pointed.connect(self._point)
            self._plot.released.connect(self._release)
            self._plot.left.connect(self._leave)
            self._area.setWidget(self._plot)
            self._plot.show()
        return self._plot

    def applies(self, study: Study) -> object:
        return self.kind.applies(study)

    def clear(self) -> None:
        if self._plot and self._plot.chart:
            self._plot.show_chart(None)
        self.caption.setText("Drawing…")
        self.setAccessibleDescription("")
        self._legend.clear()

    def rebuild(self, study: Study) -> None:
        if self.kind.quick(study):
            self.plot.show_chart(self.kind.build(study))
        else:
            self.prepare(study, lambda: self.kind.build(study), self.plot.show_chart)

    def follow(self, study: Study) -> None:
        if self.plot.chart:
            self._show_live(self.plot.chart.live(study, Effort.QUICK))

    def settle(self, study: Study) -> None:
        if chart := self.plot.chart:
            self.refine(lambda: chart.live(study, Effort.FULL), self._show_live)

    def _show_live(self, live: Live) -> None:
        self.plot.show_live(live)
        self._caption_text = live.caption
        self.caption.setText(live.caption)
        names = ". ".join(entry.label for entry in legend_of(*self.plot.layers))
        self.setAccessibleDescription(live.description or f"{self.kind.title}. {live.caption}. {names}")
        self._show_legend()

    def _show_legend(self) -> None:
        entries = []
        for layer in legend_of(*self.plot.layers):
            solid = isinstance(layer, Boxes | Band) or getattr(layer, "width", 0) > 5
            mark = "■" if solid else "●" if isinstance(layer, Dots) else "╍" if getattr(layer, "dashed", False) else "━"
            label = f'<span style="white-space:pre">{html.escape(layer.label)}</span>'
            entries.append(f'<span style="color:{theme.colour(layer.ink).name()}">{mark}</span>&nbsp;{label}')
        self._legend.setText("&nbsp;&nbsp; ".join(entries))

    def _point(self, x: float, y: float, pressed: bool, held: bool) -> None:
        study, chart = self.session.study, self.plot.chart
        hit = chart.hit(study, x, y) if study and chart else None
        if not (hit and study):
            self._leave()
            return
        # A drag keeps the line that it began with, even where the other is nearer.
        self._dragged = None if not held else hit.handle if pressed else self._dragged
        if hit.cutoff is not None and self._dragged:
            self.session.set_cutoff(hit.cutoff, self._dragged)
        elif pressed and hit.rows:
            self.session.show_rows(hit.rows)
        elif pressed and hit.segment is not None:
            column, value = str(study.analysis.segment), hit.segment
            self.session.edit(lambda analysis: edits.with_filter(analysis, column, value, alone=True))
        self.caption.setText(hit.text if self._dragged in (None, hit.handle) else self._caption_text)
        self.plot.show_pointer(None if held else hit.point)
        acts = hit.cutoff is not None or hit.rows or hit.segment is not None
        self.plot.setCursor(Qt.CursorShape.PointingHandCursor if acts else Qt.CursorShape.ArrowCursor)

    def _release(self) -> None:
        self._dragged = None
        self.session.end_move()

    def _leave(self) -> None:
        if self.plot.chart:
            self.caption.setText(self._caption_text)
        self.plot.show_pointer(None)
        self.plot.unsetCursor()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._menu.popup(event.globalPos())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._plot:
            self._show_legend()
