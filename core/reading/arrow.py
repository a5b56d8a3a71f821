"""Saves time and memory in Arrow, where its own ways would waste them on a large file."""

import sys
from functools import lru_cache
from importlib.abc import MetaPathFinder

import numpy as np
import pyarrow as pa

from core.arrays import Bytes, Ints

_FEWEST_THAT_SHARE = 4_096


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def keep_from_loading_pandas() -> None:
    """Arrow loads pandas the first time that it is given a Python value, just to see if that is a pandas one.

    That takes longer than reading most files. It looks only once, and does without if it finds none.
    """
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([0], from_pandas=True)
    finally:
        sys.meta_path.remove(finder)


def text_and_ends(cells: pa.Array) -> tuple[Bytes, Ints]:
    """The bytes that hold the cells of a string array, with where the first cell starts and where each one ends."""
    _, ends, text = cells.buffers()
    return np.frombuffer(text or b"", np.uint8), np.frombuffer(ends, np.int32, len(cells) + 1, 4 * cells.offset)


@lru_cache(32)
def _even_ends(width: int, count: int) -> Ints:
    return np.arange(count, dtype=np.int32) * width


def tight_copy(column: pa.ChunkedArray) -> pa.Array:
    """Text without nulls, in no more memory than it needs.

    Where a cell ends takes four bytes to note, which is more than a 0 or a 1 does. So all arrays whose cells have one
    width, as flags, IDs and dates mostly do, share those notes.
    """
    if column.num_chunks == 1 and len(column) >= _FEWEST_THAT_SHARE:
        text, ends = text_and_ends(cells := column.chunk(0))
        width = int(ends[1])
        if ends[-1] == width * len(cells):
            even = _even_ends(width, 1 << len(cells).bit_length())[: len(ends)]
            if np.array_equal(ends, even):
                return pa.StringArray.from_buffers(len(cells), *map(pa.py_buffer, (even, text[: ends[-1]].copy())))
    return pa.concat_arrays(column.chunks, memory_pool=pa.system_memory_pool())
