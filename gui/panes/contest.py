"""Which model is best: the verdict, all the models side by side, and how far the best is ahead."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QTabWidget

from core.analysis import choices
from core.analysis.study import Study
from core.results import sheets
from core.results.comparisons import standing_verdict
from core.results.contest import Contest, contest_of, has_rivals, ranking_sheet
from core.results.presenting import comparable_metrics
from core.results.results import Results
from core.results.sheet import Sheet
from core.wording import quoted
from gui.panes.differences import Differences
from gui.panes.live_sheet import LiveSheet
from gui.panes.models import ModelsPane
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import Button, Label, column, configured, literal, row, show_tabs

MOST_MODELS_IN_VIEW = 6


class ContestPane(View):
    """Paired tests take a pass over the rows, so they wait for the cutoff to rest and are hidden while it moves."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._contest: Contest | None = None
        self._verdict = configured(Label(wrap=True, bold=True, scale=1.1), objectName="comparison-verdict")
        self._caution = configured(Label(wrap=True), objectName="winner-caution")
        self._use = Button("Use", self._use_the_best, "use-best", "The other tabs then show this model.")
        self._shows_all = False
        self._all = configured(QCheckBox("All figures"), objectName="all-figures")
        self._all.toggled.connect(self._show_all)
        self._table = SheetView("side-by-side")
        self._figures = LiveSheet(session, self._table, self._side_by_side, has_rivals)
        self._differences = Differences(session)
        self._tabs = configured(QTabWidget(), documentMode=True, objectName="comparison-tabs")
        self._tabs.addTab(self._differences, "Differences")
        self._tabs.addTab(self._differences.changes, "Who changes")
        self._tabs.addTab(ModelsPane(session), "Models")
        self._tabs.setCornerWidget(self._all)
        top = row((column(self._verdict, self._caution, spacing=2), 1), self._use, spacing=12)
        self.setLayout(column(top, self._figures, (self._tabs, 1), margin=8, spacing=8))
        self.clear()

    def applies(self, study: Study) -> object:
        return study.has_outcomes

    def forget(self) -> None:
        self._all.setChecked(False)
        self._differences.forget()
        self._tabs.setTabVisible(0, True)
        self._tabs.setCurrentIndex(0)

    def clear(self) -> None:
        self._show(None)

    def rebuild(self, study: Study) -> None:
        is_contest = has_rivals(study)
        for part in (self._figures, self._all):
            part.setVisible(is_contest)
        show_tabs(self._tabs, (is_contest, is_contest and bool(study.binary), True))
        self._tabs.tabBar().setVisible(is_contest)
        self._table.make_room_for(
            MOST_MODELS_IN_VIEW if self._shows_all else min(len(study.models), MOST_MODELS_IN_VIEW)
        )
        self._verdict.setText("Comparing…" if is_contest else "Tick a second model, to see which is really better.")

    def follow(self, study: Study) -> None:
        if self._contest:
            # The verdict keeps its place, so that nothing under it jumps while a cutoff is stepped.
            if self._contest.standing.metric.follows_cutoff:
                self._verdict.setText("Comparing once the cutoff rests…")
            self._differences.show_comparisons(())

    def settle(self, study: Study) -> None:
        def done(found: Contest | None) -> None:
            self._verdict.setText(standing_verdict(found.standing if found else None, study))
            self._show(found)

        if has_rivals(study):
            metrics = comparable_metrics(study) if self._shows_all else ()
            self.refine(partial(contest_of, Results(study), metrics), done)

    def _side_by_side(self, results: Results) -> Sheet:
        if self._shows_all:
            return sheets.models_sheet(results, comparable_metrics(results.study))
        return ranking_sheet(results)

    def _show_all(self, is_on: bool) -> None:
        self._shows_all = is_on
        self._figures.refresh()
        self.refresh()

    def _show(self, found: Contest | None) -> None:
        self._contest, study = found, self.session.study
        configured(self._caution, text=found.caution if found else "", visible=bool(found and found.caution))
        self._use.setVisible(
            bool(found and study and study.model.name not in (found.standing.best, *found.standing.same))
        )
        self._use.setText(literal(f"Use {quoted(found.standing.best, 24)}") if found else "")
        self._differences.show_comparisons(found.comparisons if found else ())

    def _use_the_best(self) -> None:
        if self._contest:
            self.session.edit(choices.FOCUS.to(self._contest.standing.best))
