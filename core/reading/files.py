"""Opens a file of any kind that Sugarcube reads."""

import csv
import hashlib
import time
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from core.problems import InputError, Question
from core.progress import checkpoint
from core.reading.delimited import read_delimited
from core.reading.options import DECIMAL_MARKS, ReadOptions
from core.reading.parquet import read_parquet
from core.reading.table import Fingerprint, Table, files_in
from core.reading.workbook import read_workbook

SUFFIXES = ("csv", "tsv", "txt", "dat", "gz", "parquet", "pq", "xlsx", "xlsm", "xlsb", "xls", "ods")
READINGS, PAUSES, PAUSE_SECONDS = 2, 4, 0.5
STILL_CHANGING = "it kept changing while it was read. Wait until the other program has finished writing it."
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _read(path: Path, options: ReadOptions, preview: bool) -> Table:
    if options.decimal not in (None, *DECIMAL_MARKS):
        raise InputError(f"“{options.decimal}” can't be the decimal mark. It is a point or a comma.")
    if path.is_dir():
        return read_parquet(path, options, preview)
    if path.exists() and not path.is_file():
        raise InputError("it is a pipe or a device. Save the rows to a file first.")
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == b"PAR1":
        return read_parquet(path, options, preview)
    if signature in _WORKBOOK_SIGNATURES:
        return read_workbook(path, options)
    return read_delimited(path, options, preview)


def _read_unchanged(path: Path, options: ReadOptions, preview: bool) -> Table:
    """A file that is being written gives only some of its rows, or seems damaged, so it is read again."""
    for _ in range(READINGS):
        fingerprint = Fingerprint.of(path)
        try:
            table = _read(path, options, preview)
        except Exception:
            if Fingerprint.of(path) == fingerprint:
                raise
        else:
            if Fingerprint.of(path) == fingerprint:
                return replace(table, fingerprint=fingerprint)
        _wait_until_still(path)
    raise InputError(STILL_CHANGING)


def _wait_until_still(path: Path) -> None:
    for _ in range(PAUSES):
        before = Fingerprint.of(path)
        time.sleep(PAUSE_SECONDS)
        checkpoint()
        if Fingerprint.of(path) == before:
            return
    raise InputError(STILL_CHANGING)


def read_table(path: Path, options: ReadOptions | None = None, preview: bool = False) -> Table:
    """With `preview`, only the start of a large file is read."""
    try:
        return _read_unchanged(path, options or ReadOptions(), preview)
    except Question:
        raise
    except InputError as error:
        cause = str(error)
    except FileNotFoundError:
        cause = "there is no such file."
    except MemoryError:
        cause = "there is not enough free memory."
    except (EOFError, zlib.error, zipfile.BadZipFile, csv.Error, pa.ArrowException) as error:
        cause = f"it is damaged or cut short ({error})."
    except OSError as error:
        cause = f"{error.strerror or error}."
    name = path.name or str(path)
    raise InputError(f"{name}, {cause}" if cause.startswith("line ") else f"{name} can't be opened: {cause}")


def checksum(path: Path) -> str:
    """SHA-256 of the file, or of a folder's files one after another."""
    digest = hashlib.sha256()
    for file in files_in(path):
        with file.open("rb") as stream:
            while block := stream.read(4 << 20):
                checkpoint()
                digest.update(block)
    return digest.hexdigest()


def checksum_as_read(table: Table) -> str | None:
    """None if the file has changed or gone since it was read."""
    try:
        return checksum(table.path) if Fingerprint.of(table.path) == table.fingerprint else None
    except OSError:
        return None
