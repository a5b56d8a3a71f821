"""The columns that could be ticked as models, or that could make segments."""

from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from core.analysis.study import Study
from core.problems import InputError
from core.roles.belonging import columns_in_use
from core.roles.evidence import is_identifier
from core.roles.matches import Form, match
from core.roles.names import Says
from core.roles.profile import Profile, Profiles
from core.roles.roles import Scale, Task
from core.shapes.shaping import roles_for

MOST_OFFERED = 300
SHORTEST_CODE = 1e11


def _are_labels(column: Profile, actual: Profile) -> bool:
    found = match(column, actual, Says.SURELY, 0)
    return bool(found and found.form is Form.LABELS)


def _holds_codes(column: Profile) -> bool:
    """Whole numbers that are all of one great length, as barcodes and account numbers are."""
    if not (column.is_numeric and column.is_whole):
        return False
    low, high = column.span
    return low >= SHORTEST_CODE and high < 10 * low


def _could_predict(column: Profile, actual: Profile, task: Task) -> bool:
    match task:
        case Task.BINARY:
            return (column.is_numeric and not _holds_codes(column)) or _are_labels(column, actual)
        case Task.MULTICLASS:
            return _are_labels(column, actual)
        case Task.REGRESSION:
            return column.is_numeric
        case _:
            assert_never(task)


def models_on_offer(study: Study) -> dict[str, tuple[str, ...]]:
    """The models in use, the file's other models, and the columns that could be one, each with its columns."""
    roles, table = study.roles, study.source.table
    models = list(roles.models)
    with suppress(InputError):
        picks = replace(study.analysis.picks, actual=roles.actual, positive=roles.positive or None, predictions=())
        models += roles_for(table, study.source.layout, picks, every_model=True).models
    offered = {model.name: model.listed for model in reversed(models)}
    offered = {model.name: offered[model.name] for model in models}
    taken, profiles = columns_in_use(replace(roles, models=tuple(models))), Profiles.of(table)
    for column in profiles.all[:MOST_OFFERED]:
        aside = column.text in taken or column.is_identifier
        if not aside and _could_predict(column, profiles[str(roles.actual)], roles.task):
            offered[column.text] = (column.text,)
    return offered


def has_other_columns(study: Study) -> bool:
    """Whether any column describes the rows, beyond naming them and giving their outcomes and predictions."""
    taken, columns = columns_in_use(study.roles), study.table.columns[:MOST_OFFERED]
    return any(one.name not in taken and not is_identifier(one.sample, len(columns)) for one in columns)


def may_have_rivals(study: Study) -> bool:
    """A plain score, such as a blood marker, may have others beside it that no name gives away."""
    is_marker = study.scored and study.model.columns.scale is Scale.SCORE
    return len(study.models) > 1 or bool(is_marker and has_other_columns(study))
