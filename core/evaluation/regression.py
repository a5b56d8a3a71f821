"""A model that predicts an amount."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Floats, Mask
from core.evaluation.base import Evaluation
from core.roles.roles import Task


@dataclass(frozen=True, eq=False, kw_only=True)
class Regression(Evaluation):
    """`predictors` is p for adjusted R². `held_out` says that the model is known not to have seen these rows."""

    task: ClassVar[Task] = Task.REGRESSION

    actual: Floats
    predicted: Floats
    outcome: str
    predictors: int | None = None
    held_out: bool = False

    def unscored(self) -> Mask:
        return ~np.isfinite(self.predicted)

    def pairs(self) -> tuple[Floats, Floats, Floats]:
        """The actual values, the predictions and the weights of the rows that are used."""
        rows = self.judged
        return self.actual[rows], self.predicted[rows], self.weights_of(rows)
