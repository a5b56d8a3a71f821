"""The window's contents while a file is open: the pickers, the cutoff, the tabs and the rows."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget, QWidget

from gui.pages.calibration import CALIBRATION
from gui.pages.classes import CLASSES
from gui.pages.compare import COMPARE
from gui.pages.curves import CURVES, RESIDUALS
from gui.pages.cutoff import CUTOFF
from gui.pages.fit import FIT
from gui.pages.over_time import OVER_TIME
from gui.pages.overview import OVERVIEW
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
from gui.session import Session
from gui.view import View
from gui.widgets import Button, column, configured, holding, row, show_tabs, splitter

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
        self._fit_was_asked_for = False
        self._interrupted: int | None = None
        # Connected first, so that views know whether they are in sight by the time they hear of a change.
        session.changed.connect(self._show)
        session.opened.connect(self._start_afresh)

        self.export = Button("Export", name="export")
        self.roles = RolesBar(session, [Button("Open…", lambda: session.request("open"), "open"), self.export])
        self.cutoff = CutoffBar(session)
        self.tabs = configured(QTabWidget(), objectName="tabs")
        for page in PAGES:
            self.tabs.addTab(holding(column()), page.title)
        self.tabs.setCurrentIndex(TITLES.index(OVERVIEW.title))
        self.tabs.setCornerWidget(holding(row(Assumed(session), FitRows(session), spacing=12)))
        self.tabs.currentChanged.connect(self.build_page)
        self._chips, self.table = RowChips(session), RowsTable(session)
        rows = holding(column(self._chips, (self.table, 1), spacing=2))
        self.stage = Stage(session, self.tabs, rows)
        split = splitter("workspace", (holding(column(self.tabs, self.stage)), 68), (rows, 32), vertical=True)
        self.setLayout(column(self.roles, Notices(session), self.cutoff, (split, 1), spacing=6))
        self.setContentsMargins(8, 6, 8, 0)

    def build_page(self, place: int) -> None:
        if place not in self._built and (holder := self.tabs.widget(place)) and (layout := holder.layout()):
            self._built.add(place)
            layout.addWidget(page := PAGES[place].build(self._session))
            page.show()
            for view in page.findChildren(View):
                view.catch_up()

    def open_tab(self, title: str) -> None:
        self.stage.fill()
        if title == FIT.title:
            self._fit_was_asked_for = True
            show_tabs(self.tabs, (page is FIT or self.tabs.isTabVisible(place) for place, page in enumerate(PAGES)))
        if self.tabs.isTabVisible(TITLES.index(title)):
            self.tabs.setCurrentIndex(TITLES.index(title))

    def _start_afresh(self) -> None:
        self._fit_was_asked_for = False
        self._show(from_first=True)

    def _show(self, from_first: bool = False) -> None:
        state, study = self._session.state, self._session.study
        assert state
        shown = [bool(page.applies(state)) or (page is FIT and self._fit_was_asked_for) for page in PAGES]
        current = self.tabs.currentIndex()
        if from_first:
            self._interrupted = None
        elif study and self._interrupted is not None:  # Back to the tab that a question came up in.
            current, self._interrupted = self._interrupted if PAGES[current] is QUESTION else current, None
        elif not study and PAGES[current] is not QUESTION:
            self._interrupted = current
        stays = shown[current] and not from_first and (study or (PAGES[current] is FIT and FIT.applies(state)))
        with QSignalBlocker(self.tabs):
            show_tabs(self.tabs, shown)
            self.tabs.setCurrentIndex(current if stays else shown.index(True))
        self.build_page(self.tabs.currentIndex())
        self.cutoff.setVisible(bool(study and study.scored))
        self._chips.setVisible(study is not None)
