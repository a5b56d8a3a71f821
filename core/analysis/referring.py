"""The reference: another file, or some rows, as a study of its own that is only ever applied, never guessed.

A reference that does not suit never stops the open study. It has an `obstacle` in place of figures.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.analysis import Analysis
from core.analysis.carrying import carried
from core.analysis.choice import cleared
from core.analysis.mismatches import ScaleChanged, gone_columns
from core.analysis.source import Source, load, source_of
from core.analysis.study import Study
from core.analysis.studying import study_of
from core.arrays import Mask
from core.comparison.drift import Drift, Population, drift_between
from core.decisions.model import Model
from core.evaluation.payoffs import formulas_of
from core.evaluation.prepare import Scenario
from core.evaluation.scope import filter_text, is_negated, matching
from core.problems import InputError, Question
from core.reading.column import Column
from core.reading.table import Table
from core.roles import evidence
from core.roles.belonging import MOST_COLUMNS_TRIED
from core.roles.clusters import guess_cluster
from core.roles.roles import NO_COLUMN, Pairs, Scale
from core.roles.time_axis import tells_time
from core.wording import Advice, counted, listed, quoted

_ONE_SCALE = f"Both files need one scale. {Advice.PERCENT} (--scale percent)."
_OTHER_UNIT = {Scale.PROBABILITY: Scale.PERCENT, Scale.PERCENT: Scale.PROBABILITY}


@dataclass(frozen=True, eq=False)
class Reference:
    """Has either a `study` or an `obstacle`. `notes` say where it could not be taken just as the open data is."""

    name: str
    study: Study | None
    obstacle: str = ""
    notes: tuple[str, ...] = ()

    def twin(self, model: Model) -> Model | None:
        """The model on the reference's rows, under the rule that it has now."""
        own = (one for one, _ in self.study.prepared.pairs if one.name == model.name) if self.study else ()
        return next(map(model.on, own), None)


def _name(analysis: Analysis) -> str:
    alternatives = defaultdict[object, list[str]](list)
    for pair in analysis.reference_rows:
        alternatives[pair if is_negated(pair[1]) else pair[0]].append(filter_text(pair, str))
    rows = ", and ".join(map(" or ".join, alternatives.values()))
    file = analysis.reference.name if analysis.reference else "the rows"
    return f"{file} where {rows}" if rows else file


def _filters_for(table: Table, rows: Mask, study: Study, notes: list[str]) -> Pairs:
    """A filter narrows both sides alike, unless it is about time, or the reference has no such rows."""
    analysis, kept = study.analysis, []
    defining = {study.table.find(name) for name, _ in analysis.reference_rows if not analysis.reference}
    for pair in analysis.scenario.where:
        column = study.table[pair[0]]
        if column in defining:
            continue
        if column.name == study.roles.time or tells_time(column):
            notes.append(f"The filter on {quoted(column.name)} is about time, so it does not narrow the reference.")
        else:
            with suppress(InputError):
                kept += [pair] * bool((rows & matching(table, (pair,))).any())
            is_moot = is_negated(pair[1]) and table.find(pair[0])
            if pair not in kept and not is_moot:
                notes.append(f"The reference has no rows where {filter_text(pair)}, so that does not narrow it.")
    if kept:
        names, left = listed(dict.fromkeys(name for name, _ in kept)), (rows & matching(table, tuple(kept))).sum()
        notes.append(f"The filter on {names} narrows the reference too, from {counted(rows.sum())} to {left:,}.")
    return tuple(kept)


def _scenario_for(table: Table, study: Study, notes: list[str]) -> Scenario:
    analysis, scenario = study.analysis, study.analysis.scenario
    rows = matching(table, analysis.reference_rows)
    if not rows.any():
        raise InputError(f"No row of {table.path.name} meets every condition (--reference-rows).")
    if not analysis.reference and rows.all():
        raise InputError(f"That is every row of {table.path.name}, which leaves none to hold against it.")
    if not analysis.reference and scenario.tune_on and (rows & matching(table, (scenario.tune_on,))).any():
        notes.append(
            "The reference has rows that are set aside to choose the cutoff. A cutoff that they chose flatters it."
        )
    payoffs = scenario.payoffs
    try:
        formulas_of(payoffs, table)
    except InputError:
        payoffs = ()
        notes.append("The reference lacks a column of the payoffs, so it goes without them.")
    return replace(
        scenario,
        where=_filters_for(table, rows, study, notes),
        tune_on=None,
        payoffs=payoffs,
        reference_rows=analysis.reference_rows,
        is_reference=True,
    )


def _with_models_in(analysis: Analysis, table: Table, notes: list[str]) -> Analysis:
    """Without the models whose columns the reference lacks."""
    assert analysis.roles
    gone, models = gone_columns(analysis, table), analysis.roles.models
    fits = tuple(one for one in analysis.fits if not one.lacking_in(table))
    unfitted = [one.equation.column for one in analysis.fits if one.equation and one not in fits]
    kept = tuple(model for model in models if {*gone, *unfitted}.isdisjoint(model.listed))
    if not kept:
        raise InputError(
            f"{table.path.name} has no column {listed(gone, joiner='or')}. A reference needs the predictions too, "
            "under the same names."
        )
    if lost := [model.name for model in models if model not in kept]:
        notes.append(f"The reference lacks the columns for {listed(lost)}.")
    roles = replace(analysis.roles, models=kept)
    return replace(analysis, roles=roles, picks=replace(analysis.picks, predictions=roles.listed), fits=fits)


