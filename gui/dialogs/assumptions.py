"""What was assumed: the page of questions with the answers in use, and then every note in plain words."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from core.analysis.study import Study
from core.problems import Question
from core.results.note import Note, Remedy
from core.results.notes import goal_notes
from core.wording import without_flags
from gui.dialogs.basic import Dialog
from gui.panes.asking import AskingPane, Worked
from gui.session import Session
from gui.state import State
from gui.widgets import STRETCH, Button, Label, column, configured, emptied, holding, scrolling

REQUESTS = {Remedy.READING: "import options", Remedy.ROLES: "roles", Remedy.CLUSTER: "roles"}


class Assumptions(Dialog):
    def __init__(self, parent: QWidget, session: Session, state: State) -> None:
        super().__init__(parent, "What was assumed")
        self._session = session
        self._pane: AskingPane | None = None
        self._notes: Sequence[Note] = ()
        self._is_new = True
        self._list = column()
        notes = holding(self._list)
        self._show_notes((*state.notes, *(goal_notes(state.study) if state.study else ())))
        if not (state.study or isinstance(state.obstacle, Question)):
            self.lay_out((scrolling(holding(column(notes, STRETCH))), 1), confirm=None)
            self.resize(660, min(560, 130 + 44 * len(self._notes)))
            return
        self._pane = AskingPane(session, [notes], (), one_click=False)
        self._pane.worked_out.connect(self._follow)
        self._pane.confirmed.connect(lambda: self.done(Dialog.DialogCode.Accepted))
        self._pane.start(state)
        self.lay_out((self._pane, 1), confirm="Use these answers")
        self.resize(min(1100, parent.width() - 40), min(600, parent.height() - 40))

    def accept(self) -> None:
        if self._pane:
            self._pane.confirm()

    def done(self, result: int) -> None:
        if self._pane:
            self._pane.start(None)
        super().done(result)

    def _follow(self, worked: Worked) -> None:
        study = worked.proposal.result
        if self._pane and self._is_new:
            self._is_new = False
            self._pane.focus_first()
        self.confirm.setEnabled(isinstance(study, Study))
        self._show_notes((*worked.notes, *(goal_notes(study) if isinstance(study, Study) else ())))

    def _show_notes(self, notes: Sequence[Note]) -> None:
        if notes == self._notes:
            return
        self._notes = notes
        grid = configured(QGridLayout(), verticalSpacing=5, horizontalSpacing=14)
        grid.setContentsMargins(0, 10, 0, 0)
        grid.addWidget(Label("All that was assumed", bold=True), 0, 0)
        # The questions above change most roles. One button leads to the others, such as the scale and the weights.
        last_role = next((note for note in reversed(notes) if note.remedy is Remedy.ROLES and note.routine), None)
        for place, note in enumerate(notes, start=1):
            grid.addWidget(Label(without_flags(note.text), wrap=True), place, 0)
            if note.remedy in REQUESTS and (note is last_role or not (note.remedy is Remedy.ROLES and note.routine)):
                change = partial(self._change, REQUESTS[note.remedy])
                grid.addWidget(Button("Change…", change, "change-assumption"), place, 1)
        grid.setColumnStretch(0, 1)
        emptied(self._list)
        self._list.addWidget(holding(grid))

    def _change(self, request: str) -> None:
        self.reject()
        self._session.request(request)
