"""Presents a model of several classes."""

from dataclasses import replace

import numpy as np

from core.analysis.study import Study
from core.arrays import Ints
from core.decisions.model import Model
from core.evaluation.base import UNKNOWN
from core.metrics import classes
from core.metrics.metric import Effort, Estimate, Metric
from core.results.figures import value_text
from core.results.note import Note
from core.results.plain import Json, plain_result
from core.results.rows.columns import ACCURACY, BLANK, PREDICTION, Added, Rows
from core.results.rows.row_sets import Correct, InClassCell, RowSet
from core.results.sheet import Sheet
from core.results.sheets import classes_sheet, confusion_sheet
from core.results.tasks.presenter import Presenter, what_classifiers_hold
from core.wording import amount, counted, listed, quoted
from core.words import worded

MOST_CLASSES_IN_A_TABLE = 12
MOST_ROW_SETS = 50


class SeveralClasses(Presenter):
    title = "Several classes"
    headlines = (classes.accuracy, classes.balanced_accuracy, classes.f1_macro)
    segment_metric = classes.accuracy

    def _meaning(self, metric: Metric, result: Estimate, model: Model) -> str:
        if metric is not classes.accuracy:
            return metric.meaning
        matrix = model.multiclass.matrix
        sizes = matrix.counts.sum(1)
        share = value_text(metric, replace(result, value=sizes.max() / sizes.sum()))
        return (
            f"{amount(matrix.counts.trace())} of {amount(sizes.sum())} rows were predicted correctly. "
            f"Always saying {quoted(matrix.labels[sizes.argmax()])} gets {share}."
        )

    def decision(self, model: Model) -> str:
        return f"{counted(int(np.sum(model.evaluation.truth >= UNKNOWN)))} with a predicted class"

    def assumptions(self, study: Study) -> list[str]:
        return [f"{quoted(study.model.name)} holds {what_classifiers_hold(study.model.columns)}."]

    def notes(self, model: Model) -> list[Note]:
        matrix, notes = model.multiclass.matrix, []
        for axis, never, figure in ((0, "is never predicted", "{precision}"), (1, "never really occurs", "{recall}")):
            totals = zip(matrix.labels, matrix.counts.sum(axis), strict=True)
            if absent := [label for label, total in totals if not total]:
                subject = listed(absent) if len(absent) == 1 else f"Each of {listed(absent)}"
                notes.append(Note(f"{subject} {never}, so its {worded(figure)} counts as 0 in the averages."))
        return notes

    def verdicts(self, model: Model, in_depth: bool) -> list[str]:
        return []

    def tables(self, model: Model, figures: Sheet, effort: Effort) -> list[Sheet]:
        evaluation = model.multiclass
        tables = [figures, classes_sheet(evaluation, effort)]
        if len(evaluation.classes) <= MOST_CLASSES_IN_A_TABLE:
            tables.insert(0, confusion_sheet(evaluation.matrix.labels, evaluation.matrix.counts.tolist()))
        return tables

    def added_columns(self, model: Model, with_outcomes: bool) -> list[Added]:
        evaluation = model.multiclass
        truth, predicted = evaluation.truth, evaluation.predicted

        def accuracy(rows: Rows) -> Ints:
            return np.where(truth[rows] < 0, np.int8(BLANK), truth[rows] == predicted[rows])

        columns = [Added(PREDICTION, predicted.__getitem__, evaluation.classes)]
        return columns + [Added(ACCURACY, accuracy, ("Incorrect", "Correct"))] * with_outcomes

    def main_row_sets(self, study: Study) -> list[RowSet]:
        return [Correct(True), Correct(False)] if study.has_outcomes else []

    def further_row_sets(self, study: Study) -> list[RowSet]:
        return [InClassCell((), (code,)) for code in range(min(len(study.roles.classes), MOST_ROW_SETS))]

    def plain(self, model: Model, with_outcomes: bool, effort: Effort) -> Json:
        if not with_outcomes:
            return {}
        evaluation = model.multiclass
        matrix = evaluation.matrix
        by_class = classes.class_figures(evaluation, effort) if matrix.labels else ()
        return {
            "confusion": {"labels": matrix.labels, "matrix": matrix},
            "classes": [
                {"label": label, "metrics": {key: plain_result(result) for key, result in figures.items()}}
                for label, figures in zip(matrix.labels, by_class, strict=True)
            ],
        }
