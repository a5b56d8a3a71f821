"""Holds the readings of a table against each other."""

from dataclasses import replace

from core.roles.cuts import splits_exactly
from core.roles.matches import Form, Match
from core.roles.names import SCORES, Says
from core.roles.points import MARGIN, PLAUSIBLE, Reading, value_points
from core.roles.profile import Profile
from core.roles.vocabulary import Meaning


def _fits_though_poor(model: Match, reading: Reading) -> bool:
    """A model that is little worse than always guessing the mean has at least got the mean right."""
    if model.form is Form.AMOUNT:
        return model.says is Says.SURELY and model.skill > -0.5
    return model.form is Form.LABELS and model.fits and abs(model.first.place - reading.outcome.place) == 1


def _with_sole_fit(readings: list[Reading]) -> list[Reading]:
    """Adds points if only one column has the labels or the scale of the named predictions."""
    pairs = [
        (reading, model)
        for reading in readings
        for model in reading.models
        if model.says and not (reading.outcome.name.is_derived or reading.is_models_answer)
        if not (model.form is Form.AMOUNT and reading.outcome.in_unit_range)
    ]
    fitting = [reading for reading, model in pairs if model.is_good] or [
        reading for reading, model in pairs if _fits_though_poor(model, reading)
    ]
    fitting = list(dict.fromkeys(fitting))
    if not fitting or not all(one.outcome.is_relabelled(fitting[0].outcome) for one in fitting[1:]):
        return readings
    return [replace(one, points=one.points + 2.0 * (one in fitting)) for one in readings]


def _with_scales_compared(readings: list[Reading]) -> list[Reading]:
    """Amounts that are off one column's scale, and close to another's, are not taken for the first on its name."""
    close = {
        model.first: reading
        for reading in readings
        for model in reading.models
        if model.form is Form.AMOUNT and model.says and model.skill >= 0.5
    }

    def compared(reading: Reading) -> Reading:
        is_doubtful = any(len(word) > 2 for word in reading.outcome.name.subject) and not reading.is_linked
        is_on_scale = any(one.fits and (one.skill > -1 or not is_doubtful) for one in reading.models)
        if is_on_scale or not reading.models or any(one.first not in close for one in reading.models):
            return reading
        other = close[reading.models[0].first]
        is_beaten = is_doubtful or other.outcome.name.outcome >= Says.LIKELY
        return replace(reading, points=min(reading.points, other.points - MARGIN * is_beaten))

    return list(map(compared, readings))


def _is_amid_flags(reading: Reading) -> bool:
    """Whether the outcome stands in a run of columns of 0 and 1 that are no models, as features do."""
    beside = [one for one in reading.matches if abs(one.first.place - reading.outcome.place) <= 3]
    flags = [one for one in beside if one.form is Form.LABELS and not one.says and one not in reading.models]
    return len(flags) >= 3


def _with_kinds_compared(readings: list[Reading]) -> list[Reading]:
    """A prediction that is good on an amount's scale is not taken for a class's score on that column's name."""
    amounts = {
        model.first: reading
        for reading in sorted(readings, key=lambda reading: reading.points)
        for model in reading.models
        if model.form is Form.AMOUNT and model.is_good and reading.points >= PLAUSIBLE
    }

    def is_misplaced(model: Match) -> bool:
        could_be_margin = model.first.span[0] < 0 < model.first.span[1] or model.first.name.says(SCORES)
        return model.form is Form.SCORE and model.first in amounts and not (model.fits or could_be_margin)

    def compared(reading: Reading) -> Reading:
        if not reading.models or reading.is_linked or not all(map(is_misplaced, reading.models)):
            return reading
        model, is_beaten = reading.models[0], _is_amid_flags(reading)
        if model.tracks and abs(model.follows.strength) > 0.5 and not is_beaten:
            return reading
        return replace(reading, points=min(reading.points, amounts[model.first].points - MARGIN * is_beaten))

    return list(map(compared, readings))


def _with_perfection_doubted(readings: list[Reading]) -> list[Reading]:
    """An area of exactly 1 does not beat another outcome that the same score tracks, unless its name is clearer."""

    def doubted(reading: Reading) -> Reading:
        name, exact = reading.outcome.name, {one.first for one in reading.models if splits_exactly(one)}
        if not exact or name.outcome is Says.SURELY or name.says(Meaning.TARGET):
            return reading
        rivals = [
            other.points
            for other in readings
            if other.points >= PLAUSIBLE
            and not (other.outcome.name.says(Meaning.FEATURE) or other.outcome.name.is_derived)
            if other.outcome.name.outcome or not name.outcome
            if any(one.first in exact and one.is_good and not one.is_exact for one in other.models)
        ]
        return replace(reading, points=min(reading.points, max(rivals) - 0.1)) if rivals else reading

    return list(map(doubted, readings))


def _with_goals_doubted(readings: list[Reading]) -> list[Reading]:
    """A "target" may be a goal. It does not beat, on its name, an amount that the prediction is far closer to."""

    def unexplained(reading: Reading) -> dict[Profile, float]:
        return {one.first: 1 - one.skill for one in reading.models if one.form is Form.AMOUNT and one.says}

    def doubted(reading: Reading) -> Reading:
        if "target" not in reading.outcome.name.words or reading.outcome.name.outcome is Says.SURELY:
            return reading
        own = unexplained(reading)
        rivals = [
            other.points
            for other in readings
            if other.outcome.name.says(Meaning.AMOUNT) and other.outcome not in reading.columns
            if not (other.outcome.name.says(Meaning.FEATURE | Meaning.TIME) or other.outcome.name.prediction)
            if any(share < min(0.5, own.get(model, 0) / 2) for model, share in unexplained(other).items())
        ]
        return replace(reading, points=min(reading.points, max(rivals) - 0.1)) if rivals else reading

    return list(map(doubted, readings))


def _doubted(reading: Reading) -> Reading:
    """Predictions also track the features that they were made from, so "sex" is never taken on that alone."""
    name = reading.outcome.name
    is_named = name.outcome or any(one.link or one.is_specific for one in reading.models)
    if not (is_named or name.is_derived or reading.outcome.is_plain or any(one.is_good for one in reading.models)):
        return replace(reading, points=0.0)
    return (
        reading
        if is_named or not name.says(Meaning.FEATURE)
        else replace(reading, points=min(reading.points, PLAUSIBLE))
    )


def ranked(readings: list[Reading]) -> list[Reading]:
    """The best first, once each has been held against the others."""
    compared = _with_scales_compared([_doubted(reading) for reading in _with_sole_fit(readings)])
    compared = _with_goals_doubted(_with_perfection_doubted(_with_kinds_compared(compared)))
    return sorted(compared, key=lambda one: (-one.points, -max(map(value_points, one.models), default=0)))
