"""A chart made ready to stand alone: with the texts that the window puts around it, and then in the user's style."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.analysis.study import Study
from core.analysis.style import Legend, Style
from core.charts.axis import Axis
from core.charts.chart import Chart, ChartKind
from core.charts.layers import Layer, Part, Shape, legend_of
from core.charts.scales import LOG_SCALES
from core.evaluation.scope import FILTERED_OUT, NO_OUTCOME, filter_text
from core.metrics.metric import Effort
from core.results.figures import positive_in_words
from core.wording import amount, counted, quoted, shortened

_AS_TYPED = str.maketrans("“”’−", '""\'-')
_UNIT = re.compile(r" ?[(\[]\S*[/%]\S*[)\]]$")


@dataclass(frozen=True)
class Entry:
    """One of a legend's. The user may change its `name`, but not the `figures` after it."""

    layer: Shape
    name: str
    figures: str = ""


@dataclass(frozen=True)
class Panel:
    """All that is drawn of one chart. `key` is the chart's name, and `cells` and `square` are as in `Chart`."""

    key: str
    title: str
    subtitle: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    entries: tuple[Entry, ...] = ()
    legend_heading: str = ""
    cells: tuple[int, int] = (0, 0)
    square: bool = False

    def cut_across(self, most_names: int) -> list["Panel"]:
        """Into even parts on one scale, if it lists more names down its side than this. A grid stays whole."""
        columns, rows = self.cells
        if columns or rows <= most_names:
            return [self]
        parts = np.array_split(np.arange(rows), math.ceil(rows / most_names))
        axes = (replace(self.y, start=float(own[-1] + 0.5), end=float(own[0] - 0.5)) for own in parts)
        return [replace(self, y=y, cells=(0, len(own))) for y, own in zip(axes, parts, strict=True)]


def _rows_text(study: Study) -> str:
    left_out = {
        why: rows for why, rows in study.prepared.scope.left_out.items() if study.has_outcomes or why != NO_OUTCOME
    }
    total = study.table.row_count
    used, size = total - sum(left_out.values()), study.evaluation.size
    text = f"{used:,} of {counted(total)}" if left_out else counted(total)
    text += f", which stand for {amount(size)}" if size and size != used else ""
    filters = [
        f"only where {filter_text(pair, partial(shortened, length=24))}" for pair in study.analysis.scenario.where
    ]
    text = ", ".join((f"{'Judged on ' * study.has_outcomes}{text}", *filters))
    reasons = ", ".join(f"{why} ({rows:,})" for why, rows in left_out.items() if why != FILTERED_OUT)
    return f"{text}. Left out: {reasons}" if reasons else text


def _renamed(name: str, names: Mapping[str, str]) -> str:
    """A long name is shortened in a chart, but may be given whole, and with the signs that a keyboard has."""
    typed = name.translate(_AS_TYPED)
    found = (theirs for ours, theirs in names.items() if shortened(ours, len(name)).translate(_AS_TYPED) == typed)
    return names.get(name, next(found, name))


def _with_name(axis: Axis, names: Mapping[str, str]) -> Axis:
    """An axis of a renamed model keeps its scale, and a unit such as (ng/mL)."""
    scale = next((one for one in LOG_SCALES if axis.label.endswith(one)), "")
    if scale and (label := _renamed(axis.label, names)) != axis.label:
        return replace(axis, label=label)
    label = _renamed(ours := axis.label.removesuffix(scale), names)
    unit = found[0] if (found := _UNIT.search(ours)) and not re.search(r"[(\[/%]", label) else ""
    return replace(axis, label=label and label + unit + scale)


def _about(study: Study, chart: Chart, marks_cutoff: bool, names: Mapping[str, str]) -> str:
    """The model and the classes."""
    parts, model = [], quoted(names.get(study.model.name) or study.model.name)
    if not (chart.names_models and len(study.models) > 1):
        parts.append(f"Model {model}")
    elif marks_cutoff:
        parts.append(f"The cutoff is that of {model}")
    if study.binary:
        parts.append(f"{positive_in_words(study.roles)} against {quoted(study.binary.negative, 28)}")
    return ", for ".join(parts)


class Subject:
    """A study's chart, worked out once. It can then be put in any style at no cost, as a preview needs."""

    def __init__(self, kind: ChartKind, study: Study, effort: Effort) -> None:
        self._has_rivals = len(study.models) > 1
        study = study.of_only(kind.model) if kind.model else study
        self._kind, self._study = kind, study
        self._chart = kind.build(study)
        self._live = self._chart.live(study, effort)
        self._figures = self._chart.legend_figures(effort)
        self._layers = [one for one in (*self._chart.layers, *self._live.layers) if Part.SCREEN not in one.part]

    @property
    def parts(self) -> set[Part]:
        return {part for layer in self._layers for part in layer.part}

    def _entry(self, layer: Shape, cutoffs: Mapping[str, str]) -> Entry:
        name = layer.name or layer.label
        figures = self._figures.by_name.get(name, layer.label.removeprefix(name))
        return Entry(layer, name, figures + (f"; {cutoffs[name]}" if name in cutoffs else ""))

    def _title(self, style: Style) -> str:
        """Without headings, a chart of one of several models still says which."""
        name = _renamed(self._study.model.name, dict(style.names))
        if style.headings:
            return replace(self._kind, model=self._kind.model and name).title
        return name * (self._has_rivals and bool(self._kind.model or not self._chart.names_models))

    def in_our_words(self, style: Style) -> Panel:
        """With what the style shows, but before any text is replaced by the user's."""
        chart, live, study = self._chart, self._live, self._study
        shown = {Part.DATA: True, Part.CUTOFF: style.cutoff, Part.INTERVAL: style.intervals}
        layers = tuple(one for one in self._layers if all(shown[part] for part in one.part))
        has_cutoff = Part.CUTOFF in self.parts
        lines = (
            _about(study, chart, has_cutoff and style.cutoff, dict(style.names)),
            chart.rows or _rows_text(study),
            live.caption if style.cutoff or not has_cutoff else "",
            chart.finding,
        )
        subtitle = "\n".join(filter(None, dict.fromkeys(lines)))
        cutoffs = self._figures.cutoffs if style.cutoff else {}
        entries = (self._entry(layer, cutoffs) for layer in legend_of(*layers))
        return Panel(
            self._kind.name,
            self._title(style),
            subtitle * style.headings,
            live.x or chart.x,
            live.y or chart.y,
            layers,
            tuple(sorted(entries, key=lambda one: one.name not in self._figures.by_name)),
            self._figures.heading + "; cutoff" * bool(cutoffs),
            chart.cells,
            chart.square,
        )

    def styled(self, style: Style) -> Panel:
        """An entry whose name the user has emptied is left out of the legend."""
        panel, names = self.in_our_words(style), dict(style.names)
        entries = (replace(entry, name=_renamed(entry.name, names)) for entry in panel.entries)
        return replace(
            panel,
            title=dict(style.titles).get(panel.key, panel.title),
            subtitle=dict(style.subtitles).get(panel.key, panel.subtitle),
            x=_with_name(panel.x, names),
            y=_with_name(panel.y, names),
            entries=tuple(entry for entry in entries if entry.name and style.legend is not Legend.NONE),
        )
