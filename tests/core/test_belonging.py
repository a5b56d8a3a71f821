"""Rows that belong together: clusters, and streaks along time."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.signal import lfilter

from tests.core.test_metrics import _kinds, figures
from tests.helpers import evaluate, model, refusal, synthetic, table, values


def repeated(columns, times=8, name="patient_id"):
    frame = pd.DataFrame(columns)
    frame[name] = [f"P{number}" for number in range(len(frame))]
    return pd.concat([frame] * times, ignore_index=True)


def widths(found):
    return {key: one["high"] - one["low"] for key, one in found.items() if one.get("low") is not None}


@pytest.mark.parametrize("kind", _kinds())
def test_repeating_every_row_narrows_no_interval(write, kind):
    columns, _ = _kinds(240)[kind]
    flags = ["--value", "tp=5", "--value", "fp=-2"] * (kind == "two classes")
    once = evaluate(write(table(**columns)), *flags, intervals=True)
    again = evaluate(write(repeated(columns).to_csv(index=False)), *flags, intervals=True)
    assert again["roles"]["cluster"] == "patient_id"
    assert any("1,920 rows from 240 patients" in note for note in again["notes"])

    def parts(found):
        first = found["models"][0]
        classes = [one["metrics"] for one in first.get("classes", ())]
        return [first["metrics"], *classes, *(one["differences"] for one in found.get("comparisons", ()))]

    for plain, grouped in zip(map(widths, parts(once)), map(widths, parts(again)), strict=True):
        plain = {key: width * (8 if key == "value" else 1) for key, width in plain.items() if "calibration" not in key}
        assert len(plain) > 2
        assert {key: grouped[key] for key in plain} == pytest.approx(plain, rel=0.25)


def test_the_area_s_error_is_obuchowski_s(write):
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(60), 6)
    y = (random.normal(size=60)[patient] + random.normal(size=360) > 0.4).astype(int)
    scores = (y * random.normal(1, 1, 60)[patient] + random.normal(size=360)).round(1)
    wins = (np.sign(scores[y == 1][:, None] - scores[y == 0]) + 1) / 2
    pulls = sum(
        np.bincount(patient[y == side], wins.mean(side) - wins.mean(), 60) / np.sum(y == side) for side in (0, 1)
    )
    found = model(write(table(actual=y, score=scores, ward=patient)), "--cluster", "ward", intervals=True)
    assert found["metrics"]["roc_auc"]["standard_error"] == pytest.approx(np.sqrt(pulls @ pulls * 60 / 59), rel=0.01)


def test_a_mean_s_interval_is_statsmodels_clustered_one(write):
    random = np.random.default_rng(1)
    group = np.repeat(np.arange(200), 5)
    actual, misses = random.normal(0, 9, 1000), random.normal(size=200)[group] + random.normal(size=1000)
    expected = sm.OLS(misses, np.ones(1000)).fit(cov_type="cluster", cov_kwds={"groups": group}, use_t=True)
    bias = model(write(table(actual=actual, predicted=actual + misses, subject=group)), intervals=True)["metrics"][
        "bias"
    ]
    assert (bias["low"], bias["high"]) == pytest.approx(expected.conf_int()[0], abs=0.15 * expected.bse[0])


@pytest.mark.parametrize("kind", _kinds())
def test_row_order_changes_nothing_with_clusters_and_time(write, kind):
    columns, flags = _kinds()[kind]
    frame = repeated(columns, 3).assign(day=lambda rows: rows.index % 120 // 4)
    first, second = (
        figures(write(rows.to_csv(index=False)), "--time", "day", *flags)
        for rows in (frame, frame.sample(frac=1, random_state=0))
    )
    assert first == pytest.approx(second, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "groups", "taken", "offered"),
    [
        *((name, 50, True, False) for name in ("PatientID", "subject", "id", "rowIndex", "customer_no", "loan_id")),
        *((name, 50, False, True) for name in ("store_id", "RegionID")),
        *((name, 50, False, False) for name in ("model_id", "fold_id", "class_id", "patient_age", "paid")),
        ("patient_id", 12, False, True),
        ("patient_id", 400, False, False),
        ("patient_id", 395, False, False),
    ],
)
def test_only_an_id_that_repeats_often_enough_is_taken(write, name, groups, taken, offered):
    y, scores, _ = synthetic()
    found = evaluate(write(table(actual=y, score=scores, **{name: np.arange(400) % groups})))
    assert found["roles"]["cluster"] == (name if taken else None)
    assert any(f"--cluster {name}" in note for note in found["notes"]) == offered


def test_a_large_file_is_guessed_from_a_sample(write, monkeypatch):
    for module in ("core.reading.column", "core.roles.clusters"):
        monkeypatch.setattr(f"{module}.ROWS_SAMPLED_FOR_TWINS", 500)
    y, scores, _ = synthetic(6_000)
    for each, cluster in ((1, None), (2, "user_id")):
        path = write(table(actual=y, score=scores, user_id=np.arange(6_000) // each))
        assert (found := evaluate(path))["roles"]["cluster"] == cluster
    assert "6,000 rows from 3,000 users" in found["notes"][0]


def test_blank_ids_stand_alone_and_too_few_clusters_say_so(write):
    y, scores, _ = synthetic()
    ids = [f" p{row // 4}" if row % 2 else f"P{row // 4}" if row < 300 else "" for row in range(400)]
    path = write(table(actual=y, score=scores, patient=ids, arm=np.arange(400) % 2))
    assert "150 patients, by “patient”. Intervals and tests allow for that. 50 rows with no ID" in " ".join(
        evaluate(path)["notes"]
    )
    assert evaluate(path, "--cluster", "none")["roles"]["cluster"] is None
    few = model(path, "--cluster", "arm", intervals=True)["metrics"]
    for key in ("recall", "f1", "roc_auc", "brier"):
        assert few[key]["low"] is None
        assert "fewer than 3 clusters" in few[key]["reason"]
    assert "nurse" in refusal(path, "--cluster", "nurse")


def test_a_floor_with_confidence_counts_patients_not_rows(write):
    columns = {"actual": [1] * 100 + [0] * 100, "score": [*np.arange(100) / 200 + 0.5, *np.arange(100) / 150]}
    goal = ("--maximize", "specificity", "--require", "recall>=0.9", "--confidence", "95%")
    path = write(repeated(columns).to_csv(index=False))
    assert 0.5 < model(path, *goal)["cutoff"] <= model(write(table(**columns), "once.csv"), *goal)["cutoff"]
    few = write(repeated({"actual": [1, 0] * 20, "score": np.linspace(0.9, 0.1, 40)}).to_csv(index=False))
    assert "belong together" in model(few, *goal, status=1)["choice"]["reason"]


def forecasts(streak, size=600):
    random = np.random.default_rng(2)
    actual, misses = random.normal(100, 20, size), lfilter([1], [1, -streak], random.normal(size=size))
    days = pd.date_range("2024-01-01", periods=size, freq="7h")
    return pd.DataFrame({"date": days, "actual": actual, "forecast": actual + misses})


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M"])
def test_streaks_make_ten_blocks_of_time(write, form):
    frame = forecasts(0.9)
    blocks = (frame["forecast"] - frame["actual"]).to_numpy().reshape(10, -1).mean(1)
    path = write(frame.sample(frac=1, random_state=0).to_csv(index=False, date_format=form))
    found = evaluate(path, intervals=True)
    assert found["roles"]["time"] == "date"
    assert "10 blocks of time" in found["notes"][0]
    assert widths(found["models"][0]["metrics"])["bias"] == pytest.approx(
        2 * 2.262 * blocks.std(ddof=1) / 10**0.5, rel=0.25
    )
    assert widths(model(path, "--time", "none", intervals=True)["metrics"])["bias"] < 0.4


def test_a_large_file_s_time_is_coarsened_but_keeps_its_order(write, monkeypatch):
    monkeypatch.setattr("core.roles.periods.MOST_ROWS_RANKED", 100)
    monkeypatch.setattr("core.roles.periods.PERIODS", 30)
    assert "10 blocks" in evaluate(write(forecasts(0.9).to_csv(index=False, date_format="%m/%d/%Y %H:%M")))["notes"][0]


def test_time_without_streaks_changes_nothing(write):
    path = write(forecasts(0).assign(shop="A").to_csv(index=False))
    guessed = evaluate(path, intervals=True)
    assert (guessed["roles"]["time"], guessed["notes"]) == ("date", [])
    assert guessed["models"] == evaluate(path, "--time", "none", intervals=True)["models"]
    assert "neither dates nor numbers" in refusal(path, "--time", "shop")


def test_next_month_s_file_may_lack_the_cluster_or_bring_its_own(write, tmp_path):
    y, scores, _ = synthetic()
    saved, rows = tmp_path / "saved.sugarcube", {"actual": y, "score": scores}
    before = evaluate(write(table(**rows, ward=np.arange(400) // 4)), "--cluster", "ward", "--save", saved)
    assert evaluate(saved)["roles"]["cluster"] == "ward"
    without = evaluate(write(table(**rows), "april.csv"), "--analysis", saved)
    assert without["roles"]["cluster"] is None
    assert any("nothing in “ward”" in note for note in without["notes"])
    assert values(without["models"][0]) == values(before["models"][0])
    other = write(table(**rows, patient_id=np.arange(400) // 4), "may.csv")
    assert evaluate(other, "--analysis", saved)["roles"]["cluster"] == "patient_id"
