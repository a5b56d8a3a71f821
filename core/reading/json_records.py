"""JSON Lines, or a JSON array of records. A nested field becomes a column such as output.score."""

import itertools
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits
from core.reading.options import ReadOptions
from core.reading.stack import Stack
from core.reading.table import Lines, NoRows, Table
from core.wording import quoted

Record = dict[str, Any]

BATCH_RECORDS = 10_000
BATCH_LETTERS = 16 << 20
NO_RECORDS = 'it holds JSON, but no records such as {"actual": 1, "score": 0.8}. Save one record for each row.'
_START = re.compile(r'\s*(?:\[\s*)?\{\s*["\'}]|\s*\[\s*\]\s*$')
# Comments, and the fence around text that was copied from a chat or a README, count as space.
_SPACE = re.compile(r"(?:\s+|(?:```|//|#).*)*")
_BETWEEN = re.compile(r"(?:[\s,\ufeff]+|(?:```|//|#).*)*")
# Unlike faster parsers, the standard one takes the NaN that Python writes, and keeps every digit of a long ID.
_DECODER = json.JSONDecoder(strict=False)
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def is_json(path: Path, head: str) -> bool:
    is_named = bool({".json", ".jsonl", ".ndjson"} & {suffix.lower() for suffix in path.suffixes[-2:]})
    head = head[_after(_SPACE, head, 0) :]
    return bool(_START.match(head)) or (is_named and head.startswith(("[", "{")))


def _after(pattern: re.Pattern[str], text: str, place: int) -> int:
    found = pattern.match(text, place)
    return found.end() if found else place


def _values(text: str, place: int, in_array: bool) -> Iterator[tuple[Any, int]]:
    """Each value with the place where it starts. One at a time, so that a large file can be cancelled."""
    while (place := _after(_BETWEEN, text, place)) < len(text):
        if in_array and text[place] == "]":
            if (rest := _after(_SPACE, text, place + 1)) < len(text):
                raise json.JSONDecodeError("More follows the array", text, rest)
            return
        value, end = _DECODER.raw_decode(text, place)
        if end - place > limits.MAX_ROW_BYTES and (in_array or _after(_SPACE, text, end) < len(text)):
            raise InputError(f"it has a record longer than the limit of {limits.TOO_LONG}")
        yield value, place
        place = end
    if in_array:
        raise json.JSONDecodeError("The array never closes", text, len(text.rstrip()))


def _record_lists(document: Record, prefix: str = "") -> Iterator[tuple[str, list[Record]]]:
    for name, value in document.items():
        if isinstance(value, dict):
            yield from _record_lists(value, f"{prefix}{name}.")
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            yield prefix + name, value


def _records_in(document: Record) -> tuple[list[Record], list[str]]:
    """The rows of a file that is one object, as tools wrap their results and as pandas writes a table."""
    names, rows = document.get("columns"), document.get("data")
    if (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(isinstance(row, list) and len(row) == len(names) for row in rows)
    ):
        return [dict(zip(map(str, names), row, strict=True)) for row in rows], []
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    longest = max(map(len, lists.values()), default=0)
    name, records = max(_record_lists(document), key=lambda found: len(found[1]), default=("", []))
    if records and len(records) >= longest:
        return records, [f"Read the records under {quoted(name)}."]
    if len(columns := {name: value for name, value in lists.items() if len(value) == longest}) > 1:
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)], []
    if document and all(isinstance(value, dict) for value in document.values()):
        inner = dict.fromkeys(itertools.chain.from_iterable(document.values()))
        # A table has more rows than columns, unless numbered rows show otherwise.
        if all(map(str.isdecimal, inner)) or (len(inner) > len(document) and not all(map(str.isdecimal, document))):
            return [{name: cells.get(row) for name, cells in document.items()} for row in inner], []
        return [{"key": key} | record for key, record in document.items()], []
    return [document], []


def _valid(text: str) -> str:
    """Text that was cut in the middle of an emoji holds half a character."""
    return text.encode(errors="replace").decode()


