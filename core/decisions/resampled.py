"""A model's counts at every cutoff, in resamples of its rows, so that a cutoff can be chosen again in each."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Amount, Floats, Ints
from core.decisions.goal import Goal, best_place, merit, shortfall
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Cell, Confusion
from core.inference.dealing import Deal
from core.memo import once

MOST_LANDMARKS = 600
# A table with fewer than one cell in this many filled is faster to multiply as a sparse one.
SPARSE_FROM = 50


def candidates_near(evaluation: Binary, chosen: float) -> Floats:
    """Every score of a small file. For a large one, some landmarks and more near the chosen cutoff.

    They are oriented and ascending, and the chosen cutoff is among them.
    """
    marks, centre = evaluation.ranking.landmarks, evaluation.oriented(chosen)
    near = [marks[:: 1 + len(marks) // MOST_LANDMARKS], marks[-1:], np.array([centre] * (not np.isnan(centre)))]
    for side in evaluation.ranking.sides[:2]:
        steps = np.unique(np.geomspace(1, max(len(side), 1), 80).astype(np.int64))
        ranks = side.rank_of(centre) + np.concatenate((-steps, [0], steps))
        near.append(side.scores[ranks[(ranks >= 0) & (ranks < len(side))]])
    return np.unique(np.concatenate(near))


@dataclass(frozen=True, eq=False)
class Sweep:
    evaluation: Binary
    deal: Deal
    candidates: Floats

    @once
    def cutoffs(self) -> Floats:
        """From flagging nothing to flagging the most."""
        return np.append(FLAG_NOTHING, self.evaluation.oriented(self.candidates[::-1]))

    def place_of(self, cutoff: float) -> int:
        return len(self.candidates) - int(np.searchsorted(self.candidates, self.evaluation.oriented(cutoff)))

    @once
    def _tables(self) -> dict[str, Amount]:
        """Each group's weight, rows and payoffs, by class and by level of score from the top down."""
        evaluation, deal, levels = self.evaluation, self.deal, len(self.cutoffs)
        truth = evaluation.truth[deal.rows]
        below = np.searchsorted(self.candidates, evaluation.oriented(evaluation.scores[deal.rows]), "right")
        cells = (deal.groups.astype(np.int64) * 2 + truth) * levels + len(self.candidates) - below
        weights = deal.copies if evaluation.counted or evaluation.weights is None else evaluation.weights[deal.rows]
        amounts: dict[str, Amount] = {"weight": weights} | ({} if evaluation.counted else {"rows": 1.0})
        if self._has_own_payoffs:
            paid = [one[deal.rows] if isinstance(one, np.ndarray) else one for one in evaluation.payoffs or ()]
            amounts["flagged"] = weights * np.where(truth, paid[Cell.TP], paid[Cell.FP])
            amounts["unflagged"] = weights * np.where(truth, paid[Cell.FN], paid[Cell.TN])
        size = deal.count * 2 * levels
        tables = {
            name: np.bincount(cells, np.broadcast_to(one, len(cells)), size).reshape(deal.count, -1) * 1.0
            for name, one in amounts.items()
        }
        if len(cells) * SPARSE_FROM > size:
            return tables
        from scipy.sparse import csc_array

        return {name: csc_array(table) for name, table in tables.items()}

    @property
    def _has_own_payoffs(self) -> bool:
        return any(isinstance(one, np.ndarray) for one in self.evaluation.payoffs or ())

    def counts(self, uses: Floats) -> Confusion:
        """For each resample and each cutoff. `uses` says how often each resample takes each group."""
        evaluation = self.evaluation

        def split(name: str) -> tuple[Floats, Floats]:
            """What is flagged and what is not, each for the negatives and the positives."""
            levels = (uses @ self._tables[name]).reshape(len(uses), 2, -1).swapaxes(0, 1)
            running = np.zeros_like(levels)
            np.cumsum(levels[..., :-1], axis=-1, out=running[..., 1:])
            return running, running[..., -1:] + levels[..., -1:] - running

        (fp, tp), (tn, fn) = split("weight")
        unknown = evaluation.ranking.unknown
        rank = unknown.rank_of(evaluation.oriented(self.cutoffs))
        flagged = unknown.total - unknown.weight_below(rank) + tp + fp
        if not evaluation.counted:
            flagged = len(unknown) - rank + split("rows")[0].sum(0)
        here = evaluation.at(self.cutoffs)
        found = Confusion(tp, fp, fn, tn, flagged, here.threshold, pending=here.pending)
        if not evaluation.payoffs:
            return found
        if not self._has_own_payoffs:
            earned = [cell * payoff for cell, payoff in zip(found.cells, evaluation.payoffs, strict=True)]
            return replace(found, earned=(earned[Cell.TP] + earned[Cell.FN], earned[Cell.FP] + earned[Cell.TN]))
        of_negatives, of_positives = split("flagged")[0] + split("unflagged")[1]
        return replace(found, earned=(of_positives, of_negatives))

    def best_places(self, goal: Goal, counts: Confusion) -> Ints:
        places: Ints = best_place(
            merit(goal, counts, self.evaluation.prevalence), shortfall(goal, counts, self.evaluation)
        )
        return places


def at_places(counts: Confusion, places: Ints) -> Confusion:
    """Each resample's counts at a cutoff of its own."""

    def picked(values: Amount) -> Amount:
        return np.broadcast_to(values, (len(places), counts.tp.shape[-1]))[np.arange(len(places)), places]

    tp, fp, fn, tn = map(picked, counts.cells)
    earned = counts.earned and (picked(counts.earned[0]), picked(counts.earned[1]))
    pending = counts.pending and Confusion(0.0, picked(counts.pending.fp), 0.0, picked(counts.pending.tn))
    return Confusion(tp, fp, fn, tn, picked(counts.flagged), picked(counts.threshold), earned=earned, pending=pending)
