"""How many digits the table shows of a column that Sugarcube computed. Exports keep them all."""

import math

import numpy as np

from core.arrays import Floats
from core.wording import fixed, number

DIGITS = 4
MOST_DECIMALS = 8
# A difference of larger numbers keeps their rounding, which is then up to this share of a typical value.
NOISE = 1e-10


def column_texts(values: Floats, typical: Floats) -> list[str]:
    """With one number of decimals down the column: enough for four digits of its `typical` values, if they have them.

    What is only rounding beside those is 0. Any other value that would pass for 0 or 1 gains digits.
    """
    sizes = np.abs(typical if np.isfinite(typical).any() else values)
    sizes = sizes[np.isfinite(sizes)]
    noise = NOISE * float(np.quantile(sizes, 0.75)) if len(sizes) else 0.0
    sizes = sizes[sizes > noise]
    enough = max(0, DIGITS - 1 - math.floor(math.log10(np.quantile(sizes, 0.75)))) if len(sizes) else 0
    shorter = (n for n in range(min(enough, MOST_DECIMALS)) if np.all(np.abs(sizes.round(n) - sizes) <= noise))
    decimals = next(shorter, enough)

    def text(value: float) -> str:
        if abs(round(value, decimals) - value) <= noise and abs(value) < 1e13 and decimals <= MOST_DECIMALS:
            return f"{round(value, decimals) + 0.0:,.{decimals}f}"
        if decimals > MOST_DECIMALS or decimals < enough or abs(value) >= 1e13:
            return number(value, DIGITS)
        if abs(value) < 10.0 ** (1 - decimals):
            return number(value, 2)
        return fixed(value, decimals) if 0 < value < 1 else f"{value:,.{decimals}f}"

    return [text(value) if math.isfinite(value) else "" for value in values.tolist()]
