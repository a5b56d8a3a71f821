"""A figure along a time axis, over the number of rows."""

import math
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats
from core.charts.axis import Axis
from core.charts.chart import Chart, Hit, Live, chart
from core.charts.grouped import groups_link
from core.charts.inks import MUTED, TEXT, Ink, model_inks
from core.charts.layers import Band, Boxes, Dots, Layer, Part, Strokes, Text
from core.comparison.timeline import Timeline, Track
from core.decisions.model import Model
from core.evaluation.cutoff_text import rule_text
from core.metrics.metric import Effort, Estimate, Unit
from core.results.against_reference import usable_reference
from core.results.figures import full_text
from core.results.over_time import Course, InPeriod, has_periods
from core.wording import amount, counted, shortened

# The bars of rows get this much of the height, under the figure.
BARS_SHARE = 0.1
MOST_BARS_LABELLED = 24
MOST_POINTS_DOTTED = 60
# An interval this many times as long as the usual one may run off the chart, or it would flatten the others.
LONG_INTERVAL = 2


def _points(course: Course, track: Track, model: Model) -> Floats:
    """The places, the values and the ends of their intervals, without the periods that are still to come."""
    places = course.line.middles[track.places].tolist()
    rows = [
        (x, one.value, one.low, one.high) if isinstance(one, Estimate) else (x, None, None, None)
        for x, one in zip(places, course.results(track, model), strict=True)
        if one is not None
    ]
    return np.array(rows, float).reshape(-1, 4).T


def _usual_ends(low: Floats, high: Floats) -> Floats:
    lengths = (high - low)[np.isfinite(high - low)]
    usual = high - low <= LONG_INTERVAL * (np.median(lengths) if len(lengths) else 0)
    return np.append(low[usual], high[usual])


def _figure_axis(course: Course, shown: Floats) -> Axis:
    """With round ends, and room for the bars below them."""
    span = Axis.spanning("", shown, margin=0)
    step = 10.0 ** math.floor(math.log10((span.end - span.start) / 5))
    bottom, top = math.floor(span.start / step) * step, math.ceil(span.end / step) * step
    room = top - bottom
    start = bottom - room * (BARS_SHARE + 0.05) / (1 - BARS_SHARE)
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
    line = course.line
    sizes, judged = np.zeros((2, len(line.names)))
    for track in course.tracks:
        sizes[track.places] += track.sizes
        judged[track.places] += track.judged
    tallest, gap = BARS_SHARE * (y.end - y.start), 0.06 * (line.ends - line.starts)

    def boxes(rows: Floats, label: str) -> Boxes:
        tops = y.start + tallest * rows / sizes.max(initial=1)
        return Boxes(line.starts + gap, line.ends - gap, y.start, tops, MUTED, label, 0.22)

    has_pending = course.study.has_outcomes and bool((judged < sizes).any())
    label = f"Rows (up to {amount(sizes.max(initial=0))})" + ", faint without an outcome" * has_pending
    layers: list[Layer] = [boxes(sizes, label), *[boxes(judged, "")] * has_pending]
    if len(sizes) <= MOST_BARS_LABELLED:
        counts = judged if has_pending else sizes
        places = zip(line.middles.tolist(), (line.ends - line.starts).tolist(), counts.tolist(), strict=True)
        height = tallest * 0.9
        layers += (Text(x, y.start + height / 2, amount(n), TEXT, 0.8, room=(0.85 * w, height)) for x, w, n in places)
    return layers


