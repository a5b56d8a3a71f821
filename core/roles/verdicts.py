"""Tells a column "correct" that says whether each predicted label was right from one that holds the right label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.problems import Question, Topic
from core.roles import tracking
from core.roles.class_names import conventional_positive
from core.roles.matches import holds_labels
from core.roles.names import Says
from core.roles.profile import Profile
from core.roles.roles import NO_COLUMN
from core.roles.vocabulary import Meaning


@dataclass(frozen=True)
class Verdict:
    """`labels` are what it passes judgement on. Only the `confidences` in them can be held against it."""

    labels: Profile
    confidences: list[Profile]


class OnlyAVerdict(Question):
    """The likeliest outcome only says whether the predicted labels were right."""

    def __init__(self, text: str, labels: str, verdicts: str) -> None:
        super().__init__(Topic.ACTUAL, text, [NO_COLUMN, verdicts])
        self.labels, self.verdicts = labels, verdicts


def _holds_right_labels(column: Profile, yes: str, labels: Profile, score: Profile) -> bool:
    """A model is surer where it is right: where a verdict says yes, or where the right label is its own."""
    if (shares := score.probabilities) is None:
        return False
    sureness = np.maximum(shares, 1 - shares)
    agrees = (tracking.codes_among(labels, column) == column.labels.codes).astype(float)
    as_verdict = tracking.correlation(column.is_class(yes), sureness).z
    return tracking.correlation(agrees, sureness).z > max(as_verdict, tracking.BEYOND_CHANCE)


def _was_cut_at_half(column: Profile, yes: str, score: Profile) -> bool:
    """Whether the yeses lie at both ends of a probability, where a model is right, and not at its upper end."""
    if (shares := score.probabilities) is None:
        return False
    is_yes = column.is_class(yes)
    at_ends, at_top = (tracking.correlation(is_yes, one).z for one in (np.abs(shares - 0.5), shares))
    return at_ends > max(tracking.BEYOND_CHANCE, at_top + 1)


def verdict_in(column: Profile, predictions: Sequence[Profile]) -> Verdict | None:
    """None unless the column's name and its yes and no could be about a label among the predictions."""
    if not (column.name.is_derived and column.name.says(Meaning.VERDICT)) or "loss" in column.name.words:
        return None
    others = [one for one in predictions if one is not column and not one.name.link_to(column.name)]
    labels = next((one for one in others if one.name.prediction is Says.SURELY and holds_labels(one, None)), None)
    labels = labels or next((one for one in others if one.name.says(Meaning.PREDICTED) and one.is_whole), None)
    if not (yes := conventional_positive(column.two_classes)):
        return None
    if labels is None:
        return next((Verdict(one, []) for one in others if _was_cut_at_half(column, yes, one)), None)
    scores = [one for one in others if one is not labels and one.probabilities is not None and one.variety > 2]
    if any(_holds_right_labels(column, yes, labels, score) for score in scores):
        return None
    return Verdict(
        labels,
        [
            score
            for score in scores
            if tracking.is_confidence_in(score, labels, labels.variety)
            or (score.name.says(Meaning.CONFIDENCE) and not tracking.gives_labels(score, labels))
        ],
    )
