import html
import json
import re
import shutil

import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication
from sklearn import metrics as sk

from tests.gui.steps import open_stakes
from tests.helpers import SUGAR_CUBES, cells, evaluate, synthetic, table, words_of


@pytest.fixture
def goal(app):
    app.click("Sugar cubes")
    app.click("Find a cutoff…")
    return app


def test_a_goal_moves_the_cutoff_and_undo_moves_it_back(goal):
    goal.click("Find the cutoff")
    assert goal["cutoff"].text() == "10%"
    assert goal.sheet("expected")["Recall"][0] == "90%"
    assert "Meets the goal" in goal["goal-curves"].accessibleDescription()
    goal.menu("Undo")
    assert goal["cutoff"].text() == "30%"


def test_the_search_follows_a_preset_and_its_number(goal):
    assert not goal.all("maximize")
    goal.type("goal-bound", "75")
    found = goal.session.study.model.counts
    assert found.tp / found.positives >= 0.75
    assert "recall is at least 75%" in goal["goal-verdict"].text()
    goal.pick("goal-preset", "The best balance")
    assert "the best balanced accuracy" in goal["goal-verdict"].text()
    assert not any(map(goal.all, ("goal-bound", "confident")))


def test_an_impossible_goal_says_so_and_offers_the_nearest(goal):
    goal.pick("goal-preset", "A goal of your own…")
    goal.pick("condition-2", "precision")
    goal.click("Find the cutoff")
    assert goal["goal-verdict"].text().startswith("No cutoff gives")
    assert goal["cutoff"].text() == "30%"
    goal.click("Use the nearest")
    assert f"score ≥ {goal['cutoff'].text()}:" in goal["goal-verdict"].text()


def test_payoffs_and_prevalence(goal):
    open_stakes(goal)
    goal.type("payoff-tp", "10")
    goal.type("payoff-fp", "-3")
    total = "Total value over 323 rows with an outcome: 393 with this rule, 71 flagging everyone, 0 flagging no one."
    assert goal["total-value"].text() == total
    goal.type("payoff-fn", "nothing")
    assert "no column “nothing”" in goal["payoff-problem"].text()
    assert (goal["payoff-fn"].currentText(), goal.messages()) == ("nothing", [])
    goal.type("payoff-fn", "")
    assert goal["total-value"].text() == total
    open_stakes(goal, "Prevalence")
    goal.type("prevalence", "2")
    assert (
        goal.sheet("at-the-rule")["Precision at 2% prevalence"][0]
        == f"{0.02 * 0.6 / (0.02 * 0.6 + 0.98 * 29 / 243):.1%}"
    )
    goal.tab("Overview")
    assert (goal.shown("precision"), goal.shown("recall"), goal.counts) == ("9.3%", "60%", (48, 29, 32, 214))
    assert "1,290 would be predicted “Returned”, 120 rightly" in goal["figure-precision"].sentence.text()


@pytest.mark.parametrize(("power", "verdict"), [(1, "Yes"), (0.4, "No: ")])
def test_calibration_verdicts(app, write, power, verdict):
    y, _, scores = synthetic(3_000)
    app.open(write(table(actual=y, score=scores**power)))
    app.tab("Calibration")
    assert app["calibration-verdict"].text().startswith(verdict)


def test_comparing_matching_and_who_changes(app, write):
    y, old, new = synthetic(decimals=9)
    app.open(write(table(actual=y, champion=old, challenger=new)))
    app.tab("Compare")
    assert app["comparison-verdict"].text() == "By ROC AUC, “challenger” is better than “champion”."
    app.tab("Who changes", "comparison-tabs")
    app.click_row("changes", 0)
    assert len(app.column("actual")) == sum((new >= 0.5) & (old < 0.5) & (y == 1))
    app.tab("Models", "comparison-tabs")
    app.click("match-flagged")
    assert sum(new >= float(app["cutoff-of-model-2"].text())) == sum(old >= 0.5)


def test_each_model_has_its_own_direction(app, write):
    y, old, new = synthetic()
    app.open(write(table(defaulted=y, score_pd=new, score_bureau=(850 - 500 * old).round())))
    app.click("Flip the direction")
    app.tab("Compare")
    areas = [app.sheet("side-by-side")[name][0].split()[0] for name in ("score_pd", "score_bureau")]
    assert areas == [f"{sk.roc_auc_score(y, scores):.3f}" for scores in (new, old)]


