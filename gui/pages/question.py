"""What stands between a file and its figures: questions, or a saved rule that does not fit it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from core.analysis import edits
from core.analysis.mismatches import Mismatch, ModelFilesNeeded, OutcomesNeeded
from core.analysis.options import NO_OUTCOMES
from core.analysis.proposal import Entry
from core.analysis.study import Study
from core.problems import Question, Topic
from core.roles.roles import NO_COLUMN
from core.wording import shortened, without_flags
from gui.pages.fit import is_lesson_in_fitting
from gui.pages.page import Page, on_paper
from gui.panes.asking import AskingPane, Worked
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, Picker, column, emptied, holding, literal, row, scrolling


class SheetLine(QWidget):
    """A table that makes no sense may be the wrong sheet of its workbook."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._count = session, Label(muted=True)
        self._sheet = Picker("question-sheet", self._open, 20)
        self.setLayout(row("Sheet", self._sheet, self._count, STRETCH, spacing=8))
        session.changed.connect(self._show)
        session.unchanged.connect(self._show)
        self._show()

    def _open(self, sheet: str) -> None:
        self._session.edit(lambda one: edits.with_reading(one, replace(one.reading, sheet=sheet, header_row=None)))

    def _show(self) -> None:
        table = self._session.state.source.file if self._session.state else None
        if table and len(table.sheets) > 1:
            self._sheet.offer_names(table.sheets, table.settings.sheet)
            self._count.setText(f"one of {len(table.sheets)} in this workbook")
        if not table or len(table.sheets) < 2:
            self.hide()
        elif self.parent():
            self.show()


class Questions(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._outcome: Entry | None = None
        self._is_new = True
        self._continue = Button("Continue", lambda: self._pane.confirm(), "confirm-answers")
        self._continue.setDefault(True)
        self._continue.setMinimumSize(110, 30)
        self._no_outcomes = Button(NO_OUTCOMES, self._go_without_outcomes, "no-outcomes")
        fit = Button("Fit a model…", lambda: session.request("tab", "Fit"), "offer-fit", "Sugarcube can make them.")
        self._fit = holding(row("No predictions yet?", fit))
        footer = holding(row(self._continue, self._no_outcomes, STRETCH, self._fit, spacing=10))
        self._pane = AskingPane(session, (), [footer], one_click=True)
        self._pane.worked_out.connect(self._show_footer)
        self.setLayout(column(SheetLine(session), (self._pane, 1), margin=8, spacing=8))
        session.changed.connect(self._start)
        self._start()

    def _start(self) -> None:
        state, self._is_new = self._session.state, True
        for widget in (self._continue, self._no_outcomes, self._fit):
            widget.hide()
        self._pane.start(state if state and isinstance(state.obstacle, Question) else None)

    def _go_without_outcomes(self) -> None:
        if self._outcome:
            self._pane.choose(self._outcome, (NO_COLUMN,))

    def _show_footer(self, worked: Worked) -> None:
        asked, one_click = {entry.answer.topic: entry for entry in worked.proposal.open_entries}, self._pane.one_click
        self._outcome = asked.get(Topic.ACTUAL)
        self._no_outcomes.setVisible(bool(self._outcome and NO_COLUMN not in self._outcome.answer.question.options))
        self._fit.setVisible(Topic.PREDICTION in asked)
        self._continue.setEnabled(isinstance(worked.proposal.result, Study))
        self._continue.setVisible(not one_click)
        if self._is_new and self.isVisible():
            (one_click or self._continue).setFocus()
        self._is_new = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._continue.isVisible():
            self._continue.click()
        else:
            super().keyPressEvent(event)


class WaysOut(QWidget):
    """For an obstacle that is no question."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._text = Label(wrap=True, bold=True, scale=1.3)
        self._text.setObjectName("question")
        self._ways = column(spacing=12)
        self.setLayout(column(self._text, self._ways, SheetLine(session), STRETCH, margin=24, spacing=14))
        session.changed.connect(self._show)
        self._show()

    def _ways_out(self, mismatch: Mismatch) -> QWidget:
        ways = [(text, partial(self._session.edit, edit)) for text, edit in mismatch.ways_out]
        if isinstance(mismatch, ModelFilesNeeded):
            ways.insert(0, ("Choose the other files…", partial(self._session.request, "model files")))
        if isinstance(mismatch, OutcomesNeeded):
            ways.insert(0, ("Choose the outcomes file…", partial(self._session.request, "join")))
        grid = QGridLayout()
        for place, (text, act) in enumerate(ways):
            button = Button(literal(shortened(text, 56)), act, "way-out", text)
            button.setMinimumHeight(34)
            grid.addWidget(button, *divmod(place, 4))
        return holding(row(grid, STRETCH))

    def _show(self) -> None:
        emptied(self._ways)
        obstacle = self._session.state.obstacle if self._session.state else None
        self._text.setText(without_flags(str(obstacle or "")))
        if isinstance(obstacle, Mismatch):
            self._ways.addWidget(self._ways_out(obstacle))
        lead = f"{'Or change' if isinstance(obstacle, Mismatch) else 'Change'} the pickers above, or drop every choice."
        self._ways.addWidget(holding(row(lead, Button("Start afresh", self._session.start_afresh), STRETCH)))


class Start(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.addWidget(scrolling(on_paper(WaysOut(session))))
        self.addWidget(on_paper(Questions(session)))
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        state = self._session.state
        self.setCurrentIndex(bool(state and isinstance(state.obstacle, Question)))


QUESTION = Page(
    "Start", lambda state: state.obstacle and not is_lesson_in_fitting(state), Start, has_rows=lambda state: True
)
