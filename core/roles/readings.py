"""Proposes whole readings of a table, each an outcome with its models, and gives each points for its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.memo import once
from core.progress import checkpoint
from core.roles.class_columns import class_matches
from core.roles.matches import Form, Match, match
from core.roles.names import CLASSES, EXPORTED, Says
from core.roles.profile import Profile, Profiles, in_file_order
from core.roles.selection import belong_together, selected
from core.roles.vocabulary import Meaning

# A reading is taken with this many points, if no other comes within the margin. With fewer it is only worth a question.
CONVINCING = 4.5
MARGIN = 2.0
PLAUSIBLE = 2.5

_NAME_POINTS = {Says.NOTHING: 0.0, Says.MAYBE: 1.5, Says.LIKELY: 5.0, Says.SURELY: 8.0}
# In a wide table, columns with no telling name are tried only near the ends, where tools put outcomes and predictions.
_FIRST, _LAST, _MOST_NAMED = 20, 60, 400


@dataclass(frozen=True, eq=False)
class Reading:
    """`matches` are all the columns that could predict the outcome, and `models` those that are taken to."""

    outcome: Profile
    matches: list[Match]
    models: list[Match]
    points: float = 0.0

    @once
    def columns(self) -> list[Profile]:
        return [column for model in self.models for column in model.columns]

    @once
    def is_linked(self) -> bool:
        return any(model.link for model in self.models)


def _value_points(model: Match) -> float:
    """How far the values alone show that this is the model's outcome."""
    points = 1.5 + 2 * abs(model.follows.strength) if model.tracks else 0.0
    if model.form in (Form.LABELS, Form.CLASS_SCORES):
        return points + model.fits
    return points + 1.0 * model.is_good


def _pair_points(model: Match) -> float:
    by_name = 5.0 if model.link >= 1 else 3.0 if model.link else 0.0
    # Features also come in pairs such as "credit" and "credit score".
    by_name *= (
        1.0 if model.fits or model.tracks or (model.says is Says.SURELY and model.form is not Form.SCORE) else 0.4
    )
    return max(by_name, 4.0 * model.is_specific) + _value_points(model)


def _is_expected(outcome: Profile) -> bool:
    """In a test report, the "expected" label is the true one, and the "actual" one is the model's."""
    return outcome.name.words == ("expected",) and not outcome.is_numeric


def _is_models_label(label: Profile, outcome: Profile, matches: list[Match]) -> bool:
    """Whether a bare "label" comes after the outcome, as a tool's columns do, and goes with the score beside it."""
    if label.name.outcome is not Says.LIKELY or label.name.says(Meaning.TARGET) or label.place < outcome.place:
        return False
    as_labels = Match((label,), Form.LABELS, Says.NOTHING, True)
    beside = [one for one in matches if one.says and abs(one.first.place - label.place) == 1]
    return len(label.rows) >= 20 and any(belong_together(score, as_labels, outcome) for score in beside)


