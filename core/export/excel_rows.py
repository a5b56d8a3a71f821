"""Rows as an Excel sheet: numbers as numbers, and as text whatever a number would spoil."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints
from core.export.excel import Formatted, Value, check_fits, workbook
from core.export.files import writing
from core.problems import Question
from core.progress import checkpoint
from core.reading.column import Column
from core.results.rows.columns import Added

CELLS_AT_ONCE = 20_000
# Excel drops leading zeros and a phone number's plus sign, and keeps only 15 digits.
_SPOILED_AS_A_NUMBER = r"^\s*(0[0-9]+|\+[0-9]{7,}|-?[0-9]{16,})\s*$"
# From this many digits on, Excel shows a whole number as 1.23E+11.
LONG_NUMBER = 12
_NUMBERED_CLASS = r"-?(0|[1-9][0-9]{0,10})(\.[0-9]+)?"
_ISO_DATE = r"^(19[0-9][1-9]|19[1-9]0|2[0-9]{3})-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?)?$"

Cells = Callable[[Ints], list[Value]]


def _anywhere(column: Column, pattern: str) -> bool:
    return any(pc.any(pc.match_substring_regex(column.filled(chunk), pattern)).as_py() for chunk in column.cells.chunks)


def _holds_ids(column: Column) -> bool:
    """Long whole numbers are IDs if they all have one length. Amounts seldom do."""
    if pa.types.is_floating(column.cells.type):
        return False
    lengths = pc.unique(pc.utf8_length(column.filled(column.sample.cells).drop_null())).to_pylist()
    is_long = len(lengths) == 1 and lengths[0] >= LONG_NUMBER and not _anywhere(column, "[^0-9]")
    return is_long or _anywhere(column, _SPOILED_AS_A_NUMBER)


def _number(value: float, text: str) -> Value:
    """A cell that is no number, such as NA or <0.1, stays as it was written."""
    if not math.isfinite(value):
        return text
    if text.rstrip().endswith("%"):
        return Formatted(value, "0%" if round(value, 2) == value else "0.0##%")
    return Formatted(value, "0") if abs(value) >= 10 ** (LONG_NUMBER - 1) and value.is_integer() else value


def _date(text: str, is_date: bool) -> Value:
    with suppress(ValueError):
        if is_date:
            return Formatted(datetime.fromisoformat(text), "yyyy-mm-dd" + " hh:mm:ss" * (len(text) > 10))
    return text


def _own_cells(column: Column, is_amount: bool) -> Cells:
    def numbers(rows: Ints) -> list[Value]:
        return list(map(_number, values[rows].tolist(), column.text(rows).to_pylist()))

    def dates(rows: Ints) -> list[Value]:
        texts = column.text(rows)
        return list(map(_date, texts.to_pylist(), pc.match_substring_regex(texts, _ISO_DATE).to_pylist()))

    with suppress(Question):  # With a decimal mark that is in doubt, the cells stay as they are.
        if column.is_numeric and (is_amount or not _holds_ids(column)):
            values = column.numbers
            return numbers
    sample = column.filled(column.sample.cells).drop_null()
    if (pc.mean(pc.match_substring_regex(sample, _ISO_DATE)).as_py() or 0) > 0.9:
        return dates
    return lambda rows: list(column.text(rows).to_pylist())


def _added_cells(column: Added) -> Cells:
    """A predicted class is a number if the actual one is, so that a formula can compare the two."""
    if not column.labels:
        return lambda rows: [_number(float(value), "") for value in column.values(rows).tolist()]
    labels = [*(float(label) if re.fullmatch(_NUMBERED_CLASS, label) else label for label in column.labels), None]
    return lambda rows: [labels[code] for code in column.values(rows).tolist()]


def write_excel_rows(
    path: Path, columns: Sequence[Column | Added], rows: Ints, inputs: Sequence[Path], amounts: Sequence[str | None]
) -> None:
    """`amounts` names columns that are known to hold numbers, however long."""
    check_fits(path, len(rows), len(columns))
    readers = [_added_cells(one) if isinstance(one, Added) else _own_cells(one, one.name in amounts) for one in columns]
    step = max(1, CELLS_AT_ONCE // len(columns))

    def block(start: int) -> list[tuple[Value, ...]]:
        return list(zip(*(read(rows[start : start + step]) for read in readers), strict=True))

    with writing(path, inputs) as file, workbook(file) as book:
        sheet = book.sheet("Rows")
        sheet.start([one.name for one in columns], block(0), len(rows))
        for start in range(0, len(rows), step):
            checkpoint(start / len(rows))
            for values in block(start):
                sheet.add(values)
