"""Another file or some rows as the reference, and the figures against it."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from tests.helpers import cells, command, evaluate, refusal
from tests.months import APRIL, MARCH, against, counts_of, dated, drift, month, said_against

BOTH = pd.concat([MARCH.assign(part="old"), APRIL.assign(part="new", id=APRIL["id"] + 600)], ignore_index=True)


def both_cells(found):
    return cells(found["reference"]["models"][0]), cells(found["models"][0])


def at(cutoff, *frames):
    return tuple(counts_of(frame, frame["score"] >= cutoff) for frame in frames)


def test_a_file_and_some_rows_are_the_same_reference(csv):
    by_file = against(csv, APRIL, MARCH, "--cutoff", 0.3)
    by_rows = evaluate(csv(BOTH, "both.csv"), "--reference-rows", "part=old", "--cutoff", 0.3)
    of_a_file = against(csv, APRIL, BOTH, "--reference-rows", "part!=new", "--cutoff", 0.3)
    assert both_cells(by_file) == both_cells(by_rows) == both_cells(of_a_file) == at(0.3, MARCH, APRIL)
    assert by_file["drift"] == by_rows["drift"] == of_a_file["drift"]
    assert by_rows["rows"]["left_out"] == {"reference row": 600}


def test_it_is_said_which_filters_narrow_the_reference(csv):
    sides = dated(APRIL, "2026-04-01"), dated(MARCH, "2026-03-01")
    text = said_against(csv, *sides, "--where", "zone!=South", "--where", "day=2026-04")
    assert f"on “zone” narrows the reference too, from 600 rows to {(MARCH['zone'] != 'South').sum()}." in text
    assert "on “day” is about time, so it does not narrow the reference" in text


def test_a_difference_is_tested_as_one_between_separate_rows(csv):
    now, then = month(5, size=5_000), month(6, size=5_000)
    now["score"] = expit(logit(now["score"].clip(0.001, 0.999)) + np.random.default_rng(0).normal(0, 0.7, 5_000))
    found = against(csv, now, then, "--metrics", "roc_auc", intervals=True)["reference"]["models"][0]

    def area_and_variance(frame):
        """DeLong's, from every pair of rows."""
        really = frame["actual"] == "yes"
        wins = (np.sign(np.subtract.outer(frame["score"][really].values, frame["score"][~really].values)) + 1) / 2
        return wins.mean(), sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))

    (after, first), (before, second) = map(area_and_variance, (now, then))
    difference, reach = found["differences"]["roc_auc"], norm.ppf(0.975) * np.sqrt(first + second)
    assert difference["value"] == pytest.approx(after - before)
    assert (difference["low"], difference["high"]) == pytest.approx(
        after - before + np.array([-reach, reach]), abs=1e-3
    )
    assert difference["verdict"] == "worse"


def test_a_filter_narrows_both_sides_unless_it_is_about_time(csv):
    now, then = (
        APRIL.assign(day=np.where(APRIL["id"] < 300, "2026-04-01", "2026-04-20")),
        MARCH.assign(day="2026-03-05"),
    )
    found = against(csv, now, then, "--where", "zone=North", "--where", "day=2026-04-20")
    assert both_cells(found) == at(0.5, then.query("zone == 'North'"), now.query("zone == 'North' and id >= 300"))
    found = against(csv, APRIL, MARCH.drop(columns="zone"), "--where", "zone=North")
    assert both_cells(found)[0] == at(0.5, MARCH)[0]
    assert any("does not narrow it" in note for note in found["notes"])


def test_training_rows_can_be_the_reference_and_the_reference_can_choose_the_cutoff(csv):
    path = csv(BOTH.assign(part=BOTH["part"].map({"old": "train", "new": "test"})))
    assert both_cells(evaluate(path, "--reference-rows", "part=train")) == at(0.5, MARCH, APRIL)
    assert both_cells(evaluate(path, "--reference-rows", "part=test")) == at(0.5, APRIL, MARCH)
    found = evaluate(path, "--reference-rows", "part=train", "--tune-on", "part=train", "--maximize", "f1")
    cutoff = evaluate(csv(MARCH, "march.csv"), "--maximize", "f1")["models"][0]["cutoff"]
    assert both_cells(found) == at(cutoff, MARCH, APRIL)


def test_each_side_gets_the_whole_capacity(csv):
    expected = tuple(at(frame["score"].nlargest(50).min(), frame)[0] for frame in (MARCH, APRIL))
    assert both_cells(evaluate(csv(BOTH, "both.csv"), "--reference-rows", "part=old", "--top", 50)) == expected
    assert both_cells(against(csv, APRIL, MARCH, "--top", 50)) == expected


