"""The search for weak spots, on synthetic files with a planted spot or with none."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

from tests.helpers import evaluate, refusal

ROWS = 6_000
RANDOM = np.random.default_rng(14)
RISK = expit(RANDOM.normal(-1.2, 1.8, ROWS)).round(4)
LUCK = RANDOM.random(ROWS)
KINDS = pd.DataFrame(
    {
        "channel": RANDOM.choice(["Online", "Shop", "Phone"], ROWS),
        "product": RANDOM.choice(["Gift card", "Book", "Toy", "Lamp"], ROWS),
        "age": RANDOM.integers(18, 90, ROWS),
        "day": (pd.Timestamp("2026-01-01") + pd.to_timedelta(RANDOM.integers(0, 200, ROWS), "D")).date,
    }
)
SOUND = KINDS.assign(score=RISK, actual=(LUCK < RISK) * 1)
GIFTS = (KINDS["channel"] == "Online") & (KINDS["product"] == "Gift card")
BLIND = SOUND.assign(score=np.where(GIFTS, RISK / 4, RISK))


@pytest.fixture
def spots(write):
    def search(frame, *flags):
        path = write(frame.to_csv(index=False))
        return evaluate(path, "--actual", "actual", "--weak-spots", *flags)["weak_spots"]

    return search


def caught(rows):
    return np.mean(rows["score"][rows["actual"] == 1] >= 0.5)


def test_a_blind_spot_is_told_once_with_its_figures(spots):
    (spot,) = spots(BLIND.assign(shelf=BLIND["product"].str.upper() + "S"))
    assert (spot["where"], spot["rows"]) == (["channel=Online", "product=Gift card"], GIFTS.sum())
    assert (spot["metric"], spot["errors"]) == ("recall", BLIND["actual"][GIFTS].sum())
    assert (spot["value"], spot["elsewhere"]) == pytest.approx((caught(BLIND[GIFTS]), caught(BLIND[~GIFTS])))


@pytest.mark.parametrize("column", ["age", "day"])
def test_a_range_is_one_spot_and_works_as_a_filter(spots, write, column):
    frame = SOUND.assign(score=np.where(SOUND[column].rank(pct=True) > 0.77, RISK / 4, RISK))
    (spot,) = spots(frame, "--time", "none")
    (where,) = spot["where"]
    there = evaluate(write(frame.to_csv(index=False)), "--where", where)
    assert where.startswith(column)
    assert (there["rows"]["used"], there["models"][0]["metrics"]["recall"]["value"]) == (
        spot["rows"],
        pytest.approx(spot["value"]),
    )


def test_ids_and_columns_made_from_the_outcome_or_the_score_give_no_spot(spots):
    made = {
        "ticket": np.argsort(np.argsort(SOUND["actual"], kind="stable")),
        "note": [f"seen on visit {row}" for row in range(ROWS)],
        "bucket": pd.cut(RISK, [-1, 0.1, 0.4, 1], labels=["green", "amber", "red"]),
        "points": (600 - 200 * RISK).round(),
        "fine": np.where((RISK >= 0.5) == SOUND["actual"], "a", "b"),
        "refund": np.where((SOUND["actual"] == 1) & (SOUND["age"] % 2 == 0), "paid", ""),
    }
    assert spots(SOUND.assign(**made), "--prediction", "score") == []


@pytest.mark.parametrize("cutoff", ["0", "0.9", "1"])
@pytest.mark.parametrize("unranked", ["shuffled", "constant", "points"])
def test_rows_that_are_not_ranked_are_found_whatever_the_cutoff(spots, cutoff, unranked):
    scores = np.where(GIFTS, RISK.mean() if unranked == "constant" else RISK[::-1], RISK)
    frame = SOUND.assign(score=scores * 1000 if unranked == "points" else scores)
    (spot,) = spots(frame, "--cutoff", cutoff)
    assert spot["where"] == ["channel=Online", "product=Gift card"]
    if cutoff == "0":
        expected = [roc_auc_score(frame["actual"][rows], scores[rows]) for rows in (GIFTS, ~GIFTS)]
        assert (spot["kind"], [spot["value"], spot["elsewhere"]]) == ("poor_ranking", pytest.approx(expected))


@pytest.mark.parametrize("cutoff", ["0.1", "0.3", "0.6"])
def test_a_group_with_more_risk_is_no_spot_and_hides_none(spots, cutoff):
    risks = expit(logit(RISK) + 1.2 * (KINDS["age"] < 30) - (KINDS["channel"] == "Shop"))
    frame = KINDS.assign(score=risks, actual=(risks > LUCK) * 1)
    assert spots(frame, "--cutoff", cutoff) == []
    found = spots(frame.assign(score=np.where(GIFTS, risks[::-1], risks)), "--cutoff", cutoff)
    assert [spot["rows"] for spot in found] == [GIFTS.sum()]


def test_risks_that_are_off_everywhere_are_no_spot(spots):
    assert spots(SOUND.assign(score=RISK / 2), "--cutoff", "0.25") == []


def test_risks_that_are_off_in_one_place_are_one(spots):
    frame = SOUND.assign(actual=(np.where(GIFTS, np.sqrt(RISK), RISK) > LUCK) * 1)
    (spot,) = spots(frame, "--cutoff", "1")
    assert (spot["kind"], spot["rows"]) == ("risk_too_low", GIFTS.sum())
    assert (spot["value"], spot["predicted"]) == pytest.approx((frame["actual"][GIFTS].mean(), RISK[GIFTS].mean()))


def test_a_score_that_points_down_finds_the_same(spots):
    (spot,) = spots(BLIND.assign(score=1 - BLIND["score"]), "--positive", "1", "--lower-is-positive")
    assert (spot["kind"], spot["rows"]) == ("missed", GIFTS.sum())


def test_money_decides_the_order(spots):
    lamps = SOUND["product"] == "Lamp"
    frame = BLIND.assign(
        score=np.where(lamps, RISK / 4, BLIND["score"]), worth=np.where(GIFTS & (LUCK * 1e4 % 1 < 0.3), 900, 10)
    )
    assert spots(frame)[0]["where"] == ["product=Lamp"]
    assert spots(frame, "--value", "tp=worth")[0]["rows"] == GIFTS.sum()


def test_copies_of_rows_are_no_evidence_once_they_are_clusters(spots):
    copies = SOUND[:200].loc[np.repeat(np.arange(200), 30)].rename_axis("patient").reset_index().drop(columns="day")
    assert spots(copies, "--cluster", "none")
    assert spots(copies, "--cluster", "patient") == []


def test_weights_are_no_evidence_but_counts_are(spots):
    frame = SOUND[:300].assign(n=100).drop(columns="day")
    assert spots(frame, "--count", "n")
    assert spots(frame, "--weight", "n") == []


def test_errors_among_classes(spots):
    actual = np.array(list("abc"))[np.arange(ROWS) % 3]
    wrong = np.where(GIFTS, 0.5, 0.1) > LUCK
    (spot,) = spots(KINDS.assign(actual=actual, predicted=np.where(wrong, np.roll(actual, 1), actual)))
    assert (spot["metric"], spot["rows"], spot["value"]) == (
        "accuracy",
        GIFTS.sum(),
        pytest.approx(1 - wrong[GIFTS].mean()),
    )


@pytest.mark.parametrize(("scale", "shift", "kind"), [(4, 0, "large_errors"), (1, 6, "runs_high"), (1, -6, "runs_low")])
def test_large_and_one_sided_errors_in_amounts(spots, scale, shift, kind):
    actual, noise = 100 + 50 * RISK, 3 * np.random.default_rng(1).standard_t(3, ROWS)
    errors = np.where(GIFTS, scale * noise + shift, noise)
    (spot,) = spots(KINDS.assign(actual=actual, predicted=actual + errors))
    expected = np.mean(errors[GIFTS] if shift else np.abs(errors[GIFTS]))
    assert (spot["kind"], spot["rows"], spot["value"]) == (kind, GIFTS.sum(), pytest.approx(expected))


def test_larger_amounts_may_have_larger_errors_and_one_huge_miss_is_no_spot(spots):
    predicted = KINDS["product"].map({"Gift card": 2000, "Book": 10, "Toy": 60, "Lamp": 300}) * (1 + RISK)
    actual = predicted * (0.8 + 0.4 * LUCK) + 1e7 * (np.arange(ROWS) == 5)
    assert spots(KINDS.assign(actual=actual, predicted=predicted)) == []


def test_it_needs_outcomes(write):
    assert "needs outcomes" in refusal(write(SOUND.drop(columns="actual").to_csv(index=False)), "--weak-spots")
