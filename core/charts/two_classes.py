"""What the charts of a two-class model share: where its goal is met, and the texts for a cutoff."""

from collections.abc import Callable

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats, Mask
from core.charts.axis import Viewport
from core.charts.chart import Hit
from core.charts.inks import GREEN
from core.charts.layers import Layer, Line, Part
from core.charts.tracing import Curve
from core.decisions.goal import shortfall
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import review_edge, rule_at, shown_cutoff, shown_rule
from core.evaluation.rule import Handle, Zones
from core.metrics.counts import CountMetric
from core.results.figures import prevalence_remark
from core.wording import capitalised, lowered

MEETS_GOAL = "Meets the goal's conditions"
BOTH_CLASSES = "scores, and outcomes of two classes"


def has_both_classes(study: Study) -> bool:
    return bool(study.scored and all(map(len, study.scored.ranking.sides[:2])))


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


def handle_near(model: Model, pointer: float, distance_to: Callable[[float], float]) -> Handle:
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
        handle = handle_near(study.model, cutoff, distance_to)
        return Hit(hover_text(evaluation, cutoff, metrics, handle), (x[place], y[place]), cutoff, handle=handle)

    return hit


def cutoff_caption(study: Study, metrics: tuple[CountMetric, ...]) -> str:
    model = study.model
    prevalence = None if all(metric.within_class for metric in metrics) else model.binary.prevalence
    return hover_text(model.dialled, model.setting, metrics) + prevalence_remark(prevalence)


def second_cutoff_remark(model: Model, metrics: tuple[CountMetric, ...]) -> str:
    """Follows the caption, where a chart is wide enough."""
    if not isinstance(model.rule, Zones):
        return ""
    start = model.rule.review_from
    return f". At {shown_cutoff(start, model.binary)}: {', '.join(_spelled_at(model.binary, start, metrics))}"
