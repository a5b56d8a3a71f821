"""Excel and OpenDocument workbooks. Formulas are not run: their stored results are read."""

import datetime
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits
from core.reading.body import Body, Part, without_filler
from core.reading.dialect import HEAD_ROWS, Row
from core.reading.header import find_header
from core.reading.options import ReadOptions
from core.reading.table import Table
from core.wording import listed, quoted

# A sheet is held as a full grid, however few of its cells are filled.
BYTES_PER_GRID_CELL = 16
ROWS_PER_PART = 20_000


def _check_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        limits.check_size(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as member:
                extent = re.search(rb'<dimension ref="\w+:([A-Z]+)([0-9]+)"', member.read(4096))
            if extent:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(extent[1])))
                limits.check_size(columns * int(extent[2]) * BYTES_PER_GRID_CELL)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def read_workbook(path: Path, options: ReadOptions) -> Table:
    import python_calamine

    _check_size(path)
    try:
        with path.open("rb") as file:
            book = python_calamine.CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        if options.sheet is not None and options.sheet not in names:
            raise InputError(f"it has no sheet {quoted(options.sheet)}. Its sheets are {listed(names)}.")
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([options.sheet] if options.sheet else names)
        ]
        # Notes and summaries are short, so the longest sheet is most likely the data.
        sheet = max(sheets, key=lambda sheet: sheet.height)
    except python_calamine.CalamineError as error:
        raise InputError(f"it is damaged, protected by a password, or not a workbook ({error}).") from None
    if not sheet.height:
        raise InputError("it is empty.")

    first_column = sheet.start[1] if sheet.start else 0
    rows = []
    for number, row in enumerate(sheet.to_python(skip_empty_area=False)):
        if number % ROWS_PER_PART == 0:
            checkpoint(min(number / sheet.height, 1))
        rows.append([_text(cell) for cell in row[first_column:]])
    head = (Row.of(row, line, line) for line, row in enumerate(rows[: HEAD_ROWS + (options.header_row or 0)], start=1))
    header = find_header([row for row in head if row.cells], options.header_row)
    # A sheet's cells can't slip sideways, so cells past the last name are simply unnamed columns.
    width = max((len(Row.of(row, 0, 0).cells) for row in rows[header.lines_skipped :]), default=0)
    header = replace(header, names=header.names + ("",) * (width - len(header.names)))

    body = Body(header)
    for start in range(header.lines_skipped, len(rows), ROWS_PER_PART):
        some = rows[start : start + ROWS_PER_PART]
        columns = [pa.array([row[place] for row in some], pa.string()) for place in range(len(header.names))]
        body.add(without_filler(Part(columns, len(some)), header))
    table = body.table(path, ReadOptions(decimal=options.decimal, sheet=sheet.name), "row")
    notes = (f"Read the sheet {quoted(sheet.name)}, one of {len(names)}.",) if len(names) > 1 else ()
    return replace(table, sheets=tuple(names), notes=notes + table.notes)
