"""The one owner of state. Views read it, call it and listen to it, and never call each other."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from core.analysis import edits
from core.analysis.analysis import Analysis
from core.analysis.saved import Saved
from core.analysis.source import Source, load
from core.analysis.study import Study
from core.decisions.goal import Goal
from core.derived.fit import Recipe
from core.problems import InputError
from core.results.row_sets import RowSet
from gui.jobs import Jobs
from gui.state import State, state_of

REST_MS = 200
UNDO_STEPS = 200
OPENING, EDITING = "opening", "editing"


class Session(QObject):
    """`changed` brings a new state. `moved` brings only new cutoffs, and `settled` follows once they rest."""

    opened = Signal()
    changed = Signal()
    moved = Signal()
    settled = Signal()
    shown_changed = Signal()
    unchanged = Signal()
    file_changed = Signal()
    failed = Signal(str)
    open_failed = Signal(str, object)
    announced = Signal(str)
    requested = Signal(str, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.refused.connect(self.failed)
        self.jobs.changed.connect(self._forget_if_cancelled)
        self.state: State | None = None
        self.shown = RowSet()
        self.warnings: tuple[str, ...] = ()
        self.disk_notice = ""
        self._past: list[Analysis] = []
        self._future: list[Analysis] = []
        self._wanted: Analysis | None = None
        self._moved_meanwhile: dict[str, float] = {}
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._come_to_rest)
        self._step_is_open = False

    @property
    def study(self) -> Study | None:
        return self.state.study if self.state else None

    @property
    def is_idle(self) -> bool:
        return not (self.jobs.busy or self._rest.isActive())

    def request(self, action: str, subject: object = None) -> None:
        """Asks the window for a dialog or a tab."""
        self.requested.emit(action, subject)

    def open(self, analysis: Analysis, saved: Saved | None = None, again: bool = False) -> None:
        """A load that fails or is cancelled leaves the open data as it was. `again` keeps the tab and Undo."""

        def work() -> tuple[State, tuple[str, ...]]:
            source = load(analysis)
            return state_of(analysis, source, lenient=True), saved.changes_in(source) if saved else ()

        def done(result: tuple[State, tuple[str, ...]]) -> None:
            self.jobs.cancel(EDITING)
            if not again:
                self._past, self._future = [], []
            self.warnings, self.disk_notice = result[1], ""
            self._show(result[0])
            if not again:
                self.opened.emit()

        label = f"Opening {analysis.file.name}"
        self.jobs.run(OPENING, work, done, label, lambda error: self.open_failed.emit(str(error), analysis))

    def reload(self) -> None:
        if self.state:
            self.open(self.state.analysis, again=True)

    def note_disk(self, notice: str) -> None:
        if notice != self.disk_notice:
            self.disk_notice = notice
            self.file_changed.emit()

    def edit(self, change: Callable[[Analysis], Analysis]) -> None:
        """Builds on any edit that is still under way. One that is refused changes nothing."""
        if self.state and (analysis := change(self._latest())) != self._latest():
            self._rework(analysis, self._remember)

    def fit(self, recipe: Recipe) -> None:
        assert self.state
        try:
            analysis = edits.with_recipe(self._latest(), recipe, self.state.source)
        except InputError as error:
            self.failed.emit(str(error))
            return

        def show_newest(source: Source) -> Analysis:
            return edits.showing_fit(analysis, source.fits[analysis.fits[-1]], source)

        self._rework(analysis, self._remember, "Fitting", show_newest)

    def find_cutoff(self, goal: Goal) -> None:
        """The cutoff moves only if the goal can be met."""

        def follow_if_met(state: State) -> State:
            if state.study and all(choice.met for choice in state.study.choices):
                state = state.showing(replace(state.study, analysis=replace(state.analysis, follows_goal=True)))
            return self._remember(state)

        self._rework(replace(self._latest(), goal=goal, follows_goal=False), follow_if_met, "Searching")

    def set_cutoffs(self, cutoffs: dict[str, float]) -> None:
        """One drag, or one quick run of steps, is one step of Undo."""
        if not (self.state and self.study):
            return
        study = self.study.with_cutoffs(cutoffs)
        if study.cutoffs == self.study.cutoffs:
            return
        if not self._step_is_open:
            self._remember(self.state)
        self._step_is_open = True
        if self._wanted:
            self._moved_meanwhile |= cutoffs
        self.state = self.state.showing(study)
        self._rest.start()
        self.moved.emit()

    def set_cutoff(self, cutoff: float) -> None:
        if self.study and self.study.scored:
            self.set_cutoffs({self.study.scored.name: cutoff})

    def end_move(self) -> None:
        self._step_is_open = False

    def _come_to_rest(self) -> None:
        if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self.end_move()
        self.settled.emit()

    def show_rows(self, rows: RowSet) -> None:
        self.shown = rows
        self.shown_changed.emit()

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, origin: list[Analysis], destination: list[Analysis]) -> None:
        def arrive(state: State) -> State:
            assert self.state
            destination.append(self.state.analysis)
            del origin[depth:]
            return state

        if origin:
            depth = len(origin) - 1
            self._rework(origin[-1], arrive)

    def _latest(self) -> Analysis:
        assert self.state
        analysis = self._wanted or (
            self.study.pinned_cutoffs() if self.study and self.study.choices else self.state.analysis
        )
        return analysis.with_cutoffs(self._moved_meanwhile) if self._moved_meanwhile else analysis

    def _remember(self, state: State) -> State:
        assert self.state
        self._past[:] = [*self._past[1 - UNDO_STEPS :], self.state.analysis]
        self._future.clear()
        return state

    def _rework(
        self,
        analysis: Analysis,
        arrive: Callable[[State], State],
        label: str = "Working",
        complete: Callable[[Source], Analysis] | None = None,
    ) -> None:
        assert self.state
        earlier = self.state

        def work() -> State:
            source = load(analysis, earlier.source)
            return state_of(
                complete(source) if complete else analysis, source, earlier.study, lenient=not earlier.study
            )

        def done(state: State) -> None:
            state = arrive(state)
            if state.study and self._moved_meanwhile:
                state = state.showing(state.study.with_cutoffs(self._moved_meanwhile))
            self._show(state)

        self._wanted = None
        self.jobs.cancel(EDITING)
        self._wanted, self._moved_meanwhile = analysis, {}
        self.jobs.run(EDITING, work, done, label)

    def _forget_if_cancelled(self) -> None:
        if self._wanted and not self.jobs.is_running(EDITING):
            self._wanted, self._moved_meanwhile = None, {}
            self.unchanged.emit()

    def _show(self, state: State) -> None:
        same_rows = self.study and state.study and self.study.prepared is state.study.prepared
        self.state, self._wanted, self._moved_meanwhile, self._step_is_open = state, None, {}, False
        self.shown = self.shown if same_rows else RowSet()
        self._rest.stop()
        self.changed.emit()
