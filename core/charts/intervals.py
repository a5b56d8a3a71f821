"""A prediction interval, drawn around the actual values that it is meant to hold."""

import math

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats, Ints
from core.charts.axis import Axis, Viewport
from core.charts.chart import Chart, Hit, Link, chart, fixed_caption, for_viewport
from core.charts.inks import BLUE, ORANGE, TEXT
from core.charts.layers import Band, Dots, Layer, Part
from core.charts.regression import is_regression
from core.charts.scales import axis_for
from core.charts.scatter import nearest
from core.evaluation.regression import Regression
from core.metrics.metric import Effort, Estimate
from core.metrics.misses import interval_coverage
from core.results.amounts.coverage import Coverage
from core.results.rows.ranges import PREDICTED, RESIDUAL, InRanges, Listed, Range, row_name
from core.wording import capitalised, counted, number

MOST_ROWS_DRAWN = 400
# If the wide intervals are this many times the narrow ones, an even axis would flatten those.
UNEVEN_TIMES = 8


def has_interval(study: Study) -> bool:
    return is_regression(study) and isinstance(interval_coverage.overall(study.evaluation), Estimate)


def _in_order(evaluation: Regression) -> Ints:
    every = np.flatnonzero(evaluation.judged & evaluation.has_ends())
    return every[np.argsort(evaluation.predicted[every], kind="stable")]


def _link(evaluation: Regression, order: Ints) -> Link:
    def rows_in(study: Study, box: Viewport) -> InRanges | None:
        first, last = max(math.ceil(box.x.start * len(order) - 0.5), 0), math.floor(box.x.end * len(order) - 0.5)
        if not len(inside := order[first : last + 1]):
            return None
        return InRanges((Range(PREDICTED, *evaluation.predicted[inside[[0, -1]]]), Range.drawn(RESIDUAL, *box.y.span)))

    def places(study: Study, rows: Ints) -> tuple[Floats, Floats]:
        shares = np.full(len(evaluation.truth), np.nan, np.float32)
        shares[order] = (np.arange(len(order)) + 0.5) / len(order)
        return shares[rows], RESIDUAL.values(study, rows)

    return Link(rows_in, places)


@chart("prediction-interval", "Inside the interval", "a prediction interval (--lower, --upper)", has_interval)
@for_viewport
def prediction_interval(study: Study, view: Viewport | None) -> Chart:
    """Rows stand in the order of their predictions, and heights are from the prediction, so that all sizes show."""
    evaluation = study.model.regression
    order = evaluation.remembered("by prediction", lambda: _in_order(evaluation))
    first, end = (
        (math.floor(view.x.start * len(order)), math.ceil(view.x.end * len(order))) if view else (0, len(order))
    )
    rows = every = order[first:end]
    if len(every) > MOST_ROWS_DRAWN:
        rows = every[np.sort(np.random.default_rng(0).choice(len(every), MOST_ROWS_DRAWN, replace=False))]
    edges = np.linspace(first, first + len(every), len(rows) + 1) / len(order)
    lower, upper, actual = (one[rows] - evaluation.predicted[rows] for one in (*evaluation.ends[0], evaluation.actual))
    places, inside = (edges[:-1] + edges[1:]) / 2, evaluation.covered()[rows]
    widths = np.sort((upper - lower)[np.isfinite(lower) & np.isfinite(upper)])
    is_uneven = len(widths) > 0 and widths[-1] > UNEVEN_TIMES * widths[len(widths) // 2]
    y = axis_for("Actual − predicted", np.concatenate(([0], lower, upper, actual)), widths, is_uneven)
    coverage, size = Coverage(evaluation, Effort.NONE), 7 if len(rows) < 100 else 5
    low, high = (np.clip(end, y.start, y.end).repeat(2) for end in (lower, upper))
    layers: tuple[Layer, ...] = (
        Band(edges.repeat(2)[1:-1], low, high, BLUE, capitalised(coverage.interval.title), 0.3, part=Part.INTERVAL),
        Dots(places[inside], actual[inside], TEXT, "Inside", size - 1, 0.45),
        Dots(places[~inside], actual[~inside], ORANGE, "Outside", size),
    )
    caption = coverage.short_text() + f". {counted(len(rows))} drawn at random" * (len(rows) < len(every))
    x = Axis("Rows, lowest prediction first", 0, 1, percent=True)

    def hit(study: Study, at_x: float, at_y: float) -> Hit | None:
        if (at := nearest(view or Viewport(x, y), places, actual, at_x, at_y)) is None:
            return None
        row = int(rows[at])
        value, low, high = (number(one[row]) for one in (evaluation.actual, *evaluation.ends[0]))
        text = f"{row_name(study, row)}: actual {value}, interval {low} to {high}"
        return Hit(text, (places[at], actual[at]), rows=Listed((row,)))

    return Chart(x, y, layers, fixed_caption(caption), hit, link=_link(evaluation, order))
