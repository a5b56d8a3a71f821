"""Rows dealt into groups, for a bootstrap that repeats a whole search.

Groups are resampled in place of rows. That is the same bootstrap, since the groups are independent, and each resample
costs one product of matrices. A cluster or a block of time is never split. In a small file, a group is one row.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.binary import Binary
from core.inference.estimate import Z, student
from core.inference.sampling import MOST_GROUPS_RESAMPLED, Grouping, between_groups, sampling_of, seeded

MOST_ROWS_DEALT = 5_000_000
FEWEST_GROUPS_DEALT = 20


@dataclass(frozen=True, eq=False)
class Deal:
    """Each entry puts `copies` of one of the file's `rows` into one of the `count` groups.

    Few groups scatter too little when resampled, and `widening` is the factor that makes up for it.
    """

    rows: Ints
    groups: Ints
    copies: Floats | float
    count: int
    widening: float = 1.0

    def uses(self, draws: int, stream: int = 0) -> Floats:
        """How often each resample takes each group. Another `stream` gives independent resamples."""
        random = seeded().spawn(stream + 1)[-1]
        picks = random.integers(0, self.count, (draws, self.count)) + self.count * np.arange(draws)[:, None]
        return np.bincount(picks.ravel(), minlength=draws * self.count).reshape(draws, self.count) * 1.0


def _by_grouping(evaluation: Binary, grouping: Grouping) -> Deal:
    rows, groups = np.flatnonzero(evaluation.judged), grouping.folded
    weights = evaluation.weights_of(evaluation.judged)
    by_class = groups.table(evaluation.truth[rows], 2, weights)
    freedom = between_groups(by_class, by_class)[1].min()
    widening = float(student(freedom)) / Z * math.sqrt(groups.count / max(groups.count - 1, 1))
    return Deal(rows, groups.codes, weights if evaluation.counted else 1.0, groups.count, widening)


def _at_random(models: tuple[Binary, ...]) -> Deal:
    """Rows are put in a fixed order first, so that the file's own order leaves no trace."""
    first, random = models[0], seeded()
    rows, count = np.flatnonzero(first.judged), int(min(first.size, MOST_GROUPS_RESAMPLED))
    keys = [
        *(one.scores for one in models),
        *(first.payoffs or ()),
        None if first.counted else first.weights,
        first.truth,
    ]
    rows = rows[np.lexsort([key[rows] for key in keys if isinstance(key, np.ndarray)])]
    if first.counted and first.weights is not None:
        counts = first.weights[rows].astype(np.int64)
        if first.size > MOST_ROWS_DEALT:
            count = int(np.clip(MOST_ROWS_DEALT // len(rows), FEWEST_GROUPS_DEALT, count))
            copies = random.multinomial(counts, np.full(count, 1 / count)).ravel() * 1.0
            return Deal(np.repeat(rows, count), np.tile(np.arange(count), len(rows)), copies, count)
        rows = np.repeat(rows, counts)
    return Deal(rows, random.permutation(np.resize(np.arange(count, dtype=np.int16), len(rows))), 1.0, count)


def deals_of(*models: Binary) -> list[Deal]:
    """For models on the same rows: one deal for each way in which the rows belong together."""
    return [_by_grouping(models[0], one) for one in sampling_of(*models).groupings] or [_at_random(models)]
