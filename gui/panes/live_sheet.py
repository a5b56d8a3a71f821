"""A sheet that follows the study: at once without slow intervals, and with them when the cutoff rests."""

from collections.abc import Callable

from core.analysis.study import Study
from core.metrics.metric import Effort
from core.results.results import Results
from core.results.sheet import Sheet
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import column


class LiveSheet(View):
    """`make` is first called in the background, so whatever it remembers is at hand when the cutoff moves.

    `follows` says whether a move can change the sheet at all.
    """

    def __init__(
        self,
        session: Session,
        table: SheetView,
        make: Callable[[Results], Sheet],
        applies: Callable[[Study], object],
        follows: Callable[[Study], bool] = lambda study: True,
    ) -> None:
        super().__init__(session)
        self.table, self._make, self._applies, self._ready = table, make, applies, False
        self._follows = follows
        self.setLayout(column(table))

    def applies(self, study: Study) -> object:
        return self._applies(study)

    def clear(self) -> None:
        self._ready = False
        self.table.show_sheet(None)

    def rebuild(self, study: Study) -> None:
        self.prepare(study, lambda: self._make(Results(study, Effort.QUICK)), self._become_ready)

    def _become_ready(self, first: Sheet) -> None:
        self._ready = True

    def follow(self, study: Study) -> None:
        if self._ready and (self._follows(study) or not self.table.sheet.rows):
            self.table.show_sheet(self._make(Results(study, Effort.QUICK)))

    def settle(self, study: Study) -> None:
        if self._ready:
            self.refine(lambda: self._make(Results(study)), self.table.show_sheet)
