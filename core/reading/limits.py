"""The largest input that Sugarcube takes."""

from core.problems import InputError

# A Qt table can be 2³¹ pixels tall, which is this many rows of 26 pixels.
MAX_ROWS = 80_000_000
MAX_COLUMNS = 20_000
MAX_CLASSES = 2_000
MAX_UNPACKED_BYTES = 16 << 30
MAX_ROW_BYTES = 32 << 20

# The cells, their offsets and the sorted copies take about this many times the size of the data.
MEMORY_PER_BYTE = 2.5

SMALLER = "Keep only the columns that you need, or group equal rows and add a count column."


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. {SMALLER}")
    if rows > MAX_ROWS:
        raise InputError(f"it has more rows than the limit of {MAX_ROWS:,}. {SMALLER}")


def free_memory() -> int:
    import psutil

    return psutil.virtual_memory().available


def check_size(unpacked_bytes: float, free: int | None = None) -> None:
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GB. {SMALLER}")
    needed, free = unpacked_bytes * MEMORY_PER_BYTE, free_memory() if free is None else free
    if needed > free:
        raise InputError(
            f"it needs about {needed / 2**30:.1f} GB of memory, and {free / 2**30:.1f} GB is free. {SMALLER}"
        )
