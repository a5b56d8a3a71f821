"""How fast a formula moves with each of its inputs."""

from collections.abc import Callable

import numpy as np

from core.arrays import Amount, Floats

# Takes its inputs along the first axis. Each may be one number, or an array of them.
Formula = Callable[[Amount], Amount]


def slopes_of(formula: Formula, inputs: Floats, errors: Floats) -> Floats:
    """By central differences, which suit any formula. Each step is a sliver of that input's standard error."""
    steps = np.diag(1e-3 * errors)
    with np.errstate(all="ignore"):
        rises = formula(inputs[:, None] + steps) - formula(inputs[:, None] - steps)
        return np.where(errors > 0, rises / (2e-3 * errors), 0)
