import pytest

from core.charts.catalog import kinds_for
from core.charts.chart import KINDS
from core.charts.layers import Line
from core.metrics.metric import Effort
from tests.oracles import other_charts, time_charts, two_class_charts  # noqa: F401
from tests.oracles.drawn import CHARTS, Drawn


def test_every_chart_has_an_oracle():
    assert set(KINDS) == set(CHARTS), "See tests/oracles/__init__.py"


@pytest.mark.parametrize("name", KINDS)
def test_a_chart_draws_what_its_oracle_says(runs, name):
    drawable = {title: run for title, run in runs.items() if KINDS[name] in kinds_for(run.study)}
    assert drawable, "No file in tests/oracles/cases.py has this chart"
    for title, run in drawable.items():
        chart = KINDS[name].build(run.study)
        live = chart.live(run.study, Effort.FULL)
        drawn = Drawn(chart, live, run.study)
        try:
            CHARTS[name](drawn, run.case)
            assert not drawn.left, "The oracle must check every layer"
            moving = (*live.layers, *(chart.layers if live.x or live.y else ()))
            assert not any(isinstance(layer, Line) for layer in moving), "The window draws a line once, on fixed axes"
        except Exception as error:
            error.add_note(f"In the case “{title}”")
            raise
