"""Each row's place in line for a limited capacity. It is worked out once, on the whole file, whatever the filter."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.evaluation.groups import GroupBy
from core.evaluation.ranking import Side
from core.memo import once

NO_PLACE = np.inf
NO_LINE = -1
CAPACITY_PERIODS = (GroupBy.DAY, GroupBy.WEEK, GroupBy.MONTH)


@dataclass(frozen=True, eq=False)
class Lineup:
    """The file's rows wait in one line, or in one for each period of the column `time`.

    `codes` has each row's line, or `NO_LINE` without a date. `needs` is how many places each row takes: its count
    or 1, and 0 if it does not compete, as a training row doesn't.
    """

    per: GroupBy | None
    time: str | None
    names: tuple[str, ...]
    codes: Ints
    needs: Floats
    undated: float = 0

    @once
    def sizes(self) -> Floats:
        """How many places it would take to flag the whole of each line."""
        return np.bincount(self.codes + 1, self.needs, len(self.names) + 1)[1:] * 1.0


@dataclass(frozen=True, eq=False)
class Queue:
    """One model's order of the whole file. A filter or a segment keeps this, and cuts only `Binary.places`.

    `places` has each row's place, and `waiting` the places of the rows that compete, sorted.
    """

    lines: Lineup
    places: Floats
    waiting: Side

    def taken(self, top: float) -> float:
        """How many places are in use in the whole file, with this many to each line."""
        return float(self.waiting.weight_below(self.waiting.rank_of(np.floor(top) + 1)))

    def unused(self, top: float) -> float:
        """The places that stay empty although rows wait for them, because those tie and don't all fit."""
        return float(np.minimum(self.lines.sizes, top).sum()) - self.taken(top)

    def next_place(self, top: float) -> float:
        """The least capacity above this one that flags more rows, or `NO_PLACE`."""
        rank = self.waiting.rank_of(np.floor(top) + 1)
        return float(self.waiting.scores[rank]) if rank < len(self.waiting) else NO_PLACE

    def bars(self, scores: Floats, top: float) -> Floats:
        """The lowest score that gets a place, for each line in which some row does."""
        rows, lowest = np.flatnonzero(self.places <= top), np.full(len(self.lines.names), np.nan)
        np.fmin.at(lowest, self.lines.codes[rows], scores[rows])
        found: Floats = lowest[~np.isnan(lowest)]
        return found


def _starts(is_new: Mask) -> Ints:
    return np.flatnonzero(np.concatenate(([True], is_new)))


def queue_of(scores: Floats, lines: Lineup, in_use: Mask) -> Queue:
    """Higher scores come first. A row's place is the capacity that it takes to flag it and all that tie with it.

    A row that is `in_use` without competing, such as a training row that a filter asks for, is held to the same bar
    as the others: it gets the place after all those that score as high, and takes it from none.
    """
    rows = np.flatnonzero(((lines.needs > 0) | in_use) & (lines.codes != NO_LINE))
    places = np.full(len(scores), NO_PLACE)
    if len(rows):
        rows = rows[np.argsort(-scores[rows])]
        rows = rows[np.argsort(lines.codes[rows], kind="stable")]
        ordered, codes, needs = scores[rows], lines.codes[rows], lines.needs[rows]
        is_new_line = codes[1:] != codes[:-1]
        firsts, ties = _starts(is_new_line), _starts(is_new_line | (ordered[1:] != ordered[:-1]))
        running = np.cumsum(needs)
        running -= np.repeat((running - needs)[firsts], np.diff(firsts, append=len(rows)))
        sizes = np.diff(ties, append=len(rows))
        places[rows] = np.repeat(running[ties + sizes - 1], sizes) + (needs == 0)
    lines.sizes  # noqa: B018 (slow, and remembered)
    competing = (lines.needs > 0) & (places < NO_PLACE)
    counts = lines.needs[competing]
    return Queue(lines, places, Side.sorting(places[competing], counts if (counts > 1).any() else None))
