"""The rule as code gives every row the prediction that Sugarcube gives it."""

import math
import runpy
import sqlite3
from contextlib import closing, suppress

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


def run_on(own, tmp_path, *arguments, **options):
    """The rule of an analysis, run as SQL and as Python on one of its files as it is."""
    for ending in (".sql", ".py"):
        evaluate(*arguments, "--rule", tmp_path / f"rule{ending}", **options)
    found = by_sql(own, tmp_path / "rule.sql")
    assert by_python(own, tmp_path / "rule.py") == found
    return found


def flagged(scores, cutoff):
    return np.where(scores >= cutoff, "yes", "no").tolist()


def test_the_rule_runs_on_the_file_of_its_own_model(tmp_path):
    first, second = tmp_path / "logreg.csv", tmp_path / "boost.csv"
    MARCH[["id", "actual", "score", "amount"]].to_csv(first, index=False)
    boost = MARCH[["id", "age", "score"]].assign(score=MARCH["score"] ** 0.5)[::-1]
    boost.to_csv(second, index=False)
    flags = (first, "--predictions-from", second, "--focus", "boost")
    assert run_on(second, tmp_path, *flags, "--cutoff", "0.5") == flagged(boost["score"], 0.5)
    assert "columns of boost.csv" in (tmp_path / "rule.sql").read_text("utf-8")
    evaluate(*flags, "--cutoff", "0.5", "--rule", tmp_path / "rule.xlsx")
    names, row = openpyxl.load_workbook(tmp_path / "rule.xlsx").active.values
    assert (names[:3], "C2 >= 0.5" in row[3]) == (("id", "age", "score"), True)
    valued = ("--value", "tp=amount", "--value", "fp=-5", "--rank-by-value", "--focus", "Expected value from boost")
    evaluate(*flags[:3], *valued, "--rule", tmp_path / "rule.sql")
    assert "Join “amount” of logreg.csv" in (tmp_path / "rule.sql").read_text("utf-8")


def test_the_rule_of_a_long_table_keeps_to_its_models_rows(write, tmp_path):
    own = MARCH[["id", "actual", "score"]]
    long = pd.concat([own.assign(model="a"), own.assign(model="b", score=own["score"] ** 0.5)])
    data = write(long.to_csv(index=False))
    expected = [None] * len(own) + flagged(own["score"] ** 0.5, 0.5)
    assert run_on(data, tmp_path, data, "--focus", "b", "--cutoff", "0.5") == expected
    assert run_on(data, tmp_path, data, "--focus", "b", "--top", "7")[len(own) :].count("yes") == 7


@pytest.mark.parametrize("form", ["[{:.4f}, {:.4f}]", "[{:.4f}  {:.4f} ]", "tensor([{:.4f},{:.4f}])"])
def test_the_rule_takes_a_vector_apart(write, tmp_path, form):
    cells = [form.format(1 - one, one) for one in MARCH["score"]]
    rows = pd.DataFrame({"label": (MARCH["actual"] == "yes") * 1, "probability": [*cells[:-1], None]})
    data = write(rows.to_csv(index=False))
    expected = [int(one.round(4) >= 0.3) for one in MARCH["score"].to_numpy()[:-1]]
    by_database, by_module = both(data, tmp_path, "--cutoff", "0.3")
    assert (by_database, by_module) == ([*expected, None], [*map(str, expected), None])


def test_a_name_is_written_as_the_file_spells_it(write, tmp_path):
    data = write("actual,risk  score\nyes,0.9\nno,0.2\nno,0.6\n")
    assert run_on(data, tmp_path, data, "--cutoff", "0.5") == ["yes", "no", "yes"]


def test_sqlite_flags_nothing_for_an_unknown_name_or_for_text(write, tmp_path):
    evaluate(write(APRIL.to_csv(index=False)), "--cutoff", "0.3", "--rule", tmp_path / "rule.sql")
    rule = (tmp_path / "rule.sql").read_text("utf-8")
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE t (score TEXT)")  # As sqlite3's .import makes it.
        database.executemany("INSERT INTO t VALUES (?)", [("0.30",), ("9e-05",), ("NA",), ("",)])
        assert database.execute(f"SELECT {rule} FROM t").fetchall() == [("yes",), ("no",), (None,), (None,)]
        with suppress(sqlite3.OperationalError):  # Some builds refuse it, which is as good.
            assert database.execute(f"SELECT {rule} FROM (SELECT 1 AS other)").fetchall() == [(None,)]


def test_a_cutoff_on_a_recalibration_is_written_on_the_raw_score(write, tmp_path):
    from sklearn.linear_model import LogisticRegression

    logit = np.log(MARCH["score"] / (1 - MARCH["score"])).to_frame()
    line = LogisticRegression(C=1e12, tol=1e-10).fit(logit, MARCH["actual"])
    raw = 1 / (1 + math.exp((line.intercept_[0] - math.log(0.2 / 0.8)) / line.coef_[0, 0]))
    flags = ("--recalibrate", "logistic", "--focus", "Logistic recalibration of score", "--cutoff", "0.2")
    data = write(MARCH.to_csv(index=False))
    assert run_on(data, tmp_path, data, *flags) == flagged(MARCH["score"], raw)
    assert "EXP" not in (tmp_path / "rule.sql").read_text("utf-8")
    evaluate(data, *flags, "--rule", tmp_path / "rule.txt")
    rule, meaning, *_ = (tmp_path / "rule.txt").read_text("utf-8").splitlines()
    assert float(rule.removeprefix("Predict “yes” if “score” is at least ").split(",")[0]) == pytest.approx(raw, 1e-4)
    assert meaning == "That is about where the recalibrated probability reaches 0.2."


def test_the_rule_names_the_month_that_made_it(tmp_path):
    for name, rows in (("march", MARCH), ("april", APRIL)):
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    evaluate(tmp_path / "march.csv", "--top", "30", "--save", tmp_path / "a.sugarcube")
    evaluate(tmp_path / "april.csv", "--analysis", tmp_path / "a.sugarcube", "--rule", tmp_path / "rule.sql")
    assert "The rule of “score”, made on march.csv." in (tmp_path / "rule.sql").read_text("utf-8")
    changed = ("--analysis", tmp_path / "a.sugarcube", "--top", "40", "--rule", tmp_path / "rule.sql")
    evaluate(tmp_path / "april.csv", *changed)
    assert "march.csv" not in (tmp_path / "rule.sql").read_text("utf-8")
