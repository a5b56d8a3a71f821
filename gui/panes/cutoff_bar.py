"""The cutoff, as a sentence with a spinner and a slider."""

import math
import sys

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSlider, QToolTip

from core.analysis.study import Study
from core.charts.trace import has_both_classes
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import Dial, dial_of, is_percent, parse_cutoff, shown_cutoff
from core.problems import InputError
from core.results.verdicts import positive_in_words
from gui import theme
from gui.faults import survivable
from gui.session import Session
from gui.view import View
from gui.widgets import Button, Label, configured, pass_shortcuts_on, row, tip


class CutoffSpinner(QDoubleSpinBox):
    """Shows one model's cutoff. Only typing and stepping change it, so a rounded display is never written back."""

    def __init__(self, session: Session, name: str) -> None:
        self._text = ""
        super().__init__()
        configured(self, objectName=name, accessibleName="Cutoff", keyboardTracking=False, accelerated=True)
        self._session = session
        self._model = ""
        self._typed: str | None = None
        self.setDecimals(30)
        self.setRange(-sys.float_info.max, sys.float_info.max)
        self.lineEdit().textEdited.connect(self._note_typing)
        self.editingFinished.connect(self._commit)
        self.valueChanged.connect(self._take_value)
        pass_shortcuts_on(self, self.lineEdit())

    def sizeHint(self) -> QSize:
        letters = max(8, 2 * math.ceil(len(self._text) / 2))
        return QSize(self.fontMetrics().horizontalAdvance("0" * letters) + 34, QAbstractSpinBox.sizeHint(self).height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_cutoff(self, evaluation: Binary, cutoff: float) -> None:
        before, self._text, self._model, self._typed = (
            self._text,
            shown_cutoff(cutoff, evaluation),
            evaluation.name,
            None,
        )
        with QSignalBlocker(self):
            self.setValue(float(self._text.rstrip("%")) if math.isfinite(cutoff) else 0)
            self.lineEdit().setText(self._text)
        if max(len(before), 8) != max(len(self._text), 8):
            self.updateGeometry()

    def _current(self) -> tuple[Binary, float] | None:
        study = self._session.study
        model = next((one for one in study.scored_models if one.name == self._model), None) if study else None
        return (model.binary, model.cutoff) if model else None

    def textFromValue(self, value: float) -> str:
        return self._text

    def valueFromText(self, text: str) -> float:
        return self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return QAbstractSpinBox.StepEnabledFlag.StepUpEnabled | QAbstractSpinBox.StepEnabledFlag.StepDownEnabled

    @survivable
    def stepBy(self, steps: int) -> None:
        self._commit()
        if current := self._current():
            self._session.set_cutoffs({self._model: dial_of(current[0]).stepped(current[1], steps)})

    def _note_typing(self, text: str) -> None:
        self._typed = text

    def _take_value(self, value: float) -> None:
        """For a value set by an assistive tool."""
        self._typed = repr(value)
        self._commit()

    def _commit(self) -> None:
        typed, self._typed, current = self._typed, None, self._current()
        if typed is None or current is None:
            return
        try:
            cutoff = parse_cutoff(typed, current[0], bare_is_percent=is_percent(current[0]))
        except InputError as error:
            self._session.announced.emit(str(error))
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tip(str(error)), self)
        else:
            self._session.end_move()
            self._session.set_cutoffs({self._model: cutoff})
            self._session.end_move()
        if current := self._current():
            self.show_cutoff(*current)


class CutoffBar(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._dial: Dial | None = None
        self._sentence = Label(scale=1.1)
        self._spinner = CutoffSpinner(session, "cutoff")
        self._spinner.setFont(theme.font(1.1, bold=True))
        self._spinner.setToolTip(tip("The cutoff. Lower it to catch more, and raise it for fewer false alarms."))
        self._slider = configured(
            QSlider(Qt.Orientation.Horizontal), objectName="cutoff-slider", accessibleName="Cutoff"
        )
        self._slider.valueChanged.connect(self._slide)
        self._slider.sliderReleased.connect(session.end_move)
        self._find = Button("Find a cutoff…", lambda: session.request("tab", "Cutoff"), "find-a-cutoff")
        self.setLayout(row(self._sentence, self._spinner, (self._slider, 1), self._find, spacing=10))

    def applies(self, study: Study) -> object:
        return study.scored

    def focus_spinner(self) -> None:
        self._spinner.setFocus()
        self._spinner.selectAll()

    def rebuild(self, study: Study) -> None:
        assert study.scored
        self._dial = dial_of(study.scored)
        bound = "at most" if study.scored.columns.lower_is_positive else "at least"
        self._sentence.setText(f"Predict {positive_in_words(study.roles)} when the score is {bound}")
        with QSignalBlocker(self._slider):
            self._slider.setRange(0, len(self._dial.stops) - 1)
        self._find.setVisible(has_both_classes(study))

    def follow(self, study: Study) -> None:
        assert study.scored
        self._spinner.show_cutoff(study.scored, study.model.cutoff)
        if self._dial:
            with QSignalBlocker(self._slider):
                self._slider.setValue(self._dial.place_of(study.model.cutoff))

    def _slide(self, place: int) -> None:
        if self._dial:
            self.session.set_cutoff(float(self._dial.stops[place]))
