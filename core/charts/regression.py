"""Charts of predicted amounts and their residuals."""

from dataclasses import replace

import numpy as np

from core.analysis.analysis import Axes
from core.analysis.study import Study
from core.arrays import Floats
from core.charts.axis import Axis, Viewport
from core.charts.chart import Chart, chart, fixed_caption, for_viewport
from core.charts.inks import BLUE, MUTED, ORANGE, PURPLE, RED
from core.charts.layers import Boxes, Layer, Line, Strokes, Text
from core.charts.scales import axis_for, wants_log
from core.charts.scatter import Scatter, extent_of
from core.evaluation.regression import Regression
from core.metrics import regression
from core.metrics.metric import Estimate, Metric
from core.results.amounts.variation import sums_of
from core.results.figures import value_text
from core.results.fits import equation
from core.results.presenting import presenter
from core.results.rows.columns import Rows
from core.results.rows.ranges import ACTUAL, PREDICTED, RESIDUAL, Quantity
from core.wording import counted, number, shortened

LINE_POINTS = 300
NEEDS = "predicted amounts and outcomes"


def is_regression(study: Study) -> bool:
    if not (isinstance(study.evaluation, Regression) and study.has_outcomes):
        return False
    return isinstance(regression.mse.overall(study.evaluation), Estimate)


def figures_text(evaluation: Regression, *metrics: Metric) -> str:
    return ", ".join(f"{m.label} {value_text(m, m.overall(evaluation))}" for m in metrics)


def _both(study: Study) -> tuple[list[float], Floats]:
    """The ends and a sample of the actual and the predicted amounts together."""
    actual, predicted = extent_of(study, ACTUAL), extent_of(study, PREDICTED)
    return [*actual.ends, *predicted.ends], np.append(actual.sample, predicted.sample)


def is_logarithmic(study: Study) -> bool:
    """One answer for all the charts of a model's amounts, so that they can be read together."""
    return wants_log(study.analysis.looks.axes, *_both(study))


def _scatter_chart(scatter: Scatter, whole: Viewport, guide: Layer, caption: str) -> Chart:
    return Chart(
        whole.x,
        whole.y,
        (*scatter.layers, guide),
        fixed_caption(". ".join(filter(None, (scatter.remark, caption)))),
        scatter.hit,
        link=scatter.link,
        takes_log=True,
        takes_colour=True,
    )


@chart("actual-predicted", "Actual against predicted", NEEDS, is_regression)
@for_viewport
def actual_predicted(study: Study, view: Viewport | None) -> Chart:
    evaluation = study.model.regression
    name = shortened(evaluation.outcome, 24)
    labels = ("Predicted", name) if name.lower().startswith("actual") else (f"Predicted {name}", f"Actual {name}")
    x, y = (axis_for(label, *_both(study), is_logarithmic(study)) for label in labels)
    perfect = Strokes(x.start, x.start, x.end, x.end, label="Perfect prediction", dashed=True)
    scatter = Scatter(study, PREDICTED, ACTUAL, view or Viewport(x, y))
    leading = presenter(study).headlines_for(evaluation)[0]
    return _scatter_chart(scatter, Viewport(x, y), perfect, figures_text(evaluation, leading, regression.rmse))


@chart("residuals", "Residuals against predicted", NEEDS, is_regression)
@for_viewport
def residuals(study: Study, view: Viewport | None) -> Chart:
    predicted, misses, log = extent_of(study, PREDICTED), extent_of(study, RESIDUAL), is_logarithmic(study)
    x = axis_for("Predicted", predicted.ends, predicted.sample, log)
    y = axis_for("Actual − predicted", [0, *misses.ends], misses.sample, log)
    scatter = Scatter(study, PREDICTED, RESIDUAL, view or Viewport(x, y))
    # Errors that grow with the amounts are usual where those span powers of ten.
    caption = (
        "Above the line, the prediction was too low" if log else "A good model leaves an even band, with no pattern"
    )
    return _scatter_chart(
        scatter, Viewport(x, y), Strokes(x.start, 0, x.end, 0, label="No error", dashed=True), caption
    )


