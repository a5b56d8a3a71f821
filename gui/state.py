"""All that a window shows: a study with its notes, or the question that stands in its way."""

from dataclasses import dataclass, replace

from core.analysis.analysis import Analysis
from core.analysis.source import Source
from core.analysis.study import Study, study_of
from core.metrics.catalog import measure
from core.metrics.metric import Effort
from core.problems import InputError, NothingToJudge, Question
from core.results.figures import headline_metrics
from core.results.notes import Note, assumptions, reading_notes


@dataclass(frozen=True, eq=False)
class State:
    """Has either a `study` or an `obstacle`."""

    analysis: Analysis
    source: Source
    notes: tuple[Note, ...]
    study: Study | None = None
    obstacle: InputError | None = None

    def showing(self, study: Study) -> "State":
        return replace(self, analysis=study.analysis, study=study)


def state_of(analysis: Analysis, source: Source, earlier: Study | None = None, lenient: bool = False) -> State:
    """Does the slow work that the first view needs.

    With `lenient`, a fault that picking other columns could mend becomes an obstacle, as a question always does.
    """
    try:
        study = study_of(analysis, source, earlier)
    except InputError as error:
        mendable = lenient and len(source.table.columns) > 2 and not isinstance(error, NothingToJudge)
        if not (mendable or isinstance(error, Question)):
            raise
        return State(analysis, source, tuple(reading_notes(source.table)), obstacle=error.with_traceback(None))
    measure(study.evaluation, study.cutoff, headline_metrics(study.roles.task), Effort.NONE)
    return State(analysis, source, tuple(assumptions(study)), study)
