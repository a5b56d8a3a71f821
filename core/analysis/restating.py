"""What follows when two columns hold one score: they flag the same rows, and either has the other's probabilities."""

from dataclasses import replace

import numpy as np

from core.analysis.analysis import Analysis
from core.analysis.study import Study
from core.arrays import Floats, Mask
from core.decisions.decision import Decision, How, Review
from core.decisions.model import Model
from core.evaluation.base import Evaluation
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.rule import Cutoff
from core.metrics.metric import Estimate
from core.metrics.ranks import roc_auc
from core.reading.numbers import span_of
from core.reading.table import Table
from core.roles.models import with_scale
from core.roles.profile import Profiles
from core.roles.restatements import probabilities_behind, step_between
from core.roles.roles import ModelColumns, Roles, Scale

_PROBABILITIES = "probabilities"


def _as_probabilities(evaluation: Binary, table: Table, roles: Roles) -> Binary | None:
    own = evaluation.columns
    column = probabilities_behind(table, str(own.score), own.lower_is_positive, roles.classes, roles.positive)
    if column is None:
        return None
    scale = Scale.PROBABILITY if column.in_unit_range else Scale.PERCENT
    values = scale.read(column.column)
    low, high = span_of(values)
    if low < 0 or high > 1 or np.isnan(values[evaluation.judged]).any():
        return None
    found = replace(evaluation, columns=ModelColumns(column.text, column.text, scale=scale), scores=values)
    found.warm_up()
    return found


def look_for_probabilities(evaluation: Evaluation, table: Table, roles: Roles) -> None:
    """Does the slow part of `with_probabilities`, once."""
    if (
        isinstance(evaluation, Binary)
        and evaluation.has_scores
        and evaluation.size
        and not evaluation.has_probabilities
    ):
        evaluation.remembered(_PROBABILITIES, lambda: _as_probabilities(evaluation, table, roles))


def with_probabilities(evaluation: Binary) -> Binary:
    """A plain score as the probabilities that the file has for it. Any other model is left as it is."""
    found: Binary = evaluation.memo.get(_PROBABILITIES) or evaluation
    return found


def probability_model(study: Study) -> Model | None:
    """The model in focus as probabilities, if it has any. It is for figures that need no cutoff."""
    own = study.binary and with_probabilities(study.binary)
    return study.model.on(own) if own and own.has_probabilities else None


def _edge_of(flagged: Mask, ranked: Floats) -> float:
    """The cutoff that flags these rows. Rows that rounding has tied go the way that most of them went."""
    if not flagged.any():
        return FLAG_NOTHING
    edge = np.nanmin(ranked[flagged])
    beyond = ranked[ranked > edge]
    return float(beyond.min() if flagged[ranked == edge].mean() < 0.5 and len(beyond) else edge)


def with_the_same_rows_flagged(analysis: Analysis, study: Study, name: str) -> Analysis:
    """If the column restates the score in focus, it takes over that one's direction, and any cutoff that was chosen."""
    old, decision, profiles = study.scored, study.model.decision, Profiles.of(study.table)
    if not (old and decision and old.columns.score) or old.columns.is_confidence or study.model.is_derived:
        return analysis
    area = roc_auc.overall(old)
    step = step_between(profiles[old.columns.score].values, profiles[name].values)
    if not step or (isinstance(area, Estimate) and area.value < 0.5):
        return analysis
    is_lower = old.columns.lower_is_positive == (step > 0)
    if is_lower or analysis.picks.direction_of(name):
        analysis = analysis.with_picks(directions=tuple((dict(analysis.picks.directions) | {name: is_lower}).items()))
    if decision.how is How.START and not (decision.review or decision.set_on):
        return analysis
    scale = with_scale(ModelColumns(name, name), profiles, analysis.picks, []).scale
    sign, earlier = -1 if is_lower else 1, analysis.decision_of(name)
    ranked = sign * scale.read(study.table[name])

    def restated(cutoff: float, as_it_was: float | None = None) -> float:
        flagged = Cutoff(cutoff).flags(old) & ~np.isnan(ranked)
        if as_it_was is not None and np.array_equal(flagged, ranked >= sign * as_it_was):
            return as_it_was
        return sign * _edge_of(flagged, ranked)

    rule = Cutoff(restated(decision.rule.cutoff, earlier.rule.cutoff if earlier else None))
    review = decision.review and Review(restated(decision.review.start))
    return analysis.with_decisions([Decision(name, rule, scale=scale, set_on=decision.set_on, review=review)])
