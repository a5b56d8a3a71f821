"""Figures and forecasts along time."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from core.results.amounts.forecasts import forecasts_of
from tests.helpers import command, evaluate, study
from tests.months import MARCH


def years(size, skill):
    random = np.random.default_rng(8)
    days, really = np.sort(random.integers(0, 730, size)), random.random(size) < 0.3
    score = expit(random.normal(size=size) + really * skill(days) - 1).round(5)
    return pd.DataFrame({"date": np.datetime64("2024-01-01") + days, "score": score, "actual": 1 * really})


def test_gini_is_right_in_periods_of_many_positives(csv):
    frame = years(320_000, lambda days: 1.5)
    found = evaluate(csv(frame), "--time-metric", "gini", "--period", "year")["over_time"]["periods"]
    expected = {
        str(year): 2 * roc_auc_score(own["actual"], own["score"]) - 1
        for year, own in frame.groupby(frame["date"].dt.year)
    }
    assert {one["value"]: one["models"][0]["metrics"]["gini"]["value"] for one in found} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("skill", "said"),
    [
        (lambda days: 1.5, "shows no clear change"),
        (lambda days: 1.8 - days / 1_000, "Gini fell from"),
        (lambda days: np.where(days > 640, 1.42, 1.5), "Gini may have fallen from"),
        (lambda days: np.where(days > 640, 0.9, 1.5), "Gini fell from"),
        (lambda days: np.where((days >= 182) & (days < 213), 0.4, 1.5), " in 2024-07 ("),
    ],
    ids=["steady", "slow decay", "slight decay", "recent decay", "one bad month"],
)
def test_the_sentence_says_what_happened(csv, skill, said):
    _, out, _ = command("evaluate", csv(years(12_000, skill)), "--metrics", "gini", "--period", "month")
    assert said in " ".join(out.split())


def test_periods_need_neither_dates_nor_outcomes(csv):
    frame = MARCH.assign(quarter=np.array(["2025Q4", "2026Q1", "2025Q3"])[MARCH["id"] % 3])[["id", "quarter", "score"]]
    frame.loc[:4, "quarter"] = None
    found = evaluate(csv(frame), "--actual=", "--time-metric", "flagged_share")["over_time"]
    shares = [(one["value"], one["models"][0]["metrics"]["flagged_share"]["value"]) for one in found["periods"]]
    assert shares == list((frame["score"] >= 0.5).groupby(frame["quarter"]).mean().items())
    assert found["undated"] == 5


def test_forecasts_of_several_series_are_ranked_and_followed_by_their_misses(csv):
    weeks = pd.date_range("2025-01-06", periods=52, freq="7D")
    frame = pd.MultiIndex.from_product([list("abcd"), weeks], names=["product", "week"]).to_frame(False)
    frame["actual"] = np.repeat([50, 200, 400, 900], 52) + np.random.default_rng(0).normal(0, 5, 208).round(1)
    # One large miss spoils R², and leaves WAPE the lower.
    frame["forecast_a"] = frame["actual"] + np.where(frame.index == 170, 150, 1)
    frame["forecast_b"] = frame["actual"] + 5
    text = " ".join(command("evaluate", csv(frame), "--period", "quarter")[1].split())
    assert "By WAPE, “forecast_a”" in text
    assert "WAPE of “forecast_a” shows no clear" in text


def test_series_are_added_up_over_the_same_rows_or_shown_singly(csv):
    hours = pd.date_range("2026-01-01", periods=30, freq="h")
    frame = pd.MultiIndex.from_product([hours, ["a", "b"], ["x", "y", "z"]], names=["time", "shop", "item"]).to_frame(
        False
    )
    frame["actual"] = np.random.default_rng(0).gamma(9, 2, 180).round(2)
    frame["forecast"] = frame["actual"] * 0.9 + 1
    frame.loc[170:, "actual"] = np.nan
    for flags, own in (((), frame), (("--series", "shop=b", "--series", "item=y"), frame[4::6])):
        found = study(csv(frame), *flags)
        points, judged = forecasts_of(found), own.dropna().groupby("time")[["actual", "forecast"]].sum()
        assert np.diff(points.x) == pytest.approx(1 / 24)
        assert points.actual(found.evaluation) == pytest.approx(judged["actual"].reindex(hours).values, nan_ok=True)
        ahead = own.groupby("time")["forecast"].sum()
        assert points.of(found.evaluation.predicted) == pytest.approx(judged["forecast"].combine_first(ahead).values)


@pytest.mark.parametrize(
    ("kept", "said"),
    [(MARCH["score"] < 0.4, "most"), (MARCH["score"] > 0.1, "least"), (MARCH["id"] % 3 > 0, None)],
    ids=["declined", "not followed up", "at random"],
)
def test_outcomes_that_are_missing_by_score_get_a_warning(csv, kept, said):
    notes = " ".join(evaluate(csv(MARCH.assign(actual=MARCH["actual"].where(kept))))["notes"])
    assert (f"The {(~kept).sum()} rows with no outcome" in notes) == bool(said)
    assert (f"finds {said} likely to be “yes”" in notes) == bool(said)
