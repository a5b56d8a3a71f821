import errno
import os
import random
import shutil
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTextBrowser

from core.export import rows as row_export
from core.progress import checkpoint
from gui import state
from gui.app import report_unexpected
from tests.helpers import SUGAR_CUBES, read_rows, synthetic, table

STEPS = int(os.environ.get("SUGARCUBE_WALK_STEPS", "60"))


@pytest.fixture
def cubes(app, tmp_path):
    shutil.copyfile(SUGAR_CUBES, tmp_path / "data.csv")
    app.open(tmp_path / "data.csv")
    app.type("cutoff", "30")
    return app


@pytest.mark.parametrize("content", [None, b"", b"\x00\x01\x02" * 99, b'a,b\n"1,2\n3,4\n', b"Dear all\nThanks\n"])
def test_a_bad_file_gets_one_message_and_the_open_data_stays(cubes, write, tmp_path, content):
    cubes.open(tmp_path / "bad.csv" if content is None else write(content, "bad.csv"))
    assert "bad.csv" in cubes.message()
    assert cubes.counts == (48, 29, 32, 214)


def test_a_slow_load_shows_progress_and_can_be_cancelled(cubes, monkeypatch):
    def endless(analysis):
        while True:
            checkpoint(0.5)
            time.sleep(0.01)

    monkeypatch.setattr(state, "load", endless)
    cubes.window.open_file(SUGAR_CUBES)
    cubes.wait(lambda: cubes.all("cancel"))
    cubes.click("cancel")
    assert (cubes.all("cancel"), cubes.counts) == ([], (48, 29, 32, 214))


def test_a_file_deleted_while_open_can_still_be_exported(cubes, tmp_path):
    (tmp_path / "data.csv").unlink()
    cubes.menu("Reload")
    assert "no such file" in cubes.message()
    cubes.will_choose(tmp_path / "rescued.csv")
    cubes.menu("All rows…")
    assert len(read_rows(tmp_path / "rescued.csv")) == 327


@pytest.mark.parametrize(("owner", "name", "code"), [(os, "fsync", errno.ENOSPC), (Path, "open", errno.EROFS)])
def test_a_full_disk_or_a_read_only_folder_is_told_and_leaves_nothing(cubes, tmp_path, monkeypatch, owner, name, code):
    def refuse(*arguments):
        raise OSError(code, os.strerror(code))

    (tmp_path / "out").mkdir()
    cubes.will_choose(tmp_path / "out" / "rows.csv")
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, refuse)
        cubes.menu("All rows…")
    assert os.strerror(code) in cubes.message()
    assert not list((tmp_path / "out").iterdir())


def test_closing_during_an_export_finishes_it_first(cubes, tmp_path, monkeypatch):
    go_on, derived = threading.Event(), row_export.added_columns
    monkeypatch.setattr(row_export, "added_columns", lambda study: go_on.wait(20) and derived(study))
    cubes.will_choose(tmp_path / "rows.csv")
    cubes.menu("All rows…", wait=False)
    assert not cubes.window.close()
    go_on.set()
    cubes.wait(lambda: not cubes.window.isVisible())
    assert len(read_rows(tmp_path / "rows.csv")) == 327


def test_an_unexpected_error_offers_its_details_and_the_app_lives_on(cubes):
    for _ in range(2):
        report_unexpected(cubes.window, ValueError, ValueError("boom"), None)
    assert len(cubes.messages()) == 1
    cubes.click("Copy the details")
    assert "ValueError: boom" in QGuiApplication.clipboard().text()
    cubes.type("cutoff", "60")
    assert cubes.counts == (24, 6, 56, 237)


def test_a_fault_in_painting_is_reported_and_does_not_end_the_program(cubes, qtbot, monkeypatch):
    with qtbot.captureExceptions() as faults:
        with monkeypatch.context() as patch:
            patch.setattr("gui.panes.chart_items.columns", lambda *values: int("not a number"))
            cubes.type("cutoff", "10")
        cubes.wait()
    assert {kind for kind, *_ in faults} == {ValueError}
    cubes.type("cutoff", "60")
    assert cubes.counts == (24, 6, 56, 237)


@pytest.mark.parametrize(
    "rows",
    [
        "1,0.9",
        "1,0.5 0,0.5",
        "1,inf 0,-inf 1,inf",
        "1,1 0,0 1,0",
        "1, 0, ,0.5",
        "1.5,2.5",
        "1e300,1.5 -1e300,2.5 3.5,1e308",
        "a,a a,a",
    ],
)
def test_every_tab_copes_with_degenerate_data(app, write, rows):
    app.open(write("\n".join(["actual,predicted", *rows.split()])))
    assert app.session.study
    for title in app.tabs():
        app.tab(title)
        if title == "Segments":
            app.pick("segment", "actual")
            assert app["segment-table"].sheet.rows
        if app.all("cutoff"):
            app.type("cutoff", "none")
            assert set(app.column("Model prediction")) <= {"0", ""}


def test_a_closed_file_is_let_go_by_every_tab(cubes):
    for title in cubes.tabs():
        cubes.tab(title)
    scores = weakref.ref(cubes.session.study.binary.scores)
    cubes.menu("Diabetes")
    cubes.session.jobs.shut_down()
    assert scores() is None


def test_the_manual_opens_from_the_help_menu(app):
    app.menu("Methods")
    assert "Wilson" in app.window.findChild(QTextBrowser).toPlainText()


