"""When two figures are too alike for any verdict.

A paired test can prove a gap that comes from rounding alone, since the two models agree on all the other rows.
Equal figures alone prove nothing: the models may disagree on many rows, and tie by luck or by their cutoffs.
"""

import math

import numpy as np

from core.decisions.model import Model
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.metrics.metric import Effort, Estimate, Metric, Result, Unit

HALF_THE_LAST_DECIMAL = 0.0005
# Near 0 or 1 the small digits are the whole figure, as in a rare outcome's Brier score.
SHARE_OF_ROOM = 1 / 400
# More rows than this earn more digits, as fast as a standard error shrinks.
ROWS_FOR_USUAL_DIGITS = 2_500
# The interval of the difference may reach this many times as far as the gap: at most half a point of a share.
REACH = 10


def _smallest_gap(metric: Metric, values: list[float], rows: float) -> float:
    if metric.unit is Unit.AMOUNT:
        size = max(map(abs, values))
        gap = HALF_THE_LAST_DECIMAL * 10.0 ** min(math.floor(math.log10(size)), 3)
    else:
        room = max(min(abs(value - bound) for bound in metric.bounds) for value in values)
        gap = min(HALF_THE_LAST_DECIMAL, SHARE_OF_ROOM * room)
    return gap * math.sqrt(ROWS_FOR_USUAL_DIGITS / max(rows, ROWS_FOR_USUAL_DIGITS))


def _predictions(metric: Metric, model: Model) -> tuple[np.ndarray, ...]:
    own = model.evaluation
    if isinstance(own, Multiclass | Regression):
        return own.predicted, *own.all_scores
    return (model.rule.flags(model.binary),) if metric.follows_cutoff else own.all_scores


def _agree(metric: Metric, first: Model, second: Model) -> bool:
    """On every row. An interval still allows for rows that were not seen, and so is never quite 0."""
    rows, pairs = first.evaluation.judged, zip(_predictions(metric, first), _predictions(metric, second), strict=False)
    return all(np.array_equal(one[rows], other[rows]) for one, other in pairs)


def are_the_same(metric: Metric, first: Model, second: Model, difference: Result) -> bool:
    figures = (model.figure(metric, Effort.NONE) for model in (first, second))
    values = [figure.value for figure in figures if isinstance(figure, Estimate)]
    if len(values) < 2 or not isinstance(difference, Estimate):
        return False
    gap, reach = abs(values[1] - values[0]), max(map(abs, difference.interval or (0,)))
    smallest = _smallest_gap(metric, values, first.evaluation.size) if any(values) else 0
    return gap <= smallest and (reach <= REACH * smallest or _agree(metric, first, second))
