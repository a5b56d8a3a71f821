"""Paints a cell with one call into Python, where Qt's own delegate makes seven."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from gui import theme
from gui.faults import survivable
from gui.panes.rows_model import Index, RowsModel

PADDING = 4
SELECTED, FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
TEXT, SELECTED_TEXT = QPalette.ColorRole.Text, QPalette.ColorRole.HighlightedText
ELIDE = Qt.TextElideMode.ElideRight


class RowsDelegate(QStyledItemDelegate):
    def __init__(self, model: RowsModel, metrics: QFontMetrics) -> None:
        super().__init__(model)
        self._model, self._metrics = model, metrics
        self._widest_letter, self._rise = metrics.horizontalAdvance("@"), metrics.ascent() - metrics.descent()

    @survivable
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, place, rect, state, palette = index.row(), index.column(), option.rect, option.state, option.palette
        selected = SELECTED in state
        if selected:
            painter.fillRect(rect, palette.highlight())
        elif ink := self._model.ink(row, place):
            painter.fillRect(rect, theme.colour(ink, 0.3))
        painter.setPen(palette.color(SELECTED_TEXT if selected else TEXT))
        if FOCUSED in state:
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        text, room = self._model.text(row, place), rect.width() - PADDING - 1
        if not (text.isascii() and text.isprintable() and len(text) * self._widest_letter < room):
            text = self._metrics.elidedText(" ".join(text.split()), ELIDE, room)
        painter.drawText(rect.left() + PADDING, rect.top() + (rect.height() + self._rise) // 2, text)
