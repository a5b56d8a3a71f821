"""What the names of classes say, and which class a column is named after."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from core.problems import InputError
from core.reading.labels import label_key
from core.roles.names import FIT_SUFFIX, ROLE_WORDS, SAVED_BY_SPSS, name_of
from core.roles.vocabulary import ANSWERS, Meaning, meaning_of, words
from core.wording import listed, quoted

_YES = {label_key(yes): no for yes, no in reversed(ANSWERS)}
_NO = {label_key(no): yes for yes, no in reversed(ANSWERS)}
_WRAPPED = re.compile(r"[0-9]+:(\D.*|[01])|b'(.*)'|(?:tensor\(|np[.]\w+\(|\[)\[*(-?[0-9.]+)\]*(?:, \w+=.*)?[)\]]")
_EDGES = re.compile(r"(?<![^\W_])|(?<=[^\W\d_])(?=\d)|(?<=[a-z])(?=[A-Z])|(?<=[率测測])")


def class_named(label: str, classes: Sequence[str], outcome: str) -> str:
    """The file's own spelling of a class that the user typed."""
    for name in (label, *classes):
        if name in classes and label_key(name) == label_key(label):
            return name
    raise InputError(f"{outcome} has no class {quoted(label)}. Its classes are {listed(classes, 20)}.")


@lru_cache(maxsize=1 << 14)
def _bare_key(label: str) -> str:
    """Weka writes "2:yes", Python prints bytes as b'yes', and PyTorch prints 1 as tensor(1)."""
    wrapped = _WRAPPED.fullmatch(label_key(label))
    return label_key("".join(wrapped.groups("")) if wrapped else label)


def is_number(label: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", _bare_key(label)))


def answer_in(label: str) -> bool | None:
    """True for yes, true, positive or 1, False for their opposites, and None for any other class."""
    key = _bare_key(label)
    return True if key in _YES else False if key in _NO else None


def conventional_positive(classes: Sequence[str]) -> str | None:
    """Yes, true, positive, or 1 against 0 or −1. Not 1 against 2."""
    if len(classes) != 2:
        return None
    for label, other in (classes, classes[::-1]):
        is_clear = label_key(label) in ("yes", "true", "positive") and not answer_in(other)
        if is_clear or (answer_in(label) and (answer_in(other) is False or label_key(other) == "-1")):
            return label
    return None


def customary_positive(classes: Sequence[str], outcome_name: str) -> str | None:
    """The class that a score is for when its own name does not say."""
    return conventional_positive(classes) or ClassFinder(classes).loosely(outcome_name)


def sought_class(classes: Sequence[str]) -> str | None:
    """The one of two that people usually look for: "fraud", or whatever stands against "normal" or "not …"."""
    if len(classes) != 2:
        return None
    first, second = (
        -2 if name.is_negated else name.says(Meaning.SOUGHT) - name.says(Meaning.USUAL)
        for name in map(name_of, classes)
    )
    return None if first == second else classes[first < second]


def opposite_of(label: str) -> str | None:
    """The class that a file with only this one is missing."""
    key = label_key(label)
    if other := _YES.get(key) or _NO.get(key):
        return other.upper() if label.isupper() else other.title() if label.istitle() else other
    return "1" if key == "-1" else None


def same_answers(labels: Sequence[str], classes: Sequence[str]) -> dict[str, str]:
    """Pairs tensor(2) with 2. Pairs True with 1 and "no" with 0, where both sides hold only a yes and a no."""
    if len(classes) > 2:
        by_key = {_bare_key(name): name for name in classes}
        found = ((label, by_key.get(_bare_key(label))) for label in labels if len(by_key) == len(classes))
        return {label: name for label, name in found if name and label_key(label) != label_key(name)}
    # A predicted −1 is no answer: it is how anomaly detectors say yes.
    by_answer = {False if label_key(name) == "-1" else answer_in(name): name for name in classes}
    answers = [answer_in(label) for label in labels]
    if None in by_answer or None in answers or len(by_answer) < len(classes):
        return {}
    meant = {
        label: by_answer.get(answer) or str(opposite_of(classes[0]))
        for label, answer in zip(labels, answers, strict=True)
        if classes
    }
    return {label: name for label, name in meant.items() if label_key(label) != label_key(name)}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


class ClassFinder:
    """Finds the class that a column's name points to, quickly even among a thousand classes."""

    def __init__(self, classes: Sequence[str]) -> None:
        self._classes = classes
        self._spelled = set(classes)
        self._by_key = {label_key(name): name for name in classes}
        self._by_letters: dict[str, list[str]] = defaultdict(list)
        for name in classes:
            if not is_number(name):
                self._by_letters[_letters(name)].append(name)

    def _class_spelled(self, text: str) -> str | None:
        """R turns "Very good" into "Very.good", so punctuation counts only where it tells classes apart."""
        for spelling in (text, text.rstrip(")]").strip("'\"")):
            if found := spelling if spelling in self._spelled else self._by_key.get(label_key(spelling)):
                return found
        alike = self._by_letters.get(_letters(text), [])
        return alike[0] if len(alike) == 1 and _letters(text) else None

    def exactly(self, name: str) -> tuple[str, tuple[str, ...]] | None:
        """The class that the name ends with, but for words such as "probability", and the name's other words."""
        if SAVED_BY_SPSS.fullmatch(name):
            return None
        text, fit = FIT_SUFFIX.sub("", name), tuple(FIT_SUFFIX.findall(name))
        for edge in _EDGES.finditer(text):
            before, label = text[: edge.start()], self._class_spelled(text[edge.start() :])
            if label is None or re.search(r"\d[.]$", before) or (label.isalpha() and before[-1:] == "/"):
                continue
            if not (
                name_of(before).is_negated or (before[-1:].isalpha() and len(label) == 1 and name_of(name).has_unit)
            ):
                return label, words(before) + fit
        stem, last = re.sub(r"[\W_]+[^\W_]+[\W_]*$|[的]?(概率|確率|확률)$", "", text), words(text)[-1:]
        if stem != text and last and meaning_of(last[0]) & ROLE_WORDS and (found := self.exactly(stem)):
            return found[0], found[1] + last + fit
        return None

    def loosely(self, text: str) -> str | None:
        """Also "Returned" for "likelihood of return". A unit points to no class."""
        name = name_of(text)
        if (found := self.exactly(text)) and (not name.has_unit or name.mentions(words(found[0]))):
            return found[0]
        if len(self._classes) > 50:
            return None
        named = [
            label
            for label in self._classes
            if not is_number(label)
            and len(label) > 1
            and not all(Meaning.FILLER in meaning_of(w) for w in words(label))
            if name.mentions([word for word in words(label) if Meaning.NEGATION not in meaning_of(word)])
        ]
        agreeing = [label for label in named if name_of(label).is_negated == name.is_negated]
        if len(self._classes) == 2 and len(named) == 1 and not agreeing and name.is_negated:
            return next(label for label in self._classes if label != named[0])
        longest = [label for label in agreeing if len(words(label)) == max(len(words(one)) for one in agreeing)]
        return longest[0] if len(longest) == 1 else None


def side_named(name: str, classes: Sequence[str]) -> str | None:
    """Under classes such as 1 and 0, the one that "prob_positive" or "prob_false" is for."""
    positive = conventional_positive(classes)
    sides = {answer_in(word) for word in words(name) if len(word) > 2} - {None}
    if positive is None or len(sides) != 1 or name_of(name).is_negated:
        return None
    return positive if sides == {True} else next(label for label in classes if label != positive)
