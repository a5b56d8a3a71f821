"""The export dialog, as a user works it."""

from PIL import Image
from PySide6.QtTest import QTest

from core.analysis.style import Style
from tests.months import MARCH


def open_dialog(app, csv):
    app.open(csv(MARCH))
    app.tab("Calibration")
    app.menu("Charts…")


def test_it_starts_on_the_chart_in_view(app, csv):
    open_dialog(app, csv)
    assert app["chart"].currentText() == "Calibration"
    app.click("Cancel")
    app.tab("Compare")
    app.tab("ROC", "compare-charts")
    app.menu("Charts…")
    assert app["chart"].currentText() == "ROC curve"


def test_the_preview_follows_and_the_saved_style_is_one_step_of_undo(app, csv, tmp_path):
    open_dialog(app, csv)
    assert not app["preview"].picture.isGrayscale()
    app.pick("preset", "Journal, one column")
    app.pick("colours", "Greyscale, with dashes")
    assert app["preview"].picture.isGrayscale()
    app.pick("unit", "inches")
    assert (app["width"].text(), app["about-figure"].text()[:5]) == ("3.346", "85 × ")
    app.pick("format", "TIFF picture, as journals ask for")
    app.will_choose(tmp_path / "figure.tif")
    app.click("confirm")
    assert Image.open(tmp_path / "figure.tif").width == int(3.346 * 600)
    assert app.session.study.analysis.looks.style.greyscale
    app.menu("Undo")
    assert app.session.study.analysis.looks.style == Style()
    app.menu("Charts…")
    assert app["format"].value == "tiff"
    app.click("Cancel")


def test_in_clinical_words_compare_starts_on_the_roc_curve(app, csv):
    app.open(csv(MARCH))
    app.tab("Compare")
    app.menu("Clinical words: sensitivity, specificity")
    app.menu("Charts…")
    assert app["chart"].currentText() == "ROC curve"
    app.click("Cancel")


def test_typing_goes_on_while_the_preview_is_drawn_and_cancel_keeps_nothing(app, csv):
    open_dialog(app, csv)
    app.tab("&Texts", "style-tabs")
    box, before = app["text-x"], app["preview"].picture
    app.type("text-x", "Ri", enter=False)
    QTest.keyClicks(box, "sk")
    app.wait()
    assert (app["text-x"], box.text()) == (box, "Risk")
    assert app["preview"].picture != before
    app.click("reset-texts")
    assert app["preview"].picture == before
    app.type("text-title", "Mine", enter=False)
    app.click("Cancel")
    assert app.session.study.analysis.looks.style == Style()


def test_a_size_that_can_t_be_drawn_says_why_and_can_t_be_saved(app, csv):
    open_dialog(app, csv)
    app.type("width", "8")
    assert "from 38.1 to 1,016 mm" in app["about-figure"].text()
    assert not app.button("confirm").isEnabled()
    app.type("width", "80")
    assert (app["about-figure"].text()[:5], app.button("confirm").isEnabled()) == ("80 × ", True)
    app.click("Cancel")
