import itertools
import warnings

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logit, softmax
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from core.evaluation import ranking
from core.evaluation.binary import Binary
from core.evaluation.rule import Cutoff
from core.metrics.catalog import measure, metrics_for
from core.metrics.metric import Effort, Estimate
from core.roles.roles import ModelColumns, Scale, Task
from tests.helpers import cells, evaluate, model, synthetic, table, values

ROWS = st.lists(st.tuples(st.booleans(), st.integers(1, 9), st.sampled_from([0.5, 1, 3])), min_size=1, max_size=25)


def scikit_learn(y, scores, cutoff, w):
    flag, weighted = scores >= cutoff, {"sample_weight": w}
    shares = {"zero_division": np.nan, **weighted}
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "precision": sk.precision_score(y, flag, **shares),
            "recall": sk.recall_score(y, flag, **shares),
            "specificity": sk.recall_score(1 - y, ~flag, **shares),
            "npv": sk.precision_score(1 - y, ~flag, **shares),
            "accuracy": sk.accuracy_score(y, flag, **weighted),
            "f1": sk.f1_score(y, flag, **shares),
            "f2": sk.fbeta_score(y, flag, beta=2, **shares),
            "f05": sk.fbeta_score(y, flag, beta=0.5, **shares),
            "brier": np.average((scores - y) ** 2, weights=w),
            "log_loss": sk.log_loss(y, scores, labels=[0, 1], **weighted),
            "average_precision": sk.average_precision_score(y, scores, **weighted) if y.any() else np.nan,
        }
        if y.all() or not y.any():
            return expected | dict.fromkeys(("roc_auc", "gini", "ks", "mcc", "balanced_accuracy"), np.nan)
        false_rate, true_rate, _ = sk.roc_curve(y, scores, **weighted)
        return expected | {
            "roc_auc": sk.roc_auc_score(y, scores, **weighted),
            "gini": 2 * sk.roc_auc_score(y, scores, **weighted) - 1,
            "ks": np.abs(true_rate - false_rate).max(),
            "mcc": sk.matthews_corrcoef(y, flag, **weighted) if 0 < flag.sum() < len(y) else np.nan,
            "kappa": sk.cohen_kappa_score(y, flag, **weighted),
            "balanced_accuracy": sk.balanced_accuracy_score(y, flag, **weighted),
        }


def ours(y, scores, cutoff, weights=None, prevalence=None):
    evaluation = Binary(
        columns=ModelColumns("m", score="m", scale=Scale.PROBABILITY),
        truth=y.astype(np.int8),
        scores=scores,
        weights=weights,
        counted=weights is None,
        prevalence=prevalence,
        positive="1",
        negative="0",
    )
    found = measure(evaluation, Cutoff(cutoff), metrics_for(Task.BINARY), Effort.NONE)
    return {metric.key: result.value if isinstance(result, Estimate) else np.nan for metric, result in found.items()}


def assert_close(found, expected):
    assert {key: found[key] for key in expected} == pytest.approx(expected, nan_ok=True, rel=1e-9, abs=1e-12)


@given(ROWS, st.integers(0, 10), st.booleans())
def test_two_classes_agree_with_scikit_learn_on_ties_and_single_classes(rows, tenths, weighted):
    y, scores, weights = np.array(rows, float).T
    weights = weights if weighted else None
    assert_close(
        ours(y, scores / 10, tenths / 10, weights), scikit_learn(y.astype(int), scores / 10, tenths / 10, weights)
    )


@pytest.mark.parametrize("decimals", [2, 12])
def test_a_stated_prevalence_reweights_the_classes_in_every_stretch(monkeypatch, decimals):
    monkeypatch.setattr(ranking, "SCORES_AT_ONCE", 37)
    y, scores, _ = synthetic(900, decimals=decimals)
    weights = np.where(y, 0.02 / y.mean(), 0.98 / (1 - y.mean()))
    assert_close(ours(y, scores, 0.4, prevalence=0.02), scikit_learn(y, scores, 0.4, weights))


