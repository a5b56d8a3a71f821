"""Rows as dots while they can be told apart, and as their density while they can't."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats, Ints
from core.charts.axis import Axis, Viewport
from core.charts.chart import Hit, Link
from core.charts.inks import MUTED, Ink, own_ink, series_ink
from core.charts.layers import Boxes, Dots, Layer
from core.evaluation.groups import OTHER, GroupBy, forms_groups, groups_of, ways_to_group
from core.reading.column import SAMPLE_ROWS, Column, sample_rows
from core.results.rows.ranges import InRanges, Listed, Quantity, Range, row_name, stretches
from core.wording import counted, quoted, shortened

MOST_DOTS = SAMPLE_ROWS
DENSITY_BINS = 80
COLOURS = (
    *map(series_ink, range(7)),
    Ink("#86b9dd", "#c4e3f7"),
    Ink("#8a9a1b", "#c5d455"),
    Ink("#8b1a4f", "#ff6fa3"),
    Ink("#14532d", "#6b9a78"),
    Ink("#e6a5a0", "#b0605a"),
)
MOST_OFFERED = 200
TURNS, FEWEST_IN_TURNS = 6, 500
# How near the pointer must be to a dot, as a share of the view.
REACH = 0.035


@dataclass(frozen=True, eq=False)
class Extent:
    """A quantity's lowest and highest value, and a few thousand of its values."""

    ends: tuple[float, float]
    sample: Floats


def extent_of(study: Study, quantity: Quantity) -> Extent:
    def measure() -> Extent:
        ends, samples = [], []
        for rows in stretches(study.table.row_count):
            values = quantity.values(study, rows)
            if len(values := values[np.isfinite(values)]):
                ends += [values.min(), values.max()]
                samples.append((values[sample_rows(len(values))], len(values)))
        share = min(1, SAMPLE_ROWS / sum(size for _, size in samples))
        picks = (
            own[np.linspace(0, len(own) - 1, int(np.ceil(size * share - 1e-9))).astype(int)] for own, size in samples
        )
        return Extent((float(min(ends)), float(max(ends))), np.concatenate(list(picks)))

    return study.evaluation.remembered(("extent", quantity), measure)


def colourable(study: Study) -> list[str]:
    """Not those of names that hardly repeat, since nearly every dot would get the colour of “Other”."""

    def are_names(column: Column) -> bool:
        is_varied = column.variety > max(len(COLOURS), min(study.table.row_count, SAMPLE_ROWS) / 2)
        return is_varied and ways_to_group(column) == (GroupBy.VALUES,)

    return [one.name for one in study.table.columns[:MOST_OFFERED] if forms_groups(one) and not are_names(one)]


def _colours(study: Study) -> tuple[list[str], Ints] | None:
    """The groups' names, and each row's place among them. The rarer of many groups share one colour."""
    name = study.analysis.looks.colour_by
    if not (name and (column := study.table.find(name)) and forms_groups(column)):
        return None

    def group() -> tuple[list[str], Ints]:
        groups = groups_of(column)
        sizes = sum(
            np.bincount(groups.codes[rows], minlength=len(groups.names)) for rows in stretches(len(groups.codes))
        )
        assert isinstance(sizes, np.ndarray)
        kept = np.sort(np.argsort(-sizes, kind="stable")[: min(len(COLOURS), np.count_nonzero(sizes))])
        places = np.full(len(sizes), len(kept), np.int8)
        places[kept] = np.arange(len(kept))
        return [*(groups.names[code] for code in kept), f"{OTHER} values"], places[groups.codes]

    return study.evaluation.remembered(("colours", name), group)


def _bins_of(axis: Axis, values: Floats) -> Ints:
    bins: Ints = np.clip((axis.share_at(values) * DENSITY_BINS).astype(np.int32), 0, DENSITY_BINS - 1)
    return bins


