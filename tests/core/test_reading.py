import csv
import gzip
import io
import random
from decimal import Decimal

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.progress import Cancelled, listening
from core.reading import limits, text
from core.reading.files import read_table
from core.reading.numbers import complement, typed_number
from tests.formats import columns_of
from tests.helpers import SUGAR_CUBES, cells, command, evaluate, model, read_rows, refusal, values


@settings(max_examples=150)
@given(
    delimiter=st.sampled_from(",;\t| "),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    spelling=st.sampled_from(["{}%", "{} %", "0.{:02}", ".{:02}", "0,{:02}", "{}e-2", "{},0%"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    habits=st.sets(
        st.sampled_from(["title", "empty rows", "trailing", "short", "row names", "case", "gzip", "breaks"])
    ),
)
def test_one_table_in_many_dialects_gives_one_result(
    tmp_path_factory, delimiter, encoding, ending, spelling, quoting, habits
):
    header, *rows = csv.reader(SUGAR_CUBES.read_text(encoding="utf-8").splitlines())
    for number, row in enumerate(rows):
        row[3] = spelling.format(int(row[3][:-1]))
        row[4] = row[4].upper() if "case" in habits and number % 3 == 0 else row[4]
        row[2] = 'said "no"\nthen, yes' if "breaks" in habits and number % 50 == 7 else row[2]
        row[:] = row[:4] if "short" in habits and not row[4] else row
        row[:] = [f"r{number}"] * ("row names" in habits) + row + [""] * ("trailing" in habits)
    if "empty rows" in habits:
        rows[100:100] = [[], [""] * 5]
    content = io.StringIO()
    titles = [["Customer returns, spring"], []] if "title" in habits else []
    csv.writer(content, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows([*titles, header, *rows])
    data = content.getvalue().replace("\n", ending).encode(encoding)
    path = tmp_path_factory.mktemp("dialect") / "table.csv"
    path.write_bytes(gzip.compress(data) if "gzip" in habits else data)

    found = evaluate(path, "--cutoff", "30%", "--metrics", "recall")
    assert found["rows"] == {"read": 327, "used": 323, "left_out": {"no outcome": 4}}
    assert cells(found["models"][0]) == (48, 29, 32, 214)


def test_damaged_files_never_end_in_a_traceback(write):
    chance = random.Random(1)
    seeds = [
        SUGAR_CUBES.read_bytes()[:700],
        b'actual;predicted;"a b"\n1.250;1,5;x\n2,5;3;"y\nz"\n4;4;\n',
        b"truth p_a p_b pred\na 0.9 0.1 a\nb 0.2 0.8 b\na 0.4 0.6 b\n",
        gzip.compress(b"y,score\n1,0.5\n0,0.2\n", mtime=0),
    ]
    pieces = [b'"', b",", b";", b"\n", b"\r", b"\t", b" ", b"\0", b"\xff", b"%", b"-", b"1e999", b"NA", b"inf", b"'="]
    statuses = set()
    for _ in range(500):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randint(1, 6)):
            place = chance.randrange(len(data) + 1)
            data[place : place + chance.choice([0, 0, 1, 5, 60])] = chance.choice(pieces)
        statuses.add(command("evaluate", write(bytes(data)), "--json", "--no-intervals")[0])
    assert statuses == {0, 2}


@pytest.mark.parametrize(
    ("spelled", "expected"),
    [
        (["1,234.5", "$2,000.25", "(3.5)", "−4.5", "5.5-", "+6.5"], [1234.5, 2000.25, -3.5, -4.5, -5.5, 6.5]),
        (["1.234,5", "2 000,25 €", "1.250", "7"], [1234.5, 2000.25, 1250, 7]),
        (["57%", "33.3%", "7 %", "1e-3%", "44"], [0.57, 0.333, 0.07, 0.00001, 0.44]),
        (["1'234.5", "12,34,567.5", "0,5", "0.25"], [1234.5, 1234567.5, 0.5, 0.25]),
        (["０．５", "１２", "0.25"], [0.5, 12, 0.25]),
        (["1", "NA", "n/a", "?", "#N/A", "2"], [1, np.nan, np.nan, np.nan, np.nan, 2]),
    ],
)
def test_numbers_as_people_write_them(write, spelled, expected):
    path = write("id;value\n" + "".join(f"{row};{cell}\n" for row, cell in enumerate(spelled)))
    np.testing.assert_array_equal(read_table(path)["value"].numbers, expected)


@given(st.integers(0, 10**6))
def test_percents_and_complements_are_exact_in_decimal(millionths):
    share = Decimal(millionths).scaleb(-6)
    assert typed_number(f"{share * 100:f}%") == float(share)
    assert complement(np.array(float(share))) == float(1 - share)


def test_a_number_that_reads_both_ways_is_asked_about(write):
    path = write("actual;predicted\n1.250;1.300\n2.500;2.400\n3.125;3.100\n")
    assert "--decimal" in refusal(path)
    assert values(model(path, "--decimal", ",", "--task", "regression"))["mae"] == pytest.approx(175 / 3)
    assert values(model(path, "--decimal", "."))["mae"] == pytest.approx(0.175 / 3)


def test_a_rare_decimal_comma_deep_in_a_large_file_settles_the_column(write):
    path = write("id;value\n" + "1;1.250\n" * 30_000 + "2;0,5\n")
    assert read_table(path)["value"].numbers[[0, -1]].tolist() == [1250, 0.5]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a,a,\n1,2,3\n4,5,6\n", {"a": ["1", "4"], "a (2)": ["2", "5"], "Column 3": ["3", "6"]}),
        ("1,0.5\n0,0.25\n", {"Column 1": ["1", "0"], "Column 2": ["0.5", "0.25"]}),
        ("sep=|\ncode|kind\n007|None\n008|x\n", {"code": ["007", "008"], "kind": ["None", "x"]}),
        ('size,n\n5" disk,1\n3" disk,2\n', {"size": ['5" disk', '3" disk'], "n": ["1", "2"]}),
        ('n, who\n1, "Lee, Jo"\n2, "Ng, Al"\n', {"n": ["1", "2"], "who": ["Lee, Jo", "Ng, Al"]}),
        ("  y   score\n  1    0.5\n 10   0.25  \n", {"y": ["1", "10"], "score": ["0.5", "0.25"]}),
        ("score\n0,5\n0,25\n0,75\n", {"score": ["0,5", "0,25", "0,75"]}),
        ("Report,March\n\ny,p\n1,0.5\n0,0.2\n", {"y": ["1", "0"], "p": ["0.5", "0.2"]}),
        ("y,p\n1,0.5\ny,p\n0,0.2\n1,0.3\nTotal,1.0\n", {"y": ["1", "0", "1"], "p": ["0.5", "0.2", "0.3"]}),
        ("a,b,c\nkg,cm,s\n1,2,3\n4,5,6\n", {"a": ["kg", "1", "4"], "b": ["cm", "2", "5"], "c": ["s", "3", "6"]}),
        ("y,p\n1,#DIV/0!\n0,0.2\n1,0.3\n", {"y": ["1", "0", "1"], "p": ["#DIV/0!", "0.2", "0.3"]}),
        ("y,p\nno,oops\n" + "no,0.2\n" * 4, {"y": ["no"] * 5, "p": ["oops"] + ["0.2"] * 4}),
        ("0,1,label\n0.2,0.8,1\n0.7,0.3,0\n", {"0": ["0.2", "0.7"], "1": ["0.8", "0.3"], "label": ["1", "0"]}),
    ],
)
def test_layouts(write, content, expected):
    assert columns_of(write(content)) == expected


