"""The tables that belong to no one subject: figures, classes, tenths and a preview of the file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.decisions.expectation import Expectation
from core.decisions.gains import tenths
from core.decisions.goal import aim_named
from core.decisions.model import Model
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import shown_cutoff
from core.evaluation.multiclass import Multiclass
from core.inference.methods import OPTIMISM
from core.metrics import classes, counts
from core.metrics.catalog import Figures
from core.metrics.metric import Effort, Estimate, Metric, Result, Unit
from core.reading.table import Table
from core.results.figures import caveat, difference_format, explanation, label_of, prevalence_remark
from core.results.results import Results
from core.results.sheet import Entry, Figure, Number, Part, Sheet
from core.wording import percent, quoted, shortened, with_a_decimal
from core.words import by_words

INTERVAL = "95% interval"
PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 60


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


def at_the_rule_sheet(results: Results) -> Sheet:
    """The figures that people weigh when they choose a rule."""
    model = results.study.model
    shares = (counts.precision, counts.recall, counts.specificity, counts.npv, counts.flagged_share, counts.accuracy)
    sheet = figures_sheet(model.evaluation, results.figures(model, (*shares, counts.f1)))
    return replace(sheet, headers=("With the rule in use" if model.capacity else "At this cutoff", *sheet.headers[1:]))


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
    columns: tuple[list[Number], ...] = (
        [Number(value, share) for value in found.share_flagged],
        [Number(value, partial(shown_cutoff, evaluation=evaluation)) for value in found.cutoffs.tolist()],
        list(map(Number, found.rows)),
        list(map(Number, found.positives)),
        [Number(value, share) for value in found.share_positive],
        [Number(value, share) for value in found.recall],
        [Number(value, "{:.2f}×".format) for value in found.lift],
    )
    headers: tuple[str, ...] = (
        "Top rows",
        "Cutoff",
        "Rows",
        "Positives",
        "Positive in this tenth",
        "Caught so far",
        "Lift so far",
    )
    first = "highest expected value" if evaluation.columns.is_gain else "most likely"
    title = f"The rows in tenths, from the {first} down"
    if evaluation.prevalence:  # The file's own counts would not give these shares.
        columns, headers = columns[:2] + columns[4:], headers[:2] + headers[4:]
        title += prevalence_remark(evaluation.prevalence)
    return Sheet(headers, tuple(zip(*columns, strict=True)), title=title)


def _as_youden(balanced: Result) -> Result:
    if not isinstance(balanced, Estimate):
        return balanced
    low, high = (2 * end - 1 for end in balanced.interval) if balanced.interval else (None, None)
    return Estimate(2 * balanced.value - 1, low, high)


def expectation_sheet(expected: Expectation, model: Model, is_held_out: bool) -> Sheet:
    """For the cutoff that the search found. Rows that had no part in choosing it come with their own interval."""
    assert model.decision and model.decision.search
    evaluation, rule = model.evaluation, model.decision.search.rule
    effort, part = (Effort.FULL, Part.BOTH) if is_held_out else (Effort.NONE, Part.VALUE)

    def row(metric: Metric, result: Result) -> tuple[str, Figure, Figure]:
        name, seen = label_of(metric, evaluation), metric.measure(evaluation, rule, effort)
        if metric is counts.balanced_accuracy and by_words(False, True):
            name, seen, result = aim_named(metric.key), _as_youden(seen), _as_youden(result)
        return name, Figure(metric, seen, part), Figure(metric, result)

    rows = tuple(row(*pair) for pair in expected.figures.items())
    tip = (
        "A cutoff looks better on the rows that chose it. The expected figure is this cutoff's own on those rows, less "
        "the luck that choosing again on 500 resamples shows. The brackets hold its 95% interval."
    )
    headers = ("Held-out rows", "Was expected") if is_held_out else ("These rows", "Expected on new data")
    return Sheet(("Figure", *headers), rows, (tip,) * len(rows), "What to expect on new data", (OPTIMISM,))


def models_sheet(results: Results, metrics: Sequence[Metric]) -> Sheet:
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


def preview_sheet(table: Table) -> Sheet:
    rows, columns = np.arange(min(PREVIEW_ROWS, table.row_count)), table.columns[:PREVIEW_COLUMNS]
    cells = ([shortened(cell) for cell in column.text(rows).to_pylist()] for column in columns)
    return Sheet(tuple(column.name for column in columns), tuple(zip(*cells, strict=True)))
