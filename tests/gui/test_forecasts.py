"""A review of weekly forecasts by product."""

import re

import pytest

from core.analysis import choices
from core.charts.layers import Band
from core.evaluation.groups import GroupBy
from tests.core.test_forecast_figures import weekly

ROWS = weekly()
ROWS.loc[0, "actual"] = 0
ROWS = ROWS.assign(forecast_lower=ROWS["forecast"] * 0.95, forecast_upper=ROWS["forecast"] * 1.05)
INSIDE = ROWS["actual"].between(ROWS["forecast_lower"], ROWS["forecast_upper"])
MISSES = (ROWS["actual"] - ROWS["forecast"]).abs()


def test_the_first_screen_judges_the_interval_once_its_level_is_stated(app, write):
    app.open(write(ROWS.to_csv(index=False)))
    assert app.shown("interval_coverage") == f"{INSIDE.mean():.0%}"
    assert float(app.shown("wape")[:-1]) == round(100 * MISSES.sum() / ROWS["actual"].sum(), 1)
    assert not app.all("figure-mape")
    app.click("ask-level")
    assert app["interval-level"].hasFocus()
    app.type("interval-level", "80")
    assert "holds too few" in app["figure-interval_coverage"].sentence.text()
    app.click("Outside the interval")
    assert app["rows"].model().rowCount() == (~INSIDE).sum()
    app.pick("lower", "(none)")
    assert not app.all("figure-interval_coverage")


def test_a_tolerance_is_typed_and_undone(app, write):
    app.open(write(ROWS.to_csv(index=False)))
    app.click("more-figures")
    app.type("tolerance", "5")
    assert app["within"].text() == f"{(MISSES <= 5).mean():.0%} within"
    app.type("tolerance", "five")
    assert (app["tolerance"].text(), app.shown("within_tolerance")) == ("5", f"{(MISSES <= 5).mean():.0%}")
    app.click("Beyond the tolerance")
    assert app["rows"].model().rowCount() == (MISSES > 5).sum()
    app.menu("Undo")
    assert not app["tolerance"].text()
    assert not app.all("figure-within_tolerance")


def test_the_wheel_changes_a_box_only_once_it_has_the_focus(app, write):
    app.open(write(ROWS.to_csv(index=False)))
    app.click("more-figures")
    before = app.session.study.analysis
    for name in ("predictors", "prediction"):
        assert not app.scroll(name, -1)
        assert not app.scroll(name, 1)
    assert app.session.study.analysis == before
    app["predictors"].setFocus()
    app.scroll("predictors", 3)
    assert app.session.study.analysis.scenario.predictors == 2


def test_the_series_are_reviewed_one_by_one_and_against_the_naive_forecast(app, write):
    app.open(write(ROWS.to_csv(index=False)))
    assert not app.all("figure-r2")
    app.tab("Over time")
    assert app["forecast-trend"].text().startswith("WAPE of “forecast”")

    def bands():
        return [layer for layer in app["forecast"].plot.shown.layers if isinstance(layer, Band)]

    assert not bands()
    app.pick("series", "product 1")
    own = ROWS[ROWS["product"] == "product 1"]
    assert (bands()[0].low, bands()[0].high) == tuple(pytest.approx(own[end].to_numpy()) for end in ROWS.columns[-2:])
    app.tab("Compare")
    skill = 1 - MISSES.sum() / (ROWS["actual"] - ROWS["naive"]).abs().sum()
    assert app.sheet("side-by-side")["forecast"][-1] == f"{skill:.0%}"
    assert app.session.study.model.name == "forecast"


def test_a_bias_that_has_moved_is_told_with_its_direction(app, write):
    rows = weekly(levels=(80, 100, 120))
    is_late = rows["week"] >= "2026-07"
    rows["forecast"] *= 0.9 + 0.2 * is_late
    early, late = (abs(own["forecast"].sum() / own["actual"].sum() - 1) for _, own in rows.groupby(is_late))
    app.open(write(rows.to_csv(index=False)))
    app.session.edit(choices.PERIOD.to(GroupBy.MONTH))
    app.tab("Overview")
    told = app["figure-percent_bias"].sentence.text()
    found = re.fullmatch(r"The bias has moved: predictions ran (.*)% too low .*, then (.*)% too high .*", told)
    assert tuple(map(float, found.groups())) == pytest.approx((100 * early, 100 * late), abs=0.5)
    app.tab("Over time")
    assert app["forecast-trend"].text().endswith(told)


def test_picking_another_column_keeps_the_models_that_are_compared(app, write):
    app.open(write(ROWS.to_csv(index=False)))
    app.pick("prediction", "forecast_upper")
    assert [one.name for one in app.session.study.models] == ["forecast", "naive", "forecast_upper"]
    assert app.session.study.model.name == "forecast_upper"
