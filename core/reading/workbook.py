"""Excel and OpenDocument workbooks. Formulas are not run: their stored results are read."""

import datetime
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import python_calamine as calamine

from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits, sheet_xml
from core.reading.body import Body, Part, without_filler
from core.reading.dialect import HEAD_ROWS, Row
from core.reading.header import find_header
from core.reading.options import ReadOptions
from core.reading.sheet_xml import Place
from core.reading.table import NoRows, Table
from core.wording import counted, listed, quoted

# A sheet is held as a full grid, however few of its cells are filled.
BYTES_PER_GRID_CELL = 16
# Past this many cells, a sheet's own word for its size is checked. A grid with so many empty cells is refused.
LARGE_GRID = 20_000_000
ROWS_PER_PART = 20_000
RECALCULATE = "Open the workbook in Excel or LibreOffice, recalculate it and save it."


def _check_grid(archive: zipfile.ZipFile, member: str, name: str) -> None:
    corner = sheet_xml.declared_corner(archive, member)
    if corner is None or (corner[0] + 1) * (corner[1] + 1) > LARGE_GRID:
        corner = sheet_xml.filled_corner(archive, member)
    rows, columns = corner[0] + 1, corner[1] + 1
    if rows * columns > max(LARGE_GRID, archive.getinfo(member).file_size):
        raise InputError(
            f"the sheet {quoted(name)} is nearly empty, yet has values as far out as row {rows:,} and column "
            f"{columns:,}. Delete the stray cells, or pick another sheet (--sheet)."
        )
    limits.check_size(rows * columns * BYTES_PER_GRID_CELL)


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) <= 2**53:
            return str(int(cell))
        # Excel shows and compares 15 digits, so the 0.19999999999999996 that 1 − 0.8 stores is its 0.2.
        text = f"{cell:.15g}"
        return f"{Decimal(text):f}" if 1e15 <= abs(cell) < 1e21 else text
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def _choose_sheet(
    book: calamine.CalamineWorkbook, archive: zipfile.ZipFile | None, wanted: str | None
) -> calamine.CalamineSheet:
    if wanted is not None and wanted not in book.sheet_names:
        raise InputError(f"it has no sheet {quoted(wanted)}. Its sheets are {listed(book.sheet_names)}.")
    members = sheet_xml.sheet_members(archive) if archive else {}

    def load(name: str) -> calamine.CalamineSheet:
        checkpoint()
        if archive and name in members:
            _check_grid(archive, members[name], name)
        return book.get_sheet_by_name(name, load_merged_cells=not _is_opendocument(archive))

    grids = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in grids if sheet.visible == calamine.SheetVisibleEnum.Visible]
    # Notes and summaries are short, so the longest sheet is most likely the data.
    sheet = max(map(load, [wanted] if wanted else visible), key=lambda sheet: sheet.height, default=None)
    if sheet and sheet.height:
        return sheet
    if not wanted and (hidden := [sheet.name for sheet in grids if sheet.name not in visible]):
        raise InputError(f"its visible sheets are empty. Unhide {listed(hidden, joiner='or')}, or name it (--sheet).")
    raise NoRows("it is empty.")


def _is_opendocument(archive: zipfile.ZipFile | None) -> bool:
    return archive is not None and "content.xml" in archive.namelist()


def _rows(sheet: calamine.CalamineSheet, merges: Iterable[tuple[Place, Place]]) -> list[list[str]]:
    rows = []
    for number, row in enumerate(sheet.to_python(skip_empty_area=False)):
        if number % ROWS_PER_PART == 0:
            checkpoint(min(number / sheet.height, 1))
        rows.append([_text(cell) for cell in row])
    # A value is not spread sideways, where a merged title would pass for a header.
    for (top, column), (bottom, _) in merges:
        for below in rows[top + 1 : bottom + 1] if column < len(rows[0]) else ():
            below[column] = rows[top][column]
    return rows


