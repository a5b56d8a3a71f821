"""The report's first table: the few figures that this study turns on, for each model and for the reference."""

from collections.abc import Iterator
from dataclasses import replace

from core.analysis.study import Study
from core.comparison.standing import deciding_metric
from core.decisions.goal import FLAGGED, cutoff_metric
from core.decisions.model import Model
from core.metrics import counts, ranks
from core.metrics.metric import Estimate, Metric
from core.metrics.probability import brier
from core.metrics.rates import actual_rate, predicted_rate
from core.results.against_reference import (
    has_both_outcomes,
    movements_of,
    movements_sheet,
    usable_reference,
    verdict_word,
)
from core.results.figures import label_of
from core.results.in_full import rule_of
from core.results.over_time import time_metric
from core.results.presenting import comparable_metrics, presenter
from core.results.results import Results
from core.results.rules.second_cutoff import second_figure_rows
from core.results.sheet import Entry, Figure, Sheet
from core.wording import capitalised
from core.words import by_words, worded

_FLAGS_OTHERWISE = (
    "The share flagged has changed, which by itself moves {recall} and specificity, and makes the model no better or "
    "worse."
)
_LIKELIHOOD_RATIOS = (counts.positive_likelihood_ratio, counts.negative_likelihood_ratio)


def _deciding_metrics(study: Study) -> Iterator[Metric]:
    """Those that a verdict or a choice rests on: money, the contest of models, the goal, and the reference."""
    if study.binary and study.binary.payoffs:
        yield counts.value
    if len(study.models) > 1 and (metric := deciding_metric(study.models, comparable_metrics(study))):
        yield metric
    if (goal := study.analysis.goal) and study.model.follows_goal:
        yield from (cutoff_metric(key) for key in (goal.maximize, *(c.key for c in goal.conditions)) if key != FLAGGED)
    if has_both_outcomes(study):
        yield time_metric(study)


def _further_metrics(study: Study) -> Iterator[Metric]:
    """Those that a clinician, a recalibration or a check against a reference calls for."""
    if not study.binary:
        return
    yield from by_words((), _LIKELIHOOD_RATIOS)
    yield from [brier] * bool(study.recalibrated)
    if has_both_outcomes(study):
        if not study.model.capacity:
            yield from (*by_words((ranks.gini, ranks.ks), ()), counts.flagged_share, predicted_rate)
        yield actual_rate


def main_metrics(study: Study) -> list[Metric]:
    own = presenter(study)
    usual = (*own.headlines_for(study.evaluation), *own.also_reported)
    found = dict.fromkeys((*_deciding_metrics(study), *usual, *_further_metrics(study)))
    if study.binary and has_both_outcomes(study):  # It moves with the actual rate, whatever the model does.
        found = {one: None for one in found if one is not counts.accuracy or one in _deciding_metrics(study)}
        if study.model.capacity and counts.specificity not in (*_deciding_metrics(study), *counts.leading_pair()):
            found.pop(counts.specificity, None)  # With the same places, it moves with the number of rows.
    return [metric for metric in found if any(metric.applies_to(model.evaluation) for model in study.models)]


def _beside_reference(sheet: Sheet, results: Results, metrics: list[Metric | None], twin: Model) -> Sheet:
    """The model in focus gets the reference's figures before its own, and the verdicts after them."""
    study, reference = results.study, usable_reference(results.study)
    assert reference
    at, movements = 1 + study.models.index(study.model), movements_of(results, study.model)
    verdicts = {one.metric: verdict_word(one, movements) for one in movements if one.p_value is not None}
    figures = twin.figures(filter(None, metrics), results.effort)
    whose = f"{study.model.name}, " * (len(study.models) > 1)
    now = study.table.path.name if study.analysis.reference else "the other rows"
    names = (whose + name if whose or study.analysis.reference else capitalised(name) for name in (reference.name, now))
    rows = []
    for metric, row in zip(metrics, sheet.entries, strict=True):
        before = Figure(metric, figures[metric]) if metric else row[at] if isinstance(row[at], str) else ""
        rows.append((*row[:at], before, row[at], verdicts.get(metric, "") if metric else "", *row[at + 1 :]))
    headers = (*sheet.headers[:at], *names, "Change", *sheet.headers[at + 1 :])
    in_full = movements_sheet(movements, study.model, results.effort, list(filter(None, metrics)))
    note = in_full.note
    if verdicts.get(counts.flagged_share) in ("Higher", "Lower"):
        note = f"{worded(_FLAGS_OTHERWISE)} {note}".strip()
    return replace(sheet, headers=headers, entries=tuple(rows), methods=in_full.methods, note=note)


def main_figures(results: Results) -> Sheet:
    """A column for each model. A figure that no model has, such as adjusted R² without its predictors, is left out."""
    study = results.study
    asked = results.asked or main_metrics(study)
    figures = [results.figures(model, asked) for model in study.models]
    leading = presenter(study).leading(study.evaluation)
    shown = [one for one in asked if one in leading or any(isinstance(own[one], Estimate) for own in figures)]
    rule = ("Rule" if study.analysis.top else "Cutoff", *map(rule_of, study.models))
    first: list[tuple[Entry, ...]] = [rule] if study.scored_models else []
    rows: list[tuple[Entry, ...]] = [
        (label_of(one, study.evaluation), *(Figure(one, own[one]) for own in figures)) for one in shown
    ]
    last = second_figure_rows(study.models, results.effort)
    headers = ("Figure", *(model.name for model in study.models))
    sheet = Sheet(headers, (*first, *rows, *last), title="The main figures")
    if has_both_outcomes(study) and (reference := usable_reference(study)) and (twin := reference.twin(study.model)):
        return _beside_reference(sheet, results, [*(None for _ in first), *shown, *(None for _ in last)], twin)
    return sheet
