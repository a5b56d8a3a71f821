"""A review of weekly forecasts by product."""

import pytest

from core.charts.layers import Band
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
