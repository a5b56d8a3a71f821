"""Everything that has been chosen, as one frozen value. It is a step of Undo, and it is the saved file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from core.analysis.style import Style
from core.decisions.decision import Decision, How
from core.decisions.goal import Goal
from core.derived.fit import Recipe
from core.derived.recalibration import Recalibration
from core.derived.valuation import Valuation
from core.evaluation.groups import GroupBy
from core.evaluation.prepare import Scenario
from core.reading.options import ReadOptions
from core.roles.logarithms import Logarithm
from core.roles.roles import Pairs, RolePicks, Roles
from core.shapes.layout import Layout
from core.wording import joined
from core.words import Words


class Axes(StrEnum):
    LOG = "log"
    LINEAR = "linear"


class Topic(StrEnum):
    """The parts of the report, besides its findings."""

    CHARTS = "charts"
    DETAILS = "details"
    DIFFERENCES = "differences"
    WEAK_SPOTS = "weak-spots"
    SEGMENTS = "segments"
    CHANGE = "change"
    TENTHS = "tenths"
    ASSUMPTIONS = "assumptions"
    RULE = "rule"
    COMMAND = "command"
    METHODS = "methods"
    ALL_CHARTS = "all-charts"
    SQL = "sql"


# The report has these only if they are asked for.
EXTRA_TOPICS = (Topic.DETAILS, Topic.TENTHS, Topic.ALL_CHARTS, Topic.SQL)


@dataclass(frozen=True)
class Looks:
    """What is shown. No figure depends on it, so changing it computes nothing.

    `focus` names the model that single views show, and `segment_metric` the figure that segments are drawn by.
    `segment_extras` join it in their table.
    Without `axes`, each chart picks its own. `colour_by` names the column that colours the dots of a scatter.
    `time_metric` is drawn for each `period`, actual and forecast for the `series`, and the spread of `drift_column`.
    `words` name the figures, and `style` is that of exported charts. The report has the extra topics that are
    `included`, and none that is `omitted`.
    """

    focus: str | None = None
    segment_metric: str | None = None
    segment_extras: tuple[str, ...] = ()
    axes: Axes | None = None
    colour_by: str | None = None
    time_metric: str | None = None
    period: GroupBy | None = None
    series: Pairs = ()
    drift_column: str | None = None
    words: Words = Words.PLAIN
    style: Style = field(default_factory=Style)
    omitted: tuple[Topic, ...] = ()
    included: tuple[Topic, ...] = ()
    report_title: str | None = None

    def reports(self, topic: Topic) -> bool:
        return topic not in self.omitted and (topic in self.included or topic not in EXTRA_TOPICS)


@dataclass(frozen=True)
class Target:
    """One of a table's several outcomes, with what was said and guessed about it. No `roles` means a question."""

    picks: RolePicks
    roles: Roles | None = None


@dataclass(frozen=True)
class Exhibit:
    """Charts and tables, named in `views`, that were added to the report. `analysis` is as it then stood.

    `is_outdated` says that it has been carried to other data since its comment was written.
    """

    title: str
    comment: str
    views: tuple[str, ...]
    analysis: "Analysis"
    is_outdated: bool = False


@dataclass(frozen=True)
class Analysis:
    """`picks` is what the user said about the columns, and `roles` what that came to once the rest was guessed.

    A study fills in `layout`, `roles`, `targets`, each model's entry in `decisions`, each fit's equation and each
    recalibration's curve where they are missing. From then on they are only applied, until an edit makes them stale.

    `carried_from` names the data that the choices were made on, if that is not `file`. `earlier_outcomes` is then the
    outcomes file that went with that data, until the user says which goes with this. `earlier_predictions` are
    the same for the files of other models. With `awaits_outcome`, the data lacks the outcome that `roles` names, and
    any column that is picked stands in for it. `not_missing` are values such as -999 that were said to be real.

    The reference is the file `reference`, or its `reference_rows`, or those rows of `file` if there is no other.
    `earlier_reference` is the file that had those rows, to fall back on if the data that it was carried to has none.

    With `top`, every model flags so many rows, in all or `per` period, whatever its cutoff. `top_set_on` names
    the other data that those two were set on.
    """

    file: Path
    reading: ReadOptions = field(default_factory=ReadOptions)
    outcomes: Path | None = None
    key: str | None = None
    fits: tuple[Recipe, ...] = ()
    picks: RolePicks = field(default_factory=RolePicks)
    roles: Roles | None = None
    recalibrations: tuple[Recalibration, ...] = ()
    scenario: Scenario = field(default_factory=Scenario)
    decisions: tuple[Decision, ...] = ()
    goal: Goal | None = None
    valuations: tuple[Valuation, ...] = ()
    top: int | None = None
    per: GroupBy | None = None
    top_set_on: str | None = None
    segment: str | None = None
    segment_by: GroupBy | None = None
    edges: tuple[float, ...] = ()
    looks: Looks = field(default_factory=Looks)
    carried_from: str | None = None
    earlier_outcomes: Path | None = None
    unmatched: str | None = None
    more_predictions: tuple[Path, ...] = ()
    earlier_predictions: tuple[Path, ...] = ()
    model_column: str | None = None
    layout: Layout | None = None
    targets: tuple[Target, ...] = ()
    awaits_outcome: bool = False
    blank_sets: str | None = None
    not_missing: tuple[str, ...] = ()
    reference: Path | None = None
    reference_rows: Pairs = ()
    earlier_reference: Path | None = None
    logarithms: tuple[tuple[str, Logarithm], ...] = ()
    exhibits: tuple[Exhibit, ...] = ()

    @property
    def data_name(self) -> str:
        """The file, or all the models' files, so that none of them passes for the whole."""
        return joined((path.name for path in (self.file, *self.more_predictions)), 3)

    @property
    def own_inputs(self) -> list[Path]:
        """Those that the figures come from."""
        return [self.file, *filter(None, [self.outcomes]), *self.more_predictions]

    @property
    def inputs(self) -> list[Path]:
        return [*self.own_inputs, *filter(None, [self.reference])]

    @property
    def joins_files(self) -> bool:
        """Whether `key` matches rows with another file's, or will once that file is named."""
        return any((self.outcomes, self.earlier_outcomes, self.more_predictions, self.earlier_predictions))

    def afresh(self) -> "Analysis":
        """With only the way to read the file, and the user's words."""
        return Analysis(self.file, self.reading, looks=Looks(words=self.looks.words))

    @property
    def is_guessed(self) -> bool:
        """Whether nothing but the way to read the file has been chosen."""
        started = all(one.how is How.START for one in self.decisions)
        unguessed = replace(self, roles=None, decisions=(), layout=None, targets=())
        return started and unguessed == self.afresh()

    def with_picks(self, **changes: Any) -> "Analysis":
        """The roles are then worked out again."""
        return replace(self, picks=replace(self.picks, **changes), roles=None)

    def with_decisions(self, decisions: Iterable[Decision]) -> "Analysis":
        """Those of models that are not in use stay, for when they are ticked again."""
        by_model = {one.model: one for one in (*self.decisions, *decisions)}
        return replace(self, decisions=tuple(by_model.values()))

    def decision_of(self, model: str) -> Decision | None:
        return next((one for one in self.decisions if one.model == model), None)


Edit = Callable[[Analysis], Analysis]
