"""What is on screen can be read: nothing is cut, hidden or drowned in digits."""

import numpy as np
import pytest
from PySide6.QtWidgets import QScrollArea

from gui import theme
from tests.helpers import synthetic, table


@pytest.fixture
def two_models(app, write):
    y, old, new = synthetic()
    app.open(write(table(actual=y, score_old=old, score_new=new)))


def test_long_names_wrap_and_their_rows_make_room(app, two_models):
    app.tab("Compare")
    app.click("all-figures")
    view = app["side-by-side"]
    view.setFixedWidth(420)
    app.wait()
    assert [" ".join(lines) for lines in view.name_lines] == list(app.sheet("side-by-side"))
    tall = next(row for row, lines in enumerate(view.name_lines) if len(lines) > 1)
    assert view.row_rect(tall).height() > 1.5 * view.row_rect(0).height()
    view.verticalScrollBar().setValue(view.verticalScrollBar().maximum())
    assert view.viewport().rect().contains(view.row_rect(len(view.name_lines) - 1))


def test_another_file_opens_at_its_headline_figures(app, two_models, write):
    app.click("more-figures")
    area = next(one for one in app.window.findChildren(QScrollArea) if one.isAncestorOf(app["more-figures"]))
    area.verticalScrollBar().setValue(300)
    assert app["figure-precision"].visibleRegion().isEmpty()
    y, old, _ = synthetic(seed=1)
    app.open(write(table(actual=y, score=old), "next.csv"))
    assert area.verticalScrollBar().value() == 0


def test_fields_have_an_edge_in_the_dark(app, two_models):
    app.tab("Cutoff")
    try:
        theme.use_theme("Dark")
        app.wait()
        picture = app["cutoff"].grab().toImage()
        assert max(picture.pixelColor(8, y).lightness() for y in range(3)) > theme.paper().lightness() + 50
    finally:
        theme.use_theme("System")
        app.wait()


def test_a_recalibration_shows_its_formula_and_four_decimals(app, two_models):
    app.tab("Calibration")
    app.click("recalibrate")
    assert "Log-odds = " in app["recalibration"].text()
    name = "Logistic recalibration of score_old"
    exact = app.session.study.table[name].numbers[:20]
    assert app.column(name, 20) == [f"{value:.4f}" for value in exact]
    assert np.any(exact != exact.round(9))


def test_a_page_of_four_questions_fits_the_window(app, write):
    random = np.random.default_rng(1)
    sick = random.random(1_000) < 0.35
    shifts = {"age": 0, "weight": 0, "crp": 1.4, "ferritin": 1.1, "albumin": -0.7}
    markers = {name: (50 + 5 * random.normal(shift * sick)).round(1) for name, shift in shifts.items()}
    app.open(write(table(**markers, disease=sick * 1)))
    assert app.all("other-answers")
    last = app["answer-direction"]
    assert last.visibleRegion().boundingRect() == last.rect()
