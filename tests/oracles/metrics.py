"""An oracle for each metric, by task and key. It takes `Rows`, and gives NaN where the metric is undefined."""

import warnings
from functools import cache

import numpy as np
import statsmodels.api as sm
from scipy.special import logit
from sklearn import metrics as sk
from sklearn.isotonic import IsotonicRegression
from statsmodels.stats.weightstats import DescrStatsW

UNDEFINED = np.nan


@cache
def expected(task, key, rows):
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        value = float(METRICS[task][key](rows))
    return value if np.isfinite(value) else UNDEFINED


def _given(condition, oracle):
    return lambda r: oracle(r) if condition(r) else UNDEFINED


def _of_flags(score, **options):
    return lambda r: score(r.y, r.flags, **options, **r.weighted)


def _share(score, **options):
    return _of_flags(score, zero_division=UNDEFINED, **options)


def _of_ranks(oracle):
    return _given(lambda r: r.scale != "labels" and r.both_classes, oracle)


def _of_probabilities(oracle):
    return _given(lambda r: r.scale == "probability", oracle)


def _likelihood_ratio(place):
    return _given(lambda r: r.both_classes, lambda r: _of_flags(sk.class_likelihood_ratios)(r)[place])


def _net_benefit(r):
    threshold = r.probability(r.cutoff)
    return r.mean(r.flags & r.y) - r.mean(r.flags & ~r.y) * threshold / (1 - threshold)


def _calibration(r, with_slope):
    ours, theirs, logits = r.p[r.y], r.p[~r.y], logit(r.p)
    if not r.both_classes or (with_slope and (ours.min() >= theirs.max() or theirs.min() >= ours.max())):
        return UNDEFINED
    design, offset = (sm.add_constant(logits), None) if with_slope else (np.ones(len(logits)), logits)
    model = sm.GLM(1.0 * r.y, design, sm.families.Binomial(), offset=offset, var_weights=r.w)
    return model.fit(method="newton", max_start_irls=0, start_params=np.zeros(1 + with_slope)).params[-1]


def isotonic(r):
    """Each row's value on the reliability curve."""
    places = np.unique(r.ranks, return_inverse=True)[1]
    return IsotonicRegression().fit_transform(places, 1.0 * r.y, **r.weighted)


def _brier(r, chances):
    return r.mean((chances - r.y) ** 2)


TWO_CLASSES = {
    "precision": _share(sk.precision_score),
    "recall": _share(sk.recall_score),
    "specificity": _share(sk.recall_score, pos_label=False),
    "false_positive_rate": lambda r: r.mean(r.flags & ~r.y) / r.mean(~r.y),
    "npv": _share(sk.precision_score, pos_label=False),
    "accuracy": _of_flags(sk.accuracy_score),
    "flagged_share": lambda r: r.mean(r.flags),
    "actual_rate": lambda r: r.mean(r.y),
    "predicted_rate": _of_probabilities(lambda r: r.mean(r.p)),
    "balanced_accuracy": _given(lambda r: r.both_classes, _of_flags(sk.balanced_accuracy_score)),
    "f1": _share(sk.f1_score),
    "f2": _share(sk.fbeta_score, beta=2),
    "f05": _share(sk.fbeta_score, beta=0.5),
    "positive_likelihood_ratio": _likelihood_ratio(0),
    "negative_likelihood_ratio": _likelihood_ratio(1),
    "mcc": _given(lambda r: r.both_classes and np.ptp(1 * r.flags), _of_flags(sk.matthews_corrcoef)),
    "kappa": _of_flags(sk.cohen_kappa_score),
    "net_benefit": _of_probabilities(_net_benefit),
    "value": _given(lambda r: r.payoffs is not None, lambda r: r.earned(r.flags).sum()),
    "average_precision": _given(
        lambda r: r.scale != "labels" and r.y.any(), lambda r: sk.average_precision_score(r.y, r.ranks, **r.weighted)
    ),
    "roc_auc": _of_ranks(lambda r: sk.roc_auc_score(r.y, r.ranks, **r.weighted)),
    "gini": _of_ranks(lambda r: 2 * sk.auc(*r.roc[:2]) - 1),
    "ks": _of_ranks(lambda r: np.abs(r.roc[1] - r.roc[0]).max()),
    "brier": _of_probabilities(lambda r: r.mean((r.p - r.y) ** 2)),
    "log_loss": _of_probabilities(lambda r: sk.log_loss(r.y, r.p, labels=[False, True], **r.weighted)),
    "calibration_slope": _of_probabilities(lambda r: _calibration(r, with_slope=True)),
    "calibration_intercept": _of_probabilities(lambda r: _calibration(r, with_slope=False)),
    "miscalibration": _of_probabilities(lambda r: _brier(r, r.p) - _brier(r, isotonic(r))),
    "discrimination": _of_probabilities(lambda r: _brier(r, r.mean(r.y)) - _brier(r, isotonic(r))),
    "uncertainty": _of_probabilities(lambda r: _brier(r, r.mean(r.y))),
}


