"""An analysis carried out: what every view, export and command reads."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock

from core.analysis import choices
from core.analysis.analysis import Analysis, Target
from core.analysis.mismatches import check_scale, roles_in, without_what_is_gone
from core.analysis.queueing import lining_of, queued, with_time_settled
from core.analysis.recalibrating import Recalibrator, with_columns_of, with_models_of
from core.analysis.reshaping import in_shape
from core.analysis.source import Source
from core.analysis.suspects import ask_about_suspects
from core.analysis.targets import target_named, with_own_picks
from core.analysis.valuing import valued_in
from core.comparison.chosen_again import Ways, ways_of
from core.comparison.segments import Breakdown, Segments, segments_of
from core.decisions.decision import Decision, How, Review, Search
from core.decisions.model import Model
from core.derived.recalibration import Recalibrated
from core.derived.valuation import Valued
from core.evaluation.base import Evaluation, Value
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import spelled
from core.evaluation.prepare import Prepared, Scenario, prepare
from core.evaluation.regression import Regression
from core.evaluation.rule import Cutoff, Top
from core.evaluation.scope import splits
from core.evaluation.spread import Spread
from core.inference.sampling import is_grouped
from core.memo import once
from core.problems import InputError
from core.reading.table import Table
from core.roles.belonging import with_belonging
from core.roles.roles import Pairs, RolePicks, Roles
from core.roles.time_axis import with_series
from core.shapes.shaping import roles_for, tables_by_target
from core.wording import quoted


@dataclass(frozen=True, eq=False)
class Study:
    """Its `analysis` is complete, with nothing left to guess, search or fit. `roles` are as they apply to the table.

    A new cutoff or a new look makes a new study around the same prepared arrays, at no cost. `dropped` has a note on
    each choice that this data had no use for. `table` and `roles` include what `recalibrated` and `valued` add.
    """

    analysis: Analysis
    source: Source
    table: Table
    roles: Roles
    prepared: Prepared
    segments: Segments | None = None
    dropped: tuple[str, ...] = ()
    recalibrated: tuple[Recalibrated, ...] = ()
    valued: tuple[Valued, ...] = ()

    @once
    def models(self) -> tuple[Model, ...]:
        decisions = {one.model: one for one in self.analysis.decisions}
        made = {one.model.name: one for one in self.recalibrated}
        top, per = self.analysis.top, self.analysis.per
        capacity = Top(top, per, per and self.analysis.picks.time) if top else None
        return tuple(
            Model(
                own,
                tuning,
                decisions[own.name] if _needs_rule(own) else None,
                self.source.fit_of(own.name),
                made.get(own.name),
                capacity if _needs_rule(own) else None,
                next((one for one in self.valued if one.model == own.columns), None),
            )
            for own, tuning in self.prepared.pairs
        )

    @once
    def model(self) -> Model:
        """The one in focus."""
        return next((one for one in self.models if one.name == self.analysis.looks.focus), self.models[0])

    @property
    def scored_models(self) -> list[Model]:
        """Those that have a cutoff."""
        return [model for model in self.models if model.decision]

    @property
    def evaluation(self) -> Evaluation:
        return self.model.evaluation

    @property
    def binary(self) -> Binary | None:
        return self.evaluation if isinstance(self.evaluation, Binary) else None

    @property
    def scored(self) -> Binary | None:
        """The evaluation in focus, if it has a cutoff."""
        return self.binary if self.model.decision else None

    @property
    def has_outcomes(self) -> bool:
        return self.evaluation.size > 0

    @once
    def breakdowns(self) -> tuple[Breakdown, ...]:
        assert self.segments
        return tuple(map(self.segments.under, self.models))

    @property
    def breakdown(self) -> Breakdown:
        """That of the model in focus."""
        return self.breakdowns[self.models.index(self.model)]

    @once
    def ways(self) -> Ways:
        """How the cutoffs were chosen, for those that the rows in use chose."""
        goal = self.analysis.goal
        if self.analysis.top:
            return {}
        return ways_of(
            self.models, {one.name: goal for one in self.models if goal and one.follows_goal and self.search_here(one)}
        )

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """For what only the rows in use decide, and neither a cutoff nor a look. Jobs that ask at once share it."""
        first = self.prepared.pairs[0][0]
        with nullcontext() if key in first.memo else first.memo.setdefault((key, Lock), Lock()):
            return first.remembered(key, compute)

    def search_here(self, model: Model) -> Search | None:
        """The model's search for the goal, if it was made on the very rows and stakes that are now in use."""
        search = model.decision and model.decision.search
        here = (None, self.analysis.scenario, model.tuning.size)
        return search if search and (search.file, search.scenario, search.rows) == here else None

    def review_found_here(self, model: Model) -> Review | None:
        """The same for a review zone that a search set."""
        review = None if model.capacity else model.decision and model.decision.review
        here = (None, self.analysis.scenario, model.tuning.size)
        return review if review and review.floor and (review.file, review.scenario, review.rows) == here else None


