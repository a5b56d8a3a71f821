"""Intervals for any smooth function of means over rows, such as R² or the Brier score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Amount, Floats, Mask
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.inference.resampling import normal_test
from core.inference.sampling import seeded
from core.memo import once
from core.metrics.metric import Estimate
from core.progress import checkpoint

# Past this many rows, the delta method gives the same answer as resampling.
MOST_ROWS_RESAMPLED = 20_000
FEWEST_ROWS = 10
DRAWS = 1_000

Formula = Callable[[Sequence[Amount]], Amount]


def _gradient(formula: Formula, means: Floats, errors: Floats) -> Floats:
    """By central differences, which suit any formula. Each step is a sliver of that mean's standard error."""
    slopes = []
    for place, step in enumerate(1e-3 * errors):
        up, down = ([mean + sign * step * (at == place) for at, mean in enumerate(means)] for sign in (1, -1))
        slopes.append(np.where(step > 0, (formula(up) - formula(down)) / (2 * step), 0))
    return np.array(slopes)


@dataclass(frozen=True, eq=False)
class Means:
    """Some features of each row. With `stratum`, those rows and the others keep their shares in every resample."""

    features: Sequence[Floats]
    weights: Floats
    counted: bool
    stratum: Mask | None = None
    factors: tuple[float, float] = (1.0, 1.0)

    @once
    def _shares(self) -> Floats:
        weights = self.weights if self.stratum is None else self.weights * np.where(self.stratum, *self.factors)
        return weights / float(weights.sum())

    @once
    def values(self) -> Floats:
        return np.array([feature @ self._shares for feature in self.features])

    @once
    def size(self) -> float:
        return float(self.weights.sum()) if self.counted else len(self.weights)

    def _standard_error(self, formula: Formula) -> float:
        slopes = _gradient(formula, self.values, np.array([one.std() for one in self.features]) / np.sqrt(self.size))
        influence = np.zeros(len(self.weights))
        for feature, mean, slope in zip(self.features, self.values, slopes, strict=True):
            if slope:
                influence += slope * (feature - mean)
        for rows in () if self.stratum is None else (self.stratum, ~self.stratum):
            influence[rows] -= np.average(influence[rows], weights=self._shares[rows])
        spread = (self._shares * influence) ** 2
        return float(np.sqrt(np.sum(spread / self.weights if self.counted else spread)))

    @once
    def _resampled(self) -> tuple[Floats, Floats]:
        """Each resample's means, and their covariance. Rows are put in a fixed order first."""
        copies = self.weights.astype(np.int64) if self.counted else 1
        rows = np.repeat(np.arange(len(self.weights)), copies)
        shares = (self._shares / copies)[rows]
        strata = np.zeros(len(rows), bool) if self.stratum is None else self.stratum[rows]
        centred = np.array([feature[rows] for feature in self.features])
        order = np.lexsort((np.round(shares / shares.max(), 12), *centred, strata))
        centred, shares, strata = (
            np.nan_to_num(centred[:, order].T - self.values, posinf=0, neginf=0),
            shares[order],
            strata[order],
        )
        count, random = len(self.features), seeded()
        means, covariance = np.zeros((DRAWS, count)), np.zeros((DRAWS, count, count))
        for inside in (strata, ~strata):
            values, weights, size = centred[inside], shares[inside], int(inside.sum())
            products = (values[:, :, None] * values[:, None, :]).reshape(size, count * count)
            for start in range(0, DRAWS if size else 0, 100):
                checkpoint()
                picks = random.integers(0, size, (100, size)) + size * np.arange(100)[:, None]
                taken = np.bincount(picks.ravel(), minlength=100 * size).reshape(100, size) * weights
                total = taken.sum(1, keepdims=True)
                mean, squared = taken @ values / total, taken * weights / total**2
                cross = (squared @ values)[:, :, None] * mean[:, None, :]
                spread = (squared @ products).reshape(100, count, count) - cross - cross.transpose(0, 2, 1)
                spread += squared.sum(1)[:, None, None] * mean[:, :, None] * mean[:, None, :]
                means[start : start + 100] += weights.sum() * mean
                covariance[start : start + 100] += weights.sum() ** 2 * spread
        return means + self.values, covariance

    def estimate(self, formula: Formula, value: float) -> Estimate:
        """A studentised bootstrap (Efron, 1982), which allows for the skew of squared errors, with a test against 0."""
        if self.size < FEWEST_ROWS:
            return Estimate(value, no_interval=f"an interval needs at least {FEWEST_ROWS} rows")
        with np.errstate(all="ignore"):
            error = self._standard_error(formula)
            if not error > 1e-13 * abs(value):
                return Estimate(value, p_value=None if value else 1.0, no_interval="it is the same on every row")
            if self.size > MOST_ROWS_RESAMPLED:
                return normal_test(value, error)
            means, covariance = self._resampled
            slopes = np.nan_to_num(_gradient(formula, means.T, np.sqrt(np.einsum("dii->id", covariance)))).T
            errors = np.sqrt(np.einsum("di,dij,dj->d", slopes, covariance, slopes))
            pivots = (formula(list(means.T)) - formula(list(self.values))) / errors
        pivots = pivots[np.isfinite(pivots)]
        if len(pivots) < DRAWS * 0.9:
            return Estimate(value, no_interval="too few rows differ from the rest")
        low, high = value - np.quantile(pivots, (0.975, 0.025)) * error
        beyond = min(np.sum(pivots >= value / error), np.sum(pivots <= value / error))
        return Estimate(value, float(low), float(high), error, min(1.0, 2 * (int(beyond) + 1) / (len(pivots) + 1)))

    def against(self, baseline: "Means") -> "Means":
        """Both models' features side by side, the baseline's first, for a paired difference."""
        return replace(self, features=[*baseline.features, *self.features])


def row_means(evaluation: Evaluation, features: Sequence[Floats]) -> Means:
    """For features of the rows that are judged, at the stated prevalence if there is one."""
    rows = evaluation.judged
    means = Means(features, evaluation.weights_of(rows), evaluation.counted)
    if isinstance(evaluation, Binary) and evaluation.prevalence is not None:
        return replace(means, stratum=evaluation.truth[rows] == 1, factors=evaluation.class_factors())
    return means


def difference_of(baseline: Formula, model: Formula) -> Formula:
    return lambda means: model(means[len(means) // 2 :]) - baseline(means[: len(means) // 2])
