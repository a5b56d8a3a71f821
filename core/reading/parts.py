"""A folder whose files are the parts of one table."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from core.problems import InputError
from core.progress import stretch
from core.reading import limits
from core.reading.delta import AS_PLAIN_PARQUET, CHANGE_FEED_COLUMN, live_parts
from core.reading.folder import DELTA_LOG, is_about_the_data, is_parquet, partition_of, parts_among, visible_files
from core.reading.options import NO_HEADER, ReadOptions
from core.reading.parquet import read_parquet
from core.reading.stack import Stack
from core.reading.table import Lines, NoRows, Table, unique_names
from core.reading.text_file import read_text
from core.wording import counted, listed


def _refuse_other_versioned_tables(folder: Path, files: list[Path]) -> None:
    """Their folders also hold rows that were deleted or replaced."""
    whole = folder.absolute()
    around = {whole, *whole.parents[: sum("=" in name for name in whole.parts) + (whole.name == "data")]}
    for place in sorted(around | {parent for file in files for parent in file.parents if folder in parent.parents}):
        if (place / DELTA_LOG).is_dir():
            raise InputError(f"its files belong to the Delta table {place.name}. Open that table's own folder.")
        if (place / ".hoodie").is_dir() or any((place / "metadata").glob("*.metadata.json")):
            name = "a Hudi" if (place / ".hoodie").is_dir() else "an Iceberg"
            raise InputError(f"it is {name} table, whose files may hold deleted rows. {AS_PLAIN_PARQUET}")


def _named_like(first: Table, part: Table) -> Table:
    """A file that was split by lines has its header in the first part only."""
    renamed = (replace(column, name=name) for column, name in zip(part.columns, first.names, strict=True))
    return replace(part, columns=tuple(renamed), notes=())


def _read_like(first: Table, file: Path, options: ReadOptions) -> Table:
    """A part can be too short to show its own layout, so the first part's is tried first."""
    layout = replace(options, delimiter=first.settings.delimiter, header_row=first.settings.header_row)
    if layout.delimiter is None:
        return read_text(file, options)
    try:
        part = read_text(file, layout)
    except NoRows:
        part = read_text(file, replace(layout, header_row=NO_HEADER))
        last = unique_names(column.cells[-1].as_py() for column in part.columns)
        if set(last) == set(first.names) or len(last) != len(first.names):
            raise
        return _named_like(first, part)
    if set(part.names) == set(first.names):
        return part
    part = read_text(file, options)
    if part.settings.header_row == NO_HEADER and len(part.names) == len(first.names):
        return _named_like(first, part)
    if differing := sorted(set(part.names) ^ set(first.names)):
        raise InputError(
            f"its columns are not those of {first.path.name}: only one has {listed(differing)}. "
            "Keep only one table's files in the folder."
        )
    return part


def _each_read(folder: Path, files: list[Path], read: Callable[[Path], Table]) -> Iterator[Table]:
    """Those that have rows."""
    for done, file in enumerate(files):
        try:
            with stretch(done / len(files), (done + 1) / len(files)):
                part = read(file)
        except NoRows:
            continue
        except InputError as error:
            joint = ", " if str(error).startswith("line ") else ": "
            raise InputError(f"in {file.relative_to(folder).as_posix()}{joint}{error}") from None
        yield part


def _read_text_parts(folder: Path, files: list[Path], options: ReadOptions, preview: bool) -> Table:
    limits.check_size(sum(file.stat().st_size for file in files))
    first = next(_each_read(folder, files, lambda file: read_text(file, options, preview)), None)
    if first is None:
        raise NoRows("its files have no rows.")
    others = _each_read(folder, files, lambda file: first if file == first.path else _read_like(first, file, options))
    stack, starts, parts = Stack(), [], []
    for part in [first] if preview else others:
        parts.append(part)
        starts.append(stack.row_count)
        cells = {column.name: column.cells for column in part.columns}
        for name, value in partition_of(part.path, folder).items():
            cells.setdefault(name, pa.repeat(pa.scalar(value or "", pa.string()), part.row_count))
        stack.add(list(cells.items()), part.row_count)
    lines = Lines(
        np.concatenate([part.lines.rows + start for part, start in zip(parts, starts, strict=True)]),
        np.concatenate([part.lines.lines for part in parts]),
        first.lines.word,
        tuple(part.path.relative_to(folder).as_posix() for part in parts for _ in part.lines.rows),
    )
    files_by_note: dict[str, list[str]] = {}
    for part in parts:
        for note in part.notes:
            files_by_note.setdefault(note, []).append(part.path.name)
    notes = [f"In {listed(names, 2)}: {note}" for note, names in files_by_note.items()]
    if len(parts) > 1:
        notes.insert(0, f"Read {len(parts):,} files as one table: {listed((part.path.name for part in parts), 3)}.")
    table = stack.table(folder, first.settings, lines, notes, first.kind, first.columns[0].real_nulls)
    return replace(table, doubts=next((part.doubts for part in parts if part.doubts), ()))


def read_folder(folder: Path, options: ReadOptions, preview: bool) -> Table:
    if (folder / DELTA_LOG).is_dir():
        table = read_parquet(folder, live_parts(folder), options, preview, columns_vary=True)
        own = tuple(column for column in table.columns if column.name != CHANGE_FEED_COLUMN)
        return replace(table, columns=own or table.columns, kind="a Delta table's live rows")
    files = [file for file in visible_files(folder) if file.stat().st_size]
    _refuse_other_versioned_tables(folder, files)
    parts = parts_among(files)
    if not parts:
        raise InputError("it is a folder with no Parquet, CSV or JSON files in it.")
    if is_parquet(parts[0]):
        table = read_parquet(folder, {file: partition_of(file, folder) for file in parts}, options, preview)
    else:
        table = _read_text_parts(folder, parts, options, preview)
    if others := [file.name for file in sorted(set(files) - set(parts)) if not is_about_the_data(file)]:
        note = f"Left out {counted(len(others), 'file')} of another kind: {listed(others, 3)}."
        return replace(table, notes=(*table.notes, note))
    return table
