"""A table of text whose rows the user can sort."""

from bisect import bisect_right
from itertools import accumulate

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from core.results.sheet import Sheet
from core.results.sorting import sorted_by
from gui.faults import survivable
from gui.panes.sheet_view import SheetView

HINT = "Click a heading to sort by it, or press ← and →. Space reverses the order."


class SortableSheetView(SheetView):
    """Only the rows in `sortable` move. Sorting by the first column gives the sheet's own order."""

    def __init__(self, name: str) -> None:
        super().__init__(name, pickable=True)
        self.sortable = range(0)
        self._unsorted = self.sheet
        self.unsort()

    def unsort(self) -> None:
        self._header: str | None = None
        self._descending = False

    @property
    def _column(self) -> int:
        headers = self._unsorted.headers
        return headers.index(self._header) if self._header in headers else 0

    def show_sheet(self, sheet: Sheet | None) -> None:
        self._unsorted = sheet or Sheet((), ())
        if sheet and self._header in sheet.headers:
            sheet = sorted_by(sheet, self._column, self._descending, self.sortable)
        super().show_sheet(sheet)

    def _sort(self, column: int) -> None:
        if 0 <= column < len(self._unsorted.headers):
            self._descending = column == self._column and not self._descending
            self._header = self._unsorted.headers[column]
            self.show_sheet(self._unsorted)

    def tip_of(self, row: int | None) -> str:
        return super().tip_of(row) + f"\n{HINT}" * (row is None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().y() < self._line and event.button() == Qt.MouseButton.LeftButton:
            x = event.position().x() + self.horizontalScrollBar().value()
            self._sort(bisect_right(list(accumulate(self._column_widths())), x))
        else:
            super().mousePressEvent(event)

    @survivable
    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1, Qt.Key.Key_Space.value: 0}
        if event.key() not in steps:
            super().keyPressEvent(event)
            return
        self._sort(self._column + steps[event.key()])
        self.horizontalScrollBar().setValue(sum(self._column_widths()[: self._column + 1]) - self.viewport().width())
