"""Decides each row's part, and builds every model's evaluation on the rows that all of them scored."""

from dataclasses import dataclass, replace
from typing import assert_never

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.evaluation.base import LEFT_OUT, UNKNOWN, Evaluation
from core.evaluation.binary import Binary
from core.evaluation.confusion import Cell
from core.evaluation.payoffs import currency_of, formulas_of
from core.evaluation.predictions import places_in, unscoped
from core.evaluation.regression import Regression
from core.evaluation.scope import FILTERED_OUT, NO_OUTCOME, REFERENCE_ROW, Scope, matching, training_rows
from core.evaluation.tolerance import Tolerance
from core.problems import InputError
from core.progress import checkpoint
from core.reading.table import Table
from core.roles.clusters import clusters_of
from core.roles.periods import periods_of
from core.roles.roles import Pairs, Roles, Task
from core.roles.spellings import labels_of
from core.roles.time_axis import series_codes
from core.wording import Advice, counted, number, quoted, shortened

# Beyond this a float no longer holds every whole number.
LARGEST_TOTAL_COUNT = 2**53


@dataclass(frozen=True)
class Scenario:
    """Which rows to judge a model on, and what is known about where it will be used.

    `payoffs` pairs "tp", "fp", "fn" or "tn" with the text of a `Formula`.
    `reference_rows` are left out, or with `is_reference` are the only ones in use. A study fills in both.
    """

    where: Pairs = ()
    tune_on: tuple[str, str] | None = None
    payoffs: Pairs = ()
    prevalence: float | None = None
    predictors: int | None = None
    tolerance: Tolerance | None = None
    reference_rows: Pairs = ()
    is_reference: bool = False

    def side_in(self, table: Table) -> Mask:
        """The rows that count as the whole file, for training rows and for a capacity."""
        rows = matching(table, self.reference_rows)
        return rows if self.is_reference or not self.reference_rows else ~rows


@dataclass(frozen=True, eq=False)
class Prepared:
    """Each model has a pair of evaluations: on the rows that are reported, and on those that a search uses."""

    scope: Scope
    pairs: tuple[tuple[Evaluation, Evaluation], ...]
    notes: tuple[str, ...]


def _weights(table: Table, roles: Roles) -> Floats | None:
    if roles.weight is None:
        return None
    weights, kind = table[roles.weight].numbers, "count" if roles.weights_are_counts else "weight"
    faults = {f"a {kind} can't be negative or infinite.": (weights < 0) | np.isinf(weights)}
    if roles.weights_are_counts:
        faults["a count must be a whole number. Use the column as a weight instead."] = np.floor(weights) < weights
    for cause, rows in faults.items():
        if rows.any():
            row = int(np.argmax(rows))
            raise InputError(f"{table.place_of(row)}: {quoted(roles.weight)} is {number(weights[row])}, and {cause}")
    if np.nansum(weights / LARGEST_TOTAL_COUNT) > (1 if roles.weights_are_counts else 1e50):
        raise InputError(f"The values of {quoted(roles.weight)} are too large to add up exactly.")
    return weights


def _truth(table: Table, roles: Roles) -> Ints:
    """Each row's class, `UNKNOWN` without a usable outcome, or `LEFT_OUT` for a third class."""
    if roles.actual is None:
        return np.full(table.row_count, UNKNOWN, np.int8)
    column = table[roles.actual]
    match roles.task:
        case Task.BINARY:
            sides = [
                1 if name == roles.positive else 0 if roles.negative in (None, name) else LEFT_OUT
                for name in roles.classes
            ]
            labels = labels_of(column, roles.kept_apart)
            places = places_in(roles.classes, labels.names)
            return labels.mapped([UNKNOWN if at == UNKNOWN else sides[at] for at in places], UNKNOWN, np.int8)
        case Task.MULTICLASS:
            labels = labels_of(column, roles.kept_apart)
            return labels.mapped(places_in(roles.classes, labels.names), UNKNOWN)
        case Task.REGRESSION:
            return np.where(np.isfinite(column.numbers), np.int8(0), np.int8(UNKNOWN))
        case _:
            assert_never(roles.task)


def _narrow(scope: Scope, table: Table, scenario: Scenario, training: Pairs) -> list[str]:
    side = scenario.side_in(table)
    if scenario.reference_rows:
        # The reference may also be what chooses the cutoff.
        kept = side | matching(table, (scenario.tune_on,)) if scenario.tune_on else side
        scope.leave_out(~kept, FILTERED_OUT if scenario.is_reference else REFERENCE_ROW)
    if scenario.where:
        scope.leave_out(~matching(table, scenario.where), FILTERED_OUT)
    asked_for = (*scenario.where, *filter(None, [scenario.tune_on]), *scenario.reference_rows * scenario.is_reference)
    chosen = {table[name] for name, _ in asked_for}
    if not training or not chosen.isdisjoint(table[name] for name, _ in training):
        return []
    rows, column = training_rows(table, training), quoted(training[0][0])
    rows &= side
    if np.array_equal(rows, side):
        return [f"Every row is a training row, by {column}. Such rows flatter a model."]
    scope.leave_out(rows, "training row")
    return [
        f"Training rows in {column} are left out, as they flatter a model. {Advice.TRAINING_ROWS}."
    ] * rows.any().item()


