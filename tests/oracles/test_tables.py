"""Tables and added columns hold the oracles' numbers, each under the right heading."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from core.metrics.metric import Effort
from core.results import sheets
from core.results.presenting import presenter
from core.results.results import Results
from core.results.segments.table import segments_sheet
from tests.oracles.cases import NEGATIVE, POSITIVE
from tests.oracles.drawn import same, says
from tests.oracles.metrics import expected


def frame(sheet):
    return pd.DataFrame(list(sheet.rows), columns=sheet.headers).set_index(sheet.headers[0], drop=False)


def column_says(texts, numbers):
    for text, number in zip(texts, numbers, strict=True):
        says(text, number)


def tables_of(run):
    study, results = run.study, Results(run.study, Effort.NONE)
    figures = sheets.figures_sheet(study.evaluation, results.applicable(study.model))
    return [frame(sheet) for sheet in presenter(study).tables(study.model, figures, Effort.NONE)]


@pytest.mark.parametrize("name", ["plain", "ties and segments", "weights", "prevalence", "lower is positive"])
def test_tenths(runs, name):
    rows, found = runs[name].case.rows, frame(sheets.tenths_sheet(runs[name].study.model.binary))
    cutoffs = rows.roc[2]
    cutoffs = cutoffs[np.unique(np.searchsorted(rows.at(cutoffs).flagged, np.arange(1, 11) / 10 - 1e-9))]
    at = rows.at(cutoffs)
    column_says(found["Top rows"], at.flagged)
    column_says(found["Positive in this tenth"], np.diff(at.tp, prepend=0) / np.diff(at.flagged, prepend=0))
    tenth = np.searchsorted(-rows.sign * cutoffs, -rows.ranks)
    if name == "prevalence":
        assert "Rows" not in found
    else:
        column_says(found["Rows"], np.bincount(tenth, rows.weights))
        column_says(found["Positives"], np.bincount(tenth, rows.weights * rows.y))
    column_says(found["Caught so far"], at.recall)
    column_says(found["Lift so far"], at.lift)
    same(rows.at(found["Cutoff"].astype(float)).flagged, at.flagged)


def test_two_classes_have_actual_down_and_predicted_across(runs):
    grid = tables_of(runs["counts"])[0]
    assert grid.columns[0] == "Actual ↓  Predicted →"
    places = ((POSITIVE, POSITIVE), (NEGATIVE, POSITIVE), (POSITIVE, NEGATIVE), (NEGATIVE, NEGATIVE))
    column_says([grid.loc[place] for place in places], runs["counts"].case.rows.cells)


def test_several_classes_have_a_grid_and_a_row_each(runs):
    run = runs["classes, counts and two models"]
    rows, (grid, _, classes) = run.case.rows, tables_of(run)
    names = list(rows.classes)
    column_says(
        grid.loc[names, names].to_numpy().ravel(), sk.confusion_matrix(rows.y, rows.predicted, **rows.weighted).ravel()
    )
    figures = sk.precision_recall_fscore_support(rows.y, rows.predicted, **rows.weighted)
    for heading, numbers in zip(("Precision", "Recall", "F1", "Rows"), figures, strict=True):
        column_says(classes.loc[names, heading], numbers)


def test_figures_side_by_side_and_by_segment(runs):
    run = runs["two models and a goal"]
    case, results = run.case, Results(run.study, Effort.NONE)
    metrics = list(results.applicable(run.study.model))
    alone, together = tables_of(run)[-1], frame(sheets.models_sheet(results, metrics))
    for texts, rows in ((alone["Value"], case.rows), *((together[rows.name], rows) for rows in case.models)):
        column_says(texts[[one.label for one in metrics]], [expected("binary", one.key, rows) for one in metrics])

    found = frame(segments_sheet(results))
    parts = {"All rows": case.rows} | {name: case.rows.only(kept) for name, kept in case.segments.items()}
    column_says(found.loc[list(parts), "Rows"], [rows.size for rows in parts.values()])
    column_says(found.loc[list(parts), "Positives"], [rows.y.sum() for rows in parts.values()])
    for model in case.models:
        own = [model, *map(model.only, case.segments.values())]
        texts = found.loc[list(parts), f"Recall: {model.name}"].str.rstrip(" ★")
        column_says(texts, [expected("binary", "recall", rows) for rows in own])


def added(run, folder):
    run.json("--rows", folder / "rows.csv")
    return pd.read_csv(folder / "rows.csv")


@pytest.mark.parametrize("name", ["ties and segments", "lower is positive", "labels"])
def test_added_columns_for_two_classes(runs, name, tmp_path):
    rows, found = runs[name].case.rows, added(runs[name], tmp_path)
    right = rows.flags == rows.y
    assert found["Model prediction"].tolist() == np.where(rows.flags, POSITIVE, NEGATIVE).tolist()
    assert found["Prediction accuracy"].tolist() == np.where(right, "Correct", "Incorrect").tolist()
    kinds = np.char.add(np.where(right, "True ", "False "), np.where(rows.flags, "positive", "negative"))
    assert found["Accuracy type"].tolist() == kinds.tolist()


def test_added_columns_for_several_classes(runs, tmp_path):
    rows, found = runs["classes"].case.rows, added(runs["classes"], tmp_path)
    assert found["Model prediction"].astype(str).tolist() == rows.predicted.tolist()
    assert found["Prediction accuracy"].tolist() == np.where(rows.y == rows.predicted, "Correct", "Incorrect").tolist()


def test_added_columns_for_amounts(runs, tmp_path):
    rows, found = runs["amounts"].case.rows, added(runs["amounts"], tmp_path)
    same(found["Residual"], rows.y - rows.predicted)
    same(found["Absolute error"], np.abs(rows.y - rows.predicted))
