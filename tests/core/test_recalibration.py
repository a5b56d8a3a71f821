import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn import metrics as sk
from sklearn.isotonic import IsotonicRegression

from tests.helpers import command, evaluate, refusal, study, table, values

METHODS = ("logistic", "isotonic")


def overconfident(seed, size=800):
    random = np.random.default_rng(seed)
    signal = random.normal(-0.8, 1.3, size)
    columns = {"actual": (random.logistic(size=size) < signal) * 1, "probability": expit(2 * signal + 1).round(5)}
    return pd.DataFrame(columns | {"part": random.choice(["A", "B"], size), "n": random.integers(1, 4, size)})


MARCH, APRIL = overconfident(1), overconfident(2)


def peer(method, train, scores, weights=None):
    """What statsmodels or scikit-learn makes of `scores`."""
    if method == "isotonic":
        return (
            IsotonicRegression(out_of_bounds="clip").fit(train["probability"], train["actual"], weights).predict(scores)
        )
    design = sm.add_constant(logit(train["probability"].to_numpy()))
    line = sm.GLM(train["actual"].to_numpy(), design, sm.families.Binomial(), var_weights=weights).fit().params
    return expit(line[0] + line[1] * logit(np.asarray(scores)))


@pytest.fixture
def saved(write):
    return lambda frame, name="march.csv": write(frame.to_csv(index=False), name)


def exported(path, method, *flags):
    rows = path.with_name("rows.csv")
    found = evaluate(path, *flags, "--rows", rows)
    return pd.read_csv(rows)[f"{method.title()} recalibration of probability"], found


@pytest.mark.parametrize("method", METHODS)
def test_it_is_fitted_on_the_rows_set_aside_and_judged_on_the_others(saved, method):
    found = evaluate(saved(MARCH), "--recalibrate", method, "--tune-on", "part=A")["models"]
    train, test = (rows for _, rows in MARCH.groupby("part"))
    expected = sk.brier_score_loss(test["actual"], peer(method, train, test["probability"]))
    assert (found[0]["name"], values(found[1])["brier"]) == ("probability", pytest.approx(expected))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("weighting", [(), ("--count", "n"), ("--weight", "n")])
def test_the_fit_on_all_rows_is_exported(saved, method, weighting):
    written, _ = exported(saved(MARCH), method, "--recalibrate", method, *weighting)
    np.testing.assert_allclose(
        written, peer(method, MARCH, MARCH["probability"], MARCH["n"] if weighting else None), 1e-6
    )


@pytest.mark.parametrize("method", METHODS)
def test_each_row_is_judged_by_a_fit_on_the_other_folds(saved, method, monkeypatch):
    monkeypatch.setattr("core.derived.recalibration.FOLDS", 100)
    few = MARCH[:40]
    judged = study(saved(few), "--recalibrate", method).models[1].binary.scores
    expected = [peer(method, few.drop(row), few["probability"][row : row + 1])[0] for row in range(40)]
    np.testing.assert_allclose(judged, expected, 1e-6)


def test_a_cluster_is_held_out_whole(saved):
    rows = MARCH[:200].assign(site=np.arange(200) % 8)
    judged = study(saved(rows), "--recalibrate", "logistic", "--cluster", "site").models[1].binary.scores
    for _, own in rows.groupby("site"):
        np.testing.assert_allclose(judged[own.index], peer("logistic", rows.drop(own.index), own["probability"]), 1e-6)


def test_the_order_of_rows_has_no_say(saved):
    first, second = (evaluate(saved(rows), "--recalibrate", "isotonic")["models"][1] for rows in (MARCH, MARCH[::-1]))
    assert values(first) == pytest.approx(values(second))


@pytest.mark.parametrize("method", METHODS)
def test_next_month_gets_the_saved_curve_until_it_is_refitted(saved, tmp_path, method):
    kept = tmp_path / "kept.sugarcube"
    march = evaluate(saved(MARCH), "--recalibrate", method, "--save", kept)
    assert evaluate(kept)["models"] == march["models"]
    expected = peer(method, MARCH, APRIL["probability"])
    for rows, flags in ((APRIL, ()), (APRIL.drop(columns="actual"), ()), (APRIL, ("--recalibrate", method))):
        written, found = exported(saved(rows, "april.csv"), method, "--analysis", kept, *flags)
        np.testing.assert_allclose(written, expected, 1e-6)
        assert found["models"][1]["flagged"] == sum(expected >= 0.5)
    written, _ = exported(saved(APRIL, "april.csv"), method, "--analysis", kept, "--refit")
    np.testing.assert_allclose(written, peer(method, APRIL, APRIL["probability"]), 1e-6)
    assert len(evaluate(kept, "--recalibrate=")["models"]) == 1


