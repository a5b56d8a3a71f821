"""How each column's values are spread in the rows in use, against a reference. It needs no outcomes."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.groups import MISSING, band_name
from core.inference.estimate import SIGNIFICANCE
from core.inference.holm import holm
from core.inference.homogeneity import Binned, same_spread_p_value, stability_index
from core.inference.sampling import Grouping
from core.inference.streaks import in_blocks, renumbered
from core.memo import once
from core.problems import InputError
from core.progress import checkpoint
from core.reading.column import SAMPLE_ROWS, Column
from core.reading.labels import label_key, label_order
from core.reading.table import Table
from core.roles import evidence
from core.roles.clusters import clusters_of
from core.roles.periods import periods_of
from core.roles.roles import Roles
from core.roles.time_axis import tells_time
from core.wording import number

# The usual line between a stable population and one that has shifted.
NOTABLE_INDEX = 0.1
# The index hardly feels a small bin: a rate of defaults that goes from 4% to 8% gives 0.03. So the outcome's classes
# and the blanks are also judged as rates.
NOTABLE_RATIO_OF_OUTCOME, NOTABLE_RATIO_OF_BLANKS, NOTABLE_GAP_OF_BLANKS = 1.1, 2, 0.02
TENTHS = 10
MOST_VALUES = 20
RARE_VALUES = "(other values)"
SEASONS = 4


@dataclass(frozen=True, eq=False)
class Population:
    """The rows of a table that have a prediction. `cluster` is the column that says which belong together."""

    table: Table
    roles: Roles
    evaluation: Evaluation
    cluster: Column | None
    time: Column | None = None

    @once
    def rows(self) -> Mask:
        return self.evaluation.rows_where(self.evaluation.truth >= UNKNOWN)

    @once
    def scores(self) -> dict[str, Floats]:
        """On each model's own scale, so that percentages can be held against probabilities."""
        return {name: one for model in self.roles.models for name, one in model.class_values(self.table).items()}

    @once
    def predictions(self) -> set[str | None]:
        return {*self.scores, *(model.label for model in self.roles.models)}

    @once
    def _clusters(self) -> Grouping | None:
        return self._clusters_among(self.rows)

    def _clusters_among(self, rows: Mask) -> Grouping | None:
        return Grouping(renumbered(clusters_of(self.cluster).codes[rows])) if self.cluster else None

    def binned(self, bins: Ints, size: int, rows: Mask) -> Binned:
        """`bins` has an entry for each of `rows`."""
        own = self.evaluation
        clusters = self._clusters if rows is self.rows else self._clusters_among(rows)
        return Binned.of(bins, size, None if own.weights is None else own.weights[rows], own.counted, clusters)


@dataclass(frozen=True, eq=False)
class Shift:
    """One column. `reference` and `current` are the shares in each of `bins`, and `parts` add up to the index.

    `place_each_row` works out the bin of each row of the current table, or -1. Only a large shift gets `medians`, the
    reference's and the current one, and is checked for whether the column `wanders` along the reference's own time.
    `moved_rate` is the place of a bin whose share moved notably, whatever the index says.
    """

    column: str
    bins: tuple[str, ...]
    place_each_row: Callable[[], Ints]
    reference: Floats
    current: Floats
    parts: Floats
    p_value: float | None
    p_value_holm: float | None = None
    medians: tuple[float, ...] = ()
    wanders: bool = False
    is_outcome: bool = False
    moved_rate: int | None = None

    @property
    def psi(self) -> float:
        return float(self.parts.sum())

    @property
    def is_beyond_chance(self) -> bool:
        return self.p_value_holm is not None and self.p_value_holm < SIGNIFICANCE

    @property
    def is_large(self) -> bool:
        return self.psi >= NOTABLE_INDEX or self.moved_rate is not None

    @property
    def changed(self) -> bool:
        return self.is_beyond_chance and self.is_large


@dataclass(frozen=True, eq=False)
class Drift:
    """`shifts` come largest first. `passed_over` names the columns that were not compared, under each reason."""

    shifts: tuple[Shift, ...]
    passed_over: dict[str, list[str]]


