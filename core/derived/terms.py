"""Terms such as TV, TV:Radio and x^2, and the columns of numbers that they stand for. Nothing is evaluated."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.problems import InputError
from core.reading.column import Column
from core.reading.labels import NO_LABEL, label_key
from core.reading.table import Table
from core.wording import listed, quoted

HIGHEST_POWER = 20
MOST_FACTORS = 6
MOST_LEVELS = 200
MOST_FITTED_COLUMNS = 1_000
INTERCEPT = "Intercept"


@dataclass(frozen=True)
class Factor:
    column: str
    power: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.power <= HIGHEST_POWER:
            raise ValueError(f"A power is a whole number from 1 to {HIGHEST_POWER}")


Term = tuple[Factor, ...]


def product_text(first: str, second: str) -> str:
    return f"{first}:{second}"


def power_text(column: str, power: int) -> str:
    return f"{column}^{power}"


def _factor(text: str, table: Table) -> Factor | None:
    if column := table.find(text):
        return Factor(column.name)
    found = re.fullmatch(r"(.+)\^ *([0-9]{1,9}) *", text)
    if not (found and (column := table.find(found[1]))):
        return None
    if not 1 <= int(found[2]) <= HIGHEST_POWER:
        raise InputError(f"In {quoted(text)}, the power must be a whole number from 1 to {HIGHEST_POWER}.")
    if not column.is_numeric:
        raise InputError(f"{quoted(column.name)} holds text, so it has no powers. Use it as it is.")
    return Factor(column.name, int(found[2]))


def _factors(text: str, table: Table, room: int) -> Term | None:
    if whole := _factor(text, table):
        return (whole,)
    # A column's own name may hold a colon, so each one is tried as the place to split.
    for colon in re.finditer(":", text) if room > 1 else ():
        first = _factor(text[: colon.start()], table)
        if first and (rest := _factors(text[colon.end() :], table, room - 1)):
            return (first, *rest)
    return None


def parse_term(text: str, table: Table) -> Term:
    if term := _factors(text, table, MOST_FACTORS):
        return term
    raise InputError(
        f"The term {quoted(text)} is not a column, a product such as a:b, or a power such as a^2. "
        f"The columns are {listed(table.names, 20)}."
    )


def is_category(column: Column) -> bool:
    return not column.is_numeric


def has_value(column: Column) -> Mask:
    return column.labels.codes != NO_LABEL if is_category(column) else np.isfinite(column.numbers)


def check_category(column: Column) -> None:
    sampled = len(column.sample.cells)
    if is_category(column) and (column.variety > MOST_LEVELS or column.variety > max(10, sampled / 2)):
        raise InputError(
            f"{quoted(column.name)} has too many different values to be a category: it looks like an ID, a date "
            "or free text. Leave it out."
        )


@dataclass(frozen=True)
class Design:
    """The fitted columns. `levels` holds each category's values in the training rows, the first as the base."""

    terms: tuple[Term, ...]
    levels: dict[str, tuple[str, ...]]

    @staticmethod
    def of(terms: Sequence[Term], table: Table, training: Ints) -> "Design":
        levels = {}
        for name in dict.fromkeys(factor.column for term in terms for factor in term):
            column = table[name]
            values = (column.labels.codes if is_category(column) else column.numbers)[training]
            if values.min() == values.max():
                raise InputError(
                    f"{quoted(name)} is constant in the training rows, so it predicts nothing. Leave it out."
                )
            if is_category(column):
                levels[name] = tuple(column.labels.names[code] for code in np.unique(values))
        design = Design(tuple(terms), levels)
        if (width := design.width - 1) > MOST_FITTED_COLUMNS:
            raise InputError(
                f"These terms make {width:,} columns, and the limit is {MOST_FITTED_COLUMNS:,}. Use fewer."
            )
        return design

    @property
    def width(self) -> int:
        """The number of fitted columns, with the intercept."""
        return 1 + sum(
            math.prod(len(self.levels[one.column]) - 1 if one.column in self.levels else 1 for one in term)
            for term in self.terms
        )

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(factor.column for term in self.terms for factor in term))

    def _factor_names(self, factor: Factor) -> list[str]:
        if factor.column in self.levels:
            return [f"{factor.column}[{level}]" for level in self.levels[factor.column][1:]]
        return [power_text(factor.column, factor.power) if factor.power > 1 else factor.column]

    @property
    def names(self) -> list[str]:
        products = (itertools.product(*map(self._factor_names, term)) for term in self.terms)
        return [INTERCEPT, *(":".join(parts) for product in products for parts in product)]

    def values_in(self, table: Table) -> dict[str, Floats | Ints]:
        """Each predictor's numbers, or its places among the levels, with `NO_LABEL` for one never seen."""
        values: dict[str, Floats | Ints] = {}
        for name in self.predictors:
            if name in self.levels:
                place = {label_key(level): index for index, level in enumerate(self.levels[name])}
                labels = table[name].labels
                values[name] = labels.mapped([place.get(label_key(own), NO_LABEL) for own in labels.names], NO_LABEL)
            else:
                values[name] = table[name].numbers
        return values

    def matrix(self, values: dict[str, Floats | Ints], rows: Ints, spare_columns: int = 0) -> Floats:
        def parts(factor: Factor) -> list[Floats]:
            own = values[factor.column][rows]
            if factor.column in self.levels:
                return [(own == place) * 1.0 for place in range(1, len(self.levels[factor.column]))]
            return [np.asarray(own**factor.power if factor.power > 1 else own, float)]

        matrix = np.ones((len(rows), len(self.names) + spare_columns), order="F")
        with np.errstate(over="ignore", invalid="ignore"):
            products = (product for term in self.terms for product in itertools.product(*map(parts, term)))
            for place, product in enumerate(products, start=1):
                for part in product:
                    matrix[:, place] *= part
        return matrix
