"""The kinds of row on which a model does worst, over every column and pair of columns.

The strongest lead gets an exact test, corrected for all the places that were looked at. If it passes, its rows are
taken out before the search goes on, so that it can't be found again under another description.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from core.arrays import Floats, Mask
from core.comparison.binary_weaknesses import OfTwoClasses
from core.comparison.scan import Lead, Place, Scan, Tables
from core.comparison.traits import Trait
from core.comparison.weaknesses import Errors, Finding, Kind, OfAmounts, OfClasses, Weakness
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.inference.estimate import SIGNIFICANCE
from core.inference.excess import Excess, excess
from core.inference.sampling import sampling_of
from core.metrics.counts import false_positive_rate, recall
from core.progress import checkpoint
from core.roles.roles import Pairs

MOST_SPOTS = 8
# With clusters, many leads are chance. The search gives up on a weakness after this many in a row.
MOST_FALSE_LEADS = 25
# Once a spot has passed, another way to describe it is one more test, and no new search.
CLEAR_IN_A_KNOWN_SPOT = 0.001
# Two spots that share this much of their rows are one.
SAME_ROWS = 0.7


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


@dataclass(frozen=True, eq=False)
class _Front:
    """The search for one family of weaknesses: the rows that are `left`, their `tables`, and the `leads` to try."""

    family: Sequence[Weakness]
    tables: Tables
    left: Mask
    leads: list[Lead]


def _errors_of(model: Model, risks: Binary | None) -> Errors:
    match evaluation := model.evaluation:
        case Binary():
            return OfTwoClasses(model, risks or evaluation)
        case Multiclass():
            return OfClasses(evaluation)
        case Regression():
            return OfAmounts(evaluation)
    raise TypeError(f"The errors of a {type(evaluation).__name__} are not defined.")


class _Search:
    def __init__(self, model: Model, traits: Sequence[Trait], risks: Binary | None) -> None:
        judged = model.evaluation.judged
        self._traits, self._sampling, self.errors = traits, sampling_of(model.evaluation), _errors_of(model, risks)
        self._codes = [trait.codes if judged.all() else trait.codes[judged] for trait in traits]
        self.scan = Scan(traits, self._codes, self.errors, self._sampling)
        self._taken: Mask = np.zeros(len(self.errors.states), bool)

    def _rows_in(self, place: Place, widened: bool = False) -> Mask:
        rows = np.ones(len(self.errors.states), bool)
        for at, run in zip(place.traits, place.runs, strict=True):
            first, last = self._traits[at].widened(run) if widened else run
            rows &= (self._codes[at] >= first) & (self._codes[at] <= last)
        return rows

    def _weighted(self, rows: Mask) -> Floats:
        return self._sampling.weighted(rows * 1.0)

    def _tested(self, weakness: Weakness, inside: Mask, left: Mask) -> Excess:
        states = self.errors.states
        rows = np.flatnonzero(left & weakness.among[states])
        own, expected = states[rows], None
        if weakness.expected is not None and weakness.likely is not None:
            mixes = (
                np.bincount(states, self._weighted(left & side), len(weakness.likely)) for side in (~inside, inside)
            )
            chances = [mix @ (weakness.likely * weakness.expected) / (mix @ weakness.likely or 1) for mix in mixes]
            expected = np.array(chances)[inside[rows] * 1]
        elif weakness.expected is not None and weakness.promised is not None:
            weights = self._weighted(inside)[rows]
            expected = max(weakness.expected[own], weakness.promised[rows], key=lambda chances: chances @ weights)
        return excess(self._sampling, rows, inside[rows], weakness.fails[own], expected)

    def _rows_for(self, front: _Front, inside: Mask) -> Mask:
        """No spot is held against another: beside one with no alarms, all other rows seem to have too many."""
        return front.left & (inside | ~self._taken)

    def _spot(self, lead: Lead, front: _Front) -> tuple[WeakSpot, float] | None:
        """If it passes, with the design effect."""
        checkpoint()
        place, inside = lead.place, self._rows_in(lead.place)
        test = self._tested(lead.weakness, inside, self._rows_for(front, inside))
        p_value = test.p_value * self.scan.tests_like(place)
        if not (p_value < SIGNIFICANCE and (finding := self.errors.finding(lead.weakness, inside, test.design_effect))):
            return None
        traits = (self._traits[at] for at in place.traits)
        where = tuple((trait.name, trait.value_of(run)) for trait, run in zip(traits, place.runs, strict=True))
        return WeakSpot(where, int(np.count_nonzero(inside)), finding, p_value, inside), test.design_effect

    def _simplest(self, lead: Lead, front: _Front) -> tuple[WeakSpot, Place] | None:
        """In one column if that explains it nearly as well, and by the plainest weakness that holds there."""
        if not (found := self._spot(lead, front)):
            return None
        (spot, design_effect), place = found, lead.place
        # Clusters inflate the evidence, and so also what a second column seems to add.
        inflation = max(design_effect * self._sampling.counted, 1)
        # Of a half that is not quite bad enough to lead, any other column cuts off a part that is, by luck.
        for parent in self.scan.enough_alone(front.tables, lead, inflation, however_slight=True):
            if found := self._spot(parent, front):
                spot, place = found[0], parent.place
                break
        for weakness in front.family[: front.family.index(lead.weakness)]:
            test = self._tested(weakness, spot.inside, self._rows_for(front, spot.inside))
            is_clear = test.p_value < CLEAR_IN_A_KNOWN_SPOT
            if is_clear and (finding := self.errors.finding(weakness, spot.inside, test.design_effect)):
                return replace(spot, finding=finding), place
        return spot, place

    def _front(self, family: Sequence[Weakness], tables: Tables, left: Mask) -> _Front:
        leads = (lead for weakness in family for lead in islice(self.scan.leads(tables, weakness), MOST_FALSE_LEADS))
        return _Front(family, tables, left, sorted(leads, key=self.scan.margin, reverse=True))

    def spots(self) -> Iterator[WeakSpot]:
        """The strongest first. Each family has its own rows left, so that a broad spot hides no other kind."""
        fronts = [self._front(family, self.scan.tables, ~self._taken) for family in self.errors.families]
        while fronts := [one for one in fronts if one.leads]:
            front = max(fronts, key=lambda one: self.scan.margin(one.leads[0]))
            if found := self._simplest(front.leads.pop(0), front):
                yield found[0]
                rows = self._rows_in(found[1], widened=True)
                gone = self.scan.counted(list(front.tables), np.flatnonzero(rows & front.left))
                tables: Tables = {traits: table - gone[traits] for traits, table in front.tables.items()}
                fronts[fronts.index(front)] = self._front(front.family, tables, front.left & ~rows)
                self._taken |= rows


def _stake(spot: WeakSpot) -> tuple[bool, float]:
    """Spots with a price come before those without."""
    money = spot.finding.money
    return money is not None, spot.finding.excess if money is None else money


def _are_one(spot: WeakSpot, other: WeakSpot) -> bool:
    return bool(np.count_nonzero(spot.inside & other.inside) >= SAME_ROWS * max(spot.rows, other.rows))


def weak_spots(model: Model, traits: Sequence[Trait], risks: Binary | None = None) -> WeakSpots:
    """For a model with outcomes. `risks` has the probabilities that a plain score stands for."""
    if not traits:
        return WeakSpots()
    search = _Search(model, traits, risks)
    found = sorted(islice(search.spots(), MOST_SPOTS), key=_stake, reverse=True)
    spots = [spot for place, spot in enumerate(found) if not any(_are_one(spot, other) for other in found[:place])]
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
