"""One column: its cells as the file spells them, and typed views made on demand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats, Ints, Mask
from core.memo import once
from core.parallel import in_parallel
from core.problems import Question, Topic
from core.reading import limits, numbers
from core.reading.cells import MISSING, spelled, trimmed
from core.reading.labels import Labels, find_labels
from core.reading.missing import BLANK_ONLY, EXCEPT_NA, Missing, are_place_codes, marker_pattern
from core.reading.options import DECIMAL_MARKS
from core.wording import quoted

SAMPLE_ROWS = 5_000
# Enough for some rows to meet their twins, even in the largest file.
ROWS_SAMPLED_FOR_TWINS = 50_000
# A column with a few typos or footnotes is still numeric, and those rows are left out.
NUMERIC_SHARE = 0.75
NO_ROW = -1
# Guesses look at no more of a cell than this, so that a sample of long texts fits in one array.
SAMPLED_LETTERS = 50_000


def sample_rows(row_count: int, most: int = SAMPLE_ROWS) -> Ints:
    """The rows that guesses look at: seeded, and spread over the file in case it is sorted."""
    if row_count <= most:
        return np.arange(row_count)
    return np.sort(np.random.default_rng(0).choice(row_count, most, replace=False))


def _take(
    cells: pa.ChunkedArray, starts: Ints, rows: Ints, each: Callable[[pa.Array], pa.Array] | None = None
) -> pa.Array:
    """Arrow's own `take` first joins all the chunks, which copies the whole column. That suits only a small one."""
    if not each and cells.get_total_buffer_size() < 1 << 20:
        return cells.combine_chunks().take(rows)
    order = np.argsort(rows, kind="stable")
    ascending = rows[order]
    bounds = np.searchsorted(ascending, starts)
    parts = [
        cells.chunk(index).take(ascending[bounds[index] : bounds[index + 1]] - starts[index])
        for index in np.flatnonzero(np.diff(bounds))
    ]
    parts = list(map(each, parts)) if each else parts
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return pa.concat_arrays(parts or [pa.array([], cells.type)]).take(places)


def as_text(cells: pa.Array) -> pa.Array:
    return pc.fill_null(spelled(cells), "")


def _cut_short(cells: pa.Array) -> pa.Array:
    return pc.utf8_slice_codeunits(spelled(cells), 0, SAMPLED_LETTERS)


def _mostly_numbers(text: pa.Array) -> bool:
    # Parsing words takes a dozen patterns, and one rules most of them out.
    could_be = pc.match_substring_regex(text, "[0-9０-９]|(?i:inf)").true_count
    return could_be >= NUMERIC_SHARE * len(text) > 0 and bool(
        np.mean(~np.isnan(numbers.parse(text, "."))) >= NUMERIC_SHARE
    )


@dataclass(frozen=True)
class Home:
    """Where the cells of a column that was moved or remade are in the user's files. `file` is None for the first.

    `rows` pairs a long table's column of models with one of them. `place` is an index in a vector, and its length.
    """

    column: str
    file: Path | None = None
    rows: tuple[str, str] | None = None
    place: tuple[int, int] | None = None
    logarithm: str | None = None


