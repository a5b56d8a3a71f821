"""A model that ranks rows by what flagging each is expected to gain (Elkan, 2001)."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.derived.equation import Predictions
from core.evaluation.payoffs import Formula
from core.reading.column import Column
from core.reading.table import Table
from core.roles.roles import ModelColumns

# 0.1 × 50 − 5 is 0, and must tie with the other zeros whatever floating point makes of it.
DECIMALS = 9


@dataclass(frozen=True)
class Valuation:
    """Of the model named `model`, or with None of each one that has probabilities. It adds the model `name`."""

    model: str | None = None
    name: str | None = None


@dataclass(frozen=True, eq=False)
class Valued:
    """A valuation applied to the probabilities of `original`. `formulas` follows `Cell`."""

    recipe: Valuation
    original: ModelColumns
    formulas: tuple[Formula, ...]
    columns: tuple[Column]

    @property
    def model(self) -> ModelColumns:
        """Flagging pays from a gain of 0 on, so that is its first cutoff."""
        name = self.columns[0].name
        return ModelColumns(name, score=name, own_cutoff=0.0, is_gain=True)


def expected_gains(name: str, chances: Floats, formulas: tuple[Formula, ...], table: Table) -> Column:
    """p × (TP − FN) + (1 − p) × (FP − TN): how much more a row should earn flagged than left alone."""
    tp, fp, fn, tn = (formula.values(table) for formula in formulas)
    with np.errstate(all="ignore"):
        gains = np.round(chances * (tp - fn) + (1 - chances) * (fp - tn), DECIMALS) + 0.0
    gains[np.isinf(gains)] = np.nan
    return Predictions(gains, ()).as_column(name)
