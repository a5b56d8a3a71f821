"""Fills in every role that the user left open, or asks one question."""

from dataclasses import replace

import numpy as np

from core.arrays import Mask
from core.problems import InputError
from core.reading.labels import NO_LABEL
from core.reading.table import Table
from core.roles import evidence
from core.roles.classification import classification, require_numbers
from core.roles.columns import Found, find_columns
from core.roles.intervals import models_with_intervals
from core.roles.names import name_of
from core.roles.profile import Profiles
from core.roles.roles import ModelColumns, RolePicks, Roles, Task
from core.roles.selection import NAIVE
from core.roles.split import training_marks
from core.roles.task import is_regression
from core.roles.vocabulary import Meaning
from core.wording import Advice, counted, quoted

# A naive forecast has nothing to go on in the first period, so it may take this share of the rows from the others.
NAIVE_START = 0.2


def _regression(profiles: Profiles, found: Found, picks: RolePicks) -> Roles:
    guessed = not picks.predictions
    predictions = [column for column in found.predictions if column.is_numeric or not guessed] or found.predictions
    if found.actual is None:
        raise InputError("Regression needs a column of actual values. Pick the outcome (--actual).")
    require_numbers([found.actual, *predictions], "used for regression")
    models = models_with_intervals(profiles, found.actual, predictions, picks, found.notes)
    return Roles(Task.REGRESSION, found.actual.text, models)


def _predicted_rows(table: Table, task: Task, model: ModelColumns) -> Mask:
    rows = np.ones(table.row_count, bool)
    for name in model.listed:
        if name == model.label:
            rows &= table[name].labels.codes != NO_LABEL
        else:
            rows &= (
                np.isfinite(table[name].numbers)
                if task is Task.REGRESSION
                else ~np.isnan(model.scale.read(table[name]))
            )
    return rows


def _without_late_models(table: Table, roles: Roles) -> Roles:
    """Models are compared on the rows that all of them scored, and a guess must not take rows from the first."""
    if len(roles.models) < 2:
        return roles
    first, *others = roles.models
    rows, kept, notes = _predicted_rows(table, roles.task, first), [first], []
    if roles.actual:
        actual = table[roles.actual]
        rows &= np.isfinite(actual.numbers) if roles.task is Task.REGRESSION else actual.labels.codes != NO_LABEL
    for model in others:
        is_naive = roles.task is Task.REGRESSION and not NAIVE.isdisjoint(name_of(model.name).words)
        lost = np.count_nonzero(rows & ~_predicted_rows(table, roles.task, model))
        if lost > NAIVE_START * is_naive * np.count_nonzero(rows):
            notes.append(
                f"{quoted(model.name)} is not compared, as it has no prediction for {counted(int(lost))} that "
                f"{quoted(first.name)} has. {Advice.LATE_MODEL} (--prediction)."
            )
        else:
            kept.append(model)
    return replace(roles, models=tuple(kept), notes=(*roles.notes, *notes))


def _weight_note(profiles: Profiles, used: set[str | None]) -> list[str]:
    named = (one for one in profiles.all if one.text not in used and one.name.says(Meaning.WEIGHT | Meaning.COUNT))
    likely = next((one for one in named if evidence.is_likely_weight(one.sample)), None)
    if likely is None:
        return []
    kind = "count" if name_of(likely.text).says(Meaning.COUNT) else "weight"
    return [f"Every row counts once. If {quoted(likely.text)} is a row's {kind}, it can be used as such (--{kind})."]


def with_every_model(table: Table, picks: RolePicks) -> Roles:
    """As `resolve`, but with the guessed models that are only offered because they would take rows away."""
    if picks.weight and picks.count:
        raise InputError("Rows can have a weight or a count, but not both.")
    profiles = Profiles.of(table)
    found = find_columns(profiles, picks)
    if found.doubt:
        raise found.doubt
    for column in found.predictions:
        if not column.variety:
            raise InputError(f"{quoted(column.text)} is empty, so it can't be the prediction.")
    if picks.task is Task.REGRESSION or (found.actual and is_regression(found.actual, found.predictions, picks)):
        roles = _regression(profiles, found, picks)
    else:
        roles = classification(profiles, found, picks)
        if roles.actual and (picks.ends or picks.interval_level):
            raise InputError(
                f"A prediction interval is for amounts, and {quoted(roles.actual)} holds classes (--task)."
            )
    used = {roles.actual, *found.targets, *(name for model in roles.models for name in (*model.listed, model.label))}
    notes = found.notes
    if weight := picks.weight or picks.count:
        require_numbers([profiles[weight]], "a weight or a count")
        roles = replace(roles, weight=table[weight].name, weights_are_counts=not picks.weight)
    else:
        notes += _weight_note(profiles, used)
    return replace(roles, notes=tuple(notes), targets=found.targets, training=training_marks(table, used))


def resolve(table: Table, picks: RolePicks) -> Roles:
    """Raises `Question` where the evidence does not decide."""
    roles = with_every_model(table, picks)
    return roles if picks.predictions else _without_late_models(table, roles)
