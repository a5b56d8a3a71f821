"""Text becomes classes, whatever its letter case, outer spaces or kind of apostrophe."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bytes, Ints
from core.memo import once
from core.parallel import in_parallel
from core.reading.arrow import text_and_ends
from core.reading.cells import is_missing, spelled

NO_LABEL = -1

_LOOKALIKES = str.maketrans("’‘ʼ`´−", "'''''-", "\0\u200b\ufeff")
_DECIMAL = re.compile(r"([+-]?)([0-9]+)(?:[.,]([0-9]*))?")


def label_key(label: str) -> str:
    """Equal for two spellings of one class. A closing full stop and invisible characters don't count either."""
    key = " ".join(unicodedata.normalize("NFKC", label.translate(_LOOKALIKES)).split()).casefold()
    key = key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key
    if number := _DECIMAL.fullmatch(key):
        sign, whole, fraction = number.groups("")
        digits = f"{whole}.{fraction}".rstrip("0").rstrip(".")
        return "-" + digits if sign == "-" and digits != "0" else digits
    return key


def label_order(label: str) -> tuple[int, float, str]:
    """Sorts numbers by size, and then words by the alphabet."""
    key = label_key(label)
    return (0, float(key), key) if _DECIMAL.fullmatch(key) else (1, 0.0, key)


def reading_order(label: str) -> list[tuple[int, str]]:
    """As people count: "Branch 2" comes before "Branch 10". Only for show, since saved places go by `label_order`."""
    parts = re.findall(r"[0-9]+|[^0-9]+", label_key(label))
    return [(len(digits := part.lstrip("0")), digits) if "0" <= part[0] <= "9" else (1 << 30, part) for part in parts]


@dataclass(frozen=True, eq=False)
class Labels:
    """`codes` holds each row's place in the sorted `names`, or `NO_LABEL`."""

    names: tuple[str, ...]
    codes: Ints
    counts: Ints
    respelled: tuple[str, ...]

    @once
    def code_by_key(self) -> dict[str, int]:
        return {label_key(name): code for code, name in enumerate(self.names)}

    def code_of(self, label: str) -> int | None:
        return self.code_by_key.get(label_key(label))

    def mapped(self, value_by_code: list[int], missing: int, dtype: type[np.integer] = np.int16) -> Ints:
        return np.array([*value_by_code, missing], dtype=dtype)[self.codes]


def _single_letters(cells: pa.Array) -> Bytes | None:
    if cells.type != pa.string() or cells.null_count or not len(cells):
        return None
    text, ends = text_and_ends(cells)
    return text[ends[0] : ends[-1]] if ends[-1] - ends[0] == len(cells) and (ends[1:] != ends[:-1]).all() else None


def _encode(cells: pa.Array) -> tuple[list[str | None], Ints, Ints]:
    if (letters := _single_letters(cells)) is not None:
        # Outcomes are mostly 0 and 1. Such cells are their own codes, which is ten times faster than hashing them.
        low, high = int(letters.min()), int(letters.max())
        counts = np.array([np.count_nonzero(letters == code) for code in range(low, high + 1)])
        return [chr(low + code) if count else None for code, count in enumerate(counts)], letters - low, counts
    cells = spelled(cells) if pa.types.is_dictionary(cells.type) else cells
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    spellings = spelled(encoded.dictionary).to_pylist()
    indices: Ints = np.asarray(encoded.indices)
    narrow = indices.astype(np.uint8) if len(spellings) <= 256 else indices
    return spellings, narrow, np.bincount(indices, minlength=len(spellings))


def find_labels(cells: pa.ChunkedArray, is_missing: Callable[[str], bool] = is_missing) -> Labels:
    chunks = list(in_parallel(_encode, cells.chunks))
    uses: dict[str | None, int] = defaultdict(int)
    for spellings, _, counts in chunks:
        for spelling, count in zip(spellings, counts.tolist(), strict=True):
            uses[spelling] += count
    classes: dict[str, list[str]] = defaultdict(list)
    for spelling in uses:
        if spelling is not None and not is_missing(spelling):
            classes[label_key(spelling)].append(spelling)
    ways = {min(same, key=lambda way: (-uses[way], way)).strip(): same for same in classes.values()}
    names = sorted(ways, key=label_order)
    code_of: dict[str | None, int] = {way: code for code, name in enumerate(names) for way in ways[name]}
    dtype = np.min_scalar_type(-len(names) - 1)
    codes = [
        np.array([code_of.get(spelling, NO_LABEL) for spelling in spellings], dtype=dtype).take(indices)
        for spellings, indices, _ in chunks
    ]
    return Labels(
        names=tuple(names),
        codes=np.concatenate([np.empty(0, dtype), *codes]),
        counts=np.array([sum(uses[way] for way in ways[name]) for name in names], dtype=np.int64),
        respelled=tuple(name for name in names if len(ways[name]) > 1),
    )
