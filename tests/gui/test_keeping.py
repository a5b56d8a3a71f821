"""A rule stays put, and no work is lost."""

import json
import threading

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QGuiApplication, QImageReader, QKeySequence, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from core.analysis import choices
from gui import state, theme
from gui.widgets import settings
from tests.driver import App
from tests.helpers import ROOT, SAMPLES, SUGAR_CUBES, read_rows, synthetic, table
from tests.months import APRIL, MARCH, best_within_budget, counts_of

PASTED = "actual\tscore\nyes\t0.9\nno\t0.6\nno\t0.1\n"


@pytest.fixture
def csv(write):
    return lambda frame, name="april.csv": write(frame.to_csv(index=False), name)


@pytest.fixture
def march(app, csv):
    app.open(csv(MARCH, "march.csv"))
    return app


@pytest.fixture
def gate(monkeypatch):
    """While it is cleared, every load and every edit waits."""
    gate, load = threading.Event(), state.load
    gate.set()
    monkeypatch.setattr(state, "load", lambda *arguments: gate.wait(60) and load(*arguments))
    yield gate
    gate.set()


def find_within_budget(app, budget):
    app.tab("Cutoff")
    app.pick("goal-preset", "Flag at most so many rows")
    app.type("condition-1-bound", str(budget))
    app.click("find")


def apply_to(app, path):
    app.will_choose(path)
    app.menu("Apply the analysis to another file…")


def notices(app):
    return " ".join(notice.accessibleName() for notice in app.all("notice"))


def choose_at_once(app, name, text):
    box = app[name]
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_looking_at_a_segment_shows_the_same_cutoff_there(march):
    find_within_budget(march, 60)
    march.tab("Segments")
    march.pick("segment", "zone")
    march.click_row("segment-table", 2)
    march.tab("Overview")
    south, cutoff = MARCH[MARCH["zone"] == "South"], best_within_budget(MARCH, 60)
    assert march.counts == counts_of(south, south["score"] >= cutoff)
    march.tab("Cutoff")
    assert "600 rows, not the ones now in use" in march["goal-verdict"].text()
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


def test_choices_come_back_after_another_file_and_after_a_crash(march, tmp_path):
    march.pick("positive", "no")
    march.type("cutoff", "0.2")
    expected = counts_of(MARCH, MARCH["score"] <= 0.2, "no")
    after_a_crash = App()
    after_a_crash.open(tmp_path / "march.csv")
    assert after_a_crash.counts == expected
    after_a_crash.close()

    march.menu("Diabetes")
    march.open(tmp_path / "march.csv")
    assert (march.counts, notices(march).count("earlier choices")) == (expected, 1)
    march.click("Start afresh")
    march.menu("Diabetes")
    march.open(tmp_path / "march.csv")
    assert (march.counts, notices(march)) == (counts_of(MARCH, MARCH["score"] >= 0.5), "")


def test_clearing_the_recent_files_forgets_and_samples_start_fresh(march, tmp_path):
    march.type("cutoff", "0.2")
    march.open(SUGAR_CUBES)
    march.type("cutoff", "60")
    march.menu("Sugar cubes")
    assert march["cutoff"].text() == "30%"
    recent = next(menu for menu in march.window.findChildren(QMenu) if "recent" in menu.title())
    recent.aboutToShow.emit()
    recent.actions()[-1].trigger()
    march.open(tmp_path / "march.csv")
    assert march["cutoff"].text() == "0.5"
    assert not list((tmp_path / "settings").rglob("*.sugarcube"))


def test_undo_brings_back_what_an_open_or_a_paste_replaced(march):
    march.type("cutoff", "0.2")
    QGuiApplication.clipboard().setText(PASTED)
    march.menu("Paste a table")
    march.menu("Diabetes")
    march.menu("Undo")
    assert march.counts == (1, 1, 0, 1)
    march.menu("Undo")
    assert march.counts == counts_of(MARCH, MARCH["score"] >= 0.2)
    march.menu("Redo")
    assert march.counts == (1, 1, 0, 1)


