"""Tells a model's own labels, which a cutoff on its score made, from an outcome that it predicts perfectly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.memo import once
from core.roles.matches import Form, Match, match
from core.roles.names import Says
from core.roles.profile import Profile, sum_to_one
from core.roles.vocabulary import Meaning

_MOST_SCORES = 30
_NEAR, _CROWD = 0.1, 10
_ROWS_TO_ERR = 50


def splits_exactly(score: Match) -> bool:
    return score.form is Form.SCORE and score.is_exact


def _is_crowded_at_the_cut(outcome: Profile, score: Profile) -> bool:
    is_known = np.isfinite(score.values)
    sides = [score.values[(outcome.is_class(label) == 1) & is_known] for label in outcome.two_classes]
    if not sides or min(map(len, sides)) < _CROWD:
        return False
    low, high = sorted(sides, key=np.median)
    near = _NEAR * np.ptp(np.quantile(score.values[is_known], [0.05, 0.95]))
    return bool(min(np.sum(low > high.min() - near), np.sum(high < low.max() + near)) >= _CROWD)


def _has_close_calls(columns: Sequence[Profile]) -> bool:
    if not sum_to_one(columns):
        return False
    shares = np.sort([column.values for column in columns], axis=0)
    return bool(np.sum(shares[-1] - shares[-2] < 2 * _NEAR * shares.sum(axis=0)) >= 2 * _CROWD)


def _is_too_good(outcome: Profile, model: Match) -> bool:
    """A model that is unsure of many rows does not get every one of them right. Nor do codes match names by luck."""
    name = outcome.name
    if name.outcome is Says.SURELY or name.says(Meaning.TARGET | Meaning.FEATURE) or name.words == ("y",):
        return False
    if not model.is_exact or not (model.says or model.form is Form.SCORE):
        return False
    if model.form is Form.CLASS_SCORES:
        return _has_close_calls(model.columns)
    if model.form is Form.OTHER_LABELS:
        return len(outcome.rows) >= _ROWS_TO_ERR and model.first.place < outcome.place
    return model.form is Form.SCORE and _is_crowded_at_the_cut(outcome, model.first)


@dataclass(frozen=True, eq=False)
class Cuts:
    outcomes: Sequence[Profile]
    predictions: Sequence[Profile]

    @once
    def _scores_against(self) -> dict[Profile, list[Match]]:
        scores = [one for one in self.predictions if one.is_numeric and one.variety > 2][:_MOST_SCORES]
        return {
            outcome: [
                found for one in scores if (found := match(one, outcome, Says.SURELY, one.name.link_to(outcome.name)))
            ]
            for outcome in self.outcomes
            if outcome.two_classes
        }

    @once
    def _spare(self) -> list[Profile]:
        """Columns that the scores track with some mistakes, and that have no score of their own."""
        return [
            outcome
            for outcome, scores in self._scores_against.items()
            if not (outcome.name.says(Meaning.FEATURE) or outcome.name.is_derived)
            if any(one.tracks for one in scores) and not any(splits_exactly(one) or one.link >= 1 for one in scores)
        ]

    def _is_evident(self, outcome: Profile, score: Match) -> bool:
        if _is_too_good(outcome, score):
            return True
        if outcome.name.outcome >= Says.LIKELY or not splits_exactly(score):
            return False
        if any(one.name.outcome >= Says.LIKELY and one.two_classes for one in self.outcomes):
            return True
        splitters = [{one.first for one in scores if splits_exactly(one)} for scores in self._scores_against.values()]
        are_several = sum(map(bool, splitters)) > 1 and len(set().union(*splitters)) > 1
        return any(are_several or one.name.outcome > outcome.name.outcome for one in self._spare)

    def could_be_cut(self, outcome: Profile, score: Match) -> bool:
        """If so, the score is tried against other outcomes too, though it is named after this column."""
        is_doubtful = outcome.name.outcome < Says.LIKELY and splits_exactly(score)
        return self._is_evident(outcome, score) or (is_doubtful and bool(self._spare))

    def was_cut(self, outcome: Profile, models: Sequence[Match]) -> bool:
        """An outcome may itself come from a rating, and then a model that is more clearly named still predicts it."""
        sources = [model for model in models if self._is_evident(outcome, model)]
        if outcome.name.outcome >= Says.LIKELY and not all(model.is_exact for model in models):
            return False
        return bool(sources) and max(one.says for one in sources) == max(one.says for one in models)
