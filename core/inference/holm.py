"""Holm's (1979) correction for making many tests."""

from collections.abc import Sequence

import numpy as np

from core.inference.estimate import Estimate, Result


def holm(p_values: Sequence[float | None], tests: int | None = None) -> list[float | None]:
    """In the same order, with None for what was not tested. They may be the smallest of more `tests`."""
    ranked = sorted((p_value, place) for place, p_value in enumerate(p_values) if p_value is not None)
    raised = np.maximum.accumulate([p * ((tests or len(ranked)) - rank) for rank, (p, _) in enumerate(ranked)])
    found = {place: min(p_value, 1.0) for (_, place), p_value in zip(ranked, raised.tolist(), strict=True)}
    return list(map(found.get, range(len(p_values))))


def corrected(results: Sequence[Result], tests: int | None = None) -> list[float | None]:
    return holm([one.p_value if isinstance(one, Estimate) else None for one in results], tests)
