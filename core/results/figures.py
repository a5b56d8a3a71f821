"""Which figures come first, and how each is put into words."""

from core.analysis.study import Study
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.metrics import classes, counts, regression
from core.metrics.calibration import CalibrationMetric
from core.metrics.catalog import applies_to, metrics_for, task_of
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined, Unit
from core.roles.roles import Task
from core.wording import amount, percent, quoted

_HEADLINES: dict[Task, tuple[Metric, ...]] = {
    Task.BINARY: (counts.precision, counts.recall, counts.accuracy, counts.f1),
    Task.MULTICLASS: (classes.accuracy, classes.balanced_accuracy, classes.f1_macro, classes.f1_weighted),
    Task.REGRESSION: (
        regression.r2,
        regression.mae,
        regression.rmse,
        regression.mse,
        regression.bias,
        regression.mape,
        regression.adjusted_r2,
    ),
}


def headline_metrics(task: Task) -> tuple[Metric, ...]:
    return _HEADLINES[task]


def further_metrics(evaluation: Evaluation) -> list[Metric]:
    """Those that apply, besides the headlines and the calibration figures, which have a place of their own."""
    task = task_of(evaluation)
    return [
        metric
        for metric in metrics_for(task)
        if metric not in _HEADLINES[task]
        and applies_to(metric, evaluation)
        and not isinstance(metric, CalibrationMetric)
    ]


def comparable_metrics(evaluation: Evaluation) -> list[Metric]:
    """Those worth setting side by side, the most telling first."""
    found = [*headline_metrics(task_of(evaluation)), *further_metrics(evaluation)]
    found = [m for m in found if not isinstance(m, regression.SumMetric) and m is not regression.adjusted_r2]
    first = ("roc_auc", "average_precision")
    return sorted(found, key=lambda metric: first.index(metric.key) if metric.key in first else len(first))


def segment_metric(study: Study) -> Metric:
    chosen = (m for m in comparable_metrics(study.evaluation) if m.key == study.analysis.segment_metric)
    return next(chosen, headline_metrics(task_of(study.evaluation))[bool(study.binary)])


def _is_narrow(metric: Metric, result: Estimate) -> bool:
    """Whether it takes another digit to tell the interval's ends apart, and so to place the value between them."""
    return bool(result.interval and len(set(map(metric.spell, result.interval))) == 1)


def value_text(metric: Metric, result: Result | None, precise: bool = False) -> str:
    if result is None:
        return "…"
    if isinstance(result, Undefined):
        return "undefined"
    return metric.spell(result.value, precise or _is_narrow(metric, result))


def interval_text(metric: Metric, result: Result | None, precise: bool = False) -> str:
    if not isinstance(result, Estimate) or not result.interval:
        return ""
    low, high = result.interval
    precise = precise or _is_narrow(metric, result)
    return f"{metric.spell(low, precise)} to {metric.spell(high, precise)}"


def short_interval_text(metric: Metric, result: Result | None, precise: bool = False) -> str:
    """For tables. A dash would be confusing beside a minus sign."""
    text = interval_text(metric, result, precise)
    return text if "-" in text else text.replace("% to ", "–").replace(" to ", "–")


def full_text(metric: Metric, result: Result | None, precise: bool = False) -> str:
    interval = short_interval_text(metric, result, precise)
    return value_text(metric, result, precise) + (f" ({interval})" if interval else "")


def caveat(result: Result | None) -> str:
    if isinstance(result, Undefined):
        return f"Undefined: {result.reason}."
    return f"No interval: {result.no_interval}." if result and result.no_interval else ""


def explanation(metric: Metric, result: Result | None = None) -> str:
    direction = {Better.HIGHER: "Higher is better.", Better.LOWER: "Lower is better.", Better.NEITHER: ""}
    interval = interval_text(metric, result, precise=True)
    lines = (
        f"{metric.meaning} {direction[metric.better]}",
        f"{metric.label} = {metric.formula}",
        interval
        and f"95% interval: {interval}. On more rows of this kind, the figure would likely fall in this range.",
        caveat(result),
    )
    return "\n".join(line.strip() for line in lines if line)


def follows_prevalence(metric: Metric, evaluation: Evaluation) -> bool:
    if not isinstance(evaluation, Binary) or evaluation.prevalence is None:
        return False
    return not getattr(metric, "within_class", False) and metric.key not in ("roc_auc", "gini", "ks")


def label_of(metric: Metric, evaluation: Evaluation) -> str:
    if isinstance(evaluation, Binary) and evaluation.prevalence and follows_prevalence(metric, evaluation):
        return f"{metric.label} at {percent(evaluation.prevalence, 4)} prevalence"
    return metric.label


def _binary_sentence(metric: Metric, evaluation: Binary, cutoff: float) -> str:
    found, name = evaluation.in_use(cutoff), quoted(evaluation.positive)
    rows = "rows" if evaluation.counted else "weighted rows"
    if metric is counts.precision and evaluation.prevalence:
        share = percent(evaluation.prevalence, 4)
        return f"Where {share} of cases are {name}, this share of those predicted {name} would be."
    if metric is counts.precision:
        return f"{amount(found.tp)} of the {amount(found.tp + found.fp)} {rows} predicted {name} really were."
    if metric is counts.recall:
        found = evaluation.at(cutoff)
        return f"{amount(found.tp)} of the {amount(found.positives)} {rows} that really were {name} were caught."
    if metric is counts.accuracy:
        larger = name if found.positives > found.negatives else quoted(evaluation.negative)
        return f"Always guessing {larger} gets {percent(max(found.positives, found.negatives) / found.total)}."
    return ""


def sentence(metric: Metric, result: Result | None, evaluation: Evaluation, cutoff: float) -> str:
    """What a headline figure means for these rows."""
    if not isinstance(result, Estimate):
        return caveat(result)
    if isinstance(evaluation, Binary):
        text = _binary_sentence(metric, evaluation, cutoff)
        if evaluation.prevalence and follows_prevalence(metric, evaluation) and metric is not counts.precision:
            return f"At {percent(evaluation.prevalence, 4)} prevalence. {text}".strip()
        return text
    if isinstance(evaluation, Multiclass) and metric is classes.accuracy:
        matrix = evaluation.matrix
        sizes = matrix.counts.sum(1)
        return (
            f"{amount(matrix.counts.trace())} of {amount(sizes.sum())} rows were predicted correctly. "
            f"Always guessing {quoted(matrix.labels[sizes.argmax()])} gets {percent(sizes.max() / sizes.sum())}."
        )
    if metric is regression.r2:
        if result.value < 0:
            return "Always guessing the mean would do better than these predictions."
        return f"The predictions account for {percent(result.value)} of the variation."
    if metric is regression.mae:
        return f"A prediction is off by {metric.spell(result.value)} on average."
    return metric.meaning if metric is classes.balanced_accuracy else ""


def difference_text(metric: Metric, value: float) -> str:
    text = f"{value * 100:.3g}" if metric.unit is Unit.SHARE else metric.spell(value)
    return f"+{text}" if value > 0 else text
