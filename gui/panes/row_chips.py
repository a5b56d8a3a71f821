"""Buttons that narrow the table to one kind of row."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu, QToolButton

from core.analysis.study import Study
from core.charts.inks import CELL_INKS
from core.results.presenting import further_sets, main_sets
from core.results.rows.ranges import Picked
from core.results.rows.row_sets import InCell, RowSet
from gui import theme
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Label, configured, literal, row

MOST_CHIPS = 8


def _text(rows: RowSet, study: Study) -> str:
    # Where one row stands for many, a number of rows would contradict the grid.
    count = None if study.roles.weight and study.roles.weights_are_counts else rows.count(study)
    # A label that ends in a number would run into its count.
    return literal(rows.label(study) + ("" if count is None else f"{'  ·' * isinstance(rows, Picked)}  {count:,}"))


class RowChips(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sets: list[RowSet] = []
        self._chips = [configured(QToolButton(), checkable=True, autoRaise=True) for _ in range(MOST_CHIPS)]
        for place, chip in enumerate(self._chips):
            chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            chip.clicked.connect(lambda _=False, place=place: self._pick(place))
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._more = configured(QToolButton(), objectName="more-rows", text="Other kinds", autoRaise=True)
        self._more.setAccessibleName("Other kinds of row")
        self._more.setMenu(self._menu)
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setLayout(row(Label("Rows", bold=True), *self._chips, self._more, STRETCH, spacing=4))
        self.setMinimumWidth(300)
        session.shown_changed.connect(self.refresh)

    def rebuild(self, study: Study) -> None:
        self._sets = list(dict.fromkeys((*main_sets(study), self.session.shown)))
        for place, chip in enumerate(self._chips):
            chip.setVisible(place < len(self._sets) and len(self._sets) > 1)  # Alone, “All” would do nothing.
        for chip, rows in zip(self._chips, self._sets, strict=False):
            chip.setChecked(rows == self.session.shown)
            chip.setIcon(theme.swatch(CELL_INKS[rows.cell]) if isinstance(rows, InCell) else QIcon())
        self._more.setVisible(bool(further_sets(study)))

    def follow(self, study: Study) -> None:
        for chip, rows in zip(self._chips, self._sets, strict=False):
            chip.setText(_text(rows, study))
            # With a fixed size, a new count does not make the whole window lay itself out again.
            if not 0 <= chip.width() - (needed := chip.sizeHint()).width() < 24:
                chip.setFixedSize(needed.width() + 8, needed.height())

    def _pick(self, place: int) -> None:
        self.session.show_rows(RowSet() if self._sets[place] == self.session.shown else self._sets[place])

    def _fill_menu(self) -> None:
        self._menu.clear()
        if study := self.session.study:
            for rows in further_sets(study):
                self._menu.addAction(_text(rows, study), partial(self.session.show_rows, rows))
