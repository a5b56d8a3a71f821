"""What the figures of every tab take for granted. It stands beside the tabs, so that nothing moves when it appears."""

from functools import partial

from PySide6.QtWidgets import QToolButton, QWidget

from core.analysis import choices, edits
from core.analysis.analysis import Analysis, Edit
from core.evaluation.scope import filter_text
from core.results.rules.second_cutoff import REVIEWED_ARE_UNFLAGGED, has_review
from core.wording import percent, shortened
from gui.pages.over_time import OVER_TIME
from gui.session import Session
from gui.widgets import Label, configured, emptied, holding, literal, row, tip

BOTH_WAYS = "That is so unless a figure says otherwise. On the Cutoff tab, Both cutoffs has them both ways."
# The letters that the chips share, which leaves the tabs their room.
LETTERS = 72


def _removable(analysis: Analysis) -> list[tuple[str, Edit, str]]:
    """Each with the tab that its name leads to, if any."""
    found: list[tuple[str, Edit, str]] = []
    if analysis.reference:
        found.append((f"Reference: {analysis.reference.name}", choices.REFERENCE.to(None), OVER_TIME.title))
    for pair in analysis.reference_rows:
        remove = partial(edits.without_reference_rows, pair=pair)
        found.append((f"Reference: {filter_text(pair, str)}", remove, OVER_TIME.title))
    if prevalence := analysis.scenario.prevalence:
        found.append((f"Figures assume {percent(prevalence, 4)} are positive", choices.PREVALENCE.to(None), ""))
    return found


class Assumed(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._review = configured(Label(REVIEWED_ARE_UNFLAGGED), objectName="reviewed-rows", toolTip=tip(BOTH_WAYS))
        self._chips = row()
        self.setLayout(row(self._review, self._chips, spacing=12))
        self.setContentsMargins(0, 0, 0, 2)
        self.hide()
        session.changed.connect(self._show)

    def _name(self, text: str, tab: str) -> QWidget:
        if not tab:
            return Label(text)
        button = configured(QToolButton(), text=literal(text))
        button.clicked.connect(lambda: self._session.request("tab", tab))
        return button

    def _show(self) -> None:
        state, study = self._session.state, self._session.study
        assert state
        is_reviewed = bool(study and study.has_outcomes and any(map(has_review, study.models)))
        emptied(self._chips)
        for text, edit, tab in (removable := _removable(state.analysis)):
            name = self._name(shortened(text, max(LETTERS // len(removable), 12)), tab)
            name.setToolTip(tip(text + "\nClick to see the comparison." * bool(tab)))
            cross = configured(QToolButton(), objectName="chip", text="✕", toolTip=tip("Remove"))
            cross.setAccessibleName(f"Remove {text}")
            cross.clicked.connect(lambda _=False, edit=edit: self._session.edit(edit))
            self._chips.addWidget(holding(row(name, cross, spacing=0 if tab else 4)))
        self._review.setVisible(is_reviewed)
        self.setVisible(is_reviewed or bool(removable))
