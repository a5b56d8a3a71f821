"""Headers of two rows, footnotes, untyped vectors and rows without a prediction, on synthetic data."""

import json

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import roc_auc_score

from core.reading.files import checksum, read_table
from core.results.notes import assumptions, notes_of
from tests.helpers import model, refusal, study, table, values

ROWS = [(number, ("north", "south")[number % 2], number / 40, ("yes", "no")[number % 3 > 0]) for number in range(30)]
BODY = "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def workbook(path):
    book = openpyxl.Workbook()
    results, raw = book.active, book.create_sheet("Raw")
    results.title = "Results"
    head = [["Review"], [], ["Customer", None, "Model", "What happened"], ["ID", "Zone", "score", "actual"]]
    for row in [*head, *ROWS, ["Average", None, 0.36], [], ["From the CRM export"]]:
        results.append(row)
    results.merge_cells("A3:B3")
    for row in [("ID", "calls", "spend"), *((number, number % 7, number * 1.3 % 5) for number in range(60))]:
        raw.append(row)
    book.save(path)
    return path


def test_a_report_sheet_gives_only_its_table(tmp_path):
    found = study(workbook(tmp_path / "book.xlsx"), "--sheet", "Results")
    assert (found.table.names, found.table.row_count) == (["ID", "Zone", "score", "actual"], 30)
    assert sum("“Results”" in note.text for note in assumptions(found)) == 1


def test_a_question_names_the_sheet_that_was_guessed(tmp_path):
    assert "the sheet “Raw”. For “Results”, give --sheet" in refusal(workbook(tmp_path / "book.xlsx"))


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("Old,,New,\nid,zone,score,zone\n", ["id", "Old zone", "score", "New zone"]),
        ("Who,,Model,actual\nid,zone,score,\n", ["id", "zone", "score", "actual"]),
        ("id,,score,actual\n", ["id", "Column 2", "score", "actual"]),
    ],
)
def test_a_header_may_have_a_row_of_groups(write, head, names):
    found = read_table(write(head + BODY))
    assert (found.names, found.row_count) == (names, 30)


@pytest.mark.parametrize(
    ("end", "rows"),
    [("Source: CRM,,,\n", 30), ("\nMade in March,,,\nAsk the team,,,\n", 30), ("case 31,,,\n", 31), ("\n31,,,\n", 31)],
)
def test_footnotes_are_no_rows(write, end, rows):
    assert read_table(write("id,zone,score,actual\n" + BODY + end)).row_count == rows


def test_a_dense_vector_needs_no_types_for_its_unused_fields(tmp_path):
    vector = {"type": 1, "size": None, "indices": None, "values": [0.25, 0.75]}
    pq.write_table(pa.table({"probability": [vector], "other": [{"type": 1, "size": 2}]}), tmp_path / "a.parquet")
    found = read_table(tmp_path / "a.parquet")
    assert found.names == ["probability", "other.type", "other.size"]
    assert found["probability"].cells.to_pylist() == ["[0.25, 0.75]"]


@pytest.mark.parametrize("classes", ["AB", "ABCD"])
@pytest.mark.parametrize(("unanswered", "unknown", "is_said"), [(20, 0, True), (1, 0, False), (20, 20, False)])
def test_rows_without_a_prediction_are_named_at_the_top(write, classes, unanswered, unknown, is_said):
    actual = np.resize(list(classes), 100)
    predicted = np.where(np.arange(100) < 40, np.roll(actual, 1), actual)
    predicted[:unanswered], actual[:unknown] = "", ""
    found = study(
        write(table(actual=actual, predicted=predicted)),
        "--task",
        "binary" if classes == "AB" else "multiclass",
        *["--positive", "A"] * (classes == "AB"),
    )
    said = (
        "The figures leave out 20 rows (20%) with an outcome but no prediction. "
        "If they count as wrong, accuracy is 60%, not 75%."
    )
    assert [note.text for note in notes_of(found) if note.urgent] == [said] * is_said


def test_a_version_1_analysis_keeps_the_header_that_it_was_made_with(write):
    path = write("Customer,,Model,Outcome\nid,zone,score,actual\n" + BODY)
    picks = {"actual": "Outcome", "predictions": ["Model"], "positive": "yes"}
    saved = {"format": "sugarcube analysis", "version": 1, "checksums": [checksum(path)]}
    saved["analysis"] = {"file": path.name, "roles": picks}
    area = roc_auc_score([row[3] == "yes" for row in ROWS], [row[2] for row in ROWS])
    assert values(model(write(json.dumps(saved), "old.sugarcube")))["roc_auc"] == pytest.approx(area)
