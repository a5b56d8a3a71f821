"""Pairs what a model calls the classes with what the outcome calls them, or asks."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Ints
from core.problems import Question, Topic
from core.reading.column import Column
from core.reading.labels import NO_LABEL, label_key
from core.roles import tracking
from core.roles.class_columns import Group
from core.roles.class_names import ClassFinder, conventional_positive, same_answers, side_named, sought_class
from core.roles.profile import Profile
from core.roles.roles import Pairs
from core.wording import listed, quoted


def predicted_classes(labels: Sequence[str], same_class: Pairs) -> list[str]:
    """The class that each predicted label stands for."""
    meant = {label_key(predicted): actual for predicted, actual in same_class}
    return [meant.get(label_key(name), name) for name in labels]


def _places(labels: Sequence[str], codes: Ints, classes: Sequence[str]) -> Ints:
    place = {label_key(name): index for index, name in enumerate(classes)}
    return np.array([*(place.get(label_key(label), NO_LABEL) for label in labels), NO_LABEL])[codes]


def _by_values(codes: Ints, count: int, actual: Profile | None, classes: Sequence[str]) -> tuple[list[str], bool]:
    """The class that each code goes with most, and whether that is far beyond chance."""
    if actual is None:
        return [classes[place % len(classes)] for place in range(count)], False
    truth = _places(actual.labels.names, actual.labels.codes, classes)
    paired = tracking.best_pairing(codes, truth, count, len(classes))
    is_real = tracking.agreement(truth, np.array([*paired, NO_LABEL])[codes]).z > 2 * tracking.BEYOND_CHANCE
    return [classes[place] for place in paired], is_real


def _are_codes(labels: Sequence[str]) -> bool:
    """Tools number the sorted classes from 0."""
    return [label_key(label).removeprefix("label_") for label in labels] == [str(code) for code in range(len(labels))]


def _strangers(column: Column, classes: Sequence[str], same_class: Pairs) -> list[str]:
    """The labels that seem to be classes under other names."""
    known = {label_key(name) for name in classes}
    answered = {label_key(predicted) for predicted, _ in same_class}
    meant = [label_key(name) for name in predicted_classes(column.labels.names, same_class)]
    strangers = [name for name, key in zip(column.labels.names, meant, strict=True) if key not in known | answered]
    # Among labels that mostly match, or on one scale of numbers, a new one is a class that never happened.
    one_scale = len(classes) > 2 and column.is_numeric and not known.isdisjoint(meant)
    is_common = (
        column.labels.counts[[key not in known | answered for key in meant]].sum() * 10 > column.labels.counts.sum()
    )
    is_new = known <= set(meant) or len(strangers) * 2 < len(meant) or one_scale
    # Other spellings would be about as many as the classes that they stand for.
    is_new = is_new or (len(known & set(meant)) >= 5 and len(strangers) > 1.5 * len(known - set(meant)))
    return [] if is_new or (not is_common and len(strangers) > len(classes)) else strangers


def _label_guesses(labels: Profile, actual: Profile | None, classes: Sequence[str]) -> tuple[dict[str, str], bool]:
    names = labels.column.labels.names
    codes = _places(labels.labels.names, labels.labels.codes, names)
    guesses, is_clear = _by_values(codes, len(names), actual, classes)
    return dict(zip(names, guesses, strict=True)), is_clear


def evident_pairs(labels: Profile, actual: Profile | None, classes: Sequence[str], notes: list[str]) -> Pairs:
    """True is 1, and so is "fake" under an outcome called that. Codes from 0 are the classes in their order, if
    the outcomes bear that out.
    """
    names = labels.column.labels.names
    if pairs := same_answers(names, classes):
        return tuple(pairs.items())
    yes, named = conventional_positive(classes), ClassFinder(names).loosely(actual.text) if actual else None
    if yes and named and len(names) == 2 and len(_strangers(labels.column, classes, ())) == 2:
        no = next(name for name in classes if name != yes)
        return tuple((name, yes if name == named else no) for name in names)
    # −1 is yes from an anomaly detector, and no from other models.
    are_signs = set(map(label_key, names)) == {"-1", "1"} and bool(yes) and "-1" not in map(label_key, classes)
    are_strangers = len(_strangers(labels.column, classes, ())) == len(names)
    if not (are_signs or (are_strangers and (_are_codes(names) or _are_codes(classes)))):
        return ()
    pairs, is_clear = _label_guesses(labels, actual, classes)
    if not is_clear or not (are_signs or list(pairs.values()) == list(classes)):
        return ()
    notes.append(f"In {quoted(labels.text)}, {listed(pairs)} were taken to mean {listed(pairs.values())}.")
    return tuple(pairs.items())


def unmatched(labels: Profile, actual: Profile | None, classes: Sequence[str], same_class: Pairs) -> Question | None:
    """The question to ask if the labels seem to be the classes under other names."""
    if not (strangers := _strangers(labels.column, classes, same_class)):
        return None
    guesses, is_clear = _label_guesses(labels, actual, classes)
    yes, sought = conventional_positive(classes), sought_class(list(guesses))
    if yes and sought and not is_clear:
        guesses = {label: next(name for name in classes if (name == yes) == (label == sought)) for label in guesses}
    return Question(
        Topic.SAME_CLASS,
        f"{quoted(labels.text)} spells its labels differently from the outcome. Which class does each one mean?",
        options=classes,
        subjects=strangers,
        guesses=[guesses[label] for label in strangers],
    )


def _by_own_labels(group: Group, labels: Profile, classes: Sequence[str], same_class: Pairs) -> list[str] | None:
    """The file's own label is the class of the highest column."""
    predicted = _places(predicted_classes(labels.labels.names, same_class), labels.labels.codes, classes)
    paired = tracking.best_pairing(group.likeliest, predicted, len(group.columns), len(classes))
    agreement = tracking.agreement(predicted, np.array([*paired, NO_LABEL])[group.likeliest])
    is_settled = agreement.strength > 0.95 and len(set(predicted.tolist()) - {NO_LABEL}) >= len(classes) - 1
    return [classes[place] for place in paired] if is_settled and len(set(paired)) == len(paired) else None


def classes_of_columns(
    group: Group,
    labels: Sequence[Profile],
    actual: Profile | None,
    classes: Sequence[str],
    same_class: Pairs,
    notes: list[str],
) -> Sequence[str] | Question:
    """The class of each column in a group whose names don't spell them as the outcome does."""
    if meant := same_answers(group.labels, classes):
        return [meant.get(label, label) for label in group.labels]
    finder = ClassFinder(classes)
    named = [finder.loosely(one.text) or side_named(one.text, classes) for one in group.columns]
    if len(classes) == 2 and named.count(None) == 1 and not _are_codes(group.labels):
        named = [label or next(other for other in classes if other not in named) for label in named]
    if set(named) == set(classes):
        return [str(label) for label in named]
    guesses, is_clear = _by_values(group.likeliest, len(group.columns), actual, classes)
    settled = next(filter(None, (_by_own_labels(group, one, classes, same_class) for one in labels)), None)
    is_clear = is_clear and (len(classes) == 2 or (_are_codes(group.labels) and guesses == list(classes)))
    if paired := settled or (guesses if is_clear else None):
        notes.append(
            f"{listed(one.text for one in group.columns)} were taken to be for {listed(paired)}, in that order."
        )
        return paired
    columns = [column.text for column in group.columns]
    return Question(
        Topic.CLASS_SCORE,
        "There is a probability column for each class, but their names don't match the classes. Which is which?",
        options=columns,
        subjects=classes,
        guesses=[columns[guesses.index(label)] for label in classes],
    )
