"""Every choice that a user can make, as one frozen value. Undo, saving and the command line all work on it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from core.cutoffs.goal import Goal
from core.evaluation.groups import GroupBy
from core.evaluation.prepare import Conditions
from core.fitting.fit import Recipe
from core.reading.options import ReadOptions
from core.roles.choices import RoleChoices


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
    roles: RoleChoices = field(default_factory=RoleChoices)
    conditions: Conditions = field(default_factory=Conditions)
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

    def with_conditions(self, **changes: Any) -> "Analysis":
        return replace(self, conditions=replace(self.conditions, **changes))

    def with_cutoffs(self, cutoffs: dict[str, float]) -> "Analysis":
        return replace(self, cutoffs=tuple((dict(self.cutoffs) | cutoffs).items()), follows_goal=False)

    def without_goal(self) -> "Analysis":
        """Also drops the payoffs and the prevalence, which only make sense for one positive class."""
        bare = replace(self, goal=None, follows_goal=False, segment_metric=None)
        return bare.with_conditions(payoffs=(), prevalence=None)
