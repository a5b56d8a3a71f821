"""The forms that a choice's value takes as text: how it is parsed from a flag, and spelled for one."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.derived.recalibration import Method, Recalibration
from core.derived.valuation import Valuation
from core.evaluation.cutoff_text import parse_top
from core.evaluation.scope import IS_NOT, spelled_filter
from core.evaluation.tolerance import Tolerance
from core.problems import InputError
from core.reading.numbers import typed_number
from core.reading.table import Table
from core.wording import listed, quoted

Fits = Callable[[str, str, Table], object]


def split_pair(text: str, flag: str, fits: Callable[[str, str], object] = lambda left, right: True) -> tuple[str, str]:
    """Names may hold an equals sign themselves, as <=50K does, so each one is tried."""
    splits = [(text[:place], text[place + 1 :]) for place, letter in enumerate(text) if letter == "="]
    if not splits:
        raise InputError(f"{flag} takes two parts with an equals sign between them, not {quoted(text)}.")
    return next((pair for pair in splits if fits(*pair)), splits[0])


@dataclass(frozen=True)
class Given:
    """A flag as it was typed, once or more. `current` is the value that it changes.

    There is no `table` yet for the flags that say how to read it.
    """

    flag: str
    texts: Sequence[str]
    current: Any
    table: Table | None

    @property
    def kept(self) -> Any:
        """What a repeatable flag adds to. An empty text clears it."""
        return self.current if all(self.texts) else ()

    def pairs(self, fits: Fits) -> list[tuple[str, str]]:
        table = self.table
        return [
            split_pair(text, self.flag, lambda left, right: not table or fits(left, right, table))
            for text in self.texts
            if text
        ]


@dataclass(frozen=True)
class Form:
    """One text. An empty one stands for `empty`, which is how a flag removes a saved choice."""

    metavar: str | None
    empty: Any = None

    def read(self, text: str, flag: str) -> Any:
        return text

    def parse(self, given: Given) -> Any:
        return self.read(given.texts[-1], given.flag) if given.texts[-1] else self.empty

    def spell(self, value: Any) -> list[str]:
        return [] if value is None else [str(value)]


class File(Form):
    def read(self, text: str, flag: str) -> Path:
        return Path(text)


class Files(File):
    def parse(self, given: Given) -> tuple[Path, ...]:
        return tuple(Path(text) for text in given.texts if text)

    def spell(self, value: Any) -> list[str]:
        return list(map(str, value))


class ColumnOrNone(Form):
    """A column, or the word none for `empty`."""

    def parse(self, given: Given) -> Any:
        text, table = given.texts[-1], given.table
        if not text or (text.lower() == "none" and not (table and text in table.by_name)):
            return self.empty
        return table[text].name if table else text

    def spell(self, value: Any) -> list[str]:
        return ["none"] if value == self.empty else super().spell(value)


class Number(Form):
    def read(self, text: str, flag: str) -> float:
        return typed_number(text)


class Places(Form):
    def read(self, text: str, flag: str) -> int:
        return parse_top(text)


class Margin(Form):
    def read(self, text: str, flag: str) -> Tolerance:
        return Tolerance.parse(text)


def spelled_number(number: float) -> str:
    return repr(number).removesuffix(".0")


def typed_edges(text: str) -> tuple[float, ...]:
    """Between commas. Semicolons or spaces leave the comma free to be a decimal mark."""
    between = ";" if ";" in text else r",?\s+" if re.search(r"\s", text.strip()) else ","
    parts = [part.strip() for part in re.split(between, text.strip(" ,;")) if part.strip()]
    if between == "," and any(re.match("0[0-9]", part) for part in parts):
        raise InputError(f"The commas in {quoted(text)} can be read in two ways. Put a semicolon after each edge.")
    edges = tuple(map(typed_number, parts))
    if not all(map(math.isfinite, edges)):
        raise InputError(f"Edges must be finite numbers, such as 0.05, 0.1, not {quoted(text)}.")
    return tuple(sorted(set(edges)))


class Edges(Form):
    def read(self, text: str, flag: str) -> tuple[float, ...]:
        return typed_edges(text)

    def spell(self, value: Any) -> list[str]:
        return [",".join(map(spelled_number, value))] if value else []


class Count(Form):
    def read(self, text: str, flag: str) -> int:
        if not (text.strip().isdecimal() and len(text) < 19):
            raise InputError(f"{flag} takes a whole number that is not negative, not {quoted(text)}.")
        return int(text)


@dataclass(frozen=True)
class Word(Form):
    """`words` maps each to its value. Unless it is `closed`, any other text stands for itself."""

    words: Mapping[str, Any] = field(default_factory=dict)
    closed: bool = True

    def read(self, text: str, flag: str) -> Any:
        if self.closed and text not in self.words:
            raise InputError(f"{flag} takes {listed(self.words, joiner='or')}, not {quoted(text)}.")
        return self.words.get(text, text)

    def spell(self, value: Any) -> list[str]:
        return super().spell(next((word for word, own in self.words.items() if own == value), value))


class SomeOf(Word):
    """Words between commas, which come out in the order of `words`."""

    def read(self, text: str, flag: str) -> tuple[Any, ...]:
        named = {Word.read(self, word.strip(), flag) for word in text.split(",")}
        return tuple(value for value in self.words.values() if value in named)

    def spell(self, value: Any) -> list[str]:
        return [",".join(value)] if value else []


def one_of(values: Any, empty: Any = None) -> Word:
    return Word("{" + ",".join(values) + "}", empty, words={value.value: value for value in values})


class Switch(Form):
    """A flag that takes no text."""

    def parse(self, given: Given) -> bool:
        return True

    def spell(self, value: Any) -> list[str]:
        return [""] if value else []


class Names(Form):
    def parse(self, given: Given) -> tuple[str, ...]:
        return tuple(filter(None, given.texts))

    def spell(self, value: Any) -> list[str]:
        return list(value)


def _in_place_of_their_like(new: Sequence[tuple[str, Any]], given: Given) -> tuple[tuple[str, Any], ...]:
    """New pairs take the place of those with the same left side, and the others stay."""
    named = {left.casefold() for left, _ in new}
    return (*(pair for pair in given.kept if pair[0].casefold() not in named), *new)


@dataclass(frozen=True)
class PairList(Form):
    fits: Fits = lambda left, right, table: table.find(left)
    right: Form = Form(None)

    def parse(self, given: Given) -> Any:
        new = [(left, self.right.read(right, given.flag)) for left, right in given.pairs(self.fits)]
        return _in_place_of_their_like(new, given)

    def spell(self, value: Any) -> list[str]:
        return [f"{left}={right}" for left, right in value]


class ForModels(Form):
    """COL, or MODEL=COL to say whose it is. The word none stands for no column."""

    def parse(self, given: Given) -> Any:
        table = given.table

        def pair(text: str) -> tuple[str, str]:
            model, column = "", text
            if "=" in text and not (table and table.find(text)):
                model, column = split_pair(text, given.flag, lambda left, right: table and table.find(left))
            named = ColumnOrNone(None, "").parse(Given(given.flag, [column], None, table))
            return table[model].name if table and model else model, named

        return _in_place_of_their_like([pair(text) for text in given.texts if text], given)

    def spell(self, value: Any) -> list[str]:
        return [f"{model}=" * bool(model) + (column or "none") for model, column in value]


def _as_filters(given: Given) -> list[tuple[str, str]]:
    """COL=VALUE or COL!=VALUE. A column whose own name ends in an exclamation mark comes first."""
    table = given.table
    return [
        (left[:-1].rstrip(), IS_NOT + right)
        if left.endswith("!") and not (table and table.find(left))
        else (left, right)
        for left, right in given.pairs(
            lambda left, right, table: table.find(left) or table.find(left.removesuffix("!"))
        )
    ]


class Filter(Form):
    def parse(self, given: Given) -> Any:
        return next(reversed(_as_filters(given)), None)

    def spell(self, value: Any) -> list[str]:
        return [spelled_filter(value)] if value else []


class Filters(Form):
    def parse(self, given: Given) -> Any:
        return _in_place_of_their_like(_as_filters(given), given)

    def spell(self, value: Any) -> list[str]:
        return list(map(spelled_filter, value))


@dataclass(frozen=True)
class Marked(Form):
    """Columns that each get `mark`, in a list of columns with their marks."""

    mark: bool = True

    def parse(self, given: Given) -> Any:
        assert given.table
        return tuple((dict(given.current) | {given.table[name].name: self.mark for name in given.texts}).items())

    def spell(self, value: Any) -> list[str]:
        return [name for name, mark in value if mark == self.mark]


class Recalibrations(Form):
    """A method for every model, or MODEL=METHOD for one. They join those that are there."""

    def parse(self, given: Given) -> tuple[Recalibration, ...]:
        parts = (text.rpartition("=") for text in given.texts if text)
        new = [Recalibration(one_of(Method).read(method, given.flag), model or None) for model, _, method in parts]
        return (*given.kept, *new)

    def spell(self, value: Any) -> list[str]:
        return [f"{one.model}={one.method}" for one in value]


class Valuations(Form):
    """Models to rank by expected value. They join those that are there."""

    def parse(self, given: Given) -> tuple[Valuation, ...]:
        return (*given.kept, *map(Valuation, filter(None, given.texts)))

    def spell(self, value: Any) -> list[str]:
        return [one.model for one in value]


class EveryValuation(Switch):
    """A study names the models that this stands for, so it is never spelled."""

    def parse(self, given: Given) -> Any:
        return (*given.current, Valuation())

    def spell(self, value: Any) -> list[str]:
        return []
