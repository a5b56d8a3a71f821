"""The ways in which a model of two classes can be weak. Only misses and false alarms depend on the cutoff."""

import math

import numpy as np

from core.arrays import Floats, Mask
from core.comparison.score_levels import LEVELS, rising_rates, score_levels
from core.comparison.weaknesses import Errors, Finding, Kind, Weakness, is_material, means_of
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.evaluation.confusion import Cell
from core.evaluation.rule import AS_PREDICTED
from core.metrics import counts
from core.metrics.bins import probabilities
from core.metrics.metric import Effort, Estimate
from core.metrics.ranks import roc_auc
from core.metrics.rates import actual_rate

# A spot's Gini, as a share of the usual one.
RANKS_POORLY, HARDLY_RANKS = 0.75, 0.4
# How far a spot's errors must pass those of all rows with the same scores: in standard errors, and as an odds ratio.
CLEARLY, NOTABLY = 3.5, 1.2
ROWS_RANKED = 20_000

_LEVEL, _CELL = np.divmod(np.arange(4 * LEVELS), 4)
_POSITIVE, _FLAGGED = np.isin(_CELL, (Cell.TP, Cell.FN)), np.isin(_CELL, (Cell.TP, Cell.FP))
_MISSED = Weakness(Kind.MISSED, _POSITIVE, _CELL == Cell.FN)
_ALARMS = Weakness(Kind.FALSE_ALARMS, ~_POSITIVE, _CELL == Cell.FP)


def _auc(evaluation: Binary) -> float:
    found = roc_auc.measure(evaluation, AS_PREDICTED, Effort.NONE)
    return found.value if isinstance(found, Estimate) else math.nan


