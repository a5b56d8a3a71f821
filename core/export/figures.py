"""Writes the results as JSON, CSV or a workbook."""

import codecs
import json
import secrets
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from core.analysis.referring import Reference, drift_of
from core.analysis.siblings import Sibling, run_column
from core.analysis.study import Study
from core.decisions.model import Model
from core.evaluation.multiclass import Matrix, Multiclass
from core.evaluation.scope import spelled_filter
from core.export.excel import EXCEL, TABLE_KINDS
from core.export.files import write_bytes
from core.export.rows import delimited, text_columns
from core.export.segments import plain_segments
from core.metrics.catalog import metrics_for
from core.problems import InputError
from core.results.against_reference import movements_of, plain_drift, plain_movements, usable_reference
from core.results.amounts.skill import baseline_of, has_skills, skills_of, skills_over_baseline
from core.results.comparisons import plain_comparison, unalike_texts
from core.results.fits import plain_fit
from core.results.notes import notes_of
from core.results.over_time import asked_course
from core.results.plain import Json, plain_figures, plain_number, plain_result
from core.results.presenting import metrics_to_compare, presenter
from core.results.results import Results
from core.results.rules.cautions import floor_caution
from core.results.rules.goals import check_text, goal_check
from core.results.segments.weak_spots import plain_spot, weak_spots_of
from core.results.siblings import overall_f1

FIGURES_KINDS = TABLE_KINDS | {".json": "JSON"}
CSV_COLUMNS = ("model", "segment", "class", "cutoff", "metric", "value", "low", "high", "reason")
REFERENCE = "(reference)"
MOST_MATRIX_CELLS = 150_000_000
COMPARISON_COLUMNS = ("baseline", "p_value", "p_value_holm", "verdict")


def _model(results: Results, model: Model) -> Json:
    with_outcomes = results.study.roles.actual is not None
    keys = {"name": model.name} | presenter(results.study).plain(model, with_outcomes, results.effort)
    if with_outcomes and not results.asked:
        keys |= presenter(results.study).plain_verdicts(model)
    return keys | {"metrics": plain_figures(results.figures(model))} if with_outcomes else keys


def _choice(results: Results, model: Model) -> Json:
    if check := goal_check(results.study, model):
        reason = {} if check.met else {"reason": check_text(check, results.study, model)}
        return {"choice": {"searched": False, "met": check.met, **reason}}
    if not (search := results.search(model)):
        return {}
    choice: Json = {"met": True} if search.met else {"met": False, "reason": search.why_not}
    if expected := results.expected(model):
        spread = expected.cutoff_range and [plain_number(end) for end in expected.cutoff_range]
        choice |= {"expected": plain_figures(expected.figures), "cutoff_range": spread}
        choice |= {"caution": caution} if (caution := floor_caution(results.study, model)) else {}
    return {"choice": choice}


def _sibling(results: Results, sibling: Sibling) -> Json:
    """Another task has those of the metrics asked for that are its own too, or else all its own."""
    if (study := sibling.study) is None:
        return {"task": None, "models": [], "reason": sibling.obstacle}
    keys = {metric.key for metric in results.asked or ()}
    own = Results(study, results.effort, [one for one in metrics_for(study.roles.task) if one.key in keys])
    found = {
        "task": study.roles.task.value,
        "positive": study.roles.positive or None,
        "rows": study.prepared.scope.used,
    }
    return found | {"models": [_model(own, model) for model in study.models]}


def _reference(results: Results, reference: Reference) -> Json:
    study, other = results.study, reference.study
    assert other
    own, scope, models = Results(other, results.effort, results.asked), other.prepared.scope, []
    for model in study.models:
        if twin := reference.twin(model):
            differences = plain_movements(movements_of(results, model))
            models.append(_model(own, twin) | ({"differences": differences} if differences else {}))
    rows = {"read": other.table.row_count, "used": scope.used, "left_out": scope.left_out}
    where = list(map(spelled_filter, study.analysis.reference_rows))
    return {"file": other.table.path.name, "where": where, "rows": rows, "models": models}


def _plain(results: Results, more_notes: Sequence[str] = ()) -> Json:
    results.warm_up()
    study = results.study
    roles, scope = study.roles, study.prepared.scope
    found: Json = {
        "task": roles.task.value,
        "rows": {"read": study.table.row_count, "used": scope.used, "left_out": scope.left_out},
        "roles": {
            "actual": roles.actual,
            "positive": roles.positive or None,
            "negative": roles.negative,
            "cluster": roles.cluster,
            "time": roles.time,
        },
        "notes": [*(note.text for note in notes_of(study)), *more_notes],
        "models": [_model(results, model) | _choice(results, model) for model in study.models],
    }
    if len(study.models) > 1:
        found["comparisons"] = list(map(plain_comparison, results.comparisons()))
        if has_skills(study):
            for comparison, model in zip(found["comparisons"], study.models[1:], strict=True):
                comparison["skill"] = plain_figures(skills_of(model, study.models[0], results.effort))
            skills = {name: plain_figures(own) for name, own in skills_over_baseline(study, results.effort).items()}
            found["skill"] = {"baseline": baseline_of(study).name, "models": skills}
        found["notes"] += unalike_texts(study)
        if best := results.standing(metrics_to_compare(results)):
            others = {"too_close_to_call": best.close, "worse": best.behind, "not_tested": best.untested}
            found["best"] = {"metric": best.metric.key, "model": best.best, "the_same": best.same, **others}
    if study.segments:
        found |= plain_segments(results, partial(_model, results))
    if results.with_weak_spots:
        found["weak_spots"] = list(map(plain_spot, weak_spots_of(study).spots))
    if reference := usable_reference(study):
        found |= {"reference": _reference(results, reference), "drift": plain_drift(drift_of(study))}
    if course := asked_course(results):
        found["over_time"] = course.plain
    if results.targets:
        found["targets"] = [{"actual": one.name} | _sibling(results, one) for one in results.targets]
    if overall := overall_f1(results.targets):
        found["overall"] = {"metrics": {key: plain_result(result) for key, result in overall.items()}}
    if column := run_column(study):
        found["runs"] = [{"column": column, "value": one.name} | _sibling(results, one) for one in results.runs]
    if study.model.fit:
        found["fit"] = plain_fit(results, study.model.fit)
    return found


