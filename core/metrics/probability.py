"""Metrics of how close the probabilities come to what happened."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from core.arrays import Floats
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.rule import Rule
from core.inference.means import Means, Powers
from core.inference.ranking import lacks_rows, smaller_class
from core.inference.sampling import is_grouped
from core.metrics.counts import lacks_probabilities
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined
from core.parallel import in_parallel
from core.roles.roles import ModelColumns, Scale, Task
from core.wording import counted, number

ROWS_AT_ONCE = 1 << 16


def chance_given(evaluation: Binary) -> Floats:
    """For each judged row, the probability that the model gave to what happened."""
    rows = evaluation.judged
    # |p − 0| is p, and |p − 1| is 1 − p. Choosing between the two takes several times as long.
    chances: Floats = evaluation.scores[rows] - (evaluation.truth[rows] == int(evaluation.columns.lower_is_positive))
    return np.abs(chances)


def surprise(evaluation: Evaluation, chances: Floats) -> Floats | Undefined:
    """−ln of each chance, unless one is 0."""
    if not (impossible := int(np.count_nonzero(chances == 0))):
        return -np.log(chances)
    tiny = np.finfo(float).eps
    clipped = Means([-np.log(np.clip(chances, tiny, 1 - tiny))], evaluation).values[0]
    return Undefined(
        f"{counted(impossible)} gave a probability of 0 to what happened, so it is infinite "
        f"(clipped as scikit-learn does, it would be {number(clipped, 6)})"
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class LossMetric(Metric):
    """The mean of a loss that each row has."""

    task: ClassVar[Task] = Task.BINARY

    long_tailed: bool = False

    def applies_to(self, evaluation: Any) -> bool:
        return bool(evaluation.has_probabilities)

    def _on_examples(self) -> tuple[float, float] | None:
        columns, truth = ModelColumns("", score="", scale=Scale.PROBABILITY), np.array([1, 0])
        good, poor = (
            Binary(columns=columns, truth=truth, scores=np.array(scores), positive="", negative="")
            for scores in ((0.9, 0.2), (0.01, 0.9))
        )
        return (self.compute(good).mean(), self.compute(poor).mean()) if self.task is Task.BINARY else None

    def _lack(self, evaluation: Evaluation) -> str | None:
        assert isinstance(evaluation, Binary)
        if evaluation.prevalence is not None and not smaller_class(evaluation):
            return "a stated prevalence needs rows of both classes"
        return lacks_probabilities(evaluation)

    def _powers(self, evaluation: Evaluation) -> Powers | None:
        """For plain rows of two classes. It goes by stretches, so a large file needs no array as long as itself."""
        if not isinstance(evaluation, Binary) or evaluation.weights is not None or evaluation.prevalence is not None:
            return None

        def of_stretch(start: int) -> Powers | Undefined | None:
            losses = self.compute(evaluation.subset(slice(start, start + ROWS_AT_ONCE)))
            return losses if isinstance(losses, Undefined) else Powers.of(losses) if len(losses) else None

        def together() -> Powers | None:
            parts = list(in_parallel(of_stretch, range(0, len(evaluation.truth), ROWS_AT_ONCE)))
            found = [part for part in parts if isinstance(part, Powers)]
            return None if any(isinstance(part, Undefined) for part in parts) else Powers.together(found)

        return evaluation.remembered((self, "powers"), together)

    def _measure(self, evaluation: Evaluation, with_interval: bool) -> Result:
        if lack := self._lack(evaluation):
            return Undefined(lack)
        lack = lacks_rows(evaluation) if with_interval and self.task is Task.BINARY else None
        with_interval, shape = with_interval and not lack, self.shape(self.long_tailed)
        if (powers := self._powers(evaluation)) and not (with_interval and is_grouped(evaluation)):
            return powers.estimate(shape) if with_interval else Estimate(powers.mean, no_interval=lack)
        if isinstance(losses := self.compute(evaluation), Undefined):
            return losses
        means = Means([losses], evaluation)
        value = powers.mean if powers else float(means.values[0])
        return (
            means.estimate(lambda mean: mean[0], value, shape) if with_interval else Estimate(value, no_interval=lack)
        )

    def paired(self, baseline: Evaluation, model: Evaluation, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        def test() -> Estimate:
            changes = self.compute(model) - self.compute(baseline)
            return Means([changes], model, baseline).test(lambda mean: mean[0], difference)

        return model.remembered((self, baseline.name), test)


@LossMetric.define(label="Brier score", formula="mean (p − y)²", better=Better.LOWER)
def brier(evaluation: Binary) -> Floats:
    """The mean squared gap between the probability and what happened. 0 is perfect."""
    return (1 - chance_given(evaluation)) ** 2


@LossMetric.define(
    label="Log loss",
    formula="mean −ln(probability given to what happened)",
    better=Better.LOWER,
    bounds=(0, np.inf),
    long_tailed=True,
)
def log_loss(evaluation: Binary) -> Floats | Undefined:
    """How surprised the model is on average. 0 is perfect, and confident mistakes cost the most."""
    return surprise(evaluation, chance_given(evaluation))
