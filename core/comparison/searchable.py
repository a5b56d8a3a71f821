"""Which columns may describe a weak spot.

One that was made from the outcome or the score would always give one, since rows with low scores are never flagged.
Such columns are known by their names or by their values.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.comparison.segments import names_grades
from core.comparison.traits import Trait, trait_of
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.groups import MOST_GROUPS
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.inference.sampling import seeded
from core.parallel import in_parallel
from core.reading.column import Column
from core.reading.table import Table
from core.roles import evidence
from core.roles.names import EXPORTED, Says, name_of

MOST_COLUMNS = 200
ROWS_SAMPLED = 20_000
FEWEST_ROWS = 20
# How nearly a column's bins must follow some values for it to count as made from them.
IN_ORDER, BOTH_IN_ORDER, GRADES_IN_ORDER, TELLS_THE_CLASS = 0.985, 0.95, 0.75, 0.92
MADE_FROM = "made from the outcome or the prediction"


@dataclass(frozen=True)
class Searchable:
    """`left_out` has the other columns that have no role, by what they hold."""

    traits: tuple[Trait, ...]
    left_out: dict[str, list[str]]


def _explained(codes: Ints, values: Floats) -> float:
    """The share of the values' variance that lies between the bins."""
    centred = values - values.mean()
    between = np.sum(np.bincount(codes, centred) ** 2 / np.maximum(np.bincount(codes), 1))
    return float(between / (centred @ centred)) if centred.any() else 0.0


def _order(codes: Ints, ranks: Floats) -> float:
    """1 if the bins are stretches of the ranks that don't overlap."""
    if len(codes) < FEWEST_ROWS:
        return 0.0
    at_most = 1 - float(np.sum((np.bincount(codes) / len(codes)) ** 3))
    return _explained(codes, ranks) / at_most if at_most else 0.0


def _ranks(values: Floats) -> Floats:
    return np.argsort(np.argsort(values, kind="stable")) * 1.0


def _tells(codes: Ints, classes: Ints) -> bool:
    """Whether the bins nearly give the class, or are filled only for a rare class, as a chargeback's date is."""
    count = int(classes.max()) + 1
    table = np.bincount(codes.astype(np.intp) * count + classes, minlength=(int(codes.max()) + 1) * count)
    table = table.reshape(-1, count)
    totals, sizes = table.sum(0), table.sum(1)
    if np.count_nonzero(totals) < 2 or len(codes) < max(FEWEST_ROWS, 3 * int(np.count_nonzero(sizes))):
        return False
    if len(codes) - table.max(1).sum() <= (1 - TELLS_THE_CLASS) * (len(codes) - totals.max()):
        return True
    unusual = totals - table[sizes.argmax()]
    rare = unusual.argmax()
    is_pure = unusual[rare] >= max(FEWEST_ROWS, 0.99 * unusual.sum(), 0.25 * totals[rare])
    return bool(is_pure and rare != totals.argmax())


class _Outputs:
    """The outcome and what the model made of it, to hold columns against."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._judged = np.flatnonzero(evaluation.judged)
        # In random order, so that ties are not ranked by where they stand in the file.
        rows = seeded().choice(self._judged, min(len(self._judged), ROWS_SAMPLED), replace=False)
        self._classes: list[Ints] = []
        self._series: list[tuple[Ints, Floats]] = []
        self._are_amounts = isinstance(evaluation, Regression)
        if isinstance(evaluation, Regression):
            actual, predicted = evaluation.actual[rows], evaluation.predicted[rows]
            with np.errstate(all="ignore"):
                errors = [actual - predicted, (actual - predicted) / actual, actual / predicted]
            self._series = [(rows, _ranks(one)) for one in (actual, predicted, *errors, *map(np.abs, errors[:2]))]
            return
        sizes = np.bincount(evaluation.truth[self._judged])
        self._judged = self._judged[:: 1 + sizes[sizes > 0].min() // ROWS_SAMPLED]
        truth = evaluation.truth[self._judged]
        self._classes = [truth]
        if isinstance(evaluation, Binary) and evaluation.has_scores:
            # Within one class, a column that says whether the model was right is also a stretch of scores.
            larger = rows[evaluation.truth[rows] == sizes.argmax()]
            self._series = [(own, _ranks(evaluation.scores[own])) for own in (rows, larger)]
            return
        assert isinstance(evaluation, Binary | Multiclass)
        predicted_class = evaluation.predicted if isinstance(evaluation, Multiclass) else evaluation.scores
        guesses = predicted_class[self._judged].astype(np.intp)
        self._classes += [guesses, (guesses == truth).astype(np.intp)]
        if evaluation.all_scores:
            self._series = [(rows, _ranks(np.max([one[rows] for one in evaluation.all_scores], axis=0)))]

    def made(self, trait: Trait) -> bool:
        orders = [_order(trait.codes[rows], ranks) for rows, ranks in self._series]
        if self._are_amounts and not trait.is_ordered and min(orders[:2]) > BOTH_IN_ORDER:
            orders = orders[2:]  # Products of very different sizes sort both the amounts and the forecasts.
        is_in_order = max(orders, default=0) >= (GRADES_IN_ORDER if names_grades(trait.name) else IN_ORDER)
        return is_in_order or any(_tells(trait.codes[self._judged], classes) for classes in self._classes)


def _by_name(column: Column, among: int) -> str | None:
    name = name_of(column.name)
    is_output = name.prediction >= Says.LIKELY or name.outcome is Says.SURELY or name.describes_a_score
    if is_output or (name.is_derived and column.is_numeric and not name.has_own_subject) or EXPORTED.match(column.name):
        return MADE_FROM
    is_few = column.variety <= MOST_GROUPS and not column.is_all_different
    return "IDs or free text" if not is_few and evidence.is_identifier(column, among) else None


def searchable(
    table: Table, evaluation: Evaluation, in_use: Collection[str], series: Collection[str] = ()
) -> Searchable:
    """`in_use` names the columns that have a role, and `series` those that are known to tell series apart."""
    left_out, traits, outputs = defaultdict[str, list[str]](list), list[Trait](), _Outputs(evaluation)
    columns = [column for column in table.columns if column.name not in in_use]

    def read(column: Column) -> Trait | str:
        if column.name in series:
            return trait_of(column)
        found = _by_name(column, len(table.columns)) or trait_of(column)
        return MADE_FROM if isinstance(found, Trait) and outputs.made(found) else found

    for column, found in zip(columns, in_parallel(read, columns[:MOST_COLUMNS]), strict=False):
        if isinstance(found, str):
            left_out[found].append(column.name)
        else:
            traits.append(found)
    if beyond := columns[MOST_COLUMNS:]:
        left_out[f"past the first {MOST_COLUMNS} columns"] = [column.name for column in beyond]
    return Searchable(tuple(traits), dict(left_out))
