"""What a column's name says about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache, reduce
from operator import or_

from core.memo import once
from core.roles.vocabulary import NOTHING, Meaning, meaning_of, words

SURELY_PREDICTS = Meaning.PREDICTED | Meaning.PROBABILITY | Meaning.LOGIT
MAY_PREDICT = Meaning.SCORE | Meaning.CONFIDENCE | Meaning.OUTPUT
SCORES = Meaning.PROBABILITY | Meaning.LOGIT | Meaning.SCORE | Meaning.CONFIDENCE | Meaning.PERCENT
CLASSES = Meaning.LABEL | Meaning.CLASS
SETS_ASIDE = Meaning.ERROR | Meaning.SPREAD
_HAPPENED = Meaning.TRUTH | Meaning.TARGET
_PADDING = Meaning.FILLER | Meaning.HELD_OUT
# Words for the part that a column plays. Any others say what it is about.
ROLE_WORDS = SURELY_PREDICTS | MAY_PREDICT | SCORES | CLASSES | _HAPPENED | Meaning.RESULT | _PADDING

# Columns that our own export and fits add, and those that a set of labels is spread over.
EXPORTED = re.compile(
    r"(?i)(model prediction|prediction accuracy|accuracy type|place in line|absolute error|residual)\b"
)
FIT_SUFFIX = re.compile(r" \(fit [0-9]+\)$")
_ONE_LABEL = re.compile(r"(.+) \((actual|predicted)\)")
# SPSS numbers the columns that it saves by run, so the 1 of "PRE_1" is no class.
SAVED_BY_SPSS = re.compile(r"(PRE|PGR|RES|ZRE|SRE|LRE|DEV|COO|LEV)_[0-9]+")
_SPSS_MEANINGS = {"PRE": "predicted", "PGR": "predicted class"}
_QUANTILE = re.compile(r"(?i)(?<![a-z])(?:p|q|quantile)[ _]?(0[.][0-9]+|[0-9]{2})(?![0-9])")
_UNIT_PLACES = re.compile(r"[(\[][^()\[\]]*[)\]]|[^\W_]+(?:/[^\W_]+)+|(?<=[ _])[^\W\d_]{2,}$")
# The search for units takes the square of a name's length.
_LETTERS_READ = 300


class Says(IntEnum):
    """How firmly a name claims a role."""

    NOTHING = 0
    MAYBE = 1
    LIKELY = 2
    SURELY = 3


def _meaning(some_words: Sequence[str]) -> Meaning:
    return reduce(or_, map(meaning_of, some_words), NOTHING)


def _without_unit(text: str) -> str:
    """ "ng/mL" is a unit anywhere. "(m)" and "_ml" may also be a class or a model, in a name that speaks of scores."""

    def kept(place: re.Match[str]) -> str:
        parts = re.findall(r"[^\W\d_]+", place[0])
        if not parts or not all(Meaning.UNIT in meaning_of(part.casefold().replace("μ", "u")) for part in parts):
            return place[0]
        if len(parts) > 1:
            return " "
        rest = _meaning(words(text.replace(place[0], " ")))
        if place[0][0] in "([" and len(parts[0]) > 1:
            return place[0] if rest & Meaning.PROBABILITY else " "
        is_capital = len(parts[0]) == 1 and parts[0].isupper()
        return place[0] if is_capital or rest & (SURELY_PREDICTS | MAY_PREDICT | Meaning.METHOD) else " "

    return _UNIT_PLACES.sub(kept, text)


@dataclass(frozen=True, eq=False)
class Name:
    """`subject` is what the column is about: "price" in "Predicted price (USD)"."""

    text: str
    words: tuple[str, ...]
    subject: tuple[str, ...]
    meaning: Meaning
    has_unit: bool = False

    def says(self, meaning: Meaning) -> bool:
        return bool(self.meaning & meaning)

    def says_only(self, meaning: Meaning) -> bool:
        return self.says(meaning) and all(meaning_of(word) & (meaning | _PADDING) for word in self.words)

    @once
    def is_derived(self) -> bool:
        """Whether it seems worked out from the outcome and the prediction."""
        if self.says(Meaning.PROBABILITY):
            return False
        if self.says(Meaning.ERROR):
            return True
        if "loss" in self.words:
            return not self.says(Meaning.PREDICTED | _HAPPENED)
        return self.says(Meaning.VERDICT) and not self.says(CLASSES | Meaning.RESULT | SCORES | _HAPPENED)

    @once
    def describes_a_score(self) -> bool:
        """As "yhat_lower", "score_decile" and "prediction_id" do. R's ".hat" is a leverage."""
        if (self.says(Meaning.SPREAD) and not self.says(_HAPPENED)) or self.words == ("hat",):
            return True
        last = _meaning(self.words[-1:])
        about = Meaning.BAND | Meaning.TIME if not self.says(Meaning.PREDICTED) else NOTHING
        return bool(last & about or self.words[-1:] == ("var",)) and self.says(SURELY_PREDICTS | MAY_PREDICT)

    @once
    def prediction(self) -> Says:
        """`LIKELY` is a bare "score", and `MAYBE` is "credit score"."""
        if self.is_derived or self.describes_a_score:
            return Says.NOTHING
        if self.says(SURELY_PREDICTS):
            return Says.SURELY
        if not self.says(MAY_PREDICT) or self.says(Meaning.TRUTH):
            return Says.NOTHING
        return Says.MAYBE if self.has_own_subject else Says.LIKELY

    @once
    def has_own_subject(self) -> bool:
        """Whether it is about something other than a model, a version or a part of the data."""
        about_models = Meaning.METHOD | Meaning.TRAINING | Meaning.END | Meaning.MARGIN | Meaning.SOUGHT
        own = [word for word in self.subject if len(word) > 1 and not word.isdigit()]
        return not self.says(Meaning.METHOD) and any(not meaning_of(word) & about_models for word in own)

    @once
    def outcome(self) -> Says:
        """`SURELY` is "actual" or "y_test", `LIKELY` is "target" or a bare "class", and `MAYBE` "passenger class"."""
        if self.says(Meaning.PREDICTED) or self.says(Meaning.ERROR) or self.describes_a_score:
            return Says.NOTHING
        if self.says(SURELY_PREDICTS):
            return Says.MAYBE if self.says(_HAPPENED) else Says.NOTHING
        is_correct_one = self.says(Meaning.VERDICT) and not self.is_derived and not self.says(SCORES)
        if self.says(Meaning.TRUTH) or is_correct_one or ("y" in self.words and self.says_only_the_split()):
            return Says.SURELY
        if self.says_only(CLASSES | Meaning.RESULT | Meaning.TARGET | Meaning.IDENTIFIER) and self.says(
            CLASSES | Meaning.RESULT | Meaning.TARGET
        ):
            return Says.LIKELY
        if self.says(MAY_PREDICT | Meaning.METHOD):
            return Says.NOTHING
        if self.says(Meaning.TARGET):
            return Says.LIKELY
        return Says.MAYBE if self.says(CLASSES | Meaning.EVENT) else Says.NOTHING

    def says_only_the_split(self) -> bool:
        return self.says(Meaning.HELD_OUT) and self.says_only(Meaning.HELD_OUT | Meaning.RESULT)

    @property
    def is_a_quantile(self) -> bool:
        return bool(_QUANTILE.search(self.text))

    @property
    def is_an_end(self) -> bool:
        """Among amounts: "Theta-lo-80", or a quantile such as "p90" other than the median."""
        if quantile := _QUANTILE.search(self.text):
            return quantile[1] not in ("50", "0.5", "0.50")
        return self.says(Meaning.END)

    @property
    def is_negated(self) -> bool:
        return self.says(Meaning.NEGATION)

    def mentions(self, wanted: Sequence[str]) -> bool:
        return bool(wanted) and all(any(_same_stem(word, other) for word in self.words) for other in wanted)

    def link_to(self, outcome: "Name") -> float:
        """Above 0 if this prediction is named after the outcome. Of two outcomes, the closer gets more."""
        if not outcome.subject:
            own = [word for word in outcome.words if not meaning_of(word) & (Meaning.TRUTH | _PADDING)]
            return 0.5 if self.says(Meaning.PREDICTED) and self.mentions(own) else 0
        if all(word.isdigit() for word in outcome.subject) and not outcome.outcome and "y" not in outcome.words:
            return 0
        if self.subject == outcome.subject or "".join(self.subject) == "".join(outcome.subject):
            return len(outcome.subject) + 0.5
        if self.mentions(outcome.subject):
            return len(outcome.subject)
        return 0.5 if self.has_own_subject and outcome.mentions(self.subject) else 0


