"""Fills in every role that the user left open, or asks one question."""

from dataclasses import replace

from core.problems import InputError
from core.reading.column import Column
from core.reading.labels import label_key, label_order
from core.reading.table import Table
from core.roles import evidence, names
from core.roles.columns import find_columns
from core.roles.models import (
    class_named,
    classes_in_names,
    given_class_scores,
    scale_of,
    score_models,
    without_complements,
    without_restatements,
)
from core.roles.positive import guess_positive, pointed_at, with_negated_names
from core.roles.predicted_labels import predicted_classes, with_labels
from core.roles.roles import ModelColumns, RolePicks, Roles, Task
from core.roles.task import Classes, check_class_count, classes_of, holds_labels, is_regression
from core.wording import listed, quoted


def _require_numbers(columns: list[Column], purpose: str) -> None:
    for column in columns:
        if not column.is_numeric:
            raise InputError(f"{quoted(column.name)} does not hold numbers, so it can't be {purpose}.")


def _regression(actual: Column | None, predictions: list[Column], guessed: bool, notes: list[str]) -> Roles:
    if guessed:
        predictions = (
            without_restatements([column for column in predictions if column.is_numeric], notes) or predictions
        )
    if actual is None:
        raise InputError("Regression needs a column of actual values. Pick the outcome (--actual).")
    _require_numbers([actual, *predictions], "used for regression")
    return Roles(
        Task.REGRESSION, actual.name, tuple(ModelColumns(column.name, score=column.name) for column in predictions)
    )


def _classes_without_outcomes(scores: list[Column], labels: list[Column], picks: RolePicks) -> Classes:
    found = tuple(label for label, _ in picks.class_scores) or classes_in_names(scores)
    found = found or (labels[0].labels.names if labels else (picks.positive or "Positive",))
    return Classes(tuple(sorted(found, key=label_order)), (0,) * len(found))


def _with_missing_class(classes: Classes, picks: RolePicks, labels: list[Column]) -> Classes:
    """A file with one class still needs a name for the other."""
    only = classes.names[0]
    predicted = [name for column in labels for name in predicted_classes(column, picks.same_class)]
    offered = (picks.positive, picks.negative, names.opposite_of(only), *predicted)
    other = next((name for name in offered if name and label_key(name) != label_key(only)), None)
    return replace(classes, names=(only, other), counts=(*classes.counts, 0)) if other else classes


def _with_predicted_classes(classes: Classes, models: list[ModelColumns], table: Table, picks: RolePicks) -> Classes:
    """Adds classes that never happened, but that a model without a single score predicts."""
    known = {label_key(name): (name, count) for name, count in zip(classes.names, classes.counts, strict=True)}
    for model in models:
        if model.label and not model.score:
            for name in predicted_classes(table[model.label], picks.same_class):
                known.setdefault(label_key(name), (name, 0))
    ordered = sorted(known.values(), key=lambda pair: label_order(pair[0]))
    return replace(classes, names=tuple(name for name, _ in ordered), counts=tuple(count for _, count in ordered))


def _classes_and_models(
    table: Table, actual: Column | None, predictions: list[Column], picks: RolePicks, notes: list[str]
) -> tuple[Classes, list[ModelColumns]]:
    paired = [table[name] for _, name in picks.class_scores]
    others = [column for column in dict.fromkeys(predictions) if column not in paired]
    labels = [
        c for c in others if holds_labels(c, actual, picks.task) and not (picks.scale_of((c.name,)) and c.is_numeric)
    ]
    scores = [column for column in others if column not in labels]
    _require_numbers(paired, "a class's probability")
    for column in labels:
        check_class_count(column, column.variety)
    guessed = not picks.predictions
    if guessed:
        scores = without_restatements(scores, notes)

    classes = classes_of(actual, predictions, picks) if actual else _classes_without_outcomes(scores, labels, picks)
    if not classes.names:
        raise InputError("No row has both an outcome and a prediction.")
    if len(classes.names) == 1:
        classes = _with_missing_class(classes, picks, labels)
    outcome = quoted(actual.name) if actual else table.path.name
    models = score_models(scores, _with_unseen(classes.names, scores))
    if guessed:
        models = without_complements(models, table.by_name)
    if paired:
        models.insert(0, given_class_scores(picks, paired, classes.names, outcome))
    models = [
        replace(
            model,
            scale=scale_of([table[name] for name in model.score_columns], picks.scale_of(model.score_columns), notes),
        )
        for model in with_negated_names(models, classes, actual)
    ]
    for predicted, meant in picks.same_class:
        if label_key(predicted) != label_key(meant):
            class_named(meant, classes.names, outcome)
    models = with_labels(models, labels, classes.names, table, picks, notes)
    scored = [label for model in models for label, _ in model.class_scores if label not in classes.names]
    classes = replace(classes, names=(*classes.names, *scored), counts=(*classes.counts, *[0] * len(scored)))
    return _with_predicted_classes(classes, models, table, picks), models


