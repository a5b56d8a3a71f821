"""Is it still as good?"""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.analysis import choices
from core.analysis.referring import drift_of
from core.analysis.study import Study
from core.charts.drift import drift as drift_chart
from core.charts.forecast import actual_and_forecast
from core.charts.over_time import over_time
from core.metrics.metric import Effort
from core.results import against_reference as against
from core.results.amounts.forecasts import forecast_text, forecasts_of, has_forecasts, series_values
from core.results.over_time import Course, has_periods, periods_sheet, time_metric, time_metrics
from core.results.reference_verdict import reference_verdict
from core.results.results import Results
from core.results.sheet import Sheet
from core.wording import without_flags
from gui.pages.page import Page, Panes, ViewTabs, on_paper
from gui.panes.chart_pane import ChartPane
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.state import State
from gui.view import View
from gui.widgets import Caption, Label, Picker, column, configured, emptied, holding, row

WAITING = "Testing once the cutoff rests…"


def _answer(name: str, lines: int = 2) -> Caption:
    return configured(Caption(lines=lines, bold=True, muted=False), objectName=name)


class _ByPeriod(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._answer, self._remark = _answer("trend"), Label(muted=True, wrap=True)
        self._metric = Picker("time-metric", lambda key: session.edit(choices.TIME_METRIC.to(key)), 12)
        self._period = Picker("period", lambda by: session.edit(choices.PERIOD.to(by)), 7)
        self._by = holding(row("by", self._period))
        table = SheetView("periods", pickable=True)
        table.picked.connect(self._list_rows)
        sheet = LiveSheet(session, table, periods_sheet, has_periods, lambda study: time_metric(study).follows_cutoff)
        left = holding(column(row((self._metric, 1), self._by), (sheet, 1), self._remark, margin=8))
        panes = Panes(session, "by-period", (left, 40), (ChartPane(session, over_time), 60))
        self.setLayout(column(row(self._answer, margin=6), (panes, 1), spacing=0))
        self._is_ready = self._is_answered = False

    def applies(self, study: Study) -> object:
        return has_periods(study)

    def clear(self) -> None:
        self._is_ready = self._is_answered = False
        self._answer.setText("Looking for a change…")

    def rebuild(self, study: Study) -> None:
        self._metric.offer(((one.label, one.key) for one in time_metrics(study)), time_metric(study).key)
        course = Course(study, Effort.NONE)
        self.prepare(study, lambda: course.line, lambda _: self._offer_periods(course))

    def _offer_periods(self, course: Course) -> None:
        self._is_ready = True
        self._period.offer(((way.value, way) for way in course.line.ways), course.line.by)
        self._by.setVisible(bool(course.line.ways))
        self._remark.say(course.remark)

    def follow(self, study: Study) -> None:
        if self._is_answered and time_metric(study).follows_cutoff:
            self._is_answered = False
            self._answer.setText(WAITING)

    def settle(self, study: Study) -> None:
        def show(text: str) -> None:
            self._is_answered = True
            self._answer.setText(text)

        if self._is_ready and not self._is_answered:
            self.refine(lambda: Course(study, Effort.FULL).sentence, show)

    def _list_rows(self, place: int) -> None:
        if (study := self.session.study) and (rows := Course(study, Effort.NONE).rows_at(place)):
            self.session.show_rows(rows)


class _Forecasts(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._answer, self._pickers = configured(Caption(muted=False), objectName="forecast-verdict"), row()
        self._offered: dict[str, Picker] = {}
        self._trend = configured(Caption(lines=2, bold=True, muted=False), objectName="forecast-trend")
        top = row((column(self._trend, self._answer, spacing=2), 1), self._pickers, margin=6)
        self.setLayout(column(top, (ChartPane(session, actual_and_forecast), 1), spacing=0))

    def applies(self, study: Study) -> object:
        return has_forecasts(study)

    def rebuild(self, study: Study) -> None:
        def found() -> tuple[str, dict[str, list[str]], dict[str, str]]:
            points = forecasts_of(study)
            return forecast_text(study, points), series_values(study), dict(points.series)

        self.prepare(study, found, lambda parts: self._show(*parts))

    def clear(self) -> None:
        self._trend.setText("")

    def settle(self, study: Study) -> None:
        """The sentence is about all the rows, so it makes way when one series is picked."""
        if study.has_outcomes and has_periods(study) and not study.analysis.looks.series:
            self.refine(lambda: Course(study, Effort.FULL).sentence, self._trend.setText)

    def _show(self, answer: str, values: dict[str, list[str]], picked: dict[str, str]) -> None:
        self._answer.setText(answer)
        if list(values) != list(self._offered):
            emptied(self._pickers)
            self._offered = {name: Picker("series", partial(self._pick, name), 16) for name in values}
            for name, picker in self._offered.items():
                self._pickers.addWidget(Label(name))
                self._pickers.addWidget(picker)
        for name, picker in self._offered.items():
            picker.offer_names(values[name], picked.get(name), [("(all)", None)])

    def _pick(self, name: str, value: str | None) -> None:
        self.session.edit(choices.SERIES.to_entry(name, value))


class _SideBySide(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._answer, self._rows = _answer("reference-verdict"), Label(muted=True, wrap=True)
        self._cases = configured(Caption(lines=2, muted=False), objectName="reference-cases")
        self._table = SheetView("against-reference", pickable=True)
        self._table.picked.connect(self._lead_with)
        sheet = LiveSheet(session, self._table, against.reference_sheet, against.has_both_outcomes)
        self.setLayout(column(self._answer, self._cases, (sheet, 1), self._rows, margin=6, spacing=4))

    def applies(self, study: Study) -> object:
        return against.has_both_outcomes(study)

    def clear(self) -> None:
        self._show(("",))

    def _show(self, verdict: tuple[str, ...]) -> None:
        self._answer.setText(verdict[0])
        self._cases.setText(" ".join(verdict[1:]))

    def rebuild(self, study: Study) -> None:
        self._rows.setText(without_flags(against.reference_text(study, named=False)))
        self._table.marked = (0,) * (against.telling_metrics(study)[0] is time_metric(study))

    def _lead_with(self, place: int) -> None:
        if study := self.session.study:
            self.session.edit(choices.TIME_METRIC.to(against.telling_metrics(study)[place].key))
            self._table.verticalScrollBar().setValue(0)

    def follow(self, study: Study) -> None:
        self._show((WAITING if self._answer.text() and study.scored else "Testing…",))

    def settle(self, study: Study) -> None:
        model = study.model
        self.refine(lambda: reference_verdict(against.movements_of(Results(study), model), model, study), self._show)


class _WhatMoved(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._answer, self._flagged = (
            _answer("drift-verdict", 3),
            configured(Caption(muted=False), objectName="flagged"),
        )
        self._remark = Label(muted=True, wrap=True)
        self._table = SheetView("what-moved", pickable=True)
        self._table.picked.connect(lambda at: session.edit(choices.DRIFT_COLUMN.to(self._table.sheet.rows[at][0])))
        left = holding(column(self._answer, (self._table, 1), self._flagged, self._remark, margin=6, spacing=4))
        self.setLayout(column(Panes(session, "what-moved", (left, 55), (ChartPane(session, drift_chart), 45))))

    def applies(self, study: Study) -> object:
        return against.usable_reference(study)

    def forget(self) -> None:
        self._table.show_sheet(None)

    def clear(self) -> None:
        self._answer.setText("Comparing the columns…")

    def rebuild(self, study: Study) -> None:
        def show(sheet: Sheet) -> None:
            drift = drift_of(study)
            self._table.marked = (drift.shifts.index(against.shown_shift(study)),)
            self._table.show_sheet(sheet)
            self._answer.setText(against.drift_text(drift))
            rows = "" if against.has_both_outcomes(study) else against.reference_text(study, named=False)
            remarks = (against.seasons_text(drift), rows, against.IN_SHORT, against.passed_over_text(drift))
            self._remark.setText(without_flags(" ".join(filter(None, remarks))))

        self._flagged.setVisible(bool(study.binary) and not against.has_both_outcomes(study))
        self.prepare(study, lambda: against.drift_sheet(Results(study)), show)

    def follow(self, study: Study) -> None:
        self._flagged.setText(against.flagged_text(study))


def _build(session: Session) -> QWidget:
    views: dict[str, View] = {
        "Against the reference": _SideBySide(session),
        "What moved": _WhatMoved(session),
        "Actual and forecast": _Forecasts(session),
        "By period": _ByPeriod(session),
    }
    tabs = ViewTabs(session, "over-time-views", views)
    for view in views.values():
        on_paper(view)
    return tabs


def _applies(state: State) -> object:
    study = state.study
    return study and (has_periods(study) or has_forecasts(study) or against.usable_reference(study))


OVER_TIME = Page("Over time", _applies, _build, lends_room=True)
