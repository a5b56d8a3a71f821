"""Every choice goes from the window through the copied command and the saved file, and comes back."""

import json
import shlex

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication

from core.analysis.analysis import Analysis
from core.analysis.choices import CHOICES
from tests.core.test_doubtful_cells import TAGS, with_outcomes
from tests.gui.steps import open_stakes
from tests.helpers import evaluate
from tests.months import MARCH

RICH = MARCH.assign(
    points=(850 - 500 * MARCH["score"] ** 0.5 + MARCH["age"]).round(),
    n=MARCH["id"] % 3 + 1,
    grade=np.where(MARCH["id"] % 7 == 0, "unsure", MARCH["actual"]),
)
# For each journey, a function that makes choices in the window, with the flags that those have.
JOURNEYS = {}
# The window makes these for one model at a time, with --scale-of and --lower-is-positive-for.
# A preset is spelled as the flags that it sets.
SHORTHANDS = {"scale", "lower-is-positive", "chart-preset", "rank-by-value"}


def journey(flags):
    return lambda steps: JOURNEYS.setdefault(steps.__name__, (steps, flags.split()))


def pick_value(app, button, column, value):
    app.click(button)
    app.pick("column", column)
    app.type("value", value)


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
    app.pick("segment", "age")
    app.pick("segment-by", "values")
    app.pick("segment-metric", "Precision")


