"""What a score means over the whole file, so that a kind of row can be held against others with the same scores.

A group with more risk gets higher scores and so more false alarms, and a group with less risk more misses. Neither is
a fault of the model.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, Mask

LEVELS = 16
_STEPS = (np.arange(LEVELS**2) + 0.5) / LEVELS**2


def rising_rates(positives: Floats, sizes: Floats) -> Floats:
    """Isotonic regression, by its max-min formula. Bad rows alone at the lowest scores can't set their own rate."""
    hits, rows = (np.append(0, np.cumsum(one)) for one in (positives, sizes))
    pooled = (hits[1:] - hits[:-1, None]) / np.maximum(rows[1:] - rows[:-1, None], 1e-300)
    return np.array([pooled[: at + 1, at:].min(axis=1).max() for at in range(len(sizes))]).clip(0, 1)


@dataclass(frozen=True, eq=False)
class ScoreLevels:
    """`codes` has each row's level. Each level has its actual rate, and `is_low` up to where the classes part best."""

    codes: Ints
    sizes: Floats
    rates: Floats
    is_low: Mask


def score_levels(scores: Floats, positive: Mask, weights: Floats) -> ScoreLevels:
    """Both classes have an equal say in the edges, so that a rare one does not crowd into one level."""
    sides = [np.sort(scores[rows]) for rows in (positive, ~positive) if rows.any()]
    marks = np.sort(np.concatenate([side[(_STEPS * len(side)).astype(int)] for side in sides]))
    codes = np.zeros(len(scores), np.int8)
    for edge in marks.reshape(LEVELS, -1)[1:, 0]:
        codes += scores >= edge
    sizes, positives = (np.bincount(codes, own, LEVELS) * 1.0 for own in (weights, weights * positive))
    parting = np.cumsum(sizes * positives.sum() - positives * sizes.sum()).argmax()
    return ScoreLevels(codes, sizes, rising_rates(positives, sizes), np.arange(LEVELS) <= parting)
