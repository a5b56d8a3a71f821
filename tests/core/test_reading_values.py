"""Missing values, dates, keys, code pages and limits."""

import subprocess
import sys

import numpy as np
import pytest

from core.problems import InputError
from core.reading import delimited, limits, text
from core.reading.dates import days_of, holds_dates
from core.reading.files import read_table
from core.reading.join import join_outcomes, matching_rows
from core.reading.options import ReadOptions
from tests.formats import columns_of, written
from tests.helpers import ROOT, SUGAR_CUBES, evaluate, refusal, table


@pytest.fixture
def column(write):
    def column(cells, **options):
        content = "n;x\n" + "".join(f"{row};{cell}\n" for row, cell in enumerate(cells))
        return read_table(write(content), ReadOptions(header_row=1, **options))["x"]

    return column


def with_scores(**columns):
    size = len(next(iter(columns.values())))
    return table(actual=np.arange(size) % 2, score=np.linspace(0.1, 0.9, size).round(3), **columns)


def segments(*words):
    return {segment["value"]: segment["rows"] for segment in evaluate(*words)["segments"]}


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["1", ".", "#NULL!", "0"], ("0", "1")),
        (["EU", "NA", "APAC", "n/a"], ("APAC", "EU", "NA")),
        (["ZA", "NA", "DE"], ("DE", "NA", "ZA")),
        (["POS", "NA", "NEG"], ("NEG", "POS")),
        (["Europe", "NA", "Asia"], ("Asia", "Europe")),
    ],
)
def test_what_is_missing_in_text(column, cells, names):
    assert column(cells).labels.names == names


def test_na_among_regions_is_a_segment_a_filter_and_a_level(write):
    path = write(with_scores(region=["NA", "EU", "APAC", "NA", ""] * 8))
    assert segments(path, "--segment", "region") == {"APAC": 8, "EU": 8, "NA": 16, "(missing)": 8}
    assert evaluate(path, "--where", "region=NA")["rows"]["used"] == 16
    assert evaluate(path, "--where", "region=(missing)")["rows"]["used"] == 8
    assert "region[NA]" in str(evaluate(path, "--actual", "score", "--term", "region", verb="fit"))
    assert segments(path, "--segment", "region", "--missing", "NA")["(missing)"] == 24


@pytest.mark.parametrize(
    ("cells", "markers", "expected"),
    [
        (["-999", "-999.00", "−999", "-9990", "0.5"], ["-999"], [np.nan, np.nan, np.nan, -9990, 0.5]),
        (["999,000", "999.000", "0,5"], ["999"], [np.nan, 999_000, 0.5]),
        (["Not done", "(x)", "not done", "2"], ["not done", "(x)"], [np.nan, np.nan, np.nan, 2]),
    ],
)
def test_the_users_own_markers(column, cells, markers, expected):
    found = column(cells, missing=tuple(markers))
    assert found.is_numeric
    np.testing.assert_array_equal(found.numbers, expected)


@pytest.mark.parametrize("kind", ["table.parquet", "csv parts", "table.xlsx"])
def test_markers_hold_in_any_kind_of_file_and_are_saved(tmp_path, kind):
    path = written(tmp_path, kind, actual=[1, 0, 9, 1, 0], score=[0.9, 0.1, 0.5, -999.0, 0.2])
    found = evaluate(path, "--missing", "-999", "--missing", "9", "--save", tmp_path / "a.sugarcube")
    assert found["rows"]["left_out"] == {"no outcome": 1, "no prediction": 1}
    assert evaluate(tmp_path / "a.sugarcube")["rows"] == found["rows"]


def test_markers_hold_when_a_large_files_roles_are_guessed(write):
    path = write(table(actual=[1, 0, 9, 1] * 2000, score=[0.9, 0.1, 0.5, -999] * 2000))
    found = evaluate(path, "--missing", "-999", "--missing", "9")
    assert found["models"][0]["confusion"] == {"tp": 2000, "fp": 0, "fn": 0, "tn": 2000}
    assert found["models"][0]["metrics"]["brier"]["value"] == pytest.approx(0.01)


@pytest.mark.parametrize(
    ("spelled", "day"),
    [
        *((cell, "2026-01-01") for cell in ("Jan-26", "JAN2026", "January 2026", "2026m1", "01/2026", "202601")),
        *((cell, "2025-03-14") for cell in ("20250314", "14Mar2025", "14MAR25:09:30:00", "14mar2025 09:30:00")),
        *((cell, "2025-03-14") for cell in ("3/14/25 9:30 AM", "14.3.2025", "2025-03-14T09:30Z", "2025年3月14日")),
        *((cell, "2025-03-14") for cell in ("Friday, March 14, 2025", "14-Mar-25", "14th March 2025", "Mar 14 25")),
        ("Sept 1999", "1999-09-01"),
        ("2025-02-30", "NaT"),
    ],
)
def test_dates_as_people_and_programs_write_them(column, spelled, day):
    dates = column([spelled, ""])
    assert holds_dates(dates)
    assert days_of(dates).astype(str).tolist() == [day, "NaT"]


@pytest.mark.parametrize(
    "cells", [["20250101", "20251301"], [f"Jan-{day:02}" for day in range(1, 32)], ["Market 12"], ["2025.1", "1999.12"]]
)
def test_what_only_looks_like_dates(column, cells):
    assert not holds_dates(column(cells))


