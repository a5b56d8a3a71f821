"""A small table of text, which can change on every frame and can be copied."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from core.charts.inks import BLUE, FAINT, MUTED, TEXT
from core.export.clipboard import table_clip
from core.report.contents import table_of
from core.report.tables import TABLES
from core.results.in_full import setting
from core.results.sheet import Sheet
from gui import theme
from gui.clipboard import copy
from gui.faults import survivable
from gui.session import Session
from gui.widgets import configured, passing_menu, tip

PADDING = 7
WIDEST_COLUMN = 260
MOST_LINES = 3
# A column's place, its left edge and its width.
_Span = tuple[int, int, int]


class SheetView(QAbstractScrollArea):
    """Painted directly: a QTableView asks Python seven questions a cell, too slow for a moving cutoff.

    With `fitted`, it is as tall as its rows. With `pickable`, a click or Enter on a row emits `picked`.
    Its name is that of its entry in `core.report.tables`, by which it can be added to the report.
    """

    picked = Signal(int)

    def __init__(self, name: str, fitted: bool = False, pickable: bool = False) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=name.replace("-", " "), frameShape=QFrame.Shape.NoFrame)
        self.sheet = Sheet((), ())
        self._marked: tuple[int, ...] = ()
        self.enough_rows = 100
        self._fitted, self._pickable, self._current = fitted, pickable, 0
        self._widths: list[int] = []
        self.name_lines: list[list[str]] = []
        self._tops = [0]
        self._laid_out: tuple[list[str], int | None] = ([], None)
        self._line = self.fontMetrics().height() + 7
        self.viewport().setBackgroundRole(QPalette.ColorRole.Base)
        self.viewport().setAutoFillBackground(True)
        if pickable:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        if fitted:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().setSingleStep(20)

    def show_sheet(self, sheet: Sheet | None) -> None:
        """Columns only widen while the headers stay and there is room, so that figures don't jump about."""
        sheet = sheet or Sheet((), ())
        advance = self.fontMetrics().horizontalAdvance
        needed = [
            min(max(map(advance, sorted(cells, key=len)[-3:])) + 2 * PADDING + 2, WIDEST_COLUMN)
            for cells in zip(sheet.headers, *sheet.rows, strict=True)
        ]
        kept = list(map(max, self._widths, needed)) if sheet.headers == self.sheet.headers else needed
        before, layout = self.sheet, self._layout
        self.sheet, self._widths = sheet, kept if sum(kept) <= self.viewport().width() else needed
        self._current = max(0, min(self._current, len(sheet.rows) - 1))
        self.setAccessibleDescription(". ".join(", ".join(row) for row in (sheet.headers, *sheet.rows[:60])))
        self._update_ranges()
        self.viewport().update(self._changed_since(before) if layout == self._layout else self.viewport().rect())

    @property
    def marked(self) -> tuple[int, ...]:
        return self._marked

    @marked.setter
    def marked(self, rows: tuple[int, ...]) -> None:
        if rows != self._marked:
            self._marked = rows
            self.viewport().update()

    @property
    def _layout(self) -> object:
        return self.sheet.headers, self._widths, self._tops, self._current

    def _changed_since(self, before: Sheet) -> QRect:
        """The columns that differ. Most of a large table stays as it is while the cutoff moves."""
        edges = list(accumulate(self._column_widths(), initial=-self.horizontalScrollBar().value()))
        pairs = zip(zip(*before.rows, strict=True), zip(*self.sheet.rows, strict=True), strict=True)
        changed = [place for place, (old, new) in enumerate(pairs) if old != new]
        left, right = (edges[changed[0]], edges[changed[-1] + 1] + PADDING) if changed else (0, 0)
        return QRect(left, 0, right - left, self.viewport().height())

    def sizeHint(self) -> QSize:
        return QSize(200, self._line * 4)

    def _column_widths(self) -> list[int]:
        """Spare room is shared out. Where room is short, the first column gives some up, and its names wrap."""
        spare = self.viewport().width() - sum(self._widths)
        if spare < 0 and self._widths:
            return [max(self._widths[0] + spare, min(self._widths[0], 110)), *self._widths[1:]]
        return [width + min(spare // len(self._widths), 40) for width in self._widths]

    def _wrapped(self, name: str, width: int) -> list[str]:
        """Broken between words. Only a name that is too long even so gets cut."""
        metrics, lines = self.fontMetrics(), list[str]()
        for word in name.split(" "):
            if lines and (len(lines) == MOST_LINES or metrics.horizontalAdvance(f"{lines[-1]} {word}") < width):
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return [metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, width) for line in lines]

    def _is_squeezed(self, place: int, width: int) -> bool:
        return width < self._widths[place] or self._widths[place] == WIDEST_COLUMN

    def _lay_out_rows(self) -> None:
        names, width = [row[0] for row in self.sheet.rows], next(iter(self._column_widths()), 0)
        room = width - 2 * PADDING if names and self._is_squeezed(0, width) else None
        if (names, room) != self._laid_out:
            self._laid_out = names, room
            self.name_lines = [self._wrapped(name, room) if room else [name] for name in names]
            heights = (self._line + (len(lines) - 1) * self.fontMetrics().height() for lines in self.name_lines)
            self._tops = [0, *accumulate(heights)]

    def _update_ranges(self) -> None:
        self._lay_out_rows()
        overflow = max(0, sum(self._column_widths()) - self.viewport().width())
        self.horizontalScrollBar().setRange(0, overflow)
        self.horizontalScrollBar().setPageStep(self.viewport().width())
        if self._fitted:
            bar = self.horizontalScrollBar().sizeHint().height() if overflow else 0
            self.setFixedHeight(self._tops[-1] + self._line * bool(self.sheet.headers) + bar)
        last_page = min(self._first_to_show(len(self.sheet.rows) - 1), max(0, len(self.sheet.rows) - 1))
        self.verticalScrollBar().setRange(0, 0 if self._fitted else last_page)
        self.verticalScrollBar().setPageStep(max(1, len(self.sheet.rows) - last_page))

    def make_room_for(self, rows: int) -> None:
        """As tall as this many rows of one line. Any more are scrolled to."""
        self.setFixedHeight(self._line * (rows + 1))

    @property
    def stretches(self) -> bool:
        return self.minimumHeight() < self.maximumHeight()

    @property
    def left_blank(self) -> int:
        """The height under its last row, or under `enough_rows` of them. It is negative where they do not fit."""
        return self.viewport().height() - self._line - self._tops[min(len(self.sheet.rows), self.enough_rows)]

    def _first_to_show(self, row: int) -> int:
        """The earliest row that can be at the top with this one wholly in view."""
        return bisect_left(self._tops, self._tops[row + 1] + self._line - self.viewport().height())

    def row_rect(self, row: int) -> QRect:
        top = self._line + self._tops[row] - self._tops[self.verticalScrollBar().value()]
        return QRect(0, top, self.viewport().width(), self._tops[row + 1] - self._tops[row])

    def _row_at(self, y: float) -> int | None:
        row = bisect_right(self._tops, y - self._line + self._tops[self.verticalScrollBar().value()]) - 1
        return row if y >= self._line and row < len(self.sheet.rows) else None

    def _columns_in(self, box: QRect) -> list[_Span]:
        widths = self._column_widths()
        lefts = accumulate(widths, initial=-self.horizontalScrollBar().value())
        spans = zip(range(len(widths)), lefts, widths, strict=False)
        return [span for span in spans if span[1] <= box.right() and span[1] + span[2] + PADDING > box.left()]

    def _paint_row(
        self, painter: QPainter, box: QRect, columns: list[_Span], cells: Sequence[str], name: Sequence[str]
    ) -> None:
        metrics = self.fontMetrics()
        baseline, step = box.top() + metrics.ascent() + 3, metrics.height()
        painter.fillRect(0, box.bottom(), box.width(), 1, theme.colour(FAINT))
        for place, left, width in columns:
            cell = cells[place]
            if self._is_squeezed(place, width):
                cell = metrics.elidedText(cell, Qt.TextElideMode.ElideMiddle, width - 2 * PADDING)
            for line, text in enumerate(name if name and not place else (cell,)):
                painter.drawText(left + PADDING, baseline + line * step, text)

    @survivable
    def paintEvent(self, event: QPaintEvent) -> None:
        shown, columns = range(self.verticalScrollBar().value(), len(self.sheet.rows)), self._columns_in(event.rect())
        with QPainter(self.viewport()) as painter:
            for row in self.marked:
                if row in shown:
                    painter.fillRect(self.row_rect(row), theme.colour(BLUE, 0.18))
            if self.hasFocus() and self._current in shown:
                painter.setPen(theme.colour(BLUE))
                painter.drawRect(self.row_rect(self._current).adjusted(0, 0, -1, -2))
            if self.sheet.headers:
                painter.setPen(theme.colour(MUTED))
                self._paint_row(
                    painter, QRect(0, 0, self.viewport().width(), self._line), columns, self.sheet.headers, ()
                )
            painter.setPen(theme.colour(TEXT))
            for row in shown:
                if (box := self.row_rect(row)).top() > event.rect().bottom():
                    break
                if box.intersects(event.rect()):
                    self._paint_row(painter, box, columns, self.sheet.rows[row], self.name_lines[row])

    @survivable
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._update_ranges()

    def tip_of(self, row: int | None) -> str:
        if row is None:
            return " · ".join(self.sheet.headers)
        return "\n".join(filter(None, (self.sheet.rows[row][0], *self.sheet.tips[row : row + 1])))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = self._row_at(event.pos().y())
            QToolTip.showText(
                event.globalPos(),
                tip(self.tip_of(row)) if row is not None or event.pos().y() < self._line else "",
                self,
            )
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self._row_at(event.position().y())) is not None and event.button() == Qt.MouseButton.LeftButton:
            self._current = row
            self.viewport().update()
            if self._pickable:
                self.picked.emit(row)

    @property
    def _session(self) -> Session | None:
        """That of the window. A table in a dialog has none, as it is not about the study."""
        return self.window().findChild(Session)

    def _copy(self) -> None:
        session, kind = self._session, TABLES.get(self.objectName())
        study = session and session.study
        about = (kind.setting if kind else setting)(study) if study else ""
        copy(session, table_clip(table_of(self.sheet, about)), "the table")

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.sheet.rows:
            return
        menu = passing_menu(self)
        menu.addAction("Copy this table", self._copy)
        if (session := self._session) and (kind := TABLES.get(self.objectName())):
            menu.addAction("Add to the report…", lambda: session.request("add to report", kind))
        menu.popup(event.globalPos())

    @survivable
    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        if not self.sheet.rows:
            super().keyPressEvent(event)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif step:
            self._current, bar = max(0, min(self._current + step, len(self.sheet.rows) - 1)), self.verticalScrollBar()
            bar.setValue(min(max(bar.value(), self._first_to_show(self._current)), self._current))
            self.viewport().update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self._pickable:
                self.picked.emit(self._current)
            else:
                QToolTip.showText(
                    self.mapToGlobal(self.row_rect(self._current).bottomLeft()), tip(self.tip_of(self._current)), self
                )
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Copy)
        ):
            event.accept()
        elif event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.viewport().update()
        return super().event(event)
