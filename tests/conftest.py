import gc
import os
import sys

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

if sys.platform == "win32":
    import matplotlib
    from PySide6.QtGui import QFont

    # Off screen, Qt finds none of Windows's fonts. This one is what the tests get on Linux.
    os.environ["QT_QPA_FONTDIR"] = f"{matplotlib.get_data_path()}/fonts/ttf"
    QFont.insertSubstitution("Sans Serif", "DejaVu Sans")


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def csv(write):
    return lambda frame, name="april.csv": write(frame.to_csv(index=False), name)


@pytest.fixture
def app(qtbot, tmp_path):
    from PySide6.QtCore import QSettings, Qt
    from PySide6.QtWidgets import QApplication

    from gui.window import MainWindow
    from tests.driver import App

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    app = App()
    yield app
    unread = [box.text() for box in app.messages()]
    app.close()
    # Off screen, Qt frees the clipboard only after Python has gone, and crashes if that holds data of ours.
    QApplication.clipboard().clear()
    gc.collect()
    assert not unread
    assert not any(isinstance(widget, MainWindow) for widget in QApplication.topLevelWidgets())
