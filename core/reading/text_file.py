"""A file of text, which holds JSON or delimited rows."""

import itertools
from dataclasses import replace
from pathlib import Path

from core.reading.delimited import read_delimited
from core.reading.json_records import is_json, read_json
from core.reading.options import ReadOptions
from core.reading.table import Table
from core.reading.text import encoding_of, telling_word, utf8_blocks
from core.wording import quoted


def read_text(path: Path, options: ReadOptions, preview: bool = False) -> Table:
    encoding = options.encoding or encoding_of(path)
    blocks = utf8_blocks(path, encoding)
    first = next(blocks)
    head = first[:4096].decode(errors="replace")
    read = read_json if not options.delimiter and is_json(path, head) else read_delimited
    table = read(path, itertools.chain([first], blocks), replace(options, encoding=encoding), preview)
    if not (word := telling_word(path, encoding)):
        return table
    note = f"This file isn't Unicode. Read in the encoding {encoding}, it has {quoted(word)}."
    if options.encoding:
        return replace(table, notes=(note, *table.notes))
    return replace(table, doubts=(f"{note} If that looks wrong, choose another encoding (--encoding).",))
