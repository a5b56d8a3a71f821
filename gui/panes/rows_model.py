"""The rows for Qt. Only the cells in view are ever turned into text."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from core.arrays import Ints
from core.charts.inks import CELL_INKS, Ink
from core.reading.column import Column
from core.results.rows.columns import Added, shown_cells
from gui import theme
from gui.faults import survivable
from gui.widgets import tip

PAGE_ROWS = 16
MOST_PAGES = 400
LONGEST_CELL = 500

# Looking up a Qt enum takes longer than the rest of data().
DISPLAY, TOOLTIP, FONT = (int(getattr(Qt.ItemDataRole, f"{role}Role")) for role in ("Display", "ToolTip", "Font"))
HORIZONTAL = Qt.Orientation.Horizontal
_CELL_INKS = {cell.label: ink for cell, ink in CELL_INKS.items()}

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class RowsModel(QAbstractTableModel):
    """`order` lists the file's rows that are shown, or is None for all of them as they come."""

    def __init__(self) -> None:
        super().__init__()
        self.columns: list[Column | Added] = []
        self.order: Ints | None = None
        self._size = 0
        self._pages: dict[tuple[int, int], list[str]] = {}
        self._tinted = -1

    def show_columns(self, columns: list[Column | Added]) -> None:
        self.beginResetModel()
        self.columns, self.order, self._size, self._pages = columns, np.empty(0, np.int32), 0, {}
        self._find_tinted()
        self.endResetModel()

    def swap_columns(self, columns: list[Column | Added]) -> None:
        """As many columns as before, over the same rows."""
        self.columns, self._pages = columns, {}
        self._find_tinted()
        self.headerDataChanged.emit(HORIZONTAL, 0, len(columns) - 1)

    def _find_tinted(self) -> None:
        labels = [column.labels if isinstance(column, Added) else () for column in self.columns]
        self._tinted = labels.index(tuple(_CELL_INKS)) if tuple(_CELL_INKS) in labels else -1

    @property
    def is_whole(self) -> bool:
        """False between `swap_order` and `show_order`."""
        return self.order is None or len(self.order) == self._size

    def show_order(self, order: Ints | None, row_count: int) -> None:
        self.beginResetModel()
        self.order, self._size, self._pages = order, row_count if order is None else len(order), {}
        self.endResetModel()

    def swap_order(self, order: Ints) -> bool:
        """For the middle of a drag. The row count stays, as a new one makes Qt lay the table out several times.

        Says whether a row near the view changed. `show_order` must follow.
        """
        pages = {page for _, page in self._pages}
        earlier = [self._page_rows(page) for page in pages]
        self.order = order
        changed = not all(map(np.array_equal, earlier, map(self._page_rows, pages)))
        self._pages = {} if changed else self._pages
        return changed

    def follow(self, derived: list[Added], in_view: range) -> None:
        """Takes the derived columns at a new cutoff, and signals the rows in view whose verdict changed."""
        first = len(self.columns) - len(derived)
        places = range(first, len(self.columns))
        before = [[self.text(row, place) for place in places] for row in in_view]
        self.columns[first:] = derived
        self._pages = {key: page for key, page in self._pages.items() if key[0] < first}
        for row, texts in zip(in_view, before, strict=True):
            if texts != [self.text(row, place) for place in places]:
                self.dataChanged.emit(self.index(row, first), self.index(row, places[-1]), [DISPLAY])

    def _page_rows(self, page: int) -> Ints:
        start, stop = page * PAGE_ROWS, (page + 1) * PAGE_ROWS
        return np.arange(start, min(stop, self._size)) if self.order is None else self.order[start:stop]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._size

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def text(self, row: int, place: int) -> str:
        page, offset = divmod(row, PAGE_ROWS)
        if (place, page) not in self._pages:
            if len(self._pages) > MOST_PAGES:
                self._pages.clear()
            cells = shown_cells(self.columns[place], self._page_rows(page))
            self._pages[place, page] = [cell[:LONGEST_CELL] for cell in cells] + [""] * (PAGE_ROWS - len(cells))
        return self._pages[place, page][offset]

    def ink(self, row: int, place: int) -> Ink | None:
        return _CELL_INKS.get(self.text(row, place)) if place == self._tinted else None

    @survivable
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index.row(), index.column())
        if role == TOOLTIP and len(text := self.text(index.row(), index.column())) > 24:
            return tip(text)
        return None

    @survivable
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != HORIZONTAL:
            shown = role == DISPLAY and 0 <= section < (self._size if self.order is None else len(self.order))
            return str((section if self.order is None else self.order[section]) + 1) if shown else None
        if not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        if role == TOOLTIP:
            return tip(f"{column.name}\n{'Added by Sugarcube. ' * isinstance(column, Added)}Click to sort.")
        if role == FONT and isinstance(column, Added):
            return theme.font(bold=True)
        return column.name if role == DISPLAY else None
