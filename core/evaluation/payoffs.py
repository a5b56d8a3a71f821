"""What a decision earns: a number, or a column times a number, plus or minus a number. Nothing is evaluated."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.evaluation.confusion import Cell
from core.evaluation.ranking import Payoff
from core.problems import InputError
from core.reading.numbers import looks_numeric, typed_number
from core.reading.table import Table
from core.roles.roles import Pairs
from core.wording import quoted

LONGEST_FORMULA = 500
_MINUS = "-−–"
_CURRENCY = re.compile("[$€£¥₹₩₽₺₪]")


@dataclass(frozen=True)
class Formula:
    """`factor` × `column` + `constant`, or without a column just the constant."""

    constant: float = 0.0
    column: str | None = None
    factor: float = 1.0

    def values(self, table: Table) -> Payoff:
        if self.column is None:
            return self.constant
        numbers = table[self.column].numbers
        with np.errstate(all="ignore"):
            return numbers if (self.factor, self.constant) == (1, 0) else self.factor * numbers + self.constant


def _splits(text: str, signs: str) -> Iterator[tuple[str, str, str]]:
    """At each of these signs in turn, since a column's own name may hold one."""
    return ((text[:at].strip(), sign, text[at + 1 :].strip()) for at, sign in enumerate(text) if sign in signs)


def _number(text: str) -> float | None:
    """A file's cell may have its minus sign last, but in a formula that is a sum left unfinished."""
    return typed_number(text) if looks_numeric(text) and text[-1] not in _MINUS else None


def _product(text: str, table: Table) -> Formula | None:
    if column := table.find(text):
        return Formula(column=column.name)
    for left, _, right in (*_splits(text, "*×"), text.partition(" of ")):
        for name, times in ((right, left), (left, right)):
            if (factor := _number(times)) is not None and (column := table.find(name)):
                return Formula(column=column.name, factor=factor)
    return None


def _signed(product: Formula, sign: str) -> Formula:
    return replace(product, factor=-product.factor) if sign in _MINUS else product


def _term(text: str, table: Table) -> Formula | None:
    product = _product(text, table)
    if product is None and text.startswith(("+", *_MINUS)) and (unsigned := _product(text[1:].strip(), table)):
        return _signed(unsigned, text[0])
    return product


def _formula(text: str, table: Table) -> Formula | None:
    if text not in table.by_name and looks_numeric(text):
        return Formula(typed_number(text))
    if term := _term(text, table):
        return term
    for left, sign, right in reversed(list(_splits(text, "+" + _MINUS))):
        if (constant := _number(right)) is not None and (term := _term(left, table)):
            return replace(term, constant=-constant if sign in _MINUS else constant)
        if (constant := _number(left)) is not None and (term := _product(right, table)):
            return replace(_signed(term, sign), constant=constant)
    return None


def parse_payoff(text: str, table: Table) -> Formula:
    formula = _formula(text := text.strip(), table) if len(text) <= LONGEST_FORMULA else None
    if formula is None:
        # A misspelt column is the likeliest fault, and the table knows what was meant.
        names = [part.strip() for part in re.split(f"[*×+{re.escape(_MINUS)}]", text)]
        names = [name for name in names if name and not looks_numeric(name)]
        if len(names) == 1 and not re.search(r"[/^()]|^[0-9]", names[0]):
            table[names[0]]
        raise InputError(
            f"The payoff {quoted(text)} can't be read. Write a number, or one column of {table.path.name} times a "
            "number, plus or minus a number, such as 0.8*amount-5."
        )
    if not (math.isfinite(formula.constant) and math.isfinite(formula.factor)):
        raise InputError(f"A payoff can't be {text}.")
    if formula.column and not table[formula.column].is_numeric:
        raise InputError(f"{quoted(formula.column)} does not hold numbers, so it can't be a payoff.")
    return formula


def formulas_of(texts: Pairs, table: Table) -> tuple[Formula, ...]:
    """One for each `Cell`, or none if no payoff is set."""
    given = {cell.lower(): text for cell, text in texts}
    if unknown := given.keys() - {cell.key for cell in Cell}:
        raise InputError(f"{quoted(min(unknown))} is no cell. A payoff is for tp, fp, fn or tn.")
    return tuple(parse_payoff(given[cell.key], table) if cell.key in given else Formula() for cell in Cell if given)


def currency_of(texts: Pairs, table: Table) -> str:
    """The one currency sign that the payoffs, and the first cells of their columns, are written with."""
    first_rows = np.arange(min(table.row_count, 50))
    columns = (table[one.column] for one in formulas_of(texts, table) if one.column)
    cells = (cell for column in columns for cell in column.text(first_rows).to_pylist())
    signs = set(_CURRENCY.findall("".join((*(text for _, text in texts), *cells))))
    return signs.pop() if len(signs) == 1 else ""
