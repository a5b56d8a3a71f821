"""What follows for an analysis when its table takes another shape."""

from dataclasses import replace

from core.analysis.analysis import Analysis
from core.analysis.choice import cleared
from core.shapes.cases import cell_of
from core.shapes.layout import Shaped
from core.shapes.shaping import picks_after

MOST_RUNS_AS_SEGMENTS = 12


def in_shape(analysis: Analysis, shaped: Shaped) -> Analysis:
    """Holds on to the layout, and speaks of the columns as they now are."""
    if shaped.questions:
        raise shaped.questions[0]
    is_new, stacked = analysis.layout != shaped.layout, shaped.layout.stacked
    analysis = replace(analysis, layout=shaped.layout, picks=picks_after(shaped, analysis.picks))
    if not is_new:
        return analysis
    renamed = [replace(one, model=name) for one in analysis.decisions for name in shaped.now_called([one.model])[:1]]
    analysis = analysis.with_decisions(one for one in renamed if not analysis.decision_of(one.model))
    if not stacked:
        return analysis
    column, scenario = shaped.table[stacked.column], analysis.scenario
    if any(shaped.table.find(name) is column for name, _ in scenario.where):
        return analysis
    if stacked.apart:
        first = cell_of(column, int((column.labels.codes >= 0).argmax())).strip()
        return replace(analysis, scenario=replace(scenario, where=(*scenario.where, (column.name, first))))
    is_room = analysis.segment is None and column.variety <= MOST_RUNS_AS_SEGMENTS
    return replace(analysis, segment=column.name) if is_room else analysis


def to_be_reshaped(analysis: Analysis) -> Analysis:
    """The layout is guessed again, and so is all that names the columns that it made."""
    return cleared(analysis, "layout", "roles", "targets", "picks.predictions", "looks.focus", "goal")


def after_model_column(before: Analysis, after: Analysis) -> Analysis:
    """A column that names models can't also filter or group the rows, except to show one run at a time."""
    named = {after.model_column, before.layout and before.layout.model_column}
    where = tuple(pair for pair in after.scenario.where if pair[0] not in named)
    after = cleared(after, "segment", "segment_by", "edges") if after.segment in named else after
    after = after if after.model_column or after.joins_files else cleared(after, "key")
    return to_be_reshaped(replace(after, scenario=replace(after.scenario, where=where)))


def after_key(before: Analysis, after: Analysis) -> Analysis:
    """With another file, the key is that file's. Otherwise it pairs the cases of a long table anew."""
    layout = after.layout
    if layout and layout.files:
        return replace(after, layout=replace(layout, file_key=after.key) if after.key else None)
    if layout and layout.long and not (after.outcomes or after.earlier_outcomes):
        return cleared(replace(after, model_column=layout.long.column), "layout", "roles", "targets")
    return after
