"""Opens a file of any kind that Sugarcube reads."""

import hashlib
import lzma
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from core.problems import InputError, Question
from core.progress import checkpoint
from core.reading.archive import ZIP_SIGNATURES, is_document, unzipped
from core.reading.folder import PARQUET_SIGNATURE, files_in
from core.reading.options import DATE_ORDERS, DECIMAL_MARKS, ReadOptions
from core.reading.statistics import read_statistics, statistics_format
from core.reading.table import Fingerprint, Table
from core.reading.text_file import read_text
from core.wording import quoted

SUFFIXES_BY_KIND = {
    "Text": ("csv", "tsv", "txt", "dat", "gz"),
    "Excel and OpenDocument": ("xlsx", "xlsm", "xlsb", "xls", "ods"),
    "Parquet": ("parquet", "parq", "pq"),
    "JSON": ("jsonl", "ndjson", "json"),
    "SPSS, Stata and SAS": ("sav", "zsav", "por", "dta", "sas7bdat", "xpt"),
    "Zip": ("zip",),
}
SUFFIXES = tuple(suffix for suffixes in SUFFIXES_BY_KIND.values() for suffix in suffixes)
READINGS, PAUSES, PAUSE_SECONDS = 2, 4, 0.5
STILL_CHANGING = "it kept changing while it was read. Wait until the other program has finished writing it."
Reader = Callable[[Path, ReadOptions], Table]
_OLD_OFFICE_SIGNATURE, _ENCRYPTED_PARQUET_SIGNATURE = b"\xd0\xcf\x11\xe0", b"PARE"


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, *DECIMAL_MARKS):
        raise InputError(f"“{options.decimal}” can't be the decimal mark. It is a point or a comma.")
    if options.date_order not in (None, *DATE_ORDERS):
        raise InputError(f"“{options.date_order}” is no order of a date. It is day-first or month-first.")


def _read_zipped(path: Path, options: ReadOptions, preview: bool) -> Table:
    with unzipped(path, SUFFIXES) as inside:
        table = _read(inside, options, preview, is_unzipped=True)
        notes = (f"Read {quoted(inside.name)} from the zip file.",) if inside.is_file() else ()
    return replace(table, path=path, notes=notes + table.notes)


def _read(path: Path, options: ReadOptions, preview: bool, is_unzipped: bool = False) -> Table:
    """A file's first bytes say what kind it is. Each kind's library is loaded only when it is needed."""
    if path.is_dir():
        from core.reading.parts import read_folder

        return read_folder(path, options, preview)
    if path.exists() and not path.is_file():
        raise InputError("it is a pipe or a device. Save the rows to a file first.")
    with path.open("rb") as file:
        head = file.read(64)
        file.seek(max(0, path.stat().st_size - 4))
        tail = file.read(4)
    if head.startswith(PARQUET_SIGNATURE):
        from core.reading.parquet import read_parquet

        return read_parquet(path, {path: {}}, options, preview)
    if head[:4] == tail == _ENCRYPTED_PARQUET_SIGNATURE:
        raise InputError("it is an encrypted Parquet file. Write a copy without encryption, and open that.")
    is_zip = head.startswith(ZIP_SIGNATURES)
    if is_zip and not is_document(path):
        if is_unzipped:
            raise InputError("it holds another zip file. Unzip it, and open the table inside.")
        return _read_zipped(path, options, preview)
    if is_zip or head.startswith(_OLD_OFFICE_SIGNATURE):
        from core.reading.workbook import read_workbook

        return read_workbook(path, options, is_zip)
    if found := statistics_format(head):
        return read_statistics(path, *found, options, preview)
    return read_text(path, options, preview)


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
        _check(options := options or ReadOptions())
        return _read_unchanged(path, options, preview)
    except Question:
        raise
    except InputError as error:
        cause = str(error)
    except FileNotFoundError:
        cause = "there is no such file."
    except MemoryError:
        cause = "there is not enough free memory."
    except (pa.ArrowNotImplementedError, pa.ArrowCapacityError, NotImplementedError) as error:
        cause = f"it uses something that Sugarcube can't read ({error}). Save the columns that you need as CSV."
    except (EOFError, UnicodeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException) as error:
        cause = f"it is damaged or cut short ({error})."
    except OSError as error:
        cause = f"{error.strerror or str(error).strip().rstrip('.')}."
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
