"""Which of the columns that could predict an outcome are taken as its models, and in which order."""

from collections.abc import Sequence

import numpy as np

from core.roles import tracking
from core.roles.evidence import agree
from core.roles.matches import Form, Match
from core.roles.names import CLASSES, SCORES, Says
from core.roles.profile import Profile
from core.roles.vocabulary import Meaning

# With fewer rows, a feature can match the file's labels, or stay above another column, by luck.
ENOUGH_ROWS = 30
_MOST_COMPARED = 30
# A forecast that is there to be beaten, however poor it is. A "baseline" is as often a measurement.
NAIVE = frozenset(["naive", "snaive", "persistence"])


def _of(form: Form, matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.form is form]


def belong_together(score: Match, labels: Match, outcome: Profile) -> bool:
    """Whether the labels were made from the score, or the score is the confidence in them."""
    if score.form is not Form.SCORE or labels.form not in (Form.LABELS, Form.OTHER_LABELS):
        return False
    class_count = len(outcome.two_classes or outcome.classes)
    is_confidence = not score.is_specific and tracking.is_confidence_in(score.first, labels.first, class_count)
    return is_confidence or tracking.gives_labels(score.first, labels.first)


def _without_interval_ends(matches: list[Match], outcome: Profile) -> list[Match]:
    """An end says so, or is one of a pair that always lies on both sides of another model."""
    amounts = [match for match in _of(Form.AMOUNT, matches) if match.fits][:_MOST_COMPARED]
    ends = {match for match in amounts if match.first.name.is_an_end and match.link < 1}
    if len(amounts) >= 3 and len(outcome.rows) >= ENOUGH_ROWS:
        values = np.array([match.first.values for match in amounts])
        with np.errstate(invalid="ignore"):
            under = np.array([np.any(row < values, axis=1) & ~np.any(row > values, axis=1) for row in values])
        for low, high in np.argwhere(under @ under):
            if np.mean((values[low] <= outcome.values) & (outcome.values <= values[high])) >= 0.3:
                # Of many quantiles, the median is the prediction.
                ends |= {amounts[at] for at in (low, high) if abs(np.mean(outcome.values < values[at]) - 0.5) > 0.1}
    return [match for match in matches if match not in ends] if len(ends) < len(amounts) else matches


def _clearly_named(matches: list[Match]) -> list[Match]:
    """A poor model stays. A column on another scale, or about another thing, yields to one that is not."""
    named = [
        match
        for match in matches
        if match.says is Says.SURELY or (match.says and not match.is_foreign and match.form is not Form.OTHER_LABELS)
    ]
    sure = [match for match in named if match.says is Says.SURELY]
    if not any(match.fits or match.tracks for match in sure) and all(match.is_foreign for match in sure):
        sure = [] if any(match.fits or match.tracks for match in matches if match.says) else sure
    pool = sure or named
    if any(match.fits for match in _of(Form.AMOUNT, pool) + _of(Form.LABELS, pool)):
        pool = [match for match in pool if match.fits or match.form is not Form.AMOUNT]
    if any(match.fits and match.link >= 1 for match in _of(Form.AMOUNT, pool)):
        pool = [match for match in pool if match.form is not Form.SCORE or match.link >= 1]
    if any(match.fits and not match.is_foreign for match in pool):
        pool = [
            match
            for match in pool
            if not match.is_foreign or match.fits or (match.tracks and match.first.name.says(SCORES))
        ]
    if not sure and any(match.tracks for match in pool):
        pool = [match for match in pool if match.tracks or (match.fits and match.form is Form.SCORE)]
    return pool


def _explains_a_confidence(labels: Match, named: list[Match], outcome: Profile) -> bool:
    """A confidence means nothing without its labels, however they are spelled, as in "LABEL_0"."""
    name, class_count = labels.first.name, len(outcome.two_classes or outcome.classes)
    if _of(Form.LABELS, named) or _of(Form.OTHER_LABELS, named):
        return False
    if name.outcome is Says.SURELY or name.says(Meaning.CONFIDENCE):
        return False
    return any(
        (name.says_only(CLASSES) and abs(score.first.place - labels.first.place) == 1)
        or (labels.tracks and not name.says(Meaning.FEATURE) and labels.follows.z > abs(score.follows.z))
        for score in _of(Form.SCORE, named)[:_MOST_COMPARED]
        if not score.is_specific and tracking.is_confidence_in(score.first, labels.first, class_count)
    )


