"""What would freeze the window when the first file opens is done before that, or on another thread."""

import subprocess
import sys

from tests.helpers import ROOT, SAMPLES

OPENING = """
import os, sys, threading
from PySide6.QtCore import QSettings
from gui.app import start_application
from tests.driver import App

class Watcher:
    def find_spec(self, name, *rest):
        if name in ("pyqtgraph", "scipy", "pandas") and threading.current_thread() is threading.main_thread():
            print(name)

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
application, app = start_application(), App()
assert "pyqtgraph" not in sys.modules
sys.meta_path.insert(0, Watcher())
app.open(sys.argv[1])
print("shown" if app["confusion"].chart else "empty", flush=True)
os._exit(0)
"""


def test_no_large_library_is_imported_on_the_windows_thread(tmp_path):
    words = [sys.executable, "-c", OPENING, SAMPLES / "payments.csv", tmp_path]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert done.stdout.split() == ["shown"], done.stderr
