"""Notices when the open file changes on disk."""

from PySide6.QtCore import QObject, QTimer

from core.reading.table import Fingerprint
from gui.session import Session

INTERVAL_MS = 1_500


class DiskWatch(QObject):
    """Polls, because editors replace a file when they save it, and a watcher then loses sight of it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        timer = QTimer(self, interval=INTERVAL_MS)
        timer.timeout.connect(self.check)
        timer.start()

    def check(self) -> None:
        state = self._session.state
        if state is None or self._session.jobs.awaited or self._session.jobs.is_running(self):
            return
        files = [(table.path, table.fingerprint) for table in state.source.inputs]

        def look() -> str:
            for path, fingerprint in files:
                try:
                    if Fingerprint.of(path) != fingerprint:
                        return f"{path.name} has changed on disk. Reloading keeps your choices."
                except OSError:
                    return f"{path.name} is no longer on disk. Its rows are still here, and can be exported."
            return ""

        def report(notice: str) -> None:
            if self._session.state and self._session.state.source is state.source:
                self._session.note_disk(notice)

        self._session.jobs.run(self, look, report)
