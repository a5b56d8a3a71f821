import errno
import os
import shutil
import threading
import time
import weakref
from pathlib import Path

import pytest
from PySide6.QtCore import QRegularExpression, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTextBrowser

from core.export import rows as row_export
from core.progress import checkpoint
from gui import state
from gui.app import report_unexpected
from tests.helpers import SUGAR_CUBES, read_rows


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
    cubes.menu("Rows for Excel…")
    assert len(read_rows(tmp_path / "rescued.csv")) == 327


@pytest.mark.parametrize(("owner", "name", "code"), [(os, "fsync", errno.ENOSPC), (Path, "open", errno.EROFS)])
def test_a_full_disk_or_a_read_only_folder_is_told_and_leaves_nothing(cubes, tmp_path, monkeypatch, owner, name, code):
    def refuse(*arguments):
        raise OSError(code, os.strerror(code))

    (tmp_path / "out").mkdir()
    cubes.will_choose(tmp_path / "out" / "rows.csv")
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, refuse)
        cubes.menu("Rows for Excel…")
    assert os.strerror(code) in cubes.message()
    assert not list((tmp_path / "out").iterdir())


def test_closing_during_an_export_finishes_it_first(cubes, tmp_path, monkeypatch):
    go_on, derived = threading.Event(), row_export.added_columns
    monkeypatch.setattr(row_export, "added_columns", lambda study: go_on.wait(20) and derived(study))
    cubes.will_choose(tmp_path / "rows.csv")
    cubes.menu("Rows for Excel…", wait=False)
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
            app.break_down("actual")
            assert app["segment-table"].sheet.rows
        if app.all("cutoff"):
            app.type("cutoff", "none")
            assert set(app.column("Model prediction")) <= {"0", ""}


def test_a_closed_file_is_let_go_by_every_tab(cubes):
    for title in cubes.tabs():
        cubes.tab(title)
    scores = weakref.ref(cubes.session.study.binary.scores)
    columns = list(map(weakref.ref, cubes.session.study.table.columns))
    cubes.menu("Diabetes")
    cubes.session.jobs.shut_down()
    assert [column().name for column in columns if column()] == []
    assert scores() is None


def test_the_manual_opens_from_the_help_menu(app):
    app.menu("Methods")
    assert "Wilson" in app.window.findChild(QTextBrowser).toPlainText()


@pytest.mark.parametrize(
    ("link", "heading"),
    [("#take-the-rule-to-another-system", "Take the rule to another system"), ("files.md#limits", "Limits")],
)
def test_a_link_in_the_manual_leads_to_its_heading(app, link, heading):
    app.menu("Guide")
    browser = app.window.findChild(QTextBrowser)
    browser.setSource(browser.source().resolved(QUrl(link)))
    app.wait()
    found = browser.document().find(QRegularExpression(f"^{heading}$"))
    assert 0 <= browser.cursorRect(found).top() < browser.viewport().height()


@pytest.mark.skipif(os.uname().sysname != "Linux" if hasattr(os, "uname") else True, reason="a Linux feature")
def test_the_desktop_entry_names_files_that_exist(app, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    app.menu("Add Sugarcube to the desktop menu")
    entry = dict(
        line.split("=", 1) for line in (tmp_path / "applications" / "sugarcube.desktop").read_text().splitlines()[1:]
    )
    assert all(Path(path).exists() for path in (entry["Icon"], *entry["Exec"].split('"')[1::2]))
