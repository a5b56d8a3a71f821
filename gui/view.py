"""The base of every widget that shows a study."""

from collections.abc import Callable
from enum import IntEnum
from typing import TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from core.analysis.study import Study
from gui.faults import survivable
from gui.session import Session

Value = TypeVar("Value")

# Up to this many rows, work without resampling takes a few milliseconds, and a thread would only add flicker.
SMALL_TABLE = 20_000


class _Due(IntEnum):
    NOTHING = 0
    SETTLE = 1
    FOLLOW = 2
    REBUILD = 3


class View(QWidget):
    """Does no work while it is hidden, and catches up when it is shown.

    `rebuild` is for a new study, `follow` for each move of a cutoff, and `settle` for slow work once it rests.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._due = _Due.REBUILD
        session.leaving.connect(self.forget)
        session.changed.connect(self.refresh)
        session.moved.connect(self._on_move)
        session.settled.connect(self.catch_up)

    def applies(self, study: Study) -> object:
        return True

    def forget(self) -> None:
        """Drops what was typed or picked here for a file that is being left."""

    def clear(self) -> None:
        """Lets go of the last study, even while hidden."""

    def rebuild(self, study: Study) -> None:
        """Followed by `follow` and `settle`."""

    def follow(self, study: Study) -> None:
        """Must take no more than a millisecond or two."""

    def settle(self, study: Study) -> None:
        """What `refine` starts here is dropped if the cutoff moves again."""

    def prepare(self, study: Study | None, work: Callable[[], Value], done: Callable[[Value], object]) -> None:
        """For work that no cutoff affects, which `follow` and `settle` come after. A small study's is done at once."""

        def done_later(result: Value) -> None:
            done(result)
            self._due = max(self._due, _Due.FOLLOW)
            self.catch_up()

        if study and study.table.row_count * len(study.models) <= SMALL_TABLE and len(study.table.columns) < 100:
            done(work())
        else:
            self.session.jobs.run((id(self), "prepare"), work, done_later)

    def refine(self, work: Callable[[], Value], done: Callable[[Value], object]) -> None:
        self.session.jobs.run((id(self), "refine"), work, done)

    def refresh(self) -> None:
        for channel in ("prepare", "refine"):
            self.session.jobs.cancel((id(self), channel))
        self.clear()
        self._due = _Due.REBUILD
        self.catch_up()

    def _on_move(self) -> None:
        self.session.jobs.cancel((id(self), "refine"))
        self._due = max(self._due, _Due.FOLLOW)
        self.catch_up(down_to=_Due.SETTLE)

    def catch_up(self, down_to: _Due = _Due.NOTHING) -> None:
        study = self.session.study
        if self._due <= down_to or study is None or not self.isVisibleTo(self.window()) or not self.applies(study):
            return
        due, self._due = self._due, down_to
        for stage, act in ((_Due.REBUILD, self.rebuild), (_Due.FOLLOW, self.follow), (_Due.SETTLE, self.settle)):
            if down_to < stage <= due:
                act(study)

    @survivable
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.catch_up()
