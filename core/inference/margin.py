"""What a capacity does to an interval.

Under a cutoff, each row is flagged or not by itself. Under a capacity, a high-scoring row that comes in pushes out the
one at the margin, and so the figure moves by the difference between the two. A row's influence is its usual one, less
that of a row at the margin if it is flagged. Where the top rows are much better than those at the margin, precision
scatters more than Wilson's interval allows. Intervals are then widened by the ratio of the two variances, and never
narrowed. A filter or a segment is taken to have a capacity of its own, which can only overstate that ratio.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.evaluation.binary import Binary
from core.evaluation.rule import Rule, Top
from core.inference.slopes import Formula, slopes_of

# The margin reaches this share of the capacity to either side.
REACH = 1 / 3


@dataclass(frozen=True)
class Margin:
    """What flagging one more row adds on average: to the true positives, to the false ones and to the total value.

    `weights` is what a flagged positive and a flagged negative weigh on average, which is 1 without sampling weights.
    """

    tp: float
    fp: float
    gain: float
    weights: tuple[float, float]


def _margin(rule: Top, evaluation: Binary) -> Margin | None:
    reach = math.ceil(REACH * rule.top)
    tops = (rule.top - reach, rule.top, rule.top + reach)
    found = evaluation.by_place.at(np.array(tops, float))
    weights = np.array([found.tp, found.fp])
    rows = weights if evaluation.counted else np.transpose([Top(top).flagged_rows(evaluation)[:2] for top in tops])
    if not (found.fn[1] + found.tn[1] > 0 and (near := rows[:, 2].sum() - rows[:, 0].sum())):
        return None
    earned = found.earned[0] + found.earned[1] if found.earned else np.zeros(3)
    tp, fp, gain = (float((one[2] - one[0]) / near) for one in (found.tp, found.fp, earned))
    usual = weights[:, 2].sum() / rows[:, 2].sum()
    positive, negative = (
        float(weight / count if count else usual) for weight, count in np.c_[weights[:, 1], rows[:, 1]]
    )
    return Margin(tp, fp, gain, (positive, negative))


def margin_of(rule: Rule, evaluation: Binary) -> Margin | None:
    """None unless the rule is a capacity that leaves some of these rows waiting."""
    return evaluation.latest("margin", rule, lambda: _margin(rule, evaluation)) if isinstance(rule, Top) else None


@dataclass(frozen=True)
class Part:
    """One model's part in some cells: those that hold its true positives, false positives, and so on.

    The first cell of each of the four must differ from the others' in nothing but this model's flag and the class.
    """

    tp: tuple[int, ...]
    fp: tuple[int, ...]
    fn: tuple[int, ...]
    tn: tuple[int, ...]


def widening(
    figure: Formula, totals: Floats, squares: Floats, size: float, models: Sequence[tuple[Margin | None, Part]]
) -> float:
    """The variance of a figure of the cells' totals under the capacity, relative to that under a cutoff.

    `size` is the number of rows.
    """
    # Half a row in each cell gives an empty one a slope too.
    typical = squares.sum() / totals.sum()
    totals, squares = totals + typical / 2, squares + typical**2 / 2
    slopes = np.nan_to_num(slopes_of(figure, totals, np.sqrt(squares)))
    pushed, rows = np.zeros((2, len(totals)))
    for margin, part in models:
        if margin:
            tp, fp, fn, tn = (slopes[cells[0]] for cells in (part.tp, part.fp, part.fn, part.tn))
            pushed[[*part.tp, *part.fp]] += margin.tp * (tp - fn) + margin.fp * (fp - tn)
            for cells, weight in zip((list(part.tp), list(part.fp)), margin.weights, strict=True):
                rows[cells] = totals[cells] / weight
    alone = float(squares @ slopes**2)
    added = float(rows @ pushed**2 - (rows @ pushed) ** 2 / (size + len(totals) / 2) - 2 * (totals * slopes) @ pushed)
    return 1 + max(added, 0) / alone if alone > 0 else 1.0
