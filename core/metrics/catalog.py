"""Finds metrics by task and key, and measures several at once."""

import difflib
from collections.abc import Iterable

from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.rule import Rule
from core.metrics import (
    calibration,
    class_distances,
    class_scores,
    classes,
    counts,
    misses,
    probability,
    ranks,
    rates,
    regression,
)
from core.metrics.metric import Effort, Metric, Result, defined_metrics
from core.problems import InputError
from core.progress import checkpoint
from core.roles.roles import Task
from core.wording import quoted
from core.words import key_for

_FAMILIES = [
    module.__name__
    for module in (
        counts,
        ranks,
        probability,
        rates,
        calibration,
        classes,
        class_distances,
        class_scores,
        regression,
        misses,
    )
]

Figures = dict[Metric, Result]


def metrics_for(task: Task) -> list[Metric]:
    found = [metric for metric in defined_metrics() if metric.task is task]
    return sorted(found, key=lambda metric: _FAMILIES.index(metric.compute.__module__))


def metric_named(key: str, task: Task) -> Metric:
    by_key = {metric.key: metric for metric in metrics_for(task)}
    if metric := by_key.get(key_for(key)):
        return metric
    close = difflib.get_close_matches(key, by_key, n=1)
    hint = f"Did you mean {close[0]}? " if close else ""
    raise InputError(f"There is no {task.value} metric {quoted(key)}. {hint}The keys are: {', '.join(by_key)}.")


def measure(evaluation: Evaluation, rule: Rule, metrics: Iterable[Metric], effort: Effort) -> Figures:
    figures: Figures = {}
    found = None
    for metric in metrics:
        checkpoint()
        if isinstance(metric, counts.CountMetric) and isinstance(evaluation, Binary):
            found = found or rule.counts(evaluation)
            figures[metric] = metric.measure_counts(evaluation, rule, found, effort)
        else:
            figures[metric] = metric.measure(evaluation, rule, effort)
    return figures
