"""How numbers and lists are spelled for people."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from enum import StrEnum

from core.rounding import OF_MANY_STEPS

LONGEST_NAME = 60
# A value may be quoted for a shell, and then hold any brackets. Others come in pairs.
_FLAGS = re.compile(r""" \((?=["']?--[a-z])(?:'[^']*'|"[^"]*"|\((?:[^()]|\([^()]*\))*\)|[^()])*+\)""")


class Advice(StrEnum):
    """Sentences that follow a fact, and tell the user what to do about it in Sugarcube. A document leaves them out."""

    ENCODING = "If that looks wrong, choose another encoding"
    TRAINING_ROWS = "Filter on it to see them"
    OTHER_OUTCOME = "If it is a feature, pick another outcome or none"
    OTHER_PREDICTION = "Pick it if it is one"
    LATE_MODEL = "Add it to compare them on the rest"
    BOTH_ENDS = "Pick them if they are one"
    OTHER_END = "Pick that too"
    MISSING = "It can be marked as missing"
    ONE_RUN = "If they are different models or tasks, filter on one"
    TIME = "Pick one"
    MATCH = "Match them first"
    FIND_CUTOFF = "Find one that suits these scores"
    CONFIDENCE = "Ask for confidence to make it hold"
    MARGIN = "Ask for more, as a margin"
    COST = "If it is a cost, give it a minus sign"
    RECALIBRATE = "Recalibrate them"
    SET_ASIDE = "Fit it on rows that are set aside instead"
    PERCENT = "If the open file's scores are percentages, say so"


def shortened(text: str, length: int = LONGEST_NAME) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(name: str, length: int = LONGEST_NAME) -> str:
    return f"“{shortened(name, length)}”"


def listed(names: Iterable[str], most: int = 8, joiner: str = "and") -> str:
    return joined(map(quoted, names), most, joiner)


def joined(texts: Iterable[str], most: int | None = None, joiner: str = "and") -> str:
    shown = list(texts)
    if most and len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return f"{', '.join(shown[:-1])} {joiner} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def amount(value: float) -> str:
    """A count, which weights can make fractional."""
    return f"{value:,.0f}" if value == round(value) or abs(value) >= 1000 else number(value)


def counted(count: float, noun: str = "row") -> str:
    return f"{amount(count)} {noun}{'' if count == 1 else 's'}"


def number(value: float, digits: int = 4) -> str:
    if not math.isfinite(value):
        return str(value)
    size = abs(value)
    if 10 ** (digits - 1) <= size < 1e21:  # In full, as its smaller neighbours are, but only with digits that are real.
        return f"{Decimal(f'{value:.13g}') if size >= 1e13 else value:,.0f}"
    return f"{value + 0.0:,.{digits}g}"


def money(value: float, currency: str = "", cents: bool = True) -> str:
    """Whole, or with two decimals. A sum too small for those keeps its digits."""
    size = abs(value) if abs(value) > 1e-9 else 0.0
    is_whole = size >= 1 and round(size, 2) == round(size)
    text = number(size, 3) if size < 0.1 or size >= 1e13 else f"{size:,.{2 * bool(cents and not is_whole)}f}"
    return f"{'-' * bool(value < 0 < size)}{currency}{text}"


def fixed(value: float, decimals: int = 3) -> str:
    """A figure on a scale of about 1. Gains digits rather than pass for exactly 0 or 1."""
    if abs(value) >= 1e4 or 0 < abs(value) < 10**-decimals:
        return number(value, 3)
    while round(value, decimals) == 1 and value < 1 - OF_MANY_STEPS:
        decimals += 1
    return f"{value + 0.0:.{decimals}f}"


def percent(share: float, decimals: int = 0) -> str:
    """Gains digits near the ends, so that 99.96% is never shown as 100%."""
    points = 0.0 if abs(share) <= 1e-12 else share * 100
    from_end = min(abs(points), abs(100 - points))
    if 1e-10 < from_end < (10 if points < 50 else 1):
        decimals = max(decimals, 1, math.ceil(-math.log10(from_end)))
    text = f"{points:,.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text) + "%"


def with_a_decimal(text: str) -> str:
    """For percentages that were rounded to one decimal, so that those in a column look alike."""
    return re.sub(r"(?<![\d.])(\d+)(?=[%–])", r"\1.0", text)


def p_value(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else f"{p:.4f}" if p < 0.01 else f"{p:.3f}"


def without_flags(text: str) -> str:
    """Messages name the command line's flag in brackets, which means nothing in the window."""
    return _FLAGS.sub("", text)


def for_readers(text: str) -> str:
    """The reader of a document has neither flags nor controls, so it keeps the facts and not the way out."""
    text = without_flags(text)
    for advice in Advice:
        text = text.replace(f". {advice}.", ".")
    return text


def lowered(label: str) -> str:
    """A figure's label inside a sentence. Abbreviations and people's names keep their capitals."""
    keeps_case = not label[1:2].islower() or label.startswith(("Brier", "Cohen", "Gini", "Matthews", "Youden"))
    return label if keeps_case else label[:1].lower() + label[1:]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