def test_the_user_can_override_every_setting(write):
    path = write("x:y\nназвание:балл\nа:1,5\nб:2,5\n".encode("cp1251"))
    options = {"encoding": "cp1251", "delimiter": ":", "header_row": 2}
    assert columns_of(path, **options) == {"название": ["а", "б"], "балл": ["1,5", "2,5"]}


@pytest.mark.parametrize("block_bytes", [64, 1 << 20])
@pytest.mark.parametrize(
    ("bad_row", "cause"), [('"1,0.5,1\n', "never closes"), ("1,0.5,1,extra\n", "4 cells"), ("1,0.5,-2\n", "negative")]
)
def test_faults_name_their_line(write, monkeypatch, block_bytes, bad_row, cause):
    monkeypatch.setattr(text, "BLOCK_BYTES", block_bytes)
    good = "1,0.5,1\n0,0.2,1\n" * 20
    path = write(f'Title\n\nactual,score,w\n{good}\n"1\n",0.5,1\n{bad_row}{good}')
    message = refusal(path, "--weight", "w")
    assert "line 47" in message
    assert cause in message


def test_unquoted_decimal_commas_do_not_pass_for_row_names(write):
    assert "line 2: this row has 4 cells" in refusal(write("id,actual,score\n1,1,0,91\n2,0,0,12\n3,1,0,77\n4,0,0,4\n"))


def test_two_unclosed_quotes_do_not_swallow_the_rows_between_them(write):
    assert "line 3" in refusal(write('actual,score\n1,0.9\n"0,0.1\n1,0.8\n"0,0.2\n1,0.7\n'))