def _check_matrices(study: Study) -> None:
    parts = (one for part in (study.segments.parts if study.segments else ()) for one in part.evaluations.values())
    cells = sum(len(one.matrix.labels) ** 2 for one in parts if isinstance(one, Multiclass))
    if cells > MOST_MATRIX_CELLS:
        raise InputError(
            f"The segments' confusion matrices have {cells:,} cells, and the limit for JSON is {MOST_MATRIX_CELLS:,}. "
            "Use fewer segments or models, or write the figures as .csv, which has no matrices."
        )


def _matrix_rows(matrix: Matrix) -> Iterator[str]:
    rows = [["0"] * len(matrix.labels) for _ in matrix.labels]
    for actual, predicted, total in zip(*matrix.filled, matrix.totals.tolist(), strict=True):
        rows[actual][predicted] = json.dumps(plain_number(total))
    return map(",".join, rows)


def as_json(results: Results, more_notes: Sequence[str] = ()) -> str:
    """Each row of a matrix gets one line. It passes through `json` as a marked text, and loses its quotes after."""
    _check_matrices(results.study)
    mark = secrets.token_hex(8)

    def rows(matrix: Matrix) -> list[str]:
        return [f"{mark}{row}{mark}" for row in _matrix_rows(matrix)]

    text = json.dumps(_plain(results, more_notes), indent=2, allow_nan=False, default=rows)
    text = text.replace(f'"{mark}', "[")
    text = text.replace(f'{mark}"', "]")
    return text + "\n"


def _csv_rows(plain: Json) -> Iterator[Json]:
    this, targets = plain["roles"]["actual"], plain.get("targets", ())
    others = [target | {"value": ""} for target in targets if target["actual"] != this]
    if "reference" in plain:
        others.append(plain["reference"] | {"value": REFERENCE})
    # A period's name may also be a segment's.
    others += (one | {"value": f"(period) {one['value']}"} for one in plain.get("over_time", {}).get("periods", ()))
    for part in ({"value": "", "models": plain["models"]}, *plain.get("segments", ()), *plain.get("runs", ()), *others):
        for model in part["models"]:
            tallies = {"flagged": model["flagged"], **model.get("confusion", {})} if "flagged" in model else {}
            own = {key: {"value": count} for key, count in tallies.items()} | model.get("metrics", {})
            for group in ({"label": "", "metrics": own}, *model.get("classes", ())):
                place = {"model": model["name"], "segment": part["value"], "class": group["label"]}
                place["target"] = part.get("actual", this)
                for key, result in group["metrics"].items():
                    yield place | {"cutoff": model.get("cutoff"), "metric": key} | result
    yield from ({"metric": key} | result for key, result in plain.get("overall", {}).get("metrics", {}).items())
    for model in plain.get("reference", {}).get("models", ()):
        pair = {"model": model["name"], "segment": REFERENCE, "baseline": REFERENCE}
        yield from (pair | {"metric": f"{key}_difference"} | one for key, one in model.get("differences", {}).items())
    for one in plain.get("drift", ()):
        verdict = "changed" if one["changed"] else "not changed"
        yield one | {"segment": one["column"], "metric": "psi", "value": one["psi"], "verdict": verdict}
    for comparison in plain.get("comparisons", ()):
        pair = {"model": comparison["model"], "baseline": comparison["baseline"]}
        # A key of its own keeps a difference from being looked up as the figure itself.
        yield from (pair | {"metric": f"{key}_difference"} | one for key, one in comparison["differences"].items())
        yield from (pair | {"metric": f"{key}_skill"} | one for key, one in comparison.get("skill", {}).items())
        changes = comparison.get("changes", {})
        yield from (pair | {"metric": key, "value": changes[key]} for key in changes if not key.endswith("_by_outcome"))


def _long_table(results: Results) -> tuple[Sequence[str], list[list[Any]]]:
    """A row for each figure."""
    plain = _plain(results)
    names = (
        CSV_COLUMNS
        + COMPARISON_COLUMNS * ("comparisons" in plain or "reference" in plain)
        + ("target",) * ("targets" in plain)
    )
    return names, [[row.get(name) for name in names] for row in _csv_rows(plain)]


def _as_csv(results: Results) -> bytes:
    names, rows = _long_table(results)
    texts = [["" if value is None else str(value) for value in row] for row in rows]
    return codecs.BOM_UTF8 + b"".join(delimited(text_columns(names, texts), np.arange(len(rows))))


def check_figures_name(path: Path) -> None:
    if path.suffix.lower() not in FIGURES_KINDS:
        raise InputError(f"{path.name} must end in .xlsx, .csv or .json.")


def write_figures(path: Path, results: Results) -> None:
    """In the format that the path asks for."""
    if path.suffix.lower() == EXCEL:
        from core.export.excel_figures import write_excel_figures

        write_excel_figures(path, results, *_long_table(results))
    else:
        content = as_json(results).encode() if path.suffix.lower() == ".json" else _as_csv(results)
        write_bytes(path, content, results.study.analysis.inputs)
