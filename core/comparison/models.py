"""Each later model against the first, on the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Mask
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.binary import Binary
from core.metrics.metric import Better, Effort, Estimate, Metric, Result, Undefined
from core.progress import checkpoint

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Change:
    """Rows whose flag differs from the baseline's, and that have this outcome: 1, 0 or `UNKNOWN`."""

    newly_flagged: bool
    truth: int


CHANGES = tuple(Change(newly, truth) for newly in (True, False) for truth in (1, 0, UNKNOWN))


@dataclass(frozen=True)
class Difference:
    """Model − baseline."""

    metric: Metric
    result: Result
    p_value_holm: float | None = None

    @property
    def verdict(self) -> str:
        if isinstance(self.result, Undefined):
            return "undefined"
        if self.result.value == 0:
            return "the same"
        if self.p_value_holm is None:
            return "not tested"
        if self.p_value_holm >= SIGNIFICANCE:
            return "too close to call"
        if self.metric.better is Better.NEITHER:
            return "higher" if self.result.value > 0 else "lower"
        return "better" if self.result.value * self.metric.better > 0 else "worse"


@dataclass(frozen=True)
class Comparison:
    baseline: str
    model: str
    differences: dict[Metric, Difference]
    changes: dict[Change, float]


def changed_rows(baseline: Binary, model: Binary, cutoffs: tuple[float, float], change: Change) -> Mask:
    before, after = baseline.flags(cutoffs[0]), model.flags(cutoffs[1])
    return model.rows_where((before != after) & (after == change.newly_flagged) & (model.truth == change.truth))


def _changes(baseline: Evaluation, model: Evaluation, cutoffs: tuple[float, float]) -> dict[Change, float]:
    if not (isinstance(baseline, Binary) and isinstance(model, Binary)):
        return {}
    rows = {change: changed_rows(baseline, model, cutoffs, change) for change in CHANGES}
    return {change: float(model.weights_of(own).sum() if model.counted else own.sum()) for change, own in rows.items()}


def _difference(
    metric: Metric, baseline: Evaluation, model: Evaluation, cutoffs: tuple[float, float], effort: Effort
) -> Result:
    checkpoint()
    before, after = metric.measure(baseline, cutoffs[0], Effort.NONE), metric.measure(model, cutoffs[1], Effort.NONE)
    if isinstance(before, Undefined) or isinstance(after, Undefined):
        return before if isinstance(before, Undefined) else after
    difference = after.value - before.value
    return metric.paired(baseline, model, cutoffs, difference) if effort is Effort.FULL else Estimate(difference)


def _with_holm(family: list[Difference]) -> list[Difference]:
    """Holm (1979), over the comparisons of one metric."""
    tested = {
        place: one.result.p_value
        for place, one in enumerate(family)
        if isinstance(one.result, Estimate) and one.result.p_value is not None
    }
    order = sorted(tested, key=lambda place: tested[place])
    adjusted = np.maximum.accumulate([tested[place] * (len(order) - rank) for rank, place in enumerate(order)])
    holm = dict(zip(order, np.minimum(adjusted, 1).tolist(), strict=True))
    return [replace(one, p_value_holm=holm.get(place)) for place, one in enumerate(family)]


def compare(
    evaluations: Sequence[Evaluation], cutoffs: Sequence[float], metrics: Sequence[Metric], effort: Effort
) -> list[Comparison]:
    baseline = evaluations[0]
    others = [(model, (cutoffs[0], cutoff)) for model, cutoff in zip(evaluations[1:], cutoffs[1:], strict=True)]
    families = {
        metric: _with_holm([Difference(metric, _difference(metric, baseline, *other, effort)) for other in others])
        for metric in metrics
    }
    return [
        Comparison(baseline.name, model.name, {m: families[m][place] for m in metrics}, _changes(baseline, model, pair))
        for place, (model, pair) in enumerate(others)
    ]
