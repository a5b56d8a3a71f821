"""Text becomes float64, parsed once from its decimal digits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats
from core.problems import InputError
from core.reading.cells import trimmed

OTHER_MARK = {".": ",", ",": "."}
EITHER_MARK = "either"

# These patterns are read by both Python's and Arrow's regular expressions.
_CURRENCY = "(?:[A-Z]{0,2}[$]|[€£¥₹₩₽₺₪¢]|USD|EUR|GBP|CHF|kr|zł)"
_FULL_WIDTH = "[０-９]"
_SPACE = "[ \u00a0\u202f\u2009]"
_CLEANING = (
    (r"^(?:tensor|array|(?:np|numpy)[.](?:float|int)[0-9]*)\(\[*([^\[\](),]*)\]*(?:,[^0-9]*=.*)?\)$", r"\1"),
    (r"^\[+ *([^\[\], ]*) *\]+$", r"\1"),
    ("[−–]", "-"),
    (r"^\((.*[0-9].*)\)$", r"-\1"),
    (f"^([+-]?){_CURRENCY}{_SPACE}*", r"\1"),
    (f"{_SPACE}*(?:{_CURRENCY}|%)$", ""),
    (f"(?:{_SPACE}|['’])([0-9]{{3}})", r"\1"),
    (r"^([0-9.,]+)-$", r"-\1"),
    (r"^\+", ""),
)
_SPELLING = {
    mark: rf"^-?(?:(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{2,3}})*[{group}][0-9]{{3}})(?:[{mark}][0-9]*)?"
    rf"|[{mark}][0-9]+)(?:[eE][+-]?[0-9]{{1,4}})?|(?i:inf|infinity))$"
    for mark, group in OTHER_MARK.items()
}
_ONLY_WITH_A_POINT = r"^-?(?:0[.][0-9]+|[0-9]+[.](?:[0-9]{1,2}|[0-9]{4,}))$"


def looks_numeric(cell: str) -> bool:
    if len(cell) >= 400:
        return False
    cell = unicodedata.normalize("NFKC", cell).strip() if re.search(_FULL_WIDTH, cell) else cell.strip()
    if re.match(_SPELLING["."], cell):
        return True
    for pattern, replacement in _CLEANING:
        cell = re.sub(pattern, replacement, cell)
    return any(re.match(pattern, cell) for pattern in _SPELLING.values())


def _cleaned(cells: pa.Array) -> pa.Array:
    if not pc.match_substring_regex(cells, "[^0-9.,e-]|-$").true_count:
        return cells
    if (full_width := pc.match_substring_regex(cells, _FULL_WIDTH)).true_count:
        cells = pc.if_else(full_width, pc.utf8_normalize(cells, "NFKC"), cells)
    for pattern, replacement in _CLEANING:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def mark_of(cells: pa.Array) -> str | None:
    """The decimal mark that these cells prove, `EITHER_MARK` if they need one and prove none, or else None."""
    # Most columns of fractions show it at a glance.
    if pc.match_substring_regex(cells, _ONLY_WITH_A_POINT).true_count * 2 > len(cells):
        return "."
    cells = cells.filter(pc.match_substring_regex(cells, "[0-9][.,]|[.,][0-9]"))
    if not len(cells):
        return None
    cells = _cleaned(trimmed(cells))
    point, comma = (pc.match_substring_regex(cells, _SPELLING[mark]) for mark in ".,")
    only_point, only_comma = pc.and_not(point, comma).true_count, pc.and_not(comma, point).true_count
    if only_point or only_comma:
        return "." if only_point >= only_comma else ","
    return EITHER_MARK if point.true_count else None


def commonest_mark(marks: Iterable[str | None]) -> str | None:
    """The one mark that these columns agree on."""
    proven = Counter(mark for mark in marks if mark in OTHER_MARK)
    return next(iter(proven)) if len(proven) == 1 else None


def _as_floats(cells: pa.Array) -> Floats:
    values: Floats = pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
    return values


def _as_hundredths(cells: pa.Array) -> Floats:
    # 57 / 100 and 33.3 / 100 need not be the doubles 0.57 and 0.333, but "33.3e-2" is.
    with suppress(pa.ArrowInvalid):
        return _as_floats(pc.binary_join_element_wise(cells, "e-2", ""))
    _as_floats(cells)  # Raises unless the obstacle was an exponent or an infinity.
    return np.array([np.nan if cell is None else float(Decimal(cell).scaleb(-2)) for cell in cells.to_pylist()])


def _plain_spelling(cells: pa.Array, mark: str) -> pa.Array:
    """As Arrow reads numbers, or null. A cell that only makes sense with the other mark is read that way."""
    cells = _cleaned(cells)
    plain = pa.nulls(len(cells), cells.type)
    for decimal in (OTHER_MARK[mark], mark):
        respelled = pc.replace_substring(pc.replace_substring(cells, OTHER_MARK[decimal], ""), decimal, ".")
        plain = pc.if_else(pc.match_substring_regex(cells, _SPELLING[decimal]), respelled, plain)
    return plain


def parse(cells: pa.Array, mark: str, all_percent: bool = False) -> Floats:
    """NaN where a cell is no number. With `all_percent`, 57 means 57% even without the sign."""
    if mark == "." and not all_percent:
        with suppress(pa.ArrowInvalid):
            _as_floats(cells.slice(0, 64))  # A failing cast is slow, so try a little first.
            return _as_floats(cells)
    cells = trimmed(cells)
    signed = pc.ends_with(cells, "%")
    hundredths = all_percent or signed.false_count == 0
    if (hundredths or not signed.true_count) and not pc.match_substring(cells, OTHER_MARK[mark]).true_count:
        with suppress(pa.ArrowInvalid):
            plain = pc.replace_substring(pc.utf8_rtrim(cells, "%"), mark, ".")
            return _as_hundredths(plain) if hundredths else _as_floats(plain)
    plain = _plain_spelling(cells, mark)
    if hundredths:
        return _as_hundredths(plain)
    values = _as_floats(plain)
    if not signed.true_count:
        return values
    is_percent = pc.fill_null(signed, False).to_numpy(zero_copy_only=False)
    if signed.true_count > signed.false_count:
        is_percent = is_percent | (np.abs(values) > 1)  # A bare 44 among percents is one too.
    return np.where(is_percent, _as_hundredths(plain), values)


def limits_in(cells: pa.Array, mark: str, all_percent: bool = False) -> tuple[Floats, Floats]:
    """The limit in each cell like "<0.01", and in each like ">500". NaN for the other cells."""
    cells = trimmed(cells)

    def after(signs: str) -> Floats:
        found = pc.extract_regex(cells, f"^[{signs}]=? *(?P<limit>.+)$")
        return parse(pc.struct_field(found, "limit"), mark, all_percent)

    return after("<≤＜"), after(">≥＞")


def typed_number(text: str, all_percent: bool = False, mark: str = ".") -> float:
    """A number that a person typed, read exactly as the same cell in a file would be."""
    value = float(parse(pa.array([text.encode(errors="replace").decode()]), mark, all_percent)[0])
    if np.isnan(value):
        raise InputError(f"“{text}” is not a number.")
    return value


def span_of(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, initial=np.inf)), float(np.fmax.reduce(values, initial=-np.inf))


def complement(probabilities: Floats) -> Floats:
    """1 − p as it comes out in decimal. In floating point, 1 − 0.8 is below 0.2."""
    rest = 1 - probabilities
    return np.where(np.round(probabilities, 15) == probabilities, np.round(rest, 15), rest)
