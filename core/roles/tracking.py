"""How well one column follows another on the sample, and whether chance could explain it."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.reading.labels import NO_LABEL, label_key
from core.reading.numbers import span_of
from core.roles.class_names import same_answers
from core.roles.profile import Profile

# Standard errors. Among twenty unrelated columns, one passes about once in twenty files.
BEYOND_CHANCE = 3.0
_STRETCH = 1 << 16


@dataclass(frozen=True)
class Tracking:
    """`strength` is 0 for chance and 1 for a perfect match, and negative the other way round.

    `z` is the same in standard errors.
    """

    strength: float = 0.0
    z: float = 0.0

    @property
    def is_real(self) -> bool:
        return abs(self.z) >= BEYOND_CHANCE


def _complete(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    both = np.isfinite(first) & np.isfinite(second)
    return first[both], second[both]


def correlation(first: Floats, second: Floats) -> Tracking:
    first, second = _complete(first, second)
    if len(first) < 3 or not (np.ptp(first) and np.ptp(second)):
        return Tracking()
    r = float(np.corrcoef(first, second)[0, 1])
    return Tracking(r, r * math.sqrt(len(first) - 1))


def separation(is_class: Floats, ranks: Floats) -> Tracking:
    """Twice the area under the ROC curve less 1, which is twice the gap between the classes' mean ranks."""
    is_class, ranks = _complete(is_class, ranks)
    if not (z := correlation(is_class, ranks).z):
        return Tracking()
    return Tracking(float(np.clip(2 * (ranks[is_class == 1].mean() - ranks[is_class == 0].mean()), -1, 1)), z)


def explained(actual: Floats, predicted: Floats) -> float:
    """R², which for a probability is the Brier skill."""
    actual, predicted = _complete(actual, predicted)
    with np.errstate(all="ignore"):
        share = float(1 - np.mean((actual - predicted) ** 2) / np.var(actual)) if len(actual) > 1 else math.nan
    return share if math.isfinite(share) else -math.inf


def shares_scale(actual: Floats, predicted: Floats) -> bool:
    """Whether the predictions have about the outcome's size, and no far wider spread, however wrong each one is."""
    actual, predicted = _complete(actual, predicted)
    if not len(actual):
        return False
    with np.errstate(all="ignore"):
        (low, middle, high), (least, usual, most) = (np.quantile(one, [0.05, 0.5, 0.95]) for one in (actual, predicted))
        reach = high - low or np.ptp(actual) or abs(middle)
        near = low - reach / 4 <= usual <= high + reach / 4
        return bool(near and most - least <= 3 * reach and (abs(usual) + most - least) * 10 >= abs(middle))


def codes_among(labels: Profile, outcome: Profile) -> Ints:
    """Each row's label as a code of the outcome. One that the outcome lacks gets the code after its last."""
    meant = same_answers(labels.labels.names, outcome.two_classes or outcome.labels.names)
    known, stranger = outcome.labels.code_by_key, len(outcome.labels.names)
    codes = [known.get(label_key(meant.get(name, name)), stranger) for name in labels.labels.names]
    return labels.labels.mapped(codes, NO_LABEL)


def agreement(actual: Ints, predicted: Ints) -> Tracking:
    """Cohen's kappa, with its standard error under chance (Fleiss, Cohen and Everitt, 1969)."""
    both = (actual != NO_LABEL) & (predicted != NO_LABEL)
    actual, predicted = actual[both].astype(np.intp), predicted[both].astype(np.intp)
    if not len(actual):
        return Tracking()
    size = max(actual.max(), predicted.max()) + 1
    ours, theirs = (np.bincount(codes, minlength=size) / len(actual) for codes in (actual, predicted))
    chance = float(ours @ theirs)
    variance = (chance + chance**2 - float(ours * theirs @ (ours + theirs))) / len(actual)
    if variance < 1e-12:
        return Tracking()
    excess = float(np.mean(actual == predicted)) - chance
    return Tracking(excess / (1 - chance), excess / math.sqrt(variance))


def spans_by_label(codes: Ints, scores: Floats) -> list[tuple[float, float]]:
    """The lowest and highest score under label 0, and under label 1."""
    spans = np.array(
        [
            [span_of(scores[start:].take(np.flatnonzero(codes[start : start + _STRETCH] == code))) for code in (0, 1)]
            for start in range(0, len(codes), _STRETCH)
        ]
    )
    return list(zip(spans[..., 0].min(axis=0).tolist(), spans[..., 1].max(axis=0).tolist(), strict=True))


def misfits(codes: Ints, scores: Floats) -> int:
    """The fewest rows on which any one cutoff on the scores, in either direction, disagrees with labels 0 and 1."""
    (least, most), (other_least, other_most) = spans_by_label(codes, scores)
    # Rounded scores can tie across the cutoff, so touching is allowed.
    if most <= other_least or other_most <= least:
        return 0
    first, second = (np.sort(scores[~np.isnan(scores) & (codes == code)]) for code in (0, 1))
    return min(
        int(np.min(np.searchsorted(high, low) + np.arange(len(low))[::-1], initial=len(low)))
        for low, high in ((first, second), (second, first))
    )


def gives_labels(score: Profile, labels: Profile) -> bool:
    """Whether a cutoff on the score makes the two labels, on all but a very few rows."""
    if len(labels.labels.names) != 2:
        return False
    return misfits(labels.labels.codes, score.values) <= 0.02 * int(labels.labels.counts.min())


def is_confidence_in(score: Profile, labels: Profile, class_count: int) -> bool:
    """Whether the score could be the probability of whichever label was predicted, which is never below 1 in k."""
    shares = score.probabilities
    if shares is None or np.fmin.reduce(shares) < 1 / max(class_count, 2) - 0.005 * (class_count > 2):
        return False
    return class_count > 2 or misfits(labels.labels.codes, shares) > 0


def likeness(labels: Profile, outcome: Profile) -> Tracking:
    """The agreement of labels that are spelled differently, if paired at their best. That helps chance, too."""
    ours, theirs = len(labels.labels.names), len(outcome.labels.names)
    if not (1 < ours <= 50 and 1 < theirs <= 50):
        return Tracking()
    paired = best_pairing(labels.labels.codes, outcome.labels.codes, ours, theirs)
    found = agreement(outcome.labels.codes, labels.labels.mapped(paired, NO_LABEL))
    return Tracking(found.strength, max(found.z - ours / 2, 0))


def best_pairing(ours: Ints, theirs: Ints, our_count: int, their_count: int) -> list[int]:
    """For each of our codes, the one of theirs that it goes with most. None is used twice while others are free."""
    both = (ours >= 0) & (ours < our_count) & (theirs >= 0) & (theirs < their_count)
    cells = ours[both].astype(np.intp) * their_count + theirs[both]
    together = np.bincount(cells, minlength=our_count * their_count).reshape(our_count, their_count)
    expected = np.outer(together.sum(1), together.sum(0)) / max(len(cells), 1)
    excess = (together - expected) / np.sqrt(expected + 1)
    paired: list[int] = excess.argmax(axis=1).tolist()
    if len(set(paired)) < min(our_count, their_count):
        for _ in range(min(our_count, their_count)):
            our, their = divmod(int(excess.argmax()), their_count)
            paired[our] = their
            excess[our, :] = excess[:, their] = -np.inf
    return paired
