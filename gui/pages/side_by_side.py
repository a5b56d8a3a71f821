"""All of a table's targets, or all of its runs, in one table. A click opens one."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from core.analysis.siblings import Sibling, has_targets, run_column, runs_of, targets_of
from core.analysis.study import Study
from core.charts import confusion, regression
from core.metrics.metric import Effort
from core.results.sheet import Sheet
from core.results.siblings import owners, runs_text, siblings_sheet, targets_text
from gui.pages.page import Page, Panes
from gui.panes.chart_pane import ChartPane
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import Label, column


class SideBySide(View):
    """A subclass says which studies go together."""

    def __init__(self, session: Session, name: str, find: Callable[[Study], list[Sibling]], hint: str) -> None:
        super().__init__(session)
        self._find, self._siblings = find, list[Sibling]()
        self._lead = Label(wrap=True, bold=True)
        self._lead.setObjectName(f"{name}-verdict")
        self._table = SheetView(name, pickable=True)
        self._table.picked.connect(self._open)
        self.setLayout(column(self._lead, Label(hint, muted=True, wrap=True), (self._table, 1), margin=8))

    def heading(self, study: Study) -> str:
        raise NotImplementedError

    def lead(self, study: Study, siblings: Sequence[Sibling]) -> str:
        raise NotImplementedError

    def clear(self) -> None:
        self._siblings = []
        self._table.show_sheet(None)

    def rebuild(self, study: Study) -> None:
        def work() -> list[Sibling]:
            siblings = self._find(study)
            siblings_sheet("", siblings, Effort.NONE)  # What is slow is then remembered.
            return siblings

        def done(siblings: list[Sibling]) -> None:
            self._siblings = siblings
            places = enumerate(owners(siblings))
            self._table.marked = tuple(place for place, one in places if one.study is study)

        self.prepare(None, work, done)

    def _sheet(self, study: Study, siblings: Sequence[Sibling], effort: Effort) -> Sheet:
        return siblings_sheet(self.heading(study), siblings, effort)

    def follow(self, study: Study) -> None:
        if siblings := [one.with_cutoffs_of(study) for one in self._siblings]:
            self._lead.setText(self.lead(study, siblings))
            self._table.show_sheet(self._sheet(study, siblings, Effort.QUICK))

    def settle(self, study: Study) -> None:
        if siblings := [one.with_cutoffs_of(study) for one in self._siblings]:
            self.refine(lambda: self._sheet(study, siblings, Effort.FULL), self._table.show_sheet)

    def _open(self, place: int) -> None:
        if self._siblings:
            self.session.edit(owners(self._siblings)[place].opening)


class Targets(SideBySide):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "targets", targets_of, "Click a target to open it. Each keeps its own cutoff.")

    def applies(self, study: Study) -> object:
        return has_targets(study)

    def heading(self, study: Study) -> str:
        return "Target"

    def lead(self, study: Study, siblings: Sequence[Sibling]) -> str:
        return targets_text(siblings)


class Runs(SideBySide):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "runs", runs_of, "Click one to open it. They share the cutoff.")

    def applies(self, study: Study) -> object:
        return run_column(study)

    def heading(self, study: Study) -> str:
        return str(run_column(study))

    def lead(self, study: Study, siblings: Sequence[Sibling]) -> str:
        return runs_text(self.heading(study))


def _beside_a_chart(session: Session, name: str, table: SideBySide) -> QWidget:
    kinds = (confusion.confusion, regression.actual_predicted)
    return Panes(session, name, (table, 75), *((ChartPane(session, kind, f"{name}-{kind.name}"), 25) for kind in kinds))


TARGETS = Page(
    "Targets",
    lambda state: state.study and has_targets(state.study),
    lambda session: _beside_a_chart(session, "targets-page", Targets(session)),
    lends_room=True,
)
RUNS = Page(
    "Runs",
    lambda state: state.study and run_column(state.study),
    lambda session: _beside_a_chart(session, "runs-page", Runs(session)),
    lends_room=True,
)
