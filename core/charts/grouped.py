"""Ties a chart of groups, such as segments, periods or the cells of a grid, to their rows."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from core.analysis.study import Study
from core.arrays import Amount, Floats, Ints
from core.charts.axis import Axis, Viewport
from core.charts.chart import Link
from core.results.rows.ranges import NO_GROUP, Codes, InGroups
from core.wording import counted, shortened

# A selected row is marked this far from the middle of its cell, clear of the text.
CORNER = 0.37


def _touched(axis: Axis, middles: Floats) -> list[int]:
    """The groups whose middles lie along this side of a box, or else the nearest one."""
    inside = np.flatnonzero(axis.holds(middles))
    return [int(at) for at in inside] or [int(np.argmin(np.abs(middles - (axis.start + axis.end) / 2)))]


def _places_of(codes: Ints, places: Amount) -> Floats:
    found: Floats = np.append(places, np.nan)[np.where((codes >= 0) & (codes < len(places)), codes, -1)]
    return found


def by_code(codes: Ints, shown: Sequence[int]) -> Codes:
    """For a chart that shows the groups with these codes, in this order."""
    places = np.full(max(shown, default=0) + 2, NO_GROUP)
    places[list(shown)] = np.arange(len(shown))
    return lambda study, rows: places[np.clip(codes[rows], -1, len(places) - 1)]


def groups_link(
    along: Literal["x", "y"],
    name_of: Callable[[int], str],
    codes: Codes,
    middles: Floats,
    heights: Floats | None = None,
) -> Link:
    """Group i lies at `middles[i]`, where its rows are marked at `heights[i]`, or else at the edge."""

    def rows_in(study: Study, box: Viewport) -> InGroups | None:
        if not len(middles):
            return None
        wanted = _touched(box.x if along == "x" else box.y, middles)
        ends = dict.fromkeys(shortened(name_of(at), 24) for at in (wanted[0], wanted[-1]))
        return InGroups((" and " if len(wanted) == 2 else " … ").join(ends), codes, tuple(wanted))

    def places(study: Study, rows: Ints) -> tuple[Amount, Amount]:
        own = InGroups.codes_in_use(codes, study, rows)
        at, other = _places_of(own, middles), None if heights is None else _places_of(own, heights)
        return (at, other) if along == "x" else (other, at)

    return Link(rows_in, places, along)


def names_link(names: Sequence[str], codes: Codes) -> Link:
    """For groups that are listed down the chart."""
    return groups_link("y", names.__getitem__, codes, np.arange(len(names)) * 1.0)


def grid_link(size: int, codes: Codes, kind: type[InGroups] = InGroups, height: int | None = None) -> Link:
    """For a grid whose cells are numbered row by row. It is square unless it has a `height` of its own."""
    across, down = np.arange(size) * 1.0, np.arange(height or size) * 1.0

    def rows_in(study: Study, box: Viewport) -> InGroups | None:
        columns, rows = (
            np.flatnonzero((lines + 0.5 > one.span[0]) & (lines - 0.5 < one.span[1]))
            for lines, one in ((across, box.x), (down, box.y))
        )
        cells = tuple(np.add.outer(rows * size, columns).ravel().tolist())
        return kind(f"{counted(len(cells), 'cell')} of the grid", codes, cells) if cells else None

    def places(study: Study, rows: Ints) -> tuple[Amount, Amount]:
        own = InGroups.codes_in_use(codes, study, rows)
        return _places_of(own, np.tile(across, len(down)) + CORNER), _places_of(own, np.repeat(down, size) - CORNER)

    return Link(rows_in, places)
