"""What every kind of evaluation has."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.memo import once
from core.roles.roles import ModelColumns, Task

Value = TypeVar("Value")

# In `truth`, beside the codes of the classes.
UNKNOWN = -1
LEFT_OUT = -2


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation:
    """One model on some rows. Every array has an entry for each row, used or not.

    `truth` is the row's class, 0 for a regression row, `UNKNOWN` for a row that only gets a prediction,
    or `LEFT_OUT`. `counted` says that the weights are numbers of identical rows, not sampling weights.

    Rows with the same `cluster` belong together, such as one patient's images. `time` is the place of the row's
    period in time order. Both are numbers from 0 up, and only intervals and tests depend on them.
    """

    task: ClassVar[Task]

    columns: ModelColumns
    truth: Ints
    weights: Floats | None = None
    counted: bool = True
    cluster: Ints | None = None
    time: Ints | None = None
    memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def name(self) -> str:
        return self.columns.name

    @property
    def all_scores(self) -> tuple[Floats, ...]:
        """The arrays that are on the model's scale."""
        return ()

    def unscored(self) -> Mask:
        """The rows that the model gave no usable prediction."""
        raise NotImplementedError

    def warm_up(self) -> None:
        """Does the slow work that every figure needs, so that whoever reads the evaluation never waits for it."""
        self.size  # noqa: B018

    def rows_where(self, condition: Mask) -> Mask:
        """A row of weight zero changes nothing."""
        return condition if self.weights is None else condition & (self.weights > 0)

    @property
    def judged(self) -> Mask:
        return self.rows_where(self.truth >= 0)

    def weights_of(self, rows: Mask) -> Floats:
        return np.ones(np.count_nonzero(rows)) if self.weights is None else self.weights[rows]

    def squares_of(self, weights: Floats) -> Floats:
        """What each row adds to a variance. A count stands for that many independent rows, and a weight for one."""
        return weights if self.counted else weights * weights

    @once
    def size(self) -> float:
        """How many independent rows have an outcome."""
        judged = self.judged
        return float(
            self.weights[judged].sum() if self.counted and self.weights is not None else np.count_nonzero(judged)
        )

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self.memo:
            self.memo[key] = compute()
        value: Value = self.memo[key]
        return value

    def latest(self, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """As `remembered`, for what depends on a rule that moves. Only the last `key` is worth keeping."""
        last = self.memo.get(name)
        if last is None or last[0] != key:
            last = self.memo[name] = key, compute()
        value: Value = last[1]
        return value

    def subset(self, rows: Ints | slice) -> Self:
        def cut(value: object) -> object:
            if isinstance(value, tuple):
                return tuple(map(cut, value))
            return value[rows] if isinstance(value, np.ndarray) else value

        changes: dict[str, Any] = {part.name: cut(getattr(self, part.name)) for part in fields(self) if part.init}
        return replace(self, **changes)
