"""What the cutoff that a search found will do on new data.

A cutoff looks better on the rows that chose it. To see by how much, it is chosen again on resamples, and each
resample's figure is set against that of the rows it missed. Those are unlike the resample by more than new rows would
be, so 0.632 of the gap is taken off the cutoff's own figure (Efron, 1983).
"""

from dataclasses import dataclass

import numpy as np

from core.decisions.goal import FLAGGED, Goal, cutoff_metric
from core.decisions.resampled import Sweep, at_places, candidates_near
from core.evaluation.binary import Binary
from core.evaluation.rule import Cutoff
from core.inference.dealing import deals_of
from core.inference.estimate import MOSTLY_UNDEFINED
from core.metrics import counts
from core.metrics.metric import Effort, Estimate, Metric, Result, Undefined, Unit
from core.progress import checkpoint

RESAMPLES = 500
SHARE_OF_THE_GAP = 0.632


@dataclass(frozen=True)
class Expectation:
    """Each figure has a 95% interval. `cutoff_range` spans the middle 95% of the cutoffs that resamples chose."""

    figures: dict[Metric, Result]
    cutoff_range: tuple[float, float] | None


def reported_metrics(goal: Goal, evaluation: Binary) -> list[counts.CountMetric]:
    keys = (goal.maximize, *(condition.key for condition in goal.conditions if condition.key != FLAGGED))
    usual = (*counts.leading_pair(), counts.precision, *([counts.value] if evaluation.payoffs else []))
    return list(dict.fromkeys((*map(cutoff_metric, keys), *usual)))


def _less_luck(metric: Metric, seen: Estimate, luck: float, scale: float) -> Result:
    """Luck never makes a figure worse, so a gap the other way is only noise."""
    luck = luck if luck * metric.better >= 0 else 0.0
    value = float(np.clip(seen.value - luck, *metric.bounds)) * scale
    if seen.interval is None:
        return Estimate(value, no_interval=seen.no_interval)
    ends = [(end - shift) * scale for end in seen.interval for shift in (0, luck)]
    return metric.checked(Estimate(value, min(ends), max(ends)))


def _expect(goal: Goal, tuning: Binary, rule: Cutoff, total: float) -> Expectation:
    deal = deals_of(tuning)[0]
    sweep, uses = Sweep(tuning, deal, candidates_near(tuning, rule.cutoff)), deal.uses(RESAMPLES)
    checkpoint()
    swept = sweep.counts(uses)
    places = sweep.best_places(goal, swept)
    inside, outside = (
        at_places(one, places).at_prevalence(tuning.prevalence) for one in (swept, sweep.counts((uses == 0) * 1.0))
    )
    figures: dict[Metric, Result] = {}
    for metric in reported_metrics(goal, tuning):
        seen, own_total = metric.measure(tuning, rule, Effort.FULL), rule.counts(tuning).total
        is_total = metric.unit is Unit.AMOUNT
        with np.errstate(all="ignore"):
            first, second = (metric.of(one) * (own_total / one.total if is_total else 1) for one in (inside, outside))
            gaps = (first - second)[np.isfinite(first - second)]
        if isinstance(seen, Undefined) or len(gaps) < RESAMPLES / 4:
            figures[metric] = seen if isinstance(seen, Undefined) else Undefined(MOSTLY_UNDEFINED)
        else:
            luck = SHARE_OF_THE_GAP * float(gaps.mean())
            figures[metric] = _less_luck(metric, seen, luck, total / own_total if is_total else 1)
    if not np.any(places):
        return Expectation(figures, None)
    low, high = sorted(sweep.cutoffs[np.quantile(np.maximum(places, 1), (0.025, 0.975), method="nearest")].tolist())
    return Expectation(figures, (low, high))


def expectation(goal: Goal, tuning: Binary, rule: Cutoff, reported: Binary) -> Expectation:
    """`rule` was found on the `tuning` rows. Totals are for as many rows as `reported` has."""
    total = float(rule.counts(reported).total)
    return tuning.remembered((goal, rule, total, counts.leading_pair()), lambda: _expect(goal, tuning, rule, total))
