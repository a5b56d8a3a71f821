"""All that the window shows: a study with its notes, or what stands in its way. Nothing here touches Qt."""

from dataclasses import dataclass, replace

from core.analysis.analysis import Analysis
from core.analysis.mismatches import Mismatch
from core.analysis.samples import Sample, sample_at
from core.analysis.saved import Saved, quick_mark
from core.analysis.source import Source, load
from core.analysis.study import Study
from core.analysis.studying import study_of
from core.memo import once_each
from core.metrics.metric import Effort
from core.problems import InputError, NothingToJudge, Question
from core.reading.files import checksum_as_read
from core.reading.table import Table
from core.results.note import Note
from core.results.notes import assumptions, reading_notes
from core.results.presenting import presenter
from core.words import speaking

# Up to this size, a file that was only copied or saved again is known by its checksum to be the same.
LARGEST_CHECKSUMMED = 32 << 20


@once_each
def _mark_of(table: Table) -> str | None:
    is_small = table.fingerprint and table.fingerprint.size <= LARGEST_CHECKSUMMED
    return (checksum_as_read(table) if is_small else None) or quick_mark(table.fingerprint)


@dataclass(frozen=True)
class Standing:
    """`has_work` says that choices were made on this file, and `restored` that they are from an earlier visit."""

    has_work: bool = False
    restored: bool = False
    is_sample: bool = False
    reloaded: bool = False


@dataclass(frozen=True)
class Moment:
    """A state without its data, for Undo and for the next visit."""

    saved: Saved
    standing: Standing

    @property
    def file_mark(self) -> tuple[object, ...]:
        return self.saved.analysis.file, self.saved.checksums[0]


@dataclass(frozen=True, eq=False)
class State:
    """Has either a `study` or an `obstacle`. `on_offer` is the analysis of the file before, if it would fit here."""

    analysis: Analysis
    source: Source
    notes: tuple[Note, ...]
    study: Study | None = None
    obstacle: InputError | None = None
    standing: Standing = Standing()
    on_offer: Analysis | None = None

    @property
    def moment(self) -> Moment:
        marks = tuple(map(_mark_of, self.source.inputs))
        return Moment(Saved(self.analysis, marks), self.standing)

    @property
    def sample(self) -> Sample | None:
        return sample_at(self.analysis.file) if self.standing.is_sample else None

    def showing(self, study: Study) -> "State":
        """For a study that differs only in its cutoffs."""
        return replace(self, analysis=study.analysis, study=study)

    def with_standing(self, **changes: bool) -> "State":
        return replace(self, standing=replace(self.standing, **changes))

    def with_analysis(self, analysis: Analysis, source: Source | None = None) -> "State":
        source = source or load(analysis, self.source)
        return replace(state_of(analysis, source, self.study, lenient=not self.study), standing=self.standing)


def state_of(analysis: Analysis, source: Source, earlier: Study | None = None, lenient: bool = True) -> State:
    """Does the slow work that the first view needs.

    With `lenient`, a fault that picking other columns could mend becomes an obstacle, as a question always does.
    """
    for table in source.inputs:
        _mark_of(table)
    try:
        study = study_of(analysis, source, earlier)
    except InputError as error:
        mendable = lenient and (len(source.table.columns) > 2 or analysis.carried_from)
        if not (isinstance(error, Question | Mismatch) or (mendable and not isinstance(error, NothingToJudge))):
            with source.table.explaining_faults():
                raise
        return State(analysis, source, tuple(reading_notes(source.table)), obstacle=error.with_traceback(None))
    with speaking(analysis.looks.words):
        told = presenter(study)
        for metric, result in study.model.figures(told.headlines_for(study.evaluation), Effort.NONE).items():
            told.meaning(metric, result, study)
        return State(study.analysis, source, tuple(assumptions(study)), study)


def opened(analysis: Analysis, **standing: bool) -> State:
    return state_of(analysis, load(analysis)).with_standing(**standing)


def state_at(moment: Moment, at_hand: list[State]) -> State:
    """From data that is still in memory, or else from the file as it now is."""
    earlier = next((state for state in at_hand if state.moment.file_mark == moment.file_mark), None)
    if earlier is None:
        return replace(opened(moment.saved.for_data()), standing=moment.standing)
    analysis = moment.saved.analysis
    return replace(state_of(analysis, load(analysis, earlier.source), earlier.study), standing=moment.standing)
