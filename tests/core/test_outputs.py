import errno
import hashlib
import html
import json
import os
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

from core import VERSION
from core.charts.chart import KINDS
from tests.core.test_forecast_figures import weekly
from tests.helpers import ROOT, SAMPLES, SUGAR_CUBES, cells, command, evaluate, model, read_rows, refusal, words_of

AWKWARD = "note,income,score\n<script>x</script>,$a$ 中,0.9\n&,<=50K,0.2\n\x07,$a$ 中,0.4\n&,<=50K,0.6\n"
AWKWARD_FLAGS = ("--actual", "income", "--positive", "$a$ 中", "--segment", "note")


def svg_texts(path):
    return [element.text for element in ET.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_the_founding_example():
    assert [cells(model(SUGAR_CUBES, "--cutoff", cutoff)) for cutoff in ("10%", "0.3", "60%")] == [
        (72, 108, 8, 135),
        (48, 29, 32, 214),
        (24, 6, 56, 237),
    ]
    assert re.search(r"Recall +60% +49% to 70%", command("evaluate", SUGAR_CUBES, "--cutoff", "30%")[1])


def test_the_command_runs_without_qt_and_keeps_its_exit_statuses():
    def run(*words):
        return subprocess.run(
            [sys.executable, "-X", "importtime", ROOT / "main.py", *words], capture_output=True, text=True
        )

    assert run("--version").stdout == f"sugarcube {VERSION}\n"
    done = run("evaluate", SUGAR_CUBES, "--cutoff", "30%", "--fail-unless", "recall>=0.61", "--json")
    assert (done.returncode, json.loads(done.stdout)["task"]) == (1, "binary")
    assert "PySide6" not in done.stderr
    wrong = run("evaluate", SUGAR_CUBES, "--nonsense")
    assert (wrong.returncode, wrong.stdout) == (2, "")


def test_every_chart_exports_with_its_title_as_text(write, tmp_path):
    weeks = write(weekly().eval("lower = forecast * 0.9").eval("upper = forecast * 1.1").to_csv(index=False))
    runs = {
        (
            "evaluate",
            SUGAR_CUBES,
            "--value",
            "tp=3",
            "--segment",
            "Age",
            "--maximize",
            "f1",
            "--require",
            "recall>=0.5",
        ): ("confusion precision-recall roc gains lift cutoff-curves scores value decision-curve calibration segments"),
        ("fit", SAMPLES / "advertising_raw.csv", "--actual", "Sales", "--term", "TV"): (
            "actual-predicted residuals residual-histogram normal-quantiles sums-of-squares errors fit-line"
        ),
        ("evaluate", SAMPLES / "digits.csv"): "class-recall",
        ("evaluate", weeks): "by-model",
        ("evaluate", SAMPLES / "payments.csv", "--reference-rows", "Date=2026-Q1"): "over-time drift",
        ("evaluate", SAMPLES / "advertising.csv", "--time", "Market ID"): "forecast",
        ("evaluate", weeks, "--reference-rows", "product=product 0"): "prediction-interval forecast over-time drift",
    }
    for (verb, *words), names in runs.items():
        evaluate(*words, *(f"--chart={name}={tmp_path / name}.svg" for name in names.split()), verb=verb)
    for name, kind in KINDS.items():
        assert kind.title in svg_texts(tmp_path / f"{name}.svg")
    assert {"60", "46", "20", "197", "Predicted “Returned” when score ≥ 25%"} <= set(
        svg_texts(tmp_path / "confusion.svg")
    )


def test_users_text_stays_text_in_charts_and_the_report(write, tmp_path):
    path = write(AWKWARD, "a &b;.csv" if os.name == "nt" else "a <b>.csv")
    evaluate(path, *AWKWARD_FLAGS, "--chart", f"confusion={tmp_path}/grid.svg", "--report", tmp_path / "report.html")
    assert {"$a$ 中", "<=50K"} <= set(svg_texts(tmp_path / "grid.svg"))
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in report
    assert not any(text in report for text in ("<script", "<b>", "&b;", str(tmp_path), "src="))
    assert hashlib.sha256(path.read_bytes()).hexdigest() in report


def test_the_report_s_command_repeats_it(tmp_path, monkeypatch):
    shutil.copy(SAMPLES / "breast_cancer.csv", path := tmp_path / "my data.csv")
    flags = (
        "--where",
        "mean radius=under 18",
        "--value",
        "fn=-mean texture",
        "--prevalence",
        "7%",
        "--cutoff",
        "0.123",
        "--cutoff",
        "none",
    )
    first = evaluate(path, *flags, "--report", tmp_path / "report.html")
    line = re.search("(?s)<pre><code>(.*)</code>", (tmp_path / "report.html").read_text(encoding="utf-8"))[1]
    assert max(map(len, html.unescape(line).splitlines())) <= 90
    line = line.replace("\\\n", "")
    monkeypatch.chdir(tmp_path)
    assert evaluate(*words_of(html.unescape(line))[2:]) == first


def test_an_input_is_never_overwritten(tmp_path):
    shutil.copy(SUGAR_CUBES, path := tmp_path / "data.csv")
    (link := tmp_path / "link.csv").hardlink_to(path)
    assert "input file" in refusal(path, "--rows", link)
    assert path.read_bytes() == SUGAR_CUBES.read_bytes()


def test_a_wrong_output_is_refused_before_any_is_written(tmp_path):
    assert ".png" in refusal(SUGAR_CUBES, "--rows", tmp_path / "rows.csv", "--chart", f"roc={tmp_path}/roc.bmp")
    assert "does not exist" in refusal(
        SUGAR_CUBES, "--rows", tmp_path / "rows.csv", "--save", tmp_path / "no" / "a.json"
    )
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_old_file_and_no_scraps(write, tmp_path, monkeypatch):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    old = write("last month", "rows.csv")
    monkeypatch.setattr(os, "fsync", no_room)
    assert "No space left" in refusal(SUGAR_CUBES, "--rows", old)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "last month")


