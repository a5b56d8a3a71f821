"""A scorecard's yearly validation: points beside their probabilities, against the development sample."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from core.analysis import deciding, edits
from core.analysis.studying import study_of
from core.inference.streaks import streak_blocks
from core.results.segments.grades import grades_of, grades_sheet
from core.results.segments.weak_spots import weak_spots_of
from tests.helpers import command, evaluate, model, study
from tests.scorecards import GRADES, accounts

THEN, NOW = accounts(1), accounts(2, later=True)


def switched(opened, column):
    return study_of(edits.with_other_prediction(opened.analysis, column, opened), opened.source)


def flags(opened):
    return opened.model.rule.flags(opened.binary).tolist()


def test_points_that_fall_as_their_probability_rises_need_no_flip(csv):
    area = roc_auc_score(NOW["default"], NOW["pd"])
    assert model(csv(NOW), "--prediction", "score")["metrics"]["roc_auc"]["value"] == pytest.approx(area)
    for frame, more in ((NOW.drop(columns="pd"), ()), (NOW, ("--higher-is-positive-for", "score"))):
        found = model(csv(frame), "--actual", "default", "--prediction", "score", *more)
        assert found["metrics"]["roc_auc"]["value"] == pytest.approx(1 - area)


def test_the_probability_of_the_other_class_gives_no_direction(csv):
    frame = NOW.rename(columns={"pd": "prob_0"})
    assert model(csv(frame), "--prediction", "score", "--positive", 1)["metrics"]["roc_auc"]["value"] < 0.5


@pytest.mark.parametrize("column", ["pd", "probability %", "logit"])
def test_the_same_score_in_another_column_flags_the_same_rows(csv, column):
    frame = NOW.assign(logit=np.log(NOW["pd"] / (1 - NOW["pd"])), **{"probability %": NOW["pd"] * 100})
    points = study(csv(frame), "--prediction", "score", "--cutoff", 559.5, "--review-from", 570)
    other = switched(points, column)
    assert (other.model.name, flags(other)) == (column, list(NOW["score"] < 560))
    assert list(other.model.rule.with_review.flags(other.binary)) == list(NOW["score"] <= 570)
    assert switched(other, "score").model.cutoff == 559.5
    moved = deciding.moved(other, {column: float(np.sort(other.binary.scores)[-500])})
    assert flags(switched(moved, "score")) == flags(moved)


def test_another_model_and_an_unchosen_cutoff_start_afresh(csv):
    path = csv(NOW.assign(pd_new=NOW["pd"].to_numpy()[::-1]))
    assert switched(study(path, "--prediction", "pd", "--cutoff", 0.1), "pd_new").model.cutoff == 0.5
    assert switched(study(path, "--prediction", "pd"), "score").model.cutoff == NOW["score"].median()


def test_streaks_do_not_depend_on_the_scale_of_the_scores(csv):
    found = set()
    for creep in np.linspace(0, 4, 9):
        frame = THEN[:3_000].assign(score=lambda rows, by=creep: rows["score"] + by * (rows["date"].dt.month > 6))
        path = csv(frame.assign(odds=np.exp((600 - frame["score"]) / 5)))
        sides = [
            streak_blocks(study(path, "--actual", "default", "--prediction", name).evaluation) is None
            for name in ("score", "odds")
        ]
        assert sides[0] == sides[1]
        found.add(sides[0])
    assert found == {True, False}


def test_a_rate_that_moves_has_changed_whatever_its_index(csv):
    now = NOW.assign(exposure=NOW["exposure"].where(NOW.index % 14 > 0))
    then = THEN.assign(exposure=THEN["exposure"].where(THEN.index % 45 > 0))
    found = {one["column"]: one for one in evaluate(csv(now), "--reference", csv(then, "dev.csv"))["drift"]}
    assert all(found[name]["changed"] and found[name]["psi"] < 0.1 for name in ("default", "exposure"))


def said(csv, now, *flags, then=THEN):
    status, out, err = command("evaluate", csv(now), "--reference", csv(then, "dev.csv"), "--time", "none", *flags)
    assert status == 0, err
    return " ".join(out.split())


def test_the_verdict_has_the_ranking_the_rate_the_share_flagged_and_the_stability(csv):
    text = said(csv, NOW, "--prediction", "score", "--cutoff", 559)
    now, then = (roc_auc_score(frame["default"], frame["pd"]) for frame in (NOW, THEN))
    assert f"ROC AUC is {now:.3f}, against {then:.3f} in dev.csv: worse." in text
    assert f"Gini is {2 * now - 1:.3f}, against {2 * then - 1:.3f}. KS statistic is" in text
    assert f"The rate of default = “1” rose from {THEN['default'].mean():.1%} to {NOW['default'].mean():.1%}." in text
    assert (
        "The share flagged rose from {:.1%} to {:.1%}.".format(*((f["score"] < 560).mean() for f in (THEN, NOW)))
        in text
    )
    assert "The predictions in “score” have shifted (population stability index 0." in text


@pytest.mark.parametrize(
    ("now", "copies", "word"),
    [(0.09, 1, "Could be chance"), (0.09, 100, "Rate changed"), (0.052, 10_000, "Small shift"), (0.05, 100, "Stable")],
)
def test_an_outcome_is_stable_only_if_its_rate_is(csv, now, copies, word):
    def counted(rate):
        return pd.DataFrame(
            {"p": [0.6, 0.1], "default": [1, 0], "n": [round(rate * 100 * copies), round((1 - rate) * 100 * copies)]}
        )

    flags = ("--actual", "default", "--prediction", "p", "--count", "n", "--no-intervals")
    assert re.search(rf"default 0\.0\d\d {word} ", said(csv, counted(now), *flags, then=counted(0.05)))


@pytest.mark.parametrize("seed", range(2, 5))
@pytest.mark.parametrize("flags", [("pd", "--cutoff", 0.075), ("score", "--cutoff", 559)], ids=["pd", "points"])
def test_a_broad_weak_spot_is_found_whole(csv, seed, flags):
    found = weak_spots_of(study(csv(accounts(seed, later=True).drop(columns="date")), "--prediction", *flags))
    assert [spot.where for spot in found.spots] == [(("channel", "Broker"),)]


def test_points_are_calibrated_by_their_probabilities_and_back_tested_by_grade(csv, tmp_path):
    report, rates = tmp_path / "report.html", NOW.groupby("grade")[["pd", "default"]].agg("mean")
    evaluate(csv(NOW), "--prediction", "score", "--cutoff", 559, "--report", report, intervals=True)
    text, sizes = report.read_text(encoding="utf-8"), NOW["grade"].value_counts()
    assert "The probabilities are those in “pd”." in text
    tests = {one: binomtest(round(rate * sizes[one]), sizes[one], chance) for one, (chance, rate) in rates.iterrows()}
    rows = grades_sheet(grades_of(study(csv(NOW), "--prediction", "score"))).entries
    assert [row[0] for row in rows] == list(GRADES)
    for grade, size, predicted, actual, verdict, p in rows:
        assert (p.value < 0.05) == (tests[grade].pvalue < 0.05)
        assert (size.value, predicted.result.value, actual.result.value) == pytest.approx(
            (sizes[grade], *rates.loc[grade])
        )
        assert tests[grade].pvalue > 0.05 / 7 if verdict == "Within chance" else tests[grade].pvalue < 0.05
    assert "Of 7 grades, the predicted rate is too low in" in text


def test_what_follows_the_default_rate_is_not_called_better(csv):
    text = said(csv, NOW, "--prediction", "score", "--cutoff", 559)
    assert re.search(r"Average precision [^A-Z]* Higher", text)
    then, now = (rows.loc[rows["score"] > 559, "default"].mean() for rows in (THEN, NOW))
    assert f"Among the rows not flagged, it rose from {then:.1%} to {now:.1%}." in text
    assert f"“pd” predicted {THEN['pd'].mean():.1%} for the reference, and {NOW['pd'].mean():.1%} for these" in text
