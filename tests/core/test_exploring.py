"""Closer looks at charts, their scales, and the rows behind them."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_curve

from core.analysis.offers import models_on_offer
from core.charts.axis import Axis, Viewport
from core.charts.catalog import kind_named
from core.charts.layers import Boxes, Dots, Line
from core.charts.scatter import colourable
from core.charts.ticks import ticks_of
from core.charts.zoom import Zoom, path_of
from core.metrics.metric import Effort
from core.results.digits import column_texts
from tests.helpers import SAMPLES, SUGAR_CUBES, command, refusal, study, synthetic, table

RANDOM = np.random.default_rng(0)
SIZES = np.repeat([3, 5, 8, 12, 20, 35, 60, 900, 4_000, 30_000], 12)
PRODUCTS = {
    "region": ["North", "South"] * 60,
    "actual": SIZES * RANDOM.lognormal(0, 0.2, 120),
    "predicted": SIZES * RANDOM.lognormal(0, 0.1, 120),
}


def built(name, found):
    return kind_named(name, found).build(found)


def box(x, y):
    return Viewport(Axis("", *x), Axis("", *y))


def layers_of(chart, kind):
    return [layer for layer in chart.layers if isinstance(layer, kind)]


@pytest.mark.parametrize("lower", [False, True])
def test_a_closer_roc_curve_has_every_point_of_scikit_learn_s(write, lower):
    actual, _, score = synthetic(60_000, decimals=12)
    flags = ["--lower-is-positive"] * lower
    found = study(write(table(actual=actual, score=1 - score if lower else score)), *flags)
    x, y, _ = roc_curve(actual, score, drop_intermediate=False)
    at, whole = len(x) // 2, built("roc", found)
    view = box((x[at] - 1e-3, x[at] + 1e-3), (y[at] - 1e-3, y[at] + 1e-3))
    (coarse,), (fine,) = layers_of(whole, Line), layers_of(whole.closer(view), Line)
    assert view.holds(coarse.x, coarse.y).sum() < 10 < view.holds(x, y).sum()
    np.testing.assert_allclose(
        np.array([fine.x, fine.y])[:, view.holds(fine.x, fine.y)], np.array([x, y])[:, view.holds(x, y)]
    )


def test_a_stretch_of_the_curve_holds_the_rows_that_make_it(write):
    actual, _, score = synthetic(300, decimals=6)
    found = study(write(table(actual=actual, score=score)))
    x, y, cutoffs = roc_curve(actual, score, drop_intermediate=False)
    chart, drawn = built("roc", found), box((0.1, 0.4), (0.3, 1))
    assert chart.link.rows_in(found, drawn).mask(found).tolist() == np.isin(score, cutoffs[drawn.holds(x, y)]).tolist()
    row = int(np.flatnonzero(score == cutoffs[40])[0])
    assert np.ravel(chart.link.places(found, np.array([row]))) == pytest.approx([x[40], y[40]])


def test_a_line_keeps_its_slope_however_far_the_zoom_goes():
    x, y = path_of(
        Line(np.array([0.0, 1.0]), np.array([0.0, 2.0]), None), box((0.3, 0.3 + 1e-7), (0.6, 0.6 + 4e-7)), 800
    )
    assert y[np.isfinite(x)] == pytest.approx(x[np.isfinite(x)] / 2, abs=1e-6)
    assert np.nanmin(x) < 0 < 1 < np.nanmax(x)


def test_a_zoom_never_leaves_the_chart_or_the_digits_of_a_double():
    whole, zoom = box((1e12, 1e12 + 1_000), (0, 1)), Zoom()
    for _ in range(200):
        zoom = zoom.scaled(3, (0.9, 0.1), whole).moved(0.5, -0.5, whole)
    view = zoom.of(whole)
    assert whole.x.start < view.x.start < view.x.end <= whole.x.end
    assert 0 <= view.y.start < view.y.end
    assert zoom.scaled(1e-12, (0.5, 0.5), whole) == Zoom()


def test_axes_are_logarithmic_only_where_the_values_call_for_it(write):
    def is_log(*flags, **columns):
        return built("actual-predicted", study(write(table(**columns)), *flags)).x.log_beyond is not None

    even = RANDOM.normal(100, 10, 120)
    assert is_log(**PRODUCTS)
    assert is_log(actual=np.where(SIZES < 6, 0, PRODUCTS["actual"]), predicted=PRODUCTS["predicted"] - 4)
    assert not is_log("--axes", "linear", **PRODUCTS)
    assert not is_log(actual=even + RANDOM.normal(size=120), predicted=even)
    assert not is_log(actual=np.append(even[1:], 1e6), predicted=even)
    assert is_log("--axes", "log", actual=even + RANDOM.normal(size=120), predicted=even)


def test_an_export_keeps_the_log_axes_and_the_colours(write, tmp_path):
    path, image = write(table(**PRODUCTS)), tmp_path / "chart.svg"
    assert command("evaluate", path, "--colour-by", "region", f"--chart=actual-predicted={image}")[0] == 0
    texts = re.findall(r'<text[^>]* x="([\d.]+)"[^>]*>([^<]+)</text>', image.read_text("utf-8"))
    assert {"North", "South"} <= {text for _, text in texts}
    across = [next(float(x) for x, text in texts if text == tick) for tick in ("10", "100", "1,000", "10,000")]
    assert np.diff(across) == pytest.approx(across[1] - across[0], rel=1e-3)
    assert "nowhere" in refusal(path, "--colour-by", "nowhere")


def test_many_coloured_rows_are_a_sample_over_their_density_and_say_so(write):
    predicted = RANDOM.normal(size=9_000)
    rows = table(
        side=np.where(predicted > 0, "high", "low"), actual=predicted + RANDOM.normal(size=9_000), predicted=predicted
    )
    found = study(write(rows), "--colour-by", "side")
    chart = built("actual-predicted", found)
    dots = layers_of(chart, Dots)
    inks = {one.label: one.ink for one in dots if one.label}
    assert all(np.all((one.x > 0) == (one.ink == inks["high"])) for one in dots)
    assert (list(inks), sum(len(one.x) for one in dots)) == (["high", "low"], 5_000)
    assert "5,000 sampled dots" in chart.live(found, Effort.NONE).caption


@pytest.mark.parametrize(("step", "reach"), [(1, 3), (1, 40), (0.1, 6), (5, 9)])
def test_a_histogram_of_stepped_residuals_has_no_false_gaps(write, step, reach):
    misses = np.tile(np.arange(-reach, reach + 1), 60)
    predicted = RANDOM.integers(500, 900, len(misses))
    found = study(write(table(actual=((predicted + misses) * step).round(1), predicted=(predicted * step).round(1))))
    chart = built("residual-histogram", found)
    (bars,) = layers_of(chart, Boxes)
    assert len(set(bars.top[1:-1])) == 1
    assert bars.top.min() > 0
    place = len(bars.top) // 2
    assert chart.hit(found, (bars.left[place] + bars.right[place]) / 2, 1).rows.mask(found).sum() == bars.top[place]


def test_each_grade_of_a_score_gets_its_own_bar(write):
    grades = np.tile([1, 2, 3, 4, 5, 4, 5, 2], 30)
    found = study(write(table(actual=(grades + RANDOM.normal(size=240) > 3.5) * 1, score=grades)))
    for bars in layers_of(built("scores", found), Boxes):
        assert ((bars.left + bars.right) / 2).tolist() == [1, 2, 3, 4, 5]


def test_the_calibration_chart_is_plain_for_the_sample_and_holds_its_band(write):
    assert built("calibration", study(SUGAR_CUBES)).x.spread_from is None
    chances = RANDOM.uniform(0.2, 0.5, 80)
    chart = built("calibration", study(write(table(actual=(RANDOM.random(80) < chances) * 1, probability=chances))))
    band = next(one for one in layers_of(chart, Boxes) if "95%" in one.label)
    assert 0.55 < band.top.max() < chart.y.end
    stretched = Axis("", 0, 0.93, percent=True, spread_from=0)
    assert ticks_of(stretched, 200, lambda text: 30)[-1][1] == "90%"


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([16.0912345, 7.65, -120.5, np.nan], ["16.09", "7.65", "-120.50", ""]),
        ([3.2 - 3.1, 103.7 - 101.2, 0], ["0.1", "2.5", "0.0"]),
        ([0.5123456, 0.999999, 2.5e-7, 0.31], ["0.5123", "0.999999", "2.5e-07", "0.3100"]),
        ([1234567.891, 3.4e-15, 2e6], ["1,234,568", "0", "2,000,000"]),
    ],
)
def test_computed_numbers_keep_to_the_digits_of_their_column(values, texts):
    assert column_texts(np.array(values), np.array(values)) == texts


def test_a_box_over_the_grid_of_classes_holds_its_cells():
    rows, found = pd.read_csv(SAMPLES / "digits.csv"), study(SAMPLES / "digits.csv")
    predicted = rows[list(found.roles.models[0].score_columns)].to_numpy().argmax(1)
    held = built("confusion", found).link.rows_in(found, box((0.8, 2.2), (7.9, 8.1))).mask(found)
    assert held.any()
    assert held.tolist() == ((rows[found.roles.actual] == 8) & np.isin(predicted, (1, 2))).tolist()


def test_a_name_for_each_row_is_no_colour_and_a_barcode_no_model(csv):
    actual, score, _ = synthetic(200)
    rows = pd.DataFrame({"actual": actual, "score": score}).assign(
        patient=[f"P{row}" for row in range(200)],
        ward=["east", "west"] * 100,
        tube=[123456789012345000 + 1300 * row for row in range(200)],
        age=[20 + row % 60 for row in range(200)],
    )
    found = study(csv(rows))
    assert {"patient", "ward", "age"} & set(colourable(found)) == {"ward", "age"}
    assert {"tube", "age"} & set(models_on_offer(found)) == {"age"}