def _table(path: Path, rows: list[list[str]], settings: ReadOptions, header_row: int | None) -> Table:
    head = (Row.of(row, line, line) for line, row in enumerate(rows[: HEAD_ROWS + (header_row or 0)], start=1))
    header = find_header([row for row in head if row.cells], header_row)
    # A sheet's cells can't slip sideways, so cells past the last name are simply unnamed columns.
    width = max((len(Row.of(row, 0, 0).cells) for row in rows[header.lines_skipped :]), default=0)
    header = replace(header, names=header.names + ("",) * (width - len(header.names)))
    body = Body(header)
    for start in range(header.lines_skipped, len(rows), ROWS_PER_PART):
        some = rows[start : start + ROWS_PER_PART]
        columns = [pa.array([row[place] for row in some], pa.string()) for place in range(len(header.names))]
        body.add(without_filler(Part(columns, len(some)), header))
    return body.table(path, settings, "row")


def _open(path: Path) -> calamine.CalamineWorkbook:
    try:
        with path.open("rb") as file:
            return calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:
        # Told the kind of workbook by the file's ending, the library names the cause, such as a password.
        return calamine.CalamineWorkbook.from_path(path)


def _read(path: Path, archive: zipfile.ZipFile | None, options: ReadOptions) -> Table:
    if archive:
        limits.check_size(sum(member.file_size for member in archive.infolist()))
    book = _open(path)
    sheet = _choose_sheet(book, archive, options.sheet)
    if archive and _is_opendocument(archive):
        rows = _rows(sheet, sheet_xml.opendocument_merges(archive, sheet.name))
    else:
        rows = _rows(sheet, sheet.merged_cell_ranges)
    member = sheet_xml.sheet_members(archive).get(sheet.name) if archive else None
    unworked = sheet_xml.formulas_without_results(archive, member) if archive and member else []
    for row, column in unworked:
        if 0 <= row < len(rows) and column < len(rows[0]):
            rows[row][column] = ""
    margin = sheet.start[1] if sheet.start else 0
    rows = [row[margin:] for row in rows] if margin else rows

    cause = f"no stored result for {counted(len(unworked), 'formula')}"
    try:
        table = _table(path, rows, replace(options.about_cells(), sheet=sheet.name), options.header_row)
    except NoRows:
        if unworked:
            raise InputError(f"it has {cause}. {RECALCULATE}") from None
        raise
    places = sorted({column - margin for _, column in unworked})
    if names := [table.names[place] for place in places if 0 <= place < len(table.names)]:
        doubt = f"The workbook has {cause} in {listed(names, 4)}, so those cells are empty. {RECALCULATE}"
        table = replace(table, doubts=(doubt,))
    count = len(book.sheet_names)
    notes = (f"Read the sheet {quoted(sheet.name)}, one of {count}.",) if count > 1 else ()
    return replace(table, sheets=tuple(book.sheet_names), notes=notes + table.notes, kind="a workbook")


def _is_another_document(path: Path, archive: zipfile.ZipFile | None) -> bool:
    if not archive:
        return path.suffix.lower() in (".doc", ".ppt", ".msg")
    names = archive.namelist()
    if "mimetype" in names:
        return b"spreadsheet" not in archive.read("mimetype")
    return any(name.startswith(("word/", "ppt/")) for name in names)


def read_workbook(path: Path, options: ReadOptions, is_zip: bool) -> Table:
    with ExitStack() as stack:
        archive = stack.enter_context(zipfile.ZipFile(path)) if is_zip else None
        if _is_another_document(path, archive):
            raise InputError("it is a document, and not a workbook. Copy its table, and paste it or save it as CSV.")
        try:
            return _read(path, archive, options)
        except calamine.PasswordError:
            raise InputError("it is protected by a password. Save a copy without one, and open that.") from None
        except (calamine.CalamineError, ElementTree.ParseError) as error:
            if "limit exceeded" in str(error):
                raise InputError("a sheet has values too far out to hold. Delete the stray cells.") from None
            raise InputError(f"it is damaged, or is not a workbook ({error}).") from None
