"""How many rows the figures leave out and why, and a warning when those could sway them."""

import numpy as np

from core.analysis.study import Study
from core.arrays import Ints
from core.evaluation.multiclass import Multiclass
from core.evaluation.scope import NO_OUTCOME, REFERENCE_ROW
from core.metrics.ranks import roc_auc
from core.results.note import Note
from core.wording import counted, listed, percent, quoted

NOTICEABLE_SHARE = 0.02
FEWEST_ROWS = 30
# How often a row with no outcome scores above one that has one, or else below it. A half is no difference.
LOPSIDED = 0.75
UNPREDICTED = ("no prediction", "unusable prediction")


def from_whom(study: Study, reason: str) -> str:
    """Such as " from “CRP”", to follow a reason for leaving rows out, if it is only some models' lack."""

    def lacking() -> list[str]:
        scope = study.prepared.scope
        rows = scope.status == scope.code_of(reason)
        unscored = {model.name: model.evaluation.unscored()[rows] for model in study.models}
        return [name for name, own in unscored.items() if own.any()] * (not all(map(np.all, unscored.values())))

    names = study.remembered(("lacking", reason), lacking) if reason in UNPREDICTED and len(study.models) > 1 else []
    return f" from {listed(names, most=4, joiner='or')}" * bool(names)


def _accuracy_text(study: Study, lacking: Ints) -> str:
    """For one model's labels. With several, a row that one lacks is left out for all."""
    evaluation, scenario = study.evaluation, study.analysis.scenario
    if len(study.models) > 1 or scenario.tune_on or scenario.prevalence:
        return ""
    if isinstance(evaluation, Multiclass):
        right, judged = evaluation.matrix.counts.trace(), evaluation.matrix.counts.sum()
    elif study.binary and not study.scored:
        found = study.model.counts
        right, judged = found.tp + found.tn, found.positives + found.negatives
    else:
        return ""
    more = len(lacking) if evaluation.weights is None else np.nansum(evaluation.weights[lacking])
    return f" If they count as wrong, accuracy is {percent(right / (judged + more))}, not {percent(right / judged)}."


def unpredicted_notes(study: Study) -> list[Note]:
    scope, reasons = study.prepared.scope, UNPREDICTED
    if not (study.roles.actual and study.has_outcomes and any(reason in scope.reasons for reason in reasons)):
        return []
    rows = np.flatnonzero(np.isin(scope.status, [scope.code_of(reason) for reason in reasons]))
    rows = rows[~study.table[study.roles.actual].is_blank(rows)]
    share = len(rows) / (len(rows) + scope.used)
    if share < NOTICEABLE_SHARE:
        return []
    lack = "no usable prediction" if reasons[1] in scope.reasons else "no prediction"
    whose = " from at least one model" * (len(study.models) > 1)
    text = f"The figures leave out {counted(len(rows))} ({percent(share)}) with an outcome but {lack}{whose}."
    return [Note(text + _accuracy_text(study, rows), urgent=True)]


def selective_outcome_notes(study: Study) -> list[Note]:
    """Declined applicants never get an outcome, nor do patients who were not sent for the full test."""
    if not ((evaluation := study.scored) and study.has_outcomes):
        return []
    *known, unknown = evaluation.ranking.sides
    judged = float(sum(side.total for side in known))
    share = float(unknown.total / (unknown.total + judged))
    rows = float(unknown.total) if evaluation.counted else len(unknown)
    if min(rows, evaluation.size) < FEWEST_ROWS or share < NOTICEABLE_SHARE:
        return []
    scores = unknown.quantiles(np.arange(0.5, 200) / 200)
    below = [side.weight_below(side.scores.searchsorted(scores, end)) for side in known for end in ("left", "right")]
    above = float(np.sum(below, axis=0).mean()) / 2 / judged
    if max(above, 1 - above) < LOPSIDED:
        return []
    text = (
        f"The {counted(rows)} with no outcome ({percent(share)}) are mostly those that the model finds "
        f"{'most' if above > 0.5 else 'least'} likely to be {quoted(evaluation.positive)}. The figures hold only for "
        f"the others, and {roc_auc.label} is probably lower than it would be on all the rows."
    )
    return [Note(text, urgent=True)]


def reason_text(reason: str, rows: int) -> str:
    if (lack := reason.replace("unusable ", "no usable ")).startswith("no "):
        return f"{rows:,} {'has' if rows == 1 else 'have'} {lack}"
    if reason in ("training row", REFERENCE_ROW):
        return counted(rows, reason)
    return f"{rows:,} {'of ' if reason == 'another class' else ''}{reason}"


def rows_used(study: Study) -> str:
    scope, total = study.prepared.scope, study.table.row_count
    if study.roles.actual is None:
        return f"{scope.left_out.get(NO_OUTCOME, 0):,} of {counted(total)} predicted"
    return f"{scope.used:,} of {counted(total)} used"
