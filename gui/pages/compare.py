"""Model against model."""

from PySide6.QtWidgets import QWidget

from core.analysis.offers import may_have_rivals
from core.charts import breakdowns, curves, misses
from core.words import by_words
from gui.pages.page import Page, Panes, ViewTabs
from gui.panes.chart_pane import ChartPane
from gui.panes.differences import DifferencesPane
from gui.panes.models import ModelsPane
from gui.session import Session
from gui.view import View


def _build(session: Session) -> QWidget:
    kinds = {
        "{Precision, in short} and {recall}": curves.precision_recall,
        "ROC": curves.roc,
        "Errors": misses.errors,
        "Classes": breakdowns.class_recall,
    }
    charts: dict[str, View] = {title: ChartPane(session, kind, f"compare-{kind.name}") for title, kind in kinds.items()}
    tabs = ViewTabs(session, "compare-charts", charts, lambda: by_words(0, 1))
    return Panes(session, "compare", (ModelsPane(session), 21), (tabs, 30), (DifferencesPane(session), 49))


COMPARE = Page(
    "Compare",
    lambda state: state.study and state.study.has_outcomes and may_have_rivals(state.study),
    _build,
    on_request=lambda state: state.study and state.study.has_outcomes,
)
