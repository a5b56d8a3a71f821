"""The table of segments: its marks, the back-test, ratios between groups, bands and folds."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from tests.helpers import evaluate, refusal

ROWS = 3_000
RANDOM = np.random.default_rng(8)
GROUP = RANDOM.choice(list("xyz"), ROWS)
RISK = (RANDOM.beta(2, 5, ROWS) + 0.1 * (GROUP == "z")).round(2).clip(0.01, 0.99)
FRAME = pd.DataFrame({"group": GROUP, "score": RISK, "actual": (RANDOM.random(ROWS) < RISK + 0.1 * (GROUP == "x")) * 1})
DECLINED = FRAME.assign(actual=FRAME["actual"].astype("Int64").where(RISK < 0.45))


@pytest.fixture
def by_value(write):
    def segments(frame, *flags):
        found = evaluate(write(frame.to_csv(index=False)), "--cutoff", "0.4", *flags, intervals=True)
        return {one["value"]: one | one["models"][0] for one in found["segments"]}

    return segments


def test_the_back_test_is_the_exact_binomial_test(by_value):
    found = by_value(FRAME, "--segment", "group", "--metrics", "actual_rate")
    for name, rows in FRAME.groupby("group"):
        sides = (
            stats.binomtest(rows["actual"].sum(), len(rows), rows["score"].mean(), side) for side in ("less", "greater")
        )
        assert found[name]["back_test"]["p_value"] == pytest.approx(2 * min(one.pvalue for one in sides), rel=1e-5)
        assert found[name]["positives"] == rows["actual"].sum()
    assert [one["back_test"]["verdict"] for one in found.values()] == ["too low", "within chance", "within chance"]


@pytest.mark.parametrize("frame", [DECLINED, FRAME.drop(columns="actual")], ids=["declined", "no outcomes"])
def test_the_share_flagged_and_its_ratio_count_every_predicted_row(by_value, frame):
    found = by_value(frame, "--segment", "group", "--metrics", "flagged_share")
    counts = {name: (np.sum(RISK[name == GROUP] >= 0.4), np.sum(name == GROUP)) for name in "xz"}
    share, ratio = found["x"]["metrics"]["flagged_share"], found["x"]["flagged_ratio"]
    assert (share["low"], share["high"]) == pytest.approx(proportion_confint(*counts["x"], method="wilson"))
    assert ratio["value"] == pytest.approx(np.divide(*counts["x"]) / np.divide(*counts["z"]))
    expected = confint_proportions_2indep(*counts["x"], *counts["z"], method="score", compare="ratio")
    assert (ratio["low"], ratio["high"]) == pytest.approx(expected, abs=0.003)
    assert found["z"]["differs"] == ["flagged_share"]


def test_a_goal_on_the_share_flagged_counts_rows_with_no_outcome(write):
    path = write(DECLINED.to_csv(index=False))
    cutoff = evaluate(path, "--maximize", "recall", "--require", "flagged_share<=40%")["models"][0]["cutoff"]
    assert np.mean(cutoff <= RISK) <= 0.4 < np.mean(cutoff - 0.011 <= RISK)


def test_a_real_gap_is_marked_beside_tiny_segments_that_are_not(by_value):
    tiny = FRAME.assign(
        group=np.where(np.arange(ROWS) < 18, np.char.add("tiny ", (np.arange(ROWS) // 3).astype(str)), GROUP)
    )
    found = by_value(tiny, "--segment", "group", "--metrics", "recall")
    assert found["z"]["differs"] == ["recall"]
    assert not any(one["differs"] for name, one in found.items() if name.startswith("tiny"))


def test_r2_is_not_held_against_a_rest_that_mixes_levels(write):
    level = pd.Series(GROUP).map({"x": 0, "y": 50, "z": 100})
    frame = pd.DataFrame(
        {"group": GROUP, "actual": level + RISK + RANDOM.normal(0, 0.2, ROWS), "predicted": level + RISK}
    )
    found = evaluate(write(frame.to_csv(index=False)), "--segment", "group", "--metrics", "r2", intervals=True)
    assert [one["models"][0]["differs"] for one in found["segments"]] == [[]] * 3


@pytest.mark.parametrize("edges", ["0.2,0.4", "0,4; 0,2", "20%, 40%"])
def test_a_value_on_an_edge_goes_up(by_value, edges):
    found = by_value(FRAME, "--segment", "score", "--edges", edges, "--metrics", "recall")
    expected = pd.cut(FRAME["score"], [0, 0.2, 0.4, 2], right=False).value_counts(sort=False).tolist()
    assert [one["rows"] for one in found.values()] == expected


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        (("--edges", "1"), "needs --segment"),
        (("--segment", "group", "--edges", "1"), "does not hold numbers"),
        (("--segment", "score", "--edges", "0,05"), "two ways"),
    ],
)
def test_edges_that_make_no_sense_are_refused(write, flags, text):
    assert text in refusal(write(FRAME.to_csv(index=False)), *flags)


def test_folds_get_their_mean_and_spread(write):
    frame = FRAME.assign(fold=np.arange(ROWS) % 5)
    found = evaluate(write(frame.to_csv(index=False)), "--segment", "fold", "--metrics", "accuracy")["folds"][0]
    each = ((frame["score"] >= 0.5) == frame["actual"]).groupby(frame["fold"]).mean()
    assert found["metrics"]["accuracy"] == pytest.approx(
        {"mean": each.mean(), "standard_deviation": each.std(), "folds": 5}
    )
