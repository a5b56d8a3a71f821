"""Splits the rows, fits a model on one part, and predicts every row that it can."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from core.arrays import Floats, Ints, Mask
from core.derived.solvers import Solution, least_squares, logistic
from core.derived.terms import Design, check_category, has_value, parse_term
from core.evaluation.base import LEFT_OUT, Evaluation
from core.evaluation.binary import Binary
from core.evaluation.regression import Regression
from core.evaluation.scope import matching
from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits
from core.reading.column import Column
from core.reading.labels import NO_LABEL
from core.reading.table import Table, unique_names
from core.roles import evidence, names
from core.roles.models import class_named
from core.roles.roles import ModelColumns, Pairs, RolePicks, Scale, Task
from core.wording import counted, listed, quoted

BLOCK_CELLS = 1 << 17


@dataclass(frozen=True)
class Recipe:
    """What to fit. `number` tells a file's fits apart, and `where` is the filter that held when it was made."""

    actual: str
    terms: tuple[str, ...]
    test_size: float = 0.3
    seed: int = 42
    positive: str | None = None
    where: Pairs = ()
    number: int = 1


@dataclass(frozen=True)
class Coefficient:
    term: str
    value: float
    standard_error: float
    low: float
    high: float
    p_value: float | None


@dataclass(frozen=True, eq=False)
class Predictions:
    """NaN for a row with a missing predictor, or with a level that the fit never saw."""

    values: Floats
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Fit:
    """`positive` is None for a linear fit. `columns` are the predictions and the train/test marks."""

    recipe: Recipe
    positive: str | None
    design: Design
    coefficients: tuple[Coefficient, ...]
    columns: tuple[Column, Column]
    train: Evaluation
    test: Evaluation | None
    notes: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"Fit {self.recipe.number}"

    @property
    def roles(self) -> RolePicks:
        """The choices that show this fit's predictions in every other view."""
        task = Task.BINARY if self.positive else Task.REGRESSION
        return RolePicks(self.recipe.actual, (self.columns[0].name,), task=task, positive=self.positive)

    def predict(self, table: Table) -> Predictions:
        values = np.array([coefficient.value for coefficient in self.coefficients])
        return _predict(table, self.design, values, self.positive is not None)


def _blocks(rows: Ints, width: int) -> Iterator[Ints]:
    size = max(BLOCK_CELLS // width, 4 * width)
    for start in range(0, len(rows), size):
        checkpoint()
        yield rows[start : start + size]


def _predict(table: Table, design: Design, coefficients: Floats, is_logistic: bool) -> Predictions:
    from scipy.special import expit

    values, complete, notes = design.values_in(table), np.ones(table.row_count, bool), []
    for name, own in values.items():
        known = own != NO_LABEL if name in design.levels else np.isfinite(own)
        unseen = complete & ~known & (table[name].labels.codes != NO_LABEL if name in design.levels else False)
        missing = complete & ~known & ~unseen
        if missing.any():
            notes.append(f"No prediction for {counted(missing.sum())} with no usable {quoted(name)}.")
        if unseen.any():
            levels = listed(table[name].labels.names[code] for code in np.unique(table[name].labels.codes[unseen]))
            notes.append(f"No prediction for {counted(unseen.sum())} whose {quoted(name)} the fit never saw: {levels}.")
        complete &= known
    predicted = np.full(table.row_count, np.nan)
    with np.errstate(all="ignore"):
        for rows in _blocks(np.flatnonzero(complete), len(coefficients)):
            predicted[rows] = design.matrix(values, rows) @ coefficients
    return Predictions(expit(predicted) if is_logistic else predicted, tuple(notes))


def _outcome(column: Column, chosen: str | None) -> tuple[Floats, str | None, str]:
    """The outcome as numbers, and for two classes the positive one and the other."""
    if column.is_numeric and not chosen and not evidence.has_two_values(column):
        return np.where(np.isfinite(column.numbers), column.numbers, np.nan), None, ""
    if not evidence.could_hold_classes(column) or not (chosen or evidence.has_two_values(column)):
        raise InputError(
            f"{quoted(column.name)} is neither numbers nor two classes. Pick another outcome, "
            "or a positive class to set against the rest (--positive)."
        )
    labels = column.labels
    by_size = [labels.names[code] for code in np.argsort(-labels.counts, kind="stable")]
    positive = chosen and class_named(chosen, labels.names, quoted(column.name))
    classes = by_size[:2] if evidence.has_two_values(column) and positive in (None, *by_size[:2]) else by_size
    positive = positive or names.customary_positive(classes, column.name) or classes[1]
    others = [name for name in classes if name != positive]
    codes = labels.mapped([int(name == positive) if name in classes else -1 for name in labels.names], -1, np.int8)
    return np.where(codes < 0, np.nan, codes), positive, others[0] if len(others) == 1 else f"Not {positive}"


def _test_rows(groups: list[Mask], recipe: Recipe) -> Mask:
    """As scikit-learn's train_test_split picks them, within each group."""
    if not 0 <= recipe.test_size < 1:
        raise InputError("The test share must be at least 0% and below 100%, such as 0.3 or 30%.")
    if not 0 <= recipe.seed < 2**32:
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1}.")
    is_test = np.zeros_like(groups[0])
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

    return least_squares(map(with_outcome, _blocks(training, len(terms))), terms, len(training))


