"""A box for a number, which reads what is typed as the cutoff box does, in every locale."""

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QFocusEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox

from core.evaluation.cutoff_text import number_in_a_box
from core.problems import InputError
from core.reading.numbers import typed_number
from core.wording import quoted
from gui.widgets import configured, explain_refusal, pass_shortcuts_on, pass_wheel_on

LARGEST = 1e12


class NumberBox(QDoubleSpinBox):
    """Holds a number or, as a percent, a share. What it can't take is explained and undone, never cut down to fit."""

    def __init__(self, name: str, low: float = 0, high: float = 100, percent: bool = True, whole: bool = False) -> None:
        self._whole = whole
        super().__init__()
        configured(self, objectName=name, accessibleName=name.replace("-", " "), keyboardTracking=False)
        self.setDecimals(0 if whole else 12)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 8) + 28)
        self.configure(low, high, percent)
        pass_shortcuts_on(self, self.lineEdit())
        pass_wheel_on(self)

    def configure(self, low: float, high: float, percent: bool) -> None:
        self.setRange(max(low, -LARGEST), min(high, LARGEST))
        self.setSuffix("%" if percent else "")
        self.setSingleStep(0.05 if high <= 1 else 1)

    def name_lowest(self, words: str) -> None:
        """The lowest value is shown as these words, and so is an emptied box."""
        self.setSpecialValueText(words)
        self.setFixedWidth(max(self.width(), self.fontMetrics().horizontalAdvance(words) + 34))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self.text() == self.specialValueText():  # After the click, so that typing replaces the words.
            QTimer.singleShot(0, self, self._select_words)

    def _select_words(self) -> None:
        if self.text() == self.specialValueText():
            self.selectAll()

    def _read(self, text: str) -> float:
        is_percent, bare = self.suffix() == "%", text.replace(self.suffix(), "") if self.suffix() else text
        if self.specialValueText() and bare.strip() in ("", self.specialValueText()):
            return self.minimum()
        value = number_in_a_box(bare, is_share=is_percent or self.maximum() <= 100)
        if self._whole and value != round(min(max(value, -LARGEST), LARGEST)):
            raise InputError(f"{quoted(bare)} is not a whole number.")
        if not self.minimum() <= value <= self.maximum():
            low, high = (f"{end:,.13g}{self.suffix()}" for end in (self.minimum(), self.maximum()))
            raise InputError(f"{quoted(text)} is out of range. This takes from {low} to {high}.")
        return value

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        try:
            self._read(text)
        except InputError:
            return QValidator.State.Intermediate, text, position
        return QValidator.State.Acceptable, text, position

    def fixup(self, text: str) -> str:
        try:
            self._read(text)
        except InputError as error:
            explain_refusal(self, error)
        return text

    def valueFromText(self, text: str) -> float:
        try:
            return self._read(text)
        except InputError:
            return self.value()

    def textFromValue(self, value: float) -> str:
        return f"{value:.13g}"

    @property
    def number(self) -> float:
        self.interpretText()
        return typed_number(repr(self.value()), all_percent=self.suffix() == "%")

    def show_number(self, number: float) -> None:
        with QSignalBlocker(self):
            self.setValue(number * 100 if self.suffix() == "%" else number)


def count_box(name: str, low: int, high: int, when_lowest: str = "") -> NumberBox:
    box = NumberBox(name, low, high, percent=False, whole=True)
    box.name_lowest(when_lowest)
    return box
