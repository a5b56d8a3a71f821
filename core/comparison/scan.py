"""Counts the rows in every bin and pair of bins, and proposes the places that look worst. It tests nothing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.arrays import Floats, Ints
from core.comparison.traits import Run, Trait
from core.comparison.weaknesses import Errors, Weakness, is_material
from core.inference.estimate import SIGNIFICANCE
from core.inference.sampling import Sampling
from core.parallel import in_parallel
from core.progress import checkpoint

# Beyond this many columns, pairs are counted for those that look worst alone. The correction is still for all pairs.
MOST_COLUMNS_PAIRED = 30
ROWS_AT_ONCE = 1 << 16
# A likelihood ratio this far short of its mark may still pass the exact test.
LENIENCE = 7

# One trait or two, by their places in the file's order.
Traits = tuple[int, ...]
Tables = dict[Traits, Floats]


@dataclass(frozen=True)
class Place:
    traits: Traits
    runs: tuple[Run, ...]


@dataclass(frozen=True)
class Lead:
    """`evidence` is twice the log likelihood ratio, as if the rows were independent."""

    place: Place
    weakness: Weakness
    evidence: float


def _divergence(rate: Floats, usual: Floats | float) -> Floats:
    usual = np.clip(usual, 1e-12, 1 - 1e-12)
    rate = np.clip(rate, 1e-15, 1 - 1e-15)
    found: Floats = rate * np.log(rate / usual) + (1 - rate) * np.log((1 - rate) / (1 - usual))
    return found


def _as_the_others_fare(sums: Floats, whole: Floats) -> Floats:
    """The rate to expect from the other rows alone, since a large place raises what is expected of itself."""
    size, failed, likely, expected = (total - own for total, own in zip(whole, sums, strict=True))
    odds = sums[3] / (sums[2] - sums[3]) * np.fmin(failed / (size - failed) * (likely - expected) / expected, 1)
    rate: Floats = odds / (1 + odds)
    return rate


def _evidence(sums: Floats, whole: Floats, weakness: Weakness, however_slight: bool) -> Floats:
    """`sums` are each place's rows and failures, and the two as expected."""
    (size, failed, likely, expected), found = sums, np.zeros(sums.shape[1:])
    with np.errstate(all="ignore"):
        rate = failed / size
        usual = (whole[1] - failed) / (whole[0] - size) if weakness.expected is None else expected / likely
        kept = (size > 1e-6) & (whole[0] - size > 1e-6) & (rate > usual)
        if not however_slight:
            kept &= is_material(rate, usual if weakness.promised is None else _as_the_others_fare(sums, whole))
    size, rate = size[kept], rate[kept]
    if weakness.expected is not None:
        found[kept] = 2 * size * _divergence(rate, usual[kept])
    elif len(size):
        pooled = whole[1] / whole[0]
        found[kept] = 2 * (size * _divergence(rate, pooled) + (whole[0] - size) * _divergence(usual[kept], pooled))
    return found


