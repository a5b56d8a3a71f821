"""The tables of results."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from core.citing import Comparing, Method
from core.comparison.models import Comparison, Difference
from core.decisions.expectation import Expectation
from core.decisions.gains import tenths
from core.decisions.model import Model
from core.derived.fit import Fit
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import shown_cutoff
from core.evaluation.multiclass import Multiclass
from core.inference.methods import HOLM, OPTIMISM
from core.metrics import classes, counts
from core.metrics.catalog import Figures, metric_named
from core.metrics.metric import Effort, Estimate, Metric, Unit
from core.reading.table import Table
from core.results.comparisons import p_text
from core.results.figures import caveat, difference_format, explanation, label_of
from core.results.results import Results
from core.results.sheet import Entry, Figure, Number, Part, Sheet
from core.results.verdicts import change_text
from core.wording import capitalised, number, p_value, percent, quoted, shortened, with_a_decimal

INTERVAL = "95% interval"
PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 60
_ONLY_P_IS_CORRECTED = (
    "Verdicts and p-values allow for the number of models compared (Holm). Intervals do not, so one that leaves out 0 "
    "can still be too close to call."
)
_LINEAR_KEYS = ("r2", "adjusted_r2", "mae", "mse", "rmse")
_LOGISTIC_KEYS = ("roc_auc", "average_precision", "log_loss", "precision", "recall", "accuracy", "f1")


def _row(*entries: Entry) -> tuple[Entry, ...]:
    return entries


def figures_sheet(evaluation: Evaluation, figures: Figures, with_reasons: bool = False) -> Sheet:
    remark = Part.INTERVAL_OR_REASON if with_reasons else Part.SHORT_INTERVAL
    rows = (
        _row(
            label_of(metric, evaluation), *(Figure(metric, result, part, with_reasons) for part in (Part.VALUE, remark))
        )
        for metric, result in figures.items()
    )
    tips = tuple(explanation(*pair) for pair in figures.items())
    return Sheet(("Figure", "Value", INTERVAL), tuple(rows), tips, f"Figures for {quoted(evaluation.name)}")


def confusion_sheet(labels: Sequence[str], cells: Sequence[Sequence[float]], predicted: Sequence[str] = ()) -> Sheet:
    rows = tuple(_row(label, *map(Number, row)) for label, row in zip(labels, cells, strict=True))
    return Sheet(("Actual ↓  Predicted →", *(predicted or labels)), rows, title="Actual against predicted")


def classes_sheet(evaluation: Multiclass, effort: Effort) -> Sheet:
    shown, rows, tips = (counts.precision, counts.recall, counts.f1), [], []
    matrix = evaluation.matrix
    for label, size, figures in zip(
        matrix.labels, matrix.counts.sum(1), classes.class_figures(evaluation, effort), strict=True
    ):
        rows.append(_row(label, Number(size), *(Figure(metric, figures[metric.key]) for metric in shown)))
        tips.append("\n".join(f"{m.label}. {text}" for m in shown if (text := caveat(figures[m.key]))))
    return Sheet(
        ("Class", "Rows", *(metric.label for metric in shown)), tuple(rows), tuple(tips), "Figures for each class"
    )


def tenths_sheet(evaluation: Binary) -> Sheet:
    def share(value: float) -> str:
        return with_a_decimal(percent(value, 1))

    found = tenths(evaluation)
    columns = (
        [Number(value, share) for value in found.share_flagged],
        [Number(value, partial(shown_cutoff, evaluation=evaluation)) for value in found.cutoffs.tolist()],
        list(map(Number, found.rows)),
        list(map(Number, found.positives)),
        [Number(value, share) for value in found.share_positive],
        [Number(value, share) for value in found.recall],
        [Number(value, "{:.2f}×".format) for value in found.lift],
    )
    headers = ("Top rows", "Cutoff", "Rows", "Positives", "Positive in this tenth", "Caught so far", "Lift so far")
    first = "highest expected value" if evaluation.columns.is_gain else "most likely"
    return Sheet(headers, tuple(zip(*columns, strict=True)), title=f"The rows in tenths, from the {first} down")


def expectation_sheet(expected: Expectation, model: Model, is_held_out: bool) -> Sheet:
    """For the cutoff that the search found. Rows that had no part in choosing it come with their own interval."""
    assert model.decision and model.decision.search
    evaluation, rule = model.evaluation, model.decision.search.rule
    effort, part = (Effort.FULL, Part.BOTH) if is_held_out else (Effort.NONE, Part.VALUE)
    rows = tuple(
        (label_of(m, evaluation), Figure(m, m.measure(evaluation, rule, effort), part), Figure(m, result))
        for m, result in expected.figures.items()
    )
    tip = (
        "A cutoff looks better on the rows that chose it. The expected figure is this cutoff's own on those rows, less "
        "the luck that choosing again on 500 resamples shows. The brackets hold its 95% interval."
    )
    headers = ("Held-out rows", "Was expected") if is_held_out else ("These rows", "Expected on new data")
    return Sheet(("Figure", *headers), rows, (tip,) * len(rows), "What to expect on new data", (OPTIMISM,))


def side_by_side(results: Results, metrics: Sequence[Metric]) -> Sheet:
    study = results.study
    figures = [results.figures(model, metrics) for model in study.models]
    rows = (_row(label_of(m, study.evaluation), *(Figure(m, own[m]) for own in figures)) for m in metrics)
    tips = (
        "\n".join(filter(None, (explanation(m), *dict.fromkeys(caveat(own[m]) for own in figures)))) for m in metrics
    )
    return Sheet(
        ("Figure", *(model.name for model in study.models)), tuple(rows), tuple(tips), "The models side by side"
    )


def gap_entries(metric: Metric, found: Estimate) -> tuple[Number, Number]:
    """A difference, and its interval."""
    spell, unit = difference_format(metric, found), " points" * (metric.unit is Unit.SHARE)
    return Number(found.value, lambda value: spell(value) + unit), Number(None, spell, found.interval)


def _difference_entries(difference: Difference) -> tuple[Entry, ...]:
    """The difference, its interval and its p-value. A negligible one gets nothing that reads as proof of a gap."""
    metric, found = difference.metric, difference.result
    if not isinstance(found, Estimate):
        return "", "", ""
    if difference.is_negligible and found.value:
        return Number(found.value, lambda _: "≈ 0" + " points" * (metric.unit is Unit.SHARE)), "", ""
    return *gap_entries(metric, found), Number(difference.p_value_holm, partial(p_text, difference))


def differences_sheet(comparison: Comparison, evaluation: Evaluation, corrected: bool) -> Sheet:
    rows, tips, used, note = list[tuple[Entry, ...]](), [], list[Method](), _ONLY_P_IS_CORRECTED * corrected
    for metric, difference in comparison.differences.items():
        if isinstance(found := difference.result, Estimate) and found.method:
            used += [Comparing.by(found.method, metric.label), *[HOLM] * corrected]
        rows.append((label_of(metric, evaluation), capitalised(difference.verdict), *_difference_entries(difference)))
        tips.append("\n".join(filter(None, (explanation(metric), caveat(difference.result), note))))
    headers = ("Figure", "Verdict", "Difference", INTERVAL, "p (Holm)" if corrected else "p")
    title = f"Differences: {quoted(comparison.model)} minus {quoted(comparison.baseline)}"
    return Sheet(headers, tuple(rows), tuple(tips), title, tuple(used), note)


def changes_sheet(comparison: Comparison, evaluation: Binary) -> Sheet:
    rows = ((capitalised(change_text(change, evaluation)), Number(size)) for change, size in comparison.changes.items())
    title = f"Who changes from {quoted(comparison.baseline)} to {quoted(comparison.model)}"
    return Sheet(("Who changes", "Rows"), tuple(rows), title=title)


def coefficients_sheet(fit: Fit) -> Sheet:
    def odds(log_odds: float) -> float:
        return math.exp(log_odds) if log_odds < 700 else math.inf

    rows, references = list[tuple[Entry, ...]](), fit.equation.design.references
    for one, reference in zip(fit.equation.coefficients, references, strict=True):
        row: tuple[Entry, ...] = (
            one.term,
            Number(one.value, partial(number, digits=6)),
            Number(one.standard_error, number),
            Number(None, number, (one.low, one.high)),
            Number(one.p_value, p_value, otherwise="undefined"),
        )
        value, low, high = (odds(one.step * end) for end in (one.value, one.low, one.high))
        ratio = (Number(value, partial(number, digits=3), (low, high)), one.per) if rows else ("", "")
        rows.append((*row, *(ratio if fit.positive else ()), *[reference] * any(references)))
    headers = (
        "Term",
        "Coefficient",
        "Standard error",
        INTERVAL,
        "p",
        *(["Odds ratio", "Step"] if fit.positive else []),
        *["Compared with"] * any(references),
    )
    return Sheet(headers, tuple(rows), title=f"Coefficients of {fit.title}")


def fits_sheet(results: Results, fits: Sequence[Fit]) -> Sheet:
    """A row for each fit's training rows and test rows, with enough digits to see R² creep."""

    def metrics_of(fit: Fit) -> list[Metric]:
        return [metric_named(key, fit.task) for key in (_LOGISTIC_KEYS if fit.positive else _LINEAR_KEYS)]

    def entry(metric: Metric, figures: Figures, fit: Fit, is_training: bool) -> Entry:
        if metric not in figures or fit.positive:
            return Figure(metric, figures[metric], Part.VALUE, True) if metric in figures else ""
        lack = "training only" if metric.key == "adjusted_r2" and not is_training else "undefined"
        return Number(getattr(figures[metric], "value", None), partial(number, digits=6), otherwise=lack)

    metrics = list(dict.fromkeys(metric for fit in fits for metric in metrics_of(fit)))
    rows, tips = [], []
    for fit in fits:
        for part in Results(results.study, Effort.NONE).fit_parts(fit, metrics_of(fit)):
            judged_on = "Training" if part.name == "train" else "Test" if fit.train else "This file"
            name = f"{fit.title}: {' + '.join(fit.recipe.terms)}"
            entries = (entry(metric, part.figures, fit, part.name == "train") for metric in metrics)
            rows.append(_row(name, judged_on, Number(part.rows), *entries))
            reasons = (f"{m.label}. {text}" for m, result in part.figures.items() if (text := caveat(result)))
            tips.append("\n".join((f"{fit.recipe.actual} on {', '.join(fit.recipe.terms)}", *reasons)))
    return Sheet(
        ("Fit", "Judged on", "Rows", *(metric.label for metric in metrics)),
        tuple(rows),
        tuple(tips),
        "How well each fit predicts",
    )


def preview_sheet(table: Table) -> Sheet:
    rows, columns = np.arange(min(PREVIEW_ROWS, table.row_count)), table.columns[:PREVIEW_COLUMNS]
    cells = ([shortened(cell) for cell in column.text(rows).to_pylist()] for column in columns)
    return Sheet(tuple(column.name for column in columns), tuple(zip(*cells, strict=True)))
