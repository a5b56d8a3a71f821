"""Clinical words hold wherever a user reads, and leave the user's own text alone."""

import json
import re
import zipfile

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QTabBar, QTabWidget, QWidget
from sklearn.metrics import roc_curve

from gui.panes.chart_pane import ChartPane
from tests.helpers import SAMPLES, evaluate
from tests.months import MARCH

CLINICAL = "Clinical words: sensitivity, specificity"
RICH = MARCH.assign(
    rival=MARCH["score"] ** 2, date=(np.datetime64("2026-01-01") + MARCH["id"].to_numpy() % 180).astype(str)
)


def leftovers(texts):
    """A tooltip gives the other name once, and the command line's keys stay."""
    cleaned = (re.sub(r"Also called \w+\.|--[\w-]+ \S+", "", text) for text in texts)
    return {found for text in cleaned for found in re.findall(r"(?i).{0,30}\b(?:recall|precision)\b.{0,30}", text)}


def texts_in(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
    if callable(getattr(widget, "text", None)):
        yield widget.text()
    if isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    if isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    if isinstance(widget, QAbstractItemView) and (sheet := getattr(widget, "sheet", None)):
        yield from (*sheet.headers, *sheet.tips, sheet.title, *(text for row in sheet.rows for text in row))
    if isinstance(widget, ChartPane) and widget.chart:
        yield from (widget.chart.x.label, widget.chart.y.label)


def tour(app, within=None):
    """What is in sight on each tab, and on each tab inside it."""
    within = within or app.window
    yield from (text for one in within.findChildren(QWidget) if one.isVisible() for text in texts_in(one))
    found = [one for one in within.findChildren(QTabWidget) if one.isVisible()]
    for tabs in (one for one in found if not any(other is not one and other.isAncestorOf(one) for other in found)):
        for place in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(place)
            app.wait()
            yield from tour(app, tabs.currentWidget())


def open_two_models(app, csv):
    app.open(csv(RICH))
    app.click("more-figures")
    app.tab("Compare")
    app.tick("models", "rival")
    app.tab("Segments")
    app.break_down("zone")
    app.tab("Cutoff")
    app.pick("goal-preset", "A goal of your own…")
    app.pick("condition-2", "precision")
    app.type("condition-2-bound", "100")
    app.click("find")


@pytest.mark.parametrize("start", [open_two_models, lambda app, csv: app.open(SAMPLES / "digits.csv")])
def test_no_tab_keeps_a_plain_word_after_the_switch(app, csv, start):
    start(app, csv)
    assert leftovers(tour(app))
    app.menu(CLINICAL)
    assert not leftovers(tour(app))
    app.menu("Undo")
    assert not any("Sensitivity" in text for text in tour(app))


def test_sensitivity_and_specificity_lead_and_the_next_file_opens_in_the_same_words(app, csv):
    app.menu("Diabetes")
    app.menu(CLINICAL)
    app.open(csv(MARCH))
    healthy, flagged = MARCH["actual"] == "no", MARCH["score"] >= 0.5
    assert app.shown("specificity") == f"{1 - flagged[healthy].mean():.0%}"
    assert app["figure-recall"].y() < app["figure-specificity"].y() < app["figure-precision"].y()
    assert (app["overview-roc"].chart.x.label, app["overview-roc"].chart.y.label) == ("1 − specificity", "Sensitivity")
    app.tab("Cutoff")
    assert app["goal-curves"].accessibleDescription().count(". Sensitivity. Specificity") == 1
    app.pick("goal-preset", "Youden's index")
    app.click("find")
    false_alarms, caught, cutoffs = roc_curve(~healthy, MARCH["score"])
    assert app.session.study.model.cutoff == cutoffs[np.argmax(caught - false_alarms)]
    assert "the best Youden's index" in app["goal-verdict"].text()
    assert app.sheet("expected")["Youden's index"][0] == f"{max(caught - false_alarms):.0%}"


def sentences_in(value):
    if isinstance(value, dict | list):
        return [text for part in (value.values() if isinstance(value, dict) else value) for text in sentences_in(part)]
    return [value] if isinstance(value, str) and " " in value else []


@pytest.mark.parametrize(
    "flags",
    [
        "--maximize ppv --require sensitivity>=0.8 --segment zone --prevalence 0.1 --value tp=5 --value fp=-1",
        "--maximize youden --review-until sensitivity>=0.95",
        "--top 20",
    ],
)
def test_no_export_keeps_a_plain_word(csv, tmp_path, flags):
    outputs = ("--report", tmp_path / "r.html", "--figures", tmp_path / "f.xlsx")
    models = ("--prediction", "score", "--prediction", "rival")
    found = evaluate(csv(RICH), *models, *flags.split(), "--words", "clinical", *outputs, intervals=True)
    page = re.sub(r"<[^>]*>", " ", (tmp_path / "r.html").read_text(encoding="utf-8"))
    with zipfile.ZipFile(tmp_path / "f.xlsx") as book:
        cells = [text for name in book.namelist() for text in re.findall(r"<t>(.*?)</t>", book.read(name).decode())]
    assert "Sensitivity" in page
    assert "recall" in found["models"][0]["metrics"]
    assert not leftovers([page, *sentences_in(found), *(cell for cell in cells if not re.fullmatch("[a-z_]+", cell))])


def test_the_user_s_own_recall_stays(csv, tmp_path):
    frame = MARCH.assign(actual=np.where(MARCH["actual"] == "yes", "recall", "{recall}"), Precision=MARCH["score"])
    flags = ("--positive", "recall", "--prediction", "Precision", "--words", "clinical")
    found = evaluate(csv(frame), *flags, "--chart", f"scores={tmp_path / 's.svg'}")
    assert "Model “Precision”, for “recall” against “{recall}”" in (tmp_path / "s.svg").read_text(encoding="utf-8")
    assert '"name": "Precision"' in json.dumps(found)
