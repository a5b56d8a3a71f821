"""Finds the columns that hold one model's score for each class."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from core.arrays import Ints
from core.reading.labels import NO_LABEL, label_key
from core.roles import tracking
from core.roles.class_names import ClassFinder, is_number
from core.roles.matches import Form, Match, are_specific
from core.roles.names import CLASSES, SCORES, SURELY_PREDICTS, Says, name_of
from core.roles.profile import Profile, in_file_order, sum_to_one
from core.roles.tracking import Tracking
from core.roles.vocabulary import Meaning, meaning_of, words


@dataclass(frozen=True)
class Group:
    """`labels` are the classes in the columns' names. Unless `is_matched`, they are not spelled as the outcome's."""

    labels: tuple[str, ...]
    columns: tuple[Profile, ...]
    is_matched: bool = True
    is_bare: bool = False

    @property
    def likeliest(self) -> Ints:
        """Each sampled row's place in `columns`."""
        values = np.array([column.values for column in self.columns])
        places = np.argmax(np.nan_to_num(values, nan=-np.inf), axis=0)
        return np.where(np.isnan(values).any(axis=0), NO_LABEL, places)


def are_logits(columns: Sequence[Profile]) -> bool:
    name = columns[0].name
    if len(columns) < 2 or name.says(Meaning.MARGIN) or sum_to_one(columns):
        return False
    return name.says(Meaning.LOGIT) or any(column.span[0] < 0 and not column.in_unit_range for column in columns)


def classes_in_names(columns: Sequence[Profile]) -> tuple[str, ...]:
    """The classes of columns such as prob_cat and prob_dog, going by their names alone."""
    is_vector = all(column.text.endswith("]") or column.name.says(Meaning.LOGIT) for column in columns)
    if len(columns) < 2 or not (sum_to_one(columns) or (is_vector and are_logits(columns))):
        return ()
    texts = [column.text for column in columns]
    start, end = commonprefix(texts), commonprefix([text[::-1] for text in texts])[::-1]  # noqa: RUF071
    if not name_of(start).prediction:
        start = re.sub(r"[^\W_]+$", "", start)
    elif cut := max(start.rfind(mark) for mark in "_ .(=[") + 1:
        start = start[:cut]
    end = re.sub(r"^[^\W_]+", "", end)
    classes = tuple(text.removeprefix(start).removesuffix(end).strip(" _.()[]") for text in texts)
    return classes if all(classes) and len(set(classes)) == len(classes) else ()


def _is_one_model(group: Group, class_count: int) -> bool:
    """score_1 and score_2 are two models, unless they add up, or pull against each other, as two classes do."""
    first = group.columns[0]
    if not all(map(is_number, group.labels)) or sum_to_one(group.columns):
        return True
    if len(group.columns) > 2:
        return len(group.columns) >= class_count and "model" not in first.name.words
    are_opposed = tracking.correlation(first.ranks, group.columns[1].ranks).z < -tracking.BEYOND_CHANCE
    is_vector = first.name.says(Meaning.LOGIT) or first.text.endswith("]")
    return class_count == 2 and (is_vector or (are_opposed and "0" in map(label_key, group.labels)))


def _families(candidates: Sequence[Profile]) -> list[list[Profile]]:
    """Columns whose names start alike, or else end alike, and that add up as the classes of one model do."""
    found: list[list[Profile]] = []
    for side in (slice(-1), slice(1), slice(1, None), slice(0)):
        families: dict[tuple[str, ...], list[Profile]] = defaultdict(list)
        taken = {column for family in found for column in family}
        for column in candidates:
            if column not in taken and (column.name.prediction or column.in_unit_range) and not column.is_whole:
                families[column.name.words[side]].append(column)
        found += [family for family in families.values() if classes_in_names(family)]
    return found


def _class_begun(word: str, classes: Sequence[str]) -> str | None:
    """The one class that starts most as the word does: "Angry" for "anger"."""
    shared = {label: len(commonprefix([word, "".join(words(label))])) for label in classes}  # noqa: RUF071
    closest = [label for label, length in shared.items() if length >= max(3, *shared.values())]
    return closest[0] if len(closest) == 1 else None


