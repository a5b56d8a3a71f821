"""Says when R² over several series mostly reflects how the series differ, and not how well each is forecast."""

from dataclasses import dataclass

import numpy as np

from core.analysis.study import Study
from core.arrays import Ints
from core.evaluation.regression import Regression
from core.inference.streaks import renumbered
from core.metrics.metric import Estimate
from core.metrics.regression import r2
from core.reading.column import Column
from core.results.amounts.forecasts import series_of
from core.results.note import Note, Remedy
from core.roles.time_axis import series_codes
from core.wording import fixed, listed, quoted

# With fewer rows, a series's own average fits it by luck.
FEWEST_ROWS_EACH = 4
SMALLEST_DROP = 0.1


@dataclass(frozen=True)
class Pooling:
    """R² of the model, of guessing each series's own average, and of the model against that guess.

    `best` is the highest R² of a single series.
    """

    pooled: float
    of_averages: float
    within: float
    best: float
    count: int

    @property
    def misleads(self) -> bool:
        return self.of_averages > self.pooled / 2 > 0 and self.within < self.pooled - SMALLEST_DROP


def pooling_of(evaluation: Regression, series: Ints) -> Pooling | None:
    """`series` numbers the judged rows' series from 0."""
    (actual, predicted, weights), count = evaluation.pairs(), int(series.max()) + 1
    if count < 2 or evaluation.size < FEWEST_ROWS_EACH * count:
        return None
    # Subtracting a value that occurs makes a constant series exactly 0.
    anchors = np.empty(count)
    anchors[series] = actual
    shifted, sizes = actual - anchors[series], np.bincount(series, weights)
    means = np.bincount(series, weights * shifted) / sizes
    spreads = np.bincount(series, weights * (shifted - means[series]) ** 2)
    errors = np.bincount(series, weights * (actual - predicted) ** 2)
    if not (varies := spreads > 0).any():
        return None
    means += anchors
    total = spreads.sum() + sizes @ (means - np.average(means, weights=sizes)) ** 2
    within, best = 1 - errors.sum() / spreads.sum(), np.max(1 - errors[varies] / spreads[varies])
    return Pooling(1 - errors.sum() / total, 1 - spreads.sum() / total, within, best, count)


def _pooling(evaluation: Regression, columns: tuple[Column, ...]) -> Pooling | None:
    return pooling_of(evaluation, renumbered(series_codes(columns, evaluation.judged)))


def pooling_notes(study: Study) -> list[Note]:
    """For the model in focus. It is put in view only where R² leads the figures."""
    evaluation = study.evaluation
    if not (isinstance(evaluation, Regression) and isinstance(pooled := r2.overall(evaluation), Estimate)):
        return []
    columns = tuple(study.table[name] for name in study.roles.series) if study.roles.time else series_of(study)
    if pooled.value <= 0 or not columns:
        return []
    found = evaluation.remembered(("pooling", columns), lambda: _pooling(evaluation, columns))
    if not (found and found.misleads):
        return []
    names, whose = [column.name for column in columns], f" for {quoted(evaluation.name)}" * (len(study.models) > 1)
    text = (
        f"{r2.label} of {fixed(found.pooled, 2)}{whose} mostly reflects the differences between the {found.count:,} "
        f"series in {listed(names)}. Within them it is {fixed(round(found.within, 2), 2)}, "
        f"and {fixed(round(found.best, 2), 2)} in the best one."
    )
    return [Note(text, Remedy.SERIES, shown=evaluation.series is None, column=names[0])]
