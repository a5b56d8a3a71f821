"""Each later model against the first, on the same rows."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from dataclasses import dataclass

from core.arrays import Mask
from core.comparison.chosen_again import Ways, chosen_again
from core.comparison.sameness import are_the_same
from core.decisions.model import Model
from core.evaluation.base import UNKNOWN, Value
from core.inference.estimate import SIGNIFICANCE
from core.inference.holm import corrected
from core.metrics.counts import CountMetric
from core.metrics.metric import Effort, Estimate, Metric, Result, Undefined
from core.metrics.ranks import RankMetric
from core.parallel import in_parallel
from core.progress import checkpoint
from core.roles.roles import Task
from core.rounding import OF_MANY_STEPS, without_noise

MANY_MODELS = 20
# With more rows, each model's passes over them take much memory, and are themselves spread over the cores.
MOST_ROWS_SIDE_BY_SIDE = 100_000


@dataclass(frozen=True)
class Change:
    """Rows whose flag differs from the baseline's, and that have this outcome: 1, 0 or `UNKNOWN`."""

    newly_flagged: bool
    truth: int


CHANGES = tuple(Change(newly, truth) for newly in (True, False) for truth in (1, 0, UNKNOWN))


@dataclass(frozen=True)
class Difference:
    """Model − baseline. With `is_negligible`, it and its interval are too small to matter."""

    metric: Metric
    result: Result
    p_value_holm: float | None
    is_negligible: bool

    @property
    def verdict(self) -> str:
        if isinstance(self.result, Undefined):
            return "undefined"
        if self.is_negligible:
            return "the same"
        if self.p_value_holm is None:
            return "not tested"
        if self.p_value_holm >= SIGNIFICANCE:
            return "too close to call"
        return self.metric.way_of(self.result.value)


@dataclass(frozen=True)
class Comparison:
    """`positive_shares` has the share of positives among the rows newly flagged (True), and among those no longer."""

    baseline: str
    model: str
    differences: dict[Metric, Difference]
    changes: dict[Change, float]
    positive_shares: dict[bool, float | None]


def changed_rows(baseline: Model, model: Model, change: Change) -> Mask:
    before, after = (one.rule.flags(one.binary) for one in (baseline, model))
    really = model.evaluation.truth == change.truth
    return model.evaluation.rows_where((before != after) & (after == change.newly_flagged) & really)


def changes_between(baseline: Model, model: Model) -> tuple[dict[Change, float], dict[bool, float | None]]:
    """Shares follow the weights and the stated prevalence, as precision does. Without such rows there is none."""
    evaluation = model.evaluation
    if evaluation.task is not Task.BINARY:
        return {}, {}
    sizes, weights, shares = {}, {}, dict[bool, float | None]()
    for change in CHANGES:
        rows = changed_rows(baseline, model, change)
        weights[change] = float(evaluation.weights_of(rows).sum())
        sizes[change] = weights[change] if evaluation.counted else float(rows.sum())
    up, down = model.binary.class_factors()
    for newly in (True, False):
        positives, negatives = up * weights[Change(newly, 1)], down * weights[Change(newly, 0)]
        shares[newly] = float(positives / (positives + negatives)) if positives + negatives else None
    return sizes, shares


def difference_between(
    metric: Metric, baseline: Model, model: Model, effort: Effort, models: Sequence[Model], ways: Ways
) -> Result:
    checkpoint()
    before, after = baseline.figure(metric, Effort.NONE), model.figure(metric, Effort.NONE)
    if isinstance(before, Undefined) or isinstance(after, Undefined):
        return before if isinstance(before, Undefined) else after
    noise = OF_MANY_STEPS * max(abs(before.value), abs(after.value))
    difference = float(without_noise(after.value - before.value, noise))
    if effort is not Effort.FULL:
        return Estimate(difference)
    return _tested(metric, baseline, model, difference, models, ways).tidied(noise)


def _tested(
    metric: Metric, baseline: Model, model: Model, difference: float, models: Sequence[Model], ways: Ways
) -> Estimate:
    is_cross_fitted = any(one.recalibrated and one.recalibrated.is_cross_fitted for one in (baseline, model))
    if isinstance(metric, RankMetric) and is_cross_fitted and baseline.original == model.original:
        return Estimate(difference, no_interval="cross-fitting reorders a few rows, which the saved curve never does")
    if isinstance(metric, CountMetric) and (baseline.name in ways or model.name in ways):
        return chosen_again(metric, (baseline, model), difference, models, ways)
    rules = baseline.rule, model.rule
    if isinstance(metric, RankMetric):
        return metric.paired(baseline.binary, model.binary, rules, difference, among_many=len(models) >= MANY_MODELS)
    return metric.paired(baseline.evaluation, model.evaluation, rules, difference)


def side_by_side(work: Callable[[Model], Value], models: Sequence[Model]) -> list[Value]:
    """Resampling is most of the work on few rows, and each core can take a model. The first makes what all share."""
    if len(models) < 3 or len(models[0].evaluation.truth) > MOST_ROWS_SIDE_BY_SIDE:
        return list(map(work, models))
    context = copy_context()
    return [work(models[0]), *in_parallel(lambda model: context.copy().run(work, model), models[1:])]


def compare(models: Sequence[Model], metrics: Sequence[Metric], effort: Effort, ways: Ways) -> list[Comparison]:
    baseline, *others = models
    is_tested = effort is Effort.FULL

    def differences(model: Model) -> dict[Metric, Result]:
        return {metric: difference_between(metric, baseline, model, effort, models, ways) for metric in metrics}

    results = side_by_side(differences, others) if is_tested else list(map(differences, others))
    p_values = {metric: corrected([own[metric] for own in results]) for metric in metrics}

    def comparison(place: int, model: Model) -> Comparison:
        found = {
            one: Difference(one, result, p_values[one][place], is_tested and are_the_same(one, baseline, model, result))
            for one, result in results[place].items()
        }
        return Comparison(baseline.name, model.name, found, *changes_between(baseline, model))

    return [comparison(place, model) for place, model in enumerate(others)]
