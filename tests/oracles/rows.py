"""One model's rows as the oracles see them: the arrays that a case's file was written from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn import metrics as sk


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """`weights` are the file's own, and `w` is what figures use, which allows for a stated prevalence."""

    name: str
    y: np.ndarray
    predicted: np.ndarray
    weights: np.ndarray
    w: np.ndarray
    sampled: bool = False
    predictors: int | None = None
    chances: np.ndarray | None = None
    classes: tuple[str, ...] = ()
    # For amounts. `ends` has a column each for the lower and the upper end of an 80% interval.
    ends: np.ndarray | None = None
    tolerance: float | None = None
    # For two classes. `payoffs` has a column each for TP, FP, FN and TN.
    scale: str = "probability"
    lower: bool = False
    cutoff: float = 0.5
    prevalence: float | None = None
    payoffs: np.ndarray | None = None

    def only(self, kept):
        names = ("y", "predicted", "weights", "w", "chances", "payoffs", "ends")
        arrays = {name: getattr(self, name) for name in names}
        part = replace(self, **{name: values[kept] for name, values in arrays.items() if values is not None})
        # A part keeps its own size, so a stated prevalence only shifts weight between its classes.
        return replace(part, w=part.w * (part.weights.sum() / part.w.sum()))

    def mean(self, values):
        return np.average(values, weights=self.w)

    @property
    def size(self):
        return len(self.y) if self.sampled else int(self.weights.sum())

    @property
    def weighted(self):
        return {"sample_weight": self.w}

    @property
    def residuals(self):
        return self.y - self.predicted

    @property
    def covered(self):
        return (self.ends[:, 0] <= self.y) & (self.y <= self.ends[:, 1])

    @property
    def both_classes(self):
        return 0 < self.y.sum() < len(self.y)

    @property
    def sign(self):
        return -1 if self.lower else 1

    @property
    def ranks(self):
        """Scores where higher is more positive."""
        return self.sign * self.predicted

    def probability(self, scores):
        return 1 - scores if self.lower else scores

    @property
    def p(self):
        return self.probability(self.predicted)

    @property
    def flags(self):
        return self.predicted <= self.cutoff if self.lower else self.predicted >= self.cutoff

    @property
    def cells(self):
        """TP, FP, FN and TN as the file has them, whatever the prevalence."""
        y, flags = self.y, self.flags
        return [self.weights @ cell for cell in (y & flags, ~y & flags, y & ~flags, ~y & ~flags)]

    def earned(self, flags):
        tp, fp, fn, tn = self.payoffs.T
        return self.w * np.where(self.y, np.where(flags, tp, fn), np.where(flags, fp, tn))

    @cached_property
    def roc(self):
        """False positive rates, recalls and cutoffs, from flagging nothing through every distinct score."""
        false_rates, recalls, ranks = sk.roc_curve(self.y, self.ranks, drop_intermediate=False, **self.weighted)
        return false_rates, recalls, self.sign * ranks

    def at(self, cutoffs):
        """Figures at any cutoffs, read off the ROC curve."""
        false_rates, recalls, steps = self.roc
        places = np.searchsorted(-self.sign * steps, -self.sign * np.asarray(cutoffs), side="right") - 1
        return Rates(self.mean(self.y), recalls[places], false_rates[places])


@dataclass(frozen=True)
class Rates:
    prevalence: float
    recall: np.ndarray
    false_rate: np.ndarray

    @property
    def tp(self):
        return self.prevalence * self.recall

    @property
    def fp(self):
        return (1 - self.prevalence) * self.false_rate

    @property
    def flagged(self):
        return self.tp + self.fp

    @property
    def precision(self):
        with np.errstate(invalid="ignore"):
            return self.tp / self.flagged

    @property
    def f1(self):
        return 2 * self.tp / (self.flagged + self.prevalence)

    @property
    def lift(self):
        return self.precision / self.prevalence
