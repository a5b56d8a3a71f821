"""A model's rule, and how it was chosen. This is what a saved analysis holds on to."""

from dataclasses import dataclass, replace
from enum import StrEnum

from core.decisions.goal import Condition
from core.evaluation.prepare import Scenario
from core.evaluation.rule import Cutoff
from core.evaluation.spread import Spread
from core.roles.roles import Scale
from core.words import by_words


class How(StrEnum):
    START = "start"
    HAND = "hand"
    MATCH = "match"
    GOAL = "goal"


@dataclass(frozen=True)
class Search:
    """What a search for the goal found. With a `reason`, no cutoff met it and this one came nearest.

    `rows` and `scenario` say what was searched, and `file` names the data if that is no longer the open one.
    """

    rule: Cutoff
    reason: str | None = None
    rows: float = 0
    scenario: Scenario = Scenario()  # noqa: RUF009 (it is frozen)
    file: str | None = None
    clinical_reason: str | None = None

    @property
    def why_not(self) -> str | None:
        """The reason in the words in use, which may have changed since the search."""
        return by_words(self.reason, self.clinical_reason or self.reason)

    @property
    def met(self) -> bool:
        return self.reason is None


@dataclass(frozen=True)
class Match:
    """The model and rule whose recall, or else number flagged, a cutoff was set to match, and on how many rows."""

    model: str
    rule: Cutoff
    on_recall: bool
    rows: float


@dataclass(frozen=True)
class Review:
    """A review zone from the score `start` to the cutoff.

    `floor` is what flagged and reviewed rows had to meet together, if a search set the start. `rows`, `scenario` and
    `file` then say what was searched, as they do for a `Search`.
    """

    start: float
    floor: Condition | None = None
    confidence: float | None = None
    rows: float = 0
    scenario: Scenario = Scenario()  # noqa: RUF009 (it is frozen)
    file: str | None = None


@dataclass(frozen=True)
class Decision:
    """`scale` and `spread` describe the scores that the rule is meant for. `set_on` names other data that set it."""

    model: str
    rule: Cutoff
    how: How = How.HAND
    scale: Scale | None = None
    spread: Spread | None = None
    search: Search | None = None
    set_on: str | None = None
    match: Match | None = None
    review: Review | None = None

    def moved(self, rule: Cutoff, how: How, match: Match | None = None) -> "Decision":
        return replace(self, rule=rule, how=how, set_on=None, match=match)

    def without_search(self) -> "Decision":
        how, review = How.HAND if self.how is How.GOAL else self.how, self.review and Review(self.review.start)
        return replace(self, search=None, how=how, review=review)
