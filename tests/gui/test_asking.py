"""The page of questions. Expected counts are worked out from the lists here."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tests.core.test_asking import study_table
from tests.helpers import SUGAR_CUBES, table


def previewed(app):
    return tuple(int(part.split()[0]) for part in app["answers-preview"].accessibleDescription().split(", "))


def press(app, key):
    QTest.keyClick(QApplication.focusWidget(), key)
    app.wait()


def counts_at_the_median(ill, marker, lower):
    flagged = marker <= np.median(marker) if lower else marker >= np.median(marker)
    return tuple(int(cell.sum()) for cell in (ill & flagged, ~ill & flagged, ill & ~flagged, ~ill & ~flagged))


@pytest.fixture
def markers(app, write):
    columns = study_table()
    app.open(write(table(**columns)))
    return columns["outcome"] == "Poor", columns["albumin"], columns["lactate"]


def test_all_is_asked_at_once_and_confirmed_in_one_step(app, markers):
    ill, albumin, lactate = markers
    assert len(app.all("question")) == 3
    assert app["answer-prediction"].currentText().startswith(f"albumin   ({albumin[0]}, {albumin[1]}, ")
    assert app["answer-direction"].currentText() == "Lower values mean “Poor”"
    assert previewed(app) == counts_at_the_median(ill, albumin, lower=True)

    app.pick_answer("prediction", "lactate")
    assert app["answer-direction"].currentText() == "Higher values mean “Poor”"
    assert previewed(app) == counts_at_the_median(ill, lactate, lower=False)
    assert not app.session.can_undo

    app.click("Continue")
    assert app.counts == counts_at_the_median(ill, lactate, lower=False)
    app.menu("Undo")
    assert len(app.all("question")) == 3
    assert not app.session.can_undo


def test_the_class_is_asked_apart_from_the_direction(app, markers):
    ill, albumin, _ = markers
    app.pick_answer("positive", "Good")
    assert previewed(app) == counts_at_the_median(~ill, albumin, lower=False)
    app.pick_answer("direction", "Lower")
    assert app["answer-positive"].currentText().startswith("Good")
    assert previewed(app) == counts_at_the_median(~ill, albumin, lower=True)
    assert "worse than chance" in app["answers-preview"].figures.text()


def test_the_keyboard_alone_will_do(app, markers):
    ill, _, lactate = markers
    for _ in range(3):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Backtab)
    assert QApplication.focusWidget() is app["answer-prediction"]
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Down)
    press(app, Qt.Key.Key_Return)  # Before the preview has caught up.
    assert app.counts == counts_at_the_median(ill, lactate, lower=False)


def test_a_raw_table_is_offered_a_fit(app, markers):
    app.click("Fit a model…")
    assert app.all("fit-terms")


def test_a_single_question_takes_one_click(app, write):
    app.open(write("status,score\n2,0.9\n2,0.7\n1,0.6\n2,0.4\n1,0.3\n"))
    assert app["question"].text() == "Which class are you looking for?"
    assert previewed(app) == (2, 1, 1, 1)
    press(app, Qt.Key.Key_Tab)
    assert previewed(app) == (1, 2, 1, 1)
    app.click("2")
    assert app.counts == (2, 1, 1, 1)


def test_one_click_does_not_confirm_a_guess_that_was_not_in_view(app, write):
    columns = study_table()
    app.open(write(table(outcome=columns["outcome"], score=columns["lactate"])))
    app.click("Good")
    assert app["answer-direction"].currentText() == "Lower values mean “Good”"
    app.click("Continue")
    assert app.counts == counts_at_the_median(columns["outcome"] == "Good", columns["lactate"], lower=True)


def test_the_decimal_mark_is_asked_for_only_when_nothing_settles_it(app, write):
    app.open(write("sales;forecast\n1.250;1.300\n2.500;2.400\n3.125;3.125\n"))
    assert "MAE 0.05." in app["answers-preview"].figures.text()
    app.click("A comma: 1.250,75")
    assert app.shown("mae") == "50"


def test_labels_only_are_paired_and_have_no_cutoff(app, write):
    app.open(write("actual,predicted\nReturned,Will return\nLeft,Will return\nLeft,Won't\nLeft,Won't\n"))
    app.pick_answer("same_class", "Returned", 0)
    app.pick_answer("same_class", "Left", 1)
    app.click("Continue")
    assert app.counts == (1, 1, 0, 2)
    assert not app.all("cutoff")


def test_two_classes_trade_their_columns(app, write):
    high = np.array([0.9, 0.8, 0.3, 0.6, 0.2, 0.1, 0.4])
    app.open(write(table(actual=[1, 1, 1, 0, 0, 0, 0], prob_cat=high, prob_dog=(1 - high).round(1))))
    assert previewed(app) == (2, 1, 1, 3)
    app.pick_answer("class_score", "prob_cat", 0)
    assert [picker.value for picker in app.all("answer-class_score")] == [("prob_cat",), ("prob_dog",)]
    assert previewed(app) == (1, 3, 2, 1)


def test_the_file_may_have_no_outcomes(app, write):
    scores = [0.9, 0.8, 0.3, 0.6, 0.2, 0.1, 0.4]
    app.open(write(table(sex=[1, 0, 1, 0, 1, 0, 0], won=[1, 1, 1, 0, 0, 0, 0], score=scores)))
    app.click("The file has no outcomes")
    assert app.column("Model prediction").count("Positive") == 3


def test_answers_that_do_not_work_together_cannot_be_confirmed(app, write):
    app.open(write(table(**study_table(), empty="")))
    app.pick_answer("prediction", "empty")
    assert "“empty” is empty" in app["answers-preview"].figures.text()
    assert not app.button("Continue").isEnabled()
    app.pick_answer("prediction", "lactate")
    assert app.button("Continue").isEnabled()


def test_what_was_assumed_opens_the_same_page(app):
    app.open(SUGAR_CUBES)
    app.type("cutoff", "30")
    app.click("What was assumed")
    assert previewed(app) == (48, 29, 32, 214)
    other = app["answer-positive"].itemText(1 - app["answer-positive"].currentIndex()).split("   ")[0]
    app.pick_answer("positive", other)
    assert app["answer-direction"].currentText() == f"Lower values mean “{other}”"
    assert any(f"“{other}” is the positive class" in label.text() for label in app.window.findChildren(QLabel))
    turned = previewed(app)
    assert (turned[0] + turned[2], app.counts) == (243, (48, 29, 32, 214))
    QTest.keyClick(app["answer-positive"], Qt.Key.Key_Return)
    app.wait()
    assert (app.counts, app.all("answers-preview")) == (turned, [])
    app.menu("Undo")
    assert app.counts == (48, 29, 32, 214)


def test_cancelling_changes_nothing(app):
    app.open(SUGAR_CUBES)
    app.click("What was assumed")
    app.pick_answer("prediction", "Age")
    app.click("Cancel")
    assert not app.session.can_undo


def test_whether_one_of_three_labels_was_right_is_no_outcome(app, write):
    app.open(write("pred,correct\n" + "cat,True\ndog,False\nfox,True\ndog,True\ncat,False\n" * 20))
    assert app.all("answer")[0].text() == "The file has no outcomes"
