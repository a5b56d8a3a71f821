"""Format version 1, which held the user's picks but not what they came to. These fields never change."""

from dataclasses import dataclass, field
from pathlib import Path

from core.decisions.goal import Goal
from core.derived.fit import Recipe
from core.evaluation.groups import GroupBy
from core.evaluation.prepare import Scenario
from core.reading.options import ReadOptions
from core.roles.roles import RolePicks


@dataclass(frozen=True)
class Picked:
    file: Path
    reading: ReadOptions = field(default_factory=ReadOptions)
    outcomes: Path | None = None
    key: str | None = None
    fits: tuple[Recipe, ...] = ()
    roles: RolePicks = field(default_factory=RolePicks)
    conditions: Scenario = field(default_factory=Scenario)
    cutoffs: tuple[tuple[str, float], ...] = ()
    focus: str | None = None
    goal: Goal | None = None
    follows_goal: bool = False
    segment: str | None = None
    segment_by: GroupBy | None = None
    segment_metric: str | None = None


@dataclass(frozen=True)
class Version1:
    analysis: Picked
    checksums: tuple[str | None, ...]
