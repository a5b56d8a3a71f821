"""Tests a column as the prediction of one outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.arrays import Ints
from core.reading.labels import NO_LABEL
from core.roles import tracking
from core.roles.class_names import ClassFinder, answer_in, is_number
from core.roles.evidence import MOST_NUMERIC_CLASSES
from core.roles.names import CLASSES, SCORES, Says
from core.roles.profile import Profile
from core.roles.tracking import Tracking
from core.roles.vocabulary import Meaning


class Form(Enum):
    LABELS = auto()
    OTHER_LABELS = auto()
    SCORE = auto()
    CLASS_SCORES = auto()
    AMOUNT = auto()


@dataclass(frozen=True)
class Match:
    """`fits` says that it has the outcome's labels or scale, or is a probability.

    `skill` is kappa or R², above 0 if it beats a constant guess. `link` is above 0 if it is named after the outcome.
    `is_specific` says that it holds, or is named after, classes that few other columns would have.
    """

    columns: tuple[Profile, ...]
    form: Form
    says: Says
    fits: bool
    follows: Tracking = Tracking()  # noqa: RUF009
    skill: float = 0.0
    link: float = 0.0
    is_specific: bool = False

    @property
    def first(self) -> Profile:
        return self.columns[0]

    @property
    def tracks(self) -> bool:
        """A score may point either way. Amounts don't come close by chance, even on a few rows."""
        if self.form is Form.AMOUNT and self.skill >= 0.5 and len(self.first.rows) >= 5:
            return True
        return self.follows.is_real and (self.follows.z > 0 or self.form is Form.SCORE)

    @property
    def is_exact(self) -> bool:
        """Whether it orders or labels the rows without one mistake, as if one column was made from the other."""
        return self.tracks and abs(self.follows.strength) > 1 - 1e-9

    @property
    def is_good(self) -> bool:
        return self.fits and self.tracks and self.skill > 0

    @property
    def is_foreign(self) -> bool:
        """Whether its name is about something other than this outcome."""
        return self.first.name.has_own_subject and not (self.link or self.is_specific)


def are_specific(classes: Sequence[str]) -> bool:
    return any(not is_number(label) and answer_in(label) is None for label in classes)


def _codes(labels: Profile, outcome: Profile) -> tuple[Ints, Ints]:
    return outcome.labels.codes, tracking.codes_among(labels, outcome)


def _shared_share(labels: Profile, outcome: Profile) -> float:
    """The share of the labels' rows that hold one of the outcome's values."""
    codes = tracking.codes_among(labels, outcome)
    codes = codes[codes != NO_LABEL]
    return float(np.mean(codes < len(outcome.labels.names))) if len(codes) else 0.0


def hits_and_misses(prediction: Profile, outcome: Profile) -> tuple[float, bool]:
    """The share of numbers that are exactly right, and whether the rest are as far off as a blind guess would be."""
    with np.errstate(invalid="ignore"):
        gaps = np.abs(prediction.values - outcome.values)
    gaps = gaps[np.isfinite(gaps)]
    if not gaps.any():
        return float(len(gaps) > 0), False
    with np.errstate(over="ignore"):
        spread = np.std(outcome.values[np.isfinite(outcome.values)])
    return float(np.mean(gaps == 0)), bool(np.median(gaps[gaps > 0]) > max(1, 0.6 * spread))


def are_class_codes(prediction: Profile, outcome: Profile) -> bool:
    """Whether whole numbers take the outcome's values and are mostly right, or else right or far off."""
    if not (prediction.is_whole and outcome.is_whole and prediction.classes and outcome.classes):
        return False
    exact, are_far = hits_and_misses(prediction, outcome)
    is_sharp = (
        are_far and len(outcome.classes) >= 10 and tracking.agreement(*_codes(prediction, outcome)).strength > 0.2
    )
    return _shared_share(prediction, outcome) >= (0.8 if is_sharp else 0.95) and (exact > 0.5 or is_sharp)


def holds_labels(prediction: Profile, outcome: Profile | None) -> bool:
    """Whether a prediction column names classes, as opposed to scoring them."""
    if not prediction.is_numeric:
        return True
    if not prediction.classes:
        return False
    is_shared = bool(outcome and outcome.classes) and _shared_share(prediction, outcome or prediction) > 0.75
    if not prediction.is_whole:
        # Codes such as 1.1 and 2.3 look like amounts, but for being the outcome's own.
        is_coded = bool(outcome and outcome.is_numeric and not outcome.is_whole and not outcome.in_unit_range)
        return is_shared and is_coded and not prediction.name.says(SCORES)
    if prediction.name.says(SCORES) and not (outcome and outcome.name.says(SCORES) and is_shared):
        return False
    if prediction.variety <= 2 or prediction.name.says(CLASSES):
        return True
    return bool(outcome) and is_shared and (len(outcome.classes if outcome else ()) > 2 or prediction.variety == 3)


