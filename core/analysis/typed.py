"""A 2×2 table that was typed in. It is kept as a small file, and so is an analysis like any other."""

from dataclasses import dataclass
from pathlib import Path

from core.analysis.analysis import Analysis
from core.evaluation.confusion import Cell
from core.evaluation.cutoff_text import number_in_a_box
from core.evaluation.prepare import Scenario
from core.problems import InputError
from core.shapes.crosstab import count_from, typed_table
from core.wording import quoted

MOST_CASES = 10**12


@dataclass(frozen=True)
class TypedTable:
    """`counts` follows `Cell`."""

    counts: tuple[int, ...]
    prevalence: float | None = None

    def __post_init__(self) -> None:
        if not any(self.counts):
            raise InputError("All four counts are 0. A table needs at least one case.")

    @property
    def text(self) -> str:
        return typed_table(*self.counts)

    def analysis(self, file: Path) -> Analysis:
        return Analysis(file, scenario=Scenario(prevalence=self.prevalence))


def count_in(text: str, cell: Cell) -> int:
    count = count_from(text := text.strip())
    if count is None or count > MOST_CASES:
        instead = f", not {quoted(text)}" if text else ", or 0 for none"
        raise InputError(f"{cell.label}s: type a whole number of cases{' up to a trillion' * bool(count)}{instead}.")
    return count


def prevalence_in(text: str) -> float | None:
    """A percent, with or without its sign."""
    if not text.strip():
        return None
    share = number_in_a_box(text.strip(), is_share=True, bare_is_percent=True)
    if not 0 < share < 1:
        raise InputError("The prevalence must be above 0% and below 100%.")
    return share
