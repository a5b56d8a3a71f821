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
    """The rows that only just get a place, or only just miss one: the share of positives, and the gain from a flag."""

    positive: float
    gain: float


def margin_of(rule: Rule, evaluation: Binary) -> Margin | None:
    """None unless the rule is a capacity that leaves some of these rows waiting."""
    if not isinstance(rule, Top):
        return None

    def near() -> Margin | None:
        reach = math.ceil(REACH * rule.top)
        found = evaluation.by_place.at(np.array([rule.top - reach, rule.top, rule.top + reach], float))
        flagged = found.tp + found.fp
        if flagged[1] >= found.total[1] or not (rows := flagged[2] - flagged[0]):
            return None
        earned = found.earned[0] + found.earned[1] if found.earned else np.zeros(3)
        return Margin(float((found.tp[2] - found.tp[0]) / rows), float((earned[2] - earned[0]) / rows))

    last = evaluation.memo.get("margin")
    if last is None or last[0] != rule:
        last = evaluation.memo["margin"] = rule, near()
    margin: Margin | None = last[1]
    return margin


@dataclass(frozen=True)
class Flagging:
    """One model's part in some cells: which of them it flags, and its TP, FP, FN and TN among them."""

    margin: Margin | None
    flagged: Sequence[int]
    cells: tuple[int, int, int, int]


def widening(figure: Formula, totals: Floats, squares: Floats, models: Sequence[Flagging]) -> float:
    """The variance of a figure of the cells' totals under the capacity, relative to that under a cutoff."""
    # Half a row in each cell gives an empty one a slope too.
    typical = squares.sum() / totals.sum()
    totals, squares = totals + typical / 2, squares + typical**2 / 2
    usual = np.nan_to_num(slopes_of(figure, totals, np.sqrt(squares)))
    pulls = usual.copy()
    for model in models:
        if model.margin:
            tp, fp, fn, tn = usual[list(model.cells)]
            pulls[list(model.flagged)] -= model.margin.positive * (tp - fn) + (1 - model.margin.positive) * (fp - tn)
    pulls -= pulls @ totals / totals.sum()
    alone = float(squares @ usual**2)
    return max(1.0, float(squares @ pulls**2) / alone) if alone > 0 else 1.0
