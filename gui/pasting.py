"""Pasted and typed tables, which have no file of their own until their analysis is saved."""

import tempfile
from dataclasses import replace
from pathlib import Path

from core.analysis.study import Study
from core.export.files import unused_name, write_bytes
from gui.state import Moment, State

NAME, TYPED_NAME = "Pasted table.txt", "Typed table.txt"


class Pasted:
    """They are kept until the window closes. `unsaved` has the latest work on each that has some."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self.unsaved: dict[Path, Moment] = {}

    def keep(self, text: str, name: str) -> Path:
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="sugarcube-", ignore_cleanup_errors=True)
        path = Path(tempfile.mkdtemp(dir=self._folder.name), name)
        path.write_text(text, encoding="utf-8", errors="replace", newline="")
        return path

    def __contains__(self, path: Path) -> bool:
        return bool(self._folder and path.is_relative_to(self._folder.name))

    def note_work(self, state: State) -> None:
        self.unsaved.pop(state.analysis.file, None)
        if state.standing.has_work:
            self.unsaved[state.analysis.file] = state.moment

    def note_saved(self, study: Study) -> None:
        moment = self.unsaved.get(study.analysis.file)
        if moment and moment.saved.analysis == study.analysis:
            del self.unsaved[study.analysis.file]

    def copied_beside(self, study: Study, path: Path) -> Study:
        """The study as one of a copy of its table next to `path`, if the table was pasted. For any thread."""
        if study.analysis.file not in self:
            return study
        content, copy = study.analysis.file.read_bytes(), path.with_suffix(".txt")
        if not (copy.is_file() and copy.stat().st_size == len(content) and copy.read_bytes() == content):
            write_bytes(copy := unused_name(copy), content, ())
        return replace(study, analysis=replace(study.analysis, file=copy))

    def tidy_up(self) -> None:
        self.unsaved.clear()
        if self._folder:
            self._folder.cleanup()
