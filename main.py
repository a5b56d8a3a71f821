"""Opens the window, or runs a command."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.cli import COMMANDS
from core.export.drafts import discard_drafts


@contextmanager
def _importing() -> Iterator[None]:
    """Modules are never garbage. Not searching them saves time now, and a pause at every later collection."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def _stop(number: int, frame: object) -> None:
    """Ends at once. An exception could be swallowed, or turned into another, by a library that is being imported."""
    discard_drafts()
    os._exit(128 + number)


def _command(arguments: list[str]) -> int:
    with _importing():
        from core.cli.head_start import head_start

    with head_start(arguments) as being_read:
        with _importing():
            from core.cli.run import report_fault, run

        try:
            return run(arguments, being_read)
        except Exception as error:
            return report_fault(error)


def main() -> int:
    # Large work is spread over the cores here. The library's own threads would only spin, and hold that up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # A signal that the caller has us ignore, as nohup does, stays ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)
    arguments = sys.argv[1:]
    if len(arguments) > 1 or (arguments and (arguments[0] in COMMANDS or arguments[0].startswith("-"))):
        return _command(arguments)
    with _importing():
        from gui.app import run_window

    return run_window(Path(arguments[0]) if arguments else None)


if __name__ == "__main__":
    sys.exit(main())
