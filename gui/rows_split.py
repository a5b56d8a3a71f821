"""The tabs over the rows, and how they share the height."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from gui.panes.spare_room import spare_room
from gui.session import Session
from gui.widgets import splitter

# The chips, the headings and three rows.
LEAST_LINES = 8


class RowsSplit(QObject):
    """Under a page that lends its room, the rows fill what its tables leave blank, if that is enough to be of use.

    That is measured only once the window is at rest, so that nothing jumps while a cutoff moves.
    """

    def __init__(self, session: Session, top: QWidget, rows: QWidget) -> None:
        super().__init__(top)
        self._session, self._top, self._rows = session, top, rows
        self.widget = splitter("workspace", (top, 71), (rows, 29), vertical=True)
        self._lender: QWidget | None = None
        self._are_wanted = False
        self._usual_sizes: list[int] = []
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fit)
        for signal in (session.jobs.delivered, session.settled):
            signal.connect(self.fit_soon)
        self.widget.installEventFilter(self)

    def arrange(self, are_wanted: bool, lender: QWidget | None) -> None:
        """Rows that are wanted are shown even where there is no room to spare."""
        is_elsewhere, self._lender, self._are_wanted = lender is not self._lender, lender, are_wanted
        if is_elsewhere or not self._usual_sizes:
            self._share_as_usual()
        self.fit_soon()

    def fit_soon(self) -> None:
        if self._lender:
            self._soon.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.fit_soon()
        return False

    def _share_as_usual(self) -> None:
        if self._usual_sizes:
            self._top.setMinimumHeight(0)
            self.widget.setSizes(self._usual_sizes)
            self.widget.handle(1).setEnabled(True)
            self._usual_sizes = []
        self._rows.setVisible(self._are_wanted)

    def _fit(self) -> None:
        if not (self._lender and self._session.is_idle):
            return
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        needed = self._top.height() - spare_room(self._lender)
        rest = self.widget.height() - self.widget.handleWidth() - needed
        if rest < LEAST_LINES * self._rows.fontMetrics().height():
            self._share_as_usual()
            return
        self._rows.show()
        self.widget.refresh()
        self._usual_sizes = self._usual_sizes or self.widget.sizes()
        self._top.setMinimumHeight(1)  # Or the tabs that are out of sight would have a say.
        self.widget.setSizes([needed, rest])
        self.widget.handle(1).setEnabled(False)
