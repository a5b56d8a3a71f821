import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.model_selection import train_test_split

from tests.helpers import SAMPLES, read_rows
from tests.oracles.drawn import says


def test_sales_from_a_raw_table_to_exported_predictions(app, tmp_path):
    frame = pd.read_csv(SAMPLES / "advertising_raw.csv")
    train, _ = train_test_split(frame, test_size=0.3, random_state=42)
    expected = smf.ols("Sales ~ TV * Radio", train).fit()

    app.open(SAMPLES / "advertising_raw.csv")
    app.click("Fit a model…")
    app.pick("fit-outcome", "Sales")
    app.tick("fit-terms", "TV")
    app.click("fit")
    assert f"({train['TV'].corr(train['Sales']):.4f})²" in app["fit-line"].caption.text()
    app.tick("fit-terms", "Radio")
    app.pick("term-first", "TV")
    app.pick("term-second", "× Radio")
    app.click("add-term")
    app.click("fit")
    assert float(app.sheet("coefficients")["TV:Radio"][0]) == pytest.approx(expected.params["TV:Radio"], rel=1e-5)
    assert app["fits"].sheet.rows[2][:5] == (
        "Fit 2: TV + Radio + TV:Radio",
        "Training",
        "140",
        f"{expected.rsquared:.6g}",
        f"{expected.rsquared_adj:.6g}",
    )

    app.will_choose(tmp_path / "rows.csv")
    app.click("Export rows…")
    assert [float(row["Predicted Sales (fit 2)"]) for row in read_rows(tmp_path / "rows.csv")] == pytest.approx(
        list(expected.predict(frame))
    )

    app.tab("Compare")
    assert "“Predicted Sales (fit 2)” is better" in app["comparison-verdict"].text()
    app.tab("Fit")
    app.click("Remove this fit")
    assert app["prediction"].currentText() == "Predicted Sales (fit 1)"


def test_returning_customers_from_a_raw_table_to_new_customers(app, write, tmp_path):
    frame = pd.read_csv(SAMPLES / "customers_raw.csv").assign(y=lambda rows: (rows["Returned"] == "Returned") * 1)
    parts = [train_test_split(rows, test_size=0.3, random_state=42) for _, rows in frame.groupby("Returned")]
    train, test = (pd.concat(part) for part in zip(*parts, strict=True))
    expected = smf.logit("y ~ Age + Q('Earlier visits') + Member", train).fit(disp=False)

    app.click("Fit: who returns?")
    assert app.tabs() == ["Fit"]
    app.click("fit")
    app.type("cutoff", "0.3")
    app.tab("Overview")
    flags, returned = expected.predict(test) >= 0.3, test["y"] == 1
    assert app.counts == (
        sum(flags & returned),
        sum(flags & ~returned),
        sum(~flags & returned),
        sum(~flags & ~returned),
    )
    app.click("No outcome")
    assert app.column("Model prediction") == [
        "Returned" if p >= 0.3 else "Didn’t" for p in expected.predict(frame[-20:])
    ]

    app.tab("Fit")
    app.will_choose(
        write("Age,Earlier visits,Member\n20,8,Yes\n70,0,No\n30,1,Maybe\n", "new.csv"), tmp_path / "out.csv"
    )
    app.click("Predict another file…")
    assert "never saw" in app.message()
    assert [row["Model prediction"] for row in read_rows(tmp_path / "out.csv")] == ["Returned", "Didn’t", ""]


def test_a_fit_that_makes_no_sense_is_explained_and_adds_nothing(app, write):
    app.open(write("y,metres,cm,z\n1.2,1,100,3\n2.3,2,200,1\n2.9,3,300,2\n4.4,5,500,8\n4.8,4,400,1\n6.1,7,700,0\n"))
    app.menu("Fit a model…")
    app.pick("fit-outcome", "y")
    app.tick("fit-terms", "metres", "cm")
    app.click("fit")
    assert "collinear with “metres”" in app.message()
    assert not app.all("fits")


def test_one_click_shows_the_training_rows_where_the_sums_of_squares_add_up(app):
    train, test = train_test_split(pd.read_csv(SAMPLES / "advertising_raw.csv"), test_size=0.3, random_state=42)
    expected = smf.ols("Sales ~ TV + Radio", train).fit()
    app.click("Fit: sales")
    app.click("fit")
    assert "cross term" in app["variation"].text()
    app.click("Training rows")
    app.tick("fit-terms", "Radio")
    app.click("fit")
    assert app.button("Training rows").isChecked()
    assert app["fits"].marked == (2,)
    sums = expected.centered_tss, expected.ess, expected.ssr
    says(app["variation"].text(), *sums, expected.rsquared, expected.rsquared_adj)
    app.tab("Overview")
    says(app.shown("adjusted_r2"), expected.rsquared_adj)
    app.tab("Residuals")
    assert app["sums-of-squares"].chart.y.names == ("Total", "Explained", "Residual")
    app.click("Test rows")
    assert app.session.study.evaluation.size == len(test)
    app.tab("Fit")
    app.click_row("fits", 0)
    assert (app.session.study.model.fit.title, app.session.study.evaluation.size) == ("Fit 1", len(train))
    app.menu("Undo")
    assert app.button("Test rows").isChecked()


def test_the_sales_sample_tells_its_story_and_names_the_idle_term(app):
    app.menu("Fit: sales")
    assert any("Each row is a market" in one.accessibleName() for one in app.all("notice"))
    app.tick("fit-terms", "Radio", "Newspaper")
    app.click("Fit")
    assert app["lessons"].text().startswith("“Sales” goes up with “TV” and “Radio”. No clear effect of “Newspaper”,")
