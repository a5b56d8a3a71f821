"""How the sums of squares and R² hang together, in words for a student."""

import math

from core.evaluation.regression import Regression
from core.metrics import regression
from core.metrics.metric import Estimate
from core.results.figures import value_text
from core.wording import number

SUMS = (regression.ss_total, regression.ss_explained, regression.ss_residual, regression.ss_cross)


def sums_of(evaluation: Regression) -> list[float]:
    """Total, explained, residual and the cross term. A part that is only rounding is 0."""
    total, *parts = (getattr(metric.overall(evaluation), "value", 0.0) for metric in SUMS)
    whole, noises = parts[0] + parts[1], (1e-20, 1e-20, 1e-9)
    return [total, *(part if abs(part) > noise * whole else 0.0 for part, noise in zip(parts, noises, strict=True))]


def variation_text(evaluation: Regression) -> str:
    r2, squared, adjusted = (
        metric.overall(evaluation) for metric in (regression.r2, regression.correlation_squared, regression.adjusted_r2)
    )
    total, explained, residual, cross = sums_of(evaluation)
    if not (isinstance(r2, Estimate) and 0 < total < math.inf):
        return ""
    sums = f"Total {number(total, 6)} = explained {number(explained, 6)} + residual {number(residual, 6)}"
    share, correlation = (value_text(regression.r2, one, precise=True) for one in (r2, squared))
    if cross:
        return (
            f"{sums} {'+' if cross > 0 else '−'} cross term {number(abs(cross), 6)}. "
            f"R² is {share}, and the squared correlation {correlation}. "
            "On all the training rows, the cross term is 0 and these two are equal."
        )
    text = f"{sums}. R² = explained ÷ total = {share}"
    text += ", the squared correlation of actual and predicted." if isinstance(squared, Estimate) else "."
    if isinstance(adjusted, Estimate):
        text += f" {regression.adjusted_r2.label} is {value_text(regression.adjusted_r2, adjusted, precise=True)}."
    return text
