"""What a fit learned. It is saved with the analysis, and can score any table that has its predictors."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core.arrays import Floats, Ints
from core.derived.design import Design
from core.evaluation.spread import Spread
from core.problems import InputError
from core.progress import checkpoint
from core.reading.column import Column
from core.reading.labels import NO_LABEL
from core.reading.table import Table
from core.wording import counted, listed, number, quoted

BLOCK_CELLS = 1 << 17


@dataclass(frozen=True)
class Coefficient:
    """In a logistic fit, `step` is the change in the term that suits an odds ratio, and `per` says it in words."""

    term: str
    value: float
    standard_error: float
    low: float
    high: float
    p_value: float | None
    step: float = 1.0
    per: str = ""


class Computed(Column):
    """Numbers that Sugarcube worked out. They are exported in full, and shown to fewer digits."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """NaN for a row with a missing predictor, or with a level that the fit never saw."""

    values: Floats
    notes: tuple[str, ...]

    def as_column(self, name: str) -> Column:
        return Computed(name, pa.chunked_array([pa.array(self.values, mask=np.isnan(self.values))]))


def blocks(rows: Ints, width: int) -> Iterator[Ints]:
    size = max(BLOCK_CELLS // width, 4 * width)
    for start in range(0, len(rows), size):
        checkpoint()
        yield rows[start : start + size]


@dataclass(frozen=True)
class Equation:
    """`column` names the predictions. `positive` is None for a linear fit, and else is set against `negatives`."""

    column: str
    design: Design
    coefficients: tuple[Coefficient, ...]
    positive: str | None = None
    negatives: tuple[str, ...] = ()
    spreads: tuple[tuple[str, Spread], ...] = ()

    def __post_init__(self) -> None:
        if self.design.width != len(self.coefficients):
            raise ValueError("A fit needs one coefficient for each of its terms")

    def predict(self, table: Table) -> Predictions:
        from scipy.special import expit

        if lacking := [name for name in self.design.predictors if not table.find(name)]:
            raise InputError(f"{table.path.name} lacks {listed(lacking)}, which the fit needs.")
        values, complete, notes = self.design.values_in(table), np.ones(table.row_count, bool), []
        for variable, factor in self.design.variables.items():
            own, name, is_category = values[variable], factor.column, variable in self.design.levels
            known = own != NO_LABEL if is_category else np.isfinite(own)
            unseen = complete & ~known & (table[name].labels.codes != NO_LABEL if is_category else False)
            missing = complete & ~known & ~unseen
            if missing.any():
                lacking_one = quoted(name if is_category else variable)
                notes.append(f"No prediction for {counted(missing.sum())} with no usable {lacking_one}.")
            if unseen.any():
                labels = table[name].labels
                levels = listed(labels.names[code] for code in np.unique(labels.codes[unseen]))
                notes.append(
                    f"No prediction for {counted(unseen.sum())} whose {quoted(name)} the fit never saw: {levels}."
                )
            complete &= known
        predicted, slopes = np.full(table.row_count, np.nan), np.array([one.value for one in self.coefficients])
        novelties = 0
        with np.errstate(all="ignore"):
            for rows in blocks(np.flatnonzero(complete), len(slopes)):
                predicted[rows] = self.design.matrix(values, rows) @ slopes
                if self.design.empty:
                    novel = rows[self.design.in_empty_columns(values, rows)]
                    predicted[novel], novelties = np.nan, novelties + len(novel)
        if novelties:
            notes.append(f"No prediction for {counted(novelties)} with a combination of values that the fit never saw.")
        return Predictions(expit(predicted) if self.positive else predicted, tuple(notes))

    def rescaled_predictors(self, table: Table) -> list[str]:
        """A sentence for each predictor that seems to have other units here."""
        return [
            f"{quoted(name)} runs from {number(now.low)} to {number(now.high)} here, but from {number(then.low)} to "
            f"{number(then.high)} where the fit was made. If its units have changed, the predictions are wrong."
            for name, then in self.spreads
            if table.find(name) and (now := Spread.of(table[name].numbers)) and now.is_rescaled(then)
        ]
