"""Which files in a folder are parts of its table."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits

DELTA_LOG = "_delta_log"
PARQUET_SIGNATURE = b"PAR1"
_PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")
_TEXT_PART = re.compile(r"(?i)(?:.*\.(?:csv|tsv|txt|dat|json|jsonl|ndjson)|[^.]*[0-9][^.]*)(?:\.gz)?")
_ABOUT_THE_DATA = re.compile(r"(?i)(?:read_?me|licen[cs]e|manifest|metadata|schema|dataset_info)(?:\..*)?")


def is_hidden(name: str) -> bool:
    """Spark's markers and checksums, Excel's lock files, and what an operating system leaves behind."""
    return name.startswith((".", "_", "~$")) and ("=" not in name or name[0] == ".")


def visible_files(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        checkpoint()
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += [Path(parent, name) for name in names if not is_hidden(name)]
        if len(found) > limits.MAX_FILES:
            raise InputError(f"it holds more files than the limit of {limits.MAX_FILES:,}. Open one table's folder.")
    return sorted(file for file in found if file.is_file())


def is_parquet(file: Path) -> bool:
    if file.suffix.lower() in _PARQUET_SUFFIXES:
        return True
    with file.open("rb") as stream:
        return stream.read(4) == PARQUET_SIGNATURE


def is_about_the_data(file: Path) -> bool:
    return bool(_ABOUT_THE_DATA.fullmatch(file.name))


def parts_among(files: list[Path]) -> list[Path]:
    """The Parquet files whatever their endings or, if there are none, the text files."""
    return list(filter(is_parquet, files)) or [
        file for file in files if _TEXT_PART.fullmatch(file.name) and not is_about_the_data(file)
    ]


def files_in(path: Path) -> list[Path]:
    """The file itself, or the files of a folder that decide what its table holds."""
    if not path.is_dir():
        return [path]
    return parts_among(visible_files(path)) + sorted((path / DELTA_LOG).glob("*.json"))


def partition_of(file: Path, folder: Path) -> dict[str, str | None]:
    """Folder names such as store=007 hold columns that the files themselves may leave out."""
    pairs = (name.split("=", 1) for name in file.relative_to(folder).parts[:-1] if "=" in name)
    return {unquote(name): None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for name, value in pairs}
