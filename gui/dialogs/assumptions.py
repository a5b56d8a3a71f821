"""What was assumed, in plain words, each with the way to change it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from core.results.note import Note, Remedy
from gui.dialogs.basic import Dialog
from gui.session import Session
from gui.widgets import Button, Label, configured, holding, scrolling

REQUESTS = {Remedy.READING: "import options", Remedy.ROLES: "roles", Remedy.FLIP: "roles"}


class Assumptions(Dialog):
    def __init__(self, parent: QWidget, session: Session, notes: Sequence[Note]) -> None:
        super().__init__(parent, "What was assumed")
        self._session = session
        grid = configured(QGridLayout(), verticalSpacing=8, horizontalSpacing=14)
        for place, note in enumerate(notes):
            grid.addWidget(Label(note.text, wrap=True), place, 0)
            if note.remedy in REQUESTS:
                grid.addWidget(
                    Button("Change…", partial(self._change, REQUESTS[note.remedy]), "change-assumption"), place, 1
                )
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(len(notes), 1)
        self.lay_out((scrolling(holding(grid)), 1), confirm=None)
        self.resize(660, min(560, 110 + 44 * len(notes)))

    def _change(self, request: str) -> None:
        self.reject()
        self._session.request(request)
