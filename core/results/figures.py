"""How a figure is put into words."""

import math
from collections.abc import Callable

from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.metrics.metric import Better, Estimate, Metric, Result, Undefined, Unit
from core.metrics.payoff_family import PayoffMetric
from core.results.digits import MOST_DECIMALS
from core.roles.class_names import opposite_of
from core.roles.roles import Roles
from core.wording import amount, number, percent, quoted, shortened


def _texts(metric: Metric, result: Result | None, precise: bool) -> tuple[str, str]:
    """The value and its interval, with another digit if it takes that to tell the interval's ends apart.

    An end above 99% has that digit anyway, and a value that is close to it gets it too.
    """
    if not isinstance(result, Estimate):
        return "…" if result is None else "undefined", ""
    if not (interval := result.interval):
        return metric.spell(result.value, precise), ""
    low, high = (metric.spell(end, precise) for end in interval)
    is_near_all = metric.unit is Unit.SHARE and result.value > 0.97 and 0.99 < interval[1] < 1
    if not precise and (is_near_all or low == high):
        return _texts(metric, result, True)
    return metric.spell(result.value, precise), f"{low} to {high}"


def _for_a_table(interval: str) -> str:
    """A dash would be confusing beside a minus sign."""
    return interval if "-" in interval else interval.replace("% to ", "–").replace(" to ", "–")


def value_text(metric: Metric, result: Result | None, precise: bool = False) -> str:
    return _texts(metric, result, precise)[0]


def interval_text(metric: Metric, result: Result | None, precise: bool = False) -> str:
    return _texts(metric, result, precise)[1]


def short_interval_text(metric: Metric, result: Result | None, precise: bool = False) -> str:
    return _for_a_table(interval_text(metric, result, precise))


def full_text(metric: Metric, result: Result | None, precise: bool = False) -> str:
    value, interval = _texts(metric, result, precise)
    return f"{value} ({_for_a_table(interval)})" if interval else value


def fraction_text(result: Result | None) -> str:
    """Such as 48/77."""
    return "/".join(map(amount, result.fraction)) if isinstance(result, Estimate) and result.fraction else ""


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
    return not metric.within_class


def at_prevalence(prevalence: float) -> str:
    return f"at {percent(prevalence, 4)} prevalence"


def prevalence_remark(prevalence: float | None) -> str:
    """To end a sentence with. Empty if none is stated."""
    return f", {at_prevalence(prevalence)}" if prevalence else ""


def label_of(metric: Metric, evaluation: Evaluation) -> str:
    if not isinstance(evaluation, Binary):
        return metric.label
    label = metric.label + f" in {evaluation.currency}" * bool(evaluation.currency and isinstance(metric, PayoffMetric))
    if evaluation.prevalence and follows_prevalence(metric, evaluation):
        return f"{label} {at_prevalence(evaluation.prevalence)}"
    return label


def difference_format(metric: Metric, found: Estimate) -> Callable[[float], str]:
    """For a difference and its interval: the usual decimals of its kind, or more if it is known more closely.

    A share's is in points. What would round to 0 gains a digit or two, and keeps its sign.
    """
    scale, (low, high) = 100 if metric.unit is Unit.SHARE else 1, found.interval or (0, found.value)
    step = scale * (abs(high - low) / 2 or abs(found.value) or 1)
    needed = math.ceil(-math.log10(step))
    decimals = (
        max(needed, 1 if scale > 1 else metric.decimals) if metric.unit is not Unit.AMOUNT else max(needed + 2, 0)
    )

    def spell(value: float) -> str:
        if decimals > MOST_DECIMALS or abs(value) >= 1e13:
            return "+" * (value > 0) + number(scale * value, 3)
        shown = next((n for n in range(decimals, decimals + 3) if round(scale * value, n)), decimals)
        return f"{scale * value:+,.{shown}f}" if value else f"{0:.{decimals}f}"

    return spell


def positive_in_words(roles: Roles) -> str:
    """A class such as 1 or yes says nothing without its column's name."""
    name = quoted(roles.positive, 28)
    return f"{shortened(roles.actual, 24)} = {name}" if roles.actual and opposite_of(roles.positive) else name
