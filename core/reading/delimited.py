"""CSV and its relatives. Every cell is read as text, and typed only when it is used."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from core.parallel import in_parallel
from core.problems import InputError
from core.reading import records
from core.reading.arrow import tight_copy
from core.reading.body import Body, Part, without_filler
from core.reading.cells import unguarded
from core.reading.dialect import HEAD_ROWS, delimiter_of, head_rows
from core.reading.header import Header, find_header
from core.reading.limits import MAX_ROW_BYTES, TOO_LONG
from core.reading.options import ReadOptions
from core.reading.records import BadLine
from core.reading.table import NoRows, Table

HEAD_BYTES = 1 << 18


def _whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for block in blocks:
        cut = block.rfind(b"\n") + 1
        if cut:
            yield b"".join((rest, memoryview(block)[:cut]))
        rest = block[cut:] if cut else rest + block
        if len(rest) > MAX_ROW_BYTES:
            raise InputError(f"it has a line longer than the limit of {TOO_LONG}")
    if rest:
        yield rest + b"\n"


def _quote_closes(blocks: Iterator[bytes], delimiter: str) -> bool:
    """Whether the quoted cell that these blocks start in comes to a proper end."""
    with suppress(BadLine):
        for block in (b'"\n' + block for block in blocks if b'"' in block):
            if records.whole_rows(block, records.quote_marks(block, delimiter)):
                return True
    return False


def _whole_rows(blocks: Iterator[bytes], delimiter: str, spaced_quotes: bool) -> Iterator[bytes | BadLine]:
    """Blocks that end between rows. A fault comes in its turn, so that the lines before it get counted."""
    rest = b""
    separator = re.escape(delimiter).encode()
    try:
        for block in blocks:
            if spaced_quotes:
                block = re.sub(b"(?<=" + separator + b') +(?=")', b"", block)
            block = rest + block
            marks = records.quote_marks(block, delimiter)
            cut = records.whole_rows(block, marks)
            if cut:
                yield block[:cut]
            rest = block[cut:]
            if len(rest) > MAX_ROW_BYTES:
                if _quote_closes(blocks, delimiter):
                    raise BadLine(0, f"this row has a cell longer than the limit of {TOO_LONG}")
                break
        if rest:
            raise records.unclosed_quote(rest, records.last_opening(records.quote_marks(rest, delimiter)))
    except BadLine as fault:
        yield fault


def _arrow_columns(block: bytes, delimiter: str, width: int) -> list[pa.Array]:
    names = [str(place) for place in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(block),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
        pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=b'"' in block, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    # Arrow gives each column room for the whole block. A tight copy lets the next block reuse that room.
    return [tight_copy(column) for column in table.columns]


def _parse(block: bytes | BadLine, delimiter: str, header: Header) -> Part:
    if isinstance(block, BadLine):
        raise block
    marks = records.quote_marks(block, delimiter)
    lines = records.row_lines(block, marks)
    if delimiter == " ":
        block = records.single_spaced(block, marks)
    width = len(header.names)
    try:
        columns = _arrow_columns(block, delimiter, width)
    except pa.ArrowInvalid:
        columns = _arrow_columns(records.rectangular(block, delimiter, width), delimiter, width)
    if b"'" in block:
        columns = [unguarded(column) for column in columns]
    part = Part(columns, len(columns[0])) if lines is None else Part(columns, int(lines[-1]), lines[:-1])
    return without_filler(part, header)


def _head(first_block: bytes) -> str:
    """Enough whole lines to judge the file by, even if they are very long."""
    lines = first_block.split(b"\n", 20)
    size = max(HEAD_BYTES, len(first_block) - len(lines[-1]))
    return first_block[: first_block.rfind(b"\n", 0, size) + 1].decode(errors="replace")


def _has_spaced_quotes(head: str, delimiter: str) -> bool:
    """Whether quoted cells follow a space, as in: 1, "Smith, Jo", 0.3"""
    separator = re.escape(delimiter)
    outside_quotes = re.sub(f'(?m)(?:^|(?<={separator}))"(?:[^"]|"")*(?:"|\\Z)', "", head)
    return delimiter != " " and f'{delimiter} "' in outside_quotes


def read_delimited(path: Path, blocks: Iterator[bytes], options: ReadOptions, first_block_only: bool) -> Table:
    blocks = _whole_lines(blocks)
    first = next(blocks, b"")
    head = _head(first)
    if not head.strip():
        raise NoRows("it is empty.")
    if head.lstrip().lower().startswith(("<?xml", "<html", "<!doctype")):
        raise InputError("it holds XML or HTML, not a table. Save the rows as CSV, Excel or Parquet.")
    delimiter = options.delimiter or delimiter_of(head)
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n\0':
        raise InputError(f"“{delimiter}” can't be the delimiter. It must be one plain character, such as ; or a tab.")
    rows = head_rows(head, delimiter, HEAD_ROWS + (options.header_row or 0))
    header = find_header(rows, options.header_row)
    if rows[-1].last_line == header.lines_skipped and rows[-1].first_line < rows[-1].last_line:
        # A header that runs over many lines to the end of the file has swallowed the rows.
        fault = records.unclosed_quote(first, 0)
        raise InputError(f"line {rows[-1].first_line}: {fault}")

    under_header = first.split(b"\n", header.lines_skipped)[-1]
    data = [under_header] if first_block_only else itertools.chain([under_header], blocks)
    body = Body(header)
    try:
        whole = _whole_rows(filter(None, data), delimiter, _has_spaced_quotes(head, delimiter))
        for part in in_parallel(lambda block: _parse(block, delimiter, header), whole):
            body.add(part)
    except BadLine as fault:
        if not (first_block_only and body.next_line > header.lines_skipped + 1):
            raise InputError(f"line {body.next_line + fault.line}: {fault}") from None
    pa.default_memory_pool().release_unused()
    return body.table(path, replace(options, delimiter=delimiter, sheet=None), "line")
