"""Presents a model of two classes."""

from dataclasses import replace

import numpy as np

from core.analysis.restating import with_probabilities
from core.analysis.study import Study
from core.arrays import Ints
from core.citing import Method
from core.decisions.model import Model
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.confusion import Cell
from core.evaluation.cutoff_text import rule_text
from core.evaluation.rule import Top, Zone, Zones
from core.metrics import counts
from core.metrics.calibration import BRIER_PARTS, calibration_intercept, calibration_slope
from core.metrics.logit_line import certain_rows
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.metrics.ranks import average_precision, roc_auc
from core.metrics.rates import actual_rate, predicted_rate
from core.results.calibration import (
    QUESTION,
    VERDICT_METHOD,
    calibration_verdict,
    plain_calibration,
    plain_recalibration,
)
from core.results.figures import follows_prevalence, value_text
from core.results.note import Note, Remedy
from core.results.plain import Json, plain_number
from core.results.rows.columns import ACCURACY, ACCURACY_TYPE, BLANK, PLACE, PREDICTION, Added, Rows
from core.results.rows.row_sets import InCell, InZone, RowSet
from core.results.rules.capacity import capacity_notes, capacity_sheet, capacity_verdicts, plain_capacity
from core.results.rules.money import in_real_use, payoff_notes, plain_valuation, value_scope, value_verdict
from core.results.rules.second_cutoff import RULE_OUT_METRICS, both_cutoffs_sheet, has_review, two_cutoffs_meaning
from core.results.rules.zones import (
    order_caution,
    outcomes_by_zone,
    plain_zones,
    prediction_labels,
    review_label,
    review_phrase,
    zones_sheet,
    zones_verdict,
)
from core.results.sheet import Sheet
from core.results.sheets import confusion_sheet
from core.results.tasks.presenter import Presenter, what_classifiers_hold
from core.wording import amount, counted, fixed, percent, quoted
from core.words import by_words

_PREDICTIVE_VALUES = (counts.precision, counts.npv)
_IS_CORRECT = np.array([*(cell.is_correct for cell in Cell), BLANK], np.int8)


def _predictions_right(model: Model, flagged: bool) -> str:
    """Rows with no outcome are predicted too, and the row table counts them, so they are owned up to."""
    evaluation, found = model.binary, model.counts
    name, right, wrong = (
        (evaluation.positive, found.tp, found.fp) if flagged else (evaluation.negative, found.tn, found.fn)
    )
    text = f"{amount(right)} of {counted(right + wrong, 'prediction')} of {quoted(name)} "
    text += "was right." if right == 1 else "were right."
    if not evaluation.counted:
        return f"By weight, {text}"
    pending = (found.pending.fp if flagged else found.pending.tn) if found.pending else 0
    return text + f" {amount(pending)} more {'has' if pending == 1 else 'have'} no outcome." * bool(pending)


def _counts_behind(metric: Metric, result: Estimate, model: Model) -> str:
    evaluation = model.binary
    found, name = model.counts.at_prevalence(evaluation.prevalence), quoted(evaluation.positive)
    rows = "rows" if evaluation.counted else "weighted rows"
    other = quoted(evaluation.negative)
    if metric in _PREDICTIVE_VALUES and evaluation.prevalence:
        cases, cells = in_real_use(model)
        predicted, right, wrong = (name, Cell.TP, Cell.FP) if metric is counts.precision else (other, Cell.TN, Cell.FN)
        return f"{cases}, {cells[right] + cells[wrong]:,} would be predicted {predicted}, {cells[right]:,} rightly."
    if metric in _PREDICTIVE_VALUES:
        return _predictions_right(model, flagged=metric is counts.precision)
    if metric is counts.recall:
        found = model.counts
        return f"{amount(found.tp)} of the {amount(found.positives)} {rows} that really were {name} were caught."
    if metric is counts.specificity:
        found = model.counts
        return f"{amount(found.tn)} of the {amount(found.negatives)} {rows} that really were {other} were cleared."
    if metric is counts.accuracy:
        larger = name if found.positives > found.negatives else other
        share = value_text(metric, replace(result, value=max(found.positives, found.negatives) / found.total))
        return f"The share of rows predicted rightly. Always saying {larger} gets {share}."
    return ""


