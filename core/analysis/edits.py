"""What each pick in the window does to an analysis, including which other choices it makes stale."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core.analysis.analysis import Analysis
from core.analysis.source import Source
from core.analysis.study import Study
from core.arrays import Amount
from core.decisions.search import matching_cutoff
from core.derived.fit import Fit, Recipe
from core.evaluation.binary import Binary
from core.evaluation.confusion import Confusion
from core.metrics.counts import recall
from core.problems import InputError, Question, Topic
from core.reading.column import Column
from core.roles import evidence
from core.roles.resolve import resolve
from core.roles.roles import Pairs, RolePicks, Roles, Task
from core.roles.task import holds_labels

MOST_OFFERED = 300


def with_role(analysis: Analysis, **changes: Any) -> Analysis:
    """A goal was set for the old roles, so it goes. Cutoffs stay, unless the scale changes under them."""
    analysis = replace(analysis, goal=None, follows_goal=False).with_roles(**changes)
    if changes.keys() & {"actual", "positive", "task"}:
        analysis = analysis.without_goal()
    return replace(analysis, cutoffs=()) if "scale" in changes else analysis


def with_outcome(analysis: Analysis, column: str) -> Analysis:
    old = analysis.roles
    predictions = tuple(name for name in old.predictions if name != column)
    kept = RolePicks(predictions=predictions, weight=old.weight, count=old.count)
    return with_role(replace(analysis, roles=kept), actual=column)


def with_predictions(analysis: Analysis, columns: Sequence[str], actual: str | None) -> Analysis:
    """`actual` is the outcome now in use, which a new prediction must not unsettle."""
    actual = actual or analysis.roles.actual
    stale = {"score_is_for": None, "lower_is_positive": None, "class_scores": (), "scale": None}
    analysis = replace(analysis, goal=None, follows_goal=False)
    return analysis.with_roles(predictions=tuple(columns), actual=None if actual in columns else actual, **stale)


def with_models(analysis: Analysis, columns: Sequence[str], roles: Roles) -> Analysis:
    """Other models of the same outcome, class and task."""
    paired = analysis.roles.class_scores
    return replace(analysis, goal=None, follows_goal=False).with_roles(
        predictions=tuple(columns),
        actual=roles.actual,
        positive=roles.positive or None,
        task=roles.task,
        class_scores=paired if all(name in columns for _, name in paired) else (),
    )


def with_positive(analysis: Analysis, positive: str | None) -> Analysis:
    """None goes back to all the classes."""
    task = None if analysis.roles.task is not Task.BINARY or positive is None else Task.BINARY
    return with_role(analysis, positive=positive, negative=None, lower_is_positive=None, directions=(), task=task)


def with_direction(analysis: Analysis, model: str, lower_is_positive: bool) -> Analysis:
    return with_role(analysis, directions=tuple((dict(analysis.roles.directions) | {model: lower_is_positive}).items()))


def with_task(analysis: Analysis, task: Task | None) -> Analysis:
    positive = analysis.roles.positive if task is Task.BINARY else None
    return with_role(analysis, task=task, positive=positive, negative=None)


def with_filter(analysis: Analysis, column: str, value: str, alone: bool = False) -> Analysis:
    """With `alone`, it replaces the other filters on its column."""
    others = [pair for pair in analysis.scenario.where if pair != (column, value) and not (alone and pair[0] == column)]
    return analysis.with_scenario(where=(*others, (column, value)))


def without_filter(analysis: Analysis, pair: tuple[str, str]) -> Analysis:
    return analysis.with_scenario(where=tuple(other for other in analysis.scenario.where if other != pair))


def with_payoffs(analysis: Analysis, payoffs: Pairs) -> Analysis:
    goal = analysis.goal
    if not payoffs and goal and "value" in (goal.maximize, *(condition.key for condition in goal.conditions)):
        analysis = replace(analysis, goal=None, follows_goal=False)
    return analysis.with_scenario(payoffs=payoffs)


def answered(analysis: Analysis, question: Question, answers: Sequence[str]) -> Analysis:
    """One answer, or one for each of the question's subjects."""
    pairs = tuple(zip(question.subjects, answers, strict=False))
    match question.topic:
        case Topic.DECIMAL:
            return replace(analysis, reading=replace(analysis.reading, decimal=answers[0]))
        case Topic.ACTUAL:
            return with_outcome(analysis, answers[0])
        case Topic.PREDICTION:
            return with_predictions(analysis, answers, None)
        case Topic.POSITIVE:
            return with_role(analysis, positive=answers[0])
        case Topic.TASK:
            return with_task(analysis, Task(answers[0]))
        case Topic.CLASS_SCORE:
            return with_role(analysis, class_scores=pairs)
        case Topic.SAME_CLASS:
            return with_role(analysis, same_class=analysis.roles.same_class + pairs)


