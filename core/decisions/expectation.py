"""A cutoff looks better on the rows that chose it. This chooses again on resamples, and measures on the rest.

Rows are dealt at random into groups, and groups are resampled. That is the same bootstrap, since the groups are
as independent as the rows, and each resample costs one product of matrices. In a small file, a group is one row.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Amount, Floats, Ints
from core.decisions.goal import FLAGGED, Goal, best_place, cutoff_metric, merit, shortfall
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Confusion
from core.evaluation.ranking import Side
from core.inference.sampling import seeded
from core.metrics import counts
from core.metrics.metric import Estimate, Metric, Result, Undefined
from core.progress import checkpoint

RESAMPLES = 500
GROUPS = 1_000
MOST_ROWS_DEALT = 20_000_000


@dataclass(frozen=True)
class Expectation:
    """Each interval, and `cutoff_range`, spans the middle 95% of the resamples."""

    figures: dict[Metric, Result]
    cutoff_range: tuple[float, float] | None


def _candidates(evaluation: Binary, chosen: float) -> Floats:
    """Every score of a small file. For a large one, its landmarks and more near the chosen cutoff. Ascending."""
    near = [evaluation.ranking.landmarks]
    for side in evaluation.ranking.sides[:2]:
        steps = np.unique(np.geomspace(1, max(len(side), 1), 60).astype(np.int64))
        ranks = side.rank_of(evaluation.oriented(chosen)) + np.concatenate((-steps, [0], steps))
        near.append(side.scores[ranks[(ranks >= 0) & (ranks < len(side))]])
    return np.unique(np.concatenate(near))


def _dealt(evaluation: Binary, groups: int, random: "np.random.Generator") -> list[tuple[Ints, Ints] | None]:
    """For each class, a place in the sorted side and a group for every row that it stands for."""
    if evaluation.counted and evaluation.size > MOST_ROWS_DEALT and evaluation.weights is not None:
        return [None, None]
    places = [
        np.repeat(
            np.arange(len(side)),
            side.weights.astype(np.int64) if evaluation.counted and side.weights is not None else 1,
        )
        for side in evaluation.ranking.sides[:2]
    ]
    dealt = random.permutation(np.resize(np.arange(groups, dtype=np.int16), sum(map(len, places))))
    return list(zip(places, np.split(dealt, [len(places[0])]), strict=True))


def _by_group(
    side: Side, deal: tuple[Ints, Ints] | None, evaluation: Binary, candidates: Floats, groups: int
) -> dict[str, Floats]:
    """A class's rows, weight and payoffs in each group, at each level of score from the top down."""
    levels = len(candidates) + 1
    level = len(candidates) - np.searchsorted(candidates, side.scores, "right")
    weights = np.ones(len(side)) if side.weights is None else side.weights
    amounts: dict[str, Amount] = {"weight": 1.0} if evaluation.counted else {"weight": weights, "rows": 1.0}
    if evaluation.payoffs:
        amounts |= {
            name: payoff * amounts["weight"]
            for name, payoff in zip(("flagged", "unflagged"), side.payoffs, strict=True)
        }
    each = {name: np.broadcast_to(amount, len(side)) for name, amount in amounts.items()}
    if deal is None:
        # Too many counted rows to deal one by one: each level's count is dealt, at its mean payoff.
        totals = np.bincount(level, weights, levels)
        shares = seeded().multinomial(totals.astype(np.int64), np.full(groups, 1 / groups)).T / np.maximum(totals, 1)
        return {name: shares * np.bincount(level, weights * amount, levels) for name, amount in each.items()}
    places, group = deal
    cells = group.astype(np.int64) * levels + level[places]
    return {
        name: np.bincount(cells, one[places], groups * levels).reshape(groups, levels) * 1.0
        for name, one in each.items()
    }


def _counts(uses: Floats, sides: list[dict[str, Floats]], evaluation: Binary, cutoffs: Floats) -> Confusion:
    """The counts in each resample at each cutoff, with totals scaled back up to the whole file."""
    scale = uses.shape[1] / np.maximum(uses.sum(1, keepdims=True), 1)

    def split(side: dict[str, Floats], name: str) -> tuple[Floats, Floats]:
        running = np.cumsum(uses @ side[name], axis=1)
        above = np.hstack((np.zeros((len(uses), 1)), running[:, :-1]))
        return above * scale, (running[:, -1:] - above) * scale

    (tp, fn), (fp, tn) = (split(side, "weight") for side in sides)
    unknown = evaluation.ranking.unknown
    rank = unknown.rank_of(evaluation.oriented(cutoffs))
    flagged = unknown.total - unknown.weight_below(rank) + tp + fp
    if not evaluation.counted:
        flagged = len(unknown) - rank + sum(split(side, "rows")[0] for side in sides)
    earned = [split(side, "flagged")[0] + split(side, "unflagged")[1] for side in sides if evaluation.payoffs]
    found = Confusion(tp, fp, fn, tn, flagged, evaluation.at(cutoffs).threshold)
    return replace(found, earned=(earned[0], earned[1])) if earned else found


def _reported(goal: Goal, evaluation: Binary) -> list[counts.CountMetric]:
    keys = (goal.maximize, *(condition.key for condition in goal.conditions if condition.key != FLAGGED))
    usual = (counts.precision, counts.recall, *([counts.value] if evaluation.payoffs else []))
    return list(dict.fromkeys((*map(cutoff_metric, keys), *usual)))


def _expect(goal: Goal, evaluation: Binary, chosen: float) -> Expectation:
    random, groups = seeded(), int(min(evaluation.size, GROUPS))
    candidates = _candidates(evaluation, chosen)
    cutoffs = np.append(FLAG_NOTHING, evaluation.oriented(candidates[::-1]))
    deals = _dealt(evaluation, groups, random)
    sides = [
        _by_group(side, deal, evaluation, candidates, groups)
        for side, deal in zip(evaluation.ranking.sides, deals, strict=False)
    ]
    uses = random.multinomial(groups, np.full(groups, 1 / groups), RESAMPLES).astype(float)
    checkpoint()
    inside, outside = (_counts(part, sides, evaluation, cutoffs) for part in (uses, (uses == 0) * 1.0))
    places = best_place(merit(goal, inside, evaluation.prevalence), shortfall(goal, inside, evaluation.prevalence))

    figures: dict[Metric, Result] = {}
    for metric in _reported(goal, evaluation):
        values = metric.of(outside.at_prevalence(evaluation.prevalence))[np.arange(RESAMPLES), places]
        values = values[np.isfinite(values) & np.any(uses == 0, axis=1)]
        figures[metric] = Undefined("it is undefined in most resamples")
        if len(values) >= RESAMPLES / 4:
            figures[metric] = metric.checked(Estimate(float(values.mean()), *np.quantile(values, (0.025, 0.975))))
    first, last = cutoffs[np.quantile(np.maximum(places, 1), (0.025, 0.975), method="nearest")].tolist()
    return Expectation(figures, (min(first, last), max(first, last)) if np.any(places) else None)


def expectation(goal: Goal, evaluation: Binary, chosen: float) -> Expectation:
    return evaluation.remembered((goal, "expectation"), lambda: _expect(goal, evaluation, chosen))
