"""Metrics of a probability for each of several classes."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Floats
from core.evaluation.base import Evaluation
from core.evaluation.multiclass import Multiclass
from core.evaluation.ranking import Ranking, Side
from core.evaluation.rule import Rule
from core.inference import methods
from core.inference.ranking import area_influence, lacks_rows
from core.inference.resampling import logit_interval
from core.inference.sampling import sampling_of
from core.metrics import probability, ranks
from core.metrics.counts import ONE_CLASS
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined
from core.progress import checkpoint
from core.roles.roles import Task
from core.roles.scores import far_from_one
from core.wording import quoted


def _actual_classes(evaluation: Multiclass) -> list[int]:
    codes: list[int] = evaluation.matrix.codes[np.unique(evaluation.matrix.filled[0])].tolist()
    return codes


def _lacks_scores(evaluation: Multiclass) -> str | None:
    if not evaluation.columns.class_scores:
        return "the predictions are labels, with no probability for each class"
    missing = next((code for code in _actual_classes(evaluation) if evaluation.scores[code] is None), None)
    return None if missing is None else f"{quoted(evaluation.classes[missing])} has no probability column"


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassLossMetric(probability.LossMetric):
    task: ClassVar[Task] = Task.MULTICLASS

    def applies_to(self, evaluation: Multiclass) -> bool:
        return bool(evaluation.columns.class_scores)

    def _lack(self, evaluation: Evaluation) -> str | None:
        assert isinstance(evaluation, Multiclass)
        plain_scores = None if evaluation.columns.scale.is_probability else "the predictions are not probabilities"
        return _lacks_scores(evaluation) or plain_scores or _lacks_sum(evaluation)


def _lacks_sum(evaluation: Multiclass) -> str | None:
    scores = evaluation.all_scores
    is_far = evaluation.remembered("far from one", lambda: far_from_one(scores, len(scores) == len(evaluation.classes)))
    return "the class probabilities are far from summing to 1" if is_far else None


@dataclass(frozen=True, kw_only=True, eq=False)
class MacroAreaMetric(Metric):
    task: ClassVar[Task] = Task.MULTICLASS

    def applies_to(self, evaluation: Multiclass) -> bool:
        return bool(evaluation.columns.class_scores)

    def _measure(self, evaluation: Multiclass, with_interval: bool) -> Result:
        if lack := _lacks_scores(evaluation) or (ONE_CLASS if len(_actual_classes(evaluation)) < 2 else None):
            return Undefined(lack)
        value, influence = self.compute(evaluation, with_interval)
        if not with_interval:
            return Estimate(value)
        if lack := lacks_rows(evaluation):
            return Estimate(value, no_interval=lack)
        variance = sampling_of(evaluation).variance(influence, evaluation.truth[evaluation.judged])
        if not (variance.error > 1e-12 and 0 < value < 1):
            return Estimate(value, no_interval="the rows can't show how it varies")
        rows = evaluation.size * variance.if_independent / variance.value
        return ranks.with_odd_rows(logit_interval(value, variance.error, variance.reach), 0.5, rows)

    def paired(self, baseline: Multiclass, model: Multiclass, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        if lack := lacks_rows(model, baseline):
            return Estimate(difference, no_interval=lack)
        change = self.compute(model, True)[1] - self.compute(baseline, True)[1]
        variance = sampling_of(model, baseline).variance(change, model.truth[model.judged])
        return variance.test(difference, methods.PAIRED_DELONG)


@ClassLossMetric.define(
    label="Log loss", formula=probability.log_loss.formula, better=Better.LOWER, bounds=(0, np.inf), long_tailed=True
)
def log_loss(evaluation: Multiclass) -> Floats | Undefined:
    """How surprised the model is on average. 0 is perfect, and confident mistakes cost the most."""
    chances = np.empty(len(evaluation.truth))
    for code in _actual_classes(evaluation):
        np.copyto(chances, np.asarray(evaluation.scores[code]), where=evaluation.truth == code)
    return probability.surprise(evaluation, chances[evaluation.judged])


@MacroAreaMetric.define(label="ROC AUC, macro", formula="mean ROC AUC of each class against the rest")
def roc_auc_macro(evaluation: Multiclass, with_influence: bool) -> tuple[float, Floats]:
    """How well each class's probability ranks that class above the others, on average. 0.5 is a coin toss."""
    rows, codes = evaluation.judged, _actual_classes(evaluation)
    truth, weights = evaluation.truth[rows], None if evaluation.weights is None else evaluation.weights[rows]
    areas, influence = [], np.zeros(len(truth) if with_influence else 0)
    for code in codes:
        checkpoint()
        scores, ours = np.asarray(evaluation.scores[code])[rows], truth == code
        sides = (Side.sorting(scores[side], None if weights is None else weights[side]) for side in (ours, ~ours))
        ranking = Ranking(next(sides), next(sides), Side(np.empty(0)))
        areas += ranks.exact_values(ranking, [ranks.roc_auc])
        if with_influence:
            influence += area_influence(ranking, scores, ours) / len(codes)
    return float(np.mean(areas)), influence
