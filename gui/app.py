"""Starts Qt, and keeps the app alive through an unexpected error."""

import gc
import importlib
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMessageBox

from core import VERSION
from gui import theme
from gui.dialogs.basic import tell
from gui.widgets import configured, settings
from gui.window import MainWindow

UNEXPECTED = "Something went wrong inside Sugarcube. Your files are untouched, and you can go on working."


def report_unexpected(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    details = f"Sugarcube {VERSION}\n{''.join(traceback.format_exception(kind, error, trace))}"
    # A fault in painting would otherwise open a dialog on every frame.
    if not any(box.isVisible() and box.text() == UNEXPECTED for box in window.findChildren(QMessageBox)):
        tell(
            window,
            UNEXPECTED,
            ("Copy the details", lambda: QGuiApplication.clipboard().setText(details)),
            details=details,
        )


def start_application() -> QApplication:
    # Qt calls into Python hundreds of times a frame, and each call may wait this long for a background thread.
    sys.setswitchinterval(0.0002)
    application = configured(QApplication(sys.argv[:1]), applicationName="Sugarcube", applicationVersion=VERSION)
    application.setDesktopFileName("sugarcube")
    application.setStyle("Fusion")
    if (name := str(settings().value("theme", "System"))) != "System":
        theme.use_theme(name)
    return application


def warm_up(window: MainWindow) -> None:
    """Done once the window is up."""
    # Loaded while the user takes in the window, so that it does not hold up the first chart.
    importlib.import_module("gui.panes.plot")
    # The first file brings in pandas. Searching its objects for garbage would later stop the window for 0.1 s.
    window.session.opened.connect(gc.freeze, Qt.ConnectionType.SingleShotConnection)


def _stop(window: MainWindow, number: int) -> None:
    window.wind_down()
    settings().sync()
    os._exit(128 + number)


def run_window(path: Path | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print("sugarcube: there is no screen to open a window on. Try 'sugarcube evaluate FILE'.", file=sys.stderr)
        return 2
    application = start_application()
    window = MainWindow()
    sys.excepthook = lambda *fault: report_unexpected(window, *fault)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda number, frame: _stop(window, number))
    window.show()
    application.processEvents()
    warm_up(window)
    if path:
        window.open_file(path)
    status = application.exec()
    if threading.active_count() > 1:
        # Cancelled work is still inside numpy or Arrow, and can't survive Python's own shutdown.
        settings().sync()
        os._exit(status)
    return status
