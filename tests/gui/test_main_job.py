import json
import shutil
import xml.etree.ElementTree as ET

import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMenu
from sklearn import metrics as sk

from tests.driver import LEFT
from tests.helpers import LIKELIHOOD, SAMPLES, SUGAR_CUBES, read_rows

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_the_founding_example_from_the_open_dialog_to_an_image(app, tmp_path):
    app.will_choose(SUGAR_CUBES)
    app.click("Open a file…")
    app.type("cutoff", "30")
    assert (
        app["confusion"].accessibleDescription()
        == "48 true positives, 29 false positives, 32 false negatives, 214 true negatives"
    )
    assert (app.shown("precision"), app.shown("recall")) == ("62%", "60%")
    assert (
        app["figure-precision"].sentence.text()
        == "48 of 77 predictions of “Returned” were right. 2 more have no outcome."
    )
    assert app.column("Accuracy type")[:4] == ["True positive", "False negative", "False positive", "True negative"]
    assert app.column("Model prediction")[-4:] == ["Returned", "Didn’t", "Returned", "Didn’t"]
    assert app["rows-used"].text() == "sugar_cubes.csv · 323 of 327 rows used"

    app.menu("Charts…")
    app.pick("preset", "Slide, 16:9")
    app.will_choose(tmp_path / "grid")
    app.click("confirm")
    assert QImage(str(tmp_path / "grid.png")).size().toTuple() == (1920, 1080)


def test_raising_the_cutoff_trades_recall_for_precision(cubes):
    assert cubes["cutoff"].text() == "30%"
    cubes.type("cutoff", "60")
    assert (cubes.counts, cubes.shown("precision"), cubes.shown("recall")) == ((24, 6, 56, 237), "80%", "30%")
    cubes.menu("Undo")
    assert cubes.counts == (48, 29, 32, 214)
    cubes.menu("Redo")
    assert cubes["cutoff"].text() == "60%"


def test_the_slider_the_arrows_and_the_curves_all_move_the_one_cutoff(cubes):
    QTest.keyClick(cubes["cutoff-slider"], Qt.Key.Key_PageDown)
    assert cubes["cutoff"].text() == "20%"
    QTest.keyClick(cubes["cutoff"], Qt.Key.Key_Up)
    assert cubes["cutoff-slider"].value() == 21
    cubes.click_chart("precision-recall", 0.9, 0.4)
    assert cubes.counts == (72, 108, 8, 135)

    cubes.tab("Curves")
    widget, start = cubes["scores"].plot.position_of(0.1, 0.1)
    QTest.mousePress(widget, LEFT, pos=start)
    QTest.mouseMove(widget, cubes["scores"].plot.position_of(0.595, 0.1)[1])
    QTest.mouseRelease(widget, LEFT)
    cubes.tab("Overview")
    assert cubes.counts == (24, 6, 56, 237)


def test_hovering_shows_a_point_without_moving_the_cutoff(cubes):
    QTest.mouseMove(*cubes["precision-recall"].plot.position_of(0.9, 0.4))
    cubes.wait()
    assert cubes["precision-recall"].caption.text() == "Cutoff 10%: precision 40%, recall 90%"
    assert cubes["cutoff"].text() == "30%"


def test_a_cutoff_that_makes_no_sense_is_explained_and_changes_nothing(cubes):
    cubes.type("cutoff", "lots")
    assert "not a number" in cubes["message"].text()
    assert (cubes["cutoff"].text(), cubes.counts) == ("30%", (48, 29, 32, 214))


def test_a_rounded_display_is_never_written_back(app, write):
    app.open(write("actual,score\n1,0.87654321\n0,0.2\n1,0.1\n"))
    app.click_chart("precision-recall", 0.5, 1)
    app["cutoff"].setFocus()
    QTest.keyClick(app["cutoff"], Qt.Key.Key_Return)
    assert (app["cutoff"].text(), app.session.study.model.cutoff) == ("0.8765", 0.87654321)


def test_a_cell_shows_its_rows_and_they_follow_the_cutoff(cubes, tmp_path):
    cubes.click_chart("confusion", 0, 1)
    assert cubes.column("Accuracy type") == ["False positive"] * 29
    cubes.type("cutoff", "60")
    assert cubes.column("Accuracy type") == ["False positive"] * 6
    cubes.will_choose(tmp_path / "shown.csv")
    cubes.menu("Rows for Excel…")
    assert [row["CustomerID"] for row in read_rows(tmp_path / "shown.csv")] == cubes.column("CustomerID")
    cubes.click("4 have no outcome")
    assert cubes.column("CustomerID") == ["324", "325", "326", "327"]


def test_sorting_and_copying(cubes):
    header = cubes["rows"].horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(3) + 20, 8))
        cubes.wait()
    expected = sorted(pd.read_csv(SUGAR_CUBES)[LIKELIHOOD], key=lambda text: -int(text[:-1]))
    assert cubes.column(LIKELIHOOD) == expected
    cubes["rows"].setFocus()
    QTest.keyClick(cubes["rows"], Qt.Key.Key_A, CONTROL)
    QTest.keyClick(cubes["rows"], Qt.Key.Key_C, CONTROL)
    names, *lines = QGuiApplication.clipboard().text().splitlines()
    assert names.endswith("Accuracy type")
    assert [line.split("\t")[3] for line in lines] == expected


