"""What the metrics of the four counts share: how each is measured, and what it hands to inference."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar

import numpy as np

from core.arrays import Amount, Floats
from core.evaluation.binary import Binary
from core.evaluation.confusion import Cell, Confusion
from core.evaluation.rule import Rule
from core.inference import methods
from core.inference.cells import GroupedCells
from core.inference.margin import Part, margin_of, widening
from core.inference.resampling import (
    bootstrap_test,
    draw_totals,
    mcnemar,
    percentile_interval,
    ratio_interval,
    share_interval,
    share_method,
)
from core.inference.sampling import Variance, is_grouped, sampling_of
from core.inference.slopes import Formula
from core.metrics.metric import NO_ROWS, Effort, Estimate, Metric, Result, Undefined
from core.roles.roles import Task

# With clusters, an interval takes a pass over the rows. Past this many, it waits for the cutoff to rest.
MOST_GROUPED_ROWS_LIVE = 20_000
_CLASSES = ((Cell.TP, Cell.FN), (Cell.FP, Cell.TN))
_OWN_CELLS = Part((Cell.TP,), (Cell.FP,), (Cell.FN,), (Cell.TN,))
# The baseline's and the model's, among the cells of `_joint_cells`.
_JOINT_CELLS = (
    Part((0b110, 0b111), (0b010, 0b011), (0b100, 0b101), (0b000, 0b001)),
    Part((0b101, 0b111), (0b001, 0b011), (0b100, 0b110), (0b000, 0b010)),
)


@lru_cache(maxsize=64)
def _resampled(cells: tuple[float, ...], squares: tuple[float, ...] | None) -> Floats:
    # Half a row in each cell keeps "no errors in 20 rows" from passing for certainty.
    return draw_totals(np.array(cells), np.array(squares) if squares else None, prior=0.5, classes=(1, 0, 1, 0)).T


@lru_cache(maxsize=64)
def _resampled_jointly(cells: tuple[float, ...], squares: tuple[float, ...] | None) -> Floats:
    classes = (0,) * 4 + (1,) * 4
    return draw_totals(np.array(cells), np.array(squares) if squares else None, prior=0.25, classes=classes).T


def grouped_cells(evaluation: Binary, rule: Rule) -> GroupedCells:
    return evaluation.latest(
        "cells",
        rule,
        lambda: GroupedCells.of(sampling_of(evaluation), rule.cells(evaluation)[evaluation.judged], 4),
    )


def _joint_cells(baseline: Binary, model: Binary, rules: tuple[Rule, Rule]) -> GroupedCells:
    """By actual class, the baseline's flag and the model's flag."""

    def make() -> GroupedCells:
        rows = baseline.judged
        cells = baseline.truth[rows] * 4 + rules[0].flags(baseline, rows) * np.int8(2) + rules[1].flags(model, rows)
        return GroupedCells.of(sampling_of(model, baseline), cells, 8)

    return model.latest("joint cells", (baseline.name, rules), make)


@dataclass(frozen=True, kw_only=True, eq=False)
class CountMetric(Metric):
    """A proportion returns its hits and misses. `ratio_of` names two proportions, each within one class."""

    task: ClassVar[Task] = Task.BINARY
    follows_cutoff: ClassVar[bool] = True

    is_proportion: bool = False
    ratio_of: tuple[Callable[[Confusion], Amount], Callable[[Confusion], Amount]] | None = None
    requires: Callable[[Binary], str | None] = lambda evaluation: None

    def of(self, counts: Confusion) -> Amount:
        """NaN or infinite where undefined."""
        with np.errstate(all="ignore"):
            if not self.is_proportion:
                return self.compute(counts)
            hits, misses = self.compute(counts)
            return hits / (hits + misses)

    def _on_examples(self) -> tuple[float, float]:
        good = Confusion(90.0, 10.0, 20.0, 180.0, threshold=0.5, earned=(90.0, -10.0))
        poor = Confusion(20.0, 180.0, 90.0, 10.0, threshold=0.5, earned=(20.0, -180.0))
        return float(self.of(good)), float(self.of(poor))

    def applies_to(self, evaluation: Binary) -> bool:
        return not self.requires(evaluation)

    def quick_interval(self, counts: Confusion, prevalence: float | None) -> tuple[Amount, Amount] | None:
        """A closed form, if there is one. It takes the rows as independent, but for what `counts.squares` says."""

        def share(split: Callable[[Confusion], Amount]) -> tuple[Amount, ...]:
            hits, misses = split(counts)
            ends = share_interval(hits, misses, counts.squares and split(Confusion(*counts.squares)))
            with np.errstate(all="ignore"):
                return hits / (hits + misses), *ends

        if self.ratio_of:
            return ratio_interval(*map(share, self.ratio_of))
        if not self.is_proportion or (prevalence is not None and not self.within_class):
            return None
        _, low, high = share(self.compute)
        return low, high

    def _formula(self, threshold: float, prevalence: float | None) -> Formula:
        def figure(totals: Amount) -> Amount:
            tp, fp, fn, tn = totals
            return self.of(Confusion(tp, fp, fn, tn, threshold=threshold).at_prevalence(prevalence))

        return figure

    def variance_in(self, cells: GroupedCells, threshold: float = np.nan, prevalence: float | None = None) -> Variance:
        by_class = prevalence is not None or (self.within_class and not self.is_proportion)
        return cells.variance(
            self._formula(threshold, prevalence), _CLASSES if by_class else (), self.is_proportion and not by_class
        )

    def with_interval(
        self,
        value: float,
        counts: Confusion,
        prevalence: float | None,
        cells: GroupedCells | None,
        effort: Effort,
        wider: float = 1.0,
    ) -> Result:
        """`cells` are the same counts by group, if the rows come in groups. The variance is `wider` times the usual."""
        if effort is Effort.QUICK and not (self.is_proportion or self.ratio_of):
            return Estimate(value)
        if wider > 1:
            counts = replace(counts, squares=tuple(np.array(counts.squares or counts.cells) * wider))
        if cells:
            variance = self.variance_in(cells, counts.threshold, prevalence)
            if variance.lack:
                return Estimate(value, no_interval=variance.lack)
            counts = replace(counts, squares=tuple(cells.squares * variance.inflation * wider))
        if interval := self.quick_interval(counts, prevalence):
            method = methods.RATIO_OF_SHARES if self.ratio_of else share_method(counts.squares)
            return self.checked(Estimate(value, float(interval[0]), float(interval[1]), method=method))
        if effort is Effort.QUICK:
            return Estimate(value)
        draws = replace(Confusion(*_resampled(counts.cells, counts.squares)), threshold=counts.threshold)
        return self.checked(percentile_interval(value, self.of(draws.at_prevalence(prevalence))))

    def measure(self, evaluation: Binary, rule: Rule, effort: Effort) -> Result:
        return self.measure_counts(evaluation, rule, rule.counts(evaluation), effort)

    def measure_counts(self, evaluation: Binary, rule: Rule, counts: Confusion, effort: Effort) -> Result:
        """For a caller that already has the rule's counts."""
        if not counts.total:
            return NO_ROWS
        if lack := self.requires(evaluation):
            return Undefined(lack)
        prevalence = None if self.within_class else evaluation.prevalence
        if prevalence is not None and not (counts.positives and counts.negatives):
            return Undefined("a stated prevalence needs rows of both classes")
        value = float(self.of(counts.at_prevalence(prevalence)))
        is_bare = effort is Effort.NONE or not np.isfinite(value)
        found = self.checked(Estimate(value)) if is_bare else self._bounded(value, evaluation, rule, counts, effort)
        return self.with_fraction(found, counts) if evaluation.counted and prevalence is None else found

    def with_fraction(self, found: Result, counts: Confusion) -> Result:
        """For counts of rows. Weights and a stated prevalence give a share that is not that of two counts."""
        if not (self.is_proportion and isinstance(found, Estimate)):
            return found
        hits, misses = self.compute(counts)
        return replace(found, fraction=(float(hits), float(hits + misses)))

    def _bounded(self, value: float, evaluation: Binary, rule: Rule, counts: Confusion, effort: Effort) -> Result:
        grouped = is_grouped(evaluation)
        if grouped and effort is Effort.QUICK and len(evaluation.truth) > MOST_GROUPED_ROWS_LIVE:
            return Estimate(value)
        cells = grouped_cells(evaluation, rule) if grouped else None
        prevalence = None if self.within_class else evaluation.prevalence
        wider = 1.0
        if (effort is Effort.FULL or self.is_proportion or self.ratio_of) and (margin := margin_of(rule, evaluation)):
            totals, squares = np.array(counts.cells), np.array(counts.squares or counts.cells)
            figure = self._formula(counts.threshold, prevalence)
            wider = widening(figure, totals, squares, evaluation.size, [(margin, _OWN_CELLS)])
        return self.with_interval(value, counts, prevalence, cells, effort, wider)

    def paired(self, baseline: Binary, model: Binary, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        thresholds = [rule.counts(one).threshold for one, rule in zip((baseline, model), rules, strict=True)]

        def change(totals: Amount) -> Amount:
            values = []
            for threshold, other_flag in zip(thresholds, (2, 1), strict=True):
                (tn, fp), (fn, tp) = totals.reshape(2, 2, 2, -1).sum(other_flag)
                values.append(self.of(Confusion(tp, fp, fn, tn, threshold=threshold).at_prevalence(model.prevalence)))
            with np.errstate(invalid="ignore"):
                return values[1] - values[0]

        cells = _joint_cells(baseline, model, rules)
        totals, squares = cells.totals, None if model.counted else cells.squares
        margins = margin_of(rules[0], baseline), margin_of(rules[1], model)
        parts = list(zip(margins, _JOINT_CELLS, strict=True))
        if (wider := widening(change, totals, cells.squares, model.size, parts) if any(margins) else 1.0) > 1:
            squares = cells.squares * wider
        if cells.tables:
            variance = cells.variance(change)
            if variance.lack:
                return Estimate(difference, no_interval=variance.lack)
            squares = cells.squares * variance.inflation * wider
        draws = _resampled_jointly(tuple(totals), None if squares is None else tuple(squares))
        found = bootstrap_test(difference, change(draws))
        if self.key == "accuracy" and squares is None and model.prevalence is None:
            p_value = mcnemar(totals[0b010] + totals[0b101], totals[0b001] + totals[0b110])
            return replace(found, p_value=p_value, p_value_is_bound=None, method=methods.MCNEMAR)
        return found


def _counts_every_row(evaluation: Binary, counts: Confusion) -> bool:
    """A stated prevalence projects from the two classes, and so needs outcomes."""
    return counts.pending is not None and (evaluation.prevalence is None or not counts.total)


@dataclass(frozen=True, kw_only=True, eq=False)
class FlagMetric(CountMetric):
    """It needs no outcomes, and so counts every row with a prediction."""

    def measure_counts(self, evaluation: Binary, rule: Rule, counts: Confusion, effort: Effort) -> Result:
        if _counts_every_row(evaluation, counts):
            counts, may_be_grouped = counts.every_row, evaluation.cluster is not None or evaluation.time is not None
            if may_be_grouped and effort is Effort.QUICK and len(evaluation.truth) > MOST_GROUPED_ROWS_LIVE:
                effort = Effort.NONE
            if (may_be_grouped and effort is not Effort.NONE) or evaluation.prevalence is not None:
                evaluation = evaluation.every_row
        return super().measure_counts(evaluation, rule, counts, effort)

    def paired(self, baseline: Binary, model: Binary, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        if _counts_every_row(model, rules[1].counts(model)):
            baseline, model = baseline.every_row, model.every_row
        return super().paired(baseline, model, rules, difference)
