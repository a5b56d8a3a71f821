import json
import shutil

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import logit
from sklearn import metrics as sk
from sklearn.model_selection import train_test_split

from tests.helpers import ROOT, SUGAR_CUBES, cells, command, evaluate, model, read_rows, refusal, values
from tests.months import APRIL, MARCH, best_within_budget, counts_of

BUDGET = ("--maximize", "recall", "--require", "flagged<=60")
FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture
def saved(csv, tmp_path):
    def saved(*flags, frame=MARCH, verb="evaluate"):
        evaluate(csv(frame, "march.csv"), *flags, "--save", tmp_path / "rule.sugarcube", verb=verb)
        return "--analysis", tmp_path / "rule.sugarcube"

    return saved


def edited(path, change):
    document = json.loads(path.read_bytes())
    change(document["analysis"])
    path.write_text(json.dumps(document))
    return path


def test_a_filter_has_no_say_in_the_first_cutoff(csv):
    path = csv(MARCH.assign(score=MARCH["score"] * 800 + 100))
    assert model(path, "--where", "zone=South")["cutoff"] == pytest.approx(np.median(MARCH["score"] * 800 + 100))


def test_a_goal_s_cutoff_holds_on_a_filter_and_next_month_where_the_broken_budget_is_told(saved, csv):
    rule, cutoff = saved(*BUDGET), best_within_budget(MARCH, 60)
    south = MARCH[MARCH["zone"] == "South"]
    assert cells(model(rule[1], "--where", "zone=South")) == counts_of(south, south["score"] >= cutoff)

    found, flagged = evaluate(csv(APRIL), *rule), (APRIL["score"] >= cutoff).sum()
    assert cells(found["models"][0]) == counts_of(APRIL, APRIL["score"] >= cutoff)
    assert f"flags {flagged} rows, and the goal allows 60" in found["notes"][0]
    assert found["models"][0]["choice"]["met"] is False
    assert "the goal allows 60" in command("evaluate", csv(APRIL), *rule)[1].splitlines()[1]
    evaluate(csv(APRIL), *rule, "--fail-unless", "flagged<=60", status=1)
    assert model(csv(APRIL), *rule, *BUDGET)["cutoff"] == best_within_budget(APRIL, 60)


def test_a_floor_that_cannot_be_checked_is_not_called_met(saved, csv):
    rule = saved("--maximize", "precision", "--require", "recall>=0.9")
    choice = model(csv(APRIL.drop(columns="actual")), *rule)["choice"]
    assert (choice["met"], "recall can't be checked" in choice["reason"]) == (None, True)


@pytest.mark.parametrize("april", [APRIL.drop(columns="actual"), APRIL.assign(actual=""), APRIL.assign(actual="yes")])
def test_the_direction_holds_where_the_outcomes_cannot_show_it(saved, csv, tmp_path, april):
    rule = saved("--positive", "no", "--cutoff", "0.3")
    for flags in ((), ("--positive", "YES"), ("--weight", "age")):
        evaluate(csv(april), *rule, *flags, "--rows", tmp_path / "rows.csv")
        predicted = [row["Model prediction"] for row in read_rows(tmp_path / "rows.csv")]
        assert predicted == list(np.where(april["score"] > 0.3, "yes", "no"))


@pytest.mark.parametrize(
    ("march", "april"),
    [
        (lambda p: p, lambda p: p * 100),
        (lambda p: p, logit),
        (lambda p: p, lambda p: p / 100),
        (logit, lambda p: p),
        (lambda p: (p * 100).round(2).astype(str) + "%", lambda p: p),
        (lambda p: 300 + 550 * p, lambda p: p * 100),
        (lambda p: p * 100, lambda p: p * 1000),
    ],
)
def test_another_scale_stops_and_the_same_scale_does_not(saved, csv, march, april):
    rule = saved(frame=MARCH.assign(score=march(MARCH["score"])))
    assert "“score” runs from" in refusal(csv(APRIL.assign(score=april(APRIL["score"]))), *rule)
    for rows in (1, 5, 600):
        assert evaluate(csv(APRIL.assign(score=march(APRIL["score"]))[:rows]), *rule)["rows"]["used"] == rows


