"""The smallest review zone with which flagged and reviewed rows together meet a floor."""

import numpy as np

from core.decisions.decision import Review
from core.decisions.goal import FLAGGED, Condition, Goal, check_goal, clause_of, cutoff_metric, shortfall
from core.decisions.search import candidates, sweep, too_few_to_promise
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import dial_of
from core.metrics.counts import negative_likelihood_ratio, npv, recall
from core.problems import InputError

# These say how safe it is to let the rest go unseen, and so can gain from a wider zone. True is a floor.
FLOORS = {recall.key: True, npv.key: True, negative_likelihood_ratio.key: False}
FIRST_SHARE = 0.2


def review_until(floor: Condition, confidence: float | None, evaluation: Binary, cutoff: float) -> Review:
    """The zone is empty if the cutoff meets the floor by itself."""
    if floor.key != FLAGGED:
        cutoff_metric(floor.key)
    if FLOORS.get(floor.key) != floor.at_least:
        raise InputError(
            f"More review can't help to meet {floor}. Ask for 'recall>=X', 'npv>=X' or "
            "'negative_likelihood_ratio<=X' (--review-until)."
        )
    goal = Goal(recall.key, (floor,), confidence)
    check_goal(goal, evaluation)
    scores = candidates(evaluation)[1:]
    starts = np.append(cutoff, scores[~(evaluation.oriented(scores) >= evaluation.oriented(cutoff))])
    met = np.concatenate([shortfall(goal, part, evaluation) == 0 for part in sweep(evaluation, starts)])
    if not met.any():
        never = f"On these rows, there is no review zone with which {clause_of(floor)}."
        raise InputError(too_few_to_promise(goal, evaluation) or never)
    return Review(float(starts[np.argmax(met)]), floor, confidence, evaluation.size)


def first_review(evaluation: Binary, cutoff: float) -> Review:
    """A round score that sends about a fifth of the unflagged rows for review."""
    stops = dial_of(evaluation).stops
    stops = stops[~(evaluation.oriented(stops) >= evaluation.oriented(cutoff))]
    flagged, everyone = evaluation.at(cutoff).flagged, evaluation.at(evaluation.oriented(-np.inf)).flagged
    gaps = np.abs(evaluation.at(stops).flagged - flagged - FIRST_SHARE * (everyone - flagged))
    return Review(float(stops[np.argmin(gaps)]) if len(stops) else cutoff)
