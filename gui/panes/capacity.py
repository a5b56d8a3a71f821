"""The period that a limit on rows is for, and what more places would bring."""

from functools import partial

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.queueing import date_columns
from core.analysis.study import Study
from core.evaluation.groups import GroupBy
from core.evaluation.places import CAPACITY_PERIODS
from core.metrics.metric import Effort
from core.results.rules.capacity import capacity_cautions, capacity_sheet
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Label, Picker, column, configured, holding, row


def _with_period(analysis: Analysis, per: GroupBy | None, time: str | None) -> Analysis:
    return choices.PER.set(choices.TIME.set(analysis, time) if per else analysis, per)


class CapacityPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._per = Picker("per", lambda _: self._set_period(), 8)
        self._time = Picker("capacity-time", lambda _: self._set_period(), 12)
        self._by = holding(row("by", (self._time, 1)))
        self._no_dates = Label("A limit for each day, week or month needs a column of dates.", muted=True, wrap=True)
        self._table = SheetView("places", fitted=True)
        self._verdict = configured(Label(wrap=True), objectName="capacity-verdict")
        form = row("Flag that many rows", self._per, self._by, STRETCH)
        self.setLayout(column(form, self._no_dates, self._table, self._verdict, STRETCH, margin=10, spacing=8))
        session.unchanged.connect(self.refresh)

    def applies(self, study: Study) -> object:
        return study.model.capacity

    def rebuild(self, study: Study) -> None:
        def offer(dates: list[str]) -> None:
            periods = [(f"a {period}", period) for period in CAPACITY_PERIODS if dates]
            self._per.offer([("in all", None), *periods], study.analysis.per)
            self._time.offer_names(dates, next((one for one in (*in_use, *dates) if one in dates), None))
            self._no_dates.setVisible(not dates)

        in_use = study.analysis.picks.time, study.roles.time
        self._by.setVisible(bool(study.analysis.per))
        self.prepare(study, lambda: [one.name for one in date_columns(study.table)], offer)

    def follow(self, study: Study) -> None:
        model = study.model
        assert model.capacity
        self._table.show_sheet(capacity_sheet(model.capacity, model.binary, Effort.QUICK))
        self._verdict.setText("\n".join(capacity_cautions(model.capacity, model.binary)))

    def settle(self, study: Study) -> None:
        if rule := study.model.capacity:
            self.refine(partial(capacity_sheet, rule, study.model.binary, Effort.FULL), self._table.show_sheet)

    def _set_period(self) -> None:
        self.session.edit(partial(_with_period, per=self._per.value, time=self._time.value))
