"""The questions themselves: a picker for each, or buttons for a single simple one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QStyle, QStyleOptionComboBox, QStylePainter, QWidget

from core.analysis.options import Option, elided
from core.analysis.proposal import Entry
from core.problems import Topic
from core.wording import without_flags
from gui.faults import survivable
from gui.widgets import Button, Caption, Label, Picker, column, configured, holding, literal, row, tip

MOST_BUTTONS = 4
Texts = tuple[str, ...]


def _spelled(option: Option) -> str:
    return f"{elided(option.label, 64)}   ({option.detail})" if option.detail else elided(option.label, 100)


def _button_count(entry: Entry) -> int:
    return min(len(entry.answer.question.options), MOST_BUTTONS)


class AnswerPicker(Picker):
    """Shows only the answer's name when closed, and each option's detail in its list."""

    def __init__(self, name: str, picked: Callable[[Texts], object]) -> None:
        super().__init__(name, picked, letters=16)
        self._offered: Sequence[Option] = ()
        self.setPlaceholderText("Pick…")

    def offer_options(self, options: Sequence[Option], texts: Texts | None) -> None:
        self._offered = options
        self.offer(((_spelled(option), option.texts) for option in options), texts)
        self.setToolTip(tip(self._label))

    @property
    def _label(self) -> str:
        return self._offered[self.currentIndex()].label if self.currentIndex() >= 0 else self.placeholderText()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page must not change the answers that pass under the pointer."""
        event.ignore()

    @survivable
    def paintEvent(self, event: QPaintEvent) -> None:
        look = QStyleOptionComboBox()
        self.initStyleOption(look)
        look.currentText = self.fontMetrics().elidedText(self._label, Qt.TextElideMode.ElideMiddle, self.width() - 30)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, look)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, look)


class AnswerButton(Button):
    """`considered` is sent when the pointer or the focus comes to it, and `passed` when either leaves."""

    considered = Signal()
    passed = Signal()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn):
            self.considered.emit()
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self.passed.emit()
        return super().event(event)


class OneClick(QWidget):
    """The likeliest answers to one question, as buttons. The others are in a picker. The preview is of `in_view`."""

    considered = Signal(tuple)
    chosen = Signal(tuple)
    other_picked = Signal(tuple)

    def __init__(self, entry: Entry) -> None:
        super().__init__()
        count = _button_count(entry)
        self._offered, others = entry.options[:count], entry.options[count:]
        self._buttons: list[AnswerButton] = []
        self.in_view = next(option for option in self._offered if option.texts == entry.answer.texts)
        self._guess = self._offered.index(self.in_view)
        grid = configured(QGridLayout(), horizontalSpacing=10, verticalSpacing=4)
        for place, option in enumerate(self._offered):
            text = literal(elided(option.label, 40))
            button = AnswerButton(text, partial(self.chosen.emit, option.texts), "answer", option.label)
            configured(button, minimumSize=QSize(150, 30), accessibleDescription=option.detail)
            button.considered.connect(partial(self._consider, option))
            button.passed.connect(self._consider_the_focused)
            self._buttons.append(button)
            is_guess = option.texts == entry.answer.texts and not entry.answer.question.is_toss_up
            detail = Caption()
            detail.setText(" · ".join(filter(None, ["Best guess" * is_guess, option.detail])))
            button.setDefault(is_guess)
            grid.addWidget(button, place, 0)
            grid.addWidget(detail, place, 1)
        if others:
            picker = AnswerPicker("other-answers", self.other_picked.emit)
            picker.setPlaceholderText("Another…")
            picker.offer_options(others, None)
            grid.addWidget(picker, count, 0)
        grid.setColumnStretch(1, 1)
        question = Label(without_flags(str(entry.answer.question)), wrap=True, bold=True, scale=1.3)
        question.setObjectName("question")
        self.setLayout(column(question, grid, spacing=8))
        self.setFocusProxy(self._buttons[self._guess])

    @staticmethod
    def suits(entries: Sequence[Entry]) -> bool:
        """Whether these open questions are a single simple one."""
        if len(entries) != 1:
            return False
        answer, offered = entries[0].answer, entries[0].options[: _button_count(entries[0])]
        return not answer.is_pairing and any(option.texts == answer.texts for option in offered)

    def _consider_the_focused(self) -> None:
        place = next((place for place, button in enumerate(self._buttons) if button.hasFocus()), self._guess)
        self._consider(self._offered[place])

    def _consider(self, option: Option) -> None:
        if option is not self.in_view:
            self.in_view = option
            self.considered.emit(option.texts)


class Line(QWidget):
    def __init__(self, entry: Entry, picked: Callable[[Entry, Texts], object]) -> None:
        super().__init__()
        self._entry, answer = entry, entry.answer
        self.picker = AnswerPicker(f"answer-{answer.topic.name.lower()}", lambda texts: picked(self._entry, texts))
        self.picker.setAccessibleName(f"{entry.heading} {answer.subject or ''}")
        self._detail = Caption()
        if not answer.is_pairing:
            self.setLayout(row((self.picker, 1), (self._detail, 1), spacing=10))
        else:
            subject = Caption(muted=False)
            subject.setText(f"“{elided(str(answer.subject), 30)}” goes with")
            has_details = any(option.detail for option in entry.options)
            self.setLayout(row((subject, 2), (self.picker, 2), *[(self._detail, 1)] * has_details, spacing=10))

    def show_entry(self, entry: Entry) -> None:
        self._entry, texts = entry, entry.answer.texts
        self.picker.offer_options(entry.options, texts)
        if entry.answer.topic is Topic.DIRECTION:
            self._detail.setText(f"in “{elided(str(entry.answer.subject), 40)}”")
        else:
            self._detail.setText(next((option.detail for option in entry.options if option.texts == texts), ""))


class AnswerForm(QWidget):
    """Lines are kept while their question is, so that the focus and an open list outlast a new proposal."""

    picked = Signal(object, tuple)

    def __init__(self) -> None:
        super().__init__()
        self._lines: dict[object, Line] = {}
        self._headings: list[QWidget] = []
        self._list = column(spacing=3)
        self.setLayout(self._list)

    @property
    def pickers(self) -> list[AnswerPicker]:
        return [line.picker for line in self._lines.values()]

    def _add_heading(self, text: str, remark: str, is_open: bool) -> None:
        label = configured(Label(text, wrap=True, bold=is_open), objectName="question" if is_open else "")
        heading = holding(row((label, 1), *[Label(remark, muted=True)] * bool(remark)))
        heading.setContentsMargins(0, 7 * bool(self._headings), 0, 0)
        self._headings.append(heading)
        self._list.addWidget(heading)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        old, stale = self._lines, self._headings
        self._lines, self._headings = {}, []
        while self._list.takeAt(0):
            pass
        for heading, group in groupby(entries, lambda entry: entry.heading):
            members = list(group)
            answers = [entry.answer for entry in members]
            is_open = any(one.is_open for one in answers)
            remark = "Please check" if answers[0].question.is_toss_up else "Best guess"
            self._add_heading(heading, remark * (is_open and not any(one.is_said for one in answers)), is_open)
            for entry in members:
                key = entry.answer.key
                line = self._lines[key] = old.pop(key) if key in old else Line(entry, self.picked.emit)
                line.show_entry(entry)
                self._list.addWidget(line)
        for widget in (*stale, *old.values()):
            widget.hide()
            widget.deleteLater()
