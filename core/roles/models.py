"""Sorts prediction columns into models: a column for each class is one model, and a restated score is none."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from core.problems import InputError, Question, Topic
from core.reading.column import Column
from core.reading.labels import label_key
from core.roles import evidence, names
from core.roles.roles import ModelColumns, RolePicks, Scale
from core.wording import listed, number, quoted


def class_named(label: str, classes: Sequence[str], outcome: str) -> str:
    """The file's own spelling of a class that the user typed."""
    for name in classes:
        if label_key(name) == label_key(label):
            return name
    raise InputError(f"{outcome} has no class {quoted(label)}. Its classes are {listed(classes, 20)}.")


def classes_in_names(scores: list[Column]) -> tuple[str, ...]:
    """For a file with no outcomes: the classes of probability columns such as prob_cat and prob_dog."""
    if len(scores) < 2 or not evidence.sum_to_one(scores):
        return ()
    letters = zip(*(column.name for column in scores), strict=False)
    shared = "".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, letters))
    if not names.prediction_strength(shared):
        shared = shared.rstrip("abcdefghijklmnopqrstuvwxyz")
    elif cut := max(shared.rfind(mark) for mark in "_ .(=") + 1:
        shared = shared[:cut]
    classes = tuple(column.name.removeprefix(shared).strip(" _.()") for column in scores)
    return classes if all(classes) else ()


def _by_class(pairs: list[tuple[str, Column]]) -> ModelColumns:
    name = f"{pairs[0][1].name} … {pairs[-1][1].name}"
    return ModelColumns(name, class_scores=tuple((label, column.name) for label, column in pairs))


def _ask_for_classes(columns: list[Column], classes: Sequence[str]) -> Question:
    return Question(
        Topic.CLASS_SCORE,
        "There is a probability column for each class, but their names don't match the classes. Which is which?",
        options=[column.name for column in columns],
        subjects=classes,
    )


def score_models(scores: list[Column], classes: Sequence[str]) -> list[ModelColumns]:
    def pointed_to(column: Column) -> str | None:
        return finder.loosely(column.name) or names.side_named(column.name, classes)

    finder = names.ClassFinder(classes)
    groups: dict[str, list[tuple[str, Column]]] = defaultdict(list)
    for column in scores:
        if found := finder.exactly(column.name):
            groups[found[1]].append((found[0], column))
    model_of: dict[Column, ModelColumns] = {}
    numbered_models: set[Column] = set()
    for pairs in groups.values():
        columns = [column for _, column in pairs]
        numbered = all(label_key(label).lstrip("-").isdigit() for label, _ in pairs)
        # score_1 and score_2 are two models, unless they add up as two classes do.
        if numbered and len(scores) > 1 and len(pairs) <= 2 and not evidence.sum_to_one(columns):
            numbered_models.update(columns)
        elif len(pairs) > 1 and len({label for label, _ in pairs}) == len(pairs):
            model_of.update(dict.fromkeys(columns, _by_class(pairs)))
    single = [column for column in scores if column not in model_of]
    if len(single) == len(classes) > 1 and evidence.sum_to_one(single):
        labels = [pointed_to(column) for column in single]
        if len(single) == 2 and sum(names.is_negated(column.name) for column in single) == 1 and not any(labels):
            single = [column for column in single if not names.is_negated(column.name)]
        elif len(single) == 2 and sum(map(bool, labels)) == 1:
            single = [column for column, label in zip(single, labels, strict=True) if label]
        elif len(set(labels) - {None}) == len(classes):
            model_of.update(dict.fromkeys(single, _by_class(list(zip(map(str, labels), single, strict=True)))))
            single = []
        elif len(single) == 2 and set(names.words(single[0].name)) < set(names.words(single[1].name)):
            single = single[:1]
        else:
            raise _ask_for_classes(single, classes)
    for column in single:
        pointed = None if column in numbered_models else pointed_to(column)
        model_of[column] = ModelColumns(column.name, score=column.name, score_class=pointed)
    return list(dict.fromkeys(model_of[column] for column in scores if column in model_of))


def given_class_scores(picks: RolePicks, columns: list[Column], classes: Sequence[str], outcome: str) -> ModelColumns:
    labels = [class_named(label, classes, outcome) for label, _ in picks.class_scores]
    if len(set(labels)) < len(labels) or len(set(columns)) < len(columns):
        raise InputError("Each class needs a probability column of its own, and each column one class.")
    if len(columns) == 1:
        return ModelColumns(columns[0].name, score=columns[0].name, score_class=labels[0])
    return _by_class(list(zip(labels, columns, strict=True)))


def without_restatements(scores: list[Column], notes: list[str]) -> list[Column]:
    """Drops guessed columns that are another score's logit or percent, or that look like features."""
    if len(scores) > 50:
        return scores
    sure = [column for column in scores if names.prediction_strength(column.name) == 2 and column.variety > 2]
    kept = []
    for column in scores:
        in_range = evidence.lies_in_unit_range(column)
        if not in_range and any(evidence.is_restated(column, other) for other in scores if other is not column):
            continue
        doubtful = sure and not in_range and names.prediction_strength(column.name) == 1
        if doubtful and (all(map(evidence.lies_in_unit_range, sure)) or evidence.r_squared(sure[0], column) < 0):
            notes.append(f"{quoted(column.name)} was not taken as a prediction. Pick it if it is one.")
        else:
            kept.append(column)
    return kept


def without_complements(models: list[ModelColumns], column: dict[str, Column]) -> list[ModelColumns]:
    kept: list[ModelColumns] = []
    for model in models:
        earlier = [column[name] for other in kept[:20] for name in other.score_columns[:2]]
        if not (model.score and any(evidence.is_restated(column[model.score], other) for other in earlier)):
            kept.append(model)
    return kept


def scale_of(columns: list[Column], chosen: Scale | None, notes: list[str]) -> Scale:
    low = min(float(np.fmin.reduce(column.numbers)) for column in columns)
    high = max(float(np.fmax.reduce(column.numbers)) for column in columns)
    first = columns[0]
    span = f"{quoted(first.name)} runs from {number(low)} to {number(high)}"
    if chosen:
        top = 100 if chosen is Scale.PERCENT and not first.is_percent else 1
        if chosen.is_probability and (low < 0 or high > top):
            raise InputError(f"{span}, so its scale can't be {chosen.value}, which runs from 0 to {top}.")
        return chosen
    if low >= 0 and high <= 1:
        return Scale.PERCENT if first.is_percent else Scale.PROBABILITY
    says_probability = names.says(first.name, names.PROBABILITY) or "%" in first.name
    if says_probability and low >= 0 and 1.01 < high <= 100 and not first.is_percent:
        notes.append(f"{span}, and is read as a percentage.")
        return Scale.PERCENT
    if says_probability or first.is_percent:
        notes.append(f"{span}. No probability does, so it is read as a plain score.")
    return Scale.SCORE
