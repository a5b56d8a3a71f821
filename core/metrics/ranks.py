"""Metrics of how well the scores order the rows, at every cutoff at once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from core.arrays import Amount, Floats
from core.citing import Method
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.ranking import Ranking, Tally
from core.evaluation.rule import Rule
from core.inference import methods
from core.inference.estimate import Z
from core.inference.ranking import (
    LEVELS_RESAMPLED,
    area_variance,
    lacks_rows,
    resampled_tallies,
    smaller_class,
    variance_of_draws,
)
from core.inference.resampling import logit_interval
from core.inference.sampling import Variance
from core.metrics.counts import NO_POSITIVES, ONE_CLASS
from core.metrics.metric import DefinitionError, Estimate, Metric, Result, Undefined, defined_metrics
from core.roles.roles import Task

NO_OVERLAP = "the classes don't overlap, so the rows can't show how it varies"
# Chosen by simulation: with none, coverage fell to 56%, and with a half it passed 97%.
UNSEEN_ROWS = 0.25
# By the rule of three, this many rows of a class may be quite unlike the rest, and yet none have turned up.
UNSEEN_ODD_ROWS = 3
KOLMOGOROV = 1.358
_GOOD = Tally(np.array([40.0, 9, 5, 3, 1]), np.array([1.0, 4, 11, 30, 90]))


@dataclass(frozen=True, kw_only=True, eq=False)
class RankMetric(Metric):
    """A function of a `Tally`. Its interval is on the logit scale.

    A metric that names how to `combine` its results on stretches of the tally is worked out that way, which is faster
    for a large file. That claim is checked when it is defined. Any other metric gets the whole tally.
    """

    task: ClassVar[Task] = Task.BINARY
    interval_method: ClassVar[Method] = methods.RESAMPLED_ERROR
    test_method: ClassVar[Method] = methods.PAIRED_BOOTSTRAP

    combine: Callable[[Floats], Amount] | None = None

    def _on_examples(self) -> tuple[float, float]:
        return float(self.of(_GOOD, None)), float(self.of(Tally(_GOOD.positives[::-1], _GOOD.negatives), None))

    def check_definition(self) -> None:
        super().check_definition()
        whole = _GOOD.tp[-1], _GOOD.fp[-1]
        top = Tally(_GOOD.positives[:2], _GOOD.negatives[:2], whole=whole)
        rest = Tally(_GOOD.positives[2:], _GOOD.negatives[2:], (top.tp[-1], top.fp[-1]), whole)
        parts = np.array([self.of(top, None), self.of(rest, None)])
        if self.combine and not math.isclose(self.combine(parts), self.of(_GOOD, None), abs_tol=1e-12):
            raise DefinitionError(f"{self.key} on stretches of rows differs from the whole. Leave out `combine`.")

    def applies_to(self, evaluation: Binary) -> bool:
        return evaluation.has_scores

    def of(self, tally: Tally, prevalence: float | None) -> Amount:
        with np.errstate(all="ignore"):
            return self.compute(tally.at_prevalence(prevalence))

    def _variance(self, evaluation: Binary) -> Variance:
        return variance_of_draws(_draws([evaluation])[self])

    def _measure(self, evaluation: Binary, with_interval: bool) -> Result:
        if not evaluation.has_scores:
            return Undefined("the predictions are labels, with no scores to rank")
        value = evaluation.remembered("rank metrics", lambda: _all_values(evaluation))[self]
        if not (with_interval and math.isfinite(value)):
            return Estimate(value)
        if lack := lacks_rows(evaluation):
            return Estimate(value, no_interval=lack)
        low, high = self.bounds
        if not low + 1e-12 < value < high - 1e-12:
            reason = "every score is the same" if np.ptp(evaluation.score_range) == 0 else NO_OVERLAP
            return Estimate(value, no_interval=reason)
        if not (variance := self._variance(evaluation)).error > 1e-12:
            return Estimate(value, no_interval="every score is the same")
        return replace(self._with_interval(evaluation, value, variance), method=self.interval_method)

    def _with_interval(self, evaluation: Binary, value: float, variance: Variance) -> Estimate:
        low, high = self.bounds
        if not math.isfinite(high - low):
            return variance.around(value)
        share = logit_interval((value - low) / (high - low), variance.error / (high - low), variance.reach)
        first, last = (low + end * (high - low) for end in share.interval or ())
        return Estimate(value, first, last, variance.error)

    def paired(
        self, baseline: Binary, model: Binary, rules: tuple[Rule, Rule], difference: float, among_many: bool = False
    ) -> Estimate:
        """Pairs `among_many` share their resamples, where drawing those would take most of the time."""
        if lack := lacks_rows(model, baseline):
            return Estimate(difference, no_interval=lack)
        return self._paired_variance(baseline, model, among_many).test(difference, self.test_method)

    def _paired_variance(self, baseline: Binary, model: Binary, among_many: bool) -> Variance:
        return variance_of_draws(_draws([baseline, model], among_many)[self])


def _rank_metrics() -> list[RankMetric]:
    return [metric for metric in defined_metrics() if isinstance(metric, RankMetric)]


def _draws(models: Sequence[Binary], among_many: bool = False) -> dict[RankMetric, list[tuple[Floats, float]]]:
    """Each metric in each set of `resampled_tallies`: one model's figure, or the second's less the first's.

    These are kept in place of the tallies, which take a thousand times the memory.
    """

    def figure(metric: RankMetric, tallies: Sequence[Tally]) -> Amount:
        *before, after = (metric.of(tally, models[-1].prevalence) for tally in tallies)
        return after - sum(before)

    def compute() -> dict[RankMetric, list[tuple[Floats, float]]]:
        sets = resampled_tallies(models, among_many)
        resampled = (metric for metric in _rank_metrics() if not isinstance(metric, AreaMetric))
        return {metric: [(figure(metric, tallies), freedom) for tallies, freedom in sets] for metric in resampled}

    return models[-1].remembered(("rank draws", among_many, *(one.name for one in models)), compute)


def exact_values(ranking: Ranking, metrics: Sequence[RankMetric], prevalence: float | None = None) -> list[float]:
    parts = ranking.in_stretches(lambda tally: {one: one.of(tally, prevalence) for one in metrics if one.combine})
    values = (
        one.combine(np.array([part[one] for part in parts]))
        if one.combine
        else one.of(ranking.tally(ranking.levels()), prevalence)
        for one in metrics
    )
    # Sums can pass a bound by a rounding error.
    return [float(np.clip(value, *one.bounds)) for one, value in zip(metrics, values, strict=True)]


def _all_values(evaluation: Binary) -> dict[RankMetric, float]:
    metrics = _rank_metrics()
    return dict(zip(metrics, exact_values(evaluation.ranking, metrics, evaluation.prevalence), strict=True))


def with_odd_rows(found: Estimate, chance: float, rows: float) -> Estimate:
    """Reaches as far towards `chance` as a few rows that the model can't place would take the figure.

    Near a perfect figure they are nearly all of its error, and a small sample often has none of them. The rows that
    did turn up add their own error, up to as much again.
    """
    shift = (chance - found.value) * min(UNSEEN_ODD_ROWS / rows, 1)
    wary = found.value + shift + math.copysign(min(Z * (found.standard_error or 0), abs(shift)), shift)
    ends = (wary, *(found.interval or ()))
    return replace(found, low=min(ends), high=max(ends))


def _effective_rows(evaluation: Binary, variance: Variance) -> float:
    """Of the smaller class."""
    return smaller_class(evaluation) * variance.if_independent / variance.value


@dataclass(frozen=True, kw_only=True, eq=False)
class PrecisionMetric(RankMetric):
    """When a negative row weighs far more than a positive one, the estimate runs high.

    The top of the curve looks perfect only because no such heavy row happened to fall there, so the interval's
    lower end allows for part of one.
    """

    def _with_interval(self, evaluation: Binary, value: float, variance: Variance) -> Estimate:
        counts = evaluation.in_use(FLAG_NOTHING)
        found = super()._with_interval(evaluation, value, variance)
        found = with_odd_rows(found, counts.positives / counts.total, _effective_rows(evaluation, variance))
        if evaluation.counted and evaluation.prevalence is None:
            return found
        sides, factors = evaluation.ranking.sides[:2], evaluation.class_factors()
        weights = [1 if evaluation.counted else side.squares_below(len(side)) / side.total for side in sides]
        excess = max(0.0, weights[1] - weights[0] * factors[0] / factors[1])
        tally = evaluation.ranking.tally(evaluation.ranking.levels(LEVELS_RESAMPLED))
        usual, wary = (
            self.of(replace(tally, above=(0.0, extra)), evaluation.prevalence) for extra in (0.0, UNSEEN_ROWS * excess)
        )
        lowered = logit_interval(value * wary / usual, variance.error, variance.reach)
        return replace(found, low=min(one.low or 0 for one in (found, lowered)))


@dataclass(frozen=True, kw_only=True, eq=False)
class AreaMetric(RankMetric):
    """The area under the ROC curve, times `stretch`, with its top kept at 1."""

    interval_method: ClassVar[Method] = methods.DELONG
    test_method: ClassVar[Method] = methods.PAIRED_DELONG

    within_class: bool = True
    stretch: float = 1

    def _stretched(self, area: Variance) -> Variance:
        return replace(area, value=area.value * self.stretch**2, if_independent=area.if_independent * self.stretch**2)

    def _variance(self, evaluation: Binary) -> Variance:
        return self._stretched(area_variance(evaluation))

    def _with_interval(self, evaluation: Binary, value: float, variance: Variance) -> Estimate:
        found = super()._with_interval(evaluation, value, variance)
        return with_odd_rows(found, 1 - self.stretch / 2, _effective_rows(evaluation, variance))

    def _paired_variance(self, baseline: Binary, model: Binary, among_many: bool) -> Variance:
        return self._stretched(area_variance(model, baseline))


@dataclass(frozen=True, kw_only=True, eq=False)
class LargestGapMetric(RankMetric):
    """The largest of many gaps runs high by luck. Resamples show about half of that luck.

    A small gap is nearly all luck, so the lower end also lies as far down as Kolmogorov's test would need, by an amount
    that fades as the gap grows.
    """

    def _with_interval(self, evaluation: Binary, value: float, variance: Variance) -> Estimate:
        found = super()._with_interval(evaluation, value, variance)
        luck = max(0.0, *(float(np.nanmean(draws)) - value for draws, _ in _draws([evaluation])[self]))
        low = min(found.low or 0, value - variance.reach * variance.error) - 2 * luck
        counts = evaluation.at(FLAG_NOTHING)
        balance = 1 + min(counts.positives, counts.negatives) / max(counts.positives, counts.negatives)
        by_chance = KOLMOGOROV * math.sqrt(balance / _effective_rows(evaluation, variance))
        low = min(low, value - by_chance * (1 - value**2))
        found = replace(found, low=low, high=max(found.high or 1, value + variance.reach * variance.error))
        return with_odd_rows(found, 0, _effective_rows(evaluation, variance))


@PrecisionMetric.define(
    label="{Average precision}", formula="Σ (step in {recall} × {precision})", undefined=NO_POSITIVES, combine=np.sum
)
def average_precision(t: Tally) -> Amount:
    """The area under the curve of {precision} against {recall}. A model with no skill gets the share of positives."""
    precision = t.tp + t.fp
    np.divide(t.tp, precision, out=precision, where=precision > 0)
    return (np.sum(t.positives * precision, axis=-1, keepdims=True) / t.totals[0])[..., 0]


@AreaMetric.define(
    label="ROC AUC",
    formula="P(a positive outscores a negative), ties counting half",
    undefined=ONE_CLASS,
    combine=np.sum,
)
def roc_auc(t: Tally) -> Amount:
    """The area under the ROC curve: the chance that a positive row outranks a negative one. 0.5 is a coin toss."""
    beaten = np.sum(t.negatives * (t.tp - t.positives / 2), axis=-1, keepdims=True)
    return (beaten / (t.totals[0] * t.totals[1]))[..., 0]


@AreaMetric.define(
    label="Gini", formula="2 × ROC AUC − 1", bounds=(-1, 1), undefined=ONE_CLASS, stretch=2, combine=np.sum
)
def gini(t: Tally) -> Amount:
    """ROC AUC stretched so that a coin toss is 0, as credit scoring reports it."""
    return 2 * roc_auc.compute(t) - (t.negatives.sum(axis=-1, keepdims=True) / t.totals[1])[..., 0]


@LargestGapMetric.define(
    label="KS statistic",
    formula="max |{recall} − false positive rate|",
    undefined=ONE_CLASS,
    within_class=True,
    combine=np.max,
)
def ks(t: Tally) -> Amount:
    """The largest gap between the two classes' score distributions."""
    return np.abs(t.tp / t.totals[0] - t.fp / t.totals[1]).max(axis=-1)
