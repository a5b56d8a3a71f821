"""Does 30% mean 30%?"""

from PySide6.QtWidgets import QWidget

from core.analysis.study import Study
from core.charts.calibration import calibration
from core.charts.trace import scored
from core.metrics.calibration import calibration_intercept, calibration_slope
from core.metrics.probability import brier
from core.results.results import Results
from core.results.sheet import Sheet
from core.results.sheets import figures_sheet
from core.results.verdicts import calibration_verdict
from gui.pages.page import Page, Panes
from gui.panes.chart_pane import ChartPane
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Label, column

METRICS = (calibration_slope, calibration_intercept, brier)
HOW_TO_READ = (
    "Each dot is a group of rows with similar probabilities. On the dashed line, things happen as often as predicted. "
    "Below it the model promises too much, and above it too little. The ideal slope is 1, and the ideal intercept 0."
)


class CalibrationPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._verdict = Label(wrap=True, scale=1.15)
        self._verdict.setObjectName("calibration-verdict")
        self._figures = SheetView("calibration-figures", fitted=True)
        title, help_text = Label("Does 30% mean 30%?", bold=True, scale=1.3), Label(HOW_TO_READ, wrap=True, muted=True)
        self.setLayout(column(title, self._verdict, self._figures, help_text, STRETCH, margin=14, spacing=10))

    def applies(self, study: Study) -> object:
        return calibration.applies(study)

    def clear(self) -> None:
        self._verdict.setText("Working it out…")
        self._figures.show_sheet(None)

    def rebuild(self, study: Study) -> None:
        def work() -> tuple[str, Sheet]:
            evaluation = scored(study)
            found = Results(study).figures(study.model, METRICS)
            return calibration_verdict(evaluation), figures_sheet(evaluation, found)

        def done(result: tuple[str, Sheet]) -> None:
            self._verdict.setText(result[0])
            self._figures.show_sheet(result[1])

        self.prepare(study, work, done)


def _build(session: Session) -> QWidget:
    return Panes(session, "calibration", (ChartPane(session, calibration), 55), (CalibrationPane(session), 45))


CALIBRATION = Page("Calibration", lambda state: state.study and calibration.applies(state.study), _build)
