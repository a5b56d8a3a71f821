"""Matches the rows of two files on a key, and brings in outcomes that way."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints
from core.problems import InputError
from core.reading import limits
from core.reading.column import NO_ROW, Column
from core.reading.keys import key_columns, key_in_words, plain_keys
from core.reading.table import Table, unique_names
from core.wording import counted, quoted


def _merges_keys(keys: pa.ChunkedArray, lowered: pa.ChunkedArray) -> bool:
    return not keys.equals(lowered) and pc.count_distinct(lowered).as_py() < pc.count_distinct(keys).as_py()


def key_codes(*columns: Column) -> list[Ints]:
    """For each column, a number for each row's key that is equal where keys match, or `NO_ROW` for no key.

    60.0 matches 60, but 071 does not match 71. Letter case counts only if a column has keys that differ in nothing
    else, as a7 and A7 do. Keys may repeat.
    """
    try:
        limits.check_size(sum(column.cells.nbytes for column in columns))
    except InputError as error:
        raise InputError(f"Rows can't be matched on {quoted(columns[0].name)}: {error}") from None
    keys = [plain_keys(column, column.cells) for column in columns]
    lowered = [pc.utf8_lower(own) for own in keys]
    keys = keys if any(map(_merges_keys, keys, lowered)) else lowered
    encoded = pc.dictionary_encode(pa.chunked_array([part for own in keys for part in own.chunks], pa.large_string()))
    codes = np.concatenate([np.asarray(pc.fill_null(part.indices, NO_ROW)) for part in encoded.chunks])
    return np.split(codes, np.cumsum([len(own) for own in keys])[:-1])


def refuse_repeats(table: Table, key: Column, codes: Ints) -> None:
    is_repeated = (np.bincount(codes + 1)[codes + 1] > 1) & (codes != NO_ROW)
    if is_repeated.any():
        rows = np.flatnonzero(codes == codes[is_repeated.argmax()])
        value = key.text(rows[:1])[0].as_py()
        raise InputError(
            f"{table.place_of(int(rows[1]))}: the key {quoted(key.name)} has the value {quoted(value)} again, "
            f"after {table.lines.place_of(int(rows[0]))}. Remove the repeat, or use another key."
        )


def matching_rows(table: Table, other: Table, key: str) -> Ints:
    """For each row of `table`, the row of `other` with its key, or `NO_ROW`. `Column.at` takes these."""
    our_key, their_key = key_columns(table, other, key)
    ours, theirs = key_codes(our_key, their_key)
    refuse_repeats(table, our_key, ours)
    refuse_repeats(other, their_key, theirs)
    row_by_code = np.full(len(ours) + len(theirs) + 1, NO_ROW)
    row_by_code[theirs] = np.arange(len(theirs))
    row_by_code[NO_ROW] = NO_ROW
    rows: Ints = row_by_code[ours]
    if (rows == NO_ROW).all():
        there = f"{quoted(their_key.name)} of " * (their_key.name != our_key.name) + other.path.name
        raise InputError(f"No value of {quoted(our_key.name)} in {table.path.name} is also in {there}.")
    return rows


def unmatched_texts(table: Table, other: Table, matched: int) -> list[str]:
    return [
        f"{there.path.name} lacks {here.row_count - matched:,} of the {counted(here.row_count)} of {here.path.name}."
        for here, there in ((table, other), (other, table))
        if here.row_count > matched
    ]


def join_outcomes(table: Table, outcomes: Table, key: str) -> Table:
    rows = matching_rows(table, outcomes, key)
    matched = int(np.count_nonzero(rows != NO_ROW))
    their_key = key_columns(table, outcomes, key)[1]
    theirs = [column for column in outcomes.columns if column is not their_key]
    if not theirs:
        raise InputError(f"{outcomes.path.name} has only the key, and no column of outcomes.")
    wanted = [f"{column.name} (outcomes)" if table.find(column.name) else column.name for column in theirs]
    added = [
        replace(column.at(rows), name=name, home=column.home_with(file=outcomes.path))
        for column, name in zip(theirs, unique_names(wanted, table.names), strict=True)
    ]
    note = (
        f"Outcomes come from {outcomes.path.name}, matched on {key_in_words(table, key)}: {counted(matched)} matched."
    )
    note = " ".join([note, *unmatched_texts(table, outcomes, matched)])
    return replace(
        table.with_columns(added),
        notes=(*table.notes, note, *(f"{outcomes.path.name}: {theirs_note}" for theirs_note in outcomes.notes)),
        doubts=(*table.doubts, *(f"{outcomes.path.name}: {doubt}" for doubt in outcomes.doubts)),
        joined=tuple((old.name, new.name) for old, new in zip(theirs, added, strict=True)),
    )
