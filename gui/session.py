"""The one owner of state. Views read it, call it and listen to it, and never call each other.

Whatever the user does is a step, and steps are carried out one after another, each on the result of the last. So none
is lost to slow work, and each is one step of Undo. Views hear of the result when no step is left, except that a
cutoff moves on screen at once.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from core.analysis import deciding, fitting
from core.analysis.analysis import Edit
from core.analysis.carrying import carried
from core.analysis.study import Study
from core.derived.fit import Recipe
from core.evaluation.rule import Handle
from core.problems import InputError
from core.results.ranges import Picked
from core.results.row_sets import RowSet
from core.results.selection import Selection
from core.words import Words, use_words
from gui.history import History
from gui.jobs import Jobs
from gui.state import State, opened, state_at

REST_MS = 200
OPENING, WORKING = "opening", "working"


@dataclass(eq=False)
class Work:
    """`do` runs in the background. It returns the very state that it was given if there is nothing to change."""

    do: Callable[[State], State]
    label: str = "Working"


@dataclass(eq=False)
class Travel:
    backwards: bool


@dataclass(eq=False)
class Move:
    """The moves of one drag, or of one quick run of steps, share a `gesture`, and are one step of Undo."""

    cutoffs: dict[str, float]
    handle: Handle
    gesture: int


@dataclass(eq=False)
class Arrival:
    state: State


Step = Work | Travel | Move | Arrival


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
        self.jobs.refused.connect(self.failed)
        self.jobs.changed.connect(self._carry_on)
        self.state: State | None = None
        self.shown = RowSet()
        self.selected: Selection | None = None
        self.disk_notice = ""
        self._history = History()
        self._steps: deque[Step] = deque()
        self._latest: State | None = None
        self._is_behind = self._has_news = self._has_arrived = False
        self._steps_since_opening = 0
        self._gesture, self._last_gesture = 0, -1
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
        self._steps_since_opening = 0
        self.jobs.run(OPENING, read, lambda state: self._take(Arrival(state)), f"Opening {name}", refused)

    def reload(self) -> None:
        def do(state: State) -> State:
            again = replace(opened(state.moment.saved.for_data()), standing=replace(state.standing, reloaded=True))
            then, now = ([table.fingerprint for table in one.source.inputs] for one in (state, again))
            return state if then == now else again

        if self.state:
            self._take(Work(do, f"Opening {self.state.analysis.file.name}"))

    def apply_to(self, file: Path, is_work: bool) -> None:
        self._take(Work(lambda state: opened(carried(state.analysis, file), has_work=is_work), f"Opening {file.name}"))

    def start_afresh(self) -> None:
        def do(state: State) -> State:
            fresh = state.with_analysis(state.analysis.afresh())
            return fresh.with_standing(has_work=False, restored=False)

        self._take(Work(do))

    def edit(self, change: Edit, label: str = "Working", check: Callable[[State], None] = lambda state: None) -> None:
        """An edit that is refused changes nothing. `check` may refuse what it leads to."""

        def do(state: State) -> State:
            if (analysis := change(state.analysis)) == state.analysis:
                return state
            check(after := state.with_analysis(analysis))
            return after.with_standing(has_work=True)

        self._take(Work(do, label))

    def fit(self, recipe: Recipe) -> None:
        def do(state: State) -> State:
            fitted = state.with_analysis(*fitting.with_fit(state.analysis, recipe, state.source))
            return fitted.with_standing(has_work=True)

        self._take(Work(do, "Fitting"))

    def decide(self, choose: Callable[[Study], Study], label: str = "Working") -> None:
        """For Find and Match."""

        def do(state: State) -> State:
            if state.study is None or (study := choose(state.study)).analysis == state.analysis:
                return state
            return state.showing(study).with_standing(has_work=True)

        self._take(Work(do, label))

    def set_cutoffs(self, cutoffs: dict[str, float], handle: Handle = Handle.CUTOFF) -> None:
        state, move = self.state, Move(cutoffs, handle, self._gesture)
        if state is None or (after := _moved(state, move)) is state:
            return
        if self._is_behind:
            self._take(move)
        else:
            self._steps_since_opening += move.gesture != self._last_gesture
            self._make_move(move, state, after)
        self.state = after
        self._rest.start()
        self.moved.emit()

    def set_cutoff(self, cutoff: float, handle: Handle = Handle.CUTOFF) -> None:
        if self.study:
            self.set_cutoffs({self.study.model.name: cutoff}, handle)

    def end_move(self) -> None:
        self._gesture += 1

    @property
    def can_undo(self) -> bool:
        return bool(self._history.past or self._is_behind or (self.state and self.jobs.is_running(OPENING)))

    @property
    def can_redo(self) -> bool:
        return bool(self._history.future or self._is_behind)

    def undo(self) -> None:
        if self.jobs.is_running(OPENING) and self._steps_since_opening <= 0:
            self.jobs.cancel(OPENING)
        else:
            self._take(Travel(backwards=True))

    def redo(self) -> None:
        self._take(Travel(backwards=False))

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
        self._steps.clear()
        self._is_behind = False
        self.jobs.shut_down()
        use_words(Words.PLAIN)

    def _come_to_rest(self) -> None:
        if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self.end_move()
        self.settled.emit()

    def _take(self, step: Step) -> None:
        # The user made this step on the file in view, so it comes before a file that is waiting to be shown.
        waiting = self._steps.pop() if self._steps and isinstance(self._steps[-1], Arrival) else None
        last = self._steps[-1] if self._steps else None
        if (
            isinstance(step, Move)
            and isinstance(last, Move)
            and (last.gesture, last.handle) == (step.gesture, step.handle)
        ):
            last.cutoffs = last.cutoffs | step.cutoffs
        else:
            self._steps.append(step)
            self._steps_since_opening += -1 if isinstance(step, Travel) and step.backwards else 1
        if waiting and not isinstance(step, Arrival):
            self._steps.append(waiting)
        if not isinstance(step, Move):
            self.end_move()
        self._is_behind = True
        self._carry_on()

    def _carry_on(self) -> None:
        """Also called when a job has ended, been refused or been cancelled."""
        while self._steps and not self.jobs.is_running(WORKING):
            self._start(self._steps.popleft())
        if self._is_behind and not self.jobs.is_running(WORKING):
            self._show_latest()

    def _start(self, step: Step) -> None:
        before, history = self._latest, self._history
        if isinstance(step, Arrival):
            if before:
                history.record(before, step.state)
            self._latest, self._has_news, self._has_arrived = step.state, True, True
        elif before is None:
            return
        elif isinstance(step, Move):
            self._make_move(step, before, _moved(before, step))
        elif isinstance(step, Work):
            self.jobs.run(WORKING, partial(step.do, before), partial(self._finish, history.record, before), step.label)
        elif moments := (history.past if step.backwards else history.future):
            work = partial(state_at, moments[-1], [before, *history.irreplaceable])
            record = partial(history.record_travel, backwards=step.backwards)
            self.jobs.run(WORKING, work, partial(self._finish, record, before), "Working")

    def _make_move(self, move: Move, before: State, after: State) -> None:
        if after is not before:
            if move.gesture != self._last_gesture:
                self._history.record(before, after)
            self._latest, self._last_gesture = after, move.gesture
            self.worked.emit(after)

    def _finish(self, record: Callable[[State, State], None], before: State, after: State) -> None:
        if after is not before:
            record(before, after)
            self._latest, self._has_news, self._last_gesture = after, True, -1
            # Going back to a file that was only looked at says nothing about what is remembered of it.
            if after.standing.has_work or (before.standing.has_work and after.analysis.file == before.analysis.file):
                self.worked.emit(after)

    def _show_latest(self) -> None:
        before, after, has_news, has_arrived = self.state, self._latest, self._has_news, self._has_arrived
        self._is_behind = self._has_news = self._has_arrived = False
        if after is None:
            return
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


def _moved(state: State, move: Move) -> State:
    if state.study is None:
        return state
    study = deciding.moved(state.study, move.cutoffs, move.handle)
    if all(old.rule == new.rule for old, new in zip(state.study.models, study.models, strict=True)):
        return state
    return state.showing(study).with_standing(has_work=True)


def _shows_the_same_rows(before: State, after: State, shown: RowSet) -> bool:
    """Whether a set of rows, such as the false positives, still means what it did."""
    if not (before.study and after.study):
        return False
    old, new = before.study, after.study
    if isinstance(shown, Picked) and (old.prepared is not new.prepared or old.model.name != new.model.name):
        return False
    same_roles = replace(old.roles, notes=()) == replace(new.roles, notes=())
    return same_roles and old.prepared.scope.reasons == new.prepared.scope.reasons
