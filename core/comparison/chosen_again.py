"""Comparisons at cutoffs that the rows themselves chose.

Under a floor on recall, two equal models get cutoffs that differ by luck, and their specificities differ with them.
A test that holds the cutoffs still takes that luck for skill. Here each resample chooses its own cutoffs, in the way
that the ones in use were chosen.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Ints
from core.decisions.goal import Goal
from core.decisions.model import Model
from core.decisions.resampled import Sweep, at_places, candidates_near
from core.decisions.search import matched_figure
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.inference import methods
from core.inference.dealing import Deal, deals_of
from core.inference.resampling import PAIRED_DRAWS, bootstrap_test
from core.inference.sampling import sampling_of
from core.metrics.counts import CountMetric
from core.metrics.metric import Estimate
from core.progress import checkpoint

# How each model's cutoff was chosen on these rows: for a goal, or to match the model of this name.
Ways = Mapping[str, Goal | str]


def ways_of(models: Sequence[Model], goals: Mapping[str, Goal]) -> Ways:
    """`goals` has the models that searched these rows. A match counts while the cutoff that it matched stands."""
    ways: dict[str, Goal | str] = dict(goals)
    rules = {model.name: model.cutoff_rule for model in models}
    for model in models:
        match = model.decision and model.decision.match
        if match and (match.rule, match.rows) == (rules.get(match.model), model.evaluation.size):
            ways[model.name] = match.model
    return ways


def _tuning(model: Model) -> Binary:
    assert isinstance(model.tuning, Binary)
    return model.tuning


@dataclass(frozen=True, eq=False)
class _Resamples:
    """Each model's counts in the same resamples, at the cutoff that each resample chose for it."""

    counts: dict[str, Confusion]
    widening: float


def _resampled(models: Sequence[Model], ways: Ways, deal: Deal) -> _Resamples:
    by_name, uses, chosen = {model.name: model for model in models}, deal.uses(PAIRED_DRAWS), dict[str, Confusion]()

    def searched(model: Model, goal: Goal, sweep: Sweep, counts: Confusion) -> Ints:
        if np.array_equal(model.tuning.truth, model.evaluation.truth):
            return sweep.best_places(goal, counts)
        apart = Sweep(_tuning(model), deals_of(*map(_tuning, models))[0], sweep.candidates)
        return apart.best_places(goal, apart.counts(apart.deal.uses(PAIRED_DRAWS, stream=1)))

    def choose(model: Model, waiting: tuple[str, ...] = ()) -> Confusion:
        if model.name not in chosen:
            checkpoint()
            way = ways.get(model.name)
            sweep = Sweep(model.binary, deal, candidates_near(_tuning(model), model.cutoff_rule.cutoff))
            counts, match = sweep.counts(uses), model.decision and model.decision.match
            if isinstance(way, Goal):
                places = searched(model, way, sweep, counts)
            elif way and match and way not in waiting:
                target = matched_figure(choose(by_name[way], (*waiting, model.name)), match.on_recall)
                gaps = np.abs(matched_figure(counts, match.on_recall) - target[:, None])
                places = np.argmin(np.nan_to_num(gaps, nan=np.inf), axis=1)
            else:
                places = np.full(PAIRED_DRAWS, sweep.place_of(model.cutoff_rule.cutoff))
            chosen[model.name] = at_places(counts, places)
        return chosen[model.name]

    return _Resamples({model.name: choose(model) for model in models}, deal.widening)


def chosen_again(
    metric: CountMetric, pair: tuple[Model, Model], difference: float, models: Sequence[Model], ways: Ways
) -> Estimate:
    """The test of `pair`, the baseline first. Any of `models` may have set another's cutoff."""
    evaluations = [model.binary for model in models]
    if lack := sampling_of(*evaluations).lack:
        return Estimate(difference, no_interval=lack)
    key = [(model.name, model.decision, ways.get(model.name)) for model in models]
    resamples = evaluations[0].latest(
        "chosen again", key, lambda: [_resampled(models, ways, deal) for deal in deals_of(*evaluations)]
    )
    tests = []
    for one in resamples:
        before, after = (metric.of(one.counts[model.name].at_prevalence(model.binary.prevalence)) for model in pair)
        with np.errstate(invalid="ignore"):
            draws = after - before
            if one.widening > 1:
                draws = difference + (draws - difference) * one.widening
        tests.append(bootstrap_test(difference, draws, methods.CHOSEN_AGAIN))
    return max(tests, key=lambda test: 2 if test.p_value is None else test.p_value)