@pytest.mark.skipif(os.uname().sysname != "Linux" if hasattr(os, "uname") else True, reason="a Linux feature")
def test_the_desktop_entry_names_files_that_exist(app, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    app.menu("Add Sugarcube to the desktop menu")
    entry = dict(
        line.split("=", 1) for line in (tmp_path / "applications" / "sugarcube.desktop").read_text().splitlines()[1:]
    )
    assert all(Path(path).exists() for path in (entry["Icon"], *entry["Exec"].split('"')[1::2]))


class Walk:
    """Random steps through the window. After each, what it shows is checked against pandas."""

    def __init__(self, app, write, folder):
        self.app, self.folder, self.chance = app, folder, random.Random(int(os.environ.get("SUGARCUBE_WALK_SEED", "1")))
        self.files = []
        for size in (90, 400, 21_000):
            y, old, new = synthetic(size, seed=size)
            extra = np.random.default_rng(size)
            actual = np.where(extra.random(size) < 0.05, "", np.where(y, "yes", "no"))
            content = table(actual=actual, score=old, rival=new, zone=extra.choice(list("NSW"), size), x=new * 9)
            self.files.append(write(content, f"{size}.csv"))
        app.open(self.files[0])

    def open(self):
        self.app.open(self.chance.choice(self.files))

    def cancel(self):
        self.app.window.open_file(self.chance.choice(self.files))
        self.app.session.jobs.cancel_awaited()

    def change_positive(self):
        self.app.pick("positive", self.chance.choice(["yes", "no"]))

    def change_prediction(self):
        self.app.pick("prediction", self.chance.choice(["score", "rival"]))

    def drag(self):
        for _ in range(5):
            self.app["cutoff-slider"].setValue(self.chance.randrange(101))

    def drag_during_a_change(self):
        self.app["positive"].activated.emit(self.app["positive"].currentIndex())
        self.drag()

    def switch_tab(self):
        self.app.tab(self.chance.choice(self.app.tabs()), wait=self.chance.random() < 0.5)

    def show_some_rows(self):
        self.app.click(self.chance.choice(["All", "True positive", "False negative"]))

    def narrow(self):
        self.app.tab("Segments")
        self.app.pick("segment", "zone")
        self.app.click("chip") if self.app.all("chip") else self.app.click_row("segment-table", 1)

    def find(self):
        self.app.tab("Cutoff")
        self.app.pick("goal-preset", self.chance.choice(["The best balance", "Catch at least so many"]))
        self.app.click("find")

    def fit(self):
        self.app.menu("Fit a model…")
        self.app.pick("fit-outcome", "actual")
        if not self.app["fit-terms"].ticked:
            self.app.tick("fit-terms", "x")
        self.app.click("fit")
        for box in self.app.messages():
            assert "separate" in box.text()
            box.close()

    def undo(self):
        if self.app.session.can_undo:
            self.app.menu("Undo")

    def redo(self):
        if self.app.session.can_redo:
            self.app.menu("Redo")

    def save_and_reopen(self):
        before = self.app["cutoff"].text()
        self.app.will_choose(path := self.folder / f"{self.chance.random()}.sugarcube")
        self.app.menu("Save the analysis…")
        self.app.open(path)
        assert self.app["cutoff"].text() == before

    def export(self):
        self.app.will_choose(path := self.folder / f"{self.chance.random()}.csv")
        self.app.menu("Rows shown…")
        assert [row["Accuracy type"] for row in read_rows(path)[:50]] == self.app.column("Accuracy type", 50)

    def check(self):
        app, study = self.app, self.app.session.study
        rows, name = pd.read_csv(study.analysis.file), app["prediction"].currentText()
        if study.model.fit:
            rows[name], part = (
                study.model.fit.columns[0].numbers,
                np.array(study.model.fit.columns[1].cells.to_pylist()),
            )
        if app.all("chip"):
            rows = rows[rows["zone"] == app["chip"].text().split()[2]]
        used = rows["actual"].notna() & (part[rows.index] != "train" if study.model.fit else True)
        cutoff, lower = (
            float(app["cutoff"].text().replace("none", "nan")),
            "at most" in app.window.workspace.cutoff._sentence.text(),
        )
        flags = rows[name] <= cutoff if lower else rows[name] >= cutoff
        right = flags == (rows["actual"] == app["positive"].currentText())
        kinds = (right.map({True: "True", False: "False"}) + flags.map({True: " positive", False: " negative"})).where(
            used, ""
        )
        tp, fp, fn, tn = (
            sum(kinds == kind) for kind in ("True positive", "False positive", "False negative", "True negative")
        )

        only = app.session.shown.label(study)
        shown = list(kinds if only == "All" else kinds[kinds == only])
        assert (app["rows"].model().rowCount(), app.column("Accuracy type", 60)) == (len(shown), shown[:60])
        tab = app["tabs"].tabText(app["tabs"].currentIndex())
        app.tab("Overview")
        assert app.counts == (tp, fp, fn, tn)
        assert float(app.shown("f1")) == pytest.approx(2 * tp / (2 * tp + fp + fn), abs=5.1e-4)
        app.tab(tab, wait=False)


def test_a_random_walk_always_agrees_with_a_plain_recomputation(app, write, tmp_path):
    walk = Walk(app, write, tmp_path)
    steps = [name for name in vars(Walk) if name not in ("check",) and not name.startswith("_")]
    for number in range(STEPS):
        step = walk.chance.choice(steps)
        print(number, step)
        getattr(walk, step)()
        app.wait()
        walk.check()
