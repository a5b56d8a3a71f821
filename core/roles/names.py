"""What a column's name says about it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.reading.labels import label_key


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PROBABILITY = _set(
    "prob probs proba probas probability probabilities likelihood chance percent percentage pct propensity posterior"
)
# These say "prediction" beyond doubt. The weak ones also name features, as in "credit score".
STRONG_PREDICTION = PROBABILITY - _set("percent percentage pct") | _set(
    "pred preds predict predicted prediction predictions forecast forecasts forecasted fitted yhat hat scored "
    "logit logits assigned guess guessed likely"
)
WEAK_PREDICTION = _set("score scores risk p pr pd confidence conf odds estimate estimated decision output model")
SCORE_WORDS = PROBABILITY | _set("score scores logit logits odds confidence risk")
STRONG_OUTCOME = _set("actual actuals true truth observed obs outcome outcomes target targets gt groundtruth gold")
WEAK_OUTCOME = _set("label labels class classes y response result status real reference event")
CLASS_WORDS = _set("label labels class classes category digit species")
AMOUNT_WORDS = _set("forecast sales price amount units quantity demand revenue cost age days count")
DERIVED = _set("residual residuals resid error errors err difference diff correct incorrect accuracy loss")
# These describe a prediction without being one, as in "yhat_lower" and "score_decile".
_ABOUT_A_SCORE = _set("lower upper std sd stddev se var variance threshold cutoff id")
_ABOUT_UNLESS_PREDICTED = _set("decile rank band bucket date time")
IDENTIFIER = _set("id ids index idx row rowid rownum instance inst uuid guid key unnamed")
WEIGHT = _set("weight weights wt wgt w")
COUNT = _set("count counts cnt n freq frequency rows")
NEGATION = _set("not no non never didnt doesnt wont isnt without")
_FILLER = _set("of the a an for to is be being has was will that value values test val valid binary ground column")
_GENERIC = STRONG_PREDICTION | WEAK_PREDICTION | PROBABILITY | STRONG_OUTCOME - {"true"} | CLASS_WORDS | _FILLER | {"y"}
_RUN_TOGETHER = re.compile(r"pred(?!ictor|nis|ator|ecess|iab|ominan)|proba(?!t)|^y?prob$|.prob$")

POSITIVE_LABELS = ("yes", "true", "positive", "1", "y", "t", "pos", "ja", "oui", "sí", "si", "wahr", "vrai", "+")
NEGATIVE_LABELS = ("no", "false", "negative", "0", "n", "f", "neg", "nein", "non", "no", "no", "falsch", "faux", "-")

# Columns that our own export and fits add.
EXPORTED = re.compile(r"(?i)(model prediction|prediction accuracy|accuracy type|absolute error|residual)\b")
FIT_SUFFIX = re.compile(r" \(fit [0-9]+\)$")


@lru_cache(maxsize=1 << 16)
def words(name: str) -> tuple[str, ...]:
    name = re.sub(r"['’]", "", FIT_SUFFIX.sub("", name))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def says(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(name))


def says_only(name: str, vocabulary: frozenset[str]) -> bool:
    return says(name, vocabulary) and vocabulary.union(_FILLER).issuperset(words(name))


def describes_a_score(name: str) -> bool:
    is_predicted = says(name, _set("pred predicted forecast estimated"))
    endings = _ABOUT_A_SCORE if is_predicted else _ABOUT_A_SCORE | _ABOUT_UNLESS_PREDICTED
    return not endings.isdisjoint(words(name)[-1:]) and says(name, STRONG_PREDICTION | WEAK_PREDICTION)


def prediction_strength(name: str) -> int:
    """2 if the name surely means a prediction, 1 if it may, and else 0."""
    is_derived = says(name, DERIVED) and not says(name, PROBABILITY)
    # R's ".hat" is a leverage.
    if is_derived or words(name) == ("hat",) or describes_a_score(name):
        return 0
    if says(name, STRONG_PREDICTION) or any(_RUN_TOGETHER.search(word) for word in words(name)):
        return 2
    maybe = says(name, WEAK_PREDICTION) or words(name) == ("yscore",)
    return int(maybe and not says(name, STRONG_OUTCOME))


def outcome_strength(name: str) -> int:
    """3 if the name surely means the outcome, 2 for a bare "class" or "label", and 1 for "passenger class"."""
    if says(name, STRONG_OUTCOME) or words(name) in (("ytrue",), ("ytest",)):
        return 3
    return 2 if says_only(name, WEAK_OUTCOME) else int(says(name, CLASS_WORDS))


def _same_stem(first: str, second: str) -> bool:
    """As "return" and "returned" have, or "survival" and "survived"."""
    shorter = min(len(first), len(second))
    if first == second or shorter < 4 or first.isdigit():
        return first == second
    stem = max(4, shorter - 2)
    return first[:stem] == second[:stem] and abs(len(first) - len(second)) <= 4


def _mentions(name: str, other: Sequence[str]) -> bool:
    return bool(other) and all(any(_same_stem(word, wanted) for word in words(name)) for wanted in other)


def points_to_column(score_name: str, column_name: str) -> bool:
    subject = [word for word in words(column_name) if word not in _GENERIC]
    joined = "".join(subject)
    run_together = any(joined in word and _RUN_TOGETHER.search(word.replace(joined, " ")) for word in words(score_name))
    return _mentions(score_name, subject) or (len(joined) > 3 and run_together)


def is_negated(name: str) -> bool:
    return says(name, NEGATION)


class ClassFinder:
    """Finds the class that a column's name points to, quickly even among a thousand classes."""

    def __init__(self, classes: Sequence[str]) -> None:
        self._classes = classes
        self._by_key = {label_key(name): name for name in classes}

    def exactly(self, name: str) -> tuple[str, str] | None:
        """The class that the name ends with, but for words such as "probability", and the rest of the name."""
        key = label_key(FIT_SUFFIX.sub("", name)).rstrip(")]")
        edges = [edge.start() for edge in re.finditer(r"(?<![^\W_])|(?<=[^\W\d_])(?=\d)", key)]
        for start in edges:
            before, label = key[:start], label_key(key[start:].strip("'\""))
            if label in self._by_key and not is_negated(before) and not re.search(r"\d[.]$", before):
                return self._by_key[label], before + "".join(FIT_SUFFIX.findall(name))
        stem, last_word = re.sub(r"[\W_]+[^\W_]+$", "", key), words(key)[-1:]
        if stem != key and _GENERIC.issuperset(last_word) and (found := self.exactly(stem)):
            return found[0], found[1] + key[len(stem) :]
        return None

    def loosely(self, name: str) -> str | None:
        """Also "Returned" for "likelihood of return"."""
        if found := self.exactly(name):
            return found[0]
        if len(self._classes) > 50:
            return None
        named = [
            label
            for label in self._classes
            if not label_key(label).lstrip("-").isdigit()
            and not _FILLER.issuperset(words(label))
            and _mentions(name, [word for word in words(label) if word not in NEGATION])
        ]
        agreeing = [label for label in named if is_negated(label) == is_negated(name)]
        if len(self._classes) == 2 and len(named) == 1 and not agreeing and is_negated(name):
            return next(label for label in self._classes if label != named[0])
        longest = [label for label in agreeing if len(words(label)) == max(len(words(one)) for one in agreeing)]
        return longest[0] if len(longest) == 1 else None


