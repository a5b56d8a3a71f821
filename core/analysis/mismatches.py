"""Checks that a table is what an analysis's rule was made for, and stops with the ways out if it is not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.analysis import choices
from core.analysis.analysis import Analysis, Edit
from core.analysis.carrying import with_stand_in
from core.decisions.decision import Decision
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.cutoff_text import spelled
from core.evaluation.groups import NoSuchRows
from core.evaluation.predictions import places_in
from core.evaluation.scope import filter_text, is_negated, matching, spelled_filter
from core.evaluation.spread import Spread
from core.problems import InputError
from core.reading.column import Column
from core.reading.table import Table
from core.roles import evidence
from core.roles.belonging import MOST_COLUMNS_TRIED
from core.roles.roles import NO_COLUMN, ModelColumns, Roles, Scale
from core.roles.scores import holds_scores
from core.roles.split import training_marks
from core.shapes.layout import Layout
from core.shapes.shaping import roles_for
from core.shell import spelled_flag
from core.wording import listed, number, quoted

MOST_STAND_INS = 8
# Probabilities of rare events can widen or narrow a good deal without any change of scale.
PROBABILITY_TIMES = 30


class Mismatch(InputError):
    """Each of `ways_out` is a button's text, and the edit that the button makes."""

    def __init__(self, text: str, ways_out: Sequence[tuple[str, Edit]] = ()) -> None:
        super().__init__(text)
        self.ways_out = tuple(ways_out)


class OutcomesNeeded(Mismatch):
    """One more way out is to name a file."""


class ModelFilesNeeded(Mismatch):
    """One more way out is to name the files."""


class ScaleChanged(Mismatch):
    """`old_range` holds every cutoff that makes sense on the old scale. `afresh` takes the scores as they now are."""

    def __init__(
        self,
        finding: str,
        advice: str,
        ways_out: Sequence[tuple[str, Edit]],
        old_range: tuple[float, float],
        afresh: Edit,
    ) -> None:
        super().__init__(f"{finding} {advice}", ways_out)
        self.finding, self.old_range, self.afresh = finding, old_range, afresh


def _needed(model: ModelColumns) -> tuple[str, ...]:
    return (model.score,) if model.score and not (model.is_confidence or model.softmax) else model.listed


def gone_columns(analysis: Analysis, table: Table) -> list[str]:
    """The columns of models, and the predictors of fits, that the table lacks."""
    if analysis.roles:
        needed = [name for model in analysis.roles.models for name in _needed(model)]
    else:
        needed = list(analysis.picks.predictions) if analysis.carried_from else []
    fitted = {recipe.equation.column for recipe in analysis.fits if recipe.equation}
    gone = [name for name in needed if name not in fitted and not table.find(name)]
    return list(dict.fromkeys((*gone, *(name for recipe in analysis.fits for name in recipe.lacking_in(table)))))


def _outcome_column(actual: str | None, table: Table) -> Column | None:
    """That of a file of outcomes comes before its namesake."""
    return table.find(dict(table.joined).get(actual, actual)) if actual else None


def lacks_outcome(analysis: Analysis, table: Table) -> bool:
    """Whether the table has no outcomes in the column that the analysis's rule was made with."""
    actual = analysis.roles.actual if analysis.roles else analysis.carried_from and analysis.picks.actual
    column = _outcome_column(actual, table)
    return bool(actual and not (column and column.variety))


def _check_models(analysis: Analysis, table: Table) -> None:
    for gone in gone_columns(analysis, table):
        taken = {analysis.picks.actual, *analysis.picks.predictions}
        others = [one for one in table.columns[:MOST_COLUMNS_TRIED] if one.name not in taken]
        others = [one for one in others if not evidence.is_identifier(one, len(table.columns))]
        others.sort(key=lambda one: (not evidence.lies_in_unit_range(one), not one.is_numeric))
        raise Mismatch(
            f"{table.path.name} has no column {quoted(gone)}, which this analysis takes its predictions from. "
            "If it was renamed, pick the column that takes its place (--prediction).",
            [(one.name, partial(with_stand_in, gone=gone, column=one.name)) for one in others[:MOST_STAND_INS]],
        )


