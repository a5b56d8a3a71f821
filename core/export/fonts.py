"""The installed fonts, and which of them it takes to write some text."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

# It comes with matplotlib, so every computer has it.
USUAL_FONT = "DejaVu Sans"
_UNSEEN = ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp")
_unreadable: set[str] = set()


def _catch_up() -> None:
    """matplotlib lists the fonts on its very first run, and never hears of one that is installed or removed later."""
    manager = font_manager.fontManager
    manager.ttflist = [font for font in manager.ttflist if Path(font.fname).exists()]
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist} - _unreadable:
        try:
            manager.addfont(path)
        except (OSError, RuntimeError, ValueError):  # Such as a font of bitmaps, which can't be scaled.
            _unreadable.add(path)


def installed_fonts() -> list[str]:
    _catch_up()
    # Last Resort has a box for every letter.
    names = {font.name for font in font_manager.fontManager.ttflist if not font.name.startswith((".", "Last Resort"))}
    return sorted(names, key=str.casefold)


def font_named(name: str) -> str | None:
    return next((one for one in installed_fonts() if one.casefold() == name.strip().casefold()), None)


def _face(font: str) -> FT2Font:
    properties = font_manager.FontProperties(family=[font])
    return font_manager.get_font(font_manager.findfont(properties, fallback_to_default=False))


def is_truetype(font: str) -> bool:
    """The other kind, with PostScript outlines, has version 0.5 of the table of its limits."""
    limits = _face(font).get_sfnt_table("maxp")
    return bool(limits and limits["version"][0])


@cache
def _written_by(font: str, letters: frozenset[str]) -> frozenset[str]:
    with suppress(OSError, RuntimeError, ValueError):
        face = _face(font)
        return frozenset(letter for letter in letters if face.get_char_index(ord(letter)))
    return frozenset()


def fonts_for(texts: Iterable[str], first: str | None) -> tuple[list[str], str]:
    """The fonts to fall back on in turn, and the letters that no installed font has."""
    fonts = list(dict.fromkeys(filter(None, (first and font_named(first), USUAL_FONT))))
    lacking = frozenset(letter for text in texts for letter in text if unicodedata.category(letter) not in _UNSEEN)
    for font in fonts:
        lacking -= _written_by(font, lacking)
    others = sorted(installed_fonts(), key=lambda name: ("Sans" not in name, "Mono" in name)) if lacking else []
    # The font with the most of the missing letters goes first, so that one word is not in several fonts.
    while lacking and (written := {font: letters for font in others if (letters := _written_by(font, lacking))}):
        fonts.append(max(written, key=lambda font: len(written[font])))
        lacking, others = lacking - written[fonts[-1]], list(written)
    return fonts, "".join(sorted(lacking))