class OfTwoClasses(Errors):
    def __init__(self, model: Model, risks: Binary) -> None:
        super().__init__(evaluation := model.binary)
        self._evaluation, self._places = evaluation, np.flatnonzero(self._rows)
        self._positive = evaluation.truth[self._rows] == 1
        # An expected value mixes the risk with the amount, so rows that share one need not share a risk.
        self._scores_are_risks = evaluation.has_scores and not model.valued
        self.states, self.families = model.rule.cells(evaluation)[self._rows], ((_MISSED,), (_ALARMS,))
        if not evaluation.has_scores:
            return
        scores = evaluation.oriented(evaluation.scores[self._rows])
        self._levels = evaluation.remembered("levels", lambda: score_levels(scores, self._positive, self._weights))
        self.states = self.states + self._levels.codes * np.int8(4)
        self._sizes = np.bincount(self.states, self._weights, len(_CELL))
        low, high = self._of_ranking()
        if risks.has_probabilities:
            self._chances = probabilities(risks, risks.oriented(risks.scores[self._rows]))
            too_low, too_high = self._of_risks()
            low, high = (*low, too_low), (*high, too_high)
        self.families = ((_MISSED, *low), (_ALARMS, *high))

    def _of_ranking(self) -> tuple[tuple[Weakness, ...], tuple[Weakness, ...]]:
        """Positives with low scores, and negatives with high ones.

        The rarer class is held against what the spot's own scores lead one to expect, so no risk factor can drown it.
        Both are also held against the other rows, which shows a spot whose scores hardly vary.
        """
        is_low, rates = self._levels.is_low[_LEVEL], self._levels.rates[_LEVEL]
        low, high = Weakness(Kind.POOR_RANKING, _POSITIVE, is_low), Weakness(Kind.POOR_RANKING, ~_POSITIVE, ~is_low)
        rarer, likely = (low, rates) if self._sizes @ _POSITIVE <= self._sizes @ ~_POSITIVE else (high, 1 - rates)
        return (Weakness(rarer.kind, rarer.among, rarer.fails, rarer.fails * 1.0, likely=likely), low), (high,)

    def _of_risks(self) -> tuple[Weakness, Weakness]:
        """A spot must be off by more than the model is everywhere, at the same scores."""
        chances, levels, (up, down) = self._chances, self._levels, self._evaluation.class_factors()
        promised = chances if up == down else chances * down / (chances * down + (1 - chances) * up)
        own = np.bincount(levels.codes, self._weights * promised, LEVELS) / np.maximum(levels.sizes, 1e-300)
        most, least, every = np.maximum(levels.rates, own)[_LEVEL], np.minimum(levels.rates, own)[_LEVEL], _CELL >= 0
        return (
            Weakness(Kind.RISK_TOO_LOW, every, _POSITIVE, most, promised),
            Weakness(Kind.RISK_TOO_HIGH, every, ~_POSITIVE, 1 - least, 1 - promised),
        )

    def _costs(self, right: Cell, wrong: Cell) -> Floats | None:
        if not (payoffs := self._evaluation.payoffs):
            return None
        return np.broadcast_to(payoffs[right] - payoffs[wrong], len(self._rows))[self._rows]

    def _errs_at_the_same_scores(self, weakness: Weakness, own: Floats, design_effect: float) -> bool:
        """Whether the rows on this side of the cutoff are wrong more often than all rows with their scores are."""
        steps = 2 * _LEVEL + _FLAGGED
        rates = rising_rates(*(np.bincount(steps, self._sizes * rows) * 1.0 for rows in (_POSITIVE, True)))[steps]
        side, chances = (~_FLAGGED, rates) if weakness is _MISSED else (_FLAGGED, 1 - rates)
        own = own * side
        size, failed, expected = own.sum(), own @ weakness.fails, own @ chances
        if failed * (size - expected) <= NOTABLY * expected * (size - failed):
            return False
        variance = own @ (chances * (1 - chances)) * (1 - size / (self._sizes @ side))
        return bool((failed - expected) ** 2 > CLEARLY**2 * variance * design_effect)

    def _hardly_ranks(self, inside: Mask, own: Floats, design_effect: float) -> bool:
        """Even at two standard errors above its AUC, with the error that the AUC of a random order has."""
        rows = self._places[inside]
        sizes = np.array([own @ _POSITIVE, own @ ~_POSITIVE])
        if not sizes.all():
            return False
        step = 1 + int(min(len(rows) / ROWS_RANKED, len(rows) * sizes.min() / sizes.sum() / 1_000))
        at_most = _auc(self._evaluation.subset(rows[::step])) + 2 * math.sqrt(
            step * design_effect * sum(1 / sizes) / 12
        )
        return at_most - 0.5 < HARDLY_RANKS * (_auc(self._evaluation) - 0.5)

    def _is_a_fault(self, weakness: Weakness, inside: Mask, design_effect: float) -> bool:
        """A spot that is held against all other rows may only have more risk than they, or less."""
        if weakness.expected is not None or (weakness in (_MISSED, _ALARMS) and not self._scores_are_risks):
            return True
        own = np.bincount(self.states[inside], self._weights[inside], len(_CELL)) * 1.0
        if weakness in (_MISSED, _ALARMS) and self._errs_at_the_same_scores(weakness, own, design_effect):
            return True
        return self._hardly_ranks(inside, own, design_effect)

    def _ranking(self, inside: Mask) -> Finding | None:
        auc, usual = (_auc(self._evaluation.subset(self._places[rows])) for rows in (inside, ~inside))
        if not (usual > 0.5 and auc - 0.5 < RANKS_POORLY * (usual - 0.5)):
            return None
        rarer = min(float(self._weights @ (inside & rows)) for rows in (self._positive, ~self._positive))
        return Finding(Kind.POOR_RANKING, roc_auc, auc, usual, (1 - auc) * rarer, (usual - auc) * rarer)

    def _risks(self, kind: Kind, inside: Mask) -> Finding | None:
        weights = self._weights * np.where(self._positive, *self._evaluation.class_factors())
        (actual, elsewhere), (predicted, _) = (
            means_of(one, weights, inside) for one in (self._positive, self._chances)
        )
        if not (is_material(actual, predicted) if kind is Kind.RISK_TOO_LOW else is_material(predicted, actual)):
            return None
        off = abs(actual - predicted) * float(weights @ inside)
        return Finding(kind, actual_rate, actual, elsewhere, off, off, predicted=predicted)

    def finding(self, weakness: Weakness, inside: Mask, design_effect: float) -> Finding | None:
        if not self._is_a_fault(weakness, inside, design_effect):
            return None
        if weakness is _MISSED:
            return self._of_share(weakness, counts.recall, inside, self._costs(Cell.TP, Cell.FN))
        if weakness is _ALARMS:
            return self._of_share(weakness, counts.false_positive_rate, inside, self._costs(Cell.TN, Cell.FP))
        return self._ranking(inside) if weakness.kind is Kind.POOR_RANKING else self._risks(weakness.kind, inside)
