"""An entry in a Linux desktop's menu of applications."""

import re
import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths

import core
from core.export.files import write_bytes
from core.problems import InputError
from gui.theme import icon_path


def _quoted(word: object) -> str:
    """As the Desktop Entry Specification asks: escaped once for the quotes, and once more for the file."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", str(word)).replace("\\", "\\\\").replace("%", "%%") + '"'


def install_desktop_entry() -> Path:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation))
    program = Path(core.__file__).parent.parent / "main.py"
    entry = {
        "Type": "Application",
        "Name": "Sugarcube",
        "Comment": "See how good a model's predictions are, and where to put the cutoff",
        "Exec": f"{_quoted(sys.executable)} {_quoted(program)} %f",
        "Icon": icon_path(),
        "Categories": "Science;DataVisualization;",
        "MimeType": "text/csv;text/tab-separated-values;",
        "Terminal": "false",
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} can't be made: {error.strerror}.") from None
    path = folder / "sugarcube.desktop"
    write_bytes(
        path, "".join(("[Desktop Entry]\n", *(f"{key}={value}\n" for key, value in entry.items()))).encode(), ()
    )
    return path
