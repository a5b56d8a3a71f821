"""The window's contents while a file is open: the pickers, the cutoff, the tabs and the rows."""

from functools import partial
from itertools import accumulate

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from core.results.contest import has_rivals
from core.results.rows.row_sets import RowSet
from gui.pages.calibration import CALIBRATION
from gui.pages.classes import CLASSES
from gui.pages.compare import COMPARE
from gui.pages.curves import CURVES, RESIDUALS
from gui.pages.cutoff import CUTOFF
from gui.pages.fit import FIT
from gui.pages.over_time import OVER_TIME
from gui.pages.overview import OVERVIEW
from gui.pages.page import Page
from gui.pages.question import QUESTION
from gui.pages.real_use import REAL_USE
from gui.pages.segments import SEGMENTS
from gui.pages.side_by_side import RUNS, TARGETS
from gui.panes.assumed import Assumed
from gui.panes.cutoff_bar import CutoffBar
from gui.panes.fit_rows import FitRows
from gui.panes.notices import Notices
from gui.panes.roles_bar import RolesBar
from gui.panes.row_chips import RowChips
from gui.panes.rows_table import RowsTable
from gui.panes.stage import Stage
from gui.rows_split import RowsSplit
from gui.session import Session
from gui.view import View
from gui.widgets import Button, column, configured, holding, row, show_tabs

PAGES = (
    QUESTION,
    OVERVIEW,
    CURVES,
    CLASSES,
    RESIDUALS,
    CUTOFF,
    CALIBRATION,
    COMPARE,
    SEGMENTS,
    OVER_TIME,
    FIT,
    TARGETS,
    RUNS,
    REAL_USE,
)
TITLES = [page.title for page in PAGES]


class Workspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._built: set[int] = set()
        self._asked_for: set[Page] = set()
        self._rows_are_wanted = False
        self._interrupted: int | None = None
        # Connected first, so that views know whether they are in sight by the time they hear of a change.
        session.changed.connect(self._show)
        session.leaving.connect(self._asked_for.clear)
        session.opened.connect(self._start)
        session.shown_changed.connect(self._show_picked_rows)

        self.export = Button("Export", name="export")
        self.roles = RolesBar(session, [Button("Open…", lambda: session.request("open"), "open"), self.export])
        self.cutoff = CutoffBar(session)
        self.tabs = configured(QTabWidget(), objectName="tabs")
        for page in PAGES:
            self.tabs.addTab(holding(column()), page.title)
        self.tabs.setCurrentIndex(TITLES.index(OVERVIEW.title))
        self.tabs.setCornerWidget(holding(row(Assumed(session), FitRows(session), spacing=12)))
        self.tabs.currentChanged.connect(self._arrive)
        self._chips, self.table = RowChips(session), RowsTable(session)
        rows = holding(column(self._chips, (self.table, 1), spacing=2))
        self.stage = Stage(session, self.tabs)
        self.stage.toggled.connect(self._fold_rows)
        self._split = RowsSplit(session, holding(column(self.tabs, self.stage)), rows)
        self.setLayout(column(self.roles, Notices(session), self.cutoff, (self._split.widget, 1), spacing=6))
        self.setContentsMargins(8, 6, 8, 0)
        self.cutoff.addAction("Type a cutoff", QKeySequence("Ctrl+K"), self.cutoff.focus_spinner)
        for number in range(1, 10):
            QShortcut(QKeySequence(f"Ctrl+{number}"), self, partial(self._open_numbered, number))

    def build_page(self, place: int) -> None:
        if place not in self._built and (holder := self.tabs.widget(place)) and (layout := holder.layout()):
            self._built.add(place)
            layout.addWidget(page := PAGES[place].build(self._session))
            page.show()
            for view in page.findChildren(View):
                view.catch_up()
            for tabs in holder.findChildren(QTabWidget):
                tabs.currentChanged.connect(self._split.fit_soon)

    def open_tab(self, title: str) -> None:
        self.stage.fill()
        self._asked_for.add(PAGES[place := TITLES.index(title)])
        if self._show_tabs()[place]:
            self.tabs.setCurrentIndex(place)

    def go_to_rows(self) -> None:
        self._rows_are_wanted = True
        self._suit_page()
        self.table.setFocus()

    def _start(self) -> None:
        """Whoever opens a file for each model wants to know which is best."""
        self._show(from_first=True)
        if (study := self._session.study) and study.analysis.more_predictions and has_rivals(study):
            self.open_tab(COMPARE.title)

    def _open_numbered(self, number: int) -> None:
        titles = [title for place, title in enumerate(TITLES) if self.tabs.isTabVisible(place)]
        if number <= len(titles):
            self.open_tab(titles[number - 1])

    def _arrive(self, place: int) -> None:
        self._asked_for.add(PAGES[place])  # Or it could vanish while in use, as when a second model is unticked.
        self._fold_rows()
        self.build_page(place)

    def _fold_rows(self) -> None:
        self._rows_are_wanted = False
        self._suit_page()

    def _show_picked_rows(self) -> None:
        self._rows_are_wanted |= self._session.shown != RowSet()
        self._suit_page()

    def _suit_page(self) -> None:
        state, page = self._session.state, PAGES[self.tabs.currentIndex()] if self.stage.isHidden() else None
        belong = state and page and page.has_rows(state)
        lender = self.tabs.currentWidget() if page and page.lends_room else None
        self._split.arrange(bool(belong or self._rows_are_wanted), lender)
        self.cutoff.offer_tab(page is not CUTOFF)

    def _show_tabs(self) -> list[bool]:
        state = self._session.state
        assert state
        shown = [bool(page.applies(state) or (page in self._asked_for and page.on_request(state))) for page in PAGES]
        show_tabs(self.tabs, shown)
        for place, number in enumerate(accumulate(shown)):
            keys = QKeySequence(f"Ctrl+{number}").toString(QKeySequence.SequenceFormat.NativeText)
            self.tabs.setTabToolTip(place, keys * (number < 10))
        return shown

    def _show(self, from_first: bool = False) -> None:
        state, study = self._session.state, self._session.study
        assert state
        current = self.tabs.currentIndex()
        if from_first:
            self._interrupted, self._rows_are_wanted = None, False
        elif study and self._interrupted is not None:  # Back to the tab that a question came up in.
            current, self._interrupted = self._interrupted if PAGES[current] is QUESTION else current, None
        elif not study and PAGES[current] is not QUESTION:
            self._interrupted = current
        stays = not from_first and (study or (PAGES[current] is FIT and FIT.applies(state)))
        with QSignalBlocker(self.tabs):
            shown = self._show_tabs()
            self.tabs.setCurrentIndex(current if stays and shown[current] else shown.index(True))
        self._suit_page()
        self.build_page(self.tabs.currentIndex())
        self.cutoff.setVisible(bool(study and study.scored))
        self._chips.setVisible(study is not None)
