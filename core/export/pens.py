"""What a layer is drawn with. In greyscale, dashes, marks and hatching tell apart what colours did."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.charts.inks import FAINT, Ink
from core.charts.layers import Band, Boxes, Dots, Layer, Line, Part, Strokes, Text, legend_of

Dashes = tuple[float, ...]

# In widths of the line.
_SERIES_DASHES: tuple[Dashes, ...] = ((), (3.6, 1.6), (1, 1.3), (5, 1.4, 1, 1.4), (8, 2), (4, 1.3, 1, 1.3, 1, 1.3))
_RULE_DASHES: tuple[Dashes, ...] = ((), (5, 3), (1, 2))
_TONES = ("#000000", "#000000", "#000000", "#666666", "#666666", "#666666", "#a0a0a0", "#a0a0a0")
_MARKS = "os^Dv<>p"
_HATCHES = ("/////", "\\\\\\\\\\", "xxxx", "....")


@dataclass(frozen=True)
class Pen:
    colour: str
    dashes: Dashes = ()
    mark: str = "o"
    hatch: str = ""
    weight: float = 1


def _is_rule(layer: Layer) -> bool:
    """Such as the line of chance."""
    return isinstance(layer, Line | Strokes) and layer.dashed


def _is_shading(layer: Layer) -> bool:
    return isinstance(layer, Boxes | Band) or (isinstance(layer, Line) and layer.opacity < 1)


def _places(layers: Iterable[Layer]) -> dict[Ink, int]:
    return {ink: place for place, ink in enumerate(dict.fromkeys(one.ink for one in layers))}


class Pens:
    """For the layers of one chart. In greyscale, each ink of the legend gets the next pen of its kind."""

    def __init__(self, layers: Sequence[Layer], greyscale: bool) -> None:
        self._greyscale = greyscale
        named = legend_of(*layers)
        self._series = _places(
            one for one in named if not (_is_rule(one) or _is_shading(one) or Part.INTERVAL in one.part)
        )
        self._rules = _places(filter(_is_rule, named))
        self._areas = _places(one for one in named if isinstance(one, Boxes) and Part.INTERVAL not in one.part)

    def of(self, layer: Layer) -> Pen:
        if not self._greyscale:
            return Pen(layer.ink.on_light, (4, 3) if _is_rule(layer) else ())
        if isinstance(layer, Text):
            return Pen("#000000")
        if layer.ink == FAINT:
            return Pen("#e6e6e6")
        if _is_shading(layer):
            place = self._areas.get(layer.ink, 0) if isinstance(layer, Boxes) and Part.INTERVAL not in layer.part else 0
            if isinstance(layer, Boxes) and place and not np.ndim(layer.opacity):
                return Pen("#303030", hatch=_HATCHES[(place - 1) % len(_HATCHES)])
            return Pen("#909090" if place or not layer.label else "#505050")
        if _is_rule(layer):
            return Pen("#8c8c8c", _RULE_DASHES[self._rules.get(layer.ink, 0) % len(_RULE_DASHES)], weight=0.7)
        place = self._series.get(layer.ink, 0)
        is_curve = isinstance(layer, Line) or (not isinstance(layer, Dots) and layer.label and layer.part is Part.DATA)
        dashes = _SERIES_DASHES[place % len(_SERIES_DASHES)] if is_curve else ()
        return Pen(_TONES[place % len(_TONES)], dashes, _MARKS[place % len(_MARKS)])
