"""The rows that are selected in the table, which charts light up."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Selection:
    """Stretches of the table as it is listed, which may overlap. `order` is None for the file's own order.

    Nothing is worked out until a chart asks, so selecting ten million rows costs nothing.
    """

    spans: tuple[tuple[int, int], ...]
    order: Ints | None = None

    def rows(self) -> Ints:
        parts, reached = list[Ints]([np.empty(0, np.int32)]), 0
        for start, stop in sorted(self.spans):
            start, reached = max(start, reached), max(stop, reached)
            parts.append(np.arange(start, stop, dtype=np.int32) if self.order is None else self.order[start:stop])
        return np.concatenate(parts)
