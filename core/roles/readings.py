"""Proposes whole readings of a table: each column that could be the outcome, with those that could predict it."""

from collections.abc import Sequence

from core.memo import once
from core.progress import checkpoint
from core.roles.class_columns import class_matches
from core.roles.cuts import Cuts
from core.roles.matches import Match, match
from core.roles.names import CLASSES, EXPORTED, Says
from core.roles.points import Reading, is_expected, points_for
from core.roles.profile import Profile, Profiles, in_file_order
from core.roles.ranking import ranked
from core.roles.selection import selected
from core.roles.vocabulary import Meaning

# In a wide table, columns with no telling name are tried only near the ends, where tools put outcomes and predictions.
_FIRST, _LAST, _MOST_NAMED = 20, 60, 400
_MEASURES = Meaning.TIME | Meaning.WEIGHT | Meaning.COUNT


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

    def _says(self, prediction: Profile) -> Says:
        return Says.SURELY if self._given else self._profiles.says_prediction(prediction)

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
        # A "time", a "weight" or a "count" can be what is predicted.
        measures = [one for one in pool[-_LAST:] if one.name.says_only(_MEASURES) and one.is_numeric]
        plain = [one for one in self._ends if one in pool] + verdicts + measures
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
                and self._profiles.says_prediction(one) < min(self._says(prediction), Says.LIKELY)
                and self._is_credible(prediction, one, link)
            }
            if links:
                owners[prediction] = [one for one, link in links.items() if link >= max(links.values()) - 0.1]
        return owners

    @once
    def _cuts(self) -> Cuts:
        return Cuts(self._outcomes, self._linkable)

    def _is_credible(self, prediction: Profile, outcome: Profile, link: float) -> bool:
        found = match(prediction, outcome, Says.SURELY, link)
        if not found or self._cuts.could_be_cut(outcome, found):
            return False
        return found.fits or found.tracks or outcome.name.outcome is Says.SURELY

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
            is_taken = not self._given and (profile in self._owned or self._is_anothers(profile, outcome))
            if profile in grouped or is_taken:
                continue
            says = self._says(profile)
            if profile.name.outcome is Says.SURELY and says < Says.SURELY and not is_expected(outcome):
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
        if not outcome.name.is_a_quantile and any(model.first.name.is_a_quantile for model in models):
            left = [one for one in left if not one.name.is_a_quantile]
        return all(one.is_relabelled(outcome) or one.name.prediction is Says.SURELY for one in left)

    def reading_of(self, outcome: Profile, thorough: bool = True) -> Reading:
        """Unless `thorough`, an outcome with no telling name in a wide table meets only named predictions."""
        checkpoint()
        if not outcome.variety:
            return Reading(outcome, [], [], points_for(outcome, [], [], False))
        matches = self._matches(outcome, thorough)
        models = matches if self._given else selected(matches, outcome)
        if self._cuts.was_cut(outcome, models):
            return Reading(outcome, matches, models, is_models_answer=True)
        points = points_for(outcome, matches, models, self._is_only_one_left(outcome, models))
        return Reading(outcome, matches, models, points)

    @once
    def readings(self) -> list[Reading]:
        """The best first."""
        return ranked([self.reading_of(outcome, thorough=False) for outcome in self._outcomes])
