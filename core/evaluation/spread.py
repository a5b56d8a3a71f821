"""Where a column's numbers lie, kept in order to notice that another file has them on another scale."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.reading.column import sample_rows

# With fewer rows, a file's spread says little about its scale.
FEWEST_ROWS = 20
BY_CHANCE = 1e-4
WIDTH_TIMES = 5


@dataclass(frozen=True)
class Spread:
    """`width` spans the middle 80% of the values, and `in_unit_range` is the share of them from 0 to 1."""

    low: float
    high: float
    width: float
    in_unit_range: float
    rows: int

    @staticmethod
    def of(values: Floats) -> "Spread | None":
        values = values[sample_rows(len(values))]
        values = np.clip(values[np.isfinite(values)], -1e300, 1e300)
        if not len(values):
            return None
        low, tenth, ninth, high = np.quantile(values, (0, 0.1, 0.9, 1)).tolist()
        return Spread(low, high, ninth - tenth, float(np.mean((values >= 0) & (values <= 1))), len(values))

    def is_rescaled(self, earlier: "Spread") -> bool:
        """Whether it differs as a change of units does, and by more than a drifting population would."""
        if earlier.rows < FEWEST_ROWS:
            return self.rows >= FEWEST_ROWS and self.in_unit_range == 1 and earlier.in_unit_range == 0
        gap = max(self.low - earlier.high, earlier.low - self.high)
        if gap > earlier.high - earlier.low > 0 or (gap > 0 and self.rows >= FEWEST_ROWS):
            return True
        were_mostly_outside = earlier.in_unit_range < 0.7 and self.high > self.low
        if self.in_unit_range == 1 and were_mostly_outside and earlier.in_unit_range**self.rows < BY_CHANCE:
            return True
        return self.has_other_width(earlier, WIDTH_TIMES)

    def has_other_width(self, earlier: "Spread", times: float) -> bool:
        narrow, wide = sorted((self.width, earlier.width))
        return min(self.rows, earlier.rows) >= FEWEST_ROWS and 0 < narrow * times < wide
