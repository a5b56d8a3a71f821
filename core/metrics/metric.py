"""What a metric is, and what measuring one gives."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, IntEnum
from typing import Any, ClassVar, Generic, NamedTuple, Required, TypedDict, TypeVar, Unpack

from core import wording
from core.arrays import Amount, Floats
from core.evaluation.rule import Rule
from core.inference.estimate import UNBOUNDED
from core.inference.estimate import Estimate as Estimate
from core.inference.estimate import Result as Result
from core.inference.estimate import Undefined as Undefined
from core.inference.means import Shape
from core.roles.roles import Task
from core.rounding import OF_MANY_STEPS
from core.words import worded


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


class Description(TypedDict, total=False):
    """What is said of a metric where it is defined. Only `label` and `formula` have no default.

    In those two and in the docstring, {recall} and {precision} follow the words in use.

    `bounds` are the lowest and highest value that it can take. `undefined` is the reason to give for NaN.
    `decimals` are those that an index is shown with.
    `within_class` says that a stated prevalence can't change it. `requires` gives the reason why it can't be measured
    on an evaluation, if there is one. The rest belong to single families, which refuse each other's.
    """

    label: Required[str]
    formula: Required[str]
    better: Better
    unit: Unit
    decimals: int
    bounds: tuple[float, float]
    undefined: str
    within_class: bool
    requires: Callable[[Any], str | None]
    ratio_of: tuple[Any, Any]
    long_tailed: bool
    is_proportion: bool
    combine: Callable[[Floats], Amount]
    stretch: float


class Templates(NamedTuple):
    """A metric's texts before they are `worded`."""

    label: str
    formula: str
    meaning: str


class DefinitionError(Exception):
    """A metric is not what its description says. It is raised on import, so no such metric can ship."""


NO_ROWS = Undefined("no row has both an outcome and a prediction")

Family = TypeVar("Family", bound="Metric")
_REGISTRY: list["Metric"] = []


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """A point estimate with its `Description`.

    A family of metrics is a subclass. It says what its members are a function of, such as four counts or some means,
    and hands that to `core.inference` for the interval and the paired test.
    """

    task: ClassVar[Task]
    follows_cutoff: ClassVar[bool] = False

    key: str
    templates: Templates
    compute: Callable[..., Any]
    better: Better = Better.HIGHER
    unit: Unit = Unit.INDEX
    decimals: int = 3
    bounds: tuple[float, float] = (0, 1)
    undefined: str = "it can't be computed on these rows"
    within_class: bool = False

    @property
    def label(self) -> str:
        return worded(self.templates.label)

    @property
    def formula(self) -> str:
        return worded(self.templates.formula)

    @property
    def meaning(self) -> str:
        return worded(self.templates.meaning)

    def _on_examples(self) -> tuple[float, float] | None:
        """The values for a good and for a poor model, if they are cheap enough to work out on import."""
        return None

    def check_definition(self) -> None:
        low, high = self.bounds
        if not (self.label and self.formula and self.meaning):
            raise DefinitionError(f"{self.key} needs a label, a formula, and a docstring that says what it means.")
        if not (isinstance(self.better, Better) and isinstance(self.unit, Unit) and low < high):
            raise DefinitionError(f"{self.key} needs a direction, a unit, and bounds from low to high.")
        if examples := self._on_examples():
            good, poor = examples
            if not (low <= good <= high and low <= poor <= high):
                raise DefinitionError(f"{self.key} gives {good:g} and {poor:g}, but its bounds are {self.bounds}.")
            if (good - poor) * self.better < 0:
                raise DefinitionError(f"{self.key} gives a good model {good:g} and a poor one {poor:g}: see `better`.")

    @classmethod
    def define(cls: type[Family], **description: Unpack[Description]) -> "_Definer[Family]":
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

    def shape(self, long_tailed: bool) -> Shape:
        """For a function of means. A rare huge miss throws a `long_tailed` one far to its worse side."""
        return Shape(self.bounds, -self.better * long_tailed)

    def checked(self, result: Result) -> Result:
        """Undefined in place of NaN or infinity, and with an interval that holds the value and stays in range."""
        if isinstance(result, Undefined) or not math.isfinite(result.value):
            return result if isinstance(result, Undefined) else Undefined(self.undefined)
        if self.unit is not Unit.AMOUNT and self.bounds[0] < 0:  # Its terms are about 1, and can cancel.
            result = result.tidied(OF_MANY_STEPS)
        if result.interval is None:
            return result
        low, high = result.interval
        if not (math.isfinite(low) and math.isfinite(high)):
            return Estimate(result.value, no_interval=UNBOUNDED)
        low, high = max(min(low, result.value), self.bounds[0]), min(max(high, result.value), self.bounds[1])
        is_unchanged = (low, high) == result.interval and type(low) is type(high) is float
        return result if is_unchanged else replace(result, low=float(low), high=float(high))

    def way_of(self, difference: float) -> str:
        if self.better is Better.NEITHER:
            return "higher" if difference > 0 else "lower"
        return "better" if difference * self.better > 0 else "worse"

    def spell(self, value: float, precise: bool = False) -> str:
        if self.unit is Unit.SHARE:
            return wording.percent(value, int(precise))
        if self.unit is Unit.AMOUNT:
            return wording.number(value, 4 + precise)
        return wording.fixed(value, (3 if 0 < abs(value) < 0.1 else self.decimals) + precise)


@dataclass(frozen=True)
class _Definer(Generic[Family]):
    family: type[Family]
    description: Description

    def __call__(self, compute: Callable[..., Any]) -> Family:
        meaning = " ".join((inspect.getdoc(compute) or "").split())
        described: dict[str, Any] = dict(self.description)
        templates = Templates(described.pop("label"), described.pop("formula"), meaning)
        metric = self.family(key=compute.__name__, templates=templates, compute=compute, **described)
        metric.check_definition()
        if any((other.task, other.key) == (metric.task, metric.key) for other in _REGISTRY):
            raise DefinitionError(f"There already is a {metric.task.value} metric {metric.key}.")
        _REGISTRY.append(metric)
        return metric


def defined_metrics() -> list[Metric]:
    return _REGISTRY
