"""What the user can say about how a file is read."""

from dataclasses import dataclass

DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
DECIMAL_MARKS = {".": "point", ",": "comma"}
NO_HEADER = 0


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a setting to the reader. `header_row` is a line number, or `NO_HEADER`."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
