"""Prevalence and payoffs for predicted labels, which have no cutoff to choose."""

from PySide6.QtWidgets import QWidget

from core.analysis.study import Study
from core.results.rules.money import has_stakes, real_use_answer, real_use_sheet
from gui.pages.page import Page, Panes, led, on_paper
from gui.panes.live_sheet import LiveSheet
from gui.panes.payoffs import PayoffsPane
from gui.panes.prevalence import PrevalencePane
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.widgets import column, holding, scrolling

LEAD = "What would these predictions do in real use? Say how common the positives are there, and what is at stake."


def _has_labels(study: Study) -> bool:
    return has_stakes(study) and not study.scored


def _answer(study: Study) -> str:
    return (real_use_answer(study.model) or LEAD) if _has_labels(study) else ""


def _build(session: Session) -> QWidget:
    stakes = scrolling(on_paper(holding(column(PrevalencePane(session), (PayoffsPane(session), 1), spacing=0))))
    stakes.setMinimumWidth(430)
    figures = LiveSheet(session, SheetView("real-use"), real_use_sheet, _has_labels)
    panes = Panes(session, "real-use-panes", (stakes, 46), (figures, 54))
    return led(session, "real-use-answer", _answer, panes, lines=2)


REAL_USE = Page("Real use", lambda state: state.study and _has_labels(state.study), _build)
