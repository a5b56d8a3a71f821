"""Everything that a study comes to, as numbers. The panes, the document and the JSON all read it from here.

Each part is worked out when it is asked for, and the evaluations remember what was slow.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.analysis.siblings import Sibling, runs_of, targets_of
from core.analysis.study import Study
from core.comparison.models import Comparison, compare, side_by_side
from core.comparison.segments import Segment
from core.comparison.standing import Standing, standing
from core.decisions.decision import Search
from core.decisions.expectation import Expectation, expectation
from core.decisions.model import Model
from core.derived.fit import Fit
from core.evaluation.binary import Binary
from core.evaluation.rule import AS_PREDICTED, Cutoff
from core.memo import once
from core.metrics.catalog import Figures, measure, metrics_for
from core.metrics.counts import leading_pair
from core.metrics.metric import Effort, Metric, Undefined
from core.words import by_words

NO_TOP_IN_PARTS = Undefined("the top rows are picked among the rows in use, so see the other tabs for this")


@dataclass(frozen=True, eq=False)
class FitPart:
    """A fit's figures on its training rows or on its test rows."""

    name: str
    rows: int
    figures: Figures


@dataclass(frozen=True, eq=False)
class Results:
    """`asked` narrows every part to some metrics. The search for weak spots is made only `with_weak_spots`."""

    study: Study
    effort: Effort = Effort.FULL
    asked: Sequence[Metric] | None = None
    with_weak_spots: bool = False

    @property
    def metrics(self) -> Sequence[Metric]:
        """Those of the task, whether or not they apply. A file without outcomes has none."""
        leading = by_words((), leading_pair()) if self.study.binary else ()
        usual = list(dict.fromkeys((*leading, *metrics_for(self.study.roles.task))))
        return (self.asked or usual) if self.study.roles.actual else ()

    def figures(self, model: Model, metrics: Iterable[Metric] | None = None) -> Figures:
        return model.figures(self.metrics if metrics is None else metrics, self.effort)

    def warm_up(self) -> None:
        """For a writer of every model's figures: works out those that are slow, and remembered, on all the cores."""
        if self.effort is Effort.FULL and len(self.study.models) > 1:
            slow = [metric for metric in self.metrics if not metric.follows_cutoff]
            side_by_side(lambda model: self.figures(model, slow), self.study.models)

    def applicable(self, model: Model) -> Figures:
        return self.figures(model, self.asked or [one for one in self.metrics if one.applies_to(model.evaluation)])

    def search(self, model: Model) -> Search | None:
        """The search that put the model's cutoff where it is, if it was made on these very rows."""
        return self.study.search_here(model) if model.follows_goal else None

    def expected(self, model: Model) -> Expectation | None:
        """What the cutoff that a search found here would do on new data."""
        goal, found = self.study.analysis.goal, self.study.search_here(model)
        if not (goal and found and found.met and self.effort is Effort.FULL and isinstance(model.tuning, Binary)):
            return None
        return expectation(goal, model.tuning, found.rule, model.binary)

    def comparisons(self, metrics: Sequence[Metric] | None = None) -> list[Comparison]:
        return compare(self.study.models, self.metrics if metrics is None else metrics, self.effort, self.study.ways)

    def standing(self, metrics: Sequence[Metric]) -> Standing | None:
        """Which model is best by the first of these that all of them have. It takes tests, and so full effort."""
        study = self.study
        is_contest = len(study.models) > 1 and study.has_outcomes and self.effort is Effort.FULL
        return standing(study.models, metrics, study.ways) if is_contest else None

    @property
    def segments(self) -> Sequence[Segment]:
        return self.study.segments.parts if self.study.segments else ()

    @once
    def targets(self) -> list[Sibling]:
        return targets_of(self.study)

    @once
    def runs(self) -> list[Sibling]:
        return runs_of(self.study)

    def fit_parts(self, fit: Fit, metrics: Sequence[Metric]) -> list[FitPart]:
        decision = self.study.analysis.decision_of(fit.equation.column)
        rule = decision.rule if decision else Cutoff(0.5) if fit.positive else AS_PREDICTED
        unruled: Figures = {one: NO_TOP_IN_PARTS for one in metrics if one.follows_cutoff and self.study.model.capacity}
        return [
            FitPart(name, int(evaluation.size), measure(evaluation, rule, metrics, self.effort) | unruled)
            for name, evaluation in (("train", fit.train), ("test", fit.test))
            if evaluation
        ]
