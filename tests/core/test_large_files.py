"""A large file is worked through in stretches, and some fits start from bins. Neither may show in a figure."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import rankdata
from sklearn.isotonic import IsotonicRegression

from core.evaluation.base import UNKNOWN
from core.evaluation.binary import Binary
from core.metrics.calibration import calibration_intercept, calibration_slope, miscalibration
from core.metrics.metric import Effort
from core.metrics.probability import brier, log_loss
from core.metrics.ranks import roc_auc
from core.metrics.rates import predicted_rate
from core.metrics.reliability import reliability
from core.roles.roles import ModelColumns, Scale

SIZE = 150_000
SIGNAL = np.sort(np.random.default_rng(0).normal(0, 1.5, SIZE))
ACTUAL = (np.random.default_rng(1).logistic(size=SIZE) < SIGNAL).astype(np.int8)
SCORES = {
    "sound": expit(SIGNAL),
    "tied": expit(SIGNAL).round(2).clip(0.01, 0.99),
    "timid": 0.3 + SIGNAL / 300,
    "far too low": expit(SIGNAL) ** 9,
}
each_kind = pytest.mark.parametrize("kind", SCORES)


def binary(scores, truth=ACTUAL, lower_is_positive=False, **more):
    columns = ModelColumns("p", score="p", scale=Scale.PROBABILITY, lower_is_positive=lower_is_positive)
    return Binary(columns=columns, truth=truth, scores=scores, positive="1", negative="0", **more)


@pytest.mark.parametrize(("kind", "is_turned"), [*((kind, False) for kind in SCORES), ("sound", True)])
def test_the_calibration_slope_is_statsmodels(kind, is_turned):
    scores = SCORES[kind]
    design = sm.add_constant(logit(scores))
    fit = sm.Logit(ACTUAL, design).fit(disp=False, tol=1e-12)
    chances, inverse = fit.predict(), fit.cov_params()
    leverage = chances * (1 - chances) * np.sum(design @ inverse * design, axis=1)
    pulls = design @ inverse[1] * (ACTUAL - chances) / (1 - leverage)
    evaluation = binary(1 - scores if is_turned else scores, lower_is_positive=is_turned)
    found = calibration_slope.overall(evaluation, Effort.FULL)
    assert found.value == pytest.approx(fit.params[1], rel=1e-11)
    assert found.standard_error == pytest.approx(np.linalg.norm(pulls), rel=1e-6)


@each_kind
def test_the_calibration_intercept_makes_the_probabilities_add_up_to_the_positives(kind):
    intercept = calibration_intercept.overall(binary(SCORES[kind])).value
    assert expit(intercept + logit(SCORES[kind])).sum() == pytest.approx(ACTUAL.sum(), rel=1e-12)


@each_kind
def test_the_reliability_curve_is_scikit_learns(kind):
    scores = SCORES[kind]
    evaluation, fitted = binary(scores), IsotonicRegression().fit_transform(rankdata(scores), ACTUAL)
    curve = reliability(evaluation)
    np.testing.assert_allclose(np.repeat(curve.observed, curve.rows.astype(int)), fitted, atol=1e-12)
    ends = np.cumsum(curve.rows).astype(int)
    np.testing.assert_array_equal([curve.low, curve.high], [scores[ends - curve.rows.astype(int)], scores[ends - 1]])
    expected = np.mean((scores - ACTUAL) ** 2) - np.mean((fitted - ACTUAL) ** 2)
    assert miscalibration.overall(evaluation).value == pytest.approx(expected, abs=1e-12)


@each_kind
def test_the_areas_error_is_delongs(kind):
    scores, ranks = SCORES[kind], rankdata(SCORES[kind])
    placements = [(ranks[rows] - rankdata(scores[rows])) / np.sum(~rows) for rows in (ACTUAL == 1, ACTUAL == 0)]
    expected = np.sqrt(sum(np.var(one, ddof=1) / len(one) for one in placements))
    assert roc_auc.overall(binary(scores), Effort.FULL).standard_error == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("metric", [brier, log_loss, predicted_rate], ids=lambda metric: metric.key)
def test_a_mean_of_plain_rows_is_that_of_rows_counted_once_each(metric):
    truth = np.where(np.arange(SIZE) < 70_000, np.int8(UNKNOWN), ACTUAL)
    plain, counted = (
        metric.overall(binary(SCORES["far too low"], truth, weights=weights), Effort.FULL)
        for weights in (None, np.ones(SIZE))
    )
    assert (plain.value, *plain.interval) == pytest.approx((counted.value, *counted.interval), rel=1e-10)


def test_impossible_outcomes_are_counted_over_all_the_stretches():
    scores = SCORES["sound"].copy()
    scores[np.flatnonzero(ACTUAL)[[0, -1]]] = 0
    assert log_loss.overall(binary(scores)).reason.startswith("2 rows gave a probability of 0")
