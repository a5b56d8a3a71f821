"""How the residuals of predicted amounts are distributed."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from core.analysis.study import Study
from core.arrays import Amount, Floats, Ints
from core.charts.axis import Axis, Viewport
from core.charts.chart import Chart, Hit, Link, chart, fixed_caption, for_viewport
from core.charts.histogram import Bars
from core.charts.inks import model_inks, own_ink
from core.charts.layers import Boxes, Dots, Line, Strokes
from core.charts.regression import NEEDS, figures_text, is_logarithmic, is_regression
from core.charts.scales import axis_for, grain_of
from core.charts.scatter import MOST_DOTS, nearest
from core.evaluation.ranking import Side
from core.evaluation.regression import Regression
from core.metrics import regression
from core.results.rows.ranges import ERROR, RESIDUAL, InRanges, Range, row_name, stretches
from core.wording import counted, number, percent, shortened

MOST_QUANTILES = 600
CURVE_POINTS = 400
_NORMAL = NormalDist()


def _sorted(evaluation: Regression, absolute: bool = False) -> Side:
    """Sorted once, so that any bar or quantile is a binary search."""

    def sort() -> Side:
        rows = evaluation.judged
        misses = evaluation.residuals(slice(None))[rows]
        weights = None if evaluation.weights is None else evaluation.weights[rows]
        return Side.sorting(np.abs(misses, out=misses) if absolute else misses, weights)

    return evaluation.remembered(("misses", absolute), sort)


def _share_up_to(side: Side, values: Amount, own_part: float = 1) -> Amount:
    """The share of the weight below each value, and this part of the weight at it."""
    below, through = (side.weight_below(side.scores.searchsorted(values, end)) for end in ("left", "right"))
    return (below + own_part * (through - below)) / side.total


def _normal_quantiles(shares: Floats) -> Floats:
    from scipy.special import ndtri

    found: Floats = ndtri(np.clip(shares, 1e-15, 1 - 1e-15))
    return found


@chart("residual-histogram", "Histogram of residuals", NEEDS, is_regression)
@for_viewport
def residual_histogram(study: Study, view: Viewport | None) -> Chart:
    evaluation = study.model.regression
    misses = _sorted(evaluation)
    ends, grain = (misses.scores[0], misses.scores[-1]), grain_of(misses.quantiles(np.linspace(0, 1, 2_000)))
    about = int(np.clip(np.sqrt(evaluation.size) * 1.3, 6, 50))
    x = Axis.spanning("Actual − predicted", [0, *ends])
    bars = Bars.along(view.x if view else x, RESIDUAL, ends, about, grain, centred=True)
    heights = bars.weights_in(misses)
    x = replace(Axis.spanning(x.label, [0, *bars.edges[[0, -1]]]), whole=grain >= 1)
    y = Axis("Rows", 0, heights.max() * 1.08 or 1, fits_view=True, whole=evaluation.counted)
    layers = (
        Boxes(bars.edges[:-1], bars.edges[1:], 0, heights, own_ink(study), opacity=0.7),
        Strokes(0, 0, 0, y.end, label="No error", dashed=True),
    )

    def hit(study: Study, x: float, y: float) -> Hit | None:
        place = bars.place_of(x)
        if not (heights[place] and bars.edges[0] <= x <= bars.edges[-1]):
            return None
        rows = bars.rows_of(place, place)
        return Hit(f"{rows.label(study)}: {counted(heights[place])}", rows=rows)

    caption = fixed_caption(figures_text(evaluation, regression.bias, regression.mae))
    return Chart(x, y, layers, caption, hit, link=bars.link)


def _shares_in(view: Viewport | None, misses: Side, size: float) -> Floats:
    """Each row's share of the way through the sorted residuals, or a few hundred shares if there are too many rows."""
    first, last = 0.0, size
    if view:
        low, high = _share_up_to(misses, view.y.start, 0), _share_up_to(misses, view.y.end)
        first = np.floor(size * max(low, _NORMAL.cdf(view.x.start)))
        last = np.ceil(size * min(high, _NORMAL.cdf(view.x.end)))
    if last - first <= MOST_QUANTILES:
        return (np.arange(first, last) + 0.5) / size
    start, end = (_NORMAL.inv_cdf(rank / size) for rank in (first + 0.5, min(last - 0.5, size * (1 - 1e-15))))
    return np.array([_NORMAL.cdf(z) for z in np.linspace(start, end, MOST_QUANTILES)])


