"""Oracles for the confusion grid, the breakdowns, and the charts of amounts and fits."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial import KDTree

from core.charts.layers import Band, Boxes, Dots, Line, Strokes, Text
from tests.oracles.cases import NEGATIVE, POSITIVE
from tests.oracles.drawn import checks, same, says, share_interval
from tests.oracles.metrics import expected


def _centres(boxes):
    x, y = (np.atleast_1d(np.round((a + b) / 2)) for a, b in ((boxes.left, boxes.right), (boxes.bottom, boxes.top)))
    return set(zip(x.tolist(), y.tolist(), strict=True))


def _two_class_grid(drawn, rows):
    assert drawn.x.names == drawn.y.names == (POSITIVE, NEGATIVE)
    places = {"True positive": (0, 0), "False positive": (0, 1), "False negative": (1, 0), "True negative": (1, 1)}
    for (name, place), count in zip(places.items(), rows.cells, strict=True):
        text = drawn.text_at(*place)
        assert name.lower() in text.lower()
        says(text, count, count / rows.weights.sum())
        assert (
            f"Really “{drawn.y.names[place[1]]}”, predicted “{drawn.x.names[place[0]]}”"
            in drawn.under_pointer(*place).text
        )
    assert set().union(*map(_centres, drawn.all(Boxes))) == set(places.values())


def _class_grid(drawn, rows):
    names = [name.split(" · ")[-1] for name in drawn.y.names]
    assert drawn.x.names in (tuple(names), tuple(str(place + 1) for place in range(len(names))))
    cells = pd.Series(rows.w).groupby([rows.predicted, rows.y]).sum()
    predicted, y = (cells.index.get_level_values(level) for level in (0, 1))
    sizes = cells.groupby(y).sum().reindex(y.union(predicted).unique(), fill_value=0)
    if others := sizes.index.difference(names).tolist():
        says(names[-1], len(others))
        assert sizes[others].max() <= sizes[names[:-1]].min()
    # A class that is not named gets -1, which is the last place.
    counts = cells.groupby([pd.Index(names).get_indexer(labels) % len(names) for labels in (predicted, y)]).sum()
    texts = pd.DataFrame([(round(one.x), round(one.y), one.text) for one in drawn.all(Text)])
    texts = texts.groupby([0, 1])[2].agg(" ".join)
    assert set(texts.index) == set(counts.index)
    for (column, row), count in counts.items():
        says(texts[column, row], count, *[count / sizes[names[row]]] if len(names) <= 5 else [])
        pointed = drawn.under_pointer(column, row).text
        assert f"really “{names[row]}”, predicted “{names[column]}”" in pointed
        says(pointed, count)
    assert _centres(drawn.one(Boxes, "Correct")) == {(x, y) for x, y in counts.index if x == y}
    assert _centres(drawn.one(Boxes, "Incorrect")) == {(x, y) for x, y in counts.index if x != y}
    assert not _centres(drawn.one(Boxes)) & set(counts.index)
    says(drawn.caption, rows.w @ (rows.y == rows.predicted), rows.w.sum())


@checks("confusion")
def confusion(drawn, case):
    drawn.axes("Predicted", "Actual")
    (_two_class_grid if case.task == "binary" else _class_grid)(drawn, case.rows)


@checks("class-recall")
def class_recall(drawn, case):
    drawn.axes("Recall", "Actual class")
    names, bars = drawn.y.names, drawn.all(Strokes)
    assert len(names) == min(50, len(np.unique(case.rows.y)))
    for rows, bar in zip(case.models, bars, strict=True):
        dots = drawn.one(Dots, rows.name or drawn.left[0].label)
        same(np.round([dots.y, bar.y0, bar.y1]), np.arange(len(names)))
        for name, recall, low, high in zip(names, dots.x, bar.x0, bar.x1, strict=True):
            same(recall, np.average(rows.predicted == name, weights=rows.w * (rows.y == name)))
            share_interval(low, high, rows, rows.predicted == name, rows.y == name)


@checks("by-model")
def by_model(drawn, case):
    keys = {"ROC AUC": "roc_auc", "Accuracy": "accuracy", "R²": "r2", "WAPE": "wape", "Brier score": "brier"}
    key = (keys | {"Balanced accuracy": "balanced_accuracy", "Total value": "value"})[drawn.x.label]
    figures = {rows.name: expected(case.task, key, rows) for rows in case.models}
    dots, bars = drawn.all(Dots), drawn.all(Strokes)
    same([one.x for one in dots], sorted(figures.values(), reverse=key not in ("wape", "brier")))
    for place, (name, dot, bar) in enumerate(zip(drawn.y.names, dots, bars, strict=True)):
        same((dot.x, dot.y, bar.y0, bar.y1), (next(v for n, v in figures.items() if n[:9] == name[:9]), *[place] * 3))
        assert bar.x0 < dot.x < bar.x1
        drawn.in_view((bar.x0, bar.x1), place)


@checks("segments")
def segments(drawn, case):
    key, label = {"binary": ("recall", "Recall"), "multiclass": ("accuracy", "Accuracy"), "regression": ("r2", "R²")}[
        case.task
    ]
    drawn.axes(label, "site")
    assert sorted(drawn.y.names) == sorted(case.segments)
    drawn.upright("All rows", expected(case.task, key, case.rows))
    dots, bars = drawn.one(Dots, case.rows.name if case.models[1:] else "Segment"), drawn.one(Strokes, "95%")
    parts = [case.rows.only(case.segments[name]) for name in drawn.y.names]
    same(dots.x, [expected(case.task, key, rows) for rows in parts])
    same((dots.y, bars.y0, bars.y1), np.arange(len(parts)))
    assert tuple(drawn.under_pointer(0, place).segment for place in range(len(parts))) == drawn.y.names
    drawn.in_view(dots.x, dots.y)
    assert not np.any((bars.x0 > dots.x) | (dots.x > bars.x1))
    for rows, low, high in zip(parts, bars.x0, bars.x1, strict=True):
        if key == "recall" and rows.y.any():
            share_interval(low, high, rows, rows.flags, rows.y)


def _figures(rows, *keys):
    return [expected("regression", key, rows) for key in keys]


def _scatter(drawn, x, y, weights):
    """Dots, or for many rows a grid whose cells darken with the weight in them."""
    drawn.in_view(x, y)
    if len(x) <= 5_000:
        dots = drawn.one(Dots)
        assert len(dots.x) == len(x)
        same(*(np.array(pair)[:, np.lexsort(pair)] for pair in ((dots.y, dots.x), (y, x))))
        return
    cells = drawn.one(Boxes, "Density")
    sides = ((drawn.x, cells.left, cells.right), (drawn.y, cells.bottom, cells.top))
    edges = [np.linspace(a.start, a.end, round((a.end - a.start) / (high - low)[0]) + 1) for a, low, high in sides]
    totals = np.histogram2d(x, y, edges, weights=weights)[0]
    shaded = totals[
        tuple(np.digitize((low + high) / 2, own) - 1 for own, (_, low, high) in zip(edges, sides, strict=True))
    ]
    assert len(shaded) == np.count_nonzero(totals)
    same(shaded.sum(), weights.sum())
    assert np.all(np.diff(cells.opacity[np.argsort(shaded)]) > -1e-9)
    assert np.ptp(cells.opacity) > 0.3


def _quantiles(rows, values, found, shares):
    """No more than each share of the weight lies below its quantile, and no less at or below it."""
    below = pd.Series(rows.w).groupby(values).sum().cumsum() / rows.w.sum()
    for side, sign, nudge in (("left", 1, -1e-9), ("right", -1, 1e-9)):
        reached = np.append(0, below)[below.index.searchsorted(np.asarray(found) + nudge, side)]
        assert np.all(sign * (reached - shares) <= 1e-9)


@checks("actual-predicted")
def actual_predicted(drawn, case):
    drawn.axes("Predicted", "Actual")
    drawn.straight("Perfect", lambda x: x)
    _scatter(drawn, case.rows.predicted, case.rows.y, case.rows.w)
    says(drawn.caption, *_figures(case.rows, "wape" if "WAPE" in drawn.caption else "r2", "rmse"))


@checks("prediction-interval")
def prediction_interval(drawn, case):
    drawn.axes("lowest prediction", "Actual − predicted")
    rows, band = case.rows, drawn.one(Band, "80% prediction interval")
    inside, outside = drawn.one(Dots, "Inside"), drawn.one(Dots, "Outside")
    order = np.argsort(places := np.append(inside.x, outside.x))
    heights, is_inside = np.append(inside.y, outside.y)[order], order < len(inside.x)
    assert np.all((band.x[::2] < places[order]) & (places[order] < band.x[1::2]))
    every = np.column_stack((rows.ends - rows.predicted[:, None], rows.residuals))
    shown = np.column_stack((band.low[::2], band.high[1::2], heights))
    if len(every) > 400:
        gaps, picked = KDTree(every).query(shown)
        same(gaps, 0)
        assert len(set(picked)) == 400
    else:
        same(shown, every[picked := np.argsort(rows.predicted, kind="stable")])
    assert np.all(np.diff(rows.predicted[picked]) >= 0)
    assert np.array_equal(is_inside, rows.covered[picked])
    drawn.in_view(places, shown)
    says(drawn.caption, *_figures(rows, "interval_coverage"))


@checks("residuals")
def residuals(drawn, case):
    drawn.axes("Predicted", "Actual − predicted")
    assert "Actual" not in drawn.x.label
    drawn.straight("No error", lambda x: 0)
    _scatter(drawn, case.rows.predicted, case.rows.residuals, case.rows.w)


@checks("residual-histogram")
def residual_histogram(drawn, case):
    rows, bars = case.rows, drawn.one(Boxes)
    drawn.axes("Actual − predicted", "Rows")
    drawn.upright("No error", 0)
    same(bars.top, np.histogram(rows.residuals, np.append(bars.left, bars.right[-1]), weights=rows.w)[0])
    same(bars.top.sum(), rows.w.sum())
    same(bars.left[1:], bars.right[:-1])
    same(bars.bottom, 0)
    drawn.in_view(bars.left, bars.top)
    says(drawn.caption, *_figures(rows, "bias", "mae"))


@checks("normal-quantiles")
def normal_quantiles(drawn, case):
    rows, dots, line = case.rows, drawn.one(Dots), drawn.one(Strokes, "through the quartiles")
    drawn.axes("Normal quantile", "Residual")
    positions = stats.norm.ppf((np.arange(rows.size) + 0.5) / rows.size)
    same(*((dots.x[[0, -1]], positions[[0, -1]]) if rows.size > 600 else (dots.x, positions)))
    _quantiles(rows, rows.residuals, dots.y, stats.norm.cdf(dots.x))
    quartiles = np.interp(stats.norm.ppf([0.25, 0.75]), (line.x0, line.x1), (line.y0, line.y1))
    _quantiles(rows, rows.residuals, quartiles, np.array([0.25, 0.75]))
    drawn.in_view(dots.x, dots.y)


@checks("errors")
def errors(drawn, case):
    drawn.axes("Absolute error", "Share of rows")
    for rows in case.models:
        line = drawn.one(Line, f"{rows.name}: MAE")
        same(line.y, np.linspace(0, 1, len(line.y)))
        _quantiles(rows, np.abs(rows.residuals), line.x, line.y)
        says(line.label, *_figures(rows, "mae"))


@checks("sums-of-squares")
def sums_of_squares(drawn, case):
    drawn.axes("Sum of squares", "Part")
    assert drawn.y.names == ("Total", "Explained", "Residual", "Cross term")
    sums = _figures(case.rows, "ss_total", "ss_explained", "ss_residual", "ss_cross")
    starts = (0, 0, sums[1], sums[1] + sums[2])
    for place, (bar, text) in enumerate(zip(drawn.all(Boxes), drawn.all(Text), strict=True)):
        same(((bar.bottom + bar.top) / 2, text.y), place)
        same((bar.left, bar.right), (starts[place], starts[place] + sums[place]), 1e-7 * sums[0])
        says(text.text, sums[place])
    says(drawn.caption, *_figures(case.rows, "r2", "correlation_squared"))


@checks("fit-line")
def fit_line(drawn, case):
    x, y, fitted = case.training
    drawn.axes("dose", f"Chance of “{POSITIVE}”" if case.task == "binary" else "actual")
    _scatter(drawn, x, y, np.ones(len(x)))
    line = drawn.one(Line, "dose")
    same(line.x[[0, -1]], (x.min(), x.max()))
    same(line.y, np.interp(line.x, np.sort(x), fitted[np.argsort(x)]), 1e-7)
