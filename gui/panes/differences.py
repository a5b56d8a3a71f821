"""How far the best model is ahead of another, and which rows the two flag differently."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from core.analysis import deciding
from core.comparison.models import CHANGES, Comparison
from core.results import comparisons
from core.results.contest import unchosen_text
from core.results.rows.row_sets import Changed
from core.wording import quoted, without_flags
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, Picker, column, configured, holding, row, scrolling


class Differences(QWidget):
    """`changes` is a page of its own, about the same two models."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._comparisons: dict[str, Comparison] = {}
        self._picked = ""
        self._pair = configured(Label(bold=True), objectName="pair")
        self._rival = Picker("rival", self._pick, 22)
        self._unalike = configured(Label(wrap=True), objectName="unalike-cutoffs")
        match = partial(session.decide, partial(deciding.matched, on_recall=False), "Matching")
        hint = "Moves the other cutoffs to flag as many rows as the model in the Prediction picker."
        self._caution = holding(row((self._unalike, 1), Button("Match", match, "match-unalike", hint)))
        self._remark = configured(Label(wrap=True, muted=True), objectName="differences-remark")
        self._table, self._changes = SheetView("differences", fitted=True), SheetView("changes", pickable=True)
        self._changes.picked.connect(self._list_rows)
        self._swaps = configured(Label(wrap=True), objectName="swaps")
        self.changes = holding(column(self._swaps, (self._changes, 1), margin=6))
        pair = row(self._pair, self._rival, STRETCH)
        figures = configured(
            holding(column(self._remark, self._table, STRETCH)), backgroundRole=QPalette.ColorRole.Base
        )
        self.setLayout(column(pair, self._caution, (scrolling(figures), 1), margin=6, spacing=4))
        self._caution.hide()
        self._rival.hide()

    def forget(self) -> None:
        self._picked = ""

    def show_comparisons(self, found: Sequence[Comparison]) -> None:
        self._comparisons = {one.baseline: one for one in found}
        if found:
            self._rival.offer_names(
                self._comparisons, self._picked if self._picked in self._comparisons else found[0].baseline
            )
            self._rival.setVisible(len(found) > 1)
        self._show()

    def _pick(self, name: str) -> None:
        self._picked = name
        self._show()

    def _show(self) -> None:
        study, found = self._session.study, self._comparisons.get(self._rival.value)
        if not (study and found):
            for table in (self._table, self._changes):
                table.show_sheet(None)
            self._swaps.clear()
            self._remark.clear()
            self._caution.hide()
            return
        has_picker, binary = len(self._comparisons) > 1, study.binary
        self._pair.setText(f"{quoted(found.model)} minus" + f" {quoted(found.baseline)}" * (not has_picker))
        self._table.show_sheet(sheet := comparisons.differences_sheet(found, study.evaluation, has_picker))
        models = {model.name: model for model in study.models}
        unalike = comparisons.unalike_text(study, models[found.model], models[found.baseline])
        self._unalike.setText(without_flags(unalike))
        self._caution.setVisible(bool(unalike) and any(one.follows_cutoff for one in found.differences))
        remark = " ".join(filter(None, (unchosen_text(study), sheet.note)))
        configured(self._remark, text=remark, visible=bool(remark))
        if binary:
            self._changes.show_sheet(sheet := comparisons.changes_sheet(found, binary))
            self._swaps.setText(f"{sheet.title}. {comparisons.swap_text(found, binary)}")

    def _list_rows(self, place: int) -> None:
        if found := self._comparisons.get(self._rival.value):
            self._session.show_rows(Changed(found.baseline, found.model, CHANGES[place]))