def _kinds(size=120):
    y, first, second = synthetic(size)
    random = np.random.default_rng(3)
    labels = np.array(list("abc"))[random.integers(0, 3, size)]
    chances = softmax(random.normal(1.5 * (labels[:, None] == list("abc"))), axis=1).round(6)
    return {
        "two classes": ({"actual": y, "score_old": first, "score_new": second}, ["--maximize", "f1"]),
        "several": ({"actual": labels, **{f"p_{name}": chances[:, place] for place, name in enumerate("abc")}}, []),
        "amounts": ({"actual": 10 * second + 1, "predicted": 10 * first}, []),
    }


def flat(value, path=()):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, part in items for key, leaf in flat(part, (*path, name)).items()}
    return {path: value} if isinstance(value, int | float) else {(*path, value): 0}


def figures(*words):
    found = evaluate(*words, intervals=True)
    return flat({key: found.get(key) for key in ("models", "comparisons")})


@pytest.mark.parametrize("kind", _kinds())
def test_row_order_changes_nothing_and_counts_equal_the_expanded_file(write, kind):
    columns, flags = _kinds()[kind]
    random = np.random.default_rng(0)
    counts = random.integers(0, 4, 120)
    expanded = random.permutation(np.repeat(np.arange(120), counts))
    counted = figures(write(table(**columns, n=counts)), "--count", "n", *flags)
    plain = figures(write(table(**{name: cells[expanded] for name, cells in columns.items()})), *flags)
    assert counted == pytest.approx(plain, rel=1e-7, abs=1e-10)


@pytest.mark.parametrize("kind", _kinds())
def test_scaling_the_weights_changes_no_rate_and_no_interval(write, kind):
    columns, flags = _kinds()[kind]
    weights = np.random.default_rng(0).uniform(0.2, 3, 120)
    small, large = (figures(write(table(**columns, w=weights * scale)), "--weight", "w", *flags) for scale in (1, 1000))
    rates = [key for key in small if "confusion" not in key and not any(str(part).startswith("ss_") for part in key)]
    assert [large[key] for key in rates] == pytest.approx([small[key] for key in rates], rel=1e-6, abs=1e-9)


def test_intervals_against_independent_computations(write):
    y, scores, _ = synthetic()
    found = model(write(table(actual=y, score=scores)), intervals=True)
    (tp, fp, _, _), metrics = cells(found), found["metrics"]
    wilson = proportion_confint(tp, tp + fp, method="wilson")
    assert (metrics["precision"]["low"], metrics["precision"]["high"]) == pytest.approx(wilson)

    wins = (np.sign(scores[y == 1][:, None] - scores[y == 0]) + 1) / 2
    delong = np.sqrt(wins.mean(1).var(ddof=1) / wins.shape[0] + wins.mean(0).var(ddof=1) / wins.shape[1])
    assert metrics["roc_auc"]["standard_error"] == pytest.approx(delong)

    draws = np.random.default_rng(1).integers(0, len(y), (400, len(y)))
    spread = np.std([sk.average_precision_score(y[rows], scores[rows]) for rows in draws])
    assert metrics["average_precision"]["standard_error"] == pytest.approx(spread, rel=0.12)


@pytest.mark.parametrize("stretch", [0.2, 1, 6])
def test_calibration_agrees_with_statsmodels(write, stretch):
    y, _, scores = synthetic()
    logits = stretch * logit(scores) - 2
    found = evaluate(write(table(actual=[*y, 1], score=[*1 / (1 + np.exp(-logits)), 1])))
    slope = sm.Logit(y, sm.add_constant(logits)).fit(disp=False).params[1]
    intercept = sm.GLM(y, np.ones(len(y)), sm.families.Binomial(), offset=logits).fit().params[0]
    found_values = values(found["models"][0])
    assert [found_values["calibration_slope"], found_values["calibration_intercept"]] == pytest.approx(
        [slope, intercept], rel=1e-5
    )
    assert "leave out 1 row" in found["notes"][0]


