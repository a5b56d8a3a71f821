"""What the window keeps and drops as files, looks and themes change."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QImageReader, QPalette

from gui import theme
from gui.widgets import settings
from tests.driver import App
from tests.gui.steps import find_within_budget, open_stakes
from tests.helpers import read_rows, synthetic, table
from tests.months import APRIL, MARCH


def test_a_chart_too_large_for_the_clipboard_is_not_called_copied(march):
    limit = QImageReader.allocationLimit()
    QImageReader.setAllocationLimit(1)
    march.menu("Charts…")
    march.click("copy")
    QImageReader.setAllocationLimit(limit)
    assert ("too large" in march.message(), march["message"].text()) == (True, "")


def test_a_cosmetic_choice_keeps_the_table_s_place_and_selection(app, write):
    y, old, new = synthetic()
    app.open(write(table(actual=y, score_old=old, score_new=new, zone=list("NS") * 200)))
    rows = app["rows"]
    rows.selectRow(150)
    rows.verticalScrollBar().setValue(148)
    app.tab("Segments")
    app.break_down("zone")
    for name, text in (("segment-metric", "Precision"), ("prediction", "score_new")):
        app.pick(name, text)
        assert (rows.verticalScrollBar().value(), [one.row() for one in rows.selectionModel().selectedRows()]) == (
            148,
            [150],
        )
    assert app.column("Model prediction") == ["1" if score >= 0.5 else "0" for score in new]


def test_a_new_file_gets_no_leftovers(march, csv):
    find_within_budget(march, 60)
    open_stakes(march, "Prevalence")
    march.type("prevalence", "2")
    march.menu("Fit a model…")
    march.tick("fit-terms", "age")
    march.type("seed", "7")
    march["rows"].horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
    march.open(csv(APRIL))
    assert march.column("id", 3) == ["1", "2", "3"]
    march.tab("Cutoff")
    assert march["goal-preset"].currentText() == "Catch at least so many"
    open_stakes(march, "Prevalence")
    assert march["prevalence"].text() == "as in this file"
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
    assert app.tabs("compare-charts") == ["ROC", "Precision and recall"]
    app.tab("Cutoff")
    assert app.tabs("cutoff-charts") == ["Figures", "Gains"]


@pytest.mark.parametrize(
    ("metric", "typed", "bound"),
    [("positive likelihood ratio", "2,5", 2.5), ("recall", "72,5", 0.725), ("rows flagged", "1,550", 1550)],
)
def test_number_boxes_read_as_the_cutoff_box_does_in_any_locale(march, metric, typed, bound):
    QLocale.setDefault(QLocale(QLocale.Language.German))
    try:
        march.tab("Cutoff")
        march.pick("goal-preset", "A goal of your own…")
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
    app.menu("Figures for Excel…")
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
