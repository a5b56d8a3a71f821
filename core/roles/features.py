"""Doubts an outcome of two classes that nothing names. A score also follows the features that it was made from."""

import math

import numpy as np

from core.problems import Question, Topic
from core.roles.matches import Form, Match
from core.roles.names import name_of
from core.roles.points import Reading
from core.roles.profile import Profile
from core.roles.roles import NO_COLUMN
from core.roles.tracking import BEYOND_CHANCE
from core.roles.vocabulary import Meaning
from core.wording import Advice, quoted


def _is_named(reading: Reading) -> bool:
    """Whether its own name, a class such as "malignant" or a model's name speaks for it."""
    name, classes = reading.outcome.name, map(name_of, reading.outcome.two_classes)
    if name.outcome or name.is_derived or name.prediction or name.says(Meaning.RESULT | Meaning.SOUGHT):
        return True
    return any(one.says(Meaning.SOUGHT) for one in classes) or any(
        one.link or one.is_specific for one in reading.models
    )


def _is_its_probability(model: Match, outcome: Profile) -> bool:
    """Whether it beats a constant guess, and expects about as many of one class as there are."""
    if (chances := model.first.probabilities) is None or model.skill <= 0 or model.is_foreign:
        return False
    is_class = outcome.is_class(outcome.two_classes[1])
    known = np.isfinite(chances + is_class)
    share, expected = is_class[known].mean(), chances[known].mean()
    gap = min(abs(expected - share), abs(1 - expected - share))
    return bool(gap <= BEYOND_CHANCE * math.sqrt(share * (1 - share) / known.sum()))


def doubt_about(reading: Reading, notes: list[str]) -> Question | None:
    """A question if a model's scores only go with the column, and a note if the values show more than that."""
    outcome = reading.outcome
    if not (outcome.two_classes and reading.models) or _is_named(reading):
        return None
    are_scores = all(model.form is Form.SCORE and model.first.name.prediction for model in reading.models)
    if are_scores and not any(_is_its_probability(model, outcome) for model in reading.models):
        text = f"{quoted(outcome.text)} could be the outcome, or only a feature. Does it say what really happened?"
        return Question(Topic.ACTUAL, text, [outcome.text, NO_COLUMN])
    notes.append(
        f"Only its values suggest that {quoted(outcome.text)} is what really happened, and not a feature. "
        f"{Advice.OTHER_OUTCOME} (--actual)."
    )
    return None