def test_percentages_are_the_same_scores_and_other_scales_are_refused(csv):
    found = against(csv, APRIL, MARCH.assign(score=(MARCH["score"] * 100).round(2)), "--cutoff", 0.3)
    assert both_cells(found) == at(0.3, MARCH, APRIL)
    assert drift(found)["score"]["psi"] == pytest.approx(drift(against(csv, APRIL, MARCH))["score"]["psi"])
    stray = MARCH.assign(score=MARCH["score"].where(MARCH["id"] > 1, 57))
    assert "runs from" in refusal(csv(APRIL), "--reference", csv(stray, "m.csv"))
    percents = APRIL.assign(score=(APRIL["score"] * 100).round(2))
    assert both_cells(against(csv, percents, MARCH, "--scale", "percent", "--cutoff", "30%")) == at(0.3, MARCH, APRIL)
    assert "one scale" in refusal(csv(APRIL), "--reference", csv(MARCH.assign(score=MARCH["age"] - 45), "m.csv"))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (MARCH.rename(columns={"score": "p"}), "no column “score”"),
        (MARCH.assign(actual=MARCH["zone"]), "holds “North” and “South”"),
        (MARCH[:0], "no rows"),
    ],
)
def test_a_reference_that_does_not_suit_is_refused(csv, frame, cause):
    assert cause in refusal(csv(APRIL), "--reference", csv(frame, "march.csv"))


def test_rows_that_make_no_reference_are_refused(csv):
    assert "No row has “DEV”" in refusal(csv(BOTH), "--reference-rows", "part=DEV")
    assert "every row" in refusal(csv(BOTH), "--reference-rows", "age=0 or more")
    assert "the open file itself" in refusal(csv(BOTH), "--reference", csv(BOTH))


def test_a_model_that_the_reference_lacks_is_left_out_of_it(csv):
    found = against(csv, APRIL.assign(new=APRIL["score"] ** 2), MARCH, "--prediction", "new", "--prediction", "score")
    assert [model["name"] for model in found["reference"]["models"]] == ["score"]
    assert "The reference lacks the columns for “new”." in found["notes"]


def test_fits_and_recalibrations_are_applied_to_the_reference_and_not_made_again(csv, tmp_path):
    def brier(predictors):
        fit = LogisticRegression(C=np.inf, tol=1e-10).fit(predictors(APRIL), APRIL["actual"])
        return np.mean((fit.predict_proba(predictors(MARCH))[:, 1] - (MARCH["actual"] == "yes")) ** 2)

    found = against(csv, APRIL, MARCH, "--recalibrate", "logistic")["reference"]["models"][1]
    assert found["metrics"]["brier"]["value"] == pytest.approx(brier(lambda rows: logit(rows[["score"]])), rel=1e-5)
    saved = tmp_path / "fit.sugarcube"
    evaluate(csv(APRIL), "--actual", "actual", "--term", "amount", "--test-size", 0, "--save", saved, verb="fit")
    (found,) = evaluate(saved, "--reference", csv(MARCH.drop(columns="score"), "raw.csv"))["reference"]["models"]
    assert found["metrics"]["brier"]["value"] == pytest.approx(brier(lambda rows: rows[["amount"]]), rel=1e-5)


def test_the_reference_goes_along_to_next_month(csv, tmp_path):
    saved, may = tmp_path / "kept.sugarcube", month(7)
    evaluate(csv(BOTH, "both.csv"), "--reference-rows", "part=old", "--cutoff", 0.3, "--save", saved)
    alone = evaluate(csv(may, "may.csv"), "--analysis", saved)
    assert (alone["reference"]["file"], both_cells(alone)) == ("both.csv", at(0.3, MARCH, may))
    grown = evaluate(csv(pd.concat([BOTH[:500], may.assign(part="new")]), "grown.csv"), "--analysis", saved)
    assert (grown["reference"]["file"], both_cells(grown)) == ("grown.csv", at(0.3, MARCH[:500], may))


def test_a_reference_that_changes_or_goes_leaves_the_analysis_as_it_was(csv, tmp_path):
    saved = tmp_path / "kept.sugarcube"
    first = against(csv, APRIL, MARCH, "--maximize", "f1", "--save", saved)
    path = csv(MARCH[:400], "march.csv")
    changed = evaluate(saved)
    assert (changed["models"], changed["reference"]["rows"]["used"]) == (first["models"], 400)
    assert "march.csv" in refusal(saved, "--rows", path)
    path.unlink()
    gone = evaluate(saved)
    assert gone["models"] == first["models"]
    assert "reference" not in gone
    assert any(note.startswith("The reference can't be used. march.csv") for note in gone["notes"])


def test_a_reference_of_one_class_under_a_stated_prevalence_gives_no_share_flagged(csv):
    reference = csv(MARCH[MARCH["actual"] == "no"], "march.csv")
    status, out, _ = command("evaluate", csv(APRIL), "--reference", reference, "--prevalence", "0.02")
    assert status == 0
    assert "The model flags" not in out
