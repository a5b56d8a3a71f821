"""The largest input that Sugarcube takes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from core.problems import InputError

# A Qt table can be 2³¹ pixels tall, which is this many rows of 26 pixels.
MAX_ROWS = 80_000_000
MAX_COLUMNS = 20_000
MAX_CLASSES = 2_000
MAX_UNPACKED_BYTES = 16 << 30
MAX_ROW_BYTES = 32 << 20
MAX_FILES = 100_000

# One Arrow array holds under 2 GB of text, so longer columns are kept in pieces of at most this size.
ARRAY_BYTES = 1 << 30

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")

# The cells, their offsets and the sorted copies take about this many times the size of the data.
MEMORY_PER_BYTE = 2.5

TOO_LONG = f"{MAX_ROW_BYTES >> 20} MB. Shorten it, or leave its column out."
SMALLER = "Keep only the columns that you need, or group equal rows and add a count column."


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. {SMALLER}")
    if rows > MAX_ROWS:
        raise InputError(f"it has more rows than the limit of {MAX_ROWS:,}. {SMALLER}")


def _room_in_group(folder: Path, limit: str, usage: str, prefix: str) -> int:
    """Cached files count as used, but are given up on demand."""
    stats = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
    cached = sum(int(stats.get(f"{prefix}{kind}_file", 0)) for kind in ("active", "inactive"))
    return max(0, int((folder / limit).read_text()) - int((folder / usage).read_text()) + cached)


def _room_in_containers() -> Iterator[int]:
    """What is left under each limit that Linux's control groups, of version 2 or 1, put on this process."""
    with suppress(OSError, ValueError):
        for line in OWN_GROUPS.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            own = PurePosixPath(group.lstrip("/"))
            for level in (own, *own.parents):
                with suppress(OSError, ValueError):  # No such group is in view, or its limit is "max".
                    if not controllers:
                        yield _room_in_group(GROUPS / level, "memory.max", "memory.current", "")
                    elif "memory" in controllers.split(","):
                        folder = GROUPS / "memory" / level
                        yield _room_in_group(folder, "memory.limit_in_bytes", "memory.usage_in_bytes", "total_")


def free_memory() -> int:
    import psutil

    return min([psutil.virtual_memory().available, *_room_in_containers()])


def check_size(unpacked_bytes: float, free: int | None = None) -> None:
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GB. {SMALLER}")
    needed, free = unpacked_bytes * MEMORY_PER_BYTE, free_memory() if free is None else free
    if needed > free:
        raise InputError(
            f"it needs about {needed / 2**30:.1f} GB of memory, and {free / 2**30:.1f} GB is free. {SMALLER}"
        )