def test_rows_keep_their_spelling_and_gain_verdicts(tmp_path):
    evaluate(SUGAR_CUBES, "--cutoff", "30%", "--rows", tmp_path / "rows.csv")
    rows = read_rows(tmp_path / "rows.csv")
    assert list(rows[0].values()) == ["1", "21", "Male", "44%", "Returned", "Returned", "Correct", "True positive"]
    assert [row["Model prediction"] for row in rows[-4:]] == ["Returned", "Didn’t", "Returned", "Didn’t"]


def test_a_saved_analysis_moves_with_its_data_and_notices_a_change(tmp_path):
    (folder := tmp_path / "march").mkdir()
    shutil.copy(SUGAR_CUBES, folder / "data.csv")
    first = evaluate(
        folder / "data.csv", "--where", "Gender=Male", "--maximize", "f2", "--save", folder / "a.sugarcube"
    )
    folder = folder.rename(tmp_path / "moved")
    assert evaluate(folder / "a.sugarcube") == first

    (april := tmp_path / "april.csv").write_bytes(SUGAR_CUBES.read_bytes()[:4000].rsplit(b"\n", 1)[0])
    applied = evaluate(april, "--analysis", folder / "a.sugarcube")
    held = model(april, "--where", "Gender=Male", "--cutoff", first["models"][0]["cutoff"])
    assert applied["models"] == [held | {"choice": {"searched": False, "met": True}}]
    assert "comes from data.csv" in applied["notes"][-1]
    (folder / "data.csv").unlink()
    assert "no longer where" in refusal(folder / "a.sugarcube")


def test_a_version_1_file_still_opens():
    found = evaluate(ROOT / "tests" / "fixtures" / "version-1.sugarcube")
    assert cells(found["models"][0]) == (48, 29, 32, 214)
    assert found["models"][0]["metrics"]["precision"]["value"] == pytest.approx(0.09305591013530763)
    assert [segment["value"] for segment in found["segments"]] == ["Female", "Male"]
    assert not any("applied as it was" in note for note in found["notes"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": "sugarcube analysis", "version": 99}', "newer"),
        ('{"format": "sugarcube analysis", "vers', "damaged"),
        ('{"format": "sugarcube analysis", "version": 1, "checksums": [], "analysis": {"file": 3}}', "damaged"),
        ("[1, 2]", "not a saved analysis"),
    ],
)
def test_a_bad_saved_analysis_gets_a_clear_message(write, content, cause):
    assert cause in refusal(write(content, "a.sugarcube"))


def test_naming_metrics_leaves_the_calibration_check_undone(write):
    path = write("actual,probability\n1,0.9\n0,0.2\n1,0.6\n0,0.4\n")
    assert "calibration" in evaluate(path)["models"][0]
    assert "calibration" not in evaluate(path, "--metrics", "recall")["models"][0]
