"""What the charts of a two-class model share: its counts along the landmarks, and an axis of cutoffs."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.analysis.study import Study
from core.arrays import Amount, Floats, Mask
from core.charts.axis import Axis, Viewport
from core.charts.chart import Hit, Link
from core.charts.inks import GREEN, REVIEW_INK, TEXT, Ink
from core.charts.layers import Boxes, Layer, Line, Part, Strokes, Text
from core.charts.scales import log_axis, wants_log
from core.charts.tracing import Curve, OfCounts, quantity_of, scores_between
from core.decisions.goal import shortfall
from core.decisions.model import Model
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.cutoff_text import dial_for, dial_of, is_percent, review_edge, rule_at, shown_cutoff, shown_rule
from core.evaluation.places import NO_PLACE
from core.evaluation.rule import Handle, Top, Zones
from core.metrics.counts import CountMetric
from core.results.figures import prevalence_remark
from core.results.rows.ranges import InRanges, Range
from core.wording import capitalised, lowered

MEETS_GOAL = "Meets the goal's conditions"
BOTH_CLASSES = "scores, and outcomes of two classes"
_DRAG = {
    Handle.CUTOFF: "Drag to move the cutoff",
    Handle.REVIEW: "Drag to move the start of the review zone",
    Handle.TOP: "Drag to change the number of places",
}


def has_both_classes(study: Study) -> bool:
    return bool(study.scored and all(map(len, study.scored.ranking.sides[:2])))


def scored(study: Study) -> Binary:
    assert study.scored
    return study.scored


def traced(evaluation: Binary, across: OfCounts, up: OfCounts, view: Viewport | None = None) -> Curve:
    """From flagging nothing to flagging everything, at the stated prevalence."""
    cutoffs = np.append(FLAG_NOTHING, evaluation.oriented(evaluation.ranking.landmarks))
    curve = Curve(evaluation, cutoffs[cutoffs != NO_PLACE] if evaluation.holds_places else cutoffs, across, up)
    return curve.closer(view) if view else curve


def score_sample(evaluation: Binary) -> Floats:
    """A few thousand scores, spread over the rows of each class."""
    shares = np.linspace(0, 1, 1_000)
    scores: Floats = evaluation.oriented(np.concatenate([side.quantiles(shares) for side in evaluation.ranking.sides]))
    return scores


def meets_goal(study: Study, cutoffs: Floats) -> Mask | None:
    goal, tuning = study.analysis.goal, study.model.tuning
    if not (goal and goal.conditions and isinstance(tuning, Binary)) or study.model.capacity:
        return None
    met: Mask = shortfall(goal, tuning.at(cutoffs), tuning) == 0
    return met


def goal_stretch(study: Study, curve: Curve) -> list[Layer]:
    """A broad stroke under the parts of a traced curve that meet the goal's conditions."""
    met, (x, y) = meets_goal(study, curve.cutoffs), curve.points
    if met is None or not met.any():
        return []
    x, y = np.where(met, x, np.nan), np.where(met, y, np.nan)
    return [Line(x, y, GREEN, MEETS_GOAL, width=10, opacity=0.3, part=Part.SCREEN)]


def _spelled_at(evaluation: Binary, cutoff: float, metrics: tuple[CountMetric, ...]) -> list[str]:
    found = evaluation.in_use(cutoff)
    return [one.spell(value) if np.isfinite(value := one.of(found)) else "undefined" for one in metrics]


def hover_text(
    evaluation: Binary, cutoff: float, metrics: tuple[CountMetric, ...], handle: Handle | None = None
) -> str:
    values = _spelled_at(evaluation, cutoff, metrics)
    parts = (f"{lowered(metric.label)} {value}" for metric, value in zip(metrics, values, strict=True))
    start = f"{review_edge(evaluation)} " if handle is Handle.REVIEW else "" if evaluation.holds_places else "Cutoff "
    together = "flagged and reviewed rows have " * (handle is Handle.REVIEW)
    return capitalised(f"{start}{shown_rule(rule_at(cutoff, evaluation), evaluation)}: {together}{', '.join(parts)}")


