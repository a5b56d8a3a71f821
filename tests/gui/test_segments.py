"""The Segments tab: weak spots first, and then one column at a time."""

import re

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.panes.chart_pane import ChartPane
from tests.core.test_weak_spots import BLIND, GIFTS, RISK, SOUND


def test_it_opens_on_the_weak_spot_and_a_click_shows_its_rows(app, write):
    app.open(write(BLIND.to_csv(index=False)))
    app.tab("Segments")
    app.type("cutoff", "0.2")
    missed = np.sum(GIFTS & (BLIND["actual"] == 1) & (BLIND["score"] < 0.2))
    verdict = app["segments-verdict"].text()
    assert verdict.startswith("Where channel is Online and product is Gift card, the model catches")
    assert verdict.endswith(f"{missed} missed.")
    app.click_row("weak-spots", 0)
    assert app.column("age") == BLIND["age"][GIFTS].astype(str).tolist()
    app["cutoff-slider"].setValue(90)  # Its figures follow at once, before the search is made again.
    assert app["segments-verdict"].text().endswith(f"{BLIND['actual'][GIFTS].sum()} missed.")


def test_grades_go_by_risk_and_the_table_sorts(app, write):
    grades = np.array(["AAA", "AA", "A", "BBB"])[np.digitize(RISK, (0.05, 0.1, 0.3))]
    app.open(write(SOUND.assign(rating=grades).to_csv(index=False)))
    app.tab("Segments")
    assert app["segments-verdict"].text().startswith("No weak spot")
    app.click_row("searched", list(app.sheet("searched")).index("rating"))
    assert list(app.sheet("segment-table")) == ["All rows", "AAA", "AA", "A", "BBB"]
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Space):
        QTest.keyClick(app["segment-table"], key)
    names, sizes = np.unique(grades, return_counts=True)
    assert list(app.sheet("segment-table"))[1:] == names[np.argsort(-sizes)].tolist()
    app.click_row("segment-table", 1)
    assert app.session.study.prepared.scope.used == sizes.max()


def test_bands_of_points_are_grades_and_keep_their_edges(app, write):
    app.open(write(SOUND.assign(band=(600 - 200 * RISK).round()).to_csv(index=False)))
    app.tab("Segments")
    app.break_down("band")
    assert app["segments-verdict"].text().startswith("The actual rate is within chance")
    app.type("edges", "500, 550")
    app.break_down("age")
    assert len(app.sheet("segment-table")) > 4
    app.break_down("band")
    assert list(app.sheet("segment-table"))[1:] == ["under 500", "500 to under 550", "550 or more"]


def test_a_segment_that_broke_midway_is_not_called_alike(app, write):
    broken = (SOUND["channel"] == "Shop") & (SOUND["day"].rank(pct=True) > 0.6)
    app.open(write(SOUND.assign(score=np.where(broken, RISK[::-1], RISK)).to_csv(index=False)))
    app.tab("Segments")
    app.break_down("channel")
    app.pick("segment-metric", "Recall")
    verdict = app["segments-verdict"].text()
    assert "Errors in “Shop” change along “day”" in verdict
    assert "there is a weak spot where channel is Shop and day is" in verdict


def test_the_better_model_is_starred(app, write):
    app.open(write(BLIND.assign(score_new=RISK).to_csv(index=False)))
    app.tab("Segments")
    app.break_down("product")
    row = dict(zip(app["segment-table"].sheet.headers[1:], app.sheet("segment-table")["Gift card"], strict=True))
    assert (row["Recall: score"][-1], row["Recall: score_new"][-1]) == ("▼", "★")


def test_the_better_model_is_starred_even_where_both_do_badly(app):
    app.menu("Breast cancer")
    app.tab("Segments")
    app.break_down("mean radius")
    logistic, forest = app.sheet("segment-table")["11.4 to under 12.8"][2:4]
    assert (logistic[-2:], forest[-1]) == ("▼★", "▼")


def test_the_sentence_names_the_segment_that_another_model_serves_well(app, write):
    random, actual = np.random.default_rng(3), 100 + 50 * RISK
    noise = random.normal(size=(2, len(RISK))) * np.where(SOUND["product"] == "Toy", 20, 2)
    forecasts = {"forecast_a": actual + noise[0] + 8 * (SOUND["product"] == "Lamp"), "forecast_b": actual + noise[1]}
    app.open(write(SOUND[["product"]].assign(actual=actual, **forecasts).to_csv(index=False)))
    app.tab("Segments")
    app.break_down("product")
    app.pick("segment-metric", "MAE")
    assert re.match("MAE is [0-9.]+ in “Lamp”.*“forecast_b” has 1", app["segments-verdict"].text())


def test_is_not_leaves_rows_out(app, write):
    app.open(write(SOUND.to_csv(index=False)))
    app.click("filter")
    app.pick("column", "channel")
    app.pick("relation", "is not")
    app.type("value", "Shop")
    assert app.session.study.prepared.scope.used == sum(SOUND["channel"] != "Shop")
    assert app["chip"].text().startswith("Without channel: Shop")


def test_a_chart_that_scrolls_has_its_scale_at_the_top(app, write):
    rows = np.arange(len(SOUND))
    app.open(write(SOUND.assign(store=[f"S{row % 40}" for row in rows], side=np.where(rows % 2, "L", "R")).to_csv()))
    app.tab("Segments")
    for column, side in (("store", "top"), ("side", "bottom")):
        app.break_down(column)
        pane = next(one for one in app.window.findChildren(ChartPane, "segments") if one.isVisible())
        axes = {name: pane.plot._item.getAxis(name) for name in ("top", "bottom")}
        assert [name for name, axis in axes.items() if axis.isVisible() and axis.labelText == "Recall"] == [side]


def test_a_column_opens_on_the_figure_that_made_it_a_weak_spot(app):
    app.click("Payment fraud")
    app.tab("Segments")
    assert not app.all("segment")
    figure, stake = (app["weak-spots"].sheet.rows[0][place] for place in (2, -2))
    assert (figure, stake.split(" ", 1)[1]) == ("False positive rate", "extra false alarms")
    app.break_down("Paid with")
    assert re.match("False positive rate is [0-9]+% in “Mobile wallet”", app["segments-verdict"].text())


def test_the_score_opens_on_its_back_test_whatever_figure_was_shown(app):
    app.menu("Payment fraud")
    app.tab("Segments")
    app.break_down("Paid with")
    app.pick("segment-metric", "False positive rate")
    app.pick("segment", "Probability of fraud")
    assert app["segment-metric"].currentText() == "Actual rate"
