"""A total of what each row earns: how it gets its interval and its paired test."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Amount, Floats
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.evaluation.rule import Rule
from core.inference.margin import margin_of
from core.inference.means import Means
from core.inference.ranking import lacks_rows
from core.metrics.count_family import CountMetric
from core.metrics.metric import Effort, Estimate, Result
from core.wording import money


def _earnings(evaluation: Binary, rule: Rule) -> Floats:
    rows = evaluation.judged
    payoffs: Amount = [one[rows] if isinstance(one, np.ndarray) else one for one in evaluation.payoffs or ()]
    earned: Floats = np.choose(rule.cells(evaluation, rows), payoffs)
    return earned


def _displaced(evaluation: Binary, rule: Rule) -> Floats | None:
    """Under a capacity, what each flagged row costs by pushing out one at the margin. It adds up to nothing."""
    if not (margin := margin_of(rule, evaluation)):
        return None
    flags, weights = rule.flags(evaluation, evaluation.judged), evaluation.weights_of(evaluation.judged)
    share = np.average(flags, weights=weights if evaluation.counted else None)
    costs: Floats = margin.gain * (flags - share) / (1 if evaluation.counted else weights)
    return costs


def _warier(first: Estimate, second: Estimate) -> Estimate:
    if not (first.interval and second.interval):
        return first
    ends = (*first.interval, *second.interval)
    return replace(max(first, second, key=lambda one: one.p_value or 0), low=min(ends), high=max(ends))


@dataclass(frozen=True, kw_only=True, eq=False)
class PayoffMetric(CountMetric):
    """A total of what each row earns. Its interval is for the total on as many other rows."""

    def spell(self, value: float, precise: bool = False) -> str:
        return money(value, cents=precise or abs(value) < 1000)

    def _bounded(self, value: float, evaluation: Binary, rule: Rule, counts: Confusion, effort: Effort) -> Result:
        if effort is Effort.QUICK:
            return Estimate(value)
        if lack := lacks_rows(evaluation):
            return Estimate(value, no_interval=lack)

        def estimate(earned: Floats) -> Estimate:
            return Means([earned], evaluation).estimate(lambda mean: mean[0] * counts.total, value)

        earned, costs = _earnings(evaluation, rule), _displaced(evaluation, rule)
        return self.checked(estimate(earned) if costs is None else _warier(estimate(earned), estimate(earned - costs)))

    def paired(self, baseline: Binary, model: Binary, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        gains, total = _earnings(model, rules[1]) - _earnings(baseline, rules[0]), rules[0].counts(baseline).total

        def test(gains: Floats) -> Estimate:
            return Means([gains], model, baseline).test(lambda mean: mean[0] * total, difference)

        before, after = _displaced(baseline, rules[0]), _displaced(model, rules[1])
        if before is None and after is None:
            return test(gains)
        return _warier(test(gains), test(gains - (0 if after is None else after) + (0 if before is None else before)))