class TwoClasses(Presenter):
    title = "Two classes"
    segment_metric = counts.recall
    apart = (*BRIER_PARTS, calibration_slope, calibration_intercept, actual_rate, predicted_rate)
    also_reported = (counts.specificity, counts.npv, roc_auc)
    most_telling = (roc_auc, average_precision)

    @property
    def headlines(self) -> tuple[Metric, ...]:
        others = by_words((counts.accuracy,), (counts.precision, counts.npv))
        return (*counts.leading_pair(), *others)

    def headlines_for(self, evaluation: Evaluation) -> tuple[Metric, ...]:
        is_paid = isinstance(evaluation, Binary) and evaluation.payoffs
        return (counts.value, *self.headlines) if is_paid else self.headlines

    def comparable_metrics(self, evaluation: Evaluation) -> list[Metric]:
        """With the same places for every model, the best is the one that earns or catches the most with them."""
        found = super().comparable_metrics(evaluation)
        first = (counts.value, counts.recall) if isinstance(evaluation, Binary) and evaluation.queue else ()
        return list(dict.fromkeys((*(one for one in first if one in found), *found)))

    def meaning(self, metric: Metric, result: Result | None, study: Study) -> str:
        if metric is counts.value and isinstance(result, Estimate):
            return value_scope(study) + " Reviewed rows count as not flagged." * has_review(study.model)
        return super().meaning(metric, result, study)

    def _meaning(self, metric: Metric, result: Estimate, model: Model) -> str:
        if has_review(model) and metric in RULE_OUT_METRICS:
            return two_cutoffs_meaning(metric, model)
        text, prevalence = _counts_behind(metric, result, model), model.binary.prevalence
        if prevalence and follows_prevalence(metric, model.binary) and metric not in _PREDICTIVE_VALUES:
            return f"At {percent(prevalence, 4)} prevalence. {text}".strip()
        return text

    def decision(self, model: Model) -> str:
        flagged = f"{counted(model.counts.flagged)} predicted {quoted(model.binary.positive)}"
        reviewed = f", and {review_phrase(model.rule, model.binary)}" if isinstance(model.rule, Zones) else ""
        return f"{flagged} ({rule_text(model.rule, model.binary)}){reviewed}" if model.decision else flagged

    def rule_verdicts(self, model: Model) -> list[str]:
        if isinstance(rule := model.rule, Zones):
            return list(filter(None, (zones_verdict(rule, model.binary), order_caution(rule, model.binary))))
        return capacity_verdicts(rule, model.binary) if isinstance(rule, Top) else []

    def rule_tables(self, model: Model, effort: Effort) -> list[Sheet]:
        if isinstance(rule := model.rule, Zones):
            judged = [both_cutoffs_sheet(model, effort)] if model.binary.size else []
            return [zones_sheet(rule, model.binary, effort), *judged]
        return [capacity_sheet(rule, model.binary, effort)] if isinstance(rule, Top) else []

    def assumptions(self, study: Study) -> list[str]:
        positive = quoted(study.roles.positive)
        texts = [f"{positive} is the positive class, against {quoted(study.roles.negative_name)}."]
        for model in (one for one in study.models if one is study.model or not one.is_derived):
            way = f", where {'lower' if model.columns.lower_is_positive else 'higher'} means {positive}"
            texts.append(
                f"{quoted(model.name)} holds {what_classifiers_hold(model.columns)}{way * bool(model.decision)}."
            )
        return texts

    def notes(self, model: Model) -> list[Note]:
        notes, evaluation, name = [], model.binary, quoted(model.name)
        area = roc_auc.overall(evaluation)
        if isinstance(area, Estimate) and area.value < 0.5 and not model.is_derived:
            text = f"{name} ranks worse than chance (ROC AUC {fixed(area.value)}). It may point the other way."
            remedy = Remedy.NONE if model.columns.is_confidence else Remedy.FLIP
            notes.append(Note(text, remedy, urgent=True, model=model.columns))
        if evaluation.has_probabilities and (certain := certain_rows(evaluation)):
            text = f"The calibration slope and intercept leave out {counted(certain)} where {name} is exactly 0 or 1."
            notes.append(Note(text))
        if evaluation.prevalence:
            share, name = percent(evaluation.prevalence, 4), quoted(evaluation.positive)
            text = f"Figures assume that {share} of cases are {name} in real use. Counts are the file's own."
            notes.append(Note(text))
        return notes + payoff_notes(evaluation) + (capacity_notes(evaluation) if model.capacity else [])

    def verdicts(self, model: Model, in_depth: bool) -> list[str]:
        evaluation = model.binary
        texts = [value_verdict(model)] if evaluation.payoffs else []
        if self.verdict_methods(model, in_depth):
            texts.append(f"{QUESTION} {calibration_verdict(evaluation)}")
        return texts

    def verdict_methods(self, model: Model, in_depth: bool) -> tuple[Method, ...]:
        own = with_probabilities(model.binary)
        return (VERDICT_METHOD,) if in_depth and own.has_probabilities and own.size else ()

    def tables(self, model: Model, figures: Sheet, effort: Effort) -> list[Sheet]:
        evaluation, predicted = model.binary, prediction_labels(model)
        found = outcomes_by_zone(model.rule, evaluation)
        cells = [[found[zone][side] for zone in predicted] for side in (0, 1)]
        title = figures.title + ", counting rows under review as not flagged" * has_review(model)
        grid = confusion_sheet((evaluation.positive, evaluation.negative), cells, list(predicted.values()))
        return [grid, replace(figures, title=title)]

    def added_columns(self, model: Model, with_outcomes: bool) -> list[Added]:
        evaluation, rule = model.binary, model.rule

        def prediction(rows: Rows) -> Ints:
            return np.where(np.isnan(evaluation.scores[rows]), np.int8(BLANK), rule.zones(evaluation, rows))

        def cells(rows: Rows) -> Ints:
            return rule.decided_cells(evaluation, rows)

        columns = [
            Added(PREDICTION, prediction, (evaluation.negative, evaluation.positive, review_label(evaluation)), True),
            Added(ACCURACY, lambda rows: _IS_CORRECT[cells(rows)], ("Incorrect", "Correct"), True),
            Added(ACCURACY_TYPE, cells, tuple(cell.label for cell in Cell), True),
        ]
        places = [Added(PLACE, lambda rows: model.dialled.scores[rows])] if model.capacity else []
        return [*(columns if with_outcomes else columns[:1]), *places]

    def main_row_sets(self, study: Study) -> list[RowSet]:
        zones = self.further_row_sets(study)
        to_work_on = zones[:1] if study.model.capacity else []
        return [*to_work_on, *map(InCell, Cell), *zones[1:-1]] if study.has_outcomes else zones

    def further_row_sets(self, study: Study) -> list[RowSet]:
        reviewed = [Zone.REVIEW] * isinstance(study.model.rule, Zones)
        return list(map(InZone, (Zone.POSITIVE, *reviewed, Zone.NEGATIVE)))

    def plain_verdicts(self, model: Model) -> Json:
        return {"calibration": plain_calibration(model.binary)}

    def plain(self, model: Model, with_outcomes: bool, effort: Effort) -> Json:
        found = model.counts
        keys: Json = {
            "cutoff": plain_number(model.cutoff) if model.decision and not model.capacity else None,
            "flagged": plain_number(found.flagged),
        }
        if with_outcomes:
            keys["confusion"] = {cell.key: plain_number(found.cells[cell]) for cell in Cell}
        if isinstance(model.rule, Zones):
            keys |= plain_zones(model.rule, model.binary, with_outcomes, effort)
        if model.capacity:
            keys |= plain_capacity(model.capacity, model.binary, with_outcomes)
        if model.recalibrated:
            keys["recalibration"] = plain_recalibration(model.recalibrated)
        if model.valued:
            keys["expected_value"] = plain_valuation(model.valued)
        return keys
