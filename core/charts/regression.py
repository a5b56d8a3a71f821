"""Charts of predicted amounts and their residuals."""

from statistics import NormalDist

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats
from core.charts.chart import Axis, Boxes, Chart, Dots, Layer, Line, Strokes, Text, chart, fixed_caption
from core.charts.inks import BLUE, MUTED, ORANGE, PURPLE, RED, series_ink
from core.evaluation.regression import Regression
from core.metrics import regression
from core.metrics.metric import Estimate, Metric
from core.results.figures import value_text
from core.results.verdicts import equation
from core.wording import counted, number, shortened

MOST_DOTS = 5_000
DENSITY_BINS = 80
MOST_QUANTILES = 600
NEEDS = "predicted amounts and outcomes"


def is_regression(study: Study) -> bool:
    if not (isinstance(study.evaluation, Regression) and study.has_outcomes):
        return False
    return isinstance(regression.mse.overall(study.evaluation), Estimate)


def _regression(study: Study) -> Regression:
    assert isinstance(study.evaluation, Regression)
    return study.evaluation


def _caption(evaluation: Regression, *metrics: Metric) -> str:
    return ", ".join(f"{m.label} {value_text(m, m.overall(evaluation))}" for m in metrics)


def _bins_of(values: Floats, axis: Axis, count: int) -> tuple[np.ndarray, Floats]:
    places = ((values - axis.start) * (count / (axis.end - axis.start))).astype(np.int32)
    return np.clip(places, 0, count - 1), np.linspace(axis.start, axis.end, count + 1)


def _scatter(x: Floats, y: Floats, weights: Floats, across: Axis, up: Axis) -> Layer:
    """Dots while they can be told apart, and then their density."""
    if len(x) <= MOST_DOTS:
        return Dots(x, y, BLUE, size=7 if len(x) < 100 else 5, opacity=0.8 if len(x) < 100 else 0.5)
    (columns, x_edges), (rows, y_edges) = _bins_of(x, across, DENSITY_BINS), _bins_of(y, up, DENSITY_BINS)
    totals = np.bincount(rows * DENSITY_BINS + columns, weights)
    row, column = np.divmod(np.flatnonzero(totals), DENSITY_BINS)
    filled = np.log1p(totals[totals > 0] / totals[totals > 0].min())
    opacity = 0.2 + 0.79 * filled / filled.max()
    return Boxes(x_edges[column], x_edges[column + 1], y_edges[row], y_edges[row + 1], BLUE, "Density of rows", opacity)


def _quantiles(values: Floats, weights: Floats, shares: Floats) -> Floats:
    if np.ptp(weights) == 0:
        return np.sort(values)[np.minimum((shares * len(values)).astype(np.int64), len(values) - 1)]
    return np.quantile(values, shares, weights=weights, method="inverted_cdf")


def _ends(*arrays: Floats) -> list[float]:
    return [end for values in arrays for end in (values.min(), values.max())]


@chart("actual-predicted", "Actual against predicted", NEEDS, is_regression)
def actual_predicted(study: Study) -> Chart:
    evaluation = _regression(study)
    actual, predicted, weights = evaluation.pairs()
    name = shortened(evaluation.outcome, 24)
    x, y = (Axis.spanning(label, _ends(actual, predicted)) for label in (f"Predicted {name}", f"Actual {name}"))
    if evaluation.outcome.lower().startswith("actual"):
        x, y = (Axis.spanning(label, _ends(actual, predicted)) for label in ("Predicted", name))
    perfect = Strokes(x.start, x.start, x.end, x.end, label="Perfect prediction", dashed=True)
    caption = _caption(evaluation, regression.r2, regression.rmse)
    return Chart(x, y, (_scatter(predicted, actual, weights, x, y), perfect), fixed_caption(caption))


@chart("residuals", "Residuals against predicted", NEEDS, is_regression)
def residuals(study: Study) -> Chart:
    evaluation = _regression(study)
    actual, predicted, weights = evaluation.pairs()
    misses = actual - predicted
    x, y = Axis.spanning("Predicted", _ends(predicted)), Axis.spanning("Actual − predicted", [0, *_ends(misses)])
    layers = (_scatter(predicted, misses, weights, x, y), Strokes(x.start, 0, x.end, 0, label="No error", dashed=True))
    return Chart(x, y, layers, fixed_caption("A good model leaves an even band, with no pattern"))


@chart("residual-histogram", "Histogram of residuals", NEEDS, is_regression)
def residual_histogram(study: Study) -> Chart:
    evaluation = _regression(study)
    actual, predicted, weights = evaluation.pairs()
    misses = actual - predicted
    x = Axis.spanning("Actual − predicted", [0, *_ends(misses)])
    count = int(np.clip(np.sqrt(evaluation.size) * 1.3, 6, 60))
    places, edges = _bins_of(misses, x, count)
    heights = np.bincount(places, weights, count)
    y = Axis("Rows", 0, heights.max() * 1.08)
    layers = (
        Boxes(edges[:-1], edges[1:], 0, heights, BLUE, opacity=0.7),
        Strokes(0, 0, 0, y.end, label="No error", dashed=True),
    )
    return Chart(x, y, layers, fixed_caption(_caption(evaluation, regression.bias, regression.mae)))


