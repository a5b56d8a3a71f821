"""The register of chart oracles, and the tools that they read a chart with."""

import re

import numpy as np
import pytest
from scipy.spatial import KDTree
from statsmodels.stats.proportion import proportion_confint

from core.charts.layers import Strokes, Text

CHARTS = {}


def checks(name):
    """Registers `function(drawn, case)` as the oracle of a chart. It must take every layer."""
    return lambda function: CHARTS.setdefault(name, function)


def same(found, expected, within=1e-9):
    found, expected = np.broadcast_arrays(*(np.asarray(one, float) for one in (found, expected)))
    assert found.size
    np.testing.assert_allclose(found, expected, rtol=1e-9 if within <= 1e-9 else 0, atol=within)


def says(text, *numbers):
    """The text holds these numbers in this order, each to as many digits as it shows."""
    shown = iter(re.findall(r"(?<![\w.])([-−]?\d[\d,]*(?:\.(\d+))?)(e[-+]?\d+)?(%?)", text))

    def is_shown(number, digits, decimals, exponent, percent):
        unit = float("1" + exponent) / (100 if percent else 1)
        value = float(digits.replace(",", "").replace("−", "-")) * unit
        return abs(value - number) <= 0.5001 * unit * 10.0 ** -len(decimals)

    for number in numbers:
        assert np.isnan(number) or any(is_shown(number, *parts) for parts in shown), f"{number} is not in “{text}”"


def share_interval(low, high, rows, hits, among):
    """Wilson's interval where rows count alike. Otherwise, one that holds the share."""
    share = rows.w @ (hits & among) / (rows.w @ among)
    if rows.sampled or rows.prevalence:
        assert low - 1e-9 <= share <= high + 1e-9
    else:
        assert (low, high) == pytest.approx(
            proportion_confint(rows.w @ (hits & among), rows.w @ among, method="wilson")
        )


class Drawn:
    """A chart's fixed and live layers. Each is handed out once, so that what nobody checked is left over."""

    def __init__(self, chart, live, study):
        self.under_pointer = lambda x, y: chart.hit(study, x, y)
        self.x, self.y, self.caption = live.x or chart.x, live.y or chart.y, live.caption
        self.left = [*chart.layers, *live.layers]

    def axes(self, across, up):
        """Each axis's label holds these words, and numbers rise to the right and upwards."""
        for axis, words in ((self.x, across), (self.y, up)):
            assert words.lower() in axis.label.lower()
            assert axis.names or axis.start < axis.end

    def all(self, kind, label=""):
        """With no label, the layers that have none."""
        named = [(one, getattr(one, "label", "")) for one in self.left if isinstance(one, kind)]
        found = [one for one, own in named if (label in own if label else not own)]
        self.left = [one for one in self.left if not any(one is taken for taken in found)]
        return found

    def one(self, kind, label=""):
        found = self.all(kind, label)
        assert len(found) == 1, f"{len(found)} layers of {kind.__name__} labelled “{label}”"
        return found[0]

    def in_view(self, x, y):
        for axis, values in ((self.x, x), (self.y, y)):
            assert min(axis.start, axis.end) <= np.nanmin(values) <= np.nanmax(values) <= max(axis.start, axis.end)

    def straight(self, label, height):
        """A line across the chart, whose height at x is `height(x)`."""
        line = self.one(Strokes, label)
        assert line.x1 - line.x0 > 0.8 * (self.x.end - self.x.start)
        same((line.y0, line.y1), (height(line.x0), height(line.x1)))

    def upright(self, label, x):
        line = self.one(Strokes, label)
        same((line.x0, line.x1), x)
        same(sorted((line.y0, line.y1)), sorted((self.y.start, self.y.end)))

    def text_at(self, x, y):
        """The texts at a point, or in the cell of a grid around it, from the top down."""
        near = [one for one in self.left if isinstance(one, Text) and max(abs(one.x - x), abs(one.y - y)) < 0.45]
        self.left = [one for one in self.left if not any(one is taken for taken in near)]
        return " ".join(one.text for one in sorted(near, key=lambda one: one.y))

    def follows(self, line, x, y, thinned):
        """Its points are the curve's, in order. If it is thinned, no point of the curve is 1% of an axis from it."""
        self.in_view(line.x, line.y)
        spans = np.array([self.x.end - self.x.start, self.y.end - self.y.start])
        ours, exact = (np.column_stack(pair) / spans for pair in ((line.x, line.y), (x, y)))
        ours, exact = (points[np.isfinite(points).all(1)] for points in (ours, exact))
        if not thinned:
            assert ours.shape == exact.shape
            return same(ours, exact)
        gaps, places = KDTree(exact, balanced_tree=False).query(ours)
        same(gaps, 0)
        assert len(ours) < len(exact)
        assert (places[0], places[-1]) == (0, len(exact) - 1)
        assert np.all(np.diff(places) > 0)
        travelled = np.append(0, np.cumsum(np.hypot(*np.diff(ours, axis=0).T)))
        path = [np.interp(np.arange(0, travelled[-1], 0.001), travelled, values) for values in ours.T]
        return same(KDTree(np.column_stack(path)).query(exact)[0], 0, within=0.01)
