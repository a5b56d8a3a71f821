"""Excel workbooks. Every cell is written as what it is, so no text ever becomes a formula or a link."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.export.files import writing
from core.problems import InputError

EXCEL = ".xlsx"
TABLE_KINDS = {".csv": "CSV", EXCEL: "Excel workbook"}
MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_576, 16_384, 32_767
# In letters, and the height in points.
WIDEST_COLUMN, WIDEST_PAGE, PROSE_WIDTH, LINE_HEIGHT = 50, 250, 110, 15


class TooLargeForExcel(InputError):
    """CSV has no such limit."""


@dataclass(frozen=True)
class Formatted:
    """`format` is one of Excel's, such as 0.0%."""

    value: float | datetime
    format: str


Value = str | float | Formatted | None


def is_excel(path: Path) -> bool:
    """Refuses the names of spreadsheets that are not written, under which a CSV file would open as damaged."""
    if path.suffix.lower() in (".xls", ".xlsm", ".xlsb", ".ods"):
        raise InputError(f"{path.name} must end in .xlsx or .csv.")
    return path.suffix.lower() == EXCEL


def check_fits(path: Path, rows: int, columns: int) -> None:
    for size, most, noun in ((rows, MOST_ROWS - 1, "rows under its header"), (columns, MOST_COLUMNS, "columns")):
        if size > most:
            raise TooLargeForExcel(
                f"{path.name} can't be written: an Excel sheet holds {most:,} {noun}, and there are {size:,}. "
                f"Save them as CSV instead, such as {path.stem}.csv."
            )


class Worksheet:
    """Takes its rows from the top down."""

    def __init__(self, workbook: "Workbook", sheet: Any) -> None:
        self._workbook, self._sheet, self._row = workbook, sheet, 0
        sheet.set_landscape()
        sheet.set_header("&L&A&R&P")

    def _write_text(self, column: int, text: str, look: Any = None) -> None:
        if len(text) > MOST_LETTERS:
            raise TooLargeForExcel(
                f"An Excel cell holds {MOST_LETTERS:,} letters, and row {self._row + 1:,} has one with {len(text):,} "
                f"in column {column + 1}. Save the table as CSV instead."
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own XML.
            self._sheet.write_rich_string(self._row, column, text[:1], text[1:2], text[2:], *filter(None, [look]))
        else:
            self._sheet.write_string(self._row, column, text, look)

    def start(self, headers: Sequence[str], widths: Sequence[float], rows: int) -> None:
        """The header stays in view, and has filters over this many rows."""
        bold = self._workbook.look(bold=True, bottom=1, bg_color="#F3F5F7", text_wrap=True, valign="top", indent=1)
        # A long header takes two lines, and each leaves room for its filter's button.
        needs = (len(header) + 4 if len(header) < 14 else len(header) * 0.6 + 6 for header in headers)
        widths = [min(max(need, width + 3), WIDEST_COLUMN) for need, width in zip(needs, widths, strict=True)]
        self._sheet.set_row(0, LINE_HEIGHT * (1 + any(len(header) >= 14 for header in headers)))
        for column, (header, width) in enumerate(zip(headers, widths, strict=True)):
            self._sheet.set_column(column, column, width)
            self._write_text(column, header, bold)
        self._sheet.freeze_panes(1, 0)
        self._sheet.autofilter(0, 0, rows, len(headers) - 1)
        self._sheet.repeat_rows(0)
        if sum(widths) < WIDEST_PAGE:
            self._sheet.fit_to_pages(1, 0)
        self._row = 1

    def add(self, values: Sequence[Value]) -> None:
        for column, value in enumerate(values):
            if isinstance(value, str):
                if value:
                    self._write_text(column, value, self._workbook.as_text)
            elif isinstance(value, Formatted):
                write = self._sheet.write_datetime if isinstance(value.value, datetime) else self._sheet.write_number
                write(self._row, column, value.value, self._workbook.look(num_format=value.format))
            elif value is not None:
                self._sheet.write_number(self._row, column, value)
        self._row += 1

    def add_prose(self, texts: Sequence[str]) -> None:
        self._sheet.set_column(0, 0, PROSE_WIDTH)
        for text in texts:
            self._sheet.set_row(self._row, min(LINE_HEIGHT * (1 + len(text) // (PROSE_WIDTH - 15)), 409))
            self._write_text(0, text[:MOST_LETTERS], self._workbook.look(text_wrap=True, valign="top"))
            self._row += 1


class Workbook:
    def __init__(self, book: Any) -> None:
        self._book, self._looks = book, dict[tuple[object, ...], Any]()
        # In this format a text stays text even when someone edits its cell.
        self.as_text = self.look(num_format="@", indent=1)

    def look(self, **properties: object) -> Any:
        if (key := tuple(properties.items())) not in self._looks:
            self._looks[key] = self._book.add_format(properties)
        return self._looks[key]

    def sheet(self, name: str) -> Worksheet:
        return Worksheet(self, self._book.add_worksheet(name))


@contextmanager
def workbook(path: Path, inputs: Sequence[Path]) -> Iterator[Workbook]:
    """Rows go to temporary files as they come, so that memory stays flat."""
    import xlsxwriter

    with writing(path, inputs) as file, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        yield Workbook(book)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
