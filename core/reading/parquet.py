"""A Parquet file, or a folder of them as Spark and warehouses write."""

from pathlib import Path

import pyarrow as pa

from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits
from core.reading.options import ReadOptions
from core.reading.table import Lines, Table, files_in, make_table

BATCH_ROWS = 1 << 18


def _plain(cells: pa.Array) -> pa.Array:
    """Numbers, dates and true/false keep their type. Everything else becomes text."""
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if (pa.types.is_primitive(cells.type) and not pa.types.is_null(cells.type)) or pa.types.is_decimal(cells.type):
        return cells.cast(pa.float32()) if pa.types.is_float16(cells.type) else cells
    if cells.type in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        return cells.cast(pa.string())
    return pa.array([None if cell is None else str(cell) for cell in cells.to_pylist()], pa.string())


def read_parquet(path: Path, options: ReadOptions, first_block_only: bool = False) -> Table:
    import pyarrow.dataset

    files = [str(file) for file in files_in(path)]
    if not files:
        raise InputError("it is a folder with no Parquet files in it.")
    # Folder names such as region=East hold columns that the files themselves leave out.
    layout = {"partitioning": "hive", "partition_base_dir": str(path)} if path.is_dir() else {}
    dataset = pyarrow.dataset.dataset(files, format="parquet", **layout)
    parts = list(dataset.get_fragments())
    if any(set(part.physical_schema.names) != set(parts[0].physical_schema.names) for part in parts):
        raise InputError("its Parquet files have different columns. Keep only one table's files in the folder.")
    row_count = sum(part.metadata.num_rows for part in parts)
    limits.check_shape(row_count, len(dataset.schema))
    stored = sum(group.total_byte_size for part in parts for group in part.row_groups)
    free = limits.free_memory()
    limits.check_size(max(stored, 4 * row_count * len(dataset.schema)), free)

    batches, done, size = [], 0, 0
    for batch in dataset.to_batches(batch_size=BATCH_ROWS):
        if batch.num_rows:
            batches.append([_plain(column) for column in batch.columns])
            done, size = done + batch.num_rows, size + sum(column.nbytes for column in batches[-1])
            limits.check_size(size, free)
            checkpoint(done / row_count)
            if first_block_only:
                break
    cells = [pa.chunked_array(chunks) for chunks in zip(*batches, strict=True)]
    return make_table(path, dataset.schema.names, cells, ReadOptions(decimal=options.decimal), Lines())
