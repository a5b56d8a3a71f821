"""The main job, from an installed wheel and outside the checkout. Run by .ci/run."""

import sys
from pathlib import Path

from driver import App

import gui
from gui.app import start_application
from gui.dialogs.manual import manual_folder

assert Path(gui.__file__).is_relative_to(sys.prefix)
application = start_application()
app = App()
app.click("Sugar cubes")
assert app.counts == (48, 29, 32, 214)
assert not app.window.windowIcon().pixmap(32, 32).isNull()
assert (manual_folder() / "images" / "overview.png").is_file()
for action, path in (("Report…", Path("report.html")), ("All rows…", Path("rows.csv"))):
    app.will_choose(path.absolute())
    app.menu(action)
    assert "False negative" in path.read_text(encoding="utf-8")
for action, path in (("Report…", Path("report.docx")), ("Figures…", Path("figures.xlsx"))):
    app.will_choose(path.absolute())
    app.menu(action)
    assert path.read_bytes().startswith(b"PK")
app.close()
print("The installed wheel does the main job.")
