"""What a workbook's own XML says of a sheet, and the library that reads its cells does not."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from core.progress import checkpoint

BLOCK_BYTES = 4 << 20

# A row and a column, counted from 0.
Place = tuple[int, int]

_TAG = rb"<(?:\w+:)?"
_CELL = _TAG + rb'c (?=[^>]*?\br="([A-Z]{1,3})([0-9]{1,9})")([^>]*)(?<!/)>\s*'
_FILLED_CELL = re.compile(_CELL + _TAG + rb"(?:v|is|f)\b")
_FORMULA = re.compile(_CELL + _TAG + rb"f\b[^>]*?(?:/>|>[^<]*</[\w:]+>)\s*(?:" + _TAG + rb"v\b[^>]*>([^<]*))?")
_HAS_FORMULA = re.compile(rb"[<:]f[ >/]")
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,9})"')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def _place(letters: bytes, row: bytes) -> Place:
    return int(row) - 1, sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's file in an .xlsx. Other kinds of workbook have none."""
    present = set(archive.namelist())
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= present:
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): str(PurePosixPath("xl", link.get("Target", ""))).lstrip("/") for link in links}
    return {
        sheet.get("name", ""): files[value]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id") and files.get(value) in present
    }


def _blocks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """Each ends between two rows."""
    rest = b""
    with archive.open(member) as stream:
        while block := stream.read(BLOCK_BYTES):
            checkpoint()
            whole, end, rest = (rest + block).rpartition(b"row>")
            yield whole + end
    yield rest


def declared_corner(archive: zipfile.ZipFile, member: str) -> Place | None:
    """The sheet's last row and column, counting cells that have only a colour or a border."""
    with archive.open(member) as stream:
        found = _DIMENSION.search(stream.read(4096))
    return _place(found[1], found[2]) if found else None


def filled_corner(archive: zipfile.ZipFile, member: str) -> Place:
    last_row = last_column = 0
    for block in _blocks(archive, member):
        if cells := _FILLED_CELL.findall(block):
            last_row = max(last_row, *(int(row) - 1 for _, row, _ in cells))
            last_column = max(last_column, *(_place(letters, b"1")[1] for letters in {cell[0] for cell in cells}))
    return last_row, last_column


def formulas_without_results(archive: zipfile.ZipFile, member: str) -> list[Place]:
    """Programs that write formulas don't work them out. openpyxl stores no result, and XlsxWriter stores 0."""
    empty: list[Place] = []
    zeros: list[Place] | None = (
        [] if re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")) else None
    )
    for block in filter(_HAS_FORMULA.search, _blocks(archive, member)):
        for letters, row, attributes, result in _FORMULA.findall(block):
            if not result.strip() and b't="str"' not in attributes:
                empty.append(_place(letters, row))
            elif result != b"0":
                zeros = None
            elif zeros is not None:
                zeros.append(_place(letters, row))
    return empty + (zeros or [])


def opendocument_merges(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[Place, Place]]:
    """The first and last place of each cell that spans rows."""
    content = archive.read("content.xml")
    if not re.search(rb'number-rows-spanned="(?!1")', content):
        return
    for table in ElementTree.fromstring(content).iter(f"{_TABLE}table"):
        row = 0
        for cells in table.iter(f"{_TABLE}table-row") if table.get(f"{_TABLE}name") == sheet else ():
            column = 0
            for cell in cells:
                if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    yield (row, column), (row + span - 1, column)
                column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            row += int(cells.get(f"{_TABLE}number-rows-repeated", 1))
