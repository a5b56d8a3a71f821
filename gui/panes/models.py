"""The models to compare, each with its own cutoff."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.analysis import deciding, fitting
from core.analysis.offers import models_on_offer
from core.analysis.study import Study
from core.charts.inks import series_ink
from core.metrics.counts import recall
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
        self._spinners: dict[str, CutoffSpinner] = {}
        self._cutoffs = column(spacing=2)
        hint = "Moves the other models' cutoffs to match the model in the Prediction picker."
        self._on_recall = Button(recall.label, lambda: self._match(True), "match-recall", hint)
        on_flagged = Button("Rows flagged", lambda: self._match(False), "match-flagged", hint)
        self._matching = holding(column(self._cutoffs, row("Match", self._on_recall, on_flagged, spacing=4), spacing=4))
        self.setLayout(column(Label("Models", bold=True, scale=1.1), (self._list, 1), self._matching, margin=8))
        session.unchanged.connect(self.refresh)

    def applies(self, study: Study) -> object:
        return study.has_outcomes

    def rebuild(self, study: Study) -> None:
        def offer(offered: dict[str, tuple[str, ...]]) -> None:
            self._offered = offered
            order = {name: place for place, name in enumerate(study.table.names)}
            names = sorted(offered, key=lambda name: order[offered[name][0]])
            self._list.offer(names, [model.name for model in study.models])

        self.prepare(study, lambda: models_on_offer(study), offer)
        self._on_recall.setText(recall.label)
        emptied(self._cutoffs)
        several = study.scored_models if len(study.models) > 1 and not study.analysis.top else []
        self._spinners = {}
        for model in several:
            self._cutoffs.addWidget(self._cutoff_row(study.models.index(model), model.name))
        self._matching.setVisible(bool(several))

    def _cutoff_row(self, place: int, name: str) -> QWidget:
        swatch, caption = Label(), Caption(muted=False)
        swatch.setPixmap(theme.swatch(series_ink(place)).pixmap(14, 14))
        caption.setText(name)
        spinner = self._spinners[name] = CutoffSpinner(self.session, f"cutoff-of-model-{place + 1}")
        spinner.setAccessibleName(f"Cutoff of {name}")
        return holding(row(swatch, (caption, 1), spinner, spacing=4))

    def follow(self, study: Study) -> None:
        for model in study.scored_models if self._spinners else ():
            self._spinners[model.name].show_model(model)

    def _tick(self) -> None:
        study, ticked = self.session.study, self._list.ticked
        if not (study and ticked):
            self.refresh()
            return
        # The models in use keep their order, so the baseline stays the baseline.
        kept = [model.name for model in study.models if model.name in ticked]
        columns = tuple(column for name in dict.fromkeys((*kept, *ticked)) for column in self._offered[name])
        self.session.edit(partial(fitting.with_models, columns=columns, study=study))

    def _match(self, on_recall: bool) -> None:
        self.session.decide(partial(deciding.matched, on_recall=on_recall), "Matching")
