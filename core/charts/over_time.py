"""Charts along a time axis, and a column's spread against the reference's."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats
from core.charts.chart import (
    Axis,
    Band,
    Boxes,
    Chart,
    Dots,
    Hit,
    Layer,
    Line,
    Live,
    Part,
    Strokes,
    Text,
    chart,
    fixed_caption,
)
from core.charts.date_ticks import date_text
from core.charts.inks import BLUE, MUTED, TEXT, Ink, series_ink
from core.comparison.timeline import Timeline
from core.evaluation.cutoff_text import rule_text
from core.evaluation.regression import Regression
from core.metrics.metric import Effort, Estimate, Result, Unit
from core.results.against_reference import shift_text, shown_shift, usable_reference
from core.results.figures import full_text
from core.results.forecasts import forecasts_of, has_forecasts, series_of
from core.results.over_time import Course, InPeriod, has_periods, time_column
from core.wording import amount, capitalised, counted, number, percent, quoted, shortened

# The bars of rows get this much of the height, under the figure.
BARS_SHARE = 0.2
MOST_BARS_LABELLED = 40
MOST_POINTS_DOTTED = 60
# An interval this many times as long as the usual one may run off the chart, or it would flatten the others.
LONG_INTERVAL = 3


def _values_and_ends(results: Sequence[Result]) -> Floats:
    rows = [(one.value, one.low, one.high) if isinstance(one, Estimate) else (None,) * 3 for one in results]
    return np.array(rows, float).reshape(-1, 3).T


def _figure_axis(course: Course, values: Floats, low: Floats, high: Floats) -> Axis:
    """Its ends are round, so that it keeps still through small moves of the cutoff. Below them is room for the bars."""
    lengths = (high - low)[np.isfinite(high - low)]
    usual = high - low <= LONG_INTERVAL * np.median(lengths) if len(lengths) else np.zeros(len(low), bool)
    span = Axis.spanning("", np.concatenate((values, low[usual], high[usual])), margin=0)
    step = 10.0 ** math.floor(math.log10((span.end - span.start) / 1.5))
    bottom, top = math.floor(span.start / step) * step, math.ceil(span.end / step) * step
    room = top - bottom
    start = bottom - room * (BARS_SHARE + 0.08) / (1 - BARS_SHARE)
    is_share = course.metric.unit is Unit.SHARE
    return Axis(
        course.label,
        start,
        top + 0.04 * room,
        is_share,
        ticks_from=bottom - step * 1e-6,
        ticks_to=course.metric.bounds[1],
    )


def _bars(course: Course, y: Axis) -> list[Layer]:
    line, layers = course.line, list[Layer]()
    sizes, judged = np.zeros((2, len(line.names)))
    for track in course.tracks:
        sizes[track.places] += track.sizes
        judged[track.places] += course.judged(track)
    tallest, gap = BARS_SHARE * (y.end - y.start), 0.06 * (line.ends - line.starts)

    def boxes(rows: Floats, label: str) -> Boxes:
        tops = y.start + tallest * rows / sizes.max(initial=1)
        return Boxes(line.starts + gap, line.ends - gap, y.start, tops, MUTED, label, 0.22)

    layers.append(boxes(sizes, f"Rows (up to {amount(sizes.max(initial=0))})"))
    if course.study.has_outcomes and (judged < sizes).any():
        layers = [boxes(sizes, f"Rows (up to {amount(sizes.max())}), darker with an outcome"), boxes(judged, "")]
    if len(sizes) <= MOST_BARS_LABELLED:
        places = zip(line.middles.tolist(), (line.ends - line.starts).tolist(), sizes.tolist(), strict=True)
        height = tallest * 0.6
        layers += (Text(x, y.start + height / 2, amount(n), TEXT, 0.8, room=(0.85 * w, height)) for x, w, n in places)
    return layers


def _path(x: Floats, ends: Floats, ink: Ink, label: str, with_band: bool) -> list[Layer]:
    """A line in pieces, since it moves with the cutoff. An interval with no neighbour to reach to is a whisker."""
    values, low, high = ends
    layers: list[Layer] = [
        Strokes(x[:-1], values[:-1], x[1:], values[1:], ink, width=2),
        Dots(x, values, ink, label, size=7 if len(x) <= MOST_POINTS_DOTTED else 3),
    ]
    known = np.pad(np.isfinite(high - low), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    whiskers = [Strokes(x[alone], low[alone], x[alone], high[alone], ink, part=Part.INTERVAL)] * bool(alone.any())
    return [Band(x, low, high, ink, part=Part.INTERVAL), *whiskers, *layers] if with_band else layers


def _time_axis(line: Timeline) -> Axis:
    ends = np.concatenate((line.starts, line.ends))
    axis = Axis.spanning(f"{shortened(line.column, 24)}{f', by {line.by}' * bool(line.by)}", ends, margin=0.005)
    return replace(axis, dates=True) if line.by else replace(axis, stops=line.names)


@chart("over-time", "Over time", "a column of dates or periods (--time)", has_periods)
def over_time(study: Study) -> Chart:
    line = Course(study, Effort.NONE).line
    x = _time_axis(line)

    def live(study: Study, effort: Effort) -> Live:
        course, paths, drawn = Course(study, effort), list[Layer](), []
        metric, focus, reference = course.metric, study.model, usable_reference(study)
        for place, model in enumerate(study.models):
            ends = _values_and_ends(course.results(line.own, model))
            label = shortened(model.name, 32) if len(study.models) > 1 else "With its 95% band"
            paths += _path(line.middles[line.own.places], ends, series_ink(place), label, model is focus)
            drawn.append(ends if model is focus else ends * [[1], [np.nan], [np.nan]])
        twin = reference and reference.twin(focus)
        if twin and isinstance(level := twin.figure(metric, Effort.NONE), Estimate):
            if line.earlier:
                drawn.append(_values_and_ends(course.results(line.earlier, focus)))
                paths[:0] = _path(line.middles[line.earlier.places], drawn[-1], MUTED, "", True)
            label = f"Reference: {metric.spell(level.value)}"
            paths.insert(0, Strokes(x.start, level.value, x.end, level.value, label=label, dashed=True))
            drawn.append(np.array([[level.value], [np.nan], [np.nan]]))
        y = _figure_axis(course, *np.hstack(drawn))
        rule = f", {rule_text(focus.rule, study.scored)}" if study.scored and metric.follows_cutoff else ""
        whole = full_text(metric, focus.figure(metric, effort))
        return Live((*_bars(course, y), *paths), f"All rows in use: {whole}{rule}", y=y)

    def hit(study: Study, x: float, y: float) -> Hit | None:
        course = Course(study, Effort.QUICK)
        for track in reversed(course.tracks):
            for at in np.flatnonzero((line.starts[track.places] <= x) & (x < line.ends[track.places])).tolist():
                name, result = track.parts[at].value, course.results(track, study.model)[at]
                text = f"{name}: {full_text(course.metric, result)}, {counted(track.sizes[at])}"
                point = (float(line.middles[track.places[at]]), result.value) if isinstance(result, Estimate) else None
                if track is line.earlier:
                    return Hit(f"{text} of the reference.", point)
                return Hit(f"{text}. Click to list them.", point, rows=InPeriod(name))
        return None

    first = live(study, Effort.QUICK)  # Figures that no cutoff affects are computed here, once.
    assert first.y
    return Chart(x, first.y, (), live, hit, names_models=True)


@chart("forecast", "Actual and forecast", "amounts, and a column of dates or periods (--time)", has_forecasts)
def actual_and_forecast(study: Study) -> Chart:
    points, column = forecasts_of(study), time_column(study)
    models = [model.evaluation for model in study.models if isinstance(model.evaluation, Regression)]
    assert column
    lines = [("Actual", points.actual(models[0]), TEXT)] * study.has_outcomes
    lines += ((shortened(one.name, 32), points.of(one.predicted), series_ink(at)) for at, one in enumerate(models))
    layers: list[Layer] = [Line(points.x, values, ink, name, width=1.6) for name, values, ink in lines]
    if len(points.x) <= MOST_POINTS_DOTTED:
        layers += (Dots(points.x, values, ink, size=4) for _, values, ink in lines)

    def hit(study: Study, x: float, y: float) -> Hit | None:
        if not len(points.x):
            return None
        at = int(np.abs(points.x - x).argmin())
        place = float(points.x[at])
        when = points.stops[round(place)] if points.stops else date_text(place) if points.is_dated else number(place, 9)
        known = [(name, float(values[at])) for name, values, _ in lines if np.isfinite(values[at])]
        amounts = ", ".join(f"{name} {number(value)}" for name, value in known)
        return Hit(f"{when}: {amounts}", next(((place, value) for _, value in known), None))

    x = replace(
        Axis.spanning(shortened(column.name, 24), points.x, margin=0.01), dates=points.is_dated, stops=points.stops
    )
    name = shortened(study.roles.actual or study.model.name, 24)
    y = Axis.spanning(f"{name}, {points.how}" if points.how else name, np.concatenate([one for _, one, _ in lines]))
    everything = "All series, added up" if series_of(study) else "All rows"
    caption = capitalised(f"only where {points.subject}") if points.series else everything
    return Chart(x, y, tuple(layers), fixed_caption(caption), hit, names_models=True)


@chart("drift", "Against the reference", "a reference (--reference or --reference-rows)", usable_reference)
def drift(study: Study) -> Chart:
    shift, reference = shown_shift(study), usable_reference(study)
    assert reference
    places = np.arange(len(shift.bins))
    layers = (
        Boxes(0, shift.reference, places - 0.4, places, MUTED, "Reference", 0.6),
        Boxes(0, shift.current, places, places + 0.4, BLUE, "These rows"),
    )

    def hit(study: Study, x: float, y: float) -> Hit | None:
        if not 0 <= (at := round(y)) < len(places):
            return None
        then, now = (percent(shares[at], 1) for shares in (shift.reference, shift.current))
        return Hit(f"{quoted(shift.bins[at])}: {now} of these rows, and {then} of the reference")

    x = Axis("Share of rows", 0, 1.05 * float(np.max([shift.reference, shift.current])), percent=True)
    y = Axis.of_names(shortened(shift.column, 24), shift.bins, downwards=True)
    rows = f"Every row with a prediction. The reference is {shortened(reference.name)}"
    return Chart(
        x, y, layers, fixed_caption(f"{quoted(shift.column)}, {shift_text(shift)}"), hit, (0, len(places)), rows=rows
    )
