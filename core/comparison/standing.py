"""The answer for all the models at once: which is best, and which can't be told from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from core.citing import Comparing, Method
from core.comparison.chosen_again import Ways
from core.comparison.models import difference_between, side_by_side
from core.comparison.sameness import are_the_same
from core.decisions.goal import Goal
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.inference.estimate import SIGNIFICANCE
from core.inference.holm import corrected
from core.inference.methods import HOLM
from core.metrics import counts
from core.metrics.metric import Better, Effort, Estimate, Metric, Result
from core.metrics.probability import brier

# Cutoffs are unalike if one flags, or passes over, this many times as many rows, and chance can't account for it.
UNALIKE_TIMES = 1.5
UNALIKE_ERRORS = 3


@dataclass(frozen=True)
class Standing:
    """By one metric. The others are listed from the better to the worse."""

    metric: Metric
    best: str
    same: tuple[str, ...]
    close: tuple[str, ...]
    behind: tuple[str, ...]
    untested: tuple[str, ...]
    methods: tuple[Method, ...] = ()


def are_one_model(models: Sequence[Model]) -> bool:
    """Recalibrating changes the probabilities, not the ranking."""
    return len({model.original for model in models}) == 1


def deciding_metric(models: Sequence[Model], metrics: Sequence[Metric]) -> Metric | None:
    """The first that has a direction, and that every model has."""
    if are_one_model(models):
        metrics = sorted(metrics, key=lambda metric: metric is not brier)
    directed = (one for one in metrics if one.better is not Better.NEITHER)
    return next((m for m in directed if all(isinstance(one.figure(m, Effort.NONE), Estimate) for one in models)), None)


def standing(models: Sequence[Model], metrics: Sequence[Metric], ways: Ways) -> Standing | None:
    """The best was picked by looking, so its tests are corrected as if every pair had been tested.

    Of models that are the same, the earliest is named.
    """
    if not (metric := deciding_metric(models, metrics)):
        return None
    figures = {model: model.figure(metric, Effort.NONE) for model in models}
    merits = {model: one.value * metric.better for model, one in figures.items() if isinstance(one, Estimate)}
    ranked = sorted(models, key=lambda model: -merits[model])

    @cache
    def difference(*pair: Model) -> Result:
        baseline, later = sorted(pair, key=models.index)
        return difference_between(metric, baseline, later, Effort.FULL, models, ways)

    def is_same(first: Model, second: Model) -> bool:
        """The test is made only for figures that are alike."""
        if first is second or not are_the_same(metric, first, second, Estimate(0)):
            return first is second
        return are_the_same(metric, first, second, difference(first, second))

    best = next(model for model in models if is_same(model, ranked[0]))
    same = tuple(model.name for model in ranked if model is not best and is_same(best, model))
    others = [model for model in ranked if model.name not in (best.name, *same)]
    tests = side_by_side(partial(difference, best), others)
    p_values = corrected(tests, math.comb(len(models), 2))
    tested = {model.name: p_value for model, p_value in zip(others, p_values, strict=True) if p_value is not None}
    close = tuple(name for name, p_value in tested.items() if p_value >= SIGNIFICANCE)
    behind = tuple(name for name, p_value in tested.items() if p_value < SIGNIFICANCE)
    untested = tuple(model.name for model in others if model.name not in tested)
    made = (one.method for one in tests if isinstance(one, Estimate) and one.p_value is not None)
    used: list[Method] = [Comparing.by(method, metric.label) for method in made if method]
    used += [HOLM] * bool(tested and len(models) > 2)
    return Standing(metric, best.name, same, close, behind, untested, tuple(used))


def _held_alike(baseline: Model, model: Model, ways: Ways) -> bool:
    """Whether both cutoffs were set by one yardstick: the same conditions, or the same model's recall."""
    first, second = (ways.get(one.name, one.name) for one in (baseline, model))
    same_conditions = isinstance(first, Goal) and first == second and bool(first.conditions)
    return (
        same_conditions
        or first == model.name
        or second == baseline.name
        or (isinstance(first, str) and first == second)
    )


def unalike_shares(baseline: Model, model: Model, ways: Ways) -> tuple[float, float] | None:
    """The shares of rows that two cutoffs flag, if those differ too much for a fair comparison."""
    if not (isinstance(model.evaluation, Binary) and model.evaluation.size and (baseline.decision or model.decision)):
        return None
    if (baseline.capacity and model.capacity) or _held_alike(baseline, model, ways):
        return None
    first, second = (float(counts.flagged_share.of(one.counts)) for one in (baseline, model))
    low, high = sorted((first, second))
    middle = (low + high) / 2
    is_large = high > UNALIKE_TIMES * low or 1 - low > UNALIKE_TIMES * (1 - high)
    is_clear = high - low > UNALIKE_ERRORS * math.sqrt(middle * (1 - middle) / model.evaluation.size)
    return (first, second) if is_large and is_clear else None
