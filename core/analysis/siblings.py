"""The studies that go with the open one: a table's other targets, or its other runs."""

from dataclasses import dataclass, replace
from functools import partial

from core.analysis import choices, edits
from core.analysis.analysis import Analysis, Edit
from core.analysis.study import Study
from core.analysis.studying import study_of
from core.analysis.targets import open_target
from core.problems import InputError
from core.progress import checkpoint


@dataclass(frozen=True, eq=False)
class Sibling:
    """`opening` makes it the open study. Without a `study`, `obstacle` says why there is none."""

    name: str
    opening: Edit
    study: Study | None
    obstacle: str = ""

    def with_cutoffs_of(self, moved: Study) -> "Sibling":
        """For the open study after a move of its cutoff. This computes nothing."""
        if not (own := self.study):
            return self
        analysis = replace(own.analysis.with_decisions(moved.analysis.decisions), top=moved.analysis.top)
        return replace(self, study=replace(own, analysis=analysis))


def has_targets(study: Study) -> bool:
    return open_target(study.analysis) is not None


def run_column(study: Study) -> str | None:
    """The column whose values are models that can't be paired, and so are shown one at a time."""
    stacked = study.source.layout.stacked
    return stacked.column if stacked and stacked.apart and study.table.find(stacked.column) else None


def _sibling(study: Study, name: str, opening: Edit) -> Sibling:
    checkpoint()
    analysis: Analysis = opening(study.analysis)
    if analysis == study.analysis:
        return Sibling(name, opening, study)
    try:
        return Sibling(name, opening, study_of(replace(analysis, segment=None, segment_by=None), study.source))
    except InputError as error:
        return Sibling(name, opening, None, str(error))


def targets_of(study: Study) -> list[Sibling]:
    """In the file's order, with the open one among them."""
    names = [str(one.picks.actual) for one in study.analysis.targets] if has_targets(study) else []
    return [_sibling(study, name, choices.ACTUAL.to(name)) for name in names]


def runs_of(study: Study) -> list[Sibling]:
    if not (column := run_column(study)):
        return []
    return [
        _sibling(study, value, partial(edits.with_filter, column=column, value=value, alone=True))
        for value in study.table[column].labels.names
    ]
