"""Intervals and paired tests for any function of means over rows, such as R² or the Brier score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.inference import methods
from core.inference.estimate import Estimate
from core.inference.resampling import PAIRED_DRAWS, bootstrap_test, halves
from core.inference.sampling import Grouping, Sampling, Variance, sampling_of
from core.inference.slopes import Formula, slopes_of
from core.memo import once

FEWEST_ROWS = 10
TOO_FEW_ROWS = f"an interval needs at least {FEWEST_ROWS} rows"
SAME_ON_EVERY_ROW = "it is the same on every row"
# Past this many rows or clusters, the t-test gives the same answer as halving.
MOST_UNITS_HALVED = 2_000
# What happens once in n rows may, by the rule of three, be three times as common as it was seen to be. The longer the
# tail that shows, the more lies beyond it. The upper limit was chosen by simulation.
UNSEEN_WORST_ROWS = (3, 8)


@dataclass(frozen=True)
class Shape:
    """What is known of how a figure scatters.

    A `long_tail` of 1 or −1 is the side to which a rare huge miss would throw it. It is limited on the other side.
    """

    bounds: tuple[float, float] = (-math.inf, math.inf)
    long_tail: int = 0


def _skewed_reach(reach: float, skew: float) -> float:
    """Standard errors to the upper end, when the pulls are skewed (Hall, 1992). Skew never shortens a side."""
    skew = min(skew, 0.5)
    return reach if skew < 1e-6 else max(reach, -3 / skew * (math.cbrt(1 - skew * (reach + skew / 6)) - 1))


@dataclass(frozen=True)
class _Pulls:
    """How the rows pull a figure: the sum of their cubes, in standard errors, and the furthest down and up."""

    skew: float
    lowest: float
    highest: float

    @staticmethod
    def of(pulls: Floats, copies: Floats, error: float) -> "_Pulls":
        scaled = pulls / error
        return _Pulls(float((scaled * scaled * scaled) @ copies), float(pulls.min()), float(pulls.max()))

    def furthest(self, side: int) -> float:
        return self.highest if side > 0 else -self.lowest


def _skewed_interval(
    value: float, variance: Variance, shape: Shape, size: float, rows: _Pulls, units: _Pulls
) -> Estimate:
    """Student's interval, made longer on the side to which the `units` are skewed. They are groups, or the `rows`."""
    error, reach = variance.error, variance.reach
    lengths = {side: error * _skewed_reach(reach, side * units.skew) for side in (-1, 1)}
    if side := shape.long_tail:
        # Distance from the limit scatters by factors, as a variance does.
        room = abs(value - shape.bounds[side < 0])
        stretch = math.exp(min(reach * error / room, 3)) if room > 0 else 1
        worst = min(rows.furthest(side) * variance.value / variance.if_independent, units.furthest(side))
        unseen = np.clip(rows.skew * rows.skew * size, *UNSEEN_WORST_ROWS)
        lengths[-side] = room * (1 - 1 / stretch)
        lengths[side] = max(lengths[side], room * (stretch - 1)) + float(unseen * worst)
    return Estimate(value, value - lengths[-1], value + lengths[1], error, method=methods.SKEWED_T)


