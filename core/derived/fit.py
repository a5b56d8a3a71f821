"""Splits the rows, fits a model on one part, and predicts every row that it can."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from core.arrays import Floats, Ints, Mask
from core.derived.design import Design, Values, variables_of
from core.derived.equation import Equation, Predictions
from core.derived.estimation import coefficients_of, without_idle_columns
from core.derived.split import held_out_rows
from core.derived.terms import Function, Term, has_too_many_levels, has_value, holds_codes, parse_terms
from core.evaluation.base import LEFT_OUT, UNKNOWN, Evaluation
from core.evaluation.binary import Binary
from core.evaluation.predictions import places_in
from core.evaluation.regression import Regression
from core.evaluation.scope import matching
from core.evaluation.spread import Spread
from core.problems import InputError
from core.reading.column import Column
from core.reading.table import Table, unique_names
from core.roles import evidence
from core.roles.class_names import ClassFinder, class_named, customary_positive
from core.roles.clusters import clusters_of
from core.roles.roles import ModelColumns, Pairs, Scale, Task
from core.wording import number, quoted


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

    Rows with the same value of `cluster` stay on one side of the split.

    Once fitted, it has its `equation` and `training`, and from then on is only applied. On other data,
    `stand_ins` pairs renamed columns with their new names, and `scales` has those of scores that are predictors.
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
    cluster: str | None = None
    stand_ins: Pairs = ()
    scales: tuple[tuple[str, Scale], ...] = ()

    def column_for(self, name: str) -> str:
        return dict(self.stand_ins).get(name, name)

    def lacking_in(self, table: Table) -> list[str]:
        """The columns that the equation needs, and that the table does not have."""
        needed = map(self.column_for, self.equation.design.predictors if self.equation else ())
        return [name for name in needed if not table.find(name)]

    def scale_of(self, name: str) -> Scale | None:
        """For a predictor that has gone from probabilities to percents, or back: the scale that it is on now."""
        scale = dict(self.scales).get(self.column_for(name))
        then = dict(self.equation.spreads).get(name) if self.equation else None
        has_changed = scale and then and scale.is_probability and (scale is Scale.PERCENT) != (then.high > 1)
        return scale if has_changed else None

    def view_of(self, table: Table) -> Table:
        """The table under the names, and in the units, that the terms were written for."""
        columns = {old: replace(found, name=old) for old, new in self.stand_ins if (found := table.find(new))}
        for name, _ in self.equation.spreads if self.equation else ():
            if (scale := self.scale_of(name)) and (now := table.find(self.column_for(name))):
                values = scale.read(now) * (100 if scale is Scale.PROBABILITY else 1)
                columns[name] = Predictions(values, ()).as_column(name)
        others = (column for column in table.columns if column.name not in columns)
        return replace(table, columns=(*others, *columns.values())) if columns else table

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


def _column_names(table: Table, recipe: Recipe, positive: str | None) -> list[str]:
    what = f"Predicted {recipe.actual}"
    if positive:
        says_it_all = ClassFinder([positive]).exactly(recipe.actual)
        what = f"Probability of {positive}" if says_it_all else f"Probability of {recipe.actual} = {positive}"
    return unique_names([f"{text} (fit {recipe.number})" for text in (what, "Train or test")], table.names)


def _clusters(table: Table, recipe: Recipe) -> Ints | None:
    return clusters_of(table[recipe.cluster]).codes if recipe.cluster else None


def _test_rows(table: Table, recipe: Recipe, usable: Mask, outcome: Floats, by_class: bool) -> Mask:
    """`usable` may cover only the table's first rows."""
    clusters, first = _clusters(table, recipe), slice(len(usable))
    classes = outcome[first] if by_class else None
    return held_out_rows(usable, classes, None if clusters is None else clusters[first], recipe.test_size, recipe.seed)


def _digest(values: Values, outcome: Floats, usable: Mask) -> int:
    """Of all that the fit rests on. `usable` may cover only the table's first rows."""
    digest, every = zlib.crc32(usable.tobytes()), usable.all()
    for array in (outcome, *values.values()):
        first = array[: len(usable)]
        digest = zlib.crc32(np.ascontiguousarray(first if every else first[usable]).data, digest)
    return digest


def _usable(table: Table, terms: list[Term], actual: Column, rows: Mask) -> Mask:
    """Those of `rows` that have every predictor."""
    factors = variables_of(terms).values()
    for factor in factors:
        column, is_category = table[factor.column], factor.is_category_in(table)
        if column is actual:
            raise InputError(f"{quoted(column.name)} is the outcome, so it can't be a predictor too.")
        if is_category and has_too_many_levels(column):
            raise InputError(
                f"{quoted(column.name)} has too many different values to be a category: it looks like an ID, a date, "
                "an amount or free text. Leave it out" + ", or use it as a number" * column.is_numeric + "."
            )
        rows = rows & has_value(column, is_category)
        if not rows.any():
            raise InputError(f"No row has both an outcome and a value of {quoted(column.name)}. Leave it out.")
    for column in (table[factor.column] for factor in factors if factor.function is Function.LOG):
        for row in np.flatnonzero(rows & (column.numbers <= 0))[:1].tolist():
            raise InputError(
                f"{table.place_of(row)}: {quoted(column.name)} is {number(column.numbers[row])}, and a logarithm needs "
                "values above 0. Use the column as it is, or filter such rows out."
            )
    return rows


