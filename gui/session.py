"""The one owner of state. Views read it, call it and listen to it, and never call each other.

Views hear of the result of the user's steps when none is left, except that a cutoff moves on screen at once.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from core.analysis import fitting
from core.analysis.analysis import Analysis, Edit
from core.analysis.carrying import applied_to
from core.analysis.study import Study
from core.derived.fit import Recipe
from core.evaluation.rule import Handle
from core.problems import InputError
from core.results.rows.ranges import Picked
from core.results.rows.row_sets import RowSet
from core.results.rows.selection import Selection
from core.words import Words, use_words
from gui.jobs import Jobs
from gui.state import State, opened
from gui.steps import Arrival, Move, Steps, Travel, Work
from gui.warm_up import WarmUp

REST_MS = 200
OPENING = "opening"


class Session(QObject):
    """`changed` brings a new state, between `leaving` and `opened` if it is of another file.

    `moved` brings only new cutoffs, and `settled` follows once they rest. `unchanged` follows steps that came to
    nothing. `worked` gives the state after each step that the user made on a file.
    """

    leaving = Signal()
    opened = Signal()
    changed = Signal()
    moved = Signal()
    settled = Signal()
    worked = Signal(object)
    shown_changed = Signal()
    selected_changed = Signal()
    unchanged = Signal()
    file_changed = Signal()
    failed = Signal(str)
    announced = Signal(str)
    requested = Signal(str, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.warm_up = WarmUp(self)
        self.jobs.refused.connect(self.failed)
        self.state: State | None = None
        self.shown = RowSet()
        self.selected: Selection | None = None
        self.disk_notice = ""
        self._steps = Steps(self.jobs, self.worked.emit, self._show)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._come_to_rest)

    @property
    def study(self) -> Study | None:
        return self.state.study if self.state else None

    @property
    def is_idle(self) -> bool:
        return not (self.jobs.busy or self._rest.isActive())

    def request(self, action: str, subject: object = None) -> None:
        """Asks the window for a dialog or a tab."""
        self.requested.emit(action, subject)

    def open(self, name: str, read: Callable[[], State], refused: Callable[[InputError], object] | None = None) -> None:
        """The open file stays in use until the other is ready, and for good if that fails or is cancelled."""

        def work() -> State:
            self.warm_up.wait()
            return read()

        self.warm_up.start()
        self._steps.since_opening = 0
        self.jobs.run(OPENING, work, lambda state: self._steps.take(Arrival(state)), f"Opening {name}", refused)

    def reload(self) -> None:
        def do(state: State) -> State:
            again = replace(opened(state.moment.saved.for_data()), standing=replace(state.standing, reloaded=True))
            then, now = ([table.fingerprint for table in one.source.inputs] for one in (state, again))
            return state if then == now else again

        if self.state:
            self._steps.take(Work(do, f"Opening {self.state.analysis.file.name}"))

    def apply_to(self, file: Path, is_work: bool, earlier: Analysis | None = None) -> None:
        """The open analysis, or else an `earlier` one."""

        def do(state: State) -> State:
            return opened(applied_to(earlier or state.analysis, file), has_work=is_work)

        self._steps.take(Work(do, f"Opening {file.name}"))

    def start_afresh(self) -> None:
        def do(state: State) -> State:
            fresh = state.with_analysis(state.analysis.afresh())
            return fresh.with_standing(has_work=False, restored=False)

        self._steps.take(Work(do))

    def edit(self, change: Edit, label: str = "Working", check: Callable[[State], None] = lambda state: None) -> None:
        """An edit that is refused changes nothing. `check` may refuse what it leads to."""

        def do(state: State) -> State:
            if (analysis := change(state.analysis)) == state.analysis:
                return state
            check(after := state.with_analysis(analysis))
            return after.with_standing(has_work=True)

        self._steps.take(Work(do, label))

    def fit(self, recipe: Recipe) -> None:
        def do(state: State) -> State:
            fitted = state.with_analysis(*fitting.with_fit(state.analysis, recipe, state.source))
            return fitted.with_standing(has_work=True)

        self._steps.take(Work(do, "Fitting"))

    def decide(self, choose: Callable[[Study], Study], label: str = "Working") -> None:
        """For Find and Match."""

        def do(state: State) -> State:
            if state.study is None or (study := choose(state.study)).analysis == state.analysis:
                return state
            return state.showing(study).with_standing(has_work=True)

        self._steps.take(Work(do, label))

    def set_cutoffs(self, cutoffs: dict[str, float], handle: Handle = Handle.CUTOFF) -> None:
        state, move = self.state, Move(cutoffs, handle, self._steps.gesture)
        if state is None or (after := move.made_on(state)) is state:
            return
        self._steps.take_move(move, state, after)
        self.state = after
        self._rest.start()
        self.moved.emit()

    def set_cutoff(self, cutoff: float, handle: Handle = Handle.CUTOFF) -> None:
        if self.study:
            self.set_cutoffs({self.study.model.name: cutoff}, handle)

    def end_move(self) -> None:
        self._steps.end_move()

    @property
    def can_undo(self) -> bool:
        return bool(self._steps.history.past or self._steps.is_behind or (self.state and self.jobs.is_running(OPENING)))

    @property
    def can_redo(self) -> bool:
        return bool(self._steps.history.future or self._steps.is_behind)

    def undo(self) -> None:
        if self.jobs.is_running(OPENING) and self._steps.since_opening <= 0:
            self.jobs.cancel(OPENING)
        else:
            self._steps.take(Travel(backwards=True))

    def redo(self) -> None:
        self._steps.take(Travel(backwards=False))

    def note_disk(self, notice: str) -> None:
        if notice != self.disk_notice:
            self.disk_notice = notice
            self.file_changed.emit()

    def show_rows(self, rows: RowSet) -> None:
        self.shown = rows
        self.shown_changed.emit()

    def select(self, rows: Selection | None) -> None:
        if rows or self.selected:
            self.selected = rows
            self.selected_changed.emit()

    def shut_down(self) -> None:
        self._steps.drop_all()
        self.jobs.shut_down()
        use_words(Words.PLAIN)

    def _come_to_rest(self) -> None:
        if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self.end_move()
        self.settled.emit()

    def _show(self, after: State, has_news: bool, has_arrived: bool) -> None:
        before = self.state
        is_another = has_arrived or before is None or before.analysis.file != after.analysis.file
        if is_another:
            self.leaving.emit()
        self.state = after
        use_words(after.analysis.looks.words)
        if not has_news:
            self.unchanged.emit()
            return
        if is_another or not (before and _shows_the_same_rows(before, after, self.shown)):
            self.shown = RowSet()
        if before is None or before.source.inputs != after.source.inputs:
            self.disk_notice = ""
        self._rest.stop()
        self.changed.emit()
        if is_another:
            self.opened.emit()


def _shows_the_same_rows(before: State, after: State, shown: RowSet) -> bool:
    """Whether a set of rows, such as the false positives, still means what it did."""
    if not (before.study and after.study):
        return False
    old, new = before.study, after.study
    if isinstance(shown, Picked) and (old.prepared is not new.prepared or old.model.name != new.model.name):
        return False
    same_roles = replace(old.roles, notes=()) == replace(new.roles, notes=())
    return same_roles and old.prepared.scope.reasons == new.prepared.scope.reasons
