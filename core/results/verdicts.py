"""Conclusions, each in a sentence or two."""

from core.comparison.models import Change, Comparison
from core.derived.fit import Fit
from core.evaluation.base import UNKNOWN
from core.evaluation.binary import Binary
from core.evaluation.confusion import Cell, Confusion
from core.metrics.metric import Estimate
from core.roles.class_names import opposite_of
from core.roles.roles import Roles
from core.wording import counted, number, percent, quoted, shortened


def counts_text(found: Confusion) -> str:
    return ", ".join(counted(cell, verdict.label.lower()) for verdict, cell in zip(Cell, found.cells, strict=True))


def positive_in_words(roles: Roles) -> str:
    """A class such as 1 or yes says nothing without its column's name."""
    name = quoted(shortened(roles.positive, 28))
    return f"{shortened(roles.actual, 24)} = {name}" if roles.actual and opposite_of(roles.positive) else name


def comparison_verdict(comparison: Comparison, rows: float) -> str:
    """By the first metric that both models have."""
    difference = next((one for one in comparison.differences.values() if isinstance(one.result, Estimate)), None)
    if difference is None:
        return "These models can't be compared on these rows."
    model, baseline, on = quoted(comparison.model), quoted(comparison.baseline), difference.metric.label
    if difference.verdict in ("better", "worse", "higher", "lower"):
        return f"By {on}, {model} is {difference.verdict} than {baseline}."
    if difference.verdict == "not tested" and (reason := getattr(difference.result, "no_interval", None)):
        return f"By {on}, {model} and {baseline} are not tested: {reason}."
    on_rows = f" on {counted(rows)}" if difference.verdict == "too close to call" else ""
    return f"By {on}, {model} and {baseline} are {difference.verdict}{on_rows}."


def change_text(change: Change, evaluation: Binary) -> str:
    outcome = {
        1: f"really {quoted(evaluation.positive)}",
        0: f"really {quoted(evaluation.negative)}",
        UNKNOWN: "no outcome",
    }
    return f"{'newly' if change.newly_flagged else 'no longer'} flagged, {outcome[change.truth]}"


def swap_text(comparison: Comparison, evaluation: Binary) -> str:
    """Whether the rows that a model swaps in are more often positive than those that it swaps out."""
    shares = ((newly, share) for newly, share in comparison.positive_shares.items() if share is not None)
    parts = [f"{percent(share)} of the rows {'newly' if newly else 'no longer'} flagged" for newly, share in shares]
    if not parts:
        return ""
    at = f"At {percent(evaluation.prevalence, 4)} prevalence, " if evaluation.prevalence else ""
    return f"{at}{parts[0]} are really {quoted(evaluation.positive)}{''.join(f', against {one}' for one in parts[1:])}."


def equation(fit: Fit, most_terms: int = 12) -> str:
    intercept, *slopes = fit.equation.coefficients
    terms = [f"{'−' if one.value < 0 else '+'} {number(abs(one.value), 6)} × {one.term}" for one in slopes]
    left = f"log-odds of {quoted(fit.positive)}" if fit.positive else fit.recipe.actual
    return " ".join((left, "=", number(intercept.value, 7), *terms[:most_terms], *["+ …"] * (len(terms) > most_terms)))
