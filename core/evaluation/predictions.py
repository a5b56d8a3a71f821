"""Reads a model's columns into the arrays that its kind of evaluation holds."""

from collections.abc import Sequence
from typing import Any, assert_never

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.reading.labels import label_key
from core.reading.numbers import complement
from core.reading.table import Table
from core.roles.pairing import predicted_classes
from core.roles.roles import ModelColumns, Roles, Task
from core.roles.spellings import labels_of


def places_in(classes: Sequence[str], labels: Sequence[str]) -> list[int]:
    """The very spelling comes first, since classes such as "a" and "A" may be kept apart."""
    place = {label_key(name): index for index, name in enumerate(classes)}
    spelled = {name: index for index, name in enumerate(classes)}
    return [spelled.get(label, place.get(label_key(label), UNKNOWN)) for label in labels]


def _label_codes(table: Table, roles: Roles, name: str) -> Ints:
    """Each row's predicted place among the classes. A label that is none of them is no prediction."""
    labels = labels_of(table[name], roles.kept_apart)
    return labels.mapped(places_in(roles.classes, predicted_classes(labels.names, roles.same_class)), UNKNOWN)


def _binary_scores(table: Table, roles: Roles, model: ModelColumns) -> Floats:
    if model.score and not model.is_confidence:
        return model.score_values(table)
    codes, (positive,) = _label_codes(table, roles, str(model.label)), places_in(roles.classes, [roles.positive])
    scores = model.score_values(table) if model.score else np.ones(table.row_count)
    return np.where(codes == UNKNOWN, np.nan, np.where(codes == positive, scores, complement(scores)))


def _most_probable(scores: Sequence[Floats | None], row_count: int) -> Ints:
    best, codes = np.full(row_count, -np.inf), np.full(row_count, UNKNOWN, np.int16)
    for code, column in enumerate(scores):
        if column is not None:
            codes[(column > best) | (codes == UNKNOWN)] = code
            np.maximum(best, column, out=best)
    codes[np.isnan(best)] = UNKNOWN
    return codes


def _amounts(table: Table, name: str) -> Floats:
    """Other data may lack the ends of a prediction interval, and still has all the other figures."""
    return column.numbers if (column := table.find(name)) else np.full(table.row_count, np.nan)


def unscoped(table: Table, roles: Roles, model: ModelColumns) -> Evaluation:
    """The model's evaluation before any row has an outcome or a weight."""
    common: dict[str, Any] = {"columns": model, "truth": np.empty(0, np.int8), "counted": roles.weights_are_counts}
    match roles.task:
        case Task.BINARY:
            scores = _binary_scores(table, roles, model)
            return Binary(**common, scores=scores, positive=roles.positive, negative=roles.negative_name)
        case Task.MULTICLASS:
            places = places_in(roles.classes, [label for label, _ in model.class_scores])
            at_place = dict(zip(places, model.class_values(table).values(), strict=False))
            by_class = tuple(map(at_place.get, range(len(roles.classes))))
            codes = (
                _label_codes(table, roles, model.label) if model.label else _most_probable(by_class, table.row_count)
            )
            return Multiclass(**common, classes=roles.classes, predicted=codes, scores=by_class)
        case Task.REGRESSION:
            actual = table[roles.actual].numbers if roles.actual else np.full(table.row_count, np.nan)
            predicted = table[str(model.score)].numbers
            ends = tuple((_amounts(table, one.lower), _amounts(table, one.upper)) for one in model.intervals)
            return Regression(**common, actual=actual, predicted=predicted, outcome=roles.actual or "", ends=ends)
        case _:
            assert_never(roles.task)