def _check_scenario(roles: Roles, scenario: Scenario) -> None:
    if roles.task is not Task.BINARY and (scenario.payoffs or scenario.prevalence is not None):
        raise InputError("Payoffs and a stated prevalence need two classes. Pick a positive class (--positive).")
    if scenario.prevalence is not None and not 0 < scenario.prevalence < 1:
        raise InputError("The prevalence must be above 0% and below 100%, such as 5% or 0.05.")
    if roles.task is not Task.REGRESSION and scenario.tolerance:
        raise InputError("A tolerance is for predicted amounts, and these are classes (--task).")
    if scenario.predictors is not None and scenario.predictors < 0:
        raise InputError("The number of predictors can't be negative.")


def prepare(table: Table, roles: Roles, scenario: Scenario) -> Prepared:
    _check_scenario(roles, scenario)
    scope = Scope(table.row_count)
    notes = _narrow(scope, table, scenario, roles.training)

    truth, weights = _truth(table, roles), _weights(table, roles)
    stakes = scenario.payoffs if roles.actual else ()
    payoffs = tuple(formula.values(table) for formula in formulas_of(stakes, table)) or None
    scope.leave_out(truth == LEFT_OUT, "another class")
    bare = [unscoped(table, roles, model) for model in roles.models]
    for evaluation in bare:
        checkpoint()
        column = table[evaluation.columns.score or evaluation.columns.listed[0]]
        scope.leave_out_unusable(evaluation.unscored(), column, "no prediction", "unusable prediction")
    if weights is not None:
        scope.leave_out(np.isnan(weights), "no count" if roles.weights_are_counts else "no weight")
    if scope.reasons:
        truth[scope.status != 0] = LEFT_OUT
    if not np.any(truth >= UNKNOWN):
        causes = ", ".join(f"{reason}: {counted(rows)}" for reason, rows in scope.left_out.items())
        raise InputError(f"No row of {table.path.name} is left to use ({causes}).")

    unpaid = np.zeros(table.row_count, bool)
    for cell, payoff in zip(Cell, payoffs or (), strict=False):
        if isinstance(payoff, np.ndarray):
            unpaid |= ~np.isfinite(payoff) & (truth == int(cell in (Cell.TP, Cell.FN)))
    tuning_truth = None
    if scenario.tune_on:
        tuning_rows = matching(table, (scenario.tune_on,))
        tuning_truth = np.where(tuning_rows, np.where(unpaid, UNKNOWN, truth), LEFT_OUT).astype(truth.dtype)
        scope.leave_out(tuning_rows, "set aside to choose the cutoff")
        truth[tuning_rows] = LEFT_OUT
        if not (np.any(truth >= 0) and np.any(tuning_truth >= 0)):
            raise InputError(f"Rows with outcomes are needed both in and outside {quoted('='.join(scenario.tune_on))}.")
    if roles.actual:
        scope.leave_out_unusable(truth == UNKNOWN, table[roles.actual], NO_OUTCOME, "unusable outcome")
    else:
        scope.leave_out(truth == UNKNOWN, NO_OUTCOME)
    scope.leave_out(unpaid, "no payoff")
    if payoffs:
        truth[unpaid & (truth >= 0)] = UNKNOWN

    cluster = clusters_of(table[roles.cluster]).codes if roles.cluster and roles.actual else None
    time = periods_of(table[roles.time]) if roles.time and roles.actual else None
    series = series_codes([table[name] for name in roles.series], slice(None)) if roles.series else None

    def scoped(evaluation: Evaluation, rows: Ints) -> Evaluation:
        evaluation = replace(evaluation, truth=rows, weights=weights, cluster=cluster, time=time)
        if isinstance(evaluation, Binary):
            if (other := table.find("score")) and all(model.score != other.name for model in roles.models):
                evaluation = replace(evaluation, score_word=shortened(evaluation.name, 24))
            return replace(
                evaluation, prevalence=scenario.prevalence, payoffs=payoffs, currency=currency_of(stakes, table)
            )
        if isinstance(evaluation, Regression):
            return replace(evaluation, predictors=scenario.predictors, tolerance=scenario.tolerance, series=series)
        return evaluation

    evaluations = tuple(scoped(evaluation, truth) for evaluation in bare)
    tuning = evaluations if tuning_truth is None else tuple(scoped(evaluation, tuning_truth) for evaluation in bare)
    return Prepared(scope, tuple(zip(evaluations, tuning, strict=True)), tuple(notes))
