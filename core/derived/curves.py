"""The two ways from a score to a probability. Here a higher score is always more positive."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.evaluation.ranking import SCORES_AT_ONCE
from core.problems import InputError
from core.progress import checkpoint
from core.rounding import OF_MANY_STEPS, without_noise


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The weight of the positives and of the negatives at each distinct score, lowest first."""

    scores: Floats
    positives: Floats
    negatives: Floats

    def check_classes(self) -> None:
        if not (self.positives.any() and self.negatives.any()):
            raise InputError("it takes rows of both classes")


def _finite_ends(values: Floats) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    if not len(finite):
        raise InputError("no score is a finite number")
    return float(finite[0]), float(finite[-1])


@dataclass(frozen=True)
class LogisticCurve:
    """The log-odds are `intercept` + `slope` × the score, or with `on_logit` × its logit (Cox, 1958; Platt, 1999).

    `ends` stand in for what would be infinite, such as the logits of 0 and 1.
    """

    intercept: float
    slope: float
    on_logit: bool
    ends: tuple[float, float]

    def _inputs(self, scores: Floats) -> Floats:
        from scipy.special import logit

        inputs = logit(np.clip(scores, 0, 1)) if self.on_logit else scores
        return np.nan_to_num(inputs, nan=np.nan, neginf=self.ends[0], posinf=self.ends[1])

    def __call__(self, scores: Floats) -> Floats:
        from scipy.special import expit

        with np.errstate(over="ignore"):
            chances: Floats = expit(self.intercept + self.slope * self._inputs(scores))
        return chances

    def score_at(self, chance: float) -> float | None:
        """The score from which the curve gives at least this, if there is just one such."""
        if not (self.slope > 0 and 0 < chance < 1):
            return None
        found = (math.log(chance / (1 - chance)) - self.intercept) / self.slope
        if not self.ends[0] < found <= self.ends[1]:
            return None
        return 1 / (1 + math.exp(min(-found, 700))) if self.on_logit else found

    @staticmethod
    def flat(scores: Floats, on_logit: bool) -> "LogisticCurve":
        """A start for `fitted`. A probability of 0 or 1 counts as twice as sure as the surest of the others."""
        from scipy.special import logit

        if not on_logit:
            return LogisticCurve(0, 0, False, _finite_ends(scores))
        low, high = _finite_ends(np.sort(np.append(logit(scores[[0, 1 % len(scores), -2 % len(scores), -1]]), 0)))
        return LogisticCurve(0, 0, True, (low - float(np.log(2)), high + float(np.log(2))))

    def fitted(self, outcomes: Outcomes) -> "LogisticCurve":
        """Unpenalised, by Newton's method from this curve."""
        from scipy.special import expit

        outcomes.check_classes()
        inputs, totals = self._inputs(outcomes.scores), outcomes.positives + outcomes.negatives
        ours, theirs = inputs[outcomes.positives > 0], inputs[outcomes.negatives > 0]
        if inputs[0] == inputs[-1]:
            raise InputError("every row has the same score")
        if ours[0] >= theirs[-1] or theirs[0] >= ours[-1]:
            raise InputError("the two classes' scores don't overlap, so no finite slope fits")
        # Scores of any size and offset become about 1 in size, which keeps the steps exact.
        centre = float(np.median(inputs[:: 1 + len(inputs) // 10_000]))
        width = float(np.abs(inputs - centre).mean())
        inputs = (inputs - centre) / width
        line = np.array([self.intercept + self.slope * centre, self.slope * width])
        for _ in range(200):
            checkpoint()
            gradient, curvature = np.zeros(2), np.zeros((2, 2))
            for start in range(0, len(inputs), SCORES_AT_ONCE):
                own, total, positives = (
                    one[start : start + SCORES_AT_ONCE] for one in (inputs, totals, outcomes.positives)
                )
                chances = expit(line[0] + line[1] * own)
                misses, spread = positives - total * chances, total * chances * (1 - chances)
                gradient += misses.sum(), misses @ own
                curvature += (spread.sum(), spread @ own), (spread @ own, spread * own @ own)
            step = np.linalg.pinv(curvature) @ gradient
            size = np.abs(step).max() / max(1.0, np.abs(line).max())
            line += step / max(1.0, size)  # Far from the answer a full step can overshoot into a flat region.
            if size < 1e-5 and np.linalg.det(curvature) > 0:
                slope = float(line[1] / width)
                intercept = float(without_noise(float(line[0]) - slope * centre, OF_MANY_STEPS))
                return LogisticCurve(intercept, slope, self.on_logit, self.ends)
        raise InputError("the fit does not settle on these rows")


@dataclass(frozen=True)
class IsotonicCurve:
    """The best curve that never falls (Zadrozny and Elkan, 2002). It is straight between corners, and flat beyond."""

    scores: tuple[float, ...]
    chances: tuple[float, ...]

    def __post_init__(self) -> None:
        in_range = all(0 <= chance <= 1 for chance in self.chances)
        if not (0 < len(self.scores) == len(self.chances) and in_range and list(self.scores) == sorted(self.scores)):
            raise ValueError("An isotonic curve needs rising scores, and a probability for each")

    def __call__(self, scores: Floats) -> Floats:
        return np.where(np.isnan(scores), np.nan, np.interp(scores, self.scores, self.chances))

    def score_at(self, chance: float) -> float | None:
        if not self.chances[0] < chance <= self.chances[-1]:
            return None
        corner = bisect_left(self.chances, chance)
        return float(np.interp(chance, self.chances[corner - 1 : corner + 1], self.scores[corner - 1 : corner + 1]))

    @staticmethod
    def fitted(outcomes: Outcomes) -> "IsotonicCurve":
        from scipy.optimize import isotonic_regression

        outcomes.check_classes()
        totals = outcomes.positives + outcomes.negatives
        filled = np.flatnonzero(totals)
        found = isotonic_regression(outcomes.positives[filled] / totals[filled], weights=totals[filled])
        corners = np.unique(np.append(found.blocks[:-1], found.blocks[1:] - 1))
        scores = np.clip(outcomes.scores[filled[corners]], *_finite_ends(outcomes.scores))
        return IsotonicCurve(tuple(scores.tolist()), tuple(np.clip(found.x[corners], 0, 1).tolist()))


Curve = LogisticCurve | IsotonicCurve
