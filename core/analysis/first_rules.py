"""Gives a rule to each model that has none yet, also under the targets that are not open."""

from dataclasses import replace

from core.analysis.analysis import Analysis, Target
from core.analysis.preparing import prepared_in
from core.analysis.source import Source
from core.analysis.suspects import ask_about_logarithms
from core.analysis.targets import target_named, with_own_picks
from core.decisions.decision import Decision, How
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import spelled
from core.evaluation.prepare import Prepared, Scenario
from core.evaluation.rule import Cutoff
from core.evaluation.spread import Spread
from core.problems import InputError
from core.reading.table import Table
from core.roles.roles import RolePicks, Roles
from core.shapes.shaping import roles_for, tables_by_target
from core.wording import quoted


def decisions_for(analysis: Analysis, source: Source, table: Table, roles: Roles, prepared: Prepared) -> list[Decision]:
    """Each model keeps its rule. One that has none starts from all the rows, so that no filter has a say in it."""
    scenario = analysis.scenario
    decisions, unfiltered = [], None if scenario.where or scenario.tune_on or scenario.reference_rows else prepared
    for place, (evaluation, _) in enumerate(prepared.pairs):
        if not (isinstance(evaluation, Binary) and evaluation.has_scores):
            continue
        decision, scale = analysis.decision_of(evaluation.name), evaluation.columns.scale
        if decision is None or (decision.scale or scale).is_probability != scale.is_probability:
            if not scale.is_probability:
                unfiltered = unfiltered or prepared_in(source, table, roles, Scenario())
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
        ask_about_logarithms(analysis, roles, table)
        whole = replace(analysis, scenario=Scenario())
        decisions = decisions_for(
            whole, source, source.table, roles, prepared_in(source, source.table, roles, whole.scenario)
        )
    except InputError:
        return Target(own), []
    return Target(own, replace(roles, targets=())), decisions


def with_targets(analysis: Analysis, source: Source, held: Roles) -> Analysis:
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
