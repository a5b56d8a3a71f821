"""What is counted in each cell of the study. Each trial gives a percentage for each figure that it follows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import logit
from scipy.stats import norm

from core.comparison.chosen_again import ways_of
from core.comparison.models import compare
from core.comparison.standing import standing
from core.decisions.decision import Decision, How, Match
from core.decisions.expectation import expectation
from core.decisions.goal import Goal
from core.decisions.model import Model
from core.decisions.search import matching_cutoff, search
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.rule import Cutoff
from core.metrics.catalog import measure, metric_named, metrics_for
from core.metrics.metric import Effort, Estimate
from simulation.populations import Design, Population
from simulation.truths import truth_of

Percentages = dict[str, float]
# These restate another metric, and would only take time.
MIRRORS = {"gini", "false_positive_rate", "f05", "recall_weighted"}
COMPARED = {
    "binary": "roc_auc average_precision ks brier log_loss precision recall specificity accuracy f1 mcc value",
    "multiclass": "accuracy f1_macro kappa roc_auc_macro log_loss",
    "regression": "rmse mae r2 mape",
}


def samples_of(population: Population, design: Design, count: int, models: int = 1) -> Iterator[list[Evaluation]]:
    random = np.random.default_rng(design.size)
    return (population.sample(design, random, models) for _ in range(count))


def percentages(events: Iterable[tuple[str, bool]], samples: int) -> Percentages:
    """For each key that came up in at least a tenth of the samples."""
    by_key = defaultdict(list)
    for key, happened in events:
        by_key[key].append(happened)
    return {key: 100 * float(np.mean(own)) for key, own in by_key.items() if len(own) >= samples / 10}


def coverage(population: Population, design: Design, of_calibration: bool, samples: int) -> Percentages:
    """How often each interval holds the truth, among the samples that got one."""
    truth, rule = truth_of(population), Cutoff(population.cutoff)
    metrics = [metric for metric in metrics_for(population.task) if metric.key in truth.keys() - MIRRORS]
    metrics = [metric for metric in metrics if metric.key.startswith("calibration") == of_calibration]

    def events() -> Iterator[tuple[str, bool]]:
        for (one,) in samples_of(population, design, samples):
            for metric, result in measure(one, rule, metrics, Effort.FULL).items():
                if isinstance(result, Estimate) and result.interval:
                    true = truth[metric.key] * (one.weights_of(one.judged).sum() if metric.key == "value" else 1)
                    yield metric.key, result.interval[0] <= true <= result.interval[1]

    return percentages(events(), samples)


def _decided(evaluations: list[Evaluation], cutoff: float, how: Goal | str | None) -> list[Model]:
    models: list[Model] = []
    for one in evaluations:
        decision = Decision(one.name, Cutoff(cutoff)) if isinstance(one, Binary) else None
        if decision and isinstance(one, Binary) and isinstance(how, Goal):
            decision = replace(decision, rule=search(how, one).rule, how=How.GOAL)
        elif decision and isinstance(one, Binary) and how and models:
            match = Match(models[0].name, Cutoff(cutoff), how == "recall", one.size)
            decision = decision.moved(Cutoff(matching_cutoff(one, models[0].counts, match.on_recall)), How.MATCH, match)
        models.append(Model(one, one, decision))
    return models


def false_verdicts(population: Population, design: Design, how: Goal | str | None, samples: int) -> Percentages:
    """How often one of two equal models is called better. `how` is a goal, the figure to match, or a fixed cutoff."""
    metrics = [metric_named(key, population.task) for key in COMPARED[population.task].split()]
    metrics = [metric for metric in metrics if metric.follows_cutoff or not how]

    def events() -> Iterator[tuple[str, bool]]:
        for pair in samples_of(population, design, samples, 2):
            models = _decided(pair, population.cutoff, how)
            ways = ways_of(models, {model.name: how for model in models} if isinstance(how, Goal) else {})
            for metric, one in compare(models, metrics, Effort.FULL, ways)[0].differences.items():
                yield metric.key, one.verdict in ("better", "worse")

    return percentages(events(), samples)


def false_leaders(population: Population, design: Design, models: int, samples: int) -> Percentages:
    """How often any of several equal models is said to be behind the best."""
    metric = metric_named(COMPARED[population.task].split()[0], population.task)
    groups = (_decided(one, population.cutoff, None) for one in samples_of(population, design, samples, models))
    found = (standing(group, [metric], {}) for group in groups)
    return percentages(((metric.key, bool(one and one.behind)) for one in found), samples)


def true_rates(population: Population, cutoff: float) -> dict[str, float]:
    apart, share = population.separation, population.share
    latent = (logit(cutoff) - logit(share)) / apart + apart / 2
    recall, specificity = norm.sf(latent - apart), norm.cdf(latent)
    precision = share * recall / (share * recall + (1 - share) * (1 - specificity))
    rates = {"recall": recall, "specificity": specificity, "precision": precision}
    return rates | {"balanced_accuracy": (recall + specificity) / 2, "f1": 2 / (1 / recall + 1 / precision)}


def promises_kept(population: Population, design: Design, goal: Goal, samples: int) -> Percentages:
    """How often no cutoff is offered that then misses a floor in the population. Empty if hardly any is offered."""
    offered = broken = 0
    for (one,) in samples_of(population, design, samples):
        assert isinstance(one, Binary)
        if (found := search(goal, one)).met:
            true = true_rates(population, found.rule.cutoff)
            offered, broken = offered + 1, broken + any(true[floor.key] < floor.bound for floor in goal.conditions)
    return {"floors": 100 - 100 * broken / samples} if offered >= samples / 10 else {}


def expectations_hold(population: Population, design: Design, goal: Goal, samples: int) -> Percentages:
    """How often the interval for new data holds the population's figure at the very cutoff that was chosen."""

    def events() -> Iterator[tuple[str, bool]]:
        for (one,) in samples_of(population, design, samples):
            assert isinstance(one, Binary)
            if (found := search(goal, one)).met:
                true = true_rates(population, found.rule.cutoff)
                for metric, result in expectation(goal, one, found.rule, one).figures.items():
                    if isinstance(result, Estimate) and result.interval and metric.key in true:
                        yield metric.key, result.interval[0] <= true[metric.key] <= result.interval[1]

    return percentages(events(), samples)
