"""Which cells of a column hold no value."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from core.reading.cells import MISSING, trimmed

BLANK_ONLY = frozenset({""})
EXCEPT_NA = MISSING - {"na"}

# Beside these, NA is North America or Namibia. Beside other codes, such as POS and NEG, it is R's missing value.
_PLACES = frozenset(
    re.findall(
        r"\w+",
        "EU EUR EMEA MEA MENA ME APAC APJ APJC AP ASIA ANZ LATAM LAC LA SA AF AS OC ROW INTL "
        "US UK GB DE FR ES IT NL JP ZA BW ZM ZW KE NG",
    )
)
_CODE = re.compile(r"[A-Z][A-Z&/+ -]{1,7}")
_NUMBER = re.compile(r"(?:(?P<minus>[-−])|\+)?(?P<whole>0|[1-9][0-9]*)(?:[.,](?P<fraction>[0-9]*))?")


def are_place_codes(values: Iterable[str]) -> bool:
    values = set(values)
    return bool(values & _PLACES) and sum(bool(_CODE.fullmatch(value)) for value in values) * 2 > len(values)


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
