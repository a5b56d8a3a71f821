"""The figures at a review zone's own cutoff, which count the rows under review as flagged."""

from collections.abc import Sequence

from core.decisions.model import Model
from core.evaluation.cutoff_text import shown_cutoff, signs_of
from core.evaluation.rule import Zones
from core.metrics import counts
from core.metrics.metric import Effort, Metric, Result
from core.results.figures import explanation, label_of, value_text
from core.results.sheet import Entry, Figure, Sheet
from core.wording import amount, capitalised, quoted
from core.words import by_words

REVIEWED_ARE_UNFLAGGED = "Figures count rows under review as not flagged"
RULE_OUT_METRICS = (counts.recall, counts.specificity, counts.npv, counts.negative_likelihood_ratio)
_AT_BOTH = (
    counts.recall,
    counts.specificity,
    counts.precision,
    counts.npv,
    counts.positive_likelihood_ratio,
    counts.negative_likelihood_ratio,
)


def has_review(model: Model) -> bool:
    return isinstance(model.rule, Zones)


def at_second_cutoff() -> str:
    return by_words("counting reviewed rows as flagged", "at the rule-out cutoff")


def _measured(metric: Metric, model: Model, effort: Effort) -> Result:
    return metric.measure(model.binary, model.rule.with_review, effort)


def two_cutoffs_meaning(metric: Metric, model: Model) -> str:
    """What follows a headline figure that the review zone changes."""
    rule, evaluation = model.rule, model.binary
    there = f"{capitalised(at_second_cutoff())}, it is {value_text(metric, _measured(metric, model, Effort.NONE))}."
    if metric is not counts.recall:
        return f"{by_words('That counts reviewed rows as not flagged', 'That is at the rule-in cutoff')}. {there}"
    found, name = model.counts, quoted(evaluation.positive, 24)
    flagged = f"{by_words('Flagged', 'Ruled in')}: {amount(found.tp)} of the {amount(found.positives)} {name}"
    return f"{flagged}, with {amount(rule.with_review.counts(evaluation).tp - found.tp)} more to review. {there}"


def second_figure_rows(models: Sequence[Model], effort: Effort) -> list[tuple[Entry, ...]]:
    """For a table with a column for each model."""
    if not any(map(has_review, models)):
        return []
    return [
        (
            f"{label_of(metric, models[0].evaluation)} {at_second_cutoff()}",
            *(Figure(metric, _measured(metric, one, effort)) if has_review(one) else "" for one in models),
        )
        for metric in RULE_OUT_METRICS
    ]


def both_cutoffs_sheet(model: Model, effort: Effort) -> Sheet:
    rule, evaluation = model.rule, model.binary
    assert isinstance(rule, Zones)
    reached, short = signs_of(evaluation)
    cutoff, start = (shown_cutoff(edge, evaluation) for edge in (rule.cutoff, rule.review_from))
    headers = by_words(
        (f"Flagged ({reached} {cutoff})", f"Flagged or reviewed ({reached} {start})"),
        (f"Rule in ({reached} {cutoff})", f"Rule out ({short} {start})"),
    )
    rows: list[tuple[Entry, ...]] = [
        (label_of(m, evaluation), Figure(m, model.figure(m, effort)), Figure(m, _measured(m, model, effort)))
        for m in _AT_BOTH
    ]
    title = f"Figures for {quoted(evaluation.name)} at both cutoffs"
    return Sheet(("Figure", *headers), tuple(rows), tuple(map(explanation, _AT_BOTH)), title)
