"""How often do intervals hold the truth, and how often is a verdict false? Prints the methods page's tables.

The simulation is seeded. It exits with 1 if a figure misses its target, and lists each one that does.
"""

import argparse
import sys

from simulation.calibration import calibration_tables
from simulation.tables import TABLES, Table
from threadpoolctl import threadpool_limits

PARTS = (*TABLES, "calibration")


def run(table: Table, samples: int, only: str) -> list[str]:
    """Prints the table, with the lowest and highest figure in each cell. Returns the misses."""
    print(f"\n| {table.title}, % | {' | '.join(table.columns)} |\n{'|---' * (len(table.columns) + 1)}|")
    misses, (low, high) = [], table.target
    for name, trial_for in table.rows.items():
        cells = []
        for column, design in table.columns.items() if only in name else ():
            found = trial_for(design)(samples)
            ends = dict.fromkeys(f"{end(found.values()):.1f}" for end in (min, max) if found)
            cells.append("–".join(ends) or "none given")
            if missed := [f"`{key}` {share:.1f}" for key, share in found.items() if not low <= share <= high]:
                misses.append(f"{name}; {column}: {', '.join(missed)}")
        if cells:
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print("".join(f"\n- Misses: {miss}" for miss in misses), flush=True)
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}; all if none is named")
    parser.add_argument("--samples", type=int, default=1_000, help="for each cell")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the rows whose name contains this")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    threadpool_limits(1)
    misses = [
        run(TABLES[part], given.samples, given.only)
        if part in TABLES
        else calibration_tables(given.samples, given.only)
        for part in given.parts or PARTS
    ]
    return any(misses)


if __name__ == "__main__":
    sys.exit(main())
