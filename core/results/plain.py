"""Results as the plain values that JSON holds."""

import math
from typing import Any

from core.metrics.catalog import Figures
from core.metrics.metric import Result, Undefined

Json = dict[str, Any]
_FOR_DOCUMENTS = ("method", "fraction")


def plain_number(value: float) -> float | str | None:
    """JSON has no infinity, and NaN is the cutoff that flags nothing."""
    if not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return int(value) if value == int(value) and abs(value) < 2**53 else float(value)


def plain_result(result: Result) -> Json:
    if isinstance(result, Undefined):
        return {"value": None, "reason": result.reason}
    found = {key: value for key, value in vars(result).items() if value is not None and key not in _FOR_DOCUMENTS}
    if reason := found.pop("no_interval", None):
        found |= {"low": None, "high": None, "reason": reason}
    return found


def plain_figures(figures: Figures) -> Json:
    return {metric.key: plain_result(result) for metric, result in figures.items()}
