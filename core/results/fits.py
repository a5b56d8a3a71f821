"""A fit that Sugarcube made: its equation, its tables, its notes and its JSON."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from core.derived.fit import Fit
from core.inference.estimate import SIGNIFICANCE
from core.metrics.catalog import Figures, metric_named
from core.metrics.metric import Effort, Metric
from core.reading.table import Table
from core.results.figures import caveat
from core.results.note import Note, Remedy
from core.results.plain import Json, plain_figures
from core.results.results import Results
from core.results.sheet import Entry, Figure, Number, Part, Sheet
from core.results.sheets import INTERVAL
from core.wording import listed, number, p_value, quoted

MOST_TERMS = 12
_LINEAR_KEYS = ("r2", "adjusted_r2", "mae", "mse", "rmse")
_LOGISTIC_KEYS = ("roc_auc", "average_precision", "log_loss", "precision", "recall", "accuracy", "f1")


def equation(fit: Fit) -> str:
    intercept, *slopes = fit.equation.coefficients
    terms = [f"{'−' if one.value < 0 else '+'} {number(abs(one.value), 6)} × {one.term}" for one in slopes]
    left = f"log-odds of {quoted(fit.positive)}" if fit.positive else fit.recipe.actual
    return " ".join((left, "=", number(intercept.value, 7), *terms[:MOST_TERMS], *["+ …"] * (len(terms) > MOST_TERMS)))


def _directions(fit: Fit) -> str:
    """Which way each clear term pulls. Beside a product or a power, no term has a direction of its own."""
    if any(sum(power for _, power in product) > 1 for product in fit.equation.design.products):
        return ""
    clear = [one for one in fit.equation.coefficients[1:] if one.p_value is not None and one.p_value < SIGNIFICANCE]
    ways = {"up": [one.term for one in clear if one.value > 0], "down": [one.term for one in clear if one.value < 0]}
    told = ", and ".join(f"{way} with {listed(terms, 4)}" for way, terms in ways.items() if terms)
    subject = f"The odds of {quoted(fit.positive)} go" if fit.positive else f"{quoted(fit.recipe.actual)} goes"
    return told and f"{subject} {told}."


def lessons_of(fit: Fit) -> str:
    terms, said = fit.equation.coefficients[1:], list(filter(None, [_directions(fit)]))
    if unsure := [one.term for one in terms if one.p_value is not None and one.p_value >= SIGNIFICANCE]:
        beside = ", given the other terms" * (len(terms) > 1)
        said.append(f"No clear effect of {listed(unsure, 4, 'or')}{beside} (p ≥ {SIGNIFICANCE}).")
    if fit.train and fit.test:
        said.append("The fit never saw the test rows, so they show how it does on new data.")
    return " ".join(said)


def _odds(log_odds: float) -> float:
    return math.exp(log_odds) if log_odds < 700 else math.inf


def coefficients_sheet(fit: Fit) -> Sheet:
    rows, references = list[tuple[Entry, ...]](), fit.equation.design.references
    for one, reference in zip(fit.equation.coefficients, references, strict=True):
        row: tuple[Entry, ...] = (
            one.term,
            Number(one.value, partial(number, digits=6)),
            Number(one.standard_error, number),
            Number(None, number, (one.low, one.high)),
            Number(one.p_value, p_value, otherwise="undefined"),
        )
        value, low, high = (_odds(one.step * end) for end in (one.value, one.low, one.high))
        ratio = (Number(value, partial(number, digits=3), (low, high)), one.per) if rows else ("", "")
        rows.append((*row, *(ratio if fit.positive else ()), *[reference] * any(references)))
    headers = (
        "Term",
        "Coefficient",
        "Standard error",
        INTERVAL,
        "p",
        *(["Odds ratio", "That ratio is"] if fit.positive else []),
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
    rows, tips = list[tuple[Entry, ...]](), []
    for fit in fits:
        for part in Results(results.study, Effort.NONE).fit_parts(fit, metrics_of(fit)):
            judged_on = "Training" if part.name == "train" else "Test" if fit.train else "This file"
            name = f"{fit.title}: {' + '.join(fit.recipe.terms)}"
            entries = (entry(metric, part.figures, fit, part.name == "train") for metric in metrics)
            rows.append((name, judged_on, Number(part.rows), *entries))
            reasons = (f"{m.label}. {text}" for m, result in part.figures.items() if (text := caveat(result)))
            tips.append("\n".join((f"{fit.recipe.actual} on {', '.join(fit.recipe.terms)}", *reasons)))
    return Sheet(
        ("Fit", "Judged on", "Rows", *(metric.label for metric in metrics)),
        tuple(rows),
        tuple(tips),
        "How well each fit predicts",
    )


def fit_notes(fit: Fit, table: Table, cluster: str | None) -> list[Note]:
    notes = [Note(text) for text in fit.notes]
    if fit.train and cluster and cluster != fit.recipe.cluster:
        text = f"{fit.title} was made without regard to {quoted(cluster)}, so its standard errors may be too small"
        text += ", and its test rows may flatter it" * bool(fit.test)
        notes.append(Note(f"{text}.", Remedy.REFIT, urgent=True))
    elif fit.train and fit.recipe.cluster:
        split = "keeps each on one side of its split, and " * bool(fit.test)
        name = quoted(fit.recipe.cluster)
        notes.append(Note(f"Of the clusters in {name}, {fit.title} {split}allows for them in its standard errors."))
    if fit.train is None:
        # The same file, corrected or sorted, still has the training rows, and they can't be told from the others.
        same_name = fit.made_on == table.path.name
        text = f"{fit.title} keeps the coefficients that it got on {'an earlier ' * same_name}{fit.made_on}."
        text += " Its training rows can't be told apart here, and any that remain flatter it." * same_name
        notes.append(Note(text, Remedy.REFIT, urgent=same_name, shown=True))
        notes += [Note(text, urgent=True) for text in fit.equation.rescaled_predictors(fit.recipe.view_of(table))]
    return notes


def plain_fit(results: Results, fit: Fit) -> Json:
    coefficients = [asdict(coefficient) for coefficient in fit.equation.coefficients]
    for coefficient, reference in zip(coefficients, fit.equation.design.references, strict=True):
        coefficient |= {"reference": reference} if reference else {}
        step, _ = coefficient.pop("step"), coefficient.pop("per")
        if fit.positive:
            ratios = {"odds_ratio": coefficient["value"], "odds_ratio_per_step": coefficient["value"] * step}
            coefficient |= {"step": step} | {
                key: None if math.isinf(odds := _odds(log)) else odds for key, log in ratios.items()
            }
    found = {
        "model": "logistic" if fit.positive else "linear",
        "coefficients": coefficients,
        "train": None,
        "test": None,
    }
    parts = results.fit_parts(fit, results.metrics)
    return found | {part.name: {"rows": part.rows, "metrics": plain_figures(part.figures)} for part in parts}
