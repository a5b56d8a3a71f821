"""Every choice that a user can make, as one frozen value. Undo, saving and the command line all work on it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from core.decisions.goal import Goal
from core.derived.fit import Recipe
from core.evaluation.groups import GroupBy
from core.evaluation.prepare import Scenario
from core.reading.options import ReadOptions
from core.roles.roles import RolePicks


@dataclass(frozen=True)
class Analysis:
    """`cutoffs` pairs a model's name with its cutoff, and `focus` names the model that single views show.

    While `follows_goal` holds, the goal sets the cutoffs. Otherwise it only shades the curves.
    """

    file: Path
    reading: ReadOptions = field(default_factory=ReadOptions)
    outcomes: Path | None = None
    key: str | None = None
    fits: tuple[Recipe, ...] = ()
    roles: RolePicks = field(default_factory=RolePicks)
    scenario: Scenario = field(default_factory=Scenario)
    cutoffs: tuple[tuple[str, float], ...] = ()
    focus: str | None = None
    goal: Goal | None = None
    follows_goal: bool = False
    segment: str | None = None
    segment_by: GroupBy | None = None
    segment_metric: str | None = None

    @property
    def inputs(self) -> list[Path]:
        return [self.file, *filter(None, [self.outcomes])]

    def with_roles(self, **changes: Any) -> "Analysis":
        return replace(self, roles=replace(self.roles, **changes))

    def with_scenario(self, **changes: Any) -> "Analysis":
        return replace(self, scenario=replace(self.scenario, **changes))

    def with_cutoffs(self, cutoffs: dict[str, float]) -> "Analysis":
        return replace(self, cutoffs=tuple((dict(self.cutoffs) | cutoffs).items()), follows_goal=False)

    def without_goal(self) -> "Analysis":
        """Also drops the payoffs and the prevalence, which only make sense for one positive class."""
        bare = replace(self, goal=None, follows_goal=False, segment_metric=None)
        return bare.with_scenario(payoffs=(), prevalence=None)
