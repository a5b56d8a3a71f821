"""Fills in the roles that say how rows belong together. They change intervals and tests, and never a figure."""

from dataclasses import replace

from core.problems import InputError
from core.reading.table import Table
from core.roles.clusters import guess_cluster
from core.roles.periods import guess_time, periods_of
from core.roles.roles import NO_COLUMN, RolePicks, Roles
from core.wording import quoted

MOST_COLUMNS_TRIED = 300


def columns_in_use(roles: Roles) -> set[str | None]:
    predictions = (name for one in roles.models for name in (*one.score_columns, one.label, *one.ends))
    return {roles.actual, roles.weight, *roles.targets, *predictions}


def with_belonging(roles: Roles, table: Table, picks: RolePicks, is_other_data: bool = False) -> Roles:
    """Other data may lack a column that was in use, or bring one of its own."""
    if roles.actual is None:
        return roles
    in_use = columns_in_use(roles)
    free = [column for column in table.columns[:MOST_COLUMNS_TRIED] if column.name not in in_use]
    notes = list(roles.notes)

    def named(name: str | None, meaning: str) -> str | None:
        if not name:
            return name
        if is_other_data and not ((column := table.find(name)) and column.variety):
            notes.append(f"{table.path.name} has nothing in {quoted(name)}, which {meaning}. Intervals go without it.")
            return None
        return table[name].name

    cluster = named(picks.cluster, "said which rows belong together")
    time, offered = named(picks.time, "gave the rows' time order"), None
    if time and is_other_data:
        try:
            periods_of(table[time])
        except InputError:
            notes.append(f"The time order in {quoted(time)} can't be read here. Intervals go without it.")
            time = NO_COLUMN
    if cluster is None:
        taken, offered = guess_cluster(free)
        cluster = taken.name if taken else NO_COLUMN
    if time is None:
        time = found.name if (found := guess_time(free)) else NO_COLUMN
    return replace(
        roles,
        cluster=cluster or None,
        time=time or None,
        cluster_offered=offered.name if offered else None,
        notes=tuple(notes),
    )
