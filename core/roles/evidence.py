"""What a column's values say about it. Most of this looks at a sample of the rows."""

import numpy as np

from core.arrays import Floats
from core.reading.column import Column
from core.reading.labels import NO_LABEL
from core.reading.limits import MAX_CLASSES
from core.roles import names

MOST_NUMERIC_CLASSES = 20


def sampled(column: Column) -> Floats:
    values = column.sample.numbers
    return values[~np.isnan(values)]


def is_whole(column: Column) -> bool:
    values = sampled(column)
    return bool(np.all(np.isfinite(values) & (values == np.round(values))))


def could_hold_classes(column: Column) -> bool:
    return 0 < column.variety <= MAX_CLASSES and (not column.is_numeric or column.variety <= 20 or is_whole(column))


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
    values = sampled(column) if column.is_numeric else np.empty(0)
    return len(values) > 0 and bool(values.min() >= 0 and values.max() <= 1)


def is_identifier(column: Column, among: int) -> bool:
    """`among` is the number of columns in the table."""
    if names.outcome_strength(column.name) > 1 or names.prediction_strength(column.name):
        return False
    if names.says(column.name, names.IDENTIFIER):
        return column.variety > 2 or column.is_all_different
    if not column.is_all_different or column.variety < 4:
        return False
    if not column.is_numeric:
        return column.variety > MOST_NUMERIC_CLASSES or column.name == "Row name"
    if column.own_mark or not is_whole(column):
        return False
    # pandas and R write row numbers first and unnamed, and a split shuffles them.
    if column.name.lower().endswith("id") or (among > 2 and column.name in ("Column 1", "Row name")):
        return True
    return among > 2 and bool(np.all(np.diff(column.numbers[:50]) == 1))


def is_likely_weight(column: Column) -> bool:
    named = names.says(column.name, names.WEIGHT - {"w"}) and len(names.words(column.name)) <= 2
    named = named or names.says_only(column.name, names.WEIGHT | names.COUNT | {"row", "num", "star"})
    return named and column.is_numeric


def are_relabelled(first: Column, second: Column) -> bool:
    """Whether two columns put the rows in the same groups under other names."""
    if not (1 < first.variety <= 50 and 1 < second.variety <= 50) or first.is_all_different:
        return False
    ours, theirs = first.sample.labels.codes, second.sample.labels.codes
    both = (ours != NO_LABEL) & (theirs != NO_LABEL)
    pairs = set(zip(ours[both].tolist(), theirs[both].tolist(), strict=True))
    return len(pairs) == len({pair[0] for pair in pairs}) == len({pair[1] for pair in pairs}) > 1


def _agree(first: Floats, second: Floats, tolerance: float) -> bool:
    both = np.isfinite(first) & np.isfinite(second)
    return bool(both.any() and np.all(np.abs(first[both] - second[both]) <= tolerance))


def sum_to_one(columns: list[Column]) -> bool:
    with np.errstate(invalid="ignore"):
        total = np.sum([column.sample.numbers for column in columns], axis=0)
    ones = np.ones_like(total)
    return _agree(total, ones, 0.0051 * len(columns)) or _agree(total / 100, ones, 0.0051 * len(columns))


def is_restated(copy: Column, probability: Column) -> bool:
    """Whether `copy` is the same probability as a logit, a percent or a complement."""
    ours, theirs = copy.sample.numbers, probability.sample.numbers
    with np.errstate(over="ignore"):
        forms = (1 / (1 + np.exp(-ours)), ours / 100, 1 - ours)
    return lies_in_unit_range(probability) and any(_agree(form, theirs, 0.0051) for form in forms)


def r_squared(actual: Column, prediction: Column) -> float:
    values, predicted = actual.sample.numbers, prediction.sample.numbers
    both = np.isfinite(values) & np.isfinite(predicted)
    if both.sum() < 2 or np.ptp(values[both]) == 0:
        return -np.inf
    with np.errstate(all="ignore"):
        return float(1 - np.mean((values[both] - predicted[both]) ** 2) / np.var(values[both]))
