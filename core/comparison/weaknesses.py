"""The ways in which a model can be weak on some rows. Those for two classes are in `binary_weaknesses`.

Each judged row has a *state*, such as "positive, not flagged, in the third level of score". A weakness is a set of
states that count as failing, so one count of the states serves all of them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.evaluation.base import Evaluation
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.metrics import classes, regression
from core.metrics.metric import Metric

# With many rows, any difference is more than chance. These are the smallest that are worth a reader's time.
SMALLEST_ODDS_RATIO = 1.5
SMALLEST_ERROR_RATIO = 1.25
SMALLEST_BIAS = 0.25  # Of the mean absolute error.
LARGE_ERRORS = 0.2
AMOUNT_LEVELS = 16
ROWS_FOR_SCALE = 100_000


class Kind(StrEnum):
    MISSED = "missed"
    FALSE_ALARMS = "false_alarms"
    POOR_RANKING = "poor_ranking"
    RISK_TOO_LOW = "risk_too_low"
    RISK_TOO_HIGH = "risk_too_high"
    WRONG = "wrong_class"
    RUNS_HIGH = "runs_high"
    RUNS_LOW = "runs_low"
    LARGE = "large_errors"


@dataclass(frozen=True, eq=False)
class Weakness:
    """Of the rows in the states `among`, those in `fails` count against the model.

    They are held against the other rows, unless each state has an `expected` chance of failing. Each row may then also
    have the chance that the model `promised`. With `likely`, each state's chance to be `among` those that count, a spot
    is expected to fail as its own mix of states would.
    """

    kind: Kind
    among: Mask
    fails: Mask
    expected: Floats | None = None
    promised: Floats | None = None
    likely: Floats | None = None


@dataclass(frozen=True)
class Finding:
    """A figure on a spot's rows and on the others.

    `errors` are the spot's, and `excess` those beyond what it would have if it were like the others. For risks, both
    are the positives beyond or short of the `predicted` rate. `money` is what the excess costs, by the payoffs.
    """

    kind: Kind
    metric: Metric
    value: float
    elsewhere: float
    errors: float
    excess: float
    money: float | None = None
    predicted: float | None = None


def is_material(rate: Floats | float, usual: Floats | float) -> Mask:
    return np.greater(rate * (1 - usual), SMALLEST_ODDS_RATIO * usual * (1 - rate))


def means_of(values: Floats | Mask, weights: Floats, inside: Mask) -> tuple[float, float]:
    """Inside and elsewhere."""
    own, weighted = weights * inside, weights * values
    total, there = float(own.sum()), float(own @ values)
    with np.errstate(all="ignore"):
        return float(np.divide(there, total)), float(np.divide(weighted.sum() - there, weights.sum() - total))


class Errors(ABC):
    """One model's errors. Weaknesses of one of the `families` tend to come together, and the plainest is first."""

    states: Ints
    families: tuple[tuple[Weakness, ...], ...]

    def __init__(self, evaluation: Evaluation) -> None:
        self._rows = evaluation.judged
        self._weights = evaluation.weights_of(self._rows)

    @abstractmethod
    def finding(self, weakness: Weakness, inside: Mask, design_effect: float) -> Finding | None:
        """None if it is too slight to matter, or no fault. `inside` has an entry for each judged row."""

    def _of_share(
        self, weakness: Weakness, metric: Metric, inside: Mask, costs: Floats | None = None
    ) -> Finding | None:
        among = np.flatnonzero(weakness.among[self.states])
        failed, weights, inside = weakness.fails[self.states[among]], self._weights[among], inside[among]
        rate, usual = means_of(failed, weights, inside)
        if not rate > usual:
            return None
        size = float(weights @ inside)
        money = None if costs is None else float((weights * inside) @ (costs[among] * (failed - usual)))
        value, elsewhere = (rate, usual) if metric.better < 0 else (1 - rate, 1 - usual)
        return Finding(
            weakness.kind, metric, value, elsewhere, float(weights @ (inside & failed)), (rate - usual) * size, money
        )


class OfClasses(Errors):
    def __init__(self, evaluation: Multiclass) -> None:
        super().__init__(evaluation)
        self.states = (evaluation.truth != evaluation.predicted)[self._rows].view(np.int8)
        self.families = ((Weakness(Kind.WRONG, np.array([True, True]), np.array([False, True])),),)

    def finding(self, weakness: Weakness, inside: Mask, design_effect: float) -> Finding | None:
        return self._of_share(weakness, classes.accuracy, inside)


def _usual_scale(predicted: Floats, errors: Floats) -> Floats:
    """Larger amounts have larger errors, which is no weakness. They grow by a power of the prediction from 0 to 1.

    The power is the slope of the median error against the median prediction, on log scales, over levels of prediction.
    """
    sizes = np.minimum(np.abs(predicted), 1e150)
    sizes += 1e-3 * np.median(sizes)
    step = 1 + len(sizes) // ROWS_FOR_SCALE
    levels = np.array_split(np.argsort(sizes[::step], kind="stable") * step, min(AMOUNT_LEVELS, len(sizes)))
    medians = np.array([(np.median(sizes[rows]), np.median(np.abs(errors[rows]))) for rows in levels])
    x, y = np.log(medians[medians.all(axis=1)]).T
    if len(np.unique(x)) < 2 or not sizes.all():
        return np.ones(len(sizes))
    x -= x.mean()
    scale: Floats = sizes ** np.clip(x @ y / (x @ x), 0, 1)
    return scale


class OfAmounts(Errors):
    """Errors are only counted, as large or not and as high or low, so one huge miss can't make a spot."""

    def __init__(self, evaluation: Regression) -> None:
        super().__init__(evaluation)
        actual, predicted, weights = evaluation.pairs()
        self._errors = errors = np.clip(predicted - actual, -1e150, 1e150)

        def quantile(values: Floats, share: float) -> float:
            own = None if evaluation.weights is None else weights
            return float(np.quantile(values, share, weights=own, method="inverted_cdf"))

        middle, misses = quantile(errors, 0.5), np.abs(errors) / _usual_scale(predicted, errors)
        marks = (errors > max(middle, 0), errors < min(middle, 0), misses > quantile(misses, 1 - LARGE_ERRORS))
        self.states = marks[0] + marks[1] * np.int8(2) + marks[2] * np.int8(4)
        state, kinds = np.arange(8), (Kind.RUNS_HIGH, Kind.RUNS_LOW, Kind.LARGE)
        self.families = (tuple(Weakness(kind, state >= 0, state >> bit & 1 == 1) for bit, kind in enumerate(kinds)),)

    def finding(self, weakness: Weakness, inside: Mask, design_effect: float) -> Finding | None:
        size = float(self._weights @ inside)
        miss, usual_miss = means_of(np.abs(self._errors), self._weights, inside)
        if weakness.kind is Kind.LARGE:
            found = Finding(Kind.LARGE, regression.mae, miss, usual_miss, miss * size, (miss - usual_miss) * size)
            return found if miss > SMALLEST_ERROR_RATIO * usual_miss else None
        bias, usual = means_of(self._errors, self._weights, inside)
        side = 1 if weakness.kind is Kind.RUNS_HIGH else -1
        beyond = side * bias - max(side * usual, 0)
        found = Finding(weakness.kind, regression.bias, bias, usual, abs(bias) * size, beyond * size)
        return found if beyond > SMALLEST_BIAS * miss else None
