"""What a search found, and whether its goal still holds on other data."""

import math
from dataclasses import dataclass

from core.analysis.study import Study
from core.decisions.expectation import Expectation
from core.decisions.goal import FLAGGED, Condition, cutoff_metric, described, in_a_sentence
from core.decisions.model import Model
from core.evaluation.base import UNKNOWN
from core.evaluation.cutoff_text import cutoff_rule, is_percent, spelled
from core.metrics.metric import Effort, Estimate, Result, Undefined, Unit
from core.wording import amount, capitalised, counted, percent, quoted


@dataclass(frozen=True)
class GoalCheck:
    """Each of the goal's conditions as a clause: those that the rows break, and those that they can't show."""

    broken: tuple[str, ...]
    unchecked: tuple[str, ...]

    @property
    def met(self) -> bool | None:
        return False if self.broken else None if self.unchecked else True


def figure_for(condition: Condition, model: Model) -> Result:
    if condition.key == FLAGGED:
        return Estimate(float(model.counts.flagged))
    return model.figure(cutoff_metric(condition.key), Effort.NONE)


def broken_clause(condition: Condition, value: float) -> str:
    asks = "asks for" if condition.at_least else "allows"
    if condition.key == FLAGGED:
        return f"flags {counted(value)}, and the goal {asks} {amount(condition.bound)}"
    metric = cutoff_metric(condition.key)
    is_share = metric.unit is Unit.SHARE
    # Enough digits to tell the figure from its bound.
    extra = max(0, math.ceil(-math.log10(abs(value - condition.bound))) - 1)
    found = percent(value, max(1, extra - 1)) if is_share else f"{value:,.{max(3, extra + 1)}f}"
    bound = percent(condition.bound, 4) if is_share else amount(condition.bound)
    return f"has {in_a_sentence(metric)} of {found}, and the goal {asks} {bound}"


def goal_check(study: Study, model: Model) -> GoalCheck | None:
    """None unless a goal has come along to other data, and has not been searched for there."""
    goal, search = study.analysis.goal, model.decision and model.decision.search
    if not (goal and model.decision and study.analysis.carried_from) or (search and search.file is None):
        return None
    broken, unchecked = [], []
    for condition in goal.conditions:
        result = figure_for(condition, model)
        if isinstance(result, Undefined):
            unchecked.append(f"{in_a_sentence(cutoff_metric(condition.key))} can't be checked, as {result.reason}")
        elif condition.shortfall(result.value):
            broken.append(broken_clause(condition, result.value))
    return GoalCheck(tuple(broken), tuple(unchecked))


def check_text(check: GoalCheck, study: Study, model: Model) -> str:
    subject = quoted(model.name) if len(study.models) > 1 else "the cutoff"
    rows = "on the filtered rows" if study.analysis.scenario.where else "here"
    unchecked = "".join(f" The goal's {clause}." for clause in check.unchecked)
    if check.broken:
        return f"The goal is not met {rows}: {subject} {'; it '.join(check.broken)}.{unchecked}"
    assert study.analysis.goal
    if not study.analysis.goal.conditions:
        return f"{capitalised(subject)} was chosen on other data, so another may do better {rows}."
    return unchecked.strip() or f"{capitalised(subject)} still meets the goal's conditions {rows}."


def _budget_remark(study: Study, model: Model) -> str:
    """A budget is met on the rows in use, and a hurried reader would take it for the whole file's."""
    goal, found = study.analysis.goal, model.decision and model.decision.search
    if not (goal and found and any(condition.key == FLAGGED for condition in goal.conditions)):
        return ""
    searched, scored = int((model.tuning.truth >= UNKNOWN).sum()), int((~model.evaluation.unscored()).sum())
    within = counted(found.rule.counts(model.on(model.tuning).binary).flagged)
    if searched == scored:
        return f" That flags {within}."
    flagged = int(found.rule.flags(model.binary).sum())
    return f" That flags {within} of those {searched:,}. Of all {scored:,}, it flags {flagged:,}."


def goal_verdict(study: Study, model: Model) -> str:
    """What the last search found, and on which rows."""
    goal, found, scenario = study.analysis.goal, model.decision and model.decision.search, study.analysis.scenario
    if not (goal and found):
        return ""
    rule = cutoff_rule(found.rule.cutoff, model.binary)
    if study.search_here(model):
        rows = "the rows set aside" if scenario.tune_on else "these rows"
        return found.why_not or f"On {rows}, {described(goal)} comes when {rule}.{_budget_remark(study, model)}"
    if found.file:
        rows = f"{counted(found.rows)} of {'the earlier ' * (found.file == study.analysis.data_name)}{found.file}"
    elif study.has_rows_of(found, model):
        rows = "these rows with other payoffs or prevalence"
    else:
        rows = f"{counted(found.rows)}, not the ones now in use"
    came = f"{described(goal)} came" if found.met else f"no cutoff gave {described(goal)}, and the nearest was"
    return f"On {rows}, {came} when {rule}."


def spread_text(expected: Expectation, model: Model) -> str:
    if expected.cutoff_range is None:
        return ""
    low, high = (spelled(end, is_percent(model.binary), 4) for end in expected.cutoff_range)
    picked = f"a cutoff from {low} to {high}" if low != high else "the same cutoff"
    return f"Other samples like this one would mostly pick {picked}."