def _path(points: Floats, ink: Ink, label: str, band: str | None) -> list[Layer]:
    """A line in pieces, since it moves with the cutoff. An interval with no neighbour to reach to is a whisker.

    `band` is the label of its band, if it gets one.
    """
    x, values, low, high = points
    layers: list[Layer] = [
        Strokes(x[:-1], values[:-1], x[1:], values[1:], ink, width=2),
        Dots(x, values, ink, label, size=7 if len(x) <= MOST_POINTS_DOTTED else 3),
    ]
    known = np.pad(np.isfinite(high - low), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    whiskers = [Strokes(x[alone], low[alone], x[alone], high[alone], ink, part=Part.INTERVAL)] * bool(alone.any())
    return layers if band is None else [Band(x, low, high, ink, band, part=Part.INTERVAL), *whiskers, *layers]


def _time_axis(line: Timeline) -> Axis:
    ends = np.concatenate((line.starts, line.ends))
    axis = Axis.spanning(f"{shortened(line.column, 24)}{f', by {line.by}' * bool(line.by)}", ends, margin=0.005)
    return replace(axis, dates=True) if line.by else replace(axis, stops=line.names)


@chart("over-time", "Over time", "a column of dates or periods (--time)", has_periods)
def over_time(study: Study) -> Chart:
    line = Course(study, Effort.NONE).line
    x, inks = _time_axis(line), model_inks(study)
    y: Axis | None = None
    bars = lru_cache(1)(partial(_bars, Course(study, Effort.NONE)))  # No cutoff changes them.

    def live(study: Study, effort: Effort) -> Live:
        nonlocal y
        course, paths, drawn = Course(study, effort), list[Layer](), []
        metric, focus, reference = course.metric, study.model, usable_reference(study)
        for model in study.models:
            points = _points(course, line.own, model)
            label = shortened(model.name) if len(study.models) > 1 else "These rows"
            paths += _path(
                points, inks[model.name], label, "95% band" * (effort is not Effort.NONE) if model is focus else None
            )
            drawn.append(points if model is focus else points * [[1], [1], [np.nan], [np.nan]])
        twin = reference and reference.twin(focus)
        if twin and isinstance(level := twin.figure(metric, Effort.NONE), Estimate):
            if line.earlier:
                drawn.append(_points(course, line.earlier, focus))
                paths[:0] = _path(drawn[-1], MUTED, "", "")
            label = f"Reference: {metric.spell(level.value)}"
            paths.insert(0, Strokes(x.start, level.value, x.end, level.value, label=label, dashed=True))
            drawn.append(np.array([[0], [level.value], [np.nan], [np.nan]]))
        _, values, low, high = np.hstack(drawn)
        if not (course.is_moving and y):
            y = _figure_axis(course, np.append(values, _usual_ends(low, high)))
        elif np.any((values < y.ticks_from) | (values > y.end)):
            # It makes ample room, so as to keep still from then on.
            ample = Axis.spanning("", np.append(values, (y.ticks_from, y.end)), margin=1)
            y = _figure_axis(course, np.clip((ample.start, ample.end), *metric.bounds))
        rule = f", {rule_text(focus.rule, study.scored)}" if study.scored and metric.follows_cutoff else ""
        whole = full_text(metric, focus.figure(metric, effort))
        return Live((*bars(y), *paths), f"All rows in use: {whole}{rule}", y=y)

    def hit(study: Study, x: float, y: float) -> Hit | None:
        course = Course(study, Effort.QUICK)
        for track in reversed(course.tracks):
            for at in np.flatnonzero((line.starts[track.places] <= x) & (x < line.ends[track.places])).tolist():
                name, result = track.parts[at].value, course.result(track.parts[at], study.model)
                text = f"{name}: {full_text(course.metric, result)}, {counted(track.sizes[at])}"
                point = (float(line.middles[track.places[at]]), result.value) if isinstance(result, Estimate) else None
                if track is line.earlier:
                    return Hit(f"{text} of the reference.", point)
                return Hit(f"{text}. Click to list them.", point, rows=InPeriod(name))
        return None

    live(study, Effort.QUICK)  # Figures that no cutoff affects are computed here, once.
    assert y
    link = groups_link("x", line.names.__getitem__, lambda study, rows: line.own.codes[rows], line.middles)
    return Chart(x, y, (), live, hit, names_models=True, link=link)
