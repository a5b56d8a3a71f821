import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn import metrics as sk
from sklearn.model_selection import train_test_split

from core.derived import equation
from tests.helpers import SAMPLES, command, evaluate, read_rows, refusal, table, values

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
    # The share flagged counts the new customers too, who are no test rows.
    flagged = np.mean(expected.predict(frame.drop(train.index)) >= 0.5)
    reopened = values(evaluate(tmp_path / "rows.csv")["models"][0])
    assert reopened == values(found["test"]) | {"flagged_share": pytest.approx(flagged)}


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


def crossed(size=240, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"x": random.uniform(1, 9, size), "g": random.choice(list("abc"), size), "h": random.choice(list("uv"), size)}
    )
    return frame.assign(y=frame["x"] * frame["g"].map(ord) % 7 + (frame["h"] == "u") + random.normal(size=size))


def fitted(write, frame, *names, flags=("--test-size", "0")):
    return evaluate(write(frame.to_csv(index=False)), "--actual", "y", *flags, *terms(*names), verb="fit")


@pytest.mark.parametrize(
    "formula", ["x:g", "g:h", "g + g:h", "x:g + x", "x:g + x:h", "x:g + g:h", "g + x:g", "x:g:h", "g:h + g + h"]
)
def test_a_product_without_its_main_effects_keeps_every_level(write, formula):
    found, expected = fitted(write, crossed(), *formula.split(" + "))["fit"], smf.ols(f"y ~ {formula}", crossed()).fit()
    assert values(found["train"])["r2"] == pytest.approx(expected.rsquared)
    assert len(found["coefficients"]) == expected.df_model + 1


def test_each_level_gets_its_own_slope(write):
    expected = smf.ols("y ~ x:g", crossed()).fit()
    assert_same_coefficients(fitted(write, crossed(), "x:g")["fit"], expected, expected.params.index)


def test_a_combination_that_was_never_seen_gets_no_prediction(write, tmp_path):
    frame = crossed().query("g != 'b' or h != 'v'")
    flags = ("--test-size", "0", "--apply", write("g,h\nb,v\nb,u\n", "new.csv"), "--rows", tmp_path / "out.csv")
    assert "1 row with a combination" in " ".join(fitted(write, frame, "g:h", flags=flags)["notes"])
    unseen, seen = (row["Model prediction"] for row in read_rows(tmp_path / "out.csv"))
    assert (unseen, float(seen)) == ("", pytest.approx(frame.query("g == 'b'")["y"].mean()))


@pytest.mark.parametrize(
    ("names", "formula"),
    [
        (["padded"], "C(site)"),
        (["padded^1"], "site"),
        (["site"], "site"),
        (["Category( site )", "LOG(x)"], "C(site) + np.log(x)"),
        (["log(x):padded", "log(x)^2"], "np.log(x):C(site) + I(np.log(x) ** 2)"),
        (["site", "x:category(site)"], "site + x:C(site)"),
    ],
)
def test_codes_logarithms_and_categories(write, names, formula):
    frame = crossed().assign(site=lambda rows: rows["g"].map({"a": 1, "b": 2, "c": 10}))
    found = fitted(write, frame.assign(padded=frame["site"].map("{:02}".format)), *names)["fit"]
    assert values(found["train"])["r2"] == pytest.approx(smf.ols(f"y ~ {formula}", frame).fit().rsquared)


def test_a_logarithm_of_zero_is_refused_by_its_line(write):
    message = refusal(write("y,x\n1,1\n2,0\n4,3\n3,4\n"), "--actual", "y", "--term", "log(x)", verb="fit")
    assert "line 3: “x” is 0" in message.lower()


