"""An analysis carried out: what every view, export and command reads."""

import math
from dataclasses import dataclass, replace

from core.analysis.analysis import Analysis
from core.analysis.source import Source
from core.comparison.segments import Breakdown, Segments, segments_of
from core.decisions.search import Choice, search
from core.derived.fit import Fit
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.evaluation.prepare import Prepared, prepare
from core.evaluation.regression import Regression
from core.evaluation.scope import split_columns
from core.memo import once
from core.problems import InputError
from core.reading.table import Table
from core.roles.resolve import resolve
from core.roles.roles import Roles


@dataclass(frozen=True, eq=False)
class Study:
    """Moving a cutoff makes a new study around the same prepared arrays, at no cost."""

    analysis: Analysis
    source: Source
    roles: Roles
    prepared: Prepared
    segments: Segments | None = None
    choices: tuple[Choice, ...] = ()

    @property
    def table(self) -> Table:
        return self.source.table

    @property
    def evaluations(self) -> tuple[Evaluation, ...]:
        return self.prepared.evaluations

    @once
    def focus(self) -> int:
        names = [evaluation.name for evaluation in self.evaluations]
        return names.index(self.analysis.focus) if self.analysis.focus in names else 0

    @property
    def evaluation(self) -> Evaluation:
        return self.evaluations[self.focus]

    @property
    def binary(self) -> Binary | None:
        return self.evaluation if isinstance(self.evaluation, Binary) else None

    @property
    def scored(self) -> Binary | None:
        """The model in focus, if it has a cutoff."""
        return self.binary if self.binary and self.binary.has_scores else None

    @property
    def has_outcomes(self) -> bool:
        return self.evaluation.size > 0

    @property
    def fit(self) -> Fit | None:
        """The fit that made the model in focus."""
        return next(iter(self.source.fits_of((self.evaluation.name,))), None)

    @once
    def cutoffs(self) -> tuple[float, ...]:
        if self.choices and self.analysis.follows_goal:
            return tuple(choice.cutoff for choice in self.choices)
        chosen = dict(self.analysis.cutoffs)
        return tuple(_cutoff_for(evaluation, chosen.get(evaluation.name)) for evaluation in self.evaluations)

    @property
    def cutoff(self) -> float:
        return self.cutoffs[self.focus]

    @once
    def breakdown(self) -> Breakdown:
        assert self.segments
        return Breakdown(self.segments, self.focus, self.cutoff)

    def with_cutoffs(self, cutoffs: dict[str, float]) -> "Study":
        """The other models stay where they are, even if a goal had put them there."""
        return replace(self, analysis=self.pinned_cutoffs().with_cutoffs(cutoffs))

    def focused_on(self, name: str) -> "Study":
        return replace(self, analysis=replace(self.analysis, focus=name))

    def pinned_cutoffs(self) -> Analysis:
        pairs = zip(self.evaluations, self.cutoffs, strict=True)
        now = {one.name: cutoff for one, cutoff in pairs if isinstance(one, Binary) and one.has_scores}
        return replace(self.analysis, cutoffs=tuple((dict(self.analysis.cutoffs) | now).items()))

    def pinned(self) -> Analysis:
        """With the guesses that other rows could change made explicit, so that it means the same next month."""
        pinned = self.pinned_cutoffs()
        return pinned.with_roles(actual=self.roles.actual or pinned.roles.actual, positive=self.roles.positive or None)


def _cutoff_for(evaluation: Evaluation, chosen: float | None) -> float:
    if not isinstance(evaluation, Binary):
        return math.nan
    if chosen is None or not evaluation.has_scores or (evaluation.has_probabilities and (chosen < 0 or chosen > 1)):
        return evaluation.first_cutoff
    return chosen


def _with_fit_facts(evaluation: Evaluation, source: Source) -> Evaluation:
    for fit in source.fits_of((evaluation.name,)):
        if isinstance(evaluation, Regression) and isinstance(fit.train, Regression):
            unseen = bool((evaluation.judged & ~fit.train.judged).any())
            return replace(evaluation, predictors=fit.train.predictors, held_out=unseen)
    return evaluation


def _prepare(analysis: Analysis, source: Source, roles: Roles) -> Prepared:
    fits = source.fits_of(tuple(model.name for model in roles.models))
    splits = [fit.columns[1] for fit in fits if fit.test] if fits else split_columns(source.joined, roles)
    prepared = prepare(source.table, roles, analysis.scenario, splits)
    if fits:
        prepared = replace(prepared, evaluations=tuple(_with_fit_facts(one, source) for one in prepared.evaluations))
    for evaluation in prepared.evaluations:
        # The sorting happens here, so that whoever reads the study never waits for it.
        if isinstance(evaluation, Binary):
            evaluation.at(evaluation.first_cutoff)
        elif isinstance(evaluation, Multiclass):
            evaluation.matrix  # noqa: B018
        evaluation.size  # noqa: B018
    return prepared


def _choices(analysis: Analysis, prepared: Prepared) -> tuple[Choice, ...]:
    if analysis.goal is None:
        return ()
    tuning = [evaluation for evaluation in prepared.tuning if isinstance(evaluation, Binary)]
    if not tuning:
        raise InputError("Choosing a cutoff needs two classes. Pick a positive class (--positive).")
    return tuple(search(analysis.goal, evaluation) for evaluation in tuning)


def study_of(analysis: Analysis, source: Source, earlier: Study | None = None) -> Study:
    """Reuses what it can of `earlier`. Raises `Question` if a role can't be guessed."""
    analysis = analysis if analysis.goal else replace(analysis, follows_goal=False)
    if earlier and (earlier.source is not source or earlier.analysis.roles != analysis.roles):
        earlier = None
    roles = earlier.roles if earlier else resolve(source.table, analysis.roles)
    if earlier and earlier.analysis.scenario != analysis.scenario:
        earlier = None
    prepared = earlier.prepared if earlier else _prepare(analysis, source, roles)
    if earlier and (earlier.analysis.segment, earlier.analysis.segment_by) == (analysis.segment, analysis.segment_by):
        segments = earlier.segments
    elif analysis.segment:
        segments = segments_of(prepared.evaluations, source.table[analysis.segment], analysis.segment_by)
    else:
        segments = None
    return Study(analysis, source, roles, prepared, segments, _choices(analysis, prepared))
