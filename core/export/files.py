"""Writes a file whole or not at all, and never over an input."""

import errno
import itertools
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from core.export.drafts import DRAFTS, discard
from core.problems import InputError
from core.progress import checkpoint
from core.reading.folder import files_in


class FileInUse(InputError):
    """An output that another program keeps to itself, as Excel does on Windows."""


@contextmanager
def _overwriting(path: Path) -> Iterator[None]:
    """Windows gives the same error for a file that is in use as for one that is forbidden."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EBUSY) or not path.exists():
            raise
        raise FileInUse(
            f"{path.name} can't be replaced. If it is open in Excel or another program, close it there and try again. "
            "Or choose another name."
        ) from None


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    try:
        if not path.parent.is_dir():
            raise InputError(f"{path.name} can't be written: the folder {path.parent} does not exist.")
        if not path.exists():
            return
        if not path.is_file():
            raise InputError(f"{path} can't be written: it is a folder or a device. Give the name of a file.")
        # Replacing a file needs only the folder's permission, so its own must be asked for.
        if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise InputError(f"{path.name} is read-only, and won't be overwritten. Choose another name.")
        if any(file.exists() and path.samefile(file) for source in inputs for file in files_in(source)):
            raise InputError(f"{path.name} is an input file, and won't be overwritten. Choose another name.")
        with _overwriting(path):
            path.open("r+b").close()
    except OSError as error:
        raise InputError(f"{path.name} can't be written: {error.strerror}.") from None


@contextmanager
def writing(path: Path, inputs: Iterable[Path]) -> Iterator[BinaryIO]:
    check_destination(path, inputs)
    target = path.resolve()
    draft = target.with_name(f".sugarcube-{uuid.uuid4().hex}.part")
    DRAFTS[draft] = None
    try:
        with draft.open("xb") as file:
            DRAFTS[draft] = file
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        checkpoint()
        with _overwriting(path):
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path.name} can't be written: {error.strerror or error}.") from None
    finally:
        discard(draft)


def write_bytes(path: Path, content: bytes, inputs: Iterable[Path]) -> None:
    with writing(path, inputs) as file:
        file.write(content)


def unused_name(path: Path) -> Path:
    """The path itself, or the first numbered variant of it that no file has."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return next(one for one in itertools.chain([path], numbered) if not one.exists())
