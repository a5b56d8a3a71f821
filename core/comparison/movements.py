"""Each figure of a model on the rows in use, against the same on a reference."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.comparison.unpaired import unpaired_difference
from core.decisions.model import Model
from core.inference.estimate import SIGNIFICANCE
from core.inference.holm import corrected
from core.metrics.metric import Effort, Estimate, Metric, Result, Undefined
from core.progress import checkpoint


@dataclass(frozen=True)
class Movement:
    """`difference` is after − before. `p_value_holm` allows for the other figures that were tested with it."""

    metric: Metric
    before: Result
    after: Result
    difference: Result
    p_value_holm: float | None = None

    @property
    def p_value(self) -> float | None:
        return self.difference.p_value if isinstance(self.difference, Estimate) else None

    @property
    def is_doubtful(self) -> bool:
        """Among many figures, one often passes its own test by luck."""
        return self.p_value is not None and self.p_value < SIGNIFICANCE <= (self.p_value_holm or 0)

    @property
    def verdict(self) -> str:
        if isinstance(self.difference, Undefined):
            return "undefined"
        if self.p_value is None:
            return "not tested"
        if self.p_value >= SIGNIFICANCE:
            return "too close to call"
        return "possibly " * self.is_doubtful + self.metric.way_of(self.difference.value)


def movements(before: Model, after: Model, metrics: Sequence[Metric], effort: Effort) -> list[Movement]:
    """The tests take full effort."""
    then, now = before.figures(metrics, effort), after.figures(metrics, effort)
    differences: dict[Metric, Result] = {}
    for metric in metrics:
        checkpoint()
        first, second = then[metric], now[metric]
        if effort is not Effort.FULL and isinstance(first, Estimate) and isinstance(second, Estimate):
            differences[metric] = Estimate(second.value - first.value)
        else:
            differences[metric] = unpaired_difference(metric, before, after, effort)
    p_values = dict(zip(differences, corrected(list(differences.values())), strict=True))
    return [Movement(one, then[one], now[one], differences[one], p_values[one]) for one in metrics]