def test_the_curve_follows_a_renamed_column_and_a_new_scale(saved, tmp_path):
    evaluate(saved(MARCH), "--recalibrate", "logistic", "--save", tmp_path / "kept.sugarcube")
    april = saved(APRIL.assign(risk=100 * APRIL["probability"]).drop(columns="probability"), "april.csv")
    flags = ("--analysis", tmp_path / "kept.sugarcube", "--prediction", "risk")
    assert "“risk” runs from" in refusal(april, *flags)
    written, _ = exported(april, "logistic", *flags, "--scale", "percent")
    np.testing.assert_allclose(written, peer("logistic", MARCH, APRIL["probability"]), 1e-6)
    found = evaluate(april, *flags, "--scale", "score")
    assert (len(found["models"]), "is dropped" in " ".join(found["notes"])) == (1, True)


def test_a_filter_does_not_refit_but_another_positive_class_does(saved, tmp_path):
    path, kept = saved(MARCH), tmp_path / "kept.sugarcube"
    expected = peer("logistic", MARCH, MARCH["probability"])
    evaluate(path, "--recalibrate", "logistic", "--save", kept)
    np.testing.assert_allclose(exported(path, "logistic", "--analysis", kept, "--where", "part=A")[0], expected, 1e-6)
    np.testing.assert_allclose(exported(path, "logistic", "--analysis", kept, "--positive", "0")[0], 1 - expected, 1e-6)


def test_its_own_rows_never_judge_it(saved, tmp_path):
    kept = tmp_path / "kept.sugarcube"
    evaluate(saved(MARCH), "--recalibrate", "isotonic", "--tune-on", "part=A", "--save", kept)
    longer = saved(pd.concat([MARCH, APRIL]))
    for flags, cross_fitted in (((), False), (("--tune-on=",), True)):
        found = evaluate(longer, "--analysis", kept, *flags)["models"][1]
        assert found["recalibration"]["cross_fitted"] is cross_fitted
    assert "flatter it" in " ".join(evaluate(saved(MARCH[::-1]), "--analysis", kept)["notes"])


def test_points_become_probabilities(saved):
    points = (600 - 20 * logit(MARCH["probability"])).round()
    path = saved(pd.DataFrame({"actual": MARCH["actual"], "probability": points}))
    written, _ = exported(path, "logistic", "--scale", "score", "--lower-is-positive", "--recalibrate", "logistic")
    np.testing.assert_allclose(
        written, sm.Logit(MARCH["actual"], sm.add_constant(points)).fit(disp=False).predict(), 1e-6
    )


def test_certain_rows_keep_their_place_at_the_ends(saved):
    rows = MARCH.assign(probability=MARCH["probability"].round(1))
    by_score = exported(saved(rows), "logistic", "--recalibrate", "logistic")[0].groupby(rows["probability"]).first()
    assert (list(by_score.index[[0, -1]]), bool(np.all(np.diff([0, *by_score, 1]) > 0))) == ([0, 1], True)


def test_each_model_or_a_named_one(saved):
    path = saved(MARCH.assign(other=APRIL["probability"]))
    both = ("--prediction", "probability", "--prediction", "other", "--recalibrate")
    assert [one["name"] for one in evaluate(path, *both, "logistic")["models"]] == [
        "probability",
        "Logistic recalibration of probability",
        "other",
        "Logistic recalibration of other",
    ]
    assert len(evaluate(path, *both, "other=isotonic")["models"]) == 3


def test_cross_fitting_is_not_taken_for_a_worse_ranking(saved):
    (found,) = evaluate(saved(overconfident(3, 4_000)), "--recalibrate", "isotonic", intervals=True)["comparisons"]
    assert (found["differences"]["roc_auc"]["verdict"], found["differences"]["brier"]["verdict"]) == (
        "not tested",
        "better",
    )


@pytest.mark.parametrize(
    ("columns", "flag", "cause"),
    [
        ({"actual": [0, 0, 0, 1, 1, 1], "score": [0.1, 0.2, 0.3, 0.7, 0.8, 0.9]}, "logistic", "don't overlap"),
        ({"actual": [0, 1, 0, 1], "score": [0.1, 0.2, 0.3, 0.7]}, "isotonic", "--tune-on"),
        ({"actual": [0, 1, 0, 1], "score": [0.1, 0.2, 0.3, 0.7]}, "spline", "“logistic” or “isotonic”"),
        ({"actual": [0, 1, 0, 1], "score": [0.1, 0.2, 0.3, 0.7]}, "x=logistic", "no model “x”"),
        ({"actual": list("abab"), "predicted": list("abba")}, "logistic", "needs scores"),
        ({"score": [0.1, 0.2, 0.3, 0.7]}, "logistic", "rows with outcomes"),
    ],
)
def test_what_cannot_be_recalibrated_says_why(write, columns, flag, cause):
    assert cause in refusal(
        write(table(**columns)), "--recalibrate", flag, "--positive", str(columns.get("actual", [1])[0])
    )


def test_a_recalibration_is_judged_by_its_probabilities(saved):
    _, out, _ = command("evaluate", saved(MARCH), "--recalibrate", "logistic")
    assert "By Brier score, “Logistic recalibration of probability” is better than “probability”." in out
    assert "are not tested: cross-fitting" in " ".join(out.split())
