"""How wide the row table's columns are, and which of them are in view at first."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QTableView

from core.reading.column import Column
from core.results.presenting import LEFT_OUT_BECAUSE
from core.results.rows.columns import Added, shown_cells
from gui import theme

COLUMNS_MEASURED = 30
WIDEST_COLUMN = 290


def size_columns(table: QTableView, columns: Sequence[Column | Added], first: int = 0) -> None:
    advance = QFontMetrics(theme.font(bold=True)).horizontalAdvance
    first_rows = np.arange(min(20, len(columns[0].cells)) if isinstance(columns[0], Column) else 0)
    for place, column in enumerate(columns):
        if place < first or COLUMNS_MEASURED <= place < len(columns) - COLUMNS_MEASURED:
            continue
        cells = column.labels[:50] or ("-0,000.000",) if isinstance(column, Added) else shown_cells(column, first_rows)
        widest = max(advance(column.name) + 22, *(advance(cell[:60]) + 10 for cell in cells))
        table.setColumnWidth(place, min(widest, WIDEST_COLUMN))


def restore_places(table: QTableView) -> None:
    header = table.horizontalHeader()
    for place in range(header.count()) if header.sectionsMoved() else ():
        header.moveSection(header.visualIndex(place), place)


def scroll_to_verdicts(table: QTableView, columns: Sequence[Column | Added], outcome: str | None, frozen: int) -> None:
    """In a wide file, the added columns would be out of sight. `frozen` is the width that never scrolls.

    A verdict makes no sense without the outcome, so that moves next to them rather than out of sight.
    """
    table.executeDelayedItemsLayout()
    table.updateGeometries()
    bar, header, last = table.horizontalScrollBar(), table.horizontalHeader(), len(columns) - 1
    needed = bar.maximum() if columns and isinstance(columns[last], Added) else 0
    if needed and columns[last].name == LEFT_OUT_BECAUSE:  # It is empty for the rows in use.
        needed -= header.sectionSize(last)
    if needed <= 0:
        bar.setValue(0)
        return
    own = [column.name for column in columns if isinstance(column, Column)]
    if outcome in own[1:] and header.sectionPosition(place := own.index(outcome)) - frozen < needed:
        header.moveSection(header.visualIndex(place), len(own) - 1)
    # A column that is cut on its left would show the ends of its numbers as if they were whole.
    starts = (header.sectionPosition(place) - frozen for place in range(len(columns)))
    start = min((start for start in starts if start >= needed), default=needed)
    header.resizeSection(last, header.sectionSize(last) + max(0, start - bar.maximum()))
    table.updateGeometries()
    bar.setValue(start)