def test_quoted_line_breaks_across_blocks(write, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 50)
    notes = [f'line one\n"{row}", line two\n' for row in range(40)]
    content = io.StringIO()
    csv.writer(content).writerows([("n", "note"), *enumerate(notes)])
    assert columns_of(write(content.getvalue()))["note"] == notes


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"actual,score\n", "no rows"),
        (bytes(range(256)) * 9, "not text"),
        (b'[{"a": 1}, {"a": ', "JSON"),
        (b"<html><table>\n", "HTML"),
        (b"PAR1 and then nothing", "damaged"),
        (b"PK\x03\x04 and then nothing", "damaged"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-12], "cut short"),
        (b"Dear all\nThanks\nBye\n", "no column"),
    ],
)
def test_unusable_files_get_one_message(write, content, cause):
    message = refusal(write(content))
    assert cause in message
    assert message.count("\n") == 1


@pytest.mark.parametrize(
    ("limit", "size", "cause"),
    [
        ("MAX_ROWS", 300, "more rows"),
        ("MAX_COLUMNS", 4, "5 columns"),
        ("MAX_UNPACKED_BYTES", 999, "unpacks"),
        ("MEMORY_PER_BYTE", 1e12, "memory"),
    ],
)
def test_limits(monkeypatch, limit, size, cause):
    monkeypatch.setattr(limits, limit, size)
    assert cause in refusal(SUGAR_CUBES)


def test_reading_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        read_table(SUGAR_CUBES)


def test_a_workbook_opens_at_its_longest_sheet_or_the_one_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["actual", "score"], [False, 0.9], [True, 0.1]):
        book.active.append(row)
    data = book.create_sheet("Data")
    for row in ([None, "A title"], [], [None, "actual", "score"], *[[None, True, 0.7], [None, False, 0.2]] * 3):
        data.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert cells(model(path)) == (3, 0, 0, 3)
    assert cells(model(path, "--sheet", "Sheet")) == (0, 1, 1, 0)
    assert "Data" in refusal(path, "--sheet", "Other")


def test_a_parquet_folder_of_counts(tmp_path):
    for outcome, counts in ((1, [30, 10]), (0, [5, 55])):
        (folder := tmp_path / "counts" / f"outcome={outcome}").mkdir(parents=True)
        pq.write_table(pa.table({"score": pa.array([0.7, 0.2], pa.float32()), "n": counts}), folder / "part-0.parquet")
    (tmp_path / "counts" / "_SUCCESS").touch()
    assert cells(model(tmp_path / "counts", "--count", "n", "--cutoff", "0.7")) == (30, 5, 10, 55)


def test_outcomes_join_on_a_key_and_misses_are_counted(write):
    scores = write("id,score\n1,0.9\n2,0.8\n3,0.1\n4,0.6\n")
    found = evaluate(scores, "--outcomes", write("ID;won\n3.0;no\n1;yes\n9;no\n2;no\n", "won.csv"), "--key", "id")
    assert cells(found["models"][0]) == (1, 1, 0, 1)
    assert found["rows"]["left_out"] == {"no outcome": 1}
    assert "table.csv lacks 1 of the 4 rows of won.csv" in found["notes"][0]
    message = refusal(scores, "--outcomes", write("id,won\n1,yes\n7,no\n7,yes\n", "twice.csv"), "--key", "id")
    assert "“id” has the value “7”" in message


@pytest.mark.parametrize(
    "content",
    [
        'note,actual,score\n=1+1,+yes,0.9\n-2,-no,0.2\n"a,""b""\nc",+yes,0.4\n@x,-no,0.6\n',
        "actual;predicted\n1.250;1.198,5\n2.400;2.450\n3.100;3.000,25\n",
        "actual,predicted\ncat,cat\ndog,cat\nfox,fox\ndog,dog\n",
        "truth,p_a,p_b,p_c\na,0.8,0.1,0.1\nb,0.5,0.4,0.1\nc,0.1,0.2,0.7\n",
        "set,actual,score\ntrain,1,0.9\ntest,1,0.7\ntest,0,0.6\ntest,0,n.a.\n",
    ],
)
def test_exported_rows_open_again_with_the_same_figures(write, tmp_path, content):
    flags = ["--positive", "+yes"] * ("+yes" in content)
    first = evaluate(write(content), "--rows", tmp_path / "rows.csv", *flags)
    again = evaluate(tmp_path / "rows.csv", *flags)
    assert (again["models"], again["rows"]) == (first["models"], first["rows"])


def test_formulas_are_guarded_and_negative_numbers_are_not(write, tmp_path):
    notes = ["=1+1", "@SUM(A1)", "-2+3", " =x", "-0.1", "-5%", "007", "＝1+1", "＠x", "＋a", "－b"]
    path = write("note,actual,score\n" + "".join(f"{note},{row % 2},0.{row}\n" for row, note in enumerate(notes)))
    evaluate(path, "--rows", tmp_path / "rows.csv")
    expected = ["'=1+1", "'@SUM(A1)", "'-2+3", "' =x", "-0.1", "-5%", "007", "'＝1+1", "'＠x", "'＋a", "'－b"]
    assert [row["note"] for row in read_rows(tmp_path / "rows.csv")] == expected
    assert columns_of(tmp_path / "rows.csv")["note"] == notes
