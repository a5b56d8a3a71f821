"""Finds the rows of totals under a table, which would pass for more cases."""

import itertools
import math
import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.reading.column import Column
from core.reading.numbers import commonest_mark, looks_numeric

SUMMARY_LABELS = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})
FEWEST_SUMMED = 5
ROWS_GLANCED_AT = 1_000
COLUMNS_COMPARED = 40
MOST_FOOTNOTES = 8
_FOOTNOTE = re.compile(r"(sources?|notes?)\s*:|[*†]+\s*\w", re.IGNORECASE)


def footnote_count(columns: list[pa.ChunkedArray], follows_a_gap: Callable[[int], bool]) -> int:
    """Closing rows with nothing but words in their first cell, set off by an empty line, a total or their wording."""
    first, count = columns[0], len(columns[0])
    start = count
    while len(columns) > 1 and start > max(2, count - MOST_FOOTNOTES):
        cell, *others = (cells[start - 1].as_py().strip() for cells in columns)
        if any(others) or not re.search(r"[^\W\d].*[ :]|^[*†]", cell):
            break
        start -= 1
    for row in range(start, count):
        text = first[row].as_py()
        if follows_a_gap(row) or _FOOTNOTE.match(text.strip()) or labelled_totals(first[:row]):
            return 0 if pc.any(pc.equal(first[:start], text)).as_py() else count - row
    return 0


def labelled_totals(first_column: pa.ChunkedArray) -> list[str]:
    """The labels of closing rows such as "Total"."""
    last = first_column[-4:].to_pylist()[1:]
    totals = list(itertools.takewhile(lambda cell: cell.strip(" :").lower() in SUMMARY_LABELS, reversed(last)))
    is_a_class = any(pc.equal(first_column, label).combine_chunks().true_count > 1 for label in totals)
    return [] if is_a_class else totals[::-1]


def _outweighs_its_neighbours(cells: pa.ChunkedArray) -> bool:
    values = np.abs(Column("", cells[-ROWS_GLANCED_AT:]).numbers)
    return bool(values[-1] > 3 * np.max(values[:-1], initial=0, where=np.isfinite(values[:-1])) > 0)


def ends_in_sums(columns: list[pa.ChunkedArray]) -> bool:
    """Whether each number in the last row is the sum, the mean or the count of those above it, and some are sums."""
    last = [(cells, cells[-1].as_py().strip()) for cells in columns[:COLUMNS_COMPARED] if len(cells) > FEWEST_SUMMED]
    numeric = [cells for cells, cell in last if looks_numeric(cell)]
    filled = sum(bool(cell) for _, cell in last)
    # Adding up a large file takes time, so its last row must first stand out.
    if len(columns[0]) > ROWS_GLANCED_AT and not any(map(_outweighs_its_neighbours, numeric)):
        return False
    mark = commonest_mark(Column("", cells[-ROWS_GLANCED_AT:]).own_mark for cells in numeric) or "."
    sums = 0
    for cells in numeric:
        values = Column("", cells, lambda: mark).numbers
        above = values[:-1][np.abs(values[:-1]) < 1e300]
        total = float(above.sum())
        # A sheet that was saved as text shows rounded numbers, whose sum is only near the one shown.
        tolerance = 1e-3 if len(above) >= 20 else 1e-9
        if math.isclose(values[-1], total, rel_tol=tolerance):
            sums += bool(np.count_nonzero(above) > 2 and total)
        elif not (values[-1] == len(above) or math.isclose(values[-1] * len(above), total, rel_tol=tolerance)):
            return False
    # With a word in the row, or in a table of one column, a single match could be chance.
    return sums >= (1 if filled == len(numeric) and len(columns) > 1 else 2)
