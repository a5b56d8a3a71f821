"""A review zone and a top N, in the window."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from gui.panes.review_handle import handle_of
from tests.driver import LEFT
from tests.gui.steps import apply_to
from tests.months import APRIL, MARCH, counts_of, dated, top_of


def drag(app, widget, *points):
    """Through the window, so that whichever widget lies on top gets it."""
    window = app.window.windowHandle()
    first, *rest = (widget.mapTo(app.window, point) for point in points)
    QTest.mousePress(window, LEFT, pos=first)
    for point in rest:
        QTest.mouseMove(window, point)
    QTest.mouseRelease(window, LEFT, pos=rest[-1])
    app.wait()


def drag_on_chart(app, name, *places):
    positions = [app[name].plot.position_of(x, 0.05) for x in places]
    drag(app, positions[0][0], *(point for _, point in positions))


def edges(app):
    return float(app["review"].text()), float(app["cutoff"].text())


def with_zone(app):
    app.tab("Cutoff")
    app.click("rule-review")
    app.type("cutoff", "0.6")
    app.type("review", "0.2")


def test_one_cutoff_shows_nothing_of_the_other_rules(march):
    assert not any(map(march.all, ("review", "review-slider", "top")))
    march.tab("Cutoff")
    assert march.tabs("cutoff-forms") == ["Goal", "Payoffs", "Prevalence"]
    tp, fp, fn, _ = counts_of(MARCH, MARCH["score"] >= 0.5)
    assert f"flags {tp + fp} rows. It catches {tp} of {tp + fn} “yes”" in march["rule-answer"].text()


def test_a_zone_shows_in_its_table_the_rows_and_the_grid(march):
    with_zone(march)
    reviewed = MARCH[MARCH["score"].between(0.2, 0.6, "left")]
    positives = (reviewed["actual"] == "yes").sum()
    assert march.sheet("zones")["Review"][1:3] == (str(len(reviewed)), str(positives))
    march.click_row("zones", 1)
    assert march.column("id") == list(map(str, reviewed["id"]))
    assert (set(march.column("Model prediction")), set(march.column("Prediction accuracy"))) == ({"Review"}, {""})
    assert set(march.column("Accuracy type")) == {""}
    (tp, fp, _, _), (_, _, fn, tn) = (counts_of(MARCH, MARCH["score"] >= edge) for edge in (0.6, 0.2))
    assert march.sheet("both-cutoffs")["Negative predictive value"][1].startswith(f"{tn / (tn + fn):.0%} (")
    march.tab("Overview")
    assert march.counts == (tp, fp, fn, tn, len(reviewed))
    assert march["reviewed-rows"].text() == "Figures count rows under review as not flagged"
    march.click_chart("confusion", 2, 0)
    assert march.column("id") == list(map(str, MARCH["id"][(MARCH["score"] < 0.2) & (MARCH["actual"] == "yes")]))
    assert march.button("False negative").text() == f"False negative  {fn}"
    march.type("review", "0.7")
    assert edges(march) == (0.2, 0.6)


def test_each_kind_of_rule_comes_back_as_it_was_left(app, csv):
    app.open(csv(dated(MARCH, "2026-03-01")))
    with_zone(app)
    for kind in ("rule-cutoff", "rule-top"):
        app.click(kind)
    app.pick("per", "a day")
    app.type("top", "4")
    for kind in ("rule-cutoff", "rule-top"):
        app.click(kind)
    assert (app["top"].text(), app["per"].currentText()) == ("4", "a day")
    app.click("rule-review")
    assert edges(app) == (0.2, 0.6)


def test_stakes_neither_move_the_page_nor_undo_the_search_for_a_zone(march):
    with_zone(march)
    march.click("find-zone")
    found = march["review-verdict"].text()
    march.tab("Payoffs", "cutoff-forms")
    top = march["cutoff-forms"].mapToGlobal(QPoint())
    march.type("payoff-tp", "amount")
    march.tab("Prevalence", "cutoff-forms")
    march.type("prevalence", "5")
    assert march["cutoff-forms"].mapToGlobal(QPoint()) == top
    march.tab("Zones", "cutoff-forms")
    assert "recall is at least 95%" in found
    assert march["review-verdict"].text() == found


def test_whole_scores_are_dragged_to_whole_cutoffs(app, csv):
    app.open(csv(MARCH.assign(score=(MARCH["score"] * 40).round())[["score", "actual"]]))
    app.tab("Cutoff")
    app.click_chart("goal-curves", 17.3, 0.5)
    assert app["cutoff"].text() == "17"


def test_each_handle_of_the_slider_moves_its_own_cutoff_in_one_step_of_undo(march):
    with_zone(march)
    slider, tenth = march["cutoff-slider"], QPoint(march["cutoff-slider"].width() // 10, 0)
    grip = handle_of(march["review-slider"]).center()
    drag(march, slider, grip, grip + tenth, grip + tenth * 2)
    assert (round(edges(march)[0], 1), edges(march)[1]) == (0.4, 0.6)
    march.menu("Undo")
    grip = handle_of(slider).center()
    drag(march, slider, grip, grip + tenth, grip + tenth * 2)
    assert (edges(march)[0], round(edges(march)[1], 1)) == (0.2, 0.8)


def test_a_drag_on_the_histogram_keeps_the_line_that_it_took(march):
    with_zone(march)
    march.tab("Scores", "cutoff-charts")
    drag_on_chart(march, "rule-scores", 0.21, 0.4, 0.5)
    assert (round(edges(march)[0], 1), edges(march)[1]) == (0.5, 0.6)
    drag_on_chart(march, "rule-scores", 0.61, 0.7, 0.8)
    assert tuple(round(edge, 1) for edge in edges(march)) == (0.5, 0.8)
    drag_on_chart(march, "rule-scores", 0.5, 0.7, 0.95)
    assert edges(march)[0] == edges(march)[1] < 0.82


def test_a_daily_top_is_set_moved_and_taken_to_a_month_without_outcomes(app, csv):
    march, april = dated(MARCH, "2026-03-01"), dated(APRIL, "2026-04-01")
    app.open(csv(march, "march.csv"))
    app.type("cutoff", "0.3")
    app.tab("Cutoff")
    app.pick("goal-preset", "Flag so many rows a day")
    app.type("top", "4")
    assert app.sheet("places")["Top 4"][0] == str(top_of(march, 4, march["day"]).sum())
    app.click_chart("goal-curves", 6, 0.5)
    app.tab("Overview")
    assert (app["top"].text(), app.counts) == ("6", counts_of(march, top_of(march, 6, march["day"])))

    apply_to(app, csv(april.drop(columns="actual")))
    app.click("Predicted “yes”")
    in_line = april[top_of(april, 6, april["day"])].sort_values(["day", "score"], ascending=[True, False])
    assert app.column("id") == list(map(str, in_line["id"]))
    assert app.session.study.analysis.reference.name == "march.csv"
    app.tab("Cutoff")
    app.click("rule-cutoff")
    assert app["cutoff"].text() == "0.3"
    app.menu("Undo")
    assert (app["top"].text(), app["per"].currentText()) == ("6", "a day")
