"""Applies the rankings by expected value that an analysis asks for. Each adds a model after its original."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.mismatches import Mismatch
from core.derived.recalibration import rising_scores
from core.derived.valuation import Valuation, Valued, expected_gains
from core.evaluation.binary import Binary
from core.evaluation.payoffs import Formula, formulas_of
from core.evaluation.prepare import Prepared, Scenario
from core.problems import InputError
from core.reading.table import Table
from core.roles.roles import ModelColumns, Roles, Task
from core.wording import listed, quoted

# A column gives the outcome away if this share of one class has nothing in it, and under half of the other.
NEARLY_ALL = 0.95
FEWEST_IN_CLASS = 10


def _with_probabilities(roles: Roles) -> dict[str, ModelColumns]:
    return {
        one.name: one for one in roles.models if roles.task is Task.BINARY and one.score and one.scale.is_probability
    }


def valuation_of(model: str) -> Valuation:
    return Valuation(model, f"Expected value from {model}")


def _spelled_out(analysis: Analysis, roles: Roles) -> list[Valuation]:
    """Each with its model and its name. Asking for one that is already there changes nothing."""
    found, able = {one.model: one for one in analysis.valuations if one.name}, _with_probabilities(roles)
    for recipe in (one for one in analysis.valuations if not one.name):
        if not analysis.scenario.payoffs:
            raise InputError("Ranking by expected value needs payoffs. Say what a decision earns or costs (--value).")
        if not able:
            way_out = "Recalibrate the scores to get some (--recalibrate logistic)."
            has_scores = roles.task is Task.BINARY and any(model.score for model in roles.models)
            raise InputError(
                f"Ranking by expected value needs probabilities of two classes. {way_out * has_scores}".strip()
            )
        if recipe.model and recipe.model not in able:
            raise InputError(f"There is no model {quoted(recipe.model)} with probabilities. Pick among {listed(able)}.")
        for model in [recipe.model] if recipe.model else able:
            found.setdefault(model, valuation_of(model))
    return list(found.values())


def _formulas(analysis: Analysis, table: Table) -> tuple[Formula, ...]:
    try:
        return formulas_of(analysis.scenario.payoffs, table)
    except InputError as error:
        if not analysis.carried_from:
            raise
        raise Mismatch(
            f"{error} This analysis ranks by expected value, which needs its payoffs. Give others (--value), or go on "
            "without them (--value=).",
            [("Go on without payoffs", choices.PAYOFFS.to(()))],
        ) from None


def valued_in(
    analysis: Analysis,
    roles: Roles,
    table: Table,
    prepare: Callable[[Roles, Scenario], Prepared],
    known: Sequence[Valued],
) -> tuple[Analysis, tuple[Valued, ...], tuple[str, ...]]:
    """Also gives those whose original is in use, and a note on each that has lost its probabilities or its payoffs."""
    if not analysis.valuations:
        return analysis, (), ()
    recipes, in_use, notes = [], [], []
    for recipe in _spelled_out(analysis, roles):
        if analysis.scenario.payoffs and (original := _with_probabilities(roles).get(str(recipe.model))):
            wanted = (recipe, original, formulas := _formulas(analysis, table))
            valued = next((one for one in known if (one.recipe, one.original, one.formulas) == wanted), None)
            if valued is None:
                ((evaluation, _),) = prepare(replace(roles, models=(original,)), Scenario()).pairs
                assert isinstance(evaluation, Binary) and recipe.name
                _check_foresight(formulas, evaluation, table)
                valued = Valued(*wanted, (expected_gains(recipe.name, rising_scores(evaluation), formulas, table),))
            in_use.append(valued)
        elif any(model.name == recipe.model for model in roles.models):
            notes.append(f"{quoted(str(recipe.name))} is dropped: it needs probabilities and payoffs.")
            continue
        recipes.append(recipe)
    return replace(analysis, valuations=tuple(recipes)), tuple(in_use), tuple(notes)


def _check_foresight(formulas: Sequence[Formula], evaluation: Binary, table: Table) -> None:
    """Refuses a payoff such as the loss, which is filled in only for one class. A ranking by it has seen the answers.

    `evaluation` is of the original alone, so it still has the rows whose payoff is blank.
    """
    sides = [evaluation.truth == side for side in (1, 0)]
    if min(map(np.count_nonzero, sides)) < FEWEST_IN_CLASS:
        return
    for name in {formula.column for formula in formulas if formula.column}:
        is_empty = np.nan_to_num(table[name].numbers) == 0
        shares = [float(is_empty[rows].mean()) for rows in sides]
        if max(shares) >= NEARLY_ALL and min(shares) < 0.5:
            empty = evaluation.positive if shares[0] > shares[1] else evaluation.negative
            raise InputError(
                f"{quoted(name)} is blank or 0 for nearly every row that was {quoted(empty)}, so it gives the outcome "
                "away, and rows can't be ranked by it. Use an amount that is known before the decision."
            )
