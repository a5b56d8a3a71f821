"""A zip file that holds one table, whole or in parts."""

import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.problems import InputError
from core.progress import checkpoint
from core.reading import limits
from core.reading.folder import DELTA_LOG, is_about_the_data, is_parquet, visible_files
from core.wording import listed

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
# What tells the parts of one table apart: numbers, and the random names that Spark gives.
_PART_NUMBER = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9]+")
_PART_NAME = re.compile(r"(?i)part|chunk|shard|batch|^data_|^[0-9_-]+(?:\.|$)|[0-9]{4}")


def is_document(path: Path) -> bool:
    """Office and OpenDocument files are zip files too."""
    with zipfile.ZipFile(path) as archive:
        names = {name.lower().replace("\\", "/") for name in archive.namelist()}
    return bool(names & {"[content_types].xml", "xl/workbook.xml", "xl/workbook.bin", "content.xml"})


def _extract(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        limits.check_size(sum(member.file_size for member in members))
        if len(members) > limits.MAX_FILES:
            raise InputError(f"it holds more files than the limit of {limits.MAX_FILES:,}.")
        if any(member.flag_bits & 1 for member in members):
            raise InputError("it is protected by a password. Unzip it, and open the table inside.")
        for member in members:
            checkpoint()
            member.filename = member.filename.replace("\\", "/")
            try:
                archive.extract(member, folder)  # This keeps every name inside the folder, and makes no links.
            except NotImplementedError:
                raise InputError("it is packed in a way that Sugarcube can't unpack. Unzip it first.") from None


def _are_parts(files: list[Path]) -> bool:
    """Unlike train.csv and test.csv, or model1.csv and model2.csv, which must not be pooled."""
    return len({_PART_NUMBER.sub("", file.name) for file in files}) == 1 and all(
        _PART_NAME.search(file.name) or "=" in file.parent.name for file in files
    )


@contextmanager
def unzipped(path: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """The table's file or folder, which lasts as long as the context."""
    with tempfile.TemporaryDirectory(prefix="sugarcube-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        _extract(path, folder)
        if len(logs := list(folder.rglob(DELTA_LOG))) == 1:
            yield logs[0].parent
            return
        files = [file for file in visible_files(folder) if not is_about_the_data(file)]
        tables = [file for file in files if file.suffix[1:].lower() in suffixes or not file.suffix or is_parquet(file)]
        if not tables:
            raise InputError("it is a zip file with no table in it.")
        if len(tables) > 1 and not _are_parts(tables):
            names = listed(file.relative_to(folder).as_posix() for file in tables)
            raise InputError(f"it holds {len(tables):,} tables: {names}. Unzip it, and open the one that you want.")
        yield tables[0] if len(tables) == 1 and "=" not in tables[0].parent.name else folder
