"""The share of positives that came about, and the share that the probabilities promise."""

from dataclasses import dataclass

from core.arrays import Amount, Floats
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.evaluation.rule import Rule
from core.metrics.bins import probabilities
from core.metrics.count_family import CountMetric
from core.metrics.metric import Better, Effort, Estimate, Result, Unit
from core.metrics.probability import LossMetric


@dataclass(frozen=True, kw_only=True, eq=False)
class OutcomeMetric(CountMetric):
    """It describes the outcomes, so every model has the same."""

    def _bounded(self, value: float, evaluation: Binary, rule: Rule, counts: Confusion, effort: Effort) -> Result:
        if evaluation.prevalence is not None:
            return Estimate(value, no_interval="it follows from the stated prevalence")
        return super()._bounded(value, evaluation, rule, counts, effort)

    def paired(self, baseline: Binary, model: Binary, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        return Estimate(difference, no_interval="it describes the outcomes, not the model")


@dataclass(frozen=True, kw_only=True, eq=False)
class PromiseMetric(LossMetric):
    """It is on the rows with an outcome, like the rate that it is held against. If none has one, it is on them all."""

    def overall(self, evaluation: Binary, effort: Effort = Effort.NONE) -> Result:
        return super().overall(evaluation, effort) if evaluation.size else super().overall(evaluation.every_row)


@OutcomeMetric.define(
    label="Actual rate", formula="(TP + FN) / n", better=Better.NEITHER, is_proportion=True, unit=Unit.SHARE
)
def actual_rate(c: Confusion) -> tuple[Amount, Amount]:
    """The share of rows that really are positive."""
    return c.positives, c.negatives


@PromiseMetric.define(label="Predicted rate", formula="mean p", better=Better.NEITHER, unit=Unit.SHARE)
def predicted_rate(evaluation: Binary) -> Floats:
    """The mean probability: the share of rows that the model expects to be positive."""
    return probabilities(evaluation, evaluation.oriented(evaluation.scores[evaluation.judged]))
