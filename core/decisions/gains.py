"""What flagging the top tenth, the top two tenths and so on catches."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.evaluation.binary import Binary


@dataclass(frozen=True, eq=False)
class Tenths:
    """One entry for each tenth, from the top. Tied scores move together, so tenths can be uneven, or fewer.

    `rows` and `positives` are the file's own, whatever the stated prevalence.
    """

    cutoffs: Floats
    share_flagged: Floats
    share_positive: Floats
    recall: Floats
    lift: Floats
    rows: Floats
    positives: Floats


def _tenths(evaluation: Binary) -> Tenths:
    targets = np.arange(1, 11) / 10 - 1e-12
    reaching = np.full(10, -np.inf)
    for side in evaluation.ranking.sides[:2]:
        # For each target at once, a binary search for this side's highest score that flags enough rows.
        low, high = np.full(10, -1), np.full(10, len(side))
        while np.any(high - low > 1):
            middle = np.maximum((low + high) // 2, 0)
            found = evaluation.in_use(evaluation.oriented(side.scores[middle]))
            enough = (found.tp + found.fp) / found.total >= targets
            low, high = np.where(enough, middle, low), np.where(enough, high, middle)
        reaching[low >= 0] = np.maximum(reaching[low >= 0], side.scores[low[low >= 0]])
    cutoffs = evaluation.oriented(np.unique(reaching)[::-1])
    found = evaluation.in_use(cutoffs)
    flagged, recall = found.tp + found.fp, found.tp / found.positives
    share_positive = np.diff(found.tp, prepend=0) / np.diff(flagged, prepend=0)
    own = evaluation.at(cutoffs)
    rows, positives = (np.diff(so_far, prepend=0) for so_far in (own.tp + own.fp, own.tp))
    lift = recall / (flagged / found.total)
    return Tenths(cutoffs, flagged / found.total, share_positive, recall, lift, rows, positives)


def tenths(evaluation: Binary) -> Tenths:
    """Needs rows of both classes."""
    return evaluation.remembered("tenths", lambda: _tenths(evaluation))
