"""SPSS, Stata and SAS files, with their value labels. Values that a file declares missing are empty."""

import io
import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.problems import InputError
from core.progress import Cancelled, checkpoint
from core.reading import limits
from core.reading.code_page import with_word_shown
from core.reading.options import ReadOptions
from core.reading.table import Lines, Table, make_table
from core.reading.text import system_code_page
from core.reading.value_labels import labelled_columns
from core.wording import listed

PREVIEW_ROWS = 5_000
# pyreadstat holds each cell as a Python object for a while.
BYTES_PER_CELL = 16

_SIGNATURES = {
    ("SPSS", "read_sav"): rb"\$FL[23]",
    ("SPSS", "read_por"): rb"(?s).{40}ASCII SPSS PORT FILE",
    ("Stata", "read_dta"): rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    ("SAS", "read_sas7bdat"): rb"\0{12}\xc2\xea\x81\x60",
    ("SAS", "read_xport"): rb"HEADER RECORD\*{7}LIB",
}
# Before version 14, Stata wrote the system's code page, and did not say which it was.
_UNICODE_STATA = rb"<stata_dta><header><release>(?!117)"
# A date is a number with a display format. For each family of formats: its unit, and the day that it counts from.
_DATES = {
    "SPSS": [(r"DATETIME|YMDHMS", "s", "1582-10-14"), (r"[AEJS]?DATE|MOYR|QYR|WKYR", "s", "1582-10-14")],
    "Stata": [(r"%-?t[cC]", "ms", "1960"), (r"%-?t?d", "D", "1960"), (r"%-?tm", "M", "1960"), (r"%-?tq", "3M", "1960")],
    "SAS": [
        (r"(?:DATETIME|DATEAMPM|MDYAMPM|DTDATE|NLDATM|(?:[EB]|IS)8601D[TNZ])[0-9.]*$", "s", "1960"),
        (
            r"(?:DATE|(?:DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY|YYQ).?|MONYY|YYMON|W(?:EEK|ORD)DAT[EX]|NLDATE)[0-9.]*$",
            "D",
            "1960",
        ),
        (r"(?:[EB]|IS)8601DA", "D", "1960"),
    ],
}


def statistics_format(head: bytes) -> tuple[str, str] | None:
    """The package that wrote a file with this start, and pyreadstat's function for it."""
    return next((found for found, signature in _SIGNATURES.items() if re.match(signature, head)), None)


class _Watched(io.BufferedReader):
    """pyreadstat holds the interpreter until it is done, except while it calls `read`."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path))
        self._size, self._reads = max(path.stat().st_size, 1), 0
        self.cancelled = False

    def read(self, size: int | None = -1) -> bytes:
        self._reads += 1
        try:
            if self._reads % 1024 == 0:
                checkpoint(min(self.tell() / self._size, 1))
        except Cancelled:
            self.cancelled = True
        return b"" if self.cancelled else super().read(size)


def _call(function: str, path: Path, **settings: Any) -> tuple[Any, Any]:
    import pyreadstat

    with _Watched(path) as file, warnings.catch_warnings(action="ignore"):
        try:
            return getattr(pyreadstat, function)(file, output_format="dict", **settings)  # type: ignore[no-any-return]
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, LookupError, TypeError) as error:
            if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
                raise InputError(
                    "its text is not in the encoding that was tried. Choose one in the import options (--encoding)."
                ) from None
            if re.search("(?i)unsupported|not supported", str(error)):
                raise InputError(f"Sugarcube can't read this kind of it ({error}). Save it as CSV.") from None
            raise InputError(f"it is damaged or cut short ({error}).") from None
        finally:
            if file.cancelled:
                raise Cancelled


def _as_dates(cells: pa.Array, package: str, shown_as: str) -> pa.Array:
    found = next((rule for rule in _DATES[package] if re.match(rule[0], shown_as)), None)
    if not found:
        return cells
    _, unit, origin = found
    counts = cells.to_numpy(zero_copy_only=False).astype(float)
    unusable = ~(np.abs(counts) < (1e15 if unit in ("s", "ms") else 1e7))
    times = np.datetime64(origin) + np.where(unusable, 0, counts).astype(np.int64).astype(f"timedelta64[{unit}]")
    days = times.astype("datetime64[D]")
    return pa.array(days if (days == times)[~unusable].all() else times.astype("datetime64[s]"), mask=unusable)


def _catalog_labels(path: Path, metadata: Any, settings: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """SAS keeps value labels in a catalog beside the data."""
    catalogs = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    if not (catalog := next(filter(Path.is_file, catalogs), None)):
        return {}, []
    try:
        formats = _call("read_sas7bcat", catalog, **settings)[1].value_labels
    except InputError:
        return {}, [f"The value labels in {catalog.name} can't be read, so codes are shown."]
    return {name: formats[own] for name, own in metadata.variable_to_label.items() if own in formats}, []


def read_statistics(path: Path, package: str, function: str, options: ReadOptions, preview: bool) -> Table:
    with path.open("rb") as file:
        is_old_stata = package == "Stata" and not re.match(_UNICODE_STATA, file.read(64))
    chosen = options.encoding or (system_code_page() if is_old_stata else None)
    encoding = {"encoding": chosen} if chosen and function != "read_por" else {}
    _, metadata = _call(function, path, metadataonly=True, **encoding)
    # Some files don't say how many rows they have.
    rows, width = metadata.number_rows or 0, len(metadata.column_names)
    if rows * width > 200 * path.stat().st_size:
        raise InputError(f"it is damaged or cut short: it is too small for its {rows:,} rows.")
    limits.check_shape(rows, width)
    limits.check_size(max(path.stat().st_size, rows * width * BYTES_PER_CELL))
    row_limit = PREVIEW_ROWS if preview else 0
    values, metadata = _call(function, path, disable_datetime_conversion=True, row_limit=row_limit, **encoding)
    labels, notes = metadata.variable_value_labels, list[str]()
    if function == "read_sas7bdat":
        labels, notes = _catalog_labels(path, metadata, encoding)

    coded = {}
    for name in metadata.column_names:
        checkpoint()
        stored = metadata.readstat_variable_types[name]
        # Stata's usual number is a float32, whose 0.7 is below the double 0.7.
        kind = {"string": pa.string(), "float": pa.float32(), "double": pa.float64()}.get(stored, pa.int64())
        coded[name] = pa.array(values.pop(name), kind, from_pandas=True)
    shown, columns = labelled_columns(coded, labels), []
    for name, cells in (coded | shown).items():
        if cells.type != pa.string():
            cells = _as_dates(cells, package, metadata.original_variable_types.get(name) or "")
        columns.append(cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells]))
    settings = replace(options.about_cells(), encoding=chosen or metadata.file_encoding or "utf-8")
    names = [name or "" for name in coded]
    if shown:
        notes.append(f"Value labels stand for the codes in {listed(shown, 4)}.")
    table = make_table(path, names, columns, settings, Lines(), notes, package, real_nulls=True)
    if not is_old_stata or str(chosen).lower().startswith("utf"):
        return table
    texts = (cells.filter(pc.invert(pc.string_is_ascii(cells))) for cells in columns if cells.type == pa.string())
    words = [*names, *(cells[0].as_py() for cells in texts if len(cells))]
    return with_word_shown(table, " ".join(words), is_guess=not options.encoding)