@journey("leave-out")
def short_report(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.menu("Contents of the report…")
    app.click("no-report-parts")
    app.tick("report-parts", "Methods and references")
    app.click("Close")
    assert len(app.session.study.analysis.looks.omitted) == 10


@journey("segment edges segment-also")
def own_bands(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Segments")
    app.pick("segment", "score")
    app.type("edges", "0,05; 0,3")
    app.menu("ROC AUC")


@journey("tune-on value prevalence maximize require confidence")
def a_goal(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Cutoff")
    pick_value(app, "tune-on", "zone", "North")
    open_stakes(app)
    app.type("payoff-tp", "amount")
    app.type("payoff-fp", "-2,5")
    app.click("state-prevalence")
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


@journey("negative weight scale-of higher-is-positive-for")
def a_third_class(app, write):
    app.open(write(RICH[["grade", "score", "age"]].rename(columns={"grade": "actual"}).to_csv(index=False)))
    app.answer(positive="yes")
    app.click("more-roles")
    app.pick("negative", "no")
    app.pick("scale", "Plain score")
    app.pick("direction", "Lower is positive")
    app.pick("direction", "Higher is positive")
    app.pick("weights", "Weight: age")


@journey("task predictors")
def amounts(app, write):
    app.open(write(pd.DataFrame({"actual": RICH["actual"].eq("yes") * 1, "score": RICH["score"]}).to_csv(index=False)))
    app.click("more-roles")
    app.pick("task", "Amounts (regression)")
    app.type("predictors", "3")


@journey("lower upper interval-level tolerance prediction focus")
def a_prediction_interval(app, write):
    guess = MARCH["age"] + MARCH["score"] * 9
    columns = {"actual": MARCH["age"], "forecast": guess, "naive forecast": guess * 1.1}
    app.open(write(pd.DataFrame(columns | {"floor": guess - 7, "ceiling": guess + 1}).to_csv(index=False)))
    app.click("more-roles")
    app.pick("lower", "floor")
    app.pick("upper", "ceiling")
    app.type("interval-level", "90")
    app.click("more-figures")
    app.type("tolerance", "12,5%")
    app.tab("Compare")
    app.pick("baseline", "naive forecast")


@journey("score-is-for")
def a_confidence(app, write):
    app.open(write("actual,said,score\nyes,yes,0.9\nno,yes,0.3\nno,no,0.8\nyes,no,0.4\n"))
    app.click("more-roles")
    app.pick("score-is-for", "The label in said")


@journey("same-class")
def other_spellings(app, write):
    app.open(write("actual,predicted\nReturned,Will return\nLeft,Will return\nLeft,Won't\nLeft,Won't\n"))
    app.answer(pairs=("Returned", "Left"))


@journey("class-score")
def unnamed_classes(app, write):
    app.open(write("actual,prob_a,prob_b,prob_c\ncat,0.7,0.2,0.1\ndog,0.1,0.8,0.1\nfox,0.2,0.2,0.6\ncat,0.3,0.4,0.3\n"))
    app.answer(pairs=("prob_a", "prob_b", "prob_c"))


@journey("outcomes key")
def a_second_file(app, write):
    app.open(write(MARCH[["id", "score"]].to_csv(index=False)))
    app.will_choose(write(MARCH[["id", "actual"]].to_csv(index=False), "outcomes.csv"))
    app.click("add-outcomes")
    app.click("confirm")


@journey("outcomes key unmatched")
def a_list_of_events(app, write):
    app.open(write(MARCH[["id", "score"]].to_csv(index=False)))
    app.will_choose(write(MARCH.loc[MARCH["actual"] == "yes", ["id"]].to_csv(index=False), "events.csv"))
    app.click("add-outcomes")
    app.click("confirm")
    app.click("No event")


@journey("blank-sets")
def blank_sets_of_labels(app, write):
    app.open(write(TAGS))
    app.click("No labels apply")


@journey("logarithm")
def predictions_on_a_log_scale(app, write):
    logs = pd.DataFrame({"actual": MARCH["age"] * 1000, "predicted": np.log(MARCH["age"] * 1000) + MARCH["score"] / 9})
    app.open(write(logs.to_csv(index=False)))
    app.click("Yes, natural logarithms")


@journey("missing")
def a_sentinel(app, write):
    app.open(write(with_outcomes(-999)))
    app.click("Yes, it means missing")


@journey("not-missing")
def a_real_extreme(app, write):
    app.open(write(with_outcomes(9999)))
    app.click("No, it is a real value")


@journey("predictions-from cutoff")
def a_file_for_each_model(app, write):
    own = MARCH[["id", "actual", "score"]]
    app.open(write(own.to_csv(index=False)))
    app.will_choose(write(own.assign(score=own["score"] ** 2)[::-1].to_csv(index=False), "rival.csv"))
    app.menu("Add predictions from other files…")
    app.pick("prediction", "rival")
    app.type("cutoff", "0.3")


@journey("model-column key")
def a_long_table(app, write):
    own = MARCH[["id", "actual", "score"]]
    app.open(
        write(pd.concat([own.assign(repeat=1), own.assign(repeat=2, score=own["score"] ** 2)]).to_csv(index=False))
    )
    app.click("more-roles")
    app.pick("model-column", "repeat")
    app.pick("key", "id")


@journey("encoding delimiter decimal header-row missing date-order")
def reading_text(app, write):
    app.open(write(MARCH.to_csv(index=False, sep=";", decimal=",")))
    app.menu("Import options…")
    for name, text in (("encoding", "Cyrillic (cp1251)"), ("delimiter", "Semicolon"), ("decimal-mark", "Comma")):
        app.pick(name, text)
    app.type("header-row", "1", enter=False)
    app.type("missing", "-9e9; 40", enter=False)
    app.pick("date-order", "Day first: 31/12/2026")
    app.click("confirm")


@journey("sheet")
def reading_a_workbook(app, write):
    book, path = openpyxl.Workbook(), write("", "book.xlsx")
    for sheet, repeats in ((book.active, 3), (book.create_sheet("Small"), 1)):
        for row in [("actual", "score"), *[(1, 0.9), (0, 0.1)] * repeats]:
            sheet.append(row)
    book.save(path)
    app.open(path)
    app.type("cutoff", "0.95")
    app.menu("Import options…")
    app.pick("sheet", "Small")
    app.click("confirm")


@journey("value rank-by-value-of focus top")
def a_ranking_by_value(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    open_stakes(app)
    app.type("payoff-tp", "0.8*amount-5")
    app.type("payoff-fp", "-5")
    app.click("rank-by-value")
    app.click("rule-top")


@journey("actual prevalence value")
def a_table_of_counts(app, write):
    app.open(write(",yes,no\nyes,48,29\nno,32,214\n"))
    app.click("Columns of the table")
    app.tab("Real use")
    app.click("state-prevalence")
    app.type("payoff-fn", "-100")


@journey("recalibrate focus cutoff")
def a_recalibration(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.tab("Calibration")
    app.click("recalibrate")
    app.type("cutoff", "0.3")


@journey("reference-rows time-metric period drift-column")
def some_rows_as_the_reference(app, write):
    app.open(write(MARCH.assign(day=np.datetime64("2026-03-01") + np.arange(600) // 10).to_csv(index=False)))
    app.menu("Compare with some rows…")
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
    app.menu("Compare with a reference file…")
    app.menu("Only some rows of the reference file…")
    app.pick("column", "week")
    app.type("value", "2025")
    app.tab("Actual and forecast", "over-time-views")
    app.pick("series", "Milk")


@journey("term test-size seed cutoff")
def a_fit(app, write):
    app.click("Fit: who returns?")
    app.tick("fit-terms", "Age", "Member")
    app.type("test-share", "25")
    app.type("seed", "7")
    app.click("fit")
    app.type("cutoff", "0.3")


@journey("term axes colour-by")
def a_coloured_fit(app, write):
    app.click("Fit: sales")
    app.tick("fit-terms", "TV")
    app.click("fit")
    app.chart_menu("fit-line", "Radio")
    app.chart_menu("fit-line", "Log axes")


@journey("words")
def clinical_words(app, write):
    app.open(write(MARCH.to_csv(index=False)))
    app.menu("Clinical: sensitivity, predictive value")


@journey(
    "chart-size chart-dpi chart-font chart-font-size chart-colours chart-legend chart-headings chart-cutoff chart-grid "
    "chart-intervals chart-title chart-subtitle chart-name panels"
)
def a_figure_for_a_journal(app, write):
    app.open(write(MARCH.to_csv(index=False)))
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


def figures_in(app, path):
    app.will_choose(path)
    app.menu("Figures…")
    return without_remarks(json.loads(path.read_bytes()))


def without_remarks(figures):
    """Notes tell of guesses, which flags leave none of."""
    return {key: value for key, value in figures.items() if key != "notes"}


@pytest.mark.parametrize("name", JOURNEYS)
def test_the_window_the_command_and_the_saved_file_agree(app, write, tmp_path, name):
    steps, flags = JOURNEYS[name]
    steps(app, write)
    shown, analysis = figures_in(app, tmp_path / "shown.json"), app.session.study.analysis

    app.menu("Copy as command")
    _, verb, *words = shlex.split(QGuiApplication.clipboard().text())
    assert {f"--{flag}" for flag in flags} <= {word.partition("=")[0] for word in words}
    repeated = evaluate(*words, "--save", tmp_path / "by command.sugarcube", verb=verb, intervals=True)
    assert without_remarks(repeated) == shown

    app.will_choose(tmp_path / "by window.sugarcube")
    app.menu("Save the analysis…")
    assert without_remarks(evaluate(tmp_path / "by window.sugarcube", intervals=True)) == shown
    for saved in ("by command", "by window"):
        app.open(tmp_path / f"{saved}.sugarcube")
        assert figures_in(app, tmp_path / f"{saved}.json") == shown
        assert app.session.study.analysis.looks == analysis.looks
    assert app.session.study.analysis == analysis != Analysis(analysis.file)


def test_every_choice_has_a_journey():
    travelled = {flag for _, flags in JOURNEYS.values() for flag in flags}
    assert {choice.flag for choice in CHOICES} - travelled == SHORTHANDS
