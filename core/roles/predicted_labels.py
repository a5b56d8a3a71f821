"""Attaches a file's own predicted labels to the scores that they were made from, and learns from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.problems import InputError
from core.reading.labels import NO_LABEL, label_key
from core.reading.numbers import span_of
from core.roles import tracking
from core.roles.class_names import conventional_positive
from core.roles.pairing import predicted_classes, unmatched
from core.roles.profile import Profile, Profiles
from core.roles.roles import NO_COLUMN, ModelColumns, RolePicks, Scale
from core.roles.vocabulary import Meaning
from core.wording import counted, number, percent, quoted


@dataclass(frozen=True)
class OwnLabels:
    """`picks.same_class` includes the pairs that were evident."""

    profiles: Profiles
    actual: Profile | None
    classes: Sequence[str]
    picks: RolePicks

    def _meant(self, names: Sequence[str]) -> list[str]:
        return [label_key(name) for name in predicted_classes(names, self.picks.same_class)]

    def _is_confidence(self, model: ModelColumns, labels: Profile) -> bool:
        if not (model.score and model.scale.is_probability) or model.score_class or len(self.classes) != 2:
            return False
        score, names = self.profiles[model.score], labels.column.labels.names
        if self.picks.score_is_for == NO_COLUMN or len(names) > 2 or span_of(score.values)[0] < 0.5:
            return False
        values = model.score_values(self.profiles.table)
        if span_of(values)[0] < 0.5:
            return False
        codes = labels.column.labels.codes
        if score.name.says(Meaning.CONFIDENCE) or tracking.misfits(codes, values):
            return True
        # A cutoff gives the labels. But no probability of yes is over a half, and highest, where the label is no.
        positive, top = conventional_positive(self.classes), codes[np.nanargmax(values)]
        return bool(positive and top != NO_LABEL and self._meant(names)[top] != label_key(positive))

    def _disagreement(self, model: ModelColumns, labels: Profile) -> float:
        """The share of sampled rows on which the labels can't have come from this model."""
        values = [self.profiles[name].values for name in model.score_columns]
        if len(self.classes) <= 2 and len(labels.labels.names) <= 2:
            is_confidence = self._is_confidence(model, labels)
            score = values[0] - values[1] if model.softmax else values[0]
            wrong = tracking.misfits(labels.labels.codes, score) / len(labels.rows)
            return 0.01 if is_confidence else wrong
        if not model.class_scores:
            return 0.5 if model.score_class else 0.01
        return self._outranked(model, values, labels.labels.names, labels.labels.codes) / len(labels.rows)

    def _outranked(self, model: ModelColumns, values: list[Floats], names: Sequence[str], codes: Ints) -> int:
        """The rows whose label is not the class with the highest score."""
        column_of = {label_key(label): column for (label, _), column in zip(model.class_scores, values, strict=True)}
        top = np.full(len(codes), -np.inf)
        for column in values:
            np.fmax(top, column, out=top)
        own = (column_of.get(key) for key in self._meant(names))
        return sum(int(np.sum((codes == code) & (one < top))) for code, one in enumerate(own) if one is not None)

    def _partners(self, models: list[ModelColumns], labels: list[Profile]) -> dict[Profile, ModelColumns]:
        """Labels go with the model that they agree with best, or with the only one unless it is named for another."""

        def closeness(pair: tuple[Profile, ModelColumns]) -> tuple[float, bool]:
            subject = self.profiles[pair[1].score_columns[0]].name.subject
            return self._disagreement(pair[1], pair[0]), pair[0].name.subject != subject

        pairs = {(column, model): closeness((column, model)) for column in labels[:30] for model in models[:30]}
        partners: dict[Profile, ModelColumns] = {}
        for (column, model), (disagreement, differs) in sorted(pairs.items(), key=lambda item: item[1]):
            is_only = len(pairs) == 1 and not (differs and column.name.says(Meaning.METHOD))
            is_close = disagreement <= 0.02 or is_only or (not differs and bool(column.name.subject))
            if is_close and column not in partners and model not in partners.values():
                partners[column] = model
        return partners

    def attached(
        self, models: list[ModelColumns], labels: list[Profile], companions: list[Profile], notes: list[str]
    ) -> list[ModelColumns]:
        """Labels that no model here made are models of their own, unless they are only `companions`."""
        picks = self.picks
        if picks.score_is_for:
            column = self.profiles[picks.score_is_for]
            if not models:
                raise InputError(f"No column of scores is there to be the confidence in {quoted(column.text)}.")
            if question := unmatched(column, self.actual, self.classes, picks.same_class):
                raise question
            return [replace(model, label=column.text, is_confidence=True) if model.score else model for model in models]

        partners, alone = self._partners(models, labels + companions), list[ModelColumns]()
        for column in labels + companions:
            question = unmatched(column, self.actual, self.classes, picks.same_class)
            model = partners.get(column)
            is_confidence = bool(model and self._is_confidence(model, column))
            is_needed = is_confidence or bool(model and len(self.classes) > 2 and not model.score_class)
            is_named = bool(picks.predictions) and column in labels
            if model and (is_needed or not is_named):
                # Labels beside scores that can do without them are not worth a question.
                if question and is_needed and model.score and (column in labels or is_confidence):
                    raise question
                is_sole = len(models) == 1 and (column in labels or not model.score or len(self.classes) == 2)
                if not question and (column in labels or model.class_scores or len(self.classes) == 2):
                    labelled = replace(model, label=column.text, is_confidence=is_confidence)
                    models = [labelled if other is model else other for other in models]
                    notes += self._remarks(labelled, column) if is_confidence or is_sole else []
            elif column in labels and question and (is_named or not (models or alone)):
                raise question
            elif column in labels and not question and (is_named or not self._is_made_from(models, column)):
                alone.append(ModelColumns(column.text, label=column.text))
        order = {name: place for place, name in enumerate(picks.predictions)}
        return sorted(models + alone, key=lambda model: order.get(model.listed[0], 0))

    def _is_made_from(self, models: list[ModelColumns], labels: Profile) -> bool:
        """Labels at a second cutoff are no second model."""
        return any(self._disagreement(model, labels) == 0 for model in models[:30])

    def _remarks(self, model: ModelColumns, labels: Profile) -> list[str]:
        if model.is_confidence:
            return [
                f"{quoted(model.name)} is the confidence in whichever class {quoted(labels.text)} holds. "
                "It was converted to the probability of the positive class."
            ]
        own, rows = labels.column.labels, 0
        if len(model.class_scores) > 2:
            columns = [self.profiles.table[name].numbers for name in model.score_columns]
            rows = self._outranked(model, columns, own.names, own.codes)
        elif len(own.names) == len(self.classes) == 2:
            values = next(iter(model.class_values(self.profiles.table).values()))
            rows = tracking.misfits(own.codes, values)
        used = "labels" if len(model.class_scores) > 2 and not self.picks.positive else "scores"
        text = f"The labels in {quoted(labels.text)} contradict the scores on {counted(rows)}. The {used} were used."
        return [text] if rows else []

    def class_of_high_scores(self, model: ModelColumns) -> str | None:
        """The class that the file's own labels give to high scores, if a cutoff makes nearly all of them."""
        if not (model.score and model.label) or model.is_confidence or len(self.classes) != 2:
            return None
        score, labels = self.profiles[model.score], self.profiles[model.label]
        if len(labels.labels.names) != 2 or not tracking.gives_labels(score, labels):
            return None
        lead = tracking.separation(labels.is_class(labels.labels.names[1]), score.ranks).strength
        high = self._meant(labels.labels.names)[lead > 0]
        return next((name for name in self.classes if label_key(name) == high), None) if lead else None

    def with_own_cutoff(self, model: ModelColumns, positive: str, notes: list[str]) -> ModelColumns:
        if not (model.score and model.label) or model.is_confidence or len(self.classes) != 2:
            return model
        own, values = self.profiles.table[model.label].labels, model.score_values(self.profiles.table)
        is_flagged = own.mapped([key == label_key(positive) for key in self._meant(own.names)], NO_LABEL, np.int8)
        passed, flagged = tracking.spans_by_label(is_flagged, values)
        sign = -1 if model.lower_is_positive else 1
        least_flagged, most_passed = (flagged[0], passed[1]) if sign > 0 else (-flagged[1], -passed[0])
        if not -math.inf < most_passed < least_flagged < math.inf:
            return model
        usual = 0.5
        if not model.scale.is_probability:
            low, high = span_of(values)
            usual = 0.0 if low < 0 < high else float(np.nanmedian(values))
        if most_passed < sign * usual <= least_flagged:
            return model
        cutoff = sign * _roundest(most_passed, least_flagged) + 0.0
        shown = percent(cutoff, 10) if model.scale is Scale.PERCENT else number(cutoff, 12)
        notes.append(
            f"The first cutoff for {quoted(model.name)} is {shown}, which gives the labels in {quoted(model.label)}."
        )
        return replace(model, own_cutoff=cutoff)


def _roundest(above: float, at_most: float) -> float:
    """The number with the fewest digits in this range."""
    if above < 0 <= at_most:
        return 0.0
    middle = above / 2 + at_most / 2
    rounded = (float(f"{value:.{digits}e}") for digits in range(16) for value in (middle, at_most))
    return next((value for value in rounded if above < value <= at_most), at_most)
