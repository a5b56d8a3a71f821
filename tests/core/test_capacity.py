"""Only so many rows are flagged, in all or in each period."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core.evaluation.binary import Binary
from core.evaluation.places import Lineup, queue_of
from core.evaluation.rule import Top
from core.export.rows import predictions_for
from core.metrics import counts
from core.metrics.metric import Effort
from core.problems import InputError
from core.reading.files import read_table
from core.roles.roles import ModelColumns
from tests.helpers import cells, command, evaluate, model, read_rows, refusal, study, table
from tests.months import APRIL, MARCH, counts_of, dated, top_of

PERIODS = {"day": "D", "week": "W-SUN", "month": "M"}
TIED = dated(MARCH.assign(score=MARCH["score"].round(2)), "2026-02-20")


def said(*words):
    return " ".join("".join(command("evaluate", *words)[1:]).split())


@pytest.mark.parametrize("per", PERIODS)
def test_each_period_gets_its_top_and_never_more(csv, per):
    periods = TIED["day"].dt.to_period(PERIODS[per])
    flags, found = top_of(TIED, 6, periods), model(csv(TIED), "--top", 6, "--per", per)
    assert cells(found) == counts_of(TIED, flags)
    assert flags.groupby(periods).sum().max() == 6
    assert found["unused_places"] == periods.value_counts().clip(upper=6).sum() - flags.sum()
    assert (found["cutoff"], found["top"], found["per"]) == (None, 6, per)


def test_ties_stay_out_together_and_that_is_said(write):
    path = write(table(actual=[1, 1, 0, 1, 0, 0], score=[0.9, 0.8, 0.8, 0.8, 0.2, 0.1]))
    assert model(path, "--top", 3)["flagged"] == 1
    assert "2 places stay unused" in said(path, "--top", 3)
    assert "Another 20 places would flag" in said(path, "--top", 2)
    assert "no row is left waiting" in said(path, "--top", 60)
    assert "unused" not in said(path, "--top", 60)


def test_one_more_place(csv):
    more = TIED[top_of(TIED, 4, TIED["day"]) & ~top_of(TIED, 3, TIED["day"])]
    caught = more["actual"] == "yes"
    found = model(csv(TIED), "--top", 3, "--per", "day", "--value", "tp=amount", "--value", "fp=-5")
    worth = pytest.approx(more["amount"][caught].sum() - 5 * (~caught).sum())
    assert found["one_more_place"] == {"rows": len(more), "positives": caught.sum(), "value": worth}
    text = said(csv(TIED), "--top", 3, "--per", "day")
    assert f"One more place a day would flag {len(more)} more rows and catch {caught.sum()} more" in text
    assert "“yes” over all 28 days." in text


def test_a_filter_and_a_segment_keep_the_flags_of_the_whole_file(csv):
    flags, south = top_of(MARCH, 50), MARCH["zone"] == "South"
    there = counts_of(MARCH[south], flags[south])
    assert 0 < flags[south].sum() < 25
    assert cells(model(csv(MARCH), "--top", 50, "--where", "zone=South")) == there
    assert f"The rows in use hold {flags[south].sum()}." in said(csv(MARCH), "--top", 50, "--where", "zone=South")
    segments = evaluate(csv(MARCH), "--top", 50, "--segment", "zone")["segments"]
    assert [cells(one["models"][0]) for one in segments if one["value"] == "South"] == [there]


def test_next_month_gets_its_own_top_whether_or_not_outcomes_are_in(csv, tmp_path):
    saved, rows, april = tmp_path / "rule.sugarcube", tmp_path / "rows.csv", dated(APRIL, "2026-04-01")
    evaluate(csv(TIED, "march.csv"), "--top", 5, "--per", "day", "--save", saved)
    flags = top_of(april, 5, april["day"])
    assert cells(model(csv(april), "--analysis", saved)) == counts_of(april, flags)
    for frame in (april.drop(columns="actual"), april.assign(actual=april["actual"].where(april["id"] % 2 == 0))):
        assert model(csv(frame), "--analysis", saved, "--rows", rows)["flagged"] == flags.sum()
        assert [row["Model prediction"] == "yes" for row in read_rows(rows)] == list(flags)
        places = april.groupby("day")["score"].rank(method="max", ascending=False)
        assert [float(row["Place in line"]) for row in read_rows(rows)] == list(places)
    assert [one["name"] for one in evaluate(rows)["models"]] == ["score"]

    renamed = csv(april.rename(columns={"day": "booked"}))
    assert "there is no column “day”. Pick “booked” (--time COL)" in refusal(renamed, "--analysis", saved)
    assert model(renamed, "--analysis", saved, "--time", "booked")["flagged"] == flags.sum()
    assert model(renamed, "--analysis", saved, "--per=")["flagged"] == 5
    assert model(renamed, "--analysis", saved, "--cutoff", 0.4)["flagged"] == (april["score"] >= 0.4).sum()


def test_a_count_takes_that_many_places_and_a_weight_takes_one(csv):
    frame = MARCH.assign(n=MARCH["id"] % 4)
    repeated = frame.loc[frame.index.repeat(frame["n"])].reset_index()
    assert cells(model(csv(frame), "--top", 70, "--count", "n")) == counts_of(repeated, top_of(repeated, 70))
    assert model(csv(frame), "--top", 70, "--weight", "n")["flagged"] == top_of(frame[frame["n"] > 0], 70).sum()


def test_lower_scores_come_first_if_they_mean_positive(csv):
    path = csv(MARCH.assign(score=1 - MARCH["score"]))
    assert cells(model(path, "--lower-is-positive", "--top", 40)) == counts_of(MARCH, top_of(MARCH, 40))


def test_rows_without_a_score_or_a_date_and_training_rows_take_no_place(csv, tmp_path):
    frame = TIED.assign(
        day=TIED["day"].mask(TIED["id"] % 50 == 1),
        score=TIED["score"].mask(TIED["id"] % 7 == 0),
        split=np.where(TIED["id"] % 2, "test", "train"),
    )
    waiting = frame[frame["split"] == "test"].dropna()
    flags = (csv(frame), "--top", 2, "--per", "day")
    evaluate(*flags, "--rows", tmp_path / "rows.csv")
    flagged = [int(row["id"]) for row in read_rows(tmp_path / "rows.csv") if row["Model prediction"] == "yes"]
    assert flagged == list(waiting["id"][top_of(waiting, 2, waiting["day"])])
    assert f"{(frame['day'].isna() & frame['score'].notna()).sum()} rows have no date in “day”" in said(*flags)


def test_every_model_gets_the_same_capacity(csv):
    frame = MARCH.assign(rival=MARCH["amount"] / 200)
    found = evaluate(csv(frame), "--prediction", "score", "--prediction", "rival", "--top", 80, intervals=True)
    first, second = top_of(frame, 80), top_of(frame.assign(score=frame["rival"]), 80)
    assert list(map(cells, found["models"])) == [counts_of(frame, first), counts_of(frame, second)]
    assert found["models"][0]["metrics"]["net_benefit"]["value"] is None
    assert "Which model is best By Recall" in said(
        csv(frame), "--prediction", "score", "--prediction", "rival", "--top", 80
    )


def test_an_impossible_saved_capacity_is_refused(csv, tmp_path):
    saved = tmp_path / "rule.sugarcube"
    evaluate(csv(MARCH), "--top", 50, "--save", saved)
    saved.write_text(saved.read_text().replace('"top": 50', '"top": -50'))
    assert "number of top rows" in refusal(saved)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (("--top", "0"), "a whole number from 1 up"),
        (("--top", "5%"), "a whole number from 1 up"),
        (("--per", "day"), "--per needs --top"),
        (("--top", "5", "--per", "day"), "needs each row's date"),
        (("--top", "5", "--per", "day", "--time", "age"), "“age” does not hold dates"),
        (("--top", "5", "--cutoff", "0.3"), "can't go with --cutoff"),
        (("--top", "5", "--actual", "age", "--prediction", "amount"), "needs two classes"),
    ],
)
def test_refusals(csv, flags, says):
    assert says in refusal(csv(MARCH), *flags)


def test_the_interval_is_as_wide_as_the_precision_of_a_top_really_scatters():
    """The top rows are nearly all positive and those at the margin are not, so Wilson's alone is a fifth too short."""
    random, size, top, found = np.random.default_rng(0), 3000, 300, []
    for _ in range(400):
        signal = random.normal(-8, 4, size)
        queue = queue_of(signal, Lineup(None, None, ("",), np.zeros(size, int), np.ones(size)), np.ones(size, bool))
        truth = (random.random(size) < expit(signal)).astype(np.int8)
        rows = {"truth": truth, "scores": signal, "places": queue.places, "queue": queue}
        one = Binary(columns=ModelColumns("m", "m"), positive="1", negative="0", **rows)
        found.append(counts.precision.measure(one, Top(top), Effort.FULL))
    values, reach = pd.Series([one.value for one in found]), np.mean([one.high - one.low for one in found]) / 2
    assert reach == pytest.approx(1.96 * values.std(), rel=0.1)
    assert reach > 1.1 * 1.96 * np.sqrt(values.mean() * (1 - values.mean()) / top)


