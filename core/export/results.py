"""Every figure of a study, as JSON or CSV."""

import codecs
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from core.analysis.study import Study
from core.comparison.models import Comparison, compare
from core.decisions.expectation import expectation
from core.derived.fit import Fit
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.binary import Binary
from core.evaluation.confusion import Cell
from core.evaluation.multiclass import Multiclass
from core.export.rows import delimited, text_columns
from core.metrics.catalog import Figures, measure, metrics_for
from core.metrics.classes import class_figures
from core.metrics.metric import Effort, Metric, Result, Undefined
from core.results.notes import notes_of

Json = dict[str, Any]


def _number(value: float) -> float | str | None:
    """JSON has no infinity, and NaN is the cutoff that flags nothing."""
    if not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return int(value) if value == int(value) and abs(value) < 2**53 else float(value)


def _result(result: Result) -> Json:
    if isinstance(result, Undefined):
        return {"value": None, "reason": result.reason}
    found = {key: value for key, value in asdict(result).items() if value is not None}
    if reason := found.pop("no_interval", None):
        found |= {"low": None, "high": None, "reason": reason}
    return found


def _figures(figures: Figures) -> Json:
    return {metric.key: _result(result) for metric, result in figures.items()}


def _model(evaluation: Evaluation, cutoff: float, metrics: Sequence[Metric] | None, effort: Effort) -> Json:
    """`metrics` is None for a file without outcomes."""
    model: Json = {"name": evaluation.name}
    if isinstance(evaluation, Binary):
        found = evaluation.at(cutoff)
        model |= {"cutoff": _number(cutoff) if evaluation.has_scores else None, "flagged": _number(found.flagged)}
        if metrics is not None:
            model["confusion"] = {verdict.key: _number(found.cells[verdict]) for verdict in Cell}
    elif isinstance(evaluation, Multiclass) and metrics is not None:
        matrix = evaluation.matrix
        model["confusion"] = {
            "labels": matrix.labels,
            "matrix": [list(map(_number, row)) for row in matrix.counts.tolist()],
        }
        model["classes"] = [
            {"label": label, "metrics": {key: _result(result) for key, result in figures.items()}}
            for label, figures in zip(
                matrix.labels, class_figures(evaluation, effort) if matrix.labels else (), strict=True
            )
        ]
    return model if metrics is None else model | {"metrics": _figures(measure(evaluation, cutoff, metrics, effort))}


def _choice(study: Study, place: int, effort: Effort) -> Json:
    choice, tuning, goal = study.choices[place], study.prepared.tuning[place], study.analysis.goal
    assert goal and isinstance(tuning, Binary)
    if not choice.met:
        return {"met": False, "reason": choice.reason}
    if effort is not Effort.FULL:
        return {"met": True}
    expected = expectation(goal, tuning, choice.cutoff)
    spread = expected.cutoff_range and [_number(end) for end in expected.cutoff_range]
    return {"met": True, "expected": _figures(expected.figures), "cutoff_range": spread}


def _comparison(comparison: Comparison) -> Json:
    differences = {
        metric.key: _result(one.result) | {"p_value_holm": one.p_value_holm, "verdict": one.verdict}
        for metric, one in comparison.differences.items()
    }
    found: Json = {"baseline": comparison.baseline, "model": comparison.model, "differences": differences}
    if comparison.changes:
        changes: Json = {}
        for key, newly in (("newly_flagged", True), ("no_longer_flagged", False)):
            own = {change.truth: rows for change, rows in comparison.changes.items() if change.newly_flagged == newly}
            by_outcome = {"positive": _number(own[1]), "negative": _number(own[0]), "no_outcome": _number(own[UNKNOWN])}
            changes |= {key: _number(sum(own.values())), f"{key}_by_outcome": by_outcome}
        found["changes"] = changes
    return found


def _fit(fit: Fit, cutoff: float, metrics: Sequence[Metric], effort: Effort) -> Json:
    def part(evaluation: Evaluation | None) -> Json | None:
        if evaluation is None:
            return None
        return {
            "rows": int(evaluation.size),
            "metrics": _figures(measure(evaluation, cutoff, metrics, effort)),
        }

    coefficients = [asdict(coefficient) for coefficient in fit.coefficients]
    for coefficient in coefficients if fit.positive else ():
        coefficient["odds_ratio"] = math.exp(coefficient["value"]) if coefficient["value"] < 700 else None
    kind = "logistic" if fit.positive else "linear"
    return {"model": kind, "coefficients": coefficients, "train": part(fit.train), "test": part(fit.test)}


def results_of(study: Study, metrics: Sequence[Metric] | None = None, effort: Effort = Effort.FULL) -> Json:
    roles, scope = study.roles, study.prepared.scope
    wanted = (metrics or metrics_for(roles.task)) if roles.actual else None

    def models(evaluations: Sequence[Evaluation]) -> list[Json]:
        return [_model(one, cutoff, wanted, effort) for one, cutoff in zip(evaluations, study.cutoffs, strict=True)]

    results: Json = {
        "task": roles.task.value,
        "rows": {"read": study.table.row_count, "used": scope.used, "left_out": scope.left_out},
        "roles": {"actual": roles.actual, "positive": roles.positive or None, "negative": roles.negative},
        "notes": [note.text for note in notes_of(study)],
        "models": models(study.evaluations),
    }
    for place, model in enumerate(results["models"] if study.analysis.follows_goal else ()):
        model["choice"] = _choice(study, place, effort)
    if len(study.evaluations) > 1:
        results["comparisons"] = list(map(_comparison, compare(study.evaluations, study.cutoffs, wanted or (), effort)))
    if study.segments:
        results["segments"] = [
            {
                "column": study.segments.column,
                "value": part.value,
                "rows": part.rows,
                "models": models(part.evaluations),
            }
            for part in study.segments.parts
        ]
    if study.fit and wanted:
        results["fit"] = _fit(study.fit, study.cutoff, wanted, effort)
    return results


def as_json(results: Json) -> str:
    return json.dumps(results, indent=2, allow_nan=False) + "\n"


def _csv_rows(results: Json) -> Iterator[tuple[object, ...]]:
    for part in ({"value": "", "models": results["models"]}, *results.get("segments", ())):
        for model in part["models"]:
            tallies = {"flagged": model["flagged"], **model.get("confusion", {})} if "flagged" in model else {}
            own = {key: {"value": count} for key, count in tallies.items()} | model.get("metrics", {})
            for group in ({"label": "", "metrics": own}, *model.get("classes", ())):
                for key, result in group["metrics"].items():
                    figures = (result.get(name) for name in ("value", "low", "high", "reason"))
                    yield model["name"], part["value"], group["label"], model.get("cutoff"), key, *figures


def as_csv(results: Json) -> bytes:
    names = ("model", "segment", "class", "cutoff", "metric", "value", "low", "high", "reason")
    rows = [["" if cell is None else str(cell) for cell in row] for row in _csv_rows(results)]
    return codecs.BOM_UTF8 + b"".join(delimited(text_columns(names, rows), np.arange(len(rows))))
