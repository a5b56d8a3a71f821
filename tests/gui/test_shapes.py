"""Tables of other shapes in the window, on synthetic data."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from sklearn.metrics import f1_score

from tests.core.test_targets import SCORES, TRUTH, WIDE
from tests.shapes import ACTUAL, FIRST, SECOND, long, one_model


def counts(actual, flags):
    return tuple(((flags == flag) & (actual == truth)).sum() for flag in (1, 0) for truth in (1, 0))


def models(app):
    return [model.name for model in app.session.study.models]


def drop(app, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    app.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *buttons))
    app.wait()


def test_each_target_keeps_its_prediction_and_its_cutoff(app, write):
    app.open(write(WIDE.to_csv(index=False)))
    app.type("cutoff", "0.2")
    app.pick("prediction", "abuse_score")
    app.pick("outcome", "threat")
    assert app.counts == counts(TRUTH[:, 2], SCORES[:, 2] >= 0.5)
    app.tab("Targets")
    app.type("cutoff", "0.7")
    assert [row[2] for row in app.sheet("targets").values()] == ["0.2", "0.5", "0.7"]
    assert f"{f1_score(TRUTH, SCORES >= [0.2, 0.5, 0.7], average='macro'):.3f}" in app["targets-verdict"].text()
    app.click_row("targets", 0)
    app.tab("Overview")
    assert app.counts == counts(TRUTH[:, 0], SCORES[:, 0] >= 0.2)
    app.menu("Undo")
    assert app.counts == counts(TRUTH[:, 2], SCORES[:, 2] >= 0.7)


def test_no_command_leaves_out_another_targets_cutoff(app, write):
    app.open(write(WIDE.to_csv(index=False)))
    app.type("cutoff", "0.2")
    app.menu("Copy as command")
    assert "--cutoff 0.2" in QGuiApplication.clipboard().text()
    app.pick("outcome", "spam")
    app.menu("Copy as command")
    assert "save" in app.message().lower()


def test_dropped_files_are_compared_and_do_not_follow_to_other_data(app, write):
    own = {"boost": one_model(FIRST), "forest": one_model(SECOND)[::-1]}
    drop(app, *(write(frame.to_csv(index=False), f"{name}.csv") for name, frame in own.items()))
    app.tab("Overview")
    app.pick("prediction", "forest")
    app.type("cutoff", "0.3")
    assert app.counts == counts(ACTUAL, SECOND >= 0.3)

    app.will_choose(write(one_model(SECOND).to_csv(index=False), "may_boost.csv"))
    app.menu("Apply the analysis to another file…")
    app.will_choose(write(one_model(FIRST).to_csv(index=False), "may_forest.csv"))
    app.click("Choose the other files…")
    assert app.counts == counts(ACTUAL, FIRST >= 0.3)
    app.click("more-roles")
    app.click("remove-files")
    assert models(app) == ["boost"]
    app.menu("Undo")
    assert models(app) == ["boost", "forest"]


def test_files_that_disagree_leave_the_open_one_as_it_was(app, write):
    app.open(write(one_model(FIRST).to_csv(index=False)))
    app.will_choose(write(one_model(SECOND, 1 - ACTUAL).to_csv(index=False), "other.csv"))
    app.menu("With other models’ files…")
    assert "disagree" in app.message()
    assert app.counts == counts(ACTUAL, FIRST >= 0.5)


def test_a_doubtful_model_column_is_asked_about_and_remembered(app, write):
    path = write(long("k", (1, 2)).to_csv(index=False))
    app.open(path)
    app.click("Yes, compare")
    assert models(app) == ["k 1", "k 2"]
    app.click("more-roles")
    app.pick("model-column", "(no column)")
    assert sum(app.counts) == 800
    app.menu("Undo")
    app.open(write(WIDE.to_csv(index=False), "another.csv"))
    app.open(path)
    assert models(app) == ["k 1", "k 2"]


def test_unpaired_runs_open_one_at_a_time(app, write):
    app.open(write(long().assign(id=range(800)).to_csv(index=False)))
    assert app.counts == counts(ACTUAL, FIRST >= 0.5)
    app.click("Show them all")
    app.click_row("runs", 1)
    app.tab("Overview")
    assert app.counts == counts(ACTUAL, SECOND >= 0.5)
    app.click("chip")
    assert "pool" in app["notice"].accessibleName()
    app.menu("Copy as command")
    assert "--model-column=" in QGuiApplication.clipboard().text()


@pytest.mark.parametrize("more", [{"is_fraud": 1}, {"cancel_date": "2026-03-04"}])
@pytest.mark.parametrize("order", [1, -1])
def test_scores_and_a_list_of_events_open_together(app, csv, more, order):
    scores = one_model(FIRST).drop(columns="y_true")
    events = scores.loc[ACTUAL == 1, ["id"]].assign(**more)
    drop(app, *[csv(scores, "scores.csv"), csv(events, "listed.csv")][::order])
    app.click("No event")
    assert app.counts == counts(ACTUAL, FIRST >= 0.5)