@chart("normal-quantiles", "Normal quantile plot", NEEDS, is_regression)
def normal_quantiles(study: Study) -> Chart:
    evaluation = _regression(study)
    actual, predicted, weights = evaluation.pairs()
    misses, size, normal = actual - predicted, evaluation.size, NormalDist()
    if size <= MOST_QUANTILES:
        shares = (np.arange(size) + 0.5) / size
    else:
        shares = np.array([normal.cdf(z) for z in np.linspace(-1, 1, MOST_QUANTILES) * -normal.inv_cdf(0.5 / size)])
    expected = np.array([normal.inv_cdf(share) for share in np.clip(shares, 1e-15, 1 - 1e-15)])
    *found, lower, upper = _quantiles(misses, weights, np.append(shares, (0.25, 0.75)))
    x, y = Axis.spanning("Normal quantile", expected), Axis.spanning("Residual", found)
    ends = (lower + upper) / 2 + np.array([x.start, x.end]) * (upper - lower) / (2 * normal.inv_cdf(0.75))
    line = Strokes(x.start, ends[0], x.end, ends[1], label="Normal, through the quartiles", dashed=True)
    return Chart(
        x,
        y,
        (Dots(expected, found, BLUE, size=5, opacity=0.7), line),
        fixed_caption("Normal residuals lie along the line"),
    )


@chart("sums-of-squares", "How the variation splits", NEEDS, is_regression)
def sums_of_squares(study: Study) -> Chart:
    evaluation = _regression(study)
    sums = (regression.ss_total, regression.ss_explained, regression.ss_residual, regression.ss_cross)
    total, explained, residual, cross = (getattr(m.overall(evaluation), "value", 0.0) for m in sums)
    bars = [
        ("Total", 0.0, total, MUTED),
        ("Explained", 0.0, explained, BLUE),
        ("Residual", explained, residual, ORANGE),
    ]
    if abs(cross) > 1e-9 * (explained + residual):
        bars.append(("Cross term", explained + residual, cross, PURPLE))
    x = Axis("Sum of squares", 0, max(total, explained + residual) * 1.03 or 1)
    layers: list[Layer] = []
    for place, (_, start, size, ink) in enumerate(bars):
        layers.append(Boxes(start, start + size, place - 0.3, place + 0.3, ink, opacity=0.55))
        centre = start + size / 2 if abs(size) > 0.3 * x.end else min(start, start + size) - 0.14 * x.end
        centre = centre if centre > 0.1 * x.end else max(start, start + size) + 0.14 * x.end
        layers.append(Text(centre, place, number(size, 5), bold=True, room=(0.28 * x.end, 0.6)))
    caption = _caption(evaluation, regression.r2, regression.correlation_squared).replace(", S", ", s")
    return Chart(
        x,
        Axis.of_names("Part", tuple(name for name, *_ in bars), downwards=True),
        tuple(layers),
        fixed_caption(caption),
    )


@chart("errors", "Rows within an error", NEEDS, is_regression)
def errors(study: Study) -> Chart:
    shares, layers, reach = np.linspace(0, 1, 400), list[Layer](), [0.0]
    for place, model in enumerate(study.models):
        evaluation = model.evaluation
        assert isinstance(evaluation, Regression)
        actual, predicted, weights = evaluation.pairs()
        sizes = _quantiles(np.abs(actual - predicted), weights, shares)
        label = f"{shortened(evaluation.name, 32)}: {_caption(evaluation, regression.mae)}"
        layers.append(Line(sizes, shares, series_ink(place), label))
        reach.append(sizes[-5])
    caption = fixed_caption("The higher curve is the better model")
    return Chart(
        Axis.spanning("Absolute error", reach),
        Axis.of_shares("Share of rows"),
        tuple(layers),
        caption,
        names_models=True,
    )


def _has_one_predictor(study: Study) -> bool:
    fit = study.model.fit
    return bool(fit and fit.train and len(fit.equation.design.predictors) == 1 and not fit.equation.design.levels)


@chart("fit-line", "The fitted line", "a fit on one numeric predictor", _has_one_predictor)
def fit_line(study: Study) -> Chart:
    fit = study.model.fit
    assert fit and fit.train
    name, rows = fit.equation.design.predictors[0], fit.train.judged
    xs, fitted = fit.recipe.view_of(study.table)[name].numbers[rows], fit.columns[0].numbers[rows]
    ys = fit.train.actual[rows] if isinstance(fit.train, Regression) else fit.train.truth[rows] * 1.0
    x = Axis.spanning(shortened(name, 40), _ends(xs))
    y = Axis.spanning(
        shortened(f"Chance of “{fit.positive}”" if fit.positive else fit.recipe.actual, 28),
        _ends(ys, fitted),
        bool(fit.positive),
    )
    order = np.argsort(xs)
    along = order[np.minimum(np.searchsorted(xs[order], np.linspace(xs.min(), xs.max(), 300)), len(xs) - 1)]
    caption = shown = counted(len(xs), "training row")
    if isinstance(fit.train, Regression) and fit.equation.design.names[1:] == [name]:
        r2, r = (
            value_text(regression.r2, regression.r2.overall(fit.train), True),
            np.corrcoef(xs, ys)[0, 1],
        )
        caption = f"Training R² {r2} = correlation² = ({r:.4f})²"
    line = Line(xs[along], fitted[along], RED, shortened(equation(fit), 70))
    return Chart(x, y, (_scatter(xs, ys, np.ones(len(xs)), x, y), line), fixed_caption(caption), rows=shown)