def _has_other_unit(scale: Scale, own: Column, other: Column) -> bool:
    """Whether the reference's scores fit the other unit, and then lie nearer to the open file's.

    So one stray 57 among probabilities makes no percentages of them.
    """
    low, high = other.span
    fits = 1 < high <= 100 if scale is Scale.PROBABILITY else high <= 1 and not other.is_percent
    if not (fits and low >= 0):
        return False
    readings = ((scale, own), (scale, other), (_OTHER_UNIT[scale], other))
    now, as_it_is, otherwise = (np.log(np.nanquantile(unit.read(one), 0.9) + 1e-9) for unit, one in readings)
    return bool(abs(otherwise - now) < abs(as_it_is - now))


def _in_its_own_units(analysis: Analysis, own: Table, table: Table, notes: list[str]) -> Analysis:
    """Probabilities in one file and percentages in the other are the same scores."""
    assert analysis.roles
    models = list(analysis.roles.models)
    for place, model in enumerate(models):
        name = model.score or next(iter(model.score_columns), "")
        column, may_differ = table.find(name), model.scale.is_probability and not model.softmax
        if may_differ and column and column.is_numeric and _has_other_unit(model.scale, own[name], column):
            models[place] = replace(model, scale=_OTHER_UNIT[model.scale])
            unit = "percentages" if model.scale is Scale.PROBABILITY else "probabilities"
            notes.append(f"In the reference, {quoted(model.name)} is taken as {unit}.")
    return replace(analysis, roles=replace(analysis.roles, models=tuple(models)))


def _for_file(study: Study, file: Table, notes: list[str]) -> tuple[Analysis, Source]:
    analysis = study.analysis
    if analysis.roles and analysis.roles.actual is None:
        analysis = replace(analysis, picks=replace(analysis.picks, actual=NO_COLUMN))
    other_files = ("earlier_outcomes", "earlier_predictions", "key", "unmatched", "reference", "earlier_reference")
    analysis = replace(cleared(carried(analysis, file.path), *other_files), reading=analysis.reading.about_cells())
    bare = source_of(replace(analysis, fits=()), file)
    if bare.shaped.questions:
        raise bare.shaped.questions[0]
    analysis = _in_its_own_units(_with_models_in(analysis, bare.table, notes), study.table, bare.table, notes)
    weights = (one.name for one in bare.table.columns[:MOST_COLUMNS_TRIED] if evidence.is_likely_weight(one))
    if not study.roles.weight and (unused := [name for name in weights if not study.table.find(name)]):
        notes.append(f"The reference's rows count once each, whatever {listed(unused)} says.")
    return analysis, load(analysis, bare)


def _reference_study(study: Study, notes: list[str]) -> Study:
    analysis, source, file = study.analysis, study.source, study.source.reference
    if isinstance(file, str):
        raise InputError(file)
    if file:
        analysis, source = _for_file(study, file, notes)
    scenario = _scenario_for(source.table, study, notes)
    try:
        found = study_of(replace(analysis, scenario=scenario, segment=None, goal=None), source)
    except ScaleChanged as change:
        raise InputError(f"{change.finding} {_ONE_SCALE}") from None
    notes += found.prepared.notes
    if file:
        notes += (*file.doubts, *found.roles.notes)
    return found


def _made(study: Study) -> Reference:
    name, notes = _name(study.analysis), list[str]()
    try:
        return Reference(name, _reference_study(study, notes), notes=tuple(dict.fromkeys(notes)))
    except InputError as error:
        answer = f" Say so when importing ({error.topic.value})." if isinstance(error, Question) else ""
        return Reference(name, None, f"The reference can't be used. {error}{answer}")


def reference_of(study: Study) -> Reference | None:
    """Made once for the rows in use, and kept through every move of the cutoff."""
    analysis = study.analysis
    if not (analysis.reference or analysis.reference_rows):
        return None
    return study.remembered(("reference", analysis.reference_rows), lambda: _made(study))


def _cluster_of(study: Study) -> Column | None:
    """Roles have none without outcomes, but drift needs it all the same."""
    roles, name, table = study.roles, study.analysis.picks.cluster, study.table
    if roles.actual or name is not None:
        return table.find(roles.cluster or name or "")
    return guess_cluster(table.columns[:MOST_COLUMNS_TRIED])[0]


def drift_of(study: Study) -> Drift:
    """For a study whose reference can be used. The predictions are always among its columns."""
    reference = reference_of(study)
    assert reference and reference.study
    other = reference.study

    def measured() -> Drift:
        analysis, sides = study.analysis, []
        for one in (other, study):
            own = tuple(model.columns for model in one.models if not model.recalibrated)
            roles = replace(one.roles, models=own)
            sides.append(Population(one.table, roles, one.evaluation, _cluster_of(one), one.time_column))
        narrowed = {name for name, _ in set(analysis.scenario.where) - set(other.analysis.scenario.where)}
        named = (*narrowed, *(name for name, _ in (*analysis.reference_rows, *study.roles.training)))
        apart = {column.name for name in (*named, study.roles.weight or "") if (column := study.table.find(name))}
        apart |= {fit.columns[1].name for fit in study.source.fits}
        apart |= {column.name for one in (other, study) for made in one.recalibrated for column in made.columns}
        return drift_between(sides[0], sides[1], apart)

    return study.remembered(("drift", reference, study.analysis.picks.cluster, study.time_column), measured)
