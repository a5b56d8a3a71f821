"""The data behind an analysis: the file, outcomes from a second file, and the columns that fits add."""

from dataclasses import dataclass, replace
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
    fits: tuple[Fit, ...]

    @property
    def inputs(self) -> list[Table]:
        """In the order of `Analysis.inputs`."""
        return [self.file, *filter(None, [self.outcomes])]

    @once
    def table(self) -> Table:
        """A fit's columns take the place of any that an earlier export of them left in the file."""
        added = {column.name: column for fit in self.fits for column in fit.columns}
        own = (column for column in self.joined.columns if column.name not in added)
        return replace(self.joined, columns=(*own, *added.values()))

    def fit_of(self, model: str) -> Fit | None:
        return next((fit for fit in self.fits if fit.equation.column == model), None)


def read_second(path: Path, first: ReadOptions) -> Table:
    """Another file is sniffed afresh, except for what the user said about numbers, dates and missing values."""
    return read_table(path, first.about_cells())


def _fit(table: Table, recipe: Recipe, known: tuple[Fit, ...]) -> Fit:
    for fit in known:
        made_on_these_rows = fit.train and fit.recipe.training and fit.recipe.training.rows == table.row_count
        if fit.recipe == recipe or (made_on_these_rows and fit.recipe.unfitted() == recipe):
            return fit
    return fit_model(table, recipe)


def load(analysis: Analysis, earlier: Source | None = None) -> Source:
    """Redoes only the steps whose choices differ from those behind `earlier`."""
    if bool(analysis.outcomes) != bool(analysis.key) and not analysis.earlier_outcomes:
        raise InputError("Outcomes from a second file need both --outcomes FILE and --key COL.")
    if earlier and (earlier.file.path, earlier.reading) != (analysis.file, analysis.reading):
        earlier = None
    file = earlier.file if earlier else read_table(analysis.file, analysis.reading)
    if earlier and (earlier.outcomes and earlier.outcomes.path, earlier.key) == (analysis.outcomes, analysis.key):
        if tuple(fit.recipe for fit in earlier.fits) == analysis.fits:
            return earlier
        outcomes, joined, known = earlier.outcomes, earlier.joined, earlier.fits
    else:
        outcomes = read_second(analysis.outcomes, analysis.reading) if analysis.outcomes else None
        joined, known = join_outcomes(file, outcomes, str(analysis.key)) if outcomes else file, ()
    fits = tuple(_fit(joined, recipe, known) for recipe in analysis.fits)
    return Source(file, analysis.reading, outcomes, analysis.key, joined, fits)
