"""Colours and fonts, from the system palette."""

from importlib import resources

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from core.charts.inks import Ink

THEMES = {"System": Qt.ColorScheme.Unknown, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}
Role = QPalette.ColorRole


def is_dark() -> bool:
    return QApplication.palette().color(Role.Window).lightness() < 128


def colour(ink: Ink, opacity: float = 1) -> QColor:
    found = QColor(ink.on_dark if is_dark() else ink.on_light)
    found.setAlphaF(opacity)
    return found


def paper() -> QColor:
    return QApplication.palette().color(Role.Base)


def on_paper(ink: Ink, opacity: float) -> QColor:
    """The solid colour that a translucent ink makes."""
    over, under = colour(ink), paper()
    channels = ((over.red(), under.red()), (over.green(), under.green()), (over.blue(), under.blue()))
    return QColor(*(round(top * opacity + below * (1 - opacity)) for top, below in channels))


def font(scale: float = 1, bold: bool = False) -> QFont:
    found = QApplication.font()
    found.setPointSizeF(max(found.pointSizeF(), 6) * scale)
    found.setBold(bold)
    return found


def swatch(ink: Ink) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(ink))
        painter.drawRoundedRect(5, 5, 22, 22, 5, 5)
    return QIcon(pixmap)


def icon_path() -> str:
    return str(resources.files("resources") / "icon.svg")


def _dark_palette() -> QPalette:
    palette = QPalette(QColor("#33373d"), QColor("#292c31"))
    colours = {
        Role.Base: "#1e2024",
        Role.AlternateBase: "#25282d",
        Role.Highlight: "#2a7fb8",
        Role.PlaceholderText: "#a3aab3",
    }
    for role, name in (colours | {Role.Link: "#56b4e9", Role.Accent: "#2a7fb8"}).items():
        palette.setColor(role, QColor(name))
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#7c838c"))
    return palette


def use_theme(name: str) -> None:
    QApplication.setPalette(QPalette())
    QApplication.styleHints().setColorScheme(THEMES.get(name, Qt.ColorScheme.Unknown))
    # Some desktops ignore the request.
    if name == "Dark" and not is_dark():
        QApplication.setPalette(_dark_palette())
    elif name == "Light" and is_dark():
        QApplication.setPalette(QPalette(QColor("#efefef")))


def outline_fields() -> None:
    """Fusion edges fields, tick boxes and menus in a shade of their window colour, which must be light to show."""
    palette = QApplication.palette()
    if is_dark():
        palette.setColor(Role.Window, QColor("#a3aab3"))
    for kind in ("QAbstractSpinBox", "QLineEdit", "QComboBox", "QCheckBox", "QRadioButton", "QListWidget", "QMenu"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]
    if is_dark():  # A slider's handle has the colour of a button.
        palette.setColor(Role.Button, palette.color(Role.Window))
    QApplication.setPalette(palette, "QSlider")  # type: ignore[arg-type]


def repaint_styled(window: QWidget) -> None:
    """A widget with a style sheet keeps the colours that it was made with, until the sheet is set again."""
    for widget in window.findChildren(QWidget):
        if sheet := widget.styleSheet():
            widget.setStyleSheet("")
            widget.setPalette(QPalette())
            widget.setStyleSheet(sheet)
