"""Keeps the table's first column in view while the others scroll under it."""

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QStyle,
    QStyleOptionHeader,
    QStyleOptionViewItem,
    QTableView,
    QToolTip,
    QWidget,
)

from core.charts.inks import FAINT, MUTED
from gui import theme
from gui.faults import survivable
from gui.widgets import tip

Arrow = QStyleOptionHeader.SortIndicator


class FirstColumn(QWidget):
    """Painted over the table's left edge. A second table view would double the cost of listing ten million rows."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self._table, self._header = table, table.horizontalHeader()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()
        model = table.model()
        for signal in (
            table.horizontalScrollBar().valueChanged,
            table.verticalScrollBar().valueChanged,
            table.selectionModel().selectionChanged,
            self._header.sectionResized,
            self._header.sortIndicatorChanged,
            model.modelReset,
        ):
            signal.connect(self.follow)
        table.viewport().installEventFilter(self)

    @property
    def room(self) -> int:
        """A wide column gives way, so that most of the table still scrolls."""
        return min(self._table.columnWidth(0), self._table.viewport().width() // 3)

    def follow(self) -> None:
        view = self._table.viewport().geometry()
        self.setGeometry(view.left(), self._header.y(), self.room, self._header.height() + view.height())
        self.setVisible(self._table.horizontalScrollBar().value() > 0)
        self.raise_()
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self.follow()
        return False

    def _paint_heading(self, painter: QPainter) -> None:
        option = QStyleOptionHeader()
        option.initFrom(self._header)
        option.rect = QRect(0, 0, self.width(), self._header.height())
        name = str(self._table.model().headerData(0, Qt.Orientation.Horizontal))
        option.text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, self.width() - 8)
        option.textAlignment = self._header.defaultAlignment()
        if self._header.sortIndicatorSection() == 0:
            is_rising = self._header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            option.sortIndicator = Arrow.SortDown if is_rising else Arrow.SortUp
        self.style().drawControl(QStyle.ControlElement.CE_Header, option, painter, self._header)

    @survivable
    def paintEvent(self, event: QPaintEvent) -> None:
        table, model, top = self._table, self._table.model(), self._header.height()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), table.palette().base())
            for row in range(max(table.rowAt(0), 0), model.rowCount()):
                if (y := top + table.rowViewportPosition(row)) > self.height():
                    break
                option, index = QStyleOptionViewItem(), model.index(row, 0)
                option.palette, option.rect = table.palette(), QRect(0, y, self.width() - 1, table.rowHeight(row) - 1)
                if table.selectionModel().isSelected(index):
                    option.state |= QStyle.StateFlag.State_Selected
                painter.fillRect(option.rect, table.palette().alternateBase() if row % 2 else table.palette().base())
                table.itemDelegate().paint(painter, option, index)
                painter.fillRect(0, option.rect.bottom() + 1, self.width(), 1, theme.colour(FAINT))
            self._paint_heading(painter)
            painter.fillRect(self.width() - 1, 0, 1, self.height(), theme.colour(MUTED))

    def _row_at(self, y: float) -> int:
        return self._table.rowAt(round(y) - self._header.height()) if y > self._header.height() else -1

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The name sorts, and a cell selects its row as the row's number does."""
        if event.position().y() > self._header.height():
            self._pass_on(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            up, down = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
            order = self._header.sortIndicatorOrder() if self._header.sortIndicatorSection() == 0 else None
            self._header.setSortIndicator(-1 if order == down else 0, down if order == up else up)

    def _pass_on(self, event: QMouseEvent) -> None:
        numbers = self._table.verticalHeader().viewport()
        at = event.position()
        at.setX(2)
        at.setY(at.y() - self._header.height())
        buttons = event.button(), event.buttons(), event.modifiers()
        QApplication.sendEvent(numbers, QMouseEvent(event.type(), at, event.globalPosition(), *buttons))
        self._table.setFocus()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pass_on(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pass_on(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._table.customContextMenuRequested.emit(self._table.viewport().mapFromGlobal(event.globalPos()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            return QApplication.sendEvent(self._table.viewport(), event)
        if isinstance(event, QHelpEvent) and (row := self._row_at(event.pos().y())) >= 0:
            text = self._table.model().index(row, 0).data()
            QToolTip.showText(
                event.globalPos(),
                tip(text) if self.fontMetrics().horizontalAdvance(text) > self.width() - 6 else "",
                self,
            )
            return True
        return super().event(event)
