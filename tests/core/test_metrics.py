import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from tests.helpers import cells, evaluate, model, synthetic, table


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


def test_undefined_figures_and_missing_intervals_say_why(write):
    metrics = model(write("actual,score\n1,0\n1,0.9\n0,0.2\n0,0.95\n"), "--cutoff", "1", intervals=True)["metrics"]
    assert metrics["precision"] == {"value": None, "reason": "no row with an outcome is predicted positive"}
    clipped = sk.log_loss([1, 1, 0, 0], [0, 0.9, 0.2, 0.95])
    assert f"{clipped:.6g}" in metrics["log_loss"]["reason"]
    assert metrics["roc_auc"]["low"] is None
    assert "10 rows" in metrics["roc_auc"]["reason"]


@pytest.mark.parametrize("size", [2_000, 25_000])
def test_a_regression_interval_matches_the_t_interval_for_a_plain_mean(write, size):
    random = np.random.default_rng(0)
    actual, misses = random.normal(size=size), random.normal(0.1, 1, size)
    bias = model(write(table(actual=actual, predicted=actual + misses)), "--metrics", "bias", intervals=True)[
        "metrics"
    ]["bias"]
    expected = stats.ttest_1samp(misses, 0).confidence_interval()
    assert (bias["low"], bias["high"]) == pytest.approx(expected, abs=0.2 * stats.sem(misses))
