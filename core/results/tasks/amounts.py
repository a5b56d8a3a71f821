"""Presents a model of amounts."""

from dataclasses import asdict

import numpy as np

from core.analysis.study import Study
from core.decisions.model import Model
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.regression import Regression
from core.metrics import misses, regression
from core.metrics.metric import Effort, Estimate, Metric
from core.results.amounts import coverage
from core.results.amounts.variation import SUMS
from core.results.note import Note
from core.results.plain import Json
from core.results.rows.columns import PREDICTION, Added
from core.results.rows.row_sets import RowSet
from core.results.sheet import Sheet
from core.results.tasks.presenter import Presenter
from core.wording import counted, percent, quoted


def _has(metric: Metric, evaluation: Regression) -> bool:
    return isinstance(metric.overall(evaluation), Estimate)


def _lean(metric: Metric, bias: Estimate) -> str:
    """A side is named only once the interval shows that it is more than noise."""
    if not bias.interval:
        return ""
    if bias.interval[0] <= 0 <= bias.interval[1]:
        return "Averaged over all the rows, predictions are not clearly high or low."
    return f"Predictions are {metric.spell(abs(bias.value))} too {'high' if bias.value > 0 else 'low'} on average."


class Amounts(Presenter):
    title = "Amounts (regression)"
    headlines = (regression.r2, regression.mae, regression.rmse, regression.mape, regression.bias)
    segment_metric = regression.r2
    incomparable = (regression.adjusted_r2, *SUMS)

    def headlines_for(self, evaluation: Evaluation) -> tuple[Metric, ...]:
        """Series differ in size, so R² flatters a forecast of several, and their errors are taken as shares."""
        assert isinstance(evaluation, Regression)
        asked = (one for one in (misses.interval_coverage, misses.within_tolerance) if one.applies_to(evaluation))
        if evaluation.series is not None and _has(regression.wape, evaluation):
            return regression.wape, regression.percent_bias, *asked, regression.mae, regression.rmse
        has_mape = _has(regression.mape, evaluation) or not evaluation.size
        usual = [one if has_mape or one is not regression.mape else regression.wape for one in self.headlines]
        adjusted = [regression.adjusted_r2] * (evaluation.predictors is not None and not evaluation.held_out)
        return *usual[:2], *asked, *usual[2:], *adjusted

    def further_metrics(self, evaluation: Evaluation) -> list[Metric]:
        first = (regression.r2, regression.adjusted_r2, regression.mse)
        return sorted(super().further_metrics(evaluation), key=lambda one: (one not in first, one in SUMS))

    def comparable_metrics(self, evaluation: Evaluation) -> list[Metric]:
        """Those that some models or rows are likely to lack come last."""
        last = [misses.interval_coverage, misses.interval_width, *{regression.mape} - {*self.headlines_for(evaluation)}]
        places: dict[Metric, int] = {one: at for at, one in enumerate(last, start=1)}
        return sorted(super().comparable_metrics(evaluation), key=lambda one: places.get(one, 0))

    def _meaning(self, metric: Metric, result: Estimate, model: Model) -> str:
        evaluation = model.regression
        if metric is misses.interval_coverage:
            return coverage.coverage_meaning(result, evaluation.columns.intervals[0])
        if metric is misses.within_tolerance and evaluation.tolerance:
            return f"Predictions within {evaluation.tolerance.in_words}."
        if metric is regression.wape:
            text = f"The misses come to {percent(result.value)} of the actual total."
            return text + " Some actual values are 0, so there is no MAPE." * (evaluation.series is None)
        if metric is regression.r2:
            if result.value < 0:
                return "Always guessing the mean would do better than these predictions."
            return f"The predictions account for {percent(result.value)} of the variation."
        if metric in (regression.bias, regression.percent_bias):
            return _lean(metric, result)
        return f"A prediction is off by {metric.spell(result.value)} on average." if metric is regression.mae else ""

    def decision(self, model: Model) -> str:
        return f"{counted(int(np.sum(model.evaluation.truth >= UNKNOWN)))} with a predicted amount"

    def assumptions(self, study: Study) -> list[str]:
        ends = (
            f"{quoted(one.lower)} and {quoted(one.upper)} are the ends of its {one.title}."
            for one in study.model.columns.intervals
        )
        return [f"{quoted(study.model.name)} holds predicted amounts.", *ends]

    def notes(self, model: Model) -> list[Note]:
        return coverage.coverage_notes(model.regression)

    def verdicts(self, model: Model, in_depth: bool) -> list[str]:
        evaluation = model.regression
        texts = [one.text() for one in coverage.coverages(evaluation, Effort.FULL if in_depth else Effort.NONE)]
        if evaluation.tolerance and isinstance(share := misses.within_tolerance.overall(evaluation), Estimate):
            texts.append(f"{percent(share.value)} of the predictions are within {evaluation.tolerance.in_words}.")
        return texts

    def tables(self, model: Model, figures: Sheet, effort: Effort) -> list[Sheet]:
        evaluation = model.regression
        return [figures, coverage.coverage_sheet(evaluation, effort)] if evaluation.ends else [figures]

    def added_columns(self, model: Model, with_outcomes: bool) -> list[Added]:
        evaluation = model.regression
        residual = evaluation.residuals
        if not with_outcomes:
            return [Added(PREDICTION, evaluation.predicted.__getitem__)]
        return [Added("Residual", residual), Added("Absolute error", lambda rows: np.abs(residual(rows)))]

    def main_row_sets(self, study: Study) -> list[RowSet]:
        evaluation = study.model.regression
        sets = ((coverage.OutsideInterval(), evaluation.ends), (coverage.BeyondTolerance(), evaluation.tolerance))
        return [rows for rows, applies in sets if applies and study.has_outcomes]

    def further_row_sets(self, study: Study) -> list[RowSet]:
        return []

    def plain(self, model: Model, with_outcomes: bool, effort: Effort) -> Json:
        intervals = [
            asdict(one.interval) | (one.plain() if with_outcomes else {})
            for one in coverage.coverages(model.regression, effort)
        ]
        return {"prediction_intervals": intervals} if intervals else {}
