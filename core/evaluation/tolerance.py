"""How far off a predicted amount may be and still count as right."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.problems import InputError
from core.reading.numbers import looks_numeric, typed_number
from core.wording import number, quoted


@dataclass(frozen=True)
class Tolerance:
    """`size` is an amount or, with `is_share`, a share of the actual value."""

    size: float
    is_share: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.size < math.inf:
            raise InputError(f"A tolerance can't be {self}. It counts both ways, so write it as 10% or 5.")

    @staticmethod
    def parse(text: str) -> "Tolerance":
        bare = text.strip().removeprefix("±").removeprefix("+/-").strip()
        # 12,5 has a decimal comma, and 1,250 is in the thousands.
        mark = "," if "," in bare and not looks_numeric(bare) else "."
        try:
            size = typed_number(bare, mark=mark)
        except InputError:
            raise InputError(
                f"The tolerance {quoted(text)} is not a number. Write a share such as 10%, or an amount such as 5."
            ) from None
        return Tolerance(size, "%" in bare)

    def __str__(self) -> str:
        return f"{self.size * 100:.15g}%" if self.is_share else f"{self.size:.15g}"

    @property
    def in_words(self) -> str:
        return f"{self if self.is_share else number(self.size, 12)} of the actual value"

    def allows(self, actual: Floats, predicted: Floats) -> Mask:
        """A miss that is just the tolerance in decimals is allowed, though floating point puts 1.1 − 1 above 0.1."""
        with np.errstate(all="ignore"):
            room = self.size * np.abs(actual) if self.is_share else self.size
            rounding = 2 * np.spacing(np.maximum(np.abs(actual), np.abs(predicted)))
            allowed: Mask = np.abs(actual - predicted) <= room + rounding
            return allowed
