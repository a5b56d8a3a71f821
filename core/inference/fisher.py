"""Fisher's exact test. That of scipy.stats takes longer to import than a million rows take to search."""

import math

import numpy as np

# Terms further than this many standard deviations from the largest add nothing.
REACH = 40


def fisher_tail(hits: int, misses: int, other_hits: int, other_misses: int) -> float:
    """The chance of at least this many hits on the first side, if the two sides are alike."""
    from scipy.special import gammaln

    size, all_hits, total = hits + misses, hits + other_hits, hits + misses + other_hits + other_misses
    if not (hits and other_misses):
        return 1.0
    mean, most = size * all_hits / total, min(size, all_hits)
    span = REACH * (1 + math.sqrt(min(mean, size - mean, all_hits - mean, total - size - all_hits + mean) + 1))
    if hits < mean - span:
        return 1.0
    counts = np.arange(hits, int(min(most, max(hits, mean) + span)) + 1, dtype=float)
    cells = np.array([counts, size - counts, all_hits - counts, total - size - all_hits + counts])
    margins = gammaln(np.array([size, total - size, all_hits, total - all_hits]) + 1.0).sum() - gammaln(total + 1.0)
    return min(1.0, float(np.exp(margins - gammaln(cells + 1).sum(0)).sum()))
