"""The table of rows: sorted, narrowed to a set of rows, and copied."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QPoint, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from core.analysis import edits
from core.arrays import Ints
from core.derived.equation import Computed
from core.evaluation.groups import MISSING
from core.export.clipboard import Clip, rows_clip
from core.reading.column import Column
from core.results.presenting import listed_columns
from core.results.rows.columns import Added, same_order, shown_order, sorted_order
from core.results.rows.ranges import Picked
from core.results.rows.row_sets import RowSet
from core.results.rows.selection import Selection
from core.wording import counted, quoted, shortened
from gui.clipboard import copy
from gui.panes.first_column import FirstColumn
from gui.panes.rows_delegate import RowsDelegate
from gui.panes.rows_layout import restore_places, scroll_to_verdicts, size_columns
from gui.panes.rows_model import Index, RowsModel
from gui.session import Session
from gui.view import SMALL_TABLE
from gui.widgets import configured, literal, passing_menu

TALLEST_ROW = 26
MOST_CELLS_COPIED = 2_000_000
# During a drag, a larger table is narrowed less often, so that the passes leave the cores mostly free.
CATCH_UP_MS = 120
ROWS_EACH_MS = 25_000
MANY_ROWS = 200
ORDERING = "ordering rows"


class RowsTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, objectName="rows", accessibleName="Rows", alternatingRowColors=True, wordWrap=False)
        self._session = session
        self.rows = RowsModel()
        self.rows.setParent(self)
        self.setModel(self.rows)
        self.setItemDelegate(RowsDelegate(self.rows, self.fontMetrics()))
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self._sorted: Ints | None = None
        self._wants_verdicts_in_view = False
        self._catching_up = QTimer(self, singleShot=True, interval=CATCH_UP_MS)
        self._catching_up.timeout.connect(self._catch_up)

        across, down = self.horizontalHeader(), self.verticalHeader()
        for header in (across, down):
            # A header that shares the table's selection checks every row of a selected column on each paint.
            header.setSelectionModel(QItemSelectionModel(self.rows, header))
            header.setHighlightSections(False)
        down.setMinimumSectionSize(10)
        down.setDefaultSectionSize(min(self.fontMetrics().height() + 6, TALLEST_ROW))
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setResizeContentsPrecision(0)
        across.setResizeContentsPrecision(0)
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        across.setSortIndicatorShown(True)
        across.setSortIndicatorClearable(True)
        across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        across.sectionPressed.disconnect()
        across.sortIndicatorChanged.connect(self._sort)

        copy = self.addAction("Copy", self.copy)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.first_column = FirstColumn(self)
        self.selectionModel().selectionChanged.connect(self._announce_selection)
        session.leaving.connect(self._forget)
        session.changed.connect(self._show)
        session.moved.connect(self._follow)
        session.shown_changed.connect(self._reorder)

    def _sort_column(self) -> Column | Added | None:
        place = self.horizontalHeader().sortIndicatorSection()
        return self.rows.columns[place] if 0 <= place < len(self.rows.columns) else None

    def _forget(self) -> None:
        self.rows.show_columns([])
        self._announce_selection()

    def _selected_spans(self) -> list[tuple[int, int]]:
        selection = self.selectionModel().selection()
        return sorted({(part.top(), part.bottom() + 1) for part in map(selection.at, range(selection.count()))})

    def _announce_selection(self) -> None:
        """With nothing selected here, the rows that were picked in one chart light up in all."""
        is_picked = isinstance(self._session.shown, Picked) and self.rows.rowCount()
        spans = self._selected_spans() or ([(0, self.rows.rowCount())] if is_picked else [])
        self._session.select(Selection(tuple(spans), self.rows.order) if spans else None)

    def scrollTo(self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible) -> None:
        """A cell under the first column is not in view."""
        super().scrollTo(index, hint)
        if index.column() > 0 and (hidden := self.first_column.room - self.columnViewportPosition(index.column())) > 0:
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - hidden)

    def _show(self) -> None:
        state, study = self._session.state, self._session.study
        assert state
        before, sorted_by = self.rows.columns, self._sort_column()
        own = (study or state.source).table.columns
        columns: list[Column | Added] = [*own, *(listed_columns(study) if study else ())]
        if len(before) == len(columns) and tuple(before[: len(own)]) == own:
            # The same table with other verdicts keeps its place and selection, as long as it lists the same rows.
            self.rows.swap_columns(columns)
            self.viewport().update()
            self._sorted = None if isinstance(sorted_by, Added) else self._sorted
            if [column.name for column in columns] != [column.name for column in before]:
                size_columns(self, columns, len(own))
            self._reorder(only_if_different=True)
            return
        self.rows.show_columns(columns)
        self._announce_selection()
        self._sorted = None
        if [column.name for column in columns] != [column.name for column in before]:
            with QSignalBlocker(self.horizontalHeader()):
                self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            restore_places(self)
            size_columns(self, columns)
            self._wants_verdicts_in_view = True
        self.verticalHeader().setFixedWidth(
            self.fontMetrics().horizontalAdvance(str(state.source.table.row_count)) + 14
        )
        self._reorder()

    def _sort(self) -> None:
        self._sorted = None
        self._reorder()

    def _follow(self) -> None:
        study = self._session.study
        assert study
        top = max(0, self.rowAt(0))
        bottom = min(
            self.rows.rowCount(), top + self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        )
        self.rows.follow(listed_columns(study), range(top, bottom))
        column = self._sort_column()
        if self._session.shown.follows_cutoff or (isinstance(column, Added) and column.follows_cutoff):
            if study.table.row_count <= SMALL_TABLE:
                self._reorder(quietly=True)
            elif not self._catching_up.isActive():
                self._catching_up.start(max(CATCH_UP_MS, study.table.row_count // ROWS_EACH_MS))

    def _catch_up(self) -> None:
        """A pass over a large table is too slow for every move, so one is made whenever the last has finished."""
        if self._session.jobs.is_running(ORDERING):
            self._catching_up.start()
        else:
            self._reorder(quietly=True)

    def _ordering(self) -> Callable[[], tuple[Ints | None, Ints | None]]:
        """Work for any thread, which gives all the rows as they are now sorted, and those of them to show."""
        study, shown, column = self._session.study, self._session.shown, self._sort_column()
        descending = self.horizontalHeader().sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        known = None if isinstance(column, Added) and column.follows_cutoff else self._sorted

        def work() -> tuple[Ints | None, Ints | None]:
            order = sorted_order(column, descending) if column and known is None else known
            rows = shown_order(order, shown.mask(study) if study else None)
            return order, shown.arranged(study, rows) if study and rows is not None and not column else rows

        return work

    def _reorder(self, quietly: bool = False, only_if_different: bool = False) -> None:
        state, study, shown, column = self._session.state, self._session.study, self._session.shown, self._sort_column()
        if state is None:
            return
        row_count, ordering, listed = state.source.table.row_count, self._ordering(), self.rows.order

        def work() -> tuple[Ints | None, Ints | None]:
            order, shown = ordering()
            return order, listed if only_if_different and same_order(shown, listed) else shown

        def done(orders: tuple[Ints | None, Ints | None]) -> None:
            self._sorted = orders[0]
            if only_if_different and orders[1] is self.rows.order and self.rows.is_whole:
                return
            if self._catching_up.isActive() and orders[1] is not None and self.rows.rowCount() > MANY_ROWS:
                self.clearSelection()
                if self.rows.swap_order(orders[1]):
                    self.viewport().update()
                    self.verticalHeader().viewport().update()
                    self.first_column.update()
            else:
                place = self.verticalScrollBar().value()
                self.rows.show_order(orders[1], row_count)
                self.verticalScrollBar().setValue(place if quietly else 0)
            self._announce_selection()
            self._reveal_verdicts()

        self._session.jobs.cancel(ORDERING)
        if column is None and (not study or (shown == RowSet() and shown.count(study) == row_count)):
            done((None, None))
        elif row_count <= SMALL_TABLE and (self._sorted is not None or not isinstance(column, Column)):
            done(work())
        else:
            self._session.jobs.run(ORDERING, work, done, "" if quietly or not column else "Sorting")

    def shown_rows(self) -> Callable[[], Ints | None]:
        """Works out the rows that are to be shown now, which a large table may not have caught up with."""
        work = self._ordering()
        return lambda: work()[1]

    def _reveal_verdicts(self) -> None:
        if self._wants_verdicts_in_view and self.rows.rowCount():
            self._wants_verdicts_in_view = False
            QTimer.singleShot(0, self, self._scroll_to_verdicts)

    def _scroll_to_verdicts(self) -> None:
        study = self._session.study
        scroll_to_verdicts(self, self.rows.columns, study.roles.actual if study else None, self.first_column.room)

    def copy(self) -> None:
        """The selected rows and columns, with the column names if there are several of each."""
        selection = self.selectionModel().selection()
        ranges = [selection.at(place) for place in range(selection.count())]
        places = sorted({place for part in ranges for place in range(part.left(), part.right() + 1)})
        spans = self._selected_spans()
        if sum(stop - start for start, stop in spans) * len(places) > MOST_CELLS_COPIED:
            self._session.failed.emit(
                f"The clipboard takes up to {MOST_CELLS_COPIED:,} cells. Export the rows instead."
            )
        elif places:
            rows = Selection(tuple(spans), self.rows.order).rows()
            columns, header = [self.rows.columns[place] for place in places], len(places) > 1 and len(rows) > 1

            def done(clip: Clip) -> None:
                copy(self._session, clip, counted(len(rows)))

            if len(rows) * len(places) <= SMALL_TABLE:
                done(rows_clip(columns, rows, header))
            else:
                self._session.jobs.run("copying", lambda: rows_clip(columns, rows, header), done, "Copying")

    def _offer_menu(self, point: QPoint) -> None:
        index = self.indexAt(point) if self.indexAt(point).isValid() else self.currentIndex()
        if not index.isValid():
            return
        if self.first_column.isVisible() and point.x() < self.first_column.width():
            index = index.siblingAtColumn(0)
        menu, place = passing_menu(self), index.column()
        menu.addActions(self.actions())
        for text, order in (("ascending", Qt.SortOrder.AscendingOrder), ("descending", Qt.SortOrder.DescendingOrder)):
            menu.addAction(f"Sort {text}", partial(self.horizontalHeader().setSortIndicator, place, order))
        if isinstance(column := self.rows.columns[place], Column) and not isinstance(column, Computed):
            value = self.rows.text(index.row(), place).strip() or MISSING
            text = literal(
                f"Use only rows where {quoted(shortened(column.name, 30))} is {quoted(shortened(value, 30))}"
            )
            menu.addAction(
                text, lambda: self._session.edit(lambda one: edits.with_filter(one, column.name, value, alone=True))
            )
        menu.popup(self.viewport().mapToGlobal(point))
