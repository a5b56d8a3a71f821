"""Both renderers put a chart's ink where its data says, judged from the pixels."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
import pytest
from scipy.spatial import KDTree

from core.analysis.style import Style
from core.charts.axis import Axis
from core.charts.chart import KINDS, Chart, Live
from core.charts.inks import BLUE, GREEN, ORANGE, PURPLE, RED, Ink
from core.charts.layers import Band, Boxes, Dots, Layer, Line, Strokes, Text
from core.export.panels import Panel


@dataclass
class Picture:
    """`frame` is the plot's left, top, right and bottom in pixels. `ticks` has each axis's texts and their centres."""

    pixels: np.ndarray
    frame: tuple
    labels: tuple
    ticks: tuple

    def at(self, x, y, across, up):
        left, top, right, bottom = self.frame
        column = left + (np.asarray(x) - across.start) / (across.end - across.start) * (right - left)
        return np.column_stack((column, bottom + (np.asarray(y) - up.start) / (up.end - up.start) * (top - bottom)))

    def inked(self, ink):
        left, top, right, bottom = map(round, self.frame)
        colour = np.array(list(bytes.fromhex(ink.on_light[1:])))
        rows, columns = np.nonzero(np.abs(self.pixels[top:bottom, left:right, :3] - colour).max(2) < 30)
        return np.column_stack((columns + left, rows + top)) + 0.5


def exported(chart, live, qtbot):
    from core.export.drawing import draw
    from core.export.layout import laid_out

    panel = Panel("test", "Title", "", live.x or chart.x, live.y or chart.y, (*chart.layers, *live.layers))
    figure = draw(laid_out([panel], Style()), Style())
    figure.canvas.draw()
    axes, pixels = figure.axes[0], np.asarray(figure.canvas.buffer_rgba())
    box, height = axes.get_window_extent(), len(pixels)
    across, up = (
        {text.get_text(): text.get_window_extent().get_points().mean(0) for text in texts}
        for texts in (axes.get_xticklabels(), axes.get_yticklabels())
    )
    ticks = {text: at[0] for text, at in across.items()}, {text: height - at[1] for text, at in up.items()}
    frame = box.x0, height - box.y1, box.x1, height - box.y0
    return Picture(pixels, frame, (axes.get_xlabel(), axes.get_ylabel()), ticks)


def on_screen(chart, live, qtbot):
    import pyqtgraph as pg
    from PySide6.QtGui import QImage, QPainter

    from gui.panes.plot import Plot

    plot = Plot()
    qtbot.addWidget(plot)
    plot.resize(640, 480)
    plot.show_chart(chart)
    plot.show_live(live)
    with qtbot.waitExposed(plot):
        plot.show()
    qtbot.wait(1)
    view = plot.findChild(pg.PlotWidget)
    image = view.viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    axes = [view.getAxis(side) for side in ("bottom", "left")]
    with QPainter(image) as painter:
        across, up = (
            {text: axis.mapToScene(box.center()) for box, _, text in axis.generateDrawSpecs(painter)[2]}
            for axis in axes
        )
    ticks = {text: at.x() for text, at in across.items()}, {text: at.y() for text, at in up.items()}
    frame = view.getViewBox().sceneBoundingRect().getCoords()
    return Picture(pixels, frame, tuple(axis.labelText for axis in axes), ticks)


@pytest.fixture(params=[exported, on_screen])
def render(request, qtbot):
    from gui import theme

    assert not theme.is_dark()
    return lambda chart, live: request.param(chart, live, qtbot)


def along(*corners):
    """Close points on the path through these corners."""
    places = np.linspace(0, len(corners) - 1, 400 * len(corners))
    return np.array([np.interp(places, range(len(corners)), values) for values in zip(*corners, strict=True)])


def assert_alike(found, expected, pixels):
    """No ink is missing, and none is astray."""
    assert len(found)
    assert KDTree(found).query(expected)[0].max() < pixels
    assert KDTree(expected).query(found)[0].max() < pixels


# Each layer with the points that it should cover, and how far its ink may lie from them in pixels.
SHAPES = [
    (
        Line(np.array([11, 12, 14, np.nan, 16, 19]), np.array([0, 1.5, 1.8, np.nan, 2.2, 2.3]), BLUE, width=3),
        np.hstack((along((11, 0), (12, 1.5), (14, 1.8)), along((16, 2.2), (19, 2.3)))),
        4,
    ),
    (Dots(np.array([13, 18, 15]), np.array([0.2, 1.4, np.nan]), RED), np.array([[13, 18], [0.2, 1.4]]), 7),
    (Strokes(14, 1.2, 17, 0.6, GREEN, width=3), along((14, 1.2), (17, 0.6)), 4),
    (
        Boxes(17, 19, -0.3, 0.1, ORANGE),
        np.reshape(np.meshgrid(np.linspace(17, 19, 80), np.linspace(-0.3, 0.1, 40)), (2, -1)),
        3,
    ),
    (
        Band(
            np.array([14, 15, 15.5, 16]), np.array([-0.4, -0.2, np.nan, 0]), np.full(4, 0.2), Ink("#5b4bb7", ""), "", 1
        ),
        np.hstack([along((14, -0.4 + 0.6 * up), (15, -0.2 + 0.4 * up)) for up in np.linspace(0, 1, 40)]),
        3,
    ),
    (Text(12, 2.1, "8", PURPLE, scale=2, bold=True, room=(2, 0.6)), np.array([[12], [2.1]]), 16),
]


def test_every_kind_of_layer_is_tried():
    assert {type(layer) for layer, *_ in SHAPES} == set(get_args(Layer))


@pytest.mark.parametrize("moving", [False, True], ids=["fixed", "live, with names running down"])
def test_shapes_and_axes_are_drawn_where_the_chart_says(render, moving):
    x = Axis("Across", 10, 20)
    y = Axis.of_names("Up", ("0", "1", "2"), downwards=True) if moving else Axis("Up", -0.5, 2.5)
    shapes = [shape for shape in SHAPES if not (moving and isinstance(shape[0], Line))]
    layers = tuple(layer for layer, *_ in shapes)
    if moving:
        picture = render(Chart(Axis("Stale", 0, 1), Axis("Stale", 0, 1), (), None), Live(layers, x=x, y=y))
    else:
        picture = render(Chart(x, y, layers, None), Live())
    assert picture.labels == ("Across", "Up")
    for layer, points, reach in shapes:
        assert_alike(picture.inked(layer.ink), picture.at(*points, x, y), reach)
    for side, ticks in enumerate(picture.ticks):
        assert len(ticks) >= 3
        values = [float(text.replace("−", "-")) for text in ticks]
        assert list(ticks.values()) == pytest.approx(picture.at(values, values, x, y)[:, side], abs=4)


def test_an_axis_of_dates_has_ticks_where_years_begin(render):
    x, y = Axis("", 18_200, 19_800, dates=True), Axis("", 0, 1)
    picture = render(Chart(x, y, (), None), Live())
    assert list(picture.ticks[0]) == ["2020", "2021", "2022", "2023", "2024"]
    days = np.array(list(picture.ticks[0]), "datetime64[D]").astype(float)
    assert list(picture.ticks[0].values()) == pytest.approx(picture.at(days, days, x, y)[:, 0], abs=4)


def test_a_stretched_axis_goes_by_square_roots(render):
    axis, even = Axis("", 0, 1, percent=True, spread_from=0), Axis("", 0, 1)
    picture = render(Chart(axis, axis, (Dots(np.array([0.01, 0.25]), np.array([0.04, 0.81]), RED),), None), Live())
    assert_alike(picture.inked(RED), picture.at([0.1, 0.5], [0.2, 0.9], even, even), 7)
    for side, ticks in enumerate(picture.ticks):
        assert ticks["10%"] == pytest.approx(picture.at([0.1**0.5], [0.1**0.5], even, even)[0, side], abs=4)


def test_a_thinned_roc_curve_comes_out_as_scikit_learn_s(render, runs):
    run = runs["large"]
    chart = KINDS["roc"].build(run.study)
    picture = render(chart, Live())
    assert picture.labels == ("False positive rate", "Recall of “sick”")
    x, y, _ = run.case.rows.roc
    evenly = (np.interp(np.linspace(0, 2, 2_000), x + y, values) for values in (x, y))
    assert_alike(picture.inked(BLUE), picture.at(*evenly, chart.x, chart.y), 4)
    assert picture.ticks[0]["100%"] == pytest.approx(picture.at([1], [1], chart.x, chart.y)[0, 0], abs=4)
