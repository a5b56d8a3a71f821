"""Tabs that are only a row of charts."""

from PySide6.QtWidgets import QWidget

from core.charts import by_cutoff, curves, misses, regression
from core.results.leads import ranking_lead
from gui.pages.page import Page, Panes, led
from gui.panes.chart_pane import ChartPane
from gui.session import Session


def _curves(session: Session) -> QWidget:
    panes = Panes(session, "curves", (ChartPane(session, curves.roc), 45), (ChartPane(session, by_cutoff.scores), 55))
    return led(session, "curves-lead", lambda study: ranking_lead(study) if study.scored else "", panes)


def _residuals(session: Session) -> QWidget:
    kinds = (regression.residuals, misses.residual_histogram, misses.normal_quantiles, regression.sums_of_squares)
    return Panes(session, "residuals", *((ChartPane(session, kind), 25) for kind in kinds))


CURVES = Page("Curves", lambda state: state.study and curves.roc.applies(state.study), _curves)
RESIDUALS = Page(
    "Residuals",
    lambda state: state.study and regression.residuals.applies(state.study),
    _residuals,
    has_rows=lambda state: True,
)
