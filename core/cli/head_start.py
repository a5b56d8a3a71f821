"""Reads a command's large file while the rest of the code loads, which would leave the other cores idle."""

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from core.progress import Cancelled, checkpoint, listening
from core.reading.files import Reader, read_table
from core.reading.options import ReadOptions
from core.reading.table import Table

LARGE_BYTES = 16 << 20


class _HeadStart:
    """The flags can't be understood yet, so the file is read as if none of them said how."""

    def __init__(self, path: Path, pool: ThreadPoolExecutor) -> None:
        self.is_wanted = True
        self._path, self._share = path, 0.0
        self._under_way = Event()
        self._reading = [pool.submit(self._read)]
        self._reading[0].add_done_callback(lambda _: self._under_way.set())
        # Judging the file's first lines is Python's work, as loading code is, so the two would only take turns.
        self._under_way.wait()

    def _hear(self, share: float | None) -> None:
        if not self.is_wanted:
            raise Cancelled
        if share and self._share:
            self._under_way.set()
        self._share = share or self._share

    def _read(self) -> Table:
        with listening(self._hear):
            return read_table(self._path)

    def table(self, path: Path, options: ReadOptions) -> Table:
        if self._reading and (path, options) == (self._path, ReadOptions()):
            while wait(self._reading, timeout=0.1).not_done:
                checkpoint(self._share)
            return self._reading.pop().result()
        self.is_wanted = False
        self._reading.clear()
        return read_table(path, options)


@contextmanager
def head_start(arguments: Sequence[str]) -> Iterator[Reader | None]:
    """Gives what to read the file with, unless the arguments don't start with a large file to evaluate."""
    match arguments:
        case ["evaluate", name, *_] if os.path.isfile(name) and Path(name).stat().st_size >= LARGE_BYTES:  # noqa: PTH113
            # The threads that read come back to Python often, and may wait this long for the one that loads code.
            sys.setswitchinterval(0.0002)
            with ThreadPoolExecutor(1) as pool:
                started = _HeadStart(Path(name), pool)
                try:
                    yield started.table
                finally:
                    started.is_wanted = False
        case _:
            yield None