@dataclass(frozen=True, eq=False)
class Column:
    """`file_mark` settles the decimal mark for a column that could be read both ways.

    `markers` are the user's own spellings of "missing". With `real_nulls`, the file's format has a way to say
    "missing" that isn't text. `origin` is the name in the file of a column that is now called after a model.
    `header` is the file's spelling of a name that was tidied, and is empty if the file gave it no name of its own.
    """

    name: str
    cells: pa.ChunkedArray
    file_mark: Callable[[], str | None] = lambda: "."
    forced_mark: str | None = None
    markers: tuple[str, ...] = ()
    real_nulls: bool = False
    date_order: str | None = None
    origin: str | None = None
    header: str | None = None
    home: Home | None = None

    def home_with(self, **changes: Any) -> Home:
        return replace(self.home or Home(self.name), **changes)

    @property
    def is_text(self) -> bool:
        return bool(pa.types.is_string(self.cells.type))

    @property
    def _holds_numbers(self) -> bool:
        kind = self.cells.type
        return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))

    @once
    def _chunk_starts(self) -> Ints:
        return np.cumsum([0, *map(len, self.cells.chunks)])

    def text(self, rows: Ints) -> pa.Array:
        return as_text(_take(self.cells, self._chunk_starts, rows))

    def at(self, rows: Ints) -> "Column":
        """The column with these rows, and an empty cell for each `NO_ROW`."""
        longest = (pc.max(pc.binary_length(self.cells)).as_py() or 1) if self.is_text else 1
        if max(self.cells.nbytes, longest * len(rows)) < limits.ARRAY_BYTES:
            return replace(self, cells=self.cells.take(pa.array(rows, mask=rows == NO_ROW)))
        step, chunks = max(1, limits.ARRAY_BYTES // longest), []
        for some in (rows[start : start + step] for start in range(0, len(rows), step)):
            found = some != NO_ROW
            taken = _take(self.cells, self._chunk_starts, some[found])
            chunks.append(taken.take(pa.array(np.cumsum(found) - 1, mask=~found)))
        return replace(self, cells=pa.chunked_array(chunks, self.cells.type))

    @once
    def sample(self) -> "Column":
        """A few thousand of the rows. The same rows are taken from every column of a table."""
        cells, file_mark = self.cells, self.file_mark
        is_long = pa.types.is_dictionary(cells.type) or (self.is_text and cells.nbytes > limits.ARRAY_BYTES)
        if is_long or len(cells) > SAMPLE_ROWS or cells.num_chunks != 1:
            rows = sample_rows(len(cells))
            cells = pa.chunked_array([_take(cells, self._chunk_starts, rows, _cut_short if is_long else None)])
        # Only a column that is really used is worth a question about its decimal mark.
        return replace(self, cells=cells, file_mark=lambda: file_mark() or ".")

    @once
    def missing(self) -> Missing:
        """Among numbers, NA and its like are always missing. Among words, they may be words too."""
        words, pattern = MISSING, None
        cells = self.sample.cells.chunk(0)
        if cells.type == pa.string():
            if self.real_nulls and not _mostly_numbers(trimmed(cells).drop_null()):
                words = BLANK_ONLY
            elif are_place_codes(cells):
                words = EXCEPT_NA
        if self.markers:
            shown = numbers.mark_of(as_text(cells))
            mark = self.forced_mark or (shown if shown in numbers.OTHER_MARK else None) or self.file_mark() or "."
            pattern = "|".join(marker_pattern(marker, mark) for marker in self.markers)
        return Missing(words, pattern)

    def filled(self, cells: pa.Array) -> pa.Array:
        """Some of this column's cells as text without outer spaces, and null where they are missing."""
        return self.missing.as_null(spelled(cells))

    @once
    def _sample_text(self) -> pa.Array:
        """The sample's filled cells. A nearly empty column is searched in full."""
        filled = self.filled(self.sample.cells.chunk(0)).drop_null()
        if len(filled) >= 20 or len(self.cells) <= SAMPLE_ROWS:
            return filled
        parts = [self.filled(chunk).drop_null()[:SAMPLE_ROWS] for chunk in self.cells.chunks]
        return pa.concat_arrays(parts)[:SAMPLE_ROWS]

    @once
    def is_numeric(self) -> bool:
        return _mostly_numbers(self._sample_text) if self.is_text else self._holds_numbers

    @once
    def is_percent(self) -> bool:
        return self.is_text and pc.ends_with(self._sample_text, "%").true_count * 2 > len(self._sample_text)

    @once
    def variety(self) -> int:
        """About how many different values the sample has."""
        return len(pc.unique(pc.utf8_lower(self._sample_text)))

    @property
    def is_all_different(self) -> bool:
        return self.variety == len(self._sample_text)

    @once
    def twins(self) -> float:
        """About how many other rows have a typical row's value. From a sample, so that it costs no pass over them."""
        rows = sample_rows(total := len(self.cells), ROWS_SAMPLED_FOR_TWINS)
        counts = np.asarray(pc.value_counts(self.filled(self.text(rows)).drop_null()).field("counts"), float)
        return float(counts @ (counts - 1) / len(rows) * (total - 1) / max(len(rows) - 1, 1))

    @once
    def own_mark(self) -> str | None:
        """What the column itself shows of its decimal mark, as `numbers.mark_of` gives it."""
        if not (self.is_text and self.is_numeric):
            return None
        mark = numbers.mark_of(self._sample_text)
        if mark == numbers.EITHER_MARK and len(self.cells) > SAMPLE_ROWS:
            return numbers.commonest_mark(in_parallel(numbers.mark_of, self.cells.chunks)) or mark
        return mark

    @once
    def mark(self) -> str:
        if self.forced_mark or self.own_mark in numbers.OTHER_MARK:
            return self.forced_mark or str(self.own_mark)
        if self.own_mark is None and not self._has_stray_marks():
            return "."
        if mark := self.file_mark():
            return mark
        if self.own_mark is None:
            return numbers.commonest_mark(in_parallel(numbers.mark_of, self.cells.chunks)) or "."
        example = next(cell for cell in self._sample_text.to_pylist() if "." in cell or "," in cell)
        raise Question(
            Topic.DECIMAL,
            f"In {quoted(self.name)}, {example} could be a decimal or a number in the thousands. "
            "Which decimal mark does this file use?",
            list(DECIMAL_MARKS),
            is_toss_up=True,
        )

    def _has_stray_marks(self) -> bool:
        """Whether marks occur outside the sample."""
        if not self.is_text or len(self.cells) <= SAMPLE_ROWS:
            return False
        return any(pc.any(pc.match_substring(self.cells, mark)).as_py() for mark in ".,")

    def _parsed(self, all_percent: bool) -> Floats:
        # Narrow floats and decimals go through their text: float32's 0.7 is below the double 0.7.
        is_exact = self.cells.type == pa.float64() or pa.types.is_integer(self.cells.type)
        direct = is_exact and not all_percent and not self.markers
        mark = self.mark
        values = np.empty(len(self.cells))
        starts = self._chunk_starts

        def fill(index: int) -> None:
            chunk = self.filled(self.cells.chunk(index)) if self.markers else self.cells.chunk(index)
            values[starts[index] : starts[index + 1]] = (
                chunk.to_numpy(zero_copy_only=False)
                if direct
                else numbers.parse(pc.cast(chunk, pa.string()), mark, all_percent)
            )

        spread = in_parallel if len(values) > 10 * SAMPLE_ROWS else map
        list(spread(fill, range(self.cells.num_chunks)))
        values.flags.writeable = False
        return values

    @once
    def numbers(self) -> Floats:
        """NaN where the cell is missing or is no number."""
        return self._parsed(all_percent=False)

    @once
    def span(self) -> tuple[float, float]:
        return numbers.span_of(self.numbers)

    @once
    def percents(self) -> Floats:
        """As `numbers`, for a column where 57 stands for 57%."""
        return self._parsed(all_percent=True)

    @once
    def labels(self) -> Labels:
        return find_labels(self.cells, self.missing.covers)

    def is_blank(self, rows: Ints) -> Mask:
        blank: Mask = self.filled(self.text(rows)).is_null().to_numpy(zero_copy_only=False)
        return blank
