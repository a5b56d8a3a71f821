"""What the user can say about how a file is read."""

from dataclasses import dataclass

DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
DECIMAL_MARKS = {".": "point", ",": "comma"}
DAY_FIRST, MONTH_FIRST = DATE_ORDERS = ("day-first", "month-first")
NO_HEADER = 0


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a setting to the reader. `header_row` is a line number, or `NO_HEADER`.

    `missing` holds the user's own markers for a missing value, such as -999.
    """

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    date_order: str | None = None

    def about_cells(self) -> "ReadOptions":
        """The settings that hold for any kind of file, without those of one file's layout."""
        return ReadOptions(decimal=self.decimal, missing=self.missing, date_order=self.date_order)
