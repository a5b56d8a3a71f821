"""Paints a cell with one call into Python, where Qt's own delegate makes seven."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from gui import theme
from gui.panes.rows_model import Index, RowsModel

PADDING = 4
SELECTED, FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
TEXT, SELECTED_TEXT = QPalette.ColorRole.Text, QPalette.ColorRole.HighlightedText
ONE_LINE = int(Qt.AlignmentFlag.AlignVCenter) | Qt.TextFlag.TextSingleLine
ELIDE = Qt.TextElideMode.ElideRight


class RowsDelegate(QStyledItemDelegate):
    def __init__(self, model: RowsModel) -> None:
        super().__init__(model)
        self._model = model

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
        room = rect.adjusted(PADDING, 0, -1, 0)
        painter.drawText(
            room, ONE_LINE, option.fontMetrics.elidedText(self._model.text(row, place), ELIDE, room.width())
        )
