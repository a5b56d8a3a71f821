"""Each file's choices, written down as they are made, beside the settings. No rows are."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from core.analysis.saved import SUFFIX, Saved, read_saved, saved_bytes
from core.problems import InputError
from gui.state import Moment
from gui.widgets import settings

# A drag makes a choice on every frame, so nothing is written until it has rested for this long.
DELAY_MS = 100
MOST_FILES = 500


def _folder() -> Path:
    return Path(settings().fileName()).parent / "remembered"


def _place_of(file: Path) -> Path:
    return _folder() / (hashlib.sha256(os.fsencode(os.path.realpath(file))).hexdigest() + SUFFIX)


class Remembering(QObject):
    """A disk that can't be written loses only this convenience, so no failure here is shown."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[Path, Moment] = {}
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.write)

    def note(self, moment: Moment) -> None:
        self._waiting[moment.saved.analysis.file] = moment
        self._timer.start()

    def write(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for file, moment in waiting.items():
            with suppress(OSError):
                self._write(_place_of(file), moment)

    def _write(self, place: Path, moment: Moment) -> None:
        if not moment.standing.has_work:
            place.unlink(missing_ok=True)
            return
        if not place.exists():
            place.parent.mkdir(0o700, parents=True, exist_ok=True)
            for old in sorted(place.parent.iterdir(), key=lambda one: one.stat().st_mtime)[: -MOST_FILES + 1]:
                old.unlink()
        draft = place.with_suffix(f".{os.getpid()}")
        draft.write_bytes(saved_bytes(moment.saved.analysis, moment.saved.checksums, place))
        draft.replace(place)

    def recall(self, file: Path) -> Saved | None:
        self.write()
        with suppress(InputError):
            if isinstance(saved := read_saved(_place_of(file), servers=None), Saved):
                return saved
        return None

    @property
    def is_empty(self) -> bool:
        return not (self._waiting or any(_folder().glob("*")))

    def forget_all(self) -> None:
        self._waiting.clear()
        shutil.rmtree(_folder(), ignore_errors=True)
