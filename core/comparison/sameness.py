"""When two figures are too alike for any verdict.

A paired test can prove a gap that comes from rounding alone, since the two models agree on all the other rows.
"""

import math

from core.decisions.model import Model
from core.metrics.metric import Effort, Estimate, Metric, Unit

HALF_THE_LAST_DECIMAL = 0.0005
# Near 0 or 1 the small digits are the whole figure, as in a rare outcome's Brier score.
SHARE_OF_ROOM = 1 / 400
# More rows than this earn more digits, as fast as a standard error shrinks.
ROWS_FOR_USUAL_DIGITS = 2_500


def _smallest_gap(metric: Metric, values: list[float], rows: float) -> float:
    if metric.unit is Unit.AMOUNT:
        size = max(map(abs, values))
        gap = HALF_THE_LAST_DECIMAL * 10.0 ** min(math.floor(math.log10(size)), 3)
    else:
        room = max(min(abs(value - bound) for bound in metric.bounds) for value in values)
        gap = min(HALF_THE_LAST_DECIMAL, SHARE_OF_ROOM * room)
    return gap * math.sqrt(ROWS_FOR_USUAL_DIGITS / max(rows, ROWS_FOR_USUAL_DIGITS))


def are_the_same(metric: Metric, first: Model, second: Model) -> bool:
    figures = (model.figure(metric, Effort.NONE) for model in (first, second))
    values = [figure.value for figure in figures if isinstance(figure, Estimate)]
    if len(values) < 2:
        return False
    gap = abs(values[1] - values[0])
    return gap == 0 or gap < _smallest_gap(metric, values, first.evaluation.size)
