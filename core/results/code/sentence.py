"""The rule in plain words, for a policy or a specification."""

from collections.abc import Sequence

from core.evaluation.cutoff_text import spelled
from core.reading.column import Column
from core.reading.table import Table
from core.results.code.language import Branches, Capacity, Language
from core.wording import joined


def _name(text: str) -> str:
    """In full, however long."""
    return f"“{text}”"


class Sentence(Language):
    """`meaning` is a line between the rule and the arithmetic behind it."""

    title = "Sentence"
    suffix = ".txt"
    times = "×"
    reads_percents = True

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._steps: dict[str, str] = {}
        self.meaning = ""

    def literal(self, value: float) -> str:
        return super().literal(value).removesuffix(".0")

    def percent(self, share: float) -> str:
        return spelled(share, percent=True)

    def step(self, name: str, expression: str) -> str:
        name = f"the {'new ' * (f'the {name}' in self._steps)}{name}"
        self._steps[name] = expression
        return name

    def call(self, function: str, *arguments: str) -> str:
        if function == "power":
            return "^".join(arguments)
        return f"{function}({arguments[0]})"

    def tied(self, gain: str) -> str:
        return gain

    def indicator(self, condition: str) -> str:
        return f"(1 if {condition}, else 0)"

    def reaches(self, score: str, lower: bool, cutoff: str, slack: float) -> str:
        return f"{score} is at {'most' if lower else 'least'} {cutoff}"

    def curve(self, x: str, xs: Sequence[float], ys: Sequence[float]) -> str:
        corners = ", ".join(f"{self.literal(at)} → {self.literal(to)}" for at, to in zip(xs, ys, strict=True))
        return f"read off from {x}, along straight lines through {corners}, and flat beyond them"

    def number(self, column: Column) -> str:
        self.unless(f"{_name(column.name)} is {joined(['missing', *column.markers], joiner='or')}")
        return _name(column.name)

    def item(self, column: Column, place: int, length: int) -> str:
        self.unless(f"{_name(column.name)} does not hold {length} numbers")
        return f"number {place + 1} of the {length} in {_name(column.name)}"

    def is_among(self, column: Column, labels: Sequence[str]) -> str:
        return f"{_name(column.name)} is {joined(map(_name, labels), joiner='or')}"

    def needs_label(self, column: Column, labels: Sequence[str]) -> None:
        self.unless(f"{_name(column.name)} is anything but {joined(map(_name, labels), joiner='or')}")

    def choice(self, branches: Branches, otherwise: str) -> str:
        return "".join(f"{then} if {when}, " for when, then in branches) + f"and otherwise {otherwise}"

    def _whole(self, rule: str) -> str:
        rule = f"{rule} A row gets no prediction if {', or if '.join(self.gaps)}."
        steps = (f"T{name[1:]} is {expression}." for name, expression in reversed(self._steps.items()))
        return "\n".join((rule, *filter(None, [self.meaning]), *steps)) + "\n"

    def by_cutoffs(self, score: str, branches: Branches, otherwise: str) -> str:
        cases = ", or else ".join(f"{_name(label)} if {when}" for when, label in branches)
        return self._whole(
            f"Predict {cases}, and otherwise {_name(otherwise)}."
            if cases
            else f"Predict {_name(otherwise)} for every row."
        )

    def amount(self, score: str) -> str:
        return self._whole(f"Predict {score}.")

    def by_capacity(self, capacity: Capacity, positive: str, negative: str) -> str:
        period = f" of each {capacity.per} in {_name(capacity.time.name)}" if capacity.time else ""
        each = f" A row counts as many times as {_name(capacity.count.name)} says." if capacity.count else ""
        return self._whole(
            f"Predict {_name(positive)} for the {capacity.top:,} rows{period} where {capacity.score} is "
            f"{'lowest' if capacity.lower_is_better else 'highest'}, and {_name(negative)} for the rest. Rows that tie "
            f"are flagged only if there is room for all of them.{each}"
        )
