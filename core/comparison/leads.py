"""The best model held against each of the others, by the same tests that found it best."""

import math
from collections.abc import Sequence
from dataclasses import replace

from core.comparison.chosen_again import Ways
from core.comparison.models import Comparison, Difference, changes_between, difference_between, side_by_side
from core.comparison.sameness import are_the_same
from core.decisions.model import Model
from core.inference.holm import corrected
from core.metrics.metric import Effort, Estimate, Metric, Result


def _negated(found: Result) -> Result:
    if not isinstance(found, Estimate):
        return found
    low, high = (end and -end for end in (found.high, found.low))
    return replace(found, value=0 - found.value, low=low, high=high)


def leads(ranked: Sequence[Model], models: Sequence[Model], metrics: Sequence[Metric], ways: Ways) -> list[Comparison]:
    """The first of `ranked` minus each later one. It was picked by looking, so every pair counts as tested."""
    best, *others = ranked

    def lead(metric: Metric, other: Model) -> Difference:
        first, second = sorted((best, other), key=models.index)  # As in `standing`, which so gets the same resamples.
        found = difference_between(metric, first, second, Effort.FULL, models, ways)
        is_same = are_the_same(metric, first, second, found)
        return Difference(metric, found if second is best else _negated(found), None, is_same)

    found = side_by_side(lambda other: {metric: lead(metric, other) for metric in metrics}, others)
    for metric in metrics:
        tests = [Estimate(0) if own[metric].is_negligible else own[metric].result for own in found]  # As if untested.
        for own, p_value in zip(found, corrected(tests, math.comb(len(models), 2)), strict=True):
            own[metric] = replace(own[metric], p_value_holm=p_value)

    def comparison(other: Model, own: dict[Metric, Difference]) -> Comparison:
        shared = {by: own[by] for by in metrics if by.applies_to(best.evaluation) and by.applies_to(other.evaluation)}
        return Comparison(other.name, best.name, shared, *changes_between(other, best))

    return list(map(comparison, others, found))
