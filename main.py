"""Opens the window, or runs a command."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.cli import COMMANDS
from core.cli.parser import joined_negatives, make_parser
from core.problems import InputError


@contextmanager
def _importing() -> Iterator[None]:
    """Modules are never garbage. Not searching them saves time now, and a pause at every later collection."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def _command(arguments: list[str]) -> int:
    try:
        flags = make_parser().parse_args(joined_negatives(arguments))
    except InputError as error:
        print(f"sugarcube: {error}", file=sys.stderr)
        return 2
    with _importing():
        from core.cli.run import run

    try:
        return run(flags)
    except BrokenPipeError:
        # The reader, such as `head`, has left. This keeps Python from complaining again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130


def main() -> int:
    arguments = sys.argv[1:]
    if len(arguments) > 1 or (arguments and (arguments[0] in COMMANDS or arguments[0].startswith("-"))):
        return _command(arguments)
    with _importing():
        from gui.app import run_window

    return run_window(Path(arguments[0]) if arguments else None)


if __name__ == "__main__":
    sys.exit(main())
