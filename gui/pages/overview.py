"""The first screen: the grid, the curve and the figures, or their counterparts for the kind of file."""

from PySide6.QtWidgets import QWidget

from core.analysis.study import Study
from core.charts import by_cutoff, confusion, curves, intervals, regression
from core.results.leads import catch_lead
from core.results.presenting import presenter
from core.results.rules.capacity import capacity_cautions
from core.results.rules.money import expected_text
from core.words import by_words
from gui.pages.page import Page, Panes, led
from gui.panes.chart_pane import ChartPane
from gui.panes.figures import FiguresPane
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Label, column, configured


class NoOutcomes(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._decision = Label(wrap=True, bold=True, scale=1.2)
        self._expected = configured(Label(wrap=True, scale=1.1), objectName="expected-gain")
        about = "To see how good the predictions are, Sugarcube needs to know what really happened."
        pick = Button(
            "Pick the column that says what happened", lambda: session.request("pick outcome"), "pick-outcome"
        )
        join = Button("Add outcomes from another file…", lambda: session.request("join"), "add-outcomes")
        self.setLayout(
            column(self._decision, self._expected, Label(about, wrap=True), pick, join, STRETCH, margin=14, spacing=10)
        )

    def applies(self, study: Study) -> object:
        return not study.has_outcomes

    def follow(self, study: Study) -> None:
        self._decision.setText(presenter(study).decision(study.model))
        model = study.model
        cautions = capacity_cautions(model.capacity, model.binary) if model.capacity else []
        text = " ".join((expected_text(model), *cautions)).strip()
        configured(self._expected, text=text, visible=bool(text))


class ScoresInstead(ChartPane):
    """Stands in for the precision-recall curve, which needs both classes."""

    def applies(self, study: Study) -> object:
        return study.scored and not curves.precision_recall.applies(study)


class LeadingCurve(ChartPane):
    """Is shown while its curve is that of the two figures that lead."""

    def applies(self, study: Study) -> object:
        return self.kind is by_words(curves.precision_recall, curves.roc) and super().applies(study)


class UnlessInterval(ChartPane):
    """Gives way to the chart of a prediction interval."""

    def applies(self, study: Study) -> object:
        return super().applies(study) and not intervals.has_interval(study)


def _lead(study: Study) -> str:
    return catch_lead(study) if study.binary and study.has_outcomes else ""


def _build(session: Session) -> QWidget:
    figures = FiguresPane(session)
    figures.setMaximumWidth(460)  # Beside the grid alone, it leaves the rest to that.
    panes = Panes(
        session,
        "overview",
        (ChartPane(session, confusion.confusion), 33),
        (LeadingCurve(session, curves.precision_recall), 38),
        (LeadingCurve(session, curves.roc, "overview-roc"), 38),
        (ScoresInstead(session, by_cutoff.scores, "overview-scores"), 50),
        (ChartPane(session, regression.actual_predicted), 36),
        (UnlessInterval(session, regression.residuals), 35),
        (ChartPane(session, intervals.prediction_interval), 35),
        (figures, 29),
        (NoOutcomes(session), 29),
    )
    return led(session, "overview-lead", _lead, panes)


OVERVIEW = Page("Overview", lambda state: state.study, _build, has_rows=lambda state: True)
