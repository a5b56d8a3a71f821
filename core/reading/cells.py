"""Rules for single cells that reading and exporting share."""

import itertools
from decimal import Decimal
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from core.reading.arrow import keep_from_loading_pandas

keep_from_loading_pandas()

MISSING = frozenset({"", "na", "n/a", "nan", "null", "?", ".", "#n/a", "#null!", "<na>", "\\n"})

_FORMULA_START = r"(?:[\t\r]|[\s\x{3000}]*[=+\-@＝＋－＠])"
_SIGNED_NUMBER = r"^\s*[+-]\s*[$€£¥]?(?:[\d.,]*\d[\d., ]*(?:[eE][+-]?\d+)?\s*[%$€£¥]?|(?i:inf|infinity))\s*$"


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


@cache
def _in_every_case(words: frozenset[str]) -> list[str]:
    cases = (itertools.product(*zip(word, word.upper(), strict=True)) for word in words)
    return sorted({"".join(letters) for letters in itertools.chain(*cases)})


def trimmed(cells: pa.Array, missing: frozenset[str] = MISSING) -> pa.Array:
    """Without outer spaces, and with every spelling of "missing" as null."""
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(cells, pa.array(_in_every_case(missing))), pa.scalar(None, cells.type), cells)


def _floats_in_full(cells: pa.Array, text: pa.Array) -> pa.Array:
    """Arrow writes 1e+10 from eleven digits on, which would keep a large ID from matching its own digits."""
    if not pc.match_substring(text, "e+").true_count:
        return text
    is_whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), 2.0**63))
    text = pc.if_else(is_whole, cells.cast(pa.int64(), safe=False).cast(pa.string()), text)
    for power in range(10, 16):
        text = pc.replace_substring_regex(text, rf"\.([0-9]{{{power}}})([0-9]+)e\+{power}$", r"\1.\2")
    return text


def _decimals_in_full(text: pa.Array) -> pa.Array:
    """Arrow writes a decimal zero as 0E-9, and a one as 1.000000000."""
    text = pc.replace_substring_regex(text, "^0E.*", "0")
    if (is_tiny := pc.fill_null(pc.match_substring(text, "E"), False)).true_count:
        in_full = [f"{Decimal(cell):f}" for cell in text.filter(is_tiny).to_pylist()]
        text = pc.replace_with_mask(text, is_tiny, pa.array(in_full))
    return pc.replace_substring_regex(text, r"\.0*$|(\.[0-9]*[1-9])0+$", r"\1")


def spelled(cells: pa.Array) -> pa.Array:
    """Cells of any plain type as text. Nulls stay."""
    if cells.type == pa.string():
        return cells
    if isinstance(cells, pa.ChunkedArray):
        return pa.chunked_array(map(spelled, cells.chunks), pa.string())
    text = cells.cast(pa.string())
    if pa.types.is_floating(cells.type):
        return _floats_in_full(cells, text)
    return _decimals_in_full(text) if pa.types.is_decimal(cells.type) else text


def guarded(cells: pa.Array) -> pa.Array:
    """With an apostrophe before any cell that a spreadsheet would run as a formula."""
    risky = pc.match_substring_regex(cells, f"^'*{_FORMULA_START}")
    if not pc.any(risky).as_py():
        return cells
    risky = pc.and_not(risky, pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)


def unguarded(cells: pa.Array) -> pa.Array:
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, f"^'('*{_FORMULA_START})", r"\1")
