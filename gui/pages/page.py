"""What the tabs share."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QTabWidget, QWidget

from core.words import worded
from gui.session import Session
from gui.state import State
from gui.view import View
from gui.widgets import column, configured, show_tabs, splitter


@dataclass(frozen=True)
class Page:
    """A tab is shown while it `applies`, and is built the first time that it is opened."""

    title: str
    applies: Callable[[State], object]
    build: Callable[[Session], QWidget]


def on_paper(widget: QWidget) -> QWidget:
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)
    return widget


class Panes(QWidget):
    """Panes side by side. A view is hidden from a study that it does not apply to."""

    def __init__(self, session: Session, name: str, *panes: tuple[QWidget, int]) -> None:
        super().__init__()
        self._session = session
        self._views = [pane for pane, _ in panes if isinstance(pane, View)]
        self.setLayout(column(splitter(name, *((on_paper(pane), share) for pane, share in panes))))
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        study = self._session.study
        for view in self._views:
            view.setVisible(bool(study and view.applies(study)))
            view.catch_up()


class ViewTabs(QTabWidget):
    """Offers the views that apply, and turns to one that has just become available. Their titles are `worded`.

    `leading` gives the place of the view to start on, which may depend on the words.
    """

    def __init__(
        self, session: Session, name: str, views: dict[str, View], leading: Callable[[], int] = lambda: 0
    ) -> None:
        super().__init__()
        self._leading, self._led = leading, 0
        configured(self, documentMode=True, objectName=name)
        self._session, self._titles, self._views = session, list(views), list(views.values())
        for title, view in views.items():
            self.addTab(view, title)
        self._show(turn=False)
        session.changed.connect(self._show)
        session.opened.connect(self._turn_to_first)

    def _turn_to_first(self) -> None:
        self._led = self._leading()
        self.setCurrentIndex(next(filter(self.isTabVisible, (self._led, *range(self.count()))), 0))

    def _show(self, turn: bool = True) -> None:
        study = self._session.study
        shown = [bool(study and view.applies(study)) for view in self._views]
        new = [place for place, applies in enumerate(shown) if applies and not self.isTabVisible(place)]
        for place, title in enumerate(self._titles):
            if self.tabText(place) != worded(title):
                self.setTabText(place, worded(title))
        show_tabs(self, shown)
        if self.parent():
            self.setVisible(any(shown))
        if new and turn:
            self.setCurrentIndex(self._led if self._led in new else new[0])
        if self._led != self._leading():
            self._turn_to_first()