def _needs_rule(evaluation: Evaluation) -> bool:
    return isinstance(evaluation, Binary) and evaluation.has_scores


def _with_fit_facts(evaluation: Evaluation, source: Source) -> Evaluation:
    fit = source.fit_of(evaluation.name)
    if not (fit and isinstance(evaluation, Regression)):
        return evaluation
    unseen = fit.train is None or bool((evaluation.judged & ~fit.train.judged).any())
    return replace(evaluation, predictors=len(fit.equation.coefficients) - 1, held_out=unseen)


def _training_marks(source: Source, roles: Roles) -> Pairs:
    fits = [fit for model in roles.models if (fit := source.fit_of(model.name))]
    own = [fit for fit in fits if fit.train]
    marks = tuple((fit.columns[1].name, "train") for fit in own if fit.test)
    return marks if own else tuple(mark for mark in roles.training if source.joined.find(mark[0]))


def _prepare(source: Source, table: Table, roles: Roles, scenario: Scenario) -> Prepared:
    prepared = prepare(table, replace(roles, training=_training_marks(source, roles)), scenario)
    return replace(prepared, pairs=tuple((_with_fit_facts(one, source), tuning) for one, tuning in prepared.pairs))


def _decisions(analysis: Analysis, source: Source, table: Table, roles: Roles, prepared: Prepared) -> list[Decision]:
    """Each model keeps its rule. One that has none starts from all the rows, so that no filter has a say in it."""
    scenario = analysis.scenario
    decisions, unfiltered = [], None if scenario.where or scenario.tune_on or scenario.reference_rows else prepared
    for place, (evaluation, _) in enumerate(prepared.pairs):
        if not (isinstance(evaluation, Binary) and evaluation.has_scores):
            continue
        decision, scale = analysis.decision_of(evaluation.name), evaluation.columns.scale
        if decision is None or (decision.scale or scale).is_probability != scale.is_probability:
            if not scale.is_probability:
                unfiltered = unfiltered or _prepare(source, table, roles, Scenario())
            whole = (unfiltered or prepared).pairs[place][0]
            assert isinstance(whole, Binary)
            decision = Decision(evaluation.name, Cutoff(whole.first_cutoff), How.START)
        decision = replace(decision, scale=scale, spread=Spread.of(evaluation.scores))
        check_cutoff(decision)
        decisions.append(decision)
    return decisions


def check_cutoff(decision: Decision) -> None:
    for cutoff in (decision.rule.cutoff, *([decision.review.start] if decision.review else [])):
        if decision.scale and decision.scale.is_probability and (cutoff < 0 or cutoff > 1):
            raise InputError(
                f"The saved cutoff of {quoted(decision.model)} is {spelled(cutoff, False)}, which its scale can't "
                "hold: a probability is from 0 to 1."
            )


def _guessed_target(analysis: Analysis, source: Source, actual: str, table: Table) -> tuple[Target, list[Decision]]:
    own = with_own_picks(analysis.picks, RolePicks(actual))
    try:
        roles = roles_for(table, source.layout, own)
        whole = replace(analysis, scenario=Scenario())
        decisions = _decisions(
            whole, source, source.table, roles, _prepare(source, source.table, roles, whole.scenario)
        )
    except InputError:
        return Target(own), []
    return Target(own, replace(roles, targets=())), decisions


def _with_targets(analysis: Analysis, source: Source, held: Roles) -> Analysis:
    """Every target gets its roles and its first cutoffs now, so that other data has no say in them."""
    this = Target(replace(analysis.picks, actual=held.actual), replace(held, targets=()))
    if known := target_named(analysis, held.actual):
        return replace(analysis, targets=tuple(this if one is known else one for one in analysis.targets))
    if analysis.carried_from or held.actual not in held.targets:
        return analysis
    found = [
        (this, []) if name == held.actual else _guessed_target(analysis, source, name, table)
        for name, table in tables_by_target(source.table, source.layout, held.targets).items()
    ]
    analysis = analysis.with_decisions(decision for _, decisions in found for decision in decisions)
    return replace(analysis, targets=tuple(target for target, _ in found))


