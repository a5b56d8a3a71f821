"""An axis of cutoffs, or under a capacity of places, with the line that is dragged along it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.analysis.study import Study
from core.arrays import Amount
from core.charts.axis import Axis, Viewport
from core.charts.chart import Hit, Link
from core.charts.inks import GREEN, REVIEW_INK, TEXT, Ink
from core.charts.layers import Boxes, Layer, Line, Part, Strokes, Text
from core.charts.scales import log_axis, wants_log
from core.charts.tracing import quantity_of, scores_between
from core.charts.two_classes import MEETS_GOAL, handle_near, hover_text, meets_goal, score_sample
from core.decisions.model import Model
from core.evaluation.cutoff_text import dial_for, dial_of, is_percent, shown_cutoff, shown_rule
from core.evaluation.rule import Handle, Top, Zones
from core.metrics.counts import CountMetric
from core.results.rows.ranges import InRanges, Range

_DRAG = {
    Handle.CUTOFF: "Drag to move the cutoff",
    Handle.REVIEW: "Drag to move the start of the review zone",
    Handle.TOP: "Drag to change the number of places",
}


def _places_label(rule: Top) -> str:
    return f"Places a {rule.per}" if rule.per else "Places"


class CutoffAxis:
    """For charts that have the cutoff along the bottom, or under a capacity the number of places.

    One with a `label` of its own always has the scores, on which a capacity has no line to drag.
    """

    def __init__(self, study: Study, label: str = "", view: Viewport | None = None) -> None:
        self._study, self._view, model = study, view, study.model
        self.evaluation = study.model.binary if label else model.dialled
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
            handle = handle_near(study.model, x, lambda line: abs(self._on_axis(line) - x))
            text = hover_text(self.evaluation, cutoff, metrics, handle) if study.has_outcomes else _DRAG[handle]
            return Hit(text, cutoff=cutoff, handle=handle)

        return found