def _loosely_named(classes: Sequence[str], candidates: Sequence[Profile]) -> list[Group]:
    """As many scores as classes, whose names differ in one word that is mostly a class in another form."""
    by_rest: dict[tuple[tuple[str, ...], ...], list[tuple[str, Profile]]] = defaultdict(list)
    for column in candidates if 2 < len(classes) <= 50 else ():
        own = column.name.words
        for place, word in enumerate(own if column.name.prediction and column.is_numeric else ()):
            by_rest[own[:place], own[place + 1 :]].append((word, column))
    groups = []
    for pairs in by_rest.values():
        if len(pairs) == len(classes) and not any(column.is_whole for _, column in pairs):
            spelled, columns = zip(*pairs, strict=True)
            named = [label for word in spelled if (label := _class_begun(word, classes))]
            if len(set(named)) == len(classes):
                groups.append(Group(tuple(named), columns))
            elif len(set(named)) * 2 >= len(classes):
                groups.append(Group(spelled, columns, is_matched=False))
    return groups


def class_groups(classes: Sequence[str], candidates: Sequence[Profile]) -> list[Group]:
    """Numeric columns whose names differ only in the class that each is named after."""
    finder = ClassFinder(classes)
    by_rest: dict[tuple[str, ...], list[tuple[str, Profile]]] = defaultdict(list)
    for profile in candidates:
        if (found := finder.exactly(profile.text)) and profile.is_numeric:
            by_rest[found[1]].append((found[0], profile))
    named = []
    for rest, pairs in by_rest.items():
        is_bare = all(meaning_of(word) & (CLASSES | SCORES | Meaning.OUTPUT) for word in rest)
        group = Group(tuple(label for label, _ in pairs), tuple(column for _, column in pairs), True, is_bare)
        if len(set(group.labels)) == len(pairs) > 1 and _is_one_model(group, len(classes)):
            named.append(group)
    groups = [group for group in named if sum_to_one(group.columns)]
    taken = {column for group in groups for column in group.columns}
    loose = [one for one in candidates if one not in taken and (one.name.prediction or len(candidates) < 100)]
    for family in _families([profile for profile in loose if profile.is_numeric]):
        labels = tuple(found[0] if (found := finder.exactly(one.text)) else None for one in family)
        spelled = classes_in_names(family)
        if set(labels) >= set(classes) and len(set(labels) - {None}) == len(labels) - labels.count(None):
            # A class that never happened in these rows may still have its column.
            groups.append(Group(tuple(one or own for one, own in zip(labels, spelled, strict=True)), tuple(family)))
        elif len(family) == len(classes):
            groups.append(Group(spelled, tuple(family), is_matched=False))
    taken = {column for group in groups for column in group.columns}
    complete = {column for group in named if len(group.columns) >= len(classes) for column in group.columns}
    groups += _loosely_named(classes, [one for one in loose if one not in taken and one not in complete])
    taken = {column for group in groups for column in group.columns}
    return groups + [group for group in named if taken.isdisjoint(group.columns)]


def _follows(group: Group, outcome: Profile) -> Tracking:
    stranger = len(outcome.labels.names)
    if group.is_matched:
        codes = [outcome.labels.code_by_key.get(label_key(label), stranger) for label in group.labels]
    else:
        codes = tracking.best_pairing(group.likeliest, outcome.labels.codes, len(group.labels), len(outcome.classes))
    found = [tracking.agreement(outcome.labels.codes, np.array([*codes, NO_LABEL])[group.likeliest])]
    if len(group.columns) == 2:
        found.append(
            tracking.separation(
                np.where(outcome.labels.codes < 0, np.nan, outcome.labels.codes == codes[0]), group.columns[0].ranks
            )
        )
    return max(found, key=lambda one: one.z)


def class_matches(outcome: Profile, candidates: Sequence[Profile]) -> list[Match]:
    """The groups that could be a model of this outcome."""
    classes = (
        outcome.two_classes
        if len(outcome.classes) > 2 and outcome.is_numeric and outcome.two_classes
        else outcome.classes
    )
    found = []
    for group in class_groups(classes, candidates) if len(classes) > 1 else ():
        columns, name = group.columns, group.columns[0].name
        is_named = name.says(SURELY_PREDICTS)
        # Indicator columns are named after classes too, but hold only 0 and 1.
        if not is_named and (all(column.is_whole for column in columns) or not (group.is_matched or name.prediction)):
            continue
        follows, specific = _follows(group, outcome), group.is_matched and are_specific(group.labels)
        are_shares = all(column.probabilities is not None for column in columns)
        is_complete = len(columns) >= len(classes)
        by_values = group.is_bare and ((specific and are_shares) or (follows.is_real and is_complete))
        by_name = name.text.endswith("]") or (is_named and (specific or is_complete or are_shares))
        if by_values or by_name or sum_to_one(columns):
            link = min(column.name.link_to(outcome.name) for column in columns) if outcome.name.subject else 0
            columns = tuple(in_file_order(columns))
            found.append(
                Match(columns, Form.CLASS_SCORES, Says.SURELY, True, follows, follows.strength, link, specific)
            )
    return found
