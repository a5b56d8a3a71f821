"""The three zones, and the search for the smallest review zone that meets a floor."""

from functools import partial

from core.analysis import deciding
from core.analysis.study import Study
from core.charts.two_classes import has_both_classes
from core.decisions.goal import Condition, cutoff_metric, in_a_sentence
from core.decisions.review import FLOORS
from core.evaluation.rule import ZONES, Zones
from core.metrics.counts import recall
from core.metrics.metric import Effort, Unit
from core.results.rows.row_sets import InZone
from core.results.rules.zones import floor_verdict, order_caution, zones_sheet
from core.results.sheet import Sheet
from core.wording import without_flags
from gui.number_box import NumberBox
from gui.panes.goal_form import Confidence
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Label, Picker, column, configured, holding, row

USUAL_BOUNDS = {True: 0.95, False: 0.1}


class ZonesPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table = SheetView("zones", fitted=True, pickable=True)
        self._table.picked.connect(lambda place: session.show_rows(InZone(ZONES[place])))
        self._metric = Picker("review-metric", self._pick, 14)
        self._side, self._bound = Label(), NumberBox("review-bound")
        self._confidence = Confidence("review-")
        self._verdict = configured(Label(wrap=True), objectName="review-verdict")
        self._search = holding(
            column(
                row("Review until", (self._metric, 1), self._side, self._bound),
                row(self._confidence, STRETCH, Button("Find the smallest zone", self._find, "find-zone")),
                spacing=5,
            )
        )
        self.setLayout(column(self._table, self._search, self._verdict, margin=10, spacing=8))
        self.forget()

    def applies(self, study: Study) -> object:
        return isinstance(study.model.rule, Zones)

    def forget(self) -> None:
        self._loaded: object = None
        self._offer(recall.key)
        self._pick(recall.key)
        self._confidence.reset()

    def _offer(self, key: str) -> None:
        self._metric.offer(((in_a_sentence(cutoff_metric(one)), one) for one in FLOORS), key)

    def _show_floor(self, floor: Condition) -> None:
        is_share = cutoff_metric(floor.key).unit is Unit.SHARE
        self._metric.choose(floor.key)
        self._side.setText("is at least" if floor.at_least else "is at most")
        self._bound.configure(0, 100 if is_share else 1, is_share)
        self._bound.show_number(floor.bound)
        self._confidence.offer(floor.can_be_promised)

    def _pick(self, key: str) -> None:
        self._show_floor(Condition(key, FLOORS[key], USUAL_BOUNDS[FLOORS[key]]))

    def _find(self) -> None:
        floor = Condition(self._metric.value, FLOORS[self._metric.value], self._bound.number)
        search = partial(deciding.reviewed_until, floor=floor, confidence=self._confidence.value)
        self.session.decide(search, "Searching")

    def rebuild(self, study: Study) -> None:
        review = study.model.decision and study.model.decision.review
        self._offer(self._metric.value)
        self._search.setVisible(has_both_classes(study))
        if review and review.floor and self._loaded != (review.floor, review.confidence):
            self._loaded = review.floor, review.confidence
            self._show_floor(review.floor)
            self._confidence.show_value(review.confidence)

    def _contents(self, study: Study, effort: Effort) -> tuple[Sheet, str]:
        model = study.model
        assert isinstance(model.rule, Zones)
        texts = order_caution(model.rule, model.binary), floor_verdict(study, model, effort)
        return zones_sheet(model.rule, model.binary, effort), " ".join(texts).strip()

    def _show(self, contents: tuple[Sheet, str]) -> None:
        self._table.show_sheet(contents[0])
        self._verdict.setText(without_flags(contents[1]))

    def follow(self, study: Study) -> None:
        self._show(self._contents(study, Effort.QUICK))

    def settle(self, study: Study) -> None:
        self.refine(partial(self._contents, study, Effort.FULL), self._show)
