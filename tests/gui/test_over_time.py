"""The Over time tab."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from core.charts.layers import Line
from tests.helpers import SAMPLES
from tests.months import APRIL, MARCH

VIEWS = "over-time-views"
PAYMENTS = pd.read_csv(SAMPLES / "payments.csv")


def test_only_a_file_with_a_time_or_a_reference_has_the_tab(app, write):
    app.open(write(APRIL.to_csv(index=False)))
    assert "Over time" not in app.tabs()
    app.will_choose(write(MARCH.to_csv(index=False), "march.csv"))
    app.menu("With a reference file…")
    assert app.tabs(VIEWS) == ["Against the reference", "What moved"]

    app.will_choose(write(MARCH.drop(columns="score").to_csv(index=False), "raw.csv"))
    app.menu("With a reference file…")
    assert "raw.csv has no column “score”" in app.message()
    app.tab("Overview")
    app.click("Reference: march.csv")
    assert app.all("reference-verdict")
    app.click("chip")
    assert "Over time" not in app.tabs()
    app.menu("Undo")
    assert "Over time" in app.tabs()


def test_a_file_with_the_same_columns_is_offered_the_rule(app, write):
    app.open(write(MARCH.to_csv(index=False), "march.csv"))
    app.type("cutoff", "0.37")
    app.open(write(APRIL.to_csv(index=False), "april.csv"))
    assert app["cutoff"].text() == "0.5"
    app.click("Keep its rule")
    assert app["cutoff"].text() == "0.37"
    assert app.button("Reference: march.csv")
    app.open(write(APRIL.assign(other="x").to_csv(index=False), "other.csv"))
    assert not any("same columns" in one.accessibleName() for one in app.all("notice"))


def test_a_validation_of_the_sample(app):
    app.click("Payment fraud")
    app.tab("Over time")
    app.tab("By period", VIEWS)
    assert "in the reference. Within these rows, it shows no clear change" in app["trend"].text()
    app.pick("time-metric", "Gini")
    app.pick("period", "month")
    may = PAYMENTS[PAYMENTS["Date"].str.startswith("2026-05")]
    gini = 2 * roc_auc_score(may["Outcome"] == "Fraud", may["Probability of fraud"]) - 1
    assert app.sheet("periods")["2026-05"][1].startswith(f"{gini:.3f} (")
    app.click_row("periods", 4)
    assert app.column("Date") == list(may["Date"])

    app.tab("Against the reference", VIEWS)
    assert app["reference-verdict"].text().startswith("Gini is ")
    assert list(app.sheet("against-reference"))[:2] == ["Gini", "ROC AUC"]
    app.click_row("against-reference", 1)
    assert app["reference-verdict"].text().startswith("ROC AUC is ")
    assert next(iter(app.sheet("against-reference"))) == "ROC AUC"
    app.type("cutoff", "0.6")
    frauds = PAYMENTS[PAYMENTS["Outcome"] == "Fraud"]
    recalls = (frauds["Probability of fraud"] >= 0.6).groupby(frauds["Date"] >= "2026-04").mean()
    assert [text.split()[0] for text in app.sheet("against-reference")["Recall"][:2]] == [f"{r:.1%}" for r in recalls]

    app.tab("What moved", VIEWS)
    assert app["drift-verdict"].text().startswith("“Paid with” and “Probability of fraud” have changed")
    app.click_row("what-moved", list(app.sheet("what-moved")).index("Channel"))
    assert app["drift"].plot.chart.y.names == ("In store", "Online", "Phone order")


def test_reloading_reads_the_reference_again(app, write):
    app.open(write(APRIL.to_csv(index=False)))
    app.will_choose(write(MARCH.to_csv(index=False), "march.csv"))
    app.menu("With a reference file…")
    app.tab("What moved", VIEWS)
    assert app.sheet("what-moved")["score"][1] == "Changed a lot"
    write(APRIL.to_csv(index=False), "march.csv")
    app.menu("Reload")
    assert app.sheet("what-moved")["score"][:2] == ("0.000", "Stable")


def test_one_series_is_picked_from_the_forecasts(app, write):
    weeks = pd.date_range("2025-01-06", periods=20, freq="7D")
    frame = pd.MultiIndex.from_product([["Bread", "Milk"], weeks], names=["product", "week"]).to_frame(False)
    frame["actual"] = np.random.default_rng(0).gamma(9, 20, 40).round(1)
    frame["forecast"] = frame["actual"] + np.where(frame.index == 25, 90, -2.5)
    app.open(write(frame.to_csv(index=False)))
    app.tab("Over time")
    app.pick("series", "Milk")
    actual, _ = (layer for layer in app["forecast"].plot.layers if isinstance(layer, Line))
    assert list(actual.y) == list(frame["actual"][20:])
    assert (
        "too high at 1 of 20 points, and too low at 19. It was furthest off at 10 Feb 2025"
        in app["forecast-verdict"].text()
    )
