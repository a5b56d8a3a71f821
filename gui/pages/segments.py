"""Where does it fail, and does it work for everyone?"""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton, QWidget

from core.analysis import choices, edits, forms
from core.analysis.analysis import Analysis
from core.analysis.offers import has_other_columns
from core.analysis.study import Study
from core.charts.breakdowns import segments
from core.evaluation.groups import GroupBy, ways_to_group
from core.metrics.metric import Effort
from core.results.results import Results
from core.results.segments.figures import segment_metrics, shown_metrics
from core.results.segments.table import key_to, segments_sheet
from core.results.segments.verdicts import segments_verdict
from core.results.sheet import Sheet
from gui.pages.page import Page, Panes, on_paper
from gui.panes.chart_pane import ChartPane
from gui.panes.sortable_sheet import SortableSheetView
from gui.panes.weak_spots import WeakSpotsPane
from gui.session import Session
from gui.view import View
from gui.widgets import (
    STRETCH,
    Button,
    Caption,
    Picker,
    column,
    configured,
    holding,
    literal,
    pass_shortcuts_on,
    row,
    tip,
)

EDGES_HINT = "Type the edges of your own bands, such as 0.05, 0.1, 0.3. A value on an edge goes into the band above."


class Controls(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        edit = session.edit
        self._edges_of: dict[str | None, tuple[float, ...]] = {}
        self._column = Picker("segment", lambda name: edit(partial(self._by_column, name)), 16)
        self._by = Picker("segment-by", lambda by: edit(choices.SEGMENT_BY.to(by)), 8)
        self._edges = configured(
            QLineEdit(), objectName="edges", accessibleName="Edges", placeholderText="Own edges…", maximumWidth=300
        )
        self._edges.setToolTip(tip(EDGES_HINT))
        self._edges.editingFinished.connect(self._type_edges)
        pass_shortcuts_on(self._edges, self._edges)
        self._metric = Picker("segment-metric", lambda key: edit(choices.SEGMENT_METRIC.to(key)), 18)
        self._menu = QMenu(self)
        more = configured(QToolButton(), objectName="segment-also", text="More figures", autoRaise=True)
        more.setMenu(self._menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._figures = holding(row("Figure", self._metric, more))
        self._back = Button(
            "Weak spots", lambda: edit(choices.SEGMENT.to(None)), hint="Back to the search of all columns."
        )
        self.setLayout(
            row(
                "Break down by", self._column, self._by, (self._edges, 4), self._figures, STRETCH, self._back, spacing=8
            )
        )
        session.unchanged.connect(self.refresh)
        session.changed.connect(self.show_if_needed)

    def show_if_needed(self) -> None:
        """Until a column is open, the list of columns is the way to one."""
        self.setVisible(bool(self.session.study and self.session.study.segments))

    def forget(self) -> None:
        self._edges_of.clear()

    def applies(self, study: Study) -> object:
        return study.segments

    def _by_column(self, name: str, analysis: Analysis) -> Analysis:
        """A column gets back the edges that were typed for it. The score itself opens on its back-test."""
        if (study := self.session.study) and name == study.model.columns.score:
            analysis = choices.SEGMENT_METRIC.set(analysis, None)
        return choices.EDGES.set(choices.SEGMENT.set(analysis, name), self._edges_of.get(name, ()))

    def open_column(self, name: str, metric: str | None) -> None:
        self.session.edit(lambda one: choices.SEGMENT_METRIC.set(self._by_column(name, one), metric))

    def rebuild(self, study: Study) -> None:
        found, edges = study.segments, study.analysis.edges
        assert found
        self._edges_of[found.column] = edges
        self._column.offer_names(study.table.names, found.column)
        ways = dict.fromkeys((*ways_to_group(study.table[found.column]), found.by))
        own = [("own edges", None)] if edges else []
        self._by.offer([*((way.value, way) for way in ways), *own], None if own else found.by)
        self._by.setVisible(len(ways) > 1)
        self._edges.setText(", ".join(map(forms.spelled_number, edges)))
        self._edges.setVisible(GroupBy.QUANTILES in ways or bool(own))
        offered, shown = segment_metrics(study), shown_metrics(study)
        self._metric.offer(((one.label, one.key) for one in offered), shown and shown[0].key)
        self._menu.clear()
        for metric in offered:
            action = self._menu.addAction(literal(metric.label), partial(self._toggle, metric.key))
            configured(action, checkable=True, checked=metric in shown, enabled=metric is not shown[0])
        self._figures.setVisible(bool(offered))
        self._back.setVisible(study.has_outcomes)

    def _type_edges(self) -> None:
        study, text = self.session.study, self._edges.text().strip()
        if study and text != ", ".join(map(forms.spelled_number, study.analysis.edges)):
            self.session.edit(lambda one: choices.EDGES.set(one, forms.typed_edges(text)))

    def _toggle(self, key: str) -> None:
        if study := self.session.study:
            leading, *keys = (metric.key for metric in shown_metrics(study))
            keys = [one for one in keys if one != key] + [key] * (key not in keys)
            # No figure at all would bring back the usual ones.
            self.session.edit(choices.SEGMENT_ALSO.to(tuple(keys or [leading])))


def _told(study: Study, effort: Effort) -> tuple[str, Sheet]:
    results = Results(study, effort, with_weak_spots=True)
    return segments_verdict(results), segments_sheet(results)


class SegmentTable(View):
    """It follows the cutoff at once. The tests, and so the marks, come when the cutoff rests."""

    def __init__(self, session: Session, say: Callable[[str], None]) -> None:
        super().__init__(session)
        self._say, self._ready = say, False
        self._table, self._key = SortableSheetView("segment-table"), Caption(lines=2)
        self._table.picked.connect(self._narrow)
        self.setLayout(column((self._table, 1), self._key, margin=8, spacing=2))

    def applies(self, study: Study) -> object:
        return study.segments

    def forget(self) -> None:
        self._table.unsort()

    def clear(self) -> None:
        self._ready = False
        self._table.show_sheet(None)
        self._key.setText("")

    def rebuild(self, study: Study) -> None:
        assert study.segments
        self._say("Working it out…")
        self._table.sortable = range(1, 1 + len(study.segments.parts))
        self.prepare(study, lambda: _told(study, Effort.QUICK), self._become_ready)

    def _become_ready(self, first: object) -> None:
        self._ready = True

    def follow(self, study: Study) -> None:
        if self._ready:
            self._show(_told(study, Effort.QUICK))

    def settle(self, study: Study) -> None:
        if self._ready:
            self.refine(lambda: _told(study, Effort.FULL), self._show)

    def _show(self, told: tuple[str, Sheet]) -> None:
        verdict, sheet = told
        self._say(verdict)
        self._table.show_sheet(sheet)
        self._key.setText(f"Click a row to use only its rows, or a heading to sort. {key_to(sheet)}")

    def _narrow(self, place: int) -> None:
        study = self.session.study
        if study and (found := study.segments) and place in self._table.sortable:
            value = self._table.sheet.rows[place][0]
            self.session.edit(lambda one: edits.with_filter(one, found.column, value, alone=True))


def _build(session: Session) -> QWidget:
    verdict = Caption(lines=2, scale=1.1, bold=True, muted=False)
    verdict.setObjectName("segments-verdict")
    controls = Controls(session)
    top = holding(column(verdict, controls, spacing=2))
    top.setContentsMargins(8, 8, 8, 0)
    controls.show_if_needed()
    panes = (
        (WeakSpotsPane(session, verdict.setText, controls.open_column), 100),
        (SegmentTable(session, verdict.setText), 66),
        (ChartPane(session, segments), 34),
    )
    return on_paper(holding(column(top, (Panes(session, "segments", *panes), 1), spacing=0)))


SEGMENTS = Page(
    "Segments",
    lambda state: state.study and (state.study.segments or has_other_columns(state.study)),
    _build,
    on_request=lambda state: state.study,
    lends_room=True,
)
