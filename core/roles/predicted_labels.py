"""Matches a column of predicted labels to the outcome's classes, and to the scores beside it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.problems import Question, Topic
from core.reading.column import Column
from core.reading.labels import NO_LABEL, label_key
from core.reading.table import Table
from core.roles import evidence
from core.roles.roles import NO_COLUMN, ModelColumns, Pairs, RolePicks
from core.wording import counted, quoted


def predicted_classes(column: Column, same_class: Pairs) -> list[str]:
    """The class that each of the column's labels stands for."""
    meant = {label_key(predicted): actual for predicted, actual in same_class}
    return [meant.get(label_key(name), name) for name in column.labels.names]


def unmatched(column: Column, classes: Sequence[str], same_class: Pairs) -> Question | None:
    """The question to ask if the labels seem to be the classes under other names."""
    known = {label_key(name) for name in classes}
    answered = {label_key(predicted) for predicted, _ in same_class}
    meant = [label_key(name) for name in predicted_classes(column, same_class)]
    strangers = [name for name, key in zip(column.labels.names, meant, strict=True) if key not in known | answered]
    # Among labels that mostly match, or on one scale of numbers, a new one is a class that never happened.
    one_scale = len(classes) > 2 and column.is_numeric and not known.isdisjoint(meant)
    if not strangers or known <= set(meant) or len(strangers) * 2 < len(meant) or one_scale:
        return None
    return Question(
        Topic.SAME_CLASS,
        f"{quoted(column.name)} spells its labels differently from the outcome. Which class does each one mean?",
        options=classes,
        subjects=strangers,
    )


def _misfits(labels: Column, scores: Column) -> int:
    """The fewest rows on which any one cutoff on the scores, in either direction, disagrees with two labels."""
    codes, values = labels.labels.codes, scores.numbers
    usable = ~np.isnan(values)
    first, second = (values[usable & (codes == code)] for code in (0, 1))
    # Rounded scores can tie across the cutoff, so touching is allowed.
    if not (len(first) and len(second)) or first.max() <= second.min() or second.max() <= first.min():
        return 0
    first, second = np.sort(first), np.sort(second)
    return min(
        int(np.min(np.searchsorted(high, low) + np.arange(len(low))[::-1], initial=len(low)))
        for low, high in ((first, second), (second, first))
    )


def _is_confidence(model: ModelColumns, labels: Column, table: Table) -> bool:
    if not (model.score and model.scale.is_probability) or model.score_class:
        return False
    return np.fmin.reduce(model.scale.read(table[model.score])) >= 0.5 and _misfits(labels, table[model.score]) > 0


def _contradictions(model: ModelColumns, labels: Column, table: Table, same_class: Pairs) -> int:
    if len(model.class_scores) <= 2:
        return _misfits(labels, table[model.score_columns[0]]) if len(labels.labels.names) == 2 else 0
    column_of = {label_key(name): table[column] for name, column in model.class_scores}
    top = np.full(table.row_count, -np.inf)
    for column in column_of.values():
        np.fmax(top, column.numbers, out=top)
    return sum(
        int(np.sum((labels.labels.codes == code) & (column_of[key].numbers < top)))
        for code, key in enumerate(map(label_key, predicted_classes(labels, same_class)))
        if key in column_of
    )


def with_labels(
    models: list[ModelColumns],
    labels: list[Column],
    classes: Sequence[str],
    table: Table,
    picks: RolePicks,
    notes: list[str],
) -> list[ModelColumns]:
    """Attaches labels to the scores that they were made from. Other label columns are models of their own."""
    if picks.score_is_for:
        column = table[picks.score_is_for]
        if question := unmatched(column, classes, picks.same_class):
            raise question
        return [replace(model, label=column.name, is_confidence=True) if model.score else model for model in models]

    alone: list[ModelColumns] = []
    for column in labels:
        question = unmatched(column, classes, picks.same_class)
        free = next((model for model in models if not model.label), None)
        may_be_confidence = len(classes) == len(column.labels.names) == 2 and picks.score_is_for != NO_COLUMN
        confidence = bool(free and may_be_confidence and _is_confidence(free, column, table))
        needs_labels = confidence or bool(free and len(classes) > 2 and not free.score_class)
        stands_alone = not models or (picks.predictions and not needs_labels)
        # Labels beside scores that can do without them are not worth a question.
        if question and (stands_alone or (needs_labels and free and free.score)):
            raise question
        if stands_alone:
            if picks.predictions or not any(_are_equal(column, table[other.name]) for other in alone):
                alone.append(ModelColumns(column.name, label=column.name))
        elif free and not question:
            labelled = replace(free, label=column.name, is_confidence=confidence)
            models = [labelled if model is free else model for model in models]
            if confidence or (len(models) == 1 and (free.class_scores or len(classes) == 2)):
                notes += _remarks(labelled, column, table, picks)
    order = {name: place for place, name in enumerate(picks.predictions)}
    return sorted(models + alone, key=lambda model: order.get(model.listed[0], 0))


def _remarks(model: ModelColumns, labels: Column, table: Table, picks: RolePicks) -> list[str]:
    if model.is_confidence:
        return [
            f"{quoted(model.name)} is the confidence in whichever class {quoted(labels.name)} holds. "
            "It was converted to the probability of the positive class."
        ]
    if not (rows := _contradictions(model, labels, table, picks.same_class)):
        return []
    used = "labels" if len(model.class_scores) > 2 and not picks.positive else "scores"
    return [f"The labels in {quoted(labels.name)} contradict the scores on {counted(rows)}. The {used} were used."]


def _are_equal(first: Column, second: Column) -> bool:
    filled = (first.labels.codes != NO_LABEL) & (second.labels.codes != NO_LABEL)
    same_names = evidence.class_keys(first) == evidence.class_keys(second)
    return same_names and bool(np.array_equal(first.labels.codes[filled], second.labels.codes[filled]))