def _handle_near(model: Model, pointer: float, distance_to: Callable[[float], float]) -> Handle:
    """The line that a press takes hold of. Beyond the start of a review zone, it is that, even if the two meet."""
    if not isinstance(rule := model.rule, Zones):
        return Handle.TOP if model.capacity else Handle.CUTOFF
    is_beyond = model.binary.oriented(pointer) < model.binary.oriented(rule.review_from)
    return Handle.REVIEW if is_beyond or distance_to(rule.review_from) < distance_to(rule.cutoff) else Handle.CUTOFF


def nearest_on_curve(
    curve: Curve, metrics: tuple[CountMetric, ...], view: Viewport
) -> Callable[[Study, float, float], Hit | None]:
    evaluation, cutoffs, (x, y) = curve.evaluation, curve.cutoffs, curve.points
    across, up = view.x.share_at(x[1:]), view.y.share_at(y[1:])

    def hit(study: Study, pointer_x: float, pointer_y: float) -> Hit | None:
        distances = np.hypot(across - view.x.share_at(pointer_x), up - view.y.share_at(pointer_y))
        if not len(distances := np.nan_to_num(distances, nan=np.inf)):
            return None
        place = int(np.argmin(distances)) + 1

        def distance_to(cutoff: float) -> float:
            reached = np.count_nonzero(evaluation.oriented(cutoffs) >= evaluation.oriented(cutoff))
            return float(distances[max(reached - 1, 0)])

        cutoff = float(cutoffs[place])
        handle = _handle_near(study.model, cutoff, distance_to)
        return Hit(hover_text(evaluation, cutoff, metrics, handle), (x[place], y[place]), cutoff, handle=handle)

    return hit


def _places_label(rule: Top) -> str:
    return f"Places a {rule.per}" if rule.per else "Places"


