"""Prevalence and payoffs for predicted labels, which have no cutoff to choose."""

from PySide6.QtWidgets import QWidget

from core.analysis.study import Study
from core.results.rules.money import has_stakes, real_use_answer, real_use_sheet
from gui.pages.page import Page, Panes, on_paper
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.panes.stakes import StakesPane
from gui.session import Session
from gui.view import View
from gui.widgets import Caption, column, configured, holding, scrolling

LEAD = "What would these predictions do in real use? Say how common the positives are there, and what is at stake."


def _has_labels(study: Study) -> bool:
    return has_stakes(study) and not study.scored


class Answer(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._text = configured(Caption(lines=2, scale=1.1, bold=True, muted=False), objectName="real-use-answer")
        self.setLayout(column(self._text, margin=8))

    def applies(self, study: Study) -> object:
        return _has_labels(study)

    def rebuild(self, study: Study) -> None:
        self._text.setText(real_use_answer(study.model) or LEAD)


def _build(session: Session) -> QWidget:
    stakes = scrolling(on_paper(StakesPane(session)))
    stakes.setMinimumWidth(430)
    figures = LiveSheet(session, SheetView("real-use"), real_use_sheet, _has_labels)
    lead = on_paper(Answer(session))
    return holding(column(lead, (Panes(session, "real-use-panes", (stakes, 46), (figures, 54)), 1), spacing=1))


REAL_USE = Page("Real use", lambda state: state.study and _has_labels(state.study), _build)