def test_the_ways_past_a_new_scale(saved, csv):
    rule, path = saved("--cutoff", "0.3"), csv(APRIL.assign(score=(APRIL["score"] * 100).round(2)))
    expected = counts_of(APRIL, APRIL["score"] >= 0.3)
    assert cells(model(path, *rule, "--scale", "percent")) == cells(model(path, *rule, "--cutoff", "30")) == expected
    assert "--scale percent" in refusal(path, *rule, "--cutoff", "0.3")
    assert "No saved cutoff suits" in evaluate(path, *rule, "--scale", "score")["notes"][0]


def test_a_renamed_model_stops_and_its_stand_in_takes_the_cutoff_and_direction(saved, csv):
    rule, path = saved("--positive", "no", "--cutoff", "0.3"), csv(APRIL.rename(columns={"score": "v2"}))
    assert "no column “score”" in refusal(path, *rule)
    assert cells(model(path, *rule, "--prediction", "v2")) == counts_of(APRIL, APRIL["score"] <= 0.3, "no")


def test_a_new_score_is_not_taken_up_even_after_an_edit(saved, csv):
    path, rule = csv(APRIL.assign(prob_new=1 - APRIL["score"] ** 2)), saved()
    for flags in ((), ("--weight", "age"), ("--positive", "no")):
        assert [one["name"] for one in evaluate(path, *rule, *flags)["models"]] == ["score"]


def test_rows_of_a_new_class_are_left_out_and_other_classes_altogether_stop(saved, csv):
    rule, april = saved(), APRIL.assign(actual=APRIL["actual"].where(APRIL["id"] > 200, "pending"))
    found = evaluate(csv(april), *rule)
    assert (cells(found["models"][0]), sum(found["rows"]["left_out"].values())) == (
        counts_of(APRIL[200:], APRIL["score"][200:] >= 0.5),
        200,
    )
    assert any("“pending”" in note for note in found["notes"])
    recoded = csv(APRIL.assign(actual=(APRIL["actual"] == "yes") * 1))
    assert "--positive" in refusal(recoded, *rule)
    assert cells(model(recoded, *rule, "--positive", "1")) == counts_of(APRIL, APRIL["score"] >= 0.5)


def test_a_new_predicted_label_is_no_prediction(saved, csv):
    march = pd.DataFrame({"actual": list("abcabc"), "predicted": list("abcacb")})
    found = evaluate(csv(march.assign(predicted=list("abczzb"))), *saved(frame=march))
    assert (found["rows"]["left_out"], values(found["models"][0])["accuracy"]) == ({"unusable prediction": 2}, 0.75)


def test_an_outcomes_file_goes_only_with_its_own_data(saved, csv):
    outcomes = csv(MARCH[["id", "actual"]], "march_outcomes.csv")
    rule = saved("--outcomes", outcomes, "--key", "id", "--cutoff", "0.3", frame=MARCH[["id", "score"]])
    path, flags = csv(APRIL[["id", "score"]]), APRIL["score"] >= 0.3
    assert "--outcomes" in refusal(path, *rule)
    assert cells(model(path, *rule, "--outcomes", csv(APRIL[["id", "actual"]], "new.csv"))) == counts_of(APRIL, flags)
    assert model(path, *rule, "--outcomes=") == {"name": "score", "cutoff": 0.3, "flagged": flags.sum()}
    assert cells(model(csv(APRIL), *rule)) == counts_of(APRIL, flags)
    csv(APRIL[["id", "score"]], "march.csv")
    assert "--outcomes" in refusal(rule[1])


