"""Periods, date ranges and "is not", held against pandas."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import evaluate, refusal

RANDOM = np.random.default_rng(3)
DAYS = pd.Series(pd.Timestamp("2026-12-01") + pd.to_timedelta(RANDOM.integers(0, 70 * 24, 900), "h"))
FRAME = pd.DataFrame(
    {
        "actual": RANDOM.integers(0, 2, 900),
        "score": RANDOM.random(900).round(2),
        "day": DAYS,
        "uk": DAYS.dt.strftime("%d/%m/%Y"),
        "channel": RANDOM.choice(["App", "Web", "Shop", ""], 900),
        "grade": np.minimum(RANDOM.geometric(0.22, 900), 18),
    }
)


@pytest.fixture
def path(write):
    return write(FRAME.to_csv(index=False))


def sizes(*words):
    return {one["value"]: one["rows"] for one in evaluate(*words, "--metrics", "recall")["segments"]}


def used(path, *filters):
    return evaluate(path, *(word for one in filters for word in ("--where", one)), "--metrics", "recall")["rows"][
        "used"
    ]


@pytest.mark.parametrize(("period", "form"), [("day", "%Y-%m-%d"), ("week", "%G-W%V")])
def test_days_and_iso_weeks_run_across_a_new_year(path, period, form):
    expected = DAYS.dt.strftime(form).value_counts().sort_index()
    assert list(sizes(path, "--segment", "uk", "--segment-by", period).items()) == list(expected.items())
    assert used(path, f"day={expected.index[4]}") == expected.iloc[4]


@pytest.mark.parametrize(
    ("text", "start", "stop"),
    [
        ("day=2026-12-05 to 2026-12-20", "2026-12-05", "2026-12-21"),
        ("uk=05/12/2026 to 08/12/2026", "2026-12-05", "2026-12-09"),
        ("uk=2026-W53 to 2027-01", "2026-12-28", "2027-02-01"),
        ("day=before 2027-Q1", "2000", "2027-01-01"),
        ("day=after 2026", "2027-01-01", "2100"),
        ("day=2027-01-10 or later", "2027-01-10", "2100"),
        ("day=2027-01 or earlier", "2000", "2027-02-01"),
    ],
)
def test_a_range_of_dates_includes_all_of_both_ends(path, text, start, stop):
    assert used(path, text) == DAYS.between(start, stop, "left").sum()


def test_an_end_that_is_no_date_is_named(path):
    assert "“2027-02-30” is no date" in refusal(path, "--where", "day=2027-01-01 to 2027-02-30")


def test_every_is_not_must_hold(path):
    assert used(path, "channel!=Web", "channel != App") == FRAME["channel"].isin(["Shop", ""]).sum()
    assert used(path, "channel=Web", "channel=App", "channel!=App") == sum(FRAME["channel"] == "Web")
    assert "No row has “Wbe”" in refusal(path, "--where", "channel!=Wbe")


def test_other_data_need_not_have_the_value_that_is_left_out(path, write, tmp_path):
    evaluate(path, "--where", "channel!=Web", "--save", tmp_path / "rule.sugarcube")
    later = FRAME[FRAME["channel"] != "Web"]
    found = evaluate(write(later.to_csv(index=False), "later.csv"), "--analysis", tmp_path / "rule.sugarcube")
    assert found["rows"]["used"] == len(later)


def test_numbered_grades_stay_whole(path):
    assert sizes(path, "--segment", "grade") == {str(n): size for n, size in FRAME["grade"].value_counts().items()}
