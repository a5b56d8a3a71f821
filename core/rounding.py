"""Tells what is left over from the arithmetic, such as 3.4e-15, from a figure that is really small.

No size is noise in itself, as data may be in any unit. It is so only beside the numbers that it came from.
"""

import numpy as np

from core.arrays import Amount

# What a few steps can leave of their inputs' size, and what a long sum or a solver can.
OF_A_FEW_STEPS = 64 * float(np.finfo(float).eps)
OF_MANY_STEPS = 1e-11


def without_noise(values: Amount, noise: Amount) -> Amount:
    """0 where the values are no larger than the noise."""
    return np.where((np.abs(values) <= noise) & np.isfinite(values), 0.0, values)[()]
