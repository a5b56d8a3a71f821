"""Gets ready for the first file once the window is up, in steps so short that the window stays live."""

import importlib
import threading
import time
from collections.abc import Iterable, Iterator
from itertools import chain

from PySide6.QtCore import QObject, QTimer

from core.progress import checkpoint

STEP_SECONDS = 0.005

_is_done = threading.Event()


def _loading_libraries() -> Iterator[object]:
    """pyqtgraph asks for every class of Qt. PySide makes each on first use, which is not safe beside a live window."""
    for name in ("QtCore", "QtGui", "QtWidgets", "QtSvg"):
        module = importlib.import_module(f"PySide6.{name}")
        yield from (getattr(module, part) for part in dir(module))
    # Intervals that follow the cutoff, and so are worked out on the window's thread, may need Student's t.
    for name in ("gui.panes.plot", "scipy.special"):
        (thread := threading.Thread(target=importlib.import_module, args=(name,), daemon=True)).start()
        while thread.is_alive():
            thread.join(STEP_SECONDS)
            yield thread


class WarmUp(QObject):
    """It is done once in a process."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps = _loading_libraries()
        self._timer = QTimer(self, singleShot=True, interval=2)
        self._timer.timeout.connect(self._carry_on)

    def add(self, steps: Iterable[object]) -> None:
        self._steps = chain(self._steps, steps)

    def start(self) -> None:
        if not _is_done.is_set():
            self._timer.start()

    def wait(self) -> None:
        """For background work, which would otherwise take turns with each step, and make it twice as long."""
        while not _is_done.wait(0.05):
            checkpoint()

    def _carry_on(self) -> None:
        until, has_more = time.perf_counter() + STEP_SECONDS, False
        try:
            has_more = any(time.perf_counter() > until for _ in self._steps)
        finally:  # A step that fails must not leave a file waiting.
            self._timer.start() if has_more else _is_done.set()
