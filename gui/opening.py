"""Every way in: the Open dialog, recent files, a pasted table, a saved analysis, a second file of outcomes."""

import os
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from core.analysis import edits
from core.analysis.analysis import Analysis
from core.analysis.saved import SUFFIX, Saved, is_saved_analysis, read_saved
from core.problems import InputError
from core.reading.files import SUFFIXES, read_table
from core.reading.options import ReadOptions
from core.reading.table import Table
from core.wording import listed
from gui.dialogs.basic import ask_for_folder, ask_to_open, tell
from gui.dialogs.import_options import ImportOptions
from gui.dialogs.join import JoinOutcomes
from gui.session import Session
from gui.widgets import settings

DATA_FILES = f"Tables ({' '.join(f'*.{suffix}' for suffix in SUFFIXES)})"
ANY_FILES = DATA_FILES.replace("Tables (", f"Tables and saved analyses (*{SUFFIX} ")
MOST_RECENT = 8


def recent_files() -> list[Path]:
    return [Path(name) for name in str(settings().value("recent", "")).splitlines()]


def dropped_path(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


class Opening(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._pasted: tempfile.TemporaryDirectory[str] | None = None
        self._asked_for: Path | None = None
        session.opened.connect(self._note_recent)
        session.open_failed.connect(self._tell_failure)

    def open(self, path: Path) -> None:
        self._asked_for = path = path.absolute()
        if not is_saved_analysis(path):
            self._session.open(Analysis(path))
            return
        try:
            self._open_saved(read_saved(path))
        except InputError as error:
            tell(self._window, str(error))

    def _open_saved(self, saved: Saved) -> None:
        def locate(field: str, lost: Path) -> None:
            is_folder = not lost.suffix
            title = f"Where is {lost.name}?"
            if (
                found := ask_for_folder(self._window, title)
                if is_folder
                else ask_to_open(self._window, title, DATA_FILES)
            ):
                self._open_saved(replace(saved, analysis=replace(saved.analysis, **{field: found})))  # type: ignore[arg-type]

        for field, path in zip(("file", "outcomes"), saved.analysis.inputs, strict=False):
            if not path.exists():
                text = f"{path.name} is no longer where this analysis expects it."
                tell(self._window, text, ("Find it…", partial(locate, field, path)))
                return
        self._session.open(saved.analysis, saved)

    def ask(self) -> None:
        if path := ask_to_open(self._window, "Open", ANY_FILES):
            self.open(path)

    def ask_for_parquet_folder(self) -> None:
        if path := ask_for_folder(self._window, "Open a folder of Parquet files"):
            self.open(path)

    def apply_to_another(self) -> None:
        study = self._session.study
        if study and (path := ask_to_open(self._window, "Apply this analysis to another file", DATA_FILES)):
            self._asked_for = path
            self._session.open(replace(study.pinned(), file=path))

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if data and (path := dropped_path(data)):
            self.open(path)
        elif not data or "\n" not in data.text().strip():
            tell(
                self._window, "The clipboard holds no table. Copy some rows, with their column names, and paste again."
            )
        else:
            try:
                self._pasted = self._pasted or tempfile.TemporaryDirectory(
                    prefix="sugarcube-", ignore_cleanup_errors=True
                )
                path = Path(tempfile.mkdtemp(dir=self._pasted.name), "Pasted table.txt")
                path.write_text(data.text(), encoding="utf-8", errors="replace", newline="")
            except OSError as error:
                tell(self._window, f"The pasted table can't be kept: {error.strerror}.")
                return
            self._session.open(Analysis(path))

    def is_pasted(self, path: Path) -> bool:
        return bool(self._pasted and path.is_relative_to(self._pasted.name))

    def tidy_up(self) -> None:
        if self._pasted:
            self._pasted.cleanup()

    def import_options(self, analysis: Analysis | None = None) -> None:
        """For the open file, or for one that failed to open."""
        state = self._session.state
        if not (analysis := analysis or (state.analysis if state else None)):
            return
        chosen = analysis

        def reopen(options: ReadOptions) -> None:
            # Other settings can give other columns, so only a new decimal mark keeps the other choices.
            keeps_columns = replace(options, decimal=None) == replace(chosen.reading, decimal=None)
            self._session.open(replace(chosen, reading=options) if keeps_columns else Analysis(chosen.file, options))

        ImportOptions(self._window, self._session.jobs, chosen.file, chosen.reading, reopen).open()

    def add_outcomes(self) -> None:
        state = self._session.state
        if not (state and (path := ask_to_open(self._window, "Open the file of outcomes", DATA_FILES))):
            return

        def join(key: str, actual: str) -> None:
            self._session.edit(lambda analysis: edits.with_outcome(replace(analysis, outcomes=path, key=key), actual))

        def offer(outcomes: Table) -> None:
            if keys := [name for name in outcomes.names if state.source.file.find(name)]:
                JoinOutcomes(self._window, keys, outcomes, join).open()
            else:
                tell(
                    self._window,
                    f"The two files share no column to match rows on. {path.name} has {listed(outcomes.names)}.",
                )

        self._session.jobs.run("joining", lambda: read_table(path, preview=True), offer, f"Opening {path.name}")

    def _note_recent(self) -> None:
        state, asked, self._asked_for = self._session.state, self._asked_for, None
        if state and asked and (asked == state.analysis.file or is_saved_analysis(asked)):
            recent = [asked, *(other for other in recent_files() if other != asked)][:MOST_RECENT]
            settings().setValue("recent", "\n".join(map(str, recent)))

    def _tell_failure(self, text: str, analysis: Analysis) -> None:
        self._asked_for = None
        readable = os.path.isfile(analysis.file)  # noqa: PTH113 (it never raises)
        tell(self._window, text, ("Import options…", lambda: self.import_options(analysis)) if readable else None)