def _joins(match: Match, named: list[Match], outcome: Profile) -> bool:
    """Whether a column with a vaguer name is taken beside the clearly named ones."""
    if match.form is Form.OTHER_LABELS:
        return _explains_a_confidence(match, named, outcome)
    scores = _of(Form.SCORE, named) + _of(Form.CLASS_SCORES, named)
    if match.form is Form.LABELS:
        is_own = any(belong_together(score, match, outcome) for score in scores[:_MOST_COMPARED])
        if is_own and not _of(Form.LABELS, named):
            return match.is_specific or (len(outcome.rows) >= ENOUGH_ROWS and bool(match.says or match.tracks))
        return bool(match.says) and match.is_good and not match.is_foreign and not scores
    if match.form is Form.AMOUNT:
        is_naive = match.fits and not NAIVE.isdisjoint(match.first.name.words)
        return is_naive or (bool(match.says) and match.is_good and not match.is_foreign)
    labels = _of(Form.LABELS, named) + _of(Form.OTHER_LABELS, named)
    if not scores and any(belong_together(match, one, outcome) for one in labels[:_MOST_COMPARED]):
        if match.says and not match.is_foreign:
            return True
        is_cut = any(tracking.gives_labels(match.first, one.first) for one in labels[:_MOST_COMPARED])
        if is_cut and len(outcome.rows) >= ENOUGH_ROWS and (match.says or match.fits) and match.first.variety > 2:
            return True
    # The outcome was made from a score that splits it without one mistake.
    is_source = match.is_exact and len(outcome.rows) >= ENOUGH_ROWS and match.is_foreign
    if not match.says or match.first.name.says(Meaning.CONFIDENCE) or is_source:
        return False
    if match.is_foreign:
        # "score_bureau" is a sibling of "score_pd", and "credit_score" is not.
        if match.tracks and any(one.first.name.words[:1] == match.first.name.words[:1] for one in scores):
            return True
        return match.is_good and (bool(scores) or not labels)
    return match.fits or (match.tracks and not scores)


def _was_rescaled(profile: Profile) -> bool:
    """Min-max scaling puts exactly one row of a feature at 0, and one at 1."""
    return profile.span == (0, 1) and np.sum(profile.values == 0) + np.sum(profile.values == 1) == 2


def _unnamed(matches: list[Match], outcome: Profile, named: list[Match]) -> list[Match]:
    """Columns that have the outcome's labels or scale, unless the table looks like one of features."""
    rest = [match for match in matches if match not in named and (match.first.is_numeric or match.fits)]
    sharing = [
        match
        for match in rest
        if match.fits and not match.first.name.says(Meaning.FEATURE) and not match.first.name.outcome > Says.MAYBE
        if not (match.form is Form.SCORE and _was_rescaled(match.first) and not match.says)
        if match.form is not Form.LABELS or not match.first.is_relabelled(outcome) or len(rest) == 1
    ]
    known = [match for match in sharing if match.first.name.says(Meaning.METHOD)]
    good = [match for match in sharing if match.is_good]
    sharing = [match for match in sharing if match.form is not Form.AMOUNT or match.skill > -1 or match in known]
    others = len(rest) - len(sharing)
    expects_models = outcome.name.outcome is Says.SURELY or bool(named) or any(match in good for match in known)
    if not expects_models:
        is_skilful = bool(good) and np.median([match.skill for match in good]) >= 0.25
        if not others and len(good) >= 0.75 * len(rest) and is_skilful and (outcome.name.outcome or len(rest) == 1):
            return sharing
        return [match for match in sharing if match.is_good and (match.says or match.is_specific)] or known[
            : not others
        ]
    if (len(good) * 2 >= len(rest) and others <= len(good)) or (not others and (good or known) and len(rest) <= 12):
        return sharing
    return [
        match
        for match in sharing
        if match in known or match.is_specific or (match.is_good and (match.skill >= 0.4 or match.says))
    ]


def _only_one_left(matches: list[Match], outcome: Profile) -> list[Match]:
    left = [match for match in matches if match.says or not match.first.is_relabelled(outcome)] or matches
    if len(left) != 1 or left[0].first.name.says(Meaning.FEATURE):
        return []
    is_on_another_scale = left[0].form is Form.AMOUNT and not left[0].fits
    return [] if is_on_another_scale and not left[0].says and outcome.name.outcome < Says.SURELY else left


def _is_runner_up(second: Match, first: Match) -> bool:
    """A model's second choice is never its first."""
    ours, theirs = second.first, first.first
    if len(theirs.classes) <= 2 or len(ours.rows) < ENOUGH_ROWS or second.skill >= first.skill or not first.tracks:
        return False
    return not np.any((tracking.codes_among(ours, theirs) == theirs.labels.codes) & (theirs.labels.codes >= 0))