def _check_outcomes_file(analysis: Analysis, table: Table) -> None:
    earlier, actual = analysis.earlier_outcomes, analysis.picks.actual
    if earlier and not (actual and table.find(actual)):
        again = [(f"Use {earlier.name} all the same", choices.OUTCOMES.to(earlier))] if earlier.exists() else []
        why = "went with other data" if again else "is no longer where it was"
        raise OutcomesNeeded(
            f"This analysis took its outcomes from {earlier.name}, which {why}. Say which file has the "
            f"outcomes of {table.path.name} (--outcomes FILE), or go without for predictions only (--outcomes=).",
            [("Predictions only", choices.OUTCOMES.to(None)), *again],
        )


def _check_model_files(analysis: Analysis, table: Table) -> None:
    if earlier := analysis.earlier_predictions:
        exist, names = all(path.exists() for path in earlier), listed(path.name for path in earlier)
        why = "which went with other data" if exist else "which can't all be found any more"
        again = [("Use the earlier files all the same", choices.PREDICTIONS_FROM.to(earlier))] * exist
        raise ModelFilesNeeded(
            f"This analysis took more predictions from {names}, {why}. Say which files have them for "
            f"{table.path.name} (--predictions-from FILE), or go on with its own alone (--predictions-from=).",
            [("This file's model only", choices.PREDICTIONS_FROM.to(())), *again],
        )


def _with_outcome_checked(roles: Roles, table: Table) -> Roles:
    assert roles.actual
    column, name = table[roles.actual], quoted(roles.actual)
    if not roles.classes:
        if not column.is_numeric:
            raise InputError(f"{table.path.name}: {name} does not hold amounts, as it did for this analysis.")
        return roles
    labels = column.labels.names
    new = [label for label, at in zip(labels, places_in(roles.classes, labels), strict=True) if at == UNKNOWN]
    if len(new) == len(labels):
        raise Mismatch(
            f"{table.path.name}: {name} holds {listed(new)}, but this analysis is about {listed(roles.classes)}."
            + f" Pick the class that stands for {quoted(roles.positive)} (--positive)." * bool(roles.positive),
            [(label, choices.POSITIVE.to(label)) for label in new[:MOST_STAND_INS] if roles.positive],
        )
    if new := [label for label in new if label not in roles.strays]:
        note = f"Rows where {name} is {listed(new, joiner='or')} are left out: this analysis has no such class."
        return replace(roles, strays=(*roles.strays, *new), notes=(*roles.notes, note))
    return roles


def _with_training_marks(roles: Roles, table: Table) -> Roles:
    """Other data may lack the column that marked training rows, or bring one of its own."""
    kept = tuple((column.name, value) for name, value in roles.training if (column := table.find(name)))
    besides = {roles.actual, *roles.targets, *(model.label for model in roles.models)}
    return replace(roles, training=kept or training_marks(table, besides))


def roles_in(analysis: Analysis, table: Table) -> tuple[Roles, Roles]:
    """The roles for the analysis to hold, and the same as they apply to this table, which may lack the outcome."""
    _check_model_files(analysis, table)
    _check_outcomes_file(analysis, table)
    _check_models(analysis, table)
    held, picks = analysis.roles, analysis.picks
    actual = held.actual if held else picks.actual
    column, is_unjudged = _outcome_column(actual, table), lacks_outcome(analysis, table)
    if is_unjudged and table.joined and not column:
        names = listed(name for name, _ in table.joined)
        raise InputError(f"The outcomes file has no column {quoted(str(actual))}. Pick among {names} (--actual).")
    if held is None:
        held = roles_for(table, analysis.layout or Layout(), replace(picks, actual=NO_COLUMN) if is_unjudged else picks)
        held = replace(held, actual=actual) if is_unjudged else held
    here = _with_training_marks(held, table) if analysis.carried_from else held
    if is_unjudged:
        note = f"{table.path.name} has no outcomes in {quoted(str(actual))}, so its rows get predictions only."
        return held, replace(here, actual=None, notes=(*held.notes, note))
    if analysis.roles is None or column is None:
        return held, here
    return held, _with_outcome_checked(replace(here, actual=column.name), table)


