"""A prediction interval, drawn around the actual values that it is meant to hold."""

from dataclasses import replace

import numpy as np

from core.analysis.study import Study
from core.charts.chart import Axis, Band, Chart, Dots, Hit, Layer, Viewport, chart, fixed_caption
from core.charts.inks import BLUE, ORANGE, TEXT
from core.charts.regression import is_regression
from core.charts.scatter import nearest
from core.evaluation.regression import Regression
from core.metrics.metric import Effort, Estimate
from core.metrics.misses import interval_coverage
from core.results.coverage import Coverage
from core.results.ranges import row_name
from core.wording import capitalised, counted, number

MOST_ROWS_DRAWN = 400
# If the wide intervals are this many times the narrow ones, an even axis would flatten those.
UNEVEN_TIMES = 8


def has_interval(study: Study) -> bool:
    return is_regression(study) and isinstance(interval_coverage.overall(study.evaluation), Estimate)


@chart("prediction-interval", "Inside the interval", "a prediction interval (--lower, --upper)", has_interval)
def prediction_interval(study: Study) -> Chart:
    """Rows stand in the order of their predictions, and heights are from the prediction, so that all sizes show."""
    evaluation = study.evaluation
    assert isinstance(evaluation, Regression)
    every = np.flatnonzero(evaluation.judged & evaluation.has_ends())
    rows = every
    if len(every) > MOST_ROWS_DRAWN:
        rows = np.random.default_rng(0).choice(every, MOST_ROWS_DRAWN, replace=False)
    rows = rows[np.argsort(evaluation.predicted[rows], kind="stable")]
    lower, upper, actual = (one[rows] - evaluation.predicted[rows] for one in (*evaluation.ends[0], evaluation.actual))
    places, inside = (np.arange(len(rows)) + 0.5) / len(rows), evaluation.covered()[rows]
    y = Axis.spanning("Actual − predicted", np.concatenate(([0], lower, upper, actual)))
    widths = np.sort((upper - lower)[np.isfinite(lower) & np.isfinite(upper)])
    if len(widths) and widths[-1] > UNEVEN_TIMES * widths[len(widths) // 2]:
        y = replace(y, label="Actual − predicted (√ scale)", spread_from=0)
    coverage, size = Coverage(evaluation, Effort.NONE), 7 if len(rows) < 100 else 5
    low, high = (np.clip(end, y.start, y.end).repeat(2) for end in (lower, upper))
    edges = np.linspace(0, 1, len(rows) + 1).repeat(2)[1:-1]
    layers: tuple[Layer, ...] = (
        Band(edges, low, high, BLUE, capitalised(coverage.interval.title), 0.3),
        Dots(places[inside], actual[inside], TEXT, "Inside", size - 1, 0.45),
        Dots(places[~inside], actual[~inside], ORANGE, "Outside", size),
    )
    caption = coverage.short_text() + f". {counted(len(rows))} drawn at random" * (len(rows) < len(every))
    x = Axis("Rows, lowest prediction first", 0, 1, percent=True)

    def hit(study: Study, across: float, up: float) -> Hit | None:
        if (at := nearest(Viewport(x, y), places, actual, across, up)) is None:
            return None
        value, start, end = (number(one[rows[at]]) for one in (evaluation.actual, *evaluation.ends[0]))
        text = f"{row_name(study, int(rows[at]))}: actual {value}, interval {start} to {end}"
        return Hit(text, (float(places[at]), float(actual[at])))

    return Chart(x, y, layers, fixed_caption(caption), hit)
