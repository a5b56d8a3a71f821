"""A study told from start to end, in sections. The report and the terminal each lay it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.analysis.study import Study
from core.charts.trace import has_both_classes
from core.comparison.models import compare
from core.decisions.expectation import expectation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.metrics.catalog import applies_to, measure, metrics_for
from core.metrics.metric import Effort, Metric
from core.results import sheets, verdicts
from core.results.figures import comparable_metrics, full_text, headline_metrics, label_of, segment_metric, sentence
from core.results.notes import reason_text, rows_used
from core.results.sheets import Sheet

MOST_CLASSES_IN_A_TABLE = 12


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: tuple[str, ...] = ()
    sheets: tuple[Sheet, ...] = ()


def rows_text(study: Study) -> str:
    reasons = (reason_text(reason, rows) for reason, rows in study.prepared.scope.left_out.items())
    return " · ".join((rows_used(study), *reasons))


def summary_of(study: Study, effort: Effort) -> list[str]:
    """The model in focus, in plain words."""
    evaluation, cutoff = study.evaluation, study.cutoff
    texts = [f"{verdicts.decision_text(study.binary, cutoff)}."] if study.binary else []
    if study.has_outcomes:
        for metric, result in measure(evaluation, cutoff, headline_metrics(study.roles.task), effort).items():
            meaning = sentence(metric, result, evaluation, cutoff)
            texts.append(f"{label_of(metric, evaluation)}: {full_text(metric, result)}. {meaning}".strip())
    return texts


def _model_section(study: Study, metrics: Sequence[Metric] | None, effort: Effort) -> Section:
    evaluation, cutoff = study.evaluation, study.cutoff
    texts, tables = [f"{verdicts.decision_text(study.binary, cutoff)}."] if study.binary else [], []
    if study.analysis.follows_goal:
        texts.insert(0, verdicts.goal_verdict(study))
    if not study.has_outcomes:
        return Section(evaluation.name, tuple(texts))
    several = isinstance(evaluation, Multiclass)
    if isinstance(evaluation, Binary | Multiclass) and (
        not several or len(study.roles.classes) <= MOST_CLASSES_IN_A_TABLE
    ):
        tables.append(sheets.confusion_sheet(evaluation, cutoff))
    shown = metrics or [metric for metric in metrics_for(study.roles.task) if applies_to(metric, evaluation)]
    tables.append(
        sheets.figures_sheet(evaluation, shown, measure(evaluation, cutoff, shown, effort), with_reasons=True)
    )
    if isinstance(evaluation, Multiclass):
        tables.append(sheets.classes_sheet(evaluation, effort))
    if study.binary and study.binary.payoffs:
        texts.append(verdicts.value_verdict(study.binary, cutoff))
    goal, tuning = study.analysis.goal, study.prepared.tuning[study.focus]
    if goal and study.analysis.follows_goal and study.choices[study.focus].met and effort is Effort.FULL:
        assert study.binary and isinstance(tuning, Binary)
        expected = expectation(goal, tuning, cutoff)
        texts.append(verdicts.spread_text(expected, tuning))
        tables.append(verdicts.expectation_sheet(expected, study.binary, cutoff))
    if (
        study.binary
        and study.binary.has_probabilities
        and has_both_classes(study)
        and not metrics
        and effort is Effort.FULL
    ):
        texts.append(f"Does 30% mean 30%? {verdicts.calibration_verdict(study.binary)}")
    return Section(evaluation.name, tuple(filter(None, texts)), tuple(tables))


def sections_of(study: Study, metrics: Sequence[Metric] | None, effort: Effort) -> Iterator[Section]:
    if fit := study.fit:
        tables = (sheets.coefficients_sheet(fit), sheets.fits_sheet([fit], [study.cutoff]))
        yield Section(f"{'Logistic' if fit.positive else 'Linear'} fit", (verdicts.equation(fit),), tables)
    for evaluation in study.evaluations:
        yield _model_section(study.focused_on(evaluation.name), metrics, effort)
    if not study.has_outcomes:
        return
    if len(study.evaluations) > 1:
        comparisons = compare(study.evaluations, study.cutoffs, metrics or comparable_metrics(study.evaluation), effort)
        for comparison in comparisons:
            differences = [sheets.differences_sheet(comparison, study.evaluation, len(comparisons) > 1)]
            differences += [verdicts.changes_sheet(comparison, study.binary)] if study.binary else []
            verdict = verdicts.comparison_verdict(comparison, study.evaluation.size)
            yield Section(f"{comparison.model} against {comparison.baseline}", (verdict,), tuple(differences))
    if study.segments:
        shown = metrics or dict.fromkeys((segment_metric(study), *headline_metrics(study.roles.task)[:1]))
        by_segment = (
            sheets.segments_sheet(study.breakdown, study.evaluation, study.cutoff, one, effort) for one in shown
        )
        gaps = verdicts.gap_texts(study.breakdown, study.evaluation)
        yield Section(f"{study.evaluation.name} by {study.segments.column}", tuple(gaps), tuple(by_segment))
