"""The columns that are named as the two ends of a prediction interval, and the level that their names give."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from core.roles.vocabulary import Meaning, meaning_of, words

_SIDES = {-1: Meaning.LOWER, 1: Meaning.UPPER}
# "High" and "min" are as often a day's prices or temperatures.
_VAGUE_SIDES = {"low": -1, "min": -1, "high": 1, "max": 1}
_QUANTILE_WORDS = frozenset(["p", "q", "quantile", "percentile", "pct", "perc"])
_INTERVAL_WORDS = frozenset(["ci", "pi", "conf", "confidence", "interval", "int", "bound", "limit", "band", "level"])
# R's write.csv turns "2.5%" into "X2.5.".
_BEFORE_A_SHARE = _QUANTILE_WORDS | _INTERVAL_WORDS | {"x"}
_NUMBER = re.compile(r"([^\W\d_]*)([0-9]+(?:[.][0-9]+)?)(?![0-9]|(?!th|pct|pc)[^\W\d_])(?:th|pct|pc)?")
SMALLEST_LEVEL = 10


@dataclass(frozen=True)
class End:
    """`side` is −1 or 1, or 0 for a median. `percent` is the number in the name, and `stem` the other words.

    With `is_quantile`, no word says which side it is. With `is_vague`, only a word such as "max" does.
    """

    column: str
    side: int
    percent: float | None
    stem: tuple[str, ...]
    is_quantile: bool = False
    is_vague: bool = False


def _side_of(word: str) -> int:
    return next((side for side, meaning in _SIDES.items() if meaning in meaning_of(word)), _VAGUE_SIDES.get(word, 0))


def _percent(digits: str) -> float:
    """Tools write 2.5% as 2.5, 0.025 or 025, and 97.5% as 975."""
    if digits.startswith("0."):
        return float(f"{digits}e2")
    return float(f"{digits[:2]}.{digits[2:]}" if digits.isdecimal() and len(digits) == 3 else digits)


@lru_cache(maxsize=1 << 16)
def end_named(text: str) -> End | None:
    """Of several numbers, the last that is no part of a word counts, or else one that is joined to the side's word."""
    numbers = [
        found
        for found in _NUMBER.finditer(text)
        if not found[1] or (last := words(found[1])[-1]) in _BEFORE_A_SHARE or _side_of(last)
        if found[2] != "100" and 0 < _percent(found[2]) < 100
    ]
    # A long table's columns end in their model's name, which may be "run 12".
    numbers = [one for one in numbers if " (" not in text[: one.start()]] or numbers
    percent = _percent(numbers[-1][2]) if numbers else None
    rest = words(f"{text[: numbers[-1].start(2)]} {text[numbers[-1].end() :]}" if numbers else text)
    stem = tuple(word for word in rest if word not in _QUANTILE_WORDS)
    # In "low_price_upper", the firmer word is the side.
    if sided := sorted(filter(_side_of, reversed(rest)), key=_VAGUE_SIDES.__contains__):
        stem = tuple(word for word in stem if word != sided[0])
        return End(text, _side_of(sided[0]), percent, stem, is_vague=sided[0] in _VAGUE_SIDES and percent is None)
    is_percent = "%" in text or text.endswith(".")
    if percent is None or not (len(stem) < len(rest) or is_percent or numbers[-1][2].startswith("0.")):
        return None
    return End(text, (percent > 50) - (percent < 50), percent, tuple(word for word in stem if word != "x"), True)


def level_of(lower: End | None, upper: End | None) -> float | None:
    """From one level in both names, or from two quantiles. "Lower 0.05" and "Upper 0.05" could mean several things."""
    if not (lower and upper and lower.percent and upper.percent):
        return None
    if lower.percent == upper.percent:
        return float(f"{lower.percent!r}e-2") if lower.percent >= SMALLEST_LEVEL else None
    return round((upper.percent - lower.percent) / 100, 9) if lower.percent < 50 < upper.percent else None


def _go_together(lower: End, upper: End) -> bool:
    if lower.percent is None or upper.percent is None:
        return lower.percent == upper.percent and lower.is_vague == upper.is_vague
    return lower.percent == upper.percent or abs(lower.percent + upper.percent - 100) < 1e-9


def pairs_among(names: Iterable[str]) -> list[tuple[End, End]]:
    """Ends pair up if the rest of their names is the same. Quantiles lie equally far out, unless there are only two."""
    by_stem = defaultdict(list)
    for end in filter(None, map(end_named, names)):
        by_stem[end.stem].append(end)
    pairs = []
    for ends in by_stem.values():
        all_pairs = [(low, high) for low in ends if low.side < 0 for high in ends if high.side > 0]
        is_lone = len(all_pairs) == 1 and all(end.is_quantile for end in all_pairs[0])
        pairs += [pair for pair in all_pairs if is_lone or _go_together(*pair)]
    return pairs


def without_interval_words(stem: Iterable[str]) -> set[str]:
    return set(stem) - _INTERVAL_WORDS
