"""An analysis carried out: what every view, export and command reads."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from threading import Lock

from core.analysis.analysis import Analysis
from core.analysis.source import Source
from core.comparison.chosen_again import Ways, ways_of
from core.comparison.segments import Breakdown, Segments
from core.decisions.decision import Review, Search
from core.decisions.goal import FLAGGED, cutoff_metric
from core.decisions.model import Model
from core.derived.recalibration import Recalibrated
from core.derived.valuation import Valued
from core.evaluation.base import Evaluation, Value
from core.evaluation.binary import Binary
from core.evaluation.prepare import Prepared
from core.evaluation.rule import Top
from core.memo import once
from core.metrics.counts import value
from core.reading.column import Column
from core.reading.table import Table
from core.roles.roles import NO_COLUMN, Roles
from core.roles.time_axis import guess_axis


@dataclass(frozen=True, eq=False)
class Study:
    """Its `analysis` is complete, with nothing left to guess, search or fit. `roles` are as they apply to the table.

    A new cutoff or a new look makes a new study around the same prepared arrays, at no cost. `dropped` has a note on
    each choice that this data had no use for. `table` and `roles` include what the `derived` models add.
    """

    analysis: Analysis
    source: Source
    table: Table
    roles: Roles
    prepared: Prepared
    segments: Segments | None = None
    dropped: tuple[str, ...] = ()
    derived: tuple[Recalibrated | Valued, ...] = ()

    @property
    def recalibrated(self) -> tuple[Recalibrated, ...]:
        return tuple(one for one in self.derived if isinstance(one, Recalibrated))

    @property
    def valued(self) -> tuple[Valued, ...]:
        return tuple(one for one in self.derived if isinstance(one, Valued))

    @once
    def models(self) -> tuple[Model, ...]:
        decisions = {one.model: one for one in self.analysis.decisions}
        made = {one.model.name: one for one in self.recalibrated}
        top, per = self.analysis.top, self.analysis.per
        capacity = Top(top, per, per and self.analysis.picks.time) if top else None
        return tuple(
            Model(
                own,
                tuning,
                decisions[own.name] if _needs_rule(own) else None,
                self.source.fit_of(own.name),
                made.get(own.name),
                capacity if _needs_rule(own) else None,
                next((one for one in self.valued if one.model == own.columns), None),
            )
            for own, tuning in self.prepared.pairs
        )

    @once
    def model(self) -> Model:
        """The one in focus."""
        return next((one for one in self.models if one.name == self.analysis.looks.focus), self.models[0])

    @property
    def scored_models(self) -> list[Model]:
        """Those that have a cutoff."""
        return [model for model in self.models if model.decision]

    @property
    def evaluation(self) -> Evaluation:
        return self.model.evaluation

    @property
    def binary(self) -> Binary | None:
        return self.evaluation if isinstance(self.evaluation, Binary) else None

    @property
    def scored(self) -> Binary | None:
        """The evaluation in focus, if it has a cutoff."""
        return self.binary if self.model.decision else None

    @property
    def has_outcomes(self) -> bool:
        return self.evaluation.size > 0

    @property
    def time_column(self) -> Column | None:
        picked = self.analysis.picks.time
        if name := self.roles.time or picked:
            return self.table.find(name)
        return None if picked == NO_COLUMN else self.remembered("time axis", lambda: guess_axis(self.table, self.roles))

    @once
    def breakdowns(self) -> tuple[Breakdown, ...]:
        assert self.segments
        return tuple(map(self.segments.under, self.models))

    @property
    def breakdown(self) -> Breakdown:
        """That of the model in focus."""
        return self.breakdowns[self.models.index(self.model)]

    @once
    def ways(self) -> Ways:
        """How the cutoffs were chosen, for those that the rows in use chose."""
        goal = self.analysis.goal
        if self.analysis.top:
            return {}
        return ways_of(
            self.models, {one.name: goal for one in self.models if goal and one.follows_goal and self.search_here(one)}
        )

    def of_only(self, model: str) -> "Study":
        """On the same rows, without the other models."""
        pairs = tuple(pair for pair in self.prepared.pairs if pair[0].name == model)
        return replace(self, prepared=replace(self.prepared, pairs=pairs))

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """For what only the rows in use decide, and neither a cutoff nor a look. Jobs that ask at once share it."""
        first, key = self.prepared.pairs[0][0], (key, len(self.prepared.pairs))  # `of_only` shares the memo.
        with nullcontext() if key in first.memo else first.memo.setdefault((key, Lock), Lock()):
            return first.remembered(key, compute)

    def has_rows_of(self, found: Search | Review, model: Model) -> bool:
        """Whether that was found on the very rows that a search would now use, whatever the stakes."""
        then, now = (
            (one.where, one.tune_on, one.reference_rows, one.is_reference)
            for one in (found.scenario, self.analysis.scenario)
        )
        return (found.file, found.rows, then) == (None, model.tuning.size, now)

    def _still_holds(self, found: Search | Review, model: Model, keys: Iterable[str]) -> bool:
        """Whether the rows are the same, and those stakes that the model's scores or these figures depend on."""
        then, now = found.scenario, self.analysis.scenario
        metrics = [cutoff_metric(key) for key in keys if key != FLAGGED]
        takes_payoffs = model.valued or value in metrics
        takes_prevalence = model.valued or not all(metric.within_class for metric in metrics)
        differ = (takes_payoffs and then.payoffs != now.payoffs) or (
            takes_prevalence and then.prevalence != now.prevalence
        )
        return self.has_rows_of(found, model) and not differ

    def search_here(self, model: Model) -> Search | None:
        """The model's search for the goal, if another one would now find the same."""
        search, goal = model.decision and model.decision.search, self.analysis.goal
        keys = (goal.maximize, *(one.key for one in goal.conditions)) if goal else ()
        return search if search and self._still_holds(search, model, keys) else None

    def review_found_here(self, model: Model) -> Review | None:
        """The same for a review zone that a search set."""
        review = None if model.capacity else model.decision and model.decision.review
        return review if review and review.floor and self._still_holds(review, model, [review.floor.key]) else None

    def set_on(self, model: Model) -> str | None:
        """The other data that the model's rule comes from, unless it has been changed here."""
        if model.capacity:
            return self.analysis.top_set_on
        return model.decision.set_on if model.decision else self.analysis.carried_from

    def is_flattered(self, model: Model) -> bool:
        """Whether the cutoff was searched for in this file, with no rows set aside for that."""
        search = model.decision.search if model.decision and model.follows_goal else None
        return bool(search and not search.file and not search.scenario.tune_on)


def _needs_rule(evaluation: Evaluation) -> bool:
    return isinstance(evaluation, Binary) and evaluation.has_scores
