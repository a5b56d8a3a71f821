"""The main job, from an installed wheel and outside the checkout. Run by .ci/run and scripts/try-installer."""

import sys
from pathlib import Path

from driver import App
from PySide6.QtCore import Qt

import gui
from gui.app import start_application
from gui.dialogs.manual import manual_folder

assert Path(gui.__file__).is_relative_to(sys.prefix)
application = start_application()
application.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
app = App()
app.click("Sugar cubes")
assert app.counts == (48, 29, 32, 214)
assert not app.window.windowIcon().pixmap(32, 32).isNull()
assert (manual_folder() / "images" / "overview.png").is_file()
page, word, rows, figures = (Path(name).absolute() for name in ("r.html", "r.docx", "rows.csv", "figures.xlsx"))
app.report(page)
app.report(word)
for action, path in (("Rows for Excel…", rows), ("Figures for Excel…", figures)):
    app.will_choose(path)
    app.menu(action)
assert "48/77" in page.read_text(encoding="utf-8")
assert "False negative" in rows.read_text(encoding="utf-8")
assert all(path.read_bytes().startswith(b"PK") for path in (word, figures))
app.close()
print("The installed wheel does the main job.")
