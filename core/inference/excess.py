"""Whether some rows fail more often than others, or than expected, by a test that holds far out in its tail.

It is Fisher's exact test, or the exact binomial test. Weights and clusters make the rows count for fewer, so the counts
are first divided by a design effect (Rao and Scott, 1984).
"""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.inference.fisher import fisher_tail
from core.inference.sampling import FEWEST_GROUPS, Grouping, Sampling, between_groups


@dataclass(frozen=True)
class Excess:
    """`design_effect` is how many units of weight tell as much as one independent row."""

    p_value: float
    design_effect: float


@dataclass(frozen=True, eq=False)
class _Rows:
    """`contrast` is each row's part in the comparison, and `residuals` how far it lies from its own side's rate."""

    weights: Floats
    squares: Floats
    contrast: Floats
    residuals: Floats

    def of_weights(self) -> float:
        """The rows that fail may be heavier than the others, or lighter."""
        parts = (self.contrast**2, (self.contrast * self.residuals) ** 2)
        return max(float(self.squares @ part / (self.weights @ part)) for part in parts if part.any())

    def _if_alike(self, groups: Grouping, surprises: Floats) -> tuple[float, float]:
        """From how alike the rows of a group are over the whole file (Moulton, 1990). It needs no luck in the spot."""
        sizes, sums = groups.sums(self.weights), groups.sums(self.weights * surprises)
        pairs = (sizes @ sizes - self.squares.sum()) * np.average(surprises**2, weights=self.weights)
        alike = np.clip((sums @ sums - self.squares @ surprises**2) / pairs, 0, 1) if pairs > 0 else 0.0
        pulls = groups.sums(self.weights * self.contrast)
        effect = 1 + alike * (pulls @ pulls / (self.squares @ self.contrast**2) - 1)
        return float(effect), float(between_groups(sizes, sizes)[1])

    def _as_seen(self, groups: Grouping) -> tuple[float, float]:
        """From the spot's own groups, which shows when one or two of them are all that there is to it."""
        pulls = self.contrast * self.residuals
        variance, freedom = between_groups(
            groups.sums(self.weights * pulls), groups.sums(self.weights * np.abs(self.contrast))
        )
        return (float(variance / (self.squares @ pulls**2)) if pulls.any() else 1.0), float(freedom)

    def of_groups(self, groups: Grouping, surprises: Floats) -> list[tuple[float, float]]:
        """Design effects with their degrees of freedom. Only the part above 1 is in doubt (Satterthwaite, 1946)."""
        found = (self._if_alike(groups, surprises), self._as_seen(groups))
        return [(effect, freedom / (1 - 1 / effect) ** 2) for effect, freedom in found if effect > 1]


def _tail(failed: float, size: float, others: tuple[float, float], expected: float | None) -> float:
    """Fractions of a row are rounded against the finding."""
    if expected is not None:
        from scipy.special import betainc

        return float(betainc(failed, size - failed + 1, expected)) if failed > 0 else 1.0
    other_failed, other_size = others
    return fisher_tail(
        math.floor(failed + 1e-6), round(size - failed), round(other_failed), round(other_size - other_failed)
    )


def _in_doubt(tail: float, freedom: float) -> float:
    """A design effect that is itself an estimate gives Student's tails."""
    if math.isinf(freedom):
        return max(tail, 1e-300)
    from scipy.special import ndtri, stdtr

    return float(stdtr(freedom, ndtri(max(tail, 1e-300))))


def excess(sampling: Sampling, rows: Ints, inside: Mask, failed: Mask, expected: Floats | None = None) -> Excess:
    """One-sided. `rows` are places among the sampling's, and the other arrays have an entry for each of those."""
    weights = np.ones(len(rows)) if sampling.weights is None else sampling.weights[rows]
    (other_passed, other_failed), (passed, own_failed) = np.bincount(inside * 2 + failed, weights, 4).reshape(2, 2)
    size, other_size = passed + own_failed, other_passed + other_failed
    if not (own_failed and other_size):
        return Excess(1.0, 1.0)
    chance = None if expected is None else float(np.average(expected[inside], weights=weights[inside]))
    effects = [(1.0, math.inf)]
    if sampling.groupings or not sampling.counted:
        surprises = failed - (np.average(failed, weights=weights) if expected is None else expected)
        means = np.bincount(inside, weights * surprises) / (other_size, size)
        contrast = inside - (size / (size + other_size) if expected is None else 0.0)
        own = _Rows(weights, weights if sampling.counted else weights**2, contrast, surprises - means[inside * 1])
        for grouping in sampling.groupings:
            groups = Grouping(grouping.codes[rows])
            if np.count_nonzero(groups.sums(1.0 * (inside & failed))) < FEWEST_GROUPS and not grouping.is_time:
                return Excess(1.0, 1.0)
            effects += own.of_groups(groups, surprises)
        of_weights = own.of_weights()
        effects = [(effect * of_weights, freedom) for effect, freedom in effects]
    tails = [
        _tail(own_failed / effect, size / effect, (other_failed / effect, other_size / effect), chance)
        for effect, _ in effects
    ]
    p_values = (_in_doubt(tail, freedom) for tail, (_, freedom) in zip(tails, effects, strict=True))
    return Excess(max(p_values), max(effects)[0])
