"""Workbooks, read back with openpyxl."""

import datetime
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from statsmodels.stats.proportion import proportion_confint

from core.export import excel
from tests.helpers import SAMPLES, SUGAR_CUBES, evaluate, read_rows, refusal, table

ROLES = ("--actual", "y", "--prediction", "p")
AWKWARD = ["=1+1", "@SUM(A1)", "{=A1}", "https://example.com", "<r><f>1</f></r>", "mailto:a@example.com"]


def columns_in(path, place=0):
    return {name: values for name, *values in zip(*openpyxl.load_workbook(path).worksheets[place].values, strict=True)}


def test_numbers_are_numbers_and_ids_are_text(write, tmp_path):
    given = {
        "zip": ["01234", "90210", "10001"],
        "card": ["12345678901234567", "2", "3"],
        "account": ["123456789012", "223456789012", "323456789012"],
        "phone": ["+4412345678", "+4412345679", ""],
    }
    mixed = {"turnover": ["5000000000000", "12", "NA"], "day": ["2026-01-31", "2026-02-01", "2026-02-03"]}
    path = write(table(**given, **mixed, y=[1, 0, 1], p=["57%", "12.5%", "90%"]))
    evaluate(path, *ROLES, "--rows", tmp_path / "r.xlsx")
    found = columns_in(tmp_path / "r.xlsx")
    assert {name: [cell or "" for cell in found[name]] for name in given} == given
    assert (found["turnover"], found["p"]) == ([5e12, 12, "NA"], [0.57, 0.125, 0.9])
    assert found["day"][0] == datetime.datetime(2026, 1, 31)
    assert found["y"] == found["Model prediction"] == [1, 0, 1]
    sheet = openpyxl.load_workbook(tmp_path / "r.xlsx").active
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:K4")


def test_decimal_commas_and_typed_columns_keep_their_values(write, tmp_path):
    evaluate(write("y;p\n1,5;1,25\n2.000,5;2\n3,25;\n"), *ROLES, "--task", "regression", "--rows", tmp_path / "r.xlsx")
    found = columns_in(tmp_path / "r.xlsx")
    assert (found["y"], found["Residual"]) == ([1.5, 2000.5, 3.25], [0.25, 1998.5, None])
    typed = pa.table({"id": [2**62 + 1, 7], "y": [1, 0], "p": pa.array([0.7, 0.1], pa.float32())})
    pq.write_table(typed, tmp_path / "t.parquet")
    evaluate(tmp_path / "t.parquet", *ROLES, "--rows", tmp_path / "t.xlsx")
    found = columns_in(tmp_path / "t.xlsx")
    assert (found["id"], found["p"]) == ([str(2**62 + 1), "7"], [0.7, 0.1])


def test_text_never_becomes_a_formula_or_a_link(write, tmp_path):
    path = write(table(**{"=note": AWKWARD}, y=[1, 0] * 3, p=[0.9, 0.2, 0.4, 0.6, 0.7, 0.1]))
    evaluate(path, *ROLES, "--segment", "=note", "--rows", tmp_path / "r.xlsx", "--figures", tmp_path / "f.xlsx")
    assert columns_in(tmp_path / "r.xlsx")["=note"] == AWKWARD
    for name in ("r.xlsx", "f.xlsx"):
        with zipfile.ZipFile(tmp_path / name) as book:
            content = b"".join(map(book.read, book.namelist()))
        assert b"=1+1" in content
        assert not any(tag in content for tag in (b"<f>", b"<f ", b"<hyperlink"))


def test_past_excel_s_limits_csv_is_offered_and_nothing_is_written(write, tmp_path, monkeypatch):
    long_text = write(table(note=["word " * 6_554, "b"], y=[1, 0], p=[0.9, 0.1]))
    assert "32,767" in refusal(long_text, *ROLES, "--rows", tmp_path / "r.xlsx")
    assert ".xlsx or .csv" in refusal(SUGAR_CUBES, "--rows", tmp_path / "r.xls")
    monkeypatch.setattr(excel, "MOST_ROWS", 327)
    assert "r.csv" in refusal(SUGAR_CUBES, "--rows", tmp_path / "r.xlsx", "--figures", tmp_path / "f.xlsx")
    assert list(tmp_path.iterdir()) == [long_text]
    monkeypatch.setattr(excel, "MOST_ROWS", 328)
    evaluate(SUGAR_CUBES, "--rows", tmp_path / "r.xlsx")


def test_figures_keep_their_digits_counts_and_intervals(tmp_path):
    for name in ("f.xlsx", "f.csv"):
        evaluate(SUGAR_CUBES, "--cutoff", "30%", "--figures", tmp_path / name, intervals=True)
    book = openpyxl.load_workbook(tmp_path / "f.xlsx")
    precision = next(row for row in book.worksheets[0].values if row[0] == "Precision")
    assert precision[1:] == pytest.approx((48 / 77, 48, 77, *proportion_confint(48, 77, method="wilson")))
    in_csv = {row["metric"]: float(row["value"]) for row in read_rows(tmp_path / "f.csv") if row["value"]}
    in_book = {row[4]: row[5] for row in list(book["All figures"].values)[1:] if row[5] is not None}
    assert in_book == pytest.approx(in_csv)
    assert in_csv["recall"] == 0.6
    assert ".xlsx, .csv or .json" in refusal(SUGAR_CUBES, "--figures", tmp_path / "f.txt")


def test_a_fit_s_predictions_for_another_file(tmp_path):
    raw = SAMPLES / "advertising_raw.csv"
    for name in ("p.xlsx", "p.csv"):
        evaluate(raw, "--actual", "Sales", "--term", "TV", "--apply", raw, "--rows", tmp_path / name, verb="fit")
    expected = [float(row["Model prediction"]) for row in read_rows(tmp_path / "p.csv")]
    assert columns_in(tmp_path / "p.xlsx")["Model prediction"] == pytest.approx(expected)


def test_the_rule_s_workbook_keeps_column_names_as_text(write, tmp_path):
    path = write(table(y=[0, 1] * 3, p=[0.2, 0.7] * 3, **dict.fromkeys(AWKWARD, "abcdef")))
    evaluate(path, *ROLES, "--rule", tmp_path / "rule.xlsx")
    assert list(columns_in(tmp_path / "rule.xlsx"))[2:-1] == AWKWARD


def test_a_count_out_of_43_is_no_percentage(write, tmp_path):
    path = write(table(y=[1] * 30 + [0] * 13 + [0, 1, ""] * 5, p=[0.9] * 43 + [0.1] * 15))
    evaluate(path, *ROLES, "--cutoff", "0.8", "--review-from", "0.5", "--figures", tmp_path / "f.xlsx")
    zones = next(one for one in openpyxl.load_workbook(tmp_path / "f.xlsx") if one["A1"].value == "Zone")
    assert [cell.number_format for row in zones for cell in row if cell.value == 30] == ["#,##0", "General"]
