"""Handing over from the window: added views, Word, Excel and the clipboard."""

import re

import docx
import openpyxl
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QDesktopServices, QGuiApplication
from PySide6.QtTest import QTest

from core.export import excel
from core.report.tables import TABLES
from gui.panes.sheet_view import SheetView
from gui.workspace import PAGES
from tests.helpers import read_rows, table
from tests.months import MARCH


def copied(app, name):
    QTest.keyClick(app[name], Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    data = QGuiApplication.clipboard().mimeData()
    return data.text(), data.html()


def titles(app):
    return [one.title for one in app.session.study.analysis.exhibits]


def test_views_are_added_edited_moved_removed_and_saved(app, csv, tmp_path):
    app.open(csv(MARCH))
    app.tab("Segments")
    for column in ("zone", "age", "amount"):
        app.break_down(column)
        app.menu("Add this tab to the report…")
        QTest.keyClicks(app["exhibit-comment"], f"About {column}.")
        app.click("confirm")
    assert titles(app) == ["score by zone", "score by age", "score by amount"]
    app.menu("Report…")
    app.click("exhibit-down")
    app.click("edit-exhibit")
    app.type("exhibit-title", "Regions")
    app["exhibits"].setCurrentRow(2)
    app.click("remove-exhibit")
    app.click("Close")
    assert titles(app) == ["score by age", "Regions"]
    app.menu("Undo")
    assert len(titles(app)) == 3
    app.menu("Redo")

    app.report(tmp_path / "r.docx")
    word = docx.Document(tmp_path / "r.docx")
    texts = [one.text for one in word.paragraphs]
    assert texts[texts.index("Regions") + 1] == "About zone."
    assert [one.cell(0, 0).text for one in word.tables[1:3]] == ["age", "zone"]
    analysis = app.session.study.analysis
    app.open(tmp_path / "r.sugarcube")
    assert app.session.study.analysis == analysis


def test_a_chart_s_own_menu_adds_it(app):
    app.click("Sugar cubes")
    next(one for one in app["confusion"].findChildren(QAction) if one.text() == "Add to the report…").trigger()
    app.type("exhibit-title", " ", enter=False)
    assert not app.button("confirm").isEnabled()
    app.type("exhibit-title", "The grid")
    assert [(one.title, one.views) for one in app.session.study.analysis.exhibits] == [("The grid", ("confusion",))]


def test_every_table_in_the_window_can_be_added_to_the_report(app):
    app.click("Sugar cubes")
    for place in range(len(PAGES)):
        app.window.workspace.build_page(place)
    names = {one.objectName() for one in app.window.workspace.findChildren(SheetView)}
    assert names - set(TABLES) <= {"preview"}


def test_a_copied_table_has_cells_counts_intervals_and_the_cutoff(app):
    app.click("Sugar cubes")
    app.click("More figures")
    text, page = copied(app, "further-figures")
    assert "Specificity\t88.1%\t214/243\t83.4–91.6%\n" in text
    assert re.search(r"<td>88.1%</td><td [^>]*mso-number-format[^>]*>214/243</td>", page)
    assert all("score ≥ 30%" in one for one in (text, page))
    app.menu("Copy the main figures")
    assert "Cutoff\tscore ≥ 30%\nPrecision\t62.3% (51.2–72.3%) [48/77]\n" in QGuiApplication.clipboard().text()
    app.menu("Copy the methods paragraph…")
    app.click("confirm")
    assert re.search(r"\(Wilson, 1927\).*\nWilson EB \(1927\)", QGuiApplication.clipboard().text(), re.DOTALL)


def test_copied_text_stays_text(app, write):
    app.open(write(table(note=["=1+1", "<b>"] * 2, actual=[1, 1, 0, 0], score=[0.9, 0.4, 0.6, 0.1])))
    app.tab("Segments")
    app.break_down("note")
    app.menu("The rows")
    app["rows"].selectAll()
    for name in ("segment-table", "rows"):
        text, page = copied(app, name)
        assert "\n'=1+1\t" in text
        assert ">\u2060=1+1<" in page
        assert ">&lt;b&gt;<" in page


def test_a_name_in_xlsx_gives_a_workbook_or_an_offer_of_csv(app, tmp_path, monkeypatch):
    app.click("Sugar cubes")
    app.will_choose(tmp_path / "ops.xlsx")
    app.menu("Rows for Excel…")
    assert openpyxl.load_workbook(tmp_path / "ops.xlsx").active.max_row == 328
    monkeypatch.setattr(excel, "MOST_ROWS", 100)
    app.will_choose(tmp_path / "large.xlsx")
    app.menu("Rows for Excel…")
    app.click("Save as CSV")
    assert len(read_rows(tmp_path / "large.csv")) == 327
    assert not (tmp_path / "large.xlsx").exists()


def test_the_report_s_format_is_remembered_and_the_file_is_offered(app, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.fileName()) or True)
    app.click("Sugar cubes")
    app.menu("Report…")
    assert app["report-format"].value == ".docx"
    assert "Differences between the models" not in app["report-parts"].names
    app.pick("report-format", "Web page")
    app.click("no-report-parts")
    app.will_choose(tmp_path / "returns")
    app.click("confirm")
    assert "<h2>Methods</h2>" not in (tmp_path / "returns.html").read_text(encoding="utf-8")
    app.click("Open returns.html")
    assert opened == ["returns.html"]
    app.menu("Report…")
    assert (app["report-format"].value, app["report-parts"].ticked) == (".html", [])
    app.will_choose(tmp_path / "returns.pdf")
    app.click("confirm")
    assert "For a PDF, open that file and print it." in app.message()
    assert not list(tmp_path.glob("*pdf*"))


def test_a_chart_s_button_opens_the_dialog_at_once(app):
    app.click("Sugar cubes")
    app.click("export-chart")
    app.pick("preset", "Journal, one column")
    assert app["format"].value == "tiff"
    app.click("Cancel")
