"""What the user says about the columns, and the roles that result once the rest is guessed."""

from dataclasses import dataclass
from enum import StrEnum

from core.arrays import Floats
from core.reading.column import Column
from core.reading.table import Table
from core.roles.scores import scores_in, softmax, without_overshoot
from core.wording import percent

# In place of a column's name: the user says that there is none.
NO_COLUMN = ""
# The answers to which way a score points.
LOWER, HIGHER = "lower", "higher"

Pairs = tuple[tuple[str, str], ...]


class Task(StrEnum):
    BINARY = "binary"
    MULTICLASS = "multiclass"
    REGRESSION = "regression"


class Scale(StrEnum):
    PROBABILITY = "probability"
    PERCENT = "percent"
    SCORE = "score"

    @property
    def is_probability(self) -> bool:
        return self is not Scale.SCORE

    def read(self, column: Column) -> Floats:
        scores = scores_in(column, all_percent=self is Scale.PERCENT and not column.is_percent)
        return without_overshoot(scores) if self.is_probability else scores


@dataclass(frozen=True)
class RolePicks:
    """None, or an empty tuple, leaves a role to be guessed.

    `scales` and `directions` set `scale` and `lower_is_positive` for single models, each named by a score column.
    `lower` and `upper` pair a model with an end of its prediction interval. An empty model is to be worked out.
    """

    actual: str | None = None
    predictions: tuple[str, ...] = ()
    class_scores: Pairs = ()
    same_class: Pairs = ()
    score_is_for: str | None = None
    scale: Scale | None = None
    scales: tuple[tuple[str, Scale], ...] = ()
    task: Task | None = None
    positive: str | None = None
    negative: str | None = None
    lower_is_positive: bool | None = None
    directions: tuple[tuple[str, bool], ...] = ()
    weight: str | None = None
    count: str | None = None
    cluster: str | None = None
    time: str | None = None
    lower: Pairs = ()
    upper: Pairs = ()
    interval_level: float | None = None

    @property
    def ends(self) -> tuple[str, ...]:
        return tuple(column for _, column in (*self.lower, *self.upper) if column)

    def scale_of(self, columns: tuple[str, ...]) -> Scale | None:
        return next((scale for name, scale in self.scales if name in columns), self.scale)

    def direction_of(self, model: str) -> bool | None:
        return dict(self.directions).get(model, self.lower_is_positive)


@dataclass(frozen=True)
class Interval:
    """The columns of a prediction interval. `level` is the share of actual values that it is meant to hold."""

    lower: str
    upper: str
    level: float | None = None

    @property
    def title(self) -> str:
        return f"{percent(self.level, 4)} prediction interval" if self.level else "prediction interval"


@dataclass(frozen=True)
class ModelColumns:
    """The columns that one model wrote.

    `class_scores` pairs classes with their columns. `score_class` is the class that the name of a single
    score points to. With `is_confidence`, the score is for whichever class is in `label`. With `softmax`, the
    class columns hold logits, and `scale` is that of the probabilities made from them. `own_cutoff` gives exactly
    the labels in `label`, where the usual first cutoff does not. With `is_gain`, the score is an expected gain.
    """

    name: str
    score: str | None = None
    label: str | None = None
    class_scores: Pairs = ()
    score_class: str | None = None
    is_confidence: bool = False
    scale: Scale = Scale.SCORE
    lower_is_positive: bool = False
    softmax: bool = False
    own_cutoff: float | None = None
    is_gain: bool = False
    intervals: tuple[Interval, ...] = ()

    @property
    def ends(self) -> tuple[str, ...]:
        return tuple(name for one in self.intervals for name in (one.lower, one.upper))

    @property
    def score_columns(self) -> tuple[str, ...]:
        return tuple(column for _, column in self.class_scores) or ((self.score,) if self.score else ())

    def class_values(self, table: Table) -> dict[str, Floats]:
        """Each class column's values on the model's scale, by the column's name."""
        scale = Scale.SCORE if self.softmax else self.scale
        values = [scale.read(table[name]) for name in self.score_columns]
        return dict(zip(self.score_columns, softmax(values) if self.softmax else values, strict=True))

    def score_values(self, table: Table) -> Floats:
        """The values of `score` on the model's scale."""
        return self.class_values(table)[str(self.score)] if self.softmax else self.scale.read(table[str(self.score)])

    @property
    def listed(self) -> tuple[str, ...]:
        """What to list as predictions in order to get this model again."""
        needs_label = self.is_confidence or len(self.class_scores) > 2 or not self.score_columns
        return self.score_columns + ((self.label,) if self.label and needs_label else ())


@dataclass(frozen=True)
class Roles:
    """`negative` is None when it is every other class. Outcomes among `strays` count as unusable.

    `targets` are the outcome columns, in the file's order, if several have predictions of their own. `kept_apart`
    are spellings that would be one class, had the model not told them apart. `training` pairs a column with each
    value that marks a training row. `series` tell apart several series of amounts along `time`.
    """

    task: Task
    actual: str | None
    models: tuple[ModelColumns, ...]
    classes: tuple[str, ...] = ()
    strays: tuple[str, ...] = ()
    positive: str = ""
    negative: str | None = None
    same_class: Pairs = ()
    weight: str | None = None
    weights_are_counts: bool = True
    cluster: str | None = None
    cluster_offered: str | None = None
    time: str | None = None
    notes: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    kept_apart: tuple[str, ...] = ()
    training: Pairs = ()
    series: tuple[str, ...] = ()

    @property
    def listed(self) -> tuple[str, ...]:
        """What to list as predictions in order to get these models again."""
        return tuple(dict.fromkeys(name for model in self.models for name in model.listed))

    @property
    def negative_name(self) -> str:
        return self.negative or f"Not {self.positive}"