def test_undefined_figures_and_missing_intervals_say_why(write):
    metrics = model(write("actual,score\n1,0\n1,0.9\n0,0.2\n0,0.95\n"), "--cutoff", "1", intervals=True)["metrics"]
    assert metrics["precision"] == {"value": None, "reason": "no row is predicted positive"}
    clipped = sk.log_loss([1, 1, 0, 0], [0, 0.9, 0.2, 0.95])
    assert f"{clipped:.6g}" in metrics["log_loss"]["reason"]
    assert metrics["roc_auc"]["low"] is None
    assert "10 rows" in metrics["roc_auc"]["reason"]


def test_several_classes_agree_with_scikit_learn(write):
    columns, _ = _kinds()["several"]
    y, chances = columns["actual"], np.array([columns[f"p_{name}"] for name in "abc"]).T
    predicted, w = np.array(list("abc"))[chances.argmax(1)], np.random.default_rng(0).uniform(0.5, 2, len(y))
    path = write(table(**dict(reversed(columns.items())), w=w))
    found = model(path, "--weight", "w")
    expected = {
        "accuracy": sk.accuracy_score(y, predicted, sample_weight=w),
        "balanced_accuracy": sk.balanced_accuracy_score(y, predicted, sample_weight=w),
        "kappa": sk.cohen_kappa_score(y, predicted, sample_weight=w),
        "mcc": sk.matthews_corrcoef(y, predicted, sample_weight=w),
        "log_loss": np.average(-np.log(chances[y[:, None] == list("abc")]), weights=w),
        "roc_auc_macro": np.mean(
            [sk.roc_auc_score(y == name, columns[f"p_{name}"], sample_weight=w) for name in "abc"]
        ),
    }
    for name, average in itertools.product(("precision", "recall", "f1"), ("macro", "weighted")):
        expected[f"{name}_{average}"] = getattr(sk, f"{name}_score")(y, predicted, average=average, sample_weight=w)
    assert_close(values(found), expected)
    np.testing.assert_allclose(found["confusion"]["matrix"], sk.confusion_matrix(y, predicted, sample_weight=w))

    pair = evaluate(path, "--positive", "b", "--negative", "c")
    assert pair["rows"]["left_out"] == {"another class": int(np.sum(y == "a"))}
    assert values(pair["models"][0])["roc_auc"] == pytest.approx(
        sk.roc_auc_score(y[y != "a"] == "b", columns["p_b"][y != "a"])
    )


@pytest.mark.parametrize("offset", [0, 1e9])
def test_regression_agrees_with_scikit_learn_even_near_a_billion(write, offset):
    columns, _ = _kinds()["amounts"]
    actual, predicted = (columns[name] + offset for name in ("actual", "predicted"))
    found = values(model(write(table(actual=actual, predicted=predicted)), "--predictors", "3"))
    y, p = actual - offset, predicted - offset
    expected = {
        "r2": sk.r2_score(y, p),
        "adjusted_r2": 1 - (1 - sk.r2_score(y, p)) * 119 / 116,
        "mae": sk.mean_absolute_error(y, p),
        "rmse": sk.root_mean_squared_error(y, p),
        "mape": sk.mean_absolute_percentage_error(actual, predicted),
        "bias": np.mean(p - y),
        "correlation_squared": stats.pearsonr(y, p).statistic ** 2,
        "ss_explained": np.sum((p - y.mean()) ** 2),
        "ss_cross": 2 * np.sum((y - p) * (p - y.mean())),
    }
    assert_close(found, expected)


@pytest.mark.parametrize("size", [2_000, 25_000])
def test_a_regression_interval_matches_the_t_interval_for_a_plain_mean(write, size):
    random = np.random.default_rng(0)
    actual, misses = random.normal(size=size), random.normal(0.1, 1, size)
    bias = model(write(table(actual=actual, predicted=actual + misses)), "--metrics", "bias", intervals=True)[
        "metrics"
    ]["bias"]
    expected = stats.ttest_1samp(misses, 0).confidence_interval()
    assert (bias["low"], bias["high"]) == pytest.approx(expected, abs=0.2 * stats.sem(misses))
