"""Holds a file as Excel does on Windows: others may read it, but not write it."""

import errno
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch


@contextmanager
def held_open(held):
    """A real lock on Windows, and its error elsewhere."""

    def refusing(path, mode="r", *rest, real=Path.open, **options):
        if path.resolve() == held.resolve() and set(mode) & set("wa+"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, mode, *rest, **options)

    if sys.platform == "win32":
        import _winapi

        share_reading = 1
        handle = _winapi.CreateFile(str(held), _winapi.GENERIC_WRITE, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
        try:
            yield
        finally:
            _winapi.CloseHandle(handle)
    else:
        with patch.object(Path, "open", refusing):
            yield
