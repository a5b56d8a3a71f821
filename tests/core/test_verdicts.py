"""A verdict is given only when the rows have earned it."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from statsmodels.stats.proportion import confint_proportions_2indep

from tests.helpers import command, evaluate, model, synthetic, table, values

FLOOR = ("--maximize", "specificity", "--require", "recall>=0.9")


def rivals(seed, size=1_500, separations=(1.5, 1.5), share=0.1):
    random = np.random.default_rng(seed)
    y = (random.random(size) < share).astype(int)
    scores = {
        f"score_{name}": expit(random.normal(apart * y) - 1) for name, apart in zip("abcd", separations, strict=False)
    }
    return {"actual": y, **scores}


def difference(path, key, *flags):
    return evaluate(path, "--metrics", key, *flags, intervals=True)["comparisons"][0]["differences"][key]


@pytest.mark.parametrize("flags", [FLOOR, ("--cutoff", "0.3", "--match", "recall")])
def test_cutoffs_that_the_rows_chose_are_chosen_again(write, flags):
    columns = rivals(0)
    path, y = write(table(**columns)), columns["actual"]

    def gain(rows):
        truth, first, second = (column[rows] for column in columns.values())
        recall = 0.9 if flags is FLOOR else np.mean(first[truth == 1] >= 0.3)
        cutoffs = [np.quantile(one[truth == 1], 1 - recall, method="lower") for one in (first, second)]
        cutoffs[0] = cutoffs[0] if flags is FLOOR else 0.3
        return np.mean(second[truth == 0] < cutoffs[1]) - np.mean(first[truth == 0] < cutoffs[0])

    low, high = np.quantile(
        [gain(rows) for rows in np.random.default_rng(0).integers(0, len(y), (600, len(y)))], (0.025, 0.975)
    )
    found = difference(path, "specificity", *flags)
    assert found["high"] - found["low"] == pytest.approx(high - low, rel=0.2)
    typed = [word for one in evaluate(path, *flags)["models"] for word in ("--cutoff", one["cutoff"])]
    still = difference(path, "specificity", *typed)
    assert still["high"] - still["low"] < 0.6 * (high - low)


def test_a_better_model_is_still_found_under_a_goal_and_its_p_value_is_a_bound(write):
    path = write(table(**rivals(0, separations=(0.8, 2.5))))
    found = difference(path, "specificity", *FLOOR)
    assert (found["verdict"], found["p_value_is_bound"]) == ("better", True)
    assert "< 0.002" in command("evaluate", path, "--metrics", "specificity", *FLOOR)[1]


def test_one_model_on_two_scales_is_flagged_before_any_verdict(write):
    y, scores, _ = synthetic(2_000)
    path = write(table(actual=y, score_a=scores, score_b=scores**3))
    both = ("--prediction", "score_a", "--prediction", "score_b")
    text = " ".join(command("evaluate", path, *both)[1].split())
    assert text.index("compare the cutoffs more than the models") < text.index("Worse")
    matched = evaluate(path, *both, "--match", "flagged", intervals=True)
    assert not any("Match" in note for note in matched["notes"])
    assert {matched["comparisons"][0]["differences"][key]["verdict"] for key in ("precision", "recall")} == {"the same"}


@pytest.mark.parametrize("flags", [FLOOR, ("--match", "recall")])
def test_a_better_model_may_flag_fewer_rows_at_the_same_recall(write, flags):
    found = evaluate(write(table(**rivals(0, separations=(0.8, 2.5)))), *flags)
    assert found["models"][0]["flagged"] > 2 * found["models"][1]["flagged"]
    assert not any("Match" in note for note in found["notes"])


def test_the_best_of_several_models_leads(write):
    path = write(table(**rivals(3, separations=(0.5, 2, 2, 0.9))))
    found = evaluate(path, intervals=True)
    areas = {one["name"]: values(one)["roc_auc"] for one in found["models"]}
    best, second = sorted(areas, key=areas.get)[:1:-1]
    expected = {"model": best, "too_close_to_call": [second], "worse": ["score_d", "score_a"], "not_tested": []}
    assert found["best"] == {"metric": "roc_auc", "the_same": [], **expected}
    assert command("evaluate", path, "--metrics", "roc_auc")[1].split("\n\n")[1].startswith("Which model is best")


def test_a_few_huge_misses_do_not_decide_a_comparison(write):
    random = np.random.default_rng(0)
    actual, first, second = random.normal(0, [[50], [1], [0.9]], (3, 100))
    second[:3] += (30, 33, 36)
    path = write(table(actual=actual, pred_a=actual + first, pred_b=actual + second))
    flips = stats.permutation_test(
        (second**2 - first**2,), np.mean, permutation_type="samples", n_resamples=4_000, rng=0
    )
    assert difference(path, "rmse")["p_value"] == pytest.approx(flips.pvalue, abs=0.05)
    assert difference(path, "rmse")["verdict"] == "too close to call"


def test_misses_too_large_to_square_are_not_tested(write):
    y, first, second = synthetic()
    path = write(table(actual=first + y, pred_a=first, pred_b=second * 1e200))
    assert difference(path, "mae", "--prediction", "pred_a", "--prediction", "pred_b")["verdict"] == "not tested"


@pytest.mark.parametrize(("tp", "fn", "fp", "tn"), [(80, 20, 2, 98), (38, 4, 12, 28), (300, 120, 45, 900)])
def test_likelihood_ratios_get_about_koopman_s_interval(write, tp, fn, fp, tn):
    path = write(table(actual=[1, 1, 0, 0], predicted=[1, 0, 1, 0], n=[tp, fn, fp, tn]))
    found = model(path, "--count", "n", intervals=True)["metrics"]
    for key, top, bottom in (("negative", fn, tn), ("positive", tp, fp)):
        ends = confint_proportions_2indep(top, tp + fn, bottom, fp + tn, "score", "ratio", correction=False)
        assert [found[f"{key}_likelihood_ratio"][end] for end in ("low", "high")] == pytest.approx(ends, rel=0.03)


def test_every_two_class_figure_has_an_interval_of_the_bootstrap_s_width(write):
    y, scores, _ = synthetic(1_500)
    found = model(write(table(actual=y, score=scores)), "--value", "tp=4", "--value", "fp=-1", intervals=True)[
        "metrics"
    ]
    figures = {
        "brier": lambda y, p: np.mean((y - p) ** 2),
        "log_loss": lambda y, p: -np.mean(np.log(np.where(y, p, 1 - p))),
        "ks": lambda y, p: stats.ks_2samp(p[y == 1], p[y == 0], method="asymp").statistic,
        "value": lambda y, p: np.sum((p >= 0.5) * np.where(y, 4, -1)),
        "net_benefit": lambda y, p: np.mean((p >= 0.5) * (2 * y - 1)),
    }
    draws = np.random.default_rng(0).integers(0, len(y), (300, len(y)))
    for key, figure in figures.items():
        spread = np.std([figure(y[rows], scores[rows]) for rows in draws])
        assert 0.9 < (found[key]["high"] - found[key]["low"]) / (2 * 1.96 * spread) < 1.35, key


def test_a_near_perfect_area_allows_for_odd_rows_that_did_not_turn_up(write):
    scores = [*np.linspace(0.6, 0.99, 30), *np.linspace(0.01, 0.61, 70)]
    area = model(write(table(actual=[1] * 30 + [0] * 70, score=scores)), intervals=True)["metrics"]["roc_auc"]
    # If 8% of positives scored like negatives, one such sample in twelve would have none of them.
    assert area["value"] > 0.999
    assert area["low"] < 1 - 0.08 / 2


@pytest.mark.parametrize("seed", range(4))
def test_new_data_is_never_expected_to_do_better_than_the_rows_that_chose(write, seed):
    found = model(write(table(**rivals(seed, 300, (1.5,), 0.3))), *FLOOR, intervals=True)
    for key, expected in found["choice"]["expected"].items():
        assert expected["low"] < expected["value"] <= values(found)[key]
    assert "floor on recall may fail" in found["choice"]["caution"]


def test_a_floor_with_room_to_spare_or_with_confidence_needs_no_caution(write):
    path = write(table(**rivals(0, 1_000, (1.5,), 0.3)))
    for goal in ((*FLOOR, "--confidence", "0.95"), ("--maximize", "f1", "--require", "recall>=0.2")):
        assert "caution" not in model(path, *goal, intervals=True)["choice"]


def test_held_out_rows_lead_and_totals_are_scaled_to_them(write):
    columns = rivals(0, 4_000, (1.5,), 0.3)
    path = write(table(**columns, part=np.where(np.arange(4_000) < 1_000, "a", "b")))
    flags = ("--tune-on", "part=a", "--value", "tp=10", "--value", "fp=-3", "--maximize", "value")
    found = model(path, *flags, intervals=True)
    assert found["choice"]["expected"]["value"]["value"] == pytest.approx(values(found)["value"], rel=0.2)
    assert command("evaluate", path, *flags)[1].splitlines()[3].strip().startswith("On the 3,000 rows held out")


@pytest.mark.parametrize(("power", "extent"), [(1, None), (60, "nothing"), (0.01, "everything")])
def test_a_useless_first_cutoff_is_pointed_out(write, power, extent):
    y, scores, _ = synthetic()
    path = write(table(actual=y, score=scores**power))
    notes = [note for note in evaluate(path)["notes"] if "first cutoff" in note]
    assert [extent in note for note in notes] == [True] * bool(extent)
    assert not any("first cutoff" in note for note in evaluate(path, "--cutoff", "0.5")["notes"])


@pytest.mark.parametrize("words", ["plain", "clinical"])
def test_the_best_labels_are_not_those_that_flag_almost_nothing_or_everything(write, words):
    actual = [0, 1] * 100
    sound = [1 - one if row % 20 < 2 else one for row, one in enumerate(actual)]
    path = write(table(actual=actual, shy=actual[:20] + [0] * 180, eager=actual[:20] + [1] * 180, sound=sound))
    models = [word for name in ("shy", "eager", "sound") for word in ("--prediction", name)]
    best = evaluate(path, "--actual", "actual", *models, "--words", words, intervals=True)["best"]
    assert (best["metric"], best["model"], sorted(best["worse"])) == ("balanced_accuracy", "sound", ["eager", "shy"])
