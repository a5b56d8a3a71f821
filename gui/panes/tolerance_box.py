"""Where the tolerance is typed, as an amount or as a percent."""

from PySide6.QtWidgets import QLineEdit

from core.analysis import choices
from core.evaluation.tolerance import Tolerance
from core.problems import InputError
from gui.session import Session
from gui.widgets import configured, explain_refusal, pass_shortcuts_on, tip


class ToleranceBox(QLineEdit):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        configured(self, objectName="tolerance", accessibleName="Tolerance", placeholderText="10%, or 5")
        self.setToolTip(tip("The miss that still counts as right: an amount, or a percent of the actual value."))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 11) + 12)
        self.editingFinished.connect(self._enter)
        pass_shortcuts_on(self, self)

    def show_tolerance(self) -> None:
        study = self._session.study
        self.setText(str((study and study.analysis.scenario.tolerance) or ""))

    def _enter(self) -> None:
        try:
            tolerance = Tolerance.parse(self.text()) if self.text().strip() else None
        except InputError as error:
            explain_refusal(self, error)
            self.show_tolerance()
            return
        if (study := self._session.study) and tolerance != study.analysis.scenario.tolerance:
            self._session.edit(choices.TOLERANCE.to(tolerance))
