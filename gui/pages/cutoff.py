"""Choosing the cutoff from a goal."""

from PySide6.QtWidgets import QWidget

from core.charts import by_cutoff, curves
from core.charts.trace import has_both_classes, scored
from core.results.results import Results
from core.results.sheet import Sheet
from core.results.sheets import tenths_sheet
from gui.pages.page import Page, Panes, ViewTabs, on_paper
from gui.panes.chart_pane import ChartPane
from gui.panes.goal import GoalPane
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.panes.stakes import StakesPane
from gui.session import Session
from gui.view import View
from gui.widgets import scrolling


def _build(session: Session) -> QWidget:
    def tenths(results: Results) -> Sheet:
        return tenths_sheet(scored(results.study))

    charts: dict[str, View] = {
        "Figures": ChartPane(session, by_cutoff.cutoff_curves, "goal-curves"),
        "Value": ChartPane(session, by_cutoff.value),
        "Gains": ChartPane(session, curves.gains),
        "Lift": ChartPane(session, curves.lift),
        "Tenths": LiveSheet(session, SheetView("tenths"), tenths, has_both_classes),
        "Decision curve": ChartPane(session, by_cutoff.decision_curve),
    }
    goal, stakes = scrolling(on_paper(GoalPane(session))), scrolling(on_paper(StakesPane(session)))
    goal.setMinimumWidth(390)
    stakes.setMinimumWidth(235)
    return Panes(session, "cutoff", (goal, 36), (stakes, 21), (ViewTabs(session, "cutoff-charts", charts), 43))


CUTOFF = Page("Cutoff", lambda state: state.study and has_both_classes(state.study), _build)
