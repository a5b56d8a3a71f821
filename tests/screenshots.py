"""Drives the window through the guide, and saves its pictures. Run by scripts/screenshots."""

import tempfile

from PIL import Image, ImageQt
from PySide6.QtCore import QSettings

from gui.app import start_application
from tests.driver import App
from tests.helpers import ROOT

IMAGES = ROOT / "docs" / "images"


def picture(app):
    app.wait()
    if focused := app.window.focusWidget():
        focused.clearFocus()
    return ImageQt.fromqimage(app.window.grab().toImage()).convert("RGB")


def save(app, name):
    picture(app).save(IMAGES / f"{name}.png", optimize=True)


def animate(app):
    stops = [30, 26, 22, 18, 14, 10, 15, 20, 25, 30, 36, 42, 48, 54, 60, 52, 44, 37]
    frames = []
    for stop in stops:
        app["cutoff-slider"].setValue(stop)
        frames.append(picture(app))
    palette = frames[0].quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    pauses = [1300 if stop in (10, 60) or place == 0 else 170 for place, stop in enumerate(stops)]
    first.save(IMAGES / "cutoff.gif", save_all=True, append_images=rest, duration=pauses, loop=0)


def main(app):
    app.click("Sugar cubes")
    save(app, "overview")
    animate(app)
    app.tab("Cutoff")
    app.click("confident")
    app.click("find")
    save(app, "goal")
    app.menu("Payment fraud")
    app.tab("Segments")
    save(app, "segments")
    app.menu("Breast cancer")
    app.tab("Compare")
    save(app, "compare")
    app.menu("Advertising")
    app.click("more-figures")
    app.type("predictors", "2")
    save(app, "regression")
    app.menu("Fit: who returns?")
    app.click("fit")
    save(app, "fit")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        application = start_application()
        main(App())
