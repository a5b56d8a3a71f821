import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn import metrics as sk
from sklearn.model_selection import train_test_split

from core.derived import equation
from tests.helpers import SAMPLES, evaluate, read_rows, refusal, table, values

ADVERTISING, CUSTOMERS = SAMPLES / "advertising_raw.csv", SAMPLES / "customers_raw.csv"


def terms(*names):
    return [word for name in names for word in ("--term", name)]


def assert_same_coefficients(found, expected, order):
    ours = [
        [one[key] for key in ("value", "standard_error", "low", "high", "p_value")] for one in found["coefficients"]
    ]
    theirs = pd.concat([expected.params, expected.bse, expected.conf_int(), expected.pvalues], axis=1).loc[order]
    np.testing.assert_allclose(ours, theirs, rtol=1e-6)


@pytest.mark.parametrize("block_cells", [1, 1 << 17])
def test_a_linear_fit_matches_statsmodels_on_scikit_learn_s_split(monkeypatch, block_cells):
    monkeypatch.setattr(equation, "BLOCK_CELLS", block_cells)
    train, test = train_test_split(pd.read_csv(ADVERTISING), test_size=0.3, random_state=42)
    expected = smf.ols("Sales ~ TV + Radio + TV:Radio + I(TV ** 2)", train).fit()
    found = evaluate(ADVERTISING, "--actual", "Sales", *terms("TV", "Radio", "TV:Radio", "TV^2"), verb="fit")["fit"]
    assert_same_coefficients(found, expected, ["Intercept", "TV", "Radio", "TV:Radio", "I(TV ** 2)"])
    assert values(found["train"])["adjusted_r2"] == pytest.approx(expected.rsquared_adj)
    assert values(found["test"])["r2"] == pytest.approx(sk.r2_score(test["Sales"], expected.predict(test)))
    assert values(found["test"])["adjusted_r2"] is None


def test_a_logistic_fit_splits_each_class_and_predicts_new_customers(tmp_path):
    frame = pd.read_csv(CUSTOMERS).assign(y=lambda rows: (rows["Returned"] == "Returned") * 1)
    train = pd.concat(
        train_test_split(rows, test_size=0.3, random_state=42)[0] for _, rows in frame.groupby("Returned")
    )
    expected = smf.logit("y ~ Age + Member + Age:Member", train).fit(disp=False)
    words = ("--actual", "Returned", *terms("Age", "Member", "Age:Member"), "--rows", tmp_path / "rows.csv")
    found = evaluate(CUSTOMERS, *words, verb="fit")["fit"]
    assert_same_coefficients(found, expected, ["Intercept", "Age", "Member[T.Yes]", "Age:Member[T.Yes]"])
    written = [float(row["Probability of Returned (fit 1)"]) for row in read_rows(tmp_path / "rows.csv")]
    np.testing.assert_allclose(written, expected.predict(frame), rtol=1e-6)
    assert values(evaluate(tmp_path / "rows.csv")["models"][0]) == values(found["test"])


def test_a_rare_outcome_still_gets_a_logistic_fit(write):
    y = np.isin(np.arange(200_000), [5, 70_000, 199_000]) * 1
    path = write(table(y=y, x=np.arange(200_000) % 97))
    assert (
        evaluate(path, "--actual", "y", "--term", "x", "--test-size", "0", "--metrics", "recall", verb="fit")["fit"][
            "model"
        ]
        == "logistic"
    )


def test_a_badly_conditioned_polynomial_keeps_its_digits(write):
    x = np.arange(21.0)
    path = write(table(x=x, y=sum(x**power for power in range(8))))
    found = evaluate(
        path, "--actual", "y", "--test-size", "0", *terms("x", *(f"x^{n}" for n in range(2, 8))), verb="fit"
    )
    assert [one["value"] for one in found["fit"]["coefficients"]] == pytest.approx([1] * 8, rel=1e-5)


def test_rows_that_cannot_be_predicted_are_counted(write, tmp_path):
    path = write(table(y=[1, 3, 5, 8, 10, 12], x=[0, 1, 2, 3, 4, 5], kind=list("aaabbb")))
    new = write("kind,x\nB,10\nc,1\na,\n", "new.csv")
    words = ("--actual", "y", "--test-size", "0", *terms("x", "kind"), "--apply", new, "--rows", tmp_path / "out.csv")
    notes = " ".join(evaluate(path, *words, verb="fit")["notes"])
    first, *others = (row["Model prediction"] for row in read_rows(tmp_path / "out.csv"))
    assert (float(first), others) == (pytest.approx(22), ["", ""])
    assert "1 row with no usable “x”" in notes
    assert "never saw: “c”" in notes


def test_a_column_s_exact_name_comes_before_any_parsing(write):
    path = write(table(**{"y": [1, 3, 5, 7.5], "a:b": [0, 1, 2, 3], "a": [5, 1, 4, 2], "b": [1, 1, 2, 9]}))
    found = evaluate(path, "--actual", "y", "--term", "a:b", "--test-size", "0", verb="fit")
    assert found["fit"]["coefficients"][1]["value"] == pytest.approx(2.15)


@pytest.mark.parametrize(
    ("outcome", "names", "causes"),
    [
        ("amount", ["a", "b", "sum"], ["“sum” is collinear with “a” and “b”", "Leave one out"]),
        ("amount", ["same"], ["“same” is constant"]),
        ("amount", ["name"], ["“name”", "ID"]),
        ("amount", ["a", "__import__('os')"], ["__import__"]),
        ("amount", ["a^99"], ["power"]),
        ("amount", [f"{name}^{power}" for name in "ab" for power in range(1, 21)], ["more rows than terms"]),
        ("flag", ["a", "b"], ["“a” and “b” together separate"]),
        ("coin", ["a", "kind"], ["kind", "separate"]),
        ("name", ["a"], ["neither numbers nor two classes"]),
    ],
)
def test_fits_that_make_no_sense_name_the_column(write, outcome, names, causes):
    random = np.random.default_rng(0)
    a, b, amount = random.integers(1, 99, (3, 40))
    coin = np.r_[[1] * 5, random.integers(0, 2, 35)]
    columns = {"sum": a + b, "same": [7] * 40, "name": [f"p{n}" for n in range(40)], "flag": (a > b) * 1, "coin": coin}
    path = write(table(a=a, b=b, amount=amount, kind=["a"] * 5 + ["b", "c"] * 17 + ["b"], **columns))
    message = refusal(path, "--actual", outcome, "--test-size", "0", *terms(*names), verb="fit")
    assert all(cause in message for cause in causes), message
