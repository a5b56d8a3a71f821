"""Says so when the figures leave out rows that have an outcome and no prediction."""

import numpy as np

from core.analysis.study import Study
from core.arrays import Ints
from core.evaluation.multiclass import Multiclass
from core.results.note import Note
from core.wording import counted, percent

NOTICEABLE_SHARE = 0.02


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
    scope, reasons = study.prepared.scope, ("no prediction", "unusable prediction")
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
