"""Zooming, brushing and filling the window, with the mouse and the keys."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from core.charts.layers import Boxes, Dots
from tests.driver import CTRL, LEFT, PLAIN, SHIFT
from tests.helpers import LIKELIHOOD, SUGAR_CUBES

RANDOM = np.random.default_rng(3)
GUESSES = np.arange(10.0, 210.0, 5)
SHOPS = pd.DataFrame(
    {
        "shop": [f"S{number}" for number in range(40)],
        "region": ["North", "South"] * 20,
        "actual": GUESSES + RANDOM.integers(-9, 10, 40),
        "predicted": GUESSES,
    }
)


@pytest.fixture
def shops(app, csv):
    app.open(csv(SHOPS))
    return app


def legend(pane):
    return [entry.label for entry in pane.legend.entries]


def lit(pane):
    (dots,) = (one for one in pane.plot.layers if "selected" in getattr(one, "label", ""))
    return sorted(zip(dots.x.tolist(), dots.y.tolist(), strict=True))


def test_the_first_screen_tells_its_story_and_shows_no_tools(cubes):
    assert "wastes a cube" in cubes["notice"].accessibleName()
    assert legend(cubes["precision-recall"])[-2:] == ["At the cutoff", "Likely range (95%)"]
    for name in ("confusion", "precision-recall"):
        assert cubes[name].underMouse() or not any(
            one.isVisible() for one in cubes[name].tools.findChildren(QToolButton)
        )
    assert not cubes.all("training-rows")
    cubes.menu("Advertising")
    assert not any("cube" in one.accessibleName() for one in cubes.all("notice"))


def test_the_wheel_zooms_only_with_control_and_a_click_still_sets_the_cutoff(cubes):
    plot = cubes["precision-recall"].plot
    assert not cubes.scroll_chart("precision-recall", 0.9, 0.4, 3, PLAIN)
    assert plot.view == plot.whole
    before = plot.position_of(0.9, 0.4)[1]
    assert cubes.scroll_chart("precision-recall", 0.9, 0.4, 3)
    assert np.ptp(plot.view.x.span) == pytest.approx(1.05 / 1.4**3)
    assert (plot.position_of(0.9, 0.4)[1] - before).manhattanLength() < 12
    cubes.click_chart("precision-recall", 0.9, 0.4)
    assert cubes.counts == (72, 108, 8, 135)
    start = plot.view.x.start
    cubes.drag_chart("precision-recall", (0.7, 0.4), (0.8, 0.4), CTRL)
    assert plot.view.x.start == pytest.approx(start - 0.1, abs=0.01)
    assert cubes["cutoff"].text() == "10%"
    cubes.click("Zoom out")
    assert np.ptp(plot.view.x.span) == pytest.approx(2 * 1.05 / 1.4**3)
    cubes.click("Reset zoom")
    assert plot.view == plot.whole
    assert not cubes.all("reset-zoom")


def test_brushing_scores_lists_their_rows_and_leaves_the_cutoff(cubes):
    rows = pd.read_csv(SUGAR_CUBES).dropna(subset="Returned")
    scores = rows[LIKELIHOOD].str.rstrip("%").astype(int)
    cubes.tab("Curves")
    cubes.drag_chart("scores", (0.41, 0.1), (0.58, 0.1), SHIFT)
    wanted = rows[(scores >= 40) & (scores < 60)]
    assert cubes.column("CustomerID") == wanted["CustomerID"].astype(str).tolist()
    assert cubes.button("Score 40% to under 60%").text().endswith(f" {len(wanted)}")
    assert f"{len(wanted)} rows selected" in legend(cubes["roc"])
    assert cubes["cutoff"].text() == "30%"
    cubes.click("All")
    assert not any("selected" in label for label in legend(cubes["roc"]))


def test_a_dot_names_its_row_and_a_click_or_a_box_lists_rows(shops):
    row = SHOPS.iloc[17]
    QTest.mouseMove(*shops["actual-predicted"].plot.position_of(row.predicted, row.actual))
    shops.wait()
    assert shops["actual-predicted"].caption.text() == f"Row 18 (shop S17): actual {row.actual:g}, predicted 95"
    shops.click_chart("actual-predicted", row.predicted, row.actual)
    assert shops.column("shop") == ["S17"]
    shops.click_chart("actual-predicted", 20, 190)
    assert len(shops.column("shop")) == 40
    shops.drag_chart("actual-predicted", (47.5, 10), (102.5, 150))
    assert shops.column("shop") == SHOPS["shop"][SHOPS["predicted"].between(50, 100)].tolist()
    shops.drag_chart("actual-predicted", (150, 10), (200, 40))
    assert len(shops.column("shop")) == 11
    assert shops["actual-predicted"].caption.text() == "No rows lie there"


def test_rows_that_are_selected_in_a_sorted_table_light_up_on_every_tab(shops):
    shops["rows"].horizontalHeader().setSortIndicator(3, Qt.SortOrder.DescendingOrder)
    shops.wait()
    shops["rows"].selectRow(1)
    row = SHOPS.iloc[38]
    assert lit(shops["actual-predicted"]) == [(200, row.actual)]
    assert lit(shops["residuals"]) == [(200, row.actual - 200)]
    shops.tab("Residuals")
    assert [height for _, height in lit(shops["normal-quantiles"])] == [row.actual - 200]
    shops.tab("Overview")
    shops["rows"].clearSelection()
    assert legend(shops["residuals"]) == ["No error"]


def test_zooming_into_a_large_file_reaches_single_rows(app, csv):
    predicted = RANDOM.normal(100, 10, 30_000)
    rows = pd.DataFrame({"actual": predicted + RANDOM.normal(0, 3, 30_000), "predicted": predicted})
    app.open(csv(rows))
    plot = app["actual-predicted"].plot
    assert isinstance(plot.layers[0], Boxes)
    app.scroll_chart("actual-predicted", 100, 100, 10)
    inside = rows[rows["predicted"].between(*plot.view.x.span) & rows["actual"].between(*plot.view.y.span)]
    assert isinstance(plot.layers[0], Dots)
    assert plot.layers[0].x == pytest.approx(inside["predicted"].to_numpy())


def test_a_chart_fills_the_window_and_works_from_the_keys(shops):
    small = shops["actual-predicted"].size()
    shops.chart_menu("actual-predicted", "Fill the window")
    filled = shops["filled"]
    assert filled.width() > 2.5 * small.width()
    assert not shops.all("rows")
    shops.window.activateWindow()
    shops.wait(filled.hasFocus)
    for key in (Qt.Key.Key_Plus, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Return):
        QTest.keyClick(filled, key)
    view = filled.plot.view
    assert (view.x.start - filled.plot.whole.x.start) / np.ptp(filled.plot.whole.x.span) == pytest.approx(0.375)
    inside = SHOPS["predicted"].between(*view.x.span) & SHOPS["actual"].between(*view.y.span)
    assert shops.column("shop") == SHOPS["shop"][inside].tolist()
    QTest.keyClick(filled, Qt.Key.Key_Escape)
    assert not shops.all("filled")
    assert shops["actual-predicted"].plot.view == view


def test_colour_and_log_axes_come_from_the_menu_and_undo(shops):
    shops.chart_menu("actual-predicted", "region")
    north = shops["actual-predicted"].plot.layers[0]
    assert (north.label, north.x.tolist()) == ("North", GUESSES[::2].tolist())
    shops.chart_menu("actual-predicted", "Log axes")
    across = [shops["actual-predicted"].plot.position_of(value, 50)[1].x() for value in (20, 60, 180)]
    assert across[1] - across[0] == pytest.approx(across[2] - across[1], abs=2)
    shops.menu("Undo")
    shops.menu("Undo")
    assert legend(shops["actual-predicted"]) == ["Perfect prediction"]


def test_a_legend_wraps_only_between_entries(app, csv):
    names = [f"Probability from gradient boosting, run {run}" for run in "ABC"]
    actual = RANDOM.integers(2, size=200)
    app.open(csv(pd.DataFrame({"actual": actual} | {name: RANDOM.random(200) * 0.7 + 0.3 * actual for name in names})))
    own = app["precision-recall"].legend
    assert all(any(label.startswith(name) for label in legend(app["precision-recall"])) for name in names)
    lines = own.lines(own.width())
    assert all(sum(width for _, width in line) <= own.width() for line in lines)
    assert own.height() >= len(lines) * own.fontMetrics().height() > own.fontMetrics().height()


def test_the_first_column_stays_in_view_and_selects_its_row(app, csv):
    app.open(csv(SHOPS.assign(**{f"remark number {number}": "none given" for number in range(20)})))
    table = app["rows"]
    assert table.horizontalScrollBar().value() > 0
    first = table.first_column
    assert first.isVisible()
    y = table.horizontalHeader().height() + table.rowViewportPosition(2) + 5
    QTest.mouseClick(first, LEFT, pos=QPoint(10, y))
    assert lit(app["actual-predicted"]) == [(20, SHOPS["actual"][2])]
    assert table.horizontalScrollBar().value() > 0
    table.setCurrentIndex(table.model().index(2, 3))
    assert table.columnViewportPosition(3) >= first.width()
    QTest.mouseClick(first, LEFT, pos=QPoint(10, 5))
    app.wait()
    assert app.column("shop", 3) == ["S0", "S1", "S10"]


def test_a_click_gives_a_chart_the_keys(cubes):
    cubes["cutoff"].setFocus()
    cubes.click_chart("precision-recall", 0.6, 0.62)
    pane = cubes["precision-recall"]
    assert cubes.window.focusWidget() is pane
    cubes.type("cutoff", "10")
    for _ in range(4):
        next(one for one in pane.actions() if one.text() == "Zoom in").trigger()
    assert pane.plot.view.holds(72 / 80, 72 / 180)
    assert not pane.plot.view.holds(0.5, 0.5)
