"""How common the positives are in real use."""

from core.analysis import choices
from core.analysis.study import Study
from core.results.rules.money import has_stakes
from gui.number_box import NumberBox
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, row, tip

HINT = "For a test set that was balanced or enriched. Figures that depend on it then follow. Empty the box to go back."


class PrevalencePane(View):
    """The box shows a number only while that is in force."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setToolTip(tip(HINT))
        self._prevalence = NumberBox("prevalence", 0, 99.9999)
        self._prevalence.name_lowest("as in this file")
        self._prevalence.valueChanged.connect(self._set)
        self.setLayout(row("In real use, the share of positives is", self._prevalence, STRETCH, margin=10))
        session.unchanged.connect(self.refresh)

    def applies(self, study: Study) -> object:
        return has_stakes(study)

    def rebuild(self, study: Study) -> None:
        self._prevalence.show_number(study.analysis.scenario.prevalence or 0)

    def _set(self) -> None:
        self.session.edit(choices.PREVALENCE.to(self._prevalence.number or None))
