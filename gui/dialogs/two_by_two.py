"""Takes the four counts of a table from a paper or a lesson."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from core.analysis.typed import TypedTable, count_in, prevalence_in
from core.evaluation.confusion import Cell
from core.problems import InputError
from gui.dialogs.basic import Dialog
from gui.widgets import STRETCH, Label, column, configured, row


class TwoByTwo(Dialog):
    """Laid out as papers do, with the test down the side. `start` is the table that was typed last."""

    edits_the_file = False

    def __init__(self, parent: QWidget, start: TypedTable | None, chosen: Callable[[TypedTable], object]) -> None:
        super().__init__(parent, "Type a 2×2 table")
        self._chosen = chosen
        grid = configured(QGridLayout(), horizontalSpacing=14, verticalSpacing=10)
        for place, side in enumerate(("positive", "negative"), 1):
            grid.addWidget(Label(f"Really {side}", bold=True), 0, place)
            grid.addWidget(Label(f"Test or model\nsays {side}", bold=True), place, 0)
        self._counts = {cell: self._box(f"count-{cell.key}", f"{cell.label}s") for cell in Cell}
        for cell, box in self._counts.items():
            box.setText(str(start.counts[cell]) if start else "")
            grid.addLayout(column(box, Label(f"{cell.label}s", muted=True), spacing=2), 1 + cell // 2, 1 + cell % 2)
        self._prevalence = self._box("table-prevalence", "Prevalence in percent")
        self._prevalence.setFixedWidth(80)
        self._prevalence.setText(f"{start.prevalence * 100:.12g}" if start and start.prevalence else "")
        self._problem = configured(Label(wrap=True, bold=True), objectName="table-problem")
        self._problem.hide()
        self.lay_out(
            Label("How many cases are in each cell?"),
            grid,
            row("Prevalence in real use:", self._prevalence, "%", STRETCH),
            Label("Leave it empty if the table's own share of positives is the real one.", muted=True),
            self._problem,
            confirm="Show the figures",
        )

    @staticmethod
    def _box(name: str, meaning: str) -> QLineEdit:
        return configured(QLineEdit(), objectName=name, accessibleName=meaning, alignment=Qt.AlignmentFlag.AlignRight)

    def accept(self) -> None:
        """What can't be taken is explained here, and all that was typed stays."""
        counts = []
        try:
            for cell, box in self._counts.items():
                box.setFocus()
                counts.append(count_in(box.text(), cell))
            self._prevalence.setFocus()
            table = TypedTable(tuple(counts), prevalence_in(self._prevalence.text()))
        except InputError as error:
            self._problem.setText(str(error))
            self._problem.show()
            return
        super().accept()
        self._chosen(table)
