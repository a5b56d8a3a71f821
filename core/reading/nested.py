"""Arrow's many types become the few that a column holds: numbers, dates, true or false, and text."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.problems import InputError
from core.reading import limits
from core.reading.cells import spelled
from core.reading.stack import REPEATED_TEXT
from core.wording import quoted

TEXT = pa.large_string()
SPARK_VECTOR = ["type", "size", "indices", "values"]
# A longer sparse vector holds features and not class scores, and would be enormous in full.
LONGEST_SPARSE_VECTOR = 200
LONG_CELL_BYTES, LONG_TEXT_BYTES = 200, 64 << 20


def _joined(*pieces: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*(pa.scalar(p, TEXT) if isinstance(p, str) else p for p in (*pieces, "")))


def is_text(kind: pa.DataType) -> bool:
    texts = (pa.string(), TEXT, pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view())
    return kind in texts or bool(pa.types.is_fixed_size_binary(kind))


def _decoded(cells: pa.Array) -> pa.Array:
    """Impala and Hive store text as bare bytes. Other bytes are shown in hexadecimal, or by their number."""
    cells = cells.cast(pa.large_binary())
    with suppress(pa.ArrowInvalid):
        return cells.cast(TEXT)

    def text(cell: bytes) -> str:
        with suppress(UnicodeError):
            return cell.decode()
        return cell.hex() if len(cell) <= 64 else f"({len(cell):,} bytes)"

    return pa.array([None if cell is None else text(cell) for cell in cells.to_pylist()], TEXT)


def _is_vector(kind: pa.DataType) -> bool:
    if not (pa.types.is_struct(kind) and kind.names == SPARK_VECTOR):
        return False
    size, indices, values = (field.type for field in list(kind)[1:])
    has_places, has_values = (pa.types.is_list(own) or pa.types.is_large_list(own) for own in (indices, values))
    # Where every vector is dense, other tools than Spark give the unused fields no type.
    is_dense = pa.types.is_null(size) or (pa.types.is_null(indices) and pa.types.is_integer(size))
    fits = is_dense or (has_places and pa.types.is_integer(size))
    return bool(fits and has_values and pa.types.is_floating(values.value_type))


def _vector_text(cells: pa.Array) -> pa.Array:
    """Spark's vector is dense, with only its values, or sparse, with a size and the places of its values."""
    _, size, indices, values = cells.flatten()
    if pa.types.is_null(size.type) or pa.types.is_null(indices.type):
        return _list_text(values)
    dense, sizes = _list_text(values), np.asarray(pc.fill_null(size, 0), np.int64)
    if not sizes.any():
        return dense
    owners, places = np.asarray(pc.list_parent_indices(indices)), np.asarray(indices.flatten())
    stored = values.filter(pc.is_valid(size)).flatten()
    fits = len(places) == len(stored) and ((places >= 0) & (places < sizes[owners])).all()
    if not (fits and sizes.min() >= 0 and sizes.max() <= LONGEST_SPARSE_VECTOR):
        sparse = _joined("(", _text(size), ", ", _list_text(indices), ", ", dense, ")")
    else:
        starts = np.append(0, np.cumsum(sizes))
        filled = np.zeros(starts[-1], stored.type.to_pandas_dtype())
        filled[starts[owners] + places] = stored.to_numpy(zero_copy_only=False)
        sparse = _list_text(pa.LargeListArray.from_arrays(starts, filled))
    return pc.if_else(pc.is_valid(size), sparse, dense)


def _item_text(cells: pa.Array) -> pa.Array:
    """As JSON spells the items of a list."""
    text = _text(cells)
    if is_text(cells.type) or pa.types.is_dictionary(cells.type):
        text = _joined('"', pc.replace_substring_regex(text, r'["\\]', r"\\\0"), '"')
    return pc.fill_null(text, "null")


def _list_text(cells: pa.Array) -> pa.Array:
    is_map = pa.types.is_map(cells.type)
    if is_map:
        cells = cells.cast(pa.list_(pa.struct([cells.type.key_field, cells.type.item_field])))
        keys, values = cells.flatten().flatten()
        items = _joined(_item_text(keys), ": ", _item_text(values))
    else:
        items = _item_text(cells.flatten())
    starts = np.append(0, np.cumsum(np.asarray(pc.fill_null(pc.list_value_length(cells), 0)), dtype=np.int64))
    lists = pa.LargeListArray.from_arrays(starts, items, mask=cells.is_null())
    opening, closing = "{}" if is_map else "[]"
    return _joined(opening, pc.binary_join(lists, pa.scalar(", ", TEXT)), closing)


