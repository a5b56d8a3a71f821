"""Is the other model really better, and who changes?"""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from core.analysis import deciding
from core.analysis.study import Study
from core.comparison.models import CHANGES, Comparison
from core.results import comparisons, sheets
from core.results.presenting import comparable_metrics
from core.results.results import Results
from core.results.rows.row_sets import Changed
from core.results.sheet import Sheet
from core.wording import shortened, without_flags
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.panes.skill import SkillPane
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Caption, Label, Picker, column, configured, holding, row, show_tabs


def has_rivals(study: Study) -> bool:
    return study.has_outcomes and len(study.models) > 1


def _side_by_side(results: Results) -> Sheet:
    return sheets.models_sheet(results, comparable_metrics(results.study))


class DifferencesPane(View):
    """Paired tests take a pass over the rows, so they wait for the cutoff to rest and are hidden while it moves."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._comparisons: list[Comparison] = []
        self._rival = Picker("rival", lambda _: self._show(), 12)
        self._baseline = Caption(muted=False)
        self._choice = holding(row((self._rival, 1), (self._baseline, 1)))
        self._verdict = Label(wrap=True, bold=True)
        self._unalike = configured(Label(wrap=True), objectName="unalike-cutoffs")
        match = partial(session.decide, partial(deciding.matched, on_recall=False), "Matching")
        hint = "Moves the other cutoffs to flag as many rows as the model in the Prediction picker."
        self._caution = holding(row((self._unalike, 1), Button("Match", match, "match-unalike", hint)))
        self._skill = SkillPane(session)
        self._verdict.setObjectName("comparison-verdict")
        self._differences, self._changes = SheetView("differences"), SheetView("changes", pickable=True)
        self._changes.picked.connect(lambda place: session.show_rows(Changed(self._rival.value, CHANGES[place])))
        self._tabs = configured(QTabWidget(), documentMode=True, objectName="comparison-tabs")
        self._tabs.addTab(self._differences, "Differences")
        self._tabs.addTab(LiveSheet(session, SheetView("side-by-side"), _side_by_side, has_rivals), "Side by side")
        self._swaps = configured(Label(wrap=True), objectName="swaps")
        self._tabs.addTab(holding(column(self._swaps, (self._changes, 1), margin=2)), "Who changes")
        self.setLayout(
            column(
                self._verdict, self._skill, self._choice, self._caution, (self._tabs, 100), STRETCH, margin=8, spacing=4
            )
        )
        self.clear()

    def applies(self, study: Study) -> object:
        return study.has_outcomes

    def forget(self) -> None:
        self._rival.offer(())
        self._tabs.setCurrentIndex(0)

    def clear(self) -> None:
        self._caution.hide()
        self._comparisons = []

    def rebuild(self, study: Study) -> None:
        rivals = [(model.name, place) for place, model in enumerate(study.models)][1:]
        self._rival.offer(rivals, min(self._rival.value or 1, len(rivals)))
        self._baseline.setText(f"against {shortened(study.models[0].name)}")
        self._skill.setVisible(bool(self._skill.applies(study)))
        self._choice.setVisible(len(rivals) > 1)
        self._tabs.setVisible(bool(rivals))
        show_tabs(self._tabs, (True, True, bool(study.binary)))
        self._verdict.setText(
            "Comparing…" if rivals else "Tick a second model on the left, to see which is really better."
        )

    def follow(self, study: Study) -> None:
        if self._comparisons:
            self._verdict.setText("Comparing once the cutoff rests…")
        if self._comparisons or self._differences.sheet.rows:
            self._comparisons = []
            self._differences.show_sheet(None)
            self._changes.show_sheet(None)
            self._swaps.clear()
            self._caution.hide()

    def settle(self, study: Study) -> None:
        def compared() -> tuple[str, list[Comparison]]:
            results, metrics = Results(study), comparable_metrics(study)
            return comparisons.standing_verdict(results.standing(metrics), study), results.comparisons(metrics)

        def done(found: tuple[str, list[Comparison]]) -> None:
            verdict, self._comparisons = found
            self._verdict.setText(verdict)
            self._show()

        if has_rivals(study):
            self.refine(compared, done)

    def _show(self) -> None:
        study = self.session.study
        if not (study and self._comparisons):
            return
        comparison = self._comparisons[self._rival.value - 1]
        unalike = comparisons.unalike_text(study, study.models[self._rival.value])
        self._unalike.setText(without_flags(unalike))
        self._caution.setVisible(bool(unalike))
        self._differences.show_sheet(
            comparisons.differences_sheet(comparison, study.evaluation, len(self._comparisons) > 1)
        )
        self._swaps.setText(comparisons.swap_text(comparison, study.binary) if study.binary else "")
        self._changes.show_sheet(comparisons.changes_sheet(comparison, study.binary) if study.binary else None)