class Proposer:
    """`given` are predictions that the user named, and `reserved` are columns with another part to play."""

    def __init__(self, profiles: Profiles, given: Sequence[Profile], reserved: Sequence[Profile]) -> None:
        self._profiles, self._given = profiles, list(given)
        self.free = [profile for profile in profiles.all if profile not in reserved]
        self._ends = [profile for profile in in_file_order(self.free[:_FIRST] + self.free[-_LAST:]) if profile.is_plain]
        self._sources = [profile for profile in self.free if profile not in profiles.joined]
        self.named = [
            profile
            for profile in [one for one in self._sources if profiles.says_prediction(one)][:_MOST_NAMED]
            if profile.variety and not profile.is_identifier and (profile.is_numeric or profile.is_plain)
        ]
        self._linkable = self._given or self.named

    def _link(self, prediction: Profile, outcome: Profile) -> float:
        return 9.0 if self._profiles.twins.get(prediction) is outcome else prediction.name.link_to(outcome.name)

    @once
    def _outcomes(self) -> list[Profile]:
        """The columns that are worth trying as the outcome."""
        pool = self._profiles.joined or self.free
        stems = {word[:4] for prediction in self._linkable for word in prediction.name.words if not word.isdigit()}
        stems |= {word for prediction in self._linkable for word in prediction.name.subject}
        named = [
            one
            for one in pool
            if one.name.outcome
            or (
                (one.name.prediction < Says.SURELY and any(word[:4] in stems for word in one.name.subject[:1]))
                and any(self._link(other, one) >= 1 for other in self._linkable)
            )
        ]
        verdicts = [one for one in pool if one.name.is_derived and not EXPORTED.match(one.text) and one.two_classes]
        plain = [one for one in self._ends if one in pool] + verdicts
        return [
            profile
            for profile in in_file_order(named[:_MOST_NAMED] + plain)
            if profile not in self._given and self._could_be_outcome(profile)
        ]

    def _could_be_outcome(self, profile: Profile) -> bool:
        name = profile.name
        if not profile.variety:
            return name.outcome >= Says.LIKELY
        if profile in self._profiles.joined:
            return not profile.is_identifier
        if profile in self._shared_scores:
            return False
        if name.prediction is Says.SURELY and not name.outcome:
            # A column of 0 and 1 that a probability tracks may be its outcome, though its name holds "prob".
            return profile.is_whole and bool(profile.two_classes) and not name.says(Meaning.PREDICTED)
        return not profile.is_identifier and not name.describes_a_score and bool(profile.is_numeric or profile.classes)

    @once
    def _owners(self) -> dict[Profile, list[Profile]]:
        """For each prediction that is named after outcomes, those that its name fits best."""
        owners = {}
        for prediction in self._linkable:
            links = {one: self._link(prediction, one) for one in self._outcomes if one is not prediction}
            links = {
                one: link + one.name.outcome / 100
                for one, link in links.items()
                if link >= 1
                and self._profiles.says_prediction(one) <= Says.MAYBE
                and self._is_credible(prediction, one, link)
            }
            if links:
                owners[prediction] = [one for one, link in links.items() if link >= max(links.values()) - 0.1]
        return owners

    def _is_cut_from(self, score: Match) -> bool:
        """Beside a clearly named outcome, a column that a score splits without one mistake was made from it."""
        is_exact = score.form is Form.SCORE and score.tracks and abs(score.follows.strength) > 1 - 1e-9
        return is_exact and any(one.name.outcome >= Says.LIKELY and one.two_classes for one in self._outcomes)

    def _is_credible(self, prediction: Profile, outcome: Profile, link: float) -> bool:
        found = match(prediction, outcome, Says.SURELY, link)
        if found and self._is_cut_from(found) and outcome.name.outcome < Says.LIKELY:
            return False
        return bool(found and (found.fits or found.tracks or outcome.name.outcome is Says.SURELY))

    def _is_anothers(self, prediction: Profile, outcome: Profile) -> bool:
        owners = self._owners.get(prediction)
        if not owners or outcome in owners:
            return False
        if outcome in self._owned:
            return True
        # "prob_cat" is for the class, even beside an indicator column called "cat".
        is_class = any(outcome.labels.code_of(owner.text) is not None for owner in owners) if outcome.classes else False
        return not is_class and not any(owner.is_relabelled(outcome) for owner in owners)

    def _matches(self, outcome: Profile, thorough: bool) -> list[Match]:
        sources = [one for one in self._given or self._sources if one is not outcome]
        sources = [one for one in sources if self._given or not self._is_anothers(one, outcome)]
        is_promising = thorough or outcome.name.outcome or len(self.free) < 200 or outcome in self._owned
        by_class = class_matches(outcome, sources if is_promising else [one for one in sources if one.name.prediction])
        grouped = {outcome, *(column for model in by_class for column in model.columns)}
        singles = self._given or self.named[: None if is_promising else 20]
        if not self._given and (thorough or outcome.name.outcome or self._is_small):
            singles = in_file_order(singles + [one for one in self._ends if one in self._sources])
        elif not self._given:
            singles = in_file_order(singles + [one for one in self._ends if one.name.says(Meaning.METHOD | CLASSES)])
        found = list(by_class)
        for profile in singles:
            if profile in grouped or (not self._given and self._is_anothers(profile, outcome)):
                continue
            if not self._given and profile in self._owned:
                continue
            says = Says.SURELY if self._given else self._profiles.says_prediction(profile)
            if profile.name.outcome is Says.SURELY and says < Says.SURELY and not _is_expected(outcome):
                continue
            is_amount = profile.is_numeric and outcome.name.outcome is Says.SURELY
            if says is Says.LIKELY and profile.name.words == ("expected",) and not is_amount:
                says = Says.NOTHING
            if one := match(profile, outcome, says, self._link(profile, outcome) if says else 0):
                found.append(one)
        return found

    @once
    def _shared_scores(self) -> set[Profile]:
        """Among many scores of fractions, none is tried as the outcome of the others."""
        scores = {one for one in self.named if not (one.name.outcome or one.is_whole) and one.in_unit_range}
        return scores if len(scores) > 5 else set()

    @once
    def _is_small(self) -> bool:
        return len(self._ends) <= 12

    @once
    def _owned(self) -> set[Profile]:
        return {owner for owners in self._owners.values() for owner in owners}

    def _is_only_one_left(self, outcome: Profile, models: list[Match]) -> bool:
        used = {outcome, *(column for model in models for column in model.columns)}
        left = [one for one in self._profiles.joined or self._ends if one not in used and one.is_plain]
        return all(one.is_relabelled(outcome) or one.name.prediction is Says.SURELY for one in left)

    def _name_points(self, outcome: Profile, matches: list[Match]) -> float:
        name = outcome.name
        labels = [one for one in matches if one.form is Form.LABELS and one.fits]
        if not any(one.says for one in labels) and any(
            one.tracks and _is_models_label(outcome, one.first, matches) for one in labels
        ):
            return -CONVINCING
        points = _NAME_POINTS[name.outcome]
        if name.outcome >= Says.LIKELY:
            # A "result" or an "answer" may as well be the model's.
            is_plain = name.says(CLASSES | Meaning.TARGET) and not name.says(Meaning.OUTPUT)
            is_vague = name.outcome is Says.LIKELY and not is_plain and name.words not in (("y",), ("expected",))
            points += name.says(Meaning.TARGET) - name.has_own_subject - MARGIN * is_vague
            points += 4.0 * (_is_expected(outcome) and any(one.first.name.outcome is Says.SURELY for one in labels))
        elif name.says(Meaning.EVENT):
            points += 1.0
        is_unlikely = name.says(Meaning.FEATURE | Meaning.METHOD | Meaning.TRAINING) or name.is_derived
        return points - 2.5 * is_unlikely - 1.0 * (name.prediction > Says.MAYBE and not name.outcome)

    def _points(self, outcome: Profile, matches: list[Match], models: list[Match]) -> float:
        points = self._name_points(outcome, matches)
        if not models:
            return points - 0.5
        if all(self._is_cut_from(model) for model in models) and outcome.name.outcome < Says.LIKELY:
            return 0.0
        best = max(models, key=_pair_points)
        pair = _pair_points(best)
        if best.link >= 1 and outcome.name.says(Meaning.FEATURE):
            points += 2.5
        is_named = any(model.says or model.first.name.says(Meaning.METHOD) for model in models)
        # The confidence shows which column holds the model's labels, whatever it is called.
        pair += 2.0 * any(_is_models_label(model.first, outcome, models) for model in models if model.is_good)
        # Two probabilities track each other more closely than either tracks an outcome.
        is_rival = best.form is Form.AMOUNT and outcome.in_unit_range and not outcome.name.outcome and not best.link
        if not (is_named or outcome.name.outcome) or is_rival:
            pair = min(pair, PLAUSIBLE + 1 if is_named else 1)
        if self._is_only_one_left(outcome, models) and (is_named or (best.form is Form.SCORE and outcome.two_classes)):
            is_lone_amount = best.form is Form.AMOUNT and not best.fits and not best.tracks
            is_unlikely = outcome.name.says(Meaning.FEATURE) and best.form is not Form.AMOUNT
            points += PLAUSIBLE if is_lone_amount or is_unlikely else CONVINCING + 2.5 * outcome.name.is_derived
        is_beside = any(abs(column.place - outcome.place) == 1 for model in models for column in model.columns)
        return points + pair + 0.5 * is_beside + 1.0 * any(model.says is Says.SURELY for model in models) * bool(points)

    def reading_of(self, outcome: Profile, thorough: bool = True) -> Reading:
        checkpoint()
        if not outcome.variety:
            return Reading(outcome, [], [], _NAME_POINTS[outcome.name.outcome])
        matches = self._matches(outcome, thorough)
        models = matches if self._given else selected(matches, outcome)
        return Reading(outcome, matches, models, self._points(outcome, matches, models))

    @once
    def readings(self) -> list[Reading]:
        """The best first."""
        found = [self.reading_of(outcome, thorough=False) for outcome in self._outcomes]
        return sorted(map(_doubted, _with_sole_fit(found)), key=lambda reading: -reading.points)


