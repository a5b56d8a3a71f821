"""The half-written files of this process, so that none is left behind when it is told to stop."""

from contextlib import suppress
from pathlib import Path

DRAFTS: set[Path] = set()


def discard(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
    DRAFTS.discard(draft)


def discard_drafts() -> None:
    for draft in list(DRAFTS):
        discard(draft)
