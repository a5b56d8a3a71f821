import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.multitest import multipletests

from tests.helpers import command, evaluate, refusal, synthetic, table, values


def test_paired_tests_against_independent_computations(write):
    y, old, new = synthetic()
    path = write(table(actual=y, score_old=old, score_new=new, score_mix=(0.8 * old + 0.2 * new).round(3)))
    first, second = evaluate(path, intervals=True)["comparisons"]
    found = first["differences"]

    def wins(scores):
        return (np.sign(scores[y == 1][:, None] - scores[y == 0]) + 1) / 2

    gains = wins(new) - wins(old)
    error = np.sqrt(gains.mean(1).var(ddof=1) / gains.shape[0] + gains.mean(0).var(ddof=1) / gains.shape[1])
    assert found["roc_auc"]["p_value"] == pytest.approx(2 * stats.norm.sf(abs(gains.mean()) / error))
    assert found["roc_auc"]["verdict"] == "better"

    was_right, is_right = (old >= 0.5) == y, (new >= 0.5) == y
    mcnemar = stats.binomtest(int(np.sum(is_right & ~was_right)), int(np.sum(is_right != was_right)))
    assert found["accuracy"]["p_value"] == pytest.approx(mcnemar.pvalue)
    assert first["changes"]["newly_flagged"] == np.sum((new >= 0.5) & (old < 0.5))

    raw, holm = (
        [one["differences"]["accuracy"][key] for one in (first, second)] for key in ("p_value", "p_value_holm")
    )
    assert holm == pytest.approx(multipletests(raw, method="holm")[1])

    draws = np.random.default_rng(0).integers(0, len(y), (300, len(y)))
    for key, score in (
        ("average_precision", sk.average_precision_score),
        ("f1", lambda y, s: sk.f1_score(y, s >= 0.5)),
    ):
        spread = np.std([score(y[rows], new[rows]) - score(y[rows], old[rows]) for rows in draws])
        assert found[key]["high"] - found[key]["low"] == pytest.approx(2 * 1.96 * spread, rel=0.15)


def test_models_are_compared_on_the_rows_that_all_scored(write):
    path = write("actual,score_a,score_b\n1,0.9,\n1,0.8,0.3\n0,0.2,0.1\n0,0.6,0.7\n")
    found = evaluate(path, "--prediction", "score_a", "--prediction", "score_b", "--cutoff", "0.5", "--cutoff", "0.2")
    assert found["rows"]["left_out"] == {"no prediction": 1}
    assert [(one["cutoff"], one["confusion"]["tp"]) for one in found["models"]] == [(0.5, 1), (0.2, 1)]


def test_regression_and_several_classes_are_compared_too(write):
    random = np.random.default_rng(0)
    y = random.normal(size=300)
    close, far = y + random.normal(0, 0.5, 300), y + random.normal(0, 1, 300)
    mae = evaluate(write(table(actual=y, pred_a=close, pred_b=far)), intervals=True)["comparisons"][0]["differences"][
        "mae"
    ]
    expected = stats.ttest_rel(np.abs(y - far), np.abs(y - close)).confidence_interval()
    assert (mae["low"], mae["high"]) == pytest.approx(expected, abs=0.012)
    assert mae["verdict"] == "worse"

    actual, first, second = (np.array(list("abc"))[np.digitize(one, [-0.5, 0.5])] for one in (y, close, far))
    found = evaluate(write(table(actual=actual, pred_a=first, pred_b=second)), intervals=True)["comparisons"][0]
    gained, lost = np.sum((second == actual) & (first != actual)), np.sum((first == actual) & (second != actual))
    assert found["differences"]["accuracy"]["p_value"] == pytest.approx(stats.binomtest(gained, gained + lost).pvalue)


@pytest.fixture
def people(write):
    y, scores, _ = synthetic(600)
    random = np.random.default_rng(1)
    days = pd.Timestamp("2025-11-01") + pd.to_timedelta(random.integers(0, 150, 600), "D")
    towns = np.where(
        random.random(600) < 0.1, [f"hamlet {n % 40}" for n in range(600)], random.choice(["Ayr", "Bath", ""], 600)
    )
    frame = pd.DataFrame(
        {"actual": y, "score": scores, "town": towns, "income": random.lognormal(10, 1, 600).round(2), "day": days}
    )
    spelled = {"uk": "%d/%m/%Y", "us": "%m/%d/%Y %H:%M", "words": "%d %b %Y", "dots": "%d.%m.%y"}
    frame = frame.assign(**{name: days.strftime(form) for name, form in spelled.items()})
    return frame, write(frame.to_csv(index=False))


