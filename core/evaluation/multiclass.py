"""A model that picks one of several classes."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.evaluation.base import UNKNOWN, Evaluation
from core.memo import once
from core.roles.roles import Task


@dataclass(frozen=True, eq=False)
class Matrix:
    """Actual classes are rows. `codes` are the classes shown: those that are actual or predicted."""

    codes: Ints
    labels: tuple[str, ...]
    counts: Floats
    squares: Floats | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Multiclass(Evaluation):
    """`truth` and `predicted` are places in `classes`, as is each entry of `scores`, which may be missing."""

    task: ClassVar[Task] = Task.MULTICLASS

    classes: tuple[str, ...]
    predicted: Ints
    scores: tuple[Floats | None, ...]

    @property
    def all_scores(self) -> tuple[Floats, ...]:
        return tuple(scores for scores in self.scores if scores is not None)

    def unscored(self) -> Mask:
        missing: Mask = self.predicted == UNKNOWN
        for scores in self.all_scores:
            missing |= np.isnan(scores)
        return missing

    def warm_up(self) -> None:
        super().warm_up()
        self.matrix  # noqa: B018

    @once
    def matrix(self) -> Matrix:
        rows, size = self.judged, len(self.classes)
        cells = self.truth[rows].astype(np.int32) * size + self.predicted[rows]
        weights = None if self.weights is None else self.weights[rows]
        counts = np.bincount(cells, weights, size * size).reshape(size, size).astype(float)
        codes = np.flatnonzero(counts.sum(0) + counts.sum(1))
        shown = np.ix_(codes, codes)
        squares = None
        if weights is not None and not self.counted:
            squares = np.bincount(cells, weights**2, size * size).reshape(size, size)[shown].astype(float)
        return Matrix(codes, tuple(self.classes[code] for code in codes), counts[shown], squares)
