"""A goal: a metric to make the best of, under conditions."""

import math
import re
from dataclasses import dataclass

import numpy as np

from core.arrays import Amount
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.evaluation.rule import Cutoff
from core.inference.sampling import is_grouped
from core.metrics import counts
from core.metrics.catalog import metric_named, metrics_for
from core.metrics.count_family import grouped_cells
from core.metrics.counts import CountMetric
from core.metrics.metric import Better, Unit
from core.problems import InputError
from core.reading.numbers import typed_number
from core.roles.roles import Task
from core.wording import amount, lowered, percent, quoted
from core.words import by_words, key_for

FLAGGED = "flagged"
TOLERANCE = 1e-12
USUAL_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Condition:
    key: str
    at_least: bool
    bound: float

    @staticmethod
    def parse(text: str) -> "Condition":
        found = re.fullmatch(r"\s*(\w+)\s*(>=|<=|≥|≤)(.+)", text)
        if not found:
            raise InputError(f"{quoted(text)} is not a condition. Write it as 'recall>=0.9' or 'flagged<=200'.")
        return Condition(key_for(found[1]), found[2] in (">=", "≥"), typed_number(found[3]))

    def __str__(self) -> str:
        return f"{self.key}{'>=' if self.at_least else '<='}{repr(self.bound).removesuffix('.0')}"

    @property
    def can_be_promised(self) -> bool:
        return self.at_least and self.key in ("recall", "specificity")

    def shortfall(self, values: Amount) -> Amount:
        """0 where the condition holds, and infinite where the figure is undefined."""
        with np.errstate(invalid="ignore"):
            gap = (self.bound - values if self.at_least else values - self.bound) / max(1.0, abs(self.bound))
        return np.where(np.isfinite(values), np.where(gap > TOLERANCE, gap, 0), np.inf)


@dataclass(frozen=True)
class Goal:
    """With `confidence`, floors on recall and specificity must hold on new data, not just on these rows."""

    maximize: str
    conditions: tuple[Condition, ...] = ()
    confidence: float | None = None


def cutoff_metrics() -> list[CountMetric]:
    return [metric for metric in metrics_for(Task.BINARY) if isinstance(metric, CountMetric)]


def cutoff_metric(key: str) -> CountMetric:
    metric = metric_named(key, Task.BINARY)
    if not isinstance(metric, CountMetric):
        raise InputError(f"{key} is the same at every cutoff, so it can't help to choose one.")
    return metric


def in_a_sentence(metric: CountMetric) -> str:
    return lowered(metric.label)


def aim_named(key: str) -> str:
    """What a goal makes the best of. Youden's index is 2 × balanced accuracy − 1, so one cutoff is best for both."""
    metric = cutoff_metric(key)
    return by_words(
        in_a_sentence(metric), "Youden's index" if metric is counts.balanced_accuracy else in_a_sentence(metric)
    )


def clause_of(condition: Condition) -> str:
    name, bound = "the number flagged", amount(condition.bound)
    if condition.key != FLAGGED:
        metric = cutoff_metric(condition.key)
        name = in_a_sentence(metric)
        bound = percent(condition.bound, 4) if metric.unit is Unit.SHARE else bound
    return f"{name} is at {'least' if condition.at_least else 'most'} {bound}"


def described(goal: Goal) -> str:
    """Such as: the best precision while recall is at least 90%"""
    clauses = list(map(clause_of, goal.conditions))
    text = f"the best {aim_named(goal.maximize)}"
    text += f" while {' and '.join(clauses)}" if clauses else ""
    return text + (f", with {percent(goal.confidence, 4)} confidence" if goal.confidence else "")


def floors(goal: Goal) -> list[Condition]:
    """The conditions that are to hold with confidence."""
    return [condition for condition in goal.conditions if goal.confidence and condition.key != FLAGGED]


