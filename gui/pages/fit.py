"""Fitting a model to a raw table."""

from PySide6.QtWidgets import QWidget

from core.charts.regression import fit_line
from core.problems import Question, Topic
from gui.pages.page import Page, Panes
from gui.panes.chart_pane import ChartPane
from gui.panes.fit_form import FitForm
from gui.panes.fit_results import FitResults
from gui.session import Session
from gui.state import State
from gui.widgets import STRETCH, Label, column

STEPS = (
    "1. Pick the column to predict. Numbers get a linear fit, and two classes a logistic one.\n\n"
    "2. Tick the columns to predict it from. Under the list, you can add a product, a power or a logarithm, "
    "or take numbers as categories.\n\n"
    "3. Press Fit. Some rows are held out to test the model, and every other tab then judges it on those. "
    "Rows without an outcome get a prediction too."
)


class Steps(QWidget):
    """Shown until there is a fit."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setLayout(
            column(Label("Fit a model", bold=True, scale=1.3), Label(STEPS, wrap=True), STRETCH, margin=14, spacing=10)
        )
        session.changed.connect(self.update_visibility)

    def update_visibility(self) -> None:
        self.setVisible(not (self._session.study and self._session.study.source.fits))


def is_lesson_in_fitting(state: State) -> bool:
    """A raw sample says itself what to fit, so there is nothing to ask about it."""
    return bool(state.sample and state.sample.outcome and isinstance(state.obstacle, Question))


def lacks_predictions(state: State) -> bool:
    return is_lesson_in_fitting(state) or (
        isinstance(state.obstacle, Question) and state.obstacle.topic is Topic.PREDICTION
    )


def _build(session: Session) -> QWidget:
    steps = Steps(session)
    page = Panes(
        session,
        "fit",
        (FitForm(session), 26),
        (steps, 74),
        (FitResults(session), 74),
        (ChartPane(session, fit_line), 50),
    )
    steps.update_visibility()
    return page


FIT = Page(
    "Fit",
    lambda state: state.analysis.fits or lacks_predictions(state),
    _build,
    on_request=lambda state: True,
    has_rows=lambda state: not state.analysis.fits,
)
