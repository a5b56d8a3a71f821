"""A Parquet file, or the parts of one table as Spark and warehouses write them."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits
from core.reading.nested import LONG_CELL_BYTES, is_text, plain_columns
from core.reading.options import ReadOptions
from core.reading.stack import Stack
from core.reading.table import Lines, Table
from core.wording import listed

BATCH_ROWS = 1 << 18
BATCH_BYTES = 128 << 20
GLANCE_ROWS = 1_000

# Each file, with the values that hold for all of its rows.
Parts = Mapping[Path, Mapping[str, str | None]]


def _stored_bytes(metadata: pq.FileMetaData) -> int:
    return sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))


def _row_count(metadata: pq.FileMetaData) -> int:
    """Some writers leave the file's own total at 0."""
    return sum(metadata.row_group(group).num_rows for group in range(metadata.num_row_groups))


def _long_repeated_texts(file: Path, metadata: pq.FileMetaData) -> list[str]:
    """The columns whose first rows show that they are best left encoded."""
    with pq.ParquetFile(file, metadata=metadata, pre_buffer=False) as reader:
        texts = [field.name for field in reader.schema_arrow if is_text(field.type)]
        first = next(reader.iter_batches(GLANCE_ROWS, columns=texts), None) if texts else None
    return [
        name
        for name, cells in (zip(first.schema.names, first.columns, strict=True) if first else ())
        if name in texts and cells.nbytes > LONG_CELL_BYTES * len(cells) and len(cells.unique()) < len(cells)
    ]


def _batches(file: Path, metadata: pq.FileMetaData) -> Iterator[pa.RecordBatch]:
    row_count = _row_count(metadata)
    rows = max(1, min(BATCH_BYTES * row_count // max(_stored_bytes(metadata), 1), BATCH_ROWS))
    with pq.ParquetFile(
        file,
        metadata=metadata,
        read_dictionary=_long_repeated_texts(file, metadata) if row_count > 10 * GLANCE_ROWS else None,
        coerce_int96_timestamp_unit="us",  # In nanoseconds, Spark's timestamps wrap around after the year 2262.
    ) as reader:
        for group in range(metadata.num_row_groups):
            for batch in reader.iter_batches(rows, [group]):
                batch.validate(full=True)
                yield batch


def _metadata(file: Path, path: Path) -> pq.FileMetaData:
    try:
        return pq.read_metadata(file)
    except (pa.ArrowInvalid, OSError) as error:
        if file == path or getattr(error, "errno", None):
            raise
        raise InputError(f"its part {file.name} can't be read ({error}). Remove it, or write it again.") from None


def _check_same_columns(found: dict[Path, pq.FileMetaData], parts: Parts) -> None:
    names = {file: {*metadata.schema.to_arrow_schema().names, *parts[file]} for file, metadata in found.items()}
    first = next(iter(names), None)
    for file, own in names.items():
        if first and own != names[first]:
            raise InputError(
                f"its files {first.name} and {file.name} have different columns: only one has "
                f"{listed(sorted(own ^ names[first]))}. Keep only one table's files in the folder."
            )


def read_parquet(path: Path, parts: Parts, options: ReadOptions, preview: bool, columns_vary: bool = False) -> Table:
    found = {file: metadata for file in parts if _row_count(metadata := _metadata(file, path)) > 0}
    if not columns_vary:
        _check_same_columns(found, parts)
    row_count = sum(map(_row_count, found.values()))
    limits.check_shape(row_count, 0)
    limits.check_size(sum(map(_stored_bytes, found.values())))

    stack = Stack()
    batches = ((file, batch) for file, metadata in found.items() for batch in _batches(file, metadata))
    for file, batch in batches:
        plain = [pair for own in zip(batch.schema.names, batch.columns, strict=True) for pair in plain_columns(*own)]
        plain += [
            (name, pa.repeat(pa.scalar(value, pa.string()), batch.num_rows))
            for name, value in parts[file].items()
            if name not in batch.schema.names
        ]
        stack.add(plain, batch.num_rows)
        checkpoint(stack.row_count / row_count)
        if preview:
            break
    lines = Lines()
    if len(found) > 1:
        starts = np.cumsum([0, *map(_row_count, found.values())])[:-1]
        lines = Lines(starts, np.ones_like(starts), files=tuple(file.relative_to(path).as_posix() for file in found))
    return stack.table(path, options.about_cells(), lines, [], "Parquet")
