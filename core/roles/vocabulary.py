"""The words of a name and their meanings, from resources/vocabulary.toml."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from enum import Flag, auto
from functools import lru_cache
from importlib.resources import files


class Meaning(Flag):
    """Each is a table of the vocabulary, where it is explained."""

    TRUTH = auto()
    TARGET = auto()
    RESULT = auto()
    LABEL = auto()
    CLASS = auto()
    EVENT = auto()
    FEATURE = auto()
    PREDICTED = auto()
    PROBABILITY = auto()
    LOGIT = auto()
    CONFIDENCE = auto()
    SCORE = auto()
    OUTPUT = auto()
    MARGIN = auto()
    METHOD = auto()
    PERCENT = auto()
    AMOUNT = auto()
    ERROR = auto()
    VERDICT = auto()
    SPREAD = auto()
    END = auto()
    LOWER = auto()
    UPPER = auto()
    BAND = auto()
    TIME = auto()
    IDENTIFIER = auto()
    WEIGHT = auto()
    COUNT = auto()
    NEGATION = auto()
    TRAINING = auto()
    HELD_OUT = auto()
    PART = auto()
    FILLER = auto()
    UNIT = auto()
    SOUGHT = auto()
    USUAL = auto()
    MODEL = auto()
    RUN = auto()
    QUALIFIER = auto()
    REPEAT = auto()
    OCCASION = auto()
    BYPRODUCT = auto()
    INSIDE = auto()
    WHOLE = auto()


NOTHING = Meaning(0)

_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_UNACCENTED = str.maketrans("ıł", "il", "'’" + "".join(map(chr, range(0x300, 0x370))))
_TABLES = tomllib.loads((files("resources") / "vocabulary.toml").read_text(encoding="utf-8"))


def _entries(table: str) -> list[str]:
    return " ".join(_TABLES[table].values()).split()


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).translate(_UNACCENTED))


def _index() -> dict[str, Meaning]:
    index: dict[str, Meaning] = defaultdict(lambda: NOTHING)
    for name, meaning in Meaning.__members__.items():
        for entry in _entries(name.lower()):
            index[_unaccented(entry).casefold()] |= meaning
    return dict(index)


def _any_of(entries: Iterable[str]) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(sorted(entries, key=len, reverse=True))})")


_INDEX = _index()
_KNOWN_INSIDE = _any_of(entry for entry in _INDEX if _UNSPACED.match(entry) or Meaning.INSIDE in _INDEX[entry])
ANSWERS = [(yes, no) for yes, no in (pair.split("/") for pair in _entries("answers"))]


@lru_cache(maxsize=1 << 16)
def meaning_of(word: str) -> Meaning:
    stems = (f"{word[:length]}*" for length in range(min(len(word), 20), 2, -1))
    return _INDEX.get(word, NOTHING) | next((_INDEX[stem] for stem in stems if stem in _INDEX), NOTHING)


def _taken_apart(word: str) -> list[str]:
    if meaning_of(word):
        return [word]
    if word[0] == "y" and meaning_of(word[1:]) & (Meaning.HELD_OUT | Meaning.TRAINING | Meaning.TRUTH):
        return ["y", word[1:]]
    return [part for part in _KNOWN_INSIDE.split(word) if part]


@lru_cache(maxsize=1 << 16)
def words(text: str) -> tuple[str, ...]:
    """In lower case and without accents. "predLabel", "pred_label" and "predlabel" have the same two."""
    found: list[str] = []
    for run in re.findall(r"[^\W\d_]+|\d+", _unaccented(text)):
        humps = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", run)
        for word in [run] if run.casefold() in _INDEX else humps.split():
            found += _taken_apart(word.casefold())
    return tuple(found)