def _codes(r, labels):
    """scikit-learn is many times faster with numbers than with text."""
    return np.searchsorted(r.classes, labels)


def _of_labels(score, **options):
    return lambda r: score(_codes(r, r.y), _codes(r, r.predicted), **options, **r.weighted)


def _of_chances(score, **options):
    return _given(lambda r: r.chances is not None, lambda r: score(_codes(r, r.y), r.chances, **options, **r.weighted))


SEVERAL_CLASSES = {
    "accuracy": _of_labels(sk.accuracy_score),
    "balanced_accuracy": _of_labels(sk.balanced_accuracy_score),
    **{
        f"{name}_{average}": _of_labels(getattr(sk, f"{name}_score"), average=average, zero_division=0)
        for name in ("precision", "recall", "f1")
        for average in ("macro", "weighted")
    },
    "kappa": _of_labels(sk.cohen_kappa_score),
    "mcc": _of_labels(sk.matthews_corrcoef),
    "mae": _given(
        lambda r: r.classes[0].isdigit(),
        lambda r: sk.mean_absolute_error(r.y.astype(int), r.predicted.astype(int), **r.weighted),
    ),
    "log_loss": _of_chances(sk.log_loss),
    "roc_auc_macro": _of_chances(sk.roc_auc_score, multi_class="ovr"),
}


def _of_amounts(score):
    return lambda r: score(r.y, r.predicted, **r.weighted)


def _centred(r):
    """Actual and predicted values less the actual mean, in two steps to keep the digits of large values."""
    y, predicted = r.y - r.y[0], r.predicted - r.y[0]
    return y - r.mean(y), predicted - r.mean(y)


def _adjusted_r2(r):
    return 1 - (1 - sk.r2_score(r.y, r.predicted, **r.weighted)) * (r.size - 1) / (r.size - r.predictors - 1)


AMOUNTS = {
    "r2": _of_amounts(sk.r2_score),
    "adjusted_r2": _given(lambda r: r.predictors, _adjusted_r2),
    "mae": _of_amounts(sk.mean_absolute_error),
    "mse": _of_amounts(sk.mean_squared_error),
    "rmse": _of_amounts(sk.root_mean_squared_error),
    "bias": lambda r: r.mean(r.predicted - r.y),
    "mape": _of_amounts(sk.mean_absolute_percentage_error),
    "wape": lambda r: r.w @ np.abs(r.residuals) / (r.w @ np.abs(r.y)),
    "percent_bias": lambda r: r.w @ (r.predicted - r.y) / (r.w @ np.abs(r.y)),
    "median_absolute_error": _of_amounts(sk.median_absolute_error),
    "within_tolerance": _given(lambda r: r.tolerance, lambda r: r.mean(np.isclose(r.predicted, r.y, r.tolerance, 0))),
    "interval_coverage": _given(lambda r: r.ends is not None, lambda r: r.mean(r.covered)),
    "interval_width": _given(lambda r: r.ends is not None, lambda r: r.mean(np.ptp(r.ends, axis=1))),
    "correlation_squared": lambda r: DescrStatsW(np.column_stack(_centred(r)), r.w).corrcoef[0, 1] ** 2,
    "ss_total": lambda r: r.w @ _centred(r)[0] ** 2,
    "ss_explained": lambda r: r.w @ _centred(r)[1] ** 2,
    "ss_residual": lambda r: r.w @ r.residuals**2,
    "ss_cross": lambda r: 2 * r.w @ (r.residuals * _centred(r)[1]),
}

METRICS = {"binary": TWO_CLASSES, "multiclass": SEVERAL_CLASSES, "regression": AMOUNTS}
