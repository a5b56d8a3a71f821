"""How common the positives are in real use."""

from PySide6.QtWidgets import QCheckBox

from core.analysis import choices
from core.analysis.study import Study
from core.results.rules.money import has_stakes
from gui.number_box import NumberBox
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, configured, row, tip

USUAL_PREVALENCE = 0.05


class PrevalencePane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._stated = configured(QCheckBox("In real use,"), objectName="state-prevalence")
        self.setToolTip(tip("For a test set that was balanced or enriched. Figures that depend on it then follow."))
        self._prevalence = NumberBox("prevalence", 0.0001, 99.9999)
        self._stated.clicked.connect(self._set)
        self._prevalence.valueChanged.connect(self._state)
        self._prevalence.lineEdit().returnPressed.connect(self._state)
        self.setLayout(row(self._stated, self._prevalence, "of cases are positive.", STRETCH, margin=10))
        session.unchanged.connect(self.refresh)
        self.forget()

    def applies(self, study: Study) -> object:
        return has_stakes(study)

    def forget(self) -> None:
        self._prevalence.show_number(USUAL_PREVALENCE)

    def rebuild(self, study: Study) -> None:
        prevalence = study.analysis.scenario.prevalence
        self._stated.setChecked(prevalence is not None)
        if prevalence:
            self._prevalence.show_number(prevalence)

    def _state(self) -> None:
        self._stated.setChecked(True)
        self._set()

    def _set(self) -> None:
        self.session.edit(choices.PREVALENCE.to(self._prevalence.number if self._stated.isChecked() else None))