def test_dates_in_either_order_are_values_if_few_and_otherwise_asked_about(write):
    few = write(with_scores(day=["01/02/2026", "01/03/2026"] * 4))
    assert segments(few, "--segment", "day") == {"01/02/2026": 4, "01/03/2026": 4}
    many = write(with_scores(day=[f"{day}/{month}/2026" for day in range(1, 9) for month in (1, 2)]))
    asked = refusal(many, "--segment", "day")
    assert "--date-order" in asked
    assert "best guess" not in asked
    assert segments(many, "--segment", "day", "--date-order", "day-first") == {"2026-01": 8, "2026-02": 8}
    assert len(segments(many, "--segment", "day", "--date-order", "month-first")) == 8


def test_excels_day_numbers_are_dates_only_under_a_dates_name(write):
    numbers = [45658, 45688.75, None]
    found = read_table(write(table(OrderDate=numbers, salary=numbers, n=range(3))))
    assert days_of(found["OrderDate"]).astype(str).tolist() == ["2025-01-01", "2025-01-31", "NaT"]
    assert holds_dates(found["OrderDate"])
    assert not holds_dates(found["salary"])


def test_dates_in_digits_can_be_filtered_by_month(write):
    path = write(with_scores(day=[20250101, 20250131, 20250201, 20250202]))
    assert evaluate(path, "--where", "day=2025-01")["rows"]["used"] == 2


@pytest.mark.parametrize(
    ("ours", "theirs", "rows"),
    [
        (["a7", "A7", "b"], ["A7", "B", "a7"], [2, 0, -1]),
        (["a7", "B", ""], ["b", "", "A7"], [2, 0, -1]),
        (["60.0", "071", "1.10"], ["71", "60", "1.1"], [1, -1, -1]),
    ],
)
def test_keys_match_unless_a_file_tells_them_apart(column, write, ours, theirs, rows):
    tables = [read_table(write(table(n=range(3), key=keys)), ReadOptions(header_row=1)) for keys in (ours, theirs)]
    assert matching_rows(*tables, "key").tolist() == rows


def test_a_join_on_text_too_long_for_one_array(write, monkeypatch):
    monkeypatch.setattr(limits, "ARRAY_BYTES", 20)
    monkeypatch.setattr(text, "BLOCK_BYTES", 64)
    ours = read_table(write(table(key=[f"k{n}" for n in range(30)], n=range(30))))
    theirs = read_table(write(table(key=[f"k{n}" for n in range(24, 4, -1)], m=range(24, 4, -1)), "theirs.csv"))
    joined = join_outcomes(ours, theirs, "key")["m"]
    assert joined.cells.num_chunks > 1
    assert joined.text(np.arange(30)).to_pylist() == [""] * 5 + [str(n) for n in range(5, 25)] + [""] * 5


@pytest.mark.parametrize(
    ("page", "word"),
    [
        ("cp1251", "Москва"),
        ("cp932", "東京"),
        ("cp936", "北京"),
        ("cp950", "臺北"),
        ("cp949", "서울"),
        ("cp1250", "Łódź"),
    ],
)
def test_the_systems_code_page_is_used_and_shown(write, monkeypatch, page, word):
    content = with_scores(city=[word, "x"] * 3)
    monkeypatch.setattr(text, "system_code_page", lambda: page)
    path = write(content.encode(page))
    assert columns_of(path)["city"][0] == word
    (note,) = evaluate(path)["notes"]
    assert f"“{word}”" in note
    assert "--encoding" in note
    assert not evaluate(write(content))["notes"]


def test_a_garbled_word_is_shown_as_it_was_read(write):
    (note,) = evaluate(write(with_scores(city=["Москва", "x"]).encode("cp1251")))["notes"]
    assert "cp1252" in note
    assert "“Ìîñêâà”" in note


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/pod/job", {"pod/job/memory.max": "max", "pod/memory.max": 900, "pod/memory.current": 500}),
        ("4:memory:/unseen", {"memory/memory.limit_in_bytes": 900, "memory/memory.usage_in_bytes": 500}),
    ],
)
def test_the_memory_guard_respects_a_containers_limit(tmp_path, monkeypatch, own, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
        (tmp_path / name).with_name("memory.stat").write_text("inactive_file 100\ntotal_inactive_file 100\n")
    (tmp_path / "own").write_text(own)
    monkeypatch.setattr(limits, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "GROUPS", tmp_path)
    assert limits.free_memory() == 500
    assert "memory" in refusal(SUGAR_CUBES)


@pytest.mark.parametrize(
    ("end", "cause"), [('"\n', "line 3: .* longer than the limit"), ("\n", "line 3: .* never closes")]
)
def test_a_cell_over_the_limit_is_told_from_an_unclosed_quote(write, monkeypatch, end, cause):
    monkeypatch.setattr(delimited, "MAX_ROW_BYTES", 200)
    monkeypatch.setattr(text, "BLOCK_BYTES", 64)
    with pytest.raises(InputError, match=cause):
        read_table(write('n,note\n1,a\n2,"' + 'say ""hi""\n' * 99 + end + '3,"b"\n'))


def test_opening_a_csv_loads_no_other_kinds_library():
    script = (
        "import sys, pathlib, core.reading.files as files; files.read_table(pathlib.Path(sys.argv[1]));"
        "print(*{'pyreadstat', 'python_calamine', 'pyarrow.parquet'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, SUGAR_CUBES], cwd=ROOT, capture_output=True, check=True)
    assert not done.stdout.strip()
