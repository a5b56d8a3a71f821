"""Text becomes calendar days."""

import re
import warnings

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.problems import InputError
from core.reading.cells import trimmed
from core.reading.column import Column, as_text
from core.wording import quoted

Days = NDArray[np.datetime64]

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[.]?"
_YEAR_LAST = r"([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?(?:[0-9]{4}|[0-9]{2})"
_DATE = (
    rf"[0-9]{{4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}|{_YEAR_LAST.replace('([', '(?:[')}"
    rf"|(?:[0-9]{{1,2}}[- ])?{_MONTH}[- ](?:[0-9]{{1,2}},? )?(?:[0-9]{{4}}|[0-9]{{2}})|[0-9]{{4}}-[0-9]{{2}}"
)


def _date_part(cells: pa.Array) -> pa.Array:
    """The date without its time of day, or null."""
    found = pc.extract_regex(trimmed(as_text(cells)), rf"(?i)^(?P<date>{_DATE})(?:$|[T ,])")
    return pc.struct_field(found, "date")


def holds_dates(column: Column) -> bool:
    cells = trimmed(as_text(column.sample.cells)).drop_null()
    return len(cells) > 0 and _date_part(cells).null_count * 10 <= len(cells)


def _day_comes_first(spellings: list[str], column: Column) -> bool:
    pairs = [(int(found[1]), int(found[2]), text) for text in spellings if (found := re.fullmatch(_YEAR_LAST, text))]
    day_first = any(first > 12 or "." in text for first, _, text in pairs)
    month_first = any(second > 12 for _, second, _ in pairs)
    unclear = next((text for first, second, text in pairs if first != second), None)
    if unclear and day_first == month_first and not all("." in text for _, _, text in pairs):
        raise InputError(
            f"In {quoted(column.name)}, {unclear} could be day-month or month-day. "
            "Save the dates as year-month-day, such as 2026-03-01."
        )
    return day_first and not month_first


def days_of(column: Column) -> Days:
    """NaT where a cell is no date."""
    import pandas as pd

    encoded = pc.dictionary_encode(_date_part(column.cells)).combine_chunks()
    spellings = encoded.dictionary.to_pylist()
    year_first = np.array([text[:4].isdigit() for text in spellings], bool)
    days = np.full(len(spellings) + 1, np.datetime64("NaT"), "datetime64[D]")
    for chosen, day_first in ((year_first, False), (~year_first, _day_comes_first(spellings, column))):
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            parsed = pd.to_datetime(
                np.array(spellings, object)[chosen], format="mixed", dayfirst=day_first, errors="coerce"
            )
        days[:-1][chosen] = parsed.to_numpy("datetime64[D]")
    each_row: Days = days[np.asarray(pc.fill_null(encoded.indices, len(spellings)))]
    return each_row
