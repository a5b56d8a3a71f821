"""Runs the parts that are named, or all, and fails if a target is missed."""

import sys

from tests.benchmarks import files, in_the_window, sizes
from tests.benchmarks.measuring import missed, run

PARTS = {part.__name__: part for part in (*files.PARTS, *in_the_window.PARTS, *sizes.PARTS)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part {', '.join(sorted(unknown))}. The parts are {', '.join(PARTS)}.")
    # In a process of its own, since a child's peak memory starts from its parent's.
    run("-m", "tests.benchmarks.data")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
    sys.exit(bool(missed))