def test_choices_that_another_file_cannot_meet_can_be_dropped(app, write):
    app.click("Sugar cubes")
    app.tab("Segments")
    app.break_down("Gender")
    app.click_row("segment-table", 1)
    app.will_choose(write(pd.read_csv(SUGAR_CUBES).drop(columns="Gender").to_csv(index=False)))
    app.menu("Apply the analysis to another file…")
    assert "no column “Gender”" in app["question"].text()
    app.click("Start afresh")
    assert sum(app.counts) == 323


def test_a_segment_narrows_the_whole_window(app):
    frame = pd.read_csv(SUGAR_CUBES).dropna()
    app.click("Sugar cubes")
    app.tab("Segments")
    app.break_down("Gender")
    assert app.sheet("segment-table")["Male"][0] == str(sum(frame["Gender"] == "Male"))
    app.click_chart("segments", 0.5, 1)
    app.tab("Overview")
    assert sum(app.counts) == sum(frame["Gender"] == "Male")


def test_the_window_the_saved_analysis_the_command_and_the_report_agree(app, tmp_path):
    shutil.copyfile(SUGAR_CUBES, path := tmp_path / "my data.csv")
    app.open(path)
    app.click("Filter…")
    app.pick("column", "Age")
    app.type("value", "20 to 60")
    app.tab("Cutoff")
    app.pick("goal-preset", "Flag at most so many rows")
    app.type("goal-bound", "50")
    app.click("Find the cutoff")
    app.tab("Overview")

    rows = pd.read_csv(path).query("20 <= Age <= 60")
    scores, returned = rows.iloc[:, 3].str.rstrip("%").astype(int), rows["Returned"] == "Returned"
    within_budget = [cutoff for cutoff in set(scores) if sum(scores >= cutoff) <= 50]
    best = max(within_budget, key=lambda cutoff: (sum(returned & (scores >= cutoff)), cutoff))
    expected = app.counts
    assert (app["cutoff"].text(), expected[0]) == (f"{best}%", sum(returned & (scores >= best)))

    app.will_choose(tmp_path / "a.sugarcube")
    app.menu("Save the analysis…")
    app.menu("Diabetes")
    app.open(tmp_path / "a.sugarcube")
    assert app.counts == expected
    assert app.button("Only Age: 20 to 60")

    app.menu("Copy as command")
    assert cells(evaluate(*words_of(QGuiApplication.clipboard().text())[2:])["models"][0]) == expected
    app.report(tmp_path / "report.html")
    report = html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    tp, fn, fp, tn = (
        int(count)
        for pair in re.findall(r"<tr><td>\S+</td><td>(\d+)</td><td>(\d+)</td></tr>", report)
        for count in pair
    )
    assert (tp, fp, fn, tn) == expected


def test_choices_without_a_flag_travel_in_a_saved_analysis(app, tmp_path):
    app.click("Fit: sales")
    app.click("fit")
    app.tick("fit-terms", "Radio")
    app.click("fit")
    app.tab("Overview")
    app.menu("Copy as command")
    app.will_choose(tmp_path / "fits.sugarcube")
    app.click("Save and copy…")
    first, second = evaluate(*words_of(QGuiApplication.clipboard().text())[2:])["models"]
    assert (f"{second['metrics']['r2']['value']:.3f}", first["name"]) == (app.shown("r2"), "Predicted Sales (fit 1)")
    assert json.loads((tmp_path / "fits.sugarcube").read_bytes())["version"] == 4


def test_data_that_moved_is_asked_for_and_a_change_is_told(app, tmp_path):
    shutil.copyfile(SUGAR_CUBES, path := tmp_path / "data.csv")
    evaluate(path, "--cutoff", "60%", "--save", tmp_path / "a.sugarcube")
    (moved := tmp_path / "april.csv").write_bytes(path.read_bytes() + b"328,40,Male,99%,Returned\n")
    path.unlink()
    app.open(tmp_path / "a.sugarcube")
    app.will_choose(moved)
    app.click("Find it…")
    assert app.counts == (25, 6, 56, 237)
    assert "comes from" in app["notice"].accessibleName()
