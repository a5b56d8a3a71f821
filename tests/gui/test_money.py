"""Ranking by value, the rule as code, and a typed 2×2 table, in the window."""

from functools import partial

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from core.analysis.edits import with_outcomes_file
from core.charts.by_cutoff import value
from tests.driver import LEFT
from tests.gui.steps import apply_to, find_within_budget, notices, open_stakes
from tests.helpers import cells, model, values
from tests.months import APRIL, MARCH, counts_of, dated

NAME = "Expected value from score"


def with_fees(app, path, fee=15):
    app.open(path)
    open_stakes(app)
    app.type("payoff-tp", f"amount-{fee}")
    app.type("payoff-fp", f"-{fee}")


def names(app):
    return [one.name for one in app.session.study.models]


def test_ranking_by_value_follows_the_payoffs_and_goes_to_next_month(app, write):
    with_fees(app, write(MARCH.to_csv(index=False)))
    app.click("rank-by-value")
    assert app.session.study.model.name == NAME
    app.type("payoff-tp", "amount-20")
    app.type("payoff-fp", "-20")
    apply_to(app, write(APRIL.to_csv(index=False), "april.csv"))
    app.tab("Overview")
    assert app.counts == counts_of(APRIL, APRIL["score"] * APRIL["amount"] >= 20)
    open_stakes(app)
    app.click("remove-ranking")
    assert names(app) == ["score"]
    app.menu("Undo")
    assert names(app) == ["score", NAME]


def test_the_new_model_gets_the_same_budget(app, write):
    with_fees(app, write(MARCH.to_csv(index=False)), fee=5)
    app.tab("Goal", "cutoff-forms")
    find_within_budget(app, 60)
    open_stakes(app)
    app.click("rank-by-value")
    assert all(50 < one.counts.flagged <= 60 for one in app.session.study.models)


@pytest.mark.parametrize("scores", [MARCH["score"] ** 0.25, 1000 * MARCH["score"]], ids=["off", "plain"])
def test_scores_that_are_no_true_probabilities_get_recalibrated(app, write, scores):
    with_fees(app, write(MARCH.assign(score=scores).to_csv(index=False)))
    app.click("rank-by-value")
    if scores.max() <= 1:
        assert "are off" in notices(app)
        app.click("Recalibrate")
    assert names(app)[1:] == [f"{start}Logistic recalibration of score" for start in ("", "Expected value from ")]
    assert "are off" not in notices(app)


def test_the_value_chart_leaves_out_the_loss_from_flagging_everyone(app, write):
    with_fees(app, write(MARCH.to_csv(index=False)), fee=45)
    payoffs = np.where(MARCH["actual"] == "yes", MARCH["amount"] - 45, -45)
    best = max(payoffs[MARCH["score"] >= cutoff].sum() for cutoff in MARCH["score"])
    axis = value.build(app.session.study).y
    assert payoffs.sum() < -best < axis.start < 0 < best < axis.end


def test_the_rule_is_copied_and_saved(app, write, tmp_path):
    app.open(write(MARCH.to_csv(index=False)))
    app.type("cutoff", "0.3")
    app.menu("The rule…")
    assert app["rule-text"].toPlainText().startswith("Predict “yes” if “score” is at least 0.3,")
    QTest.mouseClick(app["rule-languages"], LEFT, pos=app["rule-languages"].tabRect(1).center())
    app.wait()
    app.will_choose(tmp_path / "rule.sql")
    app.click("save-rule")
    app.click("Copy")
    assert """WHEN CAST("score" AS DOUBLE PRECISION) >= 0.3 THEN 'yes'""" in QGuiApplication.clipboard().text()
    assert QGuiApplication.clipboard().text() == (tmp_path / "rule.sql").read_text("utf-8")


def test_a_typed_table_is_an_analysis_like_any_other(app, tmp_path):
    app.click("type-table")
    for name, text in (("count-tp", "48"), ("count-fp", "29"), ("count-fn", "3.5"), ("table-prevalence", "2,5")):
        app.type(name, text, enter=False)
    app.type("count-tn", "1,214")
    assert "False negatives: type a whole number" in app["table-problem"].text()
    app.type("count-fn", "32")
    assert (app.counts, notices(app)) == ((48, 29, 32, 1214), "")
    app.tab("Real use")
    app.type("payoff-tp", "$10")
    assert f"${0.025 * 1323 * 0.6 * 10:.2f} as predicted" in app["total-value"].text()
    app.will_choose(tmp_path / "paper.sugarcube")
    app.menu("Save the analysis…")
    saved, caught, false_alarms = model(tmp_path / "paper.sugarcube"), 0.025 * 48 / 80, 0.975 * 29 / 1243
    assert cells(saved) == (48, 29, 32, 1214)
    assert values(saved)["precision"] == pytest.approx(caught / (caught + false_alarms))


def test_overview_says_what_the_value_covers_and_what_next_month_should_gain(app, csv):
    march = dated(MARCH, "2026-03-01").assign(actual=MARCH["actual"].mask(MARCH["id"] <= 40))
    with_fees(app, csv(march, "march.csv"))
    flagged = march[march["score"] >= 0.5]
    assert f"{len(flagged)} rows, {flagged['actual'].isna().sum()} with no outcome." in app["rule-answer"].text()
    app.tab("Overview")
    earned = (flagged["amount"] * (flagged["actual"] == "yes") - 15)[flagged["actual"].notna()].sum()
    assert app.shown("value") == f"{earned:,.0f}"
    assert app["figure-value"].sentence.text() == "Over 560 rows with an outcome, dated 1 Mar 2026 to 28 Mar 2026."
    open_stakes(app)
    app.click("rank-by-value")
    apply_to(app, csv(dated(APRIL, "2026-04-01"), "april.csv"))
    apply_to(app, csv(dated(APRIL, "2026-05-01").drop(columns="actual"), "may.csv"))
    assert "comes from march.csv" in notices(app)

    gain = (APRIL["score"] * APRIL["amount"] - 15).clip(lower=0).sum()
    assert f"should gain {gain:,.0f} in all" in app["expected-gain"].text()


def test_a_typed_table_keeps_its_layout_and_is_told_in_whole_cases(app):
    app.click("type-table")
    for name, text in (("count-tp", "90"), ("count-fp", "30"), ("count-fn", "10"), ("table-prevalence", "5")):
        app.type(name, text, enter=False)
    app.type("count-tn", "170")
    app.click_chart("confusion", 1, 0)
    assert app.column("Count") == ["30"]
    assert app.button("False positive").text() == "False positive"
    assert app["figure-precision"].sentence.text().endswith("1,875 would be predicted “Positive”, 450 rightly.")
    app.tab("Real use")
    app.type("payoff-fp", "-2")
    assert app["real-use-answer"].text() == (
        "Of 10,000 cases, 5% of them “Positive”, 450 would be caught and 50 missed, with 1,425 false positives. "
        "The predictions lose 85.50 over the file's 300 rows."
    )


def test_a_file_that_is_opened_alone_names_what_is_still_joined_to_it(app, csv):
    scores = csv(MARCH[["id", "score"]], "scores.csv")
    app.open(scores)
    app.session.edit(
        partial(with_outcomes_file, path=csv(MARCH[["id", "actual"]], "later.csv"), key="id", actual="actual")
    )
    app.wait()
    app.open(scores)
    assert "with later.csv joined to it" in notices(app)
    app.click("Start afresh")
    assert app.session.study.table.names == ["id", "score"]
