"""Carries an analysis out, and fills in what it lacks."""

from dataclasses import replace

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.deriving import derived_in
from core.analysis.first_rules import decisions_for, with_targets
from core.analysis.mismatches import check_scale, roles_in, without_what_is_gone
from core.analysis.preparing import prepared_in, training_marks_in
from core.analysis.queueing import lining_of, queued, with_time_settled
from core.analysis.reshaping import in_shape
from core.analysis.restating import look_for_probabilities
from core.analysis.source import Source
from core.analysis.study import Study
from core.analysis.suspects import ask_about_suspects
from core.comparison.segments import segments_of
from core.evaluation.scope import splits
from core.inference.sampling import is_grouped
from core.reading.table import Table
from core.roles.belonging import with_belonging
from core.roles.roles import Roles
from core.roles.time_axis import with_series


def _with_reference_settled(analysis: Analysis, source: Source) -> Analysis:
    """The scenario leaves out the reference's rows if they are this table's own, and some others remain."""
    if analysis.scenario.is_reference:
        return analysis
    file, rows = (
        analysis.reference or (analysis.earlier_reference if source.reference else None),
        analysis.reference_rows,
    )
    are_own = rows and not file and splits(source.table, rows)
    scenario = replace(analysis.scenario, reference_rows=rows if are_own else ())
    return replace(analysis, reference=file, earlier_reference=None, scenario=scenario)


def _has_the_same_rows(earlier: Study, analysis: Analysis, roles: Roles) -> bool:
    was = earlier.roles, earlier.analysis.scenario, lining_of(earlier.analysis)
    return was == (replace(roles, notes=earlier.roles.notes), analysis.scenario, lining_of(analysis))


def _segmenting(analysis: Analysis) -> tuple[object, ...]:
    return analysis.segment, analysis.segment_by, analysis.edges


def _with_belonging(analysis: Analysis, held: Roles, roles: Roles, table: Table) -> tuple[Roles, Roles]:
    """Both get the columns by which rows belong together."""
    roles = with_belonging(roles, table, analysis.picks, is_other_data=bool(analysis.carried_from))
    roles = with_series(roles, table)
    held = replace(held, cluster=roles.cluster, cluster_offered=roles.cluster_offered)
    return replace(held, time=roles.time, series=roles.series), roles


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
        held, roles = _with_belonging(analysis, held, roles, table)
    own_models, derived = roles.models, derived_in(analysis, roles, source, earlier)
    analysis, roles = derived.analysis, derived.roles
    earlier = earlier if earlier and earlier.derived == derived.models else None
    table = earlier.table if earlier else derived.table
    if earlier and _has_the_same_rows(earlier, analysis, roles):
        prepared = earlier.prepared
    else:
        earlier, prepared = None, prepared_in(source, table, roles, analysis.scenario)
        prepared = queued(prepared, analysis, table, training_marks_in(source, roles), source.layout)
    evaluations = [evaluation for evaluation, _ in prepared.pairs]
    for evaluation in evaluations:
        if analysis.carried_from and evaluation.columns in own_models and not source.fit_of(evaluation.name):
            check_scale(evaluation, analysis, table, len(own_models) > 1)
        evaluation.warm_up()
        is_grouped(evaluation)  # Slow, and remembered.
        if evaluation.columns in own_models and not analysis.scenario.is_reference:
            look_for_probabilities(evaluation, source.table, roles)

    analysis = analysis.with_decisions(decisions_for(analysis, source, table, roles, prepared))
    analysis = replace(analysis, roles=held, fits=tuple(fit.recipe for fit in source.fits))
    analysis = replace(analysis, awaits_outcome=bool(held.actual and not roles.actual))
    if analysis.earlier_outcomes:  # The table has the outcomes itself.
        analysis = choices.OUTCOMES.set(analysis, None)
    analysis = with_targets(analysis, source, held)
    segments = None
    if earlier and _segmenting(earlier.analysis) == _segmenting(analysis):
        segments = earlier.segments
    elif analysis.segment:
        segments = segments_of(evaluations, table[analysis.segment], analysis.segment_by, analysis.edges)
    return Study(analysis, source, table, roles, prepared, segments, (*dropped, *derived.dropped), derived.models)
