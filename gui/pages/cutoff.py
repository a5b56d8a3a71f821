"""Choosing the rule: its answer on top, one form at a time on the left, and the evidence on the right."""

from PySide6.QtWidgets import QWidget

from core.analysis.study import Study
from core.charts import by_cutoff, curves
from core.charts.two_classes import has_both_classes
from core.results.results import Results
from core.results.rules.second_cutoff import both_cutoffs_sheet, has_review
from core.results.sheet import Sheet
from core.results.sheets import tenths_sheet
from gui.pages.page import Page, Panes, ViewTabs, on_paper
from gui.panes.capacity import CapacityPane
from gui.panes.chart_pane import ChartPane
from gui.panes.goal import GoalPane
from gui.panes.live_sheet import LiveSheet
from gui.panes.rule_switch import RuleSwitch
from gui.panes.sheet_view import SheetView
from gui.panes.stakes import StakesPane
from gui.panes.zones import ZonesPane
from gui.session import Session
from gui.view import View
from gui.widgets import column, holding, scrolling

STAKES = "Payoffs and prevalence"


class Scrolled(View):
    """A form that scrolls where the window is too low for it."""

    def __init__(self, form: View) -> None:
        super().__init__(form.session)
        self._form = form
        self.setLayout(column(scrolling(on_paper(form))))

    def applies(self, study: Study) -> object:
        return self._form.applies(study)


def _build(session: Session) -> QWidget:
    def tenths(results: Results) -> Sheet:
        return tenths_sheet(results.study.model.binary)

    charts: dict[str, View] = {
        "Figures": ChartPane(session, by_cutoff.cutoff_curves, "goal-curves"),
        "Value": ChartPane(session, by_cutoff.value),
        "Scores": ChartPane(session, by_cutoff.scores, "rule-scores"),
        "Gains": ChartPane(session, curves.gains),
        "Lift": ChartPane(session, curves.lift),
        "Tenths": LiveSheet(session, SheetView("tenths"), tenths, has_both_classes),
        "Decision curve": ChartPane(session, by_cutoff.decision_curve),
    }
    goal = GoalPane(session)
    both = LiveSheet(
        session,
        SheetView("both-cutoffs"),
        lambda results: both_cutoffs_sheet(results.study.model, results.effort),
        lambda study: study.has_outcomes and has_review(study.model),
    )
    both.setContentsMargins(10, 10, 10, 0)
    forms = {
        "Zones": ZonesPane(session),
        "Both cutoffs": both,
        "Capacity": CapacityPane(session),
        "Goal": goal,
        STAKES: StakesPane(session),
    }
    left = ViewTabs(session, "cutoff-forms", {title: Scrolled(form) for title, form in forms.items()})
    left.setMinimumWidth(430)
    goal.needs_payoffs.connect(lambda: left.setCurrentIndex(list(forms).index(STAKES)))
    panes = Panes(session, "rule", (left, 46), (ViewTabs(session, "cutoff-charts", charts), 54))
    return on_paper(holding(column(RuleSwitch(session), (panes, 1), spacing=2)))


CUTOFF = Page("Cutoff", lambda state: state.study and state.study.scored, _build)
