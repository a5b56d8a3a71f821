"""Which part of a chart is in view, and what is left of its shapes there."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats
from core.charts.axis import Axis, Viewport
from core.charts.chart import Chart
from core.charts.inks import HIGHLIGHT, TEXT
from core.charts.layers import Boxes, Dots, Layer, Line, Text
from core.results.rows.selection import Selection
from core.wording import counted

Span = tuple[float, float]

WHOLE_AXIS = (0.0, 1.0)
NARROWEST = 1e-9
MOST_LIT = 1_500
MOST_PLACED = 50_000
# Rows that have a place on one axis only are marked this far along the other.
EDGE = 0.03
# Shapes are cut this far outside the view, so that their ends and joins are never seen.
OVERHANG = 0.05


def _narrowest(axis: Axis) -> float:
    """At least one name, and no finer than doubles can tell apart."""
    if axis.names:
        return 1 / len(axis.names)
    return min(1, max(NARROWEST, 1e-11 * max(abs(axis.start), abs(axis.end)) / abs(axis.end - axis.start)))


def _narrowed(span: Span, part: Span, axis: Axis) -> Span:
    low, width = span[0], span[1] - span[0]
    wanted = width * abs(part[1] - part[0])
    if axis.fits_view or wanted > 0.999:
        return WHOLE_AXIS
    if wanted < _narrowest(axis) >= width * 0.999:
        return span
    new = max(wanted, _narrowest(axis))
    start = min(max(low + width * (part[0] + part[1]) / 2 - new / 2, 0), 1 - new)
    return start, start + new


def part_of(axis: Axis, span: Span) -> Axis:
    return axis if span == WHOLE_AXIS else replace(axis, start=axis.value_at(span[0]), end=axis.value_at(span[1]))


@dataclass(frozen=True)
class Zoom:
    """The part of each axis that is in view, as shares of its whole length. It never leaves the chart."""

    x: Span = WHOLE_AXIS
    y: Span = WHOLE_AXIS

    def of(self, whole: Viewport) -> Viewport:
        return Viewport(part_of(whole.x, self.x), part_of(whole.y, self.y))

    def to(self, x: Span, y: Span, whole: Viewport) -> "Zoom":
        """To these shares of what is now in view. They may reach outside it."""
        return Zoom(_narrowed(self.x, x, whole.x), _narrowed(self.y, y, whole.y))

    def scaled(self, times: float, about: tuple[float, float], whole: Viewport) -> "Zoom":
        """The point `about`, in shares of the view, stays where it is."""
        x, y = ((at - at / times, at + (1 - at) / times) for at in about)
        return self.to(x, y, whole)

    def moved(self, right: float, up: float, whole: Viewport) -> "Zoom":
        return self.to((right, 1 + right), (up, 1 + up), whole)


def cut_to_view(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    """Straight pieces, in shares of the view, cut at its edges. One that misses it is NaN (Liang and Barsky, 1984)."""
    enters, leaves = np.zeros(len(x0)), np.ones(len(x0))
    with np.errstate(all="ignore"):
        for start, end in ((x0, x1), (y0, y1)):
            first, second = ((edge - start) / (end - start) for edge in (-OVERHANG, 1 + OVERHANG))
            enters, leaves = (
                np.maximum(enters, np.minimum(first, second)),
                np.minimum(leaves, np.maximum(first, second)),
            )
        ends = [start + part * (end - start) for part in (enters, leaves) for start, end in ((x0, x1), (y0, y1))]
    return np.where(enters <= leaves, ends, np.nan)


def path_of(line: Line, view: Viewport, steps: int) -> tuple[Floats, Floats]:
    """As shares of the view, with NaN where it breaks. Points that stay in one cell of a grid this fine are dropped."""
    points = np.array([view.x.share_at(line.x), view.y.share_at(line.y)], float)
    if np.any(np.abs(points - 0.5) > 0.5 + OVERHANG):
        pieces = cut_to_view(*points[:, :-1], *points[:, 1:])
        pieces = pieces[:, np.isfinite(pieces).all(axis=0)]
        is_joined = np.all(np.abs(pieces[2:] - np.roll(pieces[:2], -1, axis=1)) < 1e-6, axis=0)
        after = np.where(is_joined, pieces[2:], np.nan)
        points = np.stack((pieces[:2], pieces[2:], after), axis=2).reshape(2, -1)
    kept = np.any(np.diff(np.round(points * steps), prepend=np.nan) != 0, axis=0)
    return points[0, kept], points[1, kept]


def kept_in_view(layers: Iterable[Layer], whole: Axis, shown: Axis) -> tuple[Layer, ...]:
    """A text at the top of the chart, such as the cutoff's, stays at the top of the view."""
    return tuple(replace(one, y=shown.end) if isinstance(one, Text) and one.y == whole.end else one for one in layers)


def _some(count: int, most: int) -> slice | np.ndarray:
    return slice(None) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def lit(chart: Chart, study: Study, selection: Selection, view: Viewport) -> tuple[Layer, ...]:
    """Marks where the selected rows lie. Too many to mark are sampled, which the legend then says."""
    if not chart.link:
        return ()
    rows = selection.rows()
    across, up = chart.link.places(study, rows[_some(len(rows), MOST_PLACED)])
    x, y = (axis.value_at(EDGE) if own is None else own for axis, own in ((view.x, across), (view.y, up)))
    places = np.array(np.broadcast_arrays(x, y), float)
    seen = places[:, view.holds(*places)]
    if not (count := seen.shape[1]):
        return ()
    label = f"{counted(count)} selected" if count == len(rows) else f"{count:,} of {len(rows):,} selected rows"
    if len(rows) > MOST_PLACED or (count > MOST_LIT and not (across is None and view.y.names)):
        label = "A sample of the selected rows"
    if across is None and view.y.names:  # A dot on a group's line would be read as its figure.
        lines = np.unique(seen[1])
        return (Boxes(view.x.start, view.x.end, lines - 0.45, lines + 0.45, HIGHLIGHT, label, 0.2),)
    (x, y), size = seen[:, _some(count, MOST_LIT)], 7 if count < 30 else 4
    return Dots(x, y, TEXT, size=size + 2.5, opacity=0.85), Dots(x, y, HIGHLIGHT, label, size, opacity=0.99)