def _rows_behind(study: Study, misses: Side, found: Floats) -> Ints:
    """The rows whose residuals span these, if they are few."""
    if not len(found) or misses.scores.searchsorted(found[-1], "right") - misses.rank_of(found[0]) > MOST_DOTS:
        return np.arange(0)
    span = Range(RESIDUAL, found[0], found[-1])
    return np.concatenate(
        [np.flatnonzero(span.holds(study, rows)) + rows.start for rows in stretches(study.table.row_count)]
    )


@chart("normal-quantiles", "Normal quantile plot", NEEDS, is_regression)
@for_viewport
def normal_quantiles(study: Study, view: Viewport | None) -> Chart:
    evaluation = study.model.regression
    misses, size = _sorted(evaluation), evaluation.size
    shares = _shares_in(view, misses, size)
    expected = np.array([_NORMAL.inv_cdf(share) for share in shares.clip(1e-15, 1 - 1e-15)])
    found = misses.quantiles(shares)
    reach, (lower, upper) = _NORMAL.inv_cdf(0.5 / size), misses.quantiles(np.array([0.25, 0.75]))
    x, y = Axis.spanning("Normal quantile", [reach, -reach]), Axis.spanning("Residual", misses.scores[[0, -1]])
    ends = (lower + upper) / 2 + np.array([x.start, x.end]) * (upper - lower) / (2 * _NORMAL.inv_cdf(0.75))
    line = Strokes(x.start, ends[0], x.end, ends[1], label="Normal, through the quartiles", dashed=True)
    behind = _rows_behind(study, misses, found)

    def hit(study: Study, at_x: float, at_y: float) -> Hit | None:
        if (place := nearest(view or Viewport(x, y), expected, found, at_x, at_y)) is None:
            return None
        value = float(found[place])
        own, rows = behind[RESIDUAL.values(study, behind) == value], InRanges((Range(RESIDUAL, value, value),))
        who = row_name(study, int(own[0])) if len(own) == 1 else counted(len(own)) if len(own) else "One of many rows"
        return Hit(f"{who}: residual {number(value)}", (expected[place], value), rows=rows)

    def rows_in(study: Study, box: Viewport) -> InRanges | None:
        inside = found[box.holds(expected, found)]
        return InRanges((Range(RESIDUAL, inside[0], inside[-1]),)) if len(inside) else None

    def places(study: Study, rows: Ints) -> tuple[Floats, Floats]:
        values = RESIDUAL.values(study, rows)
        return _normal_quantiles(_share_up_to(misses, values, 0.5)), values

    layers = (Dots(expected, found, own_ink(study), size=5, opacity=0.7), line)
    return Chart(x, y, layers, fixed_caption("Normal residuals lie along the line"), hit, link=Link(rows_in, places))


@chart("errors", "Rows within an error", NEEDS, is_regression)
@for_viewport
def errors(study: Study, view: Viewport | None) -> Chart:
    lines, reach, inks = list[Line](), [0.0], model_inks(study)
    for model in study.models:
        evaluation = model.regression
        sizes, shares = _sorted(evaluation, absolute=True), np.linspace(0, 1, CURVE_POINTS)
        reach.append(sizes.quantiles(shares)[-5])
        if view:
            closer = np.clip(view.y.span, _share_up_to(sizes, view.x.start, 0), _share_up_to(sizes, view.x.end))
            shares = np.union1d(shares, np.linspace(closer[0], closer[1], CURVE_POINTS))
        label = f"{shortened(evaluation.name)}: {figures_text(evaluation, regression.mae)}"
        lines.append(Line(sizes.quantiles(shares), shares, inks[model.name], label, name=shortened(evaluation.name)))
    own, sizes = lines[study.models.index(study.model)], _sorted(study.model.regression, absolute=True)
    x, y = axis_for("Absolute error", reach, own.x, is_logarithmic(study)), Axis.of_shares("Share of rows")

    def hit(study: Study, x: float, y: float) -> Hit | None:
        share = _share_up_to(sizes, x)
        return Hit(f"{percent(share)} of the rows are within {number(x, 3)}", (x, share)) if x >= 0 else None

    def rows_in(study: Study, box: Viewport) -> InRanges:
        return InRanges((Range.drawn(ERROR, max(box.x.start, 0), max(box.x.end, 0)),))

    def places(study: Study, rows: Ints) -> tuple[Floats, Floats]:
        values = ERROR.values(study, rows)
        return values, _share_up_to(sizes, values)

    caption, link = fixed_caption("The higher curve is the better model"), Link(rows_in, places, "x")
    return Chart(x, y, tuple(lines), caption, hit, names_models=True, link=link, takes_log=True)
