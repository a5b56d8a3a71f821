"""The logistic regression of the outcomes on the logits of the probabilities (Cox, 1958)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from core.arrays import Amount, Floats
from core.evaluation.binary import Binary
from core.inference import methods
from core.inference.estimate import Estimate, Result, Undefined, Z, student
from core.inference.ranking import FEWEST_IN_CLASS, TOO_FEW, smaller_class
from core.inference.sampling import Variance, is_grouped, sampling_of
from core.metrics.bins import probabilities
from core.metrics.counts import ONE_CLASS
from core.metrics.probability import ROWS_AT_ONCE
from core.parallel import in_parallel
from core.progress import checkpoint

Value = TypeVar("Value")

FEWEST_REWEIGHTED = 50
# Past this many rows, Newton's method takes its first steps on this many bins of each class.
MOST_ROWS_UNBINNED, BINS = 100_000, 20_000
# Lays three sums of powers out as a matrix.
_SQUARE = np.array([[0, 1], [1, 2]])


def _logit(chances: Floats) -> Floats:
    chances = np.minimum(chances, np.nextafter(1, 0))
    return np.log(chances / (1 - chances))


def _fitted(line: Floats, logits: Floats) -> Amount:
    with np.errstate(over="ignore"):
        return 1 - 1 / (1 + np.exp(line[0] + line[1] * logits))


@dataclass(frozen=True, eq=False)
class _Rows:
    """Some of one class's rows. Where all weigh alike, `weights` and `squares` are single numbers."""

    outcome: int
    logits: Floats
    weights: Amount
    squares: Amount

    def sums(self, amounts: Floats, weights: Amount, powers: int) -> Floats:
        """Σ weight × amount × logitⁿ, for n of 0 and 1, and with three `powers` for 2."""
        amounts, factor = (amounts * weights, 1.0) if np.ndim(weights) else (amounts, weights)
        highest = [(amounts * self.logits) @ self.logits] if powers == 3 else []
        return factor * np.array([amounts.sum(), amounts @ self.logits, *highest])

    def fit(self, line: Floats) -> tuple[Floats, Floats]:
        """Each row's residual and variance under this line."""
        chances = _fitted(line, self.logits)
        return self.outcome - chances, chances * (1 - chances)

    def slopes(self, residuals: Floats, variances: Floats) -> Floats:
        """The likelihood's gradient, above its curvature."""
        return np.vstack((self.sums(residuals, self.weights, 2), self.sums(variances, self.weights, 3)[_SQUARE]))


@dataclass(frozen=True, eq=False)
class _Class:
    """One class's rows in order of score, without those whose probability is exactly 0 or 1."""

    evaluation: Binary
    outcome: int
    scores: Floats
    weights: Floats | None
    factor: float

    def rows(self, some: slice | list[int]) -> _Rows:
        weights: Amount = 1.0 if self.weights is None else self.weights[some]
        logits = _logit(probabilities(self.evaluation, self.scores[some]))
        return _Rows(self.outcome, logits, weights * self.factor, self.evaluation.squares_of(weights) * self.factor**2)

    @property
    def ends(self) -> Floats:
        return self.rows([0, -1]).logits

    def binned(self) -> _Rows:
        """A row for each bin, at its mean probability. The bins are equally narrow in logits."""
        low, high = self.ends
        edges = 1 / (1 + np.exp(-np.linspace(max(low, -700), high, BINS))) - self.evaluation.columns.lower_is_positive
        starts = np.unique(np.append(0, self.scores[:-1].searchsorted(edges)))
        if self.weights is None:
            weights, sums = np.diff(starts, append=len(self.scores)), np.add.reduceat(self.scores, starts)
        else:
            weights, sums = (np.add.reduceat(one, starts) for one in (self.weights, self.weights * self.scores))
        means = np.maximum(sums / weights, self.scores[0])
        return _Rows(self.outcome, _logit(probabilities(self.evaluation, means)), weights * self.factor, np.nan)


