"""Which cells of a column hold no value."""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from core.reading.cells import MISSING, trimmed

BLANK_ONLY = frozenset({""})
EXCEPT_NA = MISSING - {"na"}

# Beside these, NA is North America or Namibia. Beside other codes, such as POS and NEG, it is R's missing value.
_PLACES = (
    *("EU", "EUR", "EMEA", "MEA", "MENA", "ME", "APAC", "APJ", "APJC", "AP", "ASIA", "ANZ", "LATAM", "LAC", "LA"),
    *("SA", "AF", "AS", "OC", "ROW", "INTL", "US", "UK", "GB", "DE", "FR", "ES", "IT", "NL", "JP", "ZA", "BW", "KE"),
)
_CODE = "^[A-Z][A-Z&/+ -]{1,7}$"
_NUMBER = re.compile(r"(?:(?P<minus>[-−])|\+)?(?P<whole>0|[1-9][0-9]*)(?:[.,](?P<fraction>[0-9]*))?")


def are_place_codes(cells: pa.Array) -> bool:
    if not pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(_PLACES)).true_count:
        return False
    is_code = pc.match_substring_regex(pc.unique(trimmed(cells).drop_null()), _CODE)
    return bool(is_code.true_count > is_code.false_count)


def marker_pattern(marker: str, decimal_mark: str) -> str:
    """A number also matches with zeros after it, as -999.0. Read by both Python's and Arrow's expressions."""
    if not (number := _NUMBER.fullmatch(marker.strip())):
        return re.escape(marker.strip())
    start = ("[-−]" if number["minus"] else r"\+?") + number["whole"]
    if fraction := (number["fraction"] or "").rstrip("0"):
        return f"{start}[.,]{fraction}0*"
    # After the other mark, three zeros are thousands.
    return f"{start}(?:[{decimal_mark}]0*|[.,]00?)?"


@dataclass(frozen=True)
class Missing:
    """`words` are in lower case. `pattern` matches the user's own markers."""

    words: frozenset[str] = MISSING
    pattern: str | None = None

    def covers(self, cell: str) -> bool:
        cell = cell.strip()
        return cell.lower() in self.words or bool(self.pattern and re.fullmatch(self.pattern, cell, re.IGNORECASE))

    def as_null(self, cells: pa.Array) -> pa.Array:
        """The text without outer spaces, and null where it is missing."""
        cells = trimmed(cells, self.words)
        if not self.pattern:
            return cells
        marked = pc.match_substring_regex(cells, f"^(?:{self.pattern})$", ignore_case=True)
        return pc.if_else(marked, pa.scalar(None, cells.type), cells)