def _tenths(reference: Floats, weights: Floats, current: Floats) -> Floats:
    """Edges, each the lowest value of its bin. A value that fills more than a tenth gets a bin of its own."""
    known = np.isfinite(reference)
    if not known.any():
        return np.empty(0)
    reference, weights = reference[known], weights[known]
    # From the top down, so that a tenth ends just before its edge.
    order = np.argsort(-reference)
    above = np.cumsum(weights[order])
    places = np.searchsorted(above, np.arange(1, TENTHS) / TENTHS * above[-1] * (1 - 1e-12))
    edges, repeats = np.unique([*reference[order[places]], reference[order[-1]]], return_counts=True)
    after = [
        min(np.min(values, where=values > tie, initial=np.inf) for values in (reference, current))
        for tie in edges[repeats > 1]
    ]
    # What lies below the whole reference joins its lowest bin, unless that is one value.
    edges = np.unique([*edges[int(repeats[0] == 1) :], *after])
    finite: Floats = edges[np.isfinite(edges)]
    return finite


def _range_names(edges: Floats) -> list[str]:
    digits = next((d for d in range(3, 17) if len({number(edge, d) for edge in edges}) == len(edges)), 17)
    texts = [number(edge, digits) for edge in edges]
    return [band_name(low, high) for low, high in pairwise([None, *texts, None])] if texts else ["any number"]


def _by_tenths(reference: Floats, weights: Floats, current: Floats) -> tuple[list[str], list[Ints]]:
    edges = _tenths(reference, weights, current)
    names, bins = _range_names(edges), []
    for values in (reference, current):
        bins.append(np.where(np.isnan(values), len(names), np.searchsorted(edges, values, side="right")))
    for place, (edge, end) in enumerate(pairwise([*edges, np.inf]), start=1):
        if not any(np.any((values > edge) & (values < end)) for values in (reference, current)):
            names[place] = number(edge, 6)
    return names, bins


def _by_value(sides: Sequence[tuple[Column, Mask, Floats]]) -> tuple[list[str], list[Ints]]:
    """The commonest values keep a bin of their own. Going by one side alone would pick those that chance set apart."""
    totals: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    keys = [[label_key(name) for name in column.labels.names] for column, _, _ in sides]
    for (column, rows, weights), own in zip(sides, keys, strict=True):
        sums = np.bincount(column.labels.codes[rows].astype(np.intp) + 1, weights, len(own) + 1)[1:]
        totals.update(dict(zip(own, sums.tolist(), strict=True)))
        spelled |= zip(own, column.labels.names, strict=True)
    kept = sorted(heapq.nsmallest(MOST_VALUES, totals, key=lambda key: (-totals[key], key)), key=label_order)
    place = {key: at for at, key in enumerate(kept)}
    bins = [
        column.labels.mapped([place.get(key, len(kept)) for key in own], len(kept) + 1)[rows]
        for (column, rows, _), own in zip(sides, keys, strict=True)
    ]
    return [*(spelled[key] for key in kept), RARE_VALUES], bins


def _bins(
    name: str, sides: Sequence[Population], columns: Sequence[Column]
) -> tuple[list[str], list[Ints], list[Mask], list[Floats]]:
    """The bins' names, and for each side: the bins of the rows that count, which those are, and any numbers cut."""
    # Outcomes that are still to come are no change in the outcomes.
    is_outcome = name == sides[1].roles.actual
    rows = [side.evaluation.judged if is_outcome else side.rows for side in sides]
    weights = [side.evaluation.weights_of(own) for side, own in zip(sides, rows, strict=True)]
    is_score = all(name in side.scores for side in sides)
    is_few = all(one.variety <= TENTHS and len(one.labels.names) <= TENTHS for one in columns)
    if is_score or (all(one.is_numeric or not one.variety for one in columns) and not is_few):
        values = [side.scores[name] if is_score else one.numbers for side, one in zip(sides, columns, strict=True)]
        values = [one[own] for one, own in zip(values, rows, strict=True)]
        names, bins = _by_tenths(values[0], weights[0], values[1])
    else:
        values = []
        names, bins = _by_value(list(zip(columns, rows, weights, strict=True)))
    return [*names, MISSING], bins, rows, values


def _median(values: Floats, weights: Floats) -> float:
    known = np.isfinite(values)
    return float(np.quantile(values[known], 0.5, weights=weights[known], method="inverted_cdf"))


def _wanders(side: Population, bins: Ints, size: int, rows: Mask, index: float) -> bool:
    """Whether some quarter of the rows, in time order, is at least half as far from the others as `index` says.

    The index grows with the square of a distance.
    """
    if side.time is None:
        return False
    seasons = in_blocks(renumbered(periods_of(side.time)[rows]), side.evaluation.weights_of(rows), SEASONS)
    for season in range(seasons.max() + 1 if seasons.any() else 0):
        parts = []
        for kept in (seasons == season, seasons != season):
            among = rows.copy()
            among[rows] = kept
            parts.append(side.binned(bins[kept], size, among))
        p_value = same_spread_p_value(*parts)
        is_clear = p_value is not None and p_value < SIGNIFICANCE / SEASONS
        if is_clear and stability_index(*parts).sum() >= max(NOTABLE_INDEX * (index >= NOTABLE_INDEX), index / 4):
            return True
    return False