def with_recipe(analysis: Analysis, recipe: Recipe, source: Source) -> Analysis:
    """Adds a fit of the rows that the filters on the file's own columns leave."""
    if analysis.roles.weight or analysis.roles.count:
        raise InputError("A fit counts every row once, and can't use weights or counts. Remove them under More first.")
    where = tuple(pair for pair in analysis.scenario.where if source.joined.find(pair[0]))
    number = 1 + max((other.number for other in analysis.fits), default=0)
    return replace(analysis, fits=(*analysis.fits, replace(recipe, where=where, number=number)))


def _without_columns_of(analysis: Analysis, fits: Sequence[Fit]) -> Analysis:
    gone = {column.name for fit in fits for column in fit.columns}
    conditions = analysis.scenario
    analysis = analysis.with_scenario(
        where=tuple(pair for pair in conditions.where if pair[0] not in gone),
        tune_on=None if conditions.tune_on and conditions.tune_on[0] in gone else conditions.tune_on,
    )
    return replace(analysis, segment=None) if analysis.segment in gone else analysis


def showing_fit(analysis: Analysis, fit: Fit, source: Source) -> Analysis:
    others = [other for other in source.fits.values() if other is not fit]
    if (analysis.roles.actual, analysis.roles.positive) != (fit.roles.actual, fit.roles.positive):
        analysis = analysis.without_goal()
    return replace(_without_columns_of(analysis, others), roles=fit.roles, goal=None, follows_goal=False)


def without_fit(analysis: Analysis, fit: Fit, source: Source) -> Analysis:
    analysis = _without_columns_of(analysis, [fit])
    analysis = replace(
        analysis,
        fits=tuple(recipe for recipe, other in source.fits.items() if other is not fit),
        cutoffs=tuple(pair for pair in analysis.cutoffs if pair[0] != fit.columns[0].name),
    )
    if analysis.fits:
        return showing_fit(analysis, source.fits[analysis.fits[-1]], source)
    return replace(analysis.without_goal(), roles=RolePicks())


def models_on_offer(study: Study) -> dict[str, tuple[str, ...]]:
    """The models in use, the file's other models, and the columns that could be one, each with its columns."""
    roles, table = study.roles, study.table
    models = list(roles.models)
    with suppress(InputError):
        models += resolve(table, replace(study.pinned().roles, predictions=())).models
    offered = {model.name: model.listed for model in reversed(models)}
    offered = {model.name: offered[model.name] for model in models}
    taken = {roles.actual, roles.weight, *(name for model in models for name in (*model.score_columns, model.label))}
    actual = table[str(roles.actual)]
    for column in table.columns[:MOST_OFFERED]:
        if column.name in taken or evidence.is_identifier(column, len(table.columns)):
            continue
        scores = column.is_numeric and roles.task is not Task.MULTICLASS
        if scores or (roles.task is not Task.REGRESSION and _are_labels(column, actual)):
            offered[column.name] = (column.name,)
    return offered


def _are_labels(column: Column, actual: Column) -> bool:
    shares = evidence.could_hold_classes(column) and evidence.class_keys(column) & evidence.class_keys(actual)
    return bool(shares) and holds_labels(column, actual)


def matched_cutoffs(study: Study, on_recall: bool) -> dict[str, float]:
    """Cutoffs that give the other models the recall, or the number flagged, of the one in focus."""

    def figure(found: Confusion) -> Amount:
        return recall.of(found) if on_recall else found.flagged

    assert study.binary
    target = figure(study.binary.at(study.cutoff))
    others = [
        one for one in study.evaluations if isinstance(one, Binary) and one.has_scores and one is not study.binary
    ]
    return {other.name: matching_cutoff(other, figure, target) for other in others}
