"""Rules for single cells that reading and exporting share."""

import itertools

import pyarrow as pa
import pyarrow.compute as pc

MISSING = frozenset({"", "na", "n/a", "nan", "null", "?", "#n/a", "<na>", "\\n"})
_MISSING_SPELLINGS = sorted(
    {"".join(letters) for word in MISSING for letters in itertools.product(*zip(word, word.upper(), strict=True))}
)

_FORMULA_START = r"(?:[\t\r]|\s*[=+\-@])"
_SIGNED_NUMBER = r"^\s*[+-]\s*[$€£¥]?(?:[\d.,]*\d[\d., ]*(?:[eE][+-]?\d+)?\s*[%$€£¥]?|(?i:inf|infinity))\s*$"


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def trimmed(cells: pa.Array) -> pa.Array:
    """Without outer spaces, and with every spelling of "missing" as null."""
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(cells, pa.array(_MISSING_SPELLINGS)), pa.scalar(None, cells.type), cells)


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
