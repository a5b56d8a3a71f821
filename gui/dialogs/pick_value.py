"""Asks for a column and one of its values."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from core.evaluation.groups import suggested_values
from core.evaluation.scope import IS_NOT
from core.reading.table import Table
from gui.dialogs.basic import Dialog
from gui.jobs import Jobs
from gui.widgets import Label, Picker, configured, pass_wheel_on, row

SUGGESTING = "suggesting values"
HINT = (
    "Pick a value or type one. Numbers also take a range, such as “20 to 29”, “under 20” or “30 or more”. "
    "So do dates: “2026-03-05 to 2026-03-20”, “before 2026-Q2” or “2026-03 or later”."
)


class PickValue(Dialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, table: Table, title: str, lead: str, chosen: Callable[[str, str], object]
    ) -> None:
        super().__init__(parent, title)
        self._jobs, self._table = jobs, table
        self._column = Picker("column", self._suggest, 16)
        self._column.setPlaceholderText("Pick a column…")
        self._column.offer_names(table.names)
        self._relation = Picker("relation", letters=5)
        self._relation.offer([("is", ""), ("is not", IS_NOT)], "")
        self._value = configured(
            QComboBox(), objectName="value", accessibleName="Value", editable=True, minimumWidth=200
        )
        self._value.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        pass_wheel_on(self._value)
        self._value.editTextChanged.connect(self._check)
        self.lay_out(
            Label(lead),
            row((self._column, 1), self._relation, (self._value, 1)),
            Label(HINT, muted=True, wrap=True),
            confirm="Apply",
        )
        self._value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if editor := self._value.lineEdit():
            editor.returnPressed.connect(self.confirm.click)
        self._check()
        self.accepted.connect(
            lambda: chosen(self._column.value, self._relation.value + self._value.currentText().strip())
        )
        self.finished.connect(lambda: jobs.cancel(SUGGESTING))

    def _check(self) -> None:
        self.confirm.setEnabled(bool(self._column.value and self._value.currentText().strip()))

    def _suggest(self, name: str) -> None:
        def offer(values: list[str]) -> None:
            typed = self._value.currentText()
            self._value.addItems(values)
            if typed:
                self._value.setEditText(typed)

        self._value.clear()
        column = self._table[name]
        self._jobs.run(SUGGESTING, lambda: suggested_values(column), offer, refused=lambda error: None)
