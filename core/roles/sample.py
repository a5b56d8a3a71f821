"""Picks the rows that guesses look at by what they hold, so that sorting a file changes no guess."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Ints
from core.memo import once_each
from core.parallel import in_parallel
from core.progress import checkpoint
from core.reading.arrow import text_and_ends
from core.reading.column import SAMPLE_ROWS, Column, as_text
from core.reading.table import Table

Hashes = NDArray[np.uint32]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_STRETCH = 1 << 17
_LAST_BYTES = np.array([2**64 - 2 ** (64 - 8 * count) for count in range(9)], np.uint64)
_LONGEST_HASHED = 64
_WANTED = int(0.9 * SAMPLE_ROWS)
# A table is guessed at several times, for its shape and for its roles, and a sample keeps what was parsed from it.
_SAMPLES: WeakKeyDictionary[Column, tuple[Ints, Column]] = WeakKeyDictionary()


def _bits(cells: pa.Array, depth: int) -> NDArray[np.uint64]:
    """A number for each cell: its own bits, or the eight bytes that end `depth` bytes before its text does."""
    if pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
        return np.array(pc.fill_null(pc.cast(cells, pa.float64(), safe=False), 0.5)).view(np.uint64)
    if cells.type != pa.string() or cells.null_count:
        cells = as_text(cells)
    text, ends = text_and_ends(cells)
    lengths, text = np.diff(ends), text[ends[0] : ends[-1]]
    if not depth and len(text) == len(cells) and lengths.all():
        return text.astype(np.uint64) << np.uint64(56)
    # A short cell's eight bytes start before it does, so the first one needs some to stand before it.
    padding = 0 if lengths[0] >= depth + 8 else depth + 8
    text = np.concatenate([np.zeros(padding, np.uint8), text]) if padding else text
    eights = np.ndarray(len(text) - 7, np.dtype("S8"), text, strides=(1,))
    bits: NDArray[np.uint64] = eights[ends[1:] - np.intp(ends[0] + depth + 8 - padding)].view(np.uint64)
    short = np.flatnonzero(lengths < depth + 8)
    bits[short] &= _LAST_BYTES.take(lengths[short] - depth, mode="clip")
    return bits


def _mix_in(hashes: Hashes, column: Column, depth: int) -> None:
    def mix(piece: tuple[int, pa.Array]) -> None:
        start, cells = piece
        part, bits = hashes[start : start + len(cells)], _bits(cells, depth)
        bits += part * _ODD
        for _ in range(2):
            bits ^= bits >> np.uint64(32)
            bits *= _ODD
        part[:] = bits >> np.uint64(32)

    starts = np.cumsum([0, *map(len, column.cells.chunks)]).tolist()
    pieces = [
        (start + within, chunk.slice(within, _STRETCH))
        for start, chunk in zip(starts, column.cells.chunks, strict=False)
        for within in range(0, len(chunk), _STRETCH)
    ]
    list(in_parallel(mix, pieces))


def _width(column: Column) -> float:
    """The mean bytes in a cell. Unlike the size in memory, it is the same in any order of the rows."""
    if not column.is_text:
        return 8 if pa.types.is_floating(column.cells.type) else 2
    chunks = map(text_and_ends, filter(len, column.cells.chunks))
    return sum(int(ends[-1] - ends[0]) for _, ends in chunks) / len(column.cells)


def _telling_rows(table: Table) -> Ints:
    """The rows with the lowest hashes, where columns join the hash, widest first, until it tells rows apart.

    If it never does, the table has few different rows. They are then sorted by hash and taken at even steps,
    which keeps each one's share.
    """
    count, widths = table.row_count, {column: _width(column) for column in table.columns}
    hashes, bound = np.ones(count, np.uint32), np.uint32(2**32 * _WANTED // count)
    for depth in range(0, _LONGEST_HASHED, 8):
        for column in sorted((one for one in widths if widths[one] > depth), key=widths.__getitem__, reverse=True):
            checkpoint()
            _mix_in(hashes, column, depth)
            rows = np.flatnonzero(hashes < bound)
            if 0.9 * _WANTED <= len(rows) <= SAMPLE_ROWS and len(np.unique(hashes[rows])) * 4 > len(rows):
                return rows

    def kinds_in(start: int) -> tuple[Ints, Ints, Ints]:
        encoded = pc.dictionary_encode(pa.array(hashes[start : start + 8 * _STRETCH]))
        places, example = np.asarray(encoded.indices, np.intp), np.empty(len(encoded.dictionary), np.intp)
        example[places] = np.arange(start, start + len(places))
        return np.asarray(encoded.dictionary), np.bincount(places), example

    kinds, counts, examples = map(
        np.concatenate, zip(*in_parallel(kinds_in, range(0, count, 8 * _STRETCH)), strict=True)
    )
    order = np.argsort(kinds)
    chosen: Ints = examples[order[np.searchsorted(np.cumsum(counts[order]), np.linspace(1, count, _WANTED))]]
    return chosen


@once_each
def telling_rows(table: Table) -> Ints:
    return np.arange(table.row_count) if table.row_count <= SAMPLE_ROWS else _telling_rows(table)


def sample_of(column: Column, rows: Ints) -> Column:
    """Only a column that is really used is worth a question about its decimal mark."""
    if len(rows) == len(column.cells):
        return column.sample
    if column not in _SAMPLES or _SAMPLES[column][0] is not rows:
        cells, file_mark = pa.chunked_array([column.text(rows)]), column.file_mark
        _SAMPLES[column] = rows, replace(column, cells=cells, file_mark=lambda: file_mark() or ".")
    return _SAMPLES[column][1]
