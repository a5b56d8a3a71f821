"""A model whose scores are turned into probabilities that come true as often as they say."""

import zlib
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from core.arrays import Floats, Ints
from core.derived.curves import Curve, IsotonicCurve, LogisticCurve, Outcomes
from core.evaluation.binary import Binary
from core.evaluation.prepare import Scenario
from core.inference.sampling import sampling_of, seeded
from core.memo import once
from core.problems import InputError
from core.progress import checkpoint
from core.reading.column import Column
from core.roles.roles import ModelColumns, Roles, Scale

FOLDS = 10
FEWEST_FOLDS = 5
# Past this many rows, a fit on four fifths of them is as good as one on all.
MANY_ROWS = 200_000


class Method(StrEnum):
    LOGISTIC = "logistic"
    ISOTONIC = "isotonic"


@dataclass(frozen=True)
class Origin:
    """Recognises the rows that a curve was fitted on: those of the first `rows` of `file` that `scenario` leaves.

    `roles` has the original as its only model.
    """

    file: str
    rows: int
    digest: int
    roles: Roles
    scenario: Scenario

    def __post_init__(self) -> None:
        if len(self.roles.models) != 1:
            raise ValueError("A recalibration is of one model")


@dataclass(frozen=True)
class Recalibration:
    """Of the model named `model`, or with None of each one in use. `name` is that of the model that it adds.

    Once fitted, it has its `origin` and the curve of its method, and from then on is only applied.
    """

    method: Method
    model: str | None = None
    name: str | None = None
    origin: Origin | None = None
    logistic: LogisticCurve | None = None
    isotonic: IsotonicCurve | None = None

    @property
    def curve(self) -> Curve | None:
        return self.logistic if self.method is Method.LOGISTIC else self.isotonic

    def unfitted(self) -> "Recalibration":
        return Recalibration(self.method, self.model, self.name)


@dataclass(frozen=True, eq=False)
class Recalibrated:
    """A recalibration applied to the scores of `original`, with `tune_on` in force.

    The first of `columns` is from the saved curve. Where that curve's own rows are judged, a second gives each of them
    the probability from a curve that was fitted without it. `has_own_rows` is false on other data.
    """

    recipe: Recalibration
    original: ModelColumns
    tune_on: tuple[str, str] | None
    columns: tuple[Column, ...]
    has_own_rows: bool

    @property
    def is_cross_fitted(self) -> bool:
        return len(self.columns) > 1

    @property
    def model(self) -> ModelColumns:
        return ModelColumns(self.columns[0].name, score=self.columns[-1].name, scale=Scale.PROBABILITY)


def rising_scores(evaluation: Binary) -> Floats:
    """Every row's score as a curve takes it: the probability of the positive class, or higher for more positive."""
    turned = evaluation.as_probability if evaluation.has_probabilities else evaluation.oriented
    return np.asarray(turned(evaluation.scores))


def digest_of(evaluation: Binary) -> int:
    rows = np.flatnonzero(evaluation.judged)
    digest = zlib.crc32(rows.astype(np.int64).data)
    for values in (evaluation.truth[rows].astype(np.int8), evaluation.scores[rows]):
        digest = zlib.crc32(values.data, digest)
    return digest


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """An evaluation's judged rows. The arrays here are in order of score."""

    evaluation: Binary

    @once
    def _sorted(self) -> tuple[Ints, Floats]:
        scores = rising_scores(self.evaluation)[self.evaluation.judged]
        order = np.argsort(scores)
        return order, scores[order]

    @once
    def _truth(self) -> Ints:
        return self.evaluation.truth[self.evaluation.judged][self._sorted[0]]

    @once
    def _weights(self) -> Floats:
        """At the stated prevalence, if there is one."""
        own = self.evaluation.weights_of(self.evaluation.judged)[self._sorted[0]]
        return own * np.where(self._truth, *self.evaluation.class_factors())

    @once
    def _starts(self) -> Ints:
        scores = self._sorted[1]
        return np.flatnonzero(np.append(True, scores[1:] != scores[:-1]))

    def _outcomes(self, weights: Floats) -> Outcomes:
        positives = weights * self._truth
        sums = (np.add.reduceat(own, self._starts) for own in (positives, weights - positives))
        return Outcomes(self._sorted[1][self._starts], *sums)

    def fitted(self, recipe: Recalibration) -> Recalibration:
        if not self.evaluation.size:
            raise InputError("it takes rows with outcomes")
        outcomes = self._outcomes(self._weights)
        if recipe.method is Method.ISOTONIC:
            return replace(recipe, isotonic=IsotonicCurve.fitted(outcomes))
        start = LogisticCurve.flat(outcomes.scores, self.evaluation.has_probabilities)
        return replace(recipe, logistic=start.fitted(outcomes))

    def _groups(self) -> tuple[Ints, str]:
        """The rows that must be held out together, and what such groups are called."""
        evaluation, (order, scores) = self.evaluation, self._sorted
        for grouping in sampling_of(evaluation).groupings[:1]:
            return grouping.codes[order], "blocks of time" if grouping.is_time else "clusters"
        if evaluation.counted and evaluation.size > len(order):
            # A row with a count can't be split, and held out alone it would leave only the other class at its score.
            return np.searchsorted(scores[self._starts], scores), "different scores, where rows have counts"
        # By class and then by score, so that the file's order of rows has no say.
        groups = np.empty(len(order), np.intp)
        groups[np.argsort(self._truth, kind="stable")] = np.arange(len(order))
        return groups, "rows"

    def _folds(self) -> Ints:
        """Groups are shuffled and dealt out, those with a positive last, so that each fold gets its share of them."""
        groups, called = self._groups()
        has_positive = np.bincount(groups, self._truth) > 0
        if len(has_positive) < FEWEST_FOLDS:
            raise InputError(f"it takes at least {FEWEST_FOLDS} {called}")
        shuffled = seeded().permutation(len(has_positive))
        dealt = shuffled[np.argsort(has_positive[shuffled], kind="stable")]
        folds = np.empty(len(dealt), np.int8)
        folds[dealt] = np.arange(len(dealt)) % (FOLDS if len(groups) < MANY_ROWS else FEWEST_FOLDS)
        return folds[groups]

    def cross_fitted(self, curve: Curve) -> Floats:
        """For each judged row in the file's order, from a curve like this one that is fitted on the other folds."""
        (order, scores), folds = self._sorted, self._folds()
        chances, count = np.empty(len(order)), int(folds.max()) + 1
        for fold in range(count):
            checkpoint(fold / count)
            held_out = folds == fold
            chances[order[held_out]] = curve.fitted(self._outcomes(self._weights * ~held_out))(scores[held_out])
        return chances
