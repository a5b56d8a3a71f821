"""The models to compare, in one list: each with its tick, its colour and its own cutoff."""

from functools import partial

from core.analysis import deciding, edits, fitting
from core.analysis.offers import models_on_offer
from core.analysis.study import Study
from core.charts.inks import model_inks
from core.evaluation.cutoff_text import signs_of
from core.metrics.counts import recall
from core.results.amounts import skill
from gui import theme
from gui.panes.cutoff_bar import CutoffSpinner
from gui.panes.tick_list import TickList
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Picker, column, holding, row, tip


class ModelsPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._offered: dict[str, tuple[str, ...]] = {}
        self._list = TickList("models")
        self._list.setStyleSheet(f"QListView::item {{ height: {self.fontMetrics().height() + 10}px }}")
        self._list.ticked_changed.connect(self._tick)
        self._spinners: dict[str, CutoffSpinner] = {}
        hint = "Moves the other models' cutoffs to match the model in the Prediction picker."
        self._on_recall = Button(recall.label, lambda: self._match(True), "match-recall", hint)
        on_flagged = Button("Rows flagged", lambda: self._match(False), "match-flagged", hint)
        self._matching = holding(row(STRETCH, "Match the cutoffs on", self._on_recall, on_flagged))
        self._baseline = Picker("baseline", self._pick_baseline, 22)
        self._baseline.setToolTip(tip(skill.MEANING))
        self._skill = holding(row("Skill is measured against", self._baseline, STRETCH))
        self.setLayout(column((self._list, 1), self._matching, self._skill, margin=6))
        session.unchanged.connect(self.refresh)

    def applies(self, study: Study) -> object:
        return study.has_outcomes

    def clear(self) -> None:
        self._spinners = {}

    def rebuild(self, study: Study) -> None:
        several = study.scored_models if len(study.models) > 1 and not study.analysis.top else []

        def offer(offered: dict[str, tuple[str, ...]]) -> None:
            self._offered = offered
            order, inks = {name: place for place, name in enumerate(study.table.names)}, model_inks(study)
            names = sorted(offered, key=lambda name: order[offered[name][0]])
            self._list.offer(names, [model.name for model in study.models])
            controls = {}
            for model in several:
                spinner = CutoffSpinner(self.session, f"cutoff-of-model-{study.models.index(model) + 1}")
                spinner.setAccessibleName(f"Cutoff of {model.name}")
                self._spinners[model.name] = spinner
                controls[model.name] = holding(row(f"Cutoff {signs_of(model.binary)[0]}", (spinner, 1)))
            self._list.adorn({name: theme.swatch(ink) for name, ink in inks.items()}, controls)

        self.prepare(study, lambda: models_on_offer(study), offer)
        self._on_recall.setText(recall.label)
        self._matching.setVisible(bool(several))
        baselines = skill.baselines_of(study) if skill.has_skills(study) else []
        self._baseline.offer_names((one.name for one in baselines), baselines and baselines[0].name)
        self._skill.setVisible(len(baselines) > 1)

    def follow(self, study: Study) -> None:
        for model in study.scored_models if self._spinners else ():
            self._spinners[model.name].show_model(model)

    def _pick_baseline(self, name: str) -> None:
        if (study := self.session.study) and name != skill.baseline_of(study).name:
            self.session.edit(partial(edits.with_baseline, baseline=name, study=study))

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