def _uncertain(evaluation: Binary) -> list[slice]:
    """Where the positives and the negatives have probabilities between 0 and 1."""
    zero, one = sorted((evaluation.oriented(0.0), evaluation.oriented(1.0)))
    return [slice(side.scores.searchsorted(zero, "right"), side.rank_of(one)) for side in evaluation.ranking.sides[:2]]


def certain_rows(evaluation: Binary) -> int:
    """How many rows have a probability of exactly 0 or 1."""
    sides = zip(evaluation.ranking.sides, _uncertain(evaluation), strict=False)
    return sum(len(side) - len(side.scores[rows]) for side, rows in sides)


def _classes(evaluation: Binary) -> list[_Class]:
    parts = zip((1, 0), evaluation.ranking.sides, _uncertain(evaluation), evaluation.class_factors(), strict=False)
    return [
        _Class(evaluation, outcome, side.scores[rows], None if side.weights is None else side.weights[rows], factor)
        for outcome, side, rows, factor in parts
    ]


def _in_stretches(classes: Sequence[_Class], work: Callable[[_Rows], Value]) -> list[Value]:
    """A stretch of rows stays in the processor's cache."""
    parts = [(one, start) for one in classes for start in range(0, len(one.scores), ROWS_AT_ONCE)]
    spread = in_parallel if len(parts) > len(classes) else map
    return list(spread(lambda part: work(part[0].rows(slice(part[1], part[1] + ROWS_AT_ONCE))), parts))


def _step(slopes: Floats, line: Floats, free: int) -> tuple[Floats, Floats, bool]:
    """The next line, the inverse of the curvature, and whether the line has settled."""
    inverse = np.zeros((2, 2))
    inverse[:free, :free] = np.linalg.pinv(slopes[1 : free + 1, :free])
    step = inverse @ slopes[0]
    # Far from the answer a full step can overshoot into a flat region.
    line = line + step / max(1.0, np.abs(step).max() / max(1.0, np.abs(line).max()))
    return line, inverse, np.abs(step).max() < 1e-7 * max(1.0, np.abs(line).max())


Walk = Callable[[Callable[[_Rows], Floats]], Sequence[Floats]]


def _settled(walk: Walk, line: Floats, free: int) -> tuple[Floats, Floats] | None:
    """Newton's method. `walk` does some work on each part of the rows."""

    def slopes(rows: _Rows) -> Floats:
        return rows.slopes(*rows.fit(line))

    for _ in range(200):
        checkpoint()
        line, inverse, has_settled = _step(np.sum(walk(slopes), axis=0), line, free)
        if has_settled:
            return line, inverse
    return None


def _sandwich(classes: Sequence[_Class], line: Floats, inverse: Floats) -> tuple[Floats, Floats]:
    """The slopes at this line, and the covariance of their gradient."""
    is_stated = classes[0].evaluation.prevalence is not None

    def sums(rows: _Rows) -> tuple[int, Floats, Floats, Floats]:
        residuals, variances = rows.fit(line)
        # A heavy row pulls the fit towards itself, and so hides part of its residual (MacKinnon and White's HC3).
        lever = inverse[0, 0] + rows.logits * (2 * inverse[0, 1] + inverse[1, 1] * rows.logits)
        pulls = residuals / np.maximum(1 - rows.squares / rows.weights * variances * lever, 0.1)
        totals = np.zeros((2, 3))
        for total, amounts in zip(totals, (rows.weights, rows.squares), strict=True) if is_stated else ():
            total[:] = np.broadcast_to(amounts, len(pulls)).sum(), *rows.sums(pulls, amounts, 2)
        spread = rows.sums(pulls * pulls, rows.squares, 3)[_SQUARE]
        return rows.outcome, rows.slopes(residuals, variances), spread, totals

    outcomes, slopes, spreads, totals = map(np.array, zip(*_in_stretches(classes, sums), strict=True))
    spread = spreads.sum(0)
    # A stated prevalence fixes each class's share, so only the spread around each class's own mean counts.
    for outcome in (0, 1) if is_stated else ():
        by_weight, by_square = totals[outcomes == outcome].sum(0)
        mean = by_weight[1:] / by_weight[0]
        cross = np.outer(mean, by_square[1:])
        spread += by_square[0] * np.outer(mean, mean) - cross - cross.T
    return slopes.sum(0), spread


