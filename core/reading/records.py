"""Finds where rows and cells end in a block of delimited text, with numpy in place of a loop over bytes.

Arrow's parser is fast, but it swallows the rows after an unclosed quote and refuses short rows.
What is here makes a block safe for it, and knows the line that any fault is on.
"""

import numpy as np

from core.arrays import Bytes, Ints

QUOTE, NEWLINE, SPACE, TAB = b'"\n \t'


class BadLine(Exception):
    """`line` counts from 0 at the start of the block."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


def line_at(block: bytes, position: int) -> int:
    return block.count(b"\n", 0, position)


def unclosed_quote(block: bytes, position: int) -> BadLine:
    return BadLine(
        line_at(block, position), "a quote opens here and never closes. Close or remove it, then open the file again."
    )


def last_opening(marks: Ints) -> int:
    """Where the last quoted cell opens. A doubled quote inside it closes and opens again at once."""
    openings, closings = marks[::2], marks[1::2][: (len(marks) - 1) // 2]
    return int(openings[np.append(True, openings[1:] != closings + 1)][-1])


def quote_marks(block: bytes, delimiter: str) -> Ints:
    """Where quoted cells open and close, in turn. The block starts at a row and ends with a newline."""
    if b'"' not in block:
        return np.empty(0, np.int64)
    data = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(data == QUOTE)
    beside_quote = np.zeros(256, bool)
    beside_quote[[ord(delimiter), NEWLINE, QUOTE]] = True
    if beside_quote[data[quotes[::2] - 1]].all() and beside_quote[data[quotes[1::2] + 1]].all():
        return quotes
    return _irregular_quote_marks(block, quotes.tolist(), (ord(delimiter), NEWLINE))


def _irregular_quote_marks(block: bytes, quotes: list[int], cell_ends: tuple[int, int]) -> Ints:
    """For text where some quotes are ordinary characters, as in 5" disk."""
    marks: list[int] = []
    for position in quotes:
        if len(marks) % 2 == 0:
            if block[position - 1] in cell_ends or (marks and marks[-1] == position - 1):
                marks.append(position)
            continue
        closes_cleanly = block[position + 1] in (*cell_ends, QUOTE)
        if not closes_cleanly and block.find(b"\n", marks[-1], position) >= 0:
            raise unclosed_quote(block, last_opening(np.array(marks)))
        marks.append(position)
    return np.array(marks, np.int64)


def unquoted(data: Bytes, byte: int, marks: Ints) -> Ints:
    """Where this byte stands outside quotes."""
    found = np.flatnonzero(data == byte)
    return found[np.searchsorted(marks, found) % 2 == 0] if len(marks) else found


def whole_rows(block: bytes, marks: Ints) -> int:
    """How many of the block's bytes are complete rows."""
    if len(marks) % 2 == 0:
        return len(block)
    ends = unquoted(np.frombuffer(block, np.uint8), NEWLINE, marks)
    return int(ends[-1]) + 1 if len(ends) else 0


def single_spaced(block: bytes, marks: Ints) -> bytes:
    """Aligned columns become cells with one space between them."""
    data = np.frombuffer(block, np.uint8).copy()
    data[unquoted(data, TAB, marks)] = SPACE
    spaces = unquoted(data, SPACE, marks)
    repeated = (data[spaces - 1] == SPACE) | (data[spaces - 1] == NEWLINE)
    return np.delete(data, spaces[repeated]).tobytes()


def rectangular(block: bytes, delimiter: str, width: int) -> bytes:
    """The block with short rows padded, and with empty cells past the last column dropped."""
    data = np.frombuffer(block, np.uint8)
    marks = quote_marks(block, delimiter)
    ends, separators = unquoted(data, NEWLINE, marks), unquoted(data, ord(delimiter), marks)
    before_end = np.searchsorted(separators, ends)
    cells = np.diff(before_end, prepend=0) + 1

    long = np.flatnonzero(cells > width)
    if len(long):
        surplus = np.zeros(len(data), np.int8)
        surplus[separators[before_end[long] - (cells[long] - width)]] = 1
        surplus[ends[long]] = -1
        is_surplus = np.cumsum(surplus, dtype=np.int8).view(bool)
        filled = np.flatnonzero(is_surplus & ~np.isin(data, [ord(delimiter), SPACE, QUOTE]))
        if len(filled):
            raise BadLine(
                line_at(block, int(filled[0])),
                f"this row has {cells[np.searchsorted(ends, filled[0])]:,} cells, but the table has {width:,} columns. "
                "Put quotes around any cell that holds the delimiter, then open the file again.",
            )
        ends = ends - np.cumsum(is_surplus, dtype=np.int32)[ends]
        data = data[~is_surplus]
    padding = np.maximum(width - cells, 0)
    # A row with fewer than one cell in fifty is no short row: it would take gigabytes to pad a file of them.
    if padding.sum() > 50 * len(data) + 10**6:
        raise BadLine(int(np.argmax(padding > 0)), f"from here on, most rows lack most of the {width:,} columns.")
    return np.insert(data, np.repeat(ends, padding), ord(delimiter)).tobytes()


def row_lines(block: bytes, marks: Ints) -> Ints | None:
    """The line that each row starts on and then the number of lines, or None if every row is one line."""
    if not len(marks):
        return None
    newlines = np.flatnonzero(np.frombuffer(block, np.uint8) == NEWLINE)
    ends_row = np.searchsorted(marks, newlines) % 2 == 0
    return None if ends_row.all() else np.append(0, np.flatnonzero(ends_row) + 1)
