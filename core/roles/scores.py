"""How cells become scores: detection limits, rounding past 0 or 1, and logits."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats, Ints
from core.reading.cells import trimmed
from core.reading.column import NUMERIC_SHARE, Column, as_text
from core.reading.numbers import limits_in, span_of

# How far rounding can take a probability past 0 or 1, as a share of the scores' range.
OVERSHOOT = 2e-4


def holds_scores(column: Column) -> bool:
    """Whether it holds numbers, however many of them are beyond a limit. Bands such as "<30" and "30+" are none."""
    if column.is_numeric or not column.is_text:
        return column.is_numeric
    cells = trimmed(as_text(column.sample.cells.chunk(0))).drop_null()
    beyond = pc.match_substring_regex(cells, "^[<>≤≥＜＞]").true_count
    if not beyond:
        return False
    measured = column.sample.numbers[~np.isnan(column.sample.numbers)]
    return len(np.unique(measured)) > 2 and beyond + len(measured) >= NUMERIC_SHARE * len(cells)


def beyond_limits(column: Column, values: Floats, all_percent: bool = False) -> tuple[Ints, Floats, Floats]:
    """The rows that hold no number, with the lower and the upper detection limit that each names, or NaN."""
    rows = np.flatnonzero(np.isnan(values)) if column.is_text else np.empty(0, np.intp)
    if len(rows):
        rows = rows[np.asarray(pc.match_substring_regex(column.text(rows), "[<>≤≥＜＞]"))]
    if not len(rows):
        return rows, np.empty(0), np.empty(0)
    return rows, *limits_in(column.text(rows), column.mark, all_percent)


def scores_in(column: Column, all_percent: bool = False) -> Floats:
    """Cells such as "<0.01" tie below every measured value, and those such as ">500" above.

    Ranks are all that is known of them. The values are the usual stand-ins: half the limit, and for a probability
    halfway from the limit to 1.
    """
    values = column.percents if all_percent else column.numbers
    rows, below, above = beyond_limits(column, values, all_percent)
    if not len(rows):
        return values
    known = np.concatenate([values, below, above])
    known = known[np.isfinite(known)]
    if not len(known):
        return values
    low, high = known.min(), known.max()
    step = (high - low) / 100 or 1
    under, over = low / 2 if low > 0 else low - step, (high + 1) / 2 if low >= 0 and high < 1 else high + step
    values = values.copy()
    values[rows] = np.where(np.isnan(below), np.where(np.isnan(above), np.nan, over), under)
    return values


def are_probabilities(low: float, high: float) -> bool:
    """Whether scores with these ends lie in 0 to 1, but for rounding."""
    slack = OVERSHOOT * min(max(high, 0), 1)
    return -slack <= low <= high <= 1 + slack


def without_overshoot(values: Floats) -> Floats:
    low, high = span_of(values)
    return np.clip(values, 0, 1) if (low < 0 or high > 1) and are_probabilities(low, high) else values


def softmax(logits: Sequence[Floats]) -> list[Floats]:
    """A probability for each class. A row with a missing logit has none."""
    top = np.array(logits[0])
    for column in logits[1:]:
        np.maximum(top, column, out=top)
    with np.errstate(invalid="ignore", over="ignore"):
        shares = [np.exp(column - top) for column in logits]
    total = sum(shares[1:], shares[0])
    return [np.divide(share, total) for share in shares]


def far_from_one(probabilities: Sequence[Floats], is_complete: bool) -> bool:
    """Whether over 1% of the rows' sums miss 1 by more than rounding can. Without every class, less is no miss."""
    total, slack = np.array(probabilities[0]), min(0.02 + 0.005 * len(probabilities), 0.25)
    for column in probabilities[1:]:
        total += column
    missed = np.count_nonzero(total > 1 + slack) + is_complete * np.count_nonzero(total < 1 - slack)
    return bool(missed * 100 > np.count_nonzero(~np.isnan(total)))
