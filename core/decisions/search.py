"""The exact search, over every distinct score and over flagging nothing."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Amount, Floats
from core.decisions.decision import Search
from core.decisions.goal import (
    FLAGGED,
    Goal,
    allowed_misses,
    best_place,
    check_goal,
    cutoff_metric,
    described,
    floors,
    in_a_sentence,
    merit,
    rows_for_one,
    rows_needed,
    shortfall,
)
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Confusion
from core.evaluation.cutoff_text import cutoff_rule
from core.evaluation.rule import Cutoff
from core.metrics.counts import recall
from core.progress import checkpoint
from core.wording import amount, percent, quoted
from core.words import Words, speaking

CUTOFFS_AT_ONCE = 250_000


def candidates(evaluation: Binary) -> Floats:
    return np.append(FLAG_NOTHING, evaluation.oriented(evaluation.ranking.distinct_scores()))


def sweep(evaluation: Binary, cutoffs: Floats) -> Iterator[Confusion]:
    for start in range(0, len(cutoffs), CUTOFFS_AT_ONCE):
        checkpoint(start / len(cutoffs))
        yield evaluation.at(cutoffs[start : start + CUTOFFS_AT_ONCE])


def too_few_to_promise(goal: Goal, evaluation: Binary) -> str | None:
    found = evaluation.at(FLAG_NOTHING)
    for floor in floors(goal):
        rows, name = (
            (found.positives, evaluation.positive) if floor.key == "recall" else (found.negatives, evaluation.negative)
        )
        if allowed_misses(goal, floor, rows, inflation := rows_for_one(floor, evaluation)) < 0:
            needed = rows_needed(goal, floor)
            takes = f"takes at least {needed:,} rows of {quoted(name)}" if np.isfinite(needed) else "takes endless rows"
            worth = f", which belong together and count as {amount(rows // inflation)}"
            figure = in_a_sentence(cutoff_metric(floor.key))
            return (
                f"Promising {figure} of {percent(floor.bound, 4)} with this confidence {takes}, "
                f"and there are {amount(rows)}{worth * (inflation > 1)}."
            )
    return None


def _why_not(goal: Goal, evaluation: Binary, nearest: float) -> str:
    if reason := too_few_to_promise(goal, evaluation):
        return reason
    found, reached = evaluation.at(nearest), []
    for key in dict.fromkeys((*(condition.key for condition in goal.conditions), goal.maximize)):
        if key == FLAGGED:
            reached.append(f"{amount(found.flagged)} flagged")
            continue
        metric = cutoff_metric(key)
        value = metric.of(found.at_prevalence(evaluation.prevalence))
        reached.append(f"{in_a_sentence(metric)} {metric.spell(value, True) if np.isfinite(value) else 'undefined'}")
    return (
        f"No cutoff gives {described(goal)}. The nearest is {cutoff_rule(nearest, evaluation)}: {', '.join(reached)}."
    )


def search(goal: Goal, evaluation: Binary) -> Search:
    def choose() -> Search:
        cutoffs, prevalence = candidates(evaluation), evaluation.prevalence
        parts = [
            (merit(goal, part, prevalence), shortfall(goal, part, evaluation)) for part in sweep(evaluation, cutoffs)
        ]
        merits, shortfalls = map(np.concatenate, zip(*parts, strict=True))
        place = best_place(merits, shortfalls)
        met = shortfalls[place] == 0 and np.isfinite(merits[place])
        cutoff, reasons = float(cutoffs[place]), {}
        for words in () if met else Words:
            with speaking(words):
                reasons[words] = _why_not(goal, evaluation, cutoff)
        return Search(
            Cutoff(cutoff), reasons.get(Words.PLAIN), evaluation.size, clinical_reason=reasons.get(Words.CLINICAL)
        )

    check_goal(goal, evaluation)
    return evaluation.remembered(goal, choose)


def matched_figure(found: Confusion, on_recall: bool) -> Amount:
    return recall.of(found) if on_recall else found.flagged


def matching_cutoff(evaluation: Binary, target: Confusion, on_recall: bool) -> float:
    """The cutoff whose recall, or else number flagged, comes closest to that of other counts."""
    cutoffs, wanted = candidates(evaluation), matched_figure(target, on_recall)
    gaps = np.concatenate([np.abs(matched_figure(part, on_recall) - wanted) for part in sweep(evaluation, cutoffs)])
    return float(cutoffs[np.argmin(np.nan_to_num(gaps, nan=np.inf))])
