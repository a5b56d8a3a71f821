"""Each model's skill against a baseline, which can be any of them."""

from functools import partial

from core.analysis import edits
from core.analysis.study import Study
from core.results.amounts import skill
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Picker, column, row, tip

MOST_ROWS_IN_VIEW = 3


class SkillPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._baseline = Picker("baseline", self._pick, 14)
        self._baseline.setToolTip(tip("The model that the others are held against, such as a naive forecast."))
        self._table = SheetView("skill")
        skills = LiveSheet(session, self._table, skill.skill_sheet, skill.has_skills)
        self.setLayout(column(row("Baseline", self._baseline, STRETCH), skills, spacing=2))

    def applies(self, study: Study) -> object:
        return skill.has_skills(study)

    def rebuild(self, study: Study) -> None:
        self._table.make_room_for(min(len(study.models) - 1, MOST_ROWS_IN_VIEW))
        self._baseline.offer_names((model.name for model in study.models), study.models[0].name)

    def _pick(self, name: str) -> None:
        if (study := self.session.study) and name != study.models[0].name:
            self.session.edit(partial(edits.with_baseline, baseline=name, study=study))
