"""Choices of rows, rules, models that Sugarcube makes, and looks."""

import numpy as np
import pandas as pd

from core.report.topics import topics_for
from tests.gui.journeys import RICH, journey, pick_value
from tests.gui.steps import open_stakes
from tests.months import MARCH


@journey("actual positive prediction lower-is-positive-for focus count where segment segment-by segment-metric cutoff")
def two_models(app, write):
    app.open(write(RICH.to_csv(index=False)))
    app.tab("Compare")
    app.tick("models", "points")
    app.click("Lower values mean")
    app.pick("prediction", "points")
    app.type("cutoff", "640.5")
    app.click("more-roles")
    app.pick("weights", "Count: n")
    pick_value(app, "filter", "zone", "North")
    app.tab("Segments")
    app.break_down("age")
    app.pick("segment-by", "values")
    app.pick("segment-metric", "Precision")


@journey("leave-out include report-title")
def short_report(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.menu("Report…")
    app.click("no-report-parts")
    app.tick("report-parts", "Methods and references", "Tenths")
    app.type("report-title", "March: the review", enter=False)
    app.click("Close")
    study = app.session.study
    assert list(filter(study.analysis.looks.reports, topics_for(study))) == ["methods", "tenths"]


@journey("segment edges segment-also")
def own_bands(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Segments")
    app.break_down("score")
    app.type("edges", "0,05; 0,3")
    app.menu("ROC AUC")


@journey("tune-on value prevalence maximize require confidence")
def a_goal(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Cutoff")
    app.click("find")
    pick_value(app, "tune-on", "zone", "North")
    open_stakes(app)
    app.type("payoff-tp", "amount")
    app.type("payoff-fp", "-2,5")
    open_stakes(app, "Prevalence")
    app.type("prevalence", "5")
    app.tab("Goal", "cutoff-forms")
    app.click("confident")
    app.click("find")


@journey("cutoff review-from")
def a_review_zone(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Cutoff")
    app.click("rule-review")
    app.type("review", "0.12")


@journey("maximize review-until confidence")
def a_review_zone_for_a_floor(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Cutoff")
    app.pick("goal-preset", "The best balance")
    app.click("find")
    app.click("rule-review")
    app.type("review-bound", "90")
    app.click("review-confident")
    app.click("find-zone")


@journey("top per time")
def a_capacity(app, write):
    days = pd.Timestamp("2026-03-01") + pd.to_timedelta(MARCH["id"] % 31, "D")
    app.open(write(MARCH.assign(day=days).to_csv(index=False)))
    app.tab("Cutoff")
    app.click("rule-top")
    app.pick("per", "a week")
    app.type("top", "12")


@journey("cluster time match")
def rows_that_belong_together(app, write):
    app.open(write(RICH.assign(ward=RICH["id"] // 8, rival=RICH["score"] ** 2).to_csv(index=False)))
    app.click("more-roles")
    app.pick("cluster", "ward")
    app.pick("time", "id")
    app.tab("Compare")
    app.tick("models", "rival")
    app.click("match-recall")


@journey("cutoff where")
def a_look_after_a_goal(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Cutoff")
    app.click("find")
    pick_value(app, "filter", "age", "under 40")


@journey("value rank-by-value-of focus top")
def a_ranking_by_value(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    open_stakes(app)
    app.type("payoff-tp", "0.8*amount-5")
    app.type("payoff-fp", "-5")
    app.click("rank-by-value")
    app.click("rule-top")


@journey("recalibrate focus cutoff")
def a_recalibration(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Calibration")
    app.click("recalibrate")
    app.type("cutoff", "0.3")


@journey("reference-rows time-metric period drift-column")
def some_rows_as_the_reference(app, write):
    app.open(write(MARCH.assign(day=np.datetime64("2026-03-01") + np.arange(600) // 10).to_csv(index=False)))
    app.menu("With some rows of this file…")
    app.pick("column", "day")
    app.type("value", "before 2026-04")
    app.tab("By period", "over-time-views")
    app.pick("time-metric", "Gini")
    app.pick("period", "month")
    app.tab("What moved", "over-time-views")
    app.click_row("what-moved", 2)


@journey("reference reference-rows series")
def forecasts_against_a_file(app, write):
    weeks = np.datetime64("2025-01-06") + 7 * (np.arange(600) // 2)
    own = pd.DataFrame({"week": weeks, "product": ["Bread", "Milk"] * 300, "actual": MARCH["amount"]})
    own["forecast"] = own["actual"] + MARCH["age"] / 3 - 15
    app.open(write(own[400:].to_csv(index=False)))
    app.will_choose(write(own[:400].to_csv(index=False), "earlier.csv"))
    app.menu("With a reference file…")
    app.menu("With only some rows of the reference file…")
    app.pick("column", "week")
    app.type("value", "2025")
    app.tab("Actual and forecast", "over-time-views")
    app.pick("series", "Milk")


@journey("term test-size seed cutoff")
def a_fit(app, write):
    app.click("Fit: who returns?")
    app.tick("fit-terms", "Earlier visits")
    app.type("test-share", "25")
    app.type("seed", "7")
    app.click("fit")
    app.type("cutoff", "0.3")


@journey("term top")
def a_fit_with_a_capacity(app, write):
    app.click("Fit: who returns?")
    app.tick("fit-terms", "Earlier visits")
    app.click("fit")
    app.tab("Cutoff")
    app.click("rule-top")
    app.type("top", "12")


@journey("term axes colour-by")
def a_coloured_fit(app, write):
    app.click("Fit: sales")
    app.click("fit")
    app.chart_menu("fit-line", "Radio")
    app.chart_menu("fit-line", "Log axes")


@journey("words")
def clinical_words(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.menu("Clinical words: sensitivity, specificity")


@journey(
    "chart-size chart-dpi chart-font chart-font-size chart-colours chart-legend chart-headings chart-cutoff chart-grid "
    "chart-intervals chart-title chart-subtitle chart-name panels"
)
def a_figure_for_a_journal(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app["precision-recall"].setFocus()  # The dialog starts on this chart, wherever the pointer was left.
    app.menu("Charts…")
    app.pick("chart", "Several charts as panels A, B, C")
    app.tick("panels", "ROC curve")
    app.pick("preset", "Journal, two columns")
    app.pick("font", "DejaVu Serif")
    app.pick("colours", "Greyscale, with dashes")
    app.click("show-cutoff")
    app.click("show-intervals")
    app.tab("&Texts", "style-tabs")
    app.type("text-title", "x=1, -y", enter=False)
    app.type("text-subtitle", "Ward 3", enter=False)
    app.type("legend-name-1", "", enter=False)
    app.click("keep-style")
