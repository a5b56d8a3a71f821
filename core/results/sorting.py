"""Sorts a sheet by the numbers behind its text."""

from dataclasses import replace

from core.metrics.metric import Estimate
from core.results.sheet import Entry, Figure, Number, Sheet


def _number(entry: Entry) -> float | None:
    if isinstance(entry, Figure):
        return entry.result.value if isinstance(entry.result, Estimate) else None
    return entry.value if isinstance(entry, Number) else None


def sorted_by(sheet: Sheet, column: int, descending: bool, rows: range) -> Sheet:
    """Only these rows move, and those without a number come last. A column of text keeps or reverses their order."""
    numbers = {row: number for row in rows if (number := _number(sheet.entries[row][column])) is not None}
    numbers = numbers or {row: row for row in rows}
    moved = [*sorted(numbers, key=numbers.__getitem__, reverse=descending), *(n for n in rows if n not in numbers)]
    order = [*range(rows.start), *moved, *range(rows.stop, len(sheet.entries))]
    arrow = " ↓" if descending else " ↑"
    return replace(
        sheet,
        headers=tuple(header + arrow * (place == column) for place, header in enumerate(sheet.headers)),
        entries=tuple(sheet.entries[row] for row in order),
        tips=tuple(sheet.tips[row] for row in order if sheet.tips),
    )
