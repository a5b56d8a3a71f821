"""A chart as PNG, SVG or PDF: on white, and able to stand alone."""

import io
import logging
import threading
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.analysis.study import Study
from core.charts.chart import Chart, ChartKind
from core.evaluation.scope import FILTERED_OUT, NO_OUTCOME
from core.metrics.metric import Effort
from core.problems import InputError
from core.results.verdicts import positive_in_words
from core.wording import amount, counted, quoted, shortened

FORMATS = ("png", "svg", "pdf")
MOST_PIXELS = 100_000_000

# Names in Chinese, Japanese, Korean and other scripts fall back on whichever of these is installed.
_FALLBACK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "PingFang SC"),
    *("Hiragino Sans", "Apple SD Gothic Neo", "WenQuanYi Zen Hei", "Droid Sans Fallback", "Arial Unicode MS"),
    *("Noto Sans Devanagari", "Noto Sans Thai", "Nirmala UI", "Leelawadee UI"),
)
# matplotlib's settings are global.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class ImageSize:
    """In inches. Without a width and height, a chart gets the room that it needs."""

    width: float | None = None
    height: float | None = None
    dpi: int = 200


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower().lstrip(".")) not in FORMATS:
        raise InputError(f"{path.name} must end in .png, .svg or .pdf.")
    return suffix


def _settings() -> dict[Any, Any]:
    from matplotlib import font_manager, rcParamsDefault

    installed = {font.name for font in font_manager.fontManager.ttflist}
    return {key: value for key, value in rcParamsDefault.items() if key != "backend"} | {
        "font.family": ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed), "sans-serif"],
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "sugarcube",
        "pdf.fonttype": 42,
    }


def _rows_text(study: Study) -> str:
    left_out = {
        why: rows for why, rows in study.prepared.scope.left_out.items() if study.has_outcomes or why != NO_OUTCOME
    }
    total = study.table.row_count
    used, size = total - sum(left_out.values()), study.evaluation.size
    text = f"{used:,} of {counted(total)}" if left_out else counted(total)
    text += f", which stand for {amount(size)}" if size and size != used else ""
    filters = [f"only {shortened(name, 24)}: {shortened(value, 24)}" for name, value in study.analysis.scenario.where]
    text = ", ".join((f"{'Judged on ' * study.has_outcomes}{text}", *filters))
    reasons = ", ".join(f"{why} ({rows:,})" for why, rows in left_out.items() if why != FILTERED_OUT)
    return f"{text}. Left out: {reasons}" if reasons else text


def _context(study: Study, chart: Chart) -> str:
    """What the window says around a chart, and an image must say itself: the model, the classes and the rows."""
    parts = []
    if not (chart.names_models and len(study.models) > 1):
        parts.append(f"Model {quoted(study.model.name)}")
    elif study.scored:
        parts.append(f"The cutoff is that of {quoted(study.model.name)}")
    if study.binary:
        parts.append(f"{positive_in_words(study.roles)} against {quoted(shortened(study.binary.negative, 28))}")
    return f"{', for '.join(parts)}\n{chart.rows or _rows_text(study)}"


def render(
    kind: ChartKind, study: Study, image_format: str, size: ImageSize | None = None, effort: Effort = Effort.FULL
) -> bytes:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    import matplotlib

    from core.export.drawing import draw

    chart, size = kind.build(study), size or ImageSize()
    live = chart.live(study, effort)
    width = size.width or max(6.4, 2.5 + 0.3 * chart.cells[0])
    height = size.height or max(4.8, 1.8 + 0.22 * chart.cells[1])
    if image_format == "png" and width * height * size.dpi**2 > MOST_PIXELS:
        raise InputError(
            f"That image would have over {MOST_PIXELS // 10**6} million pixels. Lower its size or resolution."
        )
    metadata = {
        "png": {"Software": None},
        "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
        "pdf": {"CreationDate": None},
    }
    image = io.BytesIO()
    with _DRAWING, matplotlib.rc_context(_settings()), warnings.catch_warnings(action="ignore", category=UserWarning):
        figure = draw(kind.title, _context(study, chart), chart, live, width, height)
        figure.savefig(image, format=image_format, dpi=size.dpi, facecolor="white", metadata=metadata[image_format])
    return image.getvalue()