class Powers(NamedTuple):
    """Of some values: their number and mean, the sums of the squares and cubes of their deviations, and their ends."""

    rows: int
    mean: float
    squares: float
    cubes: float
    lowest: float
    highest: float

    @staticmethod
    def of(values: Floats) -> "Powers":
        deviations = values - (mean := float(values.mean()))
        squares = deviations * deviations
        return Powers(len(values), mean, squares.sum(), squares @ deviations, values.min(), values.max())

    @staticmethod
    def together(parts: Sequence["Powers"]) -> "Powers":
        rows, means, squares, cubes, lowest, highest = np.transpose(parts)
        shifts = means - (mean := float(means @ (rows / rows.sum())))
        squares, cubes = squares + rows * shifts**2, cubes + 3 * squares * shifts + rows * shifts**3
        return Powers(int(rows.sum()), mean, squares.sum(), cubes.sum(), lowest.min(), highest.max())

    def estimate(self, shape: Shape) -> Estimate:
        """What `Means` gives for the mean of independent rows that all weigh the same."""
        size, mean = self.rows, self.mean
        if size < FEWEST_ROWS:
            return Estimate(mean, no_interval=TOO_FEW_ROWS)
        variance = Variance(self.squares / size / (size - 1), size - 1, self.squares / size**2)
        if not variance.error > 1e-13 * abs(mean):
            return Estimate(mean, no_interval=SAME_ON_EVERY_ROW)
        ends = (self.lowest - mean) / size, (self.highest - mean) / size
        rows, units = (
            _Pulls(float(self.cubes / size**3 / spread / math.sqrt(spread)), *ends)
            for spread in (variance.if_independent, variance.value)
        )
        return _skewed_interval(mean, variance, shape, size, rows, units)


