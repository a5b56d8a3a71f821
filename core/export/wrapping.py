"""Breaks text into lines of a given width. Chinese, Japanese and Korean letters count double."""

import re
import unicodedata

# A letter of the chart font is about this share of the font's size wide.
LETTER_WIDTH = 0.58


def width_of(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _start_of(text: str, width: int) -> str:
    return next((text[:end] for end in range(1, len(text)) if width_of(text[: end + 1]) > width), text)


def wrapped(text: str, points: float, font_size: float, most_lines: int) -> str:
    """Also drops control characters, which XML has no way to spell."""
    width = max(3, int(points / font_size / LETTER_WIDTH))
    rest, lines = " ".join(re.sub("[\x00-\x1f\ufffe\uffff]", " ", text[:500]).split()), list[str]()
    while width_of(rest) > width:
        if len(lines) == most_lines - 1:
            return "\n".join([*lines, _start_of(rest, width - 1) + "…"])
        line = _start_of(rest, width + 1).rpartition(" ")[0] or _start_of(rest, width)
        lines.append(line)
        rest = rest[len(line) :].lstrip()
    return "\n".join([*lines, rest])
