"""Every chart can be zoomed anywhere, and its boxes hold the rows that it marks inside them."""

import numpy as np
import pytest

from core.charts.axis import Viewport
from core.charts.chart import KINDS
from core.charts.layers import Dots
from core.charts.ticks import ticks_of
from core.charts.zoom import Zoom, lit, part_of
from core.metrics.metric import Effort
from core.results.rows.selection import Selection

WITHOUT_ROWS = {"by-model", "sums-of-squares"}


def charts(runs, name):
    """On every third file that has the chart."""
    drawable = [run for run in runs.values() if KINDS[name].applies(run.study)]
    assert drawable
    for run in drawable[::3]:
        chart = KINDS[name].build(run.study)
        live = chart.live(run.study, Effort.NONE)
        yield run.study, chart, Viewport(live.x or chart.x, live.y or chart.y)


@pytest.mark.parametrize("name", KINDS)
def test_a_chart_can_be_looked_at_closely_anywhere(runs, name):
    for study, chart, whole in charts(runs, name):
        for about, times in (
            ((0, 0), 3),
            ((0, 0), 1e9),
            ((1, 1), 1e3),
            ((0, 1), 30),
            ((0.4, 0.6), 5),
            ((0.5, 0.5), 1e9),
        ):
            view = Zoom().scaled(times, about, whole).of(whole)
            closer = chart.closer(view) if chart.closer else chart
            closer.hit(study, view.x.value_at(0.5), view.y.value_at(0.5))
            rows = closer.link and closer.link.rows_in(study, view)
            assert not rows or (rows.label(study) and rows.mask(study).sum() == rows.count(study))
            marks = lit(closer, study, Selection(((0, 9),)), view)
            assert all(view.holds(one.x, one.y).all() for one in marks if isinstance(one, Dots))
            for axis in (view.x, view.y):
                texts = [text for _, text in ticks_of(axis, 400, lambda text: 7 * len(text) + 12)]
                assert len(set(texts)) == len(texts)


@pytest.mark.parametrize("name", sorted(KINDS.keys() - WITHOUT_ROWS))
def test_a_box_holds_the_rows_that_light_up_in_it(runs, name):
    for study, chart, whole in charts(runs, name):
        link, wider = chart.link, Viewport(part_of(whole.x, (-0.1, 0.65)), part_of(whole.y, (-0.1, 1.1)))
        box = Viewport(part_of(whole.x, (-0.05, 0.6)), wider.y)
        if link.along == "y":
            box, wider = (Viewport(whole.x, part_of(whole.y, (0, end))) for end in (0.6, 0.65))
        held = link.rows_in(study, box).mask(study)
        places = link.places(study, np.flatnonzero(held))
        axis, at = (wider.y, places[1]) if link.along == "y" else (wider.x, places[0])
        # A bar or a cell that is touched is held whole.
        reach = 1 if axis.names else 0.1 * (axis.end - axis.start)
        assert len(at) == held.sum() > 0
        assert np.all(at <= axis.span[1] + reach)
        others = link.places(study, np.flatnonzero(~held))[link.along == "y"]
        assert not np.any(axis.share_at(others) < 0.8)
