"""What the report and the workbook hold unless more is asked for."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss

from core.analysis.command import plain_command
from core.metrics.metric import Effort
from core.report.contents import Picture, Role, Table, Text, report_blocks
from tests.core.test_report import ACTUAL, BOTH, STRONG, TWO_MODELS, WEAK, rows_of, texts_of, under
from tests.helpers import SUGAR_CUBES, evaluate, study, table
from tests.months import APRIL, MARCH, dated, month, top_of


def blocks_of(*words):
    own = study(*words)
    return report_blocks(own, plain_command(own), Effort.FULL)


def headings(blocks):
    return [one.text for one in blocks if isinstance(one, Text) and one.role is Role.HEADING]


def findings(blocks):
    return " ".join(texts_of(under(blocks, "Findings")))


def weekly(growth):
    """A forecast that runs a tenth too high, and one whose misses may grow through the year."""
    random, weeks = np.random.default_rng(0), np.repeat(np.arange(52), 8)
    sold = random.normal(500, 60, weeks.size).round()
    return pd.DataFrame(
        {
            "week": pd.Timestamp("2026-01-05") + pd.to_timedelta(weeks * 7, "D"),
            "product": np.tile(list("abcdefgh"), 52),
            "sold": sold,
            "old": (1.1 * sold + random.normal(0, 30, weeks.size)).round(),
            "new": (sold + random.normal(0, 10 + growth * weeks)).round(),
        }
    )


FORECASTS = ("--actual", "sold", "--prediction", "old", "--prediction", "new", "--focus", "new")


def test_a_plain_study_gets_a_short_report_and_the_rest_by_asking():
    short = blocks_of(SUGAR_CUBES, "--cutoff", "30%")
    assert [one.caption for one in short if isinstance(one, Picture)] == ["ROC curve."]
    assert len([one for one in short if isinstance(one, Table)]) == 2
    assert not re.search("Weak spots|isotonic|Gini|CASE", " ".join(texts_of(short)))
    more = ("--include", "details,all-charts,tenths,sql", "--report-title", "Who returns")
    long = blocks_of(SUGAR_CUBES, "--cutoff", "30%", *more)
    assert texts_of(long)[0] == "Who returns"
    assert texts_of(long)[1].startswith("sugar_cubes.csv")
    assert {"Tenths", "The other charts", "The rule"} <= set(headings(long))
    assert "Gini" in rows_of(long)
    assert "Tenths" not in headings(blocks_of(SUGAR_CUBES, "--include", "tenths", "--leave-out", "tenths"))


@pytest.mark.parametrize("added", [(), ("--add-to-report", "main-figures,segment-table,against-reference")])
def test_nothing_is_said_or_printed_twice(csv, added):
    blocks = blocks_of(csv(APRIL), "--reference", csv(MARCH, "march.csv"), "--segment", "zone", *added)
    before_methods = texts_of(blocks[: blocks.index(Text("Methods", Role.HEADING))])
    sentences = [one for text in before_methods for one in re.split(r"(?<=[.:]) ", text) if len(one) > 30]
    tables = [one.sheet.rows for one in blocks if isinstance(one, Table)]
    assert (len(sentences), len(tables)) == (len(set(sentences)), len(set(tables)))


def test_the_reference_stands_by_its_name_beside_these_rows(csv, tmp_path):
    march, saved = csv(MARCH, "march.csv"), tmp_path / "a.sugarcube"
    evaluate(march, "--cutoff", "0.3", "--save", saved)
    blocks = blocks_of(csv(APRIL, "april.csv"), "--analysis", saved, "--reference", march)
    first = next(one.sheet for one in blocks if isinstance(one, Table))
    assert first.headers == ("Figure", "march.csv", "april.csv", "Change")
    *sides, verdict = rows_of(under(blocks, "Findings"))["Share flagged"]
    assert [side.split()[-1] for side in sides] == [f"[{(one.score >= 0.3).sum()}/600]" for one in (MARCH, APRIL)]
    assert verdict == "Higher"
    assert "by itself moves recall" in first.note
    assert "The rule was set on march.csv" in findings(blocks)


def test_the_findings_give_the_goal_and_what_was_wrong_before_a_recalibration(write):
    bold = expit(3 * logit(STRONG) + 2).round(5)
    models = ("--actual", "actual", "--prediction", "weak", "--prediction", "bold", "--recalibrate", "bold=logistic")
    goal = ("--focus", "Logistic recalibration of bold", "--maximize", "precision", "--require", "recall>=0.8")
    blocks = blocks_of(write(table(actual=ACTUAL, weak=WEAK, bold=bold)), *models, *goal)
    text = findings(blocks)
    assert "The probabilities of “bold” were off" in text
    assert f"Brier score from {brier_score_loss(ACTUAL, bold):.3f} to" in text
    assert "recall is at least 80%" in text
    assert "are the same" not in text
    assert [one.caption for one in under(blocks, "Calibration")] == [
        "Calibration for “bold”.",
        "Calibration for “Logistic recalibration of bold”.",
    ]


@pytest.mark.parametrize("method", ["logistic", "isotonic"])
@pytest.mark.parametrize("floor", [0.6, 0.7, 0.8, 0.9])
def test_the_findings_give_one_rule_to_use_which_meets_the_goal(csv, method, floor):
    bold = expit(3 * logit(STRONG) + 2).round(5)
    rows, actual = pd.DataFrame({"id": np.arange(len(bold)), "actual": ACTUAL}), np.asarray(ACTUAL) == 1
    old, new = csv(rows.assign(risk=WEAK), "old.csv"), csv(rows.assign(risk=bold), "new.csv")
    flags = ("--recalibrate", f"new={method}", "--focus", f"{method.title()} recalibration of new")
    goal = ("--maximize", "precision", "--require", f"recall>={floor}")
    text = findings(blocks_of(old, "--predictions-from", new, *flags, *goal))
    (cutoff,) = re.findall(r"of new.csv: Predict “1” if “risk” is at least ([\d.]+),", text)
    flagged = bold >= float(cutoff)
    caught, wasted = (flagged & actual).sum(), (flagged & ~actual).sum()
    assert caught / actual.sum() >= floor
    own_counts = f"catches {caught} of {actual.sum()}, with {wasted} false"
    assert own_counts in text or f"{caught} of {caught + wasted} predictions" in text
    assert "score ≥" not in text


def test_only_a_real_trend_is_told_and_so_is_a_rival_s_bias(csv):
    growing, steady = (blocks_of(csv(weekly(growth)), *FORECASTS) for growth in (1, 0))
    assert re.search("of “new” rose from .* more than chance", findings(growing))
    assert "over time" not in " ".join(headings(steady))
    totals = weekly(0)[["old", "sold"]].sum()
    assert f"“old” runs {totals.old / totals.sold - 1:.1%} too high, which" in findings(steady)


def test_clinical_words_bring_likelihood_ratios_and_the_methods_count_resamples(write):
    blocks = blocks_of(write(TWO_MODELS), *BOTH, "--words", "clinical", "--prevalence", "8%")
    flagged, ill = WEAK >= 0.5, ACTUAL == 1
    ratio = rows_of(under(blocks, "Findings"))["Positive likelihood ratio"][0]
    assert float(ratio.split()[0]) == pytest.approx(flagged[ill].mean() / flagged[~ill].mean(), abs=0.006)
    assert re.search(r"a difference of \+0\.\d+ \(95% interval .*, p [<=] ", findings(blocks))
    assert "percentile bootstrap of 2,000 resamples" in under(blocks, "Methods")[0].text


def test_a_paper_names_its_rule_and_says_why_differences_are_less_sure(write):
    flags = (write(TWO_MODELS), *BOTH, "--words", "clinical", "--prevalence", "8%")
    chosen, typed = blocks_of(*flags, "--maximize", "balanced_accuracy"), blocks_of(*flags)
    for blocks, is_noted in ((chosen, True), (typed, False)):
        notes = " ".join(one.note for one in blocks if isinstance(one, Table))
        assert ("other data giving other cutoffs" in notes) == is_noted
    assert re.match("“.*” predicts .* when score ≥ ", under(chosen, "The rule")[0].text)
    assert "(positive when score ≥ 0.5)" in under(typed, "Predictions and outcomes")[0].caption
    flagged, ill = WEAK >= 0.5, ACTUAL == 1
    right, wrong = 0.08 * flagged[ill].mean(), 0.92 * flagged[~ill].mean()
    assert f"Positive predictive value at 8% prevalence is {right / (right + wrong):.0%} " in findings(typed)
    assert re.match(r"\d\.\d\d \(", rows_of(under(typed, "Findings"))["Positive likelihood ratio"][0])


def test_under_a_daily_capacity_the_volume_and_the_catch_are_told(csv):
    then, now = dated(month(1, size=560), "2026-03-01"), dated(month(2, size=700), "2026-04-01")
    flags = ("--top", "4", "--per", "day", "--time", "day")
    told = findings(blocks_of(csv(now), "--reference", csv(then, "march.csv"), *flags))
    assert "The volume rose from 20 to 25 rows a day (+25%), while the places stayed at 4." in told
    really = now["actual"] == "yes"
    assert f"catches {(really & top_of(now, 4, now['day'])).sum()} of the {really.sum()} " in told
    steady = dated(month(2, size=560), "2026-04-01")
    assert "volume" not in findings(blocks_of(csv(steady), "--reference", csv(then, "march.csv"), *flags))


def test_several_models_files_are_all_named(csv):
    rows = pd.DataFrame({"customer_id": np.arange(400), "actual": ACTUAL})
    first, second = csv(rows.assign(prob=WEAK), "logreg.csv"), csv(rows.assign(prob=STRONG), "forest.csv")
    assert "in logreg.csv and forest.csv?" in blocks_of(first, "--predictions-from", second)[0].text


def test_the_workbook_s_sheets_have_names_and_marks_take_no_columns(csv, tmp_path):
    evaluate(csv(weekly(1)), *FORECASTS, "--segment", "product", "--figures", tmp_path / "f.xlsx", intervals=True)
    book = openpyxl.load_workbook(tmp_path / "f.xlsx")
    assert book.sheetnames[:3] == ["The main figures", "Figures by product", "WAPE by month"]
    assert next(book.worksheets[0].values)[:3] == ("Figure", "old", "new")
    by_product = book["Figures by product"]
    assert not any("remark" in cell.value for cell in by_product[1])
    assert any("★" in cell.number_format and isinstance(cell.value, float) for cell in by_product[2])
