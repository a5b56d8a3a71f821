"""One score in two columns, as a scorecard's points and its probability of default are, or a logit and its chance."""

import numpy as np

from core.arrays import Floats
from core.reading.table import Table
from core.roles.class_names import ClassFinder, side_named
from core.roles.names import Says, name_of
from core.roles.profile import Profile, Profiles

# With fewer different values, two columns can be in step by luck, or one is a label that was cut from the other.
FEWEST_VALUES = 10
MOST_TRIED = 30


def step_between(first: Floats, second: Floats) -> int:
    """1 if the second never falls as the first rises, -1 if it never rises, and else 0. Either may be rounded."""
    known = ~np.isnan(first)
    if not np.array_equal(known, ~np.isnan(second)):
        return 0
    first, second = first[known], second[known]
    if min(len(np.unique(one)) for one in (first, second)) < FEWEST_VALUES:
        return 0
    for way in (1, -1):
        ordered = way * second[np.lexsort((way * second, first))]
        if np.all(ordered[1:] >= ordered[:-1]):
            return way
    return 0


def _is_of_another_class(column: Profile, classes: tuple[str, ...], positive: str) -> bool:
    pointed = ClassFinder(classes).loosely(column.text) or side_named(column.text, classes)
    return pointed != positive if pointed else bool(column.name.is_negated)


def probabilities_behind(
    table: Table, score: str, lower_is_positive: bool, classes: tuple[str, ...], positive: str
) -> Profile | None:
    """The column that restates a plain score, taken this way round, as the probability of the positive class."""
    names = [name for name in table.names if name != score and name_of(name).prediction >= Says.LIKELY]
    if not names:
        return None
    profiles, way = Profiles.of(table), -1 if lower_is_positive else 1
    for column in (profiles[name] for name in names[:MOST_TRIED]):
        # A score that was only stretched from 0 to 1 promises no rate.
        is_promise = column.probabilities is not None and column.span != (0, 1)
        if is_promise and step_between(profiles[score].values, column.values) == way:
            return None if _is_of_another_class(column, classes, positive) else column
    return None
