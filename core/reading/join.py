"""Brings in outcomes from a second file, matched on a key."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.problems import InputError
from core.reading.cells import trimmed
from core.reading.column import Column, as_text
from core.reading.table import Table, unique_names
from core.wording import counted, quoted


def _keys(table: Table, column: Column) -> pa.ChunkedArray:
    """Keys match as labels do: 7 and 7.0 are one key, but 007 is another."""
    keys = pc.replace_substring_regex(pc.utf8_lower(trimmed(as_text(column.cells))), r"^(-?[0-9]+)\.0$", r"\1")
    uses = pc.value_counts(keys.drop_null())
    repeated = uses.field("values").filter(pc.greater(uses.field("counts"), 1))
    if len(repeated):
        rows = np.flatnonzero(np.asarray(pc.fill_null(pc.equal(keys, repeated[0]), False)))
        value = column.text(rows[:1])[0].as_py()
        raise InputError(
            f"{table.place_of(int(rows[1]))}: the key {quoted(column.name)} has the value {quoted(value)} again, "
            f"after {table.lines.place_of(int(rows[0]))}. Remove the repeat, or use another key."
        )
    return keys


def join_outcomes(table: Table, outcomes: Table, key: str) -> Table:
    their_key = outcomes[key]
    matches = pc.index_in(_keys(table, table[key]), _keys(outcomes, their_key).combine_chunks(), skip_nulls=True)
    matched = len(matches) - matches.null_count
    if not matched:
        raise InputError(f"No value of {quoted(key)} in {table.path.name} is also in {outcomes.path.name}.")
    theirs = [column for column in outcomes.columns if column is not their_key]
    if not theirs:
        raise InputError(f"{outcomes.path.name} has only the key, and no column of outcomes.")
    wanted = [f"{column.name} (outcomes)" if table.find(column.name) else column.name for column in theirs]
    added = [
        replace(column, name=name, cells=column.cells.take(matches))
        for column, name in zip(theirs, unique_names(wanted, table.names), strict=True)
    ]
    note = (
        f"Outcomes come from {outcomes.path.name}, matched on {quoted(key)}: {counted(matched)} matched, "
        f"{matches.null_count:,} here have no match there, and {outcomes.row_count - matched:,} there have none here."
    )
    return replace(
        table.with_columns(added),
        notes=(*table.notes, note, *(f"{outcomes.path.name}: {theirs_note}" for theirs_note in outcomes.notes)),
        joined=tuple((old.name, new.name) for old, new in zip(theirs, added, strict=True)),
    )