def test_a_fit_keeps_its_coefficients_unless_asked(saved, csv, tmp_path):
    rule = saved("--actual", "amount", "--term", "score", "--term", "zone", verb="fit")
    fitted = smf.ols("amount ~ score + zone", train_test_split(MARCH, test_size=0.3, random_state=42)[0]).fit()
    found = evaluate(csv(APRIL), *rule)
    assert (found["rows"]["used"], found["fit"]["train"]) == (600, None)
    assert values(found["models"][0])["r2"] == pytest.approx(sk.r2_score(APRIL["amount"], fitted.predict(APRIL)))

    evaluate(csv(APRIL.drop(columns="amount")), *rule, "--rows", tmp_path / "rows.csv")
    predicted = [float(row["Model prediction"]) for row in read_rows(tmp_path / "rows.csv")]
    assert predicted == pytest.approx(list(fitted.predict(APRIL)))

    again = smf.ols("amount ~ score + zone", train_test_split(APRIL, test_size=0.3, random_state=42)[0]).fit()
    assert evaluate(csv(APRIL), *rule, "--refit")["fit"]["coefficients"][1]["value"] == pytest.approx(
        again.params["score"]
    )
    assert "units" in " ".join(evaluate(csv(APRIL.assign(score=APRIL["score"] * 100)), *rule)["notes"])
    assert "no column “zone”" in refusal(csv(APRIL.drop(columns="zone")), *rule)


def test_a_fit_s_training_rows_stay_out_when_rows_are_added(saved, csv):
    rule = saved("--actual", "amount", "--term", "score", verb="fit")
    assert evaluate(csv(pd.concat([MARCH, APRIL[:50]])), *rule)["rows"] == {
        "read": 650,
        "used": 180 + 50,
        "left_out": {"training row": 420},
    }


def test_flags_on_top_make_stale_what_the_window_s_edits_do(saved):
    _, path = saved("--where", "zone=North", "--value", "tp=5", "--segment", "age", "--segment-by", "quantiles")
    north = MARCH[MARCH["zone"] == "North"]
    assert evaluate(path, "--segment", "actual")["segments"][0]["value"] == "no"
    assert evaluate(path, "--where", "zone=South")["rows"]["used"] == 600 - len(north)
    assert evaluate(path, "--where", "age=45 or more")["rows"]["used"] == (north["age"] >= 45).sum()
    assert evaluate(path, "--where=")["rows"]["used"] == 600
    tp, fp, _, _ = counts_of(north, north["score"] >= 0.5)
    assert values(model(path, "--value", "fp=-1", "--positive", "Yes"))["value"] == 5 * tp - fp
    assert values(model(path, "--positive", "no"))["value"] is None


def test_other_data_need_not_have_the_segments_or_the_rows_set_aside(saved, csv):
    rule, path = saved("--tune-on", "zone=North", "--segment", "zone", *BUDGET), csv(APRIL.drop(columns="zone"))
    found = evaluate(path, *rule)
    assert (found["rows"]["used"], "segments" in found) == (600, False)
    assert "no column “zone”" in " ".join(found["notes"])
    assert "no column “area”" in refusal(path, *rule, "--segment", "area")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda analysis: analysis["scenario"].update(were=[]), "“were”"),
        (lambda analysis: analysis["roles"]["models"][0].update(lower=True), "“lower”"),
        (lambda analysis: analysis["decisions"][0]["rule"].update(cutoff=30), "“score” is 30"),
        (lambda analysis: analysis["roles"].update(models=[]), "damaged"),
    ],
)
def test_a_saved_file_that_makes_no_sense_is_refused_by_name(saved, change, cause):
    assert cause in refusal(edited(saved()[1], change))


@pytest.mark.parametrize("cutoff", ["none", "inf", "-1e-300"])
def test_any_cutoff_survives_saving(saved, cutoff):
    _, path = saved(f"--cutoff={cutoff}", frame=MARCH.assign(score=logit(MARCH["score"])))
    assert model(path)["flagged"] == (logit(MARCH["score"]) >= float(cutoff.replace("none", "nan"))).sum()


def test_version_1_consults_its_own_data_and_asks_if_that_is_gone_or_changed(tmp_path):
    old = edited(
        shutil.copy(FIXTURES / "version-1.sugarcube", tmp_path / "old.sugarcube"), lambda a: a.update(file="a.csv")
    )
    (other := tmp_path / "b.csv").write_bytes(SUGAR_CUBES.read_bytes() + b"328,40,Male,99%,Returned\n")
    assert "a.csv is no longer where it was" in refusal(other, "--analysis", old)
    assert cells(model(SUGAR_CUBES, "--analysis", old)) == (48, 29, 32, 214)
    assert cells(model(other, "--analysis", old, "--saved-with", SUGAR_CUBES)) == (49, 29, 32, 214)
    other.rename(tmp_path / "a.csv")
    assert "a.csv has changed" in refusal(old)
    assert "“Model-estimated likelihood of return” is 30" in refusal(
        edited(old, lambda analysis: analysis["cutoffs"][0].__setitem__(1, 30)), "--saved-with", SUGAR_CUBES
    )


