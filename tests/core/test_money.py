"""Payoffs, and ranking by expected value. Expected figures are counted with pandas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.analysis.analysis import Looks
from core.results.segments.weak_spots import left_out_texts, weak_spots_of
from core.wording import money
from tests.helpers import command, evaluate, model, read_rows, refusal, study, values
from tests.months import APRIL, MARCH

FEES = ("--value", "tp=amount-5", "--value", "fp=-5")
RANKED = (*FEES, "--rank-by-value")
NAME = "Expected value from score"


def earned(frame, flags):
    return float(np.where(frame["actual"] == "yes", frame["amount"] - 5, -5)[flags].sum())


def gains(frame):
    return frame["score"] * frame["amount"] - 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("amount-5", lambda rows: rows["amount"] - 5),
        ("0.8*amount", lambda rows: 0.8 * rows["amount"]),
        (" Amount × 80% + 1e-1 ", lambda rows: 0.8 * rows["amount"] + 0.1),
        ("-0,5 * amount − $2.50", lambda rows: -0.5 * rows["amount"] - 2.5),
        ("80% of amount - 5", lambda rows: 0.8 * rows["amount"] - 5),
        ("10 - 2*amount", lambda rows: 10 - 2 * rows["amount"]),
        ("-amount-1", lambda rows: -rows["amount"] - 1),
        ("age-1", lambda rows: rows["id"]),
        ("2*age-1", lambda rows: 2 * rows["id"]),
        ("age-1-1", lambda rows: rows["id"] - 1),
        ("age-2", lambda rows: rows["age"] - 2),
    ],
)
def test_a_payoff_is_a_column_times_a_number_plus_a_number(write, text, expected):
    data = write(MARCH.assign(**{"age-1": MARCH["id"]}).to_csv(index=False))
    caught = MARCH[(MARCH["score"] >= 0.3) & (MARCH["actual"] == "yes")]
    found = model(data, "--cutoff", "0.3", "--value", f"tp={text}")
    assert values(found)["value"] == pytest.approx(expected(caught).sum())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("amuont-5", "Did you mean “amount”?"),
        ("amount*age", "can't be read"),
        ("amount-", "can't be read"),
        ("amount/2", "can't be read"),
        ("__import__('os')", "can't be read"),
        ("2*zone", "does not hold numbers"),
        ("inf*amount", "can't be inf"),
    ],
)
def test_any_other_payoff_is_refused(write, text, cause):
    assert cause in refusal(write(MARCH.to_csv(index=False)), "--value", f"tp={text}")


def test_money_is_written_as_money(write):
    sums = (7772.9, 39243.0, -1234567.891, 0.5, 0.004, -1e-13)
    assert list(map(money, sums)) == ["7,772.90", "39,243", "-1,234,567.89", "0.50", "0.004", "0"]
    data = write(MARCH.assign(amount=MARCH["amount"].map("£{:.2f}".format)).to_csv(index=False))
    text = command("evaluate", data, *FEES, "--cutoff", "0.3", "--no-intervals")[1]
    assert f"£{earned(MARCH, MARCH['score'] >= 0.3):,.2f} with this rule" in text


def test_a_budget_says_how_many_rows_it_flags(write):
    flags = (write(MARCH.to_csv(index=False)), *FEES, "--maximize", "value", "--require", "flagged<=90")
    flagged = (MARCH["score"] >= model(*flags)["cutoff"]).sum()
    assert f"That flags {flagged} rows." in " ".join(command("evaluate", *flags, "--no-intervals")[1].split())


def test_ranking_by_value_adds_a_model_which_is_compared_by_value(write):
    found = evaluate(write(MARCH.to_csv(index=False)), *RANKED, "--top", "80", intervals=True)
    by_score, by_gain = (one.rank(ascending=False, method="max") <= 80 for one in (MARCH["score"], gains(MARCH)))
    assert [one["name"] for one in found["models"]] == ["score", NAME]
    totals = [earned(MARCH, by_score), earned(MARCH, by_gain)]
    assert [values(one)["value"] for one in found["models"]] == pytest.approx(totals)
    assert found["best"]["metric"] == "value"
    changes, really = found["comparisons"][0]["changes"], MARCH["actual"] == "yes"
    assert changes["newly_flagged_positive_share"] == pytest.approx(really[by_gain & ~by_score].mean())
    assert changes["no_longer_flagged_positive_share"] == pytest.approx(really[by_score & ~by_gain].mean())


def test_the_gain_takes_all_four_payoffs_and_the_scores_direction(write, tmp_path):
    data = write(MARCH.assign(score=(100 - 100 * MARCH["score"]).round(2)).to_csv(index=False))
    flags = ("--value", "fn=-0.5*amount", "--value", "tn=age", "--lower-is-positive", "--scale", "percent")
    evaluate(data, *RANKED, *flags, "--rows", tmp_path / "rows.csv")
    chance = MARCH["score"]
    expected = chance * (1.5 * MARCH["amount"] - 5) + (1 - chance) * (-5 - MARCH["age"])
    assert [float(row[NAME]) for row in read_rows(tmp_path / "rows.csv")] == pytest.approx(expected.tolist())


def test_it_is_saved_and_scores_next_month_with_or_without_outcomes(write, tmp_path):
    saved = ("--analysis", tmp_path / "a.sugarcube")
    evaluate(write(MARCH.to_csv(index=False)), *RANKED, "--save", saved[1])
    judged = evaluate(write(APRIL.to_csv(index=False), "april.csv"), *saved)["models"][1]
    assert values(judged)["value"] == pytest.approx(earned(APRIL, gains(APRIL) >= 0))
    bare = write(APRIL.drop(columns="actual").to_csv(index=False), "bare.csv")
    assert evaluate(bare, *saved)["models"][1]["flagged"] == (gains(APRIL) >= 0).sum()
    lacking = write(APRIL.drop(columns=["actual", "amount"]).to_csv(index=False), "lacking.csv")
    assert "no column “amount”" in refusal(lacking, *saved)
    assert [one["name"] for one in evaluate(lacking, *saved, "--value=")["models"]] == ["score"]


def test_probabilities_that_are_off_get_an_offer_to_recalibrate(write):
    data = write(MARCH.assign(score=MARCH["score"] ** 0.25).to_csv(index=False))
    offer = "and so are the expected values"
    assert any(offer in note for note in evaluate(data, *RANKED)["notes"])
    assert not any(offer in note for note in evaluate(data, *RANKED, "--recalibrate", "logistic")["notes"])


def test_what_cannot_be_ranked_says_why(write):
    data = write(MARCH.to_csv(index=False))
    assert "needs payoffs" in refusal(data, "--rank-by-value")
    assert "--recalibrate" in refusal(data, *RANKED, "--scale", "score")
    for nothing in (0, None):
        losses = write(
            MARCH.assign(amount=MARCH["amount"].where(MARCH["actual"] == "yes", nothing)).to_csv(index=False)
        )
        assert "gives the outcome away" in refusal(losses, *RANKED, "--prediction", "score")


def test_one_cutoff_is_for_probabilities_or_for_money(write):
    data = write(MARCH.to_csv(index=False))
    assert [one["cutoff"] for one in evaluate(data, *RANKED, "--cutoff", "30%")["models"]] == [0.3, 0]
    assert [one["cutoff"] for one in evaluate(data, *RANKED, "--cutoff", "12", "--focus", NAME)["models"]] == [0.5, 12]


@pytest.mark.parametrize("lacking", [[], ["amount"]])
def test_a_reference_takes_the_payoffs_if_it_can(write, lacking):
    reference = write(MARCH.drop(columns=lacking).to_csv(index=False), "march.csv")
    flags = (*RANKED, "--focus", NAME, "--reference", reference, "--no-intervals")
    status, text, _ = command("evaluate", write(APRIL.to_csv(index=False)), *flags)
    assert (status, "lacks a column of the payoffs" in " ".join(text.split())) == (0, bool(lacking))


def notes(*words):
    return " ".join(" ".join(command("evaluate", *words)[1:]).split())


@pytest.mark.parametrize(("payoff", "warns"), [("fp=5", True), ("fn=amount", True), ("fp=-5", False), ("tn=-1", False)])
def test_a_cost_without_its_minus_sign_is_pointed_out(csv, payoff, warns):
    assert ("give it a minus sign" in notes(csv(MARCH), "--value", "tp=1", "--value", payoff)) == warns


def test_a_top_that_is_filled_with_losses_says_so(csv):
    top = gains(MARCH).nlargest(550)
    text = notes(csv(MARCH), *RANKED, "--top", 550)
    assert f"For {(top < 0).sum()} rows of those flagged" in text
    assert f"should lose {-top[top < 0].sum():.2f} in all" in text
    assert "of those flagged" not in notes(csv(MARCH), *RANKED, "--top", 50)


def test_favouring_large_amounts_is_no_weak_spot_of_a_ranking_by_value(csv):
    frame = pd.concat([MARCH] * 5).assign(amount=np.random.default_rng(0).lognormal(4, 1.2, 3000).round(2))
    found = study(csv(frame), *RANKED)
    found = replace(found, analysis=replace(found.analysis, looks=Looks(focus=NAME)))
    assert found.model.valued
    assert {name for spot in weak_spots_of(found).spots for name, _ in spot.where} & {"amount", "zone"} == {"zone"}
    assert "Not searched (part of the expected value): “amount”." in left_out_texts(found)


def test_a_list_without_outcomes_is_not_called_left_out(csv, tmp_path):
    frame = APRIL.drop(columns="actual").assign(score=APRIL["score"].mask(APRIL["id"] == 1))
    evaluate(csv(frame), "--actual=", "--prediction", "score", "--top", 20, "--rows", tmp_path / "rows.csv")
    assert [row["Left out because"] for row in read_rows(tmp_path / "rows.csv")] == ["no prediction"] + [""] * 599
