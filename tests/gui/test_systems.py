"""What Windows and macOS ask of the window."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QAction, QKeySequence

from tests.driver import App
from tests.helpers import ROOT, SUGAR_CUBES, evaluate, synthetic, table
from tests.locks import held_open

# From Apple's "Mac keyboard shortcuts" and Microsoft's "Keyboard shortcuts in Windows". Qt's Ctrl is ⌘ on macOS.
RESERVED = {
    "darwin": "Ctrl+M Ctrl+Alt+M Ctrl+H Ctrl+Alt+H Ctrl+W Ctrl+Space Ctrl+Tab Ctrl+` Ctrl+, Ctrl+Shift+Q Ctrl+Shift+3 "
    "Ctrl+Shift+4 Ctrl+Shift+5 Ctrl+Alt+D Ctrl+F5 F11",
    "win32": "Alt+F4 Alt+Tab Alt+Space Alt+Esc Ctrl+Esc Ctrl+Shift+Esc Ctrl+F4 F10 Shift+F10",
}
DROPPING = """
import os, sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent
from gui import app

def drop(*names):
    for name in names:
        app.QApplication.sendEvent(app.QApplication.instance(), QFileOpenEvent(name))

class Window(app.MainWindow):
    def __init__(self):
        drop("first.csv", "second.csv")
        super().__init__()
        self.session.opened.connect(self.show_inputs)

    def show_inputs(self):
        print(*(path.name for path in self.session.state.analysis.inputs), flush=True)
        os._exit(0) if len(self.session.state.analysis.inputs) == 1 else drop("second.csv")

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "settings")
app.MainWindow = Window
app.run_window(app.Path("first.csv"))
"""


@pytest.mark.parametrize("system", RESERVED)
def test_no_shortcut_is_the_systems_own(app, monkeypatch, system):
    monkeypatch.setattr("gui.actions.sys", type("System", (), {"platform": system}))
    other = App()
    keys = [key.toString() for action in other.window.findChildren(QAction) for key in action.shortcuts()]
    other.close()
    assert "Ctrl+K" in keys
    assert not set(keys) & {QKeySequence(one).toString() for one in RESERVED[system].split()}


def test_files_from_the_dock_open_together_even_before_the_window_is_up(write, tmp_path):
    actual, *scores = synthetic()
    for name, score in zip(("first.csv", "second.csv"), scores, strict=True):
        write(table(id=range(len(actual)), actual=actual, score=score), name)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-c", DROPPING], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=100
    )
    assert done.stdout.splitlines() == ["first.csv second.csv", "second.csv"], done.stderr


@pytest.mark.parametrize(
    ("item", "name"), [("Rows for Excel…", "a.csv"), ("Figures for Excel…", "a.xlsx"), ("Report…", "a.docx")]
)
def test_an_export_that_excel_holds_can_be_tried_again(app, write, monkeypatch, item, name):
    held = write("old", name)
    monkeypatch.setattr("gui.exporting.ask_to_save", lambda *_: held)
    app.open(SUGAR_CUBES)
    with held_open(held):
        app.menu(item)
        if item == "Report…":
            app.click("confirm")
    assert "open in Excel" in app.messages()[0].text()
    assert held.read_bytes() == b"old"
    app.click("Try again")
    assert held.stat().st_size > 100


@pytest.mark.skipif(sys.platform == "win32", reason="would look for a real server")
def test_a_server_is_asked_about_until_data_has_come_from_it(app, tmp_path):
    """Here a path that starts with two slashes is a local one, so its first folder can play the server."""
    evaluate(SUGAR_CUBES, "--cutoff", "0.3", "--save", saved := tmp_path / "a.sugarcube")
    document = json.loads(saved.read_bytes())
    document["analysis"]["file"] = f"/{SUGAR_CUBES}"
    saved.write_text(json.dumps(document))
    app.open(saved)
    assert "--allow" not in app.message()
    assert app.session.state is None
    app.open(saved)
    app.click("Connect")
    assert app.session.study.model.cutoff == 0.3
    app.open(saved)
    assert not app.messages()
    app.window._actions.opening.clear_recent()
    app.open(saved)
    assert "over the network" in app.message()
