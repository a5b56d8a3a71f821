"""The data behind an analysis: the file put into shape, what other files add to it, and the columns that fits add."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.analysis.analysis import Analysis
from core.derived.fit import Fit, Recipe, fit_model
from core.evaluation.scope import splits
from core.memo import once
from core.problems import InputError, Question
from core.reading.column import Column
from core.reading.files import Reader, read_table
from core.reading.keys import likely_keys, spelled_key
from core.reading.options import ReadOptions
from core.reading.table import Table
from core.shapes.events import UNKNOWN, outcome_in
from core.shapes.finding_long import Hints
from core.shapes.layout import Layout, Shaped
from core.shapes.shaping import Inputs, shaped_from
from core.wording import quoted


@dataclass(frozen=True, eq=False)
class Source:
    """`outcome` is the likeliest column of `outcomes`. `joining` and the layout are all that `shaped` depends on.

    `reference` is the reference file as it was read, or why it can't be.
    """

    file: Table
    reading: ReadOptions
    outcomes: Table | None
    outcome: Column | None
    more_predictions: tuple[Table, ...]
    joining: tuple[object, ...]
    shaped: Shaped
    fits: tuple[Fit, ...]
    reference: Table | str | None = None

    @property
    def inputs(self) -> list[Table]:
        """In the order of `Analysis.inputs`."""
        reference = [self.reference] if isinstance(self.reference, Table) else []
        return [self.file, *filter(None, [self.outcomes]), *self.more_predictions, *reference]

    @property
    def layout(self) -> Layout:
        return self.shaped.layout

    @property
    def joined(self) -> Table:
        return self.shaped.table

    @once
    def table(self) -> Table:
        return with_added(self.joined, (column for fit in self.fits for column in fit.columns))

    def fit_of(self, model: str) -> Fit | None:
        return next((fit for fit in self.fits if fit.equation.column == model), None)


def with_added(table: Table, columns: Iterable[Column]) -> Table:
    """The columns of a model that Sugarcube made take the place of any that an earlier export left in the file."""
    added = {column.name: column for column in columns}
    own = (column for column in table.columns if column.name not in added)
    return replace(table, columns=(*own, *added.values())) if added else table


def read_second(path: Path, first: ReadOptions) -> Table:
    """Another file is sniffed afresh, except for what the user said about numbers, dates and missing values."""
    return read_table(path, first.about_cells())


def _fit(table: Table, recipe: Recipe, known: tuple[Fit, ...]) -> Fit:
    for fit in known:
        made_on_these_rows = fit.train and fit.recipe.training and fit.recipe.training.rows == table.row_count
        if fit.recipe == recipe or (made_on_these_rows and fit.recipe.unfitted() == recipe):
            return fit
    return fit_model(table, recipe)


def _hints(analysis: Analysis) -> Hints:
    scenario = analysis.scenario
    filters = (*scenario.where, *analysis.reference_rows, *filter(None, [scenario.tune_on]))
    named = [analysis.segment, analysis.picks.cluster, *(name for name, _ in filters)]
    elsewhere = bool(analysis.outcomes or analysis.earlier_outcomes)
    return Hints(analysis.picks, analysis.model_column, analysis.key, tuple(filter(None, named)), elsewhere)


def check_files(analysis: Analysis) -> None:
    if analysis.unmatched and not (analysis.outcomes or analysis.earlier_outcomes):
        raise InputError("--unmatched is about the rows that a file of outcomes does not list. Give --outcomes FILE.")
    paths = [path.resolve() for path in (analysis.file, *analysis.more_predictions)]
    if twice := next((path for path in paths if paths.count(path) > 1), None):
        raise InputError(f"{twice.name} is given twice. Each model needs a file of its own.")


def _key_needed(file: Table, outcomes: Table) -> InputError:
    keys = [spelled_key(ours.name, theirs.name) for ours, theirs in likely_keys(file, outcomes)]
    hint = f" The likeliest key is {quoted(keys[0])}." if keys else ""
    return InputError(f"Outcomes from a second file need both --outcomes FILE and --key COL.{hint}")


def _check_key(analysis: Analysis, file: Table, shaped: Shaped) -> None:
    if analysis.key and not analysis.joins_files:
        name = file[analysis.key].name
        if not (shaped.layout.long or shaped.layout.stacked or shaped.questions or analysis.model_column is not None):
            raise InputError(
                f"There is nothing to match on {quoted(name)}. --key goes with --outcomes FILE, "
                "--predictions-from FILE or --model-column COL."
            )


def _shaped(analysis: Analysis, inputs: Inputs, held: Layout | None) -> Shaped:
    try:
        shaped = shaped_from(inputs, _hints(analysis), held)
    except Question as question:
        return Shaped(inputs.file).asking(question.with_traceback(None))
    _check_key(analysis, inputs.file, shaped)
    return shaped


def _reference(analysis: Analysis, own: Source, earlier: Source | None) -> Table | str | None:
    path = analysis.reference
    if analysis.earlier_reference and not splits(own.table, analysis.reference_rows):
        path = analysis.earlier_reference
    if path is None:
        return None
    if path.resolve() == analysis.file.resolve():
        return f"{path.name} is the open file itself. Pick another file, or some of its rows (--reference-rows)."
    if earlier and isinstance(earlier.reference, Table) and earlier.reference.path == path:
        return earlier.reference
    try:
        return read_second(path, analysis.reading)
    except InputError as error:
        return str(error)


def load(analysis: Analysis, earlier: Source | None = None, read: Reader = read_table) -> Source:
    """Redoes only the steps whose choices differ from those behind `earlier`."""
    check_files(analysis)
    if earlier and (earlier.file.path, earlier.reading) != (analysis.file, analysis.reading):
        earlier = None
    own = source_of(analysis, earlier.file if earlier else read(analysis.file, analysis.reading), earlier)
    reference = _reference(analysis, own, earlier)
    return own if reference == own.reference else replace(own, reference=reference)


def source_of(
    analysis: Analysis, file: Table, earlier: Source | None = None, also_read: Sequence[Table] = ()
) -> Source:
    """Around a file that has been read. `earlier` must be of the same one."""
    at_hand = {table.path: table for table in (earlier.inputs[1:] if earlier else also_read)}

    def read(path: Path) -> Table:
        return at_hand.get(path) or read_second(path, analysis.reading)

    outcomes = read(analysis.outcomes) if analysis.outcomes else None
    others = tuple(map(read, analysis.more_predictions))
    if outcomes and not analysis.key:
        raise _key_needed(file, outcomes)
    # An analysis that got its layout without a word on unlisted rows left them out, and goes on doing so.
    unmatched = analysis.unmatched or (UNKNOWN if analysis.layout and not analysis.picks.actual else None)
    outcome = outcome_in(outcomes, file, str(analysis.key), analysis.picks.actual, unmatched) if outcomes else None
    joining = (outcomes, outcome, others, analysis.key, analysis.unmatched, analysis.blank_sets, analysis.logarithms)
    # Roles without a layout were settled on the table as it is.
    held = analysis.layout or (Layout() if analysis.roles else None)
    before = earlier.shaped if earlier and earlier.joining == joining and not earlier.shaped.questions else None
    if before and before.layout == held:
        shaped = before
    else:
        inputs = Inputs(file, others, outcomes, outcome, analysis.unmatched, analysis.blank_sets, analysis.logarithms)
        shaped = _shaped(analysis, inputs, held)
        shaped = before if before and before.layout == shaped.layout and not shaped.questions else shaped
    known = earlier.fits if earlier and earlier.shaped is shaped else ()
    if earlier and earlier.shaped is shaped and tuple(fit.recipe for fit in known) == analysis.fits:
        return earlier
    # The study stops at a missing predictor, where the user can name the column that takes its place.
    must_wait = shaped.questions or any(recipe.lacking_in(shaped.table) for recipe in analysis.fits)
    fits = () if must_wait else tuple(_fit(shaped.table, recipe, known) for recipe in analysis.fits)
    return Source(file, analysis.reading, outcomes, outcome, others, joining, shaped, fits)
