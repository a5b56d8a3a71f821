"""Adding, showing and removing fits, recalibrations and rankings by expected value."""

from collections.abc import Sequence
from dataclasses import replace

from core.analysis import choices, deciding
from core.analysis.analysis import Analysis, Looks
from core.analysis.choice import cleared
from core.analysis.follow_ups import STAKES
from core.analysis.recalibrating import name_for
from core.analysis.source import Source, load
from core.analysis.study import Study
from core.analysis.studying import study_of
from core.analysis.valuing import valuation_of
from core.derived.fit import Fit, Recipe
from core.derived.recalibration import Method, Recalibrated, Recalibration
from core.derived.terms import parse_terms
from core.derived.valuation import Valued
from core.problems import InputError
from core.reading.table import Table
from core.roles.belonging import MOST_COLUMNS_TRIED
from core.roles.clusters import guess_cluster
from core.roles.roles import ModelColumns, RolePicks

TRAIN = "train"


def _without_columns_of(analysis: Analysis, models: Sequence[Fit | Recalibrated | Valued]) -> Analysis:
    gone, scenario = {column.name for model in models for column in model.columns}, analysis.scenario
    analysis = choices.WHERE.set(analysis, tuple(pair for pair in scenario.where if pair[0] not in gone))
    if scenario.tune_on and scenario.tune_on[0] in gone:
        analysis = choices.TUNE_ON.set(analysis, None)
    analysis = choices.COLOUR_BY.set(analysis, None) if analysis.looks.colour_by in gone else analysis
    return choices.SEGMENT.set(analysis, None) if analysis.segment in gone else analysis


def _columns_in_use(analysis: Analysis) -> tuple[str, ...]:
    return analysis.roles.listed if analysis.roles else ()


def training_filters(analysis: Analysis, source: Source) -> list[tuple[str, str]]:
    """The filters that keep only the training rows of a fit."""
    marks = [(fit.columns[1].name, TRAIN) for fit in source.fits]
    return [pair for pair in analysis.scenario.where if pair in marks]


def judged_on(analysis: Analysis, fit: Fit, source: Source, training: bool) -> Analysis:
    """With no filter on any fit's marks, the test rows are in use."""
    marks = {other.columns[1].name for other in source.fits}
    others = (pair for pair in analysis.scenario.where if pair[0] not in marks)
    return choices.WHERE.set(analysis, (*others, *[(fit.columns[1].name, TRAIN)] * bool(training and fit.test)))


def _for_another_outcome(analysis: Analysis) -> Analysis:
    """The words and the style of charts suit any outcome."""
    own = analysis.looks
    looks = Looks(words=own.words, style=own.style, axes=own.axes, colour_by=own.colour_by)
    return replace(cleared(analysis, "roles", *STAKES), looks=looks)


def showing_fit(analysis: Analysis, fit: Fit, source: Source) -> Analysis:
    """The fit joins the models in use if it predicts what they do, and otherwise takes their place."""
    roles, name, in_use = analysis.roles, fit.equation.column, _columns_in_use(analysis)
    if roles and (roles.actual, roles.task, roles.positive or None) == (fit.recipe.actual, fit.task, fit.positive):
        analysis = analysis if name in in_use else choices.PREDICTIONS.set(analysis, (*in_use, name))
        analysis = judged_on(analysis, fit, source, True) if training_filters(analysis, source) else analysis
        return choices.FOCUS.set(analysis, name)
    analysis = _without_columns_of(analysis, [other for other in source.fits if other is not fit])
    picks = RolePicks(fit.recipe.actual, (name,), task=fit.task, positive=fit.positive)
    picks = replace(picks, cluster=fit.recipe.cluster or analysis.picks.cluster, time=analysis.picks.time)
    return replace(_for_another_outcome(analysis), picks=picks)


def _cluster_for(analysis: Analysis, recipe: Recipe, table: Table) -> str | None:
    """The one that was picked or is in use. A raw table has no roles yet, so its own is guessed here."""
    if analysis.picks.cluster is not None:
        return analysis.picks.cluster or None
    if analysis.roles and analysis.roles.cluster:
        return analysis.roles.cluster
    used = {table[recipe.actual].name, *(one.column for term in parse_terms(recipe.terms, table) for one in term)}
    guessed, _ = guess_cluster([column for column in table.columns[:MOST_COLUMNS_TRIED] if column.name not in used])
    return guessed.name if guessed else None


