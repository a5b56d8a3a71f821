"""Exported figures, judged from the files."""

import re
import shutil
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager, get_data_path
from PIL import Image
from sklearn.metrics import roc_auc_score

from core.cli.run import run
from tests.helpers import evaluate

RANDOM = np.random.default_rng(3)
ILL = RANDOM.random(150) < 0.4
MARKERS = pd.DataFrame(
    {"actual": np.where(ILL, "ill", "well"), "ward": RANDOM.choice(["east", "west"], 150), "sex": ["f", "m"] * 75}
    | {name: (RANDOM.normal(5, 1, 150) + gap * ILL).round(2) for name, gap in (("a", 2), ("b", 1.5), ("c", 1))}
)
MODELS = ("--positive", "ill", "--prediction", "a", "--prediction", "b", "--prediction", "c")
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def draw(csv, tmp_path):
    def draw(chart, *flags, suffix="svg"):
        path = tmp_path / f"figure.{suffix}"
        draw.json = evaluate(csv(MARKERS), *MODELS, "--chart", f"{chart}={path}", *flags, intervals=True)
        return path

    return draw


def texts(path):
    return [one.text for one in ET.parse(path).iter(f"{SVG}text")]


def frames(path):
    """The left, top, width and height of each chart's frame, in points."""
    boxes = (one.find(f"{SVG}rect").attrib for one in ET.parse(path).iter(f"{SVG}clipPath"))
    return [tuple(float(box[key]) for key in ("x", "y", "width", "height")) for box in boxes]


def test_a_journal_s_tiff_has_its_size_and_no_colour_or_transparency(draw):
    picture = Image.open(draw("roc", "--chart-preset", "one-column", "--chart-colours", "greyscale", suffix="tif"))
    assert (picture.mode, picture.info["dpi"], picture.info["compression"]) == ("L", (600, 600), "tiff_lzw")
    assert picture.width / 600 * 25.4 == pytest.approx(85, abs=0.05)


@pytest.mark.parametrize(
    ("size", "pixels"), [("1001x777px", (1001, 777)), ("4x3in", (1200, 900)), ("127x254mm", (1500, 3000))]
)
def test_a_picture_has_the_size_that_was_asked_for_with_nothing_cut_off(draw, size, pixels):
    picture = Image.open(draw("roc", "--chart-size", size, "--chart-legend", "right", suffix="png"))
    ink = np.asarray(picture.convert("L")) < 250
    assert picture.size == pixels
    assert not np.append(ink[[0, -1]], ink[:, [0, -1]]).any()


@pytest.mark.parametrize("flags", [(), ("--chart-preset", "slide"), ("--chart-size", "80x200mm")])
def test_a_roc_curve_is_square_with_each_area_and_interval_on_one_line(draw, flags):
    path = draw("roc", *flags)
    ((_, _, width, height),) = frames(path)
    assert width == pytest.approx(height)
    for model in draw.json["models"]:
        area, name = model["metrics"]["roc_auc"], model["name"]
        entry = f"{name}: {roc_auc_score(ILL, MARKERS[name]):.3f} ({area['low']:.3f}–{area['high']:.3f})"
        assert f"{entry}; ≥ {np.median(MARKERS[name]):.4g}" in texts(path)


def test_a_roc_curve_has_the_same_ticks_both_ways(draw):
    ticks = [text for text in texts(draw("roc,scores,confusion", "--chart-preset", "two-columns")) if text[-1] == "%"]
    assert ticks[:6] == ["0%", "50%", "100%"] * 2


def test_each_model_can_have_a_panel_under_its_own_name(draw):
    found = texts(
        draw("panels", "--panels", "roc@3,roc@1", "--chart-preset", "two-columns", "--chart-name", "a=Lactate")
    )
    assert [text for text in found if text in ("Lactate", "b", "c")] == ["c", "Lactate"]
    areas = [text.split()[2] for text in found if text.startswith("ROC AUC")]
    assert areas == [f"{roc_auc_score(ILL, MARKERS[name]):.3f}" for name in "ca"]


def test_a_renamed_marker_keeps_its_unit_and_its_scale_on_every_axis(csv, tmp_path):
    marker = np.exp(2 * MARKERS["a"] - 12).round(1)
    rows, path = csv(MARKERS[["actual"]].assign(**{"PCT (ng/mL)": marker})), tmp_path / "a.svg"
    flags = ("--positive", "ill", "--chart-name", "PCT (ng/mL)=Mine", "--chart-size", "400mm", "--chart-font-size", "8")
    evaluate(rows, *flags, "--chart", f"scores,calibration={path}")
    assert texts(path).count("Mine (ng/mL) (log scale, linear near 0)") == 2


