"""Each model's rows, with what its fit knows about them."""

from dataclasses import replace

from core.analysis.source import Source
from core.evaluation.base import Evaluation
from core.evaluation.prepare import Prepared, Scenario, prepare
from core.evaluation.regression import Regression
from core.reading.table import Table
from core.roles.roles import Pairs, Roles


def _with_fit_facts(evaluation: Evaluation, source: Source) -> Evaluation:
    fit = source.fit_of(evaluation.name)
    if not (fit and isinstance(evaluation, Regression)):
        return evaluation
    unseen = fit.train is None or bool((evaluation.judged & ~fit.train.judged).any())
    return replace(evaluation, predictors=len(fit.equation.coefficients) - 1, held_out=unseen)


def training_marks_in(source: Source, roles: Roles) -> Pairs:
    fits = [fit for model in roles.models if (fit := source.fit_of(model.name))]
    own = [fit for fit in fits if fit.train]
    marks = tuple((fit.columns[1].name, "train") for fit in own if fit.test)
    return marks if own else tuple(mark for mark in roles.training if source.joined.find(mark[0]))


def prepared_in(source: Source, table: Table, roles: Roles, scenario: Scenario) -> Prepared:
    prepared = prepare(table, replace(roles, training=training_marks_in(source, roles)), scenario)
    return replace(prepared, pairs=tuple((_with_fit_facts(one, source), tuning) for one, tuning in prepared.pairs))
