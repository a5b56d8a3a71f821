"""Finds the columns that mark training rows."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from core.reading.column import Column, as_text
from core.reading.table import Table
from core.roles.class_names import conventional_positive
from core.roles.names import name_of
from core.roles.roles import Pairs
from core.roles.vocabulary import Meaning, meaning_of, words

_MOST_PARTS = 12


def _says_only(text: str, part: Meaning) -> bool:
    meanings = [meaning_of(word) for word in words(text)]
    is_only = all(meaning & (part | Meaning.PART) for meaning in meanings)
    return is_only and any(meaning & part for meaning in meanings)


def _by_name(column: Column) -> list[str]:
    """A bare "test" of true and false is as likely the result of one."""
    is_training = _says_only(column.name, Meaning.TRAINING)
    is_held_out = _says_only(column.name, Meaning.HELD_OUT) and (
        name_of(column.name).says(Meaning.PART) or words(column.name) in (("holdout",), ("heldout",), ("validation",))
    )
    if not (is_training or is_held_out) or column.variety > 2:
        return []
    yes = conventional_positive(column.labels.names)
    return [name for name in column.labels.names if yes and (name == yes) == is_training]


def _by_values(column: Column) -> list[str]:
    # The first rows rule out most columns of a wide table, at a small part of the cost.
    if not column.is_text or len(pc.unique(column.cells[:100])) > 4 * _MOST_PARTS or column.variety > _MOST_PARTS:
        return []
    seen = pc.unique(as_text(pa.concat_arrays(column.sample.cells.chunks))).to_pylist()
    if not any(_says_only(text, Meaning.TRAINING | Meaning.HELD_OUT) for text in seen):
        return []
    names = column.labels.names
    has_rest = any(_says_only(name, Meaning.HELD_OUT) for name in names)
    return [name for name in names if has_rest and _says_only(name, Meaning.TRAINING)]


def training_marks(table: Table, besides: Collection[str | None]) -> Pairs:
    """Each column that marks some rows for training and others for testing, with the values that mean training."""
    return tuple(
        (column.name, value)
        for column in table.columns
        if column.name not in besides
        for value in _by_name(column) or _by_values(column)
    )
