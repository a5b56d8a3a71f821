"""Finding the ends of prediction intervals, and judging them against their level."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import command, evaluate, model, refusal, table, values

RANDOM = np.random.default_rng(0)
DATES = pd.date_range("2025-01-06", periods=120, freq="7D")
F = (100 + 20 * np.sin(np.arange(120) / 6)).round(2)
Y, G = (F + RANDOM.normal(0, 5, 120)).round(1), (F + RANDOM.normal(0, 6, 120)).round(2)


def around(centre, **reaches):
    return {name: centre + reach for name, reach in reaches.items()}


def pair(lower, upper, centre=F, reach=6):
    return {lower: centre - reach, upper: centre + reach}


def intervals(found):
    return {
        one["name"]: [(own["lower"], own["upper"], own["level"]) for own in one.get("prediction_intervals", ())]
        for one in found["models"]
    }


@pytest.mark.parametrize(
    ("prediction", "lower", "upper", "level"),
    [
        ("fit", "lwr", "upr", None),
        (".pred", ".pred_lower", ".pred_upper", None),
        (".prediction", ".conf_lo", ".conf_hi", None),
        ("Forecast", "Lower 80", "Upper 80", 0.8),
        ("Forecast", "99.5%_lower", "99.5%_upper", 0.995),
        ("Forecast", "ci95_lower", "ci95_upper", 0.95),
        ("Forecast", "LowerBound90", "UpperBound90", 0.9),
        ("Forecast", "lower_0.05", "upper_0.95", 0.9),
        ("Forecast", "lower_0.05", "upper_0.05", None),
        ("Forecast", "low", "high", None),
        ("Prognose", "Untergrenze 80%", "Obergrenze 80%", 0.8),
        ("NHITS-median", "NHITS-lo-80.0", "NHITS-hi-80.0", 0.8),
        ("p50", "p10", "p90", 0.8),
        ("pred", "q2.5", "q97.5", 0.95),
        ("pred", "p10", "p95", 0.85),
        ("pred", "2.5%", "97.5%", 0.95),
        ("pred", "X2.5.", "X97.5.", 0.95),
        ("y_pred", "y_pred_q025", "y_pred_q975", 0.95),
        ("pred_52", "pred_52_lower", "pred_52_upper", None),
        ("pred_52", "pred_52_lower_90", "pred_52_upper_90", 0.9),
    ],
)
def test_ends_are_known_by_their_names(write, prediction, lower, upper, level):
    found = evaluate(write(table(actual=Y, **{prediction: F}, **pair(lower, upper))))
    assert intervals(found) == {prediction: [(lower, upper, level)]}


PROPHET = {"ds": DATES, "trend": F, **pair("yhat_lower", "yhat_upper"), **pair("trend_lower", "trend_upper", reach=1)}
R_FORECAST = {"sales": Y, "Point.Forecast": F, **pair("Lo.80", "Hi.80"), **pair("Lo.95", "Hi.95", reach=10)}
STATSFORECAST = {
    **{"unique_id": "a", "ds": DATES, "y": Y, "AutoARIMA": F},
    **pair("AutoARIMA-lo-95", "AutoARIMA-hi-95", reach=10),
    **pair("AutoARIMA-lo-80", "AutoARIMA-hi-80"),
    **{"SeasonalNaive": G, **pair("SeasonalNaive-lo-80", "SeasonalNaive-hi-80", G), "Naive": G + 1},
}
ARIMA = [(f"AutoARIMA-lo-{level}", f"AutoARIMA-hi-{level}", level / 100) for level in (80, 95)]
NAIVE = [("SeasonalNaive-lo-80", "SeasonalNaive-hi-80", 0.8)]
TWO = {"Actual": Y, "Old forecast": G, "Forecast": F, **pair("Lower 80", "Upper 80")}


@pytest.mark.parametrize(
    ("columns", "flags", "expected"),
    [
        (PROPHET | {"yhat": F, "y": Y}, "", {"yhat": [("yhat_lower", "yhat_upper", None)]}),
        (PROPHET | {"yhat": F, "y": Y}, "--interval-level 80%", {"yhat": [("yhat_lower", "yhat_upper", 0.8)]}),
        (R_FORECAST, "", {"Point.Forecast": [("Lo.80", "Hi.80", 0.8), ("Lo.95", "Hi.95", 0.95)]}),
        (R_FORECAST, "--upper Hi.95", {"Point.Forecast": [("Lo.95", "Hi.95", 0.95), ("Lo.80", "Hi.80", 0.8)]}),
        (R_FORECAST, "--lower none", {"Point.Forecast": []}),
        (STATSFORECAST, "", {"AutoARIMA": ARIMA, "SeasonalNaive": NAIVE, "Naive": []}),
        (STATSFORECAST, "--interval-level 0.95", {"AutoARIMA": ARIMA[::-1], "SeasonalNaive": NAIVE, "Naive": []}),
        (STATSFORECAST, "--prediction Naive", {"Naive": []}),
        (TWO, "", {"Old forecast": [], "Forecast": [("Lower 80", "Upper 80", 0.8)]}),
        (
            {"y": Y, "mean": F, **pair("mean_ci_lower", "mean_ci_upper", F, 1), **pair("obs_ci_lower", "obs_ci_upper")},
            "",
            {"mean": [("obs_ci_lower", "obs_ci_upper", None)]},
        ),
        (
            {"actual": Y, **around(F, gbm_q05=-8, gbm_q50=0, gbm_q95=8), **around(G, rf_q10=-9, rf_q50=0, rf_q90=9)},
            "",
            {"gbm_q50": [("gbm_q05", "gbm_q95", 0.9)], "rf_q50": [("rf_q10", "rf_q90", 0.8)]},
        ),
        (
            {"actual": Y, **around(F, pred_1=0, lower_1=-6, upper_1=6), **around(G, pred_2=0, lower_2=-6, upper_2=6)},
            "",
            {"pred_1": [("lower_1", "upper_1", None)], "pred_2": [("lower_2", "upper_2", None)]},
        ),
        (
            {"actual": Y, "pred_a": F, "pred_b": G, **pair("floor", "ceiling", G)},
            "--lower floor --upper ceiling",
            {"pred_a": [], "pred_b": [("floor", "ceiling", None)]},
        ),
        (
            {"actual": Y, "pred_a": F, "pred_b": G, **pair("floor", "ceiling", G)},
            "--lower pred_a=floor --upper pred_a=ceiling",
            {"pred_a": [("floor", "ceiling", None)], "pred_b": []},
        ),
        ({"Close": Y, "Predicted": F, **pair("Low", "High", Y, 20)}, "--actual Close", {"Predicted": []}),
        ({"actual": Y, "predicted": F, **pair("age_lower", "age_upper", F / 3)}, "", {"predicted": []}),
        ({"actual": Y, "pred_0.1": F, "pred_0.9": G}, "", {"pred_0.1": [], "pred_0.9": []}),
    ],
)
def test_each_interval_goes_with_its_own_model(write, columns, flags, expected):
    assert intervals(evaluate(write(table(**columns)), *flags.split())) == expected


def test_a_long_table_gives_each_model_its_interval(write):
    own = {"date": DATES, "actual": Y}
    parts = [own | {"model": name, "forecast": p, **pair("lo_80", "hi_80", p)} for name, p in (("a", F), ("run 12", G))]
    found = evaluate(write(pd.concat(map(pd.DataFrame, parts)).to_csv(index=False)))
    assert intervals(found) == {name: [(f"lo_80 ({name})", f"hi_80 ({name})", 0.8)] for name in ("a", "run 12")}


def test_ends_that_hold_no_prediction_are_named_in_a_note(write):
    found = evaluate(write(table(actual=Y, forecast=F, **pair("Lo 80", "Hi 80", np.log(F), 0.1))))
    assert intervals(found) == {"forecast": []}
    assert "“Lo 80” and “Hi 80” are not taken as a prediction interval" in found["notes"][0]


def test_ends_alone_are_no_models(write):
    assert "ends of an interval" in refusal(write(table(actual=Y, **pair("p10", "p90"))))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--lower ceiling --upper floor", "Swap them"),
        ("--lower floor --upper floor", "both ends"),
        ("--lower shop --upper ceiling", "does not hold numbers"),
        ("--lower flor --upper ceiling", "flor"),
        ("--interval-level 80", "such as 80%"),
    ],
)
def test_ends_that_make_no_interval_are_refused(write, flags, cause):
    path = write(table(actual=Y, predicted=F, shop="a", **pair("floor", "ceiling")))
    assert cause in refusal(path, *flags.split())


def test_one_end_alone_asks_for_the_other(write):
    found = evaluate(write(table(actual=Y, predicted=F, **pair("floor", "ceiling"))), "--lower", "floor")
    assert any("without its upper end" in note for note in found["notes"])


@pytest.mark.parametrize(
    ("inside", "rows", "verdict"),
    [
        (7, 10, "too few rows to tell"),
        (80, 100, "too few rows to tell"),
        (65, 100, "holds too few"),
        (95, 100, "holds more than stated"),
        (800, 1_000, "about right"),
        (15_800, 20_000, "about right"),
        (14_600, 20_000, "holds too few"),
    ],
)
def test_a_verdict_is_earned(write, inside, rows, verdict):
    forecast = np.arange(rows) * 1.5 + 10
    actual = forecast + np.where(np.arange(rows) < inside, 1, 3)
    path = write(table(actual=actual, forecast=forecast, **pair("lo 80", "hi 80", forecast, 1)))
    (found,) = model(path, intervals=True)["prediction_intervals"]
    assert (found["verdict"], found["below"], found["above"]) == (verdict, 0, pytest.approx(1 - inside / rows))


def test_clusters_earn_less(write):
    actual = F + np.where(np.arange(120) < 80, 1, 9)
    path = write(table(actual=actual, forecast=F, lot=np.arange(120) // 20, **pair("lo 80", "hi 80")))
    found = [model(path, "--cluster", name, intervals=True)["prediction_intervals"][0] for name in ("none", "lot")]
    assert [one["verdict"] for one in found] == ["holds too few", "too few rows to tell"]


def test_rows_without_ends_and_crossed_ends_are_counted(write):
    lower, upper = F - 6, F + 6
    lower[:5], upper[5:7] = np.nan, F[5:7] - 7
    found = evaluate(write(table(actual=Y, forecast=F, lower=lower, upper=upper)))
    figures = values(found["models"][0])
    assert found["rows"]["used"] == 120
    assert figures["interval_coverage"] == pytest.approx(np.mean(((lower <= Y) & (upper >= Y))[5:]))
    assert figures["interval_width"] == pytest.approx(12 * 113 / 115)
    assert all(any(part in note for note in found["notes"]) for part in ("leave out 5 rows", "In 2 rows"))


def test_next_months_file_may_lack_the_ends_or_the_outcomes(write, tmp_path):
    saved, first = tmp_path / "march.sugarcube", write(table(actual=Y, forecast=F, **pair("floor", "ceiling")))
    evaluate(first, "--lower", "floor", "--upper", "ceiling", "--tolerance", "5", "--save", saved)
    april = write(table(actual=G, forecast=F, **pair("floor", "ceiling", reach=2)), "april.csv")
    figures = values(model(april, "--analysis", saved))
    assert figures["interval_coverage"] == pytest.approx(np.mean(np.abs(G - F) <= 2))
    assert figures["within_tolerance"] == pytest.approx(np.mean(np.abs(G - F) <= 5))
    may = write(table(actual=G, forecast=F), "may.csv")
    found = evaluate(may, "--analysis", saved)
    assert values(found["models"][0])["interval_coverage"] is None
    assert any("leave out 120 rows" in note for note in found["notes"])
    assert command("evaluate", may, "--analysis", saved, "--prediction", "forecast", "--time", "none")[0] == 0
    assert command("evaluate", first, "--lower", "floor", "--upper", "ceiling", "--reference", may)[0] == 0
    june = write(table(forecast=F, **pair("floor", "ceiling")), "june.csv")
    assert intervals(evaluate(june, "--analysis", saved)) == {"forecast": [("floor", "ceiling", None)]}
    assert command("evaluate", june, "--analysis", saved, "--report", tmp_path / "june.html")[0] == 0
