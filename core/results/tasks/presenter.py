"""What each task must be able to say. A new task that leaves one of these out can't be made."""

from abc import ABC, abstractmethod

from core.analysis.study import Study
from core.citing import Method
from core.decisions.model import Model
from core.evaluation.base import Evaluation
from core.metrics.catalog import metrics_for
from core.metrics.counts import value
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.results.figures import caveat
from core.results.note import Note
from core.results.plain import Json
from core.results.rows.columns import Added
from core.results.rows.row_sets import RowSet
from core.results.sheet import Sheet
from core.roles.roles import ModelColumns, Scale

_SCALES = {Scale.PROBABILITY: "probabilities", Scale.PERCENT: "percentages", Scale.SCORE: "plain scores"}


def what_classifiers_hold(columns: ModelColumns) -> str:
    return _SCALES[columns.scale] if columns.score_columns else "predicted labels"


class Presenter(ABC):
    title: str
    segment_metric: Metric
    # Metrics that have a place of their own, those that lead a comparison, and those that are not worth one.
    apart: tuple[Metric, ...] = ()
    most_telling: tuple[Metric, ...] = ()
    incomparable: tuple[Metric, ...] = ()
    # Those that join the headlines in a report's first table.
    also_reported: tuple[Metric, ...] = ()

    @property
    @abstractmethod
    def headlines(self) -> tuple[Metric, ...]: ...

    def leading(self, evaluation: Evaluation) -> tuple[Metric, ...]:
        """Those that a report's findings put into words."""
        headlines = [
            one for one in self.headlines_for(evaluation) if one is not value
        ]  # Money has a verdict of its own.
        return (*headlines[:2], *self.most_telling[:1])

    def headlines_for(self, evaluation: Evaluation) -> tuple[Metric, ...]:
        """The usual headlines, unless these rows call for others."""
        return self.headlines

    def further_metrics(self, evaluation: Evaluation) -> list[Metric]:
        shown = (*self.headlines_for(evaluation), *self.apart)
        others = (one for one in metrics_for(evaluation.task) if one not in shown)
        return [metric for metric in others if metric.applies_to(evaluation)]

    def comparable_metrics(self, evaluation: Evaluation) -> list[Metric]:
        """Those worth setting side by side, the most telling first."""
        every = (*self.headlines_for(evaluation), *self.further_metrics(evaluation))
        found = [one for one in every if one not in self.incomparable]
        return [*(one for one in self.most_telling if one in found), *(m for m in found if m not in self.most_telling)]

    def meaning(self, metric: Metric, result: Result | None, study: Study) -> str:
        """What a headline figure means for the model in focus."""
        return self._meaning(metric, result, study.model) if isinstance(result, Estimate) else caveat(result)

    @abstractmethod
    def _meaning(self, metric: Metric, result: Estimate, model: Model) -> str: ...

    @abstractmethod
    def decision(self, model: Model) -> str:
        """What the model predicts, in a phrase that needs no outcomes."""

    def rule_verdicts(self, model: Model) -> list[str]:
        """What there is to say of a rule that is more than one cutoff, with or without outcomes."""
        return []

    def rule_tables(self, model: Model, effort: Effort) -> list[Sheet]:
        return []

    @abstractmethod
    def assumptions(self, study: Study) -> list[str]:
        """What the models' columns were taken to hold."""

    @abstractmethod
    def notes(self, model: Model) -> list[Note]: ...

    @abstractmethod
    def verdicts(self, model: Model, in_depth: bool) -> list[str]:
        """Conclusions beyond the figures. Those that take resampling need `in_depth`."""

    def verdict_methods(self, model: Model, in_depth: bool) -> tuple[Method, ...]:
        return ()

    @abstractmethod
    def tables(self, model: Model, figures: Sheet, effort: Effort) -> list[Sheet]:
        """The task's own tables, around that of the figures."""

    @abstractmethod
    def added_columns(self, model: Model, with_outcomes: bool) -> list[Added]:
        """The first is the one that is also added for a model that is not in focus."""

    @abstractmethod
    def main_row_sets(self, study: Study) -> list[RowSet]:
        """Those that get a button of their own."""

    @abstractmethod
    def further_row_sets(self, study: Study) -> list[RowSet]: ...

    def plain_verdicts(self, model: Model) -> Json:
        """For a model with outcomes, when the figures are not narrowed to some metrics."""
        return {}

    @abstractmethod
    def plain(self, model: Model, with_outcomes: bool, effort: Effort) -> Json:
        """A model's keys in the JSON, besides its name and its metrics."""
