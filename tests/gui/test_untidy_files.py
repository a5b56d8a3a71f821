"""Files that need a word from the user before they give figures, in the window, on synthetic data."""

from tests.core.test_joining import SCORES, events
from tests.core.test_untidy_tables import workbook
from tests.gui.test_shapes import counts
from tests.helpers import table
from tests.shapes import ACTUAL, FIRST


def test_a_list_with_reasons_and_another_name_for_its_key(app, write):
    app.open(write(SCORES))
    app.will_choose(write(events("transaction_id"), "chargebacks.csv"))
    app.click("add-outcomes")
    assert (app["key"].currentText(), app["their-key"].currentText()) == ("txn_id", "transaction_id")
    app.click("confirm")
    app.click("No event: count them as “no”")
    assert app.counts == counts(ACTUAL, FIRST >= 0.5)


def test_the_page_of_questions_leads_to_another_sheet(app, write, tmp_path):
    app.open(write(table(a=FIRST, b=FIRST[::-1], c=ACTUAL)))
    assert not app.all("question-sheet")
    app.open(workbook(tmp_path / "book.xlsx"))
    assert app["question-sheet"].currentText() == "Raw"
    app.pick("question-sheet", "Results")
    assert sum(app.counts) == 30


def test_a_question_from_segments_previews_them_and_returns_there(app, write):
    dates = [f"{row % 12 + 1:02}/{row % 5 + 1:02}/2026" for row in range(400)]
    app.open(write(table(actual=ACTUAL, score=FIRST, date=dates)))
    app.tab("Segments")
    app.break_down("date")
    assert "“date” gives 5 segments" in app["answers-preview"].figures.text()
    app.click("Day first")
    assert len(app.sheet("segment-table")) == 1 + 5
