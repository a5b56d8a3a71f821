"""Choices of how files are read, and of what their columns mean."""

import numpy as np
import openpyxl
import pandas as pd

from tests.core.test_doubtful_cells import TAGS, with_outcomes
from tests.gui.journeys import RICH, journey
from tests.months import MARCH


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
    app.click("more-figures")
    app.type("predictors", "3")


@journey("lower upper interval-level tolerance prediction focus")
def a_prediction_interval(app, write):
    guess = MARCH["age"] + MARCH["score"] * 9
    columns = {"actual": MARCH["age"], "forecast": guess, "last forecast": guess * 1.1}
    app.open(write(pd.DataFrame(columns | {"floor": guess - 7, "ceiling": guess + 1}).to_csv(index=False)))
    app.click("more-roles")
    app.pick("lower", "floor")
    app.pick("upper", "ceiling")
    app.type("interval-level", "90")
    app.click("more-figures")
    app.type("tolerance", "12,5%")
    app.tab("Compare")
    app.tab("Models", "comparison-tabs")
    app.pick("baseline", "last forecast")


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
    app.menu("With other models’ files…")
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


@journey("actual prevalence value")
def a_table_of_counts(app, write):
    app.open(write(",yes,no\nyes,48,29\nno,32,214\n"))
    app.click("Columns of the table")
    app.tab("Real use")
    app.type("prevalence", "5")
    app.type("payoff-fn", "-100")
