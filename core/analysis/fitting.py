"""Adding, showing and removing fits."""

from collections.abc import Sequence
from dataclasses import replace

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.choice import cleared
from core.analysis.source import Source, load
from core.derived.fit import Fit, Recipe
from core.problems import InputError
from core.roles.roles import RolePicks


def _without_columns_of(analysis: Analysis, fits: Sequence[Fit]) -> Analysis:
    gone, scenario = {column.name for fit in fits for column in fit.columns}, analysis.scenario
    analysis = choices.WHERE.set(analysis, tuple(pair for pair in scenario.where if pair[0] not in gone))
    if scenario.tune_on and scenario.tune_on[0] in gone:
        analysis = choices.TUNE_ON.set(analysis, None)
    return choices.SEGMENT.set(analysis, None) if analysis.segment in gone else analysis


def _columns_in_use(analysis: Analysis) -> list[str]:
    return [name for model in (analysis.roles.models if analysis.roles else ()) for name in model.listed]


def showing_fit(analysis: Analysis, fit: Fit, source: Source) -> Analysis:
    """The fit joins the models in use if it predicts what they do, and otherwise takes their place."""
    roles, name, in_use = analysis.roles, fit.equation.column, _columns_in_use(analysis)
    if roles and (roles.actual, roles.task, roles.positive or None) == (fit.recipe.actual, fit.task, fit.positive):
        analysis = analysis if name in in_use else choices.PREDICTIONS.set(analysis, (*in_use, name))
        return choices.FOCUS.set(analysis, name)
    analysis = _without_columns_of(analysis, [other for other in source.fits if other is not fit])
    picks = RolePicks(fit.recipe.actual, (name,), task=fit.task, positive=fit.positive)
    return replace(cleared(analysis, "roles", "looks", *choices.STAKES), picks=picks)


def with_fit(analysis: Analysis, recipe: Recipe, earlier: Source | None) -> tuple[Analysis, Source]:
    """Fits the rows that the filters on the file's own columns leave, and shows the fit."""
    if analysis.picks.weight or analysis.picks.count:
        raise InputError("A fit counts every row once, and can't use weights or counts. Remove them under More first.")
    where = tuple(pair for pair in analysis.scenario.where if earlier and earlier.joined.find(pair[0]))
    number = 1 + max((other.number for other in analysis.fits), default=0)
    source = load(replace(analysis, fits=(*analysis.fits, replace(recipe, where=where, number=number))), earlier)
    analysis = replace(analysis, fits=tuple(fit.recipe for fit in source.fits))
    return showing_fit(analysis, source.fits[-1], source), source


def without_fit(analysis: Analysis, fit: Fit, source: Source) -> Analysis:
    name, others = fit.equation.column, [other for other in source.fits if other is not fit]
    staying = tuple(column for column in _columns_in_use(analysis) if column != name)
    analysis = replace(
        _without_columns_of(analysis, [fit]),
        fits=tuple(other.recipe for other in others),
        decisions=tuple(one for one in analysis.decisions if one.model != name),
    )
    if staying:
        return choices.FOCUS.set(choices.PREDICTIONS.set(analysis, staying), None)
    analysis = cleared(analysis, "picks", "roles", "looks", *choices.STAKES)
    return showing_fit(analysis, others[-1], source) if others else analysis


def refitted(analysis: Analysis) -> Analysis:
    """Every fit is made again on the rows at hand. The cutoffs stay."""
    return replace(analysis, fits=tuple(recipe.unfitted() for recipe in analysis.fits))
