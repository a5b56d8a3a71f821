"""Which column puts the rows in time order, and each row's place in that order."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats, Ints
from core.memo import once_each
from core.parallel import in_parallel
from core.problems import InputError
from core.reading.cells import trimmed
from core.reading.column import Column, as_text
from core.reading.dates import days_of, holds_dates
from core.roles.vocabulary import words
from core.wording import quoted

FEWEST_DATES = 10
# A larger file's rows are put into this many periods, which is fine enough to show a streak.
MOST_ROWS_RANKED = 200_000
PERIODS = 2_048

_PLAIN_NAMES = frozenset(["date", "time", "datetime", "timestamp", "ds", "day", "month", "week", "period"])
NOT_OF_THE_ROW = frozenset(["birth", "dob", "born", "birthday", "birthdate", "expiry", "expires", "expiration"])
_CLOCK = r"(?i)[T ,]+(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}))?[0-9.]* ?(?P<half>[ap]m)?"
NUMBERED_PERIOD = r"(?i)^(?P<year>[0-9]{4})[-_ ]?[a-z](?P<part>[0-9]{1,2})$"


def _numbers(cells: pa.Array | pa.ChunkedArray) -> Floats:
    return np.asarray(pc.cast(cells, pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def _field(found: pa.Array, name: str) -> Floats:
    return _numbers(trimmed(as_text(pc.struct_field(found, name))))


def _iso_moments(column: Column, zone: str | None) -> Floats:
    def read(chunk: pa.Array) -> Floats:
        moments = pc.cast(trimmed(chunk) if column.is_text else chunk, pa.timestamp("us", zone), safe=False)
        return _numbers(pc.cast(moments, pa.int64())) / 1e6

    read(column.sample.cells.chunk(0))
    return np.concatenate(list(in_parallel(read, column.cells.chunks)))


def _spelled_moments(column: Column) -> Floats:
    """Each different spelling is read once. In a large file the day is enough, so the time of day is cut off first."""
    cells = column.cells
    if len(cells) > MOST_ROWS_RANKED and column.is_text:
        dates = pc.replace_substring_regex(column.sample.cells, _CLOCK + ".*", "")
        cells = pc.utf8_slice_codeunits(cells, 0, pc.max(pc.utf8_length(dates)).as_py())
    encoded = pc.dictionary_encode(cells, null_encoding="encode").combine_chunks()
    spellings = as_text(encoded.dictionary)
    if holds_dates(column):
        days, clock = days_of(replace(column, cells=pa.chunked_array([spellings]))), pc.extract_regex(spellings, _CLOCK)
        hour, minute, second = (np.nan_to_num(_field(clock, name)) for name in ("hour", "minute", "second"))
        half = np.asarray(pc.utf8_lower(as_text(pc.struct_field(clock, "half"))))
        hour = np.where(half == "", hour, hour % 12 + 12 * (half == "pm"))
        moments = np.where(np.isnat(days), np.nan, days.astype(float)) * 86_400 + hour * 3_600 + minute * 60 + second
    else:
        found = pc.extract_regex(trimmed(spellings), NUMBERED_PERIOD)
        moments = _field(found, "year") * 100 + _field(found, "part")
    each_row: Floats = moments[np.asarray(encoded.indices)]
    return each_row


def moments_of(column: Column) -> Floats:
    """Numbers that rise with time, and NaN for a cell that gives none. Dates in text give seconds since 1970."""
    if column.is_numeric:
        return column.numbers
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return _iso_moments(column, zone)
    return _spelled_moments(column)


@once_each
def periods_of(column: Column) -> Ints:
    """Each row's place in time order, from 0. Rows without a time come last, as one period."""
    moments = moments_of(column)
    if np.count_nonzero(np.isnan(moments)) * 2 > len(moments):
        raise InputError(
            f"{quoted(column.name)} holds neither dates nor numbers in most rows, so it can't give their time "
            "order. Pick another column, or none (--time)."
        )
    if len(moments) <= MOST_ROWS_RANKED:
        return np.unique(moments, return_inverse=True)[1].astype(np.int32)
    starts = np.unique(np.sort(moments[:: len(moments) // (16 * PERIODS)])[::16])
    stretches = np.array_split(moments, 16)
    places = in_parallel(lambda part: np.searchsorted(starts, part, "right").astype(np.int16), stretches)
    return np.concatenate(list(places))


def guess_time(columns: Sequence[Column]) -> Column | None:
    """The only column of dates, or the only one of several that is called just "date" or the like."""
    named = (one for one in columns if NOT_OF_THE_ROW.isdisjoint(words(one.name)))
    dates = [one for one in named if not one.is_numeric and one.variety >= FEWEST_DATES and holds_dates(one)]
    clear = dates if len(dates) == 1 else [one for one in dates if _PLAIN_NAMES.issuperset(words(one.name))]
    if len(clear) == 1:
        # Dates that can be read in two ways give no order.
        with suppress(InputError):
            periods_of(clear[0])
            return clear[0]
    return None