def _restates(copy: Match, original: Match) -> bool:
    """Whether it is the same prediction again: as codes, as a logit, a percent or a complement, or the top score."""
    ours, theirs = copy.first, original.first
    if copy.form in (Form.LABELS, Form.OTHER_LABELS):
        is_labels = original.form is Form.LABELS
        if is_labels and copy.form is Form.LABELS and _is_runner_up(copy, original):
            return True
        # Two models may happen to agree, but then they spell their labels alike.
        differs = not (copy.first.name.has_own_subject or copy.first.name.says(Meaning.METHOD))
        return is_labels and ours.is_relabelled(theirs) and (differs or ours.classes != theirs.classes)
    if copy.form is not Form.SCORE or original.form not in (Form.SCORE, Form.CLASS_SCORES):
        return False
    if ours.name.is_negated > theirs.name.is_negated and set(theirs.name.words) < set(ours.name.words):
        # The two need not add up, as when each class has a sigmoid of its own.
        return tracking.correlation(ours.ranks, theirs.ranks).z < -tracking.BEYOND_CHANCE
    shares = [one.probabilities for one in original.columns[:_MOST_COMPARED] if one.probabilities is not None]
    if not shares:
        return False
    if ours.probabilities is None:
        with np.errstate(over="ignore"):
            forms = [1 / (1 + np.exp(-ours.values)), ours.values / 100]
        in_step = (
            len(ours.rows) >= ENOUGH_ROWS and abs(tracking.correlation(ours.ranks, theirs.ranks).strength) > 0.9999
        )
        return (in_step and not copy.first.name.has_own_subject) or any(
            agree(form, one, 0.0051) for form in forms for one in shares
        )
    top = np.max(shares, axis=0) if len(shares) > 1 else np.maximum(shares[0], 1 - shares[0])
    if agree(ours.probabilities, top, 0.0051) and (len(shares) > 1 or not agree(top, shares[0], 0.0051)):
        return True
    if original.form is Form.CLASS_SCORES or not ours.in_unit_range:
        return any(agree(ours.probabilities, one, 0.0051) for one in shares)
    return False


def _without_restatements(matches: list[Match]) -> list[Match]:
    by_worth = sorted(matches, key=lambda one: (one.form is not Form.CLASS_SCORES, not one.fits, -one.says))
    kept = list(by_worth)
    for match in reversed(by_worth):
        if any(_restates(match, other) for other in kept[:_MOST_COMPARED] if other is not match):
            kept.remove(match)
    return [match for match in matches if match in kept]


def _without_contradictions(matches: list[Match], outcome: Profile) -> list[Match]:
    """A score that has little to do with the file's own labels yields to them, unless it tracks the outcome better."""
    labels = _of(Form.LABELS, matches)
    if len(labels) != 1 or not labels[0].tracks or len(labels[0].first.labels.names) != 2:
        return matches
    is_second = labels[0].first.is_class(labels[0].first.labels.names[1])

    def yields(score: Match) -> bool:
        if score.form is not Form.SCORE or belong_together(score, labels[0], outcome):
            return False
        if score.first.name.says(Meaning.METHOD) or (len(_of(Form.SCORE, matches)) > 1 and score.says is Says.SURELY):
            return False
        parted = tracking.separation(is_second, score.first.ranks)
        with_labels, with_outcome = abs(parted.strength), abs(score.follows.strength)
        if not score.fits and score.says < labels[0].says is Says.SURELY and labels[0].is_good:
            # A model's score goes with its labels. An exam's "final_score" goes with the outcome, and is a feature.
            return not parted.is_real or with_labels < max(0.8, with_outcome + 0.05)
        return with_labels < 0.8 and with_outcome < labels[0].follows.strength

    return [match for match in matches if not yields(match)]


def selected(matches: list[Match], outcome: Profile) -> list[Match]:
    """The models of this outcome. One that does no better than chance does not come before one that does."""
    matches = _without_interval_ends(matches, outcome)
    chosen = _clearly_named(matches)
    is_scored = any(not match.first.name.says(Meaning.METHOD) for match in _of(Form.SCORE, chosen))
    if is_scored or any(match.says is Says.SURELY for match in chosen):
        chosen += [match for match in matches if match not in chosen and _joins(match, chosen, outcome)]
    else:
        chosen += _unnamed(matches, outcome, chosen)
        chosen += [
            match for match in _of(Form.SCORE, matches) if match not in chosen and _joins(match, chosen, outcome)
        ]
    chosen = _without_contradictions(_without_restatements(chosen or _only_one_left(matches, outcome)), outcome)
    labels = _of(Form.LABELS, chosen)

    def order(match: Match) -> tuple[bool, bool, bool, int]:
        is_own = len(labels) == 1 and belong_together(match, labels[0], outcome)
        is_apart = len(labels) == 1 and match.form is Form.SCORE and not is_own
        is_chance = abs(match.follows.z) < 2 and not is_own and len(outcome.rows) >= ENOUGH_ROWS
        return match.first.name.says(Meaning.TRAINING), is_apart, is_chance, match.first.place

    return sorted(chosen, key=order)
