"""Tabs that are only a row of charts."""

from PySide6.QtWidgets import QWidget

from core.analysis.study import Study
from core.charts import by_cutoff, curves, intervals, misses, regression
from core.results.leads import ranking_lead
from gui.pages.overview import UnlessInterval
from gui.pages.page import Page, Panes, led
from gui.panes.chart_pane import ChartPane
from gui.session import Session


def _curves(session: Session) -> QWidget:
    panes = Panes(session, "curves", (ChartPane(session, curves.roc), 45), (ChartPane(session, by_cutoff.scores), 55))
    return led(session, "curves-lead", lambda study: ranking_lead(study) if study.scored else "", panes)


class _BesideInterval(ChartPane):
    """Takes in the chart that a prediction interval has pushed off the Overview."""

    def applies(self, study: Study) -> object:
        return super().applies(study) and intervals.has_interval(study)


def _residuals(session: Session) -> QWidget:
    panes = (
        _BesideInterval(session, regression.residuals, "residuals-beside-interval"),
        ChartPane(session, misses.residual_histogram),
        ChartPane(session, misses.normal_quantiles),
        UnlessInterval(session, regression.sums_of_squares),
    )
    return Panes(session, "residual-charts", *((pane, 33) for pane in panes))


CURVES = Page("Curves", lambda state: state.study and curves.roc.applies(state.study), _curves)
RESIDUALS = Page(
    "Residuals",
    lambda state: state.study and regression.residuals.applies(state.study),
    _residuals,
    has_rows=lambda state: True,
)
