"""Does it work for everyone?"""

from PySide6.QtWidgets import QWidget

from core.analysis import choices, edits
from core.analysis.study import Study
from core.charts.breakdowns import segments
from core.evaluation.groups import ways_to_group
from core.metrics.metric import Effort
from core.results.presenting import comparable_metrics, segment_metric
from core.results.results import Results
from core.results.sheet import Sheet
from core.results.sheets import segments_sheet
from core.results.verdicts import gap_texts
from gui.pages.page import Page, Panes
from gui.panes.chart_pane import ChartPane
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import Caption, Label, Picker, column, row

HINT = "Pick a column, such as a region, an age or a date, to see whether the model works as well for everyone."


def _sheet(results: Results) -> Sheet:
    return segments_sheet(results, segment_metric(results.study))


class SegmentsPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        edit = session.edit
        self._column = Picker("segment", lambda name: edit(choices.SEGMENT.to(name)))
        self._by = Picker("segment-by", lambda by: edit(choices.SEGMENT_BY.to(by)), 7)
        self._metric = Picker("segment-metric", lambda key: edit(choices.SEGMENT_METRIC.to(key)))
        self._gaps = [Caption(muted=False) for _ in range(3)]
        self._hint = Label(HINT, muted=True, wrap=True)
        table = SheetView("segment-table", pickable=True)
        table.picked.connect(self._narrow)
        pickers = row(self._metric, "by", (self._column, 1), self._by)
        sheet = LiveSheet(session, table, _sheet, segments.applies)
        self.setLayout(column(pickers, self._hint, (sheet, 1), column(*self._gaps, spacing=1), margin=8))
        session.unchanged.connect(self.refresh)

    def applies(self, study: Study) -> object:
        return study.has_outcomes

    def rebuild(self, study: Study) -> None:
        found = study.segments
        self._column.offer_names(study.table.names, found and found.column, [("(pick a column)", None)])
        ways = dict.fromkeys((*ways_to_group(study.table[found.column]), found.by)) if found else {}
        self._by.offer(((way.value, way) for way in ways), found and found.by)
        self._by.setVisible(len(ways) > 1)
        self._metric.offer(((m.label, m.key) for m in comparable_metrics(study)), segment_metric(study).key)
        self._hint.setVisible(not found)
        for caption in self._gaps:
            caption.setVisible(bool(found and study.binary))

    def follow(self, study: Study) -> None:
        self._show_gaps(gap_texts(study.breakdown, Effort.QUICK) if study.segments else [])

    def settle(self, study: Study) -> None:
        if study.segments and (study.roles.cluster or study.roles.time):
            self.refine(lambda: gap_texts(study.breakdown), self._show_gaps)

    def _show_gaps(self, texts: list[str]) -> None:
        for caption, text in zip(self._gaps, [*texts, "", "", ""], strict=False):
            caption.setText(text)

    def _narrow(self, place: int) -> None:
        """The first row is all the rows."""
        study = self.session.study
        if study and (found := study.segments) and place:
            self.session.edit(
                lambda one: edits.with_filter(one, found.column, found.parts[place - 1].value, alone=True)
            )


def _build(session: Session) -> QWidget:
    return Panes(session, "segments", (SegmentsPane(session), 52), (ChartPane(session, segments), 48))


SEGMENTS = Page("Segments", lambda state: state.study and state.study.has_outcomes, _build)
