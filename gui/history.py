"""The steps that Undo and Redo go through, across files."""

from contextlib import suppress

from core.reading.table import Fingerprint
from gui.state import Moment, State

UNDO_STEPS = 200


def _can_be_read_again(state: State) -> bool:
    with suppress(OSError):
        return Fingerprint.of(state.analysis.file) == state.source.file.fingerprint
    return False


class History:
    """Holds choices and no data, except for the last data that was left and that the disk no longer has."""

    def __init__(self) -> None:
        self.past: list[Moment] = []
        self.future: list[Moment] = []
        self.irreplaceable: list[State] = []

    def _leave(self, before: State, after: State) -> None:
        if before.source.file is not after.source.file and not _can_be_read_again(before):
            self.irreplaceable = [before]

    def record(self, before: State, after: State) -> None:
        self.past[:] = [*self.past[1 - UNDO_STEPS :], before.moment]
        self.future.clear()
        self._leave(before, after)

    def record_travel(self, before: State, after: State, backwards: bool) -> None:
        origin, destination = (self.past, self.future) if backwards else (self.future, self.past)
        origin.pop()
        destination.append(before.moment)
        self._leave(before, after)