def test_more_figures_start_closed_and_never_show_another_cutoff_s_interval(cubes):
    assert not cubes.all("further-figures")
    cubes.click("More figures")
    assert cubes.sheet("further-figures")["Specificity"] == ("88%", "83–92%")
    assert "TN / (TN + FP)" in cubes["further-figures"].tip_of(0)
    assert cubes.sheet("further-figures")["F2"][1]
    cubes["cutoff-slider"].setValue(60)
    assert cubes.sheet("further-figures")["F2"][1] == cubes.sheet("further-figures")["F1"][1] == ""
    cubes.wait()
    assert cubes.sheet("further-figures")["F1"][1]


def test_a_narrow_interval_gives_its_value_the_same_digits(app, write):
    app.open(write("actual,score,n\n1,0.9,824000\n1,0.1,176000\n0,0.1,500000\n"))
    app.click("more-roles")
    app.pick("weights", "Count: n")
    assert (app.shown("recall"), app["figure-recall"].interval.text()) == ("82.4%", "likely 82.3% to 82.5%")


def test_regression(app, tmp_path):
    frame = pd.read_csv(SAMPLES / "diabetes.csv")
    r2 = sk.r2_score(frame["Progression"], frame["Predicted progression"])
    app.click("Diabetes")
    assert not app.all("cutoff")
    assert (app.shown("r2"), app.all("figure-adjusted_r2")) == (f"{r2:.3f}", [])
    app.click("more-figures")
    assert list(app.sheet("further-figures"))[:2] == ["Adjusted R²", "MSE"]
    app.type("predictors", "10")
    assert app.shown("adjusted_r2") == f"{1 - (1 - r2) * 441 / 431:.3f}"
    assert float(app.column("Residual")[0]) == pytest.approx(
        frame["Progression"][0] - frame["Predicted progression"][0]
    )

    app.menu("Charts…")
    app.pick("chart", "All charts, into a folder")
    app.pick("format", "PDF drawing")
    (tmp_path / "charts").mkdir()
    app.will_choose(tmp_path / "charts")
    app.click("confirm")
    assert [path.read_bytes()[:4] for path in (tmp_path / "charts").iterdir()] == [b"%PDF"] * 6


def test_figures_and_a_chart_go_to_files_and_the_clipboard(cubes, tmp_path):
    for name in ("figures.csv", "figures.json"):
        cubes.will_choose(tmp_path / name)
        cubes.menu("Figures for Excel…")
    assert {row["metric"]: row["value"] for row in read_rows(tmp_path / "figures.csv")}["recall"] == "0.6"
    assert json.loads((tmp_path / "figures.json").read_bytes())["models"][0]["confusion"]["tn"] == 214
    cubes.menu("Charts…")
    cubes.click("copy")
    assert QGuiApplication.clipboard().image().pixelColor(0, 0).name() == "#ffffff"
    QGuiApplication.clipboard().clear()


def test_a_dropped_file_opens_and_joins_the_recent_files(app, tmp_path):
    shutil.copy(SUGAR_CUBES, path := tmp_path / "R&D.csv")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            app.window, kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
        )
    app.wait()
    app.menu("Diabetes")
    recent = next(menu for menu in app.window.findChildren(QMenu) if "recent" in menu.title())
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    app.wait()
    assert app["rows-used"].text().startswith("R&D.csv")


def test_class_names_that_look_like_markup_stay_text(app, write, tmp_path):
    app.open(write("actual,score\n<b>x,0.9\n<=50K,0.2\n<b>x,0.4\n<=50K,0.6\n"))
    app.click("<b>x")
    app.tab("Curves")
    rich = [label.text() for label in app.window.findChildren(QLabel) if label.textFormat() != Qt.TextFormat.PlainText]
    assert [entry.label for entry in app["scores"].legend.entries] == ["<b>x", "<=50K"]
    assert "&lt;=50K" in app["scores"].legend.toolTip()
    assert not any("<b>x" in text for text in rich)
    app.menu("Charts…")
    app.pick("chart", "Confusion matrix")
    app.pick("format", "SVG drawing, with text that can be edited")
    app.will_choose(tmp_path / "grid.svg")
    app.click("confirm")
    assert {"<b>x", "<=50K"} <= {element.text for element in ET.parse(tmp_path / "grid.svg").iter()}


def test_the_main_job_with_the_keyboard_alone(app, tmp_path):
    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(QApplication.focusWidget() or app.window, key, modifier)
        app.wait()

    def come_back():
        app.window.activateWindow()
        app.wait(app.window.isActiveWindow)

    come_back()
    app.will_choose(SUGAR_CUBES)
    press(Qt.Key.Key_O, CONTROL)
    come_back()
    press(Qt.Key.Key_K, CONTROL)
    QTest.keyClicks(QApplication.focusWidget(), "10")
    press(Qt.Key.Key_Return)
    for _ in range(15):
        if QApplication.focusWidget() is not app.button("False negative"):
            press(Qt.Key.Key_Tab)
    press(Qt.Key.Key_Space)
    assert app.column("Accuracy type") == ["False negative"] * 8
    press(Qt.Key.Key_E, CONTROL)
    app.will_choose(tmp_path / "grid.png")
    QTest.keyClick(app["chart"], Qt.Key.Key_Return)
    app.wait()
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")
