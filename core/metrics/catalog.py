"""Finds metrics by task and key, and measures several at once."""

import difflib
from collections.abc import Iterable

from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.metrics import calibration, class_scores, classes, counts, probability, ranks, regression
from core.metrics.metric import Effort, Metric, Result, defined_metrics
from core.problems import InputError
from core.progress import checkpoint
from core.roles.roles import Task
from core.wording import quoted

_FAMILIES = [module.__name__ for module in (counts, ranks, probability, calibration, classes, class_scores, regression)]

Figures = dict[Metric, Result]


def task_of(evaluation: Evaluation) -> Task:
    if isinstance(evaluation, Binary):
        return Task.BINARY
    return Task.MULTICLASS if isinstance(evaluation, Multiclass) else Task.REGRESSION


def metrics_for(task: Task) -> list[Metric]:
    found = [metric for metric in defined_metrics() if metric.task is task]
    return sorted(found, key=lambda metric: _FAMILIES.index(metric.compute.__module__))


def metric_named(key: str, task: Task) -> Metric:
    by_key = {metric.key: metric for metric in metrics_for(task)}
    if metric := by_key.get(key.strip().lower()):
        return metric
    close = difflib.get_close_matches(key, by_key, n=1)
    hint = f"Did you mean {close[0]}? " if close else ""
    raise InputError(f"There is no {task.value} metric {quoted(key)}. {hint}The keys are: {', '.join(by_key)}.")


def applies_to(metric: Metric, evaluation: Evaluation) -> bool:
    """False if the kind of prediction rules the metric out, whatever the rows hold."""
    if isinstance(evaluation, Multiclass):
        return isinstance(metric, classes.MatrixMetric) or bool(evaluation.columns.class_scores)
    if not isinstance(evaluation, Binary):
        return True
    if isinstance(metric, counts.CountMetric):
        return not metric.requires(evaluation)
    return evaluation.has_scores if isinstance(metric, ranks.RankMetric) else evaluation.has_probabilities


def measure(evaluation: Evaluation, cutoff: float, metrics: Iterable[Metric], effort: Effort) -> Figures:
    figures: Figures = {}
    at_cutoff = evaluation.at(cutoff) if isinstance(evaluation, Binary) else None
    for metric in metrics:
        checkpoint()
        if isinstance(metric, counts.CountMetric) and isinstance(evaluation, Binary) and at_cutoff:
            figures[metric] = metric.measure_counts(evaluation, at_cutoff, effort)
        else:
            figures[metric] = metric.measure(evaluation, cutoff, effort)
    return figures
