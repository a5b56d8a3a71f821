"""Results as text for a terminal."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from core.document import Document
from core.results.sheet import Sheet


def harmless(text: str) -> str:
    """A terminal would act on control characters that came from a file."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def _table(sheet: Sheet) -> Iterator[str]:
    rows = [[" ".join(cell.split()) for cell in row] for row in (sheet.headers, *sheet.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 110, initial_indent="  ", subsequent_indent="  ")


def as_text(document: Document, more_notes: Sequence[str]) -> str:
    actual, notes = document.results.study.roles.actual, [*document.notes, *more_notes]
    lines = [f"{document.file} · {document.rows}{f' · outcome: {actual}' if actual else ''}"]
    lines += (f"Note: {text}" for text in document.warnings)
    for section in document.sections:
        lines += ["", section.title, *map(_wrapped, section.paragraphs)]
        for sheet in section.sheets:
            lines += ["", *_table(sheet)]
    return harmless("\n".join([*lines, *[""] * bool(notes), *(f"Note: {note}" for note in notes), ""]))
