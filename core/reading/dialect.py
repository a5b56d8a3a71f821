"""Which character separates the cells."""

import csv
import io
import itertools
import re
from collections import Counter
from dataclasses import dataclass

from core.reading.limits import MAX_ROW_BYTES
from core.reading.numbers import looks_numeric
from core.reading.options import DELIMITERS

HEAD_ROWS = 300

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_STRONG_DELIMITER = re.compile(r"[\t;|,]")
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+(,[0-9]+)?([eE][+-]?[0-9]+)? ?%?")

csv.field_size_limit(2 * MAX_ROW_BYTES)  # Longer lines are refused before they get here.


@dataclass(frozen=True)
class Row:
    """A row near the top of a file. Its lines count from 1, and `cells` has no empty ones at its end."""

    cells: tuple[str, ...]
    written_width: int
    first_line: int
    last_line: int

    @staticmethod
    def of(cells: list[str], first_line: int, last_line: int) -> "Row":
        width = len(cells)
        while width and not cells[width - 1].strip():
            width -= 1
        return Row(tuple(cells[:width]), len(cells), first_line, last_line)


def head_rows(text: str, delimiter: str, most: int = HEAD_ROWS) -> list[Row]:
    """The first rows that are not empty."""
    if declared := _SEPARATOR_LINE.match(text):
        text = text[declared.end() - 1 :]
    if delimiter == " ":
        text = text.replace("\t", " ")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    line = 1
    for cells in reader:
        row = Row.of(cells, line, reader.line_num)
        line = reader.line_num + 1
        if row.cells:
            rows.append(row)
        if len(rows) == most:
            break
    return rows


def _fit(rows: list[Row], delimiter: str) -> float:
    """High when most rows split, into as many cells each, and no other delimiter is left inside them."""
    widths = [len(row.cells) if delimiter == " " else row.written_width for row in rows]
    split = [row for row, width in zip(rows, widths, strict=True) if width > 1]
    if not split or (delimiter == " " and len(split) * 2 <= len(rows)):
        return 0
    evenness = Counter(width for width in widths if width > 1).most_common(1)[0][1] / len(split)
    cells = list(itertools.islice((cell for row in reversed(split) for cell in row.cells[:50]), 500))
    clean = sum(not _STRONG_DELIMITER.search(cell) or looks_numeric(cell) for cell in cells) / len(cells)
    # Cells that hold another delimiter are usual in a quoted file, but spaces must earn their place.
    return len(split) / len(rows) * (1 + evenness) * (clean**3 * 1.999 if delimiter == " " else 1 + clean)


def _is_one_column_of_decimals(text: str) -> bool:
    first, *rest = [line.strip() for line in text.splitlines()[:HEAD_ROWS] if line.strip()]
    return "," not in first and all(_DECIMAL_COMMA.fullmatch(line) for line in rest)


def delimiter_of(text: str) -> str:
    if declared := _SEPARATOR_LINE.match(text):
        return declared[1]
    fits = {delimiter: _fit(head_rows(text, delimiter), delimiter) for delimiter in DELIMITERS}
    best = max(fits, key=lambda delimiter: fits[delimiter])
    if not fits[best]:
        return ","
    if best == " " and fits["\t"] > 0.8 * fits[" "]:  # Tabs pass for spaces, but mark empty cells too.
        return "\t"
    return ";" if best == "," and _is_one_column_of_decimals(text) else best
