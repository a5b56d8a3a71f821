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
    """Actual classes are rows. `codes` are the classes shown: those that are actual or predicted.

    With many classes nearly all cells are empty, so it holds only those that are `filled`, and lays them out on demand.
    """

    codes: Ints
    labels: tuple[str, ...]
    filled: tuple[Ints, Ints]
    totals: Floats
    squared_totals: Floats | None

    def _laid_out(self, values: Floats) -> Floats:
        grid = np.zeros((len(self.codes),) * 2)
        grid[self.filled] = values
        return grid

    @property
    def counts(self) -> Floats:
        return self._laid_out(self.totals)

    @property
    def squares(self) -> Floats | None:
        """Each cell's sum of squared sampling weights."""
        return None if self.squared_totals is None else self._laid_out(self.squared_totals)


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
        totals = np.bincount(cells, weights)
        filled = np.flatnonzero(totals)
        codes, places = np.unique(np.divmod(filled, size), return_inverse=True)
        squares = None if weights is None or self.counted else np.bincount(cells, weights**2)[filled] * 1.0
        actual, predicted = places.reshape(2, -1)
        labels = tuple(self.classes[code] for code in codes)
        return Matrix(codes, labels, (actual, predicted), totals[filled] * 1.0, squares)
