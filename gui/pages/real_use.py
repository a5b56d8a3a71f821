"""Prevalence and payoffs for predicted labels, which have no cutoff to choose."""

from PySide6.QtWidgets import QWidget

from core.analysis.study import Study
from core.results.money import has_stakes, real_use_sheet
from gui.pages.page import Page, Panes, on_paper
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.panes.stakes import StakesPane
from gui.session import Session
from gui.widgets import Label, column, holding, scrolling

LEAD = "What would these predictions do in real use? Say how common the positives are there, and what is at stake."


def _has_labels(study: Study) -> bool:
    return has_stakes(study) and not study.scored


def _build(session: Session) -> QWidget:
    stakes = scrolling(on_paper(StakesPane(session)))
    stakes.setMinimumWidth(430)
    figures = LiveSheet(session, SheetView("real-use"), real_use_sheet, _has_labels)
    lead = on_paper(holding(column(Label(LEAD, wrap=True, scale=1.15), margin=8)))
    return holding(column(lead, (Panes(session, "real-use-panes", (stakes, 46), (figures, 54)), 1), spacing=1))


REAL_USE = Page("Real use", lambda state: state.study and _has_labels(state.study), _build)
