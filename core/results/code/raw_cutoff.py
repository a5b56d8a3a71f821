"""A recalibration keeps rows in order, so its rule is also one on the score that it was made from."""

from dataclasses import replace

import numpy as np

from core.analysis.study import Study
from core.decisions.decision import Review
from core.decisions.goal import shortfall
from core.decisions.model import Model
from core.derived.curves import LogisticCurve
from core.evaluation.rule import Cutoff, Handle

# A cutoff may be rounded by this share of itself.
LEEWAY = 1e-9


def _original(study: Study, model: Model) -> Model | None:
    """If it is a column of the file. One that is computed would need its arithmetic anyway."""
    if not model.recalibrated or study.source.fit_of(model.original):
        return None
    columns = model.recalibrated.original
    is_computed = columns.softmax or columns.is_confidence
    return None if is_computed else next((one for one in study.models if one.columns == columns), None)


def _score_at(model: Model, original: Model, chance: float) -> float | None:
    assert model.recalibrated
    curve, own = model.recalibrated.recipe.curve, original.binary
    if curve is None or (rising := curve.score_at(chance)) is None:
        return None
    return float(own.as_probability(rising) if own.has_probabilities else own.oriented(rising))


def _tidied(score: float, model: Model, original: Model, chance: float) -> float:
    """With the fewest digits that part the rows at hand as the curve does."""
    assert model.recalibrated
    own, chances = original.binary, model.recalibrated.columns[0].numbers
    scores, score = own.oriented(own.scores), float(own.oriented(score))
    low = np.max(scores, where=chances < chance, initial=-np.inf)
    high = np.min(scores, where=chances >= chance, initial=np.inf)
    rounded = (float(f"{score:.{digits}g}") for digits in range(1, 18))
    fitting = (one for one in rounded if abs(one - score) <= LEEWAY * abs(score) and low < one <= high)
    return float(own.oriented(next(fitting, np.clip(score, np.nextafter(low, np.inf), high))))


def _meeting_goal(study: Study, model: Model, original: Model, score: float) -> float:
    """A cutoff that just meets the goal on cross-fitted probabilities can just miss it by the saved curve.

    The one that the same search found for the original then takes its place.
    """
    goal, rows, own = study.analysis.goal, original.on(original.tuning).binary, study.search_here(original)
    if not (goal and model.follows_goal and study.search_here(model) and own and own.met):
        return score
    return own.rule.cutoff if shortfall(goal, rows.at(np.array([score])), rows).any() else score


def on_raw_score(study: Study, model: Model, exactly: bool = True) -> Model | None:
    """The original, under the rule that flags what the recalibration's does. `exactly` takes a pass over the rows."""
    if not (model.recalibrated and (original := _original(study, model)) and original.decision):
        return None
    if model.capacity:  # An isotonic curve makes ties, which changes who gets a place.
        curve = model.recalibrated.recipe.curve
        return original if isinstance(curve, LogisticCurve) and curve.slope > 0 else None
    scores = {}
    for handle, chance in model.rule.handles.items():
        if (score := _score_at(model, original, chance)) is None:
            return None
        scores[handle] = _tidied(score, model, original, chance) if exactly else score
    if model.recalibrated.is_cross_fitted:
        scores[Handle.CUTOFF] = _meeting_goal(study, model, original, scores[Handle.CUTOFF])
    review = Review(scores[Handle.REVIEW]) if Handle.REVIEW in scores else None
    return replace(original, decision=replace(original.decision, rule=Cutoff(scores[Handle.CUTOFF]), review=review))
