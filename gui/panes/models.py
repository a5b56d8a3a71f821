"""The models to compare, each with its own cutoff."""

from PySide6.QtWidgets import QWidget

from core.analysis import edits
from core.analysis.study import Study
from core.charts.inks import series_ink
from core.charts.trace import scored_models
from gui import theme
from gui.panes.cutoff_bar import CutoffSpinner
from gui.panes.tick_list import TickList
from gui.session import Session
from gui.view import View
from gui.widgets import Button, Caption, Label, column, emptied, holding, row


class ModelsPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._offered: dict[str, tuple[str, ...]] = {}
        self._list = TickList("models")
        self._list.ticked_changed.connect(self._tick)
        self._spinners: dict[int, CutoffSpinner] = {}
        self._cutoffs = column(spacing=2)
        hint = "Moves the other models' cutoffs to match the model in the Prediction picker."
        on_recall = Button("Recall", lambda: self._match(True), "match-recall", hint)
        on_flagged = Button("Rows flagged", lambda: self._match(False), "match-flagged", hint)
        self._matching = holding(column(self._cutoffs, row("Match", on_recall, on_flagged, spacing=4), spacing=4))
        self.setLayout(column(Label("Models", bold=True, scale=1.1), (self._list, 1), self._matching, margin=8))
        session.unchanged.connect(self.refresh)

    def applies(self, study: Study) -> object:
        return study.has_outcomes

    def rebuild(self, study: Study) -> None:
        def offer(offered: dict[str, tuple[str, ...]]) -> None:
            self._offered = offered
            order = {name: place for place, name in enumerate(study.table.names)}
            names = sorted(offered, key=lambda name: order[offered[name][0]])
            self._list.offer(names, [evaluation.name for evaluation in study.evaluations])

        self.prepare(study, lambda: edits.models_on_offer(study), offer)
        emptied(self._cutoffs)
        several = scored_models(study) if len(study.evaluations) > 1 else []
        self._spinners = {place: CutoffSpinner(self.session, f"cutoff-of-model-{place + 1}") for place, _ in several}
        for place, evaluation in several:
            self._cutoffs.addWidget(self._cutoff_row(place, evaluation.name))
        self._matching.setVisible(bool(several))

    def _cutoff_row(self, place: int, name: str) -> QWidget:
        swatch, caption = Label(), Caption(muted=False)
        swatch.setPixmap(theme.swatch(series_ink(place)).pixmap(14, 14))
        caption.setText(name)
        self._spinners[place].setAccessibleName(f"Cutoff of {name}")
        return holding(row(swatch, (caption, 1), self._spinners[place], spacing=4))

    def follow(self, study: Study) -> None:
        for place, evaluation in scored_models(study) if self._spinners else ():
            self._spinners[place].show_cutoff(evaluation, study.cutoffs[place])

    def _tick(self) -> None:
        study, ticked = self.session.study, self._list.ticked
        if not (study and ticked):
            self.refresh()
            return
        # The models in use keep their order, so the baseline stays the baseline.
        kept = [evaluation.name for evaluation in study.evaluations if evaluation.name in ticked]
        columns = [column for name in dict.fromkeys((*kept, *ticked)) for column in self._offered[name]]
        self.session.edit(lambda analysis: edits.with_models(analysis, columns, study.roles))

    def _match(self, on_recall: bool) -> None:
        def move(cutoffs: dict[str, float]) -> None:
            self.session.end_move()
            self.session.set_cutoffs(cutoffs)

        if study := self.session.study:
            self.session.jobs.run("matching", lambda: edits.matched_cutoffs(study, on_recall), move, "Matching")
