"""What a report calls its charts and its models."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from core.analysis.study import Study
from core.charts.breakdowns import segments
from core.charts.chart import ChartKind
from core.charts.drift import drift
from core.charts.over_time import over_time
from core.results.against_reference import shown_shift
from core.results.in_full import setting
from core.results.over_time import time_metric
from core.results.sheet import Sheet
from core.wording import listed, quoted, shortened


def title_for(kind: ChartKind, study: Study) -> str:
    """A chart that can show several things says which."""
    if kind.build is segments.build:
        chart = kind.build(study)
        return f"{chart.x.label} by {chart.y.label}"
    if kind.build is drift.build:
        return f"{drift.title}: {quoted(shown_shift(study).column)}"
    return f"{time_metric(study).label} over time" if kind.build is over_time.build else replace(kind, model="").title


def models_in(kind: ChartKind, study: Study) -> tuple[str, ...]:
    if not kind.model and len(study.models) > 1 and kind.build(study).names_models:
        return tuple(model.name for model in study.models)
    return (kind.model or study.model.name,)


def caption_of(kinds: Sequence[ChartKind], study: Study) -> str:
    """Several charts are panels of one picture. One without headings needs its caption to give its cutoffs and rows."""
    has_headings, shown = study.analysis.looks.style.headings, [models_in(kind, study) for kind in kinds]
    names_each = len(study.models) > 1 and (has_headings or len(set(shown)) > 1 or any(kind.model for kind in kinds))
    texts = []
    for letter, kind, models in zip(ascii_uppercase, kinds, shown, strict=False):
        whose = f" for {listed(models)}" * (names_each and kind is not drift)
        texts.append(f"{letter}: " * (len(kinds) > 1) + f"{title_for(kind, study)}{whose}.")
    every_model = set(shown) != {(study.model.name,)}
    return " ".join(texts if has_headings else (*texts, setting(study, every_model)))


def without_title(kinds: Sequence[ChartKind], study: Study) -> Study:
    """A lone chart's caption names it, so it is drawn with no title but the user's own."""
    looks = study.analysis.looks
    if len(kinds) > 1:
        return study
    style = replace(looks.style, titles=((kinds[0].name, ""), *looks.style.titles))
    return replace(study, analysis=replace(study.analysis, looks=replace(looks, style=style)))


class Names:
    """The names that the user gave the models in charts. The rest of the report takes them too."""

    def __init__(self, study: Study) -> None:
        given = dict(study.analysis.looks.style.names)
        self.given = {one.name: own for one in study.models if (own := given.get(shortened(one.name)))}
        self._longest_first = sorted((one.name for one in study.models), key=len, reverse=True)

    def in_text(self, text: str) -> str:
        quotes = {quoted(ours): quoted(theirs) for ours, theirs in self.given.items()}
        return re.sub("“[^“”]*”", lambda found: quotes.get(found[0], found[0]), text)

    def in_heading(self, text: str) -> str:
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, self._longest_first))})(?!\w)"
        return re.sub(pattern, lambda found: self.given.get(found[0], found[0]), text)

    def in_sheet(self, sheet: Sheet) -> Sheet:
        headers = tuple(self.given.get(text, text) for text in sheet.headers[1:])
        return replace(sheet, headers=(sheet.headers[0], *headers), title=self.in_text(sheet.title))