class Scatter:
    """The rows that lie in a viewport. `rows` are those of them that get a dot."""

    def __init__(self, study: Study, across: Quantity, up: Quantity, view: Viewport) -> None:
        self._across, self._up, self._view, self._ink = across, up, view, own_ink(study)
        self._colours, self._coloured_by = _colours(study), study.analysis.looks.colour_by
        self._totals, weights, found = np.zeros(DENSITY_BINS**2), study.evaluation.weights, []
        for part in stretches(study.table.row_count):
            x, y = across.values(study, part), up.values(study, part)
            inside = np.flatnonzero(view.holds(x, y))
            cells = _bins_of(view.y, y[inside]) * DENSITY_BINS + _bins_of(view.x, x[inside])
            self._totals += np.bincount(cells, None if weights is None else weights[part][inside], DENSITY_BINS**2)
            found.append((inside + part.start).astype(np.int32))
        rows = np.concatenate(found)
        self._is_dense = len(rows) > MOST_DOTS
        self.rows = rows[:0] if self._is_dense and not self._colours else rows[sample_rows(len(rows))]
        self._x, self._y = across.values(study, self.rows), up.values(study, self.rows)
        self._edges = [axis.value_at(np.linspace(0, 1, DENSITY_BINS + 1)) for axis in (view.x, view.y)]

    @property
    def remark(self) -> str:
        """For the caption."""
        dots = f"{len(self.rows):,} sampled dots are coloured" if self._is_dense else "Coloured"
        return f"{dots} by {quoted(str(self._coloured_by), 30)}" if self._colours else ""

    def _density(self) -> Boxes:
        (x, y), totals = self._edges, self._totals
        row, column = np.divmod(np.flatnonzero(totals), DENSITY_BINS)
        filled = np.log1p(totals[totals > 0] / totals[totals > 0].min())
        opacity = 0.2 + (0.3 if self._colours else 0.79) * filled / filled.max()
        ink = MUTED if self._colours else self._ink
        return Boxes(x[column], x[column + 1], y[row], y[row + 1], ink, "Density of rows", opacity)

    @property
    def layers(self) -> tuple[Layer, ...]:
        under = (self._density(),) if self._is_dense else ()
        size, opacity = (7, 0.8) if len(self.rows) < 100 else (4, 0.6) if self._is_dense else (5, 0.5)
        if not self._colours:
            return under or (Dots(self._x, self._y, self._ink, size=size, opacity=opacity),)
        names, groups = self._colours[0], self._colours[1][self.rows]
        inks = [*COLOURS[: len(names) - 1], MUTED]
        # Groups are drawn in turns, or the last would hide the others where dots are many.
        turns, dots = 1 if len(groups) < FEWEST_IN_TURNS else TURNS, list[Layer]()
        for turn, place in product(range(turns), np.unique(groups).tolist()):
            own, label = np.flatnonzero(groups == place)[turn::turns], "" if turn else names[place]
            dots.append(Dots(self._x[own], self._y[own], inks[place], label, size, opacity + 0.15))
        return (*under, *dots)

    def _dot_near(self, study: Study, x: float, y: float) -> Hit | None:
        place = nearest(self._view, self._x, self._y, x, y)
        if place is None:
            return None
        x, y = float(self._x[place]), float(self._y[place])
        rows = Listed(tuple(self.rows[(self._x == x) & (self._y == y)].tolist()))
        name = row_name(study, rows.rows[0]) + (f" and {counted(len(rows.rows) - 1, 'other')}" * (len(rows.rows) > 1))
        values = (
            f"{shortened(one.name, 20)} {one.spell(study, at, 4)}" for one, at in ((self._up, y), (self._across, x))
        )
        return Hit(f"{name}: {', '.join(values)}", (x, y), rows=rows)

    def hit(self, study: Study, x: float, y: float) -> Hit | None:
        if (dot := self._dot_near(study, x, y)) or not (self._is_dense and self._view.holds(x, y)):
            return dot
        column, row = (int(_bins_of(axis, np.array([at]))[0]) for axis, at in ((self._view.x, x), (self._view.y, y)))
        if not (total := self._totals[row * DENSITY_BINS + column]):
            return None
        sides = zip((self._across, self._up), self._edges, (column, row), strict=True)
        cell = InRanges(tuple(Range(one, float(edges[at]), float(edges[at + 1])) for one, edges, at in sides))
        return Hit(f"{counted(total)} here. Click to see them, or zoom in for single rows.", rows=cell)

    @property
    def link(self) -> Link:
        across, up = self._across, self._up

        def rows_in(study: Study, box: Viewport) -> InRanges:
            return InRanges((Range.drawn(across, box.x.start, box.x.end), Range.drawn(up, box.y.start, box.y.end)))

        return Link(rows_in, lambda study, rows: (across.values(study, rows), up.values(study, rows)))


def nearest(view: Viewport, xs: Floats, ys: Floats, x: float, y: float) -> int | None:
    """The place of the point that is drawn nearest to (x, y), if any is within reach."""
    gaps = np.hypot(view.x.share_at(xs) - view.x.share_at(x), view.y.share_at(ys) - view.y.share_at(y))
    gaps = np.nan_to_num(gaps, nan=np.inf)
    return int(np.argmin(gaps)) if len(gaps) and gaps.min() <= REACH else None
