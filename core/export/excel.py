"""Excel workbooks. Every cell is written as what it is, so no text ever becomes a formula or a link."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from core.problems import InputError

EXCEL = ".xlsx"
TABLE_KINDS = {EXCEL: "Excel workbook", ".csv": "CSV"}
MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_576, 16_384, 32_767
# In letters, and the height in points.
WIDEST_COLUMN, WIDEST_PAGE, PROSE_WIDTH, LINE_HEIGHT = 50, 300, 90, 15
LONG_HEADER = 14
_HEADER = {"bold": True, "bottom": 1, "bg_color": "#F3F5F7", "text_wrap": True, "valign": "top"}


class TooLargeForExcel(InputError):
    """CSV has no such limit."""


@dataclass(frozen=True)
class Formatted:
    """`format` is one of Excel's, such as 0.0%."""

    value: float | datetime
    format: str


Value = str | float | Formatted | None


def _length(value: Value) -> int:
    """About how many letters it shows as. Excel rounds a long fraction to fit."""
    plain = value.value if isinstance(value, Formatted) else value
    return min(len(str(plain)), 10) if isinstance(plain, float) and abs(plain) < 1e7 else len(str(plain))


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

    def start(self, headers: Sequence[str], first_rows: Sequence[Sequence[Value]], rows: int) -> None:
        """The header stays in view, and has filters over this many rows. The first of them shape the columns."""
        widths = []
        self._sheet.set_row(0, LINE_HEIGHT * (1 + any(len(header) >= LONG_HEADER for header in headers)))
        for column, header in enumerate(headers):
            values = [row[column] for row in first_rows if row[column] not in (None, "")]
            # A long header takes two lines, and each leaves room for its filter's button.
            need = len(header) + 5 if len(header) < LONG_HEADER else len(header) * 0.6 + 8
            widths.append(min(max([need, *(_length(value) + 3 for value in values)]), WIDEST_COLUMN))
            self._sheet.set_column(column, column, widths[-1])
            is_text = 2 * sum(isinstance(value, str) for value in values) >= len(values)
            side = {"align": "left", "indent": 1} if is_text else {"align": "right", "indent": 2}
            self._write_text(column, header, self._workbook.look(**_HEADER, **side))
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
            legal = text[:MOST_LETTERS].encode(errors="replace").decode()  # A file's name need not be Unicode.
            self._write_text(0, legal, self._workbook.look(text_wrap=True, valign="top"))
            self._row += 1

    def add_formulas(self, first_column: int, formulas: Sequence[str]) -> None:
        """For Sugarcube's own, which quote any text of the user's."""
        for column, formula in enumerate(formulas, first_column):
            self._sheet.write_formula(self._row, column, formula, None, "")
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
def workbook(file: BinaryIO) -> Iterator[Workbook]:
    """Rows go to temporary files as they come, so that memory stays flat."""
    import xlsxwriter

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        yield Workbook(book)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
