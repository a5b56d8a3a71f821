"""A chart's legend. It wraps between entries, and never within one."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.charts.inks import HIGHLIGHT, TEXT, Ink
from core.charts.layers import Dots, Layer, Line, Part, Strokes, legend_of
from gui import theme
from gui.faults import survivable
from gui.widgets import tip

MARK, GAP = 18, 12
SMALLEST_SCALE = 0.75
MOST_LINES = 8


@dataclass(frozen=True)
class Entry:
    label: str
    ink: Ink
    shape: str


def _shape_of(layer: Layer) -> str:
    if isinstance(layer, Dots):
        return "dot"
    if not isinstance(layer, Line | Strokes) or layer.width > 5:
        return "box"
    if Part.INTERVAL in layer.part and Part.CUTOFF in layer.part:
        return "cross"
    return "dashes" if layer.dashed else "line"


def _paint_mark(painter: QPainter, entry: Entry, centre: QPointF) -> None:
    colour = theme.colour(entry.ink)
    painter.setBrush(colour)
    painter.setPen(theme.colour(TEXT) if entry.ink is HIGHLIGHT else Qt.PenStyle.NoPen)
    if entry.shape == "dot":
        painter.drawEllipse(centre, 4, 4)
    elif entry.shape == "box":
        painter.drawRect(QRectF(centre.x() - 4.5, centre.y() - 4.5, 9, 9))
    elif entry.shape != "none":
        pen = QPen(colour, 1.4 if entry.shape == "cross" else 2, c=Qt.PenCapStyle.FlatCap)
        if entry.shape == "dashes":
            pen.setDashPattern([2.5, 1.5])
        painter.setPen(pen)
        painter.drawLine(QLineF(centre - QPointF(6.5, 0), centre + QPointF(6.5, 0)))
        if entry.shape == "cross":
            painter.drawLine(QLineF(centre - QPointF(0, 6), centre + QPointF(0, 6)))


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: tuple[Entry, ...] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_layers(self, layers: Sequence[Layer]) -> None:
        entries = tuple(
            dict.fromkeys(Entry(" ".join(one.label.split()), one.ink, _shape_of(one)) for one in legend_of(*layers))
        )
        entries = tuple(sorted(entries, key=lambda entry: entry.shape == "cross"))  # After the marker that it is of.
        if entries != self.entries:
            height, self.entries = self.heightForWidth(self.width()), entries
            self.setToolTip(tip("\n".join(entry.label for entry in entries)))
            if height != self.heightForWidth(self.width()):
                self.updateGeometry()
            self.update()

    def lines(self, width: int) -> list[list[tuple[Entry, int]]]:
        """The entries of each line, with their widths."""
        lines: list[list[tuple[Entry, int]]] = []
        for entry in self.entries:
            own = min(MARK + self.fontMetrics().horizontalAdvance(entry.label), width)
            if not lines or sum(taken + GAP for _, taken in lines[-1]) + own > width:
                lines.append([])
            lines[-1].append((entry, own))
        if len(lines) > MOST_LINES:  # It would leave no room for the chart.
            rest = Entry(f"and {sum(map(len, lines[MOST_LINES - 1 :]))} more", TEXT, "none")
            lines[MOST_LINES - 1 :] = [[(rest, MARK + self.fontMetrics().horizontalAdvance(rest.label))]]
        return lines

    def heightForWidth(self, width: int) -> int:
        return max(1, len(self.lines(width))) * (self.fontMetrics().height() + 1)

    def sizeHint(self) -> QSize:
        return QSize(60, self.heightForWidth(self.width()))

    @survivable
    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, line in enumerate(self.lines(self.width())):
                top = number * (metrics.height() + 1)
                left = (self.width() + GAP - sum(width + GAP for _, width in line)) // 2
                for entry, width in line:
                    _paint_mark(painter, entry, QPointF(left + 7, top + metrics.height() / 2 + 0.5))
                    # An entry that is wider than the pane gets smaller letters before it loses any.
                    text, fit = entry.label, (width - MARK) / max(metrics.horizontalAdvance(entry.label), 1)
                    painter.setFont(font := self.font() if fit >= 1 else theme.font(max(0.94 * fit, SMALLEST_SCALE)))
                    if fit < 1:
                        text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideMiddle, width - MARK)
                    painter.setPen(theme.colour(TEXT))
                    painter.drawText(left + MARK, top + metrics.ascent(), text)
                    left += width + GAP
