"""A second handle on the cutoff's slider, for the start of the review zone."""

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider

from core.charts.inks import REVIEW_INK
from gui import theme
from gui.faults import survivable
from gui.widgets import configured


def handle_of(slider: QSlider) -> QRect:
    option = QStyleOptionSlider()
    slider.initStyleOption(option)
    return slider.style().subControlRect(
        QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
    )


class ReviewHandle(QSlider):
    """A slider of its own, so that keys and screen readers reach it, which lies over the other without a track."""

    def __init__(self, under: QSlider) -> None:
        self._under = under
        super().__init__(Qt.Orientation.Horizontal, under)
        configured(self, objectName="review-slider", accessibleName="Start of the review zone")
        under.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._under.rect())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if handle_of(self).contains(event.position().toPoint()):
            super().mousePressEvent(event)
        else:
            self._under.setFocus()
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    @survivable
    def paintEvent(self, event: QPaintEvent) -> None:
        own, other = handle_of(self), handle_of(self._under)
        left, right = min(own.right(), other.right()), max(own.left(), other.left())
        with QPainter(self) as painter:
            painter.fillRect(left, own.center().y() - 2, max(right - left, 0), 6, theme.colour(REVIEW_INK, 0.75))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().text().color() if self.hasFocus() else theme.paper())
            painter.setBrush(theme.colour(REVIEW_INK))
            painter.drawEllipse(own.center(), 7, 7)
