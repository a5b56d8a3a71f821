"""Results as small tables of text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.comparison.models import Comparison
from core.comparison.segments import Breakdown
from core.decisions.gains import tenths
from core.derived.fit import Fit
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import shown_cutoff
from core.evaluation.multiclass import Multiclass
from core.metrics import classes, counts, regression
from core.metrics.catalog import Figures, metric_named
from core.metrics.metric import Effort, Estimate, Metric, Unit
from core.reading.table import Table
from core.results.figures import (
    caveat,
    difference_text,
    explanation,
    full_text,
    interval_text,
    label_of,
    short_interval_text,
    value_text,
)
from core.roles.roles import Task
from core.wording import amount, capitalised, number, p_value, percent, shortened

INTERVAL = "95% interval"


@dataclass(frozen=True)
class Sheet:
    """`tips` has an explanation for each row, or none at all."""

    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    tips: tuple[str, ...] = ()


def figures_sheet(
    evaluation: Evaluation, metrics: Sequence[Metric], figures: Figures, with_reasons: bool = False
) -> Sheet:
    """A metric that `figures` lacks is shown as still to come."""
    rows = []
    for metric in metrics:
        result = figures.get(metric)
        remark = (
            (interval_text(metric, result, True) or caveat(result))
            if with_reasons
            else short_interval_text(metric, result)
        )
        rows.append((label_of(metric, evaluation), value_text(metric, result, with_reasons), remark))
    return Sheet(("Figure", "Value", INTERVAL), tuple(rows), tuple(explanation(m, figures.get(m)) for m in metrics))


def confusion_sheet(evaluation: Binary | Multiclass, cutoff: float) -> Sheet:
    if isinstance(evaluation, Binary):
        found = evaluation.at(cutoff)
        labels: tuple[str, ...] = (evaluation.positive, evaluation.negative)
        cells = [[found.tp, found.fn], [found.fp, found.tn]]
    else:
        labels, cells = evaluation.matrix.labels, evaluation.matrix.counts.tolist()
    rows = tuple((label, *map(amount, row)) for label, row in zip(labels, cells, strict=True))
    return Sheet(("Actual ↓  Predicted →", *labels), rows)


def classes_sheet(evaluation: Multiclass, effort: Effort) -> Sheet:
    shown, rows, tips = (counts.precision, counts.recall, counts.f1), [], []
    matrix = evaluation.matrix
    for label, size, figures in zip(
        matrix.labels, matrix.counts.sum(1), classes.class_figures(evaluation, effort), strict=True
    ):
        rows.append((label, amount(size), *(full_text(metric, figures[metric.key]) for metric in shown)))
        tips.append("\n".join(f"{m.label}. {text}" for m in shown if (text := caveat(figures[m.key]))))
    return Sheet(("Class", "Rows", *(metric.label for metric in shown)), tuple(rows), tuple(tips))


def tenths_sheet(evaluation: Binary) -> Sheet:
    found = tenths(evaluation)
    columns = (
        [percent(share, 1) for share in found.share_flagged],
        [shown_cutoff(cutoff, evaluation) for cutoff in found.cutoffs.tolist()],
        [percent(share, 1) for share in found.share_positive],
        [percent(share, 1) for share in found.recall],
        [f"{lift:.2f}×" for lift in found.lift],
    )
    headers = ("Top rows", "Cutoff", "Positive in this tenth", "Caught so far", "Lift so far")
    return Sheet(headers, tuple(zip(*columns, strict=True)))


def side_by_side(evaluations: Sequence[Evaluation], metrics: Sequence[Metric], figures: Sequence[Figures]) -> Sheet:
    rows = ((label_of(m, evaluations[0]), *(full_text(m, own.get(m)) for own in figures)) for m in metrics)
    tips = ("\n".join(filter(None, (explanation(m), *{caveat(own.get(m)) for own in figures}))) for m in metrics)
    return Sheet(("Figure", *(evaluation.name for evaluation in evaluations)), tuple(rows), tuple(tips))


def differences_sheet(comparison: Comparison, model: Evaluation, corrected: bool) -> Sheet:
    rows, tips = [], []
    for metric, difference in comparison.differences.items():
        result, value, interval = difference.result, "undefined", ""
        if isinstance(result, Estimate):
            value = difference_text(metric, result.value) + (" points" if metric.unit is Unit.SHARE else "")
            interval = " to ".join(difference_text(metric, end) for end in result.interval or ())
        p = "" if difference.p_value_holm is None else p_value(difference.p_value_holm)
        rows.append((label_of(metric, model), capitalised(difference.verdict), value, interval, p))
        tips.append("\n".join(filter(None, (explanation(metric), caveat(result)))))
    headers = ("Figure", "Verdict", "Difference", INTERVAL, "p (Holm)" if corrected else "p")
    return Sheet(headers, tuple(rows), tuple(tips))


def segments_sheet(breakdown: Breakdown, whole: Evaluation, cutoff: float, metric: Metric, effort: Effort) -> Sheet:
    results = [metric.measure(whole, cutoff, effort), *breakdown.results(metric, effort)]
    parts = breakdown.segments.parts
    names = [("All rows", sum(part.rows for part in parts)), *((part.value, part.rows) for part in parts)]
    rows = (
        (name, f"{size:,}", value_text(metric, result), interval_text(metric, result))
        for (name, size), result in zip(names, results, strict=True)
    )
    headers = (breakdown.segments.column, "Rows", label_of(metric, whole), INTERVAL)
    return Sheet(headers, tuple(rows), tuple(map(caveat, results)))


def coefficients_sheet(fit: Fit) -> Sheet:
    def odds(log_odds: float) -> str:
        return number(math.exp(log_odds), 5) if abs(log_odds) < 700 else f"e^{number(log_odds)}"

    rows = []
    for one in fit.coefficients:
        p = "undefined" if one.p_value is None else p_value(one.p_value)
        row = (
            one.term,
            number(one.value, 6),
            number(one.standard_error),
            f"{number(one.low)} to {number(one.high)}",
            p,
        )
        rows.append((*row, f"{odds(one.value)} ({odds(one.low)} to {odds(one.high)})") if fit.positive else row)
    headers = ("Term", "Coefficient", "Standard error", INTERVAL, "p", *(["Odds ratio"] if fit.positive else []))
    return Sheet(headers, tuple(rows))


def fit_metrics(fit: Fit) -> list[Metric]:
    if not fit.positive:
        return [regression.r2, regression.adjusted_r2, regression.mae, regression.mse, regression.rmse]
    keys = ("roc_auc", "average_precision", "log_loss", "precision", "recall", "accuracy", "f1")
    return [metric_named(key, Task.BINARY) for key in keys]


def fits_sheet(fits: Sequence[Fit], cutoffs: Sequence[float]) -> Sheet:
    """A row for each fit's training rows and test rows, with enough digits to see R² creep."""
    metrics = list(dict.fromkeys(metric for fit in fits for metric in fit_metrics(fit)))
    rows, tips = [], []
    for fit, cutoff in zip(fits, cutoffs, strict=True):
        for part, evaluation in (("Training", fit.train), ("Test", fit.test)):
            if evaluation is None:
                continue
            results = {metric: metric.measure(evaluation, cutoff, Effort.NONE) for metric in fit_metrics(fit)}
            texts = {m: number(r.value, 6) if isinstance(r, Estimate) else "undefined" for m, r in results.items()}
            texts |= {m: value_text(m, r, precise=True) for m, r in results.items() if m.task is Task.BINARY}
            rows.append((fit.title, part, amount(evaluation.size), *(texts.get(metric, "") for metric in metrics)))
            reasons = (f"{metric.label}. {text}" for metric, result in results.items() if (text := caveat(result)))
            tips.append("\n".join((f"{fit.recipe.actual} on {', '.join(fit.recipe.terms)}", *reasons)))
    return Sheet(("Fit", "Judged on", "Rows", *(metric.label for metric in metrics)), tuple(rows), tuple(tips))


def preview_sheet(table: Table, most_rows: int = 50, most_columns: int = 60) -> Sheet:
    rows, columns = np.arange(min(most_rows, table.row_count)), table.columns[:most_columns]
    cells = ([shortened(cell) for cell in column.text(rows).to_pylist()] for column in columns)
    return Sheet(tuple(column.name for column in columns), tuple(zip(*cells, strict=True)))
