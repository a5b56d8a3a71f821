"""Previews a file, and lets the user change how it is read."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from core.analysis.options import DATE_ORDER_WORDING
from core.problems import InputError
from core.reading.files import read_table
from core.reading.options import DECIMAL_MARKS, DELIMITERS, ReadOptions
from core.reading.table import Table
from core.results.notes import reading_notes
from core.results.sheets import preview_sheet
from core.wording import without_flags
from gui.dialogs.basic import Dialog
from gui.jobs import Jobs
from gui.number_box import count_box
from gui.panes.sheet_view import SheetView
from gui.widgets import STRETCH, Label, Picker, row

AUTOMATIC = [("Automatic", None)]
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western",
    "mac_roman": "Western, old Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
PREVIEWING = "previewing"


def _form(fields: dict[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    for label, field in fields.items():
        form.addRow(label, field)
    return form


class ImportOptions(Dialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, path: Path, options: ReadOptions, chosen: Callable[[ReadOptions], object]
    ) -> None:
        super().__init__(parent, f"Import options: {path.name}")
        self._jobs, self._path = jobs, path
        self._encoding, self._delimiter, self._decimal, self._sheet, self._dates = (
            Picker(name, lambda _: self._preview(), 18)
            for name in ("encoding", "delimiter", "decimal-mark", "sheet", "date-order")
        )
        encodings = ({options.encoding: "as given"} if options.encoding else {}) | ENCODINGS
        delimiters = ({options.delimiter: options.delimiter} if options.delimiter else {}) | DELIMITERS
        self._encoding.offer(
            AUTOMATIC + [(f"{about} ({name})", name) for name, about in encodings.items()], options.encoding
        )
        self._delimiter.offer(
            AUTOMATIC + [(name.title(), mark) for mark, name in delimiters.items()], options.delimiter
        )
        self._decimal.offer(AUTOMATIC + [(name.title(), mark) for mark, name in DECIMAL_MARKS.items()], options.decimal)
        self._sheet.offer_names(filter(None, [options.sheet]), options.sheet, AUTOMATIC)
        self._header = count_box("header-row", -1, 100_000, "Automatic")
        self._header.setValue(-1 if options.header_row is None else options.header_row)
        self._header.valueChanged.connect(self._preview)
        self._dates.offer(
            AUTOMATIC + [(about, order) for order, about in DATE_ORDER_WORDING.items()], options.date_order
        )
        self._missing = QLineEdit("; ".join(options.missing))
        self._missing.setObjectName("missing")
        self._missing.setPlaceholderText("Such as -999; unknown")
        self._missing.setToolTip("Your own markers for a missing value, in any column. Put semicolons between them.")
        self._missing.textChanged.connect(self._preview)
        self._given_markers = options.missing
        self._form = _form(
            {
                "&Sheet": self._sheet,
                "&Encoding": self._encoding,
                "&Delimiter": self._delimiter,
                "&Header on line (0 for none)": self._header,
            }
        )
        values = _form({"Decimal &mark": self._decimal, "Da&tes": self._dates, "&Also missing": self._missing})
        self._form.setRowVisible(self._sheet, options.sheet is not None)
        self._remark, self._table = Label(wrap=True), SheetView("preview")
        self.lay_out(row(values, self._form, STRETCH, spacing=24), self._remark, (self._table, 1), confirm="Open")
        self.resize(820, 520)
        self.accepted.connect(lambda: chosen(self._options()))
        self.finished.connect(lambda: jobs.cancel(PREVIEWING))
        self._preview()

    def _options(self) -> ReadOptions:
        header = None if self._header.value() < 0 else int(self._header.value())
        return ReadOptions(
            encoding=self._encoding.value,
            delimiter=self._delimiter.value,
            decimal=self._decimal.value,
            header_row=header,
            sheet=self._sheet.value,
            missing=self._markers(),
            date_order=self._dates.value,
        )

    def _markers(self) -> tuple[str, ...]:
        typed = self._missing.text()
        if typed == "; ".join(self._given_markers):  # One from the command line may itself hold a semicolon.
            return self._given_markers
        # A comma with a space after it is no decimal mark, so it separates markers too.
        return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(";|, |,(?=[-−])", typed)))))

    def _preview(self) -> None:
        path, options = self._path, self._options()
        self._remark.setText("Reading…")
        self._jobs.run(
            PREVIEWING, lambda: read_table(path, options, preview=True), self._show, refused=self._show_fault
        )

    def _show(self, table: Table) -> None:
        self._sheet.offer_names(table.sheets, self._sheet.value, AUTOMATIC)
        self._form.setRowVisible(self._sheet, bool(table.sheets))
        self._form.setRowVisible(self._encoding, table.settings.encoding is not None)
        self._form.setRowVisible(self._delimiter, table.settings.delimiter is not None)
        self._form.setRowVisible(self._header, table.settings.header_row is not None)
        self._remark.setText(" ".join(note.text for note in reading_notes(table)))
        self._table.show_sheet(preview_sheet(table))

    def _show_fault(self, error: InputError) -> None:
        self._remark.setText(without_flags(str(error)))
        self._table.show_sheet(None)
