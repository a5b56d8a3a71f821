"""Finds the charts and tables that an exhibit names."""

from collections.abc import Sequence

from core.analysis.study import Study
from core.charts.catalog import kinds_for
from core.charts.chart import KINDS, ChartKind
from core.document import segments_title
from core.problems import InputError
from core.report.tables import TABLES, TableKind
from core.wording import quoted

ViewKind = ChartKind | TableKind


def views_for(study: Study) -> list[ViewKind]:
    return [*kinds_for(study), *(kind for kind in TABLES.values() if kind.applies(study))]


def view_named(name: str, study: Study) -> ViewKind:
    kind = KINDS.get(name) or TABLES.get(name)
    if kind and kind.applies(study):
        return kind
    cause = f"The view {quoted(name)} does not apply here." if kind else f"There is no view {quoted(name)}."
    raise InputError(f"{cause} The views for this file are: {', '.join(one.name for one in views_for(study))}.")


def title_of(name: str) -> str:
    """Says whether it is a chart or a table, since some come as both."""
    if kind := KINDS.get(name):
        return f"{kind.title} (chart)"
    return f"{TABLES[name].title} (table)" if name in TABLES else name


def usual_title(kinds: Sequence[ViewKind], study: Study) -> str:
    """For an exhibit that was given none."""
    if study.segments and any(kind.name.startswith("segment") for kind in kinds):
        return segments_title(study)
    return kinds[0].title
