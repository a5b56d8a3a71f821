"""Tabs that are only a row of charts."""

from core.charts import by_cutoff, curves, misses, regression
from core.charts.chart import ChartKind
from gui.pages.page import Page, Panes
from gui.panes.chart_pane import ChartPane


def _page(title: str, *kinds: ChartKind) -> Page:
    return Page(
        title,
        lambda state: state.study and kinds[0].applies(state.study),
        lambda session: Panes(session, title.lower(), *((ChartPane(session, kind), 33) for kind in kinds)),
    )


CURVES = _page("Curves", curves.roc, by_cutoff.cutoff_curves, by_cutoff.scores)
RESIDUALS = _page("Residuals", regression.residuals, misses.residual_histogram, misses.normal_quantiles)
