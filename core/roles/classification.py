"""The roles of a table whose outcome is a class."""

from collections.abc import Sequence
from dataclasses import replace

from core.problems import InputError, Question
from core.reading.labels import label_key, label_order
from core.roles.class_columns import Group, classes_in_names
from core.roles.class_names import class_named, opposite_of
from core.roles.columns import Found
from core.roles.models import given_class_scores, score_models, sum_note, with_scale
from core.roles.pairing import classes_of_columns, evident_pairs, predicted_classes
from core.roles.positive import Sides, with_negated_name
from core.roles.predicted_labels import OwnLabels
from core.roles.profile import Profile, Profiles
from core.roles.roles import ModelColumns, RolePicks, Roles, Task
from core.roles.spellings import labels_of, told_apart
from core.roles.task import Classes, check_class_count, classes_of, holds_labels
from core.wording import listed, quoted


def require_numbers(columns: Sequence[Profile], purpose: str) -> None:
    for column in columns:
        if not column.is_numeric:
            raise InputError(f"{quoted(column.text)} does not hold numbers, so it can't be {purpose}.")


def _classes_without_outcomes(scores: list[Profile], labels: list[Profile], picks: RolePicks) -> Classes:
    found = tuple(label for label, _ in picks.class_scores) or classes_in_names(scores)
    found = found or (labels[0].column.labels.names if labels else (picks.positive or "Positive",))
    return Classes(tuple(sorted(found, key=label_order)), (0,) * len(found))


def _with_missing_class(classes: Classes, picks: RolePicks, labels: list[Profile]) -> Classes:
    """A file with one class still needs a name for the other."""
    only = classes.names[0]
    predicted = [name for one in labels for name in predicted_classes(one.column.labels.names, picks.same_class)]
    offered = (picks.positive, picks.negative, opposite_of(only), *predicted)
    other = next((name for name in offered if name and label_key(name) != label_key(only)), None)
    return replace(classes, names=(only, other), counts=(*classes.counts, 0)) if other else classes


def _with_predicted_classes(
    classes: Classes, models: list[ModelColumns], own: OwnLabels, apart: Sequence[str]
) -> Classes:
    """Adds classes that never happened, but that have a column, or that a model without a single score predicts."""

    def key(name: str) -> str:
        return name if name in apart else label_key(name)

    known = {key(name): (name, count) for name, count in zip(classes.names, classes.counts, strict=True)}
    for model in models:
        labels = labels_of(own.profiles.table[model.label], apart).names if model.label and not model.score else ()
        for name in (*dict(model.class_scores), *predicted_classes(labels, own.picks.same_class)):
            known.setdefault(key(name), (name, 0))
    ordered = sorted(known.values(), key=lambda pair: (label_order(pair[0]), pair[0]))
    return replace(classes, names=tuple(name for name, _ in ordered), counts=tuple(count for _, count in ordered))


