"""A chart that fills the window."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from core.charts.chart import ChartKind
from gui.panes.chart_pane import ChartPane
from gui.session import Session
from gui.widgets import column


class Stage(QWidget):
    """Takes the place of the tabs and the rows. The rows come back under it as soon as some are picked."""

    toggled = Signal()

    def __init__(self, session: Session, tabs: QWidget) -> None:
        super().__init__()
        self._session, self._tabs = session, tabs
        self._panes: dict[ChartKind, ChartPane] = {}
        self._origin: ChartPane | None = None
        self._layout = column()
        self.setLayout(self._layout)
        self.hide()
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self, self.fill)
        session.leaving.connect(self.fill)
        session.changed.connect(self._check)

    def fill(self, origin: ChartPane | None = None) -> None:
        """With a pane's chart, or with none, to go back."""
        before, self._origin = self._origin, origin
        if not (before or origin):
            return
        if origin and origin.kind not in self._panes:
            self._panes[origin.kind] = ChartPane(self._session, origin.kind, "filled", fills_window=True)
            self._layout.addWidget(self._panes[origin.kind])
        for kind, pane in self._panes.items():
            pane.setVisible(bool(origin and kind is origin.kind))
        self._tabs.setVisible(not origin)
        self.setVisible(bool(origin))
        self.toggled.emit()
        if origin:
            self._panes[origin.kind].use_zoom(origin)
            self._panes[origin.kind].setFocus()
        elif before:
            before.use_zoom(self._panes[before.kind])
            before.setFocus()

    def _check(self) -> None:
        if self._origin and not (self._session.study and self._origin.applies(self._session.study)):
            self.fill()
