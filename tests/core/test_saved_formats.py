"""Files of the current saved format, kept as they were first written, so that later releases must open them."""

import pandas as pd
import pytest

from tests.helpers import ROOT, SAMPLES, evaluate, values

FIXTURES = ROOT / "tests" / "fixtures"
PAYMENTS = pd.read_csv(SAMPLES / "payments.csv").rename(columns={"Probability of fraud": "score"})
PAYMENTS = PAYMENTS.assign(fraud=PAYMENTS["Outcome"] == "Fraud")


def test_a_review_zone_opens_with_its_reference_style_and_added_view(tmp_path):
    found = evaluate(FIXTURES / "version-3-zones.sugarcube", "--report", tmp_path / "report.html")
    is_reference = PAYMENTS["Date"] < "2026-04-01"
    rows = PAYMENTS[~is_reference & (PAYMENTS["Channel"] != "In store")]
    assert found["models"][0]["zones"]["review"]["rows"] == rows["score"].between(0.1, 0.5, inclusive="left").sum()
    assert found["reference"]["rows"]["used"] == (is_reference & (PAYMENTS["Channel"] != "In store")).sum()
    assert [one["rows"] for one in found["segments"]] == [(rows["Amount"] < 50).sum(), (rows["Amount"] >= 50).sum()]
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Small and large payments" in report
    assert "Sensitivity" in report


def test_a_capacity_opens_with_its_ranking_by_value():
    gain = PAYMENTS["score"] * PAYMENTS["Amount"] - 5
    flagged = PAYMENTS[gain.groupby(PAYMENTS["Date"]).rank(method="max", ascending=False) <= 3]
    by_value = evaluate(FIXTURES / "version-3-top.sugarcube")["models"][1]
    assert values(by_value)["value"] == pytest.approx((flagged["Amount"] * flagged["fraud"] - 5).sum())


def report_of(name, tmp_path):
    evaluate(FIXTURES / name, "--report", tmp_path / "report.html")
    return (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_report_of_version_3_keeps_the_parts_that_are_now_extras(tmp_path):
    report = report_of("version-3-top.sugarcube", tmp_path)
    assert [part for part in ("CASE", "Tenths", "Matthews") if part not in report] == []


def test_a_report_of_version_4_has_its_title_and_only_the_extras_that_were_ticked(tmp_path):
    report = report_of("version-4.sugarcube", tmp_path)
    assert [part in report for part in ("Fraud, second quarter", "CASE", "Tenths")] == [True, True, False]
