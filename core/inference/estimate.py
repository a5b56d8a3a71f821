"""A figure with its interval, or the reason why there is none."""

from dataclasses import dataclass, field, replace
from statistics import NormalDist

import numpy as np

from core.arrays import Amount
from core.citing import Method
from core.rounding import without_noise

Z = NormalDist().inv_cdf(0.975)
SIGNIFICANCE = 0.05

UNBOUNDED = "there are too few rows to bound it"
MOSTLY_UNDEFINED = "it is undefined in most resamples"
TOO_LARGE = "the values are too large to square"


@dataclass(frozen=True)
class Undefined:
    reason: str


@dataclass(frozen=True)
class Estimate:
    """`no_interval` says why a figure that usually has an interval has none here.

    With `p_value_is_bound`, no resample fell on the other side of 0, so the true p-value is smaller still.
    `method` made the interval or the test. A plain share of rows has its two counts in `fraction`.
    """

    value: float
    low: float | None = None
    high: float | None = None
    standard_error: float | None = None
    p_value: float | None = None
    no_interval: str | None = None
    p_value_is_bound: bool | None = None
    method: Method | None = field(default=None, compare=False)
    fraction: tuple[float, float] | None = field(default=None, compare=False)

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)

    def tidied(self, noise: float) -> "Estimate":
        """With 0 for a value or an end that is only noise. If all three are, a test has nothing to prove."""
        value, low, high = (one and float(without_noise(one, noise)) for one in (self.value, self.low, self.high))
        found = replace(self, value=value or 0.0, low=low, high=high)
        is_nothing = value == low == high == 0 and self.p_value is not None
        return replace(found, p_value=1.0, p_value_is_bound=None) if is_nothing else found


Result = Estimate | Undefined


def student(freedom: Amount) -> Amount:
    """How many standard errors a 95% interval reaches to each side, when the error itself is an estimate."""
    if np.all(np.isinf(freedom)):
        return Z
    from scipy.special import stdtrit

    return stdtrit(freedom, 0.975)
