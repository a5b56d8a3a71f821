"""Asks how a file of outcomes matches the open file."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from core.reading.table import Table
from core.shapes.events import listed_name, outcome_in
from gui.dialogs.basic import Dialog
from gui.widgets import Label, Picker


class JoinOutcomes(Dialog):
    def __init__(
        self, parent: QWidget, keys: list[str], table: Table, outcomes: Table, chosen: Callable[[str, str], object]
    ) -> None:
        super().__init__(parent, "Outcomes from another file")
        self._table, self._outcomes = table, outcomes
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
        others = [name for name in self._outcomes.names if name != key]
        listed, likely = listed_name(self._outcomes), outcome_in(self._outcomes, self._table, key, None, None)
        options = [*((name, name) for name in others), ("Being listed in this file", listed)]
        self._actual.offer(options, likely.name if likely else listed)
