"""Lines the file's rows up for a capacity: which rows compete, and in which periods."""

from dataclasses import replace

import numpy as np

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.mismatches import MOST_STAND_INS, Mismatch
from core.analysis.study import Study
from core.arrays import Floats, Ints, Mask
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.binary import Binary
from core.evaluation.groups import GroupBy, groups_of
from core.evaluation.places import NO_LINE, Lineup, queue_of
from core.evaluation.prepare import Prepared
from core.evaluation.scope import training_rows
from core.progress import checkpoint
from core.reading.column import Column
from core.reading.dates import holds_dates
from core.reading.table import Table
from core.roles.belonging import MOST_COLUMNS_TRIED
from core.roles.periods import guess_time
from core.roles.roles import NO_COLUMN, Pairs, Roles
from core.shapes.layout import Layout
from core.wording import listed, quoted

FIRST_DAILY_TOP = 10


def date_columns(table: Table) -> list[Column]:
    return [column for column in table.columns[:MOST_COLUMNS_TRIED] if holds_dates(column)]


def with_daily_top(analysis: Analysis, study: Study) -> Analysis:
    """A first capacity for each day, or in all if the table has no dates."""
    dates, analysis = [one.name for one in date_columns(study.table)], choices.TOP.set(analysis, FIRST_DAILY_TOP)
    time = next((one for one in (analysis.picks.time, study.roles.time, *dates) if one in dates), None)
    return choices.PER.set(choices.TIME.set(analysis, time), GroupBy.DAY) if time else analysis


def with_time_settled(analysis: Analysis, roles: Roles, table: Table) -> Analysis:
    """A capacity for each period names its column of dates, so that other data has no say in which it is."""
    if not (analysis.top and analysis.per and roles.positive):
        return analysis
    name = analysis.picks.time
    if name is None:
        dates = date_columns(table)
        found = guess_time(dates) or (dates[0] if len(dates) == 1 else None)
        name = roles.time or (found.name if found else NO_COLUMN)
    column = table.find(name) if name else None
    if column and holds_dates(column):
        return replace(analysis, picks=replace(analysis.picks, time=column.name))
    names = [one.name for one in date_columns(table)]
    fault = f"{quoted(name)} does not hold dates" if column else f"there is no column {quoted(name)}"
    way_out = f"Pick {listed(names, joiner='or')} (--time COL), or" if names else "No column holds dates, but you can"
    raise Mismatch(
        f"{table.path.name}: the top {analysis.top:,} a {analysis.per} needs each row's date"
        f"{f', and {fault}' * bool(name)}. {way_out} flag the top of the whole file (--per=).",
        [
            *((one, choices.TIME.to(one)) for one in names[:MOST_STAND_INS]),
            (f"Flag the top {analysis.top:,} of the whole file", choices.PER.to(None)),
        ],
    )


def lining_of(analysis: Analysis) -> tuple[object, ...] | None:
    """All that the lines depend on, beyond the rows. They serve any number of places."""
    return (analysis.per, analysis.per and analysis.picks.time) if analysis.top else None


def _needs(prepared: Prepared, table: Table, training: Pairs, side: Mask) -> Floats:
    """Every row that all the models scored competes, whatever its outcome. Training rows don't, unless all are such.

    Rows that are a reference, and the rest, each have the whole capacity: only those of one `side` compete.
    """
    first = prepared.pairs[0][0]
    needs = np.ones(table.row_count) if first.weights is None else np.nan_to_num(first.weights)
    needs = needs if first.counted else np.sign(needs)
    for evaluation, _ in prepared.pairs:
        needs[evaluation.unscored()] = 0
    needs[~side] = 0
    if training and not (rows := training_rows(table, training))[side].all():
        needs[rows] = 0
    return needs


def _lines(analysis: Analysis, table: Table, needs: Floats, runs: str | None) -> Lineup:
    names: tuple[str, ...] = ("All rows",)
    codes: Ints = np.zeros(table.row_count, np.int32)
    time = analysis.per and analysis.picks.time
    if time:
        groups = groups_of(table[time], analysis.per)
        names = groups.names[:-1]
        codes = np.where(groups.codes == len(names), NO_LINE, groups.codes)
    undated = float(needs[codes == NO_LINE].sum())
    if runs and table.find(runs):  # Each run is a model of its own, with the whole capacity.
        labels = table[runs].labels
        codes = np.where((codes == NO_LINE) | (labels.codes < 0), NO_LINE, labels.codes * np.int32(len(names)) + codes)
        names = names * len(labels.names)
    return Lineup(
        analysis.per, time, names, codes.astype(np.int16 if len(names) < 2**15 - 1 else np.int32), needs, undated
    )


def queued(prepared: Prepared, analysis: Analysis, table: Table, training: Pairs, layout: Layout) -> Prepared:
    """Gives each model with scores its rows' places, if there is a capacity."""
    if not (analysis.top and isinstance(first := prepared.pairs[0][0], Binary)):
        return prepared
    runs = layout.stacked.column if layout.stacked and layout.stacked.apart else None
    lines = _lines(analysis, table, _needs(prepared, table, training, analysis.scenario.side_in(table)), runs)
    in_use = first.rows_where(first.truth >= UNKNOWN)

    def placed(own: Evaluation, tuning: Evaluation) -> tuple[Evaluation, Evaluation]:
        checkpoint()
        if not (isinstance(own, Binary) and own.has_scores):
            return own, tuning
        queue = queue_of(own.oriented(own.scores), lines, in_use)
        in_line = replace(own, places=queue.places, queue=queue)
        return in_line, in_line if tuning is own else replace(in_line, truth=tuning.truth)

    return replace(prepared, pairs=tuple(placed(*pair) for pair in prepared.pairs))
