"""Asks how a file of outcomes matches the open file."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from core.reading.table import Table
from gui.dialogs.basic import Dialog
from gui.widgets import Label, Picker


class JoinOutcomes(Dialog):
    def __init__(self, parent: QWidget, keys: list[str], outcomes: Table, chosen: Callable[[str, str], object]) -> None:
        super().__init__(parent, "Outcomes from another file")
        self._names = outcomes.names
        self._key, self._actual = Picker("key", self._offer_outcomes, 22), Picker("joined-outcome", letters=22)
        self._key.offer_names(keys, keys[0])
        form = QFormLayout()
        form.addRow("&Match rows on", self._key)
        form.addRow("&What really happened", self._actual)
        self.lay_out(
            Label(f"Each row takes its outcome from the row of {outcomes.path.name} with the same key."),
            form,
            confirm="Add",
        )
        self._offer_outcomes(keys[0])
        self.accepted.connect(lambda: chosen(self._key.value, self._actual.value))

    def _offer_outcomes(self, key: str) -> None:
        others = [name for name in self._names if name != key]
        self._actual.offer_names(others, others[0] if others else None)
        self.confirm.setEnabled(bool(others))
