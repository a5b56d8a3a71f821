"""Metrics of the four counts at a cutoff."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, Unpack

import numpy as np

from core.arrays import Amount, Floats
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.evaluation.rule import Rule
from core.inference.resampling import bootstrap_test, draw_totals, mcnemar, percentile_interval, share_interval
from core.metrics.means import row_means
from core.metrics.metric import NO_ROWS, Better, Description, Effort, Estimate, Metric, Result, Undefined, Unit
from core.roles.roles import Task

NO_POSITIVES = "no row is actually positive"
NO_NEGATIVES = "no row is actually negative"
ONE_CLASS = "only one class occurs in these rows"


@lru_cache(maxsize=64)
def _resampled(cells: tuple[float, ...], squares: tuple[float, ...] | None) -> Floats:
    # Half a row in each cell keeps "no errors in 20 rows" from passing for certainty.
    return draw_totals(np.array(cells), np.array(squares) if squares else None, prior=0.5, classes=(1, 0, 1, 0)).T


def joint_cells(baseline: Binary, model: Binary, rules: tuple[Rule, Rule]) -> tuple[Amount, Amount]:
    """The weight of rows by actual class, the baseline's flag and the model's flag, with its squares if sampled."""
    last = model.memo.get("joint cells")
    if last is None or last[0] != (baseline.name, rules):
        rows = baseline.judged
        cells = baseline.truth[rows] * 4 + rules[0].flags(baseline, rows) * np.int8(2) + rules[1].flags(model, rows)
        weights = None if baseline.weights is None else baseline.weights[rows]
        squares = None if baseline.counted or weights is None else np.bincount(cells, weights**2, 8)
        last = model.memo["joint cells"] = (baseline.name, rules), np.bincount(cells, weights, 8) * 1.0, squares
    return last[1], last[2]


@dataclass(frozen=True, kw_only=True, eq=False)
class CountMetric(Metric):
    """A proportion returns its hits and misses."""

    task: ClassVar[Task] = Task.BINARY
    follows_cutoff: ClassVar[bool] = True

    is_proportion: bool = False
    has_interval: bool = True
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

    def quick_interval(self, counts: Confusion, prevalence: float | None) -> tuple[Amount, Amount] | None:
        if not self.is_proportion or (prevalence is not None and not self.within_class):
            return None
        hits, misses = self.compute(counts)
        return share_interval(hits, misses, counts.squares and self.compute(Confusion(*counts.squares)))

    def applies_to(self, evaluation: Binary) -> bool:
        return not self.requires(evaluation)

    def measure(self, evaluation: Binary, rule: Rule, effort: Effort) -> Result:
        return self.measure_counts(evaluation, rule.counts(evaluation), effort)

    def measure_counts(self, evaluation: Binary, counts: Confusion, effort: Effort) -> Result:
        if not counts.total:
            return NO_ROWS
        if lack := self.requires(evaluation):
            return Undefined(lack)
        prevalence = None if self.within_class else evaluation.prevalence
        if prevalence is not None and not (counts.positives and counts.negatives):
            return Undefined("a stated prevalence needs rows of both classes")
        value = float(self.of(counts.at_prevalence(prevalence)))
        if effort is Effort.NONE or not self.has_interval or not np.isfinite(value):
            return self.checked(Estimate(value))
        if interval := self.quick_interval(counts, prevalence):
            return self.checked(Estimate(value, *interval))
        if effort is Effort.QUICK:
            return Estimate(value)
        draws = Confusion(*_resampled(counts.cells, counts.squares))
        return self.checked(percentile_interval(value, self.of(draws.at_prevalence(prevalence))))

    def paired(self, baseline: Binary, model: Binary, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        if self is value:
            return _paired_value(baseline, model, rules, difference)
        cells, squares = joint_cells(baseline, model, rules)
        draws = draw_totals(cells, squares, prior=0.25, classes=(0,) * 4 + (1,) * 4).T.reshape(2, 2, 2, -1)
        values = []
        for evaluation, rule, other_flag in ((baseline, rules[0], 2), (model, rules[1], 1)):
            (tn, fp), (fn, tp) = draws.sum(other_flag)
            counts = Confusion(tp, fp, fn, tn, threshold=rule.counts(evaluation).threshold)
            values.append(self.of(counts.at_prevalence(evaluation.prevalence)))
        with np.errstate(invalid="ignore"):
            found = bootstrap_test(difference, values[1] - values[0])
        if self is accuracy and squares is None and model.prevalence is None:
            return replace(found, p_value=mcnemar(cells[0b010] + cells[0b101], cells[0b001] + cells[0b110]))
        return found


def _paired_value(baseline: Binary, model: Binary, rules: tuple[Rule, Rule], difference: float) -> Estimate:
    rows = baseline.judged
    payoffs: Amount = [payoff[rows] if isinstance(payoff, np.ndarray) else payoff for payoff in model.payoffs or ()]
    before, after = (
        np.choose(rule.cells(one, rows), payoffs) for one, rule in zip((baseline, model), rules, strict=True)
    )
    total = rules[0].counts(baseline).total
    return row_means(model, [after - before]).estimate(lambda means: means[0] * total, difference)


def _proportion(
    **description: Unpack[Description],
) -> Callable[[Callable[[Confusion], tuple[Amount, Amount]]], CountMetric]:
    description["is_proportion"], description["unit"] = True, Unit.SHARE
    return CountMetric.define(**description)


@_proportion(label="Precision", formula="TP / (TP + FP)", undefined="no row is predicted positive")
def precision(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows predicted positive, the share that really are. Also called positive predictive value."""
    return c.tp, c.fp


