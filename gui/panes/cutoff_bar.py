"""The rule, as a sentence with a spinner and a slider for each of its numbers."""

import math
import sys
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSlider

from core.analysis import choices, deciding
from core.analysis.study import Study
from core.charts.two_classes import has_both_classes
from core.decisions.model import Model
from core.evaluation.cutoff_text import Dial, dial_for, is_percent, parse_cutoff, parse_top, review_edge, shown_cutoff
from core.evaluation.rule import Handle
from core.problems import InputError
from core.results.figures import positive_in_words
from core.wording import quoted, without_flags
from core.words import by_words
from gui import theme
from gui.faults import survivable
from gui.panes.review_handle import ReviewHandle
from gui.session import Session
from gui.view import View
from gui.widgets import Button, Label, configured, explain_refusal, holding, pass_shortcuts_on, pass_wheel_on, row, tip

_HINTS = {
    Handle.CUTOFF: "The cutoff. Lower it to catch more, and raise it for fewer false positives.",
    Handle.REVIEW: "Rows between this score and the cutoff are sent for review, as are those at this very score.",
    Handle.TOP: "At most so many rows are flagged. Rows with the same score go in or stay out together.",
}


class CutoffSpinner(QDoubleSpinBox):
    """Shows one model's cutoff. Only typing and stepping change it, so a rounded display is never written back."""

    handle, title = Handle.CUTOFF, "Cutoff"

    def __init__(self, session: Session, name: str) -> None:
        self._text = ""
        super().__init__()
        configured(self, objectName=name, accessibleName=self.title, keyboardTracking=False, accelerated=True)
        self._session = session
        self._model = ""
        self._typed: str | None = None
        self.setDecimals(30)
        self.setRange(-sys.float_info.max, sys.float_info.max)
        self.lineEdit().textEdited.connect(self._note_typing)
        self.editingFinished.connect(self._commit)
        self.valueChanged.connect(self._take_value)
        pass_shortcuts_on(self, self.lineEdit())
        pass_wheel_on(self)

    def sizeHint(self) -> QSize:
        letters = max(8, 2 * math.ceil(len(self._text) / 2))
        return QSize(self.fontMetrics().horizontalAdvance("0" * letters) + 34, QAbstractSpinBox.sizeHint(self).height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def spell(self, value: float, model: Model) -> str:
        return shown_cutoff(value, model.binary)

    def read(self, typed: str, model: Model) -> float:
        return parse_cutoff(typed, model.binary, bare_is_percent=is_percent(model.binary))

    def enter(self, value: float, model: Model) -> None:
        self._session.end_move()
        self._session.set_cutoffs({model.name: value}, self.handle)
        self._session.end_move()

    def show_model(self, model: Model) -> None:
        value = model.rule.handles[self.handle]
        before, self._text, self._model, self._typed = self._text, self.spell(value, model), model.name, None
        with QSignalBlocker(self):
            self.setValue(float(self._text.rstrip("%")) if math.isfinite(value) else 0)
            self.lineEdit().setText(self._text)
        if max(len(before), 8) != max(len(self._text), 8):
            self.updateGeometry()

    def _current(self) -> Model | None:
        study = self._session.study
        model = next((one for one in study.scored_models if one.name == self._model), None) if study else None
        return model if model and self.handle in model.rule.handles else None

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
        if model := self._current():
            self._session.set_cutoffs({model.name: self.stepped(model, steps)}, self.handle)

    def stepped(self, model: Model, steps: int) -> float:
        return dial_for(model.rule, model.binary).stepped(model.rule.handles[self.handle], steps)

    def _note_typing(self, text: str) -> None:
        self._typed = text

    def _take_value(self, value: float) -> None:
        """For a value set by an assistive tool."""
        self._typed = repr(value)
        self._commit()

    def _commit(self) -> None:
        typed, self._typed, model = self._typed, None, self._current()
        if typed is None or model is None:
            return
        try:
            value = self.read(typed, model)
        except InputError as error:
            self._session.announced.emit(without_flags(str(error)))
            explain_refusal(self, error)
        else:
            self.enter(value, model)
        if model := self._current():
            self.show_model(model)


class ReviewSpinner(CutoffSpinner):
    handle, title = Handle.REVIEW, "Start of the review zone"

    def read(self, typed: str, model: Model) -> float:
        deciding.check_review(model, start := super().read(typed, model))
        return start


class TopSpinner(CutoffSpinner):
    handle, title = Handle.TOP, "Number of top rows"

    def spell(self, value: float, model: Model) -> str:
        return str(int(value))

    def read(self, typed: str, model: Model) -> float:
        return parse_top(typed)

    def stepped(self, model: Model, steps: int) -> float:
        return model.setting + steps

    def enter(self, value: float, model: Model) -> None:
        """An edit and no move, so that the slider and the charts span the new number."""
        self._session.edit(choices.TOP.to(int(value)))


class CutoffBar(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._dial: Dial | None = None
        self._sentence, self._sequel = Label(scale=1.1), Label(scale=1.1)
        cutoff, review, top = (
            CutoffSpinner(session, "cutoff"),
            ReviewSpinner(session, "review"),
            TopSpinner(session, "top"),
        )
        self._spinners = {one.handle: one for one in (cutoff, review, top)}
        for spinner in self._spinners.values():
            spinner.setFont(theme.font(1.1, bold=True))
            spinner.setToolTip(tip(_HINTS[spinner.handle]))
        self._slider = configured(QSlider(Qt.Orientation.Horizontal), objectName="cutoff-slider", minimumWidth=120)
        self._review = ReviewHandle(self._slider)
        self._sliders: dict[Handle, QSlider] = {}
        for slider in (self._slider, self._review):
            slider.valueChanged.connect(partial(self._slide, slider))
            slider.sliderReleased.connect(session.end_move)
        self._find = Button("", lambda: session.request("tab", "Cutoff"), "find-a-cutoff")
        self._find.setSizePolicy(configured(self._find.sizePolicy(), retainSizeWhenHidden=True))
        self._way_to_tab = holding(row(self._find))
        self.setLayout(
            row(self._sentence, cutoff, top, self._sequel, review, (self._slider, 1), self._way_to_tab, spacing=10)
        )

    def applies(self, study: Study) -> object:
        return study.scored

    def offer_tab(self, is_elsewhere: bool) -> None:
        """The button that leads to the Cutoff tab goes while that is open. It keeps its room, so the slider stays."""
        self._find.setVisible(is_elsewhere)

    def focus_spinner(self) -> None:
        spinner = self._spinners[next(iter(self._sliders), Handle.CUTOFF)]
        spinner.setFocus()
        spinner.selectAll()

    def rebuild(self, study: Study) -> None:
        model = study.model
        self._sliders = dict(zip(model.rule.handles, (self._slider, self._review), strict=False))
        has_review = Handle.REVIEW in self._sliders
        predict = f"{by_words('Predict', 'Rule in') if has_review else 'Predict'} {positive_in_words(study.roles)}"
        if top := model.capacity:
            sentence, sequel = f"{predict} for the top", f"rows a {top.per}" if top.per else "rows"
        else:
            bound = "at most" if model.columns.lower_is_positive else "at least"
            # Two cutoffs leave no room for the name.
            score = "the score" if has_review else quoted(model.name, 38)
            sentence, sequel = f"{predict} when {score} is {bound}", f"and {review_edge(model.binary)}" * has_review
        self._sentence.setText(sentence)
        self._sequel.say(sequel)
        for handle, spinner in self._spinners.items():
            spinner.setVisible(handle in self._sliders)
        self._review.setVisible(has_review)
        self._slider.setAccessibleName(TopSpinner.title if top else CutoffSpinner.title)
        is_plain = not (top or has_review)
        self._find.setText("Find a cutoff…" if is_plain else "Change the rule…")
        self._way_to_tab.setVisible(has_both_classes(study) or not is_plain)
        self._take_dial(model)

    def _take_dial(self, model: Model) -> None:
        self._dial = dial_for(model.rule, model.binary)
        for slider in (self._slider, self._review):
            with QSignalBlocker(slider):
                slider.setRange(0, len(self._dial.stops) - 1)

    def follow(self, study: Study) -> None:
        model = study.model
        if self._dial and model.capacity and model.capacity.top > self._dial.span[1]:
            self._take_dial(model)
        assert self._dial
        for handle, value in model.rule.handles.items():
            self._spinners[handle].show_model(model)
            with QSignalBlocker(self._sliders[handle]):
                self._sliders[handle].setValue(self._dial.place_of(value))

    def _slide(self, slider: QSlider, place: int) -> None:
        for handle, own in self._sliders.items():
            if own is slider and self._dial:
                self.session.set_cutoff(float(self._dial.stops[place]), handle)
        if slider is self._review and self.session.study:  # It stops at the cutoff.
            self.follow(self.session.study)
