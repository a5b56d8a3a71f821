"""The segments as the plain values that JSON holds."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

from core.comparison.segment_checks import across_folds, back_tests, impact
from core.comparison.segments import Breakdown
from core.decisions.model import Model
from core.metrics.counts import flagged_share
from core.metrics.metric import Effort, Metric
from core.metrics.rates import actual_rate
from core.results.plain import Json, plain_figures, plain_number, plain_result
from core.results.results import Results
from core.results.segments.figures import segment_metrics


def _plain_metrics(results: Results) -> Sequence[Metric]:
    return results.metrics if results.study.has_outcomes else segment_metrics(results.study)


def _checks(results: Results, breakdown: Breakdown) -> list[Json]:
    """For each segment, what it adds to this model's usual keys."""
    effort, model, metrics = results.effort, breakdown.model, _plain_metrics(results)
    found: list[Json] = [{} for _ in breakdown.parts]
    for place, keys in enumerate(found):
        if metrics and not results.study.has_outcomes:
            keys["metrics"] = plain_figures({one: breakdown.results(one, effort)[place] for one in metrics})
        if effort is Effort.FULL:
            keys["differs"] = [one.key for one in metrics if breakdown.contrasts(one)[place].side]
    for key, flagged in (("flagged_ratio", True), ("unflagged_ratio", False)) if flagged_share in metrics else ():
        for keys, ratio in zip(found, impact(breakdown, effort, flagged).ratios, strict=True):
            keys[key] = plain_result(ratio)
    if actual_rate in metrics and effort is Effort.FULL and model.binary.has_probabilities:
        for keys, test in zip(found, back_tests(breakdown.parts), strict=True):
            keys["back_test"] = {"p_value": test.p_value, "p_value_holm": test.p_value_holm, "verdict": test.verdict}
    return found


def plain_segments(results: Results, plain_model: Callable[[Model], Json]) -> Json:
    study = results.study
    assert study.segments
    checks = [_checks(results, breakdown) for breakdown in study.breakdowns]
    segments = []
    for place, part in enumerate(results.segments):
        keys: Json = {"column": study.segments.column, "value": part.value, "rows": part.rows}
        if study.binary and study.has_outcomes:
            keys["positives"] = plain_number(study.breakdown.counts[place].positives)
        models = [plain_model(part.of(model)) | own[place] for model, own in zip(study.models, checks, strict=True)]
        segments.append(keys | {"models": models})
    if not study.segments.are_folds:
        return {"segments": segments}

    def spreads(one: Breakdown) -> Json:
        found = {m.key: across_folds(one, one.results(m, Effort.NONE)) for m in _plain_metrics(results)}
        return {"name": one.model.name, "metrics": {key: asdict(own) for key, own in found.items() if own}}

    return {"segments": segments, "folds": list(map(spreads, study.breakdowns))}