@pytest.mark.parametrize("column", ["day", "uk", "us", "words", "dots"])
def test_dates_in_any_spelling_group_by_quarter(people, column):
    frame, path = people
    found = evaluate(path, "--segment", column, "--segment-by", "quarter")["segments"]
    groups = frame.groupby(frame["day"].dt.to_period("Q"))
    assert [one["value"] for one in found] == ["2025-Q4", "2026-Q1"]
    assert [values(one["models"][0])["roc_auc"] for one in found] == pytest.approx(
        [sk.roc_auc_score(g["actual"], g["score"]) for _, g in groups]
    )


@pytest.mark.parametrize(("column", "count"), [("town", 4), ("income", 5), ("uk", 5)])
def test_every_segment_s_name_is_a_filter_for_its_rows(people, column, count):
    _, path = people
    segments = evaluate(path, "--segment", column)["segments"]
    assert (len(segments), sum(one["rows"] for one in segments)) == (count, 600)
    for segment in segments:
        (filtered,) = evaluate(path, "--where", f"{column}={segment['value']}")["models"]
        assert filtered == {key: segment["models"][0][key] for key in filtered}


def test_rare_values_go_into_other(people):
    assert [one["value"] for one in evaluate(people[1], "--segment", "town")["segments"]] == [
        "Ayr",
        "Bath",
        "Other",
        "(missing)",
    ]


def test_dates_that_read_both_ways_are_not_grouped_by_month_on_a_guess(write):
    path = write("actual,score,day\n1,0.9,01/02/2026\n0,0.2,03/04/2026\n")
    assert "01/02/2026" in refusal(path, "--segment", "day", "--segment-by", "month")


def test_a_stated_prevalence_is_that_of_all_the_rows_not_of_each_segment(people):
    frame, path = people
    weights = np.where(frame["actual"], 0.05 / frame["actual"].mean(), 0.95 / (1 - frame["actual"].mean()))
    ayr = frame["town"] == "Ayr"
    expected = sk.precision_score(frame["actual"][ayr], frame["score"][ayr] >= 0.5, sample_weight=weights[ayr])
    found = evaluate(path, "--segment", "town", "--prevalence", "5%")["segments"][0]
    assert values(found["models"][0])["precision"] == pytest.approx(expected)


def test_a_gap_from_rounding_alone_is_no_verdict(write):
    y, _, scores = synthetic(2_000, decimals=9)
    path = write(table(actual=y, score_old=scores.round(4), score_new=scores))
    found = evaluate(path, "--metrics", "roc_auc,average_precision", intervals=True)
    for difference in found["comparisons"][0]["differences"].values():
        assert difference["value"] != 0
        assert difference["verdict"] == "the same"
    assert (found["best"]["model"], found["best"]["the_same"]) == ("score_old", ["score_new"])
    out = command("evaluate", path)[1]
    assert "By ROC AUC, “score_old” and “score_new” are the same." in out
    assert re.search(r"Average precision +The same +≈ 0", out)


@pytest.mark.parametrize(("right", "wrong", "mended"), [(800_000, 200_000, 100), (99_970, 20, 10)])
def test_a_small_gap_counts_on_many_rows_or_near_a_bound(write, right, wrong, mended):
    rows = table(actual=[1, 0, 0], score_old=[0.9, 0.9, 0.9], score_new=[0.9, 0.9, 0.1], n=[right, wrong, mended])
    flags = ("--prediction", "score_old", "--prediction", "score_new", "--count", "n", "--positive", "1")
    found = evaluate(write(rows), *flags, "--metrics", "accuracy", intervals=True)
    assert found["comparisons"][0]["differences"]["accuracy"]["verdict"] == "better"


def test_an_undefined_difference_says_why(write):
    y, old, new = synthetic()
    out = command("evaluate", write(table(actual=y, score_old=old, score_new=new * 700 + 200)))[1]
    assert re.search(r"Undefined, because the predictions are not probabilities: .*Brier score", " ".join(out.split()))
