"""Small widgets and helpers. Qt guesses whether a string is HTML, so users' text only goes through these."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSettings, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from core.charts.inks import MUTED
from core.wording import capitalised, without_flags
from gui import theme

STRETCH = None
Target = TypeVar("Target")


def configured(target: Target, **properties: object) -> Target:
    """Sets Qt properties by name. Constructors take them too, but their type stubs leave out inherited ones."""
    for name, value in properties.items():
        getattr(target, f"set{capitalised(name)}")(value)
    return target


def settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Sugarcube", "Sugarcube")


def tip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For buttons and menus, where & marks a shortcut."""
    return text.replace("&", "&&")


def explain_refusal(box: QWidget, error: Exception) -> None:
    """Under the box whose text could not be taken."""
    QToolTip.showText(box.mapToGlobal(box.rect().bottomLeft()), tip(without_flags(str(error))), box)


def passing_menu(parent: QWidget) -> QMenu:
    """One that is made for a single showing."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


class Label(QLabel):
    def __init__(
        self, text: str = "", scale: float = 1, bold: bool = False, muted: bool = False, wrap: bool = False
    ) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        if scale != 1 or bold:
            self.setFont(theme.font(scale, bold))
        if wrap:
            self.setMinimumWidth(60)
        self._muted = muted
        self._tint()

    def say(self, text: str) -> None:
        """With nothing to say, it takes no room."""
        self.setText(text)
        self.setVisible(bool(text))

    def _tint(self) -> None:
        if self._muted and self.palette().color(QPalette.ColorRole.WindowText) != theme.colour(MUTED):
            palette = QPalette()
            for role in (QPalette.ColorRole.WindowText, QPalette.ColorRole.Text):
                palette.setColor(role, theme.colour(MUTED))
            self.setPalette(palette)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._tint()


class Caption(QWidget):
    """Text in a fixed number of lines. It can change on every frame without disturbing the layout."""

    def __init__(self, lines: int = 1, scale: float = 1, bold: bool = False, muted: bool = True) -> None:
        super().__init__()
        self._text, self._lines, self._muted = "", lines, muted
        self.setFont(theme.font(scale, bold))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().lineSpacing() * self._lines + 1)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tip(self._text) if self._shown() != self._text else "")
        return super().event(event)

    def _shown(self) -> str:
        room = self.width() if self._lines == 1 else (self.width() - 40) * self._lines
        return self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._muted:
                painter.setPen(theme.colour(MUTED))
            painter.drawText(
                self.rect(),
                Qt.TextFlag.TextWordWrap if self._lines > 1 else Qt.AlignmentFlag.AlignVCenter,
                self._shown(),
            )


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_stray = event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus()
        if is_stray:
            event.ignore()
        return is_stray


def pass_wheel_on(box: QWidget) -> None:
    """Until the box has the focus. Scrolling a page must not change what passes under the pointer."""
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.installEventFilter(_WheelGuard(box))


class Picker(QComboBox):
    """A combo box of values. `picked` is called only when the user picks."""

    def __init__(self, name: str, picked: Callable[[Any], object] | None = None, letters: int = 10) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=name.replace("-", " "), maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        pass_wheel_on(self)
        self._options: list[tuple[str, Any]] = []
        if picked:
            self.activated.connect(lambda _: picked(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[str, Any]], value: Any = None) -> None:
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([text for text, _ in options])
        self.choose(value)

    def offer_names(self, names: Iterable[str], value: Any = None, first: Iterable[tuple[str, Any]] = ()) -> None:
        self.offer([*first, *((name, name) for name in names)], value)

    def choose(self, value: Any) -> None:
        values = [own for _, own in self._options]
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def showPopup(self) -> None:
        widest = max((self.fontMetrics().horizontalAdvance(text) for text, _ in self._options[:200]), default=0)
        self.view().setMinimumWidth(min(widest + 48, 700))
        super().showPopup()


class _ShortcutPasser(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        editor = self.parent()
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        assert isinstance(event, QKeyEvent) and isinstance(editor, QLineEdit)
        if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
            return not editor.isModified()
        return Qt.KeyboardModifier.ControlModifier in event.modifiers() and event.key() in (Qt.Key.Key_E, Qt.Key.Key_K)


def pass_shortcuts_on(box: QWidget, editor: QLineEdit) -> None:
    """A text box takes Undo and Redo for itself. Once its text has been entered, they are the window's.

    On Linux it also takes Ctrl+E and Ctrl+K, to move and delete as Emacs does.
    """
    box.installEventFilter(_ShortcutPasser(editor))
    editor.editingFinished.connect(lambda: editor.setModified(False))


class Button(QPushButton):
    def __init__(self, text: str, clicked: Callable[[], object] | None = None, name: str = "", hint: str = "") -> None:
        super().__init__(text)
        configured(self, objectName=name, toolTip=tip(hint), autoDefault=False)
        if clicked:
            self.clicked.connect(lambda: clicked())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


Part = QWidget | QLayout | str | tuple[QWidget | QLayout, int] | None


def _filled(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (Label(part) if isinstance(part, str) else part, 0)
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """A string becomes a label, and a pair gives a part with its stretch."""
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def emptied(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def scrolling(content: QWidget, sideways: bool = False) -> QScrollArea:
    area = configured(
        QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus
    )
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def show_tabs(tabs: QTabWidget, shown: Iterable[bool]) -> None:
    """Told to show a tab that is shown, Qt forgets that the others need laying out again, and they get no room."""
    for place, is_shown in enumerate(shown):
        if tabs.isTabVisible(place) != is_shown:
            tabs.setTabVisible(place, is_shown)


def splitter(name: str, *parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Shares its room in these proportions, until the user drags it. That is then remembered."""
    split = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal, childrenCollapsible=False)
    for widget, _ in parts:
        split.addWidget(widget)
    shares = [share * 100 for _, share in parts]
    kept = str(settings().value(f"layout/{name}", "")).split()
    usable = len(kept) == len(parts) and all(size.isdecimal() and len(size) < 6 for size in kept)
    split.setSizes([int(size) * 10 or share for size, share in zip(kept, shares, strict=True)] if usable else shares)
    split.splitterMoved.connect(lambda: settings().setValue(f"layout/{name}", " ".join(map(str, split.sizes()))))
    return split
