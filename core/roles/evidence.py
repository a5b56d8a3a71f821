"""What a column's values say about it. Most of this looks at a sample of the rows."""

import numpy as np

from core.arrays import Floats
from core.reading.column import Column
from core.reading.labels import NO_LABEL
from core.reading.limits import MAX_CLASSES
from core.roles.names import Says, name_of
from core.roles.scores import are_probabilities
from core.roles.vocabulary import Meaning, meaning_of

MOST_NUMERIC_CLASSES = 20
# What the reader calls the unnamed row numbers that pandas and R write first.
ROW_NUMBERS = ("Column 1", "Row name")


def sampled(column: Column) -> Floats:
    values = column.sample.numbers
    return values[~np.isnan(values)]


def is_whole(column: Column) -> bool:
    values = sampled(column)
    return bool(np.all(np.isfinite(values) & (values == np.round(values))))


def has_fractions(column: Column) -> bool:
    return column.is_numeric and not is_whole(column)


def could_hold_classes(column: Column) -> bool:
    return 0 < column.variety <= MAX_CLASSES and (column.variety <= MOST_NUMERIC_CLASSES or not has_fractions(column))


def is_free_text(column: Column) -> bool:
    return column.variety > max(50, 0.8 * len(column.sample.cells))


def class_keys(column: Column) -> set[str]:
    return set(column.sample.labels.code_by_key)


def has_two_values(column: Column) -> bool:
    """Or two common ones and a few strays."""
    if column.variety > 50:
        return False
    # A sample can miss a rare class.
    counts = np.sort((column if column.variety <= 3 else column.sample).labels.counts)[::-1]
    return len(counts) >= 2 and are_few_strays(int(counts[2:].sum()), int(counts[1]), int(counts.sum()))


def are_few_strays(strays: int, smaller_class: int, rows: int) -> bool:
    return strays <= 0.05 * rows and strays < smaller_class / 4


def lies_in_unit_range(column: Column) -> bool:
    return column.is_numeric and are_probabilities(*column.sample.span)


def is_identifier(column: Column, among: int) -> bool:
    """`among` is the number of columns in the table."""
    name = name_of(column.name)
    if name.says(Meaning.IDENTIFIER) and (column.is_all_different and is_whole(column)) and column.variety > 20:
        return True
    if name.outcome > Says.MAYBE or name.prediction:
        return False
    if name.says(Meaning.IDENTIFIER):
        return (column.variety > 2 or column.is_all_different) and is_whole(column)
    if not column.is_all_different or column.variety < 4:
        return False
    if not column.is_numeric:
        return column.variety > MOST_NUMERIC_CLASSES or column.name == "Row name"
    if column.own_mark or not is_whole(column):
        return False
    # A split shuffles row numbers, and leaves gaps between them.
    if column.name.lower().endswith("id") or (among > 2 and column.name in ROW_NUMBERS):
        return True
    low, high = column.sample.span
    return among > 2 and high - low < len(column.cells)


def is_likely_weight(column: Column) -> bool:
    name = name_of(column.name)
    if name.prediction or name.outcome:
        return False
    others = [word for word in name.words if not meaning_of(word) & (Meaning.WEIGHT | Meaning.COUNT | Meaning.FILLER)]
    named = name.says(Meaning.WEIGHT) and len(name.words) <= 2
    named = named or (name.says(Meaning.COUNT) and {"row", "star"}.issuperset(others)) or name.words == ("w",)
    return named and column.is_numeric


def are_relabelled(first: Column, second: Column) -> bool:
    """Whether two columns put the rows in the same groups under other names."""
    if not (1 < first.variety <= MAX_CLASSES and 1 < second.variety <= MAX_CLASSES) or first.is_all_different:
        return False
    ours, theirs = first.sample.labels.codes, second.sample.labels.codes
    both = (ours != NO_LABEL) & (theirs != NO_LABEL)
    ours, theirs = ours[both].astype(np.int64), theirs[both]
    return len(np.unique(ours * MAX_CLASSES * 4 + theirs)) == len(np.unique(ours)) == len(np.unique(theirs)) > 1


def agree(first: Floats, second: Floats, tolerance: float) -> bool:
    both = np.isfinite(first) & np.isfinite(second)
    return bool(both.any() and np.all(np.abs(first[both] - second[both]) <= tolerance))
