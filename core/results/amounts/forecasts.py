"""Actual and predicted amounts along time, for all the series or for one."""

from dataclasses import dataclass

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats, Ints
from core.evaluation.base import UNKNOWN
from core.evaluation.calendar import date_text
from core.evaluation.regression import Regression
from core.evaluation.scope import filter_text, matching
from core.problems import InputError
from core.reading.column import Column
from core.reading.dates import days_of, holds_dates
from core.reading.labels import reading_order
from core.results.over_time import timeline
from core.roles.periods import moments_of
from core.roles.roles import Pairs
from core.roles.time_axis import SHARE_UNIQUE, series_columns
from core.wording import number, quoted, shortened

SECONDS_IN_A_DAY = 86_400


def has_forecasts(study: Study) -> bool:
    return isinstance(study.evaluation, Regression) and study.time_column is not None


@dataclass(frozen=True, eq=False)
class _Moments:
    """`rows` have a time and a prediction, and `places` are their places among the distinct `times`."""

    rows: Ints
    places: Ints
    times: Floats
    series: tuple[Column, ...]


def _moments(study: Study, column: Column) -> _Moments:
    if column.is_numeric and holds_dates(column):
        times = np.where(np.isnat(days := days_of(column)), np.nan, days.astype(np.int64))
    else:
        times = moments_of(column) / (SECONDS_IN_A_DAY if holds_dates(column) else 1)
    used = study.evaluation.rows_where(study.evaluation.truth >= UNKNOWN) & np.isfinite(times)
    distinct, places = np.unique(times[used], return_inverse=True)
    series = series_columns(study.table, study.roles, places, used) if len(places) else ()
    return _Moments(np.flatnonzero(used), places, distinct, series)


def _moments_in(study: Study) -> _Moments:
    column = study.time_column
    assert column
    return study.remembered(("moments", column), lambda: _moments(study, column))


def series_of(study: Study) -> tuple[Column, ...]:
    """The columns that tell one series from another, if the rows are several series over the same times."""
    return _moments_in(study).series if study.time_column else ()


def series_values(study: Study) -> dict[str, list[str]]:
    """What each of those columns holds in the rows in use."""
    rows, found = _moments_in(study).rows, {}
    for column in series_of(study):
        codes = np.unique(column.labels.codes[rows])
        found[column.name] = [column.labels.names[code] for code in codes if code >= 0]
        if not column.is_numeric:
            found[column.name].sort(key=reading_order)
    return found


@dataclass(frozen=True, eq=False)
class Forecasts:
    """The points of a chart. Row `rows[i]` goes into the point `places[i]`, with the factor `factors[i]`.

    `x` is in days since 1970 unless the points are named by `stops`. `how` says in a word what a point is of several
    rows, and is empty if each is one row. `series` are the filters that picked the rows.
    """

    x: Floats
    stops: tuple[str, ...]
    is_dated: bool
    rows: Ints
    places: Ints
    factors: Floats
    judged: Floats
    how: str
    series: Pairs

    def of(self, values: Floats) -> Floats:
        """Any column of amounts, at each point."""
        points: Floats = np.bincount(self.places, values[self.rows] * self.factors, len(self.x)) * 1.0
        return points

    def actual(self, evaluation: Regression) -> Floats:
        return np.where(self.judged > 0, self.of(evaluation.actual), np.nan)

    def when(self, point: int) -> str:
        place = float(self.x[point])
        return self.stops[round(place)] if self.stops else date_text(place) if self.is_dated else f"{place:.12g}"

    @property
    def subject(self) -> str:
        return " and ".join(filter_text(pair, lambda text: shortened(text, 24)) for pair in self.series)


def _picked(study: Study, rows: Ints) -> tuple[Pairs, Ints]:
    """Which of `rows` are of the series. One that a filter or other data leaves no rows gives way to them all."""
    try:
        own = np.flatnonzero(matching(study.table, series := study.analysis.looks.series)[rows])
    except InputError:
        return (), np.arange(len(rows))
    return (series, own) if len(own) else ((), np.arange(len(rows)))


def forecasts_of(study: Study) -> Forecasts:
    """Series are added up at each time. Rows that are no series, such as single sales, are averaged in each period.

    Where some of a point's rows have an outcome, only those count, so that both lines are about the same rows.
    """
    moments, evaluation, column = _moments_in(study), study.evaluation, study.time_column
    assert column
    series, own = _picked(study, moments.rows)
    rows, is_dated, stops = moments.rows[own], holds_dates(column), tuple[str, ...]()
    used, places = np.unique(moments.places[own], return_inverse=True)
    is_single = len(used) >= SHARE_UNIQUE * len(rows)
    if moments.series or is_single:
        x, how = moments.times[used], "" if len(used) == len(rows) else "mean" if is_single else "total"
        if not (is_dated or column.is_numeric):
            firsts = rows[np.unique(places, return_index=True)[1]]
            x, stops = np.arange(len(used)) * 1.0, tuple(text.strip() for text in column.text(firsts).to_pylist())
    else:
        line = timeline(study, study.analysis.looks.period)
        rows = rows[line.own.codes[rows] < len(line.names)]
        used, places = np.unique(line.own.codes[rows], return_inverse=True)
        x, stops, how = line.middles[used], () if is_dated else line.names, f"mean in each {line.unit}"
    has_outcome = evaluation.truth[rows] >= 0
    judged = np.bincount(places, has_outcome, len(x)) * 1.0
    kept = has_outcome | (judged[places] == 0)
    rows, places = rows[kept], places[kept]
    factors = np.ones(len(rows)) if evaluation.weights is None else evaluation.weights[rows]
    if how != "total":
        factors = factors / np.bincount(places, factors)[places]
    return Forecasts(x, stops, is_dated, rows, places, factors, judged, how, series)


def forecast_text(study: Study, points: Forecasts) -> str:
    """About the points that are drawn, for the model in focus."""
    evaluation = study.model.regression
    actual, predicted, name = points.actual(evaluation), points.of(evaluation.predicted), quoted(evaluation.name)
    if not (known := int(np.isfinite(actual).sum())):
        return f"There are no actual values yet to hold {name} against."
    worst = int(np.nanargmax(np.abs(predicted - actual)))
    above, below = np.sum(predicted > actual), np.sum(predicted < actual)
    return (
        f"{name} was too high at {above:,} of {known:,} points, and too low at {below:,}. It was furthest off at "
        f"{points.when(worst)}: {number(predicted[worst])} for an actual {number(actual[worst])}."
    )
