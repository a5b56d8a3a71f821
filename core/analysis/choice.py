"""What a choice is. The flag, the widget and the copied command all go through one description."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial, reduce
from typing import Any

from core.analysis.analysis import Analysis, Edit
from core.analysis.forms import Form


class Group(Enum):
    """The headings of `--help`. Those that need no table are applied before there is one."""

    READING = "reading the file"
    FILES = "other files, and long tables"
    COLUMNS = "what the columns mean"
    ROWS = "which rows"
    PROBABILITIES = "mending probabilities"
    CUTOFF = "choosing a cutoff"
    LOOKS = "what charts, rows and the report show"
    STYLE = "words, and the style of exported charts"

    @property
    def needs_table(self) -> bool:
        return self not in (Group.READING, Group.FILES, Group.STYLE)


def value_at(analysis: Analysis, place: str) -> Any:
    return reduce(getattr, place.split("."), analysis)


def with_value_at(owner: Any, place: str, value: Any) -> Any:
    name, _, rest = place.partition(".")
    return replace(owner, **{name: with_value_at(getattr(owner, name), rest, value) if rest else value})


def cleared(analysis: Analysis, *places: str) -> Analysis:
    blank = Analysis(analysis.file)
    for place in places:
        analysis = with_value_at(analysis, place, value_at(blank, place))
    if "goal" in places:
        analysis = replace(analysis, decisions=tuple(one.without_search() for one in analysis.decisions))
    return analysis


@dataclass(frozen=True, eq=False)
class Choice:
    """`place` is its path in an `Analysis`, and `stales` are the places that a new value clears.

    `in_force` gives what a guess has made of a choice that was left open. Choosing that changes nothing.
    `as_spelled` gives the file's own spelling of a value. `follow_up` gets the analysis before and after, and returns
    what also follows from the new value.
    """

    flag: str
    group: Group
    place: str
    form: Form
    help: str
    stales: tuple[str, ...] = ()
    in_force: Callable[[Analysis], Any] | None = None
    as_spelled: Callable[[Analysis, Any], Any] = lambda analysis, value: value
    follow_up: Callable[[Analysis, Analysis], Analysis] = lambda before, after: after

    def value(self, analysis: Analysis) -> Any:
        return value_at(analysis, self.place)

    def set(self, analysis: Analysis, value: Any) -> Analysis:
        value = self.as_spelled(analysis, value)
        if value == (self.in_force or self.value)(analysis):
            return analysis
        after = cleared(analysis, *self.stales, *["roles"] * self.place.startswith("picks."))
        return self.follow_up(analysis, with_value_at(after, self.place, value))

    def to(self, value: Any) -> Edit:
        return partial(self.set, value=value)

    def to_entry(self, name: str, value: Any) -> Edit:
        """For a choice that pairs names with values. None removes the name."""

        def edit(analysis: Analysis) -> Analysis:
            entries = dict(self.value(analysis)) | {name: value}
            return self.set(analysis, tuple(pair for pair in entries.items() if pair[1] is not None))

        return edit