def _with_reference_settled(analysis: Analysis, source: Source) -> Analysis:
    """The scenario leaves out the reference's rows if they are this table's own, and some others remain."""
    if analysis.scenario.is_reference:
        return analysis
    file, rows = (
        analysis.reference or (source.reference and analysis.earlier_reference) or None,
        analysis.reference_rows,
    )
    scenario = replace(
        analysis.scenario, reference_rows=rows if rows and not file and splits(source.table, rows) else ()
    )
    return replace(analysis, reference=file, earlier_reference=None, scenario=scenario)


def _same_but_for_notes(first: Roles, second: Roles) -> bool:
    return replace(first, notes=()) == replace(second, notes=())


def _segmenting(analysis: Analysis) -> tuple[object, ...]:
    return analysis.segment, analysis.segment_by, analysis.edges


def study_of(analysis: Analysis, source: Source, earlier: Study | None = None) -> Study:
    """Reuses what it can of `earlier`. Raises `Question` if a role can't be guessed, and `Mismatch` for other data."""
    table = source.table
    earlier = earlier if earlier and earlier.source is source else None
    if (
        earlier
        and replace(analysis, looks=earlier.analysis.looks, exhibits=earlier.analysis.exhibits) == earlier.analysis
    ):
        return replace(earlier, analysis=analysis)
    analysis = _with_reference_settled(in_shape(analysis, source.shaped), source)
    analysis, dropped = (analysis, earlier.dropped) if earlier else without_what_is_gone(analysis, table)
    held, roles = roles_in(analysis, table)
    ask_about_suspects(analysis, roles, table)
    analysis = with_time_settled(analysis, roles, table)
    if analysis.carried_from or not analysis.roles:
        roles = with_belonging(roles, table, analysis.picks, is_other_data=bool(analysis.carried_from))
        roles = with_series(roles, table)
        held = replace(held, cluster=roles.cluster, cluster_offered=roles.cluster_offered)
        held = replace(held, time=roles.time, series=roles.series)
    known = earlier.recalibrated if earlier else ()
    recalibrator = Recalibrator(table, analysis.scenario, partial(_prepare, source, table))
    analysis, recalibrated, unsuited = recalibrator.complete(analysis, roles, known)
    own_models, roles = roles.models, with_models_of(recalibrated, roles)
    earlier = earlier if recalibrated == known else None
    table, known_values = with_columns_of(recalibrated, table), earlier.valued if earlier else ()
    analysis, valued, unvalued = valued_in(analysis, roles, table, partial(_prepare, source, table), known_values)
    roles, earlier = with_models_of(valued, roles), earlier if valued == known_values else None
    table = earlier.table if earlier else with_columns_of(valued, table)
    earlier = earlier if earlier and lining_of(earlier.analysis) == lining_of(analysis) else None
    if earlier and _same_but_for_notes(earlier.roles, roles) and earlier.analysis.scenario == analysis.scenario:
        prepared = earlier.prepared
    else:
        earlier, prepared = None, _prepare(source, table, roles, analysis.scenario)
        prepared = queued(prepared, analysis, table, _training_marks(source, roles), source.layout)
    evaluations = [evaluation for evaluation, _ in prepared.pairs]
    for evaluation in evaluations:
        if analysis.carried_from and evaluation.columns in own_models and not source.fit_of(evaluation.name):
            check_scale(evaluation, analysis, table, len(own_models) > 1)
        evaluation.warm_up()
        is_grouped(evaluation)  # Slow, and remembered.

    analysis = analysis.with_decisions(_decisions(analysis, source, table, roles, prepared))
    analysis = replace(analysis, roles=held, fits=tuple(fit.recipe for fit in source.fits))
    analysis = replace(analysis, awaits_outcome=bool(held.actual and not roles.actual))
    if analysis.earlier_outcomes:  # The table has the outcomes itself.
        analysis = choices.OUTCOMES.set(analysis, None)
    analysis = _with_targets(analysis, source, held)
    segments = None
    if earlier and _segmenting(earlier.analysis) == _segmenting(analysis):
        segments = earlier.segments
    elif analysis.segment:
        segments = segments_of(evaluations, table[analysis.segment], analysis.segment_by, analysis.edges)
    return Study(
        analysis, source, table, roles, prepared, segments, (*dropped, *unsuited, *unvalued), recalibrated, valued
    )
