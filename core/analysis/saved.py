"""The saved analysis: a small JSON file with every choice, and with where the data is and its checksum."""

import json
import math
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from core.analysis.analysis import Analysis
from core.analysis.source import Source
from core.problems import InputError
from core.reading.files import checksum_as_read

FORMAT = "sugarcube analysis"
FORMAT_VERSION = 1
SUFFIX = ".sugarcube"
LARGEST_BYTES = 16 << 20


@dataclass(frozen=True)
class Saved:
    """`checksums` follows `analysis.inputs`. One is None if its file had already changed when this was saved."""

    analysis: Analysis
    checksums: tuple[str | None, ...]

    def changes_in(self, source: Source) -> tuple[str, ...]:
        return tuple(
            f"{table.path.name} differs from the file that this analysis was saved with, so the figures may differ."
            for table, checksum in zip((source.file, source.outcomes), self.checksums, strict=False)
            if table and (checksum is None or checksum_as_read(table) != checksum)
        )


def is_saved_analysis(path: Path) -> bool:
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        return path.is_file() and path.stat().st_size < LARGEST_BYTES and path.suffix.lower() == ".json"
    except OSError:
        return False


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On another drive.
        return path.resolve().as_posix()


def saved_text(analysis: Analysis, source: Source, destination: Path) -> str:
    choices = msgspec.to_builtins(analysis, enc_hook=lambda path: _relative(path, destination.parent))
    # JSON has no infinity, and no NaN, which is the cutoff that flags nothing.
    choices["cutoffs"] = [(name, cutoff if math.isfinite(cutoff) else str(cutoff)) for name, cutoff in analysis.cutoffs]
    checksums = [checksum_as_read(table) for table in (source.file, source.outcomes) if table]
    document = {"format": FORMAT, "version": FORMAT_VERSION, "checksums": checksums, "analysis": choices}
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def read_saved(path: Path) -> Saved:
    def located(kind: type, text: Any) -> Path:
        if not isinstance(text, str) or "\0" in text or text.startswith(("//", "\\\\")):
            raise ValueError("Expected the path of a local file")
        return Path(os.path.normpath(path.resolve().parent / text))

    try:
        if not path.is_file() or path.stat().st_size > LARGEST_BYTES:
            raise InputError(f"{path.name} is {'not a saved analysis' if path.exists() else 'missing'}.")
        document = json.loads(path.read_bytes())
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f"{path.name} is not a saved analysis. Data opens from CSV, Excel or Parquet files.")
        if (version := msgspec.convert(document.get("version"), int)) > FORMAT_VERSION:
            raise InputError(
                f"{path.name} was saved by a newer Sugarcube (format version {version}). Update Sugarcube to open it."
            )
        saved = msgspec.convert(document, Saved, strict=False, dec_hook=located)
    except OSError as error:
        raise InputError(f"{path.name} can't be opened: {error.strerror}.") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path.name} is damaged, and can't be opened as a saved analysis ({error}).") from None
    return saved


def applied_to(saved: Saved, file: Path) -> Saved:
    return replace(saved, analysis=replace(saved.analysis, file=file))
