"""Every way in: the Open dialog, recent files, a pasted table, a saved analysis, a second file of outcomes."""

import os
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from core.analysis import choices, edits
from core.analysis.analysis import Analysis
from core.analysis.locations import UnknownServers, servers_of
from core.analysis.migration import OriginalNeeded, migrated
from core.analysis.saved import SUFFIX, Saved, is_saved_analysis, read_saved
from core.analysis.source import load
from core.analysis.style_choices import WORDS
from core.analysis.together import sorted_out
from core.analysis.typed import TypedTable
from core.analysis.version_1 import Version1
from core.problems import InputError
from core.reading.files import SUFFIXES, SUFFIXES_BY_KIND, read_table
from core.reading.keys import their_key
from core.reading.options import ReadOptions
from core.words import Words
from gui.dialogs.basic import ask_for_folder, ask_to_open, ask_to_open_several, tell
from gui.dialogs.import_options import ImportOptions
from gui.dialogs.join import JoinOutcomes, Match
from gui.dialogs.two_by_two import TwoByTwo
from gui.pasting import NAME, TYPED_NAME, Pasted
from gui.remembering import Remembering
from gui.session import Session
from gui.state import State, opened, state_of
from gui.widgets import settings

DATA_FILES = ";;".join(
    f"{kind} ({' '.join(f'*.{suffix}' for suffix in suffixes)})"
    for kind, suffixes in ({"Tables": SUFFIXES} | SUFFIXES_BY_KIND).items()
)
ANY_FILES = DATA_FILES.replace("Tables (", f"Tables and saved analyses (*{SUFFIX} ")
MOST_RECENT = 8


def recent_files() -> list[Path]:
    return [Path(name) for name in str(settings().value("recent", "")).splitlines()]


def _known_servers() -> set[str]:
    """Those that the user has had data from."""
    return set(str(settings().value("servers", "")).splitlines())


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _as_it_was_left(path: Path, remembered: Saved) -> State:
    try:
        return opened(remembered.for_data(path), has_work=True, restored=True)
    except InputError as error:
        # The choices don't even let the file be read. That must not lock the user out of it.
        analysis = Analysis(path)
        text = f"Your earlier choices for this file no longer fit it. {error}"
        return State(analysis, load(analysis), (), obstacle=InputError(text))


def _with_offer(analysis: Analysis, earlier: Analysis, columns: set[str]) -> State:
    state = opened(analysis)
    fits = analysis.file != earlier.file and set(state.source.file.names) == columns
    return replace(state, on_offer=earlier) if fits else state


def _in_usual_words(analysis: Analysis) -> Analysis:
    """A file without choices of its own opens in the words that were last picked."""
    return WORDS.set(analysis, Words.CLINICAL if settings().value("words") == Words.CLINICAL else Words.PLAIN)


