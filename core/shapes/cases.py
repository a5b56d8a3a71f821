"""Finds the rows that are about one case, and checks that they agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints, Mask
from core.memo import once
from core.reading.cells import spelled
from core.reading.column import Column
from core.reading.labels import NO_LABEL, label_key


def codes_of(column: Column) -> Ints:
    """Numbers the cells' values from 0, in the order in which they first occur."""
    cells = spelled(column.cells) if pa.types.is_dictionary(column.cells.type) else column.cells
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    return np.concatenate([np.asarray(part.indices, np.int64) for part in encoded.chunks])


def _combined(first: Ints, second: Ints) -> Ints:
    if not first.any():
        return second
    return np.asarray(pc.dictionary_encode(pa.array(first * (int(second.max()) + 1) + second)).indices, np.int64)


@dataclass(frozen=True, eq=False)
class Cases:
    """Each row's `case` and its `run`, which is its model's place. Both are numbered from 0."""

    case: Ints
    run: Ints

    @staticmethod
    def of(run: Ints, keys: Sequence[Column] = (), by_position: bool = False) -> "Cases":
        cases = Cases(np.zeros(len(run), np.int64), run)
        for key in keys:
            cases = cases.split_by(codes_of(key))
        return cases.split_by(cases.turn) if by_position and cases.repeats else cases

    def split_by(self, codes: Ints) -> "Cases":
        return replace(self, case=_combined(self.case, codes))

    @once
    def shape(self) -> tuple[int, int]:
        return int(self.case.max()) + 1, int(self.run.max()) + 1

    @once
    def slot(self) -> Ints:
        return self.case * self.shape[1] + self.run

    @once
    def rows(self) -> Ints:
        """For each case and run, its first row, or -1."""
        rows = np.full(self.shape[0] * self.shape[1], -1, np.int32)
        rows[self.slot[::-1]] = np.arange(len(self.run) - 1, -1, -1, dtype=np.int32)
        return rows.reshape(self.shape)

    @once
    def runs_by_case(self) -> Ints:
        counts: Ints = np.count_nonzero(self.rows >= 0, axis=1)
        return counts

    @property
    def repeats(self) -> int:
        """The rows whose case and run an earlier row has."""
        return len(self.run) - int(self.runs_by_case.sum())

    @property
    def shared(self) -> float:
        """The share of rows whose case is in more than one run."""
        return float(np.mean(self.runs_by_case[self.case] > 1))

    @property
    def turn(self) -> Ints:
        """How many earlier rows have each row's case and run."""
        order = np.argsort(self.slot, kind="stable")
        ordered, turn = self.slot[order], np.empty(len(order), np.int64)
        turn[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
        return turn

    @once
    def first_rows(self) -> Ints:
        first: Ints = self.rows.view(np.uint32).min(axis=1).astype(np.int64)
        return first

    def rows_that_know(self, column: Column) -> Ints:
        """Each case's first row in which the column is filled, if it has one."""
        known, rows = np.flatnonzero(is_known(column))[::-1], self.first_rows.copy()
        rows[self.case[known]] = known
        return rows

    def varies(self, column: Column) -> bool:
        codes = codes_of(column)
        return bool((codes != codes[self.first_rows][self.case]).any())

    def disagreements(self, outcome: Column) -> Mask:
        """The rows whose outcome is not that of their case's first."""
        return differ(outcome, outcome, self.rows_that_know(outcome)[self.case])


def is_known(column: Column) -> Mask:
    return ~np.isnan(column.numbers) if column.is_numeric else column.labels.codes != NO_LABEL


def differ(ours: Column, theirs: Column, rows: Ints) -> Mask:
    """Where our cell and theirs in `rows` are both filled, and differ by more than spelling or single precision."""
    found: Mask = (rows >= 0) & is_known(ours) & is_known(theirs)[rows]
    if ours.is_numeric and theirs.is_numeric:
        are_whole = ours.numbers == np.round(ours.numbers)
        is_close = np.isclose(ours.numbers, theirs.numbers[rows], rtol=2e-7, atol=0) & ~are_whole
        found &= (ours.numbers != theirs.numbers[rows]) & ~is_close
        return found
    as_numbers = {"true": "1", "false": "0"}
    keys = [[as_numbers.get(key := label_key(name), key) for name in one.labels.names] for one in (ours, theirs)]
    place = {key: code for code, key in enumerate(keys[0])}
    our_codes, their_codes = (np.array([*(place.get(key, -2) for key in own), -1]) for own in keys)
    found &= our_codes[ours.labels.codes] != their_codes[theirs.labels.codes[rows]]
    return found


def is_shuffled(outcomes: Ints) -> bool:
    """Whether the same sequence could not come about in two runs by chance, or by sorting."""
    changes = np.count_nonzero(outcomes[1:] != outcomes[:-1])
    return bool(changes >= 8 and (changes > 2 * (kinds := len(np.unique(outcomes))) or kinds > 20))


def cell_of(column: Column, row: int) -> str:
    return str(column.text(np.array([row]))[0].as_py())