def _record_text(cells: pa.Array) -> pa.Array:
    pieces: list[pa.Array | str] = []
    for name, field in zip(cells.type.names, cells.flatten(), strict=True):
        pieces += [f'{", " if pieces else ""}"{name}": ', _item_text(field)]
    return pc.if_else(cells.is_valid(), _joined("{", *pieces, "}"), pa.scalar(None, TEXT))


def _local_times(cells: pa.Array) -> pa.Array:
    """The time on the clock where it was recorded, or in UTC if that zone is unknown here."""
    plain = cells.cast(pa.timestamp(cells.type.unit))
    if cells.type.tz not in (None, "UTC"):
        # pandas finds the offsets, since Arrow on Windows takes its zones from the system, where they are old or
        # missing. It fails on dates as far off as 9999-12-31, so those borrow a nearer date's offset.
        times = plain.to_numpy(zero_copy_only=False)
        near = times.clip(np.datetime64("1700"), np.datetime64("2200"))
        with suppress(pa.ArrowInvalid):
            local = pa.array(near, cells.type).to_pandas().dt.tz_localize(None).to_numpy()
            return pa.array(times + (local - near))
    return plain


def _simple(cells: pa.Array) -> pa.Array:
    kind = cells.type
    if isinstance(kind, pa.BaseExtensionType):
        return _simple(cells.storage)
    if pa.types.is_dictionary(kind):
        return _simple(cells.dictionary).take(cells.indices)
    if pa.types.is_timestamp(kind):
        return _local_times(cells)
    if pa.types.is_float16(kind):
        return cells.cast(pa.float32())
    if is_text(kind):
        return cells if kind == pa.string() else _decoded(cells)
    if pa.types.is_struct(kind):
        return _vector_text(cells) if _is_vector(kind) else _record_text(cells)
    return _list_text(cells) if pa.types.is_nested(kind) else cells


def _text(cells: pa.Array) -> pa.Array:
    cells = _simple(cells)
    return cells if cells.type == TEXT else spelled(cells).cast(TEXT)


def _in_pieces(text: pa.Array) -> list[pa.Array]:
    if text.nbytes < limits.ARRAY_BYTES or len(text) == 1:
        return [(pa.concat_arrays([text]) if text.offset else text).cast(pa.string())]
    return _in_pieces(text[: len(text) // 2]) + _in_pieces(text[len(text) // 2 :])


def _repeated_text(cells: pa.Array) -> pa.ChunkedArray | None:
    """Still encoded, in pieces that can each be spelled out. None if spelling it all out costs little."""
    words = _text(cells.dictionary)
    lengths = pc.binary_length(words).take(cells.indices)
    if (pc.sum(lengths).as_py() or 0) < LONG_TEXT_BYTES or pc.mean(lengths).as_py() < LONG_CELL_BYTES:
        return None
    step = max(1, LONG_TEXT_BYTES // pc.max(lengths).as_py())
    encoded = pa.DictionaryArray.from_arrays(cells.indices.cast(pa.int32()), words.cast(pa.string()))
    return pa.chunked_array([encoded[start : start + step] for start in range(0, len(cells), step)], REPEATED_TEXT)


def plain_columns(name: str, cells: pa.Array) -> Iterator[tuple[str, pa.Array | pa.ChunkedArray]]:
    """A record's fields become columns such as output.score. A list becomes text such as [0.8, 0.2]."""
    if pa.types.is_struct(cells.type) and not _is_vector(cells.type):
        for field, values in zip(cells.type.names, cells.flatten(), strict=True):
            yield from plain_columns(f"{name}.{field}", values)
    elif pa.types.is_dictionary(cells.type) and (repeated := _repeated_text(cells)) is not None:
        yield name, repeated
    else:
        simple = _simple(cells)
        if simple.type == TEXT and (pc.max(pc.binary_length(simple)).as_py() or 0) > limits.MAX_ROW_BYTES:
            raise InputError(f"{quoted(name)} has a cell longer than the limit of {limits.TOO_LONG}")
        yield name, pa.chunked_array(_in_pieces(simple), pa.string()) if simple.type == TEXT else simple
