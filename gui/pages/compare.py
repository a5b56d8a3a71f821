"""Which model is best?"""

from PySide6.QtWidgets import QWidget

from core.analysis.offers import may_have_rivals
from core.analysis.study import Study
from core.charts import breakdowns, curves, misses
from core.charts.by_model import by_model
from core.comparison.standing import are_one_model
from core.metrics.ranks import roc_auc
from core.results.presenting import comparable_metrics
from gui.pages.page import Page, Panes, ViewTabs
from gui.panes.chart_pane import ChartPane
from gui.panes.contest import ContestPane
from gui.session import Session
from gui.view import View


class UnlessArea(ChartPane):
    """Gives way to the ROC curve where the area under that decides."""

    def applies(self, study: Study) -> object:
        return super().applies(study) and (comparable_metrics(study)[0] is not roc_auc or are_one_model(study.models))


def _build(session: Session) -> QWidget:
    kinds = {
        "ROC": curves.roc,
        "{Precision, in short} and {recall}": curves.precision_recall,
        "Errors": misses.errors,
        "Classes": breakdowns.class_recall,
    }
    charts: dict[str, View] = {"By model": UnlessArea(session, by_model, "compare-by-model")}
    charts |= {title: ChartPane(session, kind, f"compare-{kind.name}") for title, kind in kinds.items()}
    return Panes(session, "contest", (ContestPane(session), 63), (ViewTabs(session, "compare-charts", charts), 37))


COMPARE = Page(
    "Compare",
    lambda state: state.study and state.study.has_outcomes and may_have_rivals(state.study),
    _build,
    on_request=lambda state: state.study and state.study.has_outcomes,
    lends_room=True,
)
