"""Fisher's exact test. Importing scipy's takes about as long as searching a million rows."""

import math

import numpy as np

# Terms further than this many standard deviations from the largest add nothing.
REACH = 40


def _log_choose(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)


def fisher_tail(hits: int, misses: int, other_hits: int, other_misses: int) -> float:
    """The chance of at least this many hits on the first side, if the two sides are alike."""
    size, all_hits, total = hits + misses, hits + other_hits, hits + misses + other_hits + other_misses
    if not (hits and other_misses):
        return 1.0
    mean, most = size * all_hits / total, min(size, all_hits)
    span = REACH * (1 + math.sqrt(min(mean, size - mean, all_hits - mean, total - size - all_hits + mean) + 1))
    if hits < mean - span:
        return 1.0
    added = np.arange(1, int(min(most, max(hits, mean) + span)) - hits + 1, dtype=float)
    # Each term of the hypergeometric tail is a ratio times the one before.
    steps = np.log((misses + 1 - added) * (other_hits + 1 - added) / ((hits + added) * (other_misses + added)))
    first = _log_choose(size, hits) + _log_choose(total - size, other_hits) - _log_choose(total, all_hits)
    return min(1.0, float(np.exp(first + np.append(0, steps.cumsum())).sum()))
