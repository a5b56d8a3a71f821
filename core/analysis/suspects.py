"""Values of the columns in use that may not be what they seem: markers of a missing value, and logarithms."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.analysis.analysis import Analysis
from core.problems import Question, Topic
from core.reading.sentinels import sentinels_in
from core.reading.table import Table
from core.roles.logarithms import Logarithm, Logged, logged_among
from core.roles.profile import Profiles
from core.roles.roles import Roles, Task
from core.wording import counted, quoted

IS_MISSING, IS_REAL = "missing", "real"


@dataclass(frozen=True)
class Suspect:
    column: str
    value: str
    rows: int

    def __str__(self) -> str:
        return f"{quoted(self.column)} is {self.value} in {counted(self.rows)}, outside the range of its other values."


def suspects(analysis: Analysis, roles: Roles, table: Table) -> Iterator[Suspect]:
    # Reading a large column of classes as numbers takes time, so its classes must first look the part.
    may_hold_one = roles.task is Task.REGRESSION or any("99" in one or "888" in one for one in roles.classes)
    names = [roles.actual if may_hold_one else None, *(name for one in roles.models for name in one.score_columns)]
    names += (one.column_for(name) for one in analysis.fits if one.equation for name in one.equation.design.predictors)
    for name in dict.fromkeys(names):
        if name and (column := table.find(name)):
            yield from (Suspect(column.name, value, rows) for value, rows in sentinels_in(column).items())


def logged_in(roles: Roles, table: Table) -> Iterator[Logged]:
    if roles.task is Task.REGRESSION and roles.actual:
        profiles = Profiles.of(table)
        yield from logged_among(profiles[roles.actual], [profiles[str(one.score)] for one in roles.models])


def ask_about_logarithms(analysis: Analysis, roles: Roles, table: Table) -> None:
    answered = [table.find(name) for name, _ in analysis.logarithms]
    for logged in logged_in(roles, table):
        if table[logged.column] not in answered:
            text = f"{logged} Does it hold logarithms, to be turned back into amounts?"
            raise Question(Topic.LOGARITHM, text, (*logged.kinds, Logarithm.NONE), [logged.column])


def ask_about_suspects(analysis: Analysis, roles: Roles, table: Table) -> None:
    """Only while the roles are being guessed. Afterwards, and on other data, a marker gets a note."""
    if analysis.roles:
        return
    for suspect in () if analysis.carried_from else suspects(analysis, roles, table):
        if suspect.value not in analysis.not_missing:
            text = f"{suspect} Does that mean that the value is missing?"
            raise Question(Topic.MISSING, text, (IS_MISSING, IS_REAL), [suspect.value])
    ask_about_logarithms(analysis, roles, table)
