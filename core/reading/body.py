"""Gathers the rows under a header into a table, counting those that are not data."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints, Mask
from core.reading import limits
from core.reading.arrow import text_and_ends
from core.reading.cells import unguarded
from core.reading.header import Header
from core.reading.options import ReadOptions
from core.reading.table import Lines, Table, make_table
from core.reading.totals import ends_in_sums, footnote_count, labelled_totals
from core.wording import counted, listed


@dataclass(frozen=True)
class Part:
    """Some consecutive rows. `lines` counts from the part's start, and is None if each row is the next line."""

    columns: list[pa.Array]
    line_count: int
    lines: Ints | None = None
    empty_rows: int = 0
    repeated_headers: int = 0


def _rows_where_all(columns: list[pa.Array], texts: Iterable[str]) -> Mask | None:
    """The rows whose cells are these texts, or None if there are none, which the first column mostly shows."""
    found = None
    for column, text in zip(columns, texts, strict=True):
        same = pc.equal(column, text.strip()) if text.strip() else pc.equal(pc.binary_length(column), 0)
        if not text.strip():
            same = pc.or_(same, pc.ascii_is_space(column))
        elif text != text.strip():
            same = pc.or_(same, pc.equal(column, text))
        found = same if found is None else pc.and_(found, same)
        if not found.true_count:
            return None
    return np.asarray(found)


def _may_be_filler(cells: pa.Array, name: str) -> bool:
    """Whether a cell is empty, or starts with a space or as its column's name does. This glance spares most blocks."""
    text, ends = text_and_ends(cells)
    if (ends[1:] == ends[:-1]).any():
        return True
    firsts = text.take(ends[:-1])
    as_named = [firsts == spelling.encode()[0] for spelling in {name, name.strip()} if spelling]
    return any(map(np.any, (firsts <= ord(" "), *as_named)))


def without_filler(part: Part, header: Header) -> Part:
    """Drops empty rows, and the copies of the header that joining files leaves behind."""
    if not all(map(_may_be_filler, part.columns, header.names)):
        return part
    empty = _rows_where_all(part.columns, [""] * len(part.columns))
    repeats = _rows_where_all(part.columns, header.names) if any(header.names) else None
    dropped = [mask for mask in (empty, repeats) if mask is not None]
    if not dropped:
        return part
    kept = np.flatnonzero(~np.logical_or.reduce(dropped))
    return Part(
        columns=[column.take(kept) for column in part.columns],
        line_count=part.line_count,
        lines=kept if part.lines is None else part.lines[kept],
        empty_rows=0 if empty is None else int(empty.sum()),
        repeated_headers=0 if repeats is None else int(repeats.sum()),
    )


class Body:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._parts: list[Part] = []
        self._run_rows: list[Ints] = []
        self._run_lines: list[Ints] = []
        self._row_count = 0
        self.next_line = header.lines_skipped + 1

    def add(self, part: Part) -> None:
        lines = np.zeros(1, np.int64) if part.lines is None else part.lines
        run_starts = np.flatnonzero(np.diff(lines, prepend=-2) != 1)
        self._run_rows.append(run_starts + self._row_count)
        self._run_lines.append(lines[run_starts] + self.next_line)
        self._parts.append(replace(part, lines=None))
        self._row_count += len(part.columns[0])
        self.next_line += part.line_count
        limits.check_shape(self._row_count, 0)

    def table(self, path: Path, settings: ReadOptions, line_word: str) -> Table:
        notes = list(self._header.notes)
        if empty := sum(part.empty_rows for part in self._parts):
            notes.append(f"Skipped {counted(empty, 'empty row')}.")
        if repeats := sum(part.repeated_headers for part in self._parts):
            notes.append(f"Skipped {counted(repeats, 'repeat')} of the header among the rows.")
        cells = [
            pa.chunked_array([part.columns[place] for part in self._parts], pa.string())
            for place in range(len(self._header.names))
        ]
        empty_runs = [np.empty(0, np.int64)]
        lines = Lines(
            np.concatenate(self._run_rows or empty_runs), np.concatenate(self._run_lines or empty_runs), line_word
        )
        if footnotes := footnote_count(cells, lambda row: lines.line_of(row) > lines.line_of(row - 1) + 1):
            notes.append(f"Skipped {counted(footnotes, 'line')} of text under the table.")
            cells = [column[:-footnotes] for column in cells]
        if totals := labelled_totals(cells[0]):
            notes.append(f"Skipped {counted(len(totals), 'summary row')} at the end: {listed(totals)}.")
            cells = [column[: -len(totals)] for column in cells]
        if not totals and ends_in_sums(cells):
            notes.append(f"Skipped {lines.place_of(len(cells[0]) - 1)}, which holds the sums of the rows above it.")
            cells = [column[:-1] for column in cells]
        names = unguarded(pa.array(self._header.names, pa.string())).to_pylist()
        return make_table(path, names, cells, replace(settings, header_row=self._header.line), lines, notes)
