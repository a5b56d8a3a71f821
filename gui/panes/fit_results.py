"""The fits side by side, and the equation and coefficients of the one in use."""

from core.analysis import fitting
from core.analysis.study import Study
from core.derived.fit import Fit
from core.evaluation.regression import Regression
from core.results.amounts.variation import variation_text
from core.results.fits import coefficients_sheet, equation, fits_sheet, lessons_of
from core.results.results import Results
from core.results.sheet import Sheet
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Caption, Label, column, configured, holding, row, splitter


def _listed(study: Study) -> list[tuple[Fit, bool]]:
    """Each row of the list: its fit, and whether it is about the training rows."""
    return [(fit, part is fit.train) for fit in study.source.fits for part in (fit.train, fit.test) if part]


def _fits(results: Results) -> Sheet:
    return fits_sheet(results, results.study.source.fits)


class FitResults(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._equation = Label(wrap=True)
        self._equation.setObjectName("equation")
        self._notes, self._variation = Caption(), Label(wrap=True)
        self._variation.setObjectName("variation")
        self._lessons = configured(Label(wrap=True, bold=True, scale=1.1), objectName="lessons")
        self._fits, self._coefficients = SheetView("fits", pickable=True), SheetView("coefficients")
        self._fits.picked.connect(self._pick)
        self._buttons = holding(
            row(
                Button(
                    "Export rows…",
                    lambda: session.request("export rows"),
                    "export-fit-rows",
                    "Every row, with its prediction.",
                ),
                Button("Predict another file…", lambda: session.request("apply fit"), "apply-fit"),
                STRETCH,
                Button("Remove this fit", self._remove, "remove-fit"),
            )
        )
        tables = splitter(
            "fit-tables",
            (self._coefficients, 1),
            (LiveSheet(session, self._fits, _fits, self.applies), 1),
            vertical=True,
        )
        self.setLayout(
            column(
                self._lessons,
                self._equation,
                (tables, 1),
                self._variation,
                self._notes,
                self._buttons,
                margin=8,
                spacing=4,
            )
        )

    def applies(self, study: Study) -> object:
        return study.source.fits

    def clear(self) -> None:
        self._variation.clear()

    def rebuild(self, study: Study) -> None:
        fit = study.model.fit
        self._equation.setText(f"{fit.title}: {equation(fit)}" if fit else "Click a fit to use it.")
        self._lessons.say(lessons_of(fit) if fit else "")
        self._coefficients.show_sheet(coefficients_sheet(fit) if fit else None)
        training = bool(fitting.training_filters(study.analysis, study.source) or (fit and not fit.test))
        self._fits.marked = tuple(place for place, one in enumerate(_listed(study)) if one == (fit, training))
        self._variation.setVisible(bool(fit and fit.train and not fit.positive))
        if fit and fit.train and isinstance(evaluation := study.evaluation, Regression):
            self.prepare(study, lambda: variation_text(evaluation), self._variation.setText)
        self._notes.setText(" ".join(fit.notes) if fit else "")
        self._notes.setVisible(bool(fit and fit.notes))
        self._buttons.setEnabled(fit is not None)

    def _pick(self, place: int) -> None:
        if study := self.session.study:
            (fit, training), source = _listed(study)[place], study.source
            self.session.edit(
                lambda one: fitting.judged_on(fitting.showing_fit(one, fit, source), fit, source, training)
            )

    def _remove(self) -> None:
        if (study := self.session.study) and (fit := study.model.fit):
            self.session.edit(lambda analysis: fitting.without_fit(analysis, fit, study.source))
