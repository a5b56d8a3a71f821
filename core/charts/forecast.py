"""Actual and predicted amounts along time."""

from dataclasses import replace

import numpy as np

from core.analysis.study import Study
from core.arrays import Ints
from core.charts.axis import Axis
from core.charts.chart import Chart, Hit, chart, fixed_caption
from core.charts.grouped import groups_link
from core.charts.inks import TEXT, model_inks, own_ink
from core.charts.layers import Band, Dots, Layer, Line, Part
from core.charts.over_time import MOST_POINTS_DOTTED
from core.results.amounts.forecasts import Forecasts, forecast_text, forecasts_of, has_forecasts, series_of
from core.results.rows.columns import Rows
from core.results.rows.ranges import NO_GROUP, InGroups
from core.wording import capitalised, number, shortened


def _band(study: Study, points: Forecasts) -> tuple[Band, Dots] | None:
    """The prediction interval in focus, and the actual values outside it. The ends of several rows don't add up."""
    evaluation = study.model.regression
    if not evaluation.ends or points.how:
        return None
    (lower, upper), actual = map(points.of, evaluation.ends[0]), points.actual(evaluation)
    outside, title = (actual < lower) | (actual > upper), capitalised(evaluation.columns.intervals[0].title)
    return (
        Band(points.x, lower, upper, own_ink(study), title, part=Part.INTERVAL),
        Dots(points.x[outside], actual[outside], TEXT, "Outside the band" * bool(outside.any()), 7, part=Part.INTERVAL),
    )


@chart("forecast", "Actual and forecast", "amounts, and a column of dates or periods (--time)", has_forecasts)
def actual_and_forecast(study: Study) -> Chart:
    points, column = forecasts_of(study), study.time_column
    models, inks = [model.regression for model in study.models], model_inks(study)
    assert column
    lines = [("Actual", points.actual(models[0]), TEXT)] * study.has_outcomes
    lines += ((shortened(one.name), points.of(one.predicted), inks[one.name]) for one in models)
    layers: list[Layer] = [Line(points.x, values, ink, name, width=1.6) for name, values, ink in lines]
    if len(points.x) <= MOST_POINTS_DOTTED:
        layers += (Dots(points.x, values, ink, size=4) for _, values, ink in lines)

    point_of = np.full(study.table.row_count, NO_GROUP, np.int32)
    point_of[points.rows] = points.places
    heights = np.where(np.isnan(lines[0][1]), lines[-1][1], lines[0][1])

    def codes(study: Study, rows: Rows) -> Ints:
        return point_of[rows]

    drawn = [values for _, values, _ in lines]
    if found := _band(study, points):
        layers, drawn = [found[0], *layers, found[1]], [*drawn, found[0].low, found[0].high]

    def hit(study: Study, x: float, y: float) -> Hit | None:
        if not len(points.x):
            return None
        at = int(np.abs(points.x - x).argmin())
        place = float(points.x[at])
        known = [(name, float(values[at])) for name, values, _ in lines if np.isfinite(values[at])]
        amounts = ", ".join(f"{name} {number(value)}" for name, value in known)
        if found and np.isfinite([low := found[0].low[at], high := found[0].high[at]]).all():
            amounts += f". {found[0].label}: {number(low)} to {number(high)}"
        point, when = next(((place, value) for _, value in known), None), points.when(at)
        return Hit(f"{when}: {amounts}", point, rows=InGroups(when, codes, (at,)))

    x = replace(
        Axis.spanning(shortened(column.name, 24), points.x, margin=0.01), dates=points.is_dated, stops=points.stops
    )
    name = shortened(study.roles.actual or study.model.name, 24)
    y = Axis.spanning(f"{name}, {points.how}" if points.how else name, np.concatenate(drawn))
    everything = "All series, added up" if series_of(study) else "All rows"
    caption = capitalised(f"only where {points.subject}") if points.series else everything
    finding, link = forecast_text(study, points), groups_link("x", points.when, codes, points.x, heights)
    if study.model.columns.intervals and series_of(study) and not found:
        caption += ". Prediction intervals don't add up, so only a single series shows its own"
    return Chart(x, y, tuple(layers), fixed_caption(caption), hit, finding=finding, names_models=True, link=link)
