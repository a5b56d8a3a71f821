"""One model, whole: what it predicted on the rows in use, its rule, and where both came from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.decisions.decision import Decision, How
from core.derived.fit import Fit
from core.derived.recalibration import Recalibrated
from core.derived.valuation import Valued
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.evaluation.rule import AS_PREDICTED, Cutoff, Rule, Top, Zones
from core.memo import once
from core.metrics.catalog import Figures, measure
from core.metrics.metric import Effort, Metric, Result
from core.roles.roles import ModelColumns


@dataclass(frozen=True, eq=False)
class Model:
    """`tuning` holds the rows that a search uses, which are those of `evaluation` unless some are set aside.

    Only scores for two classes need a `decision`. A model that Sugarcube made has its `fit`, or is `recalibrated`
    or `valued`.
    A `capacity` takes the place of the decision's cutoff, which waits for when it is lifted.
    """

    evaluation: Evaluation
    tuning: Evaluation
    decision: Decision | None = None
    fit: Fit | None = None
    recalibrated: Recalibrated | None = None
    capacity: Top | None = None
    valued: Valued | None = None

    @property
    def name(self) -> str:
        return self.evaluation.name

    @property
    def original(self) -> str:
        """The model whose scores put its rows in order: itself, unless it is a recalibration."""
        return self.recalibrated.original.name if self.recalibrated else self.name

    @property
    def is_derived(self) -> bool:
        """Whether it is made from another model, which settles its scale and its direction."""
        return bool(self.recalibrated or self.valued)

    @property
    def columns(self) -> ModelColumns:
        return self.evaluation.columns

    @once
    def rule(self) -> Rule:
        if self.decision is None:
            return AS_PREDICTED
        if self.capacity or not self.decision.review:
            return self.capacity or self.decision.rule
        return Zones(self.cutoff, self.within_cutoff(self.decision.review.start))

    def within_cutoff(self, start: float) -> float:
        """A review zone that would start on the flagged side starts at the cutoff, and is empty."""
        return self.cutoff if self.binary.oriented(start) > self.binary.oriented(self.cutoff) else start

    @property
    def cutoff(self) -> float:
        """For what draws or types a cutoff, unless there is a `capacity`. All else applies the `rule`."""
        assert self.decision
        return self.decision.rule.cutoff

    @property
    def dialled(self) -> Binary:
        """The rows with whatever the rule cuts for their scores, which under a capacity is their places."""
        return self.binary.by_place if self.capacity else self.binary

    @property
    def setting(self) -> float:
        """Where the rule cuts those."""
        return float(self.capacity.top) if self.capacity else self.cutoff

    @property
    def cutoff_rule(self) -> Cutoff:
        """For two classes. Labels are held as scores, so they too have a cutoff, which never moves."""
        return self.decision.rule if self.decision else AS_PREDICTED.between

    @property
    def follows_goal(self) -> bool:
        return bool(self.decision and self.decision.how is How.GOAL and not self.capacity)

    @property
    def binary(self) -> Binary:
        """For code that is about two classes alone."""
        assert isinstance(self.evaluation, Binary)
        return self.evaluation

    @property
    def multiclass(self) -> Multiclass:
        assert isinstance(self.evaluation, Multiclass)
        return self.evaluation

    @property
    def regression(self) -> Regression:
        assert isinstance(self.evaluation, Regression)
        return self.evaluation

    @once
    def counts(self) -> Confusion:
        return self.rule.counts(self.binary)

    def figure(self, metric: Metric, effort: Effort) -> Result:
        return metric.measure(self.evaluation, self.rule, effort)

    def figures(self, metrics: Iterable[Metric], effort: Effort) -> Figures:
        return measure(self.evaluation, self.rule, metrics, effort)

    def on(self, evaluation: Evaluation) -> "Model":
        """The same rule, applied to other rows."""
        return replace(self, evaluation=evaluation)
