"""Two classes, several classes, or regression?"""

from dataclasses import dataclass

import numpy as np

from core.problems import InputError, Question, Topic
from core.reading.column import Column
from core.reading.labels import NO_LABEL, label_order
from core.reading.limits import MAX_CLASSES
from core.roles import evidence, names
from core.roles.columns import class_columns
from core.roles.roles import RolePicks, Task
from core.wording import quoted


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    counts: tuple[int, ...]
    strays: tuple[str, ...] = ()


def check_class_count(column: Column, count: int) -> None:
    if count > MAX_CLASSES:
        raise InputError(
            f"{quoted(column.name)} has more than {MAX_CLASSES:,} different values, the limit for classes. "
            "Pick another column, or regression as the task if these are amounts."
        )


def holds_labels(prediction: Column, actual: Column | None, task: Task | None = None) -> bool:
    """Whether a prediction column names classes, as opposed to scoring them."""
    if not prediction.is_numeric:
        return True
    if names.says(prediction.name, names.SCORE_WORDS) or not evidence.is_whole(prediction):
        return False
    if np.any(np.floor(prediction.numbers) < prediction.numbers):  # Fractions that the sample missed.
        return False
    if task is Task.MULTICLASS or prediction.variety <= 2 or names.says(prediction.name, names.CLASS_WORDS):
        return not prediction.is_percent
    if actual is None or not evidence.could_hold_classes(actual):
        return False
    predicted, seen = evidence.class_keys(prediction), evidence.class_keys(actual)
    return len(predicted & seen) * 2 > len(predicted) and (len(seen) > 2 or len(predicted) == 3)


def classes_of(actual: Column, predictions: list[Column], picks: RolePicks) -> Classes:
    check_class_count(actual, actual.variety)
    labels = actual.labels
    check_class_count(actual, len(labels.names))
    counts = labels.counts
    if len(counts) > 2:
        # A footnote in the outcome column has no prediction beside it, and is no class.
        first = predictions[0]
        predicted = ~np.isnan(first.numbers) if first.is_numeric else first.labels.codes != NO_LABEL
        counts = np.bincount(labels.codes[predicted & (labels.codes != NO_LABEL)], minlength=len(counts))
    commonest = [code for code in np.argsort(-counts, kind="stable").tolist() if counts[code]]
    only_scores = not any(holds_labels(column, actual, picks.task) for column in predictions)
    single_scores = only_scores and len(class_columns(actual, predictions)) <= 2 and len(picks.class_scores) <= 2
    asked_for = {labels.code_of(name) for name in (picks.positive, picks.negative) if name}
    if (
        len(commonest) > 2
        and single_scores
        and picks.task is not Task.MULTICLASS
        and asked_for.isdisjoint(commonest[2:])
        and evidence.are_few_strays(int(counts[commonest[2:]].sum()), int(counts[commonest[1]]), int(counts.sum()))
    ):
        commonest = commonest[:2]
    kept = sorted(commonest)
    strays = sorted(set(labels.names) - {labels.names[code] for code in kept}, key=label_order)
    return Classes(tuple(labels.names[code] for code in kept), tuple(counts[kept].tolist()), tuple(strays))


def _are_class_probabilities(actual: Column, scores: list[Column]) -> bool:
    return len(scores) > 1 and (len(class_columns(actual, scores)) > 1 or evidence.sum_to_one(scores))


def is_regression(actual: Column, predictions: list[Column], picks: RolePicks) -> bool:
    if picks.task:
        return picks.task is Task.REGRESSION
    scores = [column for column in predictions if column.is_numeric]
    speaks_of_classes = picks.positive or picks.class_scores or picks.score_is_for
    if not actual.is_numeric or not scores or (speaks_of_classes and evidence.could_hold_classes(actual)):
        return False
    if evidence.could_hold_classes(actual) and _are_class_probabilities(actual, scores):
        return False
    column_names = [actual.name, *(column.name for column in scores)]
    whole = evidence.is_whole(actual) and all(map(evidence.is_whole, scores))
    if actual.variety > 2 * evidence.MOST_NUMERIC_CLASSES:
        return not (whole and any(names.says(name, names.CLASS_WORDS - {"label", "labels"}) for name in column_names))
    classes = classes_of(actual, predictions, picks).names
    if len(classes) <= 2:
        return len(classes) == 1 and not names.opposite_of(classes[0])
    if any(names.says(name, names.CLASS_WORDS) for name in column_names) and any(
        holds_labels(column, actual) for column in scores
    ):
        return False
    if len(classes) > evidence.MOST_NUMERIC_CLASSES:
        return True
    says_probability = any(names.says(column.name, names.PROBABILITY) for column in scores)
    off_scale = not evidence.lies_in_unit_range(actual) and all(map(evidence.lies_in_unit_range, scores))
    if evidence.is_whole(actual) and (says_probability or off_scale):
        return False
    if not says_probability and (not whole or any(names.says(name, names.AMOUNT_WORDS) for name in column_names)):
        return True
    raise Question(
        Topic.TASK,
        f"{quoted(actual.name)} has {len(classes)} different numbers. Are they classes, or amounts?",
        [Task.MULTICLASS.value, Task.REGRESSION.value],
    )
