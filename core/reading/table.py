"""A file's rows and columns, with how they were read."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from core.arrays import Ints
from core.memo import once
from core.problems import InputError
from core.reading import limits
from core.reading.column import Column
from core.reading.folder import files_in
from core.reading.labels import label_key
from core.reading.numbers import commonest_mark
from core.reading.options import ReadOptions
from core.wording import listed, quoted


@dataclass(frozen=True, eq=False)
class Lines:
    """Where rows are in the file: from `rows[i]` on, they follow one another from line `lines[i]`.

    In a folder, `files[i]` is the file that those rows are in.
    """

    rows: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    lines: Ints = field(default_factory=lambda: np.ones(1, np.int64))
    word: str = "row"
    files: tuple[str, ...] = ()

    def _run_of(self, row: int) -> int:
        return int(np.searchsorted(self.rows, row, side="right")) - 1

    def line_of(self, row: int) -> int:
        run = self._run_of(row)
        return int(self.lines[run] + row - self.rows[run])

    def place_of(self, row: int) -> str:
        place = f"{self.word} {self.line_of(row)}"
        return f"{place} of {self.files[self._run_of(row)]}" if self.files else place


class NoRows(InputError):
    """A file with no rows, which is no fault in one part of a folder."""


@dataclass(frozen=True)
class Fingerprint:
    """Cheap evidence that a file, or a folder's files, changed."""

    size: int
    modified: int

    @staticmethod
    def of(path: Path) -> "Fingerprint":
        stats = [file.stat() for file in files_in(path)]
        return Fingerprint(sum(stat.st_size for stat in stats), max((stat.st_mtime_ns for stat in stats), default=0))


@dataclass(frozen=True, eq=False)
class Table:
    """`settings` is what the reader chose or was told. `joined` maps a second file's names to ours.

    `kind` names the format. `doubts` are the notes that say the file may not have been read as it was meant.
    """

    path: Path
    columns: tuple[Column, ...]
    settings: ReadOptions = field(default_factory=ReadOptions)
    lines: Lines = field(default_factory=Lines)
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    fingerprint: Fingerprint | None = None
    joined: tuple[tuple[str, str], ...] = ()
    kind: str = "text"
    doubts: tuple[str, ...] = ()

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells)

    @once
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self.by_name)

    def find(self, name: str) -> Column | None:
        if name in self.by_name:
            return self.by_name[name]
        alike = [column for column in self.columns if label_key(column.name) == label_key(name)]
        return alike[0] if len(alike) == 1 else None

    def __getitem__(self, name: str) -> Column:
        if column := self.find(name):
            return column
        close = difflib.get_close_matches(name, self.names, n=1)
        hint = f"Did you mean {quoted(close[0])}?" if close else f"Its columns are {listed(self.names, 20)}."
        raise InputError(f"{self.path.name} has no column {quoted(name)}. {hint}")

    def place_of(self, row: int) -> str:
        return f"{self.path.name}, {self.lines.place_of(row)}"

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """Adds the doubts to any refusal, since they may be its real cause."""
        try:
            yield
        except InputError as error:
            error.args = (" ".join([str(error), *self.doubts]),)
            raise

    def with_columns(self, columns: Iterable[Column]) -> "Table":
        return replace(self, columns=(*self.columns, *columns))


def near_the_ends(table: Table) -> list[Column]:
    """In a wide table, only these are searched. Tools put keys, outcomes and predictions first or last."""
    return list(dict.fromkeys((*table.columns[:40], *table.columns[-40:])))


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Blank names become "Column 3", and a repeated one becomes "name (2)"."""
    seen, unique = set(taken), []
    copies: dict[str, int] = {}
    for place, spelled in enumerate(names, start=1):
        name = base = " ".join(spelled.split()) or f"Column {place}"
        while name in seen:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        seen.add(name)
        unique.append(name)
    return unique


def make_table(
    path: Path,
    names: Sequence[str],
    cells: Sequence[pa.ChunkedArray],
    settings: ReadOptions,
    lines: Lines,
    notes: Sequence[str] = (),
    kind: str = "text",
    real_nulls: bool = False,
) -> Table:
    if not cells or not len(cells[0]):
        raise NoRows("it has column names, but no rows under them.")
    limits.check_shape(len(cells[0]), len(cells))
    unique = unique_names(names)
    notes = list(notes)
    if renamed := [new for old, new in zip(names, unique, strict=True) if old.strip() and new != " ".join(old.split())]:
        notes.append(f"Repeated column names were numbered: {listed(renamed)}.")

    @cache
    def file_mark() -> str | None:
        # These stand-ins hold no reference back to the real columns, so a closed table is freed at once.
        proven = commonest_mark(Column("", column).own_mark for column in cells)
        return proven or ("." if settings.delimiter in (",", None) else None)

    columns = tuple(
        Column(
            name,
            column,
            file_mark,
            forced_mark=settings.decimal if pa.types.is_string(column.type) else None,
            markers=settings.missing,
            real_nulls=real_nulls,
            date_order=settings.date_order,
            header=None if name == spelled else spelled if name == " ".join(spelled.split()) else "",
        )
        for name, spelled, column in zip(unique, names, cells, strict=True)
    )
    return Table(path, columns, settings, lines, tuple(notes), kind=kind)
