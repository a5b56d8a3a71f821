"""Asks how a file of outcomes matches the open file."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QFormLayout, QWidget

from core.reading.keys import likely_keys, spelled_key
from core.reading.table import Table
from core.shapes.events import listed_name, outcome_in
from gui.dialogs.basic import Dialog
from gui.widgets import Label, Picker


@dataclass(frozen=True)
class Match:
    """The likeliest way to join two tables. `keys` pairs our columns with theirs. Made in the background."""

    table: Table
    outcomes: Table
    keys: list[tuple[str, str]]
    actual: str | None

    @staticmethod
    def of(table: Table, outcomes: Table) -> "Match":
        keys = [(ours.name, theirs.name) for ours, theirs in likely_keys(table, outcomes)]
        keys += [(ours.name, name) for name in outcomes.names if (ours := table.find(name))]
        likely = outcome_in(outcomes, table, spelled_key(*keys[0]), None, None) if keys else None
        return Match(table, outcomes, keys, likely.name if likely else listed_name(outcomes) if keys else None)


class JoinOutcomes(Dialog):
    def __init__(self, parent: QWidget, match: Match, chosen: Callable[[str, str], object]) -> None:
        super().__init__(parent, "Outcomes from another file")
        self._match, table, outcomes = match, match.table, match.outcomes
        self._key, self._theirs = Picker("key", self._follow_key, 22), Picker("their-key", self._offer_outcomes, 22)
        self._actual = Picker("joined-outcome", letters=22)
        ours, theirs = match.keys[0] if match.keys else (table.names[0], outcomes.names[0])
        self._key.offer_names(table.names, ours)
        form = QFormLayout()
        form.addRow("&Key in the open file", self._key)
        form.addRow("Key in the &outcomes", self._theirs)
        form.addRow("&What really happened", self._actual)
        text = f"Each row takes its outcome from the row of {outcomes.path.name} with the same key."
        text += "\nNo two columns seem to hold the same keys, so check both." * (not match.keys)
        self.lay_out(Label(text), form, confirm="Add")
        self._theirs.offer_names(outcomes.names, theirs)
        self._offer_outcomes(theirs)
        self.accepted.connect(lambda: chosen(spelled_key(self._key.value, self._theirs.value), self._actual.value))

    def _follow_key(self, key: str) -> None:
        if theirs := next((theirs for ours, theirs in self._match.keys if ours == key), None):
            self._theirs.offer_names(self._match.outcomes.names, theirs)
            self._offer_outcomes(theirs)

    def _offer_outcomes(self, key: str) -> None:
        others, listed = [name for name in self._match.outcomes.names if name != key], listed_name(self._match.outcomes)
        wanted = self._actual.value if self._actual.count() else self._match.actual or next(reversed(others), None)
        options = [*((name, name) for name in others), ("Being listed in this file", listed)]
        self._actual.offer(options, wanted if wanted in others else listed)