def conventional_positive(classes: Sequence[str]) -> str | None:
    """Yes, true, positive, or 1 against 0 or −1. Not 1 against 2."""
    if len(classes) != 2:
        return None
    # Weka writes "2:yes", and Python prints bytes as b'yes'.
    keys = [re.sub(r"^[0-9]+:|^b'|'$", "", label_key(name)) for name in classes]
    for place, (key, other) in enumerate((keys, keys[::-1])):
        clear = key in POSITIVE_LABELS[:3] and other not in POSITIVE_LABELS
        if clear or (key in POSITIVE_LABELS and other in (*NEGATIVE_LABELS, "-1")):
            return classes[place]
    return None


def side_named(name: str, classes: Sequence[str]) -> str | None:
    """Under classes such as 1 and 0, the one that "prob_positive" or "prob_negative" is for."""
    positive = conventional_positive(classes)
    sides = {word[:3] for word in words(name) if word in ("pos", "positive", "neg", "negative")}
    if positive is None or len(sides) != 1:
        return None
    return positive if sides == {"pos"} else next(label for label in classes if label != positive)


def customary_positive(classes: Sequence[str], outcome_name: str) -> str | None:
    """The class that a score is for when its own name does not say."""
    return conventional_positive(classes) or ClassFinder(classes).loosely(outcome_name)


def opposite_of(label: str) -> str | None:
    """The class that a file with only this one is missing."""
    key = label_key(label)
    for these, those in ((POSITIVE_LABELS, NEGATIVE_LABELS), (NEGATIVE_LABELS, POSITIVE_LABELS)):
        if key in these:
            other = those[these.index(key)]
            return other.upper() if label.isupper() else other.title() if label.istitle() else other
    return "1" if key == "-1" else None