def _fitted(table: Table, recipe: Recipe) -> tuple[Equation, Training, Mask, Mask]:
    """Also gives the usable rows, and the test rows among them."""
    if not recipe.terms:
        raise InputError("A fit needs at least one predictor.")
    actual, terms = table[recipe.actual], parse_terms(recipe.terms, table)
    positive, negatives = _classes(actual, recipe.positive)
    outcome = _outcome(actual, positive, negatives)
    usable = _usable(table, terms, actual, ~np.isnan(outcome) & matching(table, recipe.where))
    is_test = _test_rows(table, recipe, usable, outcome, positive is not None)
    training = np.flatnonzero(usable & ~is_test)
    if not len(training) or np.ptp(outcome[training]) == 0:
        raise InputError(
            f"{quoted(actual.name)} does not vary in the training rows. Use a smaller test share, or more rows."
        )
    design = Design.of(terms, table, training)
    values = design.values_in(table)
    design = without_idle_columns(design, values, training)
    coefficients = coefficients_of(design, values, outcome, training, _clusters(table, recipe), positive is not None)
    spreads = tuple((name, spread) for name in design.amounts if (spread := Spread.of(table[name].numbers)))
    name, marks = _column_names(table, recipe, positive)
    made_on = Training(table.path.name, table.row_count, _digest(values, outcome, usable), marks)
    return Equation(name, design, coefficients, positive, negatives, spreads), made_on, usable, is_test


def _split_again(
    table: Table, recipe: Recipe, equation: Equation, made_on: Training, outcome: Floats
) -> tuple[Mask, Mask]:
    """The training rows are found again if the table still starts with the rows that the fit was made on.

    Later rows are test rows, unless their cluster was trained on.
    """
    usable, design = ~np.isnan(outcome), equation.design
    for variable, factor in design.variables.items():
        usable &= has_value(table[factor.column], variable in design.levels)
    with suppress(InputError):  # Other data may lack the cluster column, or what the filter names.
        own = usable & matching(table, recipe.where)
        first = own[: made_on.rows]
        if len(first) == made_on.rows and _digest(design.values_in(table), outcome, first) == made_on.digest:
            is_test = _test_rows(table, recipe, first, outcome, equation.positive is not None)
            later = own[made_on.rows :]
            if (clusters := _clusters(table, recipe)) is not None:
                later = later & ~np.isin(clusters[made_on.rows :], clusters[: made_on.rows][first & ~is_test])
            return own, np.append(is_test, later)
    return usable, usable


def fit_model(table: Table, recipe: Recipe) -> Fit:
    """Fits only a recipe that has no equation yet."""
    table, equation, made_on, split = recipe.view_of(table), recipe.equation, recipe.training, None
    if equation is None or made_on is None:
        cluster = recipe.cluster if table.find(recipe.cluster or "") else None  # Other data may lack it.
        recipe = replace(recipe, actual=table[recipe.actual].name, cluster=cluster)
        equation, made_on, *split = _fitted(table, recipe)
        recipe = replace(recipe, equation=equation, training=made_on)
    predictions, actual, positive = equation.predict(table), table.find(recipe.actual), equation.positive
    outcome = _outcome(actual, positive, equation.negatives) if actual else np.full(table.row_count, np.nan)
    usable, is_test = split or _split_again(table, recipe, equation, made_on, outcome)
    marks = pa.array([None, "train", "test"], pa.string()).take(usable.astype(np.int8) + is_test)
    columns = predictions.as_column(equation.column), Column(made_on.column, pa.chunked_array([marks]))

    clusters = _clusters(table, recipe) if table.find(recipe.cluster or "") else None

    def evaluation(rows: Mask, held_out: bool) -> Evaluation | None:
        if not rows.any():
            return None
        own = ModelColumns(equation.column, score=equation.column, scale=Scale.PROBABILITY)
        truth = np.where(rows & np.isfinite(predictions.values), outcome if positive else 0, LEFT_OUT).astype(np.int8)
        if positive:
            negative = equation.negatives[0] if len(equation.negatives) == 1 else f"Not {positive}"
            return Binary(
                columns=own,
                truth=truth,
                scores=predictions.values,
                positive=positive,
                negative=negative,
                cluster=clusters,
            )
        return Regression(
            columns=own,
            truth=truth,
            actual=outcome,
            predicted=predictions.values,
            outcome=recipe.actual,
            predictors=len(equation.coefficients) - 1,
            held_out=held_out,
            cluster=clusters,
        )

    train, test = evaluation(usable & ~is_test, False), evaluation(is_test, True)
    doubts = (
        f"{quoted(name)} has leading zeros, as codes do, but too many values for a category. It is taken as an amount."
        for name in equation.design.amounts
        if holds_codes(table[name]) and has_too_many_levels(table[name])
    )
    return Fit(recipe, equation, made_on.file, columns, train, test, (*predictions.notes, *doubts))