class Scan:
    """`codes` has each trait's bins for the judged rows. A table has four sums for each weakness, by bin."""

    def __init__(self, traits: Sequence[Trait], codes: Sequence[Ints], errors: Errors, sampling: Sampling) -> None:
        self._traits, self._codes, self._states, self._weights = traits, codes, errors.states, sampling.weights
        self._weaknesses = [one for family in errors.families for one in family]
        self._sums = np.vstack([self._sums_of(one, sampling) for one in self._weaknesses])
        self.runs = [
            one.runs(np.bincount(own, minlength=one.size) * 1.0) for one, own in zip(traits, codes, strict=True)
        ]
        self._covers = [
            np.array([[first <= place <= last for place in range(trait.size)] for first, last in runs], float)
            for trait, runs in zip(traits, self.runs, strict=True)
        ]
        usable, sizes = [place for place, runs in enumerate(self.runs) if runs], list(map(len, self.runs))
        pairs = (sum(sizes) ** 2 - sum(size * size for size in sizes)) // 2
        self.places = sum(sizes) + pairs
        # Bonferroni's correction. Single columns get as much of the chance of a false alarm as all the pairs.
        self._tests = {
            order: count * len(self._weaknesses) * (1 + bool(pairs)) for order, count in ((1, sum(sizes)), (2, pairs))
        }
        self.tables = self.counted([(place,) for place in usable])
        if len(usable) > MOST_COLUMNS_PAIRED:
            strongest = {
                at: max(self.evidence(self.tables, (at,), one).max() for one in self._weaknesses) for at in usable
            }
            usable = sorted(sorted(usable, key=lambda at: -strongest[at])[:MOST_COLUMNS_PAIRED])
        self.paired = len(usable)
        self.tables |= self.counted(list(combinations(usable, 2)))

    def _sums_of(self, weakness: Weakness, sampling: Sampling) -> Floats:
        """What a row in each state adds. Sampling weights are scaled to add up to the effective number of rows."""
        expected = 0.0 if weakness.expected is None else weakness.expected
        likely = weakness.among if weakness.likely is None else weakness.likely
        sums: Floats = np.array([weakness.among, weakness.among & weakness.fails, likely, likely * expected], float)
        if (
            sampling.counted
            or sampling.weights is None
            or not len(own := sampling.weights[weakness.among[self._states]])
        ):
            return sums
        return sums * float(own.sum() / (own @ own))

    def tests_like(self, place: Place) -> int:
        return self._tests[len(place.traits)]

    def _mark(self, place: Place) -> float:
        """About the evidence that it takes to pass."""
        return 2 * math.log(self.tests_like(place) / SIGNIFICANCE)

    def counted(self, wanted: Sequence[Traits], rows: Ints | slice = slice(None)) -> Tables:
        states, count = self._states[rows], self._sums.shape[1]
        weights = None if self._weights is None else self._weights[rows]
        codes = {at: self._codes[at][rows] for at in {at for traits in wanted for at in traits}}

        def with_first(first: int) -> Tables:
            """A stretch of rows at a time, which stays in the processor's cache for all the second columns."""
            own = [traits for traits in wanted if traits[0] == first]
            stride = self._traits[first].size * count
            totals = {traits: np.zeros(math.prod(self._traits[at].size for at in traits) * count) for traits in own}
            for start in range(0, len(states), ROWS_AT_ONCE):
                part = slice(start, start + ROWS_AT_ONCE)
                base = codes[first][part].astype(np.int32) * count + states[part]
                for traits, total in totals.items():
                    cells = base + codes[traits[1]][part] * np.int32(stride) if len(traits) > 1 else base
                    total += np.bincount(cells, None if weights is None else weights[part], len(total))
            shapes = {traits: [self._traits[at].size for at in reversed(traits)] for traits in own}
            return {one: (total.reshape(*shapes[one], count) @ self._sums.T).T for one, total in totals.items()}

        tables: Tables = {}
        for own in in_parallel(with_first, sorted({traits[0] for traits in wanted})):
            checkpoint()
            tables |= own
        return tables

    def evidence(self, tables: Tables, traits: Traits, weakness: Weakness, however_slight: bool = False) -> Floats:
        """For each run of one trait, or each pair of runs of two. A slight excess gets none, unless asked."""
        table = tables[traits][4 * self._weaknesses.index(weakness) :][:4]
        sums = table @ self._covers[traits[-1]].T
        sums = self._covers[traits[0]] @ sums if len(traits) > 1 else sums
        return _evidence(sums, table.reshape(4, -1).sum(1), weakness, however_slight)

    def _leads(self, tables: Tables, weakness: Weakness) -> Iterator[Lead]:
        for traits in tables:
            checkpoint()
            found = self.evidence(tables, traits, weakness)
            # One column may have several values that are weak, each for a reason of its own.
            for flat in np.argsort(-found)[:3] if len(traits) == 1 else [found.argmax()]:
                at = np.unravel_index(flat, found.shape)
                runs = tuple(self.runs[trait][run] for trait, run in zip(traits, at, strict=True))
                yield Lead(Place(traits, runs), weakness, float(found[at]))

    def margin(self, lead: Lead) -> float:
        return lead.evidence - self._mark(lead.place)

    def leads(self, tables: Tables, weakness: Weakness) -> Iterator[Lead]:
        """Those that may pass, the strongest first. A pair leads only if its second column adds something."""
        found = (one for one in self._leads(tables, weakness) if one.evidence and self.margin(one) > -LENIENCE)
        return (one for one in sorted(found, key=self.margin, reverse=True) if not self.enough_alone(tables, one))

    def enough_alone(
        self, tables: Tables, lead: Lead, design_effect: float = 1, however_slight: bool = False
    ) -> list[Lead]:
        """The halves of a pair that explain nearly as much as it does, the stronger first."""
        halves = []
        for at, run in zip(lead.place.traits, lead.place.runs, strict=True) if len(lead.place.traits) > 1 else ():
            evidence = self.evidence(tables, (at,), lead.weakness, however_slight)[self.runs[at].index(run)]
            half = Lead(Place((at,), (run,)), lead.weakness, evidence)
            gain, price = (lead.evidence - evidence) / design_effect, self._mark(lead.place) - self._mark(half.place)
            if evidence and gain < price:
                halves.append(half)
        return sorted(halves, key=self.margin, reverse=True)
