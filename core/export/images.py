"""One chart, or several as panels, as PNG, TIFF, SVG or PDF: on white, and able to stand alone."""

import io
import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.analysis.study import Study
from core.analysis.style import MOST_PANELS, Legend, Style
from core.charts.chart import ChartKind
from core.charts.layers import Text
from core.export.panels import Panel, Subject
from core.metrics.metric import Effort
from core.problems import InputError
from core.wording import quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from core.export.layout import Page

SUFFIXES = {".png": "png", ".tiff": "tiff", ".tif": "tiff", ".svg": "svg", ".pdf": "pdf"}
PIXEL_FORMATS = ("png", "tiff")
MOST_PIXELS = 100_000_000
LEGIBLE_POINTS = 4.5
# So many names down a chart fill half a page.
MOST_NAMES_IN_A_PART = 22

# Nothing that differs from run to run.
_METADATA: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
}
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "text.hinting": "none",
    "hatch.linewidth": 0.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "sugarcube",
}
# matplotlib's settings are global.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class Image:
    """`inches` are its width and height. `remarks` say where it could not be drawn as the style asks."""

    content: bytes
    inches: tuple[float, float]
    font_size: float
    remarks: tuple[str, ...]


def format_of(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name} must end in .png, .tiff, .svg or .pdf.")
    return SUFFIXES[path.suffix.lower()]


@contextmanager
def _matplotlib_to_ourselves() -> Iterator[dict[Any, Any]]:
    """Gives its settings, which the user's own matplotlibrc has no say in."""
    for library in ("matplotlib", "fontTools"):
        logging.getLogger(library).setLevel(logging.ERROR)
    import matplotlib

    usual: dict[Any, Any] = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with (
        _DRAWING,
        matplotlib.rc_context(usual | _SETTINGS),
        warnings.catch_warnings(action="ignore", category=UserWarning),
    ):
        yield matplotlib.rcParams


def font_names() -> list[str]:
    with _matplotlib_to_ourselves():
        from core.export.fonts import installed_fonts

        return installed_fonts()


def _texts_of(panel: Panel) -> Iterator[str]:
    yield from (panel.title, panel.subtitle, *(entry.name + entry.figures for entry in panel.entries))
    yield from (text for axis in (panel.x, panel.y) for text in (axis.label, *axis.names, *axis.stops))
    yield from (layer.text for layer in panel.layers if isinstance(layer, Text))


def check_pixels(inches: Sequence[float], dpi: float) -> None:
    if inches[0] * inches[1] * dpi**2 > MOST_PIXELS:
        raise InputError(
            f"That image would have over {MOST_PIXELS // 10**6} million pixels. Lower its size or resolution."
        )


def _in_pixels(figure: "Figure", image_format: str, dpi: float, greyscale: bool) -> bytes:
    """Without transparency, which journals refuse."""
    import PIL.Image

    check_pixels(figure.get_size_inches().tolist(), dpi)
    figure.set_dpi(dpi)
    pixels, size = figure.canvas.print_to_buffer()  # type: ignore[attr-defined]
    picture, file = PIL.Image.frombuffer("RGBA", size, pixels).convert("L" if greyscale else "RGB"), io.BytesIO()
    picture.save(file, image_format, dpi=(dpi, dpi), compression="tiff_lzw")
    return file.getvalue()


def _in_strokes(figure: "Figure", image_format: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=image_format, metadata=_METADATA[image_format])
    return file.getvalue()


def _remarks(page: "Page", style: Style, font: str, lacking: str) -> Iterator[str]:
    if style.font and font.casefold() != style.font.strip().casefold():
        yield f"The font {quoted(style.font)} is not installed, so charts are in {font}."
    if lacking:
        yield f"No installed font has {quoted(lacking, 12)}, so charts show boxes in its place."
    if any(one.fitted.panel.entries and one.fitted.legend_place is not style.legend for one in page.panels):
        place = "on the right" if style.legend is Legend.RIGHT else "inside"
        yield f"A legend that has no room {place} is below its chart."
    least = min(scale.type.size for one in page.panels for scale in (one.fitted.x, one.fitted.y))
    if least < LEGIBLE_POINTS:
        yield f"Names on an axis are only {least:.1f} points tall. A larger size gives them room."


def _drawn(panels: Sequence[Panel], style: Style, image_format: str, within: tuple[int, int] | None = None) -> Image:
    style.check()
    with _matplotlib_to_ourselves() as settings:
        from core.export.drawing import draw
        from core.export.fonts import fonts_for, is_truetype
        from core.export.layout import laid_out

        fonts, lacking = fonts_for((text for panel in panels for text in _texts_of(panel)), style.font)
        settings["font.family"] = [*fonts, "sans-serif"]
        # Journals ask for Type 42, but matplotlib would also put other outlines under that name, which is invalid.
        settings["pdf.fonttype"] = 42 if all(map(is_truetype, fonts)) else 3
        page = laid_out(panels, style)
        figure = draw(page, style)
        width, height = map(float, figure.get_size_inches())
        dpi = min(within[0] / width, within[1] / height) if within else style.dpi
        is_in_pixels = image_format in PIXEL_FORMATS
        content = (
            _in_pixels(figure, image_format, dpi, style.greyscale)
            if is_in_pixels
            else _in_strokes(figure, image_format)
        )
    return Image(content, (width, height), page.type.size, tuple(_remarks(page, style, fonts[0], lacking)))


def image_of(
    subjects: Sequence[Subject], style: Style, image_format: str, within: tuple[int, int] | None = None
) -> Image:
    """For a preview, the resolution is the one that makes it fit `within` so many pixels."""
    return _drawn([subject.styled(style) for subject in subjects], style, image_format, within)


def figure_of(
    kinds: Sequence[ChartKind],
    study: Study,
    image_format: str,
    effort: Effort = Effort.FULL,
    style: Style | None = None,
) -> Image:
    """In the study's own style, unless another is given."""
    if len(kinds) > MOST_PANELS:
        raise InputError(f"A chart can have up to {MOST_PANELS} panels.")
    return image_of([Subject(kind, study, effort) for kind in kinds], style or study.analysis.looks.style, image_format)


def figure_in_parts(kinds: Sequence[ChartKind], study: Study, image_format: str, effort: Effort) -> list[Image]:
    """For paper. A chart with a long list of names down its side is cut across, unless the style sets its height."""
    style = study.analysis.looks.style
    if len(kinds) > 1 or (style.size and style.size.height):
        return [figure_of(kinds, study, image_format, effort)]
    panel = Subject(kinds[0], study, effort).styled(style)
    return [_drawn([part], style, image_format) for part in panel.cut_across(MOST_NAMES_IN_A_PART)]