@_proportion(label="Recall", formula="TP / (TP + FN)", undefined=NO_POSITIVES, within_class=True)
def recall(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows that really are positive, the share that the model catches. Also called sensitivity."""
    return c.tp, c.fn


@_proportion(label="Specificity", formula="TN / (TN + FP)", undefined=NO_NEGATIVES, within_class=True)
def specificity(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows that really are negative, the share that the model leaves alone."""
    return c.tn, c.fp


@_proportion(
    label="False positive rate",
    formula="FP / (TN + FP)",
    undefined=NO_NEGATIVES,
    within_class=True,
    better=Better.LOWER,
)
def false_positive_rate(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows that really are negative, the share that raise a false alarm."""
    return c.fp, c.tn


@_proportion(label="Negative predictive value", formula="TN / (TN + FN)", undefined="no row is predicted negative")
def npv(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows predicted negative, the share that really are."""
    return c.tn, c.fn


@_proportion(label="Accuracy", formula="(TP + TN) / n")
def accuracy(c: Confusion) -> tuple[Amount, Amount]:
    """The share of all rows that are predicted correctly. It flatters a model when one class is rare."""
    return c.tp + c.tn, c.fp + c.fn


@_proportion(label="Share flagged", formula="(TP + FP) / n", better=Better.NEITHER)
def flagged_share(c: Confusion) -> tuple[Amount, Amount]:
    """The share of rows that are predicted positive."""
    return c.tp + c.fp, c.fn + c.tn


@CountMetric.define(
    label="Balanced accuracy",
    formula="(recall + specificity) / 2",
    unit=Unit.SHARE,
    undefined=ONE_CLASS,
    within_class=True,
)
def balanced_accuracy(c: Confusion) -> Amount:
    """Accuracy if both classes were equally common. The cutoff that is best for it is Youden's."""
    return (c.tp / c.positives + c.tn / c.negatives) / 2


def _f_score(c: Confusion, beta: float) -> Amount:
    return (1 + beta**2) * c.tp / ((1 + beta**2) * c.tp + beta**2 * c.fn + c.fp)


_NO_F = "no row is actually positive or predicted positive"


@CountMetric.define(label="F1", formula="2·TP / (2·TP + FP + FN)", undefined=_NO_F)
def f1(c: Confusion) -> Amount:
    """Precision and recall in one figure, from 0 to 1. It is high only when both are."""
    return _f_score(c, 1)


@CountMetric.define(label="F2", formula="5·TP / (5·TP + FP + 4·FN)", undefined=_NO_F)
def f2(c: Confusion) -> Amount:
    """Like F1, but recall matters more than precision."""
    return _f_score(c, 2)


@CountMetric.define(label="F0.5", formula="5·TP / (5·TP + 4·FP + FN)", undefined=_NO_F)
def f05(c: Confusion) -> Amount:
    """Like F1, but precision matters more than recall."""
    return _f_score(c, 0.5)


@CountMetric.define(
    label="Positive likelihood ratio",
    formula="recall / (1 − specificity)",
    bounds=(0, np.inf),
    within_class=True,
    undefined="it needs positive rows and at least one false positive",
)
def positive_likelihood_ratio(c: Confusion) -> Amount:
    """How many times likelier a positive row is to be flagged than a negative one."""
    return (c.tp / c.positives) / (c.fp / c.negatives)


@CountMetric.define(
    label="Negative likelihood ratio",
    formula="(1 − recall) / specificity",
    bounds=(0, np.inf),
    better=Better.LOWER,
    within_class=True,
    undefined="it needs positive rows and at least one true negative",
)
def negative_likelihood_ratio(c: Confusion) -> Amount:
    """How likely a positive row is to be passed over, relative to a negative one."""
    return (c.fn / c.positives) / (c.tn / c.negatives)


@CountMetric.define(
    label="Matthews correlation",
    formula="(TP·TN − FP·FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN))",
    bounds=(-1, 1),
    undefined="all rows have the same outcome, or the same prediction",
)
def mcc(c: Confusion) -> Amount:
    """The correlation of predictions and outcomes: 1 is perfect, and 0 is no better than chance."""
    return (c.tp * c.tn - c.fp * c.fn) / np.sqrt((c.tp + c.fp) * c.positives * c.negatives * (c.tn + c.fn))


@CountMetric.define(
    label="Cohen's kappa",
    formula="(accuracy − chance agreement) / (1 − chance agreement)",
    bounds=(-1, 1),
    undefined="every outcome and every prediction is the same class",
)
def kappa(c: Confusion) -> Amount:
    """How much predictions and outcomes agree beyond chance: 1 is perfect, and 0 is chance."""
    return 2 * (c.tp * c.tn - c.fp * c.fn) / ((c.tp + c.fp) * c.negatives + c.positives * (c.fn + c.tn))


def lacks_probabilities(evaluation: Binary) -> str | None:
    return None if evaluation.has_probabilities else "the predictions are not probabilities"


@CountMetric.define(
    label="Net benefit",
    formula="TP/n − FP/n × t / (1 − t), at cutoff t",
    bounds=(-np.inf, 1),
    has_interval=False,
    requires=lacks_probabilities,
    undefined="at a cutoff of 100%, a false positive has no finite cost",
)
def net_benefit(c: Confusion) -> Amount:
    """True positives for each row, less false positives at the cost that the cutoff implies."""
    cost = np.where(np.isnan(c.threshold), 0, c.threshold / (1 - c.threshold))
    return (c.tp - c.fp * cost) / c.total


@CountMetric.define(
    label="Total value",
    formula="Σ each row's payoff for its cell",
    unit=Unit.AMOUNT,
    bounds=(-np.inf, np.inf),
    has_interval=False,
    requires=lambda evaluation: None if evaluation.payoffs else "no payoffs are set",
)
def value(c: Confusion) -> Amount:
    """What the decisions on these rows earn or cost in all, by the payoffs that you set."""
    return sum(c.earned) if c.earned else np.nan * c.tp