class Opening(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.pasted, self.remembering = Pasted(), Remembering(self)
        self._asked_for: Path | None = None
        self._typed: TypedTable | None = None
        session.opened.connect(self._note_recent)
        session.changed.connect(self._note_servers)
        session.worked.connect(self._note_work)

    def open(self, path: Path) -> None:
        self._asked_for = path = path.absolute()
        state = self._session.state
        # A file that has others joined to it comes back as a remembered one does, with a notice that names them.
        if is_saved_analysis(path):
            self._open_saved(path)
        elif state and state.analysis.own_inputs == [path] and state.standing.has_work and not state.standing.is_sample:
            self._session.reload()
        elif remembered := self.remembering.recall(path):
            self._read(Analysis(path), partial(_as_it_was_left, path, remembered))
        elif state and self._has_rule_to_keep(state):
            fresh = _in_usual_words(Analysis(path))
            self._read(fresh, partial(_with_offer, fresh, state.analysis, set(state.source.file.names)))
        else:
            self._read(_in_usual_words(Analysis(path)))

    def _has_rule_to_keep(self, state: State) -> bool:
        is_own = not state.standing.is_sample and state.analysis.file not in self.pasted
        is_chosen = state.standing.has_work or state.analysis.carried_from
        return bool(is_own and is_chosen and state.study and state.study.scored)

    def open_together(self, paths: list[Path]) -> None:
        if len(paths) == 1:
            self.open(paths[0])
        elif saved := next(filter(is_saved_analysis, paths), None):
            tell(self._window, f"{saved.name} is a saved analysis, which opens on its own.")
        elif known := self._opened_with_before(paths):
            self.open(known)
        elif paths:
            first, *others = (path.absolute() for path in paths)
            self._asked_for, analysis = first, _in_usual_words(Analysis(first, more_predictions=tuple(others)))
            self._session.open(first.name, lambda: state_of(*sorted_out(analysis)).with_standing(has_work=True))

    def _opened_with_before(self, paths: list[Path]) -> Path | None:
        """The one whose remembered choices are about just these files, in any order."""
        wanted = set(map(os.path.realpath, paths))
        for path in paths:
            saved = self.remembering.recall(path)
            if saved and set(map(os.path.realpath, saved.analysis.own_inputs)) == wanted:
                return path
        return None

    def add_predictions(self) -> None:
        if paths := ask_to_open_several(self._window, "Open the files of other models", DATA_FILES):
            self._session.edit(
                lambda one: choices.PREDICTIONS_FROM.set(one, tuple(dict.fromkeys((*one.more_predictions, *paths)))),
                f"Opening {paths[0].name}",
            )

    def open_sample(self, analysis: Analysis) -> None:
        self._read(analysis, partial(opened, _in_usual_words(analysis), is_sample=True))

    def _read(self, analysis: Analysis, read: Callable[[], State] | None = None) -> None:
        def refused(error: InputError) -> None:
            self._asked_for = None
            offers = [("Import options…", partial(self.import_options, analysis))]
            tell(self._window, str(error), *offers * os.path.isfile(analysis.file))  # noqa: PTH113 (it never raises)

        self._session.open(analysis.file.name, read or partial(opened, analysis), refused)

    def _locate(self, lost: Path, found: Callable[[Path], object]) -> None:
        title = f"Where is {lost.name}?"
        if path := ask_to_open(self._window, title, DATA_FILES) if lost.suffix else ask_for_folder(self._window, title):
            found(path)

    def _open_saved(self, path: Path, allowed: Collection[str] = ()) -> None:
        try:
            saved = read_saved(path, {*_known_servers(), *allowed})
        except UnknownServers as error:
            connect = "Connect", partial(self._open_saved, path, error.servers)
            tell(self._window, str(error), connect, way_back=QMessageBox.StandardButton.Cancel)
            return
        except InputError as error:
            tell(self._window, str(error))
            return
        if isinstance(saved, Saved):
            self._restore(saved)
        else:
            self._migrate(saved, (None, None))

    def _restore(self, saved: Saved, file: Path | None = None) -> None:
        def with_outcomes(path: Path) -> None:
            self._restore(replace(saved, analysis=replace(saved.analysis, outcomes=path)), file)

        inputs = (
            (file or saved.analysis.file, partial(self._restore, saved)),
            (saved.analysis.outcomes, with_outcomes),
        )
        for path, found in inputs:
            if path and not path.exists():
                text = f"{path.name} is no longer where this analysis expects it."
                tell(self._window, text, ("Find it…", partial(self._locate, path, found)))
                return
        self._session.open(inputs[0][0].name, lambda: opened(saved.for_data(file)))

    def _migrate(self, old: Version1, vouched: tuple[Path | None, ...]) -> None:
        def read() -> State:
            study = migrated(old, vouched)[1]
            return state_of(study.analysis, study.source, study)

        def refused(error: InputError) -> None:
            if not isinstance(error, OriginalNeeded):
                tell(self._window, str(error))
                return

            def consult(path: Path, place: int = error.place) -> None:
                self._migrate(old, (*vouched[:place], path, *vouched[place + 1 :]))

            offers = [("Find it…", partial(self._locate, error.path, consult))]
            offers += [("Take it as it now is", partial(consult, error.path))] * error.path.exists()
            tell(self._window, str(error), *offers)

        self._session.open(old.analysis.file.name, read, refused)

    def ask(self) -> None:
        self.open_together(ask_to_open_several(self._window, "Open", ANY_FILES))

    def ask_for_parts(self) -> None:
        if path := ask_for_folder(self._window, "Open a folder of Parquet, CSV or JSON parts"):
            self.open(path)

    def apply_to_another(self) -> None:
        if path := ask_to_open(self._window, "Apply this analysis to another file", DATA_FILES):
            self._asked_for, state = path, self._session.state
            if state and state.analysis.file == path:
                self._session.reload()
            else:  # The file's own remembered choices give way only once the user works on these.
                self._session.apply_to(path, is_work=self.remembering.recall(path) is None)

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if data and (paths := dropped_paths(data)):
            self.open_together(paths)
        elif not data or "\n" not in data.text().strip():
            tell(
                self._window, "The clipboard holds no table. Copy some rows, with their column names, and paste again."
            )
        else:
            self._open_text(data.text(), NAME, Analysis)

    def type_table(self) -> None:
        def chosen(table: TypedTable) -> None:
            self._typed = table
            self._open_text(table.text, TYPED_NAME, table.analysis)

        TwoByTwo(self._window, self._typed, chosen).open()

    def _open_text(self, text: str, name: str, analysis_of: Callable[[Path], Analysis]) -> None:
        try:
            self._read(_in_usual_words(analysis_of(self.pasted.keep(text, name))))
        except OSError as error:
            tell(self._window, f"{name} can't be kept: {error.strerror}.")

    def import_options(self, failed: Analysis | None = None) -> None:
        """For the open file, or for one that `failed` to open."""
        state = self._session.state
        if not (analysis := failed or (state.analysis if state else None)):
            return
        file = analysis.file

        def reopen(options: ReadOptions) -> None:
            if failed:
                self._asked_for = None if file in self.pasted else file
                self._read(
                    Analysis(file, options), partial(opened, _in_usual_words(Analysis(file, options)), has_work=True)
                )
            elif state and state.analysis.is_guessed:
                self._session.edit(lambda one: replace(one.afresh(), reading=options), f"Opening {file.name}")
            else:
                self._session.edit(partial(edits.with_reading, options=options), f"Opening {file.name}")

        ImportOptions(self._window, self._session.jobs, file, analysis.reading, reopen).open()

    def add_outcomes(self) -> None:
        state = self._session.state
        if not (state and (path := ask_to_open(self._window, "Open the file of outcomes", DATA_FILES))):
            return

        def join(key: str, actual: str) -> None:
            self._session.edit(partial(edits.with_outcomes_file, path=path, key=key, actual=actual))

        def offer(match: Match) -> None:
            analysis, outcomes = state.analysis, match.outcomes
            has_key = analysis.key and their_key(match.table, outcomes, analysis.key)
            has_outcome = analysis.unmatched or outcomes.find(analysis.picks.actual or "")
            if analysis.earlier_outcomes and has_key and has_outcome:
                self._session.edit(choices.OUTCOMES.to(path))
            else:
                JoinOutcomes(self._window, match, join).open()

        def read() -> Match:
            return Match.of(state.source.file, read_table(path, preview=True))

        self._session.jobs.run("joining", read, offer, f"Opening {path.name}")

    def clear_recent(self) -> None:
        settings().remove("recent")
        settings().remove("servers")
        self.remembering.forget_all()

    def _note_servers(self) -> None:
        if (state := self._session.state) and (servers := servers_of(table.path for table in state.source.inputs)):
            settings().setValue("servers", "\n".join(sorted(_known_servers() | servers)))

    def _note_work(self, state: State) -> None:
        if state.analysis.file in self.pasted:
            self.pasted.note_work(state)
        elif not state.standing.is_sample:
            self.remembering.note(state.moment)

    def _note_recent(self) -> None:
        state, asked, self._asked_for = self._session.state, self._asked_for, None
        if state and asked and (asked == state.analysis.file or is_saved_analysis(asked)):
            recent = [asked, *(other for other in recent_files() if other != asked)][:MOST_RECENT]
            settings().setValue("recent", "\n".join(map(str, recent)))
            if state.standing.has_work and not state.standing.restored:
                self._note_work(state)
