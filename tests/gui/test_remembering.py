"""No work is lost: choices come back, and Undo crosses files and jobs."""

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from core.analysis import choices
from tests.driver import App
from tests.gui.steps import apply_to, notices
from tests.helpers import SAMPLES, SUGAR_CUBES
from tests.months import APRIL, MARCH, counts_of

PASTED = "actual\tscore\nyes\t0.9\nno\t0.6\nno\t0.1\n"


def choose_at_once(app, name, text):
    box = app[name]
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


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


def test_choices_come_back_when_the_same_files_are_opened_together(app, csv):
    rows = MARCH[["actual", "score"]].assign(id=range(len(MARCH)))
    files = [csv(rows.assign(score=rows["score"] ** power), f"model{power}.csv") for power in (1, 2, 3)]

    def cutoff_on_opening(paths):
        app.menu("Diabetes")
        app.window.open_files(paths)
        app.wait()
        return app["cutoff"].text()

    cutoff_on_opening(files)
    app.type("cutoff", "0.2")
    assert [cutoff_on_opening(paths) for paths in (files, files[::-1], files[:2])] == ["0.2", "0.2", "0.5"]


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
    march.pick("chart", "Confusion matrix")
    march.pick("format", "SVG drawing, with text that can be edited")
    march.will_choose(tmp_path / "grid.svg")
    march.click("confirm")
    assert "False negative" in (tmp_path / "grid.svg").read_text(encoding="utf-8")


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
