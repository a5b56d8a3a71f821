"""What the figures of every tab take for granted. It stands beside the tabs, so that nothing moves when it appears."""

from PySide6.QtWidgets import QToolButton, QWidget

from core.analysis import choices
from core.results.rules.second_cutoff import REVIEWED_ARE_UNFLAGGED, has_review
from core.wording import percent
from gui.session import Session
from gui.widgets import Label, configured, row, tip

BOTH_WAYS = "That is so unless a figure says otherwise. On the Cutoff tab, Both cutoffs has them both ways."


class Assumed(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._review = configured(Label(REVIEWED_ARE_UNFLAGGED), objectName="reviewed-rows", toolTip=tip(BOTH_WAYS))
        self._prevalence = configured(QToolButton(), objectName="chip", toolTip="Click to remove.")
        self._prevalence.clicked.connect(lambda: session.edit(choices.PREVALENCE.to(None)))
        self.setLayout(row(self._review, self._prevalence, spacing=12))
        self.setContentsMargins(0, 0, 0, 2)
        self.hide()
        session.changed.connect(self._show)

    def _show(self) -> None:
        state, study = self._session.state, self._session.study
        assert state
        is_reviewed = bool(study and study.has_outcomes and any(map(has_review, study.models)))
        if prevalence := state.analysis.scenario.prevalence:
            self._prevalence.setText(f"Figures assume {percent(prevalence, 4)} are positive  ✕")
        self._review.setVisible(is_reviewed)
        self._prevalence.setVisible(bool(prevalence))
        self.setVisible(is_reviewed or bool(prevalence))