def paired_names(texts: Sequence[str]) -> set[str]:
    """Names like "true_delta" and "pred_delta", which as a pair are no error and no spread."""
    doubtful = [name for name in map(name_of, texts) if name.says(SETS_ASIDE) and name.subject]
    predicted = {name.subject for name in doubtful if name.says(Meaning.PREDICTED)}
    happened = {
        name.subject
        for name in doubtful
        if not name.says(Meaning.PREDICTED) and (name.says(Meaning.TRUTH) or len(name.subject) > 1)
    }
    return {name.text for name in doubtful if name.subject in predicted & happened}


def spelled_out(texts: Sequence[str]) -> dict[str, str]:
    """What the names of SPSS's saved columns stand for. Beside "POST_1", "PRE_1" is a measurement."""
    saved = {text: found[1] for text in texts if (found := SAVED_BY_SPSS.fullmatch(text))}
    has_post = any(text.upper().startswith("POST") for text in texts)
    if "PGR" not in saved.values() and (has_post or "PRE" not in saved.values()):
        return {}
    return {text: _SPSS_MEANINGS.get(kind, "residual") for text, kind in saved.items()}


def _same_stem(first: str, second: str) -> bool:
    """As "return" and "returned" have, or "survival" and "survived"."""
    shorter = min(len(first), len(second))
    if first == second or shorter < 4 or first.isdigit():
        return first == second
    stem = max(4, shorter - 2)
    return first[:stem] == second[:stem] and abs(len(first) - len(second)) <= 4


@lru_cache(maxsize=1 << 16)
def name_of(text: str) -> Name:
    whole = FIT_SUFFIX.sub("", text)[:_LETTERS_READ]
    if one_label := _ONE_LABEL.fullmatch(whole):
        # The label is the user's, and may be any word at all, such as "error" or "id".
        label = words(one_label[1]) or (one_label[1],)
        subject = tuple(word for word in label if not meaning_of(word) & ROLE_WORDS) or label
        return Name(text, (*label, one_label[2]), subject, meaning_of(one_label[2]))
    bare = _without_unit(whole)
    found = words(bare)
    subject = tuple(word for word in found if not meaning_of(word) & ROLE_WORDS)
    meaning = _meaning(found) | (Meaning.PERCENT if "%" in bare else NOTHING)
    return Name(text, found, subject, meaning, has_unit=bare != whole)
