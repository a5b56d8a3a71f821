"""The short cuts that only a large file takes."""

import csv
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from core.cli import head_start
from core.problems import InputError
from core.reading import text
from core.reading.files import read_table
from core.reading.options import ReadOptions
from tests.formats import columns_of
from tests.helpers import ROOT

ROWS = 20_000


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    score = random.random(ROWS)
    return pd.DataFrame(
        {
            "id": [f"c{row:06}" for row in range(ROWS)],
            # Their mean width is the first one's, though they differ.
            "uneven": ["ab", "a", "abc", "ab"] * (ROWS // 4),
            "blank": "",
            "score": score,
            "outcome": (random.random(ROWS) < score).astype(int),
        }
    )


@pytest.fixture
def path(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(head_start, "LARGE_BYTES", 1_000)
    monkeypatch.setattr(text, "BLOCK_BYTES", 1 << 18)
    monkeypatch.setattr(sys, "setswitchinterval", lambda seconds: None)
    rows.to_csv(path := tmp_path / "large.csv", index=False)
    return path


def as_written(path):
    with path.open(newline="") as file:
        return {name: list(cells) for name, *cells in zip(*csv.reader(file), strict=True)}


def test_cells_of_one_width_and_of_several_keep_their_text(path):
    assert columns_of(path) == as_written(path)


@pytest.mark.parametrize("filler", [",,,,", " , ,,\t,", "id,uneven,blank,score,outcome"])
def test_filler_is_found_in_a_late_block(path, filler):
    expected, lines = as_written(path), path.read_text().splitlines()
    path.write_text("\n".join([*lines[:15_000], filler, *lines[15_000:]]))
    assert columns_of(path) == expected
    assert read_table(path).notes[0].startswith("Skipped 1 ")


def test_a_file_that_was_read_ahead_is_not_read_again(path, monkeypatch):
    with head_start.head_start(["evaluate", str(path)]) as read:
        monkeypatch.setattr(head_start, "read_table", None)
        assert read(path, ReadOptions()).row_count == ROWS


def test_flags_about_reading_overrule_the_head_start(path):
    with head_start.head_start(["evaluate", str(path), "--header-row", "2"]) as read:
        assert read(path, ReadOptions(header_row=2)).names[0] == "c000000"


def test_a_fault_in_a_file_that_is_read_ahead_waits_its_turn(path):
    path.write_text(path.read_text() + 'c,"a,,0.5,1\n')
    with head_start.head_start(["evaluate", str(path)]) as read, pytest.raises(InputError, match=f"line {ROWS + 2}"):
        read(path, ReadOptions())


@pytest.mark.parametrize("arguments", [[], ["evaluate"], ["evaluate", "--json"], ["evaluate", "x" * 5_000]])
def test_no_head_start_without_a_file(arguments):
    with head_start.head_start(arguments) as read:
        assert read is None


def test_the_command_reads_ahead_and_does_without_pandas(rows, tmp_path):
    rows["scored"] = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(ROWS), unit="ns")
    rows.to_parquet(path := tmp_path / "large.parquet")
    script = (
        "import sys, main, core.cli.head_start as ahead; ahead.LARGE_BYTES = 1; "
        "sys.exit(main.main() or 'pandas' in sys.modules)"
    )
    words = [sys.executable, "-c", script, "evaluate", path, "--json"]
    found = json.loads(subprocess.run(words, cwd=ROOT, capture_output=True, check=True).stdout)
    assert found["models"][0]["metrics"]["roc_auc"]["value"] == pytest.approx(roc_auc_score(rows.outcome, rows.score))