def test_closing_asks_about_a_pasted_table_with_work_on_it(app, tmp_path):
    QGuiApplication.clipboard().setText(PASTED)
    app.menu("Paste a table")
    app.type("cutoff", "0.7")
    app.menu("Diabetes")
    assert not app.window.close()
    app.click("Go back to it")
    assert not app.window.close()
    app.will_choose(tmp_path / "kept.sugarcube")
    app.click("Save…")
    assert (app.window.isVisible(), (tmp_path / "kept.txt").read_text()) == (False, PASTED)


def test_edits_during_a_job_are_all_kept_and_each_undo_takes_back_one(march, gate):
    gate.clear()
    choose_at_once(march, "positive", "no")
    march["cutoff-slider"].setValue(20)
    march.menu("Reload", wait=False)
    march.session.edit(choices.WHERE.to((("zone", "North"),)))
    gate.set()
    march.wait()
    north = MARCH[MARCH["zone"] == "North"]
    assert march.counts == counts_of(north, north["score"] <= 0.2, "no")

    gate.clear()
    for _ in range(2):
        march.menu("Undo", wait=False)
    gate.set()
    march.wait()
    assert march.counts == counts_of(MARCH, MARCH["score"] <= 0.5, "no")


def test_an_edit_during_another_file_s_load_stays_with_its_own_file(march, gate, csv):
    gate.clear()
    march.window.open_file(csv(APRIL))
    choose_at_once(march, "positive", "no")
    march["cutoff-slider"].setValue(20)
    gate.set()
    march.wait()
    assert march.counts == counts_of(APRIL, APRIL["score"] >= 0.5)
    march.menu("Undo")
    assert march.counts == counts_of(MARCH, MARCH["score"] <= 0.2, "no")


def test_charts_are_exported_from_the_file_that_the_dialog_was_opened_on(march, gate, tmp_path):
    gate.clear()
    march.window.open_file(SAMPLES / "diabetes.csv")
    march.menu("Charts…", wait=False)
    gate.set()
    march.wait()
    march.pick("format", "SVG drawing, with text that can be edited")
    march.will_choose(tmp_path / "grid.svg")
    march.click("confirm")
    assert "False negative" in (tmp_path / "grid.svg").read_text(encoding="utf-8")


def test_a_chart_too_large_for_the_clipboard_is_not_called_copied(march):
    limit = QImageReader.allocationLimit()
    QImageReader.setAllocationLimit(1)
    march.menu("Charts…")
    march.click("copy")
    QImageReader.setAllocationLimit(limit)
    assert ("too large" in march.message(), march["message"].text()) == (True, "")


def test_fitting_keeps_the_ticked_models_and_their_directions(app, csv):
    app.open(csv(MARCH.assign(points=(850 - 500 * MARCH["score"] ** 0.5 + MARCH["age"]).round())))
    app.tab("Compare")
    app.tick("models", "points")
    app.click("Flip the direction")
    app.menu("Fit a model…")
    app.tick("fit-terms", "amount")
    app.click("fit")
    directions = {model.name: model.columns.lower_is_positive for model in app.session.study.models}
    assert directions == {"score": False, "points": True, "Probability of actual = yes (fit 1)": False}


def test_a_cosmetic_choice_keeps_the_table_s_place_and_selection(app, write):
    y, old, new = synthetic()
    app.open(write(table(actual=y, score_old=old, score_new=new, zone=list("NS") * 200)))
    rows = app["rows"]
    rows.selectRow(150)
    rows.verticalScrollBar().setValue(148)
    app.tab("Segments")
    for name, text in (("segment", "zone"), ("segment-metric", "Precision"), ("prediction", "score_new")):
        app.pick(name, text)
        assert (rows.verticalScrollBar().value(), [one.row() for one in rows.selectionModel().selectedRows()]) == (
            148,
            [150],
        )
    assert app.column("Model prediction") == ["1" if score >= 0.5 else "0" for score in new]


def test_a_new_file_gets_no_leftovers(march, csv):
    find_within_budget(march, 60)
    march.click("state-prevalence")
    march.type("prevalence", "2")
    march.menu("Fit a model…")
    march.tick("fit-terms", "age")
    march.type("seed", "7")
    march["rows"].horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
    march.open(csv(APRIL))
    assert march.column("id", 3) == ["1", "2", "3"]
    march.tab("Cutoff")
    assert (march["goal-preset"].currentText(), march["prevalence"].text()) == ("Catch at least so many", "5%")
    march.menu("Fit a model…")
    assert (march["fit-terms"].ticked, march["seed"].text()) == ([], "42")


