"""The data behind an analysis: the file, outcomes from a second file, and the columns that fits add."""

from dataclasses import dataclass
from pathlib import Path

from core.analysis.analysis import Analysis
from core.derived.fit import Fit, Recipe, fit_model
from core.memo import once
from core.problems import InputError
from core.reading.files import read_table
from core.reading.join import join_outcomes
from core.reading.options import ReadOptions
from core.reading.table import Table


@dataclass(frozen=True, eq=False)
class Source:
    file: Table
    reading: ReadOptions
    outcomes: Table | None
    key: str | None
    joined: Table
    fits: dict[Recipe, Fit]

    @once
    def table(self) -> Table:
        return self.joined.with_columns(column for fit in self.fits.values() for column in fit.columns)

    def fits_of(self, columns: tuple[str, ...]) -> list[Fit]:
        return [fit for fit in self.fits.values() if fit.columns[0].name in columns]


def read_second(path: Path, first: ReadOptions) -> Table:
    """Another file is sniffed afresh, except for the decimal mark that the user vouched for."""
    return read_table(path, ReadOptions(decimal=first.decimal))


def load(analysis: Analysis, earlier: Source | None = None) -> Source:
    """Redoes only the steps whose choices differ from those behind `earlier`."""
    if (analysis.outcomes and not analysis.key) or (analysis.key and not analysis.outcomes):
        raise InputError("Outcomes from a second file need both --outcomes FILE and --key COL.")
    if earlier and (earlier.file.path, earlier.reading) != (analysis.file, analysis.reading):
        earlier = None
    file = earlier.file if earlier else read_table(analysis.file, analysis.reading)
    if earlier and (earlier.outcomes and earlier.outcomes.path, earlier.key) == (analysis.outcomes, analysis.key):
        if tuple(earlier.fits) == analysis.fits:
            return earlier
        outcomes, joined, known = earlier.outcomes, earlier.joined, earlier.fits
    else:
        outcomes = read_second(analysis.outcomes, analysis.reading) if analysis.outcomes else None
        joined, known = join_outcomes(file, outcomes, str(analysis.key)) if outcomes else file, {}
    fits = {recipe: known.get(recipe) or fit_model(joined, recipe) for recipe in analysis.fits}
    return Source(file, analysis.reading, outcomes, analysis.key, joined, fits)
