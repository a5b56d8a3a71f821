"""The window shows what the open file has a use for, and says each thing once."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QMenu
from sklearn.metrics import confusion_matrix, roc_auc_score

from tests.driver import CTRL, SHIFT
from tests.helpers import SAMPLES, SUGAR_CUBES
from tests.months import APRIL, MARCH


def entries(menu):
    for action in (one for one in menu.actions() if one.isVisible() and one.text()):
        inner = action.menu()
        yield from entries(inner) if isinstance(inner, QMenu) else [action]


def test_the_first_screen_says_what_the_cutoff_catches_and_wastes(cubes):
    lead = cubes["overview-lead"]
    assert lead.text() == "This cutoff catches 48 of the 80 “Returned” and misses 32, with 29 false positives."
    cubes["cutoff-slider"].setValue(10)
    assert lead.text() == "This cutoff catches 72 of the 80 “Returned” and misses 8, with 108 false positives."
    names = [one.text() for one in cubes.window.findChildren(QAbstractButton) if one.isVisible()]
    assert [name for name in names if name.startswith("More")] == ["More figures"]


def test_curves_and_classes_start_with_their_answer(cubes):
    rows = pd.read_csv(SUGAR_CUBES).dropna(subset="Returned")
    area = roc_auc_score(rows["Returned"] == "Returned", rows.iloc[:, 3].str.rstrip("%").astype(int))
    cubes.tab("Curves")
    assert f"“Didn’t” {area:.0%} of the time (ROC AUC {area:.3f})" in cubes["curves-lead"].text()

    digits = pd.read_csv(SAMPLES / "digits.csv")
    grid = confusion_matrix(digits["Actual digit"], digits.iloc[:, 2:].to_numpy().argmax(1))
    worst = (grid.diagonal() / grid.sum(1)).argmin()
    cubes.menu("Handwritten digits")
    cubes.tab("Classes")
    assert f"“{worst}”: {grid[worst, worst]} of {grid[worst].sum()} are found" in cubes["classes-lead"].text()


def test_guessing_is_spelled_with_the_digits_of_the_accuracy(app, csv):
    cells = np.repeat([[1, 0.9], [0, 0.9], [1, 0.1], [0, 0.1]], [16, 10, 100, 9874], axis=0)
    app.open(csv(pd.DataFrame({"actual": cells[:, 0].astype(int), "score": cells[:, 1]})))
    assert app.shown("accuracy") == "98.9%"
    assert app["figure-accuracy"].sentence.text().endswith("gets 98.8%.")


def test_tabs_that_would_be_empty_wait_to_be_asked_for(cubes):
    assert cubes.tabs() == ["Overview", "Curves", "Cutoff", "Calibration", "Segments"]
    QTest.keyClick(cubes.window, Qt.Key.Key_3, CTRL)
    assert cubes["tabs"].tabText(cubes["tabs"].currentIndex()) == "Cutoff"
    cubes.menu("With another column of this file")
    assert cubes.all("models")
    assert "With another &column of this file" in [one.text() for one in entries(cubes.window.menuBar())]
    cubes.menu("Handwritten digits")
    assert cubes.tabs() == ["Overview", "Classes"]


def test_no_menu_entry_is_grey_but_undo_and_redo(app):
    for sample in (None, "Sugar cubes", "Fit: sales", "Handwritten digits"):
        if sample:
            app.menu(sample)
        found = list(entries(app.window.menuBar()))
        assert {one.text() for one in found if not one.isEnabled()} <= {"&Undo", "&Redo"}
        assert len({one.text() for one in found}) == len(found)


def test_the_rows_fold_away_until_some_are_picked(cubes):
    cubes.tab("Curves")
    assert not cubes.all("rows")
    cubes.drag_chart("scores", (0.41, 0.1), (0.58, 0.1), SHIFT)
    assert cubes.all("rows")
    cubes.tab("Cutoff")
    assert not cubes.all("rows")
    cubes.menu("The rows")
    assert cubes["rows"].hasFocus()


def test_the_rows_fill_what_the_tables_leave_blank(app):
    app.menu("Payment fraud")
    usual = app["rows"].height()
    app.tab("Segments")
    assert app["rows"].height() > 1.5 * usual
    assert not app["weak-spots"].verticalScrollBar().maximum()
    app.tab("Over time")
    assert app.all("rows")
    assert not app["against-reference"].verticalScrollBar().maximum()
    app.tab("By period", "over-time-views")
    assert not app.all("rows")
    app.tab("Overview")
    assert abs(app["rows"].height() - usual) <= 2


def test_the_figures_under_each_form_follow_the_cutoff(cubes):
    cubes.tab("Cutoff")
    assert cubes.sheet("at-the-rule")["Recall"][0] == f"{48 / 80:.0%}"
    cubes["cutoff-slider"].setValue(10)
    assert cubes.sheet("at-the-rule")["Recall"][0] == f"{72 / 80:.0%}"
    cubes.tab("Payoffs", "cutoff-forms")
    assert cubes.sheet("at-the-rule")["Precision"][0] == f"{72 / 180:.0%}"


def test_a_wide_table_opens_with_the_outcome_beside_the_whole_verdicts(app):
    app.menu("Handwritten digits")
    table = app["rows"]
    for place in (1, 12, 13):
        left = table.columnViewportPosition(place)
        assert table.first_column.room <= left <= table.viewport().width() - table.columnWidth(place)
    app.menu("Sugar cubes")
    assert [table.horizontalHeader().visualIndex(place) for place in range(8)] == list(range(8))


def test_calm_notices_come_one_at_a_time(app, csv):
    path = csv(MARCH.assign(score=MARCH["score"] / 10), "march.csv")
    app.open(path)
    app.menu("Clinical words: sensitivity, specificity")
    app.open(csv(APRIL, "april.csv"))
    app.open(path)
    for start in ("Your earlier choices", "The first cutoff"):
        (notice,) = app.all("notice")
        assert notice.accessibleName().startswith(start)
        app.click("Hide")
