"""Measures text in the fonts in use, and breaks it into lines. Lengths are in points."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache

import matplotlib
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

LINE_HEIGHT = 1.25
LONGEST_TEXT = 600


@lru_cache(maxsize=4096)
def _letter_width(letter: str, fonts: tuple[str, ...], bold: bool) -> float:
    """At a size of one point. It is measured between two bars, so that a space has a width too."""
    font = FontProperties(family=list(fonts), size=1, weight="bold" if bold else "normal")
    between, bars = (text_to_path.get_text_width_height_descent(text, font, False)[0] for text in (f"|{letter}|", "||"))
    return between - bars


def on_one_line(text: str) -> str:
    """Also drops control characters and halves of letters, which XML has no way to spell."""
    return " ".join(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text[:LONGEST_TEXT]).split())


@dataclass(frozen=True)
class Type:
    """A size and weight of the font."""

    size: float
    bold: bool = False

    @property
    def line(self) -> float:
        return self.size * LINE_HEIGHT

    def times(self, scale: float, bold: bool = False) -> "Type":
        return replace(self, size=self.size * scale, bold=bold)

    def width(self, text: str) -> float:
        """Of its longest line."""
        fonts = tuple(matplotlib.rcParams["font.family"])
        return self.size * max(sum(_letter_width(one, fonts, self.bold) for one in line) for line in text.split("\n"))

    def height(self, text: str) -> float:
        return len(text.splitlines()) * self.line

    def _start_of(self, text: str, room: float) -> str:
        fitting = bisect_right(range(1, len(text) + 1), room + 1e-6, key=lambda end: self.width(text[:end]))
        return text[: max(1, fitting)]

    def wrapped(self, text: str, room: float, most_lines: int) -> str:
        """Each of the text's own lines becomes at most so many, and the last then loses its middle."""
        return "\n".join(line for own in text.splitlines() for line in self._lines(own, room, most_lines))

    def _lines(self, text: str, room: float, most: int) -> list[str]:
        rest, lines = on_one_line(text), list[str]()
        while len(start := self._start_of(rest, room)) < len(rest):
            if len(lines) == most - 1:
                # Names that start alike often differ in their ends.
                end = self._start_of(rest[::-1], room / 3)[::-1]
                return [*lines, f"{self._start_of(rest, room - self.width(f'…{end}'))}…{end}"]
            lines.append(rest[: len(start) + 1].rpartition(" ")[0] or start)
            rest = rest[len(lines[-1]) :].lstrip()
        return [*lines, rest]
