"""Do the probabilities hold?"""

from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from core.analysis import fitting
from core.analysis.restating import probability_model
from core.analysis.study import Study
from core.charts.calibration import calibration
from core.derived.recalibration import Method
from core.metrics.calibration import calibration_intercept, calibration_slope
from core.metrics.metric import Effort
from core.metrics.probability import brier
from core.metrics.rates import actual_rate, predicted_rate
from core.results.calibration import (
    QUESTION,
    calibration_verdict,
    recalibration_formula,
    recalibration_text,
)
from core.results.segments.grades import grade_column, grades_of, grades_sheet
from core.results.sheet import Sheet
from core.results.sheets import figures_sheet
from core.wording import fixed, quoted
from gui.pages.page import Page, Panes, on_paper
from gui.panes.chart_pane import ChartPane
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Label, column, configured, holding, row, scrolling, tip

METHODS = {
    "Smoothly (logistic), which suits most files": Method.LOGISTIC,
    "In steps (isotonic), which needs a few thousand rows": Method.ISOTONIC,
}
FIGURES = (predicted_rate, actual_rate, brier, calibration_slope, calibration_intercept)
HOW_TO_READ = (
    "Below the dashed line the model promises too much, and above it too little. "
    "Chance alone keeps the curve mostly inside the band."
)
ABOUT_FIGURES = "Ideally the two rates agree, the Brier score is low, the slope is 1 and the intercept is 0."


def _about_recalibration(study: Study) -> str:
    made = study.model.recalibrated
    if made is None:
        return ""
    original = next(model for model in study.models if model.columns == made.original)
    before = getattr(original.figure(brier, Effort.NONE), "value", None)
    was = f", whose Brier score is {fixed(before)}" if before is not None else ""
    about = f"This recalibrates {quoted(original.name)}{was}. {recalibration_text(made)}"
    return f"{about}\n{recalibration_formula(made)}".strip()


class Answer(View):
    """The verdict, and beside it the way to mend the probabilities."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._verdict = Label(wrap=True, scale=1.15)
        self._verdict.setObjectName("calibration-verdict")
        hint = "Adds a model whose probabilities are adjusted to what happened. The original stays."
        self._adding = configured(QToolButton(), objectName="recalibrate", text="Recalibrate", toolTip=tip(hint))
        self._adding.clicked.connect(lambda: self._add(Method.LOGISTIC))
        methods = QMenu(self)
        for text, method in METHODS.items():
            methods.addAction(text, partial(self._add, method))
        configured(self._adding, menu=methods, popupMode=QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self._remove = Button("Remove this recalibration", self._drop, "remove-recalibration")
        title = Label(QUESTION, bold=True, scale=1.15)
        self.setLayout(row(title, (self._verdict, 1), self._adding, self._remove, margin=8, spacing=10))

    def applies(self, study: Study) -> object:
        return calibration.applies(study)

    def clear(self) -> None:
        self._verdict.setText("Working it out…")

    def rebuild(self, study: Study) -> None:
        self._adding.setVisible(not study.model.recalibrated)
        self._remove.setVisible(bool(study.model.recalibrated))
        self.prepare(study, lambda: calibration_verdict(study.model.binary), self._verdict.setText)

    def _add(self, method: Method) -> None:
        if study := self.session.study:
            edit = partial(fitting.with_recalibration, model=study.model.name, method=method, table=study.source.table)
            self.session.edit(edit, "Recalibrating")

    def _drop(self) -> None:
        if (study := self.session.study) and (made := study.model.recalibrated):
            self.session.edit(partial(fitting.without_derived, made=made))


class Evidence(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._figures = SheetView("calibration-figures", fitted=True)
        self._grades = SheetView("grades", fitted=True)
        self._about, help_text = Label(wrap=True), Label(HOW_TO_READ, wrap=True, muted=True)
        self._about.setObjectName("recalibration")
        parts = column(
            self._about,
            help_text,
            self._figures,
            Label(ABOUT_FIGURES, wrap=True, muted=True),
            self._grades,
            STRETCH,
            margin=8,
            spacing=8,
        )
        self.setLayout(column(scrolling(on_paper(holding(parts)))))

    def applies(self, study: Study) -> object:
        return calibration.applies(study) and probability_model(study)

    def clear(self) -> None:
        self._figures.show_sheet(None)
        self._about.hide()
        self._grades.hide()

    def rebuild(self, study: Study) -> None:
        def work() -> tuple[str, Sheet, Sheet | None]:
            model = probability_model(study)
            assert model
            figures = figures_sheet(model.evaluation, model.figures(FIGURES, Effort.FULL))
            return (
                _about_recalibration(study),
                figures,
                grades_sheet(grades_of(study), with_p=False) if grade_column(study) else None,
            )

        def done(result: tuple[str, Sheet, Sheet | None]) -> None:
            about, figures, grades = result
            self._about.say(about)
            self._figures.show_sheet(figures)
            self._grades.show_sheet(grades)
            self._grades.setVisible(bool(grades))

        self.prepare(study, work, done)


def _build(session: Session) -> QWidget:
    panes = Panes(session, "calibration", (ChartPane(session, calibration), 62), (Evidence(session), 38))
    return holding(column(on_paper(Answer(session)), (panes, 1), spacing=1))


CALIBRATION = Page("Calibration", lambda state: state.study and calibration.applies(state.study), _build)
