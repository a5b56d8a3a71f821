"""Holm's (1979) correction for making many tests."""

import math
from collections.abc import Sequence

import numpy as np

from core.inference.estimate import SIGNIFICANCE, Estimate, Result, Z


def holm(p_values: Sequence[float | None], tests: int | None = None) -> list[float | None]:
    """In the same order, with None for what was not tested. They may be the smallest of more `tests`."""
    ranked = sorted((p_value, place) for place, p_value in enumerate(p_values) if p_value is not None)
    raised = np.maximum.accumulate([p * ((tests or len(ranked)) - rank) for rank, (p, _) in enumerate(ranked)])
    found = {place: min(p_value, 1.0) for (_, place), p_value in zip(ranked, raised.tolist(), strict=True)}
    return list(map(found.get, range(len(p_values))))


def _p_value(result: Result, tests: int) -> float | None:
    """Resampling gives no p-value below a bound, and among many tests even that would never pass.

    The normal tail then stands in, from the standard error or else from the interval's reach towards 0.
    """
    if not isinstance(result, Estimate) or result.p_value is None:
        return None
    if not (result.p_value_is_bound and result.interval and result.p_value * tests >= SIGNIFICANCE):
        return result.p_value
    error = result.standard_error or abs(result.value - min(result.interval, key=abs)) / Z
    return min(result.p_value, math.erfc(abs(result.value) / error / math.sqrt(2))) if error else result.p_value


def corrected(results: Sequence[Result], tests: int | None = None) -> list[float | None]:
    tests = tests or sum(isinstance(one, Estimate) and one.p_value is not None for one in results)
    return holm([_p_value(one, tests) for one in results], tests)
