"""A pointwise 95% band around a ROC curve."""

import numpy as np

from core.arrays import Floats
from core.citing import Method
from core.evaluation.binary import Binary
from core.evaluation.rule import Cutoff
from core.inference.sampling import is_grouped
from core.metrics.counts import false_positive_rate, recall
from core.metrics.metric import Effort, Estimate
from core.progress import checkpoint

BAND_METHOD = Method("Bands around ROC curves are pointwise, and join the intervals on both axes at each cutoff")
CUTOFFS_PER_CLASS = 20
ELLIPSES = 600
# Where rows belong together, each cutoff's intervals take a pass over them.
MOST_GROUPED_ROWS = 200_000
ACROSS = np.linspace(0, 1, 101) ** 1.5
_TURNS = np.linspace(0, np.pi / 2, 12)


def _crosses(evaluation: Binary) -> Floats:
    """At some cutoffs: the value, low end and high end of the false positive rate, and then those of recall."""
    shares, rows = np.linspace(0, 1, CUTOFFS_PER_CLASS + 1), []
    sides = (evaluation.ranking.positives, evaluation.ranking.negatives)
    for score in np.unique([side.quantiles(shares) for side in sides]).tolist():
        checkpoint()
        rule = Cutoff(float(evaluation.oriented(score)))
        pair = [metric.measure(evaluation, rule, Effort.FULL) for metric in (false_positive_rate, recall)]
        if len(ends := [(one.value, *one.interval) for one in pair if isinstance(one, Estimate) and one.interval]) == 2:
            rows.append(ends)
    found = np.array(rows).reshape(-1, 6).T
    # Both rates fall as the cutoff rises, so each interval also bounds its neighbours. That matters at 0% and 100%,
    # where a few groups alone give a very long one.
    found[1::3] = np.maximum.accumulate(found[1::3, ::-1], axis=1)[:, ::-1]
    found[2::3] = np.minimum.accumulate(found[2::3], axis=1)
    return found


def _top(x: Floats, y: Floats, at: Floats) -> Floats:
    """The height of a rising line to (1, 1) through the points that none is above and to the left of."""
    order = np.argsort(x, axis=None, kind="stable")
    xs, ys = x.ravel()[order], np.maximum.accumulate(y.ravel()[order])
    rises = np.append(True, np.diff(ys) > 0)
    return np.asarray(np.interp(at, [*xs[rises], 1], [*ys[rises], 1]))


def _band(evaluation: Binary) -> tuple[Floats, Floats] | None:
    """Each cutoff's two intervals span an ellipse, and the band wraps them all.

    That adds the error in recall to the error across times the curve's slope, in squares, as the delta method does
    (Pepe, 2003, section 5.2), but with no need to estimate the slope.
    """
    if evaluation.size > MOST_GROUPED_ROWS and is_grouped(evaluation):
        return None
    crosses = _crosses(evaluation)
    if not (count := crosses.shape[1]):
        return None
    # Ellipses in between keep the edge from sagging where those of the cutoffs don't touch.
    between = np.linspace(0, count - 1, ELLIPSES)
    x, left, right, y, low, high = (np.interp(between, np.arange(count), one)[:, None] for one in crosses)
    across, up = np.cos(_TURNS), np.sin(_TURNS)
    # The lower edge is the upper one of the chart turned on its head.
    below = 1 - _top(1 - x - (right - x) * across, 1 - y - (low - y) * up, 1 - ACROSS)
    return below, _top(x + (left - x) * across, y + (high - y) * up, ACROSS)


def roc_band(evaluation: Binary, effort: Effort) -> tuple[Floats, Floats] | None:
    """The low and high ends of recall at `ACROSS`. Below full effort, there is a band only if one was made before."""
    if effort is Effort.FULL or (effort is Effort.QUICK and "roc band" in evaluation.memo):
        return evaluation.remembered("roc band", lambda: _band(evaluation))
    return None
