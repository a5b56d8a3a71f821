"""Which columns have moved since the reference."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from tests.helpers import SAMPLES, evaluate, read_rows
from tests.months import APRIL, MARCH, against, drift, month, said_against


def psi(before, after):
    before, after = (np.asarray(counts) / np.sum(counts) for counts in (before, after))
    return np.sum((after - before) * np.log(after / before))


def test_the_index_is_on_the_reference_s_tenths_and_the_test_is_chi_squared(csv):
    found = drift(against(csv, APRIL, MARCH))
    edges = [-np.inf, *np.quantile(MARCH["amount"], np.arange(1, 10) / 10, method="higher"), np.inf]
    counts = [np.histogram(frame["amount"], edges)[0] for frame in (MARCH, APRIL)]
    tests = [chi2_contingency(counts, lambda_=kind).pvalue for kind in ("pearson", "log-likelihood")]
    assert (found["amount"]["psi"], found["amount"]["p_value"]) == pytest.approx(
        (psi(*counts), max(tests)), rel=1e-6, abs=0
    )
    assert [name for name, one in found.items() if one["changed"]] == ["score", "amount", "actual"]
    assert set(found) == {"amount", "score", "actual", "age", "zone"}


def test_a_change_must_be_both_large_and_beyond_chance(csv):
    few = drift(against(csv, month(3, size=40), MARCH))["age"]
    slight = drift(against(csv, month(3, 0.2, 20_000), month(4, size=20_000)))["score"]
    assert few["psi"] > 0.1
    assert slight["p_value_holm"] < 1e-9
    assert (few["changed"], slight["changed"]) == (False, False)


def test_rare_values_blanks_and_new_values_all_count(csv):
    place = np.arange(600)
    then = MARCH.assign(arrears=np.where(place < 30, place + 1.5, 0), income=MARCH["age"])
    now = MARCH.assign(arrears=np.where(place < 180, place + 1.5, 0), income=MARCH["age"].where(place >= 120))
    found = drift(against(csv, now.assign(zone=np.where(place < 100, "West", now["zone"].str.upper())), then))
    assert found["arrears"]["psi"] == pytest.approx(psi([570, 30], [420, 180]))
    assert [one["value"] for one in found["zone"]["bins"]] == ["NORTH", "SOUTH", "West"]
    assert found["income"]["bins"][-1] == {"value": "(missing)", "reference": 0, "current": 0.2}
    assert [name for name, one in found.items() if one["changed"]] == ["income", "zone", "arrears"]


def test_a_change_is_told_by_its_direction_and_its_largest_move_in_points(csv):
    values = np.arange(600) + 0.5
    text = said_against(csv, MARCH.assign(age=values + 150), MARCH.assign(age=values))
    assert (
        "“age” has changed: the median rose from 300 to 450, and “540 or more” went from 10% of the rows to 35%" in text
    )


@pytest.mark.parametrize("dropped", [[], ["actual"]], ids=["with outcomes", "without"])
def test_a_column_that_moves_within_the_reference_too_may_be_seasonal(csv, dropped):
    def days(frame, start, count):
        date = pd.Timestamp(start) + pd.to_timedelta(np.arange(600) * count // 600, "D")
        heat = frame["age"] / 4 - 10 * np.cos(2 * np.pi * date.day_of_year / 365)
        return frame.assign(date=date, heat=heat).drop(columns=dropped)

    text = said_against(
        csv, days(APRIL, "2026-07-01", 30), days(MARCH, "2025-01-01", 365), *["--actual="] * len(dropped)
    )
    assert "“heat”, “score” and “amount” have changed" in text
    assert "Within the reference, “heat” also moved over time" in text


def test_outcomes_that_are_still_to_come_are_no_drift(csv):
    found = drift(against(csv, MARCH.assign(actual=MARCH["actual"].where(MARCH["id"] % 2 == 0)), MARCH))
    assert found["actual"]["psi"] < 0.01
    assert found["score"]["psi"] == 0


def test_counts_are_repeated_rows(csv):
    counted = [frame.assign(n=frame["id"] % 3 + 1).drop(columns="id") for frame in (APRIL, MARCH)]
    repeated = [frame.loc[frame.index.repeat(frame["n"])].drop(columns="n") for frame in counted]
    assert against(csv, *counted, "--count", "n")["drift"] == against(csv, *repeated)["drift"]


@pytest.mark.parametrize("dropped", [["id"], ["id", "actual", "zone", "amount"]], ids=["with outcomes", "without"])
def test_copies_of_a_few_customers_are_no_evidence(csv, dropped):
    frames = [month(seed, size=40).assign(customer_id=np.arange(40) + 40 * seed) for seed in (3, 4)]
    copies = [frame.loc[frame.index.repeat(20)].drop(columns=dropped) for frame in frames]
    assert not any(one["changed"] for one in against(csv, *copies)["drift"])
    assert drift(against(csv, *copies, "--cluster", "none"))["age"]["changed"]


def test_the_sample_drifts_in_the_report_and_the_figures(tmp_path):
    report, figures = tmp_path / "report.html", tmp_path / "figures.csv"
    flags = ("--reference-rows", "Date=2026-Q1", "--report", report, "--figures", figures)
    evaluate(SAMPLES / "payments.csv", *flags)
    changed = [row["segment"] for row in read_rows(figures) if row["verdict"] == "changed"]
    assert changed == ["Paid with", "Probability of fraud"]
    assert "“Paid with” and “Probability of fraud” have changed" in report.read_text(encoding="utf-8")
