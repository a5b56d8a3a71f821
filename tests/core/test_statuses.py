"""The command as a process: its exit statuses, its streams and its signals."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from core.reading import files
from tests.helpers import ROOT, SUGAR_CUBES, evaluate, refusal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and signals")
MAIN = (sys.executable, ROOT / "main.py")


def in_a_shell(redirection, *words):
    return subprocess.run(["sh", "-c", f'"$@" {redirection}', "-", *MAIN, *words], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("redirection", "words", "status"),
    [
        (">/dev/full", ("evaluate", SUGAR_CUBES, "--no-intervals"), 2),
        (">&-", ("evaluate", SUGAR_CUBES, "--no-intervals"), 2),
        (">/dev/full", ("--version",), 2),
        ("2>&-", ("evaluate", SUGAR_CUBES, "--no-intervals"), 0),
        ("2>/dev/full", ("evaluate", "nowhere.csv"), 2),
    ],
)
def test_a_full_or_closed_stream_is_no_failed_check(redirection, words, status):
    done = in_a_shell(redirection, *words)
    assert (done.returncode, "Traceback" in done.stderr, "Exception" in done.stderr) == (status, False, False)


def test_a_file_name_that_is_not_unicode_works_everywhere(tmp_path):
    shutil.copy(SUGAR_CUBES, path := tmp_path / os.fsdecode(b"caf\xe9.csv"))
    outputs = (
        "--report",
        tmp_path / "report.html",
        "--save",
        tmp_path / "a.sugarcube",
        "--rows",
        tmp_path / "rows.csv",
    )
    assert evaluate(path, *outputs) == evaluate(tmp_path / "a.sugarcube")
    done = in_a_shell("", "evaluate", path, "--no-intervals")
    assert (done.returncode, done.stdout[:8]) == (0, "caf?.csv")


def stopped(number, pause_in, *words):
    """Sends the signal once the command has come to a function, where it then waits."""
    script = f"""
import builtins, os, sys, time, main
def pause(*arguments, **keywords):
    print("paused", file=sys.stderr, flush=True)
    time.sleep(60)
{pause_in} = pause
sys.exit(main.main())"""
    with subprocess.Popen(
        [sys.executable, "-c", script, *words], cwd=ROOT, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr.readline() == "paused\n"
        process.send_signal(number)
        return process.wait(), process.stderr.read()


def test_ctrl_c_during_start_up():
    assert stopped(signal.SIGINT, "builtins.__import__", "evaluate", SUGAR_CUBES) == (130, "")


def test_being_terminated_leaves_no_part_of_a_file(tmp_path):
    assert stopped(signal.SIGTERM, "os.fsync", "evaluate", SUGAR_CUBES, "--rows", tmp_path / "rows.csv") == (143, "")
    assert not list(tmp_path.iterdir())


def test_a_read_only_output_is_kept(write):
    (old := write("signed off", "rows.csv")).chmod(0o444)
    assert "read-only" in refusal(SUGAR_CUBES, "--rows", old)
    assert old.read_text() == "signed off"


@pytest.mark.parametrize("changes", [1, 99])
def test_a_file_that_changes_while_it_is_read_is_read_again_or_refused(write, monkeypatch, changes):
    path, read, left = write("actual,score\n1,0.9\n0,0.2\n"), files._read, [changes]

    def read_during_a_write(*arguments):
        table = read(*arguments)
        if left[0]:
            left[0] -= 1
            path.write_bytes(path.read_bytes() + b"1,0.7\n")
        return table

    monkeypatch.setattr(files, "_read", read_during_a_write)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    if changes == 1:
        assert evaluate(path)["rows"]["read"] == 3
    else:
        assert "kept changing" in refusal(path)
