import numpy as np
import pytest

from gui.widgets import Caption
from tests.formats import workbook, written
from tests.helpers import table

ROWS = {"actual": [1, 0, 1, 0, 1, 0], "score": [0.9, 0.8, 0.4, 0.1, 0.7, 0.2]}


@pytest.mark.parametrize("kind", ["array.json", "table.jsonl", "table.sav", "csv.zip", "csv parts", "delta"])
def test_each_kind_opens_and_can_be_previewed(app, tmp_path, kind):
    app.open(written(tmp_path, kind, **ROWS))
    assert app.counts == (2, 1, 1, 2)
    app.menu("Import options…")
    assert list(app["preview"].sheet.rows[0]) == ["1", "0.9"]
    app.click("confirm")
    assert app.counts == (2, 1, 1, 2)


def test_the_users_own_markers_are_typed_in_the_import_options(app, write):
    app.open(write(table(actual=[*ROWS["actual"], 1, 0], score=[*ROWS["score"], -999, "none"])))
    app.menu("Import options…")
    app.type("missing", "-999; none", enter=False)
    app.click("confirm")
    assert app.counts == (2, 1, 1, 2)
    app.menu("Import options…")
    assert app["missing"].text() == "-999; none"
    app.click("Cancel")


def test_the_note_on_an_old_code_page_leads_to_the_picker(app, write):
    app.open(write(table(**ROWS, city=["Москва", "Омск"] * 3).encode("cp1251")))
    assert app.column("city")[0] == "Ìîñêâà"
    app.click("Import options…")
    app.pick("encoding", "Cyrillic (cp1251)")
    app.click("confirm")
    assert app.column("city")[0] == "Москва"
    assert not app.all("notice")


def test_the_order_of_dates_is_asked_once(app, write):
    days = [f"{day}/{month}/2026" for day in range(1, 9) for month in (1, 2)]
    app.open(write(table(actual=np.arange(16) // 8, score=np.linspace(0.1, 0.9, 16), day=days)))
    app.tab("Segments")
    app.break_down("day")
    assert not any("Best guess" in label.text() for label in app.window.findChildren(Caption) if label.isVisible())
    app.click("Day first: 31/12/2026")
    app.tab("Segments")
    assert list(app.sheet("segment-table"))[1:] == ["2026-01", "2026-02"]


def test_formulas_without_results_are_named_as_the_cause(app, tmp_path):
    workbook(path := tmp_path / "book.xlsx", Data=[["actual", "score"], *([row % 2, "=1-0.8"] for row in range(6))])
    app.open(path)
    assert "no stored result" in app.message()
