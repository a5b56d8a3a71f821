"""Which class is the positive one, and which way each score then points."""

from dataclasses import replace

import numpy as np

from core.problems import InputError, Question, Topic
from core.reading.column import Column
from core.reading.labels import label_key
from core.reading.table import Table
from core.roles import names
from core.roles.roles import ModelColumns, RolePicks
from core.roles.task import Classes
from core.wording import quoted


def _other(classes: Classes, label: str) -> str:
    return next(name for name in classes.names if name != label)


def _customary(classes: Classes, actual: Column | None) -> str | None:
    return names.customary_positive(classes.names, actual.name if actual else "")


def with_negated_names(models: list[ModelColumns], classes: Classes, actual: Column | None) -> list[ModelColumns]:
    """Under an outcome "churn" of yes and no, the score "p_not_churn" is for no."""
    usual = names.conventional_positive(classes.names)
    return [
        replace(model, score_class=_other(classes, usual))
        if usual
        and actual
        and model.score
        and not model.score_class
        and names.is_negated(model.score) > names.is_negated(actual.name)
        and names.points_to_column(model.score, actual.name)
        else model
        for model in models
    ]


def guess_positive(classes: Classes, actual: Column | None, models: list[ModelColumns], notes: list[str]) -> str:
    if pointed := next((model.score_class for model in models if model.score_class), None):
        return pointed
    if len(classes.names) <= 2:
        if customary := _customary(classes, actual):
            return customary
        if all(model.is_confidence or not model.score for model in models):
            rarer = classes.names[int(np.argmin(classes.counts))]
            notes.append(f"{quoted(rarer)} was taken as the positive class{', being the rarer' if actual else ''}.")
            return rarer
    text = "Which class does a high score point to?" if models[0].score else "Which class is the positive one?"
    raise Question(Topic.POSITIVE, text, classes.names)


def _ranks_higher(scores: Column, actual: Column, label: str, other: str) -> bool:
    """Whether the area under the ROC curve, with `label` as positive, is above one half."""
    usable = ~np.isnan(scores.numbers)
    ours, theirs = (
        np.sort(scores.numbers[usable & (actual.labels.codes == actual.labels.code_of(name))])
        for name in (label, other)
    )
    beaten = sum(np.searchsorted(theirs, ours, side=side).sum(dtype=float) for side in ("left", "right"))
    return bool(beaten > float(len(ours)) * len(theirs))


def pointed_at(
    model: ModelColumns,
    positive: str,
    classes: Classes,
    actual: Column | None,
    table: Table,
    picks: RolePicks,
    notes: list[str],
) -> ModelColumns:
    """The model as it scores the positive class."""
    if model.class_scores:
        column = {label_key(label): name for label, name in model.class_scores}.get(label_key(positive))
        if column is None and not model.label:
            raise InputError(f"No probability column is for {quoted(positive)}. Name one with --class-score.")
        if column is None:
            return ModelColumns(str(model.label), label=model.label)
        return replace(model, name=column, score=column, lower_is_positive=bool(picks.direction_of(column)))
    if not model.score:
        return model
    if len(classes.names) > 2 and not model.is_confidence:
        if model.label and model.score_class != positive:
            return ModelColumns(model.label, label=model.label)
        if model.score_class not in (None, positive, picks.negative):
            raise InputError(f"{quoted(model.name)} scores {quoted(str(model.score_class))}, not {quoted(positive)}.")
    if (chosen := picks.direction_of(model.name)) is not None or model.is_confidence:
        return replace(model, lower_is_positive=bool(chosen))
    scored = model.score_class
    if scored is None and actual and len(classes.names) == 2:
        usual = _customary(classes, actual)
        if usual and usual != positive and _ranks_higher(table[model.score], actual, usual, positive):
            scored = usual
    if scored in (None, positive):
        return model
    notes.append(f"{quoted(model.name)} scores {quoted(str(scored))}, so low scores now mean {quoted(positive)}.")
    return replace(model, lower_is_positive=True)
