"""What can be done with a chart, as actions. They are in its menu, and some get a button while it is pointed at."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QActionGroup, QIcon, QKeySequence, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from core.analysis import choices
from core.analysis.analysis import Axes
from core.analysis.choice import Choice
from core.charts.inks import BLUE, GREEN, MUTED, RED
from core.charts.scatter import colourable
from core.charts.zoom import Zoom
from core.wording import shortened
from gui import theme
from gui.widgets import configured, holding, literal, passing_menu, row

if TYPE_CHECKING:
    from gui.panes.chart_pane import ChartPane

STEP = 0.25
AXES = {"Log axes where needed": None, "Log axes": Axes.LOG, "Linear axes": Axes.LINEAR}
MOVES = {"Left": (-STEP, 0), "Right": (STEP, 0), "Up": (0, STEP), "Down": (0, -STEP)}


class Tool(Enum):
    """What a drag does."""

    SELECT = auto()
    ZOOM = auto()
    MOVE = auto()


# Move comes and goes with the zoom, and at the far end it shifts no other button.
_HINTS = {
    Tool.MOVE: "Move: drag the chart. Or hold Ctrl and drag.",
    Tool.SELECT: "Select: drag over the chart to see its rows in the table. Or hold Shift and drag.",
    Tool.ZOOM: "Zoom: drag a box, or click. Or hold Ctrl and scroll.",
}
# Each icon's straight pieces, on a grid of 16. They are drawn four times, with a quarter turn between.
_QUARTERS = {
    "select": [(2, 2, 4, 2), (2, 2, 2, 4), (7, 2, 9, 2)],
    "move": [(8, 8, 8, 1), (8, 1, 6, 3), (8, 1, 10, 3)],
    "fill": [(2, 2, 6, 2), (2, 2, 2, 6), (2, 2, 6, 6)],
}


def _icon(name: str) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(3, 3)
        painter.setPen(QPen(theme.colour(MUTED), 1.4, c=Qt.PenCapStyle.RoundCap))
        for _ in range(4):
            for piece in _QUARTERS.get(name, ()):
                painter.drawLine(QLineF(*piece))
            painter.translate(16, 0)
            painter.rotate(90)
        if name == "zoom":
            painter.drawEllipse(QRectF(2, 2, 10, 10))
            painter.drawLines([QLineF(10.5, 10.5, 14, 14), QLineF(5, 7, 9, 7), QLineF(7, 5, 7, 9)])
        if name == "axes":
            (font := theme.font()).setPixelSize(10)
            painter.setFont(font)
            painter.drawText(QRectF(-1, 0, 18, 15), Qt.AlignmentFlag.AlignCenter, "log")
        for ink, x, y in ((BLUE, 4, 11.5), (RED, 8, 4.5), (GREEN, 12, 11.5)) if name == "colours" else ():
            painter.setPen(QPen(theme.colour(ink), 6, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoint(QPointF(x, y))
    return QIcon(pixmap)


class ChartTools(QWidget):
    """The buttons stay out of sight until they are wanted, so that the first screen stays plain."""

    def __init__(self, pane: "ChartPane") -> None:
        super().__init__()
        self._pane, self._session = pane, pane.session
        self.tool: Tool | None = None
        self._act("Zoom in", ("+", "="), lambda: pane.zoom_by(2, pane.plot.centre_of_interest))
        self._act("Zoom out", ("-",), lambda: pane.zoom_by(0.5))
        self._reset = self._act("Reset the zoom", ("0", "Home"), self.reset)
        self._list = self._act("Show the rows in view", ("Return", "Enter"), pane.show_rows_in_view)
        self._act("Back to the tabs" if pane.fills_window else "Fill the window", ("F",), pane.toggle_filling)
        self._listed = list(pane.actions())
        for key, (right, up) in MOVES.items():
            self._act(key, (key,), partial(pane.move_by, right, up))

        self._tools = {
            tool: self._button(tool.name.lower(), hint, partial(self._pick, tool)) for tool, hint in _HINTS.items()
        }
        for button in self._tools.values():
            button.setCheckable(True)
        self._colours = self._button(
            "colours", "Colour by a column", lambda: self._pop(self._colours, self._add_colours)
        )
        self._axes = self._button("axes", "Log or linear axes", lambda: self._pop(self._axes, self._add_axes))
        self._filling = self._button("fill", "Fill the window (F)", pane.toggle_filling)
        out = configured(QToolButton(), objectName="zoom-out", text="Zoom out", toolTip="One step (−)")
        out.clicked.connect(lambda: pane.zoom_by(0.5))
        whole = configured(QToolButton(), objectName="reset-zoom", text="Reset zoom", toolTip="See the whole chart (0)")
        whole.clicked.connect(self.reset)
        self.ways_back = holding(row(out, whole, spacing=2))
        self.ways_back.setParent(pane)
        back = configured(QToolButton(), objectName="leave-filled", text="Back to the tabs", toolTip="Or press Esc")
        back.clicked.connect(pane.toggle_filling)
        self._buttons = [*self._tools.values(), self._colours, self._axes, self._filling]
        self.setLayout(row(*self._buttons, back, spacing=1))
        back.setVisible(pane.fills_window)
        self.update_buttons()

    def _act(self, text: str, keys: tuple[str, ...], do: Callable[[], object]) -> QAction:
        action = self._pane.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: do() if self._pane.chart else None)
        return action

    def _button(self, name: str, hint: str, clicked: Callable[[], object]) -> QToolButton:
        button = configured(QToolButton(), objectName=f"tool-{name}", toolTip=hint, accessibleName=hint, autoRaise=True)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setFixedSize(22, 20)
        button.clicked.connect(lambda: clicked())
        return button

    def _pick(self, tool: Tool | None) -> None:
        self.tool = None if tool is self.tool else tool
        self.update_buttons()

    def put_down(self) -> None:
        self._pick(None)

    def reset(self) -> None:
        self.put_down()
        self._pane.plot.show_part(Zoom())

    def update_buttons(self) -> None:
        pane, chart = self._pane, self._pane.chart
        is_zoomed = bool(chart and pane.plot.zoom != Zoom())
        wanted = bool(chart and (pane.underMouse() or pane.hasFocus() or pane.fills_window or self.tool))
        is_linked, looks = (
            bool(chart and chart.link),
            (chart.takes_colour, chart.takes_log) if chart else (False, False),
        )
        uses = (is_zoomed or self.tool is Tool.MOVE, is_linked, True, *looks, not pane.fills_window)
        for button, has_use in zip(self._buttons, uses, strict=True):
            if wanted and button.icon().isNull():
                button.setIcon(_icon(button.objectName().removeprefix("tool-")))
            button.setVisible(wanted and has_use)
        for tool, button in self._tools.items():
            button.setChecked(tool is self.tool)
        self.ways_back.setVisible(is_zoomed)
        self._reset.setEnabled(is_zoomed)
        self._list.setEnabled(is_linked)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addActions(self._listed)
        menu.addSeparator()
        if (chart := self._pane.chart) and chart.takes_colour:
            self._add_colours(menu.addMenu("Colour by"))
        if chart and chart.takes_log:
            self._add_axes(menu)

    def _offer(self, menu: QMenu, choice: Choice, options: Iterable[tuple[str, object]]) -> None:
        group, study = QActionGroup(menu), self._session.study
        for text, value in options:
            action = group.addAction(menu.addAction(literal(text), partial(self._session.edit, choice.to(value))))
            configured(action, checkable=True, checked=bool(study and value == choice.value(study.analysis)))

    def _add_colours(self, menu: QMenu) -> None:
        names = colourable(study) if (study := self._session.study) else ()
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self._offer(menu, choices.COLOUR_BY, [("(nothing)", None), *((shortened(name), name) for name in names)])

    def _add_axes(self, menu: QMenu) -> None:
        self._offer(menu, choices.AXES, AXES.items())

    def _pop(self, button: QToolButton, fill: Callable[[QMenu], None]) -> None:
        menu = passing_menu(self)
        fill(menu)
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            for button in self._buttons:
                button.setIcon(QIcon())
            self.update_buttons()
