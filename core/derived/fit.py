"""Splits the rows, fits a model on one part, and predicts every row that it can."""

import math
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from core.arrays import Floats, Ints, Mask
from core.derived.equation import Coefficient, Equation, blocks
from core.derived.solvers import Solution, least_squares, logistic
from core.derived.terms import Design, check_category, has_value, parse_term
from core.evaluation.base import LEFT_OUT, UNKNOWN, Evaluation
from core.evaluation.binary import Binary
from core.evaluation.predictions import places_in
from core.evaluation.regression import Regression
from core.evaluation.scope import matching
from core.evaluation.spread import Spread
from core.problems import InputError
from core.reading import limits
from core.reading.column import Column
from core.reading.table import Table, unique_names
from core.roles import evidence
from core.roles.class_names import ClassFinder, class_named, customary_positive
from core.roles.roles import ModelColumns, Pairs, Scale, Task
from core.wording import counted, listed, quoted


@dataclass(frozen=True)
class Training:
    """Recognises the rows that a fit was made on, without holding them: the first `rows` rows of `file`.

    `column` names the marks that tell training rows from test rows.
    """

    file: str
    rows: int
    digest: int
    column: str


@dataclass(frozen=True)
class Recipe:
    """What to fit. `number` tells a file's fits apart, and `where` is the filter that held when it was made.

    Once fitted, it has its `equation` and `training`, and from then on is only applied.
    """

    actual: str
    terms: tuple[str, ...]
    test_size: float = 0.3
    seed: int = 42
    positive: str | None = None
    where: Pairs = ()
    number: int = 1
    equation: Equation | None = None
    training: Training | None = None

    def unfitted(self) -> "Recipe":
        return replace(self, equation=None, training=None)


@dataclass(frozen=True, eq=False)
class Fit:
    """An equation applied to a table. `columns` are the predictions and the train/test marks.

    `train` is None if the fit was made on other data. Every row with an outcome is then a test row.
    """

    recipe: Recipe
    equation: Equation
    made_on: str
    columns: tuple[Column, Column]
    train: Evaluation | None
    test: Evaluation | None
    notes: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"Fit {self.recipe.number}"

    @property
    def positive(self) -> str | None:
        return self.equation.positive

    @property
    def task(self) -> Task:
        return Task.BINARY if self.positive else Task.REGRESSION


def _classes(column: Column, chosen: str | None) -> tuple[str | None, tuple[str, ...]]:
    """The positive class and the others, or None for an outcome of amounts."""
    if column.is_numeric and not chosen and not evidence.has_two_values(column):
        return None, ()
    if not evidence.could_hold_classes(column) or not (chosen or evidence.has_two_values(column)):
        raise InputError(
            f"{quoted(column.name)} is neither numbers nor two classes. Pick another outcome, "
            "or a positive class to set against the rest (--positive)."
        )
    labels = column.labels
    by_size = [labels.names[code] for code in np.argsort(-labels.counts, kind="stable")]
    positive = chosen and class_named(chosen, labels.names, quoted(column.name))
    classes = by_size[:2] if evidence.has_two_values(column) and positive in (None, *by_size[:2]) else by_size
    positive = positive or customary_positive(classes, column.name) or classes[1]
    return positive, tuple(name for name in classes if name != positive)


def _outcome(column: Column, positive: str | None, negatives: tuple[str, ...]) -> Floats:
    """As numbers, with NaN where it is of no use."""
    if positive is None:
        return np.where(np.isfinite(column.numbers), column.numbers, np.nan)
    places = column.labels.mapped(places_in((positive, *negatives), column.labels.names), UNKNOWN)
    return np.where(places == UNKNOWN, np.nan, places == 0)


def _test_rows(usable: Mask, outcome: Floats, by_class: bool, recipe: Recipe) -> Mask:
    """As scikit-learn's train_test_split picks them, within each class if there are classes."""
    if not 0 <= recipe.test_size < 1:
        raise InputError("The test share must be at least 0% and below 100%, such as 0.3 or 30%.")
    if not 0 <= recipe.seed < 2**32:
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1}.")
    groups = [usable & (outcome == side) for side in (0, 1)] if by_class else [usable]
    is_test = np.zeros_like(usable)
    for rows in map(np.flatnonzero, groups if recipe.test_size else ()):
        order = np.random.RandomState(recipe.seed).permutation(len(rows))
        is_test[rows[order[: math.ceil(recipe.test_size * len(rows))]]] = True
    return is_test


def _solve(table: Table, design: Design, outcome: Floats, training: Ints, is_logistic: bool) -> Solution:
    values, terms = design.values_in(table), design.names
    if len(training) <= len(terms):
        raise InputError(
            f"{listed(terms[1:])} and the intercept are {len(terms)} terms, for only {counted(len(training))} to train "
            "on. A fit needs more rows than terms: use fewer terms, or a smaller test share."
        )
    if is_logistic:
        try:
            limits.check_size(16 * len(training) * len(terms))
        except InputError as error:
            raise InputError(f"This fit is too large: {error}") from None
        return logistic(design.matrix(values, training), outcome[training], terms)

    def with_outcome(rows: Ints) -> Floats:
        block = design.matrix(values, rows, spare_columns=1)
        block[:, -1] = outcome[rows]
        return block

    return least_squares(map(with_outcome, blocks(training, len(terms))), terms, len(training))


