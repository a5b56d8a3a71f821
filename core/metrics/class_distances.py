"""Metrics for classes that are whole numbers, such as grades or stars."""

import re
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Floats
from core.evaluation.base import Evaluation
from core.evaluation.multiclass import Multiclass
from core.metrics import probability
from core.metrics.metric import Better, Unit
from core.reading.labels import label_key
from core.roles.roles import Task


def _class_numbers(evaluation: Multiclass) -> Floats | None:
    keys = [label_key(name) for name in evaluation.classes]
    are_whole = all(re.fullmatch(r"-?(0|[1-9][0-9]{0,14})", key) for key in keys)
    return np.array(keys, float) if are_whole else None


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassDistanceMetric(probability.LossMetric):
    task: ClassVar[Task] = Task.MULTICLASS

    def applies_to(self, evaluation: Multiclass) -> bool:
        return _class_numbers(evaluation) is not None

    def _lack(self, evaluation: Evaluation) -> str | None:
        assert isinstance(evaluation, Multiclass)
        return None if self.applies_to(evaluation) else "the classes are not whole numbers"


@ClassDistanceMetric.define(
    label="MAE", formula="mean |actual − predicted|", better=Better.LOWER, bounds=(0, np.inf), unit=Unit.AMOUNT
)
def mae(evaluation: Multiclass) -> Floats:
    """Mean absolute error: how far off the predicted number is on average. It means nothing if they are only codes."""
    numbers, rows = np.asarray(_class_numbers(evaluation)), evaluation.judged
    distances: Floats = np.abs(numbers[evaluation.truth[rows]] - numbers[evaluation.predicted[rows]])
    return distances
