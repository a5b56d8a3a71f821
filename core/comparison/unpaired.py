"""One figure on two separate sets of rows, such as a segment and the rest, or this month and a reference."""

import math

import numpy as np

from core.decisions.model import Model
from core.evaluation.base import Evaluation
from core.inference.sampling import is_grouped, sampling_of
from core.inference.unpaired import unpaired_test
from core.metrics.metric import Effort, Estimate, Metric, Result, Undefined
from core.metrics.payoff_family import PayoffMetric

# The smaller side may look better only because it has had no huge miss yet. This was chosen by simulation.
FREEDOM_WITHOUT_THE_TAIL = 3


def _is_share(metric: Metric, evaluation: Evaluation) -> bool:
    """Whether its interval is Wilson's."""
    is_reweighted = getattr(evaluation, "prevalence", None) is not None and not metric.within_class
    return getattr(metric, "is_proportion", False) and not is_reweighted


def freedom_of(evaluation: Evaluation, is_share: bool) -> float:
    """Few clusters leave an interval's own width in doubt. So do few rows, for all but a share."""
    counts = [math.inf if is_share else math.sqrt(evaluation.size) * 2]
    for grouping in sampling_of(evaluation).groupings if is_grouped(evaluation) else ():
        sizes = np.asarray(grouping.sums(None))
        counts.append(float(sizes.sum() ** 2 / (sizes @ sizes)) - 1)
    return max(min(counts), 2)


def unpaired_difference(metric: Metric, before: Model, after: Model, effort: Effort = Effort.FULL) -> Result:
    """After − before, each under its own rule. With full effort it has an interval and a p-value, or says why not."""
    own_effort = effort if effort is Effort.FULL else Effort.NONE
    first, second = (model.figure(metric, own_effort) for model in (before, after))
    if isinstance(first, Undefined) or isinstance(second, Undefined):
        return first if isinstance(first, Undefined) else second
    if effort is not Effort.FULL:
        return Estimate(second.value - first.value)
    if isinstance(metric, PayoffMetric):
        return Estimate(second.value - first.value, no_interval="a total grows with the number of rows")
    are_shares = all(_is_share(metric, model.evaluation) for model in (before, after))
    freedom = min(freedom_of(model.evaluation, are_shares) for model in (before, after))
    smaller_less_larger = (second.value - first.value) * (1 if after.evaluation.size <= before.evaluation.size else -1)
    if getattr(metric, "long_tailed", False) and smaller_less_larger * metric.better >= 0:
        freedom = min(freedom, FREEDOM_WITHOUT_THE_TAIL)
    return unpaired_test(first, second, freedom, are_shares)
