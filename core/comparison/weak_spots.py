"""The kinds of row on which a model does worst, over every column and pair of columns.

The strongest lead gets an exact test, corrected for all the places that were looked at. If it passes, its rows are
taken out before the search goes on, so that it can't be found again under another description.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Mask
from core.comparison.scan import Lead, Place, Scan, Tables
from core.comparison.traits import Trait
from core.comparison.weaknesses import Finding, Kind, Weakness, errors_of
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.inference.estimate import SIGNIFICANCE
from core.inference.excess import Excess, excess
from core.inference.sampling import sampling_of
from core.metrics.counts import false_positive_rate, recall
from core.progress import checkpoint
from core.roles.roles import Pairs

MOST_SPOTS = 8
# With clusters, many leads are chance. The search gives up after this many in a row.
MOST_FALSE_LEADS = 25
# Once a spot has passed, another way to describe it is one more test, and no new search.
CLEAR_IN_A_KNOWN_SPOT = 0.001


@dataclass(frozen=True, eq=False)
class WeakSpot:
    """`where` are the filters for its `rows`. `p_value` is corrected for the whole search.

    `inside` has an entry for each judged row. Under another rule than that of the search, there is no `p_value`.
    """

    where: Pairs
    rows: int
    finding: Finding
    p_value: float | None
    inside: Mask


@dataclass(frozen=True)
class WeakSpots:
    """The worst is first. `places` were looked at, in these `columns`, of which `paired` were also taken in pairs."""

    spots: tuple[WeakSpot, ...] = ()
    columns: tuple[str, ...] = ()
    paired: int = 0
    places: int = 0


class _Search:
    def __init__(self, model: Model, traits: Sequence[Trait]) -> None:
        judged = model.evaluation.judged
        self._traits, self._sampling, self.errors = traits, sampling_of(model.evaluation), errors_of(model)
        self._codes = [trait.codes if judged.all() else trait.codes[judged] for trait in traits]
        self.scan = Scan(traits, self._codes, self.errors, self._sampling)

    def _rows_in(self, place: Place, widened: bool = False) -> Mask:
        rows = np.ones(len(self.errors.states), bool)
        for at, run in zip(place.traits, place.runs, strict=True):
            first, last = self._traits[at].widened(run) if widened else run
            rows &= (self._codes[at] >= first) & (self._codes[at] <= last)
        return rows

    def _tested(self, weakness: Weakness, inside: Mask, left: Mask) -> Excess:
        states = self.errors.states
        rows = np.flatnonzero(left & weakness.among[states])
        own, inside = states[rows], inside[rows]
        expected = None
        if weakness.expected is not None and weakness.promised is not None:
            weights = inside * (1.0 if self._sampling.weights is None else self._sampling.weights[rows])
            expected = max(weakness.expected[own], weakness.promised[rows], key=lambda chances: chances @ weights)
        return excess(self._sampling, rows, inside, weakness.fails[own], expected)

    def _spot(self, place: Place, weakness: Weakness, left: Mask) -> tuple[WeakSpot, float] | None:
        """If it passes, with the design effect."""
        checkpoint()
        inside = self._rows_in(place)
        test = self._tested(weakness, inside, left)
        p_value = test.p_value * self.scan.tests_like(place)
        if not (p_value < SIGNIFICANCE and (finding := self.errors.finding(weakness, inside))):
            return None
        traits = (self._traits[at] for at in place.traits)
        where = tuple((trait.name, trait.value_of(run)) for trait, run in zip(traits, place.runs, strict=True))
        return WeakSpot(where, int(np.count_nonzero(inside)), finding, p_value, inside), test.design_effect

    def _simplest(
        self, lead: Lead, family: Sequence[Weakness], tables: Tables, left: Mask
    ) -> tuple[WeakSpot, Place] | None:
        """In one column if that explains it nearly as well, and by the plainest weakness that holds there."""
        if not (found := self._spot(lead.place, lead.weakness, left)):
            return None
        (spot, design_effect), place = found, lead.place
        for parent in self.scan.parents(tables, lead):
            # Clusters inflate the evidence, and so also what a second column seems to add.
            gain = (lead.evidence - parent.evidence) / max(design_effect * self._sampling.counted, 1)
            is_enough = gain < self.scan.mark(lead.place) - self.scan.mark(parent.place)
            if is_enough and (found := self._spot(parent.place, lead.weakness, left)):
                spot, place = found[0], parent.place
                break
        for weakness in family[: family.index(lead.weakness)]:
            is_clear = self._tested(weakness, spot.inside, left).p_value < CLEAR_IN_A_KNOWN_SPOT
            if is_clear and (finding := self.errors.finding(weakness, spot.inside)):
                return replace(spot, finding=finding), place
        return spot, place

    def spots_of(self, family: Sequence[Weakness]) -> list[WeakSpot]:
        tables, left, spots = self.scan.tables, np.ones(len(self.errors.states), bool), list[WeakSpot]()
        while len(spots) < MOST_SPOTS // len(self.errors.families):
            leads = self.scan.leads(tables, family)[:MOST_FALSE_LEADS]
            if not (found := next(filter(None, (self._simplest(one, family, tables, left) for one in leads)), None)):
                break
            spots.append(found[0])
            taken = left & self._rows_in(found[1], widened=True)
            gone = self.scan.counted(list(tables), np.flatnonzero(taken))
            tables, left = {traits: table - gone[traits] for traits, table in tables.items()}, left & ~taken
        return spots


def _stake(spot: WeakSpot) -> tuple[bool, float]:
    """Spots with a price come before those without."""
    money = spot.finding.money
    return money is not None, spot.finding.excess if money is None else money


def weak_spots(model: Model, traits: Sequence[Trait]) -> WeakSpots:
    """For a model with outcomes."""
    if not traits:
        return WeakSpots()
    search = _Search(model, traits)
    found = sorted((spot for one in search.errors.families for spot in search.spots_of(one)), key=_stake, reverse=True)
    spots = [spot for place, spot in enumerate(found) if all(spot.where != other.where for other in found[:place])]
    columns = tuple(trait.name for trait, runs in zip(traits, search.scan.runs, strict=True) if runs)
    return WeakSpots(tuple(spots), columns, search.scan.paired, search.scan.places)


class Followed:
    """Spots that were found under one rule, with their rows sorted so that their figures can follow a moving cutoff."""

    def __init__(self, found: WeakSpots, model: Model) -> None:
        self.found, self._rule, self._parts = found, model.rule, dict[WeakSpot, Binary]()
        for spot in found.spots:
            if spot.finding.kind in (Kind.MISSED, Kind.FALSE_ALARMS):
                self._parts[spot] = model.binary.subset(np.flatnonzero(model.binary.judged)[spot.inside])
                self._parts[spot].warm_up()

    def _moved(self, spot: WeakSpot, model: Model) -> WeakSpot:
        if spot not in self._parts:
            return spot
        own = model.rule.counts(self._parts[spot])
        rest = Confusion(*np.subtract(model.counts.cells, own.cells))
        is_missed = spot.finding.kind is Kind.MISSED
        metric, errors, size = (
            (recall, own.fn, own.positives) if is_missed else (false_positive_rate, own.fp, own.negatives)
        )
        value, elsewhere = float(metric.of(own)), float(metric.of(rest))
        beyond = (elsewhere - value) * metric.better * size
        return replace(spot, finding=Finding(spot.finding.kind, metric, value, elsewhere, errors, beyond), p_value=None)

    def under(self, model: Model) -> WeakSpots:
        if model.rule == self._rule:
            return self.found
        return replace(self.found, spots=tuple(self._moved(spot, model) for spot in self.found.spots))
