"""Terms such as TV, TV:Radio, x^2, log(x) and category(x). They are parsed, and nothing is evaluated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats, Mask
from core.problems import InputError
from core.reading.cells import trimmed
from core.reading.column import Column
from core.reading.labels import NO_LABEL
from core.reading.table import Table
from core.wording import listed, quoted

HIGHEST_POWER = 20
MOST_FACTORS = 6
MOST_LEVELS = 200


class Function(StrEnum):
    LOG = "log"
    CATEGORY = "category"

    def text(self, column: str) -> str:
        return f"{self}({column})"


@dataclass(frozen=True)
class Factor:
    """A category has a fitted column for each level but the first, or with `every_level` for the first too."""

    column: str
    power: int = 1
    function: Function | None = None
    every_level: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.power <= HIGHEST_POWER:
            raise ValueError(f"A power is a whole number from 1 to {HIGHEST_POWER}")

    @property
    def variable(self) -> str:
        """The factor without its power."""
        return self.function.text(self.column) if self.function else self.column

    def is_category_in(self, table: Table) -> bool:
        return self.function is Function.CATEGORY or not table[self.column].is_numeric

    def numbers_in(self, table: Table) -> Floats:
        numbers = table[self.column].numbers
        with np.errstate(all="ignore"):
            return np.log(numbers) if self.function is Function.LOG else numbers


Term = tuple[Factor, ...]


def product_text(first: str, second: str) -> str:
    return f"{first}:{second}"


def power_text(column: str, power: int) -> str:
    return f"{column}^{power}"


def has_value(column: Column, as_category: bool) -> Mask:
    return column.labels.codes != NO_LABEL if as_category else np.isfinite(column.numbers)


def has_too_many_levels(column: Column) -> bool:
    return column.variety > min(MOST_LEVELS, max(10, len(column.sample.cells) / 2))


def holds_codes(column: Column) -> bool:
    """Whole numbers with leading zeros, such as 01, name things and don't measure them."""
    if not (column.is_text and column.is_numeric):
        return False
    cells = trimmed(column.sample.cells.chunk(0))
    return bool(
        pc.match_substring_regex(cells, "^0[0-9]+$").true_count
        and not pc.match_substring_regex(cells, "[.,]").true_count
    )


class _Parser:
    """`amounts` gathers the columns that a power or a logarithm shows to be meant as numbers."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.amounts: set[str] = set()

    def _variable(self, text: str) -> Factor | None:
        if column := self._table.find(text):
            return Factor(column.name)
        found = re.fullmatch(rf" *({'|'.join(Function)}) *\((.+)\) *", text, re.IGNORECASE | re.ASCII)
        if not (found and (column := self._table.find(found[2]))):
            return None
        function = Function(found[1].lower())
        if function is Function.CATEGORY:
            return Factor(column.name, function=function if column.is_numeric else None)
        if not column.is_numeric:
            raise InputError(f"{quoted(column.name)} holds text, so it has no logarithm. Use it as it is.")
        self.amounts.add(column.name)
        return Factor(column.name, function=function)

    def _factor(self, text: str) -> Factor | None:
        if factor := self._variable(text):
            return factor
        found = re.fullmatch(r"(.+)\^ *([0-9]{1,9}) *", text)
        if not (found and (factor := self._variable(found[1]))):
            return None
        if not 1 <= int(found[2]) <= HIGHEST_POWER:
            raise InputError(f"In {quoted(text)}, the power must be a whole number from 1 to {HIGHEST_POWER}.")
        if factor.is_category_in(self._table):
            raise InputError(f"{quoted(factor.variable)} holds categories, so it has no powers. Use it as it is.")
        self.amounts.add(factor.column)
        return replace(factor, power=int(found[2]))

    def _factors(self, text: str, room: int) -> Term | None:
        if whole := self._factor(text):
            return (whole,)
        # A column's own name may hold a colon, so each one is tried as the place to split.
        for colon in re.finditer(":", text) if room > 1 else ():
            first = self._factor(text[: colon.start()])
            if first and (rest := self._factors(text[colon.end() :], room - 1)):
                return (first, *rest)
        return None

    def term(self, text: str) -> Term:
        if term := self._factors(text, MOST_FACTORS):
            return term
        raise InputError(
            f"The term {quoted(text)} is not a column, a product such as a:b, a power such as a^2, log(a) or "
            f"category(a). The columns are {listed(self._table.names, 20)}."
        )


def _with_levels_kept(terms: list[Term], table: Table) -> list[Term]:
    """R's rule (Chambers and Hastie, 1992): a category drops its first level only if other terms stand in for it.

    They do if the term without that category is the intercept, or is part of a term that comes before.
    """

    def is_covered(rest: set[Factor], earlier: list[Term]) -> bool:
        wider = (set(other) - rest for other in earlier if rest <= set(other))
        return not rest or any(all(one.is_category_in(table) for one in extra) for extra in wider)

    simplest_first = sorted(terms, key=lambda term: len(set(term)))

    def kept(factor: Factor, term: Term) -> Factor:
        rest, earlier = set(term) - {factor}, simplest_first[: simplest_first.index(term)]
        return replace(factor, every_level=factor.is_category_in(table) and not is_covered(rest, earlier))

    return [tuple(kept(factor, term) for factor in term) for term in terms]


def parse_terms(texts: Sequence[str], table: Table) -> list[Term]:
    parser = _Parser(table)
    parsed = [parser.term(text) for text in texts]
    columns = {table[factor.column] for term in parsed for factor in term if factor.column not in parser.amounts}
    codes = {column.name for column in columns if holds_codes(column) and not has_too_many_levels(column)}
    terms = (
        tuple(replace(one, function=Function.CATEGORY) if one.column in codes else one for one in term)
        for term in parsed
    )
    return _with_levels_kept(list(dict.fromkeys(terms)), table)