def check_goal(goal: Goal, evaluation: Binary) -> None:
    if not evaluation.has_scores:
        raise InputError(
            f"{quoted(evaluation.name)} holds predicted labels, not scores, so it has no cutoff to choose."
        )
    if not evaluation.size:
        raise InputError("Choosing a cutoff needs rows with outcomes.")
    for key in (goal.maximize, *(condition.key for condition in goal.conditions if condition.key != FLAGGED)):
        if lack := cutoff_metric(key).requires(evaluation):
            raise InputError(f"The goal can't use {key}: {lack}.")
    for condition in goal.conditions:
        low, high = (0, np.inf) if condition.key == FLAGGED else cutoff_metric(condition.key).bounds
        if not (low <= condition.bound <= high and math.isfinite(condition.bound)):
            hint = f" Did you mean {amount(condition.bound)}%?" if high == 1 < condition.bound <= 100 else ""
            raise InputError(f"In {condition}, the bound is out of range.{hint}")
    if goal.confidence is None:
        return
    if not 0.5 <= goal.confidence < 1:
        raise InputError("The confidence must be at least 50% and below 100%, such as 0.95 or 95%.")
    if not evaluation.counted:
        raise InputError("Confidence is not offered with sampling weights: no sound method is at hand.")
    unsupported = [str(one) for one in floors(goal) if not one.can_be_promised]
    if unsupported or not floors(goal):
        refused = f", not for {' or '.join(unsupported)}" if unsupported else ""
        raise InputError(
            f"Confidence is offered only for a floor on {in_a_sentence(counts.recall)} or specificity{refused}."
        )


def _allowed_error(goal: Goal) -> float:
    return (1 - (goal.confidence or 0)) / len({floor.key for floor in floors(goal)})


def rows_needed(goal: Goal, floor: Condition) -> float:
    """How many rows of the class it takes before any cutoff can promise the floor."""
    return math.ceil(math.log(_allowed_error(goal)) / math.log(floor.bound)) if 0 < floor.bound < 1 else math.inf


def rows_for_one(floor: Condition, evaluation: Binary) -> float:
    """How many rows of the floor's class tell as much as one independent row. It is 1 unless rows come in groups.

    Few rows lie beyond the floor to show this, so the larger of the figures there and at the middle score counts.
    """

    def measure() -> float:
        metric, is_recall = cutoff_metric(floor.key), floor.key == "recall"
        side = evaluation.ranking.sides[0 if is_recall else 1]
        cutoffs = evaluation.oriented(side.quantiles(np.array([1 - floor.bound if is_recall else floor.bound, 0.5])))
        found = [metric.variance_in(grouped_cells(evaluation, Cutoff(cutoff))) for cutoff in cutoffs]
        return max((float(side.total) if one.lack else one.inflation for one in found), default=1.0)

    return evaluation.remembered(floor, measure) if is_grouped(evaluation) else 1.0


def allowed_misses(goal: Goal, floor: Condition, rows: Amount, inflation: float) -> Amount:
    """k − 1, for the largest k with P(Binomial(rows, 1 − floor) ≥ k) ≥ confidence. It is negative if there is no k.

    The rule is applied to bundles of `inflation` rows, which are as good as independent.
    """
    from scipy.stats import binom

    bundles, error = np.floor(np.round(rows) / inflation), _allowed_error(goal)
    misses = binom.ppf(error, bundles, 1 - floor.bound)
    misses = np.where(bundles > 0, misses - (binom.cdf(misses, bundles, 1 - floor.bound) > error), -1)
    return rows if floor.bound == 0 else misses * inflation


def shortfall(goal: Goal, found: Confusion, evaluation: Binary) -> Amount:
    """How far each cutoff, along the last axis, is from meeting all the conditions."""
    total, in_use = np.zeros(np.shape(found.tp)), found.at_prevalence(evaluation.prevalence)
    for condition in goal.conditions:
        if condition in floors(goal):
            rows, misses = (found.positives, found.fn) if condition.key == "recall" else (found.negatives, found.fp)
            rows = rows[..., :1]
            allowed = allowed_misses(goal, condition, rows, rows_for_one(condition, evaluation))
            total += np.maximum(misses - allowed, 0) / np.maximum(rows, 1)
        else:
            total += condition.shortfall(
                found.flagged if condition.key == FLAGGED else cutoff_metric(condition.key).of(in_use)
            )
    return total


def merit(goal: Goal, found: Confusion, prevalence: float | None) -> Amount:
    """Higher is better, and a cutoff at which the metric is undefined is worst."""
    metric = cutoff_metric(goal.maximize)
    values = metric.of(found.at_prevalence(prevalence)) * (-1 if metric.better is Better.LOWER else 1)
    return np.where(np.isfinite(values), values, -np.inf)


def best_place(merits: Amount, shortfalls: Amount) -> Amount:
    """Along the last axis, which runs from the fewest rows flagged to the most: the first of the best."""
    shortfalls = np.where(np.isfinite(merits), shortfalls, np.inf)
    merits = np.where(shortfalls <= shortfalls.min(-1, keepdims=True), merits, -np.inf)
    best = merits.max(-1, keepdims=True)
    return np.argmax(merits >= best - TOLERANCE * np.maximum(1, np.abs(best)), axis=-1)