class CutoffAxis:
    """For charts that have the cutoff along the bottom, or under a capacity the number of places.

    One with a `label` of its own always has the scores, on which a capacity has no line to drag.
    """

    def __init__(self, study: Study, label: str = "", view: Viewport | None = None) -> None:
        self._study, self._view, model = study, view, study.model
        self.evaluation = scored(study) if label else model.dialled
        self.has_line = self.evaluation is model.dialled
        self.dial = dial_for(model.rule, model.binary) if self.has_line else dial_of(self.evaluation)
        label = label or (_places_label(model.capacity) if model.capacity else "Cutoff")
        self.axis = Axis.spanning(label, self.dial.span, is_percent(self.evaluation), margin=0.015)
        marks = np.concatenate((self.evaluation.oriented(self.evaluation.ranking.landmarks), self.dial.stops))
        # Probabilities have a scale that everyone knows, so it changes only on request.
        choice, sample = study.analysis.looks.axes, score_sample(self.evaluation)
        self.takes_log = not self.dial.is_whole
        may_be_log = self.takes_log and (choice or not self.evaluation.has_probabilities)
        if may_be_log and wants_log(choice, self.evaluation.score_range, sample):
            self.axis = log_axis(label, self.evaluation.score_range, sample, self.axis.percent, margin=0.015)
        self.shown = view.x if view else self.axis
        if view:
            evenly = np.clip(view.x.value_at(np.linspace(0, 1, 200)), *self.dial.span)
            closer = scores_between(self.evaluation, *view.x.span)
            marks = np.concatenate((marks, closer, np.round(evenly) if self.dial.is_whole else evenly))
        if self.dial.is_whole:
            self.axis, marks = replace(self.axis, whole=True), marks[marks <= self.dial.span[1]]
        self.cutoffs = np.unique(marks[np.isfinite(marks)])
        self.counts = self.evaluation.in_use(self.cutoffs)

    def steps(self, values: Amount, ink: Ink, label: str) -> Line:
        """A figure holds its value up to and including each score."""
        x, y = np.repeat(self.cutoffs, 2), np.repeat(np.where(np.isfinite(values), values, np.nan), 2)
        return (
            Line(x[1:], y[:-1], ink, label)
            if self.evaluation.columns.lower_is_positive
            else Line(x[:-1], y[1:], ink, label)
        )

    def goal_band(self, y: Axis) -> list[Layer]:
        met = meets_goal(self._study, self.cutoffs)
        if met is None or not met.any() or isinstance(self._study.model.rule, Zones):  # It would pass for a zone.
            return []
        edges = np.flatnonzero(np.diff(met, prepend=False, append=False))
        first, last = edges[::2], edges[1::2] - 1
        if self.evaluation.columns.lower_is_positive:
            last = np.minimum(last + 1, len(met) - 1)
        else:
            first = np.maximum(first - 1, 0)
        return [Boxes(self.cutoffs[first], self.cutoffs[last], y.start, y.end, GREEN, MEETS_GOAL, 0.16)]

    def _on_axis(self, cutoff: float) -> float:
        return float(np.clip(self.dial.strictest if np.isnan(cutoff) else cutoff, self.axis.start, self.axis.end))

    def marker(self, model: Model, y: Axis) -> tuple[Layer, ...]:
        rule, at, layers = model.rule, self._on_axis(model.setting), list[Layer]()
        if isinstance(rule, Zones):
            start, text = self._on_axis(rule.review_from), shown_cutoff(rule.review_from, self.evaluation)
            layers += [
                Boxes(min(start, at), max(start, at), y.start, y.end, REVIEW_INK, "Review", 0.14, part=Part.CUTOFF),
                Strokes(start, y.start, start, y.end, REVIEW_INK, width=2, dashed=True, part=Part.CUTOFF),
                Text(start, y.value_at(0.88), text, REVIEW_INK, bold=True, below=True, part=Part.CUTOFF),
            ]
        if not np.isnan(model.setting):
            layers.append(Strokes(at, y.start, at, y.end, TEXT, width=2, part=Part.CUTOFF))
            layers.append(Text(at, y.end, shown_rule(rule, model.binary), bold=True, part=Part.CUTOFF))
        return tuple(sorted(layers, key=lambda layer: isinstance(layer, Text)))  # No line crosses a label.

    def _rounded(self, position: float) -> float:
        """With the digits that the pointer can tell apart there."""
        shown = self.shown
        if self.dial.is_whole or not (self._view or shown.log_beyond):
            return self.dial.rounded(position)
        return self.dial.rounded(position, shown.value_at(shown.share_at(position) + 0.01) - position)

    @property
    def link(self) -> Link:
        quantity = quantity_of(self.evaluation)

        def rows_in(study: Study, box: Viewport) -> InRanges:
            return InRanges((Range.drawn(quantity, *box.x.span),))

        return Link(rows_in, lambda study, rows: (quantity.values(study, rows), None), "x")

    def hit(self, *metrics: CountMetric) -> Callable[[Study, float, float], Hit | None]:
        def found(study: Study, x: float, y: float) -> Hit | None:
            if not self.has_line:
                return None
            cutoff = self._rounded(x)
            handle = _handle_near(study.model, x, lambda line: abs(self._on_axis(line) - x))
            text = hover_text(self.evaluation, cutoff, metrics, handle) if study.has_outcomes else _DRAG[handle]
            return Hit(text, cutoff=cutoff, handle=handle)

        return found


def cutoff_caption(study: Study, metrics: tuple[CountMetric, ...]) -> str:
    model = study.model
    return hover_text(model.dialled, model.setting, metrics) + prevalence_remark(model.binary.prevalence)


def second_cutoff_remark(model: Model, metrics: tuple[CountMetric, ...]) -> str:
    """Follows the caption, where a chart is wide enough."""
    if not isinstance(model.rule, Zones):
        return ""
    start = model.rule.review_from
    return f". At {shown_cutoff(start, model.binary)}: {', '.join(_spelled_at(model.binary, start, metrics))}"
