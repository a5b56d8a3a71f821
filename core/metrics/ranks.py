"""Metrics of how well the scores order the rows, at every cutoff at once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from core.arrays import Amount, Floats, Mask
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.ranking import Ranking, Tally
from core.evaluation.rule import Rule
from core.inference.estimate import Z, student
from core.inference.resampling import draw_totals, logit_interval, normal_test
from core.metrics.counts import NO_POSITIVES, ONE_CLASS
from core.metrics.metric import DefinitionError, Estimate, Metric, Result, Undefined, defined_metrics
from core.roles.roles import Task

FEWEST_IN_CLASS = 10
TOO_FEW = f"an interval needs at least {FEWEST_IN_CLASS} rows in each class"
LEVELS_RESAMPLED = 250
LEVELS_PAIRED = 40
DRAWS = 1_000
# Chosen by simulation: with none, coverage fell to 56%, and with a half it passed 97%.
UNSEEN_ROWS = 0.25
_GOOD = Tally(np.array([40.0, 9, 5, 3, 1]), np.array([1.0, 4, 11, 30, 90]))


def smaller_class(evaluation: Binary) -> float:
    return float(min(side.total if evaluation.counted else len(side) for side in evaluation.ranking.sides[:2]))


def reach_of(evaluation: Binary) -> float:
    """Standard errors on each side. With uneven weights the error itself is uncertain, so it takes more of them."""
    if evaluation.counted:
        return Z
    kish = min(side.total**2 / side.squares_below(len(side)) for side in evaluation.ranking.sides[:2])
    return float(student(max(kish / 2, 2)))


def _placement_variance(placements: Floats, weights: Floats, squares: Floats, rows: float) -> float:
    centred = placements - placements @ weights / weights.sum()
    return float(squares @ centred**2 / weights.sum() ** 2 * rows / (rows - 1))


def _delong_error(evaluation: Binary) -> float:
    """DeLong, DeLong and Clarke-Pearson (1988), from each row's share of the other class that it beats."""
    ranking, levels = evaluation.ranking, evaluation.ranking.levels()
    tally = ranking.tally(levels)
    squares = tally if evaluation.counted else ranking.tally(levels, squared=True)
    rows = [side.total if evaluation.counted else len(side) for side in ranking.sides]
    beaten_by, beats = (tally.fp - tally.negatives / 2) / tally.fp[-1], (tally.tp - tally.positives / 2) / tally.tp[-1]
    return math.sqrt(
        _placement_variance(beaten_by, tally.positives, squares.positives, rows[0])
        + _placement_variance(beats, tally.negatives, squares.negatives, rows[1])
    )


def auc_influence(ranking: Ranking, scores: Floats, is_positive: Mask) -> Floats:
    """What each row adds to the area's error, for each unit of its weight."""
    influence = np.empty(len(scores))
    (area,) = exact_values(ranking, [roc_auc])
    for rows, own, other in ((is_positive, *ranking.sides[:2]), (~is_positive, *ranking.sides[1::-1])):
        places = np.flatnonzero(rows)
        places = places[np.argsort(scores[places])]  # Searching in order is several times faster.
        ranks = (np.searchsorted(other.scores, scores[places], side=side) for side in ("left", "right"))
        below = sum(map(other.weight_below, ranks)) / 2 / other.total
        influence[places] = ((below if own is ranking.positives else 1 - below) - area) / own.total
    return influence


def influence_error(evaluation: Evaluation, influence: Floats) -> float:
    rows = evaluation.judged
    weights, truth = evaluation.weights_of(rows), evaluation.truth[rows]
    sizes = np.bincount(truth, weights if evaluation.counted else None)[truth]
    return math.sqrt(np.sum(evaluation.squares_of(weights) * influence**2 * sizes / np.maximum(sizes - 1, 1)))


