"""Each caution in the window comes with a button that mends it."""

import numpy as np

from tests.gui.steps import notices
from tests.helpers import synthetic, table


def width(app):
    low, high = app["figure-recall"].interval.text().removeprefix("likely ").replace("%", "").split(" to ")
    return float(high) - float(low)


def test_a_guessed_cluster_is_told_and_can_be_turned_off(app, write):
    y, scores, _ = synthetic(150)
    app.open(write(table(patient_id=np.tile(np.arange(150), 9), actual=np.tile(y, 9), score=np.tile(scores, 9))))
    assert "1,350 rows from 150 patients" in notices(app)
    grouped = width(app)
    app.click("more-roles")
    assert app["cluster"].currentText() == "patient_id"
    app.pick("cluster", "(none)")
    assert width(app) < grouped / 2.5
    assert "patients" not in notices(app)


def test_a_few_clusters_are_offered(app, write):
    y, scores, _ = synthetic()
    app.open(write(table(subject_id=np.arange(400) % 12, actual=y, score=scores)))
    app.click("Group the rows by it")
    assert "400 rows from 12 subjects" in notices(app)


def test_a_useless_first_cutoff_offers_to_find_one(app, write):
    y, scores, _ = synthetic()
    app.open(write(table(actual=y, score=scores / 3)))
    assert app.counts[:2] == (0, 0)
    app.click("Find the best balance")
    assert app.session.study.model.counts.tp > y.sum() / 2
    assert "first cutoff" not in notices(app)


def test_one_click_makes_a_floor_hold_and_a_moved_cutoff_hides_the_outlook(app):
    app.click("Sugar cubes")
    app.tab("Cutoff")
    app.click("find")
    caught = app.session.study.model.counts.tp
    assert "floor on recall may fail" in app["floor-caution"].text()
    app.click("make-it-hold")
    assert app.session.study.model.counts.tp > caught
    assert app["confident"].isChecked()
    assert app.all("expected")
    assert not app.all("floor-caution")
    app.type("cutoff", "60")
    assert not app.all("expected")


def test_unalike_cutoffs_offer_a_match(app, write):
    y, old, new = synthetic(1_000)
    app.open(write(table(actual=y, score_old=old, score_new=new**3)))
    app.tab("Compare")
    assert app["comparison-verdict"].text() == "By ROC AUC, “score_new” is better than “score_old”."
    assert "compare the cutoffs more than the models" in app["unalike-cutoffs"].text()
    app.click("match-unalike")
    assert not app.all("unalike-cutoffs")
    assert app.sheet("differences")["Precision"][0] == "Better"


def test_no_remedy_is_offered_before_its_caution(app):
    app.click("Sugar cubes")
    app.tab("Cutoff")
    assert not app.all("make-it-hold")
    app.tab("Compare")
    assert not app.all("match-unalike")
