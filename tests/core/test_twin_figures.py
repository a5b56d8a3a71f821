"""Where one figure is a function of another, so is its interval."""

from dataclasses import replace

import numpy as np
import pytest

from core.evaluation.rule import Cutoff
from core.metrics.catalog import measure, metric_named
from core.metrics.metric import Effort
from core.roles.roles import Task

PAIRS = [
    (Task.REGRESSION, "mse", "rmse", np.sqrt),
    (Task.REGRESSION, "r2", "adjusted_r2", lambda r2: 1 - (1 - r2) * 299 / 296),
    (Task.BINARY, "roc_auc", "gini", lambda area: 2 * area - 1),
    (Task.BINARY, "specificity", "false_positive_rate", lambda share: 1 - share),
    (Task.MULTICLASS, "accuracy", "recall_weighted", lambda share: share),
    (Task.MULTICLASS, "balanced_accuracy", "recall_macro", lambda share: share),
]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("rows", [{"size": 300}, {"size": 30, "each": 10, "alike": 0.5}, {"size": 300, "streak": 0.7}])
@pytest.mark.parametrize(("task", "first", "second", "function"), PAIRS)
def test_intervals_agree(monkeypatch, request, task, first, second, function, rows, weighted):
    monkeypatch.syspath_prepend(request.config.rootpath / "scripts")
    from simulation.populations import Design, Population

    population = Population(task, weighted=weighted, errors="log-normal")
    (sample,) = population.sample(Design(**rows), np.random.default_rng(1), 1)
    sample = replace(sample, predictors=3) if task is Task.REGRESSION else sample
    metrics = [metric_named(key, task) for key in (first, second)]
    one, other = measure(sample, Cutoff(population.cutoff), metrics, Effort.FULL).values()
    assert other.interval == pytest.approx(sorted(map(function, one.interval)))
