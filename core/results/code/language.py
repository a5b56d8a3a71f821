"""What it takes to write a rule in some language. An expression is a piece of that language's own text."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import pyarrow.compute as pc

from core.evaluation.groups import GroupBy
from core.reading.column import Column, as_text
from core.reading.labels import label_key
from core.reading.numbers import looks_numeric, typed_number
from core.reading.table import Table
from core.wording import quoted

Branches = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Capacity:
    """The best `top` rows by `score`, of all or in each period of `time`. A row takes `count` places, or else one.

    A row whose `weight` is not above 0 takes none, and is not flagged.
    """

    score: str
    lower_is_better: bool
    top: int
    per: GroupBy | None
    time: Column | None
    count: Column | None
    weight: Column | None


def missing_numbers(column: Column) -> list[float]:
    """Those such as -999 that were said to mean missing."""
    return [typed_number(marker, mark=column.mark) for marker in column.markers if looks_numeric(marker)]


def spellings(column: Column, labels: Sequence[str]) -> list[str]:
    """These labels, and the file's other ways to write them, beyond outer spaces and the case of A to Z."""
    keys = set(map(label_key, labels))
    written = as_text(pc.unique(column.cells)).to_pylist() if column.labels.respelled else []
    others = (cell.strip(" ") for cell in written if label_key(cell) in keys)
    # Many databases hold true and false as 1 and 0.
    is_boolean = column.labels.code_by_key.keys() <= {"true", "false"}
    digits = [digit for word, digit in (("true", "1"), ("false", "0")) if is_boolean and word in keys]
    found: dict[bytes, str] = {}
    for spelling in (*labels, *others, *digits):
        found.setdefault(spelling.encode(errors="replace").lower(), spelling)
    return list(found.values())


def as_numbers(column: Column, labels: Sequence[str]) -> list[float] | None:
    """If the column's labels are numbers. Codes such as 01 are not."""
    keys = [label_key(label) for label in labels]
    are_plain = all(looks_numeric(key) and key.lstrip("-").replace(".", "", 1).isdecimal() for key in keys)
    has_zeros = any(name[:1] == "0" and name[1:2].isdecimal() for name in column.labels.names)
    return list(map(float, keys)) if column.is_numeric and are_plain and not has_zeros else None


def ramps(xs: Sequence[float], ys: Sequence[float]) -> Iterator[tuple[float, float, float, float]]:
    """Each straight piece between corners: where it starts and ends, its height at the start, and its slope."""
    for start, end, low, high in zip(xs, xs[1:], ys, ys[1:], strict=False):
        if start < end:
            yield start, end, low, (high - low) / (end - start)


def comments(mark: str, remarks: Sequence[str]) -> list[str]:
    """No name of a column or a class can end a comment, since nothing unprintable is left in it."""
    printable = ("".join(letter if letter.isprintable() else " " for letter in remark) for remark in remarks)
    return [f"{mark} {line}" for remark in printable for line in textwrap.wrap(remark, 80)]


class Language(ABC):
    """Writes one rule. On the way it gathers the conditions under which a row gets no prediction, and remarks."""

    title: ClassVar[str]
    suffix: ClassVar[str]
    times: ClassVar[str] = "*"
    # Whether a cell such as 57% reaches the rule as 0.57.
    reads_percents: ClassVar[bool] = False

    def __init__(self, table: Table) -> None:
        self.table = table
        self.remarks: list[str] = []
        self.gaps: list[str] = []

    def remark(self, text: str) -> None:
        self.remarks += [text] * (text not in self.remarks)

    def unless(self, condition: str) -> None:
        """A row for which this holds gets no prediction."""
        self.gaps += [condition] * (condition not in self.gaps)

    def needs_iso_dates(self, column: Column) -> None:
        self.remark(f"{quoted(column.name)} must be a date, or text that starts like 2026-03-31.")
        cells = column.filled(column.sample.cells).drop_null()
        if len(cells) and not pc.match_substring_regex(cells, "^[0-9]{4}-[0-9]{2}-").to_numpy().any():
            self.remark(f"This file writes it like {quoted(cells[0].as_py())}, so convert it first.")

    def literal(self, value: float) -> str:
        """With every digit, and a point, so that no division is one of whole numbers."""
        return repr(float(value) + 0.0)

    def step(self, name: str, expression: str) -> str:
        """A part of the arithmetic, as something to go on with."""
        return f"({expression})"

    def total(self, terms: Sequence[tuple[float, Sequence[str]]]) -> str:
        """The sum of numbers, each times its factors. Zeros are left out."""
        text = ""
        for value, factors in (term for term in terms if term[0]):
            product = f" {self.times} ".join([self.literal(abs(value))] * (abs(value) != 1 or not factors) + [*factors])
            text += (" - " if value < 0 else " + ") + product if text else "-" * (value < 0) + product
        return text or self.literal(0)

    def call(self, function: str, *arguments: str) -> str:
        """Of exp, ln, abs or power."""
        return f"{function.upper()}({', '.join(arguments)})"

    def indicator(self, condition: str) -> str:
        return self.choice([(condition, "1")], "0")

    def reaches(self, score: str, lower: bool, cutoff: str, slack: float) -> str:
        """Whether the score is at the cutoff or beyond it, or short of it by at most `slack`."""
        margin = f" {'+' if (slack > 0) == lower else '-'} {abs(slack):.0e}" if slack else ""
        if slack:
            self.remark("The tiny amount beside a cutoff keeps rounding in the last digits from changing a prediction.")
        return f"{score} {'<=' if lower else '>='} {cutoff}{margin}"

    def percent(self, share: float) -> str:
        """A cutoff for cells that are written with a percent sign, where the language `reads_percents`."""
        return self.literal(share)

    def curve(self, x: str, xs: Sequence[float], ys: Sequence[float]) -> str:
        """Straight between the corners, and flat beyond them."""
        number = self.literal
        branches = [(f"{x} < {number(xs[0])}", number(ys[0]))]
        for start, end, low, slope in ramps(xs, ys):
            rise = f"{number(slope)} * ({x} - ({number(start)})) + " if slope else ""
            branches.append((f"{x} < {number(end)}", rise + number(low)))
        return self.choice(branches, number(ys[-1]))

    @abstractmethod
    def tied(self, gain: str) -> str:
        """What to rank expected values by, so that those tie that do in Sugarcube."""

    @abstractmethod
    def number(self, column: Column) -> str:
        """The row's number in this column. A row without one gets no prediction."""

    @abstractmethod
    def item(self, column: Column, place: int, length: int) -> str:
        """One number of a vector such as [0.8, 0.2], counted from 0. A row with another length gets no prediction."""

    @abstractmethod
    def is_among(self, column: Column, labels: Sequence[str]) -> str: ...

    @abstractmethod
    def needs_label(self, column: Column, labels: Sequence[str]) -> None:
        """A row with none of these gets no prediction."""

    @abstractmethod
    def choice(self, branches: Branches, otherwise: str) -> str:
        """The value of the first branch whose condition holds."""

    @abstractmethod
    def by_cutoffs(self, score: str, branches: Branches, otherwise: str) -> str:
        """The whole rule. Each branch pairs a condition on `score` with the class that it predicts."""

    @abstractmethod
    def by_capacity(self, capacity: Capacity, positive: str, negative: str) -> str:
        """The whole rule."""

    @abstractmethod
    def amount(self, score: str) -> str:
        """The whole rule, where it predicts an amount."""

    def subject(self, score: str) -> str:
        """What the conditions of `by_cutoffs` call the finished score."""
        return score
