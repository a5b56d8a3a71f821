"""The one question that stands between a file and its figures."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from core.analysis import edits
from core.analysis.mismatches import Mismatch, OutcomesNeeded
from core.problems import Question, Topic
from core.roles.roles import NO_COLUMN, Task
from core.wording import quoted, shortened, without_flags
from gui.dialogs.import_options import DATE_ORDER_WORDING
from gui.pages.page import Page, on_paper
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, Picker, column, emptied, holding, literal, row, scrolling

MOST_BUTTONS = 12
MOST_SUBJECTS = 100
_WORDING = {
    Topic.DECIMAL: {".": "A point: 1,250.75", ",": "A comma: 1.250,75"},
    Topic.DATE_ORDER: DATE_ORDER_WORDING,
    Topic.TASK: {Task.MULTICLASS.value: "Classes", Task.REGRESSION.value: "Amounts"},
}


class QuestionPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._text = Label(wrap=True, bold=True, scale=1.3)
        self._text.setObjectName("question")
        self._answers = column(spacing=12)
        self.setLayout(column(self._text, self._answers, STRETCH, margin=24, spacing=14))
        session.changed.connect(self._show)
        self._show()

    def _answer(self, question: Question, *answers: str) -> None:
        if state := self._session.state:
            self._session.edit(lambda analysis: edits.answered(analysis, question, answers, state.source.table))

    def _ways_out(self, mismatch: Mismatch) -> QWidget:
        ways = [(text, partial(self._session.edit, edit)) for text, edit in mismatch.ways_out]
        if isinstance(mismatch, OutcomesNeeded):
            ways.insert(0, ("Choose the outcomes file…", partial(self._session.request, "join")))
        grid = QGridLayout()
        for place, (text, act) in enumerate(ways):
            button = Button(literal(shortened(text, 56)), act, "way-out", text)
            button.setMinimumHeight(34)
            grid.addWidget(button, *divmod(place, 4))
        return holding(row(grid, STRETCH))

    def _buttons(self, question: Question) -> QWidget:
        grid = QGridLayout()
        for place, option in enumerate(question.options[:MOST_BUTTONS]):
            text = _WORDING.get(question.topic, {}).get(option, option)
            button = Button(literal(shortened(text, 32)), partial(self._answer, question, option), "answer", text)
            button.setMinimumHeight(34)
            grid.addWidget(button, *divmod(place, 4))
        if len(question.options) > MOST_BUTTONS:
            others = Picker("other-answers", partial(self._answer, question))
            others.setPlaceholderText("Another…")
            others.offer_names(question.options[MOST_BUTTONS:])
            grid.addWidget(others, MOST_BUTTONS // 4, 0)
        return holding(row(grid, STRETCH))

    def _pairs(self, question: Question) -> QWidget:
        grid, pickers = QGridLayout(), list[Picker]()
        done = Button("Continue", lambda: self._answer(question, *(picker.value for picker in pickers)), "answer-pairs")
        done.setEnabled(False)
        for place, subject in enumerate(question.subjects[:MOST_SUBJECTS]):
            picker = Picker(f"pair-{place + 1}", lambda _: done.setEnabled(all(one.value for one in pickers)), 22)
            picker.setPlaceholderText("Pick…")
            picker.setAccessibleName(subject)
            picker.offer_names(
                question.options, first=[("(a class of its own)", subject)] * (question.topic is Topic.SAME_CLASS)
            )
            pickers.append(picker)
            grid.addWidget(Label(f"{quoted(subject)} goes with"), place, 0)
            grid.addWidget(picker, place, 1)
        grid.addWidget(done, len(pickers), 1)
        return holding(row(grid, STRETCH))

    def _show(self) -> None:
        emptied(self._answers)
        obstacle = self._session.state.obstacle if self._session.state else None
        self._text.setText(without_flags(str(obstacle or "")))
        if not isinstance(obstacle, Question):
            afresh, has_ways = Button("Start afresh", self._session.start_afresh), isinstance(obstacle, Mismatch)
            if isinstance(obstacle, Mismatch):
                self._answers.addWidget(self._ways_out(obstacle))
            lead = f"{'Or change' if has_ways else 'Change'} the pickers above, or drop every choice."
            self._answers.addWidget(holding(row(lead, afresh, STRETCH)))
            return
        self._answers.addWidget(self._pairs(obstacle) if obstacle.subjects else self._buttons(obstacle))
        if obstacle.topic is Topic.PREDICTION:
            fit = Button("Fit a model…", lambda: self._session.request("tab", "Fit"), "offer-fit")
            self._answers.addWidget(holding(row("No predictions yet? Sugarcube can make them.", fit, STRETCH)))
        elif obstacle.topic is Topic.ACTUAL:
            none = Button("The file has no outcomes", partial(self._answer, obstacle, NO_COLUMN))
            self._answers.addWidget(holding(row(none, STRETCH)))


QUESTION = Page("Start", lambda state: state.obstacle, lambda session: scrolling(on_paper(QuestionPane(session))))
