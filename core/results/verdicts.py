"""Conclusions, each in a sentence or two."""

import math

import numpy as np

from core.comparison.models import Change, Comparison
from core.decisions.model import Model
from core.derived.fit import Fit
from core.evaluation.base import UNKNOWN
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Cell, Confusion
from core.evaluation.rule import Cutoff
from core.metrics import counts
from core.metrics.metric import Estimate
from core.results.figures import label_of
from core.roles.class_names import opposite_of
from core.roles.roles import Roles
from core.wording import counted, number, quoted, shortened


def counts_text(found: Confusion) -> str:
    return ", ".join(counted(cell, verdict.label.lower()) for verdict, cell in zip(Cell, found.cells, strict=True))


def positive_in_words(roles: Roles) -> str:
    """A class such as 1 or yes says nothing without its column's name."""
    name = quoted(shortened(roles.positive, 28))
    return f"{shortened(roles.actual, 24)} = {name}" if roles.actual and opposite_of(roles.positive) else name


def value_verdict(model: Model) -> str:
    evaluation = model.binary
    rules = (model.rule, Cutoff(evaluation.oriented(-math.inf)), Cutoff(FLAG_NOTHING))
    values = (counts.value.of(rule.counts(evaluation).at_prevalence(evaluation.prevalence)) for rule in rules)
    here, everyone, no_one = (number(value, 6) if np.isfinite(value) else "undefined" for value in values)
    label = label_of(counts.value, evaluation)
    return f"{label}: {here} at this cutoff, {everyone} flagging everyone, {no_one} flagging no one."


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


def equation(fit: Fit, most_terms: int = 12) -> str:
    intercept, *slopes = fit.equation.coefficients
    terms = [f"{'−' if one.value < 0 else '+'} {number(abs(one.value), 6)} × {one.term}" for one in slopes]
    left = f"log-odds of {quoted(fit.positive)}" if fit.positive else fit.recipe.actual
    return " ".join((left, "=", number(intercept.value, 7), *terms[:most_terms], *["+ …"] * (len(terms) > most_terms)))
