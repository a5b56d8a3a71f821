"""A column as the search for weak spots sees it: a few bins, and the runs of bins that a filter can name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.groups import MISSING, MOST_GRADES, MOST_GROUPS, band_name, edge_text
from core.memo import once_each
from core.problems import InputError
from core.reading.column import Column
from core.reading.dates import days_of, holds_dates
from core.reading.numbers import typed_number

# The tenths, and the ends more finely, where models tend to go wrong.
_SHARES = np.array([0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.98])
_INNER_LENGTHS = (1, 2, 4)
# A range with more of the rows than this is the usual case, and no spot.
WIDEST_RANGE = 0.6
LONGEST_VALUE = 60

# The first and the last bin.
Run = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Trait:
    """`codes` has each row's bin. The first `named` have values, the next is for blanks, and the last for the rest.

    `spell` gives the filter for a run of those with values.
    """

    name: str
    codes: Ints
    named: int
    is_ordered: bool
    spell: Callable[[int, int], str]

    @property
    def size(self) -> int:
        return self.named + 2

    def value_of(self, run: Run) -> str:
        return MISSING if run[0] == self.named else self.spell(*run)

    def runs(self, sizes: Floats) -> list[Run]:
        """Those worth a test, when the bins hold this many rows."""
        runs = [(place, place) for place in range(self.named + 1) if 0 < sizes[place] < sizes.sum()]
        filled = np.flatnonzero(sizes[: self.named]).tolist() if self.is_ordered else []
        for start, first in enumerate(filled):
            for stop, last in enumerate(filled[start + 1 :], start + 2):
                is_tail = start == 0 or stop == len(filled)
                is_narrow = sizes[first : last + 1].sum() <= WIDEST_RANGE * sizes.sum()
                runs += [(first, last)] if is_narrow and (is_tail or stop - start in _INNER_LENGTHS) else []
        return runs

    def widened(self, run: Run) -> Run:
        """A weakness seldom ends just at a bin's edge."""
        if not self.is_ordered or run[0] == self.named:
            return run
        return max(run[0] - 1, 0), min(run[1] + 1, self.named - 1)


def _round_edges(ascending: Floats) -> list[float]:
    """Each is as round as the distance to its neighbours allows."""
    exact = np.unique(np.append(ascending[(_SHARES * len(ascending)).astype(int)], ascending[0]))
    if len(exact) == 1:  # Nearly all the rows share the lowest value.
        return [float(ascending[np.searchsorted(ascending, exact[0], "right")])]
    gaps = np.diff(exact)
    nearest = np.minimum(gaps, np.append(gaps[1:], np.inf))
    digits = -np.floor(np.log10(nearest) - 0.3).astype(int)
    return sorted({round(edge, own) for edge, own in zip(exact[1:].tolist(), digits.tolist(), strict=True)})


def _binned(values: Floats, edges: Sequence[float]) -> Ints:
    """For a few edges, comparing is many times faster than a binary search."""
    codes = np.isnan(values) * np.uint8(len(edges) + 1)
    for edge in edges:
        codes += values >= edge
    return codes


def _ends(edges: Sequence[str], first: int, last: int) -> tuple[str | None, str | None]:
    return edges[first - 1] if first else None, edges[last] if last < len(edges) else None


def _of_numbers(column: Column) -> Trait | str:
    values = replace(column).numbers  # What is parsed from a copy is let go again, and only a byte a row is kept.
    ascending = np.sort(values[np.isfinite(values)])
    if not len(ascending):
        return _of_text(column)
    distinct = ascending[np.append(True, ascending[1:] > ascending[:-1])]
    is_few = len(distinct) <= MOST_GRADES
    edges = [edge_text(edge, column) for edge in (distinct[1:].tolist() if is_few else _round_edges(ascending))]
    own = [edge_text(value, column) for value in distinct.tolist()] if is_few and np.isinf(values).sum() == 0 else []
    # The trait is kept for as long as the column lives, so `spell` must not hold the column.
    lowest = edge_text(float(distinct[0]), column)

    def spell(first: int, last: int) -> str:
        low, high = _ends(edges, first, last)
        if own and first == last:
            return own[first]
        if own and low and high:
            return f"{low} to {own[last]}"
        return band_name(low, high) if low or high else f"{lowest} or more"

    return Trait(column.name, _binned(values, list(map(typed_number, edges))), len(edges) + 1, True, spell)


def _of_dates(column: Column) -> Trait | str:
    days = days_of(column)
    numbers = np.where(np.isnat(days), np.nan, days.astype(float))
    ascending = np.sort(numbers[~np.isnan(numbers)])
    if not len(ascending):
        return _of_text(column)
    starts = np.unique(np.append(ascending[(_SHARES * len(ascending)).astype(int)], ascending[0]))
    texts = starts.astype("datetime64[D]").astype(str).tolist()

    def spell(first: int, last: int) -> str:
        low, high = _ends(texts[1:], first, last)
        if not high:
            return f"{texts[first]} or later"
        return f"{low} to {np.datetime64(high) - 1}" if low else f"before {high}"

    return Trait(column.name, _binned(numbers, starts[1:].tolist()), len(starts), True, spell)


def _of_text(column: Column) -> Trait | str:
    sample = column.sample.labels
    commonest = np.argsort(-sample.counts, kind="stable")[:MOST_GROUPS]
    lengths = [len(sample.names[code]) for code in commonest]
    if lengths and (sample.counts[commonest].mean() < 2 or np.median(lengths) > LONGEST_VALUE):
        return "IDs or free text"
    if sample.counts[commonest].sum() < 0.2 * sample.counts.sum():
        return "too many values"
    labels = column.labels
    kept = sorted(np.argsort(-labels.counts, kind="stable")[:MOST_GROUPS].tolist())
    places = np.full(len(labels.names), len(kept) + 1)
    places[kept] = range(len(kept))
    names = [labels.names[code] for code in kept]
    codes = labels.mapped(places.tolist(), len(kept), np.uint8)
    return Trait(column.name, codes, len(kept), False, lambda first, last: names[first])


@once_each
def trait_of(column: Column) -> Trait | str:
    """Or what the column holds that makes it none. The bins come from the whole file, as those of segments do."""
    try:
        read = _of_dates if holds_dates(column) else _of_numbers if column.is_numeric else _of_text
        return read(column)
    except InputError:
        return "dates or numbers that can be read in two ways"
