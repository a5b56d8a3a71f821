"""Starts Qt, and keeps the app alive through an unexpected error."""

import gc
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QGuiApplication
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


class Application(QApplication):
    """Takes the files that macOS hands over from the Dock or the Finder, which come one event at a time."""

    files_arrived = Signal(list)

    def __init__(self) -> None:
        self._waiting: list[Path] = []
        super().__init__(sys.argv[:1])

    def open_soon(self, path: Path) -> None:
        """Files that come together are opened together. Any that come before the window wait for the event loop."""
        if not self._waiting:
            QTimer.singleShot(0, self, self._hand_over)
        self._waiting.append(path.absolute())

    def _hand_over(self) -> None:
        # macOS also announces the file that was named at launch.
        paths, self._waiting = list(dict.fromkeys(self._waiting)), []
        self.files_arrived.emit(paths)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.open_soon(Path(event.file()))
            return True
        return super().event(event)


def start_application() -> Application:
    # Qt calls into Python hundreds of times a frame, and each call may wait this long for a background thread.
    sys.setswitchinterval(0.0002)
    application = configured(Application(), applicationName="Sugarcube", applicationVersion=VERSION)
    application.setDesktopFileName("sugarcube")
    application.setStyle("Fusion")
    if (name := str(settings().value("theme", "System"))) != "System":
        theme.use_theme(name)
    return application


def warm_up(window: MainWindow) -> None:
    """Done once the window is up."""
    window.session.warm_up.start()
    # Searching the libraries that have come in by then for garbage would later stop the window.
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
    if path:
        application.open_soon(path)
    window = MainWindow()
    sys.excepthook = lambda *fault: report_unexpected(window, *fault)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda number, frame: _stop(window, number))
    application.files_arrived.connect(window.open_files, Qt.ConnectionType.QueuedConnection)
    window.show()
    application.processEvents()
    warm_up(window)
    status = application.exec()
    if threading.active_count() > 1:
        # Cancelled work is still inside numpy or Arrow, and can't survive Python's own shutdown.
        settings().sync()
        os._exit(status)
    return status
