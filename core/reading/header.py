"""Which row holds the column names, if any."""

import re
from collections import Counter
from dataclasses import dataclass

from core.problems import InputError
from core.reading import limits
from core.reading.cells import is_missing
from core.reading.dialect import Row
from core.reading.labels import label_key
from core.reading.numbers import looks_numeric
from core.reading.options import NO_HEADER
from core.reading.table import NoRows
from core.wording import counted

COLUMNS_COMPARED = 40


@dataclass(frozen=True)
class Header:
    """`line` is `NO_HEADER` when the first row is data. The data starts after `lines_skipped` lines."""

    names: tuple[str, ...]
    line: int
    lines_skipped: int
    notes: tuple[str, ...]


def _cell(row: Row, column: int) -> str:
    return row.cells[column].strip() if column < len(row.cells) else ""


class _Body:
    """What the data looks like, judged from the rows after the first."""

    def __init__(self, rows: list[Row], width: int) -> None:
        rows = rows[1:] or rows
        self.numeric: list[int] = []
        self.fractional: list[int] = []
        self.categorical: list[int] = []
        self.labels: Counter[str] = Counter()
        lower_half = rows[len(rows) // 2 :]
        for column in range(min(width, COLUMNS_COMPARED)):
            cells = [cell for row in lower_half[-40:] if not is_missing(cell := _cell(row, column))]
            if sum(map(looks_numeric, cells)) * 2 > len(cells):
                self.numeric.append(column)
                if not any(label_key(cell).lstrip("-").isdigit() for cell in cells):
                    self.fractional.append(column)
            elif cells:
                spellings = Counter(_cell(row, column) for row in rows)
                keys = Counter[str]()
                for spelling, count in spellings.items():
                    keys[label_key(spelling)] += count
                if len(keys) <= max(2, len(rows) // 2):
                    self.categorical.append(column)
                    self.labels.update(keys)

    def shares_cells_with(self, row: Row) -> bool:
        has_number = any(looks_numeric(_cell(row, column)) for column in self.numeric)
        return has_number or any(self.labels[label_key(_cell(row, column))] > 1 for column in self.categorical)

    def resembles(self, row: Row, is_first: bool) -> bool:
        cells = [_cell(row, column) for column in self.numeric]
        filled = [cell for cell in cells if not is_missing(cell)]
        # Any row but the first is itself part of the body, and is no evidence for itself.
        known = [self.labels[label_key(_cell(row, column))] > (not is_first) for column in self.categorical]
        if not filled:
            return sum(known) * 2 > len(known)
        if not all(map(looks_numeric, filled)):
            # One word makes a first row a header, as in "label,0,1". Further down it is a typo.
            return not is_first and sum(map(looks_numeric, filled)) * 3 >= len(filled) * 2 and all(known)
        # pandas names columns 0, 1, 2, and class probabilities are often named after numbered classes.
        numbered = [_cell(row, column) for column in self.fractional]
        counts_up = len(numbered) > 1 and all(cell.isdecimal() for cell in numbered) and len(set(numbered)) > 1
        is_default = bool(numbered) and len(filled) > 2 and filled == [str(place) for place in range(len(filled))]
        return not (is_first and (counts_up or is_default) and not any(known))


def _has_split_decimals(rows: list[Row], width: int) -> bool:
    """Whether 0,44 was written without quotes between commas, which also makes each row one cell too long."""
    return any(
        all(re.fullmatch(r"-?0,\d+|1,0*", f"{_cell(row, place)},{_cell(row, place + 1)}") for row in rows)
        and len({_cell(row, place + 1) for row in rows}) > 2
        for place in range(min(width - 1, COLUMNS_COMPARED))
    )


def _is_one_name_short(header: Row, below: list[Row], width: int) -> bool:
    """R writes row names in a first column that has no name."""
    return (
        len(header.cells) == header.written_width == width - 1
        and len({row.cells[0] for row in below}) == len(below)
        and not any(len(row.cells) > width for row in below)
        and not _has_split_decimals(below, width)
    )


def _guess(rows: list[Row], width: int) -> tuple[Row | None, Row | None]:
    """The header and the first row of data."""
    if len(rows) == 1:
        return (None, rows[0]) if any(map(looks_numeric, rows[0].cells)) else (rows[0], None)
    body = _Body([row for row in rows if len(row.cells) >= width - 1], width)
    wide = [row for row in rows if row.written_width >= width - 1 and len(row.cells) >= max(width - 1, min(width, 2))]
    data = next((row for row in wide if body.resembles(row, row is wide[0])), None)
    if not body.numeric and wide and data is not wide[0]:
        # Without numbers, a rare label can't be told from a name: only the first full row can be the header.
        return next((row for row in wide if len(row.cells) >= width), wide[0]), None
    above = rows[: rows.index(data)] if data else rows[:1]
    full = [row for row in above if len(row.cells) >= width]
    if full:
        widest = [row for row in full if len(row.cells) == max(len(other.cells) for other in full)]
        named = [row for row in widest if not any(cell.strip().startswith(("(", "[", "-")) for cell in row.cells)]
        # A title with one comma is as wide as a table of two columns. Under a wider header come units, if anything.
        named = named or widest
        # A first row of data with a typo in it still has numbers, or classes, in its other cells.
        named = [row for row in named if not body.shares_cells_with(row)] or named[:1]
        together = [row for row in named if row.last_line > named[-1].last_line - len(named)]
        return (together[0] if width > 2 else together[-1]), data
    if above and _is_one_name_short(above[-1], rows[len(above) :], width) and (width > 2 or not above[:-1]):
        return above[-1], data
    if above and len(above[-1].cells) > 1 and not body.resembles(above[-1], is_first=True):
        return above[-1], data
    return None, data


def _is_over_the_names(upper: Row, below: list[Row], width: int) -> bool:
    """Whether a row names groups of columns, as merged cells do, and the next one names the columns themselves."""
    if len(below) < 3 or below[0].first_line != upper.last_line + 1:
        return False
    lower, body = below[0], _Body(below, width)
    gaps = [place for place in range(1, len(lower.cells)) if _cell(upper, place - 1) and not _cell(upper, place)]
    names = [cell.strip() for cell in lower.cells if cell.strip()]
    are_names = not any(looks_numeric(name) or is_missing(name) or name.startswith(("(", "[")) for name in names)
    is_new = not any(body.labels[label_key(name)] for name in names)
    is_telling = any(_cell(lower, place) for place in (*body.numeric, *body.categorical))
    return any(_cell(lower, place) for place in gaps) and are_names and is_new and is_telling


def _with_groups(upper: Row, lower: Row) -> tuple[str, ...]:
    """A name that is blank, or that several groups have, takes its group's."""
    own = [_cell(lower, place) for place in range(max(len(upper.cells), len(lower.cells)))]
    uses, names, group = Counter(own), [], ""
    for place, name in enumerate(own):
        group = _cell(upper, place) or group
        names.append((f"{group} {name}" if uses[name] > 1 else name) if name else _cell(upper, place))
    return tuple(names)


def find_header(rows: list[Row], chosen_line: int | None) -> Header:
    if not rows:
        raise NoRows("it is empty.")
    widths = Counter(len(row.cells) for row in rows)
    if len(widths) > 1 and len(rows[-1].cells) > 1:
        widths.pop(1, None)  # Titles and comments, which can outnumber the rows of a small table.
    width = max(widths, key=lambda width: (widths[width], width))
    limits.check_shape(0, max(widths))

    header, data = _guess(rows, width)
    if header and _is_over_the_names(header, rest := rows[rows.index(header) + 1 :], width):
        header = rest[0]
    if chosen_line == NO_HEADER:
        header, data = None, rows[0]
    elif chosen_line is not None:
        header = next((row for row in rows if row.first_line == chosen_line), None)
        if header is None:
            raise InputError(f"line {chosen_line} is empty or too far down to be the header.")

    if header is None:
        start = next(
            row for row in rows if row is data or (row.written_width >= width and len(row.cells) > 1) or not data
        )
        titles = rows.index(start)
        names: tuple[str, ...] = ("",) * max(len(row.cells) for row in rows[titles:])
        notes = ["The first row looks like data, so the columns are named Column 1, Column 2 and so on."]
        line, skipped = NO_HEADER, start.first_line - 1
    else:
        titles, names, notes = rows.index(header), header.cells, []
        below = rows[titles + 1 :]
        upper = rows[titles - 1]
        has_groups = titles and chosen_line is None and sum(map(bool, upper.cells)) > 1
        if has_groups and _is_over_the_names(upper, rows[titles:], width):
            names = _with_groups(upper, header)
        if below and _is_one_name_short(header, below, width):
            names = ("Row name", *names)
            notes.append("The header is one name short, as R writes it, so the first column is taken as row names.")
        filled = max((len(row.cells) for row in below), default=0)
        names += ("",) * (min(filled, header.written_width) - len(names))
        line, skipped = header.first_line, header.last_line
    if titles:
        notes.append(f"{counted(titles, 'line')} of text above the table {'was' if titles == 1 else 'were'} skipped.")
    return Header(names, line, skipped, tuple(notes))
