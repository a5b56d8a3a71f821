"""A small table of results. Its entries are numbers with their formats, and become text only when it is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from core.citing import Method
from core.memo import once
from core.metrics.metric import Metric, Result, Unit
from core.results.figures import caveat, full_text, interval_text, short_interval_text, value_text
from core.wording import amount, with_a_decimal

Format = Callable[[float], str]


@dataclass(frozen=True)
class Number:
    """`span` is an interval to go with the value. Either may be absent, and `otherwise` is shown if both are."""

    value: float | None
    format: Format = amount
    span: tuple[float, float] | None = None
    otherwise: str = ""

    def __str__(self) -> str:
        span = " to ".join(map(self.format, self.span or ()))
        if self.value is None:
            return span or self.otherwise
        return self.format(self.value) + (f" ({span})" if span else "")


class Part(Enum):
    VALUE = auto()
    INTERVAL = auto()
    SHORT_INTERVAL = auto()
    INTERVAL_OR_REASON = auto()
    BOTH = auto()


@dataclass(frozen=True)
class Figure:
    """Some part of a metric's result, in the metric's own format. No result means that it is still to come.

    A `mark`, such as a star, follows it.
    """

    metric: Metric
    result: Result | None
    part: Part = Part.BOTH
    precise: bool = False
    mark: str = ""

    def __str__(self) -> str:
        return self._text

    @once
    def _text(self) -> str:
        """A large sheet keeps its unchanged entries while the cutoff moves."""
        text = _SPELLINGS[self.part](self.metric, self.result, self.precise)
        is_aligned = self.precise and self.part is Part.BOTH and self.metric.unit is Unit.SHARE
        return f"{with_a_decimal(text) if is_aligned else text} {self.mark}".rstrip()


_SPELLINGS: dict[Part, Callable[[Metric, Result | None, bool], str]] = {
    Part.VALUE: value_text,
    Part.INTERVAL: interval_text,
    Part.SHORT_INTERVAL: short_interval_text,
    Part.INTERVAL_OR_REASON: lambda metric, result, precise: interval_text(metric, result, precise) or caveat(result),
    Part.BOTH: full_text,
}

Entry = str | Number | Figure


@dataclass(frozen=True)
class Sheet:
    """`tips` has an explanation for each row, or none at all. `title` is its caption in a report.

    `methods` are those behind it that its figures don't carry themselves. In a document, `note` goes under it.
    """

    headers: tuple[str, ...]
    entries: tuple[tuple[Entry, ...], ...]
    tips: tuple[str, ...] = ()
    title: str = ""
    methods: tuple[Method, ...] = ()
    note: str = ""

    @once
    def rows(self) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(map(str, row)) for row in self.entries)
