import shutil

import openpyxl
import pandas as pd
from PySide6.QtGui import QGuiApplication
from sklearn import metrics as sk

from gui.disk_watch import DiskWatch
from tests.helpers import SAMPLES, SUGAR_CUBES, table


def test_scores_without_outcomes_get_predictions_and_then_outcomes(app, write):
    frame = pd.read_csv(SUGAR_CUBES)
    app.open(write(frame.drop(columns="Returned").to_csv(index=False)))
    app.type("cutoff", "30")
    assert app.column("Model prediction").count("Positive") == 79
    app.will_choose(write(frame[["CustomerID", "Returned"]].dropna()[::-1].to_csv(index=False), "outcomes.csv"))
    app.click("add-outcomes")
    app.click("confirm")
    assert app.counts == (48, 29, 32, 214)


def test_several_classes_then_one_against_the_rest_then_two_alone(app):
    frame = pd.read_csv(SAMPLES / "digits.csv")
    actual, predicted = frame["Actual digit"], frame.iloc[:, 2:].to_numpy().argmax(1)
    app.click("Handwritten digits")
    assert app.shown("f1_macro") == f"{sk.f1_score(actual, predicted, average='macro'):.3f}"
    app.click_chart("confusion", 1, 8)
    assert app.column("Actual digit") == ["8"] * sum((actual == 8) & (predicted == 1))
    app.pick("positive", "8")
    flags = frame["Probability of 8"] >= 0.5
    assert app.counts == tuple(sk.confusion_matrix(actual == 8, flags).T.ravel()[::-1])
    app.click("more-roles")
    app.pick("negative", "1")
    assert sum(app.counts) == actual.isin([1, 8]).sum()
    app.pick("positive", "All classes")
    app.tab("Classes")
    assert len(app.sheet("classes")) == 10


def test_counts_a_filter_and_its_chip(app, write):
    app.open(write(table(region=list("EEWW"), actual=[1, 0, 1, 0], score=[0.9, 0.2, 0.3, 0.6], n=[5, 7, 2, 1])))
    app.click("more-roles")
    app.pick("weights", "Count: n")
    assert app.counts == (5, 1, 2, 7)
    app.click("Filter…")
    app.pick("column", "region")
    app.pick("value", "W")
    app.click("confirm")
    assert (app.counts, app.column("region")) == ((0, 1, 2, 0), ["W", "W"])
    app.click("Only region: W")
    assert app.counts == (5, 1, 2, 7)


def test_a_backwards_score_flips_with_one_click(app, write):
    app.open(write("defaulted,score\n1,520\n1,580\n0,600\n1,610\n0,700\n0,720\n0,780\n"))
    app.click("Flip the direction")
    app.type("cutoff", "600")
    assert app.counts == (2, 1, 1, 3)
    assert not app.all("notice")


def test_reload_is_offered_and_keeps_the_choices(app, tmp_path):
    shutil.copyfile(SUGAR_CUBES, path := tmp_path / "data.csv")
    app.open(path)
    app.type("cutoff", "60")
    path.write_bytes(path.read_bytes() + b"328,40,Male,99%,Returned\n")
    app.window.findChild(DiskWatch).check()
    app.wait()
    app.click("Reload")
    assert app.counts == (25, 6, 56, 237)
    assert not app.all("notice")


def test_a_pasted_table_opens_and_is_saved_beside_its_analysis(app, tmp_path):
    QGuiApplication.clipboard().setText("actual\tscore\r\nyes\t0,9\r\nno\t0,6\r\nno\t0,1\r\n")
    app.menu("Paste a table")
    app.will_choose(tmp_path / "kept.sugarcube")
    app.menu("Save the analysis…")
    app.menu("Diabetes")
    app.open(tmp_path / "kept.sugarcube")
    assert (app.counts, app["rows-used"].text()) == ((1, 1, 0, 1), "kept.txt · 3 of 3 rows used")


def test_import_options_preview_and_change_the_encoding(app, write):
    app.open(write("actual,predicted\nда,да\nнет,да\nнет,нет\n".encode("cp1251")))
    app.click("What was assumed")
    app["change-assumption"].click()
    app.wait()
    app.pick("encoding", "Cyrillic (cp1251)")
    assert app["preview"].sheet.rows[0] == ("да", "да")
    app.click("confirm")
    assert app["positive"].currentText() == "да"


def test_picking_another_sheet(app, tmp_path):
    book = openpyxl.Workbook()
    for sheet, repeats in ((book.active, 3), (book.create_sheet("Small"), 1)):
        for row in [("actual", "score"), *[(1, 0.9), (0, 0.1)] * repeats]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    app.open(tmp_path / "book.xlsx")
    assert app.counts == (3, 0, 0, 3)
    app.menu("Import options…")
    app.pick("sheet", "Small")
    app.click("confirm")
    assert app.counts == (1, 0, 0, 1)
