"""A file of text, which holds JSON or delimited rows."""

import codecs
import itertools
from dataclasses import replace
from pathlib import Path

from core.reading.code_page import with_word_shown
from core.reading.delimited import read_delimited
from core.reading.json_records import is_json, read_json
from core.reading.options import ReadOptions
from core.reading.table import Table
from core.reading.text import encoding_of, sample_text, utf8_blocks


def read_text(path: Path, options: ReadOptions, preview: bool = False) -> Table:
    encoding = options.encoding or encoding_of(path)
    blocks = utf8_blocks(path, encoding)
    first = next(blocks)
    head = first[:4096].decode(errors="replace")
    read = read_json if not options.delimiter and is_json(path, head) else read_delimited
    table = read(path, itertools.chain([first], blocks), replace(options, encoding=encoding), preview)
    if codecs.lookup(encoding).name.startswith("utf"):
        return table
    return with_word_shown(table, sample_text(path, encoding), is_guess=not options.encoding)