def test_an_odds_ratio_is_for_a_step_that_suits_the_column(write):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"tiny": random.normal(0, 0.012, 500), "income": random.normal(5e4, 9e3, 500)})
    frame = frame.assign(flag=random.integers(0, 2, 500), dose=random.uniform(1, 9, 500))
    frame["y"] = (random.logistic(size=500) < 60 * frame["tiny"]) * 1
    expected = smf.logit("y ~ tiny + income + flag + np.log2(dose)", frame).fit(disp=False).params.to_numpy()
    found = fitted(write, frame, "tiny", "income", "flag", "log(dose)")["fit"]["coefficients"][1:]
    assert [one["odds_ratio_per_step"] for one in found] == pytest.approx(np.exp(expected[1:] * [0.01, 1e4, 1, 1]))


def patients(count=120):
    random = np.random.default_rng(0)
    patient = random.permutation(np.repeat(np.arange(count), 6))
    x, luck = random.normal(size=(2, count))[:, patient]
    return pd.DataFrame({"patient_id": patient, "x": x, "y": x + luck + random.normal(0, 0.4, len(x))})


@pytest.mark.parametrize("two_classes", [False, True])
def test_a_cluster_stays_on_one_side_and_counts_once(write, tmp_path, two_classes):
    frame = patients().assign(y=lambda rows: (rows["y"] > 0) * 1) if two_classes else patients()
    found = fitted(write, frame, "x", flags=("--rows", tmp_path / "rows.csv"))["fit"]
    sides = pd.read_csv(tmp_path / "rows.csv")["Train or test (fit 1)"]
    assert sides.groupby(frame["patient_id"]).nunique().max() == 1
    assert np.mean(sides == "test") == pytest.approx(0.3, abs=0.01)
    train = frame[sides == "train"]
    peer, quiet = (smf.logit, {"disp": False}) if two_classes else (smf.ols, {})
    expected = peer("y ~ x", train).fit(cov_type="cluster", cov_kwds={"groups": train["patient_id"]}, **quiet)
    assert [one["standard_error"] for one in found["coefficients"]] == pytest.approx(list(expected.bse), rel=0.04)


def test_a_fit_by_rows_keeps_its_split_until_it_is_made_again(write, tmp_path):
    train, _ = train_test_split(patients(), test_size=0.3, random_state=42)
    found = fitted(write, patients(), "x", flags=("--cluster", "none", "--save", tmp_path / "fit.sugarcube"))
    assert_same_coefficients(found["fit"], smf.ols("y ~ x", train).fit(), ["Intercept", "x"])
    later = evaluate(tmp_path / "fit.sugarcube", "--cluster", "patient_id", "--save", tmp_path / "later.sugarcube")
    assert (later["fit"], "without regard to “patient_id”" in " ".join(later["notes"])) == (found["fit"], True)
    assert evaluate(tmp_path / "later.sugarcube", "--refit")["fit"] == fitted(write, patients(), "x", flags=())["fit"]


def test_later_rows_of_a_training_cluster_are_no_test_rows(write, tmp_path):
    fitted(write, patients(), "x", flags=("--save", tmp_path / "fit.sugarcube"))
    longer = write(pd.concat([patients(), patients(150)]).to_csv(index=False))
    evaluate(longer, "--analysis", tmp_path / "fit.sugarcube", "--rows", tmp_path / "rows.csv")
    sides = pd.read_csv(tmp_path / "rows.csv").groupby("patient_id")["Train or test (fit 1)"]
    assert (sides.nunique().max(), sides.first().value_counts().to_dict()) == (1, {"train": 84, "test": 66})


def test_a_category_names_the_level_that_it_is_compared_with(write):
    path = write(table(y=np.random.default_rng(0).normal(size=90), x=np.arange(90.0), g=["b", "a", "c"] * 30))
    flags = ("--actual", "y", "--term", "g", "--term", "x:g")
    found = {one["term"]: one.get("reference") for one in evaluate(path, *flags, verb="fit")["fit"]["coefficients"]}
    assert {term: base for term, base in found.items() if base} == {"g[b]": "g[a]", "g[c]": "g[a]"}
    assert "Compared with" in command("fit", path, *flags)[1]
