"""What is offered to paste reaches the program word for word. Real shells are the judges, where they are installed."""

import base64
import json
import random
import shutil
import subprocess
import sys

import pytest

from core import shell
from core.wording import without_flags
from tests.helpers import SUGAR_CUBES, command, refusal, table

AWKWARD = [
    *("Didn’t", "‘a’ ‚b‛", "“a” „b", "it's $5", "’$’", "$100", "$(exit)", "#1", "a,b", "@a", "a`b", "`", "a;b", "(a)"),
    *("{a}", "a|b", "a&b", "recall>=0.9", "%PATH%", "*", "~", "~/a", "=ls", "–a", "1kb", "0x10", "1e3", "007", "0.50"),
    *("--cutoff=-0.5", "--missing=-1,5", "--where=-a:b", "--segment=", "-a.b", "-a:b", "", " ", "a  b", "a\nb", "a\tb"),
    *('5" disk', '"a b"', '"', 'a\\"b', "a\\", "C:\\my data\\", "a b\\\\", "\\\\server\\share\\a.csv", "a\u00a0b", "≥"),
]
LETTERS = "a1 .,:=-_/'‘’“”\"$`#@(){};&|<>*\n"
WORDS = AWKWARD + ["".join(random.Random(seed).choices(LETTERS, k=1 + seed % 6)) for seed in range(120)]
ECHO = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]


@pytest.fixture
def on_windows(monkeypatch):
    for module in ("core.shell", "core.cli.questions"):
        monkeypatch.setattr(f"{module}.is_powershell", lambda: True)


def received(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    return json.loads(subprocess.run([name, *arguments], capture_output=True, check=True).stdout)


@pytest.mark.parametrize("passing", ["Standard", "Windows", "Legacy"])
def test_powershell_hands_over_each_word(on_windows, passing):
    """Legacy is how Windows PowerShell 5.1 passes words to a program."""
    script = f"$PSNativeCommandArgumentPassing = '{passing}'; & {shell.shell_line(ECHO + WORDS)}"
    assert "\n" not in script
    assert received("pwsh", "-NoProfile", "-EncodedCommand", base64.b64encode(script.encode("utf-16-le"))) == WORDS


@pytest.mark.skipif(sys.platform == "win32", reason="commands are for PowerShell there")
@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_a_unix_shell_hands_over_each_word(name):
    assert received(name, "-c", shell.shell_line(ECHO + WORDS)) == WORDS


def test_powershell_words_are_spelled_as_its_manual_says(on_windows):
    words = ["--positive", "Didn’t", "$100", "#1", "it’s $5", "--cutoff=-0.5", "C:\\data\\a.csv", "0.5", "--key="]
    expected = """--positive "Didn’t" '$100' "#1" 'it’’s $5' "--cutoff=-0.5" C:\\data\\a.csv 0.5 --key="""
    assert shell.shell_line(words) == expected


@pytest.mark.parametrize("is_powershell", [False, True])
def test_the_window_drops_a_flag_however_it_is_quoted(monkeypatch, is_powershell):
    monkeypatch.setattr(shell, "is_powershell", lambda: is_powershell)
    for word in [*AWKWARD, "a) b", "it's (a", '5" (disk)']:
        assert without_flags(f"It's so ({shell.spelled_flag('--key', word)}). It's (all).") == "It's so. It's (all)."


def test_suggested_answers_and_the_report_name_powershell(on_windows, write, tmp_path):
    path = write(table(result=["$100", "$200"] * 20, score=range(40)))
    assert "in PowerShell, add: --positive '$" in refusal(path, "--actual", "result", "--prediction", "score")
    assert command("evaluate", SUGAR_CUBES, "--no-intervals", "--report", tmp_path / "report.html")[0] == 0
    assert "Run this in PowerShell" in (tmp_path / "report.html").read_text(encoding="utf-8")
