"""Oracles for the charts along time, and against a reference."""

import numpy as np
import pandas as pd

from core.charts.layers import Band, Boxes, Dots, Line, Strokes, Text
from tests.oracles.drawn import checks, same, says
from tests.oracles.metrics import expected


def _days(dates):
    return (pd.DatetimeIndex(dates) - pd.Timestamp(0)).days.to_numpy()


@checks("over-time")
def over_time(drawn, case):
    key, label = case.followed
    drawn.axes("day, by quarter", label)
    quarters = pd.PeriodIndex(case.days, freq="Q")
    each = quarters.unique().sort_values()
    starts, ends = _days(each.start_time), _days((each + 1).start_time)
    parts = [case.rows.only(quarters == one) for one in each]
    values = [expected(case.task, key, rows) for rows in parts]

    line, band = drawn.one(Dots, "These rows"), drawn.one(Band, "95%")
    same((line.x, band.x), (starts + ends) / 2)
    same(line.y, values)
    drawn.in_view(line.x, line.y)
    assert np.all((band.low < line.y) & (line.y < band.high))
    pieces = drawn.one(Strokes)
    same((pieces.y0, pieces.y1), (values[:-1], values[1:]))
    says(drawn.caption, expected(case.task, key, case.rows))

    bars, sizes = drawn.one(Boxes, "Rows"), np.array([rows.size for rows in parts])
    assert np.all((starts < bars.left) & (bars.right < ends))
    assert bars.top.max() < band.low.min()
    same((bars.top - bars.bottom) / (bars.top - bars.bottom).max(), sizes / sizes.max())
    assert [text.text for text in drawn.all(Text)] == [f"{size:,}" for size in sizes]
    assert drawn.under_pointer(starts[1], 0).rows.name == str(each[1]).replace("Q", "-Q")
    if case.reference:
        level = expected(case.task, key, case.reference)
        drawn.straight("Reference", lambda x: level)


@checks("forecast")
def forecast(drawn, case):
    drawn.axes("day", "total")
    rows = pd.DataFrame({"Actual": case.rows.y, "old": case.rows.predicted}).mul(case.rows.w, axis=0)
    totals = rows.groupby(case.days).sum()
    for name in totals:
        line = drawn.one(Line, name)
        same((line.x, line.y), (_days(totals.index), totals[name]))
        drawn.in_view(line.x, line.y)
    for dots, name in zip(drawn.all(Dots), totals.columns if len(totals) <= 60 else (), strict=True):
        same((dots.x, dots.y), (_days(totals.index), totals[name]))


@checks("drift")
def drift(drawn, case):
    drawn.axes("Share of rows", "old")
    before = np.repeat(case.reference.predicted, case.reference.w.astype(int))
    edges = [-np.inf, *-np.quantile(-before, np.arange(9, 0, -1) / 10, method="inverted_cdf"), np.inf]
    shares = []
    for label, rows in (("Reference", case.reference), ("These rows", case.rows)):
        shares.append(np.histogram(rows.predicted, edges, weights=rows.w)[0] / rows.w.sum())
        bars = drawn.one(Boxes, label)
        same(bars.right, shares[-1])
        same(np.round((bars.bottom + bars.top) / 2), np.arange(10))
    says(drawn.caption, np.sum((shares[1] - shares[0]) * np.log(shares[1] / shares[0])))