class _Classification:
    def __init__(self, profiles: Profiles, found: Found, picks: RolePicks) -> None:
        self.profiles, self.found, self.picks = profiles, found, picks
        self.actual, self.notes = found.actual, found.notes
        self.outcome = quoted(self.actual.text) if self.actual else profiles.table.path.name
        self.paired = [profiles[name] for _, name in picks.class_scores]
        require_numbers(self.paired, "a class's probability")
        others = [column for column in found.predictions if column not in self.paired]
        self.labels = [column for column in others if holds_labels(column, self.actual, picks)]
        self.scores = [column for column in others if column not in self.labels]
        for column in self.labels:
            check_class_count(column)
        self.apart = told_apart(self.actual, self.labels[0]) if self.actual and self.labels else ()
        self.wants_two = bool(picks.task is Task.BINARY or picks.positive or picks.negative)

    def _classes(self) -> Classes:
        if self.actual is None:
            classes = _classes_without_outcomes(self.scores, self.labels, self.picks)
        else:
            labels = labels_of(self.actual.column, self.apart) if self.apart else None
            classes = classes_of(self.actual, self.found.predictions, self.picks)
            if labels:
                classes = Classes(labels.names, tuple(labels.counts.tolist()))
                self.notes.append(f"{listed(self.apart)} are kept apart, since the model tells them apart.")
            if respelled := (labels or self.actual.column.labels).respelled:
                self.notes.append(
                    f"Different spellings of {listed(respelled)} (letter case, spaces, apostrophes) "
                    "count as one class each."
                )
        if not classes.names:
            raise InputError("No row has both an outcome and a prediction.")
        if classes.strays:
            self.notes.append(
                f"Rows where {self.outcome} is {listed(classes.strays, joiner='or')} are left out as strays."
            )
        return _with_missing_class(classes, self.picks, self.labels) if len(classes.names) == 1 else classes

    def _with_evident_pairs(self, classes: Classes) -> RolePicks:
        for predicted, meant in self.picks.same_class:
            if label_key(predicted) != label_key(meant):
                class_named(meant, classes.names, self.outcome)
        if self.picks.same_class:
            return self.picks
        columns = [*self.labels, *self.found.companions]
        columns += [self.profiles[self.picks.score_is_for]] if self.picks.score_is_for else []
        pairs = (pair for one in columns for pair in evident_pairs(one, self.actual, classes.names, self.notes))
        return replace(self.picks, same_class=tuple(dict(pairs).items()))

    def _score_models(self, classes: Classes, picks: RolePicks) -> list[ModelColumns]:
        def classes_for(group: Group) -> Sequence[str] | Question:
            labels = [*self.labels, *self.found.companions]
            return classes_of_columns(group, labels, self.actual, classes.names, picks.same_class, self.notes)

        models = [given_class_scores(picks, self.paired, classes.names, self.outcome)] if self.paired else []
        for model in score_models(self.scores, classes.names, classes_for):
            if not isinstance(model, Question):
                models.append(model)
            elif picks.predictions or not self.labels or len(classes.names) <= 2 or self.wants_two:
                raise model
        named = (with_negated_name(one, classes, self.actual, self.profiles[one.score_columns[0]]) for one in models)
        return [with_scale(model, self.profiles, picks, self.notes) for model in named]

    def _as_several(self, roles: Roles, models: list[ModelColumns]) -> Roles | None:
        """None if two classes are wanted, or are all that the models can tell."""
        picks = self.picks
        if self.wants_two or (len(roles.classes) <= 2 and picks.task is not Task.MULTICLASS):
            return None
        able = [model for model in models if model.label or model.class_scores]
        if not able or (picks.predictions and len(able) < len(models)):
            if picks.task is Task.MULTICLASS:
                raise InputError("Several classes need predicted labels, or a probability column for each class.")
            return None
        for model in able:
            self.notes += sum_note(model, self.profiles, len(roles.classes))
        # Beside several classes, a single score is only the confidence in the label.
        kept = (model if model.class_scores else ModelColumns(str(model.label), label=model.label) for model in able)
        return replace(roles, models=tuple(kept))

    def _as_two(self, roles: Roles, models: list[ModelColumns], sides: Sides) -> Roles:
        picks, names = self.picks, roles.classes
        negative = picks.negative and class_named(picks.negative, names, self.outcome)
        if picks.positive:
            positive = class_named(picks.positive, names, self.outcome)
        elif negative and len(names) == 2:
            positive = next(name for name in names if name != negative)
        else:
            positive = sides.positive(models)
        if negative == positive:
            raise InputError(f"{quoted(positive)} can't be both the positive and the negative class.")
        if len(names) == 2:
            negative = next(name for name in names if name != positive)
        if len(names) > 2 and not picks.predictions:
            # A guessed score for some third class says nothing about this one.
            models = [one for one in models if one.label or one.score_class in (None, positive, negative)] or models
        for model in models:
            if model.is_confidence and (len(names) > 2 or not model.scale.is_probability):
                raise InputError(f"{quoted(model.name)} can be converted only if it is a probability for two classes.")
        picks = replace(picks, negative=negative)
        sides.ask_open_directions(models, positive, picks)
        pointed = [sides.pointed_at(model, positive, picks) for model in models]
        started = tuple(sides.own.with_own_cutoff(model, positive, self.notes) for model in pointed)
        return replace(roles, task=Task.BINARY, models=started, positive=positive, negative=negative or None)

    def roles(self) -> Roles:
        classes = self._classes()
        picks = self._with_evident_pairs(classes)
        own = OwnLabels(self.profiles, self.actual, classes.names, picks)
        models = own.attached(self._score_models(classes, picks), self.labels, self.found.companions, self.notes)
        classes = _with_predicted_classes(classes, models, own, self.apart)
        roles = Roles(
            Task.MULTICLASS,
            self.actual.text if self.actual else None,
            (),
            classes.names,
            classes.strays,
            same_class=picks.same_class,
            kept_apart=self.apart,
        )
        sides = Sides(classes, replace(own, classes=classes.names), self.notes)
        return self._as_several(roles, models) or self._as_two(roles, models, sides)


def classification(profiles: Profiles, found: Found, picks: RolePicks) -> Roles:
    return _Classification(profiles, found, picks).roles()
