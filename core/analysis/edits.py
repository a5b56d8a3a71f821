"""Edits that change part of a choice, or several choices at once."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.carrying import with_stand_in
from core.analysis.choice import Group
from core.analysis.fitting import with_models
from core.analysis.mismatches import gone_columns
from core.analysis.restating import with_the_same_rows_flagged
from core.analysis.study import Study
from core.reading.options import ReadOptions
from core.reading.table import Table
from core.roles.roles import NO_COLUMN, ModelColumns


def with_filter(analysis: Analysis, column: str, value: str, alone: bool = False) -> Analysis:
    """With `alone`, it replaces the other filters on its column."""
    others = [pair for pair in analysis.scenario.where if pair != (column, value) and not (alone and pair[0] == column)]
    return choices.WHERE.set(analysis, (*others, (column, value)))


def without_filter(analysis: Analysis, pair: tuple[str, str]) -> Analysis:
    return choices.WHERE.set(analysis, tuple(other for other in analysis.scenario.where if other != pair))


def with_reference_rows(analysis: Analysis, pair: tuple[str, str], of_file: bool) -> Analysis:
    """One more condition on the rows of the reference file, or else on the open file's own."""
    analysis = analysis if of_file else choices.REFERENCE.set(analysis, None)
    return choices.REFERENCE_ROWS.set(analysis, tuple(dict.fromkeys((*analysis.reference_rows, pair))))


def without_reference_rows(analysis: Analysis, pair: tuple[str, str]) -> Analysis:
    return choices.REFERENCE_ROWS.set(analysis, tuple(other for other in analysis.reference_rows if other != pair))


def with_stand_ins(analysis: Analysis, columns: Sequence[str], table: Table) -> tuple[Analysis, bool]:
    """If as many columns are newly named as have gone from the file, they take their places.

    Also says whether that was all that the names were for, so that the other models stay.
    """
    gone, new = gone_columns(analysis, table), [name for name in columns if name not in analysis.picks.predictions]
    if not 0 < len(gone) == len(new):
        return analysis, False
    for old, name in zip(gone, new, strict=True):
        analysis = with_stand_in(analysis, old, table[name].name)
    return analysis, len(new) == len(columns)


def with_predictions(analysis: Analysis, columns: tuple[str, ...], table: Table) -> Analysis:
    analysis, is_done = with_stand_ins(analysis, columns, table)
    return analysis if is_done else choices.PREDICTIONS.set(analysis, columns)


def with_other_prediction(analysis: Analysis, column: str, study: Study) -> Analysis:
    """In place of the only model. It joins several, so that one pick does not undo a comparison."""
    if len(study.models) > 1:
        columns = tuple(dict.fromkeys((*(name for model in study.models for name in model.columns.listed), column)))
        return choices.FOCUS.set(with_models(analysis, columns, study), column)
    return with_the_same_rows_flagged(with_predictions(analysis, (column,), study.source.table), study, column)


def with_baseline(analysis: Analysis, baseline: str, study: Study) -> Analysis:
    """The first model is the baseline. The one in focus stays in focus."""
    models = sorted(study.models, key=lambda model: model.name != baseline)
    analysis = choices.PREDICTIONS.set(analysis, tuple(name for model in models for name in model.columns.listed))
    return choices.FOCUS.set(analysis, None if study.model is models[0] else study.model.name)


def with_interval(analysis: Analysis, model: ModelColumns, lower: str, upper: str) -> Analysis:
    """Only an end that has changed is picked, so that "Lo 95" brings "Hi 95" with it."""
    was_lower, was_upper = model.ends[:2] or (NO_COLUMN, NO_COLUMN)
    if model.ends and NO_COLUMN in (lower, upper):
        lower = upper = NO_COLUMN
    is_guessed = {lower, upper} & {*model.ends[2:]}
    for choice, end, was in ((choices.LOWER, lower, was_lower), (choices.UPPER, upper, was_upper)):
        is_left_open = end == was and (is_guessed or not end)
        analysis = choice.to_entry(model.name, None if is_left_open else end)(analysis)
    return choices.INTERVAL_LEVEL.set(analysis, None) if is_guessed or not lower else analysis


def with_reading(analysis: Analysis, options: ReadOptions) -> Analysis:
    wanted = replace(analysis, reading=options)
    for choice in choices.CHOICES:
        analysis = choice.set(analysis, choice.value(wanted)) if choice.group is Group.READING else analysis
    return analysis


def with_outcomes_file(analysis: Analysis, path: Path, key: str, actual: str) -> Analysis:
    return choices.ACTUAL.set(choices.KEY.set(choices.OUTCOMES.set(analysis, path), key), actual)