def _as_labels(prediction: Profile, outcome: Profile, says: Says, link: float) -> Match | None:
    if not prediction.classes:
        return None
    share = _shared_share(prediction, outcome)
    if share < (0.9 if prediction.is_numeric and says < Says.SURELY else 0.5):
        is_alike = len(prediction.classes) <= len(outcome.classes) + 1
        is_alike &= bool(outcome.name.outcome) or len(outcome.classes) <= 2 * len(prediction.classes) + 2
        if not (is_alike or link):
            return None
        is_named = bool(says and ClassFinder(prediction.classes).loosely(outcome.text))
        follows = tracking.likeness(prediction, outcome) if says or outcome.name.outcome else Tracking()
        return Match((prediction,), Form.OTHER_LABELS, says, False, follows, link=link, is_specific=is_named)
    follows = tracking.agreement(*_codes(prediction, outcome))
    # 0 and 1 are among the values of many a count, too.
    fits = not prediction.is_numeric or len(outcome.classes) <= 2 * len(prediction.classes) or follows.is_real
    # A home and an away team share their labels too, and so do an origin and a destination.
    is_claimed = bool(says or outcome.name.outcome or prediction.name.says(Meaning.METHOD)) or follows.z > 2
    specific = is_claimed and are_specific(prediction.classes) and are_specific(outcome.classes)
    return Match((prediction,), Form.LABELS, says, fits, follows, follows.strength, link, specific)


def _as_score(prediction: Profile, outcome: Profile, says: Says, link: float) -> Match:
    classes = outcome.two_classes or outcome.classes
    named = ClassFinder(classes).loosely(prediction.text) if says or prediction.in_unit_range else None
    shares, follows, skill = prediction.probabilities, Tracking(), 0.0
    if named or outcome.two_classes:
        is_class = outcome.is_class(named or classes[1])
        follows = tracking.separation(is_class, prediction.ranks)
        if (
            abs(follows.strength) > 0.999
            and len(classes) == 2
            and not tracking.misfits(outcome.labels.codes, prediction.values)
        ):
            # Only rounding ties a few rows across the cutoff.
            follows = Tracking(round(follows.strength), follows.z)
        if shares is not None:
            # Under yes and no, a probability is for yes.
            sides = [is_class] if named or answer_in(classes[1]) else [is_class, 1 - is_class]
            skill = max(tracking.explained(side, shares) for side in sides)
    fits = shares is not None and (len(classes) <= 2 or bool(named))
    return Match((prediction,), Form.SCORE, says, fits, follows, skill, link, bool(named and are_specific([named])))


def _as_amount(prediction: Profile, outcome: Profile, says: Says, link: float) -> Match:
    skill = tracking.explained(outcome.values, prediction.values)
    fits = skill > 0 or tracking.shares_scale(outcome.values, prediction.values)
    return Match(
        (prediction,), Form.AMOUNT, says, fits, tracking.correlation(outcome.ranks, prediction.ranks), skill, link
    )


def match(prediction: Profile, outcome: Profile, says: Says, link: float) -> Match | None:
    """None if a column of this kind can't predict an outcome of that kind."""
    has_two = bool(outcome.two_classes) or (len(outcome.classes) == 1 and answer_in(outcome.classes[0]) is not None)
    if outcome.classes and holds_labels(prediction, outcome):
        are_numbers = prediction.is_numeric and outcome.is_numeric and not has_two
        if not are_numbers or are_class_codes(prediction, outcome) or prediction.name.says(CLASSES):
            return _as_labels(prediction, outcome, says, link)
        if prediction.variety <= 2 and outcome.variety > 4 and not link:
            return None
    if not prediction.is_numeric:
        return None
    if has_two or not outcome.is_numeric:
        return _as_score(prediction, outcome, says, link) if outcome.classes else None
    is_flag = prediction.is_whole and prediction.variety == 2 and outcome.name.outcome < Says.LIKELY
    if is_flag and tracking.gives_labels(outcome, prediction):
        # It was cut from this column, which is then its score.
        return None
    is_probability = prediction.name.says(Meaning.PROBABILITY | Meaning.LOGIT | Meaning.CONFIDENCE)
    has_few = 0 < len(outcome.classes) <= MOST_NUMERIC_CLASSES or (outcome.is_whole and outcome.name.outcome)
    off_scale = prediction.in_unit_range and not outcome.in_unit_range and outcome.is_whole and prediction.variety > 2
    if outcome.classes and has_few and (is_probability or off_scale):
        return _as_score(prediction, outcome, says, link)
    if is_probability and not (outcome.name.says(Meaning.TRUTH | Meaning.TARGET) and outcome.in_unit_range):
        return None
    return _as_amount(prediction, outcome, says, link)
