"""Dot-and-interval charts: a figure for each segment, and recall for each class."""

from collections.abc import Sequence

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats
from core.charts.axis import Axis
from core.charts.chart import Chart, Hit, Live, chart, fixed_caption
from core.charts.confusion import MOST_CLASSES_SHOWN
from core.charts.grouped import by_code, names_link
from core.charts.inks import ORANGE, model_inks, own_ink
from core.charts.layers import Dots, Layer, Part, Strokes
from core.evaluation.cutoff_text import rule_text
from core.evaluation.multiclass import Multiclass
from core.metrics.classes import class_figures
from core.metrics.counts import recall
from core.metrics.metric import Effort, Estimate, Result, Unit
from core.metrics.rates import actual_rate, predicted_rate
from core.results.figures import full_text
from core.results.rows.ranges import InGroups
from core.results.segments.figures import is_back_test, segment_label, segment_metrics, shown_metrics
from core.wording import counted, lowered, quoted, shortened


def values_and_ends(results: Sequence[Result | None]) -> Floats:
    rows = [(one.value, one.low, one.high) if isinstance(one, Estimate) else (None,) * 3 for one in results]
    return np.array(rows, float).T


def _has_figures_by_segment(study: Study) -> object:
    return study.segments and segment_metrics(study)


@chart("segments", "By segment", "segments (--segment)", _has_figures_by_segment)
def segments(study: Study) -> Chart:
    assert study.segments
    metric, order = shown_metrics(study)[0], list(study.segments.shown)
    parts = [study.segments.parts[place] for place in order]
    label, places, ink = segment_label(metric, study), np.arange(len(parts)), own_ink(study)
    study.breakdown.results(metric, Effort.NONE)  # Figures that no cutoff affects are computed here, once.
    whose = shortened(study.model.name, 24) if len(study.models) > 1 else ""
    promised: tuple[Layer, ...] = ()
    predicted: Floats = np.empty(0)
    if is_back_test(study, metric):
        predicted = values_and_ends(study.breakdown.results(predicted_rate, Effort.NONE))[0, order]
        named = f"{whose}: {lowered(predicted_rate.label)}" if whose else predicted_rate.label
        promised = (Dots(predicted, places, ORANGE, named, size=7, name=whose),)

    def live(study: Study, effort: Effort) -> Live:
        whole = study.model.figure(metric, effort)
        values, low, high = values_and_ends(study.breakdown.results(metric, effort))[:, order]
        overall = whole.value if isinstance(whole, Estimate) else np.nan
        layers = (
            Strokes(overall, -0.5, overall, len(parts) - 0.5, label="All rows", dashed=True),
            Strokes(low, places, high, places, ink, "95% interval", part=Part.INTERVAL),
            Dots(values, places, ink, label if promised else whose or "Segment"),
            *promised,
        )
        has_rule = study.scored and metric.follows_cutoff and metric is not actual_rate
        rule = f", {rule_text(study.model.rule, study.model.binary)}" if has_rule else ""
        shown = np.concatenate(([overall], values, low, high, predicted))
        if metric.bounds == (0, 1):
            # A few fixed scales keep the axis still while the cutoff moves.
            shown = np.array([0, next((top for top in (0.01, 0.05, 0.2, 0.5) if not np.any(shown > top)), 1)])
        x = Axis.spanning(label, shown, metric.unit is Unit.SHARE)
        return Live(layers, f"All rows: {full_text(metric, whole)}{rule}", x=x)

    def hit(study: Study, x: float, y: float) -> Hit | None:
        if not 0 <= round(y) < len(parts):
            return None
        part = parts[round(y)]
        return Hit(f"{quoted(part.value)}, {counted(part.rows)}. Click to see only these.", segment=part.value)

    y = Axis.of_names(shortened(study.segments.column, 24), tuple(part.value for part in parts), downwards=True)
    link = names_link(y.names, by_code(study.segments.codes, [part.code for part in parts]))
    return Chart(Axis(label, -0.02, 1.02, metric.unit is Unit.SHARE), y, (), live, hit, (0, len(parts)), link=link)


@chart(
    "class-recall",
    "{Recall} by class",
    "several classes",
    lambda s: s.has_outcomes and isinstance(s.evaluation, Multiclass),
)
def class_recall(study: Study) -> Chart:
    models, inks = [model.multiclass for model in study.models], model_inks(study)
    matrix = models[0].matrix
    sizes = matrix.counts.sum(1)
    largest = np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_CLASSES_SHOWN, np.count_nonzero(sizes))])
    names = tuple(matrix.labels[place] for place in largest)
    layers, ends = list[Layer](), [np.array([0.9, 1])]
    for place, evaluation in enumerate(models):
        figures = dict(zip(evaluation.matrix.labels, class_figures(evaluation, Effort.QUICK), strict=True))
        values, low, high = values_and_ends([figures[name]["recall"] for name in names])
        ends += [values, low]
        y, ink = np.arange(len(names)) + 0.6 * (place + 0.5) / len(models) - 0.3, inks[evaluation.name]
        layers += [
            Strokes(low, y, high, y, ink, part=Part.INTERVAL),
            Dots(values, y, ink, shortened(evaluation.name), size=8),
        ]
    caption = "Lines are 95% intervals" + (
        f", for the {len(names)} largest classes" if len(names) < np.count_nonzero(sizes) else ""
    )
    y_axis = Axis.of_names("Actual class", names, downwards=True)
    codes = by_code(models[0].truth, matrix.codes[largest].tolist())

    def hit(study: Study, x: float, y: float) -> Hit | None:
        if not 0 <= (at := round(y)) < len(names):
            return None
        text = f"{counted(sizes[largest[at]])} really {quoted(names[at])}. Click to see them."
        return Hit(text, rows=InGroups(f"Really {quoted(names[at], 24)}", codes, (at,)))

    return Chart(
        Axis.spanning(recall.label, np.concatenate(ends), percent=True),
        y_axis,
        tuple(layers),
        fixed_caption(caption),
        hit,
        cells=(0, len(names)),
        link=names_link(names, codes),
        names_models=True,
    )
