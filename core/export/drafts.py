"""The half-written files of this process, so that none is left behind when it is told to stop."""

from contextlib import suppress
from io import BufferedWriter
from pathlib import Path

DRAFTS: dict[Path, BufferedWriter | None] = {}


def discard(draft: Path) -> None:
    with suppress(OSError):
        # Windows deletes no open file. The buffer is passed by, since it may be in the middle of a write.
        if file := DRAFTS.get(draft):
            file.raw.close()
        draft.unlink()
    DRAFTS.pop(draft, None)


def discard_drafts() -> None:
    for draft in list(DRAFTS):
        discard(draft)
