"""False alarms where nothing has changed: of drift, of the tests against a reference, and of a trend."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.special import ndtr

from core.comparison.drift import Population as Rows
from core.comparison.drift import drift_between
from core.comparison.movements import movements
from core.comparison.timeline import Timed, before_and_after, timeline_of
from core.comparison.trend import trend_of
from core.decisions.decision import Decision
from core.decisions.model import Model
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.regression import Regression
from core.evaluation.rule import Cutoff
from core.inference.estimate import SIGNIFICANCE
from core.metrics.catalog import metric_named
from core.metrics.metric import Effort
from core.reading.column import Column
from core.reading.table import Table
from core.results.presenting import presenter_of
from core.roles.roles import ModelColumns, Roles
from simulation.populations import Design, Population, Random
from simulation.trials import Percentages, percentages

# A reference is often the larger side.
REFERENCE_TIMES = 3
PERIODS = 12
FOLLOWED = {"binary": "roc_auc recall precision", "regression": "mae rmse bias"}


def _pairs(population: Population, design: Design, count: int) -> Iterator[tuple[Evaluation, Evaluation, Random]]:
    random, larger = np.random.default_rng(design.size), replace(design, size=design.size * REFERENCE_TIMES)
    return ((population.sample(larger, random)[0], population.sample(design, random)[0], random) for _ in range(count))


def _model(evaluation: Evaluation, population: Population) -> Model:
    decision = Decision(evaluation.name, Cutoff(population.cutoff)) if isinstance(evaluation, Binary) else None
    return Model(evaluation, evaluation, decision)


def _column(name: str, values: np.ndarray) -> Column:
    return Column(name, pa.chunked_array([pa.array(values, from_pandas=True)]))


def _rows(evaluation: Evaluation, random: Random) -> Rows:
    """The prediction, and seven columns. Some are the same throughout a cluster, and some have rare values."""
    size = len(evaluation.truth)
    cluster = np.arange(size) if evaluation.cluster is None else evaluation.cluster

    def normal(alike: float) -> np.ndarray:
        shared = random.normal(size=cluster.max() + 1)[cluster]
        return np.asarray(np.sqrt(alike) * shared + np.sqrt(1 - alike) * random.normal(size=size))

    columns = {
        "m": evaluation.predicted if isinstance(evaluation, Regression) else evaluation.all_scores[0],
        "age": 45 + 12 * normal(1),
        "amount": np.exp(2 * normal(0.5)),
        "arrears": np.maximum(normal(0.5) - 1.3, 0),
        "income": np.where(normal(0.5) > 1.9, np.nan, normal(0.5)),
        "flag": 1.0 * (normal(1) > 2.3),
        "region": np.char.add("r", (ndtr(normal(1)) * 4).astype(int).astype(str)),
        "trade": np.char.add("t", (-5 * np.log(ndtr(normal(0.5)))).astype(int).astype(str)),
    }
    table = Table(Path("rows"), tuple(_column(*pair) for pair in columns.items()))
    roles = Roles(evaluation.task, None, (ModelColumns("m", score="m"),))
    return Rows(table, roles, evaluation, None if evaluation.cluster is None else _column("patient", cluster))


def false_drift(population: Population, design: Design, samples: int) -> Percentages:
    """How often any of eight columns is marked as changed, and how often any is called beyond chance."""

    def events() -> Iterator[tuple[str, bool]]:
        for before, after, random in _pairs(population, design, samples):
            shifts = drift_between(_rows(before, random), _rows(after, random), ()).shifts
            yield "changed", any(one.changed for one in shifts)
            yield "beyond chance", any(one.is_beyond_chance for one in shifts)

    return percentages(events(), samples)


def false_movements(population: Population, design: Design, samples: int) -> Percentages:
    """How often each figure passes its own test, and how often any of them gets a plain verdict."""

    def events() -> Iterator[tuple[str, bool]]:
        for before, after, _ in _pairs(population, design, samples):
            metrics = presenter_of(population.task).comparable_metrics(after)
            found = movements(_model(before, population), _model(after, population), metrics, Effort.FULL)
            tested = [one for one in found if one.p_value is not None]
            yield from ((one.metric.key, one.p_value < SIGNIFICANCE) for one in found if one.p_value is not None)
            yield "any verdict", any(one.verdict in ("better", "worse", "higher", "lower") for one in tested)

    return percentages(events(), samples)


def false_trends(population: Population, design: Design, samples: int) -> Percentages:
    """How often a figure is said to have changed, or a period to stand out. A cluster's rows are from one period."""
    metrics = [metric_named(key, population.task) for key in FOLLOWED[population.task].split()]

    def events() -> Iterator[tuple[str, bool]]:
        for rows, _, _ in _pairs(population, design, samples):
            model, order = (
                _model(rows, population),
                np.arange(len(rows.truth)) if rows.cluster is None else rows.cluster,
            )
            line = timeline_of(Timed(_column("period", order * PERIODS // (order.max() + 1)), [rows]), None, None)
            cuts = before_and_after(line, rows)
            for metric in metrics:
                trend = trend_of(metric, model, line.own.parts, cuts)
                yield metric.key, trend.has_stepped or bool(trend.odd)

    return percentages(events(), samples)
