"""Finds the outcomes of a table that has several, and keeps each one's predictions from the others."""

from dataclasses import replace

from core.roles.matches import Form, Match
from core.roles.names import Says
from core.roles.points import CONVINCING, PLAUSIBLE, Reading
from core.roles.vocabulary import Meaning


def _claim(model: Match) -> tuple[float, bool, float]:
    return model.link if model.fits or model.tracks else 0, model.fits, abs(model.follows.strength) * model.tracks


def _is_own(model: Match, reading: Reading, rivals: list[Reading]) -> bool:
    """By shared name, and then by kind and scale, and then by how closely it tracks."""
    for rival in rivals:
        theirs = next((other for other in rival.models if other.first is model.first), None)
        if theirs and rival is not reading and _claim(theirs) > _claim(model):
            return False
    return True


def _is_established(reading: Reading, best: Reading) -> bool:
    name = reading.outcome.name
    if reading.points < PLAUSIBLE or reading.outcome in best.columns or name.is_derived:
        return False
    for model in reading.models:
        is_sure = model.says is Says.SURELY
        is_spare = is_sure and model.first not in best.columns and best.is_linked
        if is_spare and model.form is Form.AMOUNT and model.is_good and model.skill > 0.3:
            return True
        if reading.points < CONVINCING:
            continue
        if model.link >= 1 and (model.fits or model.tracks) and (is_sure or best.is_linked):
            return True
        if is_sure and name.outcome is Says.SURELY and (model.is_good or (model.fits and model.link)):
            return True
    return False


def targets_among(readings: list[Reading]) -> list[Reading]:
    """In the file's order, each with only its own models. Empty unless there are two or more."""
    best, distinct = readings[0] if readings else None, list[Reading]()
    for reading in readings:
        if best and (reading is best or _is_established(reading, best)) and reading.models:
            same = [other for other in distinct[:20] if other.outcome.is_relabelled(reading.outcome)]
            if not any(_is_restated(reading, other) for other in same):
                distinct.append(reading)
    own = [replace(one, models=[model for model in one.models if _is_own(model, one, distinct)]) for one in distinct]
    own = [reading for reading in own if reading.models and not _is_indicator(reading, distinct)]
    shared = len({column for one in own for column in one.columns}) < sum(len(one.columns) for one in own)
    return sorted(own, key=lambda reading: reading.outcome.place) if len(own) > 1 and not shared else []


def _is_restated(reading: Reading, other: Reading) -> bool:
    """Two labels can fall on the same rows by chance, but then each is named for itself."""
    both_named = all(one.is_linked and one.outcome.name.has_own_subject for one in (reading, other))
    return not (both_named and reading.outcome.classes == other.outcome.classes)


def _is_indicator(reading: Reading, others: list[Reading]) -> bool:
    """Whether it only marks one class of another outcome, whose model has a score for each class."""
    grouped = {
        column for other in others for one in other.models if one.form is Form.CLASS_SCORES for column in one.columns
    }
    return all(model.form is Form.SCORE and model.first in grouped for model in reading.models)


def first_to_open(targets: list[Reading]) -> Reading:
    return min(targets, key=lambda reading: reading.outcome.name.says(Meaning.TRAINING))