@chart("sums-of-squares", "How the variation splits", NEEDS, is_regression)
def sums_of_squares(study: Study) -> Chart:
    evaluation = study.model.regression
    total, explained, residual, cross = sums_of(evaluation)
    bars = [
        ("Total", 0.0, total, MUTED),
        ("Explained", 0.0, explained, BLUE),
        ("Residual", explained, residual, ORANGE),
    ]
    if cross:
        bars.append(("Cross term", explained + residual, cross, PURPLE))
    x = Axis("Sum of squares", 0, max(total, explained + residual) * 1.03 or 1)
    layers: list[Layer] = []
    for place, (_, start, size, ink) in enumerate(bars):
        layers.append(Boxes(start, start + size, place - 0.3, place + 0.3, ink, opacity=0.55))
        centre = start + size / 2 if abs(size) > 0.3 * x.end else min(start, start + size) - 0.14 * x.end
        centre = centre if centre > 0.1 * x.end else max(start, start + size) + 0.14 * x.end
        layers.append(Text(centre, place, number(size, 5), bold=True, room=(0.28 * x.end, 0.6)))
    r2, squared = (value_text(one, one.overall(evaluation)) for one in (regression.r2, regression.correlation_squared))
    caption = f"R² = 1 − residual ÷ total = {r2}, squared correlation {squared}"
    return Chart(
        x,
        Axis.of_names("Part", tuple(name for name, *_ in bars), downwards=True),
        tuple(layers),
        fixed_caption(caption),
    )


def _has_one_predictor(study: Study) -> bool:
    fit = study.model.fit
    return bool(fit and fit.train and len(fit.equation.design.predictors) == 1 and not fit.equation.design.levels)


def _of_training_rows(name: str, fit: str, predictor: str | None = None) -> Quantity:
    """A predictor of the fit that wrote the column `fit`, or else its outcome."""

    def values(study: Study, rows: Rows) -> Floats:
        own = study.source.fit_of(fit)
        if not (own and own.train):
            return np.full(len(study.evaluation.truth[rows]), np.nan)
        outcomes = own.train.actual if isinstance(own.train, Regression) else own.train.truth
        found = own.recipe.view_of(study.table)[predictor].numbers if predictor else outcomes
        return np.where(own.train.truth[rows] >= 0, found[rows], np.nan)

    return Quantity(name, values)


@chart("fit-line", "The fitted line", "a fit on one numeric predictor", _has_one_predictor)
@for_viewport
def fit_line(study: Study, view: Viewport | None) -> Chart:
    fit = study.model.fit
    assert fit and fit.train
    name, rows, column = fit.equation.design.predictors[0], fit.train.judged, fit.equation.column
    across, up = study.evaluation.remembered(
        "fit line", lambda: (_of_training_rows(name, column, name), _of_training_rows(fit.recipe.actual, column))
    )
    xs, ys, fitted = across.values(study, slice(None))[rows], extent_of(study, up), fit.columns[0].numbers[rows]
    # A straight line is this chart's point, so its axes are logarithmic only on request.
    log, given = study.analysis.looks.axes is Axes.LOG, extent_of(study, across)
    x, ends = axis_for(shortened(name, 40), given.ends, given.sample, log), [*ys.ends, fitted.min(), fitted.max()]
    if fit.positive:
        y = Axis.spanning(shortened(f"Chance of “{fit.positive}”", 28), ends, percent=True)
    else:
        y = axis_for(shortened(fit.recipe.actual, 28), ends, ys.sample, log)
    view, order = view or Viewport(x, y), fit.train.remembered("by predictor", lambda: np.argsort(xs).astype(np.int32))
    ranks = np.searchsorted(xs[order], view.x.value_at(np.linspace(0, 1, LINE_POINTS)))
    along = order[np.clip(np.append(ranks[0] - 1, ranks), 0, len(xs) - 1)]
    caption = shown = counted(len(xs), "training row")
    if isinstance(fit.train, Regression) and fit.equation.design.names[1:] == [name]:
        r2 = value_text(regression.r2, regression.r2.overall(fit.train), True)
        caption = f"Training R² {r2} = correlation² = ({np.corrcoef(xs, fit.train.actual[rows])[0, 1]:.4f})²"
    line = Line(xs[along], fitted[along], RED, f"{fit.title}, on {shortened(name)}")
    drawn = _scatter_chart(Scatter(study, across, up, view), Viewport(x, y), line, caption)
    return replace(drawn, rows=shown, finding=equation(fit))
