"""Synthetic populations, and samples from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, logit, ndtr, ndtri, softmax

from core.arrays import Floats
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.roles.roles import ModelColumns, Scale, Task

Random = np.random.Generator
PAYOFFS = (10.0, -3.0, -1.0, 0.0)

# Each has a mean of 0 and a variance of 1, and is made from normal numbers, which may be correlated.
ERRORS: dict[str, Callable[[Floats, Random], Floats]] = {
    "normal": lambda z, random: z,
    "t5": lambda z, random: z / np.sqrt(random.chisquare(5, len(z)) / 3),
    "t3": lambda z, random: z / np.sqrt(random.chisquare(3, len(z))),
    "t4": lambda z, random: z / np.sqrt(random.chisquare(4, len(z)) / 2),
    "log-normal": lambda z, random: (np.exp(z) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1)),
    "Laplace": lambda z, random: z * np.sqrt(random.exponential(size=len(z))),
    "5% five times as large": lambda z, random: z * np.where(random.random(len(z)) < 0.05, 5, 1) / np.sqrt(2.2),
    "2% ten times as large": lambda z, random: z * np.where(random.random(len(z)) < 0.02, 10, 1) / np.sqrt(2.98),
    "exponential": lambda z, random: -np.log(ndtr(-z)) - 1,
    "spread that varies": lambda z, random: z * random.lognormal(0, 0.6, len(z)) / np.exp(0.36),
}


@dataclass(frozen=True)
class Design:
    """How rows are drawn. `size` counts clusters if there are `each` rows in one, and `alike` is their correlation.

    With `streak`, that is the correlation of one row with the next in time. With `one_outcome`, the rows of a cluster
    share their outcome.
    """

    size: int
    each: int = 1
    uneven: bool = False
    alike: float = 0.0
    one_outcome: bool = False
    streak: float | None = None

    def rows(self, random: Random) -> dict[str, Any]:
        sizes = np.full(self.size, self.each)
        if self.uneven:
            sizes = np.ceil(self.each * random.lognormal(-0.5, 1, self.size)).astype(int)
        cluster = np.repeat(np.arange(self.size), sizes)
        return {"cluster": cluster, "time": None if self.streak is None else np.arange(len(cluster))}

    def normal(self, rows: dict[str, Any], random: Random, alike: float | None = None) -> Floats:
        """A standard normal number for each row."""
        own, alike = random.normal(size=len(rows["cluster"])), self.alike if alike is None else alike
        if self.streak:
            own[1:] *= np.sqrt(1 - self.streak**2)
            own = lfilter([1], [1, -self.streak], own)
        mixed: Floats = np.sqrt(alike) * random.normal(size=self.size)[rows["cluster"]] + np.sqrt(1 - alike) * own
        return mixed


@dataclass(frozen=True)
class Population:
    """Scores are normal in each class, `separation` apart. A share of `odd` positives score like negatives.

    Weights are log-normal, and three times as large for the common rows.
    """

    task: Task = Task.BINARY
    share: float = 0.3
    separation: float = 1.5
    odd: float = 0.0
    levels: int | None = None
    weighted: bool = False
    prevalence: float | None = None
    errors: str = "normal"

    def probability(self, latent: Any) -> Any:
        return expit(self.separation * (latent - self.separation / 2) + logit(self.share))

    @property
    def cutoff(self) -> float:
        return float(self.probability(self.separation / 2))

    def sample(self, design: Design, random: Random, models: int = 1) -> list[Evaluation]:
        """Equally good models on the same rows. Half the variance of their errors is shared."""
        rows = design.rows(random)
        size = len(rows["cluster"])
        outcome = design.normal(rows, random, 1.0 if design.one_outcome else None)
        rare = outcome < ndtri(self.share)
        weights = random.lognormal(0, 0.5, size) * np.where(rare, 1, 3) if self.weighted else None
        common = (
            rows | {"weights": weights, "counted": weights is None} | ({} if design.each > 1 else {"cluster": None})
        )
        columns = 3 if self.task is Task.MULTICLASS else 1

        def noise() -> Floats:
            return np.array([design.normal(rows, random) for _ in range(columns)])

        shared, level, found = noise(), design.normal(rows, random), list[Evaluation]()
        is_odd = design.normal(rows, random) < ndtri(self.odd)
        for place in range(models):
            own = shared if models == 1 else (shared + noise()) / np.sqrt(2)
            named = ModelColumns(f"m{place}", score="m", class_scores=(("a", "a"),), scale=Scale.PROBABILITY)
            found.append(self._model(common | {"columns": named}, rare & ~is_odd, rare, level, own, random))
        return found

    def _model(self, common: Any, stands_out: Any, rare: Any, level: Floats, noise: Any, random: Random) -> Evaluation:
        if self.task is Task.BINARY:
            latent = noise[0] + self.separation * stands_out
            if self.levels:
                latent = np.clip(np.round(latent), 0, self.levels - 1)
            return Binary(
                **common,
                truth=rare.astype(np.int8),
                scores=self.probability(latent),
                positive="1",
                negative="0",
                prevalence=self.prevalence,
                payoffs=PAYOFFS,
            )
        if self.task is Task.MULTICLASS:
            truth = np.where(rare, 0, 1 + (level > 0))
            chances = softmax(self.separation * (noise.T + self.separation * np.eye(3)[truth]), axis=1)
            return Multiclass(
                **common, truth=truth, classes=("a", "b", "c"), predicted=chances.argmax(1), scores=tuple(chances.T)
            )
        actual = 100 + 10 * level
        predicted = actual - 1 - 5 * ERRORS[self.errors](noise[0], random)
        return Regression(**common, truth=np.zeros(len(rare), np.int8), actual=actual, predicted=predicted, outcome="y")