def test_a_version_2_file_still_opens():
    frame = pd.read_csv(SUGAR_CUBES).query("Gender == 'Male'").dropna()
    scores, really = frame.iloc[:, 3].str.rstrip("%").astype(int), frame["Returned"] == "Returned"
    best = max(cut for cut in set(scores) if (really & (scores >= cut)).sum() >= 0.8 * really.sum())
    found = evaluate(FIXTURES / "version-2.sugarcube")
    assert (found["models"][0]["cutoff"], found["models"][0]["choice"]["met"]) == (best / 100, True)
    assert not any("applied as it was" in note for note in found["notes"])


def test_a_version_2_fit_still_opens():
    frame = pd.read_csv(ROOT / "resources" / "samples" / "advertising_raw.csv")
    train, test = train_test_split(frame, test_size=0.3, random_state=42)
    expected = sk.r2_score(test["Sales"], smf.ols("Sales ~ TV * Radio", train).fit().predict(test))
    assert values(model(FIXTURES / "version-2-fit.sugarcube"))["r2"] == pytest.approx(expected)


def with_points(frame):
    return frame.assign(points=(850 - 500 * frame["score"] ** 0.5 + frame["age"]).round())


TWO_MODELS = ("--prediction", "score", "--prediction", "points", "--lower-is-positive-for", "points")


@pytest.mark.parametrize("outcome", ["actual", "what happened"])
def test_outcomes_that_come_later_leave_the_whole_rule_alone(saved, csv, outcome):
    rule, april = saved(*TWO_MODELS, *BUDGET, "--value", "tp=2", frame=with_points(MARCH)), with_points(APRIL)
    expected = evaluate(csv(april), *rule)["models"]
    renamed = april.rename(columns={"actual": outcome})
    late = ("--outcomes", csv(renamed[["id", outcome]], "late.csv"), "--key", "id", "--actual", outcome)
    assert evaluate(csv(april.drop(columns="actual")), *rule, *late)["models"] == expected
    assert evaluate(csv(renamed), *rule, "--actual", outcome)["models"] == expected
    assert cells(expected[1]) == counts_of(april, april["points"] <= expected[1]["cutoff"])


def test_among_two_models_the_ways_out_touch_only_the_one_that_changed(saved, csv):
    rule, april = saved(*TWO_MODELS, "--cutoff", "0.3", "--cutoff", "600", frame=with_points(MARCH)), with_points(APRIL)
    expected = [counts_of(april, april["score"] >= 0.3), counts_of(april, april["points"] <= 600)]
    percents = csv(april.assign(score=(april["score"] * 100).round(2)))
    assert "--scale-of score=percent" in refusal(percents, *rule)
    assert list(map(cells, evaluate(percents, *rule, "--scale-of", "score=percent")["models"])) == expected
    renamed = csv(april.rename(columns={"score": "v2"}))
    assert list(map(cells, evaluate(renamed, *rule, "--prediction", "v2")["models"])) == expected


def test_a_fit_follows_a_predictor_that_was_renamed_or_became_a_percentage(saved, csv):
    rule = saved("--actual", "amount", "--term", "score", verb="fit")
    fitted = smf.ols("amount ~ score", train_test_split(MARCH, test_size=0.3, random_state=42)[0]).fit()
    expected = pytest.approx(sk.r2_score(APRIL["amount"], fitted.predict(APRIL)))
    assert values(model(csv(APRIL.rename(columns={"score": "v2"})), *rule, "--prediction", "v2"))["r2"] == expected
    found = evaluate(csv(APRIL.assign(score=APRIL["score"] * 100)), *rule, "--scale-of", "score=percent")
    assert (values(found["models"][0])["r2"], "units" in " ".join(found["notes"])) == (expected, False)