def with_fit(analysis: Analysis, recipe: Recipe, earlier: Source | None) -> tuple[Analysis, Source]:
    """Fits the rows that the filters on the file's own columns leave, and shows the fit."""
    if analysis.picks.weight or analysis.picks.count or (analysis.layout and analysis.layout.crosstab):
        raise InputError("A fit counts every row once, and can't use weights or counts. Remove them under More first.")
    earlier = load(analysis, earlier)
    recipe = replace(recipe, cluster=_cluster_for(analysis, recipe, earlier.joined))
    where = tuple(pair for pair in analysis.scenario.where if earlier.joined.find(pair[0]))
    number = 1 + max((other.number for other in analysis.fits), default=0)
    source = load(replace(analysis, fits=(*analysis.fits, replace(recipe, where=where, number=number))), earlier)
    analysis = replace(analysis, fits=tuple(fit.recipe for fit in source.fits))
    return showing_fit(analysis, source.fits[-1], source), source


def without_fit(analysis: Analysis, fit: Fit, source: Source) -> Analysis:
    name, others = fit.equation.column, [other for other in source.fits if other is not fit]
    staying = tuple(column for column in _columns_in_use(analysis) if column != name)
    gone = {name, *(one.name for one in analysis.recalibrations if one.model == name)}
    analysis = replace(
        _without_columns_of(analysis, [fit]),
        fits=tuple(other.recipe for other in others),
        recalibrations=tuple(one for one in analysis.recalibrations if one.name not in gone),
        valuations=tuple(one for one in analysis.valuations if one.model not in gone),
        decisions=tuple(one for one in analysis.decisions if one.model not in gone),
    )
    if staying:
        return choices.FOCUS.set(choices.PREDICTIONS.set(analysis, staying), None)
    analysis = cleared(_for_another_outcome(analysis), "picks")
    return showing_fit(analysis, others[-1], source) if others else analysis


def with_recalibration(analysis: Analysis, model: str, method: Method, table: Table) -> Analysis:
    """The recalibration gets the focus."""
    made = next((one for one in analysis.recalibrations if (one.model, one.method) == (model, method)), None)
    if made is None:
        made = Recalibration(method, model, name_for(model, method, table))
        analysis = choices.RECALIBRATE.set(analysis, (*analysis.recalibrations, made))
    return choices.FOCUS.set(analysis, made.name)


def without_derived(analysis: Analysis, made: Recalibrated | Valued) -> Analysis:
    """Its columns, its rule and any ranking by it go, and the focus returns to its original."""
    name = made.recipe.name
    analysis = choices.FOCUS.set(analysis, made.recipe.model) if analysis.looks.focus == name else analysis
    return replace(
        _without_columns_of(analysis, [made]),
        decisions=tuple(one for one in analysis.decisions if one.model != name),
        recalibrations=tuple(one for one in analysis.recalibrations if one.name != name),
        valuations=tuple(one for one in analysis.valuations if name not in (one.name, one.model)),
    )


def with_valuation(analysis: Analysis, study: Study, model: ModelColumns) -> Analysis:
    """Ranks by the model's expected value, and puts that in focus.

    Plain scores are recalibrated first. Given a ranking by value, it is made again on recalibrated probabilities.
    """
    follows_goal = study.model.follows_goal
    if earlier := next((one for one in study.valued if one.model == model), None):
        analysis = without_derived(analysis, earlier)
    name = earlier.original.name if earlier else model.name
    if not model.scale.is_probability:
        analysis = with_recalibration(analysis, name, Method.LOGISTIC, study.source.table)
        name = str(analysis.looks.focus)
    made = next((one for one in analysis.valuations if one.model == name), valuation_of(name))
    analysis = choices.RANK_BY_VALUE.set(analysis, tuple(dict.fromkeys((*analysis.valuations, made))))
    analysis = choices.FOCUS.set(analysis, made.name)
    if follows_goal and analysis.goal:  # Or the new model would be held to another budget than its original.
        return deciding.searched(study_of(analysis, study.source, study), analysis.goal, or_nearest=False).analysis
    return analysis


def with_models(analysis: Analysis, columns: Sequence[str], study: Study) -> Analysis:
    """Just these columns are in use. A derived model goes if it is not among them, and needs its original."""
    for made in reversed(study.derived):
        analysis = analysis if made.model.score in columns else without_derived(analysis, made)
    added = {model.columns.score for model in study.models if model.is_derived}
    own = tuple(name for name in columns if name not in added)
    return choices.PREDICTIONS.set(analysis, own) if own and own != _columns_in_use(analysis) else analysis


def refitted(analysis: Analysis) -> Analysis:
    """Every fit and recalibration is made again on the rows and clusters at hand. The cutoffs stay."""
    fits = (replace(one, cluster=analysis.roles.cluster) if analysis.roles else one for one in analysis.fits)
    return replace(
        analysis,
        fits=tuple(recipe.unfitted() for recipe in fits),
        recalibrations=tuple(recipe.unfitted() for recipe in analysis.recalibrations),
    )
