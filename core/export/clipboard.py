"""Tables and the methods for the clipboard: as a web page, which Word and Excel paste with its cells, and as text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain

import numpy as np
import pyarrow as pa

from core.arrays import Ints
from core.export.rows import clipboard_text, text_columns
from core.reading.cells import guarded
from core.reading.column import Column
from core.report.contents import Table
from core.report.methods import MethodsParagraph
from core.results.rows.columns import Added

# Past this many cells, rows are copied as text alone. A spreadsheet still pastes that as a table.
MOST_CELLS_AS_A_PAGE = 10_000
_PLAIN_VALUE = re.compile(r"[+-]?(0|[1-9]\d{0,10}|[1-9]\d{0,2}(,\d{3})+)([.,]\d+)?(e[+-]?\d+)?%?|\d{4}-\d\d-\d\d")
# Tells Excel, and then LibreOffice, that a cell is text. Else 3/12 would become a date, and 007 a number.
_AS_TEXT = r""" style='mso-number-format:"\@"' sdnum="1033;0;@" """.rstrip()
# It is invisible in a document, and keeps any spreadsheet from seeing a formula.
_WORD_JOINER = "\u2060"


@dataclass(frozen=True)
class Clip:
    text: str
    html: str | None = None


def _as_markup(texts: Iterable[str]) -> dict[str, str]:
    own = list(set(texts))
    pairs = zip(own, guarded(pa.array(own, pa.string())).to_pylist(), strict=True)
    return {text: _WORD_JOINER * (text != safe) + escape(" ".join(text.split())) for text, safe in pairs}


def _grid(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def row(tag: str, texts: Sequence[str]) -> str:
        cells = (f"<{tag}{'' if _PLAIN_VALUE.fullmatch(text) else _AS_TEXT}>{markup[text]}</{tag}>" for text in texts)
        return f"<tr>{''.join(cells)}</tr>"

    markup = _as_markup(chain(headers, *rows))
    head, body = f"<thead>{row('th', headers)}</thead>" * bool(headers), "".join(row("td", texts) for texts in rows)
    return f'<table border="1" cellspacing="0" cellpadding="4" style="border-collapse:collapse">{head}{body}</table>'


def _page(parts: Iterable[str]) -> str:
    return f'<html><head><meta charset="utf-8"></head><body>{"".join(parts)}</body></html>'


def _paragraph(text: str, tag: str = "span") -> str:
    return f"<p><{tag}>{_as_markup([text])[text]}</{tag}></p>" if text else ""


def _as_text(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return clipboard_text(text_columns(headers, rows), np.arange(len(rows)))


def table_clip(table: Table) -> Clip:
    """As text it starts with its header, so that a program can read it."""
    sheet = table.sheet
    text = _as_text(sheet.headers, sheet.rows) + (f"\n{_as_text([table.note], [])}" if table.note else "")
    return Clip(text, _page((_paragraph(table.caption, "b"), _grid(sheet.headers, sheet.rows), _paragraph(table.note))))


def rows_clip(columns: Sequence[Column | Added], rows: Ints, header: bool) -> Clip:
    text = clipboard_text(columns, rows, header).removesuffix("\n")
    if not 1 < len(rows) * len(columns) <= MOST_CELLS_AS_A_PAGE:
        return Clip(text)
    cells = [(one.cells(rows) if isinstance(one, Added) else one.text(rows)).to_pylist() for one in columns]
    return Clip(text, _page([_grid([one.name for one in columns] * header, list(zip(*cells, strict=True)))]))


def methods_clip(methods: MethodsParagraph) -> Clip:
    texts = (methods.text, *methods.references)
    return Clip("\n\n".join(texts), _page(map(_paragraph, texts)))