def test_sub_tabs_come_back_after_files_without_them(app, csv, write):
    for _ in range(2):
        app.open(csv(MARCH.assign(score=MARCH["score"] * 40)))
        for page, tabs in (("Compare", "compare-charts"), ("Cutoff", "cutoff-charts")):
            app.tab(page)
            assert len(app.tabs(tabs)) > 1
        app.open(write("status,marker\n2,0.9\n2,0.7\n1,0.6\n2,0.4\n1,0.3\n"))
    app.open(csv(MARCH.assign(score=MARCH["score"] * 40)))
    app.tab("Compare")
    assert app.tabs("compare-charts") == ["Precision and recall", "ROC"]
    app.tab("Cutoff")
    assert app.tabs("cutoff-charts") == ["Figures", "Gains", "Lift", "Tenths"]


@pytest.mark.parametrize(
    ("metric", "typed", "bound"),
    [("positive likelihood ratio", "2,5", 2.5), ("recall", "72,5", 0.725), ("rows flagged", "1,550", 1550)],
)
def test_number_boxes_read_as_the_cutoff_box_does_in_any_locale(march, metric, typed, bound):
    QLocale.setDefault(QLocale(QLocale.Language.German))
    try:
        march.tab("Cutoff")
        march.pick("condition-1", metric)
        march.type("condition-1-bound", typed)
        march.click("find")
        march.menu("Fit a model…")
        march.type("seed", "2,5")
    finally:
        QLocale.setDefault(QLocale.c())
    assert (march.session.study.analysis.goal.conditions[0].bound, march["seed"].text()) == (bound, "42")


def test_the_figures_csv_has_the_comparisons(app, write, tmp_path):
    y, old, new = synthetic()
    app.open(write(table(actual=y, score_old=old, score_new=new)))
    app.will_choose(tmp_path / "figures.csv")
    app.menu("Figures…")
    row = next(row for row in read_rows(tmp_path / "figures.csv") if row["metric"] == "accuracy_difference")
    assert (row["model"], row["baseline"], 0 < float(row["p_value"]) <= 1) == ("score_new", "score_old", True)
    assert float(row["value"]) == pytest.approx(((new >= 0.5) == y).mean() - ((old >= 0.5) == y).mean())


def test_a_huge_number_in_the_layout_does_not_stop_the_start(app):
    settings().setValue("layout/workspace", f"{10**30} 5")
    second = App()
    second.click("Sugar cubes")
    assert second["rows"].height() > 50
    second.close()


def test_lists_follow_a_change_of_theme(march):
    march.tab("Compare")
    try:
        theme.use_theme("Dark")
        march.wait()
        picture = march["models"].grab().toImage()
        assert picture.pixelColor(picture.width() // 2, picture.height() - 8).lightness() < 80
        assert march["models"].palette().color(QPalette.ColorRole.Text).lightness() > 160
    finally:
        theme.use_theme("System")


def test_undo_by_key_works_from_a_box_once_its_text_is_entered(march):
    march.window.activateWindow()
    march.wait(march.window.isActiveWindow)
    march.type("cutoff", "0,7")
    QTest.keySequence(march["cutoff"], QKeySequence.StandardKey.Undo)
    march.wait()
    assert march["cutoff"].text() == "0.5"


def test_applying_a_rule_leaves_the_other_file_s_own_choices_remembered(march, csv, tmp_path):
    march.open(april := csv(APRIL))
    march.type("cutoff", "0.77")
    march.open(tmp_path / "march.csv")
    apply_to(march, april)
    march.menu("Undo")
    march.open(april)
    assert march["cutoff"].text() == "0.77"


def test_a_budget_met_on_some_rows_says_what_it_flags_of_all(march):
    march.tab("Segments")
    march.pick("segment", "zone")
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
    app.click("Flip the direction")
    app.tab("Cutoff")
    assert app["goal-verdict"].text() == verdict != ""