def test_the_report_tells_of_the_capacity_and_of_no_cutoff(csv, tmp_path):
    evaluate(csv(TIED), "--top", 6, "--per", "week", "--report", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("in the top 6 a week", "each ISO week", "places a week would flag"))
    assert not any(text in report for text in ("score ≥", "The cutoff was"))


def test_another_file_never_gets_the_places_of_this_one(csv, tmp_path):
    saved = tmp_path / "fit.sugarcube"
    evaluate(csv(MARCH), "--actual", "actual", "--term", "amount", "--save", saved, verb="fit")
    with pytest.raises(InputError, match="picked anew"):
        predictions_for(read_table(csv(APRIL, "april.csv")), study(saved, "--top", 20).model)


@pytest.mark.parametrize("per", [None, "week"])
def test_a_fit_flags_the_top_of_its_test_rows(csv, tmp_path, per):
    fit, rows = (csv(TIED.drop(columns="score")), "--actual", "actual", "--term", "amount"), tmp_path / "rows.csv"
    found = model(*fit, "--top", 6, *(("--per", per) if per else ()), "--rows", rows, verb="fit")
    marks = next(column for _, column in pd.read_csv(rows).items() if set(column) == {"train", "test"})
    held_out = TIED.assign(score=TIED["amount"])[(marks == "test").to_numpy()]  # The fit rises with the amount.
    lines = held_out["day"].dt.to_period(PERIODS[per]) if per else held_out["id"] * 0
    assert (cells(found), found["top"], found["per"]) == (counts_of(held_out, top_of(held_out, 6, lines)), 6, per)
    assert "can't go with --cutoff" in refusal(*fit, "--top", 6, "--cutoff", 0.3, verb="fit")
    assert "--per needs --top" in refusal(*fit, "--per", "day", verb="fit")
    assert "needs two classes" in refusal(fit[0], "--actual", "age", "--term", "amount", "--top", 6, verb="fit")
