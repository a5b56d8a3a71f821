"""Background work, with progress and cancel."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.problems import InputError
from core.progress import Cancelled, listening

Value = TypeVar("Value")


@dataclass(eq=False)
class Job:
    """A job with a `label` is one that the user waits for: it shows its progress, and can be cancelled."""

    channel: Hashable
    done: Callable[[Any], object]
    refused: Callable[[InputError], object] | None
    label: str
    share: float | None = None
    cancelled: bool = False

    def listen(self, share: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = self.share if share is None else share


class Jobs(QObject):
    """Runs one job for each channel. A new job cancels its channel's last one, whose result is then dropped."""

    changed = Signal()
    delivered = Signal()
    refused = Signal(str)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: dict[Hashable, Job] = {}
        self._threads: list[threading.Thread] = []
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._running)

    @property
    def awaited(self) -> list[Job]:
        return [job for job in self._running.values() if job.label]

    def is_running(self, channel: Hashable) -> bool:
        return channel in self._running

    def run(
        self,
        channel: Hashable,
        work: Callable[[], Value],
        done: Callable[[Value], object],
        label: str = "",
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """`work` runs on another thread and must not touch Qt. It has the words in use now.

        `done` and `refused` run on this one.
        """
        self.cancel(channel)
        job = self._running[channel] = Job(channel, done, refused, label)
        thread = threading.Thread(target=copy_context().run, args=(self._work, job, work), daemon=True)
        if label:
            self._start(job, thread)
            self.changed.emit()
        else:  # Work that nobody waits for would take turns with the painting of this frame, and hold it up.
            QTimer.singleShot(1, self, partial(self._start, job, thread))

    def _start(self, job: Job, thread: threading.Thread) -> None:
        if not job.cancelled:
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()

    def cancel(self, channel: Hashable) -> None:
        if job := self._running.pop(channel, None):
            job.cancelled = True
            if job.label:
                self.changed.emit()

    def cancel_awaited(self) -> None:
        for job in self.awaited:
            self.cancel(job.channel)

    def shut_down(self, patience: float = 0.5) -> None:
        """Gives cancelled work a moment to tidy up after itself."""
        for channel in list(self._running):
            self.cancel(channel)
        for thread in self._threads:
            thread.join(patience / len(self._threads))

    def _work(self, job: Job, work: Callable[[], object]) -> None:
        try:
            with listening(job.listen):
                result = work()
        except Cancelled:
            return
        except MemoryError:
            result = InputError("There is not enough free memory for this. Close other programs, or use fewer rows.")
        except InputError as error:
            result = error.with_traceback(None)
        except BaseException as error:  # A Rust library's panic is no `Exception`.
            result = RuntimeError("Background work failed.")
            result.__cause__ = error
        with suppress(RuntimeError):  # The window is gone.
            self._finished.emit([job, result])

    def _deliver(self, parcel: list[Any]) -> None:
        job: Job = parcel[0]
        result = parcel[1]
        if job not in self._running.values():
            return
        del self._running[job.channel]
        try:
            if isinstance(result, InputError):
                job.refused(result) if job.refused else self.refused.emit(str(result))
            elif isinstance(result, Exception):
                raise result
            else:
                job.done(result)
        finally:
            self.delivered.emit()
            if job.label:
                self.changed.emit()
