"""What the charts of a two-class model share: its counts along the landmarks, and an axis of cutoffs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.analysis.study import Study
from core.arrays import Amount, Floats, Mask
from core.charts.chart import Axis, Boxes, Hit, Layer, Line, Strokes, Text
from core.charts.inks import GREEN, TEXT, Ink
from core.decisions.goal import shortfall
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Confusion
from core.evaluation.cutoff_text import dial_of, is_percent, shown_cutoff
from core.metrics import counts
from core.metrics.counts import CountMetric
from core.wording import capitalised, percent

MEETS_GOAL = "Meets the goal's conditions"
BOTH_CLASSES = "scores, and outcomes of two classes"


def has_both_classes(study: Study) -> bool:
    return bool(study.scored and all(map(len, study.scored.ranking.sides[:2])))


def scored(study: Study) -> Binary:
    assert study.scored
    return study.scored


@dataclass(frozen=True, eq=False)
class Trace:
    """From flagging nothing to flagging everything, at the stated prevalence."""

    cutoffs: Floats
    counts: Confusion

    @staticmethod
    def of(evaluation: Binary) -> "Trace":
        cutoffs = np.append(FLAG_NOTHING, evaluation.oriented(evaluation.ranking.landmarks))
        return evaluation.remembered("trace", lambda: Trace(cutoffs, evaluation.in_use(cutoffs)))


def meets_goal(study: Study, cutoffs: Floats) -> Mask | None:
    goal, tuning = study.analysis.goal, study.model.tuning
    if not (goal and goal.conditions and isinstance(tuning, Binary)):
        return None
    met: Mask = shortfall(goal, tuning.at(cutoffs), tuning) == 0
    return met


def goal_stretch(study: Study, x: Floats, y: Floats) -> list[Layer]:
    """A broad stroke under the parts of a traced curve that meet the goal's conditions."""
    met = meets_goal(study, Trace.of(scored(study)).cutoffs)
    if met is None or not met.any():
        return []
    return [Line(np.where(met, x, np.nan), np.where(met, y, np.nan), GREEN, MEETS_GOAL, width=10, opacity=0.3)]


def hover_text(evaluation: Binary, cutoff: float, metrics: tuple[CountMetric, ...]) -> str:
    found = evaluation.in_use(cutoff)
    values = ((metric, metric.of(found)) for metric in metrics)
    parts = (f"{m.label.lower()} {m.spell(value) if np.isfinite(value) else 'undefined'}" for m, value in values)
    return f"Cutoff {shown_cutoff(cutoff, evaluation)}: {', '.join(parts)}"


def nearest_on_curve(
    evaluation: Binary, x: Floats, y: Floats, metrics: tuple[CountMetric, ...], height: float = 1
) -> Callable[[Study, float, float], Hit | None]:
    def hit(study: Study, pointer_x: float, pointer_y: float) -> Hit | None:
        distances = np.nan_to_num((x[1:] - pointer_x) ** 2 + ((y[1:] - pointer_y) / height) ** 2, nan=np.inf)
        place = int(np.argmin(distances)) + 1
        cutoff = float(Trace.of(evaluation).cutoffs[place])
        return Hit(hover_text(evaluation, cutoff, metrics), (x[place], y[place]), cutoff)

    return hit


class CutoffAxis:
    """For charts that have the cutoff along the bottom."""

    def __init__(self, study: Study, label: str = "Cutoff") -> None:
        self._study = study
        self.evaluation = scored(study)
        self.dial = dial_of(self.evaluation)
        self.axis = Axis.spanning(label, self.dial.span, is_percent(self.evaluation), margin=0.015)
        marks = np.concatenate((self.evaluation.oriented(self.evaluation.ranking.landmarks), self.dial.stops))
        self.cutoffs = np.unique(marks[np.isfinite(marks)])
        self.counts = self.evaluation.in_use(self.cutoffs)

    def steps(self, values: Amount, ink: Ink, label: str = "") -> Line:
        """A figure holds its value up to and including each score."""
        x, y = np.repeat(self.cutoffs, 2), np.repeat(np.where(np.isfinite(values), values, np.nan), 2)
        return (
            Line(x[1:], y[:-1], ink, label)
            if self.evaluation.columns.lower_is_positive
            else Line(x[:-1], y[1:], ink, label)
        )

    def goal_band(self, y: Axis) -> list[Layer]:
        met = meets_goal(self._study, self.cutoffs)
        if met is None or not met.any():
            return []
        edges = np.flatnonzero(np.diff(met, prepend=False, append=False))
        first, last = edges[::2], edges[1::2] - 1
        if self.evaluation.columns.lower_is_positive:
            last = np.minimum(last + 1, len(met) - 1)
        else:
            first = np.maximum(first - 1, 0)
        return [Boxes(self.cutoffs[first], self.cutoffs[last], y.start, y.end, GREEN, MEETS_GOAL, 0.16)]

    def marker(self, cutoff: float, y: Axis) -> tuple[Layer, ...]:
        if np.isnan(cutoff):
            return ()
        at = float(np.clip(cutoff, self.axis.start, self.axis.end))
        return Strokes(at, y.start, at, y.end, TEXT, width=2), Text(
            at, y.end, shown_cutoff(cutoff, self.evaluation), bold=True
        )

    def hit(self, *metrics: CountMetric) -> Callable[[Study, float, float], Hit | None]:
        def found(study: Study, x: float, y: float) -> Hit:
            cutoff = self.dial.rounded(x)
            text = hover_text(self.evaluation, cutoff, metrics) if study.has_outcomes else "Drag to move the cutoff"
            return Hit(text, cutoff=cutoff)

        return found


def prevalence_remark(evaluation: Binary) -> str:
    return f", at {percent(evaluation.prevalence, 4)} prevalence" if evaluation.prevalence else ""


def cutoff_caption(study: Study, metrics: tuple[CountMetric, ...] = (counts.precision, counts.recall)) -> str:
    return capitalised(hover_text(scored(study), study.model.cutoff, metrics)) + prevalence_remark(scored(study))