def _moved_rate(shift: Shift, holds_classes: bool) -> int | None:
    low, high = np.sort([shift.reference, shift.current], axis=0)
    if shift.is_outcome and holds_classes:
        # Two classes move by the same points, and the rarer one says more.
        moves = (high > NOTABLE_RATIO_OF_OUTCOME * low) * (high - low - 1e-9 * high)
        return int(moves.argmax()) if moves.max() > 0 else None
    has_moved = high[-1] >= max(NOTABLE_RATIO_OF_BLANKS * low[-1], low[-1] + NOTABLE_GAP_OF_BLANKS)
    return len(high) - 1 if shift.bins[-1] == MISSING and has_moved and shift.psi < NOTABLE_INDEX else None


def _shift(name: str, sides: Sequence[Population], columns: Sequence[Column]) -> Shift:
    names, bins, rows, values = _bins(name, sides, columns)
    before, after = (side.binned(own, len(names), used) for side, own, used in zip(sides, bins, rows, strict=True))
    shown = np.flatnonzero(before.totals + after.totals)
    shares = before.shares[shown], after.shares[shown], stability_index(before, after)[shown]

    def place_each_row() -> Ints:
        _, bins, rows, _ = _bins(name, sides, columns)
        places = np.full(len(rows[1]), -1, np.int8)
        places[rows[1]] = np.searchsorted(shown, bins[1])
        return places

    shift = Shift(name, tuple(names[at] for at in shown), place_each_row, *shares, same_spread_p_value(before, after))
    shift = replace(shift, is_outcome=name == sides[1].roles.actual)
    shift = replace(shift, moved_rate=_moved_rate(shift, holds_classes=not values))
    if not shift.is_large:
        return shift
    if shift.moved_rate is None and values and all(np.isfinite(one).any() for one in values):
        weights = (side.evaluation.weights_of(own) for side, own in zip(sides, rows, strict=True))
        shift = replace(shift, medians=tuple(map(_median, values, weights)))
    return replace(shift, wanders=_wanders(sides[0], bins[0], len(names), rows[0], shift.psi))


def _reason_to_pass_over(sides: Sequence[Population], columns: Sequence[Column]) -> str | None:
    name, roles = columns[1].name, sides[1].roles
    if name in sides[1].predictions:
        return None
    if name == roles.actual:
        return None if all(side.evaluation.size for side in sides) else "without outcomes on one side"
    if name == roles.time or tells_time(columns[1]):
        return "dates"
    for side, column in zip(sides, columns, strict=True):
        if column is side.cluster or evidence.is_identifier(column, len(side.table.columns)):
            return "IDs"
        if not column.is_numeric and (evidence.is_free_text(column) or column.variety > SAMPLE_ROWS / 2):
            return "free text"
    if columns[0].is_numeric != columns[1].is_numeric and min(one.variety for one in columns) > MOST_VALUES:
        return "numbers on one side and text on the other"
    return None


def drift_between(reference: Population, current: Population, apart: Collection[str]) -> Drift:
    """`apart` are columns that say nothing of the cases, such as the one that marks the reference's rows."""
    sides, shifts, passed_over = (reference, current), [], defaultdict[str, list[str]](list)
    for place, column in enumerate(current.table.columns):
        checkpoint(place / len(current.table.columns))
        if column.name in apart and column.name not in current.predictions:
            continue
        other = reference.table.find(column.name)
        if other is None:
            passed_over["not in the reference"].append(column.name)
            continue
        try:
            if reason := _reason_to_pass_over(sides, (other, column)):
                passed_over[reason].append(column.name)
            else:
                shifts.append(_shift(column.name, sides, (other, column)))
        except InputError:
            passed_over["numbers whose decimal mark is in doubt"].append(column.name)
    if gone := [
        one.name for one in reference.table.columns if one.name not in apart and not current.table.find(one.name)
    ]:
        passed_over["only in the reference"] = gone
    p_values = holm([one.p_value for one in shifts])
    shifts = [replace(one, p_value_holm=p_value) for one, p_value in zip(shifts, p_values, strict=True)]
    return Drift(tuple(sorted(shifts, key=lambda one: -one.psi)), dict(passed_over))
