"""Stacks batches of typed rows, which may differ in their columns and in a column's type."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from core.reading import limits
from core.reading.cells import spelled
from core.reading.options import ReadOptions
from core.reading.table import Lines, NoRows, Table, make_table, unique_names

# Long text that repeats stays encoded, since it could be thousands of times larger in full.
REPEATED_TEXT = pa.dictionary(pa.int32(), pa.string())


def _one_type(chunks: list[pa.Array]) -> pa.ChunkedArray:
    """Mixed types meet as text, which rounds nothing: float32's 0.7 stays 0.7, and a long ID keeps its digits."""
    kinds = {chunk.type for chunk in chunks if chunk.null_count < len(chunk)}
    kind = next(iter(kinds)) if len(kinds) == 1 else REPEATED_TEXT if REPEATED_TEXT in kinds else pa.string()

    def converted(chunk: pa.Array) -> pa.Array:
        if chunk.type == kind:
            return chunk
        return pa.nulls(len(chunk), kind) if chunk.null_count == len(chunk) else spelled(chunk).cast(kind)

    return pa.chunked_array(map(converted, chunks), kind)


class Stack:
    def __init__(self) -> None:
        self.columns: dict[str, list[pa.Array]] = {}
        self.row_count = 0
        self._size, self._free = 0, limits.free_memory()

    def add(self, named: Sequence[tuple[str, pa.Array | pa.ChunkedArray]], row_count: int) -> None:
        """A column that a batch lacks is empty in its rows."""
        batch = dict(zip(unique_names(name for name, _ in named), (cells for _, cells in named), strict=True))
        for name, cells in batch.items():
            if name not in self.columns:
                self.columns[name] = [pa.nulls(self.row_count)] if self.row_count else []
            self.columns[name] += cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
            self._size += cells.nbytes
        for name in self.columns.keys() - batch.keys():
            self.columns[name].append(pa.nulls(row_count))
        self.row_count += row_count
        limits.check_shape(self.row_count, len(self.columns))
        limits.check_size(max(self._size, 4 * self.row_count * len(self.columns)), self._free)

    def table(
        self, path: Path, settings: ReadOptions, lines: Lines, notes: list[str], kind: str, real_nulls: bool = True
    ) -> Table:
        if not (self.row_count and self.columns):
            raise NoRows("it has no rows.")
        cells = [_one_type(chunks) for chunks in self.columns.values()]
        return make_table(path, list(self.columns), cells, settings, lines, notes, kind, real_nulls)