def _with_unseen(classes: tuple[str, ...], scores: list[Column]) -> tuple[str, ...]:
    """A class that never happened in these rows may still have its probability column."""
    in_names = classes_in_names(scores)
    known = {label_key(name) for name in classes}
    unseen = tuple(name for name in in_names if label_key(name) not in known)
    return classes + unseen if len(in_names) - len(unseen) == len(classes) else classes


def _classification(
    table: Table, actual: Column | None, predictions: list[Column], picks: RolePicks, notes: list[str]
) -> Roles:
    classes, models = _classes_and_models(table, actual, predictions, picks, notes)
    outcome = quoted(actual.name) if actual else table.path.name
    if actual and actual.labels.respelled:
        merged = listed(actual.labels.respelled)
        notes.append(f"Different spellings of {merged} (letter case, spaces, apostrophes) count as one class each.")
    if classes.strays:
        notes.append(f"Rows where {outcome} is {listed(classes.strays, joiner='or')} are left out as strays.")
    roles = Roles(
        Task.MULTICLASS,
        actual.name if actual else None,
        (),
        classes.names,
        classes.strays,
        same_class=picks.same_class,
    )

    gives_classes = all(model.label or model.class_scores for model in models)
    wants_two = picks.task is Task.BINARY or picks.positive or picks.negative
    if picks.task is Task.MULTICLASS and not wants_two and not gives_classes:
        raise InputError("Several classes need predicted labels, or a probability column for each class.")
    if gives_classes and not wants_two and (len(classes.names) > 2 or picks.task is Task.MULTICLASS):
        # Beside several classes, a single score is only the confidence in the label.
        return replace(
            roles, models=tuple(m if m.class_scores else ModelColumns(str(m.label), label=m.label) for m in models)
        )

    negative = picks.negative and class_named(picks.negative, classes.names, outcome)
    if picks.positive:
        positive = class_named(picks.positive, classes.names, outcome)
    elif negative and len(classes.names) == 2:
        positive = next(name for name in classes.names if name != negative)
    else:
        positive = guess_positive(classes, actual, models, notes)
    if negative == positive:
        raise InputError(f"{quoted(positive)} can't be both the positive and the negative class.")
    if len(classes.names) == 2:
        negative = next(name for name in classes.names if name != positive)
    for model in models:
        if model.is_confidence and (len(classes.names) > 2 or not model.scale.is_probability):
            raise InputError(f"{quoted(model.name)} can be converted only if it is a probability for two classes.")
    picks = replace(picks, negative=negative)
    models = [pointed_at(model, positive, classes, actual, table, picks, notes) for model in models]
    return replace(roles, task=Task.BINARY, models=tuple(models), positive=positive, negative=negative or None)


def _weight_note(table: Table, roles: Roles) -> list[str]:
    used = {roles.actual, *(name for model in roles.models for name in model.listed)}
    likely = next((c for c in table.columns if c.name not in used and evidence.is_likely_weight(c)), None)
    if likely is None:
        return []
    kind = "count" if names.says(likely.name, names.COUNT) else "weight"
    return [f"Every row counts once. If {quoted(likely.name)} is a row's {kind}, it can be used as such (--{kind})."]


def resolve(table: Table, picks: RolePicks) -> Roles:
    """Raises `Question` where the evidence does not decide."""
    if picks.weight and picks.count:
        raise InputError("Rows can have a weight or a count, but not both.")
    found = find_columns(table, picks)
    actual, notes = found.actual, found.notes
    for column in found.predictions:
        if not column.variety:
            raise InputError(f"{quoted(column.name)} is empty, so it can't be the prediction.")
    if picks.task is Task.REGRESSION or (actual and is_regression(actual, found.predictions, picks)):
        roles = _regression(actual, list(dict.fromkeys(found.predictions)), not picks.predictions, notes)
    else:
        roles = _classification(table, actual, found.predictions, picks, notes)
    if weight := picks.weight or picks.count:
        _require_numbers([table[weight]], "a weight or a count")
        roles = replace(roles, weight=table[weight].name, weights_are_counts=not picks.weight)
    else:
        notes += _weight_note(table, roles)
    return replace(roles, notes=tuple(notes))
