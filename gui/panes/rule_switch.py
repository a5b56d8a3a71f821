"""The top of the Cutoff tab: which kind of rule it is, and what it comes to."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QRadioButton

from core.analysis import deciding
from core.analysis.analysis import Analysis
from core.analysis.study import Study
from core.evaluation.rule import Cutoff, Rule, Top, Zones
from core.results.rules.answer import rule_answer
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Caption, column, configured, row, tip

KINDS: dict[type[Rule], tuple[str, str, str]] = {
    Cutoff: ("rule-cutoff", "One cutoff", "Every row is either flagged or not."),
    Zones: ("rule-review", "Review zone", "A second cutoff sends the unsure rows to a person, or to another test."),
    Top: ("rule-top", "Top rows", "Flag only as many rows as can be handled, in all or each day, week or month."),
}
# As with a tick box, Fusion's own ring is invisible in a dark theme.
RING_STYLE = (
    "*::indicator { border: 1px solid #8a9099; border-radius: 7px; width: 12px; height: 12px; }"
    "*::indicator:checked { background: palette(highlight); }"
)


class RuleSwitch(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._buttons, group = dict[type[Rule], QRadioButton](), QButtonGroup(self)
        for kind, (name, text, hint) in KINDS.items():
            button = self._buttons[kind] = configured(QRadioButton(text), objectName=name, toolTip=tip(hint))
            button.setStyleSheet(RING_STYLE)
            button.clicked.connect(partial(self._switch, kind))
            group.addButton(button)
        self._answer = configured(Caption(lines=2, scale=1.1, bold=True, muted=False), objectName="rule-answer")
        export = Button(
            "Copy the rule…", lambda: session.request("rule"), "copy-rule", "As a sentence, SQL, Python or a formula."
        )
        switch = column(row(*self._buttons.values(), export, spacing=14), STRETCH)
        self.setLayout(row((self._answer, 1), switch, spacing=20))
        self.setContentsMargins(10, 6, 10, 3)
        session.unchanged.connect(self.refresh)
        self.forget()

    def forget(self) -> None:
        self._left: dict[type[Rule], Analysis] = {}

    def applies(self, study: Study) -> object:
        return study.scored

    def rebuild(self, study: Study) -> None:
        self._buttons[type(study.model.rule)].setChecked(True)

    def follow(self, study: Study) -> None:
        self._answer.setText(rule_answer(study))

    def _switch(self, kind: type[Rule]) -> None:
        if study := self.session.study:
            self._left[type(study.model.rule)] = study.analysis
            self.session.edit(partial(deciding.with_kind, kind=kind, study=study, earlier=self._left.get(kind)))