def test_the_roc_curve_draws_the_reference(draw):
    found, east = texts(draw("roc", "--reference-rows", "ward=east")), MARKERS["ward"] == "east"
    assert f"a in the reference: AUC {roc_auc_score(ILL[east], MARKERS['a'][east]):.3f}" in found


def test_in_greyscale_each_curve_has_its_own_dashes(draw):
    text = draw("roc", "--chart-colours", "greyscale").read_text(encoding="utf-8")
    assert all(colour[:2] == colour[2:4] == colour[4:] for colour in re.findall(r": #([0-9a-f]{6})", text))
    assert len(set(re.findall(r"stroke-dasharray: ([\d.,]+)", text))) == 2  # The first is solid.


def test_panels_have_letters_and_line_up(draw):
    path = draw("panels", "--panels", "roc,scores,cutoff-curves", "--chart-preset", "two-columns")
    assert [text for text in texts(path) if text in "ABC"] == ["A", "B", "C"]
    found = np.array(frames(path))
    assert np.ptp(found[:, 1:], axis=0) == pytest.approx(0, abs=1e-3)
    assert np.all(np.diff(found[:, 0]) > found[0, 2])


def test_the_cutoff_and_its_caption_can_be_left_out(draw):
    assert sum("5.55" in text for text in texts(draw("roc", "--cutoff", "5.55"))) >= 2
    assert not any("5.55" in text for text in texts(draw("roc", "--cutoff", "5.55", "--chart-cutoff", "hide")))


def test_a_saved_style_gives_the_command_and_the_report_the_same_figure(draw, tmp_path):
    saved, report = tmp_path / "a.sugarcube", tmp_path / "report.html"
    own = ("--chart-title", "roc=$x$ = <b>", "--chart-name", "a=Troponin", "--chart-name", 'Recall of "ill"=Found')
    first = draw("roc", "--chart-preset", "one-column", *own, "--save", saved)
    assert {"$x$ = <b>", "Found"} <= set(texts(first))
    evaluate(saved, "--chart", f"roc={tmp_path / 'again.svg'}", "--report", report, intervals=True)
    assert (tmp_path / "again.svg").read_bytes() == first.read_bytes()
    assert next(text for text in texts(first) if text.startswith("Troponin: 0.")) in report.read_text(encoding="utf-8")


def test_an_axis_s_new_name_is_not_put_on_another_column(draw):
    assert "Hospital ward" in texts(draw("segments", "--segment", "ward", "--chart-name", "ward=Hospital ward"))
    assert "Hospital ward" not in texts(draw("segments", "--segment", "sex", "--chart-name", "ward=Hospital ward"))


def test_a_font_that_was_installed_later_is_used(draw, tmp_path, monkeypatch):
    letter = "\U000f1234"  # For private use, so that no real font has it.
    font = TTFont(shutil.copy(Path(get_data_path(), "fonts/ttf/DejaVuSerif.ttf"), tmp_path / "later.ttf"))
    for record in font["name"].names:
        record.string = "Later"
    font["cmap"].getcmap(3, 10).cmap[ord(letter)] = "A"
    font.save(tmp_path / "later.ttf")
    draw("roc", "--chart-title", f"roc={letter}")
    assert any("No installed font has" in note for note in draw.json["notes"])

    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(tmp_path / "later.ttf")])
    assert b"Later" in draw("roc", "--chart-title", f"roc={letter}", suffix="pdf").read_bytes()
    assert not any("No installed font has" in note for note in draw.json["notes"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--chart-size 85", "such as 85mm"),
        ("--chart-size 5mm", "from 38.1 to 1,016 mm"),
        ("--chart-size 40x40in --chart-dpi 1200", "100 million pixels"),
        ("--chart roc@4=never.png", "the number of a compared model"),
        ("--chart-dpi 0", "from 50 to 1,200"),
        ("--chart-size 40x40mm --chart-font-size 30", "no room to draw “roc”"),
        ("--chart-title rock=Title", "names the chart “rock”"),
    ],
)
def test_a_style_that_can_t_be_drawn_is_refused(csv, tmp_path, capsys, flags, cause):
    assert run(["evaluate", str(csv(MARKERS)), *MODELS, "--chart", f"roc={tmp_path / 'a.png'}", *flags.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "a.png").exists()
