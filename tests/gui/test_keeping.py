"""A rule stays put."""

import json

from tests.gui.steps import apply_to, find_within_budget, notices, open_stakes
from tests.helpers import ROOT, SUGAR_CUBES
from tests.months import APRIL, MARCH, best_within_budget, counts_of


def test_looking_at_a_segment_shows_the_same_cutoff_there(march):
    find_within_budget(march, 60)
    march.tab("Segments")
    march.break_down("zone")
    march.click_row("segment-table", 2)
    march.tab("Overview")
    south, cutoff = MARCH[MARCH["zone"] == "South"], best_within_budget(MARCH, 60)
    assert march.counts == counts_of(south, south["score"] >= cutoff)
    march.tab("Cutoff")
    assert "600 rows, not the ones now in use" in march["goal-verdict"].text()
    open_stakes(march)
    march.type("payoff-tp", "3")
    assert march.session.study.model.cutoff == cutoff


def test_a_broken_goal_is_said_at_the_top_follows_the_cutoff_and_can_be_searched_again(march, csv):
    find_within_budget(march, 60)
    apply_to(march, csv(APRIL))
    flagged = (APRIL["score"] >= best_within_budget(MARCH, 60)).sum()
    assert f"flags {flagged} rows, and the goal allows 60" in notices(march)
    march["cutoff-slider"].setValue(99)
    assert "still meets" in notices(march)
    march.wait()
    march.click("Find the cutoff again")
    assert march.session.study.model.cutoff == best_within_budget(APRIL, 60)
    assert "goal" not in notices(march)


def test_reload_stops_at_a_new_scale_and_undo_brings_back_the_rows_that_are_gone(march, csv):
    march.type("cutoff", "0.3")
    csv(APRIL.assign(score=(APRIL["score"] * 100).round(2)), "march.csv")
    march.menu("Reload")
    assert "“score” runs from" in march["question"].text()
    march.click("Take them as percentages, and keep the cutoff")
    assert march.counts == counts_of(APRIL, APRIL["score"] >= 0.3)
    march.menu("Undo")
    march.menu("Undo")
    assert march.counts == counts_of(MARCH, MARCH["score"] >= 0.3)


def test_a_column_that_is_gone_gets_a_stand_in(march, csv):
    march.type("cutoff", "0.3")
    apply_to(march, csv(APRIL.rename(columns={"score": "v2"})))
    march.click("v2")
    assert march.counts == counts_of(APRIL, APRIL["score"] >= 0.3)


def test_other_data_is_asked_for_its_own_outcomes(app, csv):
    app.open(csv(MARCH[["id", "score"]], "march.csv"))
    app.will_choose(csv(MARCH[["id", "actual"]], "march_outcomes.csv"))
    app.click("add-outcomes")
    app.click("confirm")
    apply_to(app, csv(APRIL[["id", "score"]]))
    assert "march_outcomes.csv" in app["question"].text()
    app.will_choose(csv(APRIL[["id", "actual"]], "april_outcomes.csv"))
    app.click("Choose the outcomes file…")
    assert app.counts == counts_of(APRIL, APRIL["score"] >= 0.5)


def test_a_fit_is_made_again_only_by_its_button(app, csv):
    app.open(csv(MARCH.drop(columns="score"), "march.csv"))
    app.menu("Fit a model…")
    app.pick("fit-outcome", "actual")
    app.tick("fit-terms", "amount")
    app.click("fit")
    equation = app["equation"].text()
    apply_to(app, csv(APRIL.drop(columns="score")))
    app.tab("Fit")
    assert (app["equation"].text(), app["fits"].sheet.rows[0][1:3]) == (equation, ("This file", "600"))
    app.click("Fit again on this file")
    assert app["equation"].text() != equation


def test_version_1_asks_for_its_data(app, tmp_path):
    document = json.loads((ROOT / "tests" / "fixtures" / "version-1.sugarcube").read_bytes())
    document["analysis"]["file"] = "gone.csv"
    (tmp_path / "old.sugarcube").write_text(json.dumps(document))
    app.open(tmp_path / "old.sugarcube")
    app.will_choose(SUGAR_CUBES)
    app.click("Find it…")
    assert app.counts == (48, 29, 32, 214)


def test_fitting_keeps_the_ticked_models_and_their_directions(app, csv):
    app.open(csv(MARCH.assign(points=(850 - 500 * MARCH["score"] ** 0.5 + MARCH["age"]).round())))
    app.tab("Compare")
    app.tick("models", "points")
    app.click("Lower values mean")
    app.menu("Fit a model…")
    app.tick("fit-terms", "amount")
    app.click("fit")
    directions = {model.name: model.columns.lower_is_positive for model in app.session.study.models}
    assert directions == {"score": False, "points": True, "Probability of actual = yes (fit 1)": False}


def test_a_budget_met_on_some_rows_says_what_it_flags_of_all(march):
    march.tab("Segments")
    march.break_down("zone")
    march.click_row("segment-table", 2)
    find_within_budget(march, 60)
    flagged = (MARCH["score"] >= best_within_budget(MARCH[MARCH["zone"] == "South"], 60)).sum()
    assert f"Of all 600, it flags {flagged}." in march["goal-verdict"].text()


def test_outcomes_added_to_next_month_keep_its_rule(march, csv):
    march.pick("positive", "no")
    find_within_budget(march, 60)
    cutoff = march.session.study.model.cutoff
    apply_to(march, csv(APRIL.drop(columns="actual")))
    march.will_choose(csv(APRIL[["id", "actual"]].rename(columns={"actual": "label"}), "late.csv"))
    march.click("add-outcomes")
    march.click("confirm")
    march.tab("Overview")
    assert (march.counts, "goal" in notices(march)) == (counts_of(APRIL, APRIL["score"] <= cutoff, "no"), True)


def test_turning_one_model_round_leaves_the_other_s_goal(app, csv):
    app.open(csv(MARCH.assign(points=(850 - 500 * MARCH["score"] ** 0.5 + MARCH["age"]).round())))
    find_within_budget(app, 60)
    verdict = app["goal-verdict"].text()
    app.tab("Compare")
    app.tick("models", "points")
    app.click("Lower values mean")
    app.tab("Cutoff")
    assert app["goal-verdict"].text() == verdict != ""