def _cells(values: list[Any], kinds: set[type]) -> pa.Array:
    if kinds in ({bool}, {int}, {float}, {str}, {int, float}):
        with suppress(pa.ArrowInvalid, OverflowError, UnicodeError):
            return pa.array(values, from_pandas=True)
    values = [None if value != value else value for value in values]  # pandas' NaN stands for a missing word too.
    texts = (value if value is None or isinstance(value, str) else _as_json(value) for value in values)
    return pa.array([text and _valid(text) for text in texts], pa.string())


def _columns(records: list[Record], prefix: str = "") -> Iterator[tuple[str, pa.Array]]:
    names = dict.fromkeys(itertools.chain.from_iterable(records))
    limits.check_shape(0, len(names))
    for name in names:
        checkpoint()
        values = [record.get(name) for record in records]
        kinds = set(map(type, values)) - {type(None)}
        if dict in kinds:
            inner = [value if isinstance(value, dict) else {} for value in values]
            # An object with ever new keys, such as one for each word, is a value and not a set of columns.
            if len(set(itertools.chain.from_iterable(inner))) <= min(limits.MAX_CLASSES, 50 * max(map(len, inner))):
                yield from _columns(inner, f"{prefix}{name}.")
                values, kinds = [None if isinstance(value, dict) else value for value in values], kinds - {dict}
        yield _valid(prefix + name), _cells(values, kinds)


def _drop_emptied_parents(stack: Stack) -> None:
    parents = {name[:place] for name in stack.columns for place, letter in enumerate(name) if letter == "."}
    for name in parents & stack.columns.keys():
        if all(chunk.null_count == len(chunk) for chunk in stack.columns[name]):
            del stack.columns[name]


def _read(path: Path, text: str, settings: ReadOptions, preview: bool) -> Table:
    start = _after(_SPACE, text, 0)
    in_array = text.startswith("[", start)
    found = _values(text, start + in_array, in_array)
    first = list(itertools.islice(found, 2))
    if not first:
        raise NoRows("it has no records.")
    notes: list[str] = []
    by_line = not in_array
    if by_line and len(first) == 1 and isinstance(first[0][0], dict) and ".jsonl" not in path.suffixes:
        records, notes = _records_in(first[0][0])
        first, by_line = [(record, 0) for record in records], False

    stack, batch, lines = Stack(), list[Record](), list[int]()
    line, counted_to, batch_start = 1, 0, 0

    def flush() -> None:
        stack.add(list(_columns(batch)), len(batch))
        batch.clear()

    for record, place in itertools.chain(first, found):
        line, counted_to = line + text.count("\n", counted_to, place), place
        if not isinstance(record, dict):
            raise InputError(f"line {line}: this is not a record, as those before it are." if lines else NO_RECORDS)
        batch.append(record)
        lines.append(line if by_line else len(lines) + 1)
        if len(batch) == BATCH_RECORDS or place - batch_start > BATCH_LETTERS:
            flush()
            checkpoint((batch_start := place) / len(text))
            if preview:
                break
    if batch:
        flush()
    _drop_emptied_parents(stack)
    numbers = np.array(lines, np.int64)
    runs = np.flatnonzero(np.diff(numbers, prepend=-1) != 1)
    return stack.table(path, settings, Lines(runs, numbers[runs], "line" if by_line else "record"), notes, "JSON")


def read_json(path: Path, blocks: Iterator[bytes], options: ReadOptions, preview: bool) -> Table:
    text = b"".join(blocks).decode()
    limits.check_size(len(text))
    try:
        return _read(path, text, replace(options.about_cells(), encoding=options.encoding), preview)
    except json.JSONDecodeError as error:
        line = min(error.lineno, text.rstrip().count("\n") + 1)
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InputError(f"line {line}: this is not valid JSON ({cause}). Mend it, then open the file again.") from None
    except RecursionError:
        raise InputError("its records are nested too deeply. Keep only the fields that you need.") from None
    except ValueError:  # Python reads no whole number of more than 4,300 digits.
        raise InputError("it has a number with thousands of digits. Put quotes around it.") from None
