"""A two-class model's curve, traced more finely where it is in view, and tied to the rows along it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.study import Study
from core.arrays import Amount, Floats, Ints, Mask
from core.charts.axis import Viewport
from core.charts.chart import Link
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Confusion
from core.evaluation.places import NO_PLACE
from core.memo import once
from core.results.rows.ranges import PLACE, SCORE, InRanges, Quantity, Range

OfCounts = Callable[[Confusion], Amount]

SCORES_EACH_SIDE = 500
# Each round narrows the stretch a few hundred times.
MOST_ROUNDS = 4


def quantity_of(evaluation: Binary) -> Quantity:
    return PLACE if evaluation.holds_places else SCORE


def scores_between(evaluation: Binary, first: float, second: float) -> Floats:
    """All the scores between these two, or a thousand or so that are evenly spread over those rows."""
    low, high = sorted((evaluation.oriented(first), evaluation.oriented(second)))
    found = [np.empty(0)]
    for side in evaluation.ranking.sides:
        start, stop = max(side.rank_of(low) - 1, 0), min(side.scores.searchsorted(high, "right") + 1, len(side))
        found.append(side.scores[np.linspace(start, stop - 1, min(stop - start, SCORES_EACH_SIDE)).round().astype(int)])
    scores: Floats = evaluation.oriented(np.unique(np.concatenate(found))[::-1])
    return scores


def _steps_touching(view: Viewport, x: Floats, y: Floats) -> Mask:
    """Whether the step from each point to the next may pass through the view."""
    touches = np.ones(len(x) - 1, bool)
    for axis, values in ((view.x, x), (view.y, y)):
        touches &= (np.fmin(values[:-1], values[1:]) <= axis.span[1]) & (
            np.fmax(values[:-1], values[1:]) >= axis.span[0]
        )
    return touches


@dataclass(frozen=True, eq=False)
class Curve:
    """One figure against another, at each of `cutoffs`."""

    evaluation: Binary
    cutoffs: Floats
    across: OfCounts
    up: OfCounts

    @once
    def points(self) -> tuple[Floats, Floats]:
        found = self.evaluation.in_use(self.cutoffs)
        return self.across(found), self.up(found)

    def closer(self, view: Viewport) -> "Curve":
        """With more cutoffs where it is in view, down to single rows."""
        curve, oriented = self, self.evaluation.oriented
        for _ in range(MOST_ROUNDS):
            cutoffs, steps = curve.cutoffs, np.flatnonzero(_steps_touching(view, *curve.points))
            if not len(steps):
                break
            more = oriented(scores_between(self.evaluation, cutoffs[max(steps[0], 1)], cutoffs[steps[-1] + 1]))
            merged = np.union1d(oriented(cutoffs[1:]), more[more >= oriented(cutoffs[-1])])
            if len(merged) < len(cutoffs):
                break
            curve = replace(self, cutoffs=np.append(cutoffs[0], oriented(merged[::-1])))
        return curve

    @property
    def link(self) -> Link:
        """A row lies at the point where it is first flagged."""
        quantity, (x, y) = quantity_of(self.evaluation), self.points

        def rows_in(study: Study, box: Viewport) -> InRanges | None:
            inside = self.cutoffs[1:][box.holds(x[1:], y[1:])]
            inside = inside if len(inside) else self.cutoffs[1:][_steps_touching(box, x, y)]
            return InRanges((Range(quantity, float(inside.min()), float(inside.max())),)) if len(inside) else None

        def places(study: Study, rows: Ints) -> tuple[Floats, Floats]:
            scores = quantity.values(study, rows)
            return replace(self, cutoffs=np.sort(scores[~np.isnan(scores)])).points

        return Link(rows_in, places)


def traced(evaluation: Binary, across: OfCounts, up: OfCounts, view: Viewport | None = None) -> Curve:
    """From flagging nothing to flagging everything, at the stated prevalence."""
    cutoffs = np.append(FLAG_NOTHING, evaluation.oriented(evaluation.ranking.landmarks))
    curve = Curve(evaluation, cutoffs[cutoffs != NO_PLACE] if evaluation.holds_places else cutoffs, across, up)
    return curve.closer(view) if view else curve
