"""The dialogs that pick a reference."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.analysis import choices, edits
from core.analysis.analysis import Edit
from core.analysis.referring import reference_of
from core.problems import InputError
from core.reading.table import Table
from gui.dialogs.basic import ask_to_open
from gui.dialogs.pick_value import PickValue
from gui.opening import DATA_FILES
from gui.pages.over_time import OVER_TIME
from gui.session import Session
from gui.state import State


class Referring(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session, self._is_awaited = window, session, False
        session.changed.connect(self._show)
        session.unchanged.connect(self._show)

    def ask_for_file(self) -> None:
        if path := ask_to_open(self._window, "Open the reference, such as last month's file", DATA_FILES):
            self._refer(choices.REFERENCE.to(path), f"Opening {path.name}")

    def ask_for_rows(self, of_reference_file: bool = False) -> None:
        state = self._session.state
        table = state and (state.source.reference if of_reference_file else state.source.table)
        if not isinstance(table, Table):
            return

        def chosen(column: str, value: str) -> None:
            self._refer(partial(edits.with_reference_rows, pair=(column, value), of_file=of_reference_file), "Working")

        lead = f"Compare with the rows of {table.path.name} where"
        PickValue(self._window, self._session.jobs, table, "Pick the reference's rows", lead, chosen).open()

    def _refer(self, edit: Edit, label: str) -> None:
        def check(state: State) -> None:
            if state.study and (reference := reference_of(state.study)) and reference.obstacle:
                raise InputError(reference.obstacle)

        self._is_awaited = True
        self._session.edit(edit, label, check)

    def _show(self) -> None:
        was_awaited, self._is_awaited, study = self._is_awaited, False, self._session.study
        if was_awaited and study and reference_of(study):
            self._session.request("tab", OVER_TIME.title)
