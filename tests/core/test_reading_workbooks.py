import re
import zipfile

import pytest
from openpyxl.styles import Font

from core.reading.files import read_table
from tests.formats import columns_of, workbook
from tests.helpers import cells, evaluate, model, refusal

ROWS = [["actual", "score"], *[[1, 0.7], [0, 0.2]] * 3]

# openpyxl spells it otherwise when lxml is installed.
NO_RESULT = rb"</f>(<v ?/>|<v></v>)"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def rewrite_sheet(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert re.search(old, members["xl/worksheets/sheet1.xml"])
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, re.sub(old, new, data) if "sheet1" in name else data)


def test_a_hidden_sheet_is_read_only_by_name(path):
    book = workbook(path, Shown=ROWS, Old=ROWS + ROWS[1:])
    book["Old"].sheet_state = "hidden"
    book.save(path)
    assert cells(model(path)) == (3, 0, 0, 3)
    assert cells(model(path, "--sheet", "Old")) == (6, 0, 0, 6)


def test_a_far_cell_counts_only_if_it_has_a_value(path):
    book = workbook(path, Data=ROWS)
    book["Data"]["XFD1048576"].font = Font(bold=True)
    book.save(path)
    assert cells(model(path)) == (3, 0, 0, 3)
    book["Data"]["XFD1048576"] = "x"
    book.save(path)
    assert "row 1,048,576 and column 16,384" in refusal(path)


def test_numbers_have_the_digits_that_excel_shows(path):
    workbook(path, Data=[["x", "y"], [0.25, 1e15], [1 / 3, 2e20]])
    rewrite_sheet(path, b">0.25<", b">0.19999999999999996<")
    assert columns_of(path) == {"x": ["0.2", "0.333333333333333"], "y": ["1" + "0" * 15, "2" + "0" * 20]}


def test_a_merged_cell_holds_for_its_rows_and_a_merged_title_is_no_header(path):
    rows = [["Results"], ["region", "y", "p"], ["East", 1, 0.5], [None, 0, 0.2], [None, 1, 0.4], ["West", 0, 0.1]]
    book = workbook(path, Data=rows)
    book["Data"].merge_cells("A1:C1")
    book["Data"].merge_cells("A3:A4")
    book.save(path)
    assert columns_of(path)["region"] == ["East", "East", "", "West"]


@pytest.mark.parametrize(
    ("last", "is_skipped"),
    [([3, 2.7], True), ([None, 2.7], True), ([3, 0.45], True), ([1, 2.7], False), ([3, 2.6], False)],
)
def test_an_unlabelled_row_of_sums_is_skipped_with_a_note(path, last, is_skipped):
    workbook(path, Data=[*ROWS, last])
    table = read_table(path)
    assert table.row_count == 7 - is_skipped
    assert table.notes == ("Skipped row 8, which holds the sums of the rows above it.",) * is_skipped


def test_sums_under_a_long_text_file_are_skipped(write):
    assert read_table(write("id;y;p\n" + "a;1;0,5\nb;0;0,25\n" * 2000 + "Summe;2.000;1.500,00\n")).row_count == 4000


@pytest.mark.parametrize("stored", [b"", b"<v>0</v>"])
def test_formulas_that_were_never_worked_out_are_named_as_the_cause(path, stored):
    workbook(path, Data=[["actual", "score"], *([row % 2, "=1-0.8"] for row in range(6))])
    rewrite_sheet(path, NO_RESULT, b"</f>" + stored)
    assert "no stored result for 6 formulas in “score”" in refusal(path)


def test_formulas_in_a_column_that_is_not_needed_get_a_note(path):
    workbook(path, Data=[[*ROWS[0], "twice"], *([*row, "=2*B2"] for row in ROWS[1:])])
    found = evaluate(path)
    assert cells(found["models"][0]) == (3, 0, 0, 3)
    assert "6 formulas in “twice”" in found["notes"][0]
    rewrite_sheet(path, NO_RESULT, b"</f><v>1.4</v>")
    assert not read_table(path).doubts
