"""What a metric is, and what measuring one gives."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Any, ClassVar, Generic, TypeVar

from core import wording
from core.evaluation.rule import Rule
from core.roles.roles import Task


class Better(IntEnum):
    HIGHER = 1
    LOWER = -1
    NEITHER = 0


class Effort(IntEnum):
    """How much work intervals may take. `QUICK` gives those that keep up with a moving cutoff."""

    NONE = 0
    QUICK = 1
    FULL = 2


class Unit(Enum):
    SHARE = "share"
    INDEX = "index"
    AMOUNT = "amount"


@dataclass(frozen=True)
class Undefined:
    reason: str


@dataclass(frozen=True)
class Estimate:
    """`no_interval` says why a figure that usually has an interval has none here."""

    value: float
    low: float | None = None
    high: float | None = None
    standard_error: float | None = None
    p_value: float | None = None
    no_interval: str | None = None

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)


Result = Estimate | Undefined
NO_ROWS = Undefined("no row has both an outcome and a prediction")

Family = TypeVar("Family", bound="Metric")
_REGISTRY: list["Metric"] = []


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """A family of metrics is a subclass, which says how its members are measured and compared.

    `within_class` says that a stated prevalence can't change the figure.
    """

    task: ClassVar[Task]
    follows_cutoff: ClassVar[bool] = False

    key: str
    label: str
    meaning: str
    formula: str
    compute: Callable[..., Any]
    better: Better = Better.HIGHER
    unit: Unit = Unit.INDEX
    bounds: tuple[float, float] = (0, 1)
    undefined: str = "it can't be computed on these rows"
    within_class: bool = False

    @classmethod
    def define(cls: type[Family], **description: Any) -> "_Definer[Family]":
        """Makes a function a metric. Its name is the key, and its docstring the plain meaning."""

        return _Definer(cls, description)

    def applies_to(self, evaluation: Any) -> bool:
        """False if the kind of prediction rules the metric out, whatever the rows hold."""
        return True

    def measure(self, evaluation: Any, rule: Rule, effort: Effort) -> Result:
        return self.overall(evaluation, effort)

    def overall(self, evaluation: Any, effort: Effort = Effort.NONE) -> Result:
        """For a metric that no rule affects. It is computed once, and a quick request gets the best at hand."""
        if not evaluation.size:
            return NO_ROWS
        full = effort is Effort.FULL or (effort is Effort.QUICK and (self, True) in evaluation.memo)
        result: Result = evaluation.remembered((self, full), lambda: self.checked(self._measure(evaluation, full)))
        return result

    def _measure(self, evaluation: Any, with_interval: bool) -> Result:
        raise NotImplementedError

    def paired(self, baseline: Any, model: Any, rules: tuple[Rule, Rule], difference: float) -> Estimate:
        """The difference, model − baseline, with its interval and test."""
        return Estimate(difference, no_interval="no paired test is offered for this figure")

    def checked(self, result: Result) -> Result:
        """Undefined in place of NaN or infinity, and with an interval that holds the value and stays in range."""
        if isinstance(result, Undefined) or not math.isfinite(result.value):
            return result if isinstance(result, Undefined) else Undefined(self.undefined)
        if result.interval is None:
            return result
        low, high = result.interval
        if not (math.isfinite(low) and math.isfinite(high)):
            return Estimate(result.value, no_interval="there are too few rows to bound it")
        low, high = max(min(low, result.value), self.bounds[0]), min(max(high, result.value), self.bounds[1])
        return Estimate(result.value, float(low), float(high), result.standard_error)

    def spell(self, value: float, precise: bool = False) -> str:
        if self.unit is Unit.SHARE:
            return wording.percent(value, int(precise))
        return wording.fixed(value, 3 + precise) if self.unit is Unit.INDEX else wording.number(value, 4 + precise)


@dataclass(frozen=True)
class _Definer(Generic[Family]):
    family: type[Family]
    description: dict[str, Any]

    def __call__(self, compute: Callable[..., Any]) -> Family:
        meaning = " ".join((inspect.getdoc(compute) or "").split())
        metric = self.family(key=compute.__name__, meaning=meaning, compute=compute, **self.description)
        _REGISTRY.append(metric)
        return metric


def defined_metrics() -> list[Metric]:
    return _REGISTRY
