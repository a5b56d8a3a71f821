"""Carries an analysis out, and fills in what it lacks."""

from dataclasses import replace
from functools import partial

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.first_rules import decisions_for, with_targets
from core.analysis.mismatches import check_scale, roles_in, without_what_is_gone
from core.analysis.preparing import prepared_in, training_marks_in
from core.analysis.queueing import lining_of, queued, with_time_settled
from core.analysis.recalibrating import Recalibrator, with_columns_of, with_models_of
from core.analysis.reshaping import in_shape
from core.analysis.source import Source
from core.analysis.study import Study
from core.analysis.suspects import ask_about_suspects
from core.analysis.valuing import valued_in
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
    known = earlier.recalibrated if earlier else ()
    recalibrator = Recalibrator(table, analysis.scenario, partial(prepared_in, source, table))
    analysis, recalibrated, unsuited = recalibrator.complete(analysis, roles, known)
    own_models, roles = roles.models, with_models_of(recalibrated, roles)
    earlier = earlier if recalibrated == known else None
    table, known_values = with_columns_of(recalibrated, table), earlier.valued if earlier else ()
    analysis, valued, unvalued = valued_in(analysis, roles, table, partial(prepared_in, source, table), known_values)
    roles, earlier = with_models_of(valued, roles), earlier if valued == known_values else None
    table = earlier.table if earlier else with_columns_of(valued, table)
    earlier = earlier if earlier and lining_of(earlier.analysis) == lining_of(analysis) else None
    if earlier and _same_but_for_notes(earlier.roles, roles) and earlier.analysis.scenario == analysis.scenario:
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
    return Study(
        analysis, source, table, roles, prepared, segments, (*dropped, *unsuited, *unvalued), recalibrated, valued
    )
