"""Two classes, several classes, or regression?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.problems import InputError, Question, Topic
from core.reading.labels import NO_LABEL, label_order
from core.reading.limits import MAX_CLASSES
from core.roles import matches, tracking
from core.roles.class_columns import class_groups
from core.roles.class_names import opposite_of
from core.roles.evidence import MOST_NUMERIC_CLASSES
from core.roles.names import CLASSES, SCORES
from core.roles.profile import Profile, without_strays
from core.roles.roles import RolePicks, Scale, Task
from core.roles.vocabulary import Meaning
from core.wording import quoted


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    counts: tuple[int, ...]
    strays: tuple[str, ...] = ()


def check_class_count(profile: Profile) -> None:
    if profile.variety > MAX_CLASSES or len(profile.column.labels.names) > MAX_CLASSES:
        raise InputError(
            f"{quoted(profile.text)} has more than {MAX_CLASSES:,} different values, the limit for classes. "
            "Pick another column, or regression as the task if these are amounts."
        )


def holds_labels(prediction: Profile, actual: Profile | None, picks: RolePicks) -> bool:
    """As the sample suggests, unless the user or the other rows say otherwise."""
    if not prediction.is_numeric:
        return True
    if picks.scale_of((prediction.text,)):
        return False
    is_told = picks.task is Task.MULTICLASS and prediction.is_whole and not prediction.name.says(SCORES)
    if not (is_told or matches.holds_labels(prediction, actual)):
        return False
    if not prediction.is_whole or len(prediction.rows) == len(prediction.column.cells):
        return True
    if prediction.variety <= MOST_NUMERIC_CLASSES:
        return len(prediction.column.labels.names) <= 2 * MOST_NUMERIC_CLASSES
    return not np.any(np.floor(prediction.column.numbers) < prediction.column.numbers)


def classes_of(actual: Profile, predictions: Sequence[Profile], picks: RolePicks) -> Classes:
    check_class_count(actual)
    labels = actual.column.labels
    counts = labels.counts
    if len(counts) > 2:
        # A footnote in the outcome column has no prediction beside it, and is no class.
        first = predictions[0]
        is_score = not holds_labels(first, actual, picks)
        predicted = ~np.isnan(Scale.SCORE.read(first.column)) if is_score else first.column.labels.codes != NO_LABEL
        if not predicted.all():
            counts = np.bincount(labels.codes[predicted & (labels.codes != NO_LABEL)], minlength=len(counts))
    kept = np.flatnonzero(counts).tolist()
    fewer = without_strays(labels.names, counts)
    if len(fewer) < len(kept) and picks.task is not Task.MULTICLASS:
        strays = {labels.names[code] for code in kept if code not in fewer}
        wanted = [picks.positive, picks.negative, *dict(picks.class_scores)]
        wanted += [label for group in class_groups(labels.names, predictions) for label in group.labels]
        label_columns = [one for one in predictions if holds_labels(one, actual, picks)]
        wanted += [label for one in label_columns for label in one.classes]
        is_wanted = any(labels.code_of(name) in {labels.code_of(one) for one in strays} for name in wanted if name)
        # A class that a model of labels never predicts is still a class, unless it is a word among numbers.
        are_words = len(actual.two_classes) == 2 and all(one.is_numeric for one in label_columns)
        are_words = are_words and all(label_order(name)[0] for name in strays)
        # Labels that a cutoff made come from a model of two classes, which knows no third.
        scores = [one for one in predictions if one not in label_columns]
        are_cut = all(any(tracking.gives_labels(score, one) for score in scores) for one in label_columns)
        if not is_wanted and (are_cut or are_words):
            kept = fewer
    strays = set(labels.names) - {labels.names[code] for code in kept}
    names = tuple(labels.names[code] for code in kept)
    return Classes(names, tuple(counts[kept].tolist()), tuple(sorted(strays, key=label_order)))


def is_regression(actual: Profile, predictions: Sequence[Profile], picks: RolePicks) -> bool:
    if picks.task:
        return picks.task is Task.REGRESSION
    scores = [column for column in predictions if column.is_numeric]
    speaks_of_classes = picks.positive or picks.class_scores or picks.score_is_for
    if not actual.is_numeric or not scores or (speaks_of_classes and actual.could_hold_classes):
        return False
    if len(actual.classes) > 1 and class_groups(actual.classes, scores):
        return False
    if actual.classes and actual.variety <= 50:
        classes = classes_of(actual, predictions, picks).names
        if len(classes) <= 2:
            return len(classes) == 1 and not opposite_of(classes[0])
    names = [actual.name, *(column.name for column in scores)]
    labels = [column for column in scores if matches.holds_labels(column, actual)]
    says_amounts = any(name.says(Meaning.AMOUNT) for name in names)
    has_few = 0 < len(actual.classes) <= MOST_NUMERIC_CLASSES
    if labels and actual.classes and any(name.says(CLASSES if has_few else Meaning.CLASS) for name in names):
        return False
    if not says_amounts and any(matches.are_class_codes(column, actual) for column in scores):
        return False
    if not has_few:
        return True
    says_probability = any(column.name.says(Meaning.PROBABILITY) for column in scores)
    off_scale = not actual.in_unit_range and all(column.in_unit_range for column in scores)
    if actual.is_whole and (says_probability or off_scale):
        return False
    is_whole = actual.is_whole and all(column.is_whole for column in scores)
    if not says_probability and (not is_whole or says_amounts):
        return True
    _, are_far = matches.hits_and_misses(scores[0], actual)
    options = [Task.MULTICLASS.value, Task.REGRESSION.value]
    raise Question(
        Topic.TASK,
        f"{quoted(actual.text)} has {len(actual.classes)} different numbers. Are they classes, or amounts?",
        options if labels and (len(actual.classes) <= 5 or are_far) else options[::-1],
    )
