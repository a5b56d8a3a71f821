"""Presents a model of amounts."""

import numpy as np

from core.analysis.study import Study
from core.decisions.model import Model
from core.evaluation.base import UNKNOWN
from core.evaluation.regression import Regression
from core.metrics import regression
from core.metrics.metric import Effort, Estimate, Metric
from core.results.note import Note
from core.results.plain import Json
from core.results.row_sets import RowSet
from core.results.rows import PREDICTION, Added
from core.results.sheet import Sheet
from core.results.tasks.presenter import Presenter
from core.wording import counted, percent, quoted


class Amounts(Presenter):
    title = "Amounts (regression)"
    headlines = (
        regression.r2,
        regression.mae,
        regression.rmse,
        regression.mse,
        regression.bias,
        regression.mape,
        regression.adjusted_r2,
    )
    segment_metric = regression.r2
    incomparable = (
        regression.adjusted_r2,
        regression.ss_total,
        regression.ss_explained,
        regression.ss_residual,
        regression.ss_cross,
    )

    def _meaning(self, metric: Metric, result: Estimate, model: Model) -> str:
        if metric is regression.r2:
            if result.value < 0:
                return "Always guessing the mean would do better than these predictions."
            return f"The predictions account for {percent(result.value)} of the variation."
        return f"A prediction is off by {metric.spell(result.value)} on average." if metric is regression.mae else ""

    def decision(self, model: Model) -> str:
        return f"{counted(int(np.sum(model.evaluation.truth >= UNKNOWN)))} with a predicted amount"

    def assumptions(self, study: Study) -> list[str]:
        return [f"{quoted(study.model.name)} holds predicted amounts."]

    def notes(self, model: Model) -> list[Note]:
        return []

    def verdicts(self, model: Model, in_depth: bool) -> list[str]:
        return []

    def tables(self, model: Model, figures: Sheet, effort: Effort) -> list[Sheet]:
        return [figures]

    def added_columns(self, model: Model, with_outcomes: bool) -> list[Added]:
        evaluation = model.evaluation
        assert isinstance(evaluation, Regression)
        residual = evaluation.residuals
        if not with_outcomes:
            return [Added(PREDICTION, evaluation.predicted.__getitem__)]
        return [Added("Residual", residual), Added("Absolute error", lambda rows: np.abs(residual(rows)))]

    def main_row_sets(self, study: Study) -> list[RowSet]:
        return []

    def further_row_sets(self, study: Study) -> list[RowSet]:
        return []

    def plain(self, model: Model, with_outcomes: bool, effort: Effort) -> Json:
        return {}
