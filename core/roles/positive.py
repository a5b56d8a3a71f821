"""Which class is looked for, and, apart from that, which way each score points."""

from dataclasses import dataclass, replace

import numpy as np

from core.problems import InputError, Question, Topic
from core.reading.labels import label_key
from core.roles import tracking
from core.roles.class_names import conventional_positive, customary_positive, sought_class
from core.roles.predicted_labels import OwnLabels
from core.roles.profile import Profile
from core.roles.restatements import probabilities_behind
from core.roles.roles import HIGHER, LOWER, ModelColumns, RolePicks
from core.roles.task import Classes
from core.roles.tracking import BEYOND_CHANCE, Tracking
from core.roles.vocabulary import Meaning
from core.wording import listed, quoted

# A marker that is lower in the class looked for, by this many standard errors, is worth a question.
_SEEMS_LOWER = -2.0


def with_negated_name(model: ModelColumns, classes: Classes, actual: Profile | None, score: Profile) -> ModelColumns:
    """Under an outcome "churn" of yes and no, the score "p_not_churn" is for no."""
    usual = conventional_positive(classes.names)
    if not (usual and actual and model.score) or model.score_class:
        return model
    is_opposite = score.name.is_negated > actual.name.is_negated and score.name.link_to(actual.name) >= 1
    return replace(model, score_class=next(name for name in classes.names if name != usual)) if is_opposite else model


@dataclass(frozen=True)
class Sides:
    classes: Classes
    own: OwnLabels
    notes: list[str]

    @property
    def _customary(self) -> str | None:
        return customary_positive(self.classes.names, self.own.actual.text if self.own.actual else "")

    def _lead(self, model: ModelColumns, label: str) -> Tracking:
        """How much higher this class scores than the others."""
        if not (self.own.actual and model.score):
            return Tracking()
        return tracking.separation(self.own.actual.is_class(label), self.own.profiles[model.score].ranks)

    def _tracked_class(self, model: ModelColumns) -> str | None:
        """A model's probability is for the class that it clearly tracks. A marker may as well be low in the sick."""
        if not (model.score and model.scale.is_probability and len(self.classes.names) == 2) or model.is_confidence:
            return None
        lead = self._lead(model, self.classes.names[1])
        is_models = self.own.profiles[model.score].name.prediction
        return self.classes.names[lead.z > 0] if is_models and lead.is_real else None

    def _likeliest_first(self, model: ModelColumns) -> list[str]:
        names, counts = self.classes.names, self.classes.counts
        if len(names) == 2 and (sought := sought_class(names)):
            return sorted(names, key=lambda name: name != sought)
        is_model_score = model.score and self.own.profiles[model.score].name.prediction and len(names) <= 50
        lead = {name: self._lead(model, name).z if is_model_score else 0 for name in names}
        return sorted(names, key=lambda name: (-lead[name], counts[names.index(name)]))

    def positive(self, models: list[ModelColumns]) -> str:
        if pointed := next((model.score_class for model in models if model.score_class), None):
            return pointed
        scored = [model for model in models if model.score and not model.is_confidence]
        if len(self.classes.names) <= 2:
            if customary := self._customary:
                return customary
            high = self.own.class_of_high_scores(scored[0]) if scored else None
            if scored and scored[0].scale.is_probability and (label := high or self._tracked_class(scored[0])):
                self.notes.append(f"{quoted(label)} was taken as the positive class, as high scores point to it.")
                return label
            if high or not scored:
                sought = sought_class(self.classes.names)
                rarer = self.classes.names[int(np.argmin(self.classes.counts))]
                reason = ", being the rarer" if self.own.actual and not sought else ""
                self.notes.append(f"{quoted(sought or rarer)} was taken as the positive class{reason}.")
                return sought or rarer
        options = self._likeliest_first((scored or models)[0])
        raise Question(Topic.POSITIVE, "Which class are you looking for?", options)

    def _scored_class(self, model: ModelColumns, positive: str) -> str | None:
        if scored := self.own.class_of_high_scores(model) or model.score_class:
            return scored
        usual = self._customary if len(self.classes.names) == 2 else None
        if usual:
            # A probability named after a thing, as "prob_normal" is, need not be for 1.
            name, lead = self.own.profiles[str(model.score)].name, self._lead(model, usual)
            is_linked = self.own.actual and name.link_to(self.own.actual.name)
            is_about_a_thing = name.says(Meaning.PROBABILITY) and name.has_own_subject and not is_linked
            # Nor need a measurement, such as kidney function, be higher in those with a 1.
            is_marker = not (name.prediction or model.scale.is_probability)
            if (is_about_a_thing or is_marker) and lead.z < -BEYOND_CHANCE:
                return None
            return usual if usual == positive or self._lead(model, usual).z > 0 else None
        return self._tracked_class(model)

    def _falling_probabilities(self, model: ModelColumns, positive: str) -> Profile | None:
        """The column that shows a plain score to point the other way, as a scorecard's points do."""
        if model.scale.is_probability or self._lead(model, positive).z >= 0:
            return None
        return probabilities_behind(self.own.profiles.table, str(model.score), True, self.classes.names, positive)

    def ask_open_directions(self, models: list[ModelColumns], positive: str, picks: RolePicks) -> None:
        """Higher means positive. Where nothing says so and the values say otherwise, only the user knows."""
        unsettled = [
            model.name
            for model in models
            if model.score and not model.is_confidence and not (model.label and len(self.classes.names) > 2)
            if picks.direction_of(model.name) is None and self._scored_class(model, positive) is None
            if self._lead(model, positive).z < _SEEMS_LOWER and not self._falling_probabilities(model, positive)
        ]
        if unsettled:
            text = f"Do lower or higher values of {listed(unsettled)} point to {quoted(positive)}?"
            raise Question(Topic.DIRECTION, text, (LOWER, HIGHER), unsettled, [LOWER] * len(unsettled))

    def pointed_at(self, model: ModelColumns, positive: str, picks: RolePicks) -> ModelColumns:
        """The model as it scores the positive class."""
        if model.class_scores:
            column = {label_key(label): name for label, name in model.class_scores}.get(label_key(positive))
            column = dict(model.class_scores).get(positive, column)
            if column is None and not model.label:
                raise InputError(f"No probability column is for {quoted(positive)}. Name one with --class-score.")
            if column is None:
                return ModelColumns(str(model.label), label=model.label)
            return replace(model, name=column, score=column, lower_is_positive=bool(picks.direction_of(column)))
        if not model.score:
            return model
        if len(self.classes.names) > 2 and not model.is_confidence:
            if model.label and model.score_class != positive:
                return ModelColumns(model.label, label=model.label)
            if model.score_class not in (None, positive, picks.negative):
                scored = quoted(str(model.score_class))
                raise InputError(f"{quoted(model.name)} scores {scored}, not {quoted(positive)}.")
        if (chosen := picks.direction_of(model.name)) is not None or model.is_confidence:
            return replace(model, lower_is_positive=bool(chosen))
        if self._falling_probabilities(model, positive):
            return replace(model, lower_is_positive=True)
        label = self._scored_class(model, positive)
        if label in (None, positive):
            return model
        self.notes.append(
            f"{quoted(model.name)} scores {quoted(str(label))}, so low scores now mean {quoted(positive)}."
        )
        return replace(model, lower_is_positive=True)
