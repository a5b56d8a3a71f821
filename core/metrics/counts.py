"""Metrics of the four counts at a cutoff."""

from collections.abc import Callable
from typing import Unpack

import numpy as np

from core.arrays import Amount
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.metrics.count_family import CountMetric as CountMetric
from core.metrics.count_family import FlagMetric
from core.metrics.metric import Better, Description, Unit
from core.metrics.payoff_family import PayoffMetric
from core.rounding import OF_A_FEW_STEPS, without_noise
from core.words import by_words

NO_POSITIVES = "no row is actually positive"
NO_NEGATIVES = "no row is actually negative"
ONE_CLASS = "only one class occurs in these rows"


def _proportion(
    **description: Unpack[Description],
) -> Callable[[Callable[[Confusion], tuple[Amount, Amount]]], CountMetric]:
    description["is_proportion"], description["unit"] = True, Unit.SHARE
    return CountMetric.define(**description)


@_proportion(label="{Precision}", formula="TP / (TP + FP)", undefined="no row with an outcome is predicted positive")
def precision(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows predicted positive, the share that really are. Also called {other name of precision}."""
    return c.tp, c.fp


@_proportion(label="{Recall}", formula="TP / (TP + FN)", undefined=NO_POSITIVES, within_class=True)
def recall(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows that really are positive, the share that the model catches. Also called {other name of recall}."""
    return c.tp, c.fn


@_proportion(label="Specificity", formula="TN / (TN + FP)", undefined=NO_NEGATIVES, within_class=True)
def specificity(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows that really are negative, the share that the model leaves alone."""
    return c.tn, c.fp


def leading_pair() -> tuple[CountMetric, CountMetric]:
    """The two figures that a cutoff trades against each other, as those who use these words think of it."""
    return by_words((precision, recall), (recall, specificity))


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


@_proportion(
    label="Negative predictive value",
    formula="TN / (TN + FN)",
    undefined="no row with an outcome is predicted negative",
)
def npv(c: Confusion) -> tuple[Amount, Amount]:
    """Of the rows predicted negative, the share that really are."""
    return c.tn, c.fn


@_proportion(label="Accuracy", formula="(TP + TN) / n")
def accuracy(c: Confusion) -> tuple[Amount, Amount]:
    """The share of all rows that are predicted correctly. It flatters a model when one class is rare."""
    return c.tp + c.tn, c.fp + c.fn


@FlagMetric.define(
    label="Share flagged",
    formula="rows flagged / rows with a prediction",
    better=Better.NEITHER,
    is_proportion=True,
    unit=Unit.SHARE,
)
def flagged_share(c: Confusion) -> tuple[Amount, Amount]:
    """The share of rows that are predicted positive, whether or not they have an outcome."""
    c = c.every_row
    return c.tp + c.fp, c.fn + c.tn


@CountMetric.define(
    label="Balanced accuracy",
    formula="({recall} + specificity) / 2",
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
    """{Precision} and {recall} in one figure, from 0 to 1. It is high only when both are."""
    return _f_score(c, 1)


@CountMetric.define(label="F2", formula="5·TP / (5·TP + FP + 4·FN)", undefined=_NO_F)
def f2(c: Confusion) -> Amount:
    """Like F1, but {recall} matters more than {precision}."""
    return _f_score(c, 2)


@CountMetric.define(label="F0.5", formula="5·TP / (5·TP + 4·FP + FN)", undefined=_NO_F)
def f05(c: Confusion) -> Amount:
    """Like F1, but {precision} matters more than {recall}."""
    return _f_score(c, 0.5)


@CountMetric.define(
    label="Positive likelihood ratio",
    formula="{recall} / (1 − specificity)",
    bounds=(0, np.inf),
    decimals=2,
    within_class=True,
    ratio_of=(recall.compute, false_positive_rate.compute),
    undefined="it needs positive rows and at least one false positive",
)
def positive_likelihood_ratio(c: Confusion) -> Amount:
    """How many times likelier a positive row is to be flagged than a negative one."""
    return (c.tp / c.positives) / (c.fp / c.negatives)


@CountMetric.define(
    label="Negative likelihood ratio",
    formula="(1 − {recall}) / specificity",
    bounds=(0, np.inf),
    decimals=2,
    better=Better.LOWER,
    within_class=True,
    ratio_of=(lambda c: (c.fn, c.tp), specificity.compute),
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


def _lacks_threshold(evaluation: Binary) -> str | None:
    has_none = "a top N has no cutoff to say what a false positive costs" if evaluation.queue else None
    return lacks_probabilities(evaluation) or has_none


@CountMetric.define(
    label="Net benefit",
    formula="TP/n − FP/n × t / (1 − t), at cutoff t",
    bounds=(-np.inf, 1),
    requires=_lacks_threshold,
    undefined="at a cutoff of 100%, a false positive has no finite cost",
)
def net_benefit(c: Confusion) -> Amount:
    """True positives for each row, less false positives at the cost that the cutoff implies."""
    cost = np.where(np.isnan(c.threshold), 0, c.threshold / (1 - c.threshold))
    return (c.tp - c.fp * cost) / c.total


@PayoffMetric.define(
    label="Total value",
    formula="Σ each row's payoff for its cell",
    unit=Unit.AMOUNT,
    bounds=(-np.inf, np.inf),
    requires=lambda evaluation: None if evaluation.payoffs else "no payoffs are set",
)
def value(c: Confusion) -> Amount:
    """What the decisions on these rows earn or cost in all, by the payoffs that you set."""
    if not c.earned:
        return np.nan * c.tp
    return without_noise(sum(c.earned), OF_A_FEW_STEPS * sum(map(np.abs, c.earned)))
