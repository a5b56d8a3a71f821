"""The trials of a capacity and of a review zone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import norm

from core.comparison.models import compare
from core.decisions.decision import Decision
from core.decisions.goal import Condition
from core.decisions.model import Model
from core.decisions.review import review_until
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.places import Lineup, queue_of
from core.evaluation.rule import Cutoff, Top, Zone, Zones
from core.metrics.catalog import metric_named
from core.metrics.metric import Effort, Estimate
from core.results.rules.zones import zones_of
from simulation.populations import Design, Population
from simulation.trials import Percentages, percentages, samples_of, true_rates

KEYS = ("precision", "recall", "specificity", "npv", "accuracy", "f1", "mcc", "value")


@dataclass(frozen=True)
class Capacity:
    """Places for this share of the rows, which come on so many days. With `half`, a filter shows every other row."""

    share: float
    days: int = 1
    half: bool = False

    def applied(self, one: Evaluation) -> Model:
        assert isinstance(one, Binary)
        size = len(one.truth)
        lines = Lineup(None, None, ("",) * self.days, np.arange(size) * self.days // size, np.ones(size))
        queue = queue_of(one.scores, lines, one.judged)
        one = replace(one, places=queue.places, queue=queue).subset(np.arange(0, size, 1 + self.half))
        top = Top(max(1, round(self.share * size / self.days)))
        return Model(one, one, Decision(one.name, Cutoff(0.5)), capacity=top)


def capacity_coverage(population: Population, design: Design, capacity: Capacity, samples: int) -> Percentages:
    """How often each interval holds what the same capacity gives on average, on other files of this size."""
    metrics = [metric_named(key, population.task) for key in KEYS]
    models = (capacity.applied(one) for (one,) in samples_of(population, design, 3 * samples))
    found = [model.figures(metrics, Effort.FULL if at < samples else Effort.NONE) for at, model in enumerate(models)]

    def events() -> Iterator[tuple[str, bool]]:
        for metric in metrics:
            true = np.nanmean([getattr(figures[metric], "value", np.nan) for figures in found[samples:]])
            for result in (figures[metric] for figures in found[:samples]):
                if isinstance(result, Estimate) and result.interval:
                    yield metric.key, result.interval[0] <= true <= result.interval[1]

    return percentages(events(), samples)


def capacity_verdicts(population: Population, design: Design, capacity: Capacity, samples: int) -> Percentages:
    """How often one of two equal models is called better at the same capacity."""
    metrics = [metric_named(key, population.task) for key in KEYS]
    pairs = (list(map(capacity.applied, pair)) for pair in samples_of(population, design, samples, 2))
    found = (one for pair in pairs for one in compare(pair, metrics, Effort.FULL, {})[0].differences.items())
    return percentages(((metric.key, one.verdict in ("better", "worse")) for metric, one in found), samples)


def zone_coverage(population: Population, design: Design, samples: int) -> Percentages:
    """How often each zone's interval holds its true share of positives."""
    apart, share = population.separation, population.share
    edges = {Zone.NEGATIVE: (-np.inf, 0), Zone.REVIEW: (0, apart), Zone.POSITIVE: (apart, np.inf)}
    rule = Zones(float(population.probability(apart)), float(population.probability(0)))
    # The weights make negatives three times as common.
    odds = share / (1 - share) / (3 if population.weighted else 1)

    def events() -> Iterator[tuple[str, bool]]:
        for (one,) in samples_of(population, design, samples):
            assert isinstance(one, Binary)
            for zone, batch in zones_of(rule, one, Effort.FULL).items():
                positives, negatives = (np.diff(norm.cdf(edges[zone], middle))[0] for middle in (apart, 0))
                if isinstance(batch.share, Estimate) and (ends := batch.share.interval):
                    yield zone.key, ends[0] <= odds * positives / (odds * positives + negatives) <= ends[1]

    return percentages(events(), samples)


def review_promises(population: Population, design: Design, samples: int) -> Percentages:
    """How often a zone that was found for a recall of 90% with confidence has that recall in the population."""
    found = (
        review_until(Condition("recall", True, 0.9), 0.95, one, population.cutoff)
        for (one,) in samples_of(population, design, samples)
        if isinstance(one, Binary)
    )
    return percentages((("floor", true_rates(population, one.start)["recall"] >= 0.9) for one in found), samples)