def _fit(classes: Sequence[_Class], free: int) -> tuple[Floats, Floats, Floats] | None:
    """The line, the inverse of the curvature, and the covariance of the gradient.

    Bins only give a start. It is so near that one step on all the rows nearly always shows that the line has settled.
    """
    line = np.array([0.0, 1.0 if free == 1 else 0.0])
    if sum(len(one.scores) for one in classes) > MOST_ROWS_UNBINNED:
        bins = [one.binned() for one in classes]
        if start := _settled(lambda work: list(map(work, bins)), line, free):
            slopes, spread = _sandwich(classes, *start)
            line, inverse, has_settled = _step(slopes, start[0], free)
            if has_settled:
                return line, inverse, spread
    found = _settled(partial(_in_stretches, classes), line, free)
    return found and (*found, _sandwich(classes, *found)[1])


def _grouped_variance(evaluation: Binary, line: Floats, pull: Floats) -> Variance:
    """`pull` turns a row's residual × (1, logit) into its influence on the figure."""
    judged = evaluation.judged
    truth, chances = evaluation.truth[judged], probabilities(evaluation, evaluation.oriented(evaluation.scores[judged]))
    inside = (chances > 0) & (chances < 1)
    logits = _logit(np.where(inside, chances, 0.5))
    residuals = inside * (truth - _fitted(line, logits))
    influence = residuals * (pull[0] + pull[1] * logits) * np.where(truth, *evaluation.class_factors())
    if evaluation.prevalence is not None:
        weights = evaluation.weights_of(judged)
        influence -= (np.bincount(truth, weights * influence) / np.bincount(truth, weights))[truth]
    return sampling_of(evaluation).variance(influence)


def logit_line(evaluation: Binary, with_slope: bool) -> Result:
    """The slope, or else the intercept when the slope is held at 1. The error is the sandwich estimate."""
    positives, negatives = classes = _classes(evaluation)
    if not (len(positives.scores) and len(negatives.scores)):
        return Undefined(f"{ONE_CLASS}, leaving aside probabilities of exactly 0 or 1")
    if with_slope and (positives.ends[0] >= negatives.ends[1] or negatives.ends[0] >= positives.ends[1]):
        return Undefined("the two classes' scores don't overlap, so no finite slope fits")
    if not (found := _fit(classes, free=1 + with_slope)):
        return Undefined("the fit does not settle on these rows")
    line, inverse, spread = found
    if not np.any(inverse):
        return Undefined("the probabilities are too close to 0 or 1")
    value, pull = float(line[int(with_slope)]), inverse[int(with_slope)]
    error = float(np.sqrt(max(pull @ spread @ pull, 0)))
    rows_each, reweighted = smaller_class(evaluation), not evaluation.counted or evaluation.prevalence is not None
    if reweighted and rows_each < FEWEST_REWEIGHTED:
        lack = f"with weights or a stated prevalence, an interval needs {FEWEST_REWEIGHTED} rows in each class"
        return Estimate(value, no_interval=lack)
    if rows_each < FEWEST_IN_CLASS:
        return Estimate(value, no_interval=TOO_FEW)
    reach = student(rows_each / 4) if evaluation.prevalence else Z
    if is_grouped(evaluation):
        grouped = _grouped_variance(evaluation, line, pull)
        if grouped.lack:
            return Estimate(value, no_interval=grouped.lack)
        error, reach = max(error, grouped.error), max(reach, grouped.reach)
    return Estimate(value, value - reach * error, value + reach * error, error, method=methods.SANDWICH)
