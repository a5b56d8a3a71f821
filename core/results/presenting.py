"""Finds a study's presenter, and adds what all the tasks share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

import numpy as np

from core.analysis.study import Study
from core.evaluation.scope import FILTERED_OUT, NO_OUTCOME, REFERENCE_ROW
from core.metrics import counts
from core.metrics.metric import Metric
from core.results.left_out import from_whom
from core.results.results import Results
from core.results.rows.columns import Added, with_unique_names
from core.results.rows.row_sets import LeftOut, RowSet
from core.results.tasks.amounts import Amounts
from core.results.tasks.presenter import Presenter
from core.results.tasks.several_classes import SeveralClasses
from core.results.tasks.two_classes import TwoClasses
from core.roles.roles import Task

LEFT_OUT_BECAUSE = "Left out because"


def presenter_of(task: Task) -> Presenter:
    match task:
        case Task.BINARY:
            return TwoClasses()
        case Task.MULTICLASS:
            return SeveralClasses()
        case Task.REGRESSION:
            return Amounts()
        case _:
            assert_never(task)


def presenter(study: Study) -> Presenter:
    return presenter_of(study.roles.task)


def comparable_metrics(study: Study) -> list[Metric]:
    """A ranking by expected value gives up some positives for money, so then money is what tells most.

    Labels have no curve, and a headline such as precision would crown a model that flags almost nothing.
    """
    metrics = presenter(study).comparable_metrics(study.evaluation)
    if study.binary and not study.analysis.top and len(study.models) > max(1, len(study.scored_models)):
        return sorted(metrics, key=lambda one: (one is not counts.value, one is not counts.balanced_accuracy))
    return sorted(metrics, key=lambda metric: metric is not counts.value) if study.valued else metrics


def metrics_to_compare(results: Results) -> Sequence[Metric]:
    return results.asked or comparable_metrics(results.study)


def added_columns(study: Study) -> list[Added]:
    """For the model in focus, and then for each other model under its name."""
    own, with_outcomes = presenter(study), study.roles.actual is not None
    columns = own.added_columns(study.model, with_outcomes)
    for model in study.models:
        if model is not study.model:
            first = own.added_columns(model, with_outcomes)[0]
            columns.append(replace(first, name=f"{first.name} ({model.name})"))
    scope = study.prepared.scope
    if set(scope.reasons) - {NO_OUTCOME}:
        # With no outcomes at all, a row that lacks one is predicted like any other.
        reasons = tuple(
            "" if one == NO_OUTCOME and not with_outcomes else one + from_whom(study, one) for one in scope.reasons
        )
        columns.append(Added(LEFT_OUT_BECAUSE, lambda rows: scope.status[rows].astype(np.int16) - 1, reasons))
    return with_unique_names(columns, study.table.names)


def listed_columns(study: Study) -> list[Added]:
    """Those of the window's table. Rows that are filtered out or of the reference are not in it to be explained."""
    is_moot = set(study.prepared.scope.reasons) <= {NO_OUTCOME, FILTERED_OUT, REFERENCE_ROW}
    return [one for one in added_columns(study) if not (is_moot and one.name == LEFT_OUT_BECAUSE)]


def main_sets(study: Study) -> list[RowSet]:
    """The sets of rows that get a button of their own."""
    sets = [RowSet(), *presenter(study).main_row_sets(study)]
    return [*sets, LeftOut(NO_OUTCOME)] if study.has_outcomes and NO_OUTCOME in study.prepared.scope.reasons else sets


def further_sets(study: Study) -> list[RowSet]:
    sets, main = presenter(study).further_row_sets(study), main_sets(study)
    if study.roles.actual or len(study.prepared.scope.reasons) > 1:
        sets += map(LeftOut, study.prepared.scope.reasons)
    return [one for one in sets if one not in main]
