"""The choices of words, and of how exported charts look."""

import re
from typing import Any

from core.analysis import forms
from core.analysis.choice import Choice, Group
from core.analysis.style import PRESETS, Legend, Size, Style, Unit
from core.problems import InputError
from core.reading.numbers import typed_number
from core.wording import quoted
from core.words import Words


class _PresetForm(forms.Word):
    """Short for several other flags, which are spelled in its place."""

    def parse(self, given: forms.Given) -> Style:
        return PRESETS[self.read(given.texts[-1], given.flag)].on(given.current)

    def spell(self, value: Any) -> list[str]:
        return []


class _SizeForm(forms.Form):
    def read(self, text: str, flag: str) -> Size:
        found = re.fullmatch(r"([\d.,]+)(?:[x×]([\d.,]+))?(mm|in|px)", "".join(text.lower().split()))
        if not found:
            raise InputError(f"{flag} takes a size such as 85mm, 7x4.5in or 1920x1080px, not {quoted(text)}.")
        return Size(typed_number(found[1]), typed_number(found[2]) if found[2] else None, Unit(found[3]))


class _PanelsForm(forms.Form):
    def read(self, text: str, flag: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(re.findall(r"[^,\s]+", text)))

    def spell(self, value: Any) -> list[str]:
        return [",".join(value)] if value else []


def _style(flag: str, field: str, form: forms.Form, about: str) -> Choice:
    return Choice(flag, Group.STYLE, f"looks.style.{field}", form, about)


def _shown(part: str, about: str) -> Choice:
    return _style(f"chart-{part}", part, forms.Word("{show,hide}", True, {"show": True, "hide": False}), about)


WORDS = Choice(
    "words",
    Group.STYLE,
    "looks.words",
    forms.one_of(Words, Words.PLAIN),
    "clinical says sensitivity and positive predictive value, for recall and precision",
)
STYLE = Choice(
    "chart-preset",
    Group.STYLE,
    "looks.style",
    _PresetForm(f"{{{','.join(PRESETS)}}}", words={name: name for name in PRESETS}),
    "for a slide or a journal; the flags below change it",
)
STYLE_CHOICES = [
    WORDS,
    STYLE,
    _style("chart-size", "size", _SizeForm("SIZE"), "such as 85mm, 7x4.5in or 1920x1080px"),
    _style("chart-dpi", "dpi", forms.Count("N", Style.dpi), f"dots per inch of PNG and TIFF ({Style.dpi})"),
    _style("chart-font", "font", forms.Form("NAME"), "an installed font"),
    _style("chart-font-size", "font_size", forms.Number("POINTS"), "the size of the axis names"),
    _style(
        "chart-colours",
        "greyscale",
        forms.Word("{colour,greyscale}", False, {"colour": False, "greyscale": True}),
        "greyscale tells lines apart by dashes",
    ),
    _style("chart-legend", "legend", forms.one_of(Legend, Style.legend), "the legend's place"),
    _shown("headings", "the automatic title and subtitle"),
    _shown("cutoff", "the cutoff's mark"),
    _shown("grid", "the grid"),
    _shown("intervals", "interval bands and bars"),
    _style("chart-title", "titles", forms.PairList("CHART=TEXT"), "a chart's title; repeatable"),
    _style("chart-subtitle", "subtitles", forms.PairList("CHART=TEXT"), "a chart's subtitle; repeatable"),
    _style(
        "chart-name", "names", forms.PairList("OURS=YOURS"), "rename an axis, a model or a legend's entry; repeatable"
    ),
    _style(
        "panels", "panels", _PanelsForm("CHART,CHART", ()), "the charts of one picture, which is the chart “panels”"
    ),
]
