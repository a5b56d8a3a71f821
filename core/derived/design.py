"""The columns of numbers that a fit's terms stand for."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.derived.terms import Factor, Function, Term, power_text
from core.memo import once
from core.problems import InputError
from core.reading.labels import NO_LABEL, label_key
from core.reading.table import Table
from core.wording import number, quoted

MOST_FITTED_COLUMNS = 1_000
INTERCEPT = "Intercept"

Values = dict[str, Floats | Ints]


def variables_of(terms: Sequence[Term]) -> dict[str, Factor]:
    return {factor.variable: factor for term in terms for factor in term}


@dataclass(frozen=True)
class Design:
    """`levels` holds each category's values in the training rows, the first as the base.

    Keeping every level can make columns that are not fitted. `empty` has the places of those that were all zero in
    the training rows, and `redundant` of those that the earlier ones add up to.
    """

    terms: tuple[Term, ...]
    levels: dict[str, tuple[str, ...]]
    empty: tuple[int, ...] = ()
    redundant: tuple[int, ...] = ()

    @staticmethod
    def of(terms: Sequence[Term], table: Table, training: Ints) -> "Design":
        levels = {}
        for variable, factor in variables_of(terms).items():
            column, is_category = table[factor.column], factor.is_category_in(table)
            values = (column.labels.codes if is_category else column.numbers)[training]
            if values.min() == values.max():
                raise InputError(
                    f"{quoted(column.name)} is constant in the training rows, so it predicts nothing. Leave it out."
                )
            if is_category:
                levels[variable] = tuple(column.labels.names[code] for code in np.unique(values))
        design = Design(tuple(terms), levels)
        if (width := design.width - 1) > MOST_FITTED_COLUMNS:
            raise InputError(
                f"These terms make {width:,} columns, and the limit is {MOST_FITTED_COLUMNS:,}. Use fewer."
            )
        return design

    @property
    def variables(self) -> dict[str, Factor]:
        return variables_of(self.terms)

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(factor.column for term in self.terms for factor in term))

    @property
    def amounts(self) -> list[str]:
        """The predictors that are used as numbers."""
        return list(dict.fromkeys(one.column for name, one in self.variables.items() if name not in self.levels))

    def _places(self, factor: Factor) -> Sequence[int]:
        """Among its levels, of those that get a column. A number has one column."""
        levels = self.levels.get(factor.variable)
        return range(0 if factor.every_level else 1, len(levels)) if levels else (0,)

    @property
    def width(self) -> int:
        """The number of fitted columns, with the intercept."""
        made = 1 + sum(math.prod(len(self._places(factor)) for factor in term) for term in self.terms)
        return made - len(self.empty) - len(self.redundant)

    @once
    def products(self) -> list[tuple[tuple[Factor, int], ...]]:
        """What each column multiplies, whether it is fitted or not: factors, each with the place of its level."""
        parts = ([[(factor, place) for place in self._places(factor)] for factor in term] for term in self.terms)
        return [(), *(product for own in parts for product in itertools.product(*own))]

    @once
    def fitted(self) -> list[int]:
        return sorted(set(range(len(self.products))) - {*self.empty, *self.redundant})

    @property
    def optional(self) -> list[int]:
        """The columns that are left out, and not refused, if they add nothing."""
        return [at for at, product in enumerate(self.products) if any(factor.every_level for factor, _ in product)]

    def _name(self, factor: Factor, place: int) -> str:
        if factor.variable in self.levels:
            return f"{factor.column}[{self.levels[factor.variable][place]}]"
        return power_text(factor.variable, factor.power) if factor.power > 1 else factor.variable

    @property
    def names(self) -> list[str]:
        return [":".join(self._name(*part) for part in self.products[at]) or INTERCEPT for at in self.fitted]

    @property
    def references(self) -> list[str]:
        """For each fitted column, the base levels that it is measured from, if it has any."""
        factors = ([factor for factor, _ in self.products[at] if factor.variable in self.levels] for at in self.fitted)
        return [", ".join(self._name(one, 0) for one in own if not one.every_level) for own in factors]

    def values_in(self, table: Table) -> Values:
        """Each variable's numbers, or its places among the levels, with `NO_LABEL` for one never seen."""
        values: Values = {}
        for variable, factor in self.variables.items():
            if variable in self.levels:
                place = {label_key(level): index for index, level in enumerate(self.levels[variable])}
                labels = table[factor.column].labels
                values[variable] = labels.mapped(
                    [place.get(label_key(one), NO_LABEL) for one in labels.names], NO_LABEL
                )
            else:
                values[variable] = factor.numbers_in(table)
        return values

    def _columns(self, places: Sequence[int], values: Values, rows: Ints, spare_columns: int = 0) -> Floats:
        own = {variable: every[rows] for variable, every in values.items()}
        matrix = np.ones((len(rows), len(places) + spare_columns), order="F")
        with np.errstate(over="ignore", invalid="ignore"):
            for column, at in zip(matrix.T, places, strict=False):
                for factor, level in self.products[at]:
                    part = own[factor.variable]
                    column *= part == level if factor.variable in self.levels else part**factor.power
        return matrix

    def matrix(self, values: Values, rows: Ints, spare_columns: int = 0) -> Floats:
        return self._columns(self.fitted, values, rows, spare_columns)

    def in_empty_columns(self, values: Values, rows: Ints) -> Mask:
        """Which of these rows have a combination that no training row had."""
        return np.asarray(self._columns(self.empty, values, rows).any(axis=1))

    def steps(self, values: Values, rows: Ints) -> list[tuple[float, str]]:
        """For each fitted column, a change in it that is neither tiny nor out of reach, and that change in words.

        It is a doubling for a logarithm, and else the power of ten nearest to the standard deviation. Whole numbers
        don't move by less than 1.
        """

        def step(product: tuple[tuple[Factor, int], ...]) -> tuple[float, str]:
            amounts = [factor for factor, _ in product if factor.variable not in self.levels]
            if [(one.function, one.power) for one in amounts] == [(Function.LOG, 1)]:
                return math.log(2), "per doubling"
            if not amounts:
                return 1.0, ""
            column = np.prod([values[one.variable][rows] ** one.power for one in amounts], axis=0)
            size = float(f"1e{round(math.log10(np.std(column) or 1))}")
            size = max(size, 1.0) if np.all(column == np.round(column)) else size
            return size, f"per {number(size)}"

        return [step(self.products[at]) for at in self.fitted]
