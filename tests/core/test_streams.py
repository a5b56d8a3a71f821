"""Output that is redirected, cut short or absent, and files that another program holds."""

import errno
import io
import os
import subprocess
import sys

import pytest

from core.cli.run import run
from tests.helpers import ROOT, SUGAR_CUBES, refusal
from tests.locks import held_open

MAIN = (sys.executable, ROOT / "main.py")
QUICK = ["evaluate", str(SUGAR_CUBES), "--no-intervals"]


@pytest.mark.parametrize("setting", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}])
def test_redirected_output_is_utf_8(setting):
    def done(*flags):
        return subprocess.run([*MAIN, *QUICK, *flags], capture_output=True, env=os.environ | setting)

    assert "≥".encode() in done().stdout
    assert "“nothing”".encode() in done("--actual", "nothing").stderr


def test_a_reader_that_has_left_gets_no_message():
    with subprocess.Popen([*MAIN, *QUICK], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, capsys):
    class Closed(io.StringIO):
        def write(self, text):
            monkeypatch.setattr(sys, "platform", "win32")
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    assert (run(QUICK), capsys.readouterr().err) == (141, "")


def test_with_no_console_the_files_and_the_status_remain(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert run([*QUICK, "--rows", str(tmp_path / "rows.csv")]) == 0
    assert (tmp_path / "rows.csv").stat().st_size
    assert [run([*QUICK, "--fail-unless", "recall>=1.5"]), run(["evaluate", "nowhere.csv"])] == [1, 2]


@pytest.mark.parametrize(
    "output",
    ["--rows=a.csv", "--rows=a.xlsx", "--figures=a.xlsx", "--report=a.docx", "--rule=a.xlsx", "--chart=roc=a.png"],
)
def test_a_file_that_excel_holds_is_named_before_any_is_written(tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    (held := tmp_path / output.rpartition("=")[2]).write_text("old")
    with held_open(held):
        assert f"{held.name} can't be replaced. If it is open in Excel" in refusal(*QUICK[1:], output, "--save=b")
    assert (list(tmp_path.iterdir()), held.read_text()) == ([held], "old")


def test_a_file_that_is_opened_during_the_export_is_kept(write, monkeypatch):
    def replace(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    held = write("old")
    monkeypatch.setattr("pathlib.Path.replace", replace)
    assert "close it there" in refusal(*QUICK[1:], "--rows", held)
    assert (list(held.parent.iterdir()), held.read_text()) == ([held], "old")


def test_stopping_in_the_middle_of_a_write_leaves_nothing(tmp_path):
    script = """
import pathlib, signal, sys
import main
from core.export.files import writing
signal.signal(signal.SIGINT, main._stop)
with writing(pathlib.Path(sys.argv[1]), ()) as file:
    file.write(b"half")
    signal.raise_signal(signal.SIGINT)
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "rows.csv"], cwd=ROOT).returncode == 130
    assert not list(tmp_path.iterdir())
