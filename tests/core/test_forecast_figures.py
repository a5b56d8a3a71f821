"""The tolerance, the median miss, skill, and an R² that is pooled over series."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.signal import lfilter
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from core.metrics.metric import Effort
from core.results.over_time import Course
from core.results.presenting import presenter
from tests.helpers import command, evaluate, model, refusal, study, table, values


def weekly(levels=(10, 100, 1000), streak=0.0, swing=0.1, weeks=52, seed=0):
    random, parts = np.random.default_rng(seed), []
    for place, level in enumerate(levels):
        forecast = level * (1 + swing * np.sin(np.arange(weeks) / 4 + place))
        errors = lfilter([1], [1, -streak], random.normal(0, 0.08, weeks + 1))
        own = {"week": pd.date_range("2026-01-05", periods=weeks, freq="7D"), "product": f"product {place}"}
        own |= {"actual": forecast * (1 + errors[1:]), "forecast": forecast, "naive": forecast * (1 + errors[:-1])}
        parts.append(pd.DataFrame(own))
    return pd.concat(parts, ignore_index=True)


@pytest.mark.parametrize(
    ("tolerance", "share"),
    [("10%", 4 / 6), ("±10 %", 4 / 6), ("0.1", 2 / 6), ("0,1", 2 / 6), ("1,000", 1), ("0", 1 / 6)],
)
def test_a_miss_of_just_the_tolerance_is_within_it(write, tolerance, share):
    path = write(table(actual=[1, 0, 0, -20, 70, 50.5], predicted=[1.1, 0, 0.2, -22, 63, 55.56]))
    assert values(model(path, "--tolerance", tolerance))["within_tolerance"] == pytest.approx(share)


@pytest.mark.parametrize(("tolerance", "cause"), [("-5%", "both ways"), ("inf", "tolerance"), ("lots", "such as 10%")])
def test_a_tolerance_that_is_none_is_refused(write, tolerance, cause):
    assert cause in refusal(write(weekly().to_csv(index=False)), f"--tolerance={tolerance}")


def test_classes_take_no_tolerance(write):
    assert "amounts" in refusal(write("actual,score\n1,0.9\n0,0.2\n"), "--tolerance", "5")


def test_wape_stands_in_for_an_undefined_mape(write):
    for first, shown, hidden in ((0, "wape", "mape"), (1, "mape", "wape")):
        found = study(write(table(actual=[first, 2.5, 8, -4], predicted=[1, 2, 9.5, -4])))
        keys = [metric.key for metric in presenter(found).headlines_for(found.evaluation)]
        assert shown in keys
        assert hidden in [metric.key for metric in presenter(found).further_metrics(found.evaluation)]


def test_shares_of_a_total_of_nothing_are_undefined(write):
    found = model(write(table(actual=[0, 0, 0], predicted=[1.5, 2, 0])), "--task", "regression")["metrics"]
    assert found["wape"] == found["percent_bias"] == {"value": None, "reason": "the actual values are all 0"}


def test_the_intervals_of_a_share_and_of_a_median_are_the_textbook_ones(write):
    rows = weekly().drop(columns=["week", "naive"])
    found = model(write(rows.to_csv(index=False)), "--tolerance", "5%", intervals=True)["metrics"]
    sizes = (rows["actual"] - rows["forecast"]).abs()
    wilson = proportion_confint((sizes <= 0.05 * rows["actual"]).sum(), len(rows), method="wilson")
    assert (found["within_tolerance"]["low"], found["within_tolerance"]["high"]) == pytest.approx(wilson)
    ranks = stats.quantile_test(sizes).confidence_interval()
    assert (found["median_absolute_error"]["low"], found["median_absolute_error"]["high"]) == pytest.approx(ranks)


def test_counts_give_what_repeated_rows_give(write):
    rows = weekly().drop(columns="week").assign(n=lambda own: own.index % 3 + 1)
    rows = rows.assign(forecast_lower=rows["forecast"] * 0.9, forecast_upper=rows["forecast"] * 1.1)
    repeated = rows.loc[rows.index.repeat(rows["n"])].drop(columns="n")
    counted, plain = (
        evaluate(write(own.to_csv(index=False)), "--tolerance", "5%", *flags, intervals=True)
        for own, flags in ((rows, ["--count", "n"]), (repeated, []))
    )
    for key in ("wape", "median_absolute_error", "within_tolerance", "interval_coverage", "interval_width"):
        assert counted["models"][0]["metrics"][key] == pytest.approx(plain["models"][0]["metrics"][key]), key
    ours, theirs = (one["comparisons"][0]["differences"]["median_absolute_error"] for one in (counted, plain))
    assert ours == pytest.approx(theirs)


def test_skill_is_the_share_of_the_baselines_error_that_is_gone(write):
    rows = weekly(levels=(50, 60, 70, 80)).drop(columns="week")
    flags = ("--prediction", "naive", "--prediction", "forecast")
    found = evaluate(path := write(rows.to_csv(index=False)), *flags, intervals=True)["comparisons"][0]["skill"]
    for key, error in (("mae", sk.mean_absolute_error), ("rmse", sk.root_mean_squared_error)):

        def skill(actual, forecast, naive, error=error):
            return 1 - error(actual, forecast) / error(actual, naive)

        columns = [rows[name].to_numpy() for name in ("actual", "forecast", "naive")]
        assert found[key]["value"] == pytest.approx(skill(*columns))
        resampled = stats.bootstrap(columns, skill, paired=True, n_resamples=400, method="percentile", rng=0)
        assert (found[key]["low"], found[key]["high"]) == pytest.approx(resampled.confidence_interval, abs=0.03)
    assert "Skill by MAE" in command("evaluate", path, *flags)[1]


def test_there_is_no_skill_against_a_perfect_baseline(write):
    path = write(table(actual=[1.5, 2, 3], a=[1.5, 2, 3], b=[1, 2, 4]))
    found = evaluate(path, "--actual", "actual", "--prediction", "a", "--prediction", "b")["comparisons"][0]
    assert found["skill"]["mae"] == {"value": None, "reason": "the baseline makes no error"}


def pooling_notes(path, *flags):
    return [note for note in evaluate(path, *flags)["notes"] if "differences between" in note]


@pytest.mark.parametrize("numbered", [False, True])
def test_an_r2_that_comes_from_the_sizes_of_the_series_says_so(write, numbered):
    rows = weekly()
    rows = rows.assign(week=rows.index % 52 + 1) if numbered else rows
    (note,) = pooling_notes(path := write(rows.to_csv(index=False)))
    means = rows.groupby("product")["actual"].transform("mean")
    within = sk.r2_score(rows["actual"] - means, rows["forecast"] - means)
    best = max(sk.r2_score(own["actual"], own["forecast"]) for _, own in rows.groupby("product"))
    assert f"3 series in “product”. Within them it is {within:.2f}, and {best:.2f} in the best" in note
    assert not pooling_notes(path, "--where", "product=product 1")


@pytest.mark.parametrize("rows", [weekly(levels=(100, 101, 102)), weekly(swing=0.9)], ids=["alike", "well forecast"])
def test_an_r2_that_holds_within_the_series_is_left_alone(write, rows):
    assert not pooling_notes(write(rows.to_csv(index=False)))


def test_streaks_within_many_series_are_found(write):
    for streak in (0, 0.3):
        rows = weekly(levels=np.geomspace(5, 500, 30), streak=streak, weeks=30).drop(columns="naive")
        notes = evaluate(write(rows.sample(frac=1, random_state=0).to_csv(index=False)))["notes"]
        assert any("streaks" in note for note in notes) == bool(streak)


@pytest.mark.parametrize(("weeks", "names"), [(1, ["forecast", "naive"]), (26, ["forecast"])])
def test_a_naive_forecast_is_compared_though_it_lacks_the_first_period(write, weeks, names):
    rows = weekly()
    rows.loc[rows.index % 52 < weeks, "naive"] = np.nan
    assert [one.name for one in study(write(rows.to_csv(index=False))).models] == names


def test_a_period_counts_the_rows_that_its_figure_rests_on(write):
    rows = weekly()
    rows.loc[rows["week"] > "2026-12-15", "actual"] = np.nan
    sheet = Course(study(write(rows.to_csv(index=False)), "--period", "month"), Effort.NONE).sheet
    assert (sheet.headers[1], sheet.rows[-1][:2]) == ("Rows judged", ("2026-12", "6"))


def test_a_report_says_when_it_is_not_about_the_best_model(write, tmp_path):
    rows = weekly().assign(forecast_new=lambda rows: (rows["actual"] + rows["forecast"]) / 2)
    evaluate(write(rows.to_csv(index=False)), "--report", report := tmp_path / "report.html", intervals=True)
    assert "are about “forecast”, not “forecast_new”, as it is listed first" in report.read_text(encoding="utf-8")
