"""How the rows were sampled: one by one, as counts, with weights, in clusters, or along time.

A figure needs only each row's *influence*, which is how far one unit of the row's weight pulls the figure:

    variance = sampling_of(evaluation).variance(influence)
    estimate = variance.around(value)
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Amount, Floats, Ints
from core.citing import Method
from core.evaluation.base import Evaluation
from core.inference import methods
from core.inference.estimate import TOO_LARGE, Estimate, Z, student
from core.inference.streaks import renumbered, streak_blocks
from core.memo import once

FEWEST_GROUPS = 3
TOO_FEW_GROUPS = f"it rests on fewer than {FEWEST_GROUPS} clusters or blocks of time"
MOST_GROUPS_RESAMPLED = 1_000


def seeded() -> "np.random.Generator":
    return np.random.default_rng(20_240_229)


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each judged row's group, numbered from 0. Rows of one group may be alike, and groups are independent."""

    codes: Ints
    is_time: bool = False

    @once
    def count(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    def sums(self, amounts: Floats | None) -> Floats:
        return np.bincount(self.codes, amounts, self.count) * 1.0

    def table(self, cells: Ints, size: int, amounts: Floats | None) -> Floats:
        """Each group's total in each of `size` cells."""
        return np.bincount(self.codes * size + cells, amounts, self.count * size).reshape(-1, size) * 1.0

    @once
    def folded(self) -> "Grouping":
        """Dealt at random into fewer groups, which are as independent as before and cheaper to resample."""
        if self.count <= MOST_GROUPS_RESAMPLED:
            return self
        return Grouping((seeded().permutation(self.count) % MOST_GROUPS_RESAMPLED)[self.codes], self.is_time)


@dataclass(frozen=True)
class Variance:
    """A figure's variance with its degrees of freedom, and what it would be if the rows were independent.

    `lack` says why the rows can't support an interval. `grouping` is the one that the variance comes from.
    """

    value: float
    freedom: float
    if_independent: float
    lack: str | None = None
    grouping: Grouping | None = None

    @property
    def error(self) -> float:
        return math.sqrt(self.value)

    @once
    def reach(self) -> float:
        """Standard errors on each side of a 95% interval."""
        return float(student(self.freedom))

    @property
    def inflation(self) -> float:
        """How many of these rows it takes to narrow an interval as much as one independent row would."""
        return self.value / self.if_independent * (self.reach / Z) ** 2 if self.if_independent else 1.0

    def around(self, value: float) -> Estimate:
        if self.lack:
            return Estimate(value, no_interval=self.lack)
        margin = self.reach * self.error
        return Estimate(value, value - margin, value + margin, self.error, method=methods.PLAIN_ERROR)

    def test(self, difference: float, method: Method = methods.PAIRED_T) -> Estimate:
        """The interval, with the p-value against a difference of 0."""
        if not (self.lack or math.isfinite(self.value)):
            return Estimate(difference, no_interval=TOO_LARGE)
        if not self.lack and not self.error > 1e-13 * abs(difference):
            p_value = None if difference else 1.0
            return Estimate(difference, p_value=p_value, no_interval="the two differ in the same way on every row")
        found = self.around(difference)
        if self.lack:
            return found
        from scipy.special import stdtr

        p_value = 2 * float(stdtr(self.freedom, -abs(difference) / self.error))
        return Estimate(difference, found.low, found.high, self.error, p_value, method=method)


def between_groups(pulls: Floats, stakes: Floats) -> tuple[Amount, Amount]:
    """A variance and its degrees of freedom, from groups along the first axis (Obuchowski, 1997).

    Rows of one patient pull together, so their pulls are added before squaring. A group's stake is how far it would
    pull if all its rows pulled one way. One with a large stake drags the figure towards itself, which hides part of its
    pull, so that part is put back (Bell and McCaffrey, 2002). Uneven stakes also leave fewer groups that really count.
    """
    with np.errstate(all="ignore"):
        shares = stakes / np.maximum(stakes.sum(0), 1e-300)
        variance = np.sum(pulls**2 / (1 - np.minimum(shares, 0.75)), axis=0)
        return variance, np.clip(1 / np.sum(shares**2, axis=0) - 1, 2, max(len(pulls) - 1, 2))


@dataclass(frozen=True, eq=False)
class Sampling:
    """For the judged rows of an evaluation, in their order. With no `groupings`, the rows are independent."""

    weights: Floats | None
    counted: bool
    groupings: tuple[Grouping, ...] = ()

    @property
    def lack(self) -> str | None:
        return TOO_FEW_GROUPS if any(one.count < FEWEST_GROUPS for one in self.groupings) else None

    def weighted(self, influence: Floats) -> Floats:
        return influence if self.weights is None else influence * self.weights

    def variance(self, influence: Floats, classes: Ints | None = None) -> Variance:
        """Influences must add up to 0 by weight, within each of `classes` if the figure holds their shares fixed.

        Of the ways in which the rows belong together, the one that gives the widest interval counts. It is never
        narrower than for independent rows.
        """
        pulls = self.weighted(influence)
        squares = pulls * (influence if self.counted else pulls)
        if classes is not None:
            sizes = np.bincount(classes, self.weights if self.counted else None)
            squares *= (sizes / np.maximum(sizes - 1, 1))[classes]
        alone = float(squares.sum())
        found = [Variance(alone, math.inf, alone, self.lack)]
        for grouping in () if self.lack else self.groupings:
            value, freedom = between_groups(grouping.sums(pulls), grouping.sums(np.abs(pulls)))
            found.append(Variance(max(float(value), alone), float(freedom), alone, grouping=grouping))
        return max(found, key=lambda one: one.inflation)


def _sampling(evaluation: Evaluation) -> Sampling:
    weights = None if evaluation.weights is None else evaluation.weights[evaluation.judged]
    groupings = []
    if evaluation.cluster is not None and evaluation.size:
        clusters = Grouping(renumbered(evaluation.cluster[evaluation.judged]))
        # Clusters of one row each are independent rows.
        groupings += [clusters] if clusters.count < evaluation.size else []
    if (blocks := streak_blocks(evaluation)) is not None:
        groupings.append(Grouping(blocks, is_time=True))
    return Sampling(weights, evaluation.counted, tuple(groupings))


def sampling_of(evaluation: Evaluation, *others: Evaluation) -> Sampling:
    """`others` are models on the same rows. Streaks in any one's errors count for a comparison."""
    found = (one.remembered("sampling", partial(_sampling, one)) for one in (evaluation, *others))
    return max(found, key=lambda one: len(one.groupings))


def is_grouped(evaluation: Evaluation) -> bool:
    """Costs nothing for a file with no cluster and no time."""
    may_be = evaluation.cluster is not None or evaluation.time is not None
    return may_be and bool(sampling_of(evaluation).groupings)


def has_streaks(evaluation: Evaluation) -> bool:
    return is_grouped(evaluation) and any(one.is_time for one in sampling_of(evaluation).groupings)
