"""The rule as code gives every row the prediction that Sugarcube gives it."""

import math
import runpy
import sqlite3
from contextlib import closing

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.helpers import evaluate, read_rows, refusal, table
from tests.months import APRIL, MARCH
from tests.rule_cases import CASES, applied


def by_sql(data, rule):
    rows = pd.read_csv(data)
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("SELECT EXP(1)")
        except sqlite3.OperationalError:  # Some builds leave these out.
            for name, function in (("EXP", math.exp), ("LN", math.log), ("POWER", math.pow)):
                database.create_function(name, -1, function)
        rows.to_sql("t", database, index=False)
        return [one for (one,) in database.execute(f"SELECT {rule.read_text('utf-8')} FROM t ORDER BY rowid")]


def by_python(data, rule):
    return runpy.run_path(str(rule))["predict_all"](read_rows(data))


@pytest.mark.parametrize("name", CASES)
def test_sql_and_python_predict_as_sugarcube_does(tmp_path, name):
    data, expected = applied(name, tmp_path, (".sql", ".py"))
    assert None in expected
    assert len(set(expected)) >= (2 if name.endswith("flagged") else 3)
    assert by_sql(data, tmp_path / "rule.sql") == expected
    assert by_python(data, tmp_path / "rule.py") == expected
    typed = pd.read_csv(data).to_dict("records")
    assert runpy.run_path(str(tmp_path / "rule.py"))["predict_all"](typed) == expected


def both(data, tmp_path, *flags, **options):
    for ending in (".sql", ".py"):
        evaluate(data, *flags, "--rule", tmp_path / f"rule{ending}", **options)
    return by_sql(data, tmp_path / "rule.sql"), by_python(data, tmp_path / "rule.py")


def test_a_score_one_digit_short_of_the_cutoff_is_not_flagged(write, tmp_path):
    cutoff = 0.1 + 0.2
    data = write(table(actual=["yes", "no", "yes", "no"], score=[cutoff, 0.3, math.nextafter(cutoff, 1), None]))
    assert both(data, tmp_path, "--cutoff", repr(cutoff)) == (["yes", "no", "yes", None],) * 2


def test_a_gain_of_exactly_zero_is_flagged(write, tmp_path):
    data = write(table(actual=["yes", "no", "no"], score=[0.1, 0.2, 0.1], amount=[50, 25, 49.99]))
    flags = ("--value", "tp=amount-5", "--value", "fp=-5", "--rank-by-value", "--focus", "Expected value from score")
    assert both(data, tmp_path, *flags, "--prediction", "score") == (["yes", "yes", "no"],) * 2


def test_logits_of_several_classes_become_a_probability(write, tmp_path):
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, (200, 3)).round(1)
    actual = np.array(["cat", "dog", "fox"])[(logits + random.gumbel(size=(200, 3))).argmax(1)]
    data = write(table(actual=actual, logit_cat=logits[:, 0], logit_dog=logits[:, 1], logit_fox=logits[:, 2]))
    expected = np.where(np.exp(logits[:, 1]) / np.exp(logits).sum(1) >= 0.4, "dog", "Not dog").tolist()
    assert both(data, tmp_path, "--positive", "dog", "--cutoff", "0.4") == (expected,) * 2


def test_a_linear_fit_gives_its_amount(write, tmp_path):
    slope, intercept = np.polyfit(MARCH["age"], MARCH["amount"], 1)
    flags = ("--actual", "amount", "--term", "age", "--test-size", "0")
    for found in both(write(MARCH.to_csv(index=False)), tmp_path, *flags, verb="fit"):
        assert found == pytest.approx(intercept + slope * MARCH["age"].to_numpy())


def test_the_sentence_and_the_formula(write, tmp_path):
    data, flags = write(APRIL.to_csv(index=False)), ("--cutoff", "0.6", "--review-from", "0.1", "--rule")
    evaluate(data, *flags, tmp_path / "rule.txt")
    assert (tmp_path / "rule.txt").read_text("utf-8") == (
        "Predict “yes” if “score” is at least 0.6, or else “Review” if “score” is at least 0.1, and otherwise “no”. "
        "A row gets no prediction if “score” is missing.\n"
    )
    evaluate(data, *flags, tmp_path / "rule.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "rule.xlsx").active
    assert (sheet["E1"].value, sheet["G1"].value) == ("score", "Model prediction")
    assert sheet["G2"].value == '=IF(NOT(ISNUMBER(E2)), "", IF(E2 >= 0.6, "yes", IF(E2 >= 0.1, "Review", "no")))'


def test_what_cannot_be_written_says_why(write, tmp_path):
    assert ".sql" in refusal(write(APRIL.to_csv(index=False)), "--rule", tmp_path / "rule.java")
    labels = write(table(actual=["yes", "no"] * 5, predicted=["yes"] * 3 + ["no"] * 7))
    assert "has no rule" in refusal(labels, "--rule", tmp_path / "rule.sql")
    wide = write(MARCH.assign(shop=[f"shop {one % 150}" for one in MARCH["id"]]).to_csv(index=False))
    flags = ("--actual", "amount", "--term", "shop", "--rule", tmp_path / "rule.xlsx")
    assert "Use SQL or Python" in refusal(wide, *flags, verb="fit")
    assert not list(tmp_path.glob("rule.*"))


def test_dates_in_another_form_never_fall_into_a_wrong_period(write, tmp_path):
    data = write(table(day=["30/03/2026", "31/03/2026"] * 2, score=[0.1, 0.2, 0.3, 0.4], actual=["no", "yes"] * 2))
    flags = ("--top", "1", "--per", "month", "--time", "day", "--rule")
    for ending in (".sql", ".py"):
        evaluate(data, *flags, tmp_path / f"rule{ending}")
        assert "“30/03/2026”, so convert it first" in (tmp_path / f"rule{ending}").read_text("utf-8")
    assert by_sql(data, tmp_path / "rule.sql") == [None] * 4
    with pytest.raises(ValueError, match="30/03/2026"):
        by_python(data, tmp_path / "rule.py")


def test_python_reads_numbers_as_the_file_writes_them(write, tmp_path):
    data = write("actual;score;amount\nyes;0,01;1.200,50 €\nno;0,01;400,00 €\nno;0,5;12,00 €\nyes;0,2;\n")
    flags = ("--value", "tp=amount-5", "--value", "fp=-5", "--rank-by-value", "--focus", "Expected value from score")
    evaluate(data, *flags, "--prediction", "score", "--rule", tmp_path / "rule.py")
    assert runpy.run_path(str(tmp_path / "rule.py"))["predict_all"](read_rows(data, ";")) == ["yes", "no", "yes", None]


def test_true_and_false_may_be_held_as_1_and_0(write, tmp_path):
    data = write(MARCH.assign(old=MARCH["age"] > 50).to_csv(index=False))
    expected = MARCH.groupby(MARCH["age"] > 50)["amount"].transform("mean").tolist()
    for found in both(data, tmp_path, "--actual", "amount", "--term", "old", "--test-size", "0", verb="fit"):
        assert found == pytest.approx(expected)
