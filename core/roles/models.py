"""Sorts score columns into models, and finds the scale of each."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from core.problems import InputError, Question
from core.reading.numbers import span_of
from core.roles.class_columns import Group, are_logits, class_groups
from core.roles.class_names import ClassFinder, class_named, is_number, side_named
from core.roles.profile import Profile, Profiles, sum_to_one
from core.roles.roles import ModelColumns, RolePicks, Scale
from core.roles.scores import are_probabilities, beyond_limits, far_from_one
from core.roles.vocabulary import Meaning
from core.wording import counted, number, quoted


def _by_class(labels: Sequence[str], columns: Sequence[Profile]) -> ModelColumns:
    pairs = tuple((label, column.text) for label, column in zip(labels, columns, strict=True))
    return ModelColumns(f"{columns[0].text} … {columns[-1].text}", class_scores=pairs)


def _without_complement(pair: Sequence[Profile]) -> Profile | None:
    """Of "risk" and "no risk", or of "probability" and "probability complement", the first."""
    for kept, other in (pair, pair[::-1]):
        if other.name.is_negated > kept.name.is_negated or set(kept.name.words) < set(other.name.words):
            return kept
    return None


def score_models(
    scores: list[Profile], classes: Sequence[str], classes_for: Callable[[Group], Sequence[str] | Question]
) -> list[ModelColumns | Question]:
    """A column for each class is one model, or a question if `classes_for` can't tell which is which."""
    model_of: dict[Profile, ModelColumns | Question | None] = {}
    groups = class_groups(classes, scores)
    single = [column for column in scores if not any(column in group.columns for group in groups)]
    if len(single) == len(classes) > 1 and sum_to_one(single):
        groups.append(Group(tuple(column.text for column in single), tuple(single), is_matched=False))
    for group in groups:
        kept = None if group.is_matched or len(group.columns) > 2 else _without_complement(group.columns)
        if kept:
            model_of.update(dict.fromkeys(column for column in group.columns if column is not kept))
            continue
        labels = group.labels if group.is_matched else classes_for(group)
        model = labels if isinstance(labels, Question) else _by_class(labels, group.columns)
        model_of.update(dict.fromkeys(group.columns, model))
    finder, single = ClassFinder(classes), [column for column in scores if column not in model_of]
    for column in single:
        pointed = finder.loosely(column.text) or side_named(column.text, classes)
        # Beside score_2, the 1 of score_1 is no class.
        is_numbered = sum(one.name.words[:-1] == column.name.words[:-1] for one in single) > 1
        is_version = bool({"model", "v", "fold", "run", "version"} & set(column.name.words[-2:-1]))
        if (
            pointed
            and is_number(pointed)
            and (is_numbered or is_version or (not column.name.prediction and column.name.words[:-1]))
        ):
            pointed = None
        model_of[column] = ModelColumns(column.text, score=column.text, score_class=pointed)
    return list(dict.fromkeys(filter(None, map(model_of.get, scores))))


def given_class_scores(picks: RolePicks, columns: list[Profile], classes: Sequence[str], outcome: str) -> ModelColumns:
    labels = [class_named(label, classes, outcome) for label, _ in picks.class_scores]
    if len(set(labels)) < len(labels) or len(set(columns)) < len(columns):
        raise InputError("Each class needs a probability column of its own, and each column one class.")
    if len(columns) == 1:
        return ModelColumns(columns[0].text, score=columns[0].text, score_class=labels[0])
    return _by_class(labels, columns)


def _scale_of(columns: list[Profile], chosen: Scale | None, notes: list[str]) -> Scale:
    spans = [span_of(Scale.SCORE.read(profile.column)) for profile in columns]
    low, high = min(low for low, _ in spans), max(high for _, high in spans)
    first, has_signs = columns[0], columns[0].column.is_percent
    span = f"{quoted(first.text)} runs from {number(low)} to {number(high)}"
    if chosen:
        top = 100 if chosen is Scale.PERCENT and not has_signs else 1
        if chosen.is_probability and not are_probabilities(low / top, high / top):
            raise InputError(f"{span}, so its scale can't be {chosen.value}, which runs from 0 to {top}.")
        return chosen
    if first.name.has_unit:
        return Scale.SCORE
    if are_probabilities(low, high):
        return Scale.PERCENT if has_signs else Scale.PROBABILITY
    is_percent = first.says_percent or (len(columns) > 1 and sum_to_one(columns))
    if is_percent and high > 1.01 and are_probabilities(low / 100, high / 100) and not has_signs:
        notes.append(f"{span}, and is read as a percentage.")
        return Scale.PERCENT
    if first.name.says(Meaning.PROBABILITY) or has_signs:
        notes.append(f"{span}. No probability does, so it is read as a plain score.")
    return Scale.SCORE


def _limit_note(profile: Profile) -> list[str]:
    _, below, above = beyond_limits(profile.column, profile.column.numbers)
    sides = [
        f"{counted(rows)} with “{sign}” {'ranks' if rows == 1 else 'rank'} {side}"
        for sign, side, limits in (("<", "below", below), (">", "above", above))
        if (rows := int(np.sum(~np.isnan(limits))))
    ]
    return [f"In {quoted(profile.text)}, {' and '.join(sides)} every measured value."] if sides else []


def with_scale(model: ModelColumns, profiles: Profiles, picks: RolePicks, notes: list[str]) -> ModelColumns:
    columns, chosen = [profiles[name] for name in model.score_columns], picks.scale_of(model.score_columns)
    if chosen in (None, Scale.PROBABILITY) and are_logits(columns):
        notes.append(f"{quoted(model.name)} were read as logits, and turned into probabilities by the softmax.")
        return replace(model, scale=Scale.PROBABILITY, softmax=True)
    model = replace(model, scale=_scale_of(columns, chosen, notes))
    if len(columns) == 1:
        notes += _limit_note(columns[0])
    return model


def sum_note(model: ModelColumns, profiles: Profiles, class_count: int) -> list[str]:
    if not (model.class_scores and model.scale.is_probability) or model.softmax:
        return []
    values = list(model.class_values(profiles.table).values())
    if not far_from_one(values, is_complete=len(values) >= class_count):
        return []
    return [f"The probabilities in {quoted(model.name)} are far from summing to 1, so there is no log loss."]