def _coefficients(terms: list[str], solution: Solution) -> tuple[Coefficient, ...]:
    from scipy.special import stdtr, stdtrit

    freedom = solution.freedom or np.inf
    reach = float(stdtrit(freedom, 0.975))
    return tuple(
        Coefficient(term, value, error, value - reach * error, value + reach * error, p_value)
        for term, value, error in zip(terms, solution.values.tolist(), solution.errors.tolist(), strict=True)
        for p_value in [2 * float(stdtr(freedom, -abs(value) / error)) if error else None]
    )


def _column_names(table: Table, recipe: Recipe, positive: str | None) -> list[str]:
    what = f"Predicted {recipe.actual}"
    if positive:
        says_it_all = ClassFinder([positive]).exactly(recipe.actual)
        what = f"Probability of {positive}" if says_it_all else f"Probability of {recipe.actual} = {positive}"
    return unique_names([f"{text} (fit {recipe.number})" for text in (what, "Train or test")], table.names)


def _digest(table: Table, design: Design, outcome: Floats, usable: Mask) -> int:
    """Of all that the fit and its split rest on. `usable` may cover only the table's first rows."""
    digest, every = zlib.crc32(usable.tobytes()), usable.all()
    for values in (outcome, *design.values_in(table).values()):
        first = values[: len(usable)]
        digest = zlib.crc32(np.ascontiguousarray(first if every else first[usable]).data, digest)
    return digest


def _fitted(table: Table, recipe: Recipe) -> tuple[Equation, Training, Mask, Mask]:
    """Also gives the usable rows, and the test rows among them."""
    if not recipe.terms:
        raise InputError("A fit needs at least one predictor.")
    actual = table[recipe.actual]
    terms = list(dict.fromkeys(parse_term(text, table) for text in recipe.terms))
    positive, negatives = _classes(actual, recipe.positive)
    outcome = _outcome(actual, positive, negatives)
    usable = ~np.isnan(outcome) & matching(table, recipe.where)
    for column in dict.fromkeys(table[factor.column] for term in terms for factor in term):
        if column is actual:
            raise InputError(f"{quoted(column.name)} is the outcome, so it can't be a predictor too.")
        check_category(column)
        usable &= has_value(column)
        if not usable.any():
            raise InputError(f"No row has both an outcome and a value of {quoted(column.name)}. Leave it out.")
    is_test = _test_rows(usable, outcome, positive is not None, recipe)
    training = np.flatnonzero(usable & ~is_test)
    if not len(training) or np.ptp(outcome[training]) == 0:
        raise InputError(
            f"{quoted(actual.name)} does not vary in the training rows. Use a smaller test share, or more rows."
        )
    design = Design.of(terms, table, training)
    coefficients = _coefficients(design.names, _solve(table, design, outcome, training, positive is not None))
    amounts = (name for name in design.predictors if name not in design.levels)
    spreads = tuple((name, spread) for name in amounts if (spread := Spread.of(table[name].numbers)))
    name, marks = _column_names(table, recipe, positive)
    made_on = Training(table.path.name, table.row_count, _digest(table, design, outcome, usable), marks)
    return Equation(name, design, coefficients, positive, negatives, spreads), made_on, usable, is_test


def _split_again(
    table: Table, recipe: Recipe, equation: Equation, made_on: Training, outcome: Floats
) -> tuple[Mask, Mask]:
    """The training rows are found again if the table still starts with the rows that the fit was made on."""
    usable = ~np.isnan(outcome)
    for name in equation.design.predictors:
        usable &= has_value(table[name])
    with suppress(InputError):  # Other data may lack what the filter names.
        own = usable & matching(table, recipe.where)
        first = own[: made_on.rows]
        if len(first) == made_on.rows and _digest(table, equation.design, outcome, first) == made_on.digest:
            is_test = _test_rows(first, outcome[: made_on.rows], equation.positive is not None, recipe)
            return own, np.append(is_test, own[made_on.rows :])
    return usable, usable


def fit_model(table: Table, recipe: Recipe) -> Fit:
    """Fits only a recipe that has no equation yet."""
    equation, made_on, split = recipe.equation, recipe.training, None
    if equation is None or made_on is None:
        recipe = replace(recipe, actual=table[recipe.actual].name)
        equation, made_on, *split = _fitted(table, recipe)
        recipe = replace(recipe, equation=equation, training=made_on)
    predictions, actual, positive = equation.predict(table), table.find(recipe.actual), equation.positive
    outcome = _outcome(actual, positive, equation.negatives) if actual else np.full(table.row_count, np.nan)
    usable, is_test = split or _split_again(table, recipe, equation, made_on, outcome)
    marks = pa.array([None, "train", "test"], pa.string()).take(usable.astype(np.int8) + is_test)
    columns = predictions.as_column(equation.column), Column(made_on.column, pa.chunked_array([marks]))

    def evaluation(rows: Mask, held_out: bool) -> Evaluation | None:
        if not rows.any():
            return None
        own = ModelColumns(equation.column, score=equation.column, scale=Scale.PROBABILITY)
        truth = np.where(rows & np.isfinite(predictions.values), outcome if positive else 0, LEFT_OUT).astype(np.int8)
        if positive:
            negative = equation.negatives[0] if len(equation.negatives) == 1 else f"Not {positive}"
            return Binary(columns=own, truth=truth, scores=predictions.values, positive=positive, negative=negative)
        return Regression(
            columns=own,
            truth=truth,
            actual=outcome,
            predicted=predictions.values,
            outcome=recipe.actual,
            predictors=len(equation.coefficients) - 1,
            held_out=held_out,
        )

    train, test = evaluation(usable & ~is_test, False), evaluation(is_test, True)
    return Fit(recipe, equation, made_on.file, columns, train, test, predictions.notes)
