"""The columns that could be ticked as models."""

from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from core.analysis.study import Study
from core.problems import InputError
from core.reading.column import Column
from core.roles import evidence
from core.roles.resolve import resolve
from core.roles.roles import Task
from core.roles.task import holds_labels

MOST_OFFERED = 300


def _are_labels(column: Column, actual: Column) -> bool:
    shares = evidence.could_hold_classes(column) and evidence.class_keys(column) & evidence.class_keys(actual)
    return bool(shares) and holds_labels(column, actual)


def _could_predict(column: Column, actual: Column, task: Task) -> bool:
    match task:
        case Task.BINARY:
            return column.is_numeric or _are_labels(column, actual)
        case Task.MULTICLASS:
            return _are_labels(column, actual)
        case Task.REGRESSION:
            return column.is_numeric
        case _:
            assert_never(task)


def models_on_offer(study: Study) -> dict[str, tuple[str, ...]]:
    """The models in use, the file's other models, and the columns that could be one, each with its columns."""
    roles, table = study.roles, study.table
    models = list(roles.models)
    with suppress(InputError):
        picks = replace(study.analysis.picks, actual=roles.actual, positive=roles.positive or None, predictions=())
        models += resolve(table, picks).models
    offered = {model.name: model.listed for model in reversed(models)}
    offered = {model.name: offered[model.name] for model in models}
    taken = {roles.actual, roles.weight, *(name for model in models for name in (*model.score_columns, model.label))}
    for column in table.columns[:MOST_OFFERED]:
        aside = column.name in taken or evidence.is_identifier(column, len(table.columns))
        if not aside and _could_predict(column, table[str(roles.actual)], roles.task):
            offered[column.name] = (column.name,)
    return offered
