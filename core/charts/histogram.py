"""The bars of a histogram: where they meet, how tall they are, and which rows each one holds."""

from dataclasses import dataclass

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats
from core.charts.axis import Axis, Viewport
from core.charts.chart import Link
from core.charts.scales import bar_edges, even_edges
from core.evaluation.ranking import Side
from core.results.rows.ranges import InRanges, Quantity, Range

# A bar that spans more steps than this shows no trace of them.
MOST_GRAINS = 100


@dataclass(frozen=True, eq=False)
class Bars:
    """A bar holds the values at its left edge or, with `closes_right`, those at its right one.

    `bounds` are the edges, but reach to infinity where a bar is the outermost of the whole chart. With a `grain`,
    the values lie half a grain inside the edges.
    """

    quantity: Quantity
    edges: Floats
    bounds: Floats
    grain: float
    closes_right: bool

    @staticmethod
    def along(
        axis: Axis,
        quantity: Quantity,
        ends: tuple[float, float],
        about: int,
        grain: float,
        centred: bool = False,
        closes_right: bool = False,
    ) -> "Bars":
        """For the part of the values, which run between `ends`, that the axis shows."""
        low, high = np.clip(axis.span, *ends).tolist()
        low, high = (low, high) if low < high else axis.span
        grain = grain if grain * MOST_GRAINS * about > high - low else 0.0
        if axis.log_beyond is None and axis.spread_from is None:
            edges = bar_edges(low, high, about, grain, centred)
        else:
            edges = even_edges(axis, low, high, about)
            if grain:
                edges = np.unique(np.append(np.round(edges[:-1] / grain) - 0.5, round(high / grain) + 0.5)) * grain
        first, last = -np.inf if edges[0] <= ends[0] else edges[0], np.inf if edges[-1] >= ends[1] else edges[-1]
        bounds = np.array([first, *edges[1:-1], last])
        is_between = grain and abs(edges[0] / grain % 1 - 0.5) < 0.25
        return Bars(quantity, edges, bounds, grain if is_between else 0.0, closes_right)

    def weights_in(self, side: Side) -> Floats:
        """Bars that close on the right take a side that holds the values' negatives, as a ranking then does."""
        bounds = -self.bounds[::-1] if self.closes_right else self.bounds
        weights: Floats = np.diff(side.weight_below(np.where(bounds == np.inf, len(side), side.rank_of(bounds))))
        return weights[::-1] if self.closes_right else weights

    def place_of(self, value: float) -> int:
        return int(np.clip(np.searchsorted(self.edges, value) - 1, 0, len(self.edges) - 2))

    def rows_of(self, first: int, last: int) -> InRanges:
        if self.grain:
            low, high = (
                round(at / self.grain) * self.grain
                for at in self.edges[[first, last + 1]] + (self.grain / 2, -self.grain / 2)
            )
            return InRanges((Range(self.quantity, low, high, slack=self.grain / 2),))
        low, high = self.bounds[[first, last + 1]].tolist()
        is_open = self.closes_right and low > -np.inf, not self.closes_right and high < np.inf
        return InRanges((Range(self.quantity, low, high, *is_open),))

    @property
    def link(self) -> Link:
        """A box takes in the whole of each bar that it touches."""

        def rows_in(study: Study, box: Viewport) -> InRanges:
            return self.rows_of(*map(self.place_of, box.x.span))

        return Link(rows_in, lambda study, rows: (self.quantity.values(study, rows), None), "x")