@dataclass(frozen=True, eq=False)
class Means:
    """Some features of each judged row. `baseline` is the other model of a paired difference."""

    features: Sequence[Floats]
    evaluation: Evaluation
    baseline: Evaluation | None = None

    @once
    def weights(self) -> Floats:
        return self.evaluation.weights_of(self.evaluation.judged)

    @once
    def _positive(self) -> np.ndarray | None:
        """The rows of the positive class, if its share is stated and so does not vary."""
        evaluation = self.evaluation
        stated = isinstance(evaluation, Binary) and evaluation.prevalence is not None
        return evaluation.truth[evaluation.judged] == 1 if stated else None

    @once
    def _shares(self) -> Floats:
        weights = self.weights
        if self._positive is not None and isinstance(self.evaluation, Binary):
            weights = weights * np.where(self._positive, *self.evaluation.class_factors())
        return weights / float(weights.sum())

    @once
    def values(self) -> Floats:
        return np.array([feature @ self._shares for feature in self.features])

    @once
    def _errors(self) -> Floats:
        """Rough standard errors, to size the steps by."""
        spreads = [np.abs(one - mean) @ self._shares for one, mean in zip(self.features, self.values, strict=True)]
        errors: Floats = np.nan_to_num(np.array(spreads), posinf=0) / math.sqrt(self.evaluation.size)
        return errors

    @property
    def _sampling(self) -> Sampling:
        return sampling_of(self.evaluation, *filter(None, [self.baseline]))

    def _centred(self, values: Floats) -> Floats:
        """In place."""
        values -= values @ self._shares
        for rows in () if self._positive is None else (self._positive, ~self._positive):
            values[rows] -= np.average(values[rows], weights=self._shares[rows])
        return values

    def _influence(self, formula: Formula) -> Floats:
        influence, slopes = np.zeros(len(self.weights)), slopes_of(formula, self.values, self._errors)
        for feature, mean, slope in zip(self.features, self.values, slopes, strict=True):
            if slope:
                influence += slope * (feature - mean)
        return self._centred(influence) * self._shares / self.weights

    def _variance(self, influence: Floats) -> Variance:
        found = self._sampling.variance(influence)
        if found.grouping or not found.value > 0:
            return found
        # A few heavy rows leave as few degrees of freedom as a few rows would.
        each = self._shares / self.weights if self.evaluation.counted else self._shares
        rows = 1 / float(each @ self._shares)
        return replace(found, value=found.value * rows / max(rows - 1, 1), freedom=max(rows - 1, 2))

    def estimate(self, formula: Formula, value: float, shape: Shape = Shape()) -> Estimate:
        if lack := self._sampling.lack or (self.evaluation.size < FEWEST_ROWS and TOO_FEW_ROWS):
            return Estimate(value, no_interval=lack)
        with np.errstate(all="ignore"):
            influence = self._influence(formula)
            variance = self._variance(influence)
            if not variance.error > 1e-13 * abs(value):
                return Estimate(value, no_interval=SAME_ON_EVERY_ROW)
            # A count stands for that many rows, each with a pull of its own.
            pulls = influence if self.evaluation.counted else influence * self.weights
            copies = self.weights if self.evaluation.counted else np.ones(len(pulls))
            rows, grouping = _Pulls.of(pulls, copies, math.sqrt(variance.if_independent)), variance.grouping
            sums = (grouping.sums(pulls * copies), np.ones(grouping.count)) if grouping else (pulls, copies)
            units = _Pulls.of(*sums, variance.error)
            found = _skewed_interval(value, variance, shape, self.evaluation.size, rows, units)
            if not np.isfinite(shape.bounds).all():
                return found
            ends = *(found.interval or ()), *self._along_the_slope(formula, influence, variance.reach * variance.error)
        return replace(found, low=min(ends), high=max(ends))

    def _along_the_slope(self, formula: Formula, influence: Floats, length: float) -> list[float]:
        """The figure when the means move that far. A square near 0 has no slope, but still moves."""
        tilt = influence * influence / self._shares * self.weights**2
        moves = np.array(
            [(one - mean) @ (influence * self.weights) for one, mean in zip(self.features, self.values, strict=True)]
        )
        ends = formula(self.values[:, None] + np.outer(moves / tilt.sum() * length, (-1, 1)))
        return [float(end) for end in ends if np.isfinite(end)]

    def _half_means(self, grouping: Grouping | None) -> Floats:
        """The means of random halves of the rows or groups. Rows are put in a fixed order first."""
        centred = np.nan_to_num([self._centred(one.astype(float)) for one in self.features], posinf=0, neginf=0)
        sums = np.vstack((centred * self._shares, self._shares))
        if grouping:
            units = np.array([grouping.sums(one) for one in sums])
        else:
            copies = self.weights.astype(np.int64) if self.evaluation.counted else 1
            order = np.lexsort((np.round(self._shares / copies / np.max(self._shares / copies), 12), *self.features))
            units = np.repeat((sums / copies)[:, order], np.broadcast_to(copies, len(order))[order], axis=1)
        totals = units @ halves(units.shape[1], PAIRED_DRAWS).T
        means: Floats = self.values[:, None] + totals[:-1] / totals[-1]
        return means

    @once
    def _halved(self) -> dict[Grouping | None, Floats]:
        return {}

    def test(self, formula: Formula, difference: float) -> Estimate:
        """A paired difference, by the warier of the t-test and the sign-flip test.

        The sign-flip test asks how often a random half of the rows disagrees about the sign (Hartigan, 1969). One
        huge miss is absent from every other half, so it can't decide a comparison alone.
        """
        if self.evaluation.size < FEWEST_ROWS:
            return Estimate(difference, no_interval=TOO_FEW_ROWS)
        with np.errstate(all="ignore"):
            variance = self._variance(self._influence(formula))
            found, grouping = variance.test(difference), variance.grouping
            if found.interval is None or (grouping.count if grouping else self.evaluation.size) > MOST_UNITS_HALVED:
                return found
            if grouping not in self._halved:
                self._halved[grouping] = self._half_means(grouping)
            flipped = bootstrap_test(difference, formula(self._halved[grouping]))
        if flipped.interval is None:
            return found
        warier = max(found, flipped, key=lambda one: one.p_value or 0)
        ends, warier = (*found.interval, *flipped.interval), replace(warier, method=methods.T_OR_SIGN_FLIP)
        return replace(warier, low=min(ends), high=max(ends), standard_error=found.standard_error)

    def against(self, baseline: "Means") -> "Means":
        """Both models' features side by side, the baseline's first, for a paired difference."""
        return Means([*baseline.features, *self.features], self.evaluation, baseline.evaluation)


def difference_of(baseline: Formula, model: Formula) -> Formula:
    return lambda means: model(means[len(means) // 2 :]) - baseline(means[: len(means) // 2])