def _coefficients(terms: list[str], solution: Solution) -> tuple[Coefficient, ...]:
    from scipy.special import stdtr, stdtrit

    freedom = solution.freedom or np.inf
    reach = float(stdtrit(freedom, 0.975))
    return tuple(
        Coefficient(term, value, error, value - reach * error, value + reach * error, p_value)
        for term, value, error in zip(terms, solution.values.tolist(), solution.errors.tolist(), strict=True)
        for p_value in [2 * float(stdtr(freedom, -abs(value) / error)) if error else None]
    )


def prediction_column(name: str, values: Floats) -> Column:
    return Column(name, pa.chunked_array([pa.array(values, mask=np.isnan(values))]))


def _columns(
    table: Table, recipe: Recipe, positive: str | None, predicted: Floats, parts: Ints
) -> tuple[Column, Column]:
    what = f"Predicted {recipe.actual}"
    if positive:
        says_it_all = names.ClassFinder([positive]).exactly(recipe.actual)
        what = f"Probability of {positive}" if says_it_all else f"Probability of {recipe.actual} = {positive}"
    name, split = unique_names([f"{text} (fit {recipe.number})" for text in (what, "Train or test")], table.names)
    marks = pa.array([None, "train", "test"], pa.string()).take(parts)
    return prediction_column(name, predicted), Column(split, pa.chunked_array([marks]))


def fit_model(table: Table, recipe: Recipe) -> Fit:
    if not recipe.terms:
        raise InputError("A fit needs at least one predictor.")
    actual = table[recipe.actual]
    recipe = replace(recipe, actual=actual.name)
    terms = list(dict.fromkeys(parse_term(text, table) for text in recipe.terms))
    outcome, positive, negative = _outcome(actual, recipe.positive)
    usable = ~np.isnan(outcome) & matching(table, recipe.where)
    for column in dict.fromkeys(table[factor.column] for term in terms for factor in term):
        if column is actual:
            raise InputError(f"{quoted(column.name)} is the outcome, so it can't be a predictor too.")
        check_category(column)
        usable &= has_value(column)
        if not usable.any():
            raise InputError(f"No row has both an outcome and a value of {quoted(column.name)}. Leave it out.")
    is_test = _test_rows([usable & (outcome == side) for side in (0, 1)] if positive else [usable], recipe)
    training = np.flatnonzero(usable & ~is_test)
    if not len(training) or np.ptp(outcome[training]) == 0:
        raise InputError(
            f"{quoted(actual.name)} does not vary in the training rows. Use a smaller test share, or more rows."
        )

    design = Design.of(terms, table, training)
    solution = _solve(table, design, outcome, training, positive is not None)
    predictions = _predict(table, design, solution.values, positive is not None)
    columns = _columns(table, recipe, positive, predictions.values, usable.astype(np.int8) + is_test)

    def evaluation(rows: Mask, held_out: bool) -> Evaluation:
        model = ModelColumns(columns[0].name, score=columns[0].name, scale=Scale.PROBABILITY)
        truth = np.where(rows & np.isfinite(predictions.values), outcome if positive else 0, LEFT_OUT).astype(np.int8)
        if positive:
            return Binary(columns=model, truth=truth, scores=predictions.values, positive=positive, negative=negative)
        return Regression(
            columns=model,
            truth=truth,
            actual=outcome,
            predicted=predictions.values,
            outcome=actual.name,
            predictors=len(solution.values) - 1,
            held_out=held_out,
        )

    train, test = evaluation(usable & ~is_test, False), evaluation(is_test, True) if is_test.any() else None
    return Fit(recipe, positive, design, _coefficients(design.names, solution), columns, train, test, predictions.notes)
