"""A vector in one cell, such as [0.8, 0.2], becomes a column for each of its numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats
from core.parallel import in_parallel
from core.reading import numbers
from core.reading.cells import spelled
from core.reading.column import Column, Home
from core.reading.limits import MAX_CLASSES
from core.reading.table import Table, near_the_ends, unique_names
from core.roles.names import Says, name_of
from core.roles.roles import RolePicks
from core.shapes.layout import Shaped, Vector
from core.wording import counted, quoted

_OPENS = r"^\s*(?:tensor\(|array\()?[\[({]"
_BYTES_AT_ONCE = 8 << 20
_LOOKED_AT = 200


def _items(cells: pa.Array) -> pa.Array:
    """As Python, numpy, PyTorch, Spark and PostgreSQL print them: with commas, or with only spaces."""
    cells = spelled(cells)
    if pc.match_substring(cells, "([").true_count:
        cells = pc.replace_substring_regex(cells, r"(?s)^[^\[]*(\[.*\]).*$", r"\1")
    return pc.ascii_split_whitespace(pc.ascii_trim(pc.replace_substring(cells, ",", " "), "[](){} \t\r\n"))


def _matrix(cells: pa.Array, length: int) -> Floats:
    """A row for each place. A cell of another length gives NaN."""
    items = _items(cells)
    fits = pc.fill_null(pc.equal(pc.list_value_length(items), length), False)
    if not fits.false_count:
        return numbers.parse(items.flatten(), ".").reshape(-1, length).T
    matrix = np.full((length, len(cells)), np.nan)
    matrix[:, np.asarray(fits)] = numbers.parse(items.filter(fits).flatten(), ".").reshape(-1, length).T
    return matrix


def _sampled(column: Column) -> Floats | None:
    """Some of its vectors, if that is what it holds."""
    if not (column.is_text or pa.types.is_dictionary(column.cells.type)):
        return None
    cells = column.filled(column.sample.cells.chunk(0)).drop_null()
    cells = cells.take(np.arange(0, len(cells), max(1, len(cells) // _LOOKED_AT)))
    if pc.match_substring_regex(cells, _OPENS).true_count <= 0.9 * len(cells):
        return None
    length = pc.mode(pc.list_value_length(_items(cells)))[0]["mode"].as_py()
    if not 2 <= length <= MAX_CLASSES:
        return None
    matrix = _matrix(cells, length)
    is_whole = ~np.isnan(matrix).any(axis=0)
    return matrix[:, is_whole] if is_whole.mean() >= 0.9 else None


def _are_shares(matrix: Floats) -> bool:
    slack = min(0.0051 * len(matrix), 0.2)
    return bool(matrix.min() >= 0 and np.mean(np.abs(matrix.sum(axis=0) - 1) <= slack) >= 0.99)


def _are_marks(matrix: Floats) -> bool:
    return bool(np.isin(matrix, (0, 1)).all())


def find_vectors(table: Table, picks: RolePicks) -> tuple[Vector, ...]:
    """Those of class scores. Features, embeddings and the ends of intervals stay as they are."""
    picked = [table.find(name) for name in picks.predictions]
    columns = dict.fromkeys((*near_the_ends(table), *filter(None, picked)))
    held = {column: matrix for column in columns if (matrix := _sampled(column)) is not None}
    actual = table.find(picks.actual or "")
    marked = [one for one in held if _are_marks(held[one])]
    outcome = next((one for one in marked if one is actual or name_of(one.name).outcome >= Says.LIKELY), None)
    others = [one for one in held if one is not outcome]
    named = [one for one in others if name_of(one.name).prediction]
    named = [one for one in named if one in marked or (held[one] != np.round(held[one])).any()]
    # Spark writes its raw scores beside the probabilities that it made from them.
    shares = [one for one in named or others if _are_shares(held[one]) and one not in marked]
    scores = [one for one in others if one in picked] or shares or [one for one in named if one not in marked] or named
    found = [Vector(one.name, len(held[one]), one.name + " [{}]") for one in scores]
    if outcome is None or not found or found[0].length != len(held[outcome]):
        return tuple(found)
    if (held[outcome].sum(axis=0) == 1).all():
        return Vector(outcome.name, found[0].length, None), *found
    # A score called "label 0" would pass for the probability of a 0.
    scored = replace(found[0], names="label {} (predicted)", first=1)
    return replace(scored, column=outcome.name, names="label {} (actual)"), scored


def _numbers_in(column: Column, length: int) -> list[Floats]:
    step = max(1, _BYTES_AT_ONCE // (20 * length))
    pieces = [chunk.slice(start, step) for chunk in column.cells.chunks for start in range(0, len(chunk), step)]
    matrix, start = np.empty((length, len(column.cells))), 0
    for part in in_parallel(lambda cells: _matrix(cells, length), pieces):
        matrix[:, start : start + part.shape[1]] = part
        start += part.shape[1]
    return list(matrix)


def _column(name: str, values: Floats, home: Home | None = None) -> Column:
    return Column(name, pa.chunked_array([pa.array(values, from_pandas=True)]), home=home)


def _split(shaped: Shaped, vector: Vector, column: Column) -> Shaped:
    values, table = _numbers_in(column, vector.length), shaped.table
    is_lost = np.isnan(values[0])
    if vector.names is None:
        is_one = np.sum(values, axis=0) == 1
        parts = [_column(column.name, np.where(is_one, np.argmax(values, axis=0), np.nan))]
        notes = [f"{quoted(column.name)} marks one of {vector.length} classes, which are numbered from 0."]
    else:
        before, _, after = vector.names.rpartition("{}")
        names = unique_names((f"{before}{vector.first + place}{after}" for place in range(vector.length)), table.names)
        homes = (column.home_with(place=(place, vector.length)) for place in range(vector.length))
        parts, notes = list(map(_column, names, values, homes)), []
    if odd := np.count_nonzero(~column.is_blank(np.flatnonzero(is_lost))):
        notes.append(f"{quoted(column.name)} does not hold {vector.length} numbers in {counted(int(odd))}.")
    columns = (part for one in table.columns for part in (parts if one is column else [one]))
    return shaped.with_columns(columns, {column.name: tuple(part.name for part in parts)}, *notes)


def with_vectors_split(shaped: Shaped, vectors: Sequence[Vector]) -> Shaped:
    for vector in vectors:
        if column := shaped.table.find(vector.column):
            shaped = _split(shaped, vector, column)
    return replace(shaped, layout=replace(shaped.layout, vectors=tuple(vectors)))