def without_what_is_gone(analysis: Analysis, table: Table) -> tuple[Analysis, tuple[str, ...]]:
    """Segments, and rows set aside for a search, are no part of the rule. Other data need not have them.

    Also gives a note on each that was dropped.
    """
    if not analysis.carried_from:
        return analysis, ()
    notes, pair, file = [], analysis.scenario.tune_on, table.path.name
    if analysis.segment and not table.find(analysis.segment):
        notes.append(f"{file} has no column {quoted(analysis.segment)}, so there are no segments.")
        analysis = choices.SEGMENT.set(analysis, None)
    if (name := analysis.looks.colour_by) and not table.find(name):
        notes.append(f"{file} has no column {quoted(name)}, so dots are not coloured by it.")
        analysis = choices.COLOUR_BY.set(analysis, None)
    if pair:
        try:
            applies = not matching(table, (pair,)).all() and table[str(analysis.picks.actual)].variety > 0
        except InputError:
            applies = False
        if not applies:
            notes.append(
                f"No rows of {file} are set aside for finding a cutoff, as {quoted(spelled_filter(pair))} were."
            )
            analysis = choices.TUNE_ON.set(analysis, None)
    for pair in analysis.scenario.where:
        if is_negated(pair[1]) and table.find(pair[0]) and _leaves_out_nothing(table, pair):
            notes.append(f"In every row of {file}, {filter_text(pair)}, so that filter is not needed.")
            analysis = choices.WHERE.set(analysis, tuple(one for one in analysis.scenario.where if one != pair))
    return analysis, tuple(notes)


def _leaves_out_nothing(table: Table, pair: tuple[str, str]) -> bool:
    try:
        matching(table, (pair,))
    except NoSuchRows:
        return True
    return False


def _range_of(arrays: Sequence[np.ndarray]) -> tuple[float, float]:
    return min(float(np.fmin.reduce(one)) for one in arrays), max(float(np.fmax.reduce(one)) for one in arrays)


def _has_another_scale(evaluation: Evaluation, decision: Decision | None) -> bool:
    is_probability = evaluation.columns.scale.is_probability
    low, high = _range_of(evaluation.all_scores)
    if is_probability and (low < 0 or high > 1):
        return True
    then, now = decision and decision.spread, Spread.of(evaluation.all_scores[0])
    if not (then and now):
        return False
    if not is_probability:
        return now.is_rescaled(then)
    shares_read_as_percents = evaluation.columns.scale is Scale.PERCENT and high <= 0.01 and then.high > 0.05
    return shares_read_as_percents or now.has_other_width(then, PROBABILITY_TIMES)


def check_scale(evaluation: Evaluation, analysis: Analysis, table: Table, among_several: bool) -> None:
    model, decision = evaluation.columns, analysis.decision_of(evaluation.name)
    columns = [table[name] for name in ((model.score,) if model.score else model.score_columns)]
    for column in columns:
        if column.variety and not holds_scores(column):
            raise InputError(f"{table.path.name}: {quoted(column.name)} holds text, where this analysis has numbers.")
    if not (evaluation.all_scores and _has_another_scale(evaluation, decision)):
        return
    low, high = _range_of([column.numbers for column in columns])
    old_range, unit = (0.0, 1.0), "percentages" if model.scale is Scale.PERCENT else "probabilities from 0 to 1"
    if not model.scale.is_probability and decision and decision.spread:
        old_range = decision.spread.low, decision.spread.high
        unit = f"scores from {number(old_range[0])} to {number(old_range[1])}"
    fitting = [Scale.PROBABILITY] if 0 <= low <= high <= 1 else [Scale.PERCENT] if 0 <= low <= high <= 100 else []

    def way_out(scale: Scale) -> tuple[str, Edit]:
        taken = {Scale.PROBABILITY: "probabilities", Scale.PERCENT: "percentages", Scale.SCORE: "plain scores"}[scale]
        keeps = scale.is_probability == model.scale.is_probability
        cutoff = "" if decision is None or analysis.top else ", and keep the cutoff" if keeps else ", with a new cutoff"
        return f"Take them as {taken}{cutoff}", choices.SCALE_OF.to_entry(model.score_columns[0], scale)

    rule = (
        f"the cutoff of {spelled(decision.rule.cutoff, model.scale is Scale.PERCENT, 6)}"
        if decision and not analysis.top
        else "the analysis"
    )
    flags = " or ".join(
        spelled_flag("--scale-of", f"{model.score_columns[0]}={scale}") if among_several else f"--scale {scale}"
        for scale in (*fitting, Scale.SCORE)
    )
    raise ScaleChanged(
        f"{table.path.name}: {quoted(model.name)} runs from {number(low)} to {number(high)}, but {rule} was set on "
        f"{unit}.",
        f"Say how to take the scores ({flags}{', with a new --cutoff if need be' * (not analysis.top)}).",
        [way_out(scale) for scale in (*fitting, Scale.SCORE)],
        old_range,
        way_out(Scale.PROBABILITY if Scale.PROBABILITY in fitting else Scale.SCORE)[1],
    )
