"""How a table is put into shape. This is guessed once, saved with the analysis, and from then on only applied."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from core.problems import Question
from core.reading.column import Column
from core.reading.table import Table
from core.roles.roles import Pairs

Parts = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Vector:
    """A column with `length` numbers in each cell. In `names`, {} stands for a number's place, counted from `first`.

    Without `names` it is an outcome that marks one class, and becomes that class's place.
    """

    column: str
    length: int
    names: str | None
    first: int = 0


@dataclass(frozen=True)
class Long:
    """Each case has a row for each value of `column`, and is known by `keys`, and `by_position` among equal keys.

    `outputs` are the predictions. The one that is `main` is called by each model's name alone.
    """

    column: str
    keys: tuple[str, ...]
    by_position: bool
    actual: str | None
    outputs: tuple[str, ...]
    main: str | None


@dataclass(frozen=True)
class Stacked:
    """The values of `column` are runs that are not paired. If they are surely models, they are shown `apart`."""

    column: str
    apart: bool


@dataclass(frozen=True)
class ModelFile:
    """One of several files. `outputs` pairs its predictions with their new names, and `name` is the file's own."""

    name: str
    actual: str | None
    outputs: Pairs


@dataclass(frozen=True)
class LabelSets:
    """The columns whose cells are sets of `labels`. `scores` pairs labels with columns that score them."""

    actual: str
    predictions: tuple[str, ...]
    separator: str
    labels: tuple[str, ...]
    scores: Pairs = ()


@dataclass(frozen=True)
class Rebuilt:
    """The outcome is the one of two `classes` that `labels` has where `verdicts` says yes, and else the other."""

    labels: str
    verdicts: str
    classes: tuple[str, ...]


@dataclass(frozen=True)
class Layout:
    """The steps, in the order in which they are applied. `file_key` is None if files are matched row by row.

    A `crosstab` is a 2×2 table of counts, and takes no other step.
    """

    vectors: tuple[Vector, ...] = ()
    long: Long | None = None
    stacked: Stacked | None = None
    files: tuple[ModelFile, ...] = ()
    file_key: str | None = None
    rebuilt: Rebuilt | None = None
    label_sets: LabelSets | None = None
    crosstab: bool = False

    @property
    def model_column(self) -> str | None:
        if self.stacked and self.stacked.apart:
            return self.stacked.column
        return self.long.column if self.long else None


@dataclass(frozen=True, eq=False)
class Shaped:
    """A table after some steps. `parts` has the columns that took the place of each one that is gone.

    A step that can't go on without an answer leaves its question in `questions`.
    """

    table: Table
    layout: Layout = Layout()
    parts: Parts = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()

    def now_called(self, names: Iterable[str]) -> tuple[str, ...]:
        """The columns that stand for these of the file's own."""
        parts = {name.casefold(): new for name, new in self.parts.items()}
        found = ((name,) if self.table.find(name) else parts.get(name.casefold(), (name,)) for name in names)
        return tuple(dict.fromkeys(name for some in found for name in some))

    def with_columns(self, columns: Iterable[Column], parts: Parts, *notes: str) -> "Shaped":
        earlier = {
            old: tuple(name for part in new for name in parts.get(part, (part,))) for old, new in self.parts.items()
        }
        table = replace(self.table, columns=tuple(columns))
        return replace(self, table=table, parts={**parts, **earlier}, notes=(*self.notes, *notes))

    def asking(self, question: Question) -> "Shaped":
        return replace(self, questions=(*self.questions, question))


def for_model(name: str, model: str) -> str:
    """A vector's place stays at the end, where the guesser looks for it."""
    stem, bracket, place = name.rpartition(" [")
    return f"{stem} ({model}){bracket}{place}" if stem and name.endswith("]") else f"{name} ({model})"
