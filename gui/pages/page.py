"""What the tabs share."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QTabWidget, QWidget

from core.analysis.study import Study
from core.words import worded
from gui.session import Session
from gui.state import State
from gui.view import View
from gui.widgets import Caption, column, configured, holding, show_tabs, splitter


@dataclass(frozen=True)
class Page:
    """A tab is shown while it `applies`, and is built the first time that it is opened.

    One that a file has no plain use for may still be `on_request`. Under one that `has_rows`, the row table is always
    in view. Under one that `lends_room`, it fills what the tables leave blank. It also comes up when rows are picked.
    """

    title: str
    applies: Callable[[State], object]
    build: Callable[[Session], QWidget]
    on_request: Callable[[State], object] = lambda state: False
    has_rows: Callable[[State], object] = lambda state: False
    lends_room: bool = False


def on_paper(widget: QWidget) -> QWidget:
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)
    return widget


class Lead(View):
    """The sentence at the top of a tab. It follows the cutoff, and takes no room while it is empty."""

    def __init__(self, session: Session, name: str, text_of: Callable[[Study], str], lines: int) -> None:
        super().__init__(session)
        self._text_of = text_of
        self._text = configured(Caption(lines, scale=1.1, bold=True, muted=False), objectName=name)
        self._line = holding(column(self._text))
        self._line.setContentsMargins(8, 8, 8, 0)
        self.setLayout(column(self._line))

    def follow(self, study: Study) -> None:
        self._text.setText(text := self._text_of(study))
        self._line.setVisible(bool(text))


def led(session: Session, name: str, text_of: Callable[[Study], str], evidence: QWidget, lines: int = 1) -> QWidget:
    return on_paper(holding(column(Lead(session, name, text_of, lines), (evidence, 1), spacing=0)))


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
    """Offers the views that apply, and turns to one that has just become available. Their titles are `worded`."""

    def __init__(self, session: Session, name: str, views: dict[str, View]) -> None:
        super().__init__()
        configured(self, documentMode=True, objectName=name)
        self._session, self._titles, self._views = session, list(views), list(views.values())
        for title, view in views.items():
            self.addTab(view, title)
        self._show(turn=False)
        session.changed.connect(self._show)
        session.opened.connect(self._turn_to_first)

    def _turn_to_first(self) -> None:
        self.setCurrentIndex(next(filter(self.isTabVisible, range(self.count())), 0))

    def _show(self, turn: bool = True) -> None:
        study = self._session.study
        shown = [bool(study and view.applies(study)) for view in self._views]
        new = [place for place, applies in enumerate(shown) if applies and not self.isTabVisible(place)]
        for place, title in enumerate(self._titles):
            if self.tabText(place) != worded(title):
                self.setTabText(place, worded(title))
        show_tabs(self, shown)
        self.tabBar().setVisible(sum(shown) > 1)
        if self.parent():
            self.setVisible(any(shown))
        if new and turn:
            self.setCurrentIndex(new[0])
