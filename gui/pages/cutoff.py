"""Choosing the rule: its answer on top, one form at a time on the left, and the evidence on the right."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from core.analysis.study import Study
from core.charts import by_cutoff, curves
from core.charts.two_classes import has_both_classes
from core.results.results import Results
from core.results.rules.second_cutoff import both_cutoffs_sheet, has_review
from core.results.sheet import Sheet
from core.results.sheets import at_the_rule_sheet, tenths_sheet
from gui.pages.page import Page, Panes, ViewTabs, on_paper
from gui.panes.capacity import CapacityPane
from gui.panes.chart_pane import ChartPane
from gui.panes.goal import GoalPane
from gui.panes.live_sheet import LiveSheet
from gui.panes.payoffs import PayoffsPane
from gui.panes.prevalence import PrevalencePane
from gui.panes.rule_switch import RuleSwitch
from gui.panes.sheet_view import SheetView
from gui.panes.zones import ZonesPane
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, column, holding, scrolling


class Offered(View):
    """Contents that get a tab only for some studies."""

    def __init__(self, session: Session, contents: QWidget, applies: Callable[[Study], object]) -> None:
        super().__init__(session)
        self._applies = applies
        self.setLayout(column(contents))

    def applies(self, study: Study) -> object:
        return self._applies(study)


def _form(form: View, *results: LiveSheet) -> View:
    """It scrolls where the window is too low for it."""
    for sheet in results:
        sheet.setContentsMargins(10, 0, 10, 10)
    contents = holding(column(form, *results, STRETCH, spacing=0))
    return Offered(form.session, scrolling(on_paper(contents)), form.applies)


def _forms(session: Session) -> QWidget:
    def both_cutoffs(results: Results) -> Sheet:
        return both_cutoffs_sheet(results.study.model, results.effort)

    def has_both_cutoffs(study: Study) -> bool:
        return study.has_outcomes and has_review(study.model)

    def figures() -> LiveSheet:
        return LiveSheet(
            session, SheetView("at-the-rule", fitted=True), at_the_rule_sheet, lambda study: study.has_outcomes
        )

    goal = GoalPane(session)
    both = LiveSheet(session, SheetView("both-cutoffs", fitted=True), both_cutoffs, has_both_cutoffs)
    forms = {
        "Zones": _form(ZonesPane(session), both),
        "Capacity": _form(CapacityPane(session), figures()),
        "Goal": _form(goal, figures()),
        "Payoffs": _form(PayoffsPane(session), figures()),
        "Prevalence": _form(PrevalencePane(session), figures()),
    }
    tabs = ViewTabs(session, "cutoff-forms", forms)
    tabs.setMinimumWidth(430)
    goal.needs_payoffs.connect(lambda: tabs.setCurrentWidget(forms["Payoffs"]))
    return tabs


def _charts(session: Session) -> QWidget:
    def tenths(results: Results) -> Sheet:
        return tenths_sheet(results.study.model.binary)

    def needs_scores(study: Study) -> object:
        """Otherwise they are under Curves."""
        return study.scored and (has_review(study.model) or not has_both_classes(study))

    views: dict[str, View] = {
        "Share caught": ChartPane(session, curves.gains),
        "Lift": ChartPane(session, curves.lift),
        "Tenths": LiveSheet(session, SheetView("tenths"), tenths, has_both_classes),
    }
    gains = ViewTabs(session, "gains-views", views)
    gains.setTabPosition(QTabWidget.TabPosition.South)
    charts: dict[str, View] = {
        "Figures": ChartPane(session, by_cutoff.cutoff_curves, "goal-curves"),
        "Value": ChartPane(session, by_cutoff.value),
        "Scores": Offered(session, ChartPane(session, by_cutoff.scores, "rule-scores"), needs_scores),
        "Gains": Offered(session, gains, has_both_classes),
        "Decision curve": ChartPane(session, by_cutoff.decision_curve),
    }
    return ViewTabs(session, "cutoff-charts", charts)


def _build(session: Session) -> QWidget:
    panes = Panes(session, "rule", (_forms(session), 46), (_charts(session), 54))
    return on_paper(holding(column(RuleSwitch(session), (panes, 1), spacing=2)))


CUTOFF = Page("Cutoff", lambda state: state.study and state.study.scored, _build, lends_room=True)
