"""How exported charts look. It is saved with the analysis, so the window, the command and the report draw alike."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from core.problems import InputError
from core.roles.roles import Pairs

MM_PER_INCH = 25.4
SIDE_INCHES = (1.5, 40)
DPI = (50, 1200)
FONT_POINTS = (5, 40)
MOST_PANELS = 9


class Unit(StrEnum):
    MILLIMETRES = "mm"
    INCHES = "in"
    PIXELS = "px"

    def per_inch(self, dpi: int) -> float:
        return {Unit.MILLIMETRES: MM_PER_INCH, Unit.INCHES: 1, Unit.PIXELS: dpi}[self]


@dataclass(frozen=True)
class Size:
    """Without a `height`, a figure is as tall as its charts need."""

    width: float
    height: float | None = None
    unit: Unit = Unit.MILLIMETRES

    def __str__(self) -> str:
        return "x".join(f"{side:.10g}" for side in (self.width, self.height) if side is not None) + self.unit


class Legend(StrEnum):
    BELOW = "below"
    RIGHT = "right"
    INSIDE = "inside"
    NONE = "none"


@dataclass(frozen=True)
class Style:
    """A `size` or a `font_size` of None suits the chart. Without `headings`, only the user's own titles are drawn.

    `titles` and `subtitles` pair a chart's name with the user's text. `names` pairs our name of an axis, a model or a
    legend's entry with theirs, so that theirs is never put on an axis that has come to show something else. An empty
    text removes ours. `panels` names the charts that make up one figure.
    """

    size: Size | None = None
    dpi: int = 300
    font: str | None = None
    font_size: float | None = None
    greyscale: bool = False
    legend: Legend = Legend.BELOW
    headings: bool = True
    cutoff: bool = True
    grid: bool = True
    intervals: bool = True
    titles: Pairs = ()
    subtitles: Pairs = ()
    names: Pairs = ()
    panels: tuple[str, ...] = ()

    def in_unit(self, unit: Unit) -> "Style":
        """The same size, to a tenth of a millimetre or so."""
        if not (size := self.size):
            return self
        scale = unit.per_inch(self.dpi) / size.unit.per_inch(self.dpi)
        decimals = {Unit.MILLIMETRES: 1, Unit.INCHES: 3, Unit.PIXELS: 0}[unit]
        height = size.height and round(size.height * scale, decimals)
        return replace(self, size=Size(round(size.width * scale, decimals), height, unit))

    def check(self) -> None:
        sides = (self.size.width, self.size.height) if self.size else ()
        unit = self.size.unit if self.size else Unit.INCHES
        least, most = (inches * unit.per_inch(self.dpi) for inches in SIDE_INCHES)
        if not DPI[0] <= self.dpi <= DPI[1]:
            raise InputError(f"A chart's resolution must be from {DPI[0]} to {DPI[1]:,} dots per inch (--chart-dpi).")
        if not all(side is None or least - 1e-6 <= side <= most + 1e-6 for side in sides):
            at = f" at {self.dpi} dots per inch" * (unit is Unit.PIXELS)
            raise InputError(f"A chart's sides must be from {least:,g} to {most:,g} {unit}{at} (--chart-size).")
        if self.font_size is not None and not FONT_POINTS[0] <= self.font_size <= FONT_POINTS[1]:
            raise InputError(
                f"A chart's font must be from {FONT_POINTS[0]} to {FONT_POINTS[1]} points (--chart-font-size)."
            )
        if len(self.panels) > MOST_PANELS:
            raise InputError(f"A chart can have up to {MOST_PANELS} panels (--panels).")


@dataclass(frozen=True)
class Preset:
    """Sets what a destination decides, and leaves the user's texts, font and colours."""

    title: str
    settings: dict[str, Any]
    picture_format: str

    def on(self, style: Style) -> Style:
        return replace(style, **self.settings)


def _preset(title: str, picture_format: str = "png", **settings: Any) -> Preset:
    usual = {name: getattr(Style, name) for name in ("size", "dpi", "font_size", "legend", "headings", "grid")}
    return Preset(title, usual | settings, picture_format)


# A journal sets the title and the caption itself.
_JOURNAL = {"dpi": 600, "font_size": 8, "legend": Legend.INSIDE, "headings": False, "grid": False}
PRESETS = {
    "standard": _preset("Standard"),
    "slide": _preset("Slide, 16:9", size=Size(1920, 1080, Unit.PIXELS), dpi=144, font_size=18, legend=Legend.RIGHT),
    "one-column": _preset("Journal, one column", "tiff", size=Size(85), **_JOURNAL),
    "two-columns": _preset("Journal, two columns", "tiff", size=Size(175), **_JOURNAL),
}