def _with_sole_fit(readings: list[Reading]) -> list[Reading]:
    """Adds points if only one column has the labels or the scale of the named predictions."""

    pairs = [
        (reading, model)
        for reading in readings
        for model in reading.models
        if model.says and not reading.outcome.name.is_derived
        if not (model.form is Form.AMOUNT and reading.outcome.in_unit_range)
    ]
    fitting = [reading for reading, model in pairs if model.is_good] or [
        reading for reading, model in pairs if model.form is Form.LABELS and model.fits and _is_beside(model, reading)
    ]
    fitting = list(dict.fromkeys(fitting))
    if not fitting or not all(one.outcome.is_relabelled(fitting[0].outcome) for one in fitting[1:]):
        return readings
    return [replace(one, points=one.points + 2.0 * (one in fitting)) for one in readings]


def _doubted(reading: Reading) -> Reading:
    """Predictions also track the features that they were made from, so "sex" is never taken on that alone."""
    name = reading.outcome.name
    is_named = name.outcome or any(one.link or one.is_specific for one in reading.models)
    return (
        reading
        if is_named or not name.says(Meaning.FEATURE)
        else replace(reading, points=min(reading.points, PLAUSIBLE))
    )


def _is_beside(model: Match, reading: Reading) -> bool:
    return abs(model.first.place - reading.outcome.place) == 1
