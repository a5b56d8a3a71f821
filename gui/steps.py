"""Whatever the user does is a step. Steps are carried out one after another, each on the result of the last.

So none is lost to slow work, and each is one step of Undo.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject

from core.analysis import deciding
from core.evaluation.rule import Handle
from gui.history import History
from gui.jobs import Jobs
from gui.state import State, state_at

WORKING = "working"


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

    def made_on(self, state: State) -> State:
        if state.study is None:
            return state
        study = deciding.moved(state.study, self.cutoffs, self.handle)
        if all(old.rule == new.rule for old, new in zip(state.study.models, study.models, strict=True)):
            return state
        return state.showing(study).with_standing(has_work=True)


@dataclass(eq=False)
class Arrival:
    state: State


Step = Work | Travel | Move | Arrival


class Steps(QObject):
    """`worked` gets the state after each step that the user made on a file.

    When no step is left, `caught_up` gets the latest state, whether it is new, and whether a file arrived on the way.
    """

    def __init__(
        self, jobs: Jobs, worked: Callable[[State], object], caught_up: Callable[[State, bool, bool], object]
    ) -> None:
        super().__init__(jobs)
        self._jobs, self._worked, self._caught_up = jobs, worked, caught_up
        self.history = History()
        self._steps: deque[Step] = deque()
        self._latest: State | None = None
        self.is_behind = self._has_news = self._has_arrived = False
        self.since_opening = 0
        self.gesture, self._last_gesture = 0, -1
        jobs.changed.connect(self._carry_on)

    def take_move(self, move: Move, before: State, after: State) -> None:
        """At once, unless other steps come first."""
        if self.is_behind:
            self.take(move)
        else:
            self.since_opening += move.gesture != self._last_gesture
            self._make_move(move, before, after)

    def end_move(self) -> None:
        self.gesture += 1

    def drop_all(self) -> None:
        self._steps.clear()
        self.is_behind = False

    def take(self, step: Step) -> None:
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
            self.since_opening += -1 if isinstance(step, Travel) and step.backwards else 1
        if waiting and not isinstance(step, Arrival):
            self._steps.append(waiting)
        if not isinstance(step, Move):
            self.end_move()
        self.is_behind = True
        self._carry_on()

    def _carry_on(self) -> None:
        """Also called when a job has ended, been refused or been cancelled."""
        while self._steps and not self._jobs.is_running(WORKING):
            self._start(self._steps.popleft())
        if self.is_behind and not self._jobs.is_running(WORKING):
            latest, has_news, has_arrived = self._latest, self._has_news, self._has_arrived
            self.is_behind = self._has_news = self._has_arrived = False
            if latest:
                self._caught_up(latest, has_news, has_arrived)

    def _start(self, step: Step) -> None:
        before, history = self._latest, self.history
        if isinstance(step, Arrival):
            if before:
                history.record(before, step.state)
            self._latest, self._has_news, self._has_arrived = step.state, True, True
        elif before is None:
            return
        elif isinstance(step, Move):
            self._make_move(step, before, step.made_on(before))
        elif isinstance(step, Work):
            self._jobs.run(WORKING, partial(step.do, before), partial(self._finish, history.record, before), step.label)
        elif moments := (history.past if step.backwards else history.future):
            work = partial(state_at, moments[-1], [before, *history.irreplaceable])
            record = partial(history.record_travel, backwards=step.backwards)
            self._jobs.run(WORKING, work, partial(self._finish, record, before), "Working")

    def _make_move(self, move: Move, before: State, after: State) -> None:
        if after is not before:
            if move.gesture != self._last_gesture:
                self.history.record(before, after)
            self._latest, self._last_gesture = after, move.gesture
            self._worked(after)

    def _finish(self, record: Callable[[State, State], None], before: State, after: State) -> None:
        if after is not before:
            record(before, after)
            self._latest, self._has_news, self._last_gesture = after, True, -1
            # Going back to a file that was only looked at says nothing about what is remembered of it.
            if after.standing.has_work or (before.standing.has_work and after.analysis.file == before.analysis.file):
                self._worked(after)
