"""Each population's true figures: scikit-learn's on a million rows of it, or exact ones where those would wander."""

from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression

from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from simulation.populations import PAYOFFS, Design, Population

ROWS = 1_000_000


def agreement(actual: Any, predicted: Any, weights: Any) -> dict[str, float]:
    scorers = {
        "accuracy": sk.accuracy_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
    }
    return {key: scorer(actual, predicted, sample_weight=weights) for key, scorer in scorers.items()}


def two_class_truth(one: Binary, cutoff: float, weights: Any) -> dict[str, float]:
    y, flag = one.truth, one.scores >= cutoff
    if one.prevalence:
        share = np.average(y, weights=weights)
        weights = weights * np.where(y, one.prevalence / share, (1 - one.prevalence) / (1 - share))
    (tn, fp), (fn, tp) = sk.confusion_matrix(y, flag, sample_weight=weights, normalize="all")
    truth = agreement(y, flag, weights)
    truth |= {
        key: sk.fbeta_score(y, flag, beta=beta, sample_weight=weights)
        for key, beta in (("f1", 1), ("f2", 2), ("f05", 0.5))
    }
    ratios = sk.class_likelihood_ratios(y, flag, sample_weight=weights)
    area = sk.roc_auc_score(y, one.scores, sample_weight=weights)
    false_rate, true_rate, _ = sk.roc_curve(y, one.scores, sample_weight=weights)
    logits = logit(one.scores)
    line = LogisticRegression(C=np.inf, tol=1e-9).fit(logits[:, None], y, weights)
    return truth | {
        "precision": tp / (tp + fp),
        "recall": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "false_positive_rate": fp / (tn + fp),
        "npv": tn / (tn + fn),
        "flagged_share": tp + fp,
        "positive_likelihood_ratio": ratios[0],
        "negative_likelihood_ratio": ratios[1],
        "roc_auc": area,
        "gini": 2 * area - 1,
        "average_precision": sk.average_precision_score(y, one.scores, sample_weight=weights),
        "ks": np.abs(true_rate - false_rate).max(),
        "brier": sk.brier_score_loss(y, one.scores, sample_weight=weights),
        "log_loss": sk.log_loss(y, one.scores, sample_weight=weights),
        "net_benefit": tp - fp * cutoff / (1 - cutoff),
        "value": np.dot((tp, fp, fn, tn), PAYOFFS),  # For one unit of weight.
        "calibration_slope": line.coef_[0, 0],
        "calibration_intercept": brentq(lambda shift: weights @ (y - expit(logits + shift)), -20, 20),
    }


def three_class_truth(one: Multiclass, weights: Any) -> dict[str, float]:
    truth = agreement(one.truth, one.predicted, weights)
    for average in ("macro", "weighted"):
        found = sk.precision_recall_fscore_support(one.truth, one.predicted, average=average, sample_weight=weights)
        truth |= {f"{name}_{average}": value for name, value in zip(("precision", "recall", "f1"), found, strict=False)}
    chances = np.array(one.scores).T
    truth["roc_auc_macro"] = sk.roc_auc_score(one.truth, chances, multi_class="ovr", sample_weight=weights)
    return truth | {"log_loss": sk.log_loss(one.truth, chances, sample_weight=weights)}


def regression_truth(one: Regression, weights: Any) -> dict[str, float]:
    """The actual values have a variance of 100, and the errors a mean of 1 and a variance of 25."""
    scorers = {"mae": sk.mean_absolute_error, "mape": sk.mean_absolute_percentage_error}
    truth = {key: scorer(one.actual, one.predicted, sample_weight=weights) for key, scorer in scorers.items()}
    return truth | {"bias": -1, "mse": 26, "rmse": 26**0.5, "r2": 0.74, "correlation_squared": 100 / 125}


@cache
def truth_of(population: Population) -> dict[str, float]:
    (whole,) = population.sample(Design(ROWS), np.random.default_rng(0))
    weights = whole.weights_of(whole.judged)
    if isinstance(whole, Binary):
        return two_class_truth(whole, population.cutoff, weights)
    if isinstance(whole, Multiclass):
        return three_class_truth(whole, weights)
    assert isinstance(whole, Regression)
    return regression_truth(whole, weights)
