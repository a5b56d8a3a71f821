"""A model that predicts an amount."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.evaluation.base import Evaluation
from core.evaluation.tolerance import Tolerance
from core.memo import once
from core.roles.roles import Task
from core.rounding import OF_A_FEW_STEPS, without_noise


@dataclass(frozen=True, eq=False, kw_only=True)
class Regression(Evaluation):
    """`predictors` is p for adjusted R². `held_out` says that the model is known not to have seen these rows.

    `ends` has the lower and upper values of each of `columns.intervals`. The figures are for the first.
    Rows with the same `series`, such as one product's, follow each other along `time`.
    """

    task: ClassVar[Task] = Task.REGRESSION

    actual: Floats
    predicted: Floats
    outcome: str
    predictors: int | None = None
    held_out: bool = False
    series: Ints | None = None
    tolerance: Tolerance | None = None
    ends: tuple[tuple[Floats, Floats], ...] = ()

    def unscored(self) -> Mask:
        return ~np.isfinite(self.predicted)

    @once
    def is_exact(self) -> bool:
        """Whether the predictions miss by rounding alone, as those of a perfect fit do."""

        def miss_by_rounding(rows: slice) -> bool:
            actual, predicted = (values[rows][self.judged[rows]] for values in (self.actual, self.predicted))
            sizes = np.abs(actual)
            noise = OF_A_FEW_STEPS * (sizes + np.median(sizes)) if len(sizes) else 0
            with np.errstate(over="ignore"):
                return bool(np.all(np.abs(actual - predicted) <= noise))

        return miss_by_rounding(slice(1_000)) and miss_by_rounding(slice(None))

    def residuals(self, rows: slice | Ints) -> Floats:
        with np.errstate(all="ignore"):
            actual = self.actual[rows]
            noise = np.where(self.judged[rows], np.inf, 0) if self.is_exact else OF_A_FEW_STEPS * np.abs(actual)
            return np.asarray(without_noise(actual - self.predicted[rows], noise))

    def pairs(self) -> tuple[Floats, Floats, Floats]:
        """The actual values, the predictions and the weights of the rows that are used."""
        rows = self.judged
        return self.actual[rows], (self.actual if self.is_exact else self.predicted)[rows], self.weights_of(rows)

    def tolerated(self) -> Mask:
        assert self.tolerance
        return self.tolerance.allows(self.actual, self.predicted)

    def has_ends(self) -> Mask:
        lower, upper = self.ends[0]
        return ~(np.isnan(lower) | np.isnan(upper))

    def covered(self) -> Mask:
        lower, upper = self.ends[0]
        return (lower <= self.actual) & (self.actual <= upper)

    def by_interval(self) -> list["Regression"]:
        """The model as it would be with each of its intervals as the first."""

        def others() -> list[Regression]:
            pairs = list(zip(self.columns.intervals, self.ends, strict=True))[1:]
            return [replace(self, columns=replace(self.columns, intervals=(one,)), ends=(own,)) for one, own in pairs]

        return [self, *self.remembered("by interval", others)] if self.ends else []