@dataclass(frozen=True, kw_only=True, eq=False)
class RankMetric(Metric):
    """A function of a `Tally`. Its interval is on the logit scale.

    A metric that names how to `combine` its results on stretches of the tally is worked out that way, which is faster
    for a large file. That claim is checked when it is defined. Any other metric gets the whole tally.
    """

    task: ClassVar[Task] = Task.BINARY

    has_interval: bool = True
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

    def _standard_error(self, evaluation: Binary) -> float:
        levels = evaluation.ranking.levels(LEVELS_RESAMPLED)
        tally, squared = evaluation.ranking.tally(levels), evaluation.ranking.tally(levels, squared=True)
        squares = None if evaluation.counted else np.append(squared.positives, squared.negatives)
        draws = draw_totals(np.append(tally.positives, tally.negatives), squares, DRAWS)
        positives, negatives = np.split(draws, 2, axis=1)
        return float(np.nanstd(self.of(Tally(positives, negatives), evaluation.prevalence), ddof=1))

    def _measure(self, evaluation: Binary, with_interval: bool) -> Result:
        if not evaluation.has_scores:
            return Undefined("the predictions are labels, with no scores to rank")
        value = evaluation.remembered("rank metrics", lambda: _all_values(evaluation))[self]
        if not (with_interval and self.has_interval and math.isfinite(value)):
            return Estimate(value)
        if smaller_class(evaluation) < FEWEST_IN_CLASS:
            return Estimate(value, no_interval=TOO_FEW)
        return self._with_interval(evaluation, value)

    def _with_interval(self, evaluation: Binary, value: float) -> Estimate:
        if not 1e-12 < value < 1 - 1e-12:
            return Estimate(value, no_interval="the classes don't overlap, so the rows can't show how it varies")
        if not (error := self._standard_error(evaluation)) > 0:
            return Estimate(value, no_interval="every score is the same")
        return logit_interval(value, error, reach_of(evaluation))

    def paired(self, baseline: Binary, model: Binary, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        if smaller_class(model) < FEWEST_IN_CLASS:
            return Estimate(difference, no_interval=TOO_FEW)
        return model.remembered(
            (self, baseline.name), lambda: normal_test(difference, self._paired_error(baseline, model))
        )

    def _paired_error(self, baseline: Binary, model: Binary) -> float:
        before, after = model.remembered(("paired tallies", baseline.name), lambda: _paired_tallies(baseline, model))
        return float(np.nanstd(self.of(after, model.prevalence) - self.of(before, model.prevalence), ddof=1))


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
    metrics = [metric for metric in defined_metrics() if isinstance(metric, RankMetric)]
    return dict(zip(metrics, exact_values(evaluation.ranking, metrics, evaluation.prevalence), strict=True))


def _paired_tallies(baseline: Binary, model: Binary) -> list[Tally]:
    """Both models' tallies in the same resamples, drawn over cells of class, level and level."""
    rows, size = baseline.judged, 2 * LEVELS_PAIRED + 1
    cells = baseline.truth[rows].astype(np.int32)
    for evaluation in (baseline, model):
        positives = evaluation.ranking.positives
        edges = np.unique(positives.quantiles(1 - np.linspace(0, 1, size)[1:] ** 1.5))
        cells = (
            cells * size + len(edges) - np.searchsorted(edges, evaluation.oriented(evaluation.scores[rows]), "right")
        )
    weights = baseline.weights_of(rows)
    totals = np.bincount(cells, weights)
    filled = np.flatnonzero(totals)
    draws = draw_totals(
        totals[filled], None if baseline.counted else np.bincount(cells, weights**2)[filled], DRAWS // 2
    )
    truth, *levels = np.unravel_index(filled, (2, size, size))
    return [
        Tally(*(draws @ ((level[:, None] == np.arange(size)) & (truth == side)[:, None]) for side in (1, 0)))
        for level in levels
    ]


@dataclass(frozen=True, kw_only=True, eq=False)
class PrecisionMetric(RankMetric):
    """When a negative row weighs far more than a positive one, the estimate runs high.

    The top of the curve looks perfect only because no such heavy row happened to fall there, so the interval's
    lower end allows for part of one.
    """

    def _with_interval(self, evaluation: Binary, value: float) -> Estimate:
        found = super()._with_interval(evaluation, value)
        if found.standard_error is None or (evaluation.counted and evaluation.prevalence is None):
            return found
        sides, factors = evaluation.ranking.sides[:2], evaluation.class_factors()
        weights = [1 if evaluation.counted else side.squares_below(len(side)) / side.total for side in sides]
        excess = max(0.0, weights[1] - weights[0] * factors[0] / factors[1])
        tally = evaluation.ranking.tally(evaluation.ranking.levels(LEVELS_RESAMPLED))
        usual, wary = (
            self.of(replace(tally, above=(0.0, extra)), evaluation.prevalence) for extra in (0.0, UNSEEN_ROWS * excess)
        )
        lowered = logit_interval(value * wary / usual, found.standard_error, reach_of(evaluation))
        return replace(found, low=lowered.low)


@dataclass(frozen=True, kw_only=True, eq=False)
class AreaMetric(RankMetric):
    """The area under the ROC curve, times `stretch`, with its top kept at 1."""

    within_class: bool = True
    stretch: float = 1

    def _standard_error(self, evaluation: Binary) -> float:
        return evaluation.remembered("DeLong", lambda: _delong_error(evaluation))

    def _with_interval(self, evaluation: Binary, value: float) -> Estimate:
        area = super()._with_interval(evaluation, 1 - (1 - value) / self.stretch)
        if area.interval is None:
            return replace(area, value=value)
        low, high = (1 - (1 - end) * self.stretch for end in area.interval)
        return Estimate(value, low, high, self.stretch * self._standard_error(evaluation))

    def _paired_error(self, baseline: Binary, model: Binary) -> float:
        def error() -> float:
            rows = baseline.judged
            before, after = (
                auc_influence(one.ranking, one.oriented(one.scores[rows]), one.truth[rows] == 1)
                for one in (baseline, model)
            )
            return influence_error(model, after - before)

        return self.stretch * model.remembered(("paired DeLong", baseline.name), error)


@PrecisionMetric.define(
    label="Average precision", formula="Σ (step in recall × precision)", undefined=NO_POSITIVES, combine=np.sum
)
def average_precision(t: Tally) -> Amount:
    """The area under the precision-recall curve. A model with no skill gets the share of positives."""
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


@RankMetric.define(
    label="KS statistic",
    formula="max |recall − false positive rate|",
    undefined=ONE_CLASS,
    has_interval=False,
    within_class=True,
    combine=np.max,
)
def ks(t: Tally) -> Amount:
    """The largest gap between the two classes' score distributions."""
    return np.abs(t.tp / t.totals[0] - t.fp / t.totals[1]).max(axis=-1)
